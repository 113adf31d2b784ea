package keys

import (
	"cmp"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
	"github.com/keyshift/keyshift/internal/refactor/family"
)

// candidate is a template that may or may not work.
type candidate struct {
	template, about string
	score           int
}

// How good each sort of key is, before its faults.
const (
	scorePresentName = 110
	scoreName        = 100
	scoreNamedSlot   = 91
	scoreSlot        = 90
	scoreRelative    = 80
	scoreTelling     = 60
	scoreEnds        = 55
	scoreComposite   = 54
	scoreAttribute   = 50
	scoreIndex       = 40
)

const aboutPresentNames = "today's keys, which are names already"

// lastResort returns the template that needs no values.
func lastResort(f *family.Family) candidate {
	subject := f.Subject
	const merged = "the old name and key, which tells the merged resources apart"
	switch {
	case f.IsSettled() && subject.IsKeyedByName():
		return candidate{Present, aboutPresentNames, scoreIndex}
	case !subject.IsMerge():
		return candidate{Present, "today's keys as text, which suits things that have no names", scoreIndex}
	case subject.Elements[0].Key.IsNone():
		return candidate{"{@name}", merged, scoreIndex}
	default:
		return candidate{"{@name}-{@key}", merged, scoreIndex}
	}
}

// sample is an instance from which templates are proposed.
type sample struct {
	*family.Family
	in     *snapshot.Instance
	side   snapshot.Side
	isOwn  bool   // it is the subject's, not a relative's
	prefix string // of a path in a template: for a module call, where the instance is inside it
}

// candidates proposes templates from the subject's first element and its relatives.
func candidates(f *family.Family) []candidate {
	var out []candidate
	if f.Subject.IsKeyedByName() && !f.Subject.IsMerge() && f.FollowsPosition() {
		out = append(out, candidate{Present, aboutPresentNames, scorePresentName})
	}
	for _, s := range samples(f) {
		if s.isOwn {
			out = append(out, s.attributes()...)
		}
		out = append(out, s.throughLinks(f.Subject.Elements[0])...)
	}
	return append(out, composite(f)...)
}

// samples returns the instances of the subject's first element, and then of its relatives.
func samples(f *family.Family) []sample {
	const mostInstances = 12
	first := f.Subject.Elements[0]
	side := first.FirstSide()
	var out []sample
	for _, e := range append([]*family.Element{first}, first.Mates[side]...) {
		for _, in := range group.First(e.Instances, mostInstances) {
			s := sample{Family: f, in: in, side: side, isOwn: e == first}
			if e.Member.IsCall() {
				s.prefix = strings.TrimPrefix(e.Inner(in), ".") + "."
			}
			out = append(out, s)
		}
	}
	return out
}

func (s sample) placeholder(path string) string { return "{" + s.prefix + path + "}" }

// attributes proposes the instance's own values.
func (s sample) attributes() []candidate {
	const deepest = 3
	var out []candidate
	s.in.Values(s.side).Leaves(func(path value.Path, v *value.Value) {
		hasBrace := func(step value.Step) bool { return strings.ContainsAny(step.Name, "{}") }
		if len(path) == 0 || v.Text() == "" || slices.ContainsFunc(path, hasBrace) || s.Links.At(s.in, s.side, path) != nil {
			return
		}
		propose := func(why string, score int) { out = append(out, candidate{s.placeholder(path.String()), why, score}) }
		switch rank := identity.RankOf(s.in, path, v); {
		case rank.IsName() && v.Kind() == value.String:
			propose("its name", scoreName+int(rank-identity.Tag))
		case !s.in.Authored(path):
		case rank >= identity.Telling && len(path) <= deepest:
			propose("its "+path.Last(), scoreTelling)
		case v.Kind() == value.String && family.Varies(s.in, s.side, path):
			propose("its "+path.Last(), scoreAttribute)
		}
	})
	return out
}

// throughLinks proposes the names of what the instance points at, alone and with its slot there.
func (s sample) throughLinks(subject *family.Element) []candidate {
	const mostLinks = 4
	var out []candidate
	var ends []string
	slot := s.slot()
	for _, l := range group.First(s.Links.From(s.in, s.side), mostLinks) {
		if l.To == nil || s.ElementOf(l.To) == subject || strings.ContainsAny(l.Attribute(), "{}") {
			continue
		}
		noun := catalog.Noun(l.To.Addr.Type)
		key, name := s.placeholder(l.Attribute()+"."+string(ItsKey)), ""
		if pattern := identity.NamePattern(l.To, s.side); pattern != "" {
			name = s.placeholder(l.Attribute() + "." + pattern)
			out = append(out, candidate{name, "the name of its " + noun, scoreRelative})
		}
		ends = append(ends, cmp.Or(name, key))
		if slot == "" || s.Has(l.To) || catalog.Of(l.To.Addr.Type).Data {
			continue
		}
		// The host's index is as steady as its name unless the hosts shift too, and then it loses by that.
		out = append(out, candidate{key + ":" + slot, "its " + noun + " and its slot there", scoreSlot})
		if name != "" {
			out = append(out, candidate{name + ":" + slot, "its " + noun + "'s name and its slot there", scoreNamedSlot})
		}
	}
	if len(ends) == 2 {
		out = append(out, candidate{ends[0] + ":" + ends[1], "the two things that it joins", scoreEnds})
	}
	return out
}

// slot returns the placeholder for the instance's device name or the like, or "".
func (s sample) slot() string {
	if slot := family.SlotIn(s.in.Values(s.side)); slot != nil {
		return s.placeholder(slot.String())
	}
	return ""
}
