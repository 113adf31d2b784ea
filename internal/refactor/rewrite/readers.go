package rewrite

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/value"
)

// target is a block that gets new keys, as its readers must see it from now on.
type target struct {
	from, to string
	// keyAt returns the new key of the instance that has an old one, both as HCL. It returns "" if no short expression does.
	keyAt func(old string) string
	// held has the keys of the readers that no longer pick by number, by where each is written.
	held map[hcl.Range]string
	// whole returns what the block's address stood for, with some steps taken in each instance.
	whole func(steps string) string
	// isMap is set for a block that had for_each, and isSingle for one that had no keys.
	isMap, isSingle bool
}

// rewriteReaders makes all that refers to some blocks mean what it did. own has a first rule for the blocks that change themselves.
func (ed *editor) rewriteReaders(targets []target, own map[*hclsyntax.Block]rule) {
	for _, b := range ed.blocks() {
		if b.Type == "moved" || b.Type == "removed" || ed.removed[b.Block] {
			continue
		}
		for _, a := range b.attributes() {
			e := expr{a.Expr, b.file.Text}
			isRead := slices.ContainsFunc(targets, func(t target) bool { return code.ReferencesOf(a.Expr).Mentions(t.from) })
			isRekeyed := own[b.Block] != nil
			switch {
			case isRekeyed && a == b.repetition(): // The rekeying writes that itself.
			case !isRead && !isRekeyed:
			case ed.isEdited(b, a.Expr.Range()):
			case b.file.IsJSON():
				ed.refusal = cmp.Or(ed.refusal, refuseJSON(a.SrcRange))
			case a.Name == "depends_on":
				ed.rewrite(b, e, withoutKeys(targets))
			case a.Name == "replace_triggered_by" || b.Type == "import" && a.Name == "to":
				ed.rewrite(b, e, ed.staticReads(targets, own[b.Block]))
			default:
				ed.rewrite(b, e, reading(targets, own[b.Block]))
			}
		}
	}
}

// isEdited reports whether a range of a block has new text already.
func (ed *editor) isEdited(b block, at hcl.Range) bool {
	overlaps := func(e edit) bool { return e.at.Start.Byte < at.End.Byte && at.Start.Byte < e.at.End.Byte }
	return slices.ContainsFunc(ed.edits[b.Block], overlaps)
}

// reading is the rule for ordinary expressions. own comes first, and may be nil.
func reading(targets []target, own rule) rule {
	var r rule
	r = func(e expr) (string, bool) {
		if own != nil {
			if text, applies := own(e); applies {
				return text, true
			}
		}
		for _, t := range targets {
			if text, applies := t.read(e, r); applies {
				return text, true
			}
		}
		return "", false
	}
	return r
}

// read rewrites one way of reading the block. inner is for the expressions inside that.
func (t target) read(e expr, inner rule) (string, bool) {
	if e.bare() != e {
		return "", false
	}
	at := func(old string) string {
		if key := t.keyAt(old); key != "" {
			return t.to + "[" + key + "]"
		}
		return t.whole("") + "[" + old + "]"
	}
	picked, isPick := e.pick()
	of, steps := e.column()
	rest, isReference := e.reference(t.from)
	switch {
	case t.isSingle:
		return t.whole(e.spell(rest)), isReference
	case e.inside("length").is(t.from) && t.from == t.to:
		return e.text(), true
	case isPick && !picked.wraps && picked.from.is(t.from):
		return at(picked.at.rewrite(inner)), true
	case steps != "" && of.is(t.from) && !t.isMap && !e.inside("tolist").exists():
		return t.whole(strings.TrimPrefix(parse("x"+steps).rewrite(inner), "x")), true
	case !isReference:
		return "", false
	case len(rest) == 0:
		return t.whole(""), true
	case t.held[e.Range()] != "":
		return t.to + "[" + addr.Quote(t.held[e.Range()]) + "]" + e.spell(rest[1:]), true
	}
	return at(keyIn(rest[0])) + e.spell(rest[1:]), true
}

// keyIn returns the literal key that one step of a reference has.
func keyIn(step hcl.Traverser) string {
	if attribute, ok := step.(hcl.TraverseAttr); ok {
		return addr.Quote(attribute.Name)
	}
	key, _ := code.KeyOf(step.(hcl.TraverseIndex).Key)
	return strings.TrimSuffix(strings.TrimPrefix(key.String(), "["), "]")
}

// withoutKeys is the rule for depends_on, where Terraform ignores keys anyway.
func withoutKeys(targets []target) rule {
	return func(e expr) (string, bool) {
		for _, t := range targets {
			if _, ok := e.reference(t.from); ok {
				return t.to, true
			}
		}
		return "", false
	}
}

// staticReads is the rule for addresses that must be written out. Their keys are worked out here.
func (ed *editor) staticReads(targets []target, own rule) rule {
	return func(e expr) (string, bool) {
		if own != nil {
			if text, applies := own(e); applies && (text == "each.key" || strings.Contains(text, "[each.key]")) {
				return text, true
			} else if applies {
				ed.refuse(e.Range(), "Only `each.key` can stand for `%s` here. Change this line by hand first.", e.text())
			}
		}
		for _, t := range targets {
			rest, ok := e.reference(t.from)
			picked, isPick := e.pick()
			switch {
			case isPick && picked.from.is(t.from):
				ed.refuse(e.Range(), "This address picks from `%s` by a key that Terraform would not work out here. "+
					"Change this line by hand first.", t.from)
			case ok && len(rest) == 0 && !t.isSingle:
				return t.to, true
			case ok && t.isSingle:
				return t.to + "[" + ed.literalKey(e, t.keyAt("")) + "]" + e.spell(rest), true
			case ok && t.held[e.Range()] != "":
				return t.to + "[" + addr.Quote(t.held[e.Range()]) + "]" + e.spell(rest[1:]), true
			case ok:
				return t.to + "[" + ed.literalKey(e, t.keyAt(keyIn(rest[0]))) + "]" + e.spell(rest[1:]), true
			}
		}
		return "", false
	}
}

// literalKey evaluates the key for an address, which must be the same in every instance of the module.
func (ed *editor) literalKey(address expr, key string) string {
	texts := group.Distinct(ed.values(key), (*value.Value).Text)
	if len(texts) != 1 || texts[0] == "" {
		ed.refuse(address.Range(), "This address needs a literal key, and no single one fits. Change this line by hand first.")
		return key
	}
	return addr.Quote(texts[0])
}
