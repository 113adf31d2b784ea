package identity

import (
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// review judges matches by what became of the instances around them.
type review struct {
	*matcher
	tied map[*snapshot.Instance]bool
	// strangers holds, by side, the keys and module instances under which there are named objects, none with a twin.
	strangers [2]map[string]bool
}

// dropContradicted undoes matches that were merely the last ones left, and
// returns the ties that stand. When alice leaves and bob joins, their nameless
// passwords are alike, and still not the same object.
func (m *matcher) dropContradicted(candidates []*snapshot.Instance, ties []Tie) []Tie {
	r := &review{matcher: m, tied: map[*snapshot.Instance]bool{}}
	for _, t := range ties {
		for _, in := range slices.Concat(t.Old, t.New) {
			r.tied[in] = true
		}
	}
	for dropped := true; dropped; {
		r.findStrangers(candidates)
		var drop []Pair
		for _, p := range m.pairs {
			if r.contradicted(p) {
				drop = append(drop, p)
			}
		}
		for _, p := range drop {
			delete(m.pairs, p.Old)
			delete(m.previous, p.New)
		}
		dropped = len(drop) > 0
	}
	return group.Where(ties, func(t Tie) bool {
		return !group.All(slices.Concat(t.Old, t.New), r.amongStrangers) &&
			!group.All(t.New, func(in *snapshot.Instance) bool { return r.pointsElsewhere(t.Old[0], in) })
	})
}

// places returns the name key of an instance, and the modules that it is in.
func places(in *snapshot.Instance) []string {
	var out []string
	for depth := range in.Addr.Module {
		out = append(out, in.Addr.Module[:depth+1].String())
	}
	if in.Addr.Key.IsName() {
		out = append(out, in.Resource.Module+" "+in.Addr.Key.Text())
	}
	return out
}

func (r *review) findStrangers(candidates []*snapshot.Instance) {
	r.strangers = [2]map[string]bool{{}, {}}
	for _, in := range candidates {
		// A type that is only destroyed, or only created, says nothing about what is exchanged.
		if r.poolOf(in) == nil || !r.traits.named(in) {
			continue
		}
		of := r.strangers[sideOf(in)]
		for _, place := range places(in) {
			onlyStrangers, seen := of[place]
			of[place] = (onlyStrangers || !seen) && r.unmatched(in)
		}
	}
}

func (r *review) unmatched(in *snapshot.Instance) bool {
	return r.pairs[in].New == nil && r.previous[in] == nil && !r.tied[in]
}

// brandNew reports whether the plan creates an instance that can be no old object.
func (r *review) brandNew(in *snapshot.Instance) bool {
	return in != nil && in.Action == snapshot.Create && r.unmatched(in)
}

// amongStrangers reports whether a nameless instance has its key or module from an object that is really exchanged.
func (r *review) amongStrangers(in *snapshot.Instance) bool {
	for _, place := range slices.Backward(places(in)) {
		if onlyStrangers, seen := r.strangers[sideOf(in)][place]; seen {
			return onlyStrangers && !r.traits.named(in)
		}
	}
	return false
}

// pointsElsewhere reports whether the new instance belongs to something brand
// new. For an object with a name, only a link to where it lives counts.
func (r *review) pointsElsewhere(old, next *snapshot.Instance) bool {
	return slices.ContainsFunc(r.links.From(next, snapshot.After), func(l *links.Link) bool {
		was := r.links.At(old, snapshot.Before, l.Path)
		return was != nil && was.To != nil && r.brandNew(l.To) && (catalog.IsScope(next.Addr.Type, l.Pattern) || !r.traits.named(next))
	})
}

func (r *review) contradicted(p Pair) bool {
	if r.pointsElsewhere(p.Old, p.New) {
		return true
	}
	if r.traits.named(p.New) {
		return false
	}
	if r.amongStrangers(p.Old) && r.amongStrangers(p.New) {
		return true
	}
	attachers := func(in *snapshot.Instance, side snapshot.Side) []*links.Link {
		return group.Where(r.links.To(in, side), func(l *links.Link) bool { return catalog.Attaches(l.From.Addr.Type) })
	}
	now, after := attachers(p.Old, snapshot.Before), attachers(p.New, snapshot.After)
	return len(now) > 0 && len(after) > 0 && group.All(after, func(l *links.Link) bool { return r.brandNew(l.From) })
}
