package views

import (
	"slices"

	"github.com/keyshift/keyshift/internal/present/board"
	"github.com/keyshift/keyshift/internal/present/render"
)

type pictureTab struct {
	board.Picture
	title   string
	isShown bool // when the page opens
}

// tabsFor returns a tab for each outcome that has a picture, or nil if none is a board.
// The recommended one is shown, or else the last.
func tabsFor(all []render.TitledOutcome, pictures []board.Picture) []pictureTab {
	if !slices.ContainsFunc(pictures, func(p board.Picture) bool { return p.Board != nil }) {
		return nil
	}
	var tabs []pictureTab
	for i, o := range all {
		if pictures[i] != (board.Picture{}) {
			tabs = append(tabs, pictureTab{pictures[i], o.Title, o.Recommended})
		}
	}
	if !slices.ContainsFunc(tabs, func(tab pictureTab) bool { return tab.isShown }) {
		tabs[len(tabs)-1].isShown = true
	}
	return tabs
}
