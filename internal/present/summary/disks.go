package summary

import (
	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/attach"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// droppedDisks tells of the inline disks that an update of their host deletes. Terraform counts no destroy for them.
func (t *teller) droppedDisks() []*Line {
	dropped := group.Where(t.Attachments[snapshot.Before], func(a *attach.Attachment) bool {
		return a.Disk != nil && a.Fate == attach.Destroyed && a.Via.Stays()
	})
	byBlock := group.By(dropped, func(a *attach.Attachment) string { return blockOf(a.Via) })
	return group.Map(byBlock, func(same []*attach.Attachment) *Line {
		hosts := group.Distinct(same, func(a *attach.Attachment) *snapshot.Instance { return a.Via })
		n := len(same)
		text := words.Say("The update deletes {} with {} data: {}.", words.Count(n, "inline disk"), words.Pick(n, "its", "their"),
			words.Each(words.Strong, group.Distinct(same, (*attach.Attachment).DiskName), mostListed))
		return &Line{
			Tag: "Loses data", Tone: "destroy", Subject: names(hosts, mostListed), Address: addressOf(hosts),
			Texts: []words.Text{text}, Instances: hosts,
		}
	})
}
