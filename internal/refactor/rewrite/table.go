package rewrite

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/value"
)

// table turns one block, or several that are merged, into one over a map. The map has a row for each
// instance, with the arguments that differ between instances.
type table struct {
	*Folder
	sources []source
	to      string
}

// source is one of the blocks of a table.
type source struct {
	block
	loop   string // the head of a for expression over its instances; empty if it has just one
	item   string // what that loop calls each.value; empty without for_each
	oldKey string // in that loop
	inLoop rule
	key    key // in that loop
}

// byTable keys blocks that are not under count, or several at once, by a template.
func (f *Folder) byTable(blocks []block, r Request) ([]*Rekeying, error) {
	first := blocks[0]
	t := &table{Folder: f, to: first.localNamed(cmp.Or(r.Into, first.name()))}
	out := &Rekeying{Dir: f.Dir(), write: func(Order) (Files, error) { return t.write() }}
	for _, b := range blocks {
		k, err := f.keyFrom(r.Key, b, nil)
		if err != nil {
			return nil, err
		}
		s := sourceOf(b)
		s.key = k.under(s.inLoop)
		t.sources, out.By = append(t.sources, s), strings.Join(k.by, " and ")
		out.Blocks = append(out.Blocks, Renaming{b.local, t.to, s.rows(cmp.Or(s.oldKey, `""`), s.key.String())})
	}
	return []*Rekeying{out}, nil
}

func sourceOf(b block) source {
	switch over := b.argument("for_each"); {
	case over.exists():
		item := unused(nounFor(over, "item"), "key")
		inLoop := firstOf(replacing("each.key", "key"), replacing("each.value", item))
		return source{block: b, loop: "key, " + item + " in " + over.operand(), item: item, oldKey: "key", inLoop: inLoop}
	case b.argument("count").exists():
		loop := "i in range(" + b.argument("count").bare().text() + ")"
		return source{block: b, loop: loop, oldKey: "i", inLoop: replacing(countIndex, "i")}
	default:
		return source{block: b, inLoop: firstOf()}
	}
}

// rows writes a map with an entry for each instance.
func (s source) rows(key, item string) string {
	if s.loop != "" {
		return loopOf(s.loop, key, item, "")
	}
	if !strings.HasPrefix(key, `"`) {
		key = "(" + key + ")"
	}
	return objectOf([]string{key + " = " + item})
}

// cell is one argument, or a member of an object that is spelled out, as each source has it.
type cell struct {
	name  string
	exprs []expr
}

// varies reports whether the instances may have different values in a cell.
func (c cell) varies() bool {
	return len(group.Distinct(c.exprs, expr.canon)) > 1 || c.exprs[0].has("each", countIndex)
}

func (t *table) write() (Files, error) {
	ed, first := t.edit(), t.sources[0]
	rows, names := make([][]string, len(t.sources)), []string{}
	for _, c := range t.cells(ed, group.Map(t.sources, func(s source) *hclsyntax.Body { return s.Body })) {
		texts := make([]string, len(t.sources))
		for i, s := range t.sources {
			texts[i] = c.exprs[i].rewrite(s.inLoop)
		}
		switch {
		case !c.varies():
		case t.isKey(texts):
			ed.replace(first.block, c.exprs[0].Range(), "each.key")
		default:
			name := unused(c.name, names...)
			names = append(names, name)
			for i := range rows {
				rows[i] = append(rows[i], name+" = "+texts[i])
			}
			ed.replace(first.block, c.exprs[0].Range(), "each.value."+name)
		}
	}
	entries := make([]string, len(t.sources))
	for i, s := range t.sources {
		entries[i] = s.rows(s.key.String(), strings.Replace(objectOf(rows[i]), "{  }", "{}", 1))
		ed.removed[s.Block] = i > 0
	}
	whole := entries[0]
	if len(entries) > 1 {
		whole = "merge(\n" + strings.Join(entries, ",\n") + ",\n)"
	}
	labels := slices.Clone(first.Labels)
	labels[len(labels)-1] = nameIn(t.to)
	renamed := block{Block: &hclsyntax.Block{Type: first.Type, Labels: labels}}
	ed.repeat(first.block, ed.local(first.block, collectionName(renamed), "", whole))
	ed.rename(first.block, t.to)
	ed.rewriteReaders(group.Map(t.sources, t.targetOf), map[*hclsyntax.Block]rule{first.Block: firstOf()})
	return ed.finish()
}

// isKey reports whether an argument is the key itself in every source.
func (t *table) isKey(texts []string) bool {
	for i, s := range t.sources {
		if parse(texts[i]).canon() != parse(s.key.String()).canon() || !roster(t.values(s.rows(s.key.String(), texts[i]))).isOfStrings() {
			return false
		}
	}
	return true
}

// staticArguments are those that Terraform does not evaluate for each instance.
var staticArguments = []string{
	"provider", "providers", "source", "version", "depends_on",
	"ignore_changes", "replace_triggered_by", "prevent_destroy", "create_before_destroy",
}

// cells lines up the arguments of some bodies, one of each source.
func (t *table) cells(ed *editor, bodies []*hclsyntax.Body) []cell {
	isRepetition := func(name string) bool { return name == "count" || name == "for_each" }
	shape := func(b *hclsyntax.Body) string {
		names := slices.DeleteFunc(slices.Sorted(maps.Keys(b.Attributes)), isRepetition)
		return fmt.Sprint(names, group.Map(b.Blocks, code.Generates))
	}
	if i := slices.IndexFunc(bodies, func(b *hclsyntax.Body) bool { return shape(b) != shape(bodies[0]) }); i >= 0 {
		ed.refuse(bodies[i].SrcRange, "This block sets other arguments than `%s` does. "+
			"Give both the same ones first, with `null` for what one does not need.", t.sources[0].local)
		return nil
	}
	var out []cell
	own := slices.SortedFunc(maps.Values(bodies[0].Attributes), asWritten)
	for _, a := range own {
		c := cell{name: a.Name}
		for i, b := range bodies {
			if b.Attributes[a.Name] != nil {
				c.exprs = append(c.exprs, expr{b.Attributes[a.Name].Expr, t.sources[i].file.Text})
			}
		}
		switch {
		case a == t.sources[0].repetition():
		case len(c.exprs) < len(bodies) || slices.Contains(staticArguments, a.Name) && c.varies():
			ed.refuse(a.SrcRange, "`%s` cannot differ between the instances of one block. Make it the same first.", a.Name)
		default:
			out = append(out, c.split()...)
		}
	}
	for n := range bodies[0].Blocks {
		out = append(out, t.cells(ed, group.Map(bodies, func(b *hclsyntax.Body) *hclsyntax.Body { return b.Blocks[n].Body }))...)
	}
	return out
}

// split takes a cell apart if every source spells out an object with the same members.
func (c cell) split() []cell {
	membersOf := func(e expr) []string {
		if object, ok := e.Expression.(*hclsyntax.ObjectConsExpr); ok {
			return group.Map(object.Items, func(item hclsyntax.ObjectConsItem) string { return code.Text(item.KeyExpr) })
		}
		return nil
	}
	names := membersOf(c.exprs[0])
	hasTheSame := func(e expr) bool { return slices.Equal(membersOf(e), names) }
	if len(names) == 0 || !group.All(names, hclsyntax.ValidIdentifier) || !group.All(c.exprs, hasTheSame) {
		return []cell{c}
	}
	return group.Map(names, func(name string) cell {
		return cell{strings.ToLower(name), group.Map(c.exprs, func(e expr) expr { return e.partAt(value.Member(name)) })}
	})
}

// goesOverSet reports whether each key of a source under for_each is also its value.
func (t *table) goesOverSet(s source) bool {
	isTrue := func(v *value.Value) bool { return v == value.True }
	return group.All(t.values(s.rows("key", "key == "+s.item)), func(v *value.Value) bool { return group.All(v.Items(), isTrue) })
}

func (t *table) targetOf(s source) target {
	instance := t.to + "[" + s.key.String() + "]"
	out := target{from: s.local, to: t.to, isMap: s.item != "", isSingle: s.loop == ""}
	out.keyAt = func(old string) string {
		switch {
		case out.isSingle:
			return s.key.String()
		case out.isMap:
			element := s.argument("for_each").operand() + "[" + old + "]"
			if t.goesOverSet(s) {
				element = parse(old).operand()
			}
			return s.key.under(firstOf(replacing("key", parse(old).operand()), replacing(s.item, element))).String()
		default:
			return s.key.under(replacing("i", parse(old).operand())).String()
		}
	}
	out.whole = func(steps string) string {
		switch {
		case out.isSingle:
			return instance + steps
		case out.isMap:
			return "{ for " + s.loop + " : key => " + instance + " }"
		default:
			return "[for " + s.loop + " : " + instance + steps + "]"
		}
	}
	return out
}
