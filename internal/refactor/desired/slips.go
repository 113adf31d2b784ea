package desired

import (
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// Slip is an instance outside the family that picks one of its elements by position, and under the new keys gets another than today.
type Slip struct {
	Reader   *snapshot.Instance
	From, To string // the new keys of the two elements
}

// Slips returns the first slip of each reader. New keys keep the objects apart, but a reader still gets what the plan picks for it.
func (s *State) Slips() []Slip {
	var all []Slip
	isTold := map[*snapshot.Instance]bool{}
	for _, existing := range s.Existing {
		for _, in := range existing.Instances {
			for _, old := range s.Links.To(in, snapshot.Before) {
				if s.Has(old.From) || isTold[old.From] {
					continue
				}
				next := s.Links.At(old.From, snapshot.After, old.Path)
				if next == nil || !next.Firm() {
					continue
				}
				// An author who picks another address means another object, unless pins undo the shift that the change made up for.
				isMeant := next.To != in && len(s.Pins) == 0
				if to := s.For(next.To); !isMeant && to != nil && to.Model.Member == existing.Member && to.Key != existing.NewKey {
					isTold[old.From] = true
					all = append(all, Slip{old.From, existing.NewKey, to.Key})
				}
			}
		}
	}
	return all
}
