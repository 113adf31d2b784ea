package summary

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
	"github.com/keyshift/keyshift/internal/present/changes"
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
			seen[at] = true
			parent := t.parentOf(at)
			if parent == nil || seen[parent] || !isDestroyed(parent) {
				of[at] = &story{root: at}
				all = append(all, of[at])
				break
			}
			chain, at = append(chain, at), parent
		}
		for _, follower := range chain {
			of[follower] = of[at]
			of[at].followers = append(of[at].followers, follower)
		}
	}
	if len(destroyed) == 0 {
		return nil
	}
	for _, in := range t.Snapshot.Instances {
		if s := of[t.onlyFollows(in)]; s != nil {
			s.followers = append(s.followers, in)
		}
	}
	for _, f := range slices.Backward(t.Findings) {
		for _, in := range f.Instances {
			if s := of[in]; s != nil && s.root == in && f.IsAccident() && f.Kind != findings.Conflict {
				s.finding = f
			}
		}
	}
	return all
}

// onlyFollows returns a replaced instance if an update does nothing but take on the new values of such. Otherwise it is nil.
func (t *teller) onlyFollows(in *snapshot.Instance) (parent *snapshot.Instance) {
	if in.Action != snapshot.Update || !in.After.HasUnknown() {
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
	isTainted := in.Tainted && in.Action.Replaces()
	return fmt.Sprint([]any{where, int(in.Action), in.Reason, in.Deposed != "", isTainted, suppliers, t.sayData(in)})
}

// withDataLost returns those of some instances whose data the plan destroys.
func (t *teller) withDataLost(instances []*snapshot.Instance) []*snapshot.Instance {
	return group.Where(instances, func(in *snapshot.Instance) bool { return t.losesData[in] })
}

// isThing reports whether an instance is more than an attachment.
func isThing(in *snapshot.Instance) bool { return !catalog.Attaches(typeOf(in)) }

func (t *teller) losses() Section {
	section := Section{Key: Losses, Title: "Destroyed or rebuilt"}
	if n := t.NoteOn(findings.OnDataLoss); n != nil {
		section.About, section.ID = n.Title+".", n.ID
	}
	section.Lines = group.Map(group.By(t.stories(), t.alike), t.lossLine)
	section.Lines = append(section.Lines, t.droppedDisks()...)
	weights := map[*Line][]int{}
	for _, l := range section.Lines {
		weights[l] = []int{len(t.withDataLost(l.Instances)), len(group.Where(l.Instances, isThing))}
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
	l := &Line{Tag: "Destroyed", Tone: "destroy", Subject: names(roots, mostListed), Address: addressOf(roots)}
	l.Instances = slices.Concat(roots, followers)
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
	if l.Address == "" { // Only the objects of a removed module share a line across types.
		l.Address = first.Addr.Module[:1].Call()
		gone := outermostModules(roots)
		text = words.Say("{} go with {}, which {} no longer in the configuration.",
			census(roots, mostNamed), words.Each(words.Code, gone, mostNamed), words.IsAre(len(gone)))
	}
	if order := sayOrder(roots); order != "" {
		text = text.Then(order)
	}
	if lost := t.withDataLost(roots); len(lost) == len(roots) {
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

// dataFirst puts what loses data first, and attachments last.
func (t *teller) dataFirst(a, b *snapshot.Instance) int {
	rank := func(in *snapshot.Instance) int {
		switch {
		case t.losesData[in]:
			return 0
		case isThing(in):
			return 1
		default:
			return 2
		}
	}
	return cmp.Or(rank(a)-rank(b), a.Seq-b.Seq)
}

// outermostModules spells the module instances that hold some objects, with their keys, and without those inside another of them.
func outermostModules(instances []*snapshot.Instance) []string {
	holds := map[string]bool{}
	for _, in := range instances {
		holds[in.Addr.Module.Typed()] = true
	}
	return group.Distinct(instances, func(in *snapshot.Instance) string {
		depth := 1
		for !holds[in.Addr.Module[:depth].Typed()] {
			depth++
		}
		return words.Clip(in.Addr.Module[:depth].Typed(), longestName)
	})
}
