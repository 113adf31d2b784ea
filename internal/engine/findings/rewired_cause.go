package findings

import (
	"cmp"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/attach"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// cause is the change of rule that moves objects.
type cause struct {
	rules    [2]links.Rule // by side; zero where no rule fits
	byObject bool          // the rule picks the object, not the host
	inline   bool          // the rule is the object's, since the host lists its objects
	unproven bool          // the expression may read a table, so the rules only happen to fit
}

func (f *finder) causeOf(moves []*attach.Attachment) cause {
	c := fittedCause(moves, f.madeLike(moves))
	if l := c.link(moves[0]); l != nil {
		c.unproven = f.links.MayLookUp(l)
	}
	return c
}

// link returns the link that the cause changes, or nil.
func (c cause) link(move *attach.Attachment) *links.Link {
	if c.byObject || c.inline {
		return cmp.Or(move.Other.Object.Link, move.Object.Link)
	}
	return cmp.Or(move.Other.Host.Link, move.Host.Link)
}

func (c cause) blame(move *attach.Attachment) blame {
	l := c.link(move)
	b := blameLink(move.Other.Via, l)
	picked := hostNoun(move)
	if c.byObject || c.inline {
		picked = objectNoun(move)
	}
	b.picks = &picking{noun: picked, rules: c.rules}
	if l != nil && l.To != nil {
		b.picks.among = l.To.Resource
	}
	return b
}

// fittedCause compares how the attachments around the first move pick their ends, before and after.
func fittedCause(moves []*attach.Attachment, all attach.Set) cause {
	first := moves[0]
	if first.Host.In == nil {
		return cause{}
	}
	depth := first.Via.Addr.Module.Shared(first.Host.In.Addr.Module)
	if first.Object.In != nil && first.Via == first.Host.In {
		depth = first.Via.Addr.Module.Shared(first.Object.In.Addr.Module)
	}
	if next := first.Other.Host.In; next != nil {
		depth = min(depth, first.Via.Addr.Module.Shared(next.Addr.Module))
	}
	near := all.Where(func(a *attach.Attachment) bool { return a.Via.Addr.Module.Shared(first.Via.Addr.Module) >= depth })
	via := func(a *attach.Attachment) attach.End { return attach.End{In: a.Via} }
	host := func(a *attach.Attachment) attach.End { return a.Host }
	object := func(a *attach.Attachment) attach.End { return a.Object }
	if first.Via == first.Host.In {
		return cause{rules: rulesOf(near, object, host), inline: true}
	}
	c := cause{rules: rulesOf(near, via, host)}
	if first.Other.Via != first.Via {
		if rules := rulesOf(near, via, object); rules[0] != rules[1] {
			return cause{rules: rules, byObject: true}
		}
	}
	return c
}

func rulesOf(set attach.Set, from, to func(*attach.Attachment) attach.End) (rules [2]links.Rule) {
	for _, side := range snapshot.Sides {
		var sources, targets []*snapshot.Instance
		for _, a := range set[side] {
			if from(a).In != nil && to(a).In != nil {
				sources, targets = append(sources, from(a).In), append(targets, to(a).In)
			}
		}
		if len(sources) == len(set[side]) {
			rules[side] = links.Explain(sources, targets, side)
		}
	}
	return rules
}

// signature is equal for blocks whose moves have one cause.
type signature struct {
	role  catalog.Role
	hosts string
	cause
}

func (c cause) signature(a *attach.Attachment) signature {
	if a.Host.In == nil {
		return signature{a.Role, a.Via.Resource.Block.Address, c}
	}
	return signature{a.Role, a.Host.In.Addr.Local(), c}
}

func (c cause) say(moves []*attach.Attachment) words.Text {
	first := moves[0]
	makers := group.Distinct(moves, func(a *attach.Attachment) string { return blockOf(a.Via) })
	n, who := len(makers), words.Each(words.Code, makers, 2)
	picked := hostNoun(first)
	before, after := c.rules[snapshot.Before], c.rules[snapshot.After]
	if c.unproven {
		before, after = links.Rule{}, links.Rule{}
	}
	if c.byObject {
		picked = objectNoun(first)
	}
	picks := words.Say("{} {} {}", who, words.Pick(n, "picks its", "pick their"), picked)
	if c.inline {
		picks = words.Say("In {}, each {} goes to its {}", who, objectNoun(first), picked)
	}
	switch wasOne, isOne := before.Form == links.OnlyCandidate, after.Form == links.OnlyCandidate; {
	case wasOne && isOne:
		return words.Say("{} from another resource after this plan.", picks)
	case wasOne && after.IsZero():
		return words.Say("There is only one {} today. {} among several after this plan.", picked, picks)
	case wasOne:
		return words.Say("There is only one {} today. {} by {} after this plan.", picked, picks, words.Strong(SayRule(after)))
	case isOne:
		return words.Say("There is only one {} after this plan, so {} {} it for all.", picked, who, words.Pick(n, "picks", "pick"))
	case !before.IsZero() && !after.IsZero() && before != after:
		return words.Say("{} by {} today and by {} after this plan.", picks, words.Strong(SayRule(before)), words.Strong(SayRule(after)))
	case !before.IsZero() && after.IsZero():
		return words.Say("{} by {} today, and no longer after this plan.", picks, words.Strong(SayRule(before)))
	case before.IsZero() && !after.IsZero():
		return words.Say("{} by {} after this plan, which is not how they are attached today.", picks, words.Strong(SayRule(after)))
	default:
		return words.Say("{} {} {} differently after this plan.", who, words.Pick(n, "pairs", "pair"),
			words.Plural(2, objectNoun(first))+" and "+words.Plural(2, hostNoun(first)))
	}
}
