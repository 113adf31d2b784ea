package links

import (
	"maps"
	"slices"

	"github.com/keyshift/keyshift/internal/model/config"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

const dependsOn = "depends_on"

// reference is a target and the argument that leads to it.
type reference struct {
	target
	argument string
	recorded bool // it comes from the state
}

// dependencyFinder adds the links that no value shows.
type dependencyFinder struct {
	*Set
	scopes   scopes
	records  *records
	declared map[string]*declaration      // by the depends_on arguments that apply, spelled
	inCall   map[string][]*snapshot.Block // by module call, at any depth; built on first use
	shared   map[waitKey]*Wait
	exists   [2]map[*Scope]bool
	names    map[*snapshot.Block]map[string]bool
}

func (s *Set) findDependencies() {
	f := &dependencyFinder{
		Set:      s,
		scopes:   scopes{},
		records:  readRecords(s),
		declared: map[string]*declaration{},
		shared:   map[waitKey]*Wait{},
		exists:   [2]map[*Scope]bool{{}, {}},
		names:    map[*snapshot.Block]map[string]bool{},
	}
	for _, side := range snapshot.Sides {
		s.dependencies[side] = make([][]*Link, len(s.snap.Instances))
	}
	s.waitOf = map[*snapshot.Instance]*Wait{}
	for _, b := range s.snap.Blocks {
		f.linkBlock(b)
	}
}

func (f *dependencyFinder) linkBlock(b *snapshot.Block) {
	refs, opaque := f.referencesOf(b)
	declared := f.declarationOf(b)
	opaque = opaque || declared.opaque
	direct := f.records.direct(b)
	isLong := len(declared.refs)+len(direct) > mostUnshared
	var sharedDirect []*snapshot.Block
	if isLong {
		direct, sharedDirect = f.splitRecorded(b, declared)
	}
	for _, in := range b.Instances() {
		own := f.linkerOf(in)
		for _, side := range snapshot.Sides {
			own.known[side].links = slices.Clip(f.From(in, side))
		}
		own.addReferences(refs)
		if isLong {
			own.addReferences(declared.keyed)
			f.joinWait(in, declared, sharedDirect, opaque)
		} else {
			own.addReferences(declared.refs)
		}
		own.addRecorded(direct, opaque)
		for _, side := range snapshot.Sides {
			f.dependencies[side][in.Seq] = own.added[side]
		}
	}
}

// referencesOf returns all that a block's arguments refer to, and whether there may be more behind locals.
func (f *dependencyFinder) referencesOf(b *snapshot.Block) (refs []reference, opaque bool) {
	if b.Config == nil {
		return nil, true
	}
	add := func(argument string, r reach) {
		opaque = opaque || r.opaque
		for _, t := range r.all() {
			refs = append(refs, reference{target: t, argument: argument})
		}
	}
	module := keyless(b.Module())
	for _, name := range slices.Sorted(maps.Keys(b.Config.Arguments)) {
		add(name, f.refs.argument(b, name))
	}
	add("count", f.refs.expression(module, b.Config.Count, config.Expression{}))
	add("for_each", f.refs.expression(module, b.Config.ForEach, config.Expression{}))
	return refs, opaque
}

// linker collects the dependencies of one instance.
type linker struct {
	*dependencyFinder
	in        *snapshot.Instance
	record    *record
	known     [2]linksByBlock // by side: those that were added, and those that need not be
	added     [2][]*Link
	isForWait bool // the links will be those of other instances too, so this one's values must not count
}

func (f *dependencyFinder) linkerOf(in *snapshot.Instance) linker {
	return linker{dependencyFinder: f, in: in, record: f.records.ofInstance[in.Seq]}
}

func (k *linker) addReferences(refs []reference) {
	for _, r := range refs {
		if r.block == k.in.Resource.Block {
			continue
		}
		k.add(snapshot.After, r)
		// The configuration is that of the plan. It held before as well if the state agrees.
		if k.in.Action == snapshot.NoOp || k.record.blocks[r.block] {
			k.add(snapshot.Before, r)
		}
	}
}

// addRecorded adds what the state records. That holds afterwards too if nothing changes, or if the configuration
// may hide references behind locals. Plans also leave out lifecycle and dynamic blocks, so a dependency that
// no link explains holds until the values speak against it.
func (k *linker) addRecorded(direct []*snapshot.Block, opaque bool) {
	for _, d := range direct {
		r := reference{target: target{block: d}, argument: dependsOn, recorded: true}
		holds := k.in.Action == snapshot.NoOp || opaque
		if k.record.blocks[d] {
			isUnexplained := !k.known[snapshot.Before].covers(r.target)
			k.add(snapshot.Before, r)
			holds = holds || isUnexplained && k.in.Exists(snapshot.After) && (k.isForWait || !k.dropsMention(k.in, d))
		} else if k.in.Exists(snapshot.Before) {
			continue
		}
		if holds {
			k.add(snapshot.After, r)
		}
	}
}

// add links the instance to a resource, unless something already links the two.
func (k *linker) add(side snapshot.Side, r reference) {
	in := k.in
	if !in.Exists(side) || k.known[side].covers(r.target) {
		return
	}
	scope := k.scopes.of(r.block, in.Addr.Module, sharedDepth(in.Resource.Block, r.block))
	if scope == nil || !k.existsOn(scope, side) {
		return
	}
	l := &Link{From: in, Pattern: r.argument, Scope: scope, Recorded: r.recorded}
	if to := k.named(scope, r); to != nil && to.Exists(side) && (side == snapshot.After || in.Action == snapshot.NoOp) {
		l.Confidence, l.To, l.Scope = Matched, to, nil
	}
	k.known[side].links = append(k.known[side].links, l)
	k.added[side] = append(k.added[side], l)
}

// linksByBlock is a growing list of links, which is indexed once it is long.
type linksByBlock struct {
	links   []*Link
	byBlock map[*snapshot.Block][]*Link
	indexed int // how many of links are in byBlock
}

// covers reports whether some link leads to a target already.
func (x *linksByBlock) covers(t target) bool {
	const fewEnoughToScan = 16
	candidates := x.links
	if len(x.links) > fewEnoughToScan {
		if x.byBlock == nil {
			x.byBlock = map[*snapshot.Block][]*Link{}
		}
		for _, l := range x.links[x.indexed:] {
			x.byBlock[l.Block()] = append(x.byBlock[l.Block()], l)
		}
		x.indexed = len(x.links)
		candidates = x.byBlock[t.block]
	}
	return slices.ContainsFunc(candidates, func(l *Link) bool {
		return l.Block() == t.block && (t.key.IsNone() || l.To == nil || t.admits(l.To))
	})
}

// named returns the instance that a reference spells out with a literal key, or nil.
func (f *dependencyFinder) named(scope *Scope, r reference) *snapshot.Instance {
	if r.key.IsNone() || len(scope.Resources) != 1 {
		return nil
	}
	return f.snap.Instance(scope.Resources[0].Address + r.key.String())
}

func (f *dependencyFinder) existsOn(scope *Scope, side snapshot.Side) bool {
	exists, ok := f.exists[side][scope]
	if !ok {
		exists = slices.ContainsFunc(scope.Resources, func(r *snapshot.Resource) bool {
			return slices.ContainsFunc(r.Instances, func(in *snapshot.Instance) bool { return in.Exists(side) })
		})
		f.exists[side][scope] = exists
	}
	return exists
}
