package whatif

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/value"
)

// literal is a list, a map or a number that is written out in a local or a module call.
type literal struct {
	name  string
	shape Shape
	text  string // on one line
	at    hcl.Range
}

func (l literal) input() *Input {
	return &Input{Name: l.name, Shape: l.shape, Now: l.text, At: code.LocationOf(l.at), isLiteral: true}
}

// literalsOf returns the literals in the user's own modules. A folder that is called twice has them under its first call.
func literalsOf(tree *code.Tree) []literal {
	var all []literal
	seen, foreign := map[string]bool{}, map[*code.Module]bool{}
	for _, m := range tree.Modules() {
		foreign[m] = m.Parent != nil && (foreign[m.Parent] || !code.IsLocalSource(code.Text(code.Argument(m.Call, "source"))))
		if foreign[m] || seen[m.Dir] {
			continue
		}
		seen[m.Dir] = true
		var written []code.Definition
		for _, name := range slices.Sorted(maps.Keys(m.Locals)) {
			written = append(written, code.Definition{Module: m, Name: name, Attribute: m.Locals[name]})
		}
		for _, name := range slices.Sorted(maps.Keys(m.Calls)) {
			written = append(written, m.Arguments(m.Calls[name])...)
		}
		for _, d := range written {
			if l, ok := literalIn(tree.Files[d.SrcRange.Filename], d); ok {
				all = append(all, l)
			}
		}
	}
	return all
}

func literalIn(f *code.File, d code.Definition) (l literal, ok bool) {
	if f.IsJSON() || d.Block != nil && (d.Name == "depends_on" || d.Name == "providers") {
		return l, false
	}
	e, conversion := d.Expr, ""
	call, isCall := e.(*hclsyntax.FunctionCallExpr)
	if isCall && len(call.Args) == 1 && slices.Contains([]string{"toset", "tolist", "tomap"}, call.Name) {
		e, conversion = call.Args[0], call.Name
	}
	l = literal{name: d.InputName(), at: e.Range()}
	switch e.(type) {
	case *hclsyntax.TupleConsExpr:
		l.shape = List
		if conversion == "toset" {
			l.shape = Set
		}
	case *hclsyntax.ObjectConsExpr:
		l.shape = Map
	default:
		if code.Constant(e).Kind() != value.Number {
			return l, false
		}
		l.shape = Number
	}
	l.text, ok = oneLine(f, e)
	return l, ok && !code.IsAltered(l.text)
}

// oneLine spells an expression without its comments and line breaks. It is not ok if a part other than a list or map has those.
func oneLine(f *code.File, e hclsyntax.Expression) (text string, ok bool) {
	if entries, shape := entriesOf(f, e); shape != Other {
		return Join(shape, entries), true
	}
	if constant := code.Constant(e); !constant.HasUnknown() {
		return code.Spell(constant), true
	}
	text = f.Text[e.Range().Start.Byte:e.Range().End.Byte]
	return text, !strings.Contains(text, "\n")
}

// Entry is one element of a list, or one key of a map with its value.
type Entry struct{ Key, HCL string }

// Entries takes a value apart. The shape is List or Map, or Other for what is neither, or is not valid.
func Entries(text string) ([]Entry, Shape) {
	f, e, err := code.ParseValue(text)
	if err != nil {
		return nil, Other
	}
	return entriesOf(f, e)
}

func entriesOf(f *code.File, e hclsyntax.Expression) (entries []Entry, shape Shape) {
	add := func(key string, item hclsyntax.Expression) bool {
		text, ok := oneLine(f, item)
		entries = append(entries, Entry{key, text})
		return ok
	}
	switch e := e.(type) {
	case *hclsyntax.TupleConsExpr:
		for _, item := range e.Exprs {
			if !add("", item) {
				return nil, Other
			}
		}
		return entries, List
	case *hclsyntax.ObjectConsExpr:
		for _, item := range e.Items {
			key, isLiteral := code.KeyText(item)
			if !isLiteral || !add(key, item.ValueExpr) {
				return nil, Other
			}
		}
		return entries, Map
	default:
		return nil, Other
	}
}

// Join is the inverse of Entries.
func Join(shape Shape, entries []Entry) string {
	keys, items := make([]string, len(entries)), make([]string, len(entries))
	for i, e := range entries {
		keys[i], items[i] = e.Key, e.HCL
	}
	if shape == Map {
		return code.SpellMap(keys, items)
	}
	return code.SpellList(items)
}

// Value returns what an entry holds. Any part that is computed is unknown.
func (e Entry) Value() *value.Value {
	_, expr, err := code.ParseValue(e.HCL)
	if err != nil {
		return value.NotYetKnown
	}
	return code.Constant(expr)
}
