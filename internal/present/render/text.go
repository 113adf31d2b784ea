// Package render writes results as text for terminals, as Markdown and as JSON.
package render

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/present/listing"
	"github.com/keyshift/keyshift/internal/present/summary"
)

// JSON writes v with a final newline. The output is the same for the same value.
func JSON(w io.Writer, v any) error {
	if err := json.MarshalWrite(w, v, json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.EscapeForHTML(true)); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

// Counts spells a summary as Terraform's "Plan:" line does.
func Counts(kind snapshot.Kind, s snapshot.Summary) string {
	if kind == snapshot.State {
		return words.Count(s.Instances, "instance")
	}
	line := fmt.Sprintf("%s to add, %s to change, %s to destroy", words.Number(s.Add), words.Number(s.Change), words.Number(s.Destroy))
	for _, extra := range Extras(s) {
		line += ", " + extra
	}
	return line
}

// Extras returns the counts that are shown only when they are not zero.
func Extras(s snapshot.Summary) []string {
	var out []string
	for i, n := range []int{s.Import, s.Move, s.Forget, s.Unknown} {
		if n > 0 {
			out = append(out, words.Number(n)+[]string{" to import", " to move", " to forget", " unknown"}[i])
		}
	}
	return out
}

// Effect spells the counts that are not zero.
func Effect(c snapshot.Counts) string {
	var parts []string
	for i, n := range []int{c.Add, c.Change, c.Destroy} {
		if n > 0 {
			parts = append(parts, words.Number(n)+[]string{" to add", " to change", " to destroy"}[i])
		}
	}
	return strings.Join(parts, ", ")
}

// printable keeps the user's text from steering a terminal or starting a line of its own.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

// lines collects terminal output.
type lines struct{ strings.Builder }

func (l *lines) add(format string, args ...any) {
	l.WriteString(printable(fmt.Sprintf(format, args...)) + "\n")
}

// Text returns the report of `keyshift explain`.
func Text(a *analysis.Analysis) string {
	var out lines
	s := a.Snapshot
	out.add("%s: %s. %s", words.Capital(string(s.Kind)), Counts(s.Kind, a.Summary), strings.TrimSpace(s.Tool()+" "+s.Version))
	story := summary.Of(a)
	out.add("%s", strings.TrimSpace(story.Headline+". "+story.Sequel.String()))
	out.accepted(a)
	for _, f := range a.Findings {
		out.finding(f, s.Sources)
	}
	if wantsFix(a) {
		out.add("")
		out.add("For a patch to your own files, run `keyshift fix` on this plan. It takes its keys from your code, so they may differ.")
	}
	out.notes(story.Warnings)
	for _, section := range story.Sections {
		out.section(section)
	}
	out.notes(story.Caveats)
	if s.Kind == snapshot.Plan && len(a.Findings) == 0 {
		out.add("")
		out.add("No findings. %s", findings.Checked)
	}
	if a.Sources != nil {
		_, line := findings.SaySources(s, a.Sources)
		out.add("")
		out.add("%s", line)
	}
	if offer := a.SourcesWouldAdd(); a.Sources == nil && offer != "" {
		out.add("")
		out.add("%s Give it the saved plan, or --source with the folder.", offer)
	}
	if s.Hidden > 0 {
		out.add("")
		out.add("%s hidden.", words.Count(s.Hidden, "secret value"))
	}
	return out.String()
}

func (l *lines) notes(all []findings.Note) {
	for _, n := range all {
		l.add("")
		l.add("NOTE  %s", n.Title)
		l.add("  %s", n.Detail)
		if n.Location != nil {
			l.add("  At %s", n.Location)
		}
	}
}

// origin writes where a finding comes from. Without sources it writes nothing.
func (l *lines) origin(o findings.Origin, sources *code.Tree) {
	if o.Location == nil {
		return
	}
	l.add("  %s", strings.TrimSuffix("At "+o.Location.String()+": "+o.Cause.String(), ": "))
	for _, x := range listing.Excerpts(sources, o.Lines) {
		if x.File != o.Location.File {
			l.add("    %s", x.File)
		}
		for _, line := range x.Lines {
			mark := " "
			if line.IsMarked {
				mark = ">"
			}
			l.add("    %s %4d  %s", mark, line.Number, strings.ReplaceAll(line.Text(), "\t", "  "))
		}
	}
}

func (l *lines) finding(f *findings.Finding, sources *code.Tree) {
	const mostPairs = 50
	l.add("")
	l.add("%s  %s", strings.ToUpper(string(f.Severity)), f.Title+acceptedMark(f))
	l.add("  Id: %s", f.ID)
	l.add("  %s", f.Explanation)
	for _, e := range f.Evidence {
		l.add("  %s", e)
	}
	l.origin(f.Origin, sources)
	for _, p := range f.Pairs[:min(len(f.Pairs), mostPairs)] {
		l.add("    %s", pairLine(p))
	}
	if more := len(f.Pairs) - mostPairs; more > 0 {
		l.add("    and %s more; --format json lists them all", words.Number(more))
	}
	for _, e := range f.KnockOn[:min(len(f.KnockOn), mostPairs)] {
		l.add("  With it: %s, %s", e.Resource, Effect(e.Counts))
	}
	l.add("  Remedy: %s", f.Remedy)
	for line := range strings.Lines(f.MovedHCL + f.Script) {
		l.add("    %s", strings.TrimSuffix(line, "\n"))
	}
}

func pairLine(p findings.Pair) string {
	switch {
	case p.From == "" || p.To == "":
		return p.Object
	case p.Object == "" || p.Object == p.From:
		return p.From + " -> " + p.To + BasisNote(p.Basis)
	default:
		return p.Object + ": " + p.From + " -> " + p.To + BasisNote(p.Basis)
	}
}

// BasisNote is what follows a target that is not simply read from the plan.
func BasisNote(b links.Basis) string {
	return map[links.Basis]string{links.Inferred: " (inferred)", links.Resource: " (the plan cannot tell which instance)"}[b]
}
