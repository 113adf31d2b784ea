package code

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/value"
)

// Constant returns the value that an expression spells out, as those in a .tfvars file do. Any part that is computed is unknown.
func Constant(e hclsyntax.Expression) *value.Value {
	switch e := e.(type) {
	case *hclsyntax.LiteralValueExpr:
		return Scalar(e.Val)
	case *hclsyntax.ParenthesesExpr:
		return Constant(e.Expression)
	case *hclsyntax.UnaryOpExpr:
		if n := Literal(e.Val); e.Op == hclsyntax.OpNegate && n != cty.NilVal && n.Type() == cty.Number {
			return Scalar(n.Negate())
		}
	case *hclsyntax.TemplateExpr:
		if group.All(e.Parts, func(part hclsyntax.Expression) bool { return Literal(part) != cty.NilVal }) {
			texts := group.Map(e.Parts, func(part hclsyntax.Expression) string { return Constant(part).Text() })
			return value.NewString(strings.Join(texts, ""))
		}
	case *hclsyntax.TupleConsExpr:
		return value.NewList(group.Map(e.Exprs, Constant)...)
	case *hclsyntax.ObjectConsExpr:
		members := map[string]*value.Value{}
		for _, item := range e.Items {
			key, isLiteral := KeyText(item)
			if !isLiteral {
				return value.NotYetKnown
			}
			members[key] = Constant(item.ValueExpr)
		}
		return value.NewObject(members)
	}
	return value.NotYetKnown
}

// KeyText returns the key of one item of an object, and whether it is a literal.
func KeyText(item hclsyntax.ObjectConsItem) (string, bool) {
	if key := Literal(item.KeyExpr); key != cty.NilVal {
		return Scalar(key).Text(), true
	}
	if key, ok := item.KeyExpr.(*hclsyntax.ObjectConsKeyExpr); ok && Constant(key.Wrapped).IsScalar() { // An escape parts a string in two.
		return Constant(key.Wrapped).Text(), true
	}
	return "", false
}

// Scalar returns a string, number, boolean or null as a plan would hold it. Anything else is unknown.
func Scalar(v cty.Value) *value.Value {
	switch {
	case !v.IsKnown():
		return value.NotYetKnown
	case v.IsNull():
		return nil
	case v.Type() == cty.String:
		return value.NewString(v.AsString())
	case v.Type() == cty.Bool && v.True():
		return value.True
	case v.Type() == cty.Bool:
		return value.False
	case v.Type() != cty.Number || IsHuge(v):
		return value.NotYetKnown
	}
	number := v.AsBigFloat()
	if n, accuracy := number.Int64(); accuracy == big.Exact { // The general way is a hundred times slower.
		return value.NewNumber(strconv.FormatInt(n, 10))
	}
	return value.NewNumber(number.Text('f', -1))
}

// IsHuge reports whether a known number is infinite, or has so many digits that spelling it would be costly.
func IsHuge(number cty.Value) bool {
	const largestExponent = 1100 // in bits; a little more than a float64 has
	n := number.AsBigFloat()
	return n.IsInf() || math.Abs(float64(n.MantExp(nil))) > largestExponent
}
