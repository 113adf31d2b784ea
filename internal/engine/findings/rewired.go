package findings

import (
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/attach"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// rewired reports objects that stay and go to another host. Blocks whose moves
// have the same cause share a finding.
func (f *finder) rewired() {
	type caused struct {
		moves []*attach.Attachment
		cause cause
	}
	var all []caused
	for _, moves := range f.withFate(attach.Moved) {
		all = append(all, caused{moves, f.causeOf(moves)})
	}
	for _, same := range group.By(all, func(c caused) signature { return c.cause.signature(c.moves[0]) }) {
		var moves []*attach.Attachment
		for _, c := range same {
			moves = append(moves, c.moves...)
		}
		f.add(f.describeMoves(moves, same[0].cause))
	}
}

func (f *finder) describeMoves(moves []*attach.Attachment, why cause) *Finding {
	n, role, host := len(moves), moves[0].Role, hostNoun(moves[0])
	out := &Finding{Kind: Rewired, Role: role, Objects: Objects{Attachments: f.madeLike(moves)}}
	out.Severity, out.harm = stakesOfMoving(role)
	objects := words.Count(n, objectNoun(moves[0]))
	if out.Severity == severity.Danger {
		objects += " in use"
	}
	out.Title = objects + words.Pick(n, " moves to ", " move to ") + words.Another(n, host)
	out.Threat = "move " + objects
	out.Explanation = why.say(moves).Then("{}", consequence(moves, out.Objects.Attachments))
	for _, a := range moves {
		out.Pairs = append(out.Pairs, movedPair(a))
		out.hits(a, a.Other)
	}
	f.explainAll(out)
	if first := moves[0]; !first.Via.Addr.Key.IsNone() && first.Via != first.Host.In {
		out.Refactor = []string{first.Via.Resource.Address}
	} else if object := first.Object.In; object != nil && !object.Addr.Key.IsNone() {
		out.Refactor = []string{object.Resource.Address}
	}
	out.Evidence = inferenceOf(moves, host)
	out.blame = why.blame(moves[0])
	f.Unsettled += unsettled(moves)
	if slices.ContainsFunc(moves, func(a *attach.Attachment) bool { return a.Via.Before.Get("force_detach").Text() == "true" }) {
		warning := words.Say("{} is set, so a volume is pulled even while it is mounted.", words.Code("force_detach"))
		out.Evidence = append(out.Evidence, warning)
	}
	out.Remedy = sayPinning(host, objectNoun(moves[0]))
	return out
}

// unsettled counts the moves whose new host is only inferred, or cannot be told.
func unsettled(moves []*attach.Attachment) int {
	return len(group.Where(moves, func(a *attach.Attachment) bool { return a.Other.Host.Inferred() || !a.Other.Host.Firm() }))
}

func sayPinning(host, object string) words.Text {
	return words.Say("If this is not what you mean, write down today's {} of each {} in a map, and pick from that. "+
		"Check the next plan before you apply it.", host, object)
}

// stakesOfMoving tells how bad it is for an attached object to change its host.
func stakesOfMoving(role catalog.Role) (severity.Level, harm) {
	switch role {
	case catalog.AsVolume:
		return severity.Danger, data
	case catalog.AsAddress, catalog.AsInterface:
		return severity.Danger, downtime
	default:
		return severity.Warning, downtime
	}
}

func movedPair(a *attach.Attachment) Pair {
	host := a.Other.Host
	pair := Pair{Object: a.Object.Address(), From: a.Host.Address(), To: host.Address()}
	if host.Link != nil && host.Link.Confidence != links.Matched {
		pair.Basis = host.Link.Basis()
	}
	if !host.Firm() && host.In != nil { // Equal keys suggest the instance; only the resource is certain.
		pair.To, pair.Basis = host.In.Resource.Address, links.Resource
	}
	return pair
}

// consequence says what the moves mean for the hosts that lose something.
func consequence(moves []*attach.Attachment, all attach.Set) words.Text {
	object, host := objectNoun(moves[0]), hostNoun(moves[0])
	type loss struct{ lost, empty int }
	byHost := map[attach.Identity]loss{} // of the hosts that hold anything today
	for _, a := range all[snapshot.Before] {
		l := byHost[a.Host.Identity()]
		if a.Fate == attach.Moved {
			l.lost++
		}
		byHost[a.Host.Identity()] = l
	}
	for _, a := range all[snapshot.After] {
		if l, old := byHost[a.Host.Identity()]; old && a.Fate == attach.New && a.StartsEmpty() {
			l.empty++
			byHost[a.Host.Identity()] = l
		}
	}
	losses := map[loss]int{}
	var last loss
	for _, l := range byHost {
		if l.lost > 0 {
			losses[l]++
			last = l
		}
	}
	if len(losses) == 1 && losses[last] > 1 {
		who := "Each of " + words.Few(losses[last], host)
		if losses[last] == len(byHost) {
			who = "Each old " + host
		}
		if last.empty > 0 {
			return words.Say("{} loses {} and gets {} empty {}.", who, words.Few(last.lost, object), words.Small(last.empty),
				words.Plural(last.empty, "one"))
		}
		return words.Say("{} loses {}.", who, words.Few(last.lost, object))
	}
	return sayEachMove(moves, host)
}

// sayEachMove tells the first moves, and counts the rest.
func sayEachMove(moves []*attach.Attachment, host string) words.Text {
	const mostTold = 2
	var text words.Text
	for _, a := range group.First(moves, mostTold) {
		to := "a new " + host
		if a.Other.Host.Firm() {
			to = a.Other.Host.Called(snapshot.After)
		}
		text = text.Then("{} goes from {} to {}.", words.Strong(a.Object.Called(snapshot.Before)), a.Host.Called(snapshot.Before), to)
	}
	if more := len(moves) - mostTold; more > 0 {
		text = text.Then("{} more {} likewise.", words.Capital(words.Small(more)), words.Pick(more, "moves", "move"))
	}
	return text
}

// inferenceOf says which new hosts are inferred, and from what.
func inferenceOf(moves []*attach.Attachment, host string) []words.Text {
	var out []words.Text
	hosts := words.Plural(2, host)
	inferred := group.Where(moves, func(a *attach.Attachment) bool { return a.Other.Host.Inferred() && a.Other.Host.Firm() })
	if len(inferred) > 0 {
		pairs := 0
		groups := group.By(inferred, func(a *attach.Attachment) *links.Evidence { return a.Other.Host.Link.Why })
		for _, same := range groups {
			pairs += same[0].Other.Host.Link.Why.Pairs
		}
		if inferred[0].Other.Host.Link.Why.Rule.Form == links.OnlyCandidate {
			out = append(out, words.Say(
				"The new {} has no id yet. It is inferred, since no other {} that the expression can reach lacks an id.",
				host, host))
		} else {
			out = append(out, words.Say("The new {} have no id yet: their pairing is inferred from the {} that {} known.", hosts,
				words.Count(pairs, "pair"), words.Pick(pairs, "is", "are")))
		}
	}
	if untold := group.Where(moves, func(a *attach.Attachment) bool { return !a.Other.Host.Firm() }); len(untold) > 0 {
		n, block := len(untold), words.Code(untold[0].Other.Host.Link.Block().Address)
		out = append(out, words.Say("{} {} to a new instance of {}, since the present {} keep their ids and the value is unknown. "+
			"The plan cannot tell which instance.",
			words.Capital(words.Few(n, objectNoun(untold[0]))), words.Pick(n, "goes", "go"), block, hosts))
	}
	if len(out) == 0 && slices.ContainsFunc(moves, func(a *attach.Attachment) bool { return a.Other.Host.Evaluated() }) {
		out = append(out, words.Say("The new {} have no id yet. The sources say which is which: nothing is inferred.", hosts))
	}
	if len(out) == 0 {
		out = append(out, words.Say("The plan holds the ids of both the old and the new {}: nothing is inferred.", hosts))
	}
	return out
}
