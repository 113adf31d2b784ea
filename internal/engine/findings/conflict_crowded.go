package findings

import (
	"fmt"
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/attach"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// crowdedSlots reports a slot that is claimed more often than there are hosts to have it.
// Counting proves such a clash, even if the plan does not tell who gets which host.
func (f *finder) crowdedSlots() {
	type place struct {
		role  catalog.Role
		hosts *links.Scope
		slot  attach.Slot
	}
	claims := group.Where(f.attachments[snapshot.After], func(a *attach.Attachment) bool {
		return takesSlot(a) && a.Slot.IsKnown() && staysInScope(a.Host.Link)
	})
	byPlace := group.By(claims, func(a *attach.Attachment) place { return place{a.Role, a.Host.Link.Scope, a.Slot} })
	crowded := group.Where(byPlace, func(same []*attach.Attachment) bool { return len(same) > len(hostsIn(same[0])) })
	for _, ofBlock := range group.By(crowded, func(same []*attach.Attachment) string { return viaLocal(same[0]) }) {
		n, first := len(ofBlock), ofBlock[0][0]
		host := NounOf(hostsIn(first))
		out := newConflict(fmt.Sprintf("The apply will fail: %s %s claimed more often than there are %s",
			words.Count(n, "slot"), words.IsAre(n), words.Plural(2, host)))
		for i, same := range ofBlock {
			out.refuses(attach.SlotCrowded, same...)
			for _, a := range same[1:] {
				out.between(same[0].Via, a.Via)
				out.Pairs[len(out.Pairs)-1].Basis = links.Resource
			}
			if i < mostNamed {
				claimants := words.Each(words.Code, group.Map(same, claimant), mostNamed)
				out.Explanation = out.Explanation.Then("{} claim {} on {}: {}.", words.Capital(words.Few(len(same), "attachment")),
					words.Strong(same[0].Slot.String()), words.Few(len(hostsIn(same[0])), host), claimants)
			}
			f.Unsettled += len(same)
		}
		out.Evidence = []words.Text{words.Say(
			"The plan cannot tell which of them meet on one {} of {}, but some must. {} has one {} in each slot.",
			host, words.Code(first.Host.Link.Target()), words.Capital(words.A(host)), objectNoun(first))}
		out.Instances = append(out.Instances, hostsIn(first)...)
		out.Objects.Attachments = f.madeLike(slices.Concat(ofBlock...))
		out.Remedy = slotRemedy(host)
		out.blame = blameSlot(first)
		f.add(out)
	}
}

// staysInScope reports whether a link, which may be nil, is sure to point at one of the instances of its scope.
func staysInScope(l *links.Link) bool {
	return l != nil && l.Scope != nil && l.Why != nil && l.Why.Enclosed
}

// hostsIn returns the instances among which an attachment's host is.
func hostsIn(a *attach.Attachment) []*snapshot.Instance { return presentIn(a.Host.Link.Scope) }

func presentIn(scope *links.Scope) []*snapshot.Instance {
	return group.Where(scope.Instances(), func(in *snapshot.Instance) bool { return in.Deposed == "" && in.Exists(snapshot.After) })
}
