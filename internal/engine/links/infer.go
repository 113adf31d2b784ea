package links

import (
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/parallel"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// entry is one attribute value of one instance, and where it is known to point.
type entry struct {
	in   *snapshot.Instance
	path value.Path
	to   *snapshot.Instance // nil while unknown
}

// attribute gathers what all instances of a block hold in one attribute.
type attribute struct {
	block    *snapshot.Block
	pattern  string
	unknown  []entry
	known    [2][]*Link
	inferred []*Link // what the resolvers made of the unknown values
	seen     *reach  // memo of targets
}

type inferrer struct {
	*Set
	scopes  scopes
	pending map[string]int // how many instances of each type or block have no id yet
	settled map[*snapshot.Instance][]value.Path
}

// infer adds links for the values that are unknown until apply, and that the sources have not settled.
func (s *Set) infer(settled map[*snapshot.Instance][]value.Path) {
	f := &inferrer{Set: s, settled: settled, scopes: scopes{}, pending: map[string]int{}}
	for _, in := range s.snap.Instances {
		if in.After.Get("id").IsUnknown() {
			f.pending[in.Addr.Type]++
		}
	}
	for _, attributes := range parallel.Map(s.snap.Blocks, f.attributesOf) {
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
			if !v.IsUnknown() || !mayLink(in, path) ||
				slices.ContainsFunc(f.settled[in], func(p value.Path) bool { return p.HasPrefix(path) }) {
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

// holdsList reports whether the unknown value at path is a whole list, whose
// members may be old as well as new. Providers plan a set that way as soon as
// one member is unknown.
func (a *attribute) holdsList(path value.Path) bool {
	if path[len(path)-1].Index >= 0 {
		return false
	}
	for _, known := range a.known {
		if len(known) > 0 {
			return len(known[0].Path) > len(path)
		}
	}
	return strings.HasSuffix(a.pattern, "_ids") || strings.HasSuffix(a.pattern, "_arns") ||
		slices.Contains([]string{"instances", "subnets", "security_groups"}, path.Last())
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
			q = &question{depth: depth, varies: r.varies, opaque: r.opaque, table: r.table,
				guessed: guessed, before: map[*snapshot.Instance]*snapshot.Instance{}}
			f.findCandidates(q, e.in, r)
			questions[anchor(e.in)], order = q, append(order, q)
		}
		q.entries, q.lists = append(q.entries, e), q.lists || a.holdsList(e.path)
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
			f.record(a, q, q.resolve())
		}
	}
	f.presumeEqualKeys(a)
}

func (f *inferrer) findCandidates(q *question, from *snapshot.Instance, r reach) {
	q.pending = map[*snapshot.Instance]bool{}
	have := map[*snapshot.Instance]bool{}
	for _, t := range r.targets {
		scope := f.scopes.of(t.block, from.Addr.Module, q.depth)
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
	untold := &Evidence{Pairs: q.pairs, Pending: q.pointsAtNew(), Enclosed: len(q.scopes) == 1 && !q.rivals && !q.guessed && !q.lists}
	for i, e := range q.entries {
		if e.to != nil {
			continue
		}
		add := func(l Link) {
			l.From, l.Path, l.Pattern = e.in, e.path, a.pattern
			f.from[snapshot.After][e.in.Seq] = append(f.from[snapshot.After][e.in.Seq], &l)
			a.inferred = append(a.inferred, &l)
		}
		if answer.targets != nil && answer.targets[i] != nil && canReach(e.in, answer.targets[i]) {
			add(Link{Confidence: answer.confidence, To: answer.targets[i], Why: answer.why})
			continue
		}
		for _, scope := range q.openScopes() {
			add(Link{Scope: scope, Why: untold})
		}
	}
}

// canReach reports whether two instances are in the same instance of every module that holds both their blocks.
func canReach(from, to *snapshot.Instance) bool {
	return from.Addr.Module.Shared(to.Addr.Module) >= sharedDepth(from.Resource.Block, to.Resource.Block)
}
