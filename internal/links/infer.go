package links

import (
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/catalog"
	"github.com/keyshift/keyshift/internal/snapshot"
	"github.com/keyshift/keyshift/internal/value"
)

// entry is one attribute value of one instance, and where it is known to point.
type entry struct {
	in   *snapshot.Instance
	path value.Path
	to   *snapshot.Instance // nil while unknown
}

// attribute gathers what all instances of a block hold in one attribute.
type attribute struct {
	block   *snapshot.Block
	pattern string
	unknown []entry
	known   [2][]*Link
	seen    *reach // memo of targets
}

type inferrer struct {
	*Set
	scopes  scopes
	pending map[string]int // how many instances of each type or block have no id yet
}

// infer adds links for the values that are unknown until apply.
func (s *Set) infer() {
	f := &inferrer{Set: s, scopes: scopes{}, pending: map[string]int{}}
	for _, in := range s.snap.Instances {
		if in.After.Get("id").IsUnknown() {
			f.pending[in.Addr.Type]++
		}
	}
	for _, b := range s.snap.Blocks {
		attributes := f.attributesOf(b)
		for _, a := range attributes {
			if len(a.unknown) == 0 {
				continue
			}
			if r, guessed := f.targetsOf(a, attributes); len(r.targets) > 0 {
				f.inferAttribute(a, r, guessed)
			}
		}
	}
}

// attributesOf returns the attributes of a block that hold a link or could.
func (f *inferrer) attributesOf(b *snapshot.Block) []*attribute {
	instances := b.Instances()
	tuples := f.tuplesOf(instances)
	type slot struct {
		pattern  string
		position int
	}
	var all []*attribute
	bySlot, linked := map[slot]*attribute{}, map[string]bool{}
	get := func(pattern string, path value.Path) *attribute {
		at := slot{pattern: pattern}
		if tuples[pattern] {
			at.position = path.Position()
		}
		if bySlot[at] == nil {
			bySlot[at] = &attribute{block: b, pattern: pattern}
			all = append(all, bySlot[at])
		}
		return bySlot[at]
	}
	for _, in := range instances {
		for _, side := range snapshot.Sides {
			for _, l := range f.From(in, side) {
				a := get(l.Pattern, l.Path)
				a.known[side], linked[l.Pattern] = append(a.known[side], l), true
			}
		}
	}
	for _, in := range instances {
		if in.Action == snapshot.NoOp {
			continue
		}
		in.After.Leaves(func(path value.Path, v *value.Value) {
			if !v.IsUnknown() || !mayLink(in, path) {
				return
			}
			pattern := path.Pattern()
			_, set := b.Config.Argument(pattern)
			// Terraform records neither dynamic blocks nor, in some files, any configuration.
			unrecorded := b.Config == nil || len(path) > 2 && !b.Config.Sets(path[0].Name)
			if set || unrecorded && linked[pattern] {
				a := get(pattern, path)
				a.unknown = append(a.unknown, entry{in: in, path: slices.Clone(path)})
			}
		})
	}
	return all
}

// tuplesOf finds the lists whose positions each point into a resource of their
// own, as in [disk.id, host.id]. Each position is then an attribute by itself.
func (f *inferrer) tuplesOf(instances []*snapshot.Instance) map[string]bool {
	blocks, mixed := map[string]map[int]*snapshot.Block{}, map[string]bool{}
	for _, in := range instances {
		for _, l := range slices.Concat(f.From(in, snapshot.Before), f.From(in, snapshot.After)) {
			if at := l.Path.Position(); at >= 0 {
				if blocks[l.Pattern] == nil {
					blocks[l.Pattern] = map[int]*snapshot.Block{}
				}
				old := blocks[l.Pattern][at]
				mixed[l.Pattern], blocks[l.Pattern][at] = mixed[l.Pattern] || old != nil && old != l.Block(), l.Block()
			}
		}
	}
	tuples := map[string]bool{}
	for pattern, byPosition := range blocks {
		for _, b := range byPosition {
			tuples[pattern] = tuples[pattern] || !mixed[pattern] && b != byPosition[0]
		}
	}
	return tuples
}

// targetsOf returns the resources that an attribute can point into. They are
// guessed if no reference leads there, and only the sibling links do.
func (f *inferrer) targetsOf(a *attribute, siblings []*attribute) (r reach, guessed bool) {
	r = f.refs.argument(a.block, a.pattern)
	seen := a.targets()
	role, object, listed := catalog.Of(a.block.Type).End(a.pattern)
	name := a.pattern[strings.LastIndexByte(a.pattern, '.')+1:]
	like := func(t target) bool {
		return slices.ContainsFunc(seen.targets, func(u target) bool { return u.block.Type == t.block.Type })
	}
	if _, set := a.block.Config.Argument(a.pattern); (r.opaque || !set) && !slices.ContainsFunc(r.targets, like) && len(seen.targets) > 0 {
		seen.varies, seen.opaque = r.varies, true
		return seen, true
	}
	narrow := func(keep func(target) bool) {
		if kept := slices.DeleteFunc(slices.Clone(r.targets), func(t target) bool { return !keep(t) }); len(kept) > 0 {
			r.targets = kept
		}
	}
	narrow(like)
	// One argument can hold several links, as in input = { disk = …, host = … }.
	narrow(func(t target) bool {
		return seen.has(t.block) || !slices.ContainsFunc(siblings, func(o *attribute) bool { return o != a && o.targets().has(t.block) })
	})
	if listed {
		narrow(func(t target) bool { return role.Fits(t.block.Type, object) })
	} else if len(seen.targets) == 0 {
		narrow(func(t target) bool {
			return hints(name, t.block.Type) || hints(name, t.block.Resources[0].Addr.Name) || name == t.output
		})
	}
	r.targets = slices.Clone(r.targets)
	for i, t := range r.targets {
		if t.attribute == "" && len(seen.targets) > 0 {
			r.targets[i].attribute = seen.targets[0].attribute
		}
	}
	return r, false
}

// targets returns the blocks that the known values point into.
func (a *attribute) targets() reach {
	if a.seen == nil {
		a.seen = &reach{}
		have := map[*snapshot.Block]bool{}
		for _, l := range slices.Concat(a.known[snapshot.After], a.known[snapshot.Before]) {
			if !have[l.Block()] {
				have[l.Block()] = true
				a.seen.targets = append(a.seen.targets, target{block: l.Block(), attribute: l.via})
			}
		}
	}
	return *a.seen
}

// inferAttribute solves the attribute once in each instance of the module that holds both ends.
func (f *inferrer) inferAttribute(a *attribute, r reach, guessed bool) {
	depth := len(a.block.Module())
	for _, t := range r.targets {
		depth = min(depth, sharedDepth(a.block, t.block))
	}
	var order []*question
	questions := map[string]*question{}
	anchor := func(in *snapshot.Instance) string {
		if depth == len(in.Addr.Module) {
			return in.Resource.Module
		}
		return in.Addr.Module[:depth].String()
	}
	for _, e := range a.unknown {
		q := questions[anchor(e.in)]
		if q == nil {
			q = &question{depth: depth, varies: r.varies, before: map[*snapshot.Instance]*snapshot.Instance{}}
			f.findCandidates(q, e.in, r)
			questions[anchor(e.in)], order = q, append(order, q)
		}
		q.entries = append(q.entries, e)
	}
	for _, l := range a.known[snapshot.After] {
		if q := questions[anchor(l.From)]; q != nil {
			q.entries = append(q.entries, entry{in: l.From, path: l.Path, to: l.To})
			q.pairs++
		}
	}
	for _, l := range a.known[snapshot.Before] {
		if q := questions[anchor(l.From)]; q != nil {
			q.before[l.From] = l.To
		}
	}
	for _, q := range order {
		if !guessed || len(q.pending) > 0 {
			f.record(a, q, q.solve())
		}
	}
}

func (f *inferrer) findCandidates(q *question, from *snapshot.Instance, r reach) {
	q.pending = map[*snapshot.Instance]bool{}
	have := map[*snapshot.Instance]bool{}
	for _, t := range r.targets {
		scope := f.scopes.of(t.block, from.Addr.Module, sharedDepth(from.Resource.Block, t.block))
		if scope == nil {
			continue
		}
		admitted := len(q.candidates)
		for _, res := range scope.Resources {
			for _, in := range res.Instances {
				if !in.Exists(snapshot.After) || !t.admits(in) || have[in] {
					continue
				}
				have[in], q.candidates = true, append(q.candidates, in)
				if awaits(in, t.attribute) {
					q.pending[in] = true
				}
			}
		}
		if len(q.candidates) > admitted && !slices.Contains(q.scopes, scope) {
			q.scopes = append(q.scopes, scope)
		}
	}
	// Behind a local, the value could as well come from another new resource of the type.
	if r.opaque && len(q.candidates) > 0 {
		b := q.candidates[0].Resource.Block
		q.rivals = f.pending[b.Type] > f.pendingIn(b)
	}
}

func (f *inferrer) pendingIn(b *snapshot.Block) int {
	n, ok := f.pending[b.Address]
	if !ok {
		for _, in := range b.Instances() {
			if in.After.Get("id").IsUnknown() {
				n++
			}
		}
		f.pending[b.Address] = n
	}
	return n
}

// awaits reports whether the attribute that others refer to is unknown on this instance.
func awaits(in *snapshot.Instance, attribute string) bool {
	if attribute == "" || !in.After.Has(attribute) {
		attribute = "id"
	}
	return in.After.Get(attribute).HasUnknown() || !in.After.Has(attribute) && in.Action.Creates()
}

func (f *inferrer) record(a *attribute, q *question, answer answer) {
	untold := &Evidence{Pairs: q.pairs, Pending: q.pairs > 0 && len(q.pending) > 0}
	for i, e := range q.entries {
		if e.to != nil {
			continue
		}
		add := func(l Link) {
			l.From, l.Path, l.Pattern = e.in, e.path, a.pattern
			f.from[snapshot.After][e.in.Seq] = append(f.from[snapshot.After][e.in.Seq], &l)
		}
		if answer.targets != nil && answer.targets[i] != nil {
			add(Link{Basis: Inferred, To: answer.targets[i], Why: answer.why})
			continue
		}
		for _, scope := range q.openScopes() {
			add(Link{Basis: Resource, Scope: scope, Why: untold})
		}
	}
}
