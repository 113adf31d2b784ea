package rewrite

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/value"
	"github.com/keyshift/keyshift/internal/refactor/keys"
)

// keyFrom writes a key template with the expressions of a block, or else of its relatives.
func (f *Folder) keyFrom(template []keys.Piece, subject block, relatives []block) (key, error) {
	k := key{glue: []string{""}}
	family := append([]block{subject}, relatives...)
	isOfFamily := func(local string) bool {
		return slices.ContainsFunc(family, func(b block) bool { return b.local == local })
	}
	for _, p := range template {
		last := len(k.glue) - 1
		switch {
		case p.IsLiteral:
			k.glue[last] += p.Text
			continue
		case len(p.Path) == 0 && p.Ending == keys.ItsName:
			k.glue[last] += subject.name()
			continue
		}
		part := ""
		for i := 0; i < len(family) && part == ""; i++ {
			part = f.placeholderIn(family[i], p, relatives)
		}
		if part == "" || f.reads(parse(part), isOfFamily) {
			return key{}, refuse(subject.DefRange(), "No expression here gives `%s` before the object exists. "+
				"Choose a key from the arguments that this block sets.", p.Text)
		}
		k.parts, k.glue, k.by = append(k.parts, part), append(k.glue, ""), append(k.by, p.Text)
	}
	return k, nil
}

// placeholderIn returns HCL for a placeholder, or "".
func (f *Folder) placeholderIn(b block, p keys.Piece, relatives []block) string {
	switch {
	case len(p.Path) == 0 && b.argument("count").exists():
		return countIndex
	case len(p.Path) == 0 && b.argument("for_each").exists():
		return "each.key"
	case b.Type == "module":
		return f.placeholderInCall(b, p)
	}
	e, rest := setterOf(b, p.Path)
	switch {
	case !e.exists():
		return ""
	case len(rest) == 0 && p.Ending == "":
		return e.bare().text()
	}
	instance, key := f.linkedBy(e)
	mate := slices.IndexFunc(relatives, func(r block) bool { return strings.HasPrefix(instance, r.local+"[") && r.local != b.local })
	switch {
	case mate >= 0:
		return f.placeholderIn(relatives[mate], keys.Piece{Path: rest, Ending: p.Ending}, nil)
	case instance == "" && p.Ending == "" && !strings.HasSuffix(p.Path[len(p.Path)-len(rest)-1].Name, "_id"):
		return field{path: rest}.of(e.operand())
	case instance == "":
	case len(rest) == 0 && p.Ending == keys.ItsKey:
		return key
	case p.Ending == "":
		return field{path: rest}.of(instance)
	}
	return ""
}

// placeholderInCall takes a resource's argument from inside a module, and gives it the caller's expressions for the variables.
func (f *Folder) placeholderInCall(call block, p keys.Piece) string {
	child := f.module.Children[call.name()]
	if child == nil || len(p.Path) < 3 || p.Ending != "" {
		return ""
	}
	inside := &Folder{tree: f.tree, module: child}
	b, err := inside.editable(p.Path[0].Name + "." + p.Path[1].Name)
	if err != nil {
		return ""
	}
	e, rest := setterOf(b, p.Path[2:])
	e = inside.resolved(e)
	if !e.exists() || len(rest) > 0 {
		return ""
	}
	var rules []rule
	for _, name := range e.Variables() {
		variable, _ := name[min(1, len(name)-1)].(hcl.TraverseAttr)
		given := call.argument(variable.Name)
		if fallback := code.Argument(child.Variables[variable.Name], "default"); !given.exists() && fallback != nil {
			given = expr{fallback, f.tree.Files[fallback.Range().Filename].Text}
		}
		if name.RootName() != "var" || !given.exists() {
			return ""
		}
		rules = append(rules, replacing("var."+variable.Name, given.operand()))
	}
	return e.rewrite(firstOf(rules...))
}

// linkedBy returns the instance that an expression such as r[i].id or element(r[*].id, i) reads, and its key.
func (f *Folder) linkedBy(e expr) (instance, key string) {
	e = e.bare()
	if attribute, ok := e.Expression.(*hclsyntax.RelativeTraversalExpr); ok {
		e = e.inner(attribute.Source)
	}
	p, isPick := e.pick()
	of, _ := f.resolved(p.from).column()
	if _, err := f.editable(of.canon()); !isPick || err != nil {
		return "", ""
	}
	if key = p.at.text(); p.wraps {
		key = p.at.operand() + " % length(" + of.text() + ")"
	}
	return of.text() + "[" + key + "]", key
}

// setterOf returns the innermost expression of a block that gives the value at a path, and the rest of the path inside that.
func setterOf(b block, path value.Path) (e expr, rest value.Path) {
	body := b.Body
	for len(path) > 0 && body.Attributes[path[0].Name] == nil {
		nested := group.Where(body.Blocks, func(inner *hclsyntax.Block) bool { return inner.Type == path[0].Name })
		at := 0
		if path = path[1:]; len(path) > 0 && path[0].Index >= 0 {
			at, path = path[0].Index, path[1:]
		}
		if at >= len(nested) {
			return expr{}, nil
		}
		body = nested[at].Body
	}
	if len(path) == 0 {
		return expr{}, nil
	}
	e, rest = expr{body.Attributes[path[0].Name].Expr, b.file.Text}, path[1:]
	for len(rest) > 0 && e.partAt(rest[0]).exists() {
		e, rest = e.partAt(rest[0]), rest[1:]
	}
	return e, rest
}

// partAt returns the expression that an object, a list or a merge spells out for one step, or the zero expr.
func (e expr) partAt(step value.Step) expr {
	switch node := e.bare().Expression.(type) {
	case *hclsyntax.ObjectConsExpr:
		for _, item := range node.Items {
			if step.Index < 0 && code.Text(item.KeyExpr) == step.Name {
				return e.inner(item.ValueExpr)
			}
		}
	case *hclsyntax.TupleConsExpr:
		if step.Index >= 0 && step.Index < len(node.Exprs) {
			return e.inner(node.Exprs[step.Index])
		}
	case *hclsyntax.FunctionCallExpr:
		for _, argument := range slices.Backward(node.Args) {
			if part := e.inner(argument).partAt(step); node.Name == "merge" && part.exists() {
				return part
			}
		}
	}
	return expr{}
}
