package findings

import (
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/attach"
	"github.com/keyshift/keyshift/internal/model/severity"
)

// history reports the objects that changed their host or slot between two states.
func (f *finder) history() {
	for _, moves := range f.attachmentsLike(attach.Moved) {
		f.add(f.describeHistory(Rewired, "host", moves, movedPair))
	}
	for _, moves := range f.attachmentsLike(attach.Reslotted) {
		f.add(f.describeHistory(Reslotted, "slot", moves, reslottedPair))
	}
	f.sort()
}

// attachmentsLike returns the present attachments that meet a fate, by their role and the name of what makes them.
func (f *finder) attachmentsLike(fate attach.Fate) [][]*attach.Attachment {
	return group.By(slices.Concat(f.withFate(fate)...), func(a *attach.Attachment) [2]string {
		return [2]string{string(a.Role), viaLocal(a)}
	})
}

func (f *finder) describeHistory(kind Kind, place string, moves []*attach.Attachment, pairOf func(*attach.Attachment) Pair) *Finding {
	n, role := len(moves), moves[0].Role
	out := &Finding{
		Kind:        kind,
		Severity:    severity.Warning,
		Title:       words.Count(n, string(role)) + " changed " + place,
		Explanation: words.Say("The same {} on another {} in the second state.", words.Pick(n, "object is", "objects are"), place),
		Evidence:    []words.Text{words.Say("Both states hold the ids: nothing is inferred.")},
		Remedy:      words.Say("If that was not meant, attach them as they were, and check what was written to them since."),
		Pairs:       group.Map(moves, pairOf),
		Role:        role,
		Objects:     Objects{Attachments: f.madeLike(moves)},
		harm:        downtime,
	}
	if kind == Rewired {
		out.Severity, out.harm = stakesOfMoving(role)
	}
	for _, a := range moves {
		out.hits(a, a.Other)
	}
	return out
}
