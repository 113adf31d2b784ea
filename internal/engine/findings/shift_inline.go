package findings

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/engine/shift"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// inlineShifts reports blocks that slide inside an instance, unless they are attachments that have a finding already.
func (f *finder) inlineShifts() {
	var found []*shift.Inline
	for _, in := range f.snap.Instances {
		if shift.IsAltered(in) && !f.accountedFor(in) {
			found = append(found, shift.Within(in)...)
		}
	}
	for _, same := range group.By(found, func(s *shift.Inline) string { return s.In.Addr.Local() + s.Path.Pattern() }) {
		f.add(f.describeInline(same))
	}
}

func editOfBlocks(blocks []shift.Block) (edit shift.Edit) {
	for _, b := range blocks {
		if b.Slots[snapshot.After] == "" {
			edit.Removed = append(edit.Removed, b.Name)
		} else if b.Slots[snapshot.Before] == "" {
			edit.Inserted = append(edit.Inserted, b.Name)
		}
	}
	return edit
}

func (f *finder) describeInline(all []*shift.Inline) *Finding {
	lead, noun := all[0], "rule"
	if lead.Disks {
		noun = "disk"
	}
	out := &Finding{Kind: Shift, Objects: Objects{Inline: lead}}
	out.blame = blameAttribute(lead.In, addr.Join(lead.Path.Pattern(), lead.Slot), lead.Path.Pattern())
	weighInline(out, lead)

	passing, slot := group.Where(lead.Blocks, shift.Block.Passes), slotName(lead)
	out.Title = fmt.Sprintf("%s %s to another %s inside %s", words.Count(len(passing), noun), words.Pick(len(passing), "slides", "slide"),
		slotNoun(slot), identity.Called(lead.In, snapshot.Before))
	out.Threat = fmt.Sprintf("slide %s to another %s", words.Count(len(passing), noun), slotNoun(slot))
	if edit := editOfBlocks(lead.Blocks); len(edit.Removed)+len(edit.Inserted) > 0 {
		out.Explanation = tellEdit(edit)
	}
	out.Explanation = out.Explanation.Then("Among the {} blocks, {} goes from {} {} to {}.", words.Code(lead.Path.String()),
		words.Strong(passing[0].Name), words.Code(slot), passing[0].Slots[0], passing[0].Slots[1])
	if len(all) > 1 {
		out.Explanation = out.Explanation.Then("The same happens in {}.", words.Count(len(all)-1, "more instance"))
	}
	out.Remedy = words.Say("Give each {} a fixed {} in your list or map, instead of computing it from the position.",
		noun, words.Code(slot))
	if lead.Slot == "" {
		out.Remedy = words.Say(
			"Add and remove only at the end of the list, or give each {} a resource of its own if the provider has one.", noun)
	}
	for _, s := range all {
		at := func(slot string) string { return fmt.Sprintf("%s.%s[%s=%s]", s.In.Address, s.Path, slotName(s), slot) }
		for _, b := range s.Blocks {
			if b.Passes() {
				out.Pairs = append(out.Pairs, Pair{Object: s.In.Address, From: at(b.Slots[0]), To: at(b.Slots[1])})
			} else if b.Slots[snapshot.After] == "" {
				out.facts = append(out.facts, at(b.Slots[snapshot.Before])+" is dropped")
			}
		}
	}
	f.claim(out, group.Distinct(all, func(s *shift.Inline) *snapshot.Instance { return s.In }))
	return out
}

// weighInline says what is at stake when blocks slide.
func weighInline(out *Finding, s *shift.Inline) {
	out.Severity, out.harm = severity.Warning, downtime
	var evidence words.Text
	switch {
	case s.Disks:
		out.Severity, out.harm = severity.Danger, data
		evidence = words.Say("Data is at stake, whether or not the plan destroys anything: a provider knows an inline disk by its slot, " +
			"so it may detach, resize or drop the disk that is there now.")
	case s.Slot != "":
		evidence = words.Say("Rules are applied in the order of their {}, so check that the new order is the one you mean.",
			words.Code(slotName(s)))
	case s.KeepsIDs:
		evidence = words.Say("The rules have no priority, and each place keeps its id. " +
			"So whatever knows a rule by its id will find another.")
	default:
		out.Severity, out.harm = severity.Info, labels
		evidence = words.Say("The rules have no priority, so the plan shows each later one as rewritten. " +
			"A provider that updates them one by one passes through states that you did not write.")
	}
	out.Evidence = []words.Text{evidence}
}

// slotName returns the attribute that holds a block's slot, without the way to it.
func slotName(s *shift.Inline) string {
	return cmp.Or(s.Slot[strings.LastIndexByte(s.Slot, '.')+1:], "position")
}

// slotWords spells out the short words in the names of slots.
var slotWords = map[string]string{"lun": "LUN", "no": "number"}

// slotNoun turns the attribute that holds a slot into words.
func slotNoun(attribute string) string {
	parts := group.Map(strings.Split(attribute, "_"), func(word string) string { return cmp.Or(slotWords[word], word) })
	return strings.Join(parts, " ")
}
