package findings

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/eval"
	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// sourceNotes says what is wrong with the sources.
func (f *finder) sourceNotes() {
	if f.sources == nil {
		return
	}
	tree := f.snap.Sources
	if len(tree.Problems) > 0 {
		var detail words.Text
		for _, problem := range tree.Problems {
			detail = detail.Then("{}", words.Backticked(problem))
		}
		title := "Some sources could not be read"
		if len(tree.Files) == 0 {
			title = "The sources could not be read"
		}
		f.note(idOf("unread sources"), severity.Warning, title, detail.Then("The {} is explained without them.", f.snap.Kind))
	}
	if f.sources.AreOthers() {
		var detail words.Text
		for _, d := range group.First(f.sources.Differences, mostNamed) {
			detail = detail.Then("{}", SayDifference(d, f.snap.Kind))
		}
		detail = detail.Then("The {} wins wherever they differ. They may come from another commit or folder", f.snap.Kind)
		if f.snap.Kind == snapshot.Plan {
			detail = words.Say("{}: the saved plan always has the right ones.", detail)
		} else {
			detail = words.Say("{}, have changes that are not applied yet, or need other variables, which {} gives.",
				detail, words.Code("--var"))
		}
		title := "The sources do not match this " + string(f.snap.Kind)
		f.note(idOf("other sources"), severity.Warning, title, detail).Location = f.sources.Differences[0].At
	}
	if costly := f.sources.TooCostly; len(costly) > 0 {
		places := group.Distinct(costly, func(r hcl.Range) string { return code.LocationOf(r).String() })
		detail := words.Say("Keyshift gave up at {}, and takes what depends on that as unknown. "+
			"Nested loops and products of long lists cost the most.", words.Each(words.Code, places, mostNamed))
		title := words.Count(len(places), "expression") + words.Pick(len(places), " is", " are") + " too costly to evaluate"
		f.note(idOf("costly", places...), severity.Info, title, detail).Location = code.LocationOf(costly[0])
	}
}

// SayDifference says how the sources differ from a plan or state at one place.
func SayDifference(d eval.Difference, kind snapshot.Kind) words.Text {
	address, argument := words.Code(d.Address), words.Code(d.Argument)
	switch d.Kind {
	case eval.OtherTarget:
		return words.Say("{} of {} points elsewhere in the {}.", argument, address, kind)
	case eval.OtherKeys:
		return words.Say("{} has other instances in the {}.", address, kind)
	case eval.OtherReferences:
		return words.Say("{} of {} refers to other things in the {}.", argument, address, kind)
	case eval.NotInSources:
		return words.Say("{} is not in the sources.", address)
	case eval.NotInPlan:
		return words.Say("{} is not in the {}.", address, kind)
	default:
		return words.Say("{} of {} has another value in the {}.", argument, address, kind)
	}
}

// SaySources says in one line whether the sources match a plan or state. The level is empty if they do.
func SaySources(s *snapshot.Snapshot, r *eval.Result) (severity.Level, string) {
	files, checks := words.Count(len(s.Sources.Files), "file"), words.Count(r.Checked, "check")
	switch {
	case len(s.Sources.Files) == 0:
		return severity.Warning, "The sources could not be read."
	case r.AreOthers():
		return severity.Warning, fmt.Sprintf("The sources do not match this %s: %s of %s %s.",
			s.Kind, words.Number(r.Differing), checks, words.Pick(r.Differing, "fails", "fail"))
	case r.Differing > 0:
		return severity.Info, fmt.Sprintf("The sources match this %s but for %s of %s, "+
			"where they were edited or the provider respells a value. Nothing rests on %s.",
			s.Kind, words.Number(r.Differing), checks, words.Pick(r.Differing, "it", "those"))
	case len(s.Sources.Problems) > 0:
		return severity.Info, fmt.Sprintf("The sources match this %s as far as they could be read: %s, %s.", s.Kind, files, checks)
	default:
		return "", fmt.Sprintf("The sources match this %s: %s, %s.", s.Kind, files, checks)
	}
}

// SourcesWouldAdd says what sources would add to the result of a plan that has none, or returns "".
func (r Result) SourcesWouldAdd() string {
	const lines = "show the line that causes each finding"
	hasCause := slices.ContainsFunc(r.Findings, func(f *Finding) bool { return f.Kind != Incomplete })
	settle := "work out exactly where " + words.Count(r.Unsettled, "object") + words.Pick(r.Unsettled, " goes", " go")
	switch {
	case r.Unsettled > 0 && hasCause:
		return "With the sources, Keyshift would " + settle + ", and " + lines + "."
	case r.Unsettled > 0:
		return "With the sources, Keyshift would " + settle + "."
	case hasCause:
		return "With the sources, Keyshift would " + lines + "."
	default:
		return ""
	}
}
