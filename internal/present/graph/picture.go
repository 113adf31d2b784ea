package graph

import (
	"fmt"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/snapshot"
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
	Lighting      bool     // something is selected, so what is not lit is dimmed
	Open          []string // the folds that are open, oldest first

	Outside int    // instances that the side, focus or filter leaves out
	Notice  string // why the view is coarser than asked for

	compares bool // it shows both sides of a plan, so its lines have fates
}

// Caption says what an export leaves out, if anything.
func (p *Picture) Caption() string {
	if p.Outside == 0 {
		return p.Notice
	}
	return strings.TrimSpace(words.Count(p.Outside, "instance") + " outside this view. " + p.Notice)
}

// Frame is a module instance, or several like ones.
type Frame struct {
	Box
	ID, Title string
	Parent    *Frame
	Fold      string // opens the like instances into frames of their own; empty if there is one
	Closes    string // the open fold that it came out of, if any
	TitleBox  Box    // from the frame's corner
	Whole     string // the title, not shortened to fit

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
	Fold           string    // opens merged resources into cards of their own
	Beyond         int       // how many folded cards it has links with
	BeyondFold     string    // opens them
	Closes         string    // an open fold that it has or came out of, if any
	Whole          [2]string // type and name, not shortened to fit

	instances []*snapshot.Instance
	interest  interest
	earlier   sight // the most of any of its instances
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
	Sign       Symbol // of its action, or of the worst in a fold
	Key, Label string
	Whole      string // key and label, not shortened to fit

	Selected, Found, Lit bool
	Adjacent             bool // it is linked with the selection directly, or attached to it
	Leads                bool // it is the first row to bring into sight
	Relinked             bool // the plan changes a link or an attachment between it and the row that leads

	renaming *renaming // if its label is an old one and a new one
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

// TitleOf says in words what a line stands for.
func (p *Picture) TitleOf(l *Line) string {
	meanings := group.Map(p.Styles(l), func(s Symbol) string { return s.Meaning })
	title := OneLine(l.Attribute) + ": " + strings.Join(meanings, ", ")
	if l.Count > 1 {
		title += fmt.Sprintf(" (%d links)", l.Count)
	}
	return title
}

// IsList reports whether the card is the list of what is folded.
func (c *Card) IsList() bool { return c.ID == listID }

const listID = "folded"
