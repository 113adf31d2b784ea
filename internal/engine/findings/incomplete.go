package findings

import (
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// incomplete reports a plan that does not show all that will happen.
func (f *finder) incomplete() {
	s := f.snap
	out := &Finding{Kind: Incomplete, Severity: severity.Warning, harm: unseen}
	switch {
	case s.Errored:
		out.Severity, out.Title = severity.Danger, "Planning failed, so this plan shows only a part"
		out.Explanation = words.Say("{} stopped on an error. "+
			"The resources that failed, and all that depend on them, are missing here, and the plan cannot be applied.", s.Tool())
		out.Remedy = words.Say("Fix the error that {} printed, plan again, and upload the new plan.", words.Code(f.command("plan")))
		f.tellPrevented(out)
	case len(s.Deferred) > 0:
		out.facts = group.Map(s.Deferred, addressOf)
		out.Title = "This plan puts off " + words.Count(len(s.Deferred), "change")
		out.Explanation = words.Say(
			"{} cannot be planned until other changes are applied. What happens to {} is not in the counts, and was not checked.",
			words.Each(words.Code, group.Distinct(s.Deferred, addressOf), 3), words.Pick(len(s.Deferred), "it", "them"))
		out.Remedy = words.Say("After applying, plan again and upload that plan too.")
	case s.ChangesMissing:
		out.facts = []string{"changes missing"}
		out.Title = "This file lacks the plan's list of changes"
		out.Explanation = words.Say("It has planned values but no {}, so it does not say what is created or destroyed.",
			words.Code("resource_changes"))
		out.Remedy = words.Say("Upload the unedited output of {}.", words.Code(f.command("show -json tfplan")))
	case s.Complete != nil && !*s.Complete:
		out.facts = []string{"targeted"}
		out.Title = "This plan covers only part of the configuration"
		out.Explanation = words.Say(
			"It was made with {} or a like option. Changes to everything else are missing here, and the next full plan will make them.",
			words.Code("-target"))
		out.Remedy = words.Say("Plan without {}, and upload that plan to see the whole effect.", words.Code("-target"))
	default:
		if s.Complete == nil {
			f.note(idOf("maybe incomplete"), severity.Info, "This plan does not say whether it is complete", words.Say(
				"Only Terraform 1.8 and later record the use of {}. If it was used, changes are missing here.", words.Code("-target")))
		}
		f.failedChecks(nil)
		return
	}
	f.failedChecks(out)
	f.add(out)
}

// failedChecks lists failures as evidence for a failed plan, or else as a note.
func (f *finder) failedChecks(failure *Finding) {
	const mostListed = 5
	failed := group.Where(f.snap.Checks, func(c snapshot.Check) bool {
		return c.Status == tfjson.CheckStatusFail || c.Status == tfjson.CheckStatusError
	})
	var all words.Text
	for _, c := range group.First(failed, mostListed) {
		line := words.Say("A check on {} failed.", words.Code(c.Address))
		if problems := strings.TrimSpace(strings.Join(c.Problems, " ")); problems != "" {
			line = line.Then("{}", problems)
		}
		all = all.Then("{}", line)
		if failure != nil {
			failure.Evidence = append(failure.Evidence, line)
		}
	}
	if failure == nil && len(failed) > 0 {
		id := idOf("checks", group.Map(failed, func(c snapshot.Check) string { return c.Address })...)
		f.note(id, severity.Warning, words.Count(len(failed), "check")+" failed", all).Topic = OnChecks
	}
}

// unrecognized warns of actions that a later Terraform or another tool wrote.
func (f *finder) unrecognized() {
	odd := group.Where(f.snap.Instances, func(in *snapshot.Instance) bool { return in.Action == snapshot.Unrecognized })
	if len(odd) > 0 {
		title := words.Count(len(odd), "instance") + words.Pick(len(odd), " has", " have") + " an action that Keyshift does not know"
		addresses := words.Each(words.Code, group.Distinct(odd, addressOf), mostNamed)
		detail := words.Say("What happens to {} is not in the counts, and was not checked.", addresses)
		f.note(idOf("unrecognized", group.Map(odd, addressOf)...), severity.Warning, title, detail)
	}
}

func (f *finder) command(arguments string) string { return f.snap.Program() + " " + arguments }
