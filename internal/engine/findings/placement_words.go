package findings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/attach"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// noun returns what to call one of the places.
func (p *placement) noun() string {
	if first := p.bystanders[0]; first.Host.In != nil {
		return hostNoun(first)
	}
	return PlaceNoun(p.Path.Last())
}

// PlaceNoun turns an attribute such as "availability_zone" or "subnet_ids" into a noun.
func PlaceNoun(attribute string) string {
	if catalog.IsZone(attribute) {
		return "zone"
	}
	for _, ending := range []string{"s", "_id", "_arn", "_name"} {
		attribute = strings.TrimSuffix(attribute, ending)
	}
	return strings.ReplaceAll(attribute, "_", " ")
}

func (p *placement) rebuilt() []*snapshot.Instance {
	hit := group.Map(p.bystanders, func(a *attach.Attachment) *snapshot.Instance { return a.Via })
	return group.Where(hit, func(in *snapshot.Instance) bool { return in.Action.Destroys() })
}

func (f *finder) describePlacement(all []*placement) *Finding {
	lead := slices.MaxFunc(all, func(a, b *placement) int {
		rebuildsAny := func(p *placement) int { return min(len(p.rebuilt()), 1) }
		return cmp.Or(cmp.Compare(rebuildsAny(a), rebuildsAny(b)),
			cmp.Compare(prominence(a.Instances[0]), prominence(b.Instances[0])), cmp.Compare(a.Rank, b.Rank))
	})
	block := lead.Instances[0].Resource.Block
	out := &Finding{Kind: Rewired, Severity: severity.Warning, harm: downtime, Role: catalog.Generic}
	out.Objects.Attachments = lead.all
	out.Refactor, out.blame = []string{lead.Address()}, lead.blame()
	var moves []*attach.Attachment
	var hit []*snapshot.Instance
	for _, p := range all {
		for _, a := range p.bystanders {
			out.Picks = append(out.Picks, Pick{a.Via, p.Path})
			hit = append(hit, a.Via)
		}
		if p.Instances[0].Resource.Block == block && p.Path.Equal(lead.Path) {
			moves = append(moves, p.bystanders...)
		}
	}
	byInstance := group.By(moves, func(a *attach.Attachment) *snapshot.Instance { return a.Via })
	moves = group.Map(byInstance, func(same []*attach.Attachment) *attach.Attachment { return same[0] })
	out.Pairs = group.Map(moves, movedPair)
	f.claim(out, group.Unique(hit))
	out.knockOn = outside(block, out.Instances)

	n := len(moves)
	out.Title = lead.sayMoves(n)
	out.Threat = "rebuild " + words.Count(n, objectNoun(moves[0])) + " in " + words.Another(n, lead.noun())
	switch {
	case slices.ContainsFunc(out.Instances, destroysData):
		out.Severity, out.harm = severity.Danger, data
		out.Title += ", which destroys " + words.Pick(n, "its", "their") + " data"
		out.Threat += ", and destroy " + words.Pick(n, "its", "their") + " data"
	case len(lead.rebuilt()) > 0:
		out.Severity = severity.Danger
		out.Title += ", which rebuilds " + words.Pick(n, "it", "them")
	}
	out.Explanation = lead.sayCause().Then("{}", sayEachMove(moves, lead.noun()))
	if others := len(lead.moves) - len(lead.bystanders); others > 0 {
		out.Explanation = out.Explanation.Then("{} more {} {} that is no longer used.",
			words.Capital(words.Small(others)), words.Pick(others, "leaves", "leave"), words.A(lead.noun()))
	}
	if slices.ContainsFunc(moves, func(a *attach.Attachment) bool { return a.Other.Host.Link != nil }) {
		out.Evidence = inferenceOf(moves, lead.noun())
	}
	out.Evidence = append(out.Evidence, f.sayDataSource(lead.Siblings, lead.Path)...)
	f.Unsettled += unsettled(moves)
	out.Remedy = sayPinning(lead.noun(), objectNoun(moves[0]))
	return out
}

func (p *placement) sayMoves(n int) string {
	verb := words.Pick(n, "moves to", "move to")
	if place := p.bystanders[0].Host.In; place != nil && !catalog.IsPlace(p.Path.Last()) && len(p.rebuilt()) == 0 {
		verb = words.Pick(n, "comes to point at", "come to point at")
	}
	return fmt.Sprintf("%s %s %s", words.Count(n, objectNoun(p.bystanders[0])), verb, words.Another(n, p.noun()))
}

func (p *placement) sayCause() words.Text {
	picks := words.Say("{} picks its {} by position", words.Code(declarationOf(p.Siblings)), p.noun())
	before, after := len(p.Places[snapshot.Before]), len(p.Places[snapshot.After])
	switch {
	case p.Unknown > 0 && before == after || p.Unknown > 1 && p.Shares():
		return words.Say("{}, and the list to pick from changes.", picks)
	case before != after:
		return words.Say("{}, from {} today and from {} after this plan.",
			picks, words.Strong(words.Small(before)), words.Strong(words.Small(after)))
	case p.IsResized():
		return words.Say("{}, and the positions change as instances come or go.", picks)
	default:
		return words.Say("{}, and the list to pick from changes.", picks)
	}
}
