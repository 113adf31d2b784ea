package listing

import (
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/refactor/patch"
)

// Diff is the start of the changes to one file.
type Diff struct {
	File           string
	Lines          []DiffLine
	Added, Removed int
	More           int // lines that are left out
}

// DiffLine is a line of a Diff. One that is removed has its old number, and any other its new one.
type DiffLine struct {
	Line
	Sign patch.Sign
}

// DiffOf highlights the first lines of the changes to a file.
func DiffOf(f patch.File, mostLines int) Diff {
	d := Diff{File: f.Path}
	wanted := map[patch.Sign]map[int]bool{patch.Removed: {}, patch.Added: {}}
	for i, h := range f.Hunks() {
		d.Added, d.Removed = d.Added+h.Count(patch.Added), d.Removed+h.Count(patch.Removed)
		numbers := map[patch.Sign]int{patch.Removed: h.OldStart, patch.Added: h.NewStart}
		for n, line := range h.Lines {
			if line.Sign != patch.Added {
				numbers[patch.Removed]++
			}
			if line.Sign != patch.Removed {
				numbers[patch.Added]++
			}
			if len(d.Lines) == mostLines {
				d.More++
				continue
			}
			plain := []Piece{{Plain, strings.TrimRight(line.Text, "\r\n")}}
			own := Line{Number: numbers[sideOf(line.Sign)], AfterGap: i > 0 && n == 0, Pieces: plain}
			d.Lines = append(d.Lines, DiffLine{own, line.Sign})
			wanted[sideOf(line.Sign)][own.Number] = true
		}
	}
	highlighted := map[patch.Sign]map[int][]Piece{
		patch.Removed: piecesIn(f.Old, wanted[patch.Removed]),
		patch.Added:   piecesIn(f.New, wanted[patch.Added]),
	}
	for i, line := range d.Lines {
		if pieces := highlighted[sideOf(line.Sign)][line.Number]; pieces != nil {
			d.Lines[i].Pieces = pieces
		}
	}
	return d
}

// sideOf tells from which of the two texts a line is taken.
func sideOf(sign patch.Sign) patch.Sign {
	if sign == patch.Removed {
		return sign
	}
	return patch.Added
}

// piecesIn highlights some lines of a text. One that is too large to parse stays plain.
func piecesIn(text string, wanted map[int]bool) map[int][]Piece {
	f, err := new(code.Parser).Parse("main.tf", text)
	if err != nil {
		return nil
	}
	out := map[int][]Piece{}
	for _, line := range excerpt(f, func(n int) bool { return wanted[n] }, hcl.Range{}).Lines {
		out[line.Number] = line.Pieces
	}
	return out
}
