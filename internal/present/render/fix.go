package render

import (
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/refactor"
	"github.com/keyshift/keyshift/internal/refactor/fix"
)

// PatchName is the name under which a patch is saved.
const PatchName = "keyshift.patch"

// FixOutcomes returns the plan as it is, with a patch, and with the patch but not its moves.
func FixOutcomes(f *refactor.Fix) []TitledOutcome {
	first := "As planned now"
	if f.Workspaces[0].Snapshot.Kind == snapshot.State {
		first = "As it is now"
	}
	out := []TitledOutcome{{f.Planned, first, false}, {f.Outcomes[0], f.Title(), true}}
	switch {
	case f.WithoutMoves != nil && f.ByScript != nil:
		out = append(out, TitledOutcome{f.WithoutMoves, "The same without the script", false})
	case f.WithoutMoves != nil:
		out = append(out, TitledOutcome{f.WithoutMoves, "The same without moved blocks", false})
	}
	return out
}

// FixText returns the report of `keyshift fix`. isWritten is set once the patch is in the folder.
func FixText(f *refactor.Fix, isWritten bool) string {
	var out lines
	if f.IsEmpty() {
		out.add("%s", NothingToFix(f))
		out.remaining(f.Remaining)
		return out.String()
	}
	for _, o := range FixOutcomes(f) {
		out.outcome(o)
	}
	for i, w := range f.Workspaces[1:] {
		out.outcome(TitledOutcome{Outcome: f.Outcomes[i+1], Title: "In " + w.Name})
	}
	out.add("")
	for _, step := range f.Steps {
		out.add("%s: %s", words.Capital(step.Title), words.List(step.Blocks, len(step.Blocks)))
	}
	for _, warning := range f.Warnings {
		out.add("WARNING  %s", warning)
	}
	out.remaining(f.Remaining)
	out.add("")
	out.verbatim(f.Patch.String())
	for i, w := range f.Workspaces {
		if w.Script != "" {
			out.add("")
			out.add("==> %s, for %s <==", f.ScriptName(i), w.Name)
			out.verbatim(w.Script)
		}
	}
	out.add("")
	for i, step := range nextSteps(f, isWritten) {
		out.add("%d. %s", i+1, step)
	}
	return out.String()
}

// verbatim adds code line by line.
func (l *lines) verbatim(text string) {
	for line := range strings.Lines(text) {
		l.add("%s", strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "  "))
	}
}

// NothingToFix says why a Fix is empty.
func NothingToFix(f *refactor.Fix) string {
	if len(f.Remaining) == 0 && f.For != nil {
		return "There is nothing to fix: that change needs no patch."
	}
	if len(f.Remaining) == 0 {
		return "There is nothing to fix: this " + string(f.Workspaces[0].Snapshot.Kind) + " has no findings."
	}
	return "No patch is offered."
}

func (l *lines) remaining(all []fix.Remaining) {
	for _, r := range all {
		l.add("")
		l.add("NOT FIXED  %s", r.Title)
		l.add("  %s", Reason(r))
	}
}

// Reason says why something remains, and where.
func Reason(r fix.Remaining) string {
	if r.Location == nil {
		return r.Reason.String()
	}
	return r.Location.String() + ": " + r.Reason.String()
}

// PatchOfRefactor returns what the report of `keyshift refactor` adds with sources.
func PatchOfRefactor(f *refactor.Fix) string {
	var out lines
	out.add("")
	if f.IsEmpty() {
		out.add("No patch to your own files is offered. %s", Reason(f.Remaining[0]))
		return out.String()
	}
	out.add("Or get a patch to your own files, with --format patch:")
	out.add("")
	out.outcome(TitledOutcome{Outcome: f.Outcomes[0], Title: f.Title()})
	out.add("")
	out.verbatim(f.Patch.String())
	return out.String()
}

const checkOtherWorkspaces = "If other workspaces use this code, check it against their plans with --also. " +
	"The moved blocks fit only this one."

// PatchFolder says where a patch's paths start.
func PatchFolder(f *refactor.Fix) words.Text {
	if root := f.Workspaces[0].Snapshot.Sources.Dir; root != "" && root != "." {
		return words.Say("in the folder that holds {}", words.Code(root))
	}
	return words.Say("in the folder where you plan")
}

func nextSteps(f *refactor.Fix, isWritten bool) []string {
	steps := []string{"Apply it: run this again with --write, or pipe --format patch into `patch -p1` " + PatchFolder(f).String() + "."}
	switch at := f.Patch.Unquotable(); {
	case isWritten:
		steps[0] = "Review the " + words.Count(len(f.Patch), "file") + " that " + words.Pick(len(f.Patch), "was", "were") + " written."
	case at != nil:
		steps[0] = "Apply it: run this again with --write. Part of " + at.String() + " is hidden above, so the diff itself does not apply."
	}
	if len(f.Patch) == 0 {
		steps = nil
	}
	if f.ByScript != nil {
		steps = append(steps, f.ByScript.String()+" Run each script in its workspace before anyone plans there with the new code.")
	} else if len(f.Workspaces) == 1 && f.MovesAnything() {
		steps = append(steps, checkOtherWorkspaces)
	}
	program := f.Workspaces[0].Snapshot.Program()
	predicted := Counts(snapshot.Plan, snapshot.Summary{Counts: f.Outcomes[0].Counts})
	return append(steps, "Run `"+program+" plan`. Apply only if it says "+predicted+".")
}

// PatchNotes returns what goes to standard error beside a bare patch.
func PatchNotes(f *refactor.Fix) string {
	var out lines
	if f.IsEmpty() {
		out.add("%s", NothingToFix(f))
	}
	if f.ByScript != nil {
		out.add("WARNING  %s The patch alone would destroy objects. Run the scripts too, which the formats text and json have.", f.ByScript)
	}
	for _, warning := range f.Warnings {
		out.add("WARNING  %s", warning)
	}
	out.remaining(f.Remaining)
	return out.String()
}

// FixOffer is the label of the link from a finding to the fix.
const FixOffer = "Fix the code"

// LeadsToFix reports whether a finding links to the fix, in the place of its own refactor.
func LeadsToFix(a *analysis.Analysis, f *findings.Finding) bool {
	mayBeCured := f.IsAccident() && f.Kind != findings.Conflict && len(f.Refactor) > 0 || len(f.Twins) > 0
	canBeProved := !a.IsIncomplete() && a.Sources != nil && !a.Sources.AreOthers()
	return mayBeCured && canBeProved && (f.Trial == nil || f.Trial.Route != findings.Reorder)
}

// wantsFix reports whether some finding that is not accepted leads to the fix.
func wantsFix(a *analysis.Analysis) bool {
	return slices.ContainsFunc(a.Findings, func(f *findings.Finding) bool { return f.Accepted == nil && LeadsToFix(a, f) })
}
