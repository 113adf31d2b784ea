package views

import (
	"github.com/keyshift/keyshift/internal/present/board"
	"github.com/keyshift/keyshift/internal/present/render"
)

type outcomePicture struct {
	board.Picture
	title   string
	isShown bool // when the page opens
}

// picturesOf draws the outcomes that have a picture. The recommended one is shown, or else the last.
func picturesOf(all []render.TitledOutcome, draw func(render.TitledOutcome) board.Picture) []outcomePicture {
	var pictures []outcomePicture
	someIsShown := false
	for _, o := range all {
		if drawn := draw(o); drawn != (board.Picture{}) {
			pictures = append(pictures, outcomePicture{drawn, o.Title, o.Recommended})
			someIsShown = someIsShown || o.Recommended
		}
	}
	if !someIsShown && len(pictures) > 0 {
		pictures[len(pictures)-1].isShown = true
	}
	return pictures
}
