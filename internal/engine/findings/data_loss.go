package findings

import (
	"fmt"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/attach"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// dataLoss notes everything destroyed that holds data, whether or not that is intended.
func (f *finder) dataLoss() {
	lost := group.Where(f.snap.Instances, losesData)
	names := group.Map(lost, calledToday)
	noun := NounOf(lost)
	facts := group.Map(lost, fateOf)
	f.DataLost = lost
	for _, a := range f.attachments[snapshot.Before] {
		if a.Disk != nil && a.Fate == attach.Destroyed {
			f.DataLost = append(f.DataLost, a.Via)
			facts = append(facts, fateOf(a.Via)+"\n"+a.Slot.String())
			names = append(names, strings.TrimSpace("the disk "+a.DiskName())+" of "+identity.Called(a.Via, snapshot.Before))
			if len(lost) == 0 {
				noun = "volume"
			} else if noun != "volume" {
				noun = "object"
			}
		}
	}
	f.DataLost = group.Unique(f.DataLost)
	if n := len(names); n > 0 {
		title := fmt.Sprintf("This plan destroys %s that %s data", words.Count(n, noun), words.Pick(n, "holds", "hold"))
		id := idOf("data loss", facts...)
		note := f.note(id, severity.Danger, title, words.Say("{}.", words.Each(words.Code, names, 5)))
		note.Handle = f.handle(id) // No other note can fail a pipeline, so none can be accepted.
		note.Origin, note.Topic = f.originOf(whyDestroyed(f.DataLost[0])), OnDataLoss
	}
}
