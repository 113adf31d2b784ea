package code

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/value"
)

// Declarations is what the files of one folder declare, with override files merged in.
type Declarations struct {
	Resources                 map[string]*hclsyntax.Block // by local address
	Variables, Outputs, Calls map[string]*hclsyntax.Block
	Locals                    map[string]*hclsyntax.Attribute
	// Directives are the moved, import and removed blocks.
	Directives []*hclsyntax.Block
}

// Declare reads the files of one folder, which are in the order of their names.
func Declare(files []*File) *Declarations {
	d := &Declarations{
		Resources: map[string]*hclsyntax.Block{}, Variables: map[string]*hclsyntax.Block{}, Outputs: map[string]*hclsyntax.Block{},
		Calls: map[string]*hclsyntax.Block{}, Locals: map[string]*hclsyntax.Attribute{},
	}
	ordinary := group.Where(files, func(f *File) bool { return !isOverride(f) })
	for _, f := range append(ordinary, group.Where(files, isOverride)...) {
		for _, b := range f.Body.Blocks {
			d.add(b)
		}
	}
	return d
}

func isOverride(f *File) bool {
	name := strings.TrimSuffix(path.Base(f.Path), ".json")
	return strings.HasSuffix("_"+strings.TrimSuffix(name, path.Ext(name)), "_override")
}

func (d *Declarations) add(b *hclsyntax.Block) {
	var into map[string]*hclsyntax.Block
	name, labels := strings.Join(b.Labels, "."), 1
	switch b.Type {
	case "resource":
		into, labels = d.Resources, 2
	case "data", "ephemeral":
		into, name, labels = d.Resources, b.Type+"."+name, 2
	case "variable":
		into = d.Variables
	case "output":
		into = d.Outputs
	case "module":
		into = d.Calls
	case "locals":
		maps.Copy(d.Locals, b.Body.Attributes)
	case "moved", "import", "removed":
		d.Directives = append(d.Directives, b)
	}
	if into != nil && len(b.Labels) == labels && group.All(b.Labels, hclsyntax.ValidIdentifier) {
		into[name] = merged(into[name], b)
	}
}

// merged lays an override over a block, which may be nil. Nested blocks replace all of their type, but for lifecycle, which is merged.
func merged(base, override *hclsyntax.Block) *hclsyntax.Block {
	if base == nil {
		return override
	}
	out, body := *base, *base.Body
	out.Body = &body
	body.Attributes = maps.Clone(body.Attributes)
	maps.Copy(body.Attributes, override.Body.Attributes)
	replaced := map[string]bool{}
	for _, b := range override.Body.Blocks {
		replaced[Generates(b)] = true
	}
	body.Blocks = group.Where(body.Blocks, func(b *hclsyntax.Block) bool { return !replaced[Generates(b)] })
	for _, b := range override.Body.Blocks {
		if b.Type == "lifecycle" {
			b = merged(Nested(base, b.Type), b)
		}
		body.Blocks = append(body.Blocks, b)
	}
	return &out
}

// Generates returns the type of a nested block, or of the blocks that a dynamic one stands for.
func Generates(b *hclsyntax.Block) string {
	if b.Type == "dynamic" && len(b.Labels) == 1 {
		return b.Labels[0]
	}
	return b.Type
}

// Nested returns the first block of a type inside another, or nil. It accepts nil.
func Nested(b *hclsyntax.Block, blockType string) *hclsyntax.Block {
	if b == nil {
		return nil
	}
	if i := slices.IndexFunc(b.Body.Blocks, func(inner *hclsyntax.Block) bool { return inner.Type == blockType }); i >= 0 {
		return b.Body.Blocks[i]
	}
	return nil
}

// Argument returns the expression of a block's argument, or nil. It accepts nil.
func Argument(b *hclsyntax.Block, name string) hclsyntax.Expression {
	if b == nil || b.Body.Attributes[name] == nil {
		return nil
	}
	return b.Body.Attributes[name].Expr
}

// Literal returns the value of an expression that is just a string, number, boolean or null, and else cty.NilVal.
func Literal(e hclsyntax.Expression) cty.Value {
	switch e := e.(type) {
	case *hclsyntax.LiteralValueExpr:
		return e.Val
	case *hclsyntax.TemplateExpr:
		if e.IsStringLiteral() {
			return Literal(e.Parts[0])
		}
	case *hclsyntax.ObjectConsKeyExpr:
		if name := hcl.ExprAsKeyword(e.Wrapped); name != "" && !e.ForceNonLiteral {
			return cty.StringVal(name)
		}
		return Literal(e.Wrapped)
	}
	return cty.NilVal
}

// Text returns the value of a string literal, and "" for anything else.
func Text(e hclsyntax.Expression) string {
	if v := Literal(e); v != cty.NilVal && v.Type() == cty.String && v.IsKnown() {
		return v.AsString()
	}
	return ""
}

// IsSet reports whether a block has an argument that is not plainly false.
func IsSet(b *hclsyntax.Block, name string) bool {
	e := Argument(b, name)
	return e != nil && Literal(e) != cty.False
}

// IsLocalSource reports whether a module's source is a folder, as opposed to another package.
func IsLocalSource(source string) bool {
	source = strings.ReplaceAll(source, `\`, "/")
	return strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../")
}

var metaArguments = []string{"count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection", JSONComment}

// IsMeta reports whether an argument or nested block of a resource is for Terraform, and not for the provider.
func IsMeta(name string) bool { return slices.Contains(metaArguments, name) }

// Ignored returns the paths in a resource's ignore_changes. The empty one stands for all.
func Ignored(resource *hclsyntax.Block) []value.Path {
	e := Argument(Nested(resource, "lifecycle"), "ignore_changes")
	if e == nil {
		return nil
	}
	var paths []value.Path
	_ = hclsyntax.VisitAll(e, func(node hclsyntax.Node) hcl.Diagnostics {
		var path value.Path
		switch node := node.(type) {
		case *hclsyntax.ScopeTraversalExpr:
			path = pathOf(node.Traversal)
		case *hclsyntax.LiteralValueExpr: // Terraform 0.11 had them in quotes.
			name, _, _ := strings.Cut(Text(node), ".")
			path = value.Path{value.Member(name)}
		default:
			return nil
		}
		if path[0].Name == "all" || path[0].Name == "*" {
			path = value.Path{}
		}
		paths = append(paths, path)
		return nil
	})
	return paths
}

func pathOf(traversal hcl.Traversal) value.Path {
	path := value.Path{value.Member(traversal.RootName())}
	for _, step := range traversal[1:] {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			path = append(path, value.Member(step.Name))
		case hcl.TraverseIndex:
			if key, _ := KeyOf(step.Key); key.IsIndex() {
				path = append(path, value.Step{Index: key.Int()})
			} else {
				path = append(path, value.Member(key.Text()))
			}
		}
	}
	return path
}

// Ignores reports whether a resource's ignore_changes covers any part of a top-level attribute.
func Ignores(resource *hclsyntax.Block, attribute string) bool {
	return slices.ContainsFunc(Ignored(resource), func(path value.Path) bool { return len(path) == 0 || path[0].Name == attribute })
}

// DirectivesFor returns the moved, import and removed blocks that name a resource or module call, such as "module.web".
func (d *Declarations) DirectivesFor(local string) []*hclsyntax.Block {
	return group.Where(d.Directives, func(b *hclsyntax.Block) bool {
		return ReferencesOf(Argument(b, "from")).Mentions(local) || ReferencesOf(Argument(b, "to")).Mentions(local)
	})
}
