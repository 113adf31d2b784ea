package identity

import (
	"encoding/binary"
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// class is instances that have the same traits.
type class struct {
	traits   []traitID
	members  []*snapshot.Instance
	inferred bool
}

func (c *class) has(id traitID) bool {
	_, ok := slices.BinarySearch(c.traits, id)
	return ok
}

// index is the classes of one pool, with the old ones listed under each of their traits.
type index struct {
	*traits
	new     []*class
	holders map[traitID][]*class
	wanted  map[traitID]int // by how many new instances
}

func (t *traits) index(p *pool) *index {
	x := &index{traits: t, holders: map[traitID][]*class{}, wanted: map[traitID]int{}}
	x.new = t.classes(p.new, nil)
	for _, c := range x.new {
		for _, id := range c.traits {
			x.wanted[id] += len(c.members)
		}
	}
	// What no new instance has, such as an id, cannot tell old ones apart; but a name still rules matches out.
	for _, c := range t.classes(p.old, func(id traitID) bool { return x.wanted[id] == 0 && !t.info[id].rank.IsName() }) {
		for _, id := range c.traits {
			x.holders[id] = append(x.holders[id], c)
		}
	}
	return x
}

func (t *traits) classes(instances []*snapshot.Instance, ignore func(traitID) bool) []*class {
	var all []*class
	byTraits := make(map[string]*class, len(instances))
	var key []byte
	for _, in := range instances {
		ids, inferred := t.of(in)
		if ignore != nil {
			ids = slices.DeleteFunc(ids, ignore)
		}
		key = key[:0]
		for _, id := range ids {
			key = binary.AppendVarint(key, int64(id))
		}
		c := byTraits[string(key)]
		if c == nil {
			c = &class{traits: ids}
			byTraits[string(key)], all = c, append(all, c)
		}
		c.members, c.inferred = append(c.members, in), c.inferred || inferred
	}
	return all
}

// candidates returns the old classes that are worth comparing with a new one: those with
// its rarest trait or, if edits are allowed, those with a trait that singles both out.
func (x *index) candidates(c *class, edits bool) []*class {
	const mostCandidates = 256
	var out []*class
	for i, id := range c.traits {
		switch holders := x.holders[id]; {
		case edits && x.singlesOut(id) && !slices.Contains(out, holders[0]):
			out = append(out, holders[0])
		case !edits && (i == 0 || len(holders) < len(out)):
			out = holders
		}
	}
	if len(out) > mostCandidates {
		return nil
	}
	return out
}

func (x *index) singlesOut(id traitID) bool {
	return x.info[id].identifies && x.wanted[id] == 1 && len(x.holders[id]) == 1 && len(x.holders[id][0].members) == 1
}

// fit compares two classes. Other names mean other objects, whatever else is
// equal, and so does another place, such as a zone or a namespace. Only a name
// that the provider keeps unique outranks a tag that differs.
func (x *index) fit(old, c *class, edits bool) (fit, bool) {
	f := fit{old: old, new: c}
	was, next := old.members[0], c.members[0]
	sameName, ownName, ownValue := false, false, false
	changed, redefined := false, false // a value is exchanged for another; and it is more than a setting
	for _, id := range c.traits {
		info := x.info[id]
		if old.has(id) {
			f.shared++
			sameName, ownName = sameName || info.rank.IsName(), ownName || x.ownName(id)
			ownValue = ownValue || x.singlesOut(id) && (info.incoming || info.rank == OwnAddress)
			continue
		}
		if !edits {
			return f, false
		}
		f.missing++
		if v := was.Before.Lookup(info.at); !info.incoming && (v.Text() != "" || len(v.Items()) > 0) {
			renamed := info.rank == UniqueName || info.rank == Tag && !x.shareUniqueName(old, c)
			if renamed || catalog.IsScope(info.of, info.at) {
				return f, false
			}
			changed, redefined = true, redefined || !info.setting
		}
	}
	losesName := !sameName && ChosenName(was, snapshot.Before) != "" && ChosenName(next, snapshot.After) == ""
	if losesName && !ownValue && !x.awaitsName(old, next) {
		return f, false
	}
	if f.missing == 0 || ownName || ownValue {
		return f, f.shared > 0
	}
	// A link in common, such as a subnet or a security group, may be all that two unrelated objects share.
	const fewEdits = 2
	differsMuch := f.missing > fewEdits || f.missing >= f.shared || redefined
	if differsMuch || changed && !sameDeclaration(was, next) || x.attachesElsewhere(old, c) {
		return f, false
	}
	return f, f.shared > 0
}

func (x *index) shareUniqueName(old, c *class) bool {
	return slices.ContainsFunc(c.traits, func(id traitID) bool { return x.info[id].rank == UniqueName && old.has(id) && x.ownName(id) })
}

// sameDeclaration reports whether the addresses themselves suggest a refactor:
// the resource keeps its name, and only its module or its kind of key changes.
func sameDeclaration(old, next *snapshot.Instance) bool {
	if old.Resource.Block == next.Resource.Block && old.Addr.Key == next.Addr.Key {
		return !slices.EqualFunc(old.Addr.Module, next.Addr.Module, func(a, b addr.Step) bool { return a.Key.IsName() == b.Key.IsName() })
	}
	return old.Addr.Name == next.Addr.Name && (old.Addr.Key == next.Addr.Key || old.Addr.Key.IsName() != next.Addr.Key.IsName())
}

// awaitsName reports whether the new instance's name is unknown until apply.
func (x *index) awaitsName(old *class, next *snapshot.Instance) bool {
	return slices.ContainsFunc(old.traits, func(id traitID) bool {
		return x.info[id].rank.IsName() && next.After.Lookup(x.info[id].at).IsUnknown()
	})
}

// attachesElsewhere reports whether two attachments join different things.
func (x *index) attachesElsewhere(old, c *class) bool {
	return catalog.Attaches(c.members[0].Addr.Type) &&
		slices.ContainsFunc(c.traits, func(id traitID) bool { return x.info[id].identifies && !old.has(id) })
}

// pair describes the match of two classes of one instance each.
func (x *index) pair(old, c *class) Pair {
	p := Pair{Old: old.members[0], New: c.members[0]}
	values := &class{}
	for _, id := range c.traits {
		switch info := x.info[id]; {
		case old.has(id) && info.other == nil:
			values.traits = append(values.traits, id)
		case !old.has(id) && !info.incoming && !slices.Contains(p.Edits, info.at):
			p.Edits = append(p.Edits, info.at)
		}
	}
	slices.Sort(p.Edits)
	alike := group.Where(x.candidates(values, false), func(o *class) bool { return group.All(values.traits, o.has) })
	p.Inferred = len(alike) != 1 && c.inferred
	p.Alike = !slices.ContainsFunc(c.traits, func(id traitID) bool { return old.has(id) && x.info[id].identifies })
	return p
}
