package findings

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/attach"
	"github.com/keyshift/keyshift/internal/engine/eval"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/engine/moved"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// blame is the part of a block that a finding comes from. The sources turn it into an Origin.
type blame struct {
	in *snapshot.Instance
	// attributes are to blame, by their patterns. Without any, the count or for_each is.
	attributes []string
	siblings   *snapshot.Siblings // among which the key matters
	picks      *picking           // for an argument that picks a host or an object
	from       *snapshot.Instance // for a change of address, the old instance
	isArrival  bool               // the moved block that brings the instance to its address is to blame
}

// picking is what an expression chooses among.
type picking struct {
	noun  string
	among *snapshot.Resource // nil if it is not known
	rules [2]links.Rule
}

func blameAttribute(in *snapshot.Instance, patterns ...string) blame {
	return blame{in: in, attributes: patterns}
}

// setters returns the arguments of a block that set the blamed attributes, the innermost first.
// Of an object such as tags, it is just the member.
func (b blame) setters(m *code.Module, block *hclsyntax.Block) []code.Definition {
	var out []code.Definition
	for _, d := range m.Arguments(block) {
		for _, pattern := range b.attributes {
			if inside, sets := strings.CutPrefix(pattern+".", d.Name+"."); sets {
				out = append(out, d.Member(strings.TrimSuffix(inside, ".")))
			}
		}
	}
	slices.SortStableFunc(out, func(x, y code.Definition) int { return len(y.Name) - len(x.Name) })
	return out
}

func blameLink(in *snapshot.Instance, l *links.Link) blame {
	if l == nil {
		return blame{in: in}
	}
	return blameAttribute(l.From, l.Pattern)
}

func blameSlot(a *attach.Attachment) blame {
	var patterns []string
	a.Via.After.Leaves(func(path value.Path, v *value.Value) {
		if v.Text() == a.Slot.Value && catalog.IsSlot(path.Last()) {
			patterns = append(patterns, path.Pattern())
		}
	})
	return blameAttribute(a.Via, patterns...)
}

func blameKeys(s snapshot.Siblings) blame { return blame{in: s.Instances[0], siblings: &s} }

func blameAddress(old, next *snapshot.Instance) blame { return blame{in: next, from: old} }

// blameArrival takes nil if no block is to blame.
func blameArrival(in *snapshot.Instance) blame { return blame{in: in, isArrival: true} }

// whyDestroyed blames the argument that forces an object's replacement, or else its block's keys.
func whyDestroyed(in *snapshot.Instance) blame {
	if len(in.ReplacePaths) == 0 {
		return blame{in: in}
	}
	return blameAttribute(in, group.Map(in.ReplacePaths, value.Path.Pattern)...)
}

// LocationOf returns the line that sets one of an instance's attributes, or else the one that repeats or declares it.
// It is nil without sources, and if they are not the plan's.
func LocationOf(s *snapshot.Snapshot, sources *eval.Result, in *snapshot.Instance, patterns ...string) *code.Location {
	m, block := s.Sources.BlockOf(in.Addr.Resource)
	if block == nil || sources.AreOthers() {
		return nil
	}
	if setters := blameAttribute(in, patterns...).setters(m, block); len(setters) > 0 {
		return code.LocationOf(setters[0].SrcRange)
	}
	for _, inner := range block.Body.Blocks {
		if slices.Contains(patterns, code.Generates(inner)) {
			return code.LocationOf(inner.DefRange())
		}
	}
	if repetition, isRepeated := m.Repetition(block); isRepeated && in.Action == snapshot.Delete {
		return code.LocationOf(repetition.SrcRange)
	}
	return code.LocationOf(block.DefRange())
}

// originOf finds a blame's lines. It is empty without sources, and where they differ from the plan.
func (f *finder) originOf(b blame) Origin {
	if f.sources == nil || b.in == nil {
		return Origin{}
	}
	if b.isArrival {
		return f.originOfArrival(b.in)
	}
	m, block := f.snap.Sources.BlockOf(b.in.Addr.Resource)
	if block == nil {
		return Origin{}
	}
	if setters := b.setters(m, block); len(setters) > 0 {
		return f.originInArgument(b, setters[0])
	}
	if origin := f.originInMoved(b); origin.Location != nil {
		return origin
	}
	if step := b.repeatedStep(); step >= 0 {
		called := f.snap.Sources.At(b.in.Addr.Module[:step+1])
		m, block = called.Parent, called.Call
	}
	repetition, isRepeated := m.Repetition(block)
	switch {
	case !isRepeated && !f.sources.AreOthers():
		return originAt(block.DefRange(), nil)
	case !isRepeated || !f.sources.Trusts(repetition):
		return Origin{}
	}
	return originAt(repetition.SrcRange, f.sayRepetition(b, repetition), restsOn(repetition)...)
}

// repeatedStep returns the module step whose key is to blame, or -1 for the instance's own.
func (b blame) repeatedStep() int {
	switch {
	case b.siblings != nil:
		return b.siblings.Step
	case b.from != nil && b.from.Addr.Module.Shared(b.in.Addr.Module) < len(b.in.Addr.Module):
		return b.from.Addr.Module.Shared(b.in.Addr.Module)
	default:
		return -1
	}
}

func originAt(at hcl.Range, cause words.Text, others ...code.Definition) Origin {
	const mostOthers = 3
	lines := []hcl.Range{at}
	for _, d := range others {
		if !slices.Contains(lines, d.SrcRange) && len(lines) <= mostOthers {
			lines = append(lines, d.SrcRange)
		}
	}
	return Origin{Location: code.LocationOf(at), Cause: cause, Lines: lines}
}

// restsOn returns what a definition reads, the nearest first. Defaults are left out, since they may not apply.
func restsOn(d code.Definition) []code.Definition {
	isNoDefault := func(read code.Definition) bool { return read.Block == nil || read.Block.Type != "variable" }
	return group.Where(code.Seen{}.Trace(d)[1:], isNoDefault)
}

// culprit returns the nearest expression that uses the position in question, which may lie in a local or a module call.
func (b blame) culprit(setter code.Definition) (culprit code.Definition, use positionUse) {
	culprit = setter
	for _, d := range append([]code.Definition{setter}, restsOn(setter)...) {
		found := findPositionUse(d)
		if found.expr != nil && (use.expr == nil || b.siblings != nil && !b.isRepeatedBy(culprit) && b.isRepeatedBy(d)) {
			culprit, use = d, found
		}
	}
	return culprit, use
}

// positionUseIn returns what the culprit of a blamed argument does with a position.
// It is not known without sources that match the plan.
func (f *finder) positionUseIn(b blame) (use positionUse, known bool) {
	setter, known := f.trustedSetter(b)
	if known {
		_, use = b.culprit(setter)
	}
	return use, known
}

// trustedSetter returns the innermost argument that sets a blamed attribute. It is not ok without sources that match the plan.
func (f *finder) trustedSetter(b blame) (setter code.Definition, ok bool) {
	m, block := f.snap.Sources.BlockOf(b.in.Addr.Resource)
	if block == nil {
		return setter, false
	}
	setters := b.setters(m, block)
	if len(setters) == 0 {
		return setter, false
	}
	return setters[0], f.sources.Trusts(setters[0])
}

// originInArgument marks the culprit, and shows what it rests on.
func (f *finder) originInArgument(b blame, setter code.Definition) Origin {
	if !f.sources.Trusts(setter) {
		return Origin{}
	}
	culprit, use := b.culprit(setter)
	var context []code.Definition
	if repetition, ok := culprit.Module.Repetition(culprit.Block); ok && use.isCounted {
		context = append(context, repetition)
	}
	context = slices.Concat(context, []code.Definition{setter}, restsOn(culprit), f.forcing(b.in, setter))
	// Of a long expression, just the part that matters is marked.
	if use.expr != nil && culprit.SrcRange.End.Line > culprit.SrcRange.Start.Line {
		return originAt(use.expr.Range(), f.sayArgument(b, culprit, use), append([]code.Definition{culprit}, context...)...)
	}
	return originAt(culprit.SrcRange, f.sayArgument(b, culprit, use), context...)
}

// forcing returns the argument that makes the plan replace an instance, if there is one. It is in the block of another of its arguments.
func (f *finder) forcing(in *snapshot.Instance, other code.Definition) []code.Definition {
	setters := whyDestroyed(in).setters(other.Module, other.Block)
	return group.First(group.Where(setters, f.sources.Trusts), 1)
}

// isRepeatedBy reports whether a definition is in the block that gives the siblings their keys.
func (b blame) isRepeatedBy(d code.Definition) bool {
	if d.Block == nil || b.siblings == nil {
		return false
	}
	return d.Block.Type == "module" && b.siblings.Step == len(d.Module.Path()) || d.Block.Type == "resource" && b.siblings.Step < 0
}

// originOfArrival finds the moved block that leads to an instance's address.
func (f *finder) originOfArrival(in *snapshot.Instance) Origin {
	w := moved.Bringing(f.snap.Sources, in.Addr)
	if w == nil || f.sources.AreOthers() {
		return Origin{}
	}
	cause := words.Say("This {} block leads from {} to {}.", words.Code("moved"), words.Code(w.From), words.Code(w.To))
	return Origin{Location: code.LocationOf(w.ToAt), Cause: cause, Lines: []hcl.Range{w.ToAt, w.Block.Range()}}
}

// originInMoved finds a moved block that names an old instance's resource, and yet does not reach it.
func (f *finder) originInMoved(b blame) Origin {
	if b.from == nil || f.sources.AreOthers() {
		return Origin{}
	}
	old := *cmp.Or(b.from.Previous, &b.from.Addr) // A block that leads nowhere has moved it already.
	m := f.snap.Sources.At(old.Module)
	if m == nil {
		return Origin{}
	}
	for _, block := range m.DirectivesFor(old.Local()) {
		from, hasFrom := m.Define(block, "from")
		to, hasTo := m.Define(block, "to")
		if block.Type != "moved" || !hasFrom || !hasTo {
			continue
		}
		quoted := f.snap.Sources.Quote(from.Expr.Range())
		if quoted == old.Local() || quoted == old.Local()+old.Key.String() {
			needed := strings.TrimPrefix(b.in.Address, addr.Join(old.Module.String(), ""))
			cause := words.Say("This {} block leads to {}, and so misses {}.", words.Code("moved"), f.quote(to.Expr), words.Code(needed))
			return Origin{Location: code.LocationOf(to.SrcRange), Cause: cause, Lines: []hcl.Range{to.SrcRange, block.Range()}}
		}
	}
	return Origin{}
}

func (f *finder) quote(e hclsyntax.Expression) words.Span {
	const longest = 120
	return words.Code(words.Clip(f.snap.Sources.Quote(e.Range()), longest))
}
