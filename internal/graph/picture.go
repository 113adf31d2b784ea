package graph

import (
	"fmt"

	"github.com/keyshift/keyshift/internal/addr"
	"github.com/keyshift/keyshift/internal/links"
	"github.com/keyshift/keyshift/internal/snapshot"
)

// Sizes in the picture, in pixels.
const (
	HeadHeight = 40
	RowHeight  = 20
	cardFoot   = 5
	margin     = 16
)

// Box is a rectangle.
type Box struct{ X, Y, W, H int }

// Point is a place.
type Point struct{ X, Y int }

// Picture is a graph that is ready to draw.
type Picture struct {
	Width, Height int
	Frames        []*Frame // outer ones first
	Cards         []*Card
	Lines         []*Line
	Lighting      bool // something is selected, so what is not lit is dimmed

	Outside int    // instances that the side, focus or filter leaves out
	Notice  string // why the view is coarser than asked for
}

// Frame is a module instance, or several like ones.
type Frame struct {
	Box
	ID, Title string
	Parent    *Frame
	Fold      string // opens the like instances into frames of their own; empty if there is one

	members map[addr.Step]bool
	first   addr.Step
	named   bool // they come from different calls
	shown   bool
}

// Card is a resource, several resources of one type, or the list of what is folded.
type Card struct {
	Box
	ID, Type, Name string
	Frame          *Frame // nil in the root module
	Rows           []*Row
	Fold           string // opens merged resources into cards of their own
	Beyond         int    // how many folded cards it has links with
	BeyondFold     string // opens them
	Lit            bool

	instances []*snapshot.Instance
	interest  interest
	pinned    bool
	merged    bool
	shown     bool
	near      []*Card
}

// Row is one instance, or a fold of several.
type Row struct {
	Card       *Card
	Index      int
	In         *snapshot.Instance // nil for a fold
	Fold       string
	Count      int    // instances
	Kind       string // the action's name
	Sign       string
	Key, Label string

	Selected, Found, Lit bool
}

// Middle returns the height at which lines meet the row.
func (r *Row) Middle() int { return r.Card.Y + HeadHeight + r.Index*RowHeight + RowHeight/2 }

// Line stands for all like links between two rows, or two cards.
type Line struct {
	From, To       *Card
	FromRow, ToRow *Row // nil where only the resource is known
	Fate           links.Fate
	Basis          links.Basis
	Attribute      string
	Count          int
	Lit            bool

	// Points alternate between a curve across a gap and a straight run through a column.
	Points  []Point
	flipped bool
}

// Title says in words what the line stands for.
func (l *Line) Title() string {
	title := fmt.Sprintf("%s: %s, %s", l.Attribute, l.Fate, l.Basis)
	if l.Count > 1 {
		title += fmt.Sprintf(" (%d links)", l.Count)
	}
	return title
}

// detail is how much a view shows before anything is opened.
type detail struct {
	cards, rows int
	mergeTypes  bool
}

var details = []detail{{22, 12, false}, {16, 8, false}, {16, 6, true}, {12, 4, true}, {9, 3, true}, {6, 3, true}}

// The room that the first view has on a laptop, and the scale down to which its text can be read.
const (
	roomWidth, roomHeight = 1330, 660
	smallestScale         = 0.8
)

func scaleOf(w, h int) float64 { return min(roomWidth/float64(w), roomHeight/float64(h)) }

// Draw returns the picture for some options. If it cannot be laid out, a coarser one says so.
func (g *Graph) Draw(o Options) *Picture {
	level := 0
	if o.Focus == nil && o.Only == nil && o.Module == "" {
		level = g.firstDetail(o.Sides)
	}
	p, err := g.draw(o, details[level])
	if err == nil {
		return p
	}
	o.Open = nil
	if p, err = g.draw(o, details[len(details)-1]); err == nil {
		p.Notice = "That view was too large to lay out, so this one is coarser. Focus on an instance to see more of it."
		return p
	}
	p.Lines = nil
	p.arrangeWithoutLines()
	p.Notice = "The layout failed, so the cards are shown without their lines. Select a row to see its links."
	return p
}

// firstDetail finds the most detail at which the first view can be read without
// zooming. All views keep to it, so that opening one fold closes no other.
func (g *Graph) firstDetail(sides Sides) int {
	g.mu.Lock()
	level, known := g.details[sides]
	g.mu.Unlock()
	if known {
		return level
	}
	for ; level < len(details)-1; level++ {
		if p, err := g.draw(Options{Sides: sides}, details[level]); err == nil && scaleOf(p.Width, p.Height) >= smallestScale {
			break
		}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.details[sides] = level
	return level
}

func (g *Graph) draw(o Options, d detail) (*Picture, error) {
	v := newView(g, o, d)
	v.makeCards()
	v.chooseCards()
	v.makeRows()
	v.makeLines()
	v.listFolded()
	v.picture.fitText()
	return v.picture, g.arrange(v.picture)
}

// IsList reports whether the card is the list of what is folded.
func (c *Card) IsList() bool { return c.ID == listID }

const listID = "folded"
