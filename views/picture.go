package views

import (
	"fmt"

	"github.com/a-h/templ"

	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/present/changes"
	"github.com/keyshift/keyshift/internal/present/graph"
	"github.com/keyshift/keyshift/static"
)

// pictureLinks says where clicks in a picture lead. The zero value draws no links.
type pictureLinks struct {
	row              func(*snapshot.Instance) string
	opening, closing func(fold string) string
}

// pictureLink is a link in a picture. The zero value is none.
type pictureLink struct {
	href, title string
	marks       templ.OrderedAttributes // by which script finds it again
}

func (l pictureLinks) toOpen(fold, title string) pictureLink {
	if l.opening == nil || fold == "" {
		return pictureLink{}
	}
	return pictureLink{l.opening(fold), title, marks("data-name", fold, "data-opens")}
}

func (l pictureLinks) toClose(fold string) pictureLink {
	if l.closing == nil || fold == "" {
		return pictureLink{}
	}
	return pictureLink{l.closing(fold), "Fold again: " + graph.FoldTitle(fold), marks("data-closes", fold, "")}
}

func (l pictureLinks) toRow(r *graph.Row) pictureLink {
	var link pictureLink
	if r.In == nil {
		link = l.toOpen(r.Fold, "Open "+words.Count(r.Count, "folded instance"))
	} else if l.row != nil {
		title := graph.OneLine(r.In.Addr.Typed() + " " + labelOn(r.In, graph.Both) + ": " + changes.Verb(r.In))
		link = pictureLink{l.row(r.In), title, marks("data-name", r.In.ID(), "")}
	}
	link.marks = append(link.marks, templ.OrderedAttributes{
		{Key: "data-leads", Value: r.Leads},
		{Key: "data-relinked", Value: r.Relinked},
		{Key: "data-adjacent", Value: r.Adjacent},
	}...)
	return link
}

// toFrame returns the link of a frame's title, and the sign in front of that. Opening comes before closing.
func (l pictureLinks) toFrame(f *graph.Frame) (link pictureLink, sign string) {
	if link := l.toClose(f.Closes); f.Fold == "" && link.href != "" {
		return link, graph.CloseSign.Mark + " "
	}
	return l.toOpen(f.Fold, "Show these modules apart"), foldMark(f.Fold)
}

// marks returns an attribute with a value, and one without unless flag is empty.
func marks(name, value, flag string) templ.OrderedAttributes {
	return templ.OrderedAttributes{{Key: name, Value: graph.OneLine(value)}, {Key: flag, Value: flag != ""}}
}

func foldMark(fold string) string {
	if fold == "" {
		return ""
	}
	return graph.FoldSign.Mark + " "
}

func lineClasses(p *graph.Picture, l *graph.Line) templ.CSSClasses {
	classes := templ.CSSClasses{templ.KV("g-lit", l.Lit), templ.KV("g-dim", p.Lighting && !l.Lit)}
	for _, style := range p.Styles(l) {
		classes = append(classes, "g-"+style.Style)
	}
	return classes
}

func rowClasses(r *graph.Row, isAside bool) templ.CSSClasses {
	return templ.CSSClasses{
		"g-" + r.Sign.Style, templ.KV("g-found", r.Found), templ.KV("g-selected", r.Selected), templ.KV("g-aside", isAside),
	}
}

func viewBox(width, height int) string { return fmt.Sprintf("0 0 %d %d", width, height) }

func translate(x, y int) string { return fmt.Sprintf("translate(%d %d)", x, y) }

func pictureStyle() templ.Component { return templ.Raw("<style>" + static.PictureStyle() + "</style>") }

// placedSymbol is an entry of the legend of an exported picture.
type placedSymbol struct {
	graph.Symbol
	graph.Point
}

// placeLegend sets the symbols of a picture in lines beneath it, and returns where the next line would start.
func placeLegend(p *graph.Picture, width int) (placed []placedSymbol, next graph.Point) {
	const margin, lineHeight, sampleWidth, letterWidth = 16, 20, 52, 7
	at := graph.Point{X: margin, Y: p.Height}
	for _, symbol := range p.Legend().All() {
		need := sampleWidth + letterWidth*len(symbol.Meaning)
		if at.X+need > width {
			at = graph.Point{X: margin, Y: at.Y + lineHeight}
		}
		placed = append(placed, placedSymbol{symbol, at})
		at.X += need
	}
	return placed, graph.Point{X: margin, Y: at.Y + lineHeight}
}
