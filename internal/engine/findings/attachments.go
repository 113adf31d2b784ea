package findings

import (
	"fmt"
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/attach"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// withFate returns the present attachments that meet a fate, by the block that makes them.
func (f *finder) withFate(fate attach.Fate) [][]*attach.Attachment {
	return group.By(group.Where(f.attachments[snapshot.Before], func(a *attach.Attachment) bool { return a.Fate == fate }), makerOf)
}

// maker is a block, in one of its roles.
type maker struct {
	block *snapshot.Block
	role  catalog.Role
}

func makerOf(a *attach.Attachment) maker { return maker{a.Via.Resource.Block, a.Role} }

// madeLike returns all attachments of the blocks that make the given ones, on either side.
func (f *finder) madeLike(some []*attach.Attachment) attach.Set {
	if f.byMaker == nil {
		f.byMaker = map[maker]*attach.Set{}
		for side, all := range f.attachments {
			for _, a := range all {
				if f.byMaker[makerOf(a)] == nil {
					f.byMaker[makerOf(a)] = &attach.Set{}
				}
				f.byMaker[makerOf(a)][side] = append(f.byMaker[makerOf(a)][side], a)
			}
		}
	}
	var out attach.Set
	have := map[maker]bool{}
	for _, a := range some {
		for _, b := range []*attach.Attachment{a, a.Other} {
			if b != nil && !have[makerOf(b)] {
				have[makerOf(b)] = true
				for side := range out {
					out[side] = append(out[side], f.byMaker[makerOf(b)][side]...)
				}
			}
		}
	}
	return out
}

// roleOf returns what the instances of a block attach, or "" if they are no attachment resources.
func (f *finder) roleOf(b *snapshot.Block) catalog.Role {
	if made := f.madeBy(b); len(made) > 0 {
		return made[0].Role
	}
	return ""
}

// madeBy returns the present attachments that the instances of a block stand for.
func (f *finder) madeBy(b *snapshot.Block) []*attach.Attachment {
	if f.byBlock == nil {
		f.byBlock = map[*snapshot.Block][]*attach.Attachment{}
		for _, a := range f.attachments[snapshot.Before] {
			if a.Via != a.Object.In && a.Via != a.Host.In {
				f.byBlock[a.Via.Resource.Block] = append(f.byBlock[a.Via.Resource.Block], a)
			}
		}
	}
	return f.byBlock[b]
}

// explainAll makes a finding about attachments the cause of what changes on their objects, and on the hosts that hold them inline.
func (f *finder) explainAll(finding *Finding) {
	for _, a := range finding.Objects.Attachments[snapshot.Before] {
		if a.Fate != attach.Moved && a.Fate != attach.Reslotted {
			continue
		}
		for _, in := range []*snapshot.Instance{a.Object.In, a.Via} {
			if in != nil && (in != a.Host.In || in.Stays()) {
				f.explained[in] = true
				finding.knockOn = append(finding.knockOn, in)
			}
		}
	}
}

// hits records the instances that some attachments involve.
func (f *Finding) hits(attachments ...*attach.Attachment) {
	for _, a := range attachments {
		for _, in := range []*snapshot.Instance{a.Object.In, a.Via, a.Host.In} {
			if in != nil {
				f.Instances = append(f.Instances, in)
			}
		}
	}
}

// hasOneHost reports whether the object is of a sort that leaves one host to go to another: a volume, address or interface.
func hasOneHost(a *attach.Attachment) bool { return a.Role.Order() <= catalog.AsInterface.Order() }

// takesSlot reports whether the object is of a sort that needs a device name, LUN or index to itself.
func takesSlot(a *attach.Attachment) bool {
	return a.Role == catalog.AsVolume || a.Role == catalog.AsInterface
}

func viaAddress(a *attach.Attachment) string { return a.Via.Address }

// viaLocal returns the type and name of what makes an attachment, which are the same in every module.
func viaLocal(a *attach.Attachment) string { return a.Via.Addr.Local() }

func objectNoun(a *attach.Attachment) string {
	if a.Object.In != nil && (a.Role == catalog.Generic || a.Role == catalog.AsSubnet) {
		return catalog.Noun(a.Object.In.Addr.Type)
	}
	return string(a.Role)
}

func hostNoun(a *attach.Attachment) string {
	if a.Host.In != nil && catalog.Noun(a.Host.In.Addr.Type) != "object" {
		return catalog.Noun(a.Host.In.Addr.Type)
	}
	return "host"
}

// untold notes the attached objects that may or may not stay where they are.
func (f *finder) untold() {
	for _, same := range group.By(slices.Concat(f.withFate(attach.Untold)...), viaLocal) {
		first := same[0]
		detail := words.Say("The links of {} are unknown until apply, and the plan does not hold enough to work them out.",
			words.Code(blockOf(first.Via)))
		if first.Other != nil && first.Other.Host.Link != nil {
			detail = detail.Then("They point into {}.", words.Code(first.Other.Host.Link.Block().Address))
		}
		detail = detail.Then("Read the expression, or apply the {} first with {} and upload the next plan.",
			words.Plural(2, hostNoun(first)), words.Code("-target"))
		n := len(same)
		title := fmt.Sprintf("This plan cannot tell whether %s %s", words.Count(n, objectNoun(first)), words.Pick(n, "moves", "move"))
		id := idOf("untold", group.Map(same, viaAddress)...)
		f.note(id, severity.Warning, title, detail).Origin = f.originOf(blameLink(first.Via, first.Host.Link))
		f.Unsettled += len(same)
	}
}

// unpairedAttachments notes the new attachments of which the plan does not tell an end. They could clash without a finding.
func (f *finder) unpairedAttachments() {
	isOpen := func(e attach.End) bool { return e.Untold() && e.Link != nil && e.Link.Scope.HasSeveral() }
	open := group.Where(f.attachments[snapshot.After], func(a *attach.Attachment) bool {
		isNew := a.Other == nil && a.Via.Action == snapshot.Create
		return hasOneHost(a) && isNew && !f.conflicting[a.Via] && (isOpen(a.Host) || isOpen(a.Object))
	})
	isReported := func(a *attach.Attachment) bool { return a.Fate == attach.Moved || a.Fate == attach.Untold }
	for _, same := range group.By(open, viaLocal) {
		first, end := same[0], same[0].Host
		if !isOpen(end) {
			end = first.Object
		}
		if slices.ContainsFunc(f.madeLike(same)[snapshot.Before], isReported) {
			continue
		}
		host := hostNoun(first)
		if first.Host.In == nil && first.Host.Link != nil {
			host = catalog.Noun(first.Host.Link.Block().Type)
		}
		title := fmt.Sprintf("This plan cannot tell which %s goes to which %s", objectNoun(first), host)
		n, target := len(same), words.Code(end.Link.Block().Address)
		detail := words.Say("{} of {} {} into {} at an instance that is unknown until apply, so clashes there may go unseen.",
			words.Count(n, "new link"), words.Code(blockOf(first.Via)), words.Pick(n, "points", "point"), target)
		id := idOf("unpaired", group.Map(same, viaAddress)...)
		f.note(id, severity.Info, title, detail).Origin = f.originOf(blameLink(first.Via, end.Link))
		f.Unsettled += len(same)
	}
}
