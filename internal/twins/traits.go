package twins

import (
	"encoding/binary"
	"slices"

	"github.com/keyshift/keyshift/internal/catalog"
	"github.com/keyshift/keyshift/internal/group"
	"github.com/keyshift/keyshift/internal/links"
	"github.com/keyshift/keyshift/internal/snapshot"
	"github.com/keyshift/keyshift/internal/value"
)

// trait is one fact about an instance: an attribute's value, where it points, or what points at it.
type trait struct {
	pattern  string
	text     string
	other    *snapshot.Instance // the far end of a link, at its old address if it has a twin
	incoming bool
}

type traitID int32

// traitInfo is what a trait is worth.
type traitInfo struct {
	trait
	name       bool // objects that differ in it are different objects
	identifies bool
}

// traits numbers the traits, and remembers those of each instance that matching cannot change.
type traits struct {
	*matcher
	ids    map[trait]traitID
	info   []traitInfo
	values map[*snapshot.Instance][]traitID
}

func newTraits(m *matcher) *traits {
	return &traits{matcher: m, ids: map[trait]traitID{}, values: map[*snapshot.Instance][]traitID{}}
}

func (t *traits) id(tr trait, describe func() traitInfo) traitID {
	id, ok := t.ids[tr]
	if !ok {
		info := describe()
		id, info.trait = traitID(len(t.info)), tr
		t.ids[tr], t.info = id, append(t.info, info)
	}
	return id
}

func sideOf(in *snapshot.Instance) snapshot.Side {
	if in.Action == snapshot.Delete {
		return snapshot.Before
	}
	return snapshot.After
}

// ofValues returns the traits of an instance's known values. Positions are left
// out, since providers reorder sets. So are zero values, which stand for "not set".
func (t *traits) ofValues(in *snapshot.Instance) []traitID {
	ids, ok := t.values[in]
	if ok {
		return ids
	}
	in.Values(sideOf(in)).Leaves(func(path value.Path, v *value.Value) {
		if len(path) == 0 || v.Text() == "" || v == value.False || v.Kind() == value.Number && v.Text() == "0" && !catalog.IsSlot(path.Last()) ||
			catalog.CopyOf(in.Addr.Type, path[0].Name) != "" || path[0].Name == "timeouts" {
			return
		}
		pattern := path.Pattern()
		ids = append(ids, t.id(trait{pattern: pattern, text: links.Normalize(v.Text())}, func() traitInfo {
			return traitInfo{name: catalog.IsName(pattern), identifies: catalog.Identifies(path, v) || links.Distinctive(links.Normalize(v.Text())) && catalog.CanIdentify(path, v)}
		}))
	})
	t.values[in] = ids
	return ids
}

func (t *traits) named(in *snapshot.Instance) bool {
	return slices.ContainsFunc(t.ofValues(in), func(id traitID) bool { return t.info[id].name })
}

// of returns all traits of an instance, sorted. A link to or from a new instance
// that may yet find its twin says nothing so far.
func (t *traits) of(in *snapshot.Instance) (ids []traitID, inferred bool) {
	side := sideOf(in)
	ids = slices.Clone(t.ofValues(in))
	add := func(l *links.Link, other *snapshot.Instance, incoming bool) {
		if other != nil && other.Action == snapshot.Create {
			if old := t.previous[other]; old != nil {
				other, inferred = old, inferred || t.pairs[old].Inferred
			} else if p := t.pools[other.Addr.Type]; incoming || p != nil && len(p.old) > 0 {
				return
			}
		}
		if other != nil {
			ids = append(ids, t.id(trait{pattern: l.Pattern, other: other, incoming: incoming}, func() traitInfo { return traitInfo{identifies: true} }))
			inferred = inferred || l.Basis == links.Inferred
		}
	}
	for _, l := range t.links.From(in, side) {
		if side == snapshot.Before || l.Basis != links.Known { // A known value is a trait already.
			add(l, l.To, false)
		}
	}
	const mostIncoming = 32
	for _, l := range t.links.To(in, side)[:min(len(t.links.To(in, side)), mostIncoming)] {
		add(l, l.From, true)
	}
	slices.Sort(ids)
	return slices.Compact(ids), inferred
}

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
	for _, c := range t.classes(p.old, func(id traitID) bool { return x.wanted[id] == 0 && !t.info[id].name }) {
		for _, id := range c.traits {
			x.holders[id] = append(x.holders[id], c)
		}
	}
	return x
}

func (t *traits) classes(instances []*snapshot.Instance, ignore func(traitID) bool) []*class {
	var all []*class
	byTraits := map[string]*class{}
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

// candidates returns the old classes that are worth comparing with a new one:
// those with its rarest trait, or with a trait that singles both out.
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

// fit compares two classes. Other names mean other objects, whatever else is equal.
func (x *index) fit(old, c *class, edits bool) (fit, bool) {
	f := fit{old: old, new: c}
	sameName, ownValue := false, false
	for _, id := range c.traits {
		info := x.info[id]
		switch {
		case old.has(id):
			f.shared++
			sameName, ownValue = sameName || info.name, ownValue || x.singlesOut(id) && (info.incoming || catalog.IsNetwork(info.text))
		case !edits, info.name && old.members[0].Before.Lookup(info.pattern).Text() != "":
			return f, false
		default:
			f.missing++
		}
	}
	next := c.members[0]
	if !sameName && old.members[0].Name(snapshot.Before) != "" && next.Name(snapshot.After) == "" && !x.awaitsName(old, next) && !ownValue {
		return f, false
	}
	// A link in common, such as a subnet, may be all that two unrelated objects share.
	const fewEdits = 2
	if f.missing > 0 && !sameName && !ownValue && (f.missing > fewEdits || f.missing >= f.shared || x.attachesElsewhere(old, c)) {
		return f, false
	}
	return f, f.shared > 0
}

// awaitsName reports whether the new instance's name is unknown until apply.
func (x *index) awaitsName(old *class, next *snapshot.Instance) bool {
	return slices.ContainsFunc(old.traits, func(id traitID) bool { return x.info[id].name && next.After.Lookup(x.info[id].pattern).IsUnknown() })
}

// attachesElsewhere reports whether two attachments join different things.
func (x *index) attachesElsewhere(old, c *class) bool {
	return catalog.Attaches(c.members[0].Addr.Type) && slices.ContainsFunc(c.traits, func(id traitID) bool { return x.info[id].identifies && !old.has(id) })
}

// pair describes the match of two classes of one instance each.
func (x *index) pair(old, c *class) Pair {
	p := Pair{Old: old.members[0], New: c.members[0]}
	values := &class{}
	for _, id := range c.traits {
		switch info := x.info[id]; {
		case old.has(id) && info.other == nil:
			values.traits = append(values.traits, id)
		case !old.has(id) && !info.incoming && !slices.Contains(p.Edits, info.pattern):
			p.Edits = append(p.Edits, info.pattern)
		}
	}
	slices.Sort(p.Edits)
	alike := group.Where(x.candidates(values, false), func(o *class) bool { return group.All(values.traits, o.has) })
	p.Inferred = len(alike) != 1 && c.inferred
	return p
}
