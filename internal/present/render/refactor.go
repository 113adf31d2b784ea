package render

import (
	"fmt"
	"strings"

	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/refactor"
)

// TitledOutcome is one outcome of a refactor as a page or report shows it.
type TitledOutcome struct {
	*refactor.Outcome
	Title       string
	Recommended bool
}

// Outcomes returns the outcomes in the order in which they are shown. The reorder comes second if it is the route to take, and else last.
func Outcomes(r *refactor.Result, kind snapshot.Kind) []TitledOutcome {
	first := "As planned now"
	switch {
	case r.Edited && r.Subject.IsCounted():
		first = "This edit under count"
	case r.Edited:
		first = "This edit under today's keys"
	case kind == snapshot.State:
		first = "As it is now"
	}
	var out []TitledOutcome
	add := func(o *refactor.Outcome, title string) {
		if o != nil {
			out = append(out, TitledOutcome{o, title, o == r.Favoured()})
		}
	}
	add(r.Outcomes.Planned, first)
	if r.GainsNothing {
		return out
	}
	if r.Recommended == findings.Reorder {
		add(r.Outcomes.Reordered, reorderTitle)
	}
	if len(r.Moves) == 0 {
		add(r.Outcomes.WithMoved, "for_each over a map")
		return out
	}
	add(r.Outcomes.WithoutMoved, "for_each without moved")
	add(r.Outcomes.WithMoved, "for_each with moved")
	if r.Recommended != findings.Reorder {
		add(r.Outcomes.Reordered, reorderTitle)
	}
	return out
}

const reorderTitle = "count with the state reordered"

// Offer returns the label of the link from a finding to its refactor.
func Offer(f *findings.Finding) string {
	switch {
	case f.Kind == findings.KeysReplaced:
		return "Try keeping both"
	case f.Trial == nil || f.Trial.Route == findings.NewKeys:
		return "Try for_each"
	case f.Trial.Route == findings.Pins:
		return "Try pinning"
	case f.Trial.Route == findings.Reorder:
		return "Get the script"
	default:
		return "See what was tried"
	}
}

// Unsure says what an outcome cannot tell.
func Unsure(o *refactor.Outcome) string {
	return words.Count(o.Unsure, "more instance") + " may be updated or replaced. This file has no evidence either way."
}

// RefactorText returns the report of `keyshift refactor`.
func RefactorText(r *refactor.Result, kind snapshot.Kind) string {
	var out lines
	out.add("%s keyed by %s", strings.Join(r.Resources, " and "), r.Key)
	for _, relative := range r.Family {
		if relative.Included {
			out.add("  with %s", relative.Address)
		}
	}
	if r.Pinned {
		out.add("  Pinned. %s", r.SayPins())
	}
	if r.Inferred {
		out.add("  Some keys are reached through inferred links.")
	}
	for _, problem := range r.Problems {
		out.add("PROBLEM  %s", problem)
	}
	for _, warning := range r.Warnings {
		out.add("WARNING  %s", warning)
	}
	out.add("")
	for _, o := range Outcomes(r, kind) {
		out.outcome(o)
	}
	out.add("")
	out.add("Keys that work, the least harmful first:")
	for _, s := range r.Suggestions {
		pinned := ""
		if s.Pin {
			pinned = " with --pin"
		}
		out.add("  %s%s, such as %q. %s", s.Key, pinned, s.Example, s.Reason)
		if s.Severity.IsHarm() {
			out.add("    %s  %s", strings.ToUpper(string(s.Severity)), s.Sentence)
		}
	}
	for _, x := range r.Indexers {
		if r.GainsNothing || r.Closed != nil && r.Favoured() != r.Outcomes.WithMoved { // They go with code that is not to be written.
			break
		}
		out.add("")
		out.add("In %s, for %s: %s", x.Address, x.Argument, x.Expression)
		if x.Note != "" {
			out.add("  %s", x.Note)
		}
	}
	if len(r.Problems) == 0 {
		out.add("")
		for line := range strings.Lines(nextStep(r)) {
			out.add("%s", strings.TrimSpace(line))
		}
	}
	return out.String()
}

func (l *lines) outcome(o TitledOutcome) {
	mark := ""
	if o.Recommended {
		mark = "RECOMMENDED"
	} else if o.Severity.IsHarm() {
		mark = strings.ToUpper(string(o.Severity))
	}
	l.add("%s", strings.TrimSpace(fmt.Sprintf("%-31s %s  %s", o.Title, Counts(snapshot.Plan, snapshot.Summary{Counts: o.Counts}), mark)))
	if o.Sentence != nil {
		l.add("  %s", o.Sentence)
	}
	if o.Unsure > 0 {
		l.add("  %s", Unsure(o.Outcome))
	}
	if len(o.DataLost) > 0 {
		const mostListed = 10
		l.add("  Data lost: %s", words.List(o.DataLost, mostListed))
	}
}

func nextStep(r *refactor.Result) string {
	switch {
	case r.GainsNothing:
		return r.SayNoGain().String()
	case r.Recommended == findings.NoRoute:
		return "None of this is recommended."
	case r.Recommended == findings.Reorder:
		return "Get the script with --format count-sh or count-powershell. Moved blocks cannot reorder indexes."
	case len(r.Moves) == 0:
		return "No object changes its address. Get the code with --format hcl."
	}
	step := words.Count(len(r.Moves), "move") + ". Get the code with --format hcl and --format moved, or sh or powershell."
	if o := r.Outcomes.Reordered; o != nil && !o.Severity.IsHarm() {
		step += "\nTo keep count instead, run the script of --format count-sh; moved blocks cannot reorder indexes."
	}
	return step
}

// Warnings returns the lines that go with a generated file, for standard error.
func Warnings(warnings []words.Text) string {
	var out lines
	for _, warning := range warnings {
		out.add("WARNING  %s", warning)
	}
	return out.String()
}
