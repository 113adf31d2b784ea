package rewrite

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/eval"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/value"
)

// Pin asks that the existing instances of a block keep today's value of one attribute.
type Pin struct {
	Block string     // as the module refers to it
	Path  value.Path // in the block's arguments
	Noun  string     // what the value is to an instance, such as "node"
	Held  []Held
	// IsLink is set if the value points at another object, and IsShared if several instances may have the same one.
	IsLink, IsShared bool
}

// Held is what one existing instance has today.
type Held struct {
	Module addr.Module
	Key    addr.Key
	Value  *value.Value
	Target addr.Key // of the instance that a link points at
	Goes   bool     // the instance is no longer wanted
}

// pinner writes one pin.
type pinner struct {
	*editor
	Pin
	block  block
	setter expr
	rest   value.Path // of Path, inside the setter's value
}

// Pinnings returns the ways to write a pin, the best first. The error is a *Refusal.
func (f *Folder) Pinnings(pin Pin) ([]Files, error) {
	b, err := f.editable(pin.Block)
	if err != nil {
		return nil, err
	}
	setter, rest := setterOf(b, pin.Path)
	if !setter.exists() || !setter.has("each", countIndex) {
		return nil, misfit(b.DefRange(), "No argument of `%s` picks `%s` by the instance's key.", pin.Block, pin.Path.Pattern())
	}
	if f.readsOwnEntry(b, setter) {
		return nil, refuse(setter.Range(), "`%s` comes from each instance's own entry, and a pin would overrule what you write there. "+
			"If you do not mean the change, undo it in that entry.", pin.Path.Pattern())
	}
	var out []Files
	for _, write := range []func(*pinner) bool{(*pinner).byOrder, (*pinner).byLoopOrder, (*pinner).byPick, (*pinner).byValue} {
		p := &pinner{f.edit(), pin, b, setter, rest}
		if !write(p) {
			continue
		}
		files, err := p.finish()
		if err != nil {
			return nil, err
		}
		out = append(out, files)
	}
	if len(out) == 0 {
		return nil, refuse(setter.Range(),
			"Pinning `%s` here could give a new instance the value that an existing one keeps.", pin.Path.Pattern())
	}
	return out, nil
}

// readsOwnEntry reports whether an expression takes its value from the instance's entry in a table, and not from its position.
func (f *Folder) readsOwnEntry(b block, e expr) bool {
	if loop, ok := f.mapLoopOf(b); e.has("each.value") {
		isOwnKey := b.argument("for_each").inside("toset").exists()
		return !isOwnKey && (!ok || loop.KeyVar == "" || !loop.inner(loop.ValExpr).has(loop.KeyVar))
	}
	list := f.resolved(f.memberOf(b).size).inside("length")
	picksFromList := false
	e.visit(func(part expr) {
		if p, ok := part.pick(); ok && p.at.is(countIndex) && p.from.canon() == list.canon() {
			picksFromList = true
		}
	})
	return list.exists() && picksFromList && !f.reads(list, anyBlock)
}

func (p *pinner) placeOf(h Held) (eval.Place, bool) {
	i := slices.IndexFunc(p.places, func(place eval.Place) bool { return place.Module().Compare(h.Module) == 0 })
	if i < 0 {
		return eval.Place{}, false
	}
	return p.places[i].In(p.Block, h.Key), true
}

// solve finds, for each existing instance, the choice under which the setter gives today's value. It is absent where none does.
// choices is HCL for a map from each choice to what the setter would give.
func (p *pinner) solve(choices string) map[addr.Key]string {
	solved := map[addr.Key]string{}
	var byValue map[string]string
	for _, h := range p.Held {
		if _, known := byValue[h.Value.Text()]; !known && !h.Goes { // The choices seldom differ between instances.
			byValue = map[string]string{}
			place, exists := p.placeOf(h)
			if !exists {
				continue
			}
			all := Evaluate(place, choices)
			for _, choice := range slices.SortedFunc(slices.Values(all.Keys()), func(a, b string) int { return addr.Natural(b, a) }) {
				byValue[all.Get(choice).At(p.rest).Text()] = choice
			}
		}
		if choice, known := byValue[h.Value.Text()]; known {
			solved[h.Key] = choice
		}
	}
	return solved
}

// positions is the head of a for expression over all positions that an existing instance may have.
func (p *pinner) positions() string { return fmt.Sprintf("position in range(%d)", 2*len(p.Held)+8) }

// orderOf lists each instance's name at its solved position, and then those that are new.
// It is nil unless all that stay have a position of their own.
func (p *pinner) orderOf(solved map[addr.Key]string, nameOf func(Held) string, wanted string) []string {
	var order []string
	for _, h := range p.Held {
		at, err := strconv.Atoi(solved[h.Key])
		if err != nil && h.Goes {
			continue
		}
		order = append(order, make([]string, max(0, at+1-len(order)))...)
		if err != nil || order[at] != "" && order[at] != nameOf(h) {
			return nil
		}
		order[at] = nameOf(h)
	}
	return WithNewcomers(order, p.values(wanted))
}

// WithNewcomers appends to an order what else is in a list, as one instance of a module has it.
func WithNewcomers(order []string, lists []*value.Value) []string {
	if len(lists) != 1 {
		return order
	}
	listed := map[string]bool{}
	for _, name := range order {
		listed[name] = true
	}
	return append(order, group.Where(lists[0].Strings(), func(name string) bool { return !listed[name] })...)
}

// byOrder makes index(list, …) look in a list that keeps today's order.
func (p *pinner) byOrder() bool {
	var call expr
	p.setter.visit(func(e expr) {
		if args, ok := e.call("index", 2); ok && e.bare() == e && args[1].has("each", countIndex) && !args[0].has("each", countIndex) {
			call = e
		}
	})
	args, found := call.call("index", 2)
	if !found || !roster(p.values(args[0].text())).isOfStrings() {
		return false
	}
	isCall := func(e expr) bool { return e.bare() == e && e.canon() == call.canon() }
	tried := p.setter.rewrite(func(e expr) (string, bool) { return "position", isCall(e) })
	order := p.orderOf(p.solve("{ for "+p.positions()+" : position => try("+tried+", null) }"), func(h Held) string {
		if place, exists := p.placeOf(h); exists && !args[1].is("each.key") {
			return Evaluate(place, args[1].text()).Text()
		}
		return h.Key.Text()
	}, args[0].text())
	if order == nil {
		return false
	}
	pinned := "index(" + p.orderLocal(p.block, order, args[0].text()) + ", " + args[1].text() + ")"
	for _, e := range p.block.expressions() {
		p.rewrite(p.block, e, func(part expr) (string, bool) { return pinned, isCall(part) })
	}
	return true
}

// byLoopOrder does the same for the index of the for expression that makes the block's for_each.
func (p *pinner) byLoopOrder() bool {
	l, ok := p.mapLoopOf(p.block)
	if !ok || l.KeyVar == "" || !p.setter.has("each.value") || !l.inner(l.ValExpr).has(l.KeyVar) || l.inner(l.KeyExpr).has(l.KeyVar) {
		return false
	}
	key, item := l.inner(l.KeyExpr).text(), l.inner(l.ValExpr)
	tried := p.setter.rewrite(replacing("each.value", parse(item.rewrite(replacing(l.KeyVar, "position"))).operand()))
	choices := "{ for " + p.positions() + " : position => try(" + tried + ", null) }"
	own := "[for " + l.head() + " : " + choices + " if tostring(" + key + ") == each.key][0]"
	all := "[for " + l.head() + " : " + key + "]"
	if key == l.ValVar {
		all = l.list().text()
	}
	order := p.orderOf(p.solve(own), func(h Held) string { return h.Key.Text() }, all)
	if order == nil || !roster(p.values(all)).isOfStrings() {
		return false
	}
	p.changeLoop(l, key, item.rewrite(replacing(l.KeyVar, "index("+p.orderLocal(p.block, order, all)+", "+key+")")))
	return true
}

// byPick holds each instance at the element that it picks today. The user's expression picks for new ones.
func (p *pinner) byPick() bool {
	var site expr
	var picked pick
	p.setter.visit(func(e expr) {
		if found, ok := e.pick(); ok && !site.exists() && found.at.has("each", countIndex) && !found.from.has("each", countIndex) {
			site, picked = e, found
		}
	})
	if !site.exists() || !p.IsLink {
		return false
	}
	choices, fallback, choose := p.choicesOf(picked)
	with := func(choice string) string {
		return p.setter.rewrite(func(e expr) (string, bool) { return choose(choice), e == site })
	}
	solved := p.solve("{ for choice, unused in " + choices + " : choice => " + with("choice") + " }")
	isList := !slices.ContainsFunc(p.values(choices), func(v *value.Value) bool { return v.Kind() == value.Object })
	entries := p.entries(func(h Held) string {
		choice := cmp.Or(solved[h.Key], h.Target.Text()) // A host that is rebuilt has no id to go by.
		if isList || choice == "" {
			return choice
		}
		return addr.Quote(choice)
	})
	p.replace(p.block, p.setter.Range(), with(p.lookUp(entries, fallback)))
	return len(entries) > 0
}

// choicesOf returns what a pick chooses among, its own choice, and the pick with another.
// Where the list is only the instances of a block with named keys, the choice is a key: their positions may change.
func (p *pinner) choicesOf(picked pick) (choices, own string, choose func(string) string) {
	at := func(list, position string) string {
		if picked.wraps {
			return "element(" + list + ", " + position + ")"
		}
		return parse(list).operand() + "[" + position + "]"
	}
	of, steps := p.resolved(picked.from).column()
	keyed, keys := of.inside("values"), "keys("+of.inside("values").text()+")"
	if loop, ok := of.Expression.(*hclsyntax.ForExpr); ok && loop.KeyExpr == nil && loop.CondExpr == nil && loop.KeyVar == "" {
		item := of.inner(loop.ValExpr).bare()
		if attribute, ok := item.Expression.(*hclsyntax.RelativeTraversalExpr); ok {
			item, steps = item.inner(attribute.Source), item.spell(attribute.Traversal)
		}
		if inner, ok := item.pick(); ok && !inner.wraps {
			keyed, keys = inner.from, "[for "+loop.ValVar+" in "+of.inner(loop.CollExpr).text()+" : "+inner.at.text()+"]"
			if inner.at.is(loop.ValVar) {
				keys = of.inner(loop.CollExpr).text()
			}
		}
	}
	if b, err := p.editable(keyed.canon()); keyed.exists() && err == nil && b.argument("for_each").exists() {
		return keyed.text(), at(keys, picked.at.text()), func(choice string) string { return keyed.text() + "[" + choice + "]" + steps }
	}
	return picked.from.text(), picked.at.text(), func(choice string) string { return at(picked.from.text(), choice) }
}

// byValue writes today's values down. A new instance could get one of them too, so they must be such as can be shared.
func (p *pinner) byValue() bool {
	if p.IsLink || !p.IsShared || len(p.rest) > 0 {
		return false
	}
	entries := p.entries(func(h Held) string {
		if h.Value.Kind() == value.String {
			return addr.Quote(h.Value.Text())
		}
		return h.Value.Text()
	})
	p.replace(p.block, p.setter.Range(), p.lookUp(entries, p.setter.bare().text()))
	return len(entries) > 0
}

// entries returns "key = value" for each instance that stays. It is nil if two instances of the module need different values.
func (p *pinner) entries(valueOf func(Held) string) []string {
	var out []string
	staying := group.Where(p.Held, func(h Held) bool { return !h.Goes && valueOf(h) != "" })
	for _, same := range group.By(staying, func(h Held) addr.Key { return h.Key }) {
		key := same[0].Key.Text()
		if !same[0].Key.IsIndex() && (!hclsyntax.ValidIdentifier(key) || slices.Contains(reserved, key)) {
			key = addr.Quote(key)
		}
		if len(group.Distinct(same, valueOf)) > 1 {
			return nil
		}
		out = append(out, key+" = "+valueOf(same[0]))
	}
	return out
}

// lookUp adds the map of pins, and returns the expression that reads it.
func (p *pinner) lookUp(entries []string, fallback string) string {
	comment := fmt.Sprintf("The existing ones keep their %s, wherever position would put them.", p.Noun)
	pins := p.local(p.block, localName(p.block, p.Noun), comment, objectOf(entries))
	if p.block.argument("count").exists() {
		return "lookup(" + pins + ", " + countIndex + ", " + fallback + ")"
	}
	return "lookup(" + pins + ", each.key, " + fallback + ")"
}

// Passed returns the variable that an argument of a block is set to, if it is just that. The pin then belongs in the module's call.
func Passed(tree *code.Tree, module addr.Module, local string, path value.Path) (value.Path, bool) {
	f := &Folder{tree: tree, module: tree.At(module)}
	if f.module == nil || len(module) == 0 {
		return nil, false
	}
	b, err := f.editable(local)
	if err != nil {
		return nil, false
	}
	setter, rest := setterOf(b, path)
	name, isVariable := strings.CutPrefix(f.resolved(setter).canon(), "var.")
	return append(value.Path{value.Member(name)}, rest...), isVariable && hclsyntax.ValidIdentifier(name)
}
