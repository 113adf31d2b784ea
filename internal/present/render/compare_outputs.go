package render

import (
	"cmp"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/compare"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
	"github.com/keyshift/keyshift/internal/present/diff"
)

// Forwards returns an output's difference as it is told. A plan that is yet to be applied leads away from its state,
// on whichever side it stands.
func Forwards(r *compare.Result, o compare.OutputDifference) compare.OutputDifference {
	if r.Mode != compare.Pending || r.Kinds[0] != snapshot.Plan {
		return o
	}
	opposites := map[compare.OutputChange]compare.OutputChange{compare.Added: compare.Removed, compare.Removed: compare.Added}
	o.Change = cmp.Or(opposites[o.Change], o.Change)
	o.Parts = group.Map(o.Parts, func(p compare.OutputPart) compare.OutputPart {
		return compare.OutputPart{Path: p.Path, Before: p.After, After: p.Before}
	})
	return o
}

// WhatOfOutput names the way in which an output differs.
func WhatOfOutput(mode compare.Mode, o compare.OutputDifference) string {
	switch mode {
	case compare.Applied:
		return "not as planned"
	case compare.Pending:
		return "yet to be " + string(o.Change)
	default:
		return string(o.Change)
	}
}

// UnseenIn says what could not be compared in an output that changes, or returns "".
func UnseenIn(o compare.OutputDifference) string {
	switch {
	case o.Change != compare.Changed || o.Doubt == "":
		return ""
	case o.Doubt == compare.IsHidden:
		return "what is hidden in it cannot be compared"
	default:
		return "what is unknown in it cannot be compared"
	}
}

var doubts = map[compare.Doubt]string{
	compare.IsHidden:    "it holds a hidden value",
	compare.IsUnknown:   "it holds a value that is unknown until apply",
	compare.IsUnplanned: "an incomplete plan leaves it out",
}

// WhyUncompared says why an output may or may not differ, and which plan changes it.
func WhyUncompared(r *compare.Result, o compare.UncomparedOutput) string {
	why := doubts[o.Doubt]
	switch first, second := o.ChangedByPlan[0], o.ChangedByPlan[1]; {
	case !first && !second:
		return why
	case r.Mode != compare.Plans:
		return why + "; the plan changes it"
	case first && second:
		return why + "; both plans change it"
	case first:
		return why + "; only the first plan changes it"
	default:
		return why + "; only the second plan changes it"
	}
}

// outputRow is an output in a report, as text that is yet to be escaped.
type outputRow struct{ name, text string }

// outputRows returns the outputs that differ, and then those that may.
func outputRows(r *compare.Result) []outputRow {
	const mostParts = 3
	var rows []outputRow
	for _, o := range r.Outputs {
		o = Forwards(r, o)
		clauses := group.Map(group.First(o.Parts, mostParts), func(p compare.OutputPart) string {
			return spellPart(o, p, r.Mode == compare.Applied)
		})
		if more := len(o.Parts) - mostParts; more > 0 {
			clauses = append(clauses, "and "+words.Count(more, "more part"))
		}
		if unseen := UnseenIn(o); unseen != "" {
			clauses = append(clauses, unseen)
		}
		rows = append(rows, outputRow{o.Name, WhatOfOutput(r.Mode, o) + ": " + strings.Join(clauses, "; ")})
	}
	for _, o := range r.UncomparedOutputs {
		rows = append(rows, outputRow{o.Name, "cannot tell: " + WhyUncompared(r, o)})
	}
	return rows
}

// spellPart gives both values after an apply, where "not as planned" does not say which side has the output.
func spellPart(o compare.OutputDifference, p compare.OutputPart, isApplied bool) string {
	const longest = 60
	before, after := spellOutputValue(p.Before), spellOutputValue(p.After)
	before, after = diff.Excerpt(before, after, longest), diff.Excerpt(after, before, longest)
	switch elements := spellElements(p, longest); {
	case elements != "" && p.Path == o.Name:
		return elements
	case elements != "":
		return words.Clip(p.Path, longest) + " " + elements
	case o.Change == compare.Added && !isApplied:
		return after
	case o.Change == compare.Removed && !isApplied:
		return before
	case p.Path == o.Name:
		return before + " → " + after
	default:
		return words.Clip(p.Path, longest) + " " + before + " → " + after
	}
}

// spellElements names the elements that a list gains and loses. It returns "" unless that is all that changes.
func spellElements(p compare.OutputPart, longest int) string {
	const mostElements = 3
	list := diff.Of(p.Before, p.After, nil)
	if list.Form != diff.List || list.Op != diff.Changed || list.Encoding != "" {
		return ""
	}
	var gained, lost []string
	for _, element := range list.Children {
		switch {
		case element.IsMoved(), element.Op == diff.Changed:
			return ""
		case element.Op == diff.Added:
			gained = append(gained, spellOutputValue(element.After))
		case element.Op == diff.Removed:
			lost = append(lost, spellOutputValue(element.Before))
		}
	}
	short := words.ClipApart(slices.Concat(group.First(gained, mostElements+1), group.First(lost, mostElements+1)), longest)
	var clauses []string
	say := func(verb string, elements []string) {
		if len(elements) > 0 {
			clauses = append(clauses, verb+words.List(group.Map(elements, func(e string) string { return short[e] }), mostElements))
		}
	}
	say("gains ", gained)
	say("loses ", lost)
	return strings.Join(clauses, ", and ")
}

func spellOutputValue(v *value.Value) string {
	if v.IsUnknown() {
		return "(known after apply)"
	}
	return v.Fingerprint()
}
