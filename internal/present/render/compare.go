package render

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/compare"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/engine/moved"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// FindingList is the findings of a comparison that share a status.
type FindingList struct {
	Status   string
	Findings []*findings.Finding
}

// FindingLists returns the findings of a comparison, the new ones first.
func FindingLists(r *compare.Result) []FindingList {
	remaining := "Remaining"
	if r.Mode == compare.Applied || r.Mode == compare.Pending {
		remaining = "In the plan"
	}
	return []FindingList{{"Introduced", r.Findings.Introduced}, {"Resolved", r.Findings.Resolved}, {remaining, r.Findings.Remaining}}
}

// Hidden says that secrets were left out of a comparison.
func Hidden(r *compare.Result) string {
	return words.Count(r.Hidden, "hidden value") + " cannot be compared across uploads, and may or may not differ."
}

var participles = map[string]string{
	"create": "created", "update": "updated", "replace": "replaced", "destroy": "destroyed", "forget": "forgotten", "unknown": "unknown",
}

// What names the way in which an object differs.
func What(mode compare.Mode, d compare.Difference) string {
	was, is := participles[d.Fates[0]], participles[d.Fates[1]]
	switch {
	case d.Change == compare.Values:
		return "other values"
	case d.Rebuilt:
		return "rebuilt"
	case mode == compare.Applied && d.Change == compare.Fate:
		return "not replaced"
	case mode == compare.Applied && d.Change != compare.Replaced:
		return "not as planned"
	case mode == compare.States || was+is == "":
		return string(d.Change)
	case mode == compare.Pending:
		return "yet to be " + was + is
	case is == "":
		return "no longer " + was
	case was == "":
		return "now " + is
	default:
		return is + ", not " + was
	}
}

func described(r *compare.Result, i int) string {
	return strings.TrimSuffix(What(r.Mode, r.Differences[i])+": "+How(r.Differences[i]), ": ")
}

// How says what is lost, and which links and attributes differ.
func How(d compare.Difference) string {
	var parts []string
	switch {
	case d.DataLost && d.Change == compare.Went:
		parts = append(parts, "its data is lost, unless it was only taken out of the state")
	case d.DataLost:
		parts = append(parts, "its data is lost")
	case d.Intended:
		parts = append(parts, "it was removed from the list, and the first plan kept it alive as another element")
	}
	for _, l := range d.Links {
		parts = append(parts, fmt.Sprintf("%s points at %s, not %s", l.Attribute, l.After, l.Before))
	}
	if len(d.Attributes) > 0 {
		parts = append(parts, words.List(d.Attributes, 4))
	}
	if len(d.HiddenChanges) > 0 {
		parts = append(parts, "a hidden value changes in "+words.List(d.HiddenChanges, 4))
	}
	return strings.Join(parts, "; ")
}

// MoveRow is an object at two addresses. Note says why it is not among those that the verdict counts, if it is not.
type MoveRow struct{ From, To, Note string }

// MoveRows returns every object that has another address on each side, the lasting ones first.
func MoveRows(r *compare.Result) []MoveRow {
	rows := group.Map(r.Moves, func(m moved.Move) MoveRow { return MoveRow{From: m.From, To: m.To} })
	for _, m := range r.EndingMoves {
		rows = append(rows, MoveRow{m.From, m.To, sayEnding(r.Mode, m.Fates)})
	}
	return rows
}

func sayEnding(mode compare.Mode, fates [2]string) string {
	plans := [2]string{"the plan", "the plan"}
	if mode == compare.Plans {
		plans = [2]string{"the first plan", "the second plan"}
	}
	var clauses []string
	for side, fate := range fates {
		if fate == "destroy" || fate == "forget" {
			clauses = append(clauses, participles[fate]+" by "+plans[side])
		}
	}
	if len(clauses) == 2 && fates[0] == fates[1] {
		return participles[fates[0]] + " by both plans"
	}
	return strings.Join(clauses, ", and ")
}

func where(d compare.Difference) string {
	if d.Before == "" || d.After == "" || d.Before == d.After {
		return cmp.Or(d.After, d.Before)
	}
	return d.Before + " → " + d.After
}

func summaries(r *compare.Result) [2]string {
	return [2]string{Counts(r.Kinds[0], r.Summaries.Before), Counts(r.Kinds[1], r.Summaries.After)}
}

const mostCompared = 60

// CompareText returns the report of `keyshift compare`.
func CompareText(r *compare.Result) string {
	var out lines
	out.add("%s", r.Verdict)
	out.add("")
	out.add("Before  %s", summaries(r)[snapshot.Before])
	out.add("After   %s", summaries(r)[snapshot.After])
	for _, list := range FindingLists(r) {
		for _, f := range list.Findings {
			out.add("%s: %s", list.Status, f.Title)
			for i := 0; list.Status == "Introduced" && i < min(len(f.Pairs), mostCompared); i++ {
				out.add("  %s", pairLine(f.Pairs[i]))
			}
		}
	}
	section := func(noun string, n int, line func(i int) string) {
		if n > 0 {
			out.add("")
			out.add("%s:", words.Count(n, noun))
		}
		for i := range min(n, mostCompared) {
			out.add("  %s", line(i))
		}
		if n > mostCompared {
			out.add("  and %s more; --format json lists them all", words.Number(n-mostCompared))
		}
	}
	section("difference", len(r.Differences), func(i int) string { return where(r.Differences[i]) + ": " + described(r, i) })
	outputs := outputRows(r)
	section("output", len(outputs), func(i int) string { return outputs[i].name + ": " + outputs[i].text })
	moves := MoveRows(r)
	section("move", len(moves), func(i int) string {
		return strings.TrimSpace(moves[i].From + " -> " + moves[i].To + " " + inBrackets(moves[i].Note))
	})
	if r.Script != "" {
		out.add("")
		out.add("No moved block can make these moves. --format json has a script of state mv commands.")
	}
	if r.Hidden > 0 {
		out.add("")
		out.add("%s", Hidden(r))
	}
	return out.String()
}

// CompareMarkdown returns a comparison as a review comment. url may be empty.
func CompareMarkdown(r *compare.Result, url string) string {
	c := &comment{limit: CommentLimit - 1024}
	c.block(Marker)
	c.block("## %s", link("Keyshift: "+escape(words.Clip(r.Verdict, 400)), url))
	c.block("| Before | After |\n|---|---|\n| %s | %s |", summaries(r)[snapshot.Before], summaries(r)[snapshot.After])
	for _, list := range FindingLists(r) {
		for _, f := range group.First(list.Findings, FindingsPerPage) {
			fits := c.block("**%s** · %s: %s", list.Status, signs[f.Severity], escape(words.Clip(f.Title, 200)))
			if fits && list.Status == "Introduced" {
				c.details(f)
			}
		}
		if more := len(list.Findings) - FindingsPerPage; more > 0 {
			c.block("**%s** · %s more", list.Status, words.Number(more))
		}
	}
	if r.Hidden > 0 {
		c.block("%s", Hidden(r))
	}
	folded := func(noun string, n int, headings []string, row func(i int) []string) {
		if n > 0 {
			c.block("<details><summary>%s</summary>\n\n%s\n</details>", words.Count(n, noun), table(headings, n, mostCompared, row))
		}
	}
	folded("difference", len(r.Differences), []string{"Object", "How it differs"}, func(i int) []string {
		return []string{codeSpan(where(r.Differences[i])), escape(words.Clip(described(r, i), 200))}
	})
	outputs := outputRows(r)
	folded("output", len(outputs), []string{"Output", "How it compares"}, func(i int) []string {
		return []string{codeSpan(outputs[i].name), escape(outputs[i].text)}
	})
	moves := MoveRows(r)
	folded("move", len(moves), []string{"Before", "After"}, func(i int) []string {
		return []string{codeSpan(moves[i].From), strings.TrimSpace(codeSpan(moves[i].To) + " " + inBrackets(moves[i].Note))}
	})
	if c.cut {
		c.WriteString("Shortened to fit a comment.\n\n")
	}
	return strings.TrimSuffix(c.String(), "\n")
}
