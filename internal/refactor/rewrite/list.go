package rewrite

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyshift/keyshift/internal/base/group"
)

// listForm keys a family by the elements of the list that it counts. Without such a list it goes over the range of the count.
type listForm struct {
	*counted
	list    expr   // may be absent
	noun    string // for one element
	key     key    // for count.index
	isPlain bool   // the key is the element itself, and that is a string
	// parallel remembers which other lists have an element for each of this one's.
	parallel map[string]bool
}

// countedList returns the list whose length is the count, as the members pick from it.
func (c *counted) countedList() expr {
	whole := c.resolved(c.subject.size).inside("length")
	for _, m := range c.members {
		for _, p := range m.picks() {
			of, _ := p.from.column()
			switch from := c.resolved(of); {
			case of.canon() == whole.canon():
				return whole
			case from.inside("tolist", "sort", "keys").exists() && from.inside("tolist", "sort", "keys").canon() == whole.canon():
				return of
			case p.from.inside("tolist").exists() && p.from.inside("tolist").canon() == whole.canon():
				return p.from
			case from.inside("values").exists() && from.inside("values").canon() == whole.canon():
				return parse("keys(" + whole.text() + ")")
			}
		}
	}
	return whole
}

// unpadded reads concat(list, [""]) as the list. Old modules pad a list so that element does not fail on an empty one.
func unpadded(list expr) expr {
	if args, ok := list.call("concat", 2); ok && args[1].canon() == `[""]` {
		return args[0]
	}
	return list
}

// byList returns the ways to key a family by what it picks from lists.
func (c *counted) byList() []*Rekeying {
	var out []*Rekeying
	picks := slices.Concat(group.Map(c.members, member.picks)...)
	lists := group.Map(picks, func(p pick) expr { return unpadded(p.from) })
	lists = append(group.Where(lists, func(list expr) bool { return !c.onlyGoesRound(list) }), lists...)
	if list := c.countedList(); list.exists() {
		lists = slices.Insert(lists, 0, list)
	}
	for _, same := range group.By(lists, expr.canon) {
		list := same[0]
		if list.has(countIndex) || c.reads(list, c.has) || !c.isLongEnough(list) {
			continue
		}
		for _, fields := range c.identities(list, c.code(), c.holdsData()) {
			k := keyOf(fields, list.operand()+"["+countIndex+"]", nounFor(list, "item"))
			if factors, isProduct := c.resolved(list).call("setproduct", len(k.parts)); isProduct {
				k.by = group.Map(factors, func(factor expr) string { return nounFor(factor, "item") })
			}
			r := c.byKey(k)
			if c.onlyGoesRound(list) && list.canon() != c.countedList().canon() {
				r.Caveat = fmt.Sprintf("`%s` must now have an entry for each instance of `%s`. With fewer, `element` used to go round.",
					list.text(), c.subject.local)
			}
			out = append(out, r)
		}
	}
	return out
}

// isLongEnough reports whether a list has an element for each instance.
func (c *counted) isLongEnough(list expr) bool {
	size := c.subject.size
	return c.areEqual("min(length("+list.text()+"), "+size.text()+")", size.operand())
}

// onlyGoesRound reports whether the members pick from a list with element alone. It may then be shorter than the count.
func (c *counted) onlyGoesRound(list expr) bool {
	return !slices.ContainsFunc(c.members, func(m member) bool {
		return slices.ContainsFunc(m.picks(), func(p pick) bool {
			return unpadded(p.from).canon() == list.canon() && (!p.wraps || p.from.canon() != list.canon())
		})
	})
}

// byKey keys a family by expressions of count.index.
func (c *counted) byKey(k key) *Rekeying {
	l := &listForm{counted: c, list: c.countedList(), key: k, parallel: map[string]bool{}}
	if !c.isList(l.list) || c.reads(l.list, c.has) {
		l.list = expr{}
	}
	l.noun = nounFor(l.list, "item")
	if l.list.inside("keys").exists() {
		l.noun = "key"
	}
	l.noun = unused(l.noun, slices.Concat(group.Map(c.members, func(m member) []string { return c.symbolsAround(m.local) })...)...)
	l.isPlain = l.inLoop().String() == l.noun && roster(c.values(l.list.text())).isOfStrings()
	head, _ := l.loop(false, "")
	return c.rekeying(c.newRekeying(head, l.inLoop()), l, k)
}

// element returns the steps that follow, if an expression is the member's own element of the list.
func (l *listForm) element(e expr) (steps string, ok bool) {
	p, isPick := e.pick()
	if !isPick || !p.at.is(countIndex) || !l.list.exists() {
		return "", false
	}
	if unpadded(p.from).canon() == l.list.canon() {
		return "", true
	}
	// It may pick from a list of one member of each element.
	of, steps := l.resolved(p.from).column()
	if loop, ok := of.Expression.(*hclsyntax.ForExpr); ok && loop.KeyExpr == nil && loop.CondExpr == nil {
		item := of.inner(loop.ValExpr)
		rest, isMember := item.reference(loop.ValVar)
		return item.spell(rest) + steps, isMember && of.inner(loop.CollExpr).canon() == l.list.canon()
	}
	return steps, of.canon() == l.list.canon()
}

// elementAs is the rule that calls the member's own element by another name.
func (l *listForm) elementAs(name string) rule {
	return func(e expr) (string, bool) {
		steps, ok := l.element(e)
		return name + steps, ok
	}
}

// isParallel reports whether an expression picks from a second list that goes with the counted one.
// element would wrap around a shorter list, which a map cannot.
func (l *listForm) isParallel(e expr) bool {
	p, isPick := e.pick()
	_, isOwn := l.element(e)
	if !isPick || !p.at.is(countIndex) || !l.list.exists() || isOwn || p.from.has(countIndex) {
		return false
	}
	if _, ok := l.valueOfMap(e); ok {
		return true
	}
	if _, known := l.parallel[p.from.canon()]; !known {
		isLoose := slices.ContainsFunc(p.from.Variables(), func(t hcl.Traversal) bool {
			return t.RootName() != "var" && t.RootName() != "local"
		})
		isGiven := !isLoose && !l.reads(p.from, anyBlock)
		l.parallel[p.from.canon()] = isGiven && l.areEqual("length("+p.from.text()+")", "length("+l.list.text()+")")
	}
	return l.parallel[p.from.canon()] && !p.wraps
}

// valueOfMap returns the steps that follow, if the list is the keys of a map and an expression picks from its values.
func (l *listForm) valueOfMap(e expr) (steps string, ok bool) {
	p, isPick := e.pick()
	of, steps := p.from.column()
	source := l.resolved(l.list).inside("keys")
	return steps, isPick && p.at.is(countIndex) && source.exists() && l.resolved(of).inside("values").canon() == source.canon()
}

// isKey reports whether an expression is all of the key, as a string, in a form that has no list.
func (l *listForm) isKey(e expr) bool {
	_, isWrapper := e.Expression.(*hclsyntax.TemplateWrapExpr)
	if l.list.exists() || isWrapper || !e.has(countIndex) || withoutWrapping(e) != withoutWrapping(parse(l.key.String())) {
		return false
	}
	all := "[for i in range(" + l.subject.size.text() + ") : " + atPosition(e.text(), "i") + "]"
	return roster(l.values(all)).isOfStrings()
}

// withoutWrapping is equal for element(list, count.index) and list[count.index].
// Where the keys are unique, element has not wrapped around.
func withoutWrapping(e expr) string {
	return parse(e.rewrite(func(part expr) (string, bool) {
		p, ok := part.pick()
		return unpadded(p.from).operand() + "[" + countIndex + "]", ok && p.at.is(countIndex)
	})).canon()
}

func (l *listForm) takes(e expr) bool {
	_, isElement := l.element(e)
	return isElement || l.isParallel(e) || l.isKey(e)
}

// inLoop returns the key in the terms of loop.
func (l *listForm) inLoop() key {
	return l.key.under(firstOf(l.elementAs(l.noun), replacing(countIndex, "i")))
}

// loop returns the head of a for expression over all entries, and its condition. guard may be empty.
func (l *listForm) loop(withIndex bool, guard string) (head, condition string) {
	if !l.list.exists() {
		return "i in range(" + guarded(guard, l.subject.size.text(), "0") + ")", ""
	}
	head = l.noun + " in "
	if withIndex || parse(l.inLoop().String()).has("i") {
		head = "i, " + head
	}
	if l.guardsList(guard) {
		return head + guarded(guard, l.list.text(), "[]"), ""
	}
	return head + l.list.text(), guard
}

var testsForNull = regexp.MustCompile(`\bnull\b|\b(can|try)\(`)

// guardsList reports whether a guard may be all that keeps the list from being read while it is null.
func (l *listForm) guardsList(guard string) bool {
	found := false
	parse(guard).visit(func(e expr) { found = found || testsForNull.MatchString(l.resolved(e).text()) })
	return found
}

func guarded(guard, text, otherwise string) string {
	if guard == "" {
		return text
	}
	return guard + " ? " + text + " : " + otherwise
}

func (l *listForm) inOrder(_ *editor, item func(key string) string, guard string) string {
	head, condition := l.loop(false, guard)
	if condition != "" {
		condition = " if " + condition
	}
	return "[for " + head + " : " + item(l.inLoop().String()) + condition + "]"
}

func (l *listForm) keys(ed *editor) string {
	guard := l.subject.guard
	if l.list.exists() && !l.guardsList(guard) {
		guard = ""
	}
	if l.isPlain {
		return guarded(guard, l.list.text(), "[]")
	}
	return l.inOrder(ed, func(key string) string { return key }, guard)
}

// own picks the tidiest for_each that has all that the member reads.
func (l *listForm) own(ed *editor, m member, pinned rule) (forEach string, arguments rule) {
	var others []expr // picks from parallel lists
	for _, e := range m.expressions() {
		e.visit(func(part expr) {
			if l.isParallel(part) && !slices.ContainsFunc(others, func(o expr) bool { return o.canon() == part.canon() }) {
				others = append(others, part)
			}
		})
	}
	needsIndex := slices.ContainsFunc(l.positionsIn(m, l.takes), func(position hclsyntax.Expression) bool {
		_, isPinned := pinned(expr{position, m.file.Text})
		return !isPinned
	})
	isOfMap := func(e expr) bool { _, ok := l.valueOfMap(e); return ok }
	over := func(item string, withIndex bool) string {
		head, condition := l.loop(withIndex, m.guard)
		text := loopOf(head, l.inLoop().String(), item, condition)
		if !fitsInline(text) {
			return ed.local(m.block, collectionName(m.block), "", text)
		}
		return text
	}
	source := l.resolved(l.list).inside("keys")
	switch {
	case !l.list.exists():
		return over("i", true), firstOf(func(e expr) (string, bool) { return "each.key", l.isKey(e) }, replacing(countIndex, "each.value"))
	case l.isPlain && source.exists() && group.All(others, isOfMap) && !needsIndex && !l.guardsList(m.guard):
		forEach = source.text()
		if item := unused(nounFor(source, "item"), "key"); m.guard != "" {
			forEach = loopOf("key, "+item+" in "+forEach, "key", item, m.guard)
		}
		return forEach, firstOf(l.elementAs("each.key"), func(e expr) (string, bool) {
			steps, ok := l.valueOfMap(e)
			return "each.value" + steps, ok
		})
	case l.isPlain && len(others) == 0 && !needsIndex:
		set := "toset(" + cmp.Or(l.list.inside("tolist", "sort").text(), l.list.text()) + ")"
		return guarded(m.guard, set, "toset([])"), l.elementAs("each.key")
	case l.isPlain && len(others) == 0:
		return over("i", true), firstOf(l.elementAs("each.key"), replacing(countIndex, "each.value"))
	case l.isPlain && len(others) == 1 && !needsIndex && m.guard == "" && !isOfMap(others[0]):
		other, _ := others[0].pick()
		return "zipmap(" + l.list.text() + ", " + other.from.text() + ")",
			firstOf(l.elementAs("each.key"), func(e expr) (string, bool) { return "each.value", l.isParallel(e) })
	case len(others) == 0 && !needsIndex:
		return over(l.noun, false), l.elementAs("each.value")
	}
	row, arguments := l.row(others, needsIndex)
	return over(row, true), arguments
}

// row writes the object that holds an element, what goes with it in parallel lists, and its index.
func (l *listForm) row(others []expr, needsIndex bool) (object string, arguments rule) {
	var members []string
	names, element := []string{"index"}, "each.key"
	if !l.isPlain {
		members = []string{l.noun + " = " + l.noun}
		names = append(names, l.noun)
		element = "each.value." + l.noun
	}
	fields := map[string]string{}
	for _, other := range others {
		p, _ := other.pick()
		name := unused(nounFor(p.from, "value"), names...)
		names = append(names, name)
		members = append(members, name+" = "+atPosition(other.text(), "i"))
		fields[other.canon()] = name
	}
	if needsIndex {
		members = append(members, "index = i")
	}
	inRow := func(e expr) (string, bool) { return "each.value." + fields[e.canon()], l.isParallel(e) }
	return objectOf(members), firstOf(l.elementAs(element), inRow, replacing(countIndex, "each.value.index"))
}
