package links

import (
	"fmt"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/config"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// declaration is what depends_on makes a block wait for: its own, and that of each call around it.
// Blocks to which the same arguments apply share one.
type declaration struct {
	refs   []reference
	keyed  []reference              // those of refs that spell out a key
	whole  []reference              // the others
	blocks map[*snapshot.Block]bool // of whole
	opaque bool                     // there may be more behind locals
	depth  int                      // of the innermost module in which one of the arguments is written
}

func (f *dependencyFinder) declarationOf(b *snapshot.Block) *declaration {
	type written struct {
		module addr.Module
		config.Expression
	}
	var arguments []written
	var spelled strings.Builder
	note := func(module addr.Module, e config.Expression) {
		if len(e.References) > 0 {
			arguments = append(arguments, written{keyless(module), e})
			fmt.Fprintf(&spelled, "%q %#v\n", module.Call(), e.References)
		}
	}
	if b.Config != nil {
		module := b.Module()
		note(module, b.Config.DependsOn)
		for depth := range module {
			note(module[:depth], f.snap.Config.CallOf(module[:depth+1]).DependsOn)
		}
	}
	d := f.declared[spelled.String()]
	if d != nil {
		return d
	}
	d = &declaration{}
	for _, argument := range arguments {
		r := f.explicit(argument.module, argument.Expression)
		d.opaque = d.opaque || r.opaque
		d.depth = max(d.depth, len(argument.module))
		for _, t := range r.all() {
			d.refs = append(d.refs, reference{target: t, argument: dependsOn})
		}
	}
	d.keyed = group.Where(d.refs, func(r reference) bool { return !r.key.IsNone() })
	d.whole = group.Where(d.refs, func(r reference) bool { return r.key.IsNone() })
	d.blocks = make(map[*snapshot.Block]bool, len(d.whole))
	for _, r := range d.whole {
		d.blocks[r.block] = true
	}
	f.declared[spelled.String()] = d
	return d
}

// explicit resolves depends_on.
func (f *dependencyFinder) explicit(module addr.Module, e config.Expression) reach {
	return merge(group.Map(e.References, func(ref config.Reference) reach {
		if ref.Kind != config.ModuleCall || ref.Attribute != "" {
			return f.refs.reference(module, ref, config.Expression{})
		}
		call := addr.Join(module.Call(), ref.Subject())
		return f.refs.once(call+" all", func() reach { return f.lastIn(call) })
	}))
}

// lastIn returns what waiting for a module is waiting for: those of its resources that nothing else in it waits for.
func (f *dependencyFinder) lastIn(call string) reach {
	blocks := f.blocksIn(call)
	used := map[*snapshot.Block]bool{}
	for _, b := range blocks {
		if b.Config == nil {
			continue
		}
		for name := range b.Config.Arguments {
			for _, t := range f.refs.argument(b, name).targets {
				used[t.block] = true
			}
		}
	}
	var last reach
	for _, b := range blocks {
		if !used[b] {
			last.targets = append(last.targets, target{block: b})
		}
	}
	return last
}

func (f *dependencyFinder) blocksIn(call string) []*snapshot.Block {
	if f.inCall == nil {
		f.inCall = map[string][]*snapshot.Block{}
		for _, b := range f.snap.Blocks {
			for depth := range b.Module() {
				around := b.Module()[:depth+1].Call()
				f.inCall[around] = append(f.inCall[around], b)
			}
		}
	}
	return f.inCall[call]
}
