package redact

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/config"
	"github.com/keyshift/keyshift/internal/model/value"
)

// flow is how a value reaches a secret.
type flow struct {
	// member is set if only members of this name do, at any depth: of var.users[count.index].password, the passwords.
	member string
	certainty
}

// mixed returns the flow of one part among others.
func (f flow) mixed() flow { return flow{f.member, ingredient} }

// intoObject returns the flow of the items of an object. A name speaks only for a single value.
func (f flow) intoObject() flow {
	if f.member == "" && f.certainty == named {
		return f.mixed()
	}
	return f
}

// picking returns the flow of what some steps start from.
func (f flow) picking(steps hcl.Traversal) flow {
	for _, step := range slices.Backward(steps) {
		if attribute, ok := step.(hcl.TraverseAttr); ok && f.member == "" {
			f.member = attribute.Name
		} else if index, ok := step.(hcl.TraverseIndex); ok && f.member == "" && index.Key.Type() == cty.String {
			f.member = index.Key.AsString()
		}
	}
	return f
}

type followed struct {
	module *code.Module
	expr   hclsyntax.Expression
	flow
}

type variableUse struct {
	name string
	flow flow
}

// binding is the for expressions around an expression, the innermost first.
type binding struct {
	loop  *hclsyntax.ForExpr
	outer *binding
}

// passesOn names the functions whose result is made of their arguments' values, unmixed.
var passesOn = []string{
	"sensitive", "nonsensitive", "try", "coalesce", "lookup", "element", "one", "merge", "concat", "tostring", "tolist", "tomap",
	"chomp", "trimspace", "base64decode", "base64encode",
}

// follow notes the literals that an expression within a definition gets its value from.
func (c *secretCode) follow(d code.Definition, e hclsyntax.Expression, f flow, loops *binding) {
	const mostFollowed = 200_000
	if len(c.followed) > mostFollowed { // Fewer kinds of flow bound the work, and hide more.
		f = flow{certainty: f.certainty}
	}
	if c.followed[followed{d.Module, e, f}] {
		return
	}
	c.followed[followed{d.Module, e, f}] = true
	each := func(f flow, all ...hclsyntax.Expression) {
		for _, part := range all {
			c.follow(d, part, f, loops)
		}
	}
	if v := constantScalar(e); v.Kind() == value.String || v.Kind() == value.Number {
		if f.member == "" {
			c.literals = append(c.literals, secretLiteral{e.Range(), v.Text(), f.certainty})
		}
		return
	}
	switch e := e.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		c.followReference(d, e, f, loops)
	case *hclsyntax.ParenthesesExpr:
		each(f, e.Expression)
	case *hclsyntax.TemplateWrapExpr:
		each(f, e.Wrapped)
	case *hclsyntax.TemplateExpr:
		each(f.mixed(), e.Parts...)
	case *hclsyntax.TemplateJoinExpr:
		each(f.mixed(), e.Tuple)
	case *hclsyntax.ConditionalExpr:
		each(f, e.TrueResult, e.FalseResult)
	case *hclsyntax.BinaryOpExpr:
		if d.Block != nil && d.Block.Type == "variable" { // A validation compares the secret with a literal.
			each(f.mixed(), e.LHS, e.RHS)
		}
	case *hclsyntax.IndexExpr:
		each(f, e.Collection)
	case *hclsyntax.RelativeTraversalExpr:
		each(f.picking(e.Traversal), e.Source)
	case *hclsyntax.SplatExpr:
		if picked, ok := e.Each.(*hclsyntax.RelativeTraversalExpr); ok {
			f = f.picking(picked.Traversal)
		}
		each(f, e.Source)
	case *hclsyntax.ForExpr:
		c.follow(d, e.ValExpr, f, &binding{e, loops})
	case *hclsyntax.TupleConsExpr:
		each(f, e.Exprs...)
	case *hclsyntax.ObjectConsExpr:
		isSensitiveVariable := d.Block != nil && d.Block.Type == "variable" && f == (flow{certainty: marked})
		for _, item := range e.Items {
			key := code.Text(item.KeyExpr)
			if isSensitiveVariable { // Its keys are secret too.
				c.literals = append(c.literals, secretLiteral{item.KeyExpr.Range(), key, ingredient})
			}
			each(f.at(key), item.ValueExpr)
		}
	case *hclsyntax.FunctionCallExpr:
		inner, args := f.through(e)
		each(inner, args...)
	}
}

// constantScalar is code.Constant without the cost of reading collections.
func constantScalar(e hclsyntax.Expression) *value.Value {
	switch e.(type) {
	case *hclsyntax.LiteralValueExpr, *hclsyntax.TemplateExpr:
		return code.Constant(e)
	default:
		return nil
	}
}

// at returns the flow of an object's member.
func (f flow) at(key string) flow {
	if f.member != "" && key == f.member {
		return flow{certainty: f.certainty}
	}
	return f.intoObject()
}

// through returns the flow of a function's arguments, and those that it concerns.
func (f flow) through(call *hclsyntax.FunctionCallExpr) (flow, []hclsyntax.Expression) {
	switch args := call.Args; {
	case len(args) == 0:
		return f, nil
	case strings.HasPrefix(call.Name, "file") || call.Name == "templatefile": // The first is a path.
		return f.mixed(), args[1:]
	case call.Name == "jsondecode" || call.Name == "yamldecode": // The member is somewhere in a text.
		return flow{certainty: ingredient}, args
	case (call.Name == "lookup" || call.Name == "element") && len(args) > 1: // The second is a key.
		return f, slices.Concat(args[:1], args[2:])
	case slices.Contains(passesOn, call.Name):
		return f, args
	default:
		return f.mixed(), args
	}
}

func (c *secretCode) followReference(d code.Definition, e *hclsyntax.ScopeTraversalExpr, f flow, loops *binding) {
	root, steps := e.Traversal.RootName(), e.Traversal[1:]
	for ; loops != nil; loops = loops.outer {
		if root == loops.loop.ValVar {
			c.follow(d, loops.loop.CollExpr, f.picking(steps), loops.outer)
			return
		}
	}
	for _, ref := range code.ReferencesOf(e).References {
		inside := f.picking(steps[1:])
		switch ref.Kind {
		case config.Variable:
			c.noteVariable(d.Module, ref.Name, inside)
		case config.EachKey:
		case config.Resource:
			if d.Dynamic != nil && strings.HasSuffix(ref.Name, ".value") { // the iterator of a dynamic block
				c.follow(*d.Dynamic, d.Dynamic.Expr, inside, nil)
			}
		default:
			if ref.Kind == config.ModuleCall && inside.member == ref.Attribute {
				inside = f
			}
			for _, next := range d.Resolve(ref) {
				c.follow(next, next.Expr, inside, nil)
			}
		}
	}
}

// noteVariable follows a variable, and remembers it for the other calls of the module's folder.
func (c *secretCode) noteVariable(m *code.Module, name string, f flow) {
	c.secretUses[m.Dir] = append(c.secretUses[m.Dir], variableUse{name, f})
	c.followVariable(m, name, f)
}

func (c *secretCode) followVariable(m *code.Module, name string, f flow) {
	if m.Parent == nil {
		if c.variables[name] == nil {
			c.variables[name] = map[flow]bool{}
		}
		c.variables[name][f] = true
	}
	for _, d := range (code.Definition{Module: m}).Resolve(config.Reference{Kind: config.Variable, Name: name}) {
		c.follow(d, d.Expr, f, nil)
	}
}

// leavesOf replaces each string and number of a variable's value that the flow concerns.
func (f flow) leavesOf(v *value.Value, replace func(*value.Value, certainty) *value.Value) *value.Value {
	if kind := v.Kind(); (kind == value.String || kind == value.Number) && f.member == "" {
		return replace(v, f.certainty)
	}
	return v.Map(func(i int, item *value.Value) *value.Value {
		if v.Kind() == value.Object {
			return f.at(v.Keys()[i]).leavesOf(item, replace)
		}
		return f.leavesOf(item, replace)
	})
}
