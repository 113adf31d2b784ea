package whatif

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/code"
)

// deciding returns the names of the inputs that decide how many instances there are, or where they go.
func deciding(tree *code.Tree) []string {
	var sinks []code.Definition
	for _, m := range tree.Modules() {
		for _, blocks := range []map[string]*hclsyntax.Block{m.Resources, m.Calls} {
			for _, b := range blocks {
				sinks = append(sinks, decidingParts(m, b)...)
			}
		}
	}
	return code.InputsOf(sinks...)
}

// decidingParts returns what repeats a block or its nested blocks, what places it, and whatever its instances pick by their keys.
func decidingParts(m *code.Module, b *hclsyntax.Block) []code.Definition {
	var parts []code.Definition
	_, isRepeated := m.Repetition(b)
	for _, d := range m.Arguments(b) {
		if d.Dynamic != nil {
			parts = append(parts, *d.Dynamic)
		}
		isPlace := catalog.IsPlace(d.Name[strings.LastIndexByte(d.Name, '.')+1:])
		if d.Name == "count" || d.Name == "for_each" || isPlace && isRepeated {
			parts = append(parts, d)
			continue
		}
		_ = hclsyntax.VisitAll(d.Expr, func(node hclsyntax.Node) hcl.Diagnostics {
			if loop, ok := node.(*hclsyntax.ForExpr); ok && loop.KeyVar != "" && loop.KeyExpr == nil { // It may number what it lists.
				parts = append(parts, partIn(m, loop.CollExpr))
			} else if pick, ok := node.(hclsyntax.Expression); ok && isRepeated && picksByKey(pick) {
				parts = append(parts, partIn(m, pick))
			}
			return nil
		})
	}
	return parts
}

func partIn(m *code.Module, e hclsyntax.Expression) code.Definition {
	return code.Definition{Module: m, Attribute: &hclsyntax.Attribute{Expr: e}}
}

// pairUp gives each list its companions: the lists of the same length that a block also reads at [count.index].
func (i *Inputs) pairUp() {
	for _, m := range i.tree.Modules() {
		for _, blocks := range []map[string]*hclsyntax.Block{m.Resources, m.Calls} {
			for _, name := range slices.Sorted(maps.Keys(blocks)) {
				for _, same := range group.By(i.readAtIndex(m, blocks[name]), (*Input).length) {
					for _, in := range same {
						others := group.Where(same, func(other *Input) bool { return other != in })
						in.companions = group.Unique(append(in.companions, others...))
					}
				}
			}
		}
	}
}

// readAtIndex returns the lists that a block reads at [count.index], as they are written.
func (i *Inputs) readAtIndex(m *code.Module, b *hclsyntax.Block) []*Input {
	var lists []*Input
	for _, d := range m.Arguments(b) {
		_ = hclsyntax.VisitAll(d.Expr, func(node hclsyntax.Node) hcl.Diagnostics {
			if pick, ok := node.(*hclsyntax.IndexExpr); ok && isReference(pick.Collection) && isReference(pick.Key) && picksByKey(pick) {
				origins := group.Map(code.InputsOf(partIn(m, pick.Collection)), i.Named)
				origins = group.Where(origins, func(in *Input) bool { return in != nil })
				if len(origins) == 1 && origins[0].Shape == List {
					lists = append(lists, origins[0])
				}
			}
			return nil
		})
	}
	return group.Unique(lists)
}

func isReference(e hclsyntax.Expression) bool {
	_, ok := e.(*hclsyntax.ScopeTraversalExpr)
	return ok
}

// picksByKey reports whether an expression takes something from a list, a map or a range, by the instance's own key.
func picksByKey(e hclsyntax.Expression) bool {
	switch e := e.(type) {
	case *hclsyntax.IndexExpr:
		return code.ReferencesOf(e.Key).UsesKey()
	case *hclsyntax.FunctionCallExpr:
		return slices.Contains([]string{"element", "index", "slice"}, e.Name) && code.ReferencesOf(e).UsesKey()
	default:
		return false
	}
}
