package shift

import (
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// Cause is why values pass between siblings.
type Cause uint8

// The causes.
const (
	ListEdited     Cause = iota // an element of the list behind a count comes, goes or moves
	NumbersSlide                // every instance stays, and the number in its value changes by one amount
	KeyComesOrGoes              // the keys are names, and a value follows their position
	ValuesTraded                // the keys are names and all stay, and their values change places
	PlacesSlide                 // each instance takes its zone from a list, in which the zones slide along
)

// UnderNames reports whether each instance is at its right key already, so that keying anew is no cure.
func (c Cause) UnderNames() bool { return c == KeyComesOrGoes || c == ValuesTraded || c == PlacesSlide }

// ChangedKey returns the first sibling that comes or goes, or nil.
func (s *Shift) ChangedKey() *snapshot.Instance {
	for _, in := range s.Instances {
		if in.Exists(snapshot.Before) != in.Exists(snapshot.After) {
			return in
		}
	}
	return nil
}

func (s *Shift) cause(step int) Cause {
	switch {
	case !s.indexed && s.ChangedKey() != nil:
		return KeyComesOrGoes
	case s.placesFollow:
		return PlacesSlide
	case !s.indexed:
		return ValuesTraded
	case step != 0:
		return NumbersSlide
	default:
		return ListEdited
	}
}

// Edit is the smallest change to the list that explains a shift.
type Edit struct {
	Cause                    Cause
	Removed, Inserted, Moved []string
	Renamed                  [][2]string
	// Missing takes the place of Removed and Renamed if some values are unknown, and so may be these.
	Missing []string
	// Step is set instead if every instance stays and its number grows by this much.
	Step int
}

// Edit returns what the author did. Its lists must not be changed.
func (s *Shift) Edit() Edit {
	s.findEdit.Do(func() { s.edit = s.smallestEdit() })
	return s.edit
}

func (s *Shift) smallestEdit() Edit {
	e := Edit{Step: s.step()}
	e.Cause = s.cause(e.Step)
	if e.Step != 0 {
		return e
	}
	kept := group.Where(s.Elements, func(x Element) bool { return x.From != nil && x.To != nil })
	// Of equal elements, nobody can say which went where.
	byName := group.By(kept, func(x Element) string { return x.Name })
	kept = slices.Concat(group.Where(byName, func(same []Element) bool { return len(same) == 1 })...)
	inOrder := longestRising(group.Map(kept, func(x Element) int { return x.To.Seq }))
	for i, x := range kept {
		if !inOrder[i] {
			e.Moved = append(e.Moved, x.Name)
		}
	}
	isGone := func(x Element) bool { return x.To == nil }
	if slices.ContainsFunc(s.Elements, isGone) && slices.ContainsFunc(s.Elements, func(x Element) bool { return x.Unknown }) {
		e.Missing = group.Map(group.Where(s.Elements, isGone), func(x Element) string { return x.Name })
		return e
	}
	// An element that gives way to a new one in its own slot, between neighbours that stay, is renamed.
	arrives := map[*snapshot.Instance]string{}
	for _, x := range s.Elements {
		if x.From == nil {
			arrives[x.To] = x.Name
		}
	}
	for i, x := range s.Elements {
		switch name, replaced := arrives[x.From]; {
		case x.To == nil && replaced && !slices.ContainsFunc(s.Elements[max(i-1, 0):min(i+2, len(s.Elements))], Element.Passes):
			e.Renamed = append(e.Renamed, [2]string{x.Name, name})
			delete(arrives, x.From)
		case x.To == nil:
			e.Removed = append(e.Removed, x.Name)
		case x.From == nil && arrives[x.To] != "":
			e.Inserted = append(e.Inserted, x.Name)
		}
	}
	return e
}

// step returns the one amount by which the number in every sibling's value grows, or 0 if there is none.
func (s *Shift) step() int {
	step := 0
	for _, in := range s.Instances {
		before, after := in.Before.At(s.Path()), in.After.At(s.Path())
		if before.HasHidden() || after.HasHidden() { // The names that can be read speak for it.
			continue
		}
		n, ok := numberStep(before.Text(), after.Text())
		if !ok || len(s.Paths) > 1 || s.placesFollow || step != 0 && n != step {
			return 0
		}
		step = n
	}
	return step
}

// longestRising marks the members of a longest rising subsequence.
func longestRising(numbers []int) []bool {
	var tails []int // positions: the lowest end of a rising run of each length
	previous := make([]int, len(numbers))
	for i, n := range numbers {
		length, _ := slices.BinarySearchFunc(tails, n, func(at, n int) int { return numbers[at] - n })
		previous[i] = -1
		if length > 0 {
			previous[i] = tails[length-1]
		}
		if length == len(tails) {
			tails = append(tails, i)
		}
		tails[length] = i
	}
	marked := make([]bool, len(numbers))
	if len(tails) > 0 {
		for i := tails[len(tails)-1]; i >= 0; i = previous[i] {
			marked[i] = true
		}
	}
	return marked
}

// Dropped returns the instances whose elements the author took out of the list.
func (s *Shift) Dropped() []*snapshot.Instance {
	edit := s.Edit()
	if edit.Cause.UnderNames() { // The keys say who goes. The values belong to nobody.
		return group.Where(s.Instances, func(in *snapshot.Instance) bool { return !in.Exists(snapshot.After) })
	}
	removed := map[string]bool{}
	for _, name := range edit.Removed {
		removed[name] = true
	}
	dropped := group.Where(s.Elements, func(e Element) bool { return e.To == nil && removed[e.Name] })
	return group.Map(dropped, func(e Element) *snapshot.Instance { return e.From })
}

// Stricken returns the instances that are meant to stay as they are, and are hit only because of their position.
func (s *Shift) Stricken() []*snapshot.Instance {
	underNames := s.Edit().Cause.UnderNames()
	hit := group.Where(s.Elements, func(e Element) bool {
		if underNames {
			return e.From != nil && e.From != e.To && e.From.Exists(snapshot.After)
		}
		return e.Passes()
	})
	return group.Map(hit, func(e Element) *snapshot.Instance { return e.From })
}
