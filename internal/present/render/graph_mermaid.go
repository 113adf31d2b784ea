package render

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/present/graph"
)

// The defaults of Mermaid's maxEdges and maxTextSize. Past either, it draws an error in place of the diagram.
const (
	mermaidEdges      = 500
	mermaidCharacters = 50_000
)

const mermaidHeader = "flowchart LR\n"

var mermaidArrows = map[links.Fate]string{links.Kept: "-->", links.Unsure: "-.->", links.Added: "==>", links.Removed: "-.-x"}

// Mermaid returns a picture as a flowchart: a card is a subgraph, and a row a node. A comment holds any MermaidWarning.
func Mermaid(p *graph.Picture) string {
	body := mermaidBody(p)
	if warning := mermaidWarning(p, body); warning != "" {
		return mermaidHeader + "  %% " + warning + "\n" + body
	}
	return mermaidHeader + body
}

// MermaidWarning says why Mermaid, as it is set up by default, will refuse a picture. It is empty if Mermaid will draw it.
func MermaidWarning(p *graph.Picture) string { return mermaidWarning(p, mermaidBody(p)) }

func mermaidWarning(p *graph.Picture, body string) string {
	const warning = "This view has %s %s, and Mermaid refuses more than %s unless its %s is raised. Close some folds, or export SVG or DOT."
	characters := len(utf16.Encode([]rune(mermaidHeader + body))) // as JavaScript counts them
	switch {
	case len(p.Lines) > mermaidEdges:
		return fmt.Sprintf(warning, words.Number(len(p.Lines)), "edges", words.Number(mermaidEdges), "maxEdges")
	case characters > mermaidCharacters:
		return fmt.Sprintf(warning, words.Number(characters), "characters", words.Number(mermaidCharacters), "maxTextSize")
	default:
		return ""
	}
}

func mermaidBody(p *graph.Picture) string {
	var out lines
	names := nodeNames(p)
	node := func(c *graph.Card, r *graph.Row) string {
		if r == nil {
			return names[c]
		}
		return fmt.Sprintf("%sr%d", names[c], r.Index)
	}
	if caption := p.Caption(); caption != "" {
		out.add(`  note["%s"]`, mermaidText(caption))
	}
	if signs := signMeanings(p); len(signs) > 0 {
		out.add(`  legend["%s"]`, strings.Join(group.Map(signs, mermaidText), "<br/>"))
	}
	var styles []string
	inFrames(p, nil,
		func(c *graph.Card) {
			out.add(`  subgraph %s["%s"]`, names[c], mermaidText(c.Whole[0]+" "+c.Whole[1]))
			for _, r := range c.Rows {
				out.add(`    %s["%s "]:::%s`, node(c, r), mermaidText(rowText(r)), r.Sign.Style)
				styles = append(styles, r.Sign.Style)
			}
			out.add("  end")
		},
		func(i int, f *graph.Frame) {
			out.add(`  subgraph m%d["%s"]`, i, mermaidText(f.Whole))
			out.add("  style m%d fill:none,stroke:%s", i, edgeColour)
		},
		func() { out.add("  end") })
	numbers := map[links.Fate][]string{}
	for i, l := range p.Lines {
		arrow := mermaidArrows[l.Fate]
		if label := mermaidLabel(l); label != "" {
			arrow += "|" + label + "|"
		}
		out.add("  %s %s %s", node(l.From, l.FromRow), arrow, node(l.To, l.ToRow))
		numbers[l.Fate] = append(numbers[l.Fate], strconv.Itoa(i))
	}
	for _, fate := range group.Distinct(p.Lines, func(l *graph.Line) links.Fate { return l.Fate }) {
		out.add("  linkStyle %s stroke:%s", strings.Join(numbers[fate], ","), lineColours[fate])
	}
	const colours = "fill:%s,stroke:" + edgeColour + ",color:" + inkColour
	for _, c := range p.Cards { // After the edges, since one that ends at a subgraph drops the style that it had.
		out.add("  style %s "+colours, names[c], headingColour)
	}
	for _, style := range group.Unique(styles) {
		out.add("  classDef %s "+colours, style, rowColours[style])
	}
	return out.String()
}

// mermaidLabel says in words what Mermaid has no kind of arrow for.
func mermaidLabel(l *graph.Line) string {
	var parts []string
	if l.Fate == links.Unsure {
		parts = append(parts, graph.FateLine(l.Fate).Meaning)
	}
	if l.Basis == links.Inferred {
		parts = append(parts, "inferred")
	}
	return strings.Join(parts, ", ")
}

// mermaidText writes all ASCII punctuation that Mermaid, HTML or Markdown could read as an entity.
func mermaidText(s string) string {
	var b strings.Builder
	for i, r := range s {
		if strings.ContainsRune("\"#&<>`*\\$%;[]:", r) || r == '+' && i == 0 {
			fmt.Fprintf(&b, "#%d;", r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
