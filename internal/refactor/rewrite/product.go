package rewrite

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyshift/keyshift/internal/base/group"
)

// axis is one factor of a count that is a product.
type axis struct {
	size   expr
	list   expr    // if the size is its length, and its elements can be told apart
	fields []field // which do that
	noun   string
	// The members take a position on it as count.index % size, or else by dividing by the other size.
	isRemainder   bool
	needsPosition bool // for anything but picking from list
}

// productForm keys a family by pairs, from setproduct. That stays right at sizes where two remainders collide.
type productForm struct {
	*counted
	axes [2]*axis
}

// byProduct returns the way to key a family whose count is a product, or nil.
func (c *counted) byProduct() *Rekeying {
	a, b, isProduct := c.resolved(c.subject.size).operands(hclsyntax.OpMultiply)
	if !isProduct || c.reads(c.subject.size, c.has) {
		return nil
	}
	p := &productForm{c, [2]*axis{c.axisOf(a, "group"), c.axisOf(b, "number")}}
	p.axes[1].noun = unused(p.axes[1].noun, p.axes[0].noun)
	if !p.readRoles() {
		return nil
	}
	p.eachPart(func(e expr) bool {
		on, steps := p.elementOf(e)
		if at := p.axisAt(e); on == nil && at != nil {
			at.needsPosition = true
		} else if on != nil && steps == byPosition {
			on.needsPosition = true
		}
		return on != nil
	})
	r := c.rekeying(c.newRekeying(p.loop(), p.key(p.inPair)), p, p.key(p.atIndex))
	r.NeedsOrder = p.axes[0].isRemainder && p.axes[1].isRemainder
	return r
}

func (c *counted) axisOf(size expr, fallback string) *axis {
	x := &axis{size: size, noun: nounFor(size, fallback)}
	list := c.resolved(size).inside("length")
	if other, ok := c.countedBlock(list); ok {
		list = c.resolved(c.memberOf(other).size).inside("length")
	}
	if !list.exists() || !c.isList(list) {
		return x
	}
	if found := c.identities(list, c.code(), c.holdsData()); len(found) > 0 {
		x.list, x.fields, x.noun = list, found[0], nounFor(list, x.noun)
	} else if list.canon() == c.resolved(size).inside("length").canon() {
		x.noun += "_index"
	}
	return x
}

// eachPart shows a function the parts of the members. It does not go into one for which that returns true.
func (p *productForm) eachPart(look func(expr) bool) {
	for _, m := range p.members {
		for _, e := range m.expressions() {
			e.rewrite(firstOf(p.mates, func(part expr) (string, bool) { return "", look(part) }))
		}
	}
}

func (p *productForm) other(x *axis) *axis { return p.axes[1-slices.Index(p.axes[:], x)] }

// sized returns the axis that has a size, or nil.
func (p *productForm) sized(size expr) *axis {
	for _, x := range p.axes {
		if p.sizeCanon(x.size) == p.sizeCanon(size) {
			return x
		}
	}
	return nil
}

// arithmetic reads count.index % size and floor(count.index / size), and returns the axis with that size.
func (p *productForm) arithmetic(e expr) (by *axis, isRemainder bool) {
	if index, size, ok := e.operands(hclsyntax.OpModulo); ok && index.is(countIndex) {
		return p.sized(size), true
	} else if ok && p.sized(size) != nil { // A remainder after the division changes nothing.
		if by, isRemainder := p.arithmetic(index); by != nil && !isRemainder && by != p.sized(size) {
			return by, false
		}
	}
	if index, size, ok := e.inside("floor").operands(hclsyntax.OpDivide); ok && index.is(countIndex) {
		return p.sized(size), false
	}
	return nil, false
}

// wrappedBy returns the axis around which element(…, count.index) goes, or nil.
func (p *productForm) wrappedBy(e expr) *axis {
	picked, ok := e.pick()
	if !ok || !picked.wraps || !picked.at.is(countIndex) {
		return nil
	}
	of, _ := p.resolved(picked.from).column()
	if loop, isLoop := of.Expression.(*hclsyntax.ForExpr); isLoop && loop.CondExpr == nil {
		of = of.inner(loop.CollExpr)
	}
	return cmp.Or(p.sized(parse("length("+picked.from.text()+")")), p.sized(parse("length("+of.text()+")")))
}

// readRoles finds out how the index is taken apart, and reports whether it is.
func (p *productForm) readRoles() bool {
	var divisor *axis
	p.eachPart(func(e expr) bool {
		by, isRemainder := p.arithmetic(e)
		switch wrapped := p.wrappedBy(e); {
		case wrapped != nil:
			wrapped.isRemainder = true
		case by != nil && isRemainder:
			by.isRemainder = true
		case by != nil:
			divisor = by
		}
		return by != nil
	})
	if divisor != nil {
		divisor.isRemainder, p.other(divisor).isRemainder = true, false
	}
	return p.axes[0].isRemainder || p.axes[1].isRemainder
}

// axisAt returns the axis on which an expression is the member's position, or nil.
func (p *productForm) axisAt(e expr) *axis {
	switch by, isRemainder := p.arithmetic(e); {
	case by == nil || !by.isRemainder || e.bare() != e:
		return nil
	case isRemainder:
		return by
	case p.other(by).isRemainder:
		return nil
	default:
		return p.other(by)
	}
}

// byPosition marks a pick that elementOf cannot write without the position.
const byPosition = "by position"

// elementOf returns the axis on which an expression picks, or nil. written is the same for each.value, or byPosition.
func (p *productForm) elementOf(e expr) (on *axis, written string) {
	picked, ok := e.pick()
	if on = p.axisAt(picked.at); on == nil {
		on = p.wrappedBy(e)
	}
	if !ok || on == nil || picked.at.is(countIndex) && !on.isRemainder {
		return nil, ""
	}
	of, steps := picked.from.column()
	if on.list.exists() && of.canon() == on.list.canon() {
		return on, "each.value." + on.noun + steps
	}
	loop, isLoop := picked.from.Expression.(*hclsyntax.ForExpr)
	isPlainLoop := isLoop && loop.KeyVar == "" && loop.KeyExpr == nil && loop.CondExpr == nil
	if isPlainLoop && on.list.exists() && of.inner(loop.CollExpr).canon() == on.list.canon() {
		return on, parse(of.inner(loop.ValExpr).rewrite(replacing(loop.ValVar, "each.value."+on.noun))).operand()
	}
	return on, byPosition
}

func (p *productForm) takes(e expr) bool {
	on, _ := p.elementOf(e)
	return on != nil || p.axisAt(e) != nil
}

// position is how a member reads its position on an axis.
func (x *axis) position() string {
	if x.list.exists() {
		return "each.value." + x.noun + "_index"
	}
	return "each.value." + x.noun
}

// goesByIndex reports whether setproduct is given the positions on an axis, and not its elements.
func (x *axis) goesByIndex() bool { return !x.list.exists() || x.needsPosition }

func (p *productForm) loop() string {
	over := group.Map(p.axes[:], func(x *axis) string {
		if x.goesByIndex() {
			return "range(" + x.size.text() + ")"
		}
		return x.list.text()
	})
	return fmt.Sprintf("pair in setproduct(%s, %s)", over[0], over[1])
}

// inPair returns an axis's element, or else its position, in the loop.
func (p *productForm) inPair(x *axis) string {
	own := fmt.Sprintf("pair[%d]", slices.Index(p.axes[:], x))
	if x.list.exists() && x.goesByIndex() {
		return x.list.operand() + "[" + own + "]"
	}
	return own
}

// atIndex is inPair for count.index.
func (p *productForm) atIndex(x *axis) string {
	position := "floor(" + countIndex + " / " + p.other(x).size.operand() + ")"
	if x.isRemainder {
		position = countIndex + " % " + x.size.operand()
	}
	if x.list.exists() {
		return x.list.operand() + "[" + position + "]"
	}
	return position
}

func (p *productForm) key(own func(*axis) string) key {
	var parts []string
	for _, x := range p.axes {
		if x.list.exists() {
			parts = append(parts, keyOf(x.fields, own(x), x.noun).parts...)
		} else {
			parts = append(parts, own(x))
		}
	}
	return joined(parts, []string{p.axes[0].noun, p.axes[1].noun})
}

// pairs adds the local that maps each key to its pair, and returns the reference to it.
func (p *productForm) pairs(ed *editor) string {
	var members []string
	for i, x := range p.axes {
		members = append(members, x.noun+" = "+p.inPair(x))
		if x.list.exists() && x.goesByIndex() {
			members = append(members, fmt.Sprintf("%s_index = pair[%d]", x.noun, i))
		}
	}
	first := p.members[0].block
	return ed.local(first, collectionName(first), "", fmt.Sprintf("{\nfor %s :\n%s => %s\n}", p.loop(), p.key(p.inPair), objectOf(members)))
}

func (p *productForm) keys(ed *editor) string { return "keys(" + p.pairs(ed) + ")" }

func (p *productForm) inOrder(ed *editor, item func(key string) string, guard string) string {
	if guard != "" {
		guard = " if " + guard
	}
	pairs, first := p.pairs(ed), p.members[0].block
	keys := "[\nfor i in range(" + p.subject.size.text() + ") :\n" + atPosition(p.key(p.atIndex).String(), "i") + "\n]"
	comment := "The keys in the order that count gave them."
	if p.axes[0].isRemainder && p.axes[1].isRemainder {
		keys, comment = "distinct(concat("+keys+", keys("+pairs+")))", comment+" At some sizes it missed a few, which follow."
	}
	return "[for key in " + ed.local(first, localName(first, "keys"), comment, keys) + " : " + item("key") + guard + "]"
}

func (p *productForm) own(ed *editor, m member, pinned rule) (forEach string, arguments rule) {
	forEach = p.pairs(ed)
	if m.guard != "" {
		forEach = loopOf("key, pair in "+forEach, "key", "pair", m.guard)
	}
	return forEach, func(e expr) (string, bool) {
		on, written := p.elementOf(e)
		picked, _ := e.pick()
		of, steps := picked.from.column()
		_, err := p.editable(of.canon())
		switch at := p.axisAt(e); {
		case on != nil && written != byPosition:
			return written, true
		case on != nil && picked.wraps && (err != nil || p.sized(parse("length("+of.text()+")")) != on):
			return "element(" + picked.from.text() + ", " + on.position() + ")", true
		case on != nil && err == nil:
			return of.text() + "[" + on.position() + "]" + steps, true
		case at != nil:
			return at.position(), true
		case e.is(countIndex):
			return p.index(), true
		}
		return "", false
	}
}

// index works count.index out from a pair. It holds only if one axis is a division.
func (p *productForm) index() string {
	position := func(x *axis) string {
		if x.list.exists() && !x.needsPosition {
			return "index(" + x.list.text() + ", each.value." + x.noun + ")"
		}
		return x.position()
	}
	fast := p.axes[slices.IndexFunc(p.axes[:], func(x *axis) bool { return x.isRemainder })]
	return "(" + position(p.other(fast)) + " * " + fast.size.operand() + " + " + position(fast) + ")"
}
