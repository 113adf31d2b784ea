package rewrite

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/code"
)

const countIndex = "count.index"

// expr is an expression with the text that its ranges refer to. The zero value is an absent one, and matches nothing.
type expr struct {
	hclsyntax.Expression
	source string
}

// parse reads HCL that was put together here. What is not valid is absent.
func parse(text string) expr {
	e, _ := code.ParseExpression(text)
	return expr{e, text}
}

func (e expr) exists() bool { return e.Expression != nil }

func (e expr) inner(part hclsyntax.Expression) expr { return expr{part, e.source} }

func (e expr) text() string {
	if !e.exists() {
		return ""
	}
	return e.source[e.Range().Start.Byte:e.Range().End.Byte]
}

// bare takes off parentheses, and the "${…}" that old code has around everything.
func (e expr) bare() expr {
	switch node := e.Expression.(type) {
	case *hclsyntax.ParenthesesExpr:
		return e.inner(node.Expression).bare()
	case *hclsyntax.TemplateWrapExpr:
		return e.inner(node.Wrapped).bare()
	}
	return e
}

// canon is equal for expressions that differ only in spaces and in what bare takes off.
func (e expr) canon() string { return strings.Join(strings.Fields(e.bare().text()), "") }

// operand returns the text in a form that can stand beside an operator, or before an index.
func (e expr) operand() string {
	switch e.bare().Expression.(type) {
	case *hclsyntax.BinaryOpExpr, *hclsyntax.ConditionalExpr, *hclsyntax.UnaryOpExpr, *hclsyntax.SplatExpr:
		return "(" + e.bare().text() + ")"
	}
	return e.bare().text()
}

// call returns the arguments if the expression calls a function with so many.
func (e expr) call(function string, arguments int) ([]expr, bool) {
	node, isCall := e.bare().Expression.(*hclsyntax.FunctionCallExpr)
	if !isCall || node.Name != function || len(node.Args) != arguments || node.ExpandFinal {
		return nil, false
	}
	return group.Map(node.Args, func(a hclsyntax.Expression) expr { return e.inner(a).bare() }), true
}

// inside returns the one argument of a call of any of some functions, or the zero expr.
func (e expr) inside(functions ...string) expr {
	for _, function := range functions {
		if args, ok := e.call(function, 1); ok {
			return args[0]
		}
	}
	return expr{}
}

// operands returns both sides if the expression is one operation.
func (e expr) operands(op *hclsyntax.Operation) (left, right expr, ok bool) {
	node, isOperation := e.bare().Expression.(*hclsyntax.BinaryOpExpr)
	if !isOperation || node.Op != op {
		return expr{}, expr{}, false
	}
	return e.inner(node.LHS).bare(), e.inner(node.RHS).bare(), true
}

// pick is one element of a collection: from[at], or element(from, at), which wraps around.
type pick struct {
	from, at expr
	wraps    bool
}

func (e expr) pick() (pick, bool) {
	switch node := e.Expression.(type) {
	case *hclsyntax.IndexExpr:
		_, isInSplat := node.Collection.(*hclsyntax.AnonSymbolExpr)
		return pick{e.inner(node.Collection).bare(), e.inner(node.Key).bare(), false}, !isInSplat
	case *hclsyntax.FunctionCallExpr:
		if args, ok := e.call("element", 2); ok {
			return pick{args[0], args[1], true}, true
		}
	}
	return pick{}, false
}

// column takes a splat apart: aws_instance.web[*].id is the steps ".id" of each in aws_instance.web. Any other expression has no steps.
func (e expr) column() (of expr, steps string) {
	if list := e.inside("tolist"); list.exists() {
		return list.column()
	}
	e = e.bare()
	if splat, ok := e.Expression.(*hclsyntax.SplatExpr); ok {
		return e.inner(splat.Source).bare(), e.source[splat.MarkerRange.End.Byte:splat.Range().End.Byte]
	}
	return e, ""
}

// reference takes apart a plain reference that starts with the given names, such as "module.web".
func (e expr) reference(start string) (rest hcl.Traversal, ok bool) {
	node, isReference := e.Expression.(*hclsyntax.ScopeTraversalExpr)
	names := strings.Split(start, ".")
	if !isReference || len(node.Traversal) < len(names) || node.Traversal.RootName() != names[0] {
		return nil, false
	}
	for i, name := range names[1:] {
		if step, _ := node.Traversal[i+1].(hcl.TraverseAttr); step.Name != name {
			return nil, false
		}
	}
	return node.Traversal[len(names):], true
}

// is reports whether the expression is just that reference.
func (e expr) is(reference string) bool {
	rest, ok := e.reference(reference)
	return ok && len(rest) == 0
}

// spell returns the text of the last steps of a reference.
func (e expr) spell(steps hcl.Traversal) string {
	if len(steps) == 0 {
		return ""
	}
	return e.source[steps[0].SourceRange().Start.Byte:e.Range().End.Byte]
}

// rule gives the new text of a part of an expression, or leaves it to the parts inside.
type rule func(expr) (text string, applies bool)

// rewrite returns the text with the outermost parts replaced to which a rule applies.
func (e expr) rewrite(r rule) string {
	if !e.exists() {
		return ""
	}
	w := &walker{source: e.source, rule: r}
	_ = hclsyntax.Walk(e.Expression, w)
	return spliced(e.source, e.Range(), w.edits)
}

// visit shows a function every part of the expression, the outer ones first.
func (e expr) visit(look func(expr)) {
	e.rewrite(func(part expr) (string, bool) {
		look(part)
		return "", false
	})
}

// has reports whether the expression has a reference that starts with any of the given names.
func (e expr) has(starts ...string) (found bool) {
	e.visit(func(part expr) {
		found = found || slices.ContainsFunc(starts, func(start string) bool {
			_, ok := part.reference(start)
			return ok
		})
	})
	return found
}

// replacing is the rule that puts other text in the place of the start of a reference, such as "each.value".
func replacing(start, text string) rule {
	return func(e expr) (string, bool) {
		rest, ok := e.reference(start)
		return text + e.spell(rest), ok
	}
}

// firstOf is the rule that tries some others in turn.
func firstOf(rules ...rule) rule {
	return func(e expr) (string, bool) {
		for _, r := range rules {
			if text, applies := r(e); applies {
				return text, true
			}
		}
		return "", false
	}
}

// atPosition returns HCL that is written for count.index, for another position.
func atPosition(text, position string) string {
	var at rule
	at = func(e expr) (string, bool) {
		if p, ok := e.pick(); ok && p.at.is(countIndex) && !p.wraps { // Here it needs no parentheses.
			return parse(p.from.rewrite(at)).operand() + "[" + position + "]", true
		}
		return replacing(countIndex, parse(position).operand())(e)
	}
	return parse(text).rewrite(at)
}

// walker gathers the edits that a rule makes in an expression.
type walker struct {
	source string
	rule   rule
	edits  []edit
	within int // how deep inside a part that is replaced
}

func (w *walker) Enter(node hclsyntax.Node) hcl.Diagnostics {
	e, isExpression := node.(hclsyntax.Expression)
	if w.within > 0 {
		w.within++
	} else if isExpression {
		if text, applies := w.rule(expr{e, w.source}); applies {
			w.edits, w.within = append(w.edits, edit{e.Range(), text}), 1
		}
	}
	return nil
}

func (w *walker) Exit(hclsyntax.Node) hcl.Diagnostics {
	w.within = max(0, w.within-1)
	return nil
}
