package findings

import (
	"fmt"
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/attach"
	"github.com/keyshift/keyshift/internal/engine/shift"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// reslotted reports objects that stay on their host under another device name or LUN.
func (f *finder) reslotted() {
	all := slices.Concat(f.withFate(attach.Reslotted)...)
	all = group.Where(all, func(a *attach.Attachment) bool { return a.Other.Clash != attach.SlotTaken })
	// Disks that slide inside their host are a shift, which tells the edit behind them.
	sliding := map[*snapshot.Instance]bool{}
	for _, via := range group.Distinct(all, func(a *attach.Attachment) *snapshot.Instance { return a.Via }) {
		sliding[via] = !f.accountedFor(via) && slices.ContainsFunc(shift.Within(via), func(s *shift.Inline) bool { return s.Disks })
	}
	all = group.Where(all, func(a *attach.Attachment) bool { return a.Role != catalog.AsVolume || !sliding[a.Via] })
	for _, moves := range group.By(all, viaLocal) {
		f.add(f.describeReslotted(moves))
	}
}

func (f *finder) describeReslotted(moves []*attach.Attachment) *Finding {
	n, first := len(moves), moves[0]
	object, host, slot := objectNoun(first), hostNoun(first), string(first.Slot.Kind)
	hosts := len(group.Distinct(moves, func(a *attach.Attachment) attach.Identity { return a.Host.Identity() }))
	isInline, block := first.Via == first.Host.In, words.Code(blockOf(first.Via))

	out := &Finding{Kind: Reslotted, Severity: severity.Warning, harm: downtime, Role: first.Role}
	out.Objects.Attachments = f.madeLike(moves)
	stay := words.Pick(n, "stays on its", "stay on their")
	out.Title = fmt.Sprintf("%s %s %s under another %s", words.Count(n, object), stay, words.Plural(hosts, host), slot)
	out.Explanation = words.Say("{} is detached from {} and attached again: {} becomes {}.",
		words.Strong(first.Object.Called(snapshot.Before)), first.Host.Called(snapshot.Before),
		words.Code(first.Slot.String()), words.Code(first.Other.Slot.String()))
	if n > 1 {
		out.Explanation = out.Explanation.Then("The same happens to {} more.", words.Small(n-1))
	}
	out.Evidence = []words.Text{words.Say("Whatever the {} finds by {} will then be missing, or be another {}.", host, slot, object)}
	if isInline {
		out.Remedy = words.Say("If this is not what you mean, give each {} in {} a fixed {}.", object, block, slot)
	} else {
		out.Remedy = words.Say("If this is not what you mean, write down today's {} of each {} in a map, and take it from there in {}.",
			slot, object, block)
	}
	for _, a := range moves {
		out.Pairs = append(out.Pairs, reslottedPair(a))
		out.hits(a, a.Other)
	}
	f.explainAll(out)
	out.blame = blameSlot(first.Other)
	if !first.Via.Addr.Key.IsNone() && !isInline {
		out.Refactor = []string{first.Via.Resource.Address}
	}
	return out
}

func reslottedPair(a *attach.Attachment) Pair {
	return Pair{Object: a.Object.Address(), From: a.Slot.String(), To: a.Other.Slot.String()}
}
