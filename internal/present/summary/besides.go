package summary

import (
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/model/equal"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/present/changes"
	"github.com/keyshift/keyshift/internal/present/diff"
)

// besides has a line for each sort of thing that is none of the three counts.
func (t *teller) besides() Section {
	lines := []*Line{
		t.noteLine(findings.OnActions, "Actions", "actions"),
		t.noteLine(findings.OnChecks, "Checks", "checks"),
		t.instancesLine("Unknown", "unknown", isUnrecognized, sayUnrecognized),
		t.instancesLine("Forgotten", "forget", isForgotten, sayForgotten),
		t.instancesLine("Imported", "import", isImported, t.sayImported),
		t.instancesLine("Moved", "move", isMoved, sayMoved),
		t.instancesLine("Read", "read", isReadLate, sayReadLate),
		t.instancesLine("Dropped", "none", isNoLongerRead, sayNoLongerRead),
		t.deferred(),
		t.drift(),
		t.outputs(),
	}
	return Section{Key: "also", Title: "Also in this plan", Lines: group.Where(lines, func(l *Line) bool { return l != nil })}
}

// noteLine repeats the note on a topic, and leads to a part of the Changes tab. It is nil if there is no such note.
func (t *teller) noteLine(topic findings.Topic, tag, part string) *Line {
	n := t.NoteOn(topic)
	if n == nil {
		return nil
	}
	return &Line{Tag: tag, Tone: "warning", Texts: []words.Text{words.Say("{}. {}", n.Title, n.Detail)}, Elsewhere: part}
}

// instancesLine tells of the instances that pass a test. It is nil if none does.
func (t *teller) instancesLine(tag, tone string, test func(*snapshot.Instance) bool, say func([]*snapshot.Instance) words.Text) *Line {
	all := group.Where(t.Snapshot.Instances, test)
	if len(all) == 0 {
		return nil
	}
	return &Line{Key: "-" + strings.ToLower(tag), Tag: tag, Tone: tone, Texts: []words.Text{say(all)}, Instances: all}
}

func isUnrecognized(in *snapshot.Instance) bool { return in.Action == snapshot.Unrecognized }
func isForgotten(in *snapshot.Instance) bool    { return in.Action.Forgets() }
func isImported(in *snapshot.Instance) bool     { return in.Importing }
func isMoved(in *snapshot.Instance) bool        { return in.Previous != nil }
func isReadLate(in *snapshot.Instance) bool {
	return in.Action == snapshot.Read || in.Action == snapshot.Open
}
func isNoLongerRead(in *snapshot.Instance) bool { return !in.Managed() && in.Action.Destroys() }

func sayUnrecognized(all []*snapshot.Instance) words.Text {
	return words.Say("Keyshift does not know what the plan does to {}.", names(all, mostNamed))
}

func sayForgotten(all []*snapshot.Instance) words.Text {
	n := len(all)
	text := words.Say("{} {} the state, and {} not destroyed.", names(all, mostNamed), words.Pick(n, "leaves", "leave"), words.IsAre(n))
	if anew := len(group.Where(all, func(in *snapshot.Instance) bool { return in.Action.Creates() })); anew > 0 {
		objects := words.Capital(words.Few(anew, "new object"))
		text = text.Then("{} {} created in {} place.", objects, words.IsAre(anew), words.Pick(n, "its", "their"))
	}
	return text
}

func (t *teller) sayImported(all []*snapshot.Instance) words.Text {
	return words.Say("{} {} under {}'s control: {}.",
		census(all, mostNamed), words.Pick(len(all), "comes", "come"), t.Snapshot.Tool(), names(all, mostNamed))
}

func sayMoved(all []*snapshot.Instance) words.Text {
	from, to := words.Clip(all[0].Previous.Typed(), 2*longestName), words.Clip(all[0].Addr.Typed(), 2*longestName)
	example := words.Say("{} → {}", words.Code(from), words.Code(to))
	if len(all) == 1 {
		return example
	}
	return words.Say("{} get another address, such as {}.", census(all, mostNamed), example)
}

func sayReadLate(all []*snapshot.Instance) words.Text {
	blocks := group.Distinct(all, blockOf)
	return words.Say("{} {} read only during the apply.", words.Each(words.Code, blocks, mostNamed), words.IsAre(len(blocks)))
}

func sayNoLongerRead(all []*snapshot.Instance) words.Text {
	return words.Say("{} will no longer be read.", words.Each(words.Code, group.Distinct(all, blockOf), mostNamed))
}

func (t *teller) deferred() *Line {
	blocks := group.Distinct(t.Snapshot.Deferred, blockOf)
	if len(blocks) == 0 {
		return nil
	}
	text := words.Say("{} {} put off to a later plan.", words.Each(words.Code, blocks, mostNamed), words.IsAre(len(blocks)))
	return &Line{Tag: "Put off", Tone: "warning", Texts: []words.Text{text}, Elsewhere: string(changes.Deferred)}
}

// drifted leaves out the objects in which a refresh has only filled in empty values, as it does for most new ones.
func (t *teller) drifted() []*snapshot.Instance {
	return group.Where(t.Snapshot.Drift, func(in *snapshot.Instance) bool {
		differs := in.Action != snapshot.Update
		equal.Compare(in.Schema(), in.Before, in.After, equal.Options{}, func(equal.Difference) { differs = true })
		return differs
	})
}

func (t *teller) drift() *Line {
	var text words.Text
	for _, same := range group.By(t.drifted(), func(in *snapshot.Instance) snapshot.Action { return in.Action }) {
		happened := "changed outside " + t.Snapshot.Tool()
		switch {
		case !same[0].Exists(snapshot.After):
			happened = words.Pick(len(same), "was", "were") + " deleted outside " + t.Snapshot.Tool()
		case same[0].Action == snapshot.NoOp:
			happened = words.Pick(len(same), "has", "have") + " another address"
		}
		text = text.Then("{} {}: {}.", census(same, mostNamed), happened, names(same, mostNamed))
		if len(same) > mostListed {
			continue
		}
		edits := slices.Concat(group.Map(same, func(in *snapshot.Instance) []diff.Edit { return changes.Shared(in).Edits() })...)
		if len(edits) > 0 {
			text = text.Then("That is in {}.", words.Each(words.Code, group.Distinct(edits, diff.Edit.Top), mostNamed))
		}
	}
	if text == nil {
		return nil
	}
	return &Line{Tag: "Drift", Tone: "unknown", Texts: []words.Text{text}, Elsewhere: string(changes.Drift)}
}

func (t *teller) outputs() *Line {
	var text words.Text
	actionOf := func(o *snapshot.Output) snapshot.Action { return snapshot.ActionOf(o.Actions) }
	for _, same := range group.By(t.Snapshot.ChangedOutputs(), actionOf) {
		label := "Changed"
		switch actionOf(same[0]) {
		case snapshot.Create:
			label = "New"
		case snapshot.Delete:
			label = "Removed"
		}
		outputs := group.Map(same, func(o *snapshot.Output) string { return o.Name })
		text = text.Then("{}: {}.", label, words.Each(words.Code, outputs, mostListed))
	}
	if text == nil {
		return nil
	}
	return &Line{Tag: "Outputs", Tone: "none", Texts: []words.Text{text}, Elsewhere: "outputs"}
}
