package rewrite

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/config"
	"github.com/keyshift/keyshift/internal/model/value"
)

// mapLoop is the for expression that makes a block's for_each, there or in a local.
type mapLoop struct {
	expr
	*hclsyntax.ForExpr
	in block // where it is written
}

// mapLoopOf returns the loop behind a block's for_each.
func (f *Folder) mapLoopOf(b block) (mapLoop, bool) {
	over := f.resolved(b.argument("for_each"))
	if inner := over.inside("tomap"); inner.exists() {
		over = f.resolved(inner)
	}
	loop, isLoop := over.Expression.(*hclsyntax.ForExpr)
	if !isLoop || loop.KeyExpr == nil || loop.Group {
		return mapLoop{}, false
	}
	all := f.blocks()
	i := slices.IndexFunc(all, func(b block) bool {
		return b.file.Path == loop.SrcRange.Filename && b.Range().ContainsOffset(loop.SrcRange.Start.Byte)
	})
	return mapLoop{over, loop, all[i]}, true
}

func (l mapLoop) list() expr { return l.inner(l.CollExpr).bare() }

// head returns the loop's head, with its index only if some code needs it.
func (l mapLoop) head(code ...string) string {
	if l.KeyVar != "" && slices.ContainsFunc(code, func(text string) bool { return parse(text).has(l.KeyVar) }) {
		return l.KeyVar + ", " + l.ValVar + " in " + l.list().text()
	}
	return l.ValVar + " in " + l.list().text()
}

func (l mapLoop) condition() string { return l.inner(l.CondExpr).text() }

// tokens lexes the loop. The first name among them is the word "for".
func (l mapLoop) tokens() hclsyntax.Tokens {
	tokens, _ := hclsyntax.LexExpression([]byte(l.text()), l.SrcRange.Filename, l.SrcRange.Start) // It has been parsed.
	return tokens
}

func (l mapLoop) hasComment() bool {
	return slices.ContainsFunc(l.tokens(), func(t hclsyntax.Token) bool { return t.Type == hclsyntax.TokenComment })
}

// changeLoop gives the loop another key and value.
func (ed *editor) changeLoop(l mapLoop, key, item string) {
	names := group.Where(l.tokens(), func(t hclsyntax.Token) bool { return t.Type == hclsyntax.TokenIdent })
	firstVariable := names[1].Range
	ed.replace(l.in, span(firstVariable.Start.Byte, l.CollExpr.Range().End.Byte), l.head(key, item, l.condition()))
	ed.replace(l.in, l.KeyExpr.Range(), key)
	ed.replace(l.in, l.ValExpr.Range(), item)
}

// withoutPositions returns the ways to take a position out of the keys of a block under for_each.
func (f *Folder) withoutPositions(subject block) []*Rekeying {
	l, ok := f.mapLoopOf(subject)
	if !ok || !f.isPositional(l) {
		return nil
	}
	var members []block
	for _, b := range f.blocks() {
		other, isLoop := f.mapLoopOf(b)
		if b.local != "" && !b.file.IsJSON() && (isLoop && other.canon() == l.canon() || b.argument("for_each").canon() == subject.local) {
			members = append(members, b)
		}
	}
	uses := l.text() + strings.Join(group.Map(members, block.text), "")
	holdsData := slices.ContainsFunc(members, block.mayHoldData)
	var out []*Rekeying
	for _, fields := range f.identities(l.list(), uses, holdsData) {
		k := l.keepingPrefix(keyOf(fields, l.ValVar, l.ValVar))
		if parse(k.String()).canon() == l.inner(l.KeyExpr).canon() {
			break // The rest would be no better.
		}
		r := f.newRekeying(l.head(), k)
		old := l.inner(l.KeyExpr).text()
		for _, b := range members {
			r.Blocks = append(r.Blocks, Renaming{b.local, b.local, loopOf(l.head(old, l.condition()), old, k.String(), l.condition())})
		}
		r.Picks = f.picks(r.Blocks, func(position string) string { return l.list().operand() + "[" + position + "]" })
		r.write = func(o Order) (Files, error) { return f.writeLoopKey(l, members, k, heldKeys(r.Picks, o)) }
		out = append(out, r)
	}
	return out
}

// isPositional reports whether a loop's keys have a position in them: they change with the order of the list, or they count up.
func (f *Folder) isPositional(l mapLoop) bool {
	old := l.inner(l.KeyExpr).text()
	keysOver := func(list string) string {
		return fmt.Sprintf("sort([for %s, %s in %s : %s])", cmp.Or(l.KeyVar, "i"), l.ValVar, list, old)
	}
	isReordered := func(v *value.Value) bool { return v == value.False }
	countUp := func(keys *value.Value) bool { return addr.AreNumbering(keys.Strings()) }
	return slices.ContainsFunc(f.values(keysOver(l.list().text())+" == "+keysOver("reverse("+l.list().text()+")")), isReordered) ||
		strings.Contains(old, "index") || slices.ContainsFunc(f.values(keysOver(l.list().text())), countUp)
}

// keepingPrefix puts a key after the literal text that the old one starts with, as in "https/".
func (l mapLoop) keepingPrefix(k key) key {
	if template, ok := l.KeyExpr.(*hclsyntax.TemplateExpr); ok && len(template.Parts) > 1 {
		k.glue[0] = code.Text(template.Parts[0])
	}
	return k
}

func (f *Folder) writeLoopKey(l mapLoop, members []block, k key, held map[hcl.Range]string) (Files, error) {
	ed := f.edit()
	old := l.inner(l.KeyExpr).text()
	own := map[*hclsyntax.Block]rule{}
	var targets []target
	changed := map[*hclsyntax.ForExpr]bool{}
	for _, b := range members {
		if loop, ok := f.mapLoopOf(b); ok && !changed[loop.ForExpr] {
			changed[loop.ForExpr] = true
			ed.rekeyLoop(loop, k)
		}
		own[b.Block] = ed.oldKeyIn(l, members, k)
		whole := loopOf(l.head(old, l.condition()), old, b.local+"["+k.String()+"]", l.condition())
		targets = append(targets, target{
			from: b.local, to: b.local, isMap: true, held: held,
			keyAt: func(string) string { return "" },
			whole: func(string) string { return whole },
		})
	}
	if l.in.Type == "locals" {
		ed.refuseOtherReaders(l, members)
	}
	ed.rewriteReaders(targets, own)
	return ed.finish()
}

// rekeyLoop gives a loop a new key. One that then only turns a list into a set says so, unless a comment would be lost.
func (ed *editor) rekeyLoop(l mapLoop, k key) {
	item := l.inner(l.ValExpr)
	keysByItself := k.String() == l.ValVar && item.is(l.ValVar) && l.CondExpr == nil
	if keysByItself && l.in.Type != "locals" && !l.hasComment() && roster(ed.values(l.list().text())).isOfStrings() {
		ed.replace(l.in, l.SrcRange, "toset("+l.list().text()+")")
		return
	}
	ed.changeLoop(l, k.String(), item.text())
}

// oldKeyIn is the rule for the members. Unless each.key picks a counterpart in another member, it must still give the old key.
func (ed *editor) oldKeyIn(l mapLoop, members []block, k key) rule {
	all := "[for " + l.head() + " : " + k.String() + "]"
	if k.String() == l.ValVar {
		all = l.list().text()
	}
	position := "index(" + all + ", each.key)"
	element := l.list().operand() + "[" + position + "]"
	if l.inner(l.ValExpr).is(l.ValVar) {
		element = "each.value"
	}
	old := l.inner(l.KeyExpr).rewrite(firstOf(replacing(l.ValVar, element), replacing(cmp.Or(l.KeyVar, l.ValVar), position)))
	if l.inner(l.KeyExpr).is(cmp.Or(l.KeyVar, l.ValVar)) {
		old = "tostring(" + old + ")"
	}
	return func(e expr) (string, bool) {
		p, isPick := e.pick()
		isOwn := func(b block) bool { return p.from.is(b.local) || p.from.canon() == b.argument("for_each").canon() }
		if isPick && p.at.is("each.key") && slices.ContainsFunc(members, isOwn) {
			return e.text(), true
		}
		if inner := e.inside("tonumber"); inner.is("each.key") && strings.HasPrefix(old, "tostring(") {
			return position, true
		}
		return old, e.is("each.key")
	}
}

// refuseOtherReaders stops at code outside the family that reads the local whose keys change.
func (ed *editor) refuseOtherReaders(l mapLoop, members []block) {
	for _, b := range ed.blocks() {
		if b.file.IsJSON() || slices.ContainsFunc(members, func(m block) bool { return m.Block == b.Block }) {
			continue
		}
		for _, a := range b.attributes() {
			for _, name := range code.ReferencesOf(a.Expr).References {
				if name.Kind == config.Local && ed.resolved(parse(name.Input())).canon() == l.canon() {
					ed.refuse(a.SrcRange, "This also reads `%s`, whose keys would change. Let it read something else first.", name.Input())
				}
			}
		}
	}
}
