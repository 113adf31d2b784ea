package graph

import (
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/keyshift/keyshift/internal/words"
)

// Text is measured in cells of the widest common font at the size used, so that labels never overlap.
const (
	cellWidth         = 7.25
	smallCell         = 6.6 // of a card's type
	boldCell          = 8.8 // of its name
	padding           = 10
	signWidth         = 14
	narrowest, widest = 170, 280
	beyondCells       = 5 // room for the count of folded neighbours
)

func cells(s string) int {
	n := 0
	for _, r := range s {
		if n++; r > unicode.MaxASCII {
			if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
				n++
			}
		}
	}
	return n
}

// OneLine replaces what XML forbids, or would break a line.
func OneLine(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r == 0xFFFE || r == 0xFFFF {
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

func clip(s string, room int) string {
	if room < min(2, cells(s)) {
		return ""
	}
	s = OneLine(s)
	for limit := room; cells(s) > room; limit-- {
		s = words.Clip(s, limit)
	}
	return s
}

// fitText sizes the cards and shortens what does not fit. All cards get one
// width, which makes columns, and the gaps between them are free for lines.
func (p *Picture) fitText() {
	need := 0.0
	for _, c := range p.Cards {
		need = max(need, smallCell*float64(cells(c.Type)), boldCell*float64(cells(c.Name)+beyondCells))
		for _, r := range c.Rows {
			need = max(need, signWidth+cellWidth*float64(cells(r.Key)+cells(r.Label)+3))
		}
	}
	w := min(max(int(need)+2*padding+1, narrowest), widest)
	inner := float64(w - 2*padding)
	for _, c := range p.Cards {
		c.W, c.H = w, HeadHeight+len(c.Rows)*RowHeight+cardFoot
		c.Type, c.Name = clip(c.Type, int(inner/smallCell)), clip(c.Name, int(inner/boldCell)-beyondCells*min(c.Beyond, 1))
		for _, r := range c.Rows {
			room := int((inner-signWidth)/cellWidth) - 1
			if r.In == nil {
				room -= 2 // the mark of a fold
			}
			r.Key = clip(r.Key, max(room-cells(r.Label), room*3/5))
			r.Label = clip(r.Label, room-cells(r.Key))
		}
	}
}
