package family

import (
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// overSameList returns an instance of each block that may go over the subject's list, though no
// link says so: one finding is about both, or the list is edited and both have the same repetition.
func (s *search) overSameList(all []*findings.Finding) []*snapshot.Instance {
	var out []*snapshot.Instance
	inFamily := func(in *snapshot.Instance) bool { return s.elements[in.Seq] != nil }
	for _, f := range all {
		if slices.ContainsFunc(causedBy(f), inFamily) {
			out = append(out, causedBy(f)...)
		}
	}
	if s.edited {
		out = append(out, s.repeatedAlike()...)
	}
	current := group.Where(out, (*snapshot.Instance).IsCurrent)
	byBlock := group.By(current, func(in *snapshot.Instance) *snapshot.Block { return in.Resource.Block })
	return group.Map(byBlock, func(same []*snapshot.Instance) *snapshot.Instance { return same[0] })
}

// causedBy returns the instances whose positions are the cause of a finding. The hosts of a move are not among them.
func causedBy(f *findings.Finding) []*snapshot.Instance {
	var out []*snapshot.Instance
	for _, a := range f.Objects.Attachments[snapshot.Before] {
		out = append(out, a.Via)
	}
	if f.Kind == findings.Shift || f.Kind == findings.KeysReplaced {
		out = append(out, f.Instances...)
	}
	return out
}

// repeatedAlike returns an instance of each block whose count or for_each has the references of the subject's.
func (s *search) repeatedAlike() []*snapshot.Instance {
	own := Repetition(s.snap, s.subject.Elements[0])
	var out []*snapshot.Instance
	for _, b := range s.snap.Blocks {
		for _, siblings := range group.First(b.Siblings(), 1) {
			if len(own) > 0 && slices.Equal(own, siblings.Repetition(s.snap.Config)) {
				out = append(out, siblings.Instances[0])
			}
		}
	}
	return out
}

// Repetition returns the references of the count or for_each that makes an element.
func Repetition(s *snapshot.Snapshot, e *Element) []string {
	siblings := snapshot.Siblings{Instances: e.Instances, Step: -1}
	if e.Member.IsCall() {
		siblings.Step = len(e.Module)
	}
	return siblings.Repetition(s.Config)
}

// pairByKeys reports whether a member has just the keys of the subject on both sides, and sets its elements' Lead.
func (s *search) pairByKeys(m *Member) bool {
	type place struct {
		scope string
		key   addr.Key
	}
	oneListEach := len(m.ByScope()) == 1 && len(s.subject.ByScope()) == 1
	placeOf := func(e *Element) place {
		if oneListEach {
			return place{key: e.Key}
		}
		return place{e.Scope, e.Key}
	}
	leads := make(map[place]*Element, len(s.subject.Elements))
	for _, e := range s.subject.Elements {
		leads[placeOf(e)] = e
	}
	for _, e := range m.Elements {
		lead := leads[placeOf(e)]
		if lead == nil || lead.exists != e.exists {
			return false
		}
		for _, side := range snapshot.Sides {
			if e.Exists(side) {
				e.Lead[side] = lead
			}
		}
	}
	return len(m.Elements) == len(s.subject.Elements)
}
