package render

import (
	"fmt"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/present/graph"
)

var dotText = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", `\`, `\\`, "]", "&#93;").Replace

// DOT returns a picture in Graphviz's language.
func DOT(p *graph.Picture) string {
	var out lines
	names := nodeNames(p)
	out.add(`digraph keyshift {`)
	out.add(`  rankdir=LR; fontname="sans-serif"; fontsize=11;`)
	out.add(`  node [shape=plain, fontname="sans-serif", fontsize=11];`)
	legend := strings.Join(append(signMeanings(p), dotLineNotes(p)...), " · ")
	if legend+p.Caption() != "" {
		out.add(`  label=<%s <br/>%s >;`, dotText(legend), dotText(p.Caption()))
	}
	inFrames(p, nil,
		func(c *graph.Card) { out.add(`  %s [label=<%s>];`, names[c], dotTable(c)) },
		func(i int, f *graph.Frame) {
			out.add(`  subgraph cluster_%d { label=<%s >; color="%s";`, i, dotText(f.Whole), edgeColour)
		},
		func() { out.add("  }") })
	end := func(c *graph.Card, r *graph.Row) string {
		if r == nil {
			return names[c] + ":head"
		}
		return fmt.Sprintf("%s:r%d", names[c], r.Index)
	}
	for _, l := range p.Lines {
		out.add(`  %s -> %s [%s];`, end(l.From, l.FromRow), end(l.To, l.ToRow), dotLine(l))
	}
	out.add("}")
	return out.String()
}

func dotTable(c *graph.Card) string {
	var table strings.Builder
	fmt.Fprintf(&table, `<table border="0" cellborder="1" cellspacing="0" color="%s">`, edgeColour)
	fmt.Fprintf(&table, `<tr><td port="head" bgcolor="%s">%s <br/><b>%s </b></td></tr>`,
		headingColour, dotText(c.Whole[0]), dotText(c.Whole[1]))
	for _, r := range c.Rows {
		fmt.Fprintf(&table, `<tr><td port="r%d" align="left" bgcolor="%s">%s </td></tr>`, r.Index, rowColours[r.Sign.Style], dotText(rowText(r)))
	}
	return table.String() + "</table>"
}

func dotLine(l *graph.Line) string {
	style := "solid"
	if l.Fate == links.Removed || l.Fate == links.Unsure {
		style = "dotted"
	} else if l.Basis == links.Inferred {
		style = "dashed"
	}
	return fmt.Sprintf(`color="%s", style=%s`, lineColours[l.Fate], style)
}

// dotLineNotes explains the lines that are less than sure. A label on each would tangle the layout.
func dotLineNotes(p *graph.Picture) []string {
	var notes []string
	for _, l := range p.Lines {
		if l.Fate == links.Unsure {
			notes = append(notes, "amber: "+graph.FateLine(l.Fate).Meaning)
		} else if l.Basis == links.Inferred {
			notes = append(notes, "dashed: inferred")
		}
	}
	return group.Unique(notes)
}
