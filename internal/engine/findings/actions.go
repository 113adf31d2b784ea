package findings

import (
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// actions notes the provider actions, such as stopping a server, which no count of the plan shows.
func (f *finder) actions() {
	const mostListed = 20
	title := "This plan runs " + words.Count(len(f.snap.Invocations), "action")
	if len(f.snap.Invocations) == 0 {
		title = "This plan puts off " + words.Count(len(f.snap.DeferredInvocations), "action")
	}
	if detail := SayActions(f.snap, mostListed); detail != nil {
		id := idOf("actions", slices.Concat(f.snap.Invocations, f.snap.DeferredInvocations)...)
		f.note(id, severity.Warning, title, detail).Topic = OnActions
	}
}

// SayActions names the provider actions that a plan runs or puts off. It is nil if there are none.
func SayActions(s *snapshot.Snapshot, mostListed int) words.Text {
	var text words.Text
	if len(s.Invocations) > 0 {
		runs := words.Each(words.Code, group.Unique(s.Invocations), mostListed)
		text = words.Say("Applying this plan runs {}. What an action does is in none of the counts.", runs)
	}
	if deferred := group.Unique(s.DeferredInvocations); len(deferred) > 0 {
		text = text.Then("{} {} put off to a later plan.", words.Each(words.Code, deferred, mostListed), words.IsAre(len(deferred)))
	}
	return text
}
