package graph

import (
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/keyshift/keyshift/internal/base/words"
)

// Text is measured in cells of the widest common font at the size used, so that labels never overlap.
const (
	cellWidth         = 7.25
	smallCell         = 6.6 // of a card's type
	boldCell          = 8.8 // of its name
	padding           = 10
	signWidth         = 14
	narrowest, widest = 170, 280
	widestWithRoom    = 420
	frameSides        = 64  // by how much a frame is wider than a card in it
	longestWhole      = 200 // cells of text in an export
	beyondCells       = 5   // room for the count of folded neighbours
	closeCells        = 2   // room for the sign that closes a fold
)

func cells(s string) int {
	n := 0
	for _, r := range s {
		n++
		if r > unicode.MaxASCII {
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

// fitText sizes the cards and shortens what does not fit. All cards but the
// list get one width, which makes columns, and the gaps between them are free for lines.
func (p *Picture) fitText(wide bool) {
	need, limit := 0.0, widest
	if wide {
		limit = widestWithRoom
	}
	for _, f := range p.Frames {
		f.Whole = clip(f.Title, longestWhole)
		need = max(need, cellWidth*float64(cells(f.Title)+2)-frameSides)
	}
	for _, c := range p.Cards {
		if !c.IsList() {
			need = max(need, c.need())
		}
	}
	for _, c := range p.Cards {
		if c.IsList() {
			c.fit(c.need(), widestWithRoom)
		} else {
			c.fit(need, limit)
		}
	}
}

// need returns the width of the card's longest text.
func (c *Card) need() float64 {
	need := max(smallCell*float64(cells(c.Type)), boldCell*float64(cells(c.Name)+beyondCells))
	for _, r := range c.Rows {
		need = max(need, signWidth+cellWidth*float64(r.need()))
	}
	return need
}

// need returns the cells that a row asks for. Beside a key, a renaming asks only for the part that differs, since it widens every card.
func (r *Row) need() int {
	const gap = 3
	if r.renaming == nil || r.Label == "" {
		return cells(r.Key) + cells(r.Label) + gap
	}
	return cells(r.Key) + max(cells(r.renaming.from)+gap, cells(r.renaming.brief().String())+1)
}

func (c *Card) fit(need float64, limit int) {
	c.W, c.H = min(max(int(need)+2*padding+1, narrowest), limit), HeadHeight+len(c.Rows)*RowHeight+cardFoot
	inner := float64(c.W - 2*padding)
	c.Whole = [2]string{clip(c.Type, longestWhole), clip(c.Name, longestWhole)}
	c.Type = clip(c.Type, int(inner/smallCell)-closeCells*min(len(c.Closes), 1))
	c.Name = clip(c.Name, int(inner/boldCell)-beyondCells*min(c.Beyond, 1))
	for _, r := range c.Rows {
		r.Whole = strings.TrimSpace(clip(r.Key, longestWhole) + " " + clip(r.Label, longestWhole))
		r.fit(int((inner-signWidth)/cellWidth) - 1)
	}
}

// fit shortens a row's text to some cells.
func (r *Row) fit(room int) {
	switch {
	case r.In == nil: // A fold has a mark, and its count matters more than its keys.
		room -= 2
		r.Key = clip(r.Key, room-cells(r.Label))
		r.Label = clip(r.Label, room-cells(r.Key))
	case r.renaming == nil:
		r.Key = clip(r.Key, max(room-cells(r.Label), room*3/5))
		r.Label = clip(r.Label, room-cells(r.Key))
	case r.Label == "": // It has no key, and the renaming stands in that place.
		r.Key = r.renaming.clip(room)
	default:
		r.Key = clip(r.Key, max(room-cells(r.renaming.brief().String()), room*2/5))
		r.Label = r.renaming.clip(room - cells(r.Key))
	}
}
