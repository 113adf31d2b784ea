package links

import (
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// mostUnshared is how many blocks an instance may wait for before it joins a Wait.
const mostUnshared = 32

// Wait is a long list of resources that some instances all wait for, as depends_on
// between two modules makes it. The list is held once, and not once for each instance.
type Wait struct {
	Instances []*snapshot.Instance
	links     [2][]*Link // by side, as the first instance has them; each knows only the resource
}

// Changes returns the links of the wait, as its first instance has them. An
// instance lacks those into the blocks to which it has an Unshared link.
func (w *Wait) Changes() []Change {
	return across(w.links[snapshot.Before], w.links[snapshot.After])
}

// On returns the links of the wait on one side, as its first instance has them.
func (w *Wait) On(side snapshot.Side) []*Link { return w.links[side] }

// Waits returns the long lists of dependencies, which Unshared leaves out.
func (s *Set) Waits() []*Wait {
	s.Complete()
	return s.waits
}

// Unshared returns Outgoing, without the links that an instance has by its Wait.
func (s *Set) Unshared(in *snapshot.Instance) []Change {
	return across(s.UnsharedOn(in, snapshot.Before), s.UnsharedOn(in, snapshot.After))
}

// UnsharedOn returns All, without the links that an instance has by its Wait.
func (s *Set) UnsharedOn(in *snapshot.Instance, side snapshot.Side) []*Link {
	s.Complete()
	if dependencies := s.dependencies[side][in.Seq]; len(dependencies) > 0 {
		return slices.Concat(s.From(in, side), dependencies)
	}
	return s.From(in, side)
}

// appendFor appends the links that one instance has by the wait to those that it has anyway.
func (w *Wait) appendFor(in *snapshot.Instance, side snapshot.Side, own []*Link) []*Link {
	known := linksByBlock{links: own}
	all := slices.Clip(own)
	for _, shared := range w.links[side] {
		if !known.covers(target{block: shared.Block()}) {
			l := *shared
			l.From = in
			all = append(all, &l)
		}
	}
	return all
}

// splitRecorded parts the direct dependencies that the state adds to a block's declared ones:
// a few are each instance's own, and many are shared.
func (f *dependencyFinder) splitRecorded(b *snapshot.Block, declared *declaration) (own, shared []*snapshot.Block) {
	added := group.Where(f.records.direct(b), func(d *snapshot.Block) bool { return !declared.blocks[d] })
	if len(added) > mostUnshared {
		return nil, added
	}
	return added, nil
}

// waitKey is all that decides the links of a Wait.
type waitKey struct {
	declared            *declaration
	ofInstance, ofBlock *record // nil where they make no difference
	recordsAll          bool    // the state lists all that is declared
	module              string  // the innermost module instance that the waiter can share with a target
	exists              [2]bool
	unchanged, opaque   bool
}

func (f *dependencyFinder) waitKeyOf(in *snapshot.Instance, declared *declaration, recorded []*snapshot.Block, opaque bool) waitKey {
	key := waitKey{
		declared:  declared,
		module:    in.Addr.Module[:declared.depth].String(),
		exists:    [2]bool{in.Exists(snapshot.Before), in.Exists(snapshot.After)},
		unchanged: in.Action == snapshot.NoOp,
	}
	own := f.records.ofInstance[in.Seq]
	key.recordsAll = group.All(declared.whole, func(r reference) bool { return own.blocks[r.block] })
	if !key.recordsAll || len(recorded) > 0 {
		key.ofInstance = own
	}
	if len(recorded) > 0 {
		key.ofBlock, key.module, key.opaque = f.records.ofBlock[in.Resource.Block], in.Resource.Module, opaque
	}
	return key
}

func (f *dependencyFinder) joinWait(in *snapshot.Instance, declared *declaration, recorded []*snapshot.Block, opaque bool) {
	key := f.waitKeyOf(in, declared, recorded, opaque)
	w := f.shared[key]
	if w == nil {
		first := f.linkerOf(in)
		first.isForWait = true
		first.addReferences(declared.whole)
		first.addRecorded(recorded, opaque)
		w = &Wait{links: first.added}
		f.shared[key] = w
		f.waits = append(f.waits, w)
	}
	w.Instances = append(w.Instances, in)
	f.waitOf[in] = w
}
