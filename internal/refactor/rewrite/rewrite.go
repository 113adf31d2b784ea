// Package rewrite changes the user's own code: it gives blocks new keys, and pins what follows position.
// It edits by byte ranges, and builds all new code from the expressions that are there.
// It only proposes. Package fix finds out whether a proposal is right.
package rewrite

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/eval"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/config"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// Files is the new text of some files, by their paths in a tree.
type Files map[string]string

// Refusal says what cannot be rewritten. Code in its reason stands in backticks.
type Refusal struct {
	At     *code.Location // may be nil
	Reason string
	// IsMisfit is set if the code is just not of the kind that was asked for, and nothing stands in the way.
	IsMisfit bool
}

func (r *Refusal) Error() string { return r.Reason }

func refuse(at hcl.Range, format string, args ...any) *Refusal {
	return &Refusal{At: code.LocationOf(at), Reason: fmt.Sprintf(format, args...)}
}

func misfit(at hcl.Range, format string, args ...any) *Refusal {
	r := refuse(at, format, args...)
	r.IsMisfit = true
	return r
}

// Folder is the code of one module, with every instance of it in one plan, whichever call makes it.
type Folder struct {
	tree   *code.Tree
	module *code.Module
	places []eval.Place
}

// Open returns the folder of a module. The error is a *Refusal if the code is not there, or is not the user's.
func Open(s *snapshot.Snapshot, at addr.Module) (*Folder, error) {
	m := s.Sources.At(at)
	if m == nil {
		return nil, &Refusal{Reason: fmt.Sprintf("The code of `%s` is not among the sources. Use the saved plan, which has it.", at.Call())}
	}
	for inner := m; inner.Parent != nil; inner = inner.Parent {
		if !code.IsLocalSource(code.Text(code.Argument(inner.Call, "source"))) || s.Config.FirstForeign(inner.Path()) != nil {
			return nil, refuse(inner.Call.DefRange(),
				"`%s` does not come from a local path, so its code is not yours to edit.", inner.Path().Call())
		}
	}
	return &Folder{s.Sources, m, eval.NewConsole(s).Modules(m.Dir)}, nil
}

// Dir returns the folder's path in its tree.
func (f *Folder) Dir() string { return f.module.Dir }

func (f *Folder) files() []*code.File {
	names := group.Where(slices.Sorted(maps.Keys(f.tree.Files)), func(name string) bool { return path.Dir(name) == f.module.Dir })
	return group.Map(names, func(name string) *code.File { return f.tree.Files[name] })
}

// block is a top-level block as one file has it.
type block struct {
	*hclsyntax.Block
	local string // as the module refers to it
	file  *code.File
}

// blocks returns all top-level blocks, in the order of the files. Only those that can be referred to have a local address.
func (f *Folder) blocks() []block {
	var all []block
	for _, file := range f.files() {
		for _, b := range file.Body.Blocks {
			all = append(all, block{b, localOf(b), file})
		}
	}
	return all
}

func localOf(b *hclsyntax.Block) string {
	switch {
	case b.Type == "resource" && len(b.Labels) == 2:
		return b.Labels[0] + "." + b.Labels[1]
	case b.Type == "data" && len(b.Labels) == 2:
		return "data." + b.Labels[0] + "." + b.Labels[1]
	case b.Type == "module" && len(b.Labels) == 1:
		return "module." + b.Labels[0]
	default:
		return ""
	}
}

// editable returns the one block that declares something.
func (f *Folder) editable(local string) (block, error) {
	found := group.Where(f.blocks(), func(b block) bool { return b.local == local })
	switch {
	case len(found) == 0:
		return block{}, &Refusal{Reason: fmt.Sprintf("`%s` is not in the sources.", local)}
	case len(found) > 1:
		return block{}, refuse(found[1].DefRange(), "`%s` is declared twice, through an override file. Merge the two first.", local)
	case found[0].file.IsJSON():
		return block{}, refuseJSON(found[0].DefRange())
	}
	return found[0], nil
}

func refuseJSON(at hcl.Range) *Refusal {
	return refuse(at, "This file is in JSON syntax, which a program most likely wrote. Change that program.")
}

func (b block) name() string { return b.Labels[len(b.Labels)-1] }

// localNamed returns the local address that the block would have under another name.
func (b block) localNamed(name string) string { return strings.TrimSuffix(b.local, b.name()) + name }

// nameIn returns the last part of a local address.
func nameIn(local string) string { return local[strings.LastIndexByte(local, '.')+1:] }

func (b block) text() string { return b.file.Text[b.Range().Start.Byte:b.Range().End.Byte] }

// mayHoldData is true for every module call, since anything may be inside.
func (b block) mayHoldData() bool { return b.Type == "module" || catalog.Of(b.Labels[0]).Data }

// argument returns a top-level argument, or the zero expr.
func (b block) argument(name string) expr { return expr{code.Argument(b.Block, name), b.file.Text} }

// attributes returns all arguments, also those in nested blocks, in the order in which they are written.
func (b block) attributes() []*hclsyntax.Attribute {
	var all []*hclsyntax.Attribute
	var walk func(body *hclsyntax.Body)
	walk = func(body *hclsyntax.Body) {
		all = slices.AppendSeq(all, maps.Values(body.Attributes))
		for _, inner := range body.Blocks {
			walk(inner.Body)
		}
	}
	walk(b.Body)
	slices.SortFunc(all, asWritten)
	return all
}

func asWritten(a, b *hclsyntax.Attribute) int { return a.SrcRange.Start.Byte - b.SrcRange.Start.Byte }

// expressions returns those of attributes, without the block's own count or for_each.
func (b block) expressions() []expr {
	all := group.Where(b.attributes(), func(a *hclsyntax.Attribute) bool { return a != b.repetition() })
	return group.Map(all, func(a *hclsyntax.Attribute) expr { return expr{a.Expr, b.file.Text} })
}

// repetition returns the count or for_each, or nil.
func (b block) repetition() *hclsyntax.Attribute {
	if b.local == "" {
		return nil
	}
	return cmp.Or(b.Body.Attributes["count"], b.Body.Attributes["for_each"])
}

// resolved follows an expression that is just a local to what that is defined as.
func (f *Folder) resolved(e expr) expr {
	for range len(f.module.Locals) {
		name, isLocal := strings.CutPrefix(e.canon(), "local.")
		definition := f.module.Locals[name]
		if !isLocal || definition == nil || f.tree.Files[definition.SrcRange.Filename].IsJSON() {
			break
		}
		e = expr{definition.Expr, f.tree.Files[definition.SrcRange.Filename].Text}
	}
	return e.bare()
}

// reads reports whether an expression rests on a resource or module call that passes a test, also through locals.
func (f *Folder) reads(e expr, test func(local string) bool) bool {
	d := code.Definition{Module: f.module, Attribute: &hclsyntax.Attribute{Expr: e.Expression}}
	return code.Search(func(d code.Definition) bool {
		return d.Module == f.module && slices.ContainsFunc(code.ReferencesOf(d.Expr).References, func(r config.Reference) bool {
			return r.Subject() != "" && test(r.Subject())
		})
	})(d)
}

// anyBlock is the test for reads that all pass.
func anyBlock(string) bool { return true }

// values evaluates some HCL in each instance of the module. Where that fails, the value is unknown.
func (f *Folder) values(text string) []*value.Value {
	return group.Map(f.places, func(p eval.Place) *value.Value { return Evaluate(p, text) })
}

// Evaluate returns the value of some HCL at a place. If that fails, it is unknown.
func Evaluate(p eval.Place, text string) *value.Value {
	if e, err := code.ParseExpression(text); err == nil {
		if v, err := p.Value(e); err == nil {
			return v
		}
	}
	return value.NotYetKnown
}

// isList reports whether an expression is a list in every instance of the module.
func (f *Folder) isList(e expr) bool {
	return group.All(f.values(e.text()), func(v *value.Value) bool { return v.Kind() == value.List })
}

// areEqual reports whether two pieces of HCL have equal, known values in every instance of the module.
func (f *Folder) areEqual(a, b string) bool {
	return group.All(f.values(a+" == "+b), func(v *value.Value) bool { return v.Text() == "true" })
}
