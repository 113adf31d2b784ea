package summary

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
	"github.com/keyshift/keyshift/internal/present/changes"
	"github.com/keyshift/keyshift/internal/present/diff"
)

// Losses is the key of the section with all that is destroyed.
const Losses = "destroyed"

// story is an object that is destroyed for a reason of its own, with all that changes only because of that.
type story struct {
	root      *snapshot.Instance
	followers []*snapshot.Instance
	finding   *findings.Finding // that explains it, or nil
}

func isDestroyed(in *snapshot.Instance) bool { return in.Managed() && in.Action.Destroys() }

// stories follows each destroyed object back to its root cause.
func (t *teller) stories() []*story {
	destroyed := group.Where(t.Snapshot.Instances, isDestroyed)
	of := make(map[*snapshot.Instance]*story, len(destroyed))
	var all []*story
	for _, in := range destroyed {
		var chain []*snapshot.Instance
		at, seen := in, map[*snapshot.Instance]bool{}
		for of[at] == nil {
			parent := t.parentOf(at)
			if seen[at] = true; parent == nil || seen[parent] || !isDestroyed(parent) {
				of[at] = &story{root: at}
				all = append(all, of[at])
				break
			}
			chain, at = append(chain, at), parent
		}
		for _, follower := range chain {
			of[follower], of[at].followers = of[at], append(of[at].followers, follower)
		}
	}
	for _, in := range t.Snapshot.Instances {
		if s := of[t.onlyFollows(in, len(destroyed) > 0)]; s != nil {
			s.followers = append(s.followers, in)
		}
	}
	for _, f := range slices.Backward(t.Findings) {
		for _, in := range f.Instances {
			if s := of[in]; s != nil && s.root == in && f.Kind.IsAccident() && f.Kind != findings.Conflict {
				s.finding = f
			}
		}
	}
	return all
}

// onlyFollows returns a replaced instance if an update does nothing but take on the new values of such.
func (t *teller) onlyFollows(in *snapshot.Instance, isWorthAsking bool) (parent *snapshot.Instance) {
	if !isWorthAsking || in.Action != snapshot.Update || !in.After.HasUnknown() {
		return nil
	}
	for _, e := range changes.Shared(in).Edits() {
		if !e.After.IsUnknown() {
			return nil
		}
		if parent = t.supplier(in, e.Paths[1]); parent == nil || !parent.Action.Replaces() || t.isRepointed(in, e.Paths[1], parent) {
			return nil
		}
	}
	return parent
}

// alike is equal for stories that one line can tell.
func (t *teller) alike(s *story) string {
	in := s.root
	if in.Reason == "delete_because_no_module" && len(in.Addr.Module) > 0 {
		return fmt.Sprintf("%p %s", s.finding, in.Addr.Module[:1].Call())
	}
	if s.finding != nil {
		return fmt.Sprintf("%p %s %d %s", s.finding, blockOf(in), in.Action, t.sayData(in))
	}
	where := typeOf(in)
	if in.Reason == "replace_by_triggers" || in.Action == snapshot.Delete && in.Reason != "delete_because_no_resource_config" {
		where = blockOf(in)
	}
	suppliers := group.Map(in.ReplacePaths, func(path value.Path) string {
		if from := t.supplier(in, path); from != nil {
			return fmt.Sprint(path.Pattern(), blockOf(from), from.Action)
		}
		return fmt.Sprint(path.Pattern(), in.After.At(path).HasUnknown())
	})
	return fmt.Sprint([]any{where, int(in.Action), in.Reason, in.Deposed != "", in.Tainted && in.Action.Replaces(), suppliers, t.sayData(in)})
}

func (t *teller) losses() Section {
	section := Section{Key: Losses, Title: "Destroyed or rebuilt"}
	if n := t.NoteOn(findings.OnDataLoss); n != nil {
		section.About, section.ID = n.Title+".", n.ID
	}
	section.Lines = group.Map(group.By(t.stories(), t.alike), t.lossLine)
	section.Lines = append(section.Lines, t.droppedDisks()...)
	weight := func(l *Line) []int {
		lost := group.Where(l.Instances, func(in *snapshot.Instance) bool { return t.losesData[in] })
		things := group.Where(l.Instances, func(in *snapshot.Instance) bool { return !catalog.Attaches(typeOf(in)) })
		return []int{len(lost), len(things)}
	}
	weights := map[*Line][]int{}
	for _, l := range section.Lines {
		weights[l] = weight(l)
	}
	slices.SortStableFunc(section.Lines, func(a, b *Line) int { return slices.Compare(weights[b], weights[a]) })
	return section
}

func (t *teller) lossLine(same []*story) *Line {
	roots := group.Map(same, func(s *story) *snapshot.Instance { return s.root })
	followers := slices.Concat(group.Map(same, func(s *story) []*snapshot.Instance { return s.followers })...)
	slices.SortStableFunc(roots, t.dataFirst)
	slices.SortStableFunc(followers, t.dataFirst)
	first := roots[0]
	l := &Line{Tag: "Destroyed", Tone: "destroy", Subject: names(roots, mostListed), Address: addressOf(roots), Instances: slices.Concat(roots, followers)}
	if first.Action.Replaces() {
		l.Tag, l.Tone = "Rebuilt", "replace"
	}
	if slices.ContainsFunc(l.Instances, func(in *snapshot.Instance) bool { return t.losesData[in] }) {
		l.Tag, l.Tone = "Loses data", "danger"
	}
	isAttachment := func(in *snapshot.Instance) bool { return isDestroyed(in) && catalog.Attaches(typeOf(in)) }
	l.HasUnnamed = len(l.Destroyed()) > mostListed+1 || slices.ContainsFunc(followers, isAttachment)
	l.At = t.locationOf(first, group.Map(first.ReplacePaths, value.Path.Pattern)...)
	text := t.sayCause(roots)
	if l.Address == "" {
		l.Address = first.Addr.Module[:1].Call()
		text = words.Say("{} go with their module, which is no longer in the configuration.", census(roots, mostNamed))
	}
	if order := sayOrder(roots); order != "" {
		text = text.Then(order)
	}
	if lost := group.Where(roots, func(in *snapshot.Instance) bool { return t.losesData[in] }); len(lost) == len(roots) {
		text = text.Then("{} data is lost{}.", words.Pick(len(roots), "Its", "Their"), t.sayData(first))
	} else if len(lost) > 0 {
		text = text.Then("The data in {} is lost.", names(lost, mostListed))
	}
	if f := same[0].finding; f != nil {
		text = text.Then("{} says why.", words.Pick(len(t.Findings), "The finding", "Finding "+words.Number(slices.Index(t.Findings, f)+1)))
	}
	l.Texts = []words.Text{text}
	if len(followers) > 0 {
		l.Texts = append(l.Texts, t.sayFollowers(len(roots), followers))
	}
	return l
}

func (t *teller) dataFirst(a, b *snapshot.Instance) int {
	rank := func(in *snapshot.Instance) int {
		return slices.Index([]bool{t.losesData[in], !catalog.Attaches(typeOf(in)), true}, true)
	}
	return cmp.Or(rank(a)-rank(b), a.Seq-b.Seq)
}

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
			return words.Say("The plan does not say which change forces it. {} {}.", words.Pick(len(roots), "Its changes:", "Those of the first:"), sayEdits(edits))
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
			attributes := group.Distinct(paths, value.Path.Pattern)
			return words.Say("A change of {} forces replacement. For {}: {}.", words.Each(words.Code, attributes, mostNamed), words.Strong(called(first)), sayEdits(known))
		}
		return words.Say("{} forces replacement.", sayEdits(known))
	}
	for _, path := range first.ReplacePaths {
		attribute := words.Code(path.Pattern())
		switch from := t.supplier(first, path); {
		case from == nil:
		case from.Action == snapshot.Read:
			return words.Say("{} forces replacement only because it is not known yet: it comes from {}, whose read is put off until apply{}.", attribute, words.Code(blockOf(from)), t.sayWaiting(from))
		case from.Action == snapshot.Update:
			return words.Say("{} forces replacement because it is not known yet: it comes from {}, which is updated.", attribute, words.Code(blockOf(from)))
		case len(roots) == 1:
			return words.Say("{} comes to point at {}, which forces replacement.", attribute, words.Strong(words.Clip(identity.Called(from, snapshot.After), longestName)))
		default:
			return words.Say("{} comes to point at another {}, which forces replacement.", attribute, nounOf(from))
		}
	}
	if len(all) > 0 {
		return words.Say("{} is known only after apply, which forces replacement.", words.Each(words.Code, group.Distinct(first.ReplacePaths, value.Path.Pattern), mostNamed))
	}
	return changes.Why(first)
}

// sayWaiting goes on with why a data source is read so late.
func (t *teller) sayWaiting(read *snapshot.Instance) words.Text {
	if blocks := t.changingDependencies(read); len(blocks) > 0 {
		return words.Say(" since it depends on {}, which {}", words.Each(words.Code, blocks, mostNamed), words.Pick(len(blocks), "changes", "change"))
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
		return text.Then("Of what it depends on, {} {}.", words.Each(words.Code, blocks, mostNamed), words.Pick(len(blocks), "changes", "change"))
	}
	return text
}

// sayFollowers says what changes only for the sake of the roots.
func (t *teller) sayFollowers(roots int, followers []*snapshot.Instance) words.Text {
	text := words.Say("With {}:", words.Pick(roots, "it", "them"))
	for _, same := range group.By(followers, func(in *snapshot.Instance) string { return in.Action.String() }) {
		verb := map[string]string{"destroy": "destroyed", "replace": "rebuilt", "update": "updated"}[same[0].Action.String()]
		text = text.Then("{} {} {}", census(same, mostNamed), words.Pick(len(same), "is", "are"), verb)
		if things := group.Where(same, func(in *snapshot.Instance) bool { return !catalog.Attaches(typeOf(in)) }); len(things) > 0 {
			text = text.Then("({})", names(things, mostListed))
		}
		text = words.Say("{}.", text)
	}
	if lost := group.Where(followers, func(in *snapshot.Instance) bool { return t.losesData[in] }); len(lost) > 0 {
		text = text.Then("The data in {} is lost.", names(lost, mostListed))
	}
	return text
}
