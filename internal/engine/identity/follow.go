package identity

import (
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// agreed maps what all who have a say agree on. Where they differ, the value is "".
type agreed map[string]string

func (a agreed) vote(from, to string) {
	if earlier, voted := a[from]; voted && earlier != to {
		to = ""
	}
	a[from] = to
}

// trails is how addresses are seen to change: in the pairs so far, and in the plan's own moves.
type trails struct {
	snap      *snapshot.Snapshot
	modules   agreed                          // from module instance to module instance plus a dot, so that the root is not ""
	resources agreed                          // from resource to resource, for instances that keep their keys
	keys      map[*snapshot.Resource]agreed   // from key to key, within a resource
	byModule  map[string][]*snapshot.Resource // the resources in keys
}

func (m *matcher) trails() *trails {
	t := &trails{snap: m.snap, modules: agreed{}, resources: agreed{}}
	t.keys, t.byModule = map[*snapshot.Resource]agreed{}, map[string][]*snapshot.Resource{}
	for _, in := range m.snap.Instances {
		if p := m.pairs[in]; p.New != nil && !p.Alike {
			t.note(in.Addr, p.New)
		} else if in.Previous != nil && in.Exists(snapshot.After) {
			t.note(*in.Previous, in)
		}
	}
	return t
}

func (t *trails) note(from addr.Instance, to *snapshot.Instance) {
	if module := from.Module.String(); module != to.Resource.Module {
		t.modules.vote(module, to.Resource.Module+".")
	}
	switch resource := from.Resource.String(); {
	case from.Key == to.Addr.Key:
		t.resources.vote(resource, to.Resource.Address)
	case resource == to.Resource.Address:
		if t.keys[to.Resource] == nil {
			t.keys[to.Resource] = agreed{}
			t.byModule[to.Resource.Module] = append(t.byModule[to.Resource.Module], to.Resource)
		}
		t.keys[to.Resource].vote(from.Key.String(), to.Addr.Key.String())
	}
}

// lead returns the addresses to which the trails lead from an old instance.
func (t *trails) lead(old *snapshot.Instance) []string {
	var out []string
	key := old.Addr.Key.String()
	if module := t.modules[old.Resource.Module]; module != "" {
		out = append(out, addr.Join(module[:len(module)-1], old.Addr.Local())+key)
	}
	if resource := t.resources[old.Resource.Address]; resource != "" {
		out = append(out, resource+key)
	}
	const mostCompared = 16
	for _, other := range group.First(t.byModule[old.Resource.Module], mostCompared) {
		if next := t.keys[other][key]; next != "" && t.areRepeatedAlike(old.Resource, other) {
			out = append(out, old.Resource.Address+next)
		}
	}
	return group.Unique(out)
}

// areRepeatedAlike reports whether a resource goes over the list of another, or over the other itself.
func (t *trails) areRepeatedAlike(r, other *snapshot.Resource) bool {
	repetition := func(r *snapshot.Resource) []string {
		return snapshot.Siblings{Instances: r.Instances, Step: -1}.Repetition(t.snap.Config)
	}
	own := repetition(r)
	return r != other && len(own) > 0 && (slices.Equal(own, repetition(other)) || slices.Contains(own, other.Address))
}

// follow pairs what has too few values to be matched on, by its place: when a module,
// a resource or a list changes its address, what is inside it or made from it goes along.
func (m *matcher) follow(pools []*pool) {
	if !slices.ContainsFunc(pools, func(p *pool) bool { return len(p.old) > 0 && len(p.new) > 0 }) {
		return
	}
	trails := m.trails()
	for _, p := range pools {
		// A type may be renamed where it stands.
		inPlace := map[string]*snapshot.Instance{}
		placeOf := func(in *snapshot.Instance) string {
			return in.Resource.Module + " " + in.Addr.Name + in.Addr.Key.String()
		}
		for _, next := range p.new {
			inPlace[placeOf(next)] = next
		}
		for _, old := range p.old {
			found := group.Unique(append(group.Map(trails.lead(old), m.snap.Instance), inPlace[placeOf(old)]))
			found = group.Where(found, func(in *snapshot.Instance) bool { return in != nil && in.Action == snapshot.Create })
			if len(found) == 1 && m.agrees(old, found[0]) {
				m.accept(Pair{Old: old, New: found[0], Inferred: true})
			}
		}
	}
}

// agrees reports whether an old instance has all that is known of a new one, and no name that the new one lacks.
func (m *matcher) agrees(old, next *snapshot.Instance) bool {
	had, _ := m.traits.of(old)
	wanted, _ := m.traits.of(next)
	was := &class{traits: had}
	losesName := ChosenName(old, snapshot.Before) != "" && ChosenName(next, snapshot.After) == "" &&
		!next.After.Lookup(NamePattern(old, snapshot.Before)).IsUnknown()
	return group.All(wanted, was.has) && !losesName
}
