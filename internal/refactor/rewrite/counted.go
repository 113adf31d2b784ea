package rewrite

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyshift/keyshift/internal/base/group"
)

// member is a block under count.
type member struct {
	block
	size  expr   // the count, without its guard
	guard string // the condition under which there are any instances, or ""
	to    string // its local address afterwards
}

// counted is a block under count, with those that go one to one with it.
type counted struct {
	*Folder
	members []member // in the order of the files
	subject member
}

// countedBlock returns the block under count whose instances a list holds, as aws_instance.web[*].id does.
func (f *Folder) countedBlock(list expr) (block, bool) {
	of, _ := f.resolved(list).column()
	b, err := f.editable(of.canon())
	return b, of.exists() && err == nil && b.argument("count").exists()
}

// memberOf takes a count apart. One that only counts another block is read as that block's.
func (f *Folder) memberOf(b block) member {
	m := member{block: b, size: b.argument("count").bare(), to: b.local}
	var guards []string
	for range len(f.module.Resources) + len(f.module.Calls) + 2 {
		size := f.resolved(m.size)
		other, countsOther := f.countedBlock(size.inside("length"))
		choice, isChoice := size.Expression.(*hclsyntax.ConditionalExpr)
		switch {
		case countsOther:
			m.size = other.argument("count").bare()
		case isChoice && size.inner(choice.FalseResult).canon() == "0":
			guards = append(guards, size.inner(choice.Condition).bare().text())
			m.size = size.inner(choice.TrueResult).bare()
		case isChoice && size.inner(choice.TrueResult).canon() == "0":
			guards = append(guards, "!"+size.inner(choice.Condition).operand())
			m.size = size.inner(choice.FalseResult).bare()
		}
	}
	if guards = group.Unique(guards); len(guards) > 1 {
		guards = group.Map(guards, func(guard string) string { return parse(guard).operand() })
	}
	m.guard = strings.Join(guards, " && ")
	return m
}

// sizeCanon is equal for two counts that are the same expression, also through a local or with their factors swapped.
func (f *Folder) sizeCanon(size expr) string {
	if a, b, ok := f.resolved(size).operands(hclsyntax.OpMultiply); ok {
		return strings.Join(slices.Sorted(slices.Values([]string{f.sizeCanon(a), f.sizeCanon(b)})), "*")
	}
	if other, ok := f.countedBlock(f.resolved(size).inside("length")); ok {
		return f.resolved(f.memberOf(other).size).canon()
	}
	return f.resolved(size).canon()
}

// countedWith finds the family of a block under count.
func (f *Folder) countedWith(subject block, r Request) (*counted, error) {
	c := &counted{Folder: f, subject: f.memberOf(subject)}
	if r.Into != "" {
		c.subject.to = subject.localNamed(r.Into)
	}
	var candidates []member
	for _, b := range f.blocks() {
		if b.local != "" && b.argument("count").exists() && !b.file.IsJSON() && !slices.Contains(r.Without, b.local) {
			candidates = append(candidates, f.memberOf(b))
		}
	}
	joined := []member{c.subject}
	has := func(m member) bool {
		return slices.ContainsFunc(joined, func(o member) bool { return o.local == m.local })
	}
	for i := 0; i < len(joined); i++ {
		for _, m := range candidates {
			if !has(m) && f.goTogether(joined[i], m) {
				joined = append(joined, m)
			}
		}
	}
	for _, m := range group.Where(candidates, has) {
		if _, err := f.editable(m.local); err != nil {
			return nil, err
		}
		if m.local == subject.local {
			m = c.subject
		}
		c.members = append(c.members, m)
	}
	return c, nil
}

// goTogether reports whether two blocks have one instance each for the same things.
func (f *Folder) goTogether(a, b member) bool {
	isPaired := slices.Contains(a.pickedByIndex(), b.local) || slices.Contains(b.pickedByIndex(), a.local)
	countsList := func(m member) bool { return f.resolved(m.size).inside("length").exists() }
	if f.sizeCanon(a.size) != f.sizeCanon(b.size) { // They may count two parallel lists.
		areAsLong := isPaired && countsList(a) && countsList(b) && f.areEqual(a.size.operand(), b.size.operand())
		return areAsLong && !a.wrapsAround(b.local) && !b.wrapsAround(a.local)
	}
	_, _, isProduct := f.resolved(a.size).operands(hclsyntax.OpMultiply)
	goOverTheSame := (isProduct || countsList(a)) && a.usesIndex() && b.usesIndex()
	isPickedByB := func(from string) bool { return slices.Contains(b.pickedByIndex(), from) }
	return isPaired || goOverTheSame || slices.ContainsFunc(a.pickedByIndex(), isPickedByB)
}

// picks returns all that a block picks with count.index.
func (b block) picks() []pick {
	var all []pick
	for _, e := range b.expressions() {
		e.visit(func(part expr) {
			if p, ok := part.pick(); ok && p.at.is(countIndex) {
				all = append(all, p)
			}
		})
	}
	return all
}

// pickedByIndex returns the lists, resources and module calls of picks.
func (b block) pickedByIndex() []string {
	return group.Map(b.picks(), func(p pick) string {
		of, _ := p.from.column()
		return of.canon()
	})
}

func (b block) wrapsAround(local string) bool {
	return slices.ContainsFunc(b.picks(), func(p pick) bool { return p.wraps && p.from.has(local) })
}

func (b block) usesIndex() bool {
	return slices.ContainsFunc(b.expressions(), func(e expr) bool { return e.has(countIndex) })
}

func (c *counted) memberAt(local string) (member, bool) {
	i := slices.IndexFunc(c.members, func(m member) bool { return m.local == local })
	if i < 0 {
		return member{}, false
	}
	return c.members[i], true
}

func (c *counted) has(local string) bool {
	_, ok := c.memberAt(local)
	return ok
}

func (c *counted) holdsData() bool { return slices.ContainsFunc(c.members, member.mayHoldData) }

// code returns the text of all members.
func (c *counted) code() string { return strings.Join(group.Map(c.members, member.text), "\n") }

// mates is the rule for one member that picks its counterpart in another.
func (c *counted) mates(e expr) (string, bool) {
	p, isPick := e.pick()
	of, steps := p.from.column()
	other, isMember := c.memberAt(of.canon())
	return other.to + "[each.key]" + steps, isPick && isMember && p.at.is(countIndex)
}

// form is how the members of a family come by their keys.
type form interface {
	// own returns what a member repeats over, and the rule for its arguments. pinned is the rule for the positions that an order holds.
	own(ed *editor, m member, pinned rule) (forEach string, arguments rule)
	// takes reports whether a part of a member becomes each.key or each.value, and so needs no position.
	takes(e expr) bool
	// inOrder writes a list with something for each key, in today's order.
	inOrder(ed *editor, item func(key string) string, guard string) string
	// keys is HCL for the list of all keys.
	keys(ed *editor) string
}

// rekeying puts a form to work. byIndex is its key, written for count.index.
func (c *counted) rekeying(r *Rekeying, shape form, byIndex key) *Rekeying {
	for _, m := range c.members {
		if m.Type != "data" {
			newKeys := loopOf("i in range("+m.size.text()+")", "i", atPosition(byIndex.String(), "i"), "")
			r.Blocks = append(r.Blocks, Renaming{m.local, m.to, newKeys})
		}
	}
	positions := c.positions(shape)
	r.Positions = len(positions)
	keyAt := func(position string) string { return flattened(atPosition(byIndex.String(), position)) }
	r.Picks = c.picks(r.Blocks, keyAt)
	r.write = func(o Order) (Files, error) {
		ed := c.edit()
		pinned := func(e expr) (string, bool) {
			if i := slices.Index(positions, e.Expression); i < 0 || o.Pinned == nil || !o.Pinned[i] {
				return "", false
			}
			reader := slices.IndexFunc(c.members, func(m member) bool { return m.Range().Overlaps(e.Range()) })
			return "index(" + ed.orderLocal(c.members[reader].block, o.Keys, shape.keys(ed)) + ", each.key)", true
		}
		targets := group.Map(c.members, func(m member) target {
			return target{
				from: m.local, to: m.to,
				keyAt: keyAt, held: heldKeys(r.Picks, o),
				whole: func(steps string) string {
					return shape.inOrder(ed, func(key string) string { return m.to + "[" + key + "]" + steps }, m.guard)
				},
			}
		})
		own := map[*hclsyntax.Block]rule{}
		for _, m := range c.members {
			forEach, arguments := shape.own(ed, m, pinned)
			own[m.Block] = firstOf(c.mates, pinned, arguments)
			ed.repeat(m.block, forEach)
			ed.rename(m.block, m.to)
		}
		ed.rewriteReaders(targets, own)
		return ed.finish()
	}
	return r
}

// positions returns each count.index in the members that a form does not do away with.
func (c *counted) positions(shape form) []hclsyntax.Expression {
	var found []hclsyntax.Expression
	for _, m := range c.members {
		found = append(found, c.positionsIn(m, shape.takes)...)
	}
	return found
}

func (c *counted) positionsIn(m member, takes func(expr) bool) []hclsyntax.Expression {
	var found []hclsyntax.Expression
	for _, e := range m.expressions() {
		e.rewrite(func(part expr) (string, bool) {
			if _, isMate := c.mates(part); isMate || takes(part) {
				return "", true
			}
			if part.is(countIndex) {
				found = append(found, part.Expression)
			}
			return "", false
		})
	}
	return found
}
