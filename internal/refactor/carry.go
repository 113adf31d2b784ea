package refactor

import (
	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/refactor/family"
)

// Carry takes removals that were chosen under one subject over to another. It returns the new subject's
// elements that go with them, and the removals that are outside its family.
func Carry(a *analysis.Analysis, resources, removals []string) (kept, dropped []string, err error) {
	if err := (Request{Resources: resources, Remove: removals}).checkLengths(); err != nil {
		return nil, nil, err
	}
	f, err := family.Find(a, family.Request{Resources: resources, Edited: true})
	if err != nil {
		return nil, nil, err
	}
	for _, address := range group.Unique(removals) {
		if e := f.ElementAt(address); e != nil {
			kept = append(kept, e.Lead[e.FirstSide()].Address)
		} else {
			dropped = append(dropped, address)
		}
	}
	return group.Unique(kept), dropped, nil
}
