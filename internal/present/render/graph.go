package render

import (
	"fmt"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/present/graph"
)

// The colours of the light theme in static/css.
const (
	inkColour     = "#171c2c"
	paperColour   = "#ffffff"
	headingColour = "#f1f3f6"
	edgeColour    = "#9aa1b0"
)

var (
	lineColours = map[links.Fate]string{links.Kept: edgeColour, links.Unsure: "#8a5300", links.Added: "#11712f", links.Removed: "#be1b1b"}

	// rowColours is by the style of a row's sign.
	rowColours = map[string]string{
		"none": paperColour, "create": "#e4f5ea", "update": "#fdf4d6", "replace": "#fdeada", "destroy": "#fde8e8",
		"forget": "#f2ebfd", "unknown": "#f2ebfd", "read": "#e9f0fe", "move": "#e9f0fe", "import": "#e9f0fe",
	}
)

// nodeNames numbers the cards, so that no name in the output is the user's text.
func nodeNames(p *graph.Picture) map[*graph.Card]string {
	names := map[*graph.Card]string{}
	for i, c := range p.Cards {
		names[c] = fmt.Sprintf("c%d", i)
	}
	return names
}

// inFrames visits the cards of a frame, and then the frames inside it.
func inFrames(p *graph.Picture, frame *graph.Frame, card func(*graph.Card), open func(int, *graph.Frame), end func()) {
	for _, c := range p.Cards {
		if c.Frame == frame || frame == nil && len(p.Frames) == 0 {
			card(c)
		}
	}
	for i, f := range p.Frames {
		if f.Parent == frame {
			open(i, f)
			inFrames(p, f, card, open, end)
			end()
		}
	}
}

func rowText(r *graph.Row) string {
	return strings.Join(strings.Fields(r.Sign.Mark+" "+r.Whole), " ")
}

// signMeanings returns the legend of the signs in a picture's rows.
func signMeanings(p *graph.Picture) []string {
	return group.Map(p.Legend().Actions, func(s graph.Symbol) string { return s.Mark + " " + s.Meaning })
}
