package family

import (
	"slices"
	"strings"
	"unicode"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// IsKeyedByName reports whether the member's keys are names, and not positions in the guise of text.
func (m *Member) IsKeyedByName() bool {
	if !m.Elements[0].Key.IsName() {
		return false
	}
	countsUpOn := func(side snapshot.Side) bool {
		there := group.Where(m.ByScope()[0], func(e *Element) bool { return e.Exists(side) })
		return addr.CountUp(group.Map(there, func(e *Element) string { return e.Key.Text() }), false)
	}
	return !countsUpOn(snapshot.Before) || !countsUpOn(snapshot.After)
}

// FollowsPosition reports whether a finding says that positions decide something about a member.
func (f *Family) FollowsPosition() bool {
	return slices.ContainsFunc(f.Analysis.Findings, func(finding *findings.Finding) bool {
		return finding.Kind.IsPositional() && slices.ContainsFunc(finding.Instances, f.Has)
	})
}

// IsSettled reports whether the subject is under for_each with keys that are no numbers, and no finding is about the family.
func (f *Family) IsSettled() bool {
	isNamed := func(e *Element) bool { return e.Key.IsName() }
	startsWithLetter := func(e *Element) bool { return strings.IndexFunc(e.Key.Text(), unicode.IsLetter) == 0 }
	isAbout := func(finding *findings.Finding) bool { return slices.ContainsFunc(finding.Instances, f.Has) }
	m := f.Subject
	hasNames := group.All(m.Elements, isNamed) && (m.IsKeyedByName() || group.All(m.Elements, startsWithLetter))
	return hasNames && !m.IsMerge() && !slices.ContainsFunc(f.Analysis.Findings, isAbout)
}

// SlotIn returns the attribute that holds an instance's device name or the like, or nil. Those of nested blocks do not count.
func SlotIn(values *value.Value) (slot value.Path) {
	values.Leaves(func(path value.Path, v *value.Value) {
		if slot == nil && catalog.IsSlot(path.Last()) && path.Position() < 0 && v.Text() != "" {
			slot = slices.Clone(path)
		}
	})
	return slot
}
