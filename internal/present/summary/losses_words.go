package summary

import (
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
	"github.com/keyshift/keyshift/internal/present/changes"
	"github.com/keyshift/keyshift/internal/present/diff"
)

func sayOrder(roots []*snapshot.Instance) string {
	switch roots[0].Action {
	case snapshot.Replace:
		return words.Pick(len(roots), "It is destroyed first.", "Each is destroyed first.")
	case snapshot.ReplaceCreateFirst:
		return words.Pick(len(roots), "The new one is created first.", "The new ones are created first.")
	default:
		return ""
	}
}

// sayData goes on from "Its data is lost" with what is known of a way back.
func (t *teller) sayData(in *snapshot.Instance) string {
	switch {
	case !t.losesData[in]:
		return ""
	case in.Before.Get("deletion_protection") == value.True || in.Before.Get("deletion_protection_enabled") == value.True:
		return ", unless its deletion protection stops the apply"
	case in.Before.Get("skip_final_snapshot") == value.True:
		return ", and no final snapshot is taken"
	case in.Before.Get("final_snapshot_identifier").Text() != "" || in.Before.Get("final_snapshot") == value.True:
		return ", but for a final snapshot"
	default:
		return ""
	}
}

// sayCause says why some alike objects are destroyed.
func (t *teller) sayCause(roots []*snapshot.Instance) words.Text {
	first := roots[0]
	isForced := first.Action.Replaces() && !first.Tainted && (first.Reason == "" || first.Reason == "replace_because_cannot_update")
	switch {
	case isForced && len(first.ReplacePaths) > 0:
		return t.sayForced(roots)
	case isForced:
		if edits := changes.Shared(first).Edits(); len(edits) > 0 {
			opening := words.Pick(len(roots), "Its changes:", "Those of the first:")
			return words.Say("The plan does not say which change forces it. {} {}.", opening, sayEdits(edits))
		}
		return words.Say("The plan gives no reason.")
	case first.Reason == "replace_by_triggers":
		return t.sayTrigger(first)
	}
	plain := *first
	plain.Tainted = first.Tainted && first.Action.Replaces() // What goes anyway does not go for that.
	why := changes.Why(&plain)
	if why == nil {
		return words.Say("The plan gives no reason.")
	}
	for i := 0; i < len(why) && len(roots) > 1; i++ {
		if why[i].Style != words.AsCode {
			why[i].Text = ofEach.Replace(why[i].Text)
		}
	}
	return why
}

// ofEach turns what changes.Why says of one instance into what holds for several.
var ofEach = strings.NewReplacer("It is ", "Each is ", "It was ", "Each was ", "Its ", "For each, its ")

func forcingEdits(in *snapshot.Instance) []diff.Edit {
	// Positions do not count, since the elements are aligned by content.
	paths := group.Map(group.By(in.ReplacePaths, value.Path.Pattern), func(alike []value.Path) value.Path { return alike[0] })
	return group.Where(changes.Shared(in).Edits(), func(e diff.Edit) bool {
		own := e.Paths[1].Pattern() + "."
		return slices.ContainsFunc(paths, func(path value.Path) bool {
			forcing := path.Pattern() + "."
			isOnTheWay := e.Paths[1] == nil || strings.HasPrefix(own, forcing) || strings.HasPrefix(forcing, own)
			return len(path) > 0 && path[0].Name == e.Top() && isOnTheWay
		})
	})
}

// sayForced names the values that are known to differ, or else says where the unknown ones come from.
func (t *teller) sayForced(roots []*snapshot.Instance) words.Text {
	first := roots[0]
	all := forcingEdits(first)
	known := group.Where(all, func(e diff.Edit) bool { return !e.After.IsUnknown() })
	if len(known) > 0 {
		values := valuesOf(all)
		isShared := group.All(roots[1:], func(in *snapshot.Instance) bool { return valuesOf(forcingEdits(in)) == values })
		if !isShared {
			paths := slices.Concat(group.Map(roots, func(in *snapshot.Instance) []value.Path { return in.ReplacePaths })...)
			attributes := words.Each(words.Code, group.Distinct(paths, value.Path.Pattern), mostNamed)
			return words.Say("A change of {} forces replacement. For {}: {}.", attributes, words.Strong(called(first)), sayEdits(known))
		}
		return words.Say("{} forces replacement.", sayEdits(known))
	}
	for _, path := range first.ReplacePaths {
		attribute := words.Code(path.Pattern())
		switch from := t.supplier(first, path); {
		case from == nil:
		case from.Action == snapshot.Read:
			return words.Say("{} forces replacement only because it is not known yet: "+
				"it comes from {}, whose read is put off until apply{}.", attribute, words.Code(blockOf(from)), t.sayWaiting(from))
		case from.Action == snapshot.Update:
			return words.Say("{} forces replacement because it is not known yet: it comes from {}, which is updated.",
				attribute, words.Code(blockOf(from)))
		case len(roots) == 1:
			target := words.Clip(identity.Called(from, snapshot.After), longestName)
			return words.Say("{} comes to point at {}, which forces replacement.", attribute, words.Strong(target))
		default:
			return words.Say("{} comes to point at another {}, which forces replacement.", attribute, nounOf(from))
		}
	}
	if len(all) > 0 {
		attributes := words.Each(words.Code, group.Distinct(first.ReplacePaths, value.Path.Pattern), mostNamed)
		return words.Say("{} is known only after apply, which forces replacement.", attributes)
	}
	return changes.Why(first)
}

// sayWaiting goes on with why a data source is read so late.
func (t *teller) sayWaiting(read *snapshot.Instance) words.Text {
	if blocks := t.changingDependencies(read); len(blocks) > 0 {
		verb := words.Pick(len(blocks), "changes", "change")
		return words.Say(" since it depends on {}, which {}", words.Each(words.Code, blocks, mostNamed), verb)
	}
	return nil
}

func (t *teller) sayTrigger(in *snapshot.Instance) words.Text {
	text := words.Say("A trigger forces replacement: something in {} changes.", words.Code("replace_triggered_by"))
	_, block := t.Snapshot.Sources.BlockOf(in.Addr.Resource)
	if triggers := code.Argument(code.Nested(block, "lifecycle"), "replace_triggered_by"); triggers != nil && !t.Sources.AreOthers() {
		return text.Then("That is {}.", words.Code(words.Clip(t.Snapshot.Sources.Quote(triggers.Range()), 2*longestValue)))
	}
	if blocks := t.changingDependencies(in); len(blocks) > 0 {
		verb := words.Pick(len(blocks), "changes", "change")
		return text.Then("Of what it depends on, {} {}.", words.Each(words.Code, blocks, mostNamed), verb)
	}
	return text
}

// participles are by snapshot.Action.String.
var participles = map[string]string{"destroy": "destroyed", "replace": "rebuilt", "update": "updated"}

// sayFollowers says what changes only for the sake of the roots.
func (t *teller) sayFollowers(roots int, followers []*snapshot.Instance) words.Text {
	text := words.Say("With {}:", words.Pick(roots, "it", "them"))
	for _, same := range group.By(followers, func(in *snapshot.Instance) string { return in.Action.String() }) {
		text = text.Then("{} {} {}", census(same, mostNamed), words.IsAre(len(same)), participles[same[0].Action.String()])
		if things := group.Where(same, isThing); len(things) > 0 {
			text = text.Then("({})", names(things, mostListed))
		}
		text = words.Say("{}.", text)
	}
	if lost := t.withDataLost(followers); len(lost) > 0 {
		text = text.Then("The data in {} is lost.", names(lost, mostListed))
	}
	return text
}
