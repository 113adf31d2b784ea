package code

import (
	"cmp"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/config"
)

// Definition is an argument, a local, an output or a variable's default, where it is written. It is comparable.
type Definition struct {
	Module *Module
	Block  *hclsyntax.Block // the resource, module call, output or variable around it; nil for a local
	// Name is that of the argument, after those of the nested blocks around it: "disk.size".
	Name string
	*hclsyntax.Attribute
	// Dynamic is the for_each of the innermost dynamic block around it.
	Dynamic *Definition

	whole *hclsyntax.Attribute // of which it is a Member
}

// Define returns the definition of a block's own argument, and whether it has one. The block may be nil.
func (m *Module) Define(b *hclsyntax.Block, name string) (Definition, bool) {
	if Argument(b, name) == nil {
		return Definition{}, false
	}
	return Definition{Module: m, Block: b, Name: name, Attribute: b.Body.Attributes[name]}, true
}

// Repetition returns a block's count or for_each, and whether it has either.
func (m *Module) Repetition(b *hclsyntax.Block) (Definition, bool) {
	if count, ok := m.Define(b, "count"); ok {
		return count, true
	}
	return m.Define(b, "for_each")
}

// Arguments returns all arguments of a block, also those in its nested blocks, in the order in which they are written.
func (m *Module) Arguments(b *hclsyntax.Block) []Definition {
	var all []Definition
	var walk func(body *hclsyntax.Body, prefix string, dynamic *Definition)
	walk = func(body *hclsyntax.Body, prefix string, dynamic *Definition) {
		for name, attribute := range body.Attributes {
			all = append(all, Definition{Module: m, Block: b, Name: addr.Join(prefix, name), Attribute: attribute, Dynamic: dynamic})
		}
		for _, inner := range body.Blocks {
			name := addr.Join(prefix, Generates(inner))
			content, forEach := Nested(inner, "content"), inner.Body.Attributes["for_each"]
			if inner.Type != "dynamic" || content == nil || forEach == nil {
				walk(inner.Body, name, dynamic)
				continue
			}
			over := Definition{Module: m, Block: b, Name: name, Attribute: forEach, Dynamic: dynamic}
			all = append(all, over)
			walk(content.Body, name, &over)
		}
	}
	walk(b.Body, "", nil)
	slices.SortFunc(all, func(x, y Definition) int {
		return cmp.Or(cmp.Compare(x.SrcRange.Filename, y.SrcRange.Filename), cmp.Compare(x.SrcRange.Start.Byte, y.SrcRange.Start.Byte))
	})
	return all
}

// Top returns the name of the top-level argument or nested block that holds the definition.
func (d Definition) Top() string {
	top, _, _ := strings.Cut(d.Name, ".")
	return top
}

// Member narrows a definition to one member of the object that it spells out. Without such a member it stays whole.
func (d Definition) Member(name string) Definition {
	if object, ok := d.Expr.(*hclsyntax.ObjectConsExpr); ok {
		for _, item := range object.Items {
			if name != "" && Text(item.KeyExpr) == name {
				d.whole = d.Attribute
				d.Name += "." + name
				at := hcl.RangeBetween(item.KeyExpr.Range(), item.ValueExpr.Range())
				d.Attribute = &hclsyntax.Attribute{Name: name, Expr: item.ValueExpr, SrcRange: at}
			}
		}
	}
	return d
}

// ReferencesOf returns what an expression refers to, as a plan would list it. It accepts nil.
func ReferencesOf(e hclsyntax.Expression) config.Expression {
	if e == nil {
		return config.Expression{}
	}
	var out config.Expression
	for _, traversal := range e.Variables() {
		out.References = append(out.References, config.FromList([]string{spell(traversal)}).References...)
	}
	return out
}

// spell writes a traversal as an address, up to the first step that no address can have.
func spell(traversal hcl.Traversal) string {
	text := traversal.RootName()
	for _, step := range traversal[1:] {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			text += "." + step.Name
		case hcl.TraverseIndex:
			key, ok := KeyOf(step.Key)
			if !ok {
				return text
			}
			text += key.String()
		}
	}
	return text
}

// KeyOf returns the instance key that a string or a whole number spells.
func KeyOf(v cty.Value) (key addr.Key, ok bool) {
	switch {
	case !v.IsKnown() || v.IsNull():
		return addr.Key{}, false
	case v.Type() == cty.String:
		return addr.Name(v.AsString()), true
	case v.Type() == cty.Number:
		n, accuracy := v.AsBigFloat().Int64()
		return addr.Index(int(n)), accuracy == big.Exact && n >= 0
	default:
		return addr.Key{}, false
	}
}

// Resolve returns the definitions that a reference in a definition reads. A resource has none, nor has count.index.
func (d Definition) Resolve(ref config.Reference) []Definition {
	var out []Definition
	add := func(found Definition, ok bool) {
		if ok {
			out = append(out, found)
		}
	}
	switch m := d.Module; ref.Kind {
	case config.Local:
		add(Definition{Module: m, Name: ref.Name, Attribute: m.Locals[ref.Name]}, m.Locals[ref.Name] != nil)
	case config.Variable:
		add(m.Parent.Define(m.Call, ref.Name))
		add(m.Define(m.Variables[ref.Name], "default"))
	case config.EachKey, config.EachValue:
		add(m.Define(d.Block, "for_each"))
	case config.ModuleCall:
		child := m.Children[ref.Name]
		if child == nil {
			break
		}
		if output := child.Outputs[ref.Attribute]; output != nil {
			add(child.Define(output, "value"))
			break
		}
		for _, name := range slices.Sorted(maps.Keys(child.Outputs)) {
			add(child.Define(child.Outputs[name], "value"))
		}
	}
	return out
}

// Reads returns the definitions that a definition reads directly.
func (d Definition) Reads() []Definition {
	var out []Definition
	if d.Dynamic != nil {
		out = append(out, *d.Dynamic)
	}
	for _, ref := range group.Unique(ReferencesOf(d.Expr).References) {
		out = append(out, d.Resolve(ref)...)
	}
	return out
}

// Seen is the definitions that traces have reached.
type Seen map[place]bool

// place tells definitions apart. A folder that is called twice has its attributes at two places.
type place struct {
	module    *Module
	attribute *hclsyntax.Attribute
}

// Has reports whether a trace has reached a definition.
func (s Seen) Has(d Definition) bool {
	return s[place{d.Module, d.Attribute}] || s[place{d.Module, d.whole}]
}

// Trace returns some definitions and all that they read, the nearest first. It passes over what earlier traces have reached.
func (s Seen) Trace(from ...Definition) []Definition {
	var out []Definition
	add := func(all []Definition) {
		for _, d := range all {
			if !s.Has(d) {
				s[place{d.Module, d.Attribute}] = true
				out = append(out, d)
			}
		}
	}
	add(from)
	for i := 0; i < len(out); i++ {
		add(out[i].Reads())
	}
	return out
}

// Search returns a function that reports whether a definition, or any that it reads, passes a test. It remembers its answers.
func Search(test func(Definition) bool) func(Definition) bool {
	answers := map[place]bool{}
	var search func(Definition) bool
	search = func(d Definition) bool {
		at := place{d.Module, d.Attribute}
		if _, known := answers[at]; !known {
			answers[at] = false // It ends cycles.
			answers[at] = test(d) || slices.ContainsFunc(d.Reads(), search)
		}
		return answers[at]
	}
	return search
}
