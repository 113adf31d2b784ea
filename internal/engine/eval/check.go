package eval

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// checker evaluates every argument of every instance, and holds it against the upload.
type checker struct {
	*evaluator
	result    Result
	arguments map[blockAt][]*argument
	order     []*argument
	// wrong is the definitions that differ from the upload. All that they read is in doubt too.
	wrong []code.Definition
	blurs func(code.Definition) bool // blursUnknowns, through all that a definition reads
}

// blockAt is a block at one place in the tree of modules.
type blockAt struct {
	module *code.Module
	block  *hclsyntax.Block
}

// argument is a top-level argument of a block, or its nested blocks of one type.
type argument struct {
	name        string
	expr        hclsyntax.Expression // nil for nested blocks
	definitions []code.Definition
	ignored     bool // by ignore_changes
	agrees      bool // for some instance
	differs     bool
	links       []Link
}

func newChecker(e *evaluator) *checker {
	return &checker{evaluator: e, arguments: map[blockAt][]*argument{}, blurs: code.Search(blursUnknowns)}
}

func (c *checker) argumentsOf(m *code.Module, b *hclsyntax.Block) []*argument {
	all, known := c.arguments[blockAt{m, b}]
	if known {
		return all
	}
	for _, same := range group.By(m.Arguments(b), code.Definition.Top) {
		if name := same[0].Top(); !code.IsMeta(name) {
			all = append(all, &argument{name: name, expr: code.Argument(b, name), definitions: same, ignored: code.Ignores(b, name)})
		}
	}
	c.arguments[blockAt{m, b}], c.order = all, append(c.order, all...)
	return all
}

func (c *checker) checkModule(m *module) {
	for _, local := range slices.Sorted(maps.Keys(m.code.Resources)) {
		c.share()
		if c.spend(1) != nil {
			return
		}
		r := m.resourceNamed(local)
		if r.confirmed {
			c.result.Checked++
		}
		for _, object := range r.objects {
			if in := object.(*instance); in.planned != nil && (in.planned.Managed() || in.planned.Action == snapshot.Read) {
				c.checkInstance(in)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.code.Children)) {
		c.share()
		call := m.callNamed(name)
		if call.confirmed {
			c.result.Checked++
		}
		for _, child := range call.objects {
			c.checkModule(child.(*module))
		}
	}
}

func (c *checker) checkInstance(in *instance) {
	s, planned := in.of.scopeOf(in.key), in.planned
	for _, a := range c.argumentsOf(in.of.code, in.of.block) {
		if a.ignored && planned.Action != snapshot.Create || !planned.After.Has(a.name) {
			continue
		}
		c.share()
		var got cty.Value
		if a.expr != nil {
			got = s.settle(a.expr)
		} else {
			got = s.nestedBlocks(in.of.block.Body, a.name)
		}
		m := &match{checker: c, argument: a, in: planned}
		m.compare(planned.Schema().Member(a.name), value.Path{value.Member(a.name)}, got, planned.After.Get(a.name))
		a.links = append(a.links, m.links...)
		a.agrees = a.agrees || m.agreed > 0
		if m.agreed > 0 || m.differs {
			c.result.Checked++
		}
		if m.differs {
			c.argumentDiffers(a, planned, m.kind)
		}
	}
}

func (c *checker) argumentDiffers(a *argument, in *snapshot.Instance, kind DifferenceKind) {
	if a.differs {
		c.result.Differing++
		return
	}
	a.differs = true
	c.differ(Difference{in.Address, a.name, kind, code.LocationOf(a.definitions[0].SrcRange)}, a.definitions...)
}

func (c *checker) differ(d Difference, wrong ...code.Definition) {
	c.result.Differing++
	c.result.Differences = append(c.result.Differences, d)
	c.wrong = append(c.wrong, wrong...)
}

// conclude keeps the links that rest on nothing doubtful.
func (c *checker) conclude() *Result {
	for _, r := range c.mismatches {
		c.result.Checked++
		wrong := r.code.Arguments(r.block)
		difference := Difference{Address: r.address, Kind: OtherKeys, At: code.LocationOf(r.block.DefRange())}
		if repetition, ok := r.code.Repetition(r.block); ok {
			difference.Argument, difference.At = repetition.Name, code.LocationOf(repetition.SrcRange)
		}
		c.differ(difference, wrong...)
	}
	suspects := code.Seen{}
	suspects.Trace(c.wrong...)
	isPlan := c.snap.Kind == snapshot.Plan
	c.result.doubts = code.Search(func(d code.Definition) bool {
		isGiven := d.Module.Parent == nil && d.Block != nil && d.Block.Type == "variable" && isPlan // The plan records its value.
		return !isGiven && suspects.Has(d)
	})
	// A link may have come through another resource's argument, which no trace of references shows.
	passedOnDoubt := slices.ContainsFunc(slices.Collect(maps.Keys(c.passedOn)), c.result.doubts)
	areOthers := c.result.AreOthers()
	for _, a := range c.order {
		isUnproven := !a.agrees && areOthers // In other code, an expression counts only if known values bear it out.
		if len(a.links) > 0 && !passedOnDoubt && !isUnproven && !slices.ContainsFunc(a.definitions, c.result.doubts) {
			c.result.Links = append(c.result.Links, a.links...)
		}
	}
	slices.SortStableFunc(c.result.Differences, func(a, b Difference) int { return cmp.Compare(b.Kind, a.Kind) })
	for expr := range c.givenUp {
		c.result.TooCostly = append(c.result.TooCostly, expr.Range())
	}
	slices.SortFunc(c.result.TooCostly, func(a, b hcl.Range) int {
		return cmp.Or(cmp.Compare(a.Filename, b.Filename), cmp.Compare(a.Start.Byte, b.Start.Byte))
	})
	return new(c.result) // A pointer into the checker would keep all that was evaluated in memory.
}

// exactFunctions keep each unknown element apart in Terraform too.
var exactFunctions = []string{
	"element", "concat", "flatten", "zipmap", "merge", "values", "keys", "slice", "length", "floor", "ceil", "range",
}

// blursUnknowns reports whether Terraform may plan a definition as unknown although it is known here.
func blursUnknowns(d code.Definition) bool {
	blurs := false
	_ = hclsyntax.VisitAll(d.Expr, func(node hclsyntax.Node) hcl.Diagnostics {
		switch e := node.(type) {
		case *hclsyntax.FunctionCallExpr:
			blurs = blurs || !slices.Contains(exactFunctions, e.Name)
		case *hclsyntax.ConditionalExpr:
			blurs = true
		case *hclsyntax.ForExpr:
			blurs = blurs || e.CondExpr != nil
		}
		return nil
	})
	return blurs
}
