package predict

import (
	"cmp"
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/equal"
	"github.com/keyshift/keyshift/internal/model/schema"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// effect is what changing an attribute does to an object, the mildest first.
type effect uint8

const (
	noChange effect = iota
	updates
	notKnown
	replaces
)

// evidence is what an upload shows of how its types behave. Schemas do not say which attributes force replacement.
type evidence struct {
	snap       *snapshot.Snapshot
	effects    map[string]map[string]effect // by type, then by top-level attribute or pattern
	recomputed map[[2]string][]string       // by type and attribute
	witnesses  siblingOf                    // one that stays
	replaced   siblingOf                    // one that is replaced because of its values
}

// siblingOf remembers one instance of each resource, or nil if none will do.
type siblingOf map[*snapshot.Resource]*snapshot.Instance

func newEvidence(s *snapshot.Snapshot) *evidence {
	return &evidence{
		snap:       s,
		effects:    map[string]map[string]effect{},
		recomputed: map[[2]string][]string{},
		witnesses:  siblingOf{},
		replaced:   siblingOf{},
	}
}

// behavesAs drops what makes no difference to the effect: the keys of a map, and all that is inside an open argument.
func behavesAs(typ string, path value.Path) string {
	if path.Position() < 0 || catalog.IsOpen(typ, path) {
		return path[0].Name
	}
	return path.Pattern()
}

// effectOf tells what changing an attribute does. A replacement in the plan itself counts most, then the catalog, then the plan's updates.
func (e *evidence) effectOf(object *snapshot.Instance, path value.Path) effect {
	typ := object.Addr.Type
	if e.effects[typ] == nil {
		e.effects[typ] = learnEffects(e.snap, typ)
	}
	listed := catalog.EffectOf(typ, path)
	switch {
	case listed == catalog.Replaces, e.effects[typ][path[0].Name] == replaces, e.effects[typ][behavesAs(typ, path)] == replaces:
		return replaces
	case listed == catalog.Updates:
		return updates
	}
	if object.Schema().Member(path[0].Name).Has(schema.Set) { // Its elements are only ever taken out and put in whole.
		return cmp.Or(e.effects[typ][behavesAs(typ, path)], e.effects[typ][path[0].Name], notKnown)
	}
	return cmp.Or(e.effects[typ][behavesAs(typ, path)], notKnown)
}

func learnEffects(s *snapshot.Snapshot, typ string) map[string]effect {
	effects := map[string]effect{}
	for _, in := range s.Instances {
		if in.Addr.Type != typ || in.Action != snapshot.Update && len(in.ReplacePaths) == 0 {
			continue
		}
		for _, forcing := range in.ReplacePaths {
			if len(forcing) > 0 {
				effects[behavesAs(typ, forcing)] = replaces
			}
		}
		equal.Compare(in.Schema(), in.Before, in.After, equal.Options{AsWritten: true}, func(d equal.Difference) {
			// On a replacement, values also change merely because the object is new.
			telling := in.Action == snapshot.Update || !d.B.IsEmpty() && !d.B.HasUnknown() && d.Path.Position() < 0
			if len(d.Path) > 0 && telling && effects[behavesAs(typ, d.Path)] == noChange {
				effects[behavesAs(typ, d.Path)] = updates
			}
			if len(d.Path) > 0 && in.Action == snapshot.Update && in.Schema().Member(d.Path[0].Name).Has(schema.Set) {
				effects[d.Path[0].Name] = max(effects[d.Path[0].Name], updates)
			}
		})
	}
	return effects
}

// recomputedWith returns the top-level attributes that become unknown when one is updated in place.
// Beyond the catalog's, they are those that are unknown in every such update of the plan.
func (e *evidence) recomputedWith(typ, attribute string) []string {
	if catalog.EffectOf(typ, value.Path{value.Member(attribute)}) != catalog.EffectNotListed {
		return catalog.RecomputedWith(typ, attribute)
	}
	key := [2]string{typ, attribute}
	if names, known := e.recomputed[key]; known {
		return names
	}
	updated := group.Where(e.snap.Instances, func(in *snapshot.Instance) bool {
		return in.Addr.Type == typ && in.Action == snapshot.Update && !value.Equal(in.Before.Get(attribute), in.After.Get(attribute))
	})
	e.recomputed[key] = nil
	if len(updated) > 0 {
		e.recomputed[key] = group.Where(updated[0].After.Keys(), func(name string) bool {
			return group.All(updated, func(in *snapshot.Instance) bool { return in.After.Get(name).IsUnknown() })
		})
	}
	return e.recomputed[key]
}

// isRespelled reports whether an object's value is just the provider's spelling of an
// argument that is the same for all siblings, as a sibling that the plan leaves alone shows.
func (e *evidence) isRespelled(object *snapshot.Instance, path value.Path) bool {
	siblings := object.Resource.Instances
	if argument, recorded := object.Resource.Block.Config.Expression(path.Pattern()); !recorded || argument.UsesKey() || len(siblings) < 2 {
		return false
	}
	witness := firstSibling(e.witnesses, object, (*snapshot.Instance).Stays)
	present := object.Before.At(path)
	return witness != nil && value.Equal(witness.Before.At(path), present) && value.Equal(witness.After.At(path), present)
}

// isLeftToProvider reports whether a value is unknown only because its object is new. Modules often set an argument
// to null, which the provider then fills in. A replaced sibling shows that: its unknown value there is no reason for its replacement.
func (e *evidence) isLeftToProvider(model *snapshot.Instance, path value.Path) bool {
	if !model.Action.Creates() || !model.After.At(path).IsUnknown() || !model.Schema().At(path).Has(schema.Computed) {
		return false
	}
	witness := firstSibling(e.replaced, model, func(in *snapshot.Instance) bool { return len(in.ReplacePaths) > 0 })
	isReason := func(forcing value.Path) bool { return len(forcing) == 0 || forcing[0] == path[0] }
	return witness != nil && witness.After.At(path).IsUnknown() && !slices.ContainsFunc(witness.ReplacePaths, isReason)
}

// firstSibling returns the first instance of a resource that passes a test, or nil, and remembers it.
func firstSibling(found siblingOf, of *snapshot.Instance, test func(*snapshot.Instance) bool) *snapshot.Instance {
	sibling, known := found[of.Resource]
	if !known {
		if i := slices.IndexFunc(of.Resource.Instances, test); i >= 0 {
			sibling = of.Resource.Instances[i]
		}
		found[of.Resource] = sibling
	}
	return sibling
}
