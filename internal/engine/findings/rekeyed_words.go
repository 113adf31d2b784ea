package findings

import (
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/engine/moved"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

func rekeyedTitle(olds, news []*snapshot.Instance, paired bool) string {
	noun := NounOf(olds)
	if noun == string(catalog.Address) { // The title has that word in another sense.
		noun = "IP"
	}
	destroyed := func(n int) string { return words.Count(n, noun) + words.Pick(n, " is", " are") + " destroyed" }
	under := func(n int) string { return "under " + words.Pick(n, "another address", "other addresses") }
	if n := min(len(olds), len(news)); paired {
		return destroyed(n) + " and created again " + under(n)
	}
	created := words.Pick(len(news), "one just like "+words.Pick(len(olds), "it", "them")+" is", "identical ones are")
	return destroyed(len(olds)) + ", and " + created + " created " + under(len(news))
}

func howRekeyed(pairs []identity.Pair) words.Text {
	old, next := pairs[0].Old, pairs[0].New
	sameTarget := group.Where(pairs, func(p identity.Pair) bool { return p.New.Resource == next.Resource })
	merged := group.Distinct(sameTarget, func(p identity.Pair) string { return p.Old.Resource.Address })
	from, to := words.Code(old.Resource.Address), words.Code(next.Resource.Address)
	switch {
	case old.Addr.Type != next.Addr.Type:
		return words.Say("{} becomes {}, another type for the same objects.", from, to)
	case len(merged) > 1:
		return words.Say("{} merge into {}.", words.Each(words.Code, merged, mostNamed), to)
	case old.Resource == next.Resource && old.Addr.Key.IsIndex() && next.Addr.Key.IsName():
		return words.Say("{} goes from {} to {}.", from, words.Code("count"), words.Code("for_each"))
	case old.Resource == next.Resource:
		return words.Say("The keys of {} change: {} becomes {}.", from, words.Code(identity.Short(old)), words.Code(identity.Short(next)))
	case old.Resource.Block == next.Resource.Block:
		return words.Say("{} becomes {}.", words.Code(old.Resource.Module), words.Code(next.Resource.Module))
	default:
		return words.Say("{} becomes {}.", from, to)
	}
}

func rekeyEvidence(pairs []identity.Pair, ties []identity.Tie) []words.Text {
	var out []words.Text
	if len(pairs) > 0 {
		out = append(out, words.Say("Each pair agrees in the values that the plan knows."))
	}
	if edited := group.Where(pairs, func(p identity.Pair) bool { return len(p.Edits) > 0 }); len(edited) > 0 {
		attributes := group.Unique(slices.Concat(group.Map(edited, func(p identity.Pair) []string { return p.Edits })...))
		out[0] = words.Say("Each pair agrees in what identifies it. In {}, {} {} too, and that change remains after the move.",
			words.Few(len(edited), "pair"), words.Each(words.Code, attributes, mostNamed), words.Pick(len(attributes), "changes", "change"))
	}
	if recased := group.Where(pairs, func(p identity.Pair) bool { return p.Recased }); len(recased) > 0 {
		was, becomes := calledToday(recased[0].Old), identity.Called(recased[0].New, snapshot.After)
		out = append(out, words.Say(
			"The {} case too: {} becomes {}. Where a provider tells cases apart, that may replace the object even after the move.",
			words.Pick(len(recased), "name changes", "names change"), words.Strong(was), words.Strong(becomes)))
	}
	if n := len(group.Where(pairs, func(p identity.Pair) bool { return p.Inferred })); n > 0 {
		out = append(out, words.Say("{} marked as inferred: only equal keys, the way its neighbours move, "+
			"or links that are unknown until apply tell the object from an identical one.",
			words.Capital(words.Few(n, "pair"))+" "+words.IsAre(n)))
	}
	if alike := group.Where(pairs, func(p identity.Pair) bool { return p.Alike }); len(alike) > 0 {
		out = append(out, words.Say(
			"Nothing identifies {}: the match rests on equal settings alone. Leave out the block for any that is meant to be a new object.",
			words.Each(words.Code, group.Map(alike, oldAddress), mostNamed)))
	}
	for _, t := range group.First(ties, mostNamed) {
		olds := words.Each(words.Code, group.Map(t.Old, addressOf), mostNamed)
		news := words.Each(words.Code, group.Map(t.New, addressOf), mostNamed)
		out = append(out, words.Say("{} {} {} {} equally well.",
			words.Strong("This plan cannot tell which is which:"), olds, words.Pick(len(t.Old), "matches", "match"), news))
	}
	return out
}

func oldAddress(p identity.Pair) string { return p.Old.Address }

// adviceEvidence explains the blocks that a reader would not expect, and those that are withheld.
func (f *finder) adviceEvidence(pairs []identity.Pair, advice moved.Advice) []words.Text {
	var out []words.Text
	withheld := group.Where(pairs, func(p identity.Pair) bool { return !isMissingBlock(advice.Obstacles[p.Old]) })
	for _, same := range group.By(withheld, func(p identity.Pair) moved.Obstacle { return advice.Obstacles[p.Old] }) {
		out = append(out, words.Say("No block is offered for {}. {}.",
			words.Each(words.Code, group.Map(same, oldAddress), mostNamed), advice.Obstacles[same[0].Old]))
	}
	if len(advice.Implied) > 0 {
		out = append(out, words.Say("The block for {} spells out a move that this plan makes already. "+
			"{} stops making it by itself once any block names that resource.",
			words.Code(advice.Implied[0].From), f.snap.Tool()))
	}
	return out
}

func rekeyRemedy(pairs []identity.Pair, advice moved.Advice, ties int) words.Text {
	var text words.Text
	if n := len(advice.Blocks); n > 0 {
		these := words.Pick(n, "this", "these "+words.Number(n))
		text = words.Say("Put {} {} {} in the root module, and plan again.", these, words.Code("moved"), words.Plural(n, "block"))
	}
	if n := len(advice.Commands); n > 0 {
		first := pairs[slices.IndexFunc(pairs, func(p identity.Pair) bool { return p.Old.Address == advice.Commands[0].From })]
		if obstacle := advice.Obstacles[first.Old]; isMissingBlock(obstacle) {
			text = text.Then("{}, so run this script, and plan again.", obstacle)
		} else {
			text = text.Then("If {} should live on, run this script, and plan again.", words.Code(first.Old.Address))
		}
	}
	text, retyped := sayRetyping(text, advice)
	if ties+len(advice.Obstacles) > len(advice.Commands)+retyped {
		decide := "Decide"
		if text != nil {
			decide = "For the rest, decide"
		}
		text = text.Then("{} which old object each new address should hold, and move it there with a {} block or {}.",
			decide, words.Code("moved"), words.Code("state mv"))
	}
	return text
}

// sayRetyping adds to a remedy what to do about objects that change their type, and counts those.
func sayRetyping(text words.Text, advice moved.Advice) (words.Text, int) {
	retyped := 0
	for _, obstacle := range advice.Obstacles {
		if obstacle == moved.OtherType {
			retyped++
		}
	}
	if retyped == 0 {
		return text, 0
	}
	text = text.Then("{}.", moved.OtherType)
	byBlocks, byCommands := len(advice.Retyping.Blocks), len(advice.Retyping.Commands)
	if byBlocks > 0 {
		text = text.Then("Put the {} and {} blocks in the root module, and plan again: the plan should import {}, and destroy {}.",
			words.Code("removed"), words.Code("import"), words.Count(byBlocks, "object"),
			words.Pick(byBlocks, "nothing for it", "none of them"))
	}
	if byCommands > 0 {
		text = text.Then("Run the script, which imports {} under the new type and then forgets the old, and plan again.",
			words.Count(byCommands, "object"))
	}
	if byBlocks+byCommands > 0 {
		text = text.Then("Read that plan: a provider may update or replace what it cannot read back.")
	}
	if rest := retyped - byBlocks - byCommands; rest > 0 {
		text = text.Then("{} cannot be imported. Keep the old type for {}, or let {} be rebuilt.",
			words.Capital(words.Few(rest, "object")), words.Pick(rest, "it", "those"), words.Pick(rest, "it", "them"))
	}
	return text, retyped
}
