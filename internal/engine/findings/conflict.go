package findings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/attach"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// firm returns the attachments after the plan whose host is certain.
func (f *finder) firm(roles ...catalog.Role) []*attach.Attachment {
	return group.Where(f.attachments[snapshot.After],
		func(a *attach.Attachment) bool { return a.Host.Firm() && slices.Contains(roles, a.Role) })
}

func newConflict(title string) *Finding {
	return &Finding{Kind: Conflict, Severity: severity.Danger, harm: downtime, Title: title, Threat: "make the apply fail"}
}

// refuses makes a conflict one about some attachments, and marks them for the boards.
func (f *Finding) refuses(clash attach.Clash, all ...*attach.Attachment) {
	for _, a := range all {
		a.Clash = cmp.Or(a.Clash, clash)
	}
	f.hits(all...)
}

// between records that two instances clash.
func (f *Finding) between(a, b *snapshot.Instance) {
	f.Pairs = append(f.Pairs, Pair{Object: a.Address, From: a.Address, To: b.Address})
}

// slotConflicts reports attachments that claim one device or LUN on a host.
func (f *finder) slotConflicts() {
	type place struct {
		role catalog.Role
		host attach.Identity
		slot attach.Slot
	}
	claims := group.Where(f.firm(catalog.AsVolume, catalog.AsInterface), func(a *attach.Attachment) bool { return a.Slot.IsKnown() })
	byPlace := group.By(claims, func(a *attach.Attachment) place { return place{a.Role, a.Host.Identity(), a.Slot} })
	clashes := group.Where(byPlace, isClash)
	for _, ofBlock := range group.By(clashes, func(same []*attach.Attachment) string { return viaLocal(same[len(same)-1]) }) {
		n, first := len(ofBlock), ofBlock[0]
		out := newConflict(fmt.Sprintf("The apply will fail: %s %s claimed twice", words.Count(n, "slot"), words.IsAre(n)))
		for i, same := range ofBlock {
			out.refuses(attach.SlotTaken, same...)
			for _, a := range same[1:] {
				out.between(same[0].Via, a.Via)
			}
			if i < mostNamed {
				claimants := words.Each(words.Code, group.Map(same, claimant), mostNamed)
				slot, host := words.Strong(same[0].Slot.String()), same[0].Host.Called(snapshot.After)
				out.Explanation = out.Explanation.Then("{} {} claim {} on {}.", claimants, bothOrAll(len(same)), slot, host)
			}
		}
		out.Objects.Attachments = f.madeLike(slices.Concat(ofBlock...))
		out.blame = blameSlot(first[len(first)-1])
		out.Evidence = []words.Text{words.Say(
			"{} has one {} in each slot, so the second attachment is refused, part-way through the apply.",
			words.Capital(words.A(hostNoun(first[0]))), objectNoun(first[0]))}
		out.Remedy = slotRemedy(hostNoun(first[0]))
		f.add(out)
	}
}

func bothOrAll(n int) string {
	if n == 2 {
		return "both"
	}
	return "all"
}

func slotRemedy(host string) words.Text {
	return words.Say("Give every pair of {} and slot one attachment: build the pairs with {}, and use them in {}.",
		host, words.Code("setproduct"), words.Code("for_each"))
}

// isClash reports whether the plan brings different objects to one slot.
func isClash(claims []*attach.Attachment) bool {
	if len(claims) < 2 || group.All(claims, func(a *attach.Attachment) bool { return a.Fate == attach.Kept }) {
		return false
	}
	first := claims[0].Object
	return first.Untold() || slices.ContainsFunc(claims, func(a *attach.Attachment) bool { return a.Object.Identity() != first.Identity() })
}

// claimant names what asks for a slot: the attachment resource, or for an inline one, the object.
func claimant(a *attach.Attachment) string {
	if a.Via == a.Host.In && a.Object.In != nil {
		return identity.Short(a.Object.In)
	}
	return identity.Short(a.Via)
}

// zoneConflicts reports volumes that are in another zone than their host.
func (f *finder) zoneConflicts() {
	apart := group.Where(f.firm(catalog.AsVolume), func(a *attach.Attachment) bool {
		ofVolume, ofHost := a.Object.Zone(snapshot.After), a.Host.Zone(snapshot.After)
		differ := ofVolume != "" && ofHost != "" && !strings.EqualFold(ofVolume, ofHost)
		return differ && a.Object.Firm() && (a.Fate != attach.Kept || !a.Host.In.Stays())
	})
	for _, same := range group.By(apart, func(a *attach.Attachment) string { return a.Host.In.Addr.Local() }) {
		n := len(same)
		out := newConflict(fmt.Sprintf("The apply will fail: %s %s in another zone than %s %s",
			words.Count(n, "volume"), words.IsAre(n), words.Pick(n, "its", "their"), hostNoun(same[0])))
		for i, a := range same {
			out.between(a.Object.In, a.Host.In)
			out.refuses(attach.OtherZone, a)
			if i < mostNamed {
				out.Explanation = out.Explanation.Then("{} will be in {}, and its volume {} in {}.",
					words.Code(identity.Short(a.Host.In)), words.Strong(a.Host.Zone(snapshot.After)),
					words.Code(identity.Short(a.Object.In)), words.Strong(a.Object.Zone(snapshot.After)))
			}
		}
		out.Objects.Attachments = f.madeLike(same)
		out.blame = blameAttribute(same[0].Host.In, catalog.ZoneAttributes(same[0].Host.In.Addr.Type)...)
		out.Evidence = []words.Text{words.Say("A volume attaches only within its zone.")}
		if same[0].Host.In.Action.Destroys() {
			out.Evidence = append(out.Evidence, words.Say("The old {} is destroyed before the attachment fails.", hostNoun(same[0])))
		}
		if same[0].Host.Inferred() {
			out.Evidence = append(out.Evidence,
				words.Say("The {} has no id yet, and is inferred: {}.", hostNoun(same[0]), SayRule(same[0].Host.Link.Why.Rule)))
		}
		out.Remedy = words.Say(
			"Keep the {} in the volume's zone, or copy the volume to the new zone through a snapshot. Take both zones from one value.",
			hostNoun(same[0]))
		f.add(out)
	}
}
