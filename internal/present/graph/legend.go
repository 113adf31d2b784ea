package graph

import (
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// Symbol is a sign or a style of line, with its meaning. A picture has no other way to hold either,
// and its legend is gathered from it, so the legend cannot lack one.
type Symbol struct {
	Mark    string // the text of a sign; empty for a line, and for a row that does not change
	Style   string // the name of a line's style, or of the action that colours a sign
	Meaning string
}

// The signs that are no action's own.
var (
	moveSign   = Symbol{"→", "move", "move"}
	importSign = Symbol{"↓", "import", "import"}

	// FoldSign marks what a click opens.
	FoldSign = Symbol{Mark: "▸", Meaning: "folded"}
	// CloseSign marks what a click folds again.
	CloseSign = Symbol{Mark: "▾", Meaning: "folds again"}
	// BeyondSign stands for the count of Card.Beyond.
	BeyondSign = Symbol{Mark: "+N", Meaning: "folded neighbours"}
)

// The styles of lines that are no fate's own.
var (
	plainLine    = Symbol{Style: "kept", Meaning: "points at"}
	inferredLine = Symbol{Style: "inferred", Meaning: "inferred"}
	resourceLine = Symbol{Style: "resource", Meaning: "only the resource is known"}
	bundleLine   = Symbol{Style: "bundle", Meaning: "ends in a fold"}
)

// What a selection and a search add.
var (
	litLine  = Symbol{Style: "lit", Meaning: "linked with the selection"}
	foundRow = Symbol{Mark: " ", Style: "found", Meaning: "found"}
)

func actionSign(a snapshot.Action) Symbol {
	sign := Symbol{Mark: a.Symbol(), Style: a.String(), Meaning: a.String()}
	switch a {
	case snapshot.ForgetAndCreate:
		sign.Meaning = "forget and create"
	case snapshot.Unrecognized:
		sign.Meaning = "unknown action"
	}
	return sign
}

func signOf(in *snapshot.Instance) Symbol {
	switch kindOf(in) {
	case moveSign.Style:
		return moveSign
	case importSign.Style:
		return importSign
	default:
		return actionSign(in.Action)
	}
}

// FateLine returns the style of a line with some fate.
func FateLine(f links.Fate) Symbol {
	if f == links.Unsure {
		return Symbol{Style: string(f), Meaning: "may stay or go"}
	}
	return Symbol{Style: string(f), Meaning: string(f)}
}

// Styles returns how a line is drawn: by its fate first, and then by whatever else applies.
func (p *Picture) Styles(l *Line) []Symbol {
	styles := []Symbol{plainLine}
	if p.compares {
		styles[0] = FateLine(l.Fate)
	}
	switch l.Basis {
	case links.Inferred:
		styles = append(styles, inferredLine)
	case links.Resource:
		styles = append(styles, resourceLine)
	}
	if l.FromRow != nil && (l.FromRow.In == nil || l.ToRow.In == nil) {
		styles = append(styles, bundleLine)
	}
	return styles
}

// Legend is the symbols of a picture.
type Legend struct{ Lines, Actions, Folds, Highlights []Symbol }

// All returns the symbols in the order in which to list them.
func (l Legend) All() []Symbol { return slices.Concat(l.Lines, l.Actions, l.Folds, l.Highlights) }

// Legend returns the symbols that the picture has, but for CloseSign, which only a page draws.
func (p *Picture) Legend() Legend {
	var used Legend
	for _, l := range p.Lines {
		used.Lines = append(used.Lines, p.Styles(l)...)
	}
	noteFold := func(isThere bool, sign Symbol) {
		if isThere {
			used.Folds = append(used.Folds, sign)
		}
	}
	for _, f := range p.Frames {
		noteFold(f.Fold != "", FoldSign)
	}
	for _, c := range p.Cards {
		noteFold(c.Fold != "", FoldSign)
		noteFold(c.Beyond > 0, BeyondSign)
		for _, r := range c.Rows {
			noteFold(r.Fold != "", FoldSign)
			if r.Sign.Mark != "" {
				used.Actions = append(used.Actions, r.Sign)
			}
			if r.Found {
				used.Highlights = []Symbol{foundRow}
			}
		}
	}
	if p.Lighting {
		used.Highlights = append(used.Highlights, litLine)
	}
	all := FullLegend(true)
	return Legend{inOrder(used.Lines, all.Lines), inOrder(used.Actions, all.Actions), inOrder(used.Folds, all.Folds), used.Highlights}
}

func inOrder(symbols, order []Symbol) []Symbol {
	symbols = group.Unique(symbols)
	slices.SortStableFunc(symbols, func(a, b Symbol) int { return slices.Index(order, a) - slices.Index(order, b) })
	return symbols
}

// FullLegend returns every symbol that the first view of a plan, or of a state, can have.
func FullLegend(plan bool) Legend {
	all := Legend{Lines: []Symbol{plainLine, resourceLine, bundleLine}, Folds: []Symbol{FoldSign, BeyondSign}}
	if !plan {
		return all
	}
	all.Lines = append(group.Map(fateOrder, FateLine), inferredLine, resourceLine, bundleLine)
	for a := range snapshot.NoOp {
		all.Actions = append(all.Actions, actionSign(a))
	}
	all.Actions = append(group.Unique(all.Actions), moveSign, importSign)
	return all
}
