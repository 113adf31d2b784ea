package desired

import (
	"slices"
	"sync"

	"github.com/keyshift/keyshift/internal/base/fault"
	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/refactor/family"
)

// removed returns the entries that the edits remove, and notes their elements.
func (s *State) removed() (map[entry]bool, error) {
	removed := map[entry]bool{}
	byAlias := sync.OnceValue(s.byAlias)
	for _, text := range group.Unique(s.Edits.Remove) {
		e, err := s.find(text, byAlias)
		if err != nil {
			return nil, err
		}
		s.Removed = append(s.Removed, e)
		removed[s.entryOf(e, e.FirstSide())] = true
	}
	return removed, nil
}

// find returns the element at an address, or else the subject's one element that goes by a name, IP or id.
func (s *State) find(text string, byAlias func() map[string][]*family.Element) (*family.Element, error) {
	const longestQuoted = 200
	if e := s.ElementAt(text); e != nil {
		return e, nil
	}
	named := byAlias()[text]
	switch len(named) {
	case 0:
		return nil, fault.New(fault.Invalid,
			"`remove` names %q, which is no instance of %s or its family. Give its exact name, IP or id, or an address such as `%s`.",
			words.Clip(text, longestQuoted), s.Subject.Sources[0], s.Subject.Elements[0].Address)
	case 1:
		return named[0], nil
	default:
		return nil, fault.New(fault.Invalid, "`remove` names %q, which fits %d instances. Name one by its address, such as `%s`.",
			words.Clip(text, longestQuoted), len(named), named[0].Address)
	}
}

// byAlias lists the subject's elements under each name, IP and id.
func (s *State) byAlias() map[string][]*family.Element {
	index := map[string][]*family.Element{}
	for _, e := range s.Subject.Elements {
		for _, alias := range group.Unique(slices.Concat(group.Map(e.Instances, identity.Aliases)...)) {
			index[alias] = append(index[alias], e)
		}
	}
	return index
}
