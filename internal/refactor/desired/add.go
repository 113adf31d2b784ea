package desired

import (
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/keyshift/keyshift/internal/base/fault"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
	"github.com/keyshift/keyshift/internal/refactor/family"
)

// withAdded inserts one more into the list of one member in one module instance. It is modelled on the last.
func (s *State) withAdded(list []*Element, scope []*family.Element) ([]*Element, error) {
	key := cty.NormalizeString(s.Edits.Add)
	if strings.TrimSpace(key) == "" {
		return nil, fault.New(fault.Invalid, "`add` is blank. Give the key of the new instance, such as its name.")
	}
	if slices.ContainsFunc(list, func(e *Element) bool { return e.Key == key }) {
		return nil, ErrKeyTaken
	}
	first := scope[0]
	last := &Element{Model: first, Side: first.FirstSide(), Key: s.Keys.Of(first, first.FirstSide())}
	if len(list) > 0 {
		last = list[len(list)-1]
	}
	added := &Element{Model: last.Model, Side: last.Side, Key: key, Address: first.Under(addr.Name(key)), Added: true}
	added.own = map[*snapshot.Instance]own{}
	for _, in := range last.Model.Instances {
		added.own[in] = s.likenessOf(last, in, key)
	}
	at := len(list)
	if s.Edits.At > 0 {
		at = min(s.Edits.At-1, at)
	}
	return slices.Insert(list, at, added), nil
}

// likenessOf returns a new instance that is like one of its model's, but takes nothing that the model occupies.
func (s *State) likenessOf(model *Element, in *snapshot.Instance, key string) own {
	o := own{values: s.likeness(model, in, key, nil, in.Values(model.Side))}
	for _, l := range s.Links.From(in, model.Side) {
		if l.To != nil && !s.Has(l.To) && isOccupiedBy(l) {
			o.values = o.values.With(l.Path, nil)
		} else {
			o.links = append(o.links, l)
		}
	}
	if place := s.placeOf(in, model.Side); len(place) > 1 {
		o.values = o.values.With(place[0], s.freeSlot(in, model.Side, place))
	}
	return o
}

// isOccupiedBy reports whether a link attaches something that can be attached only once.
func isOccupiedBy(l *links.Link) bool {
	role, isObject, listed := catalog.Of(l.From.Addr.Type).End(l.Pattern)
	return listed && isObject && role.Order() <= catalog.AsInterface.Order()
}

// freeSlot returns the next slot after an instance's own that nothing claims on its host, or nil. place is the slot and then the host.
func (s *State) freeSlot(in *snapshot.Instance, side snapshot.Side, place []value.Path) *value.Value {
	host := s.Links.At(in, side, place[1])
	if host == nil || host.To == nil {
		return nil
	}
	taken := map[string]bool{}
	for _, a := range slices.Concat(s.Analysis.Attachments[:]...) {
		if a.Host.In == host.To {
			taken[a.Slot.Value] = true
		}
	}
	slot := in.Values(side).At(place[0])
	for first := true; slot != nil && (first || taken[slot.Text()]); first = false {
		slot = nextSlot(slot)
	}
	return slot
}

func nextSlot(slot *value.Value) *value.Value {
	if n, err := strconv.Atoi(slot.Text()); err == nil {
		return value.NewNumber(strconv.Itoa(n + 1))
	}
	if next := nextLetter(slot.Text()); next != "" && strings.HasPrefix(next, "/dev/") {
		return value.NewString(next)
	}
	return nil
}

// likeness returns what a new element has in the place of the value v of its
// model: the new key where the model has its own, and nothing for other values that are the model's alone.
func (s *State) likeness(model *Element, in *snapshot.Instance, key string, path value.Path, v *value.Value) *value.Value {
	if !v.IsScalar() {
		return v.Map(func(i int, item *value.Value) *value.Value {
			return s.likeness(model, in, key, append(path, v.StepTo(i)), item)
		})
	}
	switch rank := identity.RankOf(in, path, v); {
	case rank == identity.Setting || s.Links.At(in, model.Side, path) != nil:
		return v
	case v.Text() == model.Key || rank.IsName() && strings.Contains(v.Text(), model.Key):
		return value.NewString(strings.Replace(v.Text(), model.Key, key, 1))
	case rank.IsName() && (identity.MayClash(in, path, v) ||
		family.Varies(in, model.Side, path) || len(in.Resource.Block.Instances()) == 1):
		return value.NewString(key)
	case !identity.MayClash(in, path, v) && !family.Varies(in, model.Side, path):
		return v
	default:
		return nil
	}
}
