package graph

import (
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
)

// The name of a fold is one of these, followed by the ID of a card or frame. The names are in URLs.
const (
	apartFold  = "apart:"  // like module instances, or resources of one type
	cardFold   = "card:"   // one card
	moduleFold = "module:" // the cards of a frame
	nearFold   = "near:"   // the cards that are linked with one
	rowsFold   = "rows:"   // the rows of one kind; the kind and a colon come before the ID
	moreFold   = "more:"   // the rest of the list of what is folded; it has no ID
)

// How much one click on a fold opens.
const (
	framesPerClick = 4
	cardsPerClick  = 8
	rowsPerClick   = 40
	mostRowsOpen   = 200 // of one fold
)

func splitFold(fold string) (prefix, id string) {
	at := strings.IndexByte(fold, ':') + 1
	return fold[:at], fold[at:]
}

// FoldTitle says what a fold holds.
func FoldTitle(fold string) string {
	switch prefix, id := splitFold(fold); prefix {
	case moreFold:
		return "the list of what is folded"
	case rowsFold:
		kind, card, _ := strings.Cut(id, ":")
		return kindWords[kind] + " rows of " + plainID(card)
	case nearFold:
		return "neighbours of " + plainID(id)
	case moduleFold:
		return "more of " + plainID(id)
	default:
		return plainID(id)
	}
}

// plainID drops the stars by which an ID stands for several modules or resources.
func plainID(id string) string {
	return OneLine(strings.TrimRight(strings.ReplaceAll(id, "*.", "."), "*."))
}

// clicks returns how often a fold was opened. If it was, the fold counts as open in the picture, and closes names it.
func (v *view) clicks(fold string, closes *string) int {
	n := v.opened[fold]
	if n > 0 {
		v.applied[fold] = true
		*closes = fold
	}
	return n
}

// openFolds returns the folds that make a difference. One inside a fold that was closed again makes none.
func (v *view) openFolds() []string {
	return group.Where(group.Unique(v.Open), func(fold string) bool { return v.applied[fold] })
}
