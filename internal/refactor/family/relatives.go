package family

import (
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// search is one walk along the links of a subject.
type search struct {
	snap     *snapshot.Snapshot
	links    *links.Set
	subject  *Member
	edited   bool            // as in Request
	found    map[string]bool // the sources of the members so far
	elements []*Element      // of those members, by Instance.Seq
}

// findRelatives returns what goes one to one with the subject: by links, directly or through
// another relative, or by going over the same list. It fills in the elements' Lead and Mates.
func findRelatives(f *Family, edited bool) []*Member {
	subject := f.Subject
	if subject.IsMerge() {
		return nil
	}
	s := &search{f.Snapshot, f.Links, subject, edited, map[string]bool{subject.Sources[0]: true},
		make([]*Element, len(f.Snapshot.Instances))}
	subject.enterIn(s.elements)
	members := []*Member{subject}
	consider := func(in *snapshot.Instance, pairUp func(*Member) bool) {
		if m := s.memberAround(in); m != nil && pairUp(m) && s.goesAlong(m) {
			s.accept(m)
			members = append(members, m)
		}
	}
	walked := 0
	walk := func() {
		for ; walked < len(members); walked++ {
			relative := members[walked]
			for _, in := range s.linkedWith(relative) {
				consider(in, func(m *Member) bool { return s.pairUp(m, relative) })
			}
		}
	}
	walk()
	for _, in := range s.overSameList(f.Analysis.Findings) {
		if s.elements[in.Seq] == nil {
			consider(in, s.pairByKeys)
			walk()
		}
	}
	return members[1:]
}

// goesAlong rules out a member whose code is not the user's, and one that is keyed by name already.
// The latter must follow an edit all the same, if it has the very keys of the subject.
func (s *search) goesAlong(m *Member) bool {
	if s.snap.Config.FirstForeign(m.Module) != nil && s.snap.Config.FirstForeign(s.subject.Module) == nil {
		return false
	}
	if !m.IsKeyedByName() {
		return true
	}
	return s.edited && group.All(m.Elements, func(e *Element) bool { return e.Lead[e.FirstSide()].Key == e.Key })
}

func (s *search) accept(m *Member) {
	s.found[m.Sources[0]] = true
	m.enterIn(s.elements)
	for _, e := range m.Elements {
		for side, lead := range e.Lead {
			if lead != nil {
				lead.Mates[side] = append(lead.Mates[side], e)
			}
		}
	}
}

// linkedWith returns one instance of each other block that has links with a member.
func (s *search) linkedWith(m *Member) []*snapshot.Instance {
	const samples = 50
	var others []*snapshot.Instance
	seen := map[*snapshot.Block]bool{}
	meet := func(in *snapshot.Instance) {
		if in != nil && in.IsCurrent() && s.elements[in.Seq] == nil && !seen[in.Resource.Block] {
			seen[in.Resource.Block] = true
			others = append(others, in)
		}
	}
	for _, e := range group.First(m.Elements, samples) {
		for _, in := range e.Instances {
			for _, side := range snapshot.Sides {
				s.eachNeighbour(in, side, meet)
			}
		}
	}
	return others
}

// eachNeighbour visits the other end of each link of an instance, which is nil where the plan cannot tell.
func (s *search) eachNeighbour(in *snapshot.Instance, side snapshot.Side, visit func(*snapshot.Instance)) {
	for _, l := range s.links.From(in, side) {
		visit(l.To)
	}
	for _, l := range s.links.To(in, side) {
		visit(l.From)
	}
}

// memberAround returns what repeats an instance: its own resource, or else the nearest module call with keys.
func (s *search) memberAround(in *snapshot.Instance) *Member {
	if !in.Addr.Key.IsNone() {
		if s.found[in.Resource.Block.Address] {
			return nil
		}
		return resourceMember(in.Resource.Block)
	}
	for depth, step := range slices.Backward(in.Addr.Module) {
		call := in.Addr.Module[:depth+1]
		// A module that holds the subject is where it lives, not a relative.
		if strings.HasPrefix(s.subject.Sources[0], call.Call()+".") || s.found[call.Call()] {
			return nil
		}
		if !step.Key.IsNone() {
			return callMember(s.snap, call)
		}
	}
	return nil
}

// pairUp reports whether links pair the elements of m with those of a relative on both sides, and sets their Lead.
func (s *search) pairUp(m, relative *Member) bool {
	for _, side := range snapshot.Sides {
		exists := func(e *Element) bool { return e.Exists(side) }
		elements := group.Where(m.Elements, exists)
		if len(elements) != len(group.Where(relative.Elements, exists)) {
			return false
		}
		taken := make([]bool, len(relative.Elements))
		leadScopes := map[string]string{}
		for _, e := range elements {
			mate := s.onlyMate(e, side, relative)
			if mate == nil || taken[mate.Position] || mate.Lead[side] == nil {
				return false
			}
			taken[mate.Position] = true
			e.Lead[side] = mate.Lead[side]
			// Keys are unique only within one instance of the subject's module.
			if scope, seen := leadScopes[e.Scope]; seen && scope != e.Lead[side].Scope {
				return false
			}
			leadScopes[e.Scope] = e.Lead[side].Scope
		}
	}
	return true
}

// onlyMate returns the one element of a relative that an element has links with, or nil if there are none or several.
func (s *search) onlyMate(e *Element, side snapshot.Side, relative *Member) *Element {
	var mate *Element
	several := false
	for _, in := range e.Instances {
		s.eachNeighbour(in, side, func(other *snapshot.Instance) {
			if other == nil || s.elements[other.Seq] == nil || s.elements[other.Seq].Member != relative {
				return
			}
			several = several || mate != nil && mate != s.elements[other.Seq]
			mate = s.elements[other.Seq]
		})
	}
	if several {
		return nil
	}
	return mate
}
