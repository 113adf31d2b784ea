package render

import (
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/engine/moved"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/refactor"
	"github.com/keyshift/keyshift/internal/refactor/whatif"
)

const longestValue = 200

// ForecastTitle says under which code a plan is predicted.
func ForecastTitle(f *refactor.Forecast) string {
	if f.Fix == nil || f.Fix.IsEmpty() {
		return "With today's code"
	}
	return "With the patch"
}

// ForecastCounts spells the counts of a predicted plan, and how many instances are in none of them.
func ForecastCounts(f *refactor.Forecast) string {
	if f.Unsure > 0 {
		return Counts(snapshot.Plan, f.Summary) + ", " + words.Number(f.Unsure) + " unsure"
	}
	return Counts(snapshot.Plan, f.Summary)
}

// Grade sums a predicted plan up in a word or two.
// Only a certain plan that leaves every existing object alone is called safe, with no level.
func Grade(f *refactor.Forecast) (severity.Level, string) {
	switch {
	case slices.ContainsFunc(f.Findings, func(x *findings.Finding) bool { return x.Kind == findings.Conflict }):
		return severity.Danger, "The apply will fail"
	case f.Worst() == severity.Danger:
		return severity.Danger, "Danger"
	case len(f.DataLost) > 0:
		return severity.Warning, "Data is lost"
	case !f.IsCertain:
		return severity.Warning, "Unsure"
	case f.Worst() == severity.Warning:
		return severity.Warning, "Warning"
	case f.Summary.Destroy > 0:
		return severity.Info, "Destroys " + words.Number(f.Summary.Destroy)
	case f.Summary.Change > 0 || len(f.Findings) > 0:
		return severity.Info, "Changes in place"
	default:
		return "", "Safe"
	}
}

// Losses says what a predicted plan destroys. Attachments are counted only if there is nothing else.
func Losses(f *refactor.Forecast) words.Text {
	const mostNamed = 4
	destroyed := group.Where(f.Snapshot.Instances, func(in *snapshot.Instance) bool { return in.Managed() && in.Action.Destroys() })
	if things := group.Where(destroyed, func(in *snapshot.Instance) bool { return !catalog.Attaches(in.Addr.Type) }); len(things) > 0 {
		destroyed = things
	}
	say := func(pattern string, objects []*snapshot.Instance) words.Text {
		if catalog.Attaches(objects[0].Addr.Type) {
			return words.Say(pattern, words.Count(len(objects), "attachment"))
		}
		names := make([]string, len(objects))
		for i, in := range group.First(objects, mostNamed+1) { // The rest is only counted.
			names[i] = identity.Called(in, snapshot.Before)
		}
		return words.Say(pattern, words.Each(words.Strong, names, mostNamed))
	}
	var text words.Text
	if gone := group.Where(destroyed, func(in *snapshot.Instance) bool { return !in.Action.Replaces() }); len(gone) > 0 {
		text = say("It destroys {}.", gone)
	}
	if rebuilt := group.Where(destroyed, func(in *snapshot.Instance) bool { return in.Action.Replaces() }); len(rebuilt) > 0 {
		text = text.Then("{}", say("It rebuilds {}.", rebuilt))
	}
	switch {
	case text != nil:
		return text
	case !f.IsCertain:
		return words.Say("Nothing is known to be destroyed.")
	case f.Summary.Counts == snapshot.Counts{}:
		return words.Say("No object changes.")
	default:
		return words.Say("Nothing is destroyed.")
	}
}

// NoPatchFor says why the fix of a predicted plan is empty.
func NoPatchFor(f *refactor.Forecast) string {
	if len(f.Fix.Remaining) == 0 && !f.HasAccident() {
		return "This change needs no patch."
	}
	return "No patch is offered for this change."
}

// FixCommand returns the command that writes the patch for a change.
func FixCommand(change whatif.Change) string {
	return "keyshift fix tfplan" + options("--for", change.Flags())
}

// options spells an option once for each value, for sh.
func options(name string, values []string) string {
	return strings.Join(group.Map(values, func(v string) string { return " " + name + " " + moved.QuoteForSh(v) }), "")
}

func saySettings(change whatif.Change, style func(string) string) string {
	if len(change) == 0 {
		return "nothing changes"
	}
	spell := func(s whatif.Setting) string { return style(s.Input.Name + " = " + words.Clip(s.Value, longestValue)) }
	return strings.Join(group.Map(change, spell), " and ")
}

func asItIs(text string) string { return text }

// ForecastText returns the report of `keyshift whatif`.
func ForecastText(f *refactor.Forecast) string {
	var out lines
	out.add("What if %s", saySettings(f.Change, asItIs))
	out.add("%s: %s. This plan is predicted.", ForecastTitle(f), ForecastCounts(f))
	out.add("%s", Losses(f))
	switch {
	case f.Fix == nil && f.HasAccident():
		out.add("Add --fixed to see the same change with a patch that is merged first.")
	case f.Fix == nil:
	case f.Fix.IsEmpty():
		out.add("%s", NoPatchFor(f))
		out.remaining(f.Fix.Remaining)
	default:
		out.add("The patch: %s. Get it with: %s", words.Lower(f.Fix.Title()), FixCommand(f.Change))
	}
	for _, finding := range f.Findings {
		out.finding(finding, f.Snapshot.Sources)
	}
	out.notes(f.Notes)
	return out.String()
}

// ForecastMarkdown returns the same for a review. It has no Marker, so that no pipeline takes it for the plan's comment.
func ForecastMarkdown(f *refactor.Forecast) string {
	const reserve = 2048
	c := &comment{limit: CommentLimit - reserve}
	c.block("## What if %s", saySettings(f.Change, codeSpan))
	c.block("%s: **%s**. This plan is predicted. %s", ForecastTitle(f), ForecastCounts(f), styled(Losses(f)))
	if f.Fix != nil && f.Fix.IsEmpty() {
		c.block("%s", NoPatchFor(f))
	} else if f.Fix != nil {
		c.block("The patch: %s.", escape(words.Lower(f.Fix.Title())))
	}
	c.notes(f.Notes)
	c.findings(Entry{Analysis: f.Analysis.Analysis}, nil)
	if c.cut {
		c.limit = CommentLimit
		c.block("Shortened to fit a comment.")
	}
	return strings.TrimSuffix(c.String(), "\n")
}

// InputsText lists what a what-if can change.
func InputsText(inputs *whatif.Inputs) string {
	var out lines
	list := func(heading string, all []*whatif.Input) {
		if len(all) > 0 {
			out.add("%s", heading)
		}
		for _, in := range all {
			if in.IsUnknown {
				out.add("  %s, whose value is not known", in.Name)
			} else {
				out.add("  %s=%s", in.Name, words.Clip(in.Now, longestValue))
			}
		}
	}
	list("These decide how many instances there are, or where they go:", inputs.Deciding())
	list("Other variables:", inputs.OtherVariables())
	if out.Len() == 0 {
		return "These sources have no variable or literal list to change.\n"
	}
	out.add("Change any with --var NAME=VALUE.")
	return out.String()
}
