package summary

import (
	"cmp"
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/present/changes"
	"github.com/keyshift/keyshift/internal/present/diff"
)

// fewLines is how many lines a section may have before unlike edits are folded together.
const fewLines = 10

// update is an instance with what its edits are folded by.
// It keeps no diff, since those of all instances together could take far more memory than the plan.
type update struct {
	*snapshot.Instance
	paths, values, tops string // each is equal for updates that are alike in it
	isTagsOnly          bool
	said                *saidEdits // nil until a line needs it, but for the first few
}

// saidEdits is what a line tells of an instance's edits.
type saidEdits struct {
	text        words.Text
	paths, tops []string
}

func saidOf(edits []diff.Edit) *saidEdits {
	return &saidEdits{sayEdits(edits), group.Distinct(edits, pathOf), group.Distinct(edits, diff.Edit.Top)}
}

// updatesOf puts the first few into words at once, so that a plan of a few large values compares each only once.
func updatesOf(instances []*snapshot.Instance) []update {
	updates := make([]update, len(instances))
	for i, in := range instances {
		edits := editsOf(in)
		updates[i] = updateOf(in, edits)
		if i < fewLines {
			updates[i].said = saidOf(edits)
		}
	}
	return updates
}

func updateOf(in *snapshot.Instance, edits []diff.Edit) update {
	return update{
		Instance:   in,
		paths:      diff.Key(group.Distinct(edits, pathOf)...),
		values:     valuesOf(edits),
		tops:       diff.Key(group.Distinct(edits, diff.Edit.Top)...),
		isTagsOnly: len(edits) > 0 && group.All(edits, changes.IsTag),
	}
}

// editsOf returns an instance's edits, those of tags last.
func editsOf(in *snapshot.Instance) []diff.Edit {
	edits := changes.Shared(in).Edits()
	return slices.Concat(group.Where(edits, func(e diff.Edit) bool { return !changes.IsTag(e) }), group.Where(edits, changes.IsTag))
}

func pathOf(e diff.Edit) string { return e.Path }

// edits folds the updates by what they change, across resources and modules.
func (t *teller) edits() Section {
	var folds [][]update
	for _, alike := range group.By(updatesOf(t.uncounted(snapshot.Update)), func(u update) string { return u.paths }) {
		folds = append(folds, byValues(alike)...)
	}
	if len(folds) > fewLines {
		isSmall := func(fold []update) bool { return len(fold) < mostNamed }
		small := slices.Concat(group.Where(folds, isSmall)...)
		folds = append(slices.DeleteFunc(folds, isSmall), group.By(small, func(u update) string { return u.tops })...)
	}
	slices.SortStableFunc(folds, func(a, b []update) int { return cmp.Or(tagsLast(a)-tagsLast(b), len(b)-len(a)) })
	section := Section{Key: "edited", Title: "Other changes", Lines: group.Map(folds, t.editLine)}
	if len(folds) == 1 && len(folds[0]) > 1 && isOneEdit(folds[0]) {
		section.About = "From one edit."
	}
	return section
}

func tagsLast(fold []update) int {
	if fold[0].isTagsOnly {
		return 1
	}
	return 0
}

// byValues parts the updates of the same attributes by their values, so that an exception does not hide behind the rule.
// Where there are many values, the rare ones stay together.
func byValues(alike []update) [][]update {
	const fewValues = 4
	same := group.By(alike, func(u update) string { return u.values })
	if len(same) <= fewValues {
		return same
	}
	isRare := func(fold []update) bool { return len(fold)*fewValues < len(alike) }
	rare := slices.Concat(group.Where(same, isRare)...)
	return append(slices.DeleteFunc(same, isRare), rare)
}

func isOneEdit(fold []update) bool {
	return group.All(fold, func(u update) bool { return u.values == fold[0].values })
}

func (t *teller) editLine(fold []update) *Line {
	first := fold[0]
	l := &Line{Tag: "Updated", Tone: "update", Instances: group.Map(fold, func(u update) *snapshot.Instance { return u.Instance })}
	if first.isTagsOnly {
		l.Tag, l.Tone = "Tags only", "info"
	}
	objects := census(l.Instances, mostNamed)
	if len(group.Distinct(l.Instances, nounOf)) > 1 {
		objects = words.Count(len(fold), "resource") + ": " + objects
	}
	if first.said == nil {
		first.said = saidOf(editsOf(first.Instance))
	}
	text := first.said.text
	switch {
	case len(first.said.paths) == 0:
		text = words.Say("Only values that the provider sets, or how they are marked, change")
	case !isOneEdit(fold):
		attributes := first.said.paths
		if !group.All(fold, func(u update) bool { return u.paths == first.paths }) {
			attributes = first.said.tops
		}
		l.Texts = []words.Text{words.Say("{} {} on {}, not all in the same way. For {}: {}.", words.Each(words.Code, attributes, mostNamed),
			words.Pick(len(attributes), "changes", "change"), objects, words.Strong(called(first.Instance)), text)}
		l.Address = addressOf(l.Instances)
		return l
	}
	if len(fold) <= mostNamed {
		l.Subject, l.Address, l.Texts = names(l.Instances, mostNamed), addressOf(l.Instances), []words.Text{text}
	} else {
		l.Texts = []words.Text{words.Say("{} on {}", text, objects)}
	}
	if len(group.Distinct(l.Instances, blockOf)) == 1 {
		l.At = t.locationOf(first.Instance, first.said.tops...)
	}
	return l
}
