package identity

import (
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// trait is one fact about an instance: an attribute's value, where it points, or what points at it.
type trait struct {
	typ      string // the lineage of the instance, since an attribute means something else in another type
	pattern  string
	text     string
	other    *snapshot.Instance // the far end of a link, at its old address if it has a twin
	incoming bool
}

type traitID int32

// traitInfo is what a trait is worth.
type traitInfo struct {
	trait
	of, at     string // the type and the pattern as an instance that has the trait spells them
	rank       Rank
	identifies bool // it could single an object out: a link, an id, or a value that is at least Telling
	setting    bool // it may change along with a move, as a size may and a slot may not
}

// traits numbers the traits, and remembers those of each instance that matching cannot change.
type traits struct {
	*matcher
	ids    map[trait]traitID
	info   []*traitInfo
	values [][]traitID         // by Instance.Seq; nil until it is read
	latest map[string]*reading // by type
	folds  bool                // texts that differ only in case are equal
}

// reading is the traits of one instance's values. Siblings have most values in common, so the next one starts from it.
type reading struct {
	values *value.Value
	ids    []traitID
	ends   []int // in ids, of each top-level attribute
}

func (r *reading) ofAttribute(i int) []traitID {
	if i == 0 {
		return r.ids[:r.ends[0]]
	}
	return r.ids[r.ends[i-1]:r.ends[i]]
}

func newTraits(m *matcher, folds bool) *traits {
	return &traits{
		matcher: m,
		folds:   folds,
		ids:     map[trait]traitID{},
		values:  make([][]traitID, len(m.snap.Instances)),
		latest:  map[string]*reading{},
	}
}

func (t *traits) id(tr trait, describe func() traitInfo) traitID {
	id, ok := t.ids[tr]
	if !ok {
		info := describe()
		id, info.trait = traitID(len(t.info)), tr
		t.ids[tr], t.info = id, append(t.info, &info)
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
	if ids := t.values[in.Seq]; ids != nil {
		return ids
	}
	values, last := in.Values(sideOf(in)), t.latest[in.Addr.Type]
	this := &reading{values: values, ends: make([]int, len(values.Items()))}
	isAlike := last != nil && values.Kind() == value.Object && slices.Equal(last.values.Keys(), values.Keys())
	if isAlike {
		this.ids = make([]traitID, 0, len(last.ids))
	}
	for i, v := range values.Items() {
		if isAlike && value.Equal(v, last.values.Items()[i]) {
			this.ids = append(this.ids, last.ofAttribute(i)...)
		} else {
			this.ids = t.appendAttribute(this.ids, in, values.StepTo(i), v)
		}
		this.ends[i] = len(this.ids)
	}
	t.values[in.Seq], t.latest[in.Addr.Type] = this.ids, this
	return this.ids
}

// appendAttribute appends the traits of one top-level attribute.
func (t *traits) appendAttribute(ids []traitID, in *snapshot.Instance, top value.Step, attribute *value.Value) []traitID {
	if catalog.CopyOf(in.Addr.Type, top.Name) != "" || top.Name == "timeouts" || slices.Contains(catalog.IDs, top.Name) {
		return ids
	}
	lineage := t.lineageOf(in)
	attribute.LeavesAt(value.Path{top}, func(path value.Path, v *value.Value) {
		if v.Text() == "" || v == value.False || v.Kind() == value.Number && v.Text() == "0" && !catalog.IsSlot(path.Last()) {
			return
		}
		pattern := path.Pattern()
		text := catalog.NormalizeID(v.Text())
		if t.folds {
			text = strings.ToLower(text)
		}
		ids = append(ids, t.id(trait{typ: lineage, pattern: catalog.InLineage(in.Addr.Type, pattern), text: text}, func() traitInfo {
			rank := RankOf(in, path, v)
			return traitInfo{
				at:         pattern,
				of:         in.Addr.Type,
				rank:       rank,
				identifies: rank >= Telling || rank == AnyText && catalog.IsDistinctiveID(text),
				setting:    rank == Setting && !catalog.IsSlot(path.Last()),
			}
		}))
	})
	return ids
}

// named reports whether an instance has a name of its own.
func (t *traits) named(in *snapshot.Instance) bool {
	return slices.ContainsFunc(t.ofValues(in), t.ownName)
}

// ownName is false for a name that an object which stays has too, as in a fleet of "worker".
func (t *traits) ownName(id traitID) bool {
	return t.info[id].rank.IsName() && !t.namesKept[[2]string{t.info[id].typ, t.info[id].text}]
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
			} else if p := t.poolOf(other); incoming || p != nil && len(p.old) > 0 {
				return
			}
		}
		if other != nil {
			ids = append(ids, t.id(trait{pattern: l.Pattern, other: other, incoming: incoming},
				func() traitInfo { return traitInfo{of: in.Addr.Type, at: l.Pattern, identifies: true} }))
			inferred = inferred || l.Basis() == links.Inferred
		}
	}
	for _, l := range t.links.From(in, side) {
		if side == snapshot.Before || l.Basis() != links.Known { // A known value is a trait already.
			add(l, l.To, false)
		}
	}
	const mostIncoming = 32
	for _, l := range group.First(t.links.To(in, side), mostIncoming) {
		add(l, l.From, true)
	}
	slices.Sort(ids)
	return slices.Compact(ids), inferred
}
