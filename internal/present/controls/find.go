package controls

import (
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/present/search"
	"github.com/keyshift/keyshift/internal/refactor"
	"github.com/keyshift/keyshift/internal/refactor/family"
)

// Find searches a whole upload. It returns the entries that match, by themselves or through a relative that goes with them,
// and the objects outside the family that match. Both have the best match first.
func Find(r *refactor.Result, entries []Entry, text string) (found []Entry, elsewhere []search.Hit) {
	var candidates []*snapshot.Instance
	entryOf := map[*snapshot.Instance]int{} // by candidate
	isListed := map[*snapshot.Instance]bool{}
	for _, e := range r.Subject.Elements {
		for _, in := range e.Instances {
			isListed[in] = true
		}
	}
	for i, e := range entries {
		own := e.instances()
		for _, mate := range matesOf(r, e.Element) {
			for _, in := range mate.Instances {
				isListed[in] = true
				own = append(own, onOneSide(in, e.Element.FirstSide()))
			}
		}
		for _, in := range own {
			entryOf[in] = i
		}
		candidates = append(candidates, own...)
	}
	for _, in := range r.Snapshot().Instances {
		switch {
		case isListed[in] || !in.IsCurrent():
		case in.Exists(snapshot.Before):
			candidates = append(candidates, onOneSide(in, snapshot.Before))
		default:
			candidates = append(candidates, onOneSide(in, snapshot.After))
		}
	}

	isFound := make([]bool, len(entries))
	for _, hit := range search.For(text).All(candidates) {
		i, isEntry := entryOf[hit.In]
		if !isEntry {
			elsewhere = append(elsewhere, hit)
		} else if !isFound[i] {
			isFound[i] = true
			e := entries[i]
			e.Hit = hit
			found = append(found, e)
		}
	}
	return found, elsewhere
}

// matesOf returns what is removed together with an element, which may be nil.
func matesOf(r *refactor.Result, e *family.Element) []*family.Element {
	if e == nil {
		return nil
	}
	return group.Where(e.Mates[e.FirstSide()], func(mate *family.Element) bool {
		return slices.Contains(r.Family, family.Relative{Address: mate.Member.Sources[0], Included: true})
	})
}
