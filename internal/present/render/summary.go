package render

import (
	"net/url"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/present/changes"
	"github.com/keyshift/keyshift/internal/present/summary"
)

// How many lines of each section are written.
const (
	linesInText    = 40
	linesInComment = 12
)

// RowsOf returns the path, from an upload's own, of the rows that a line stands for.
func RowsOf(l *summary.Line) string {
	switch {
	case l.Elsewhere == string(changes.Drift) || l.Elsewhere == string(changes.Deferred):
		return "/changes?section=" + l.Elsewhere
	case l.Elsewhere != "":
		return "/changes#" + l.Elsewhere
	default:
		return "/changes?" + url.Values{"line": {l.Key}}.Encode()
	}
}

// SectionCount says how many changes a section counts, and how many more it tells of.
func SectionCount(s summary.Section) string {
	told := len(group.Unique(slices.Concat(group.Map(s.Lines, func(l *summary.Line) []*snapshot.Instance { return l.Instances })...)))
	destroyed := len(slices.Concat(group.Map(s.Lines, (*summary.Line).Destroyed)...))
	switch counted := s.Count(); {
	case told == 0:
		return ""
	case s.Key == summary.Losses && 0 < destroyed && destroyed < told:
		return words.Number(destroyed) + ", and " + words.Number(told-destroyed) + " updated for that"
	case counted == told:
		return words.Number(counted)
	case counted == 0:
		return words.Count(told, "object") + ", also listed above"
	default:
		return words.Count(told, "object") + ", " + words.Number(told-counted) + " of them also listed above"
	}
}

// MoreLines says what some lines that are left out are about.
func MoreLines(rest []*summary.Line) string {
	instances := 0
	for _, l := range rest {
		instances += len(l.Instances)
	}
	return words.Count(len(rest), "more line") + ", about " + words.Count(instances, "object")
}

func (l *lines) section(s summary.Section) {
	l.add("")
	l.add("%s", strings.TrimSpace(strings.Join(strings.Fields(strings.ToUpper(s.Title)+" "+inBrackets(SectionCount(s))), " ")+"  "+s.About))
	if s.ID != "" {
		l.add("  Id: %s", s.ID)
	}
	for _, line := range group.First(s.Lines, linesInText) {
		texts := group.Map(line.Texts, words.Text.String)
		if about := strings.TrimSpace(line.Subject.String() + " " + inBrackets(line.Address)); line.Subject != nil {
			texts = slices.Insert(texts, 0, about)
		}
		if line.HasUnnamed {
			texts = append(texts, "All: "+words.List(group.Map(line.Destroyed(), (*snapshot.Instance).ID), linesInText))
		}
		if line.At != nil {
			texts[0] += "  at " + line.At.String()
		}
		for i, text := range texts {
			l.add("  %-12s %s", []string{line.Tag, ""}[min(i, 1)], text)
		}
	}
	if len(s.Lines) > linesInText {
		l.add("  And %s.", MoreLines(s.Lines[linesInText:]))
	}
}

func inBrackets(text string) string {
	if text == "" {
		return ""
	}
	return "(" + text + ")"
}

// section writes a heading and a list with one line for each of the summary's.
func (c *comment) section(e Entry, s summary.Section) bool {
	const longestLink = 400
	var b strings.Builder
	heading := strings.TrimSpace("**" + s.Title + "** " + inBrackets(SectionCount(s)) + " " + escape(s.About))
	if s.ID != "" {
		heading += " · Id: " + codeSpan(s.ID)
	}
	b.WriteString(heading + "\n")
	for _, line := range group.First(s.Lines, linesInComment) {
		rows := ""
		if e.URL != "" {
			if rows = e.URL + RowsOf(line); len(rows) > longestLink {
				rows = e.URL
			}
		}
		b.WriteString("- " + link(line.Tag, rows) + ":")
		if line.Subject != nil {
			b.WriteString(" " + strings.TrimSpace(styled(line.Subject)+" "+codeSpan(line.Address)) + " ·")
		}
		b.WriteString(" " + strings.Join(group.Map(line.Texts, styled), " · "))
		if line.At != nil {
			b.WriteString(" · " + codeSpan(line.At.String()))
		}
		b.WriteString("\n")
	}
	if len(s.Lines) > linesInComment {
		b.WriteString("- And " + link(MoreLines(s.Lines[linesInComment:]), e.URL) + ".\n")
	}
	return c.block("%s", b.String())
}
