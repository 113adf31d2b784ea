// Package patch is a change to some files: as a unified diff, and as their new text.
//
// The files that Keyshift keeps have their secrets hidden. A diff must still
// apply to the real ones, so it never quotes a line that has lost something.
package patch

import (
	"fmt"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/linediff"
	"github.com/keyshift/keyshift/internal/model/code"
)

// Patch is some files, in the order in which they are shown.
type Patch []File

// File is one file before and after. Its path starts at the folder of the sources.
type File struct {
	Path     string
	Old, New string
	IsNew    bool
}

// Hunk is some changed lines with those around them.
type Hunk struct {
	OldStart, NewStart int // how many lines come before it
	Lines              []Line
}

// Line is one line of a hunk, with its line end.
type Line struct {
	Sign Sign
	Text string
}

// Sign says what happens to a line, as a diff does.
type Sign byte

// The signs.
const (
	Kept    Sign = ' '
	Removed Sign = '-'
	Added   Sign = '+'
)

const mostContext = 3

func linesOf(text string) []string { return slices.Collect(strings.Lines(text)) }

// Hunks returns the changes to the file.
func (f File) Hunks() []Hunk {
	old, next := linesOf(f.Old), linesOf(f.New)
	diffs := linediff.Between(old, next)
	for i := range diffs {
		limit := len(old)
		if i+1 < len(diffs) {
			limit = diffs[i+1].Start - 1
		}
		diffs[i] = slidDown(diffs[i], old[:max(limit, diffs[i].End)], next)
	}
	var hunks []Hunk
	for len(diffs) > 0 {
		n := 1
		for n < len(diffs) && sharesHunk(old[diffs[n-1].End:diffs[n].Start]) {
			n++
		}
		above, below := contextFor(old, diffs[0].Start, diffs[n-1].End)
		h := Hunk{OldStart: diffs[0].Start - above, NewStart: diffs[0].ReplStart - above}
		at := h.OldStart
		for _, d := range diffs[:n] {
			h.add(Kept, old[at:d.Start])
			h.add(Removed, old[d.Start:d.End])
			h.add(Added, next[d.ReplStart:d.ReplEnd])
			at = d.End
		}
		h.add(Kept, old[at:at+below])
		hunks, diffs = append(hunks, h), diffs[n:]
	}
	return hunks
}

// sharesHunk reports whether the lines between two changes are few enough to quote, and may be quoted.
func sharesHunk(between []string) bool {
	return len(between) <= 2*mostContext && !slices.ContainsFunc(between, code.IsAltered)
}

// slidDown moves an insertion as far down as equal lines allow.
// A new block then starts with its own first line, and not with the brace of the one above.
func slidDown(d linediff.Change, old, next []string) linediff.Change {
	isBraceOrBlank := func(line string) bool { return strings.Trim(line, "}\r\n") == "" }
	for d.Start == d.End && d.End < len(old) && d.ReplEnd < len(next) &&
		next[d.ReplStart] == next[d.ReplEnd] && isBraceOrBlank(old[d.End]) {
		d = linediff.Change{Start: d.Start + 1, End: d.End + 1, ReplStart: d.ReplStart + 1, ReplEnd: d.ReplEnd + 1}
	}
	return d
}

func (h *Hunk) add(sign Sign, lines []string) {
	for _, text := range lines {
		h.Lines = append(h.Lines, Line{sign, text})
	}
}

// contextFor returns how many lines to quote around a change.
// The program patch takes fewer on one side to mean that the file ends there.
func contextFor(lines []string, start, end int) (above, below int) {
	for above < min(mostContext, start) && !code.IsAltered(lines[start-above-1]) {
		above++
	}
	for below < min(mostContext, len(lines)-end) && !code.IsAltered(lines[end+below]) {
		below++
	}
	if end+below < len(lines) {
		above = min(above, below)
	}
	if above < start {
		below = min(below, max(above, 1)) // git needs one.
	}
	return above, below
}

// Count returns how many lines of a hunk have a sign.
func (h Hunk) Count(sign Sign) (n int) {
	for _, line := range h.Lines {
		if line.Sign == sign {
			n++
		}
	}
	return n
}

// String returns the unified diff, for `patch -p1`.
func (p Patch) String() string {
	var b strings.Builder
	for _, f := range p {
		old, next := "a/"+f.Path, "b/"+f.Path
		if strings.Contains(f.Path, " ") { // A tab ends such a name.
			old, next = old+"\t", next+"\t"
		}
		if f.IsNew {
			old = "/dev/null"
		}
		b.WriteString("--- " + old + "\n+++ " + next + "\n")
		for _, h := range f.Hunks() {
			oldLines, newLines := len(h.Lines)-h.Count(Added), len(h.Lines)-h.Count(Removed)
			fmt.Fprintf(&b, "@@ -%s +%s @@\n", extent(h.OldStart, oldLines), extent(h.NewStart, newLines))
			for _, line := range h.Lines {
				b.WriteString(string(line.Sign) + line.Text)
				if !strings.HasSuffix(line.Text, "\n") {
					b.WriteString("\n\\ No newline at end of file\n")
				}
			}
		}
	}
	return b.String()
}

func extent(before, lines int) string { return fmt.Sprintf("%d,%d", before+min(1, lines), lines) }

// Unquotable returns the first line that the patch changes although part of it is hidden, or nil. Its diff then fits no real file.
func (p Patch) Unquotable() *code.Location {
	for _, f := range p {
		for _, h := range f.Hunks() {
			number := h.OldStart
			for _, line := range h.Lines {
				if line.Sign != Added {
					number++
				}
				if code.IsAltered(line.Text) {
					return &code.Location{File: f.Path, Line: max(1, number)}
				}
			}
		}
	}
	return nil
}
