package shift

import (
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// roster is how siblings are told apart, whatever passes between them.
type roster struct {
	snapshot.Siblings
	indexed  bool                          // by count, or by keys that only number them
	named    bool                          // by their keys, or by names of their own
	numbered bool                          // their names say no more than an index does
	resized  bool                          // there are more or fewer of them afterwards
	called   map[string]*snapshot.Instance // by their present names and IP addresses
}

// given tells how the siblings of a column are known. Keys such as "app1" and "db1"
// could number two lists, but are names if values pass from one list to the other.
func (r roster) given(c *column) roster {
	stemOf := func(i int) string { return addr.Stem(r.Key(r.Instances[i]).Text()) }
	for from, to := range c.goesTo {
		if r.indexed && to >= 0 && stemOf(from) != stemOf(to) {
			r.indexed, r.named, r.numbered = false, true, false
		}
	}
	return r
}

func rosterOf(s snapshot.Siblings) roster {
	names := group.Distinct(s.Instances, func(in *snapshot.Instance) string { return identity.ChosenName(in, in.FirstSide()) })
	r := roster{Siblings: s, indexed: s.AreNumbered(), called: map[string]*snapshot.Instance{}}
	r.resized = len(s.On(snapshot.Before)) != len(s.On(snapshot.After))
	r.named = !r.indexed || len(names) > max(len(s.Instances)/2, 1)
	r.numbered = r.indexed && onlyNumbered(names)
	// Text keys that all stay may as well be names that end in a number, between which the author trades values.
	if s.Key(s.Instances[0]).IsName() && !r.resized && !slices.ContainsFunc(s.Instances, r.hasBareKey) {
		r.named = true
	}
	for _, in := range s.Instances {
		r.called[identity.PresentName(in)], r.called[identity.IP(in, snapshot.Before)] = in, in
	}
	delete(r.called, "")
	return r
}

// hasBareKey reports whether a sibling's key is a 0 or ends in one, as no name that people choose does.
func (r roster) hasBareKey(in *snapshot.Instance) bool {
	key := r.Key(in).Text()
	return key == addr.Stem(key)+"0"
}

// hasOwnNames reports whether the siblings have names or keys that say more than their position does.
func (r roster) hasOwnNames() bool { return r.named && !r.numbered }

// convinces keeps quiet about siblings that keep their own names and merely
// trade something else, such as the role of primary or a subnet.
func (r roster) convinces(c *column) bool {
	switch peer := r.called[c.first.Before.At(c.paths[0]).Text()]; {
	case c.isLink:
		return !r.named
	case c.rank >= identity.OwnAddress:
		return true
	case peer != nil && peer != c.first:
		return false // Each names its neighbour, and an append closes the ring anew.
	case !r.named:
		return true
	case r.resized:
		return r.indexed || c.passes > 1
	default:
		return r.numbered && (c.rank == identity.Telling || c.passes > 2)
	}
}
