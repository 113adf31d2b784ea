package findings

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/config"
)

// useOfPosition is what an expression does with a position, the most telling last.
type useOfPosition uint8

const (
	computes useOfPosition = iota + 1 // anything else that has count.index in it
	numbers                           // for i, x in list
	searches                          // index(list, x)
	reads                             // list[count.index]
	cycles                            // element(list, count.index)
	divides                           // count.index / n
	wraps                             // count.index % n
)

// positionUse is the part of a definition that makes its value depend on a position.
type positionUse struct {
	kind      useOfPosition
	expr      hclsyntax.Expression // nil if there is none
	operand   hclsyntax.Expression // the list or the divisor
	isCounted bool                 // the position is count.index
}

// isArithmetic reports whether the position is turned into another number, as opposed to picking a row of a table.
func (u positionUse) isArithmetic() bool {
	if u.kind != numbers {
		return u.kind > computes && u.kind != reads
	}
	found := false
	_ = hclsyntax.VisitAll(u.expr, func(node hclsyntax.Node) hcl.Diagnostics {
		switch e := node.(type) {
		case *hclsyntax.BinaryOpExpr:
			found = found || e.Op == hclsyntax.OpModulo || e.Op == hclsyntax.OpDivide
		case *hclsyntax.FunctionCallExpr:
			found = found || e.Name == "element"
		}
		return nil
	})
	return found
}

func usesIndex(e hclsyntax.Expression) bool {
	return slices.ContainsFunc(code.ReferencesOf(e).References, func(r config.Reference) bool { return r.Kind == config.CountIndex })
}

// findPositionUse returns the most telling use. Of equal ones it is the innermost, which is nearest to the position itself.
func findPositionUse(d code.Definition) positionUse {
	const mostExamined = 1000
	var best positionUse
	if usesIndex(d.Expr) {
		best = positionUse{computes, d.Expr, nil, true}
	}
	examined := 0
	_ = hclsyntax.VisitAll(d.Expr, func(node hclsyntax.Node) hcl.Diagnostics {
		if examined++; examined > mostExamined {
			return nil
		}
		if use := useAt(node); use.kind > 0 && use.kind >= best.kind {
			best = use
		}
		return nil
	})
	return best
}

// positionSymbols are what people call the first symbol of a for over a list. Over a map, that symbol is a name.
var positionSymbols = []string{"i", "j", "n", "idx", "index", "pos", "position"}

func useAt(node hclsyntax.Node) positionUse {
	switch e := node.(type) {
	case *hclsyntax.BinaryOpExpr:
		if e.Op == hclsyntax.OpModulo && usesIndex(e.LHS) {
			return positionUse{wraps, e, e.RHS, true}
		}
		if e.Op == hclsyntax.OpDivide && usesIndex(e.LHS) {
			return positionUse{divides, e, e.RHS, true}
		}
	case *hclsyntax.IndexExpr:
		if usesIndex(e.Key) {
			return positionUse{reads, e, e.Collection, true}
		}
	case *hclsyntax.FunctionCallExpr:
		if e.Name == "element" && len(e.Args) == 2 && usesIndex(e.Args[1]) {
			return positionUse{cycles, e, e.Args[0], true}
		}
		if e.Name == "index" && len(e.Args) == 2 {
			return positionUse{searches, e, e.Args[0], false}
		}
	case *hclsyntax.ForExpr:
		if slices.Contains(positionSymbols, e.KeyVar) {
			return positionUse{numbers, e, e.CollExpr, false}
		}
	}
	return positionUse{}
}
