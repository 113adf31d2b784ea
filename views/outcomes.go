package views

import (
	"slices"

	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/present/board"
	"github.com/keyshift/keyshift/internal/present/render"
	"github.com/keyshift/keyshift/internal/refactor"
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

// findingsAndLoss sums up an outcome that has findings or loses data.
func findingsAndLoss(o *refactor.Outcome) string {
	found, lost := words.Count(len(o.Findings), "finding"), words.Count(len(o.DataLost), "object")
	switch {
	case len(o.Findings) == 0:
		return "Data lost in " + lost
	case len(o.DataLost) == 0:
		return found + ", no data lost"
	default:
		return found + ", data lost in " + lost
	}
}
