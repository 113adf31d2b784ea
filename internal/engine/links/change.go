package links

import (
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// Fate is what a plan does to a link.
type Fate string

// The fates.
const (
	Kept    Fate = "kept"
	Added   Fate = "added"
	Removed Fate = "removed"
	// Unsure means that the link's value is unknown until apply, and may turn out to be the same.
	Unsure Fate = "unsure"
)

// Change is a link seen across the plan. One that is kept is given as it is afterwards.
type Change struct {
	*Link
	Fate Fate

	was *Link // one that is kept, as it is before; nil if that side has links to single instances in its place
}

// On returns the link as it is on one side, or nil.
func (c Change) On(side snapshot.Side) *Link {
	isOld := c.Fate == Removed || c.Fate == Unsure
	switch {
	case side == snapshot.Before && !isOld:
		return c.was
	case side == snapshot.After && isOld:
		return nil
	default:
		return c.Link
	}
}

// Outgoing returns all links of an instance, each once.
func (s *Set) Outgoing(in *snapshot.Instance) []Change {
	return across(s.All(in, snapshot.Before), s.All(in, snapshot.After))
}

// Incoming returns the links that lead to an instance and no other, each once. It leaves out those of a Wait.
func (s *Set) Incoming(in *snapshot.Instance) []Change {
	s.Complete()
	leadsHere := func(l *Link) bool { return l.Sole() == in }
	var all []Change
	for _, from := range s.snap.Instances {
		isLinked := slices.ContainsFunc(snapshot.Sides[:], func(side snapshot.Side) bool {
			return slices.ContainsFunc(s.From(from, side), leadsHere) || slices.ContainsFunc(s.dependencies[side][from.Seq], leadsHere)
		})
		if isLinked {
			all = append(all, group.Where(s.Unshared(from), func(c Change) bool { return leadsHere(c.Link) })...)
		}
	}
	return all
}

// across pairs the links that one instance has before a plan with those that it has afterwards.
// One side may know the instance where the other knows only the resource, and that is no change.
func across(before, after []*Link) []Change {
	was, will := indexEnds(before), indexEnds(after)
	out := make([]Change, 0, len(after))
	var unsure map[*snapshot.Block]bool
	for _, l := range before {
		switch {
		case will.to(l.Block(), l.Sole()) != nil:
		case l.Sole() == nil && will.into(l.Block()) != nil:
		case mayStay(l, will):
			if unsure == nil {
				unsure = map[*snapshot.Block]bool{}
			}
			unsure[l.Block()] = true
			out = append(out, Change{Link: l, Fate: Unsure})
		default:
			out = append(out, Change{Link: l, Fate: Removed})
		}
	}
	for _, l := range after {
		old := was.to(l.Block(), l.Sole())
		if old == nil && existedBefore(l) {
			old = was.to(l.Block(), nil)
		}
		if old != nil || l.Sole() == nil && unsure[l.Block()] {
			out = append(out, Change{Link: l, Fate: Kept, was: old})
		} else {
			out = append(out, Change{Link: l, Fate: Added})
		}
	}
	return out
}

// existedBefore reports whether a link leads to one instance, which the plan does not add.
func existedBefore(l *Link) bool {
	return l.Sole() != nil && l.Sole().Exists(snapshot.Before)
}

// mayStay reports whether a link's value becomes unknown, and nothing rules out that it leads to the same instance again.
func mayStay(old *Link, after ends) bool {
	vague := after.to(old.Block(), nil)
	if vague == nil || old.To == nil || !old.To.Exists(snapshot.After) || !old.From.After.At(old.Path).IsUnknown() {
		return false
	}
	if vague.Why != nil && vague.Why.Pending && !old.To.Action.Creates() {
		return false
	}
	return !slices.ContainsFunc(after.links, func(l *Link) bool { return l.To != nil && l.Path.Equal(old.Path) })
}

// ends finds the links of one instance by where they lead.
type ends struct {
	links   []*Link
	byEnd   map[end]*Link // nil for a short list, as is byBlock
	byBlock map[*snapshot.Block]*Link
}

type end struct {
	block *snapshot.Block
	in    *snapshot.Instance // nil if only the resource is known
}

func indexEnds(links []*Link) ends {
	// Most instances have a link or two, for which a map costs more than it saves.
	const fewEnoughToScan = 8
	x := ends{links: links}
	if len(links) <= fewEnoughToScan {
		return x
	}
	x.byEnd, x.byBlock = make(map[end]*Link, len(links)), map[*snapshot.Block]*Link{}
	for _, l := range slices.Backward(links) {
		x.byEnd[end{l.Block(), l.Sole()}] = l
		if existedBefore(l) {
			x.byBlock[l.Block()] = l
		}
	}
	return x
}

// to returns the first link to an instance of a block, or to the block as a whole if in is nil.
func (x ends) to(b *snapshot.Block, in *snapshot.Instance) *Link {
	if x.byEnd != nil {
		return x.byEnd[end{b, in}]
	}
	return x.first(func(l *Link) bool { return l.Block() == b && l.Sole() == in })
}

// into returns the first link to any instance of a block that exists before the plan.
func (x ends) into(b *snapshot.Block) *Link {
	if x.byBlock != nil {
		return x.byBlock[b]
	}
	return x.first(func(l *Link) bool { return l.Block() == b && existedBefore(l) })
}

func (x ends) first(test func(*Link) bool) *Link {
	if i := slices.IndexFunc(x.links, test); i >= 0 {
		return x.links[i]
	}
	return nil
}
