package desired

import (
	"cmp"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
	"github.com/keyshift/keyshift/internal/refactor/family"
)

// claim is something that only one sibling can have: a name, a range, or a slot on a host.
type claim struct {
	column
	value string
}

// giveNewcomersFreePlaces mends the new entries whose planned name or slot a pinned object keeps.
// Such an entry takes what was planned for that object, or if that is kept too, for its keeper, and so on.
// It adds the elements that it changes to changed.
func (s *State) giveNewcomersFreePlaces(pins []Pin, changed map[*Element]*Element) {
	rows := map[entry][]*Element{}
	for _, e := range s.Elements {
		rows[s.rowOf(e)] = append(rows[s.rowOf(e)], e)
	}
	paths := map[*snapshot.Block][]value.Path{} // that are pinned in any instance
	for _, pin := range pins {
		if block := pin.model.Resource.Block; !slices.ContainsFunc(paths[block], pin.Path.Equal) {
			paths[block] = append(paths[block], pin.Path)
		}
	}
	keepers := map[claim]entry{}
	for _, pin := range pins {
		for _, c := range s.claimsOf(pin.element, pin.Object, snapshot.Before, paths[pin.model.Resource.Block]) {
			keepers[c] = s.rowOf(pin.element)
		}
	}
	keeperOf := func(row entry) (keeper entry, taken bool) {
		for _, e := range rows[row] {
			for _, in := range e.Model.Instances {
				for _, c := range s.claimsOf(e, in, snapshot.After, paths[in.Resource.Block]) {
					if keeper, taken := keepers[c]; taken && keeper != row {
						return keeper, true
					}
				}
			}
		}
		return entry{}, false
	}
	used := map[entry]bool{}
	for _, row := range s.newRows() {
		donor := row
		for keeper, taken := keeperOf(donor); taken && !used[keeper]; keeper, taken = keeperOf(donor) {
			donor, used[keeper] = keeper, true
		}
		if donor != row {
			s.takeOver(rows[row], rows[donor], paths, changed)
		}
	}
}

// newRows returns the entries that the plan has, and no existing object.
func (s *State) newRows() []entry {
	exists := make(map[string]bool, len(s.Existing))
	for _, e := range s.Existing {
		exists[e.NewAddress] = true
	}
	return group.Distinct(group.Where(s.OfMember(s.Subject), func(e *Element) bool { return !exists[e.Address] && !e.Added }), s.rowOf)
}

// takeOver gives the elements of one entry what is planned for those of another, at some paths.
func (s *State) takeOver(row, donors []*Element, paths map[*snapshot.Block][]value.Path, changed map[*Element]*Element) {
	for _, e := range row {
		i := slices.IndexFunc(donors, func(d *Element) bool { return d.Model.Member == e.Model.Member })
		if i < 0 {
			continue
		}
		for _, in := range e.Model.Instances {
			lender, pinned := s.Counterpart(donors[i].Model, e.Model, in), paths[in.Resource.Block]
			if lender != nil && len(pinned) > 0 {
				changed[e] = s.borrowing(cmp.Or(changed[e], e), in, lender, snapshot.After, s.withPlace(in, pinned))
			}
		}
	}
}

// claimsOf returns what an instance of an element claims with the given attributes.
func (s *State) claimsOf(e *Element, in *snapshot.Instance, side snapshot.Side, paths []value.Path) []claim {
	if len(paths) == 0 {
		return nil
	}
	var out []claim
	for _, path := range paths {
		if v := in.Values(side).At(path); identity.RankOf(in, path, v) >= identity.OwnAddress {
			out = append(out, claim{column{in.Resource.Block, e.Model.Scope, path.String()}, v.Text()})
		}
	}
	if place := s.placeOf(in, side); len(place) > 0 {
		spelled := group.Map(place, func(path value.Path) string { return s.spell(in, side, path) })
		out = append(out, claim{column{in.Resource.Block, e.Model.Scope, ""}, strings.Join(spelled, "\x00")})
	}
	return out
}

// placeOf returns the attributes that together say where an instance is attached: its slot and its host. It is nil without a slot.
func (s *State) placeOf(in *snapshot.Instance, side snapshot.Side) []value.Path {
	slot := family.SlotIn(in.Values(side))
	if slot == nil {
		return nil
	}
	place := []value.Path{slot}
	for _, l := range s.Links.From(in, side) {
		if !s.Has(l.To) && !catalog.Of(l.Block().Type).Data {
			place = append(place, l.Path)
		}
	}
	return place
}

// withPlace adds the attributes of an instance's place to some paths, as far as code can set them.
func (s *State) withPlace(in *snapshot.Instance, paths []value.Path) []value.Path {
	member := s.ElementOf(in).Member
	isPicked := func(path value.Path) bool { return s.isPickedByKey(member, in, path) }
	return slices.Concat(paths, group.Where(s.placeOf(in, snapshot.After), isPicked))
}
