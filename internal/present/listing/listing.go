// Package listing arranges sources as numbered, highlighted lines.
package listing

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/model/code"
)

// Excerpt is some lines of one file, in order. Lines between them may be left out.
type Excerpt struct {
	File  string
	Lines []Line
}

// Line is one line of a file.
type Line struct {
	Number   int
	Pieces   []Piece
	IsMarked bool // it is the one in question
	AfterGap bool // lines before it are left out
}

// Piece is a part of a line with one style.
type Piece struct {
	Style Style
	Text  string
}

// Style is how a piece is highlighted. Its text names it in style sheets.
type Style string

// The styles.
const (
	Plain    Style = ""
	Keyword  Style = "keyword"
	Function Style = "function"
	Literal  Style = "literal"
	Comment  Style = "comment"
)

// Text returns the line without styles.
func (l Line) Text() string {
	return strings.Join(group.Map(l.Pieces, func(p Piece) string { return p.Text }), "")
}

// Excerpts returns the lines of some ranges, each under the heading of its block. The first range is marked, and its file comes first.
func Excerpts(tree *code.Tree, ranges []hcl.Range) []Excerpt {
	const mostLines = 8 // of one range
	return group.Map(group.By(ranges, func(r hcl.Range) string { return r.Filename }), func(same []hcl.Range) Excerpt {
		f := tree.Files[same[0].Filename]
		wanted := map[int]bool{}
		for _, r := range same {
			for n := r.Start.Line; n <= min(r.End.Line, r.Start.Line+mostLines-1); n++ {
				wanted[n] = true
			}
			if b := blockAround(f, r); b != nil {
				wanted[b.TypeRange.Start.Line] = true
			}
		}
		isWanted := func(n int) bool { return wanted[n] || wanted[n-1] && wanted[n+1] } // A gap would take as much room as one line.
		return excerpt(f, isWanted, ranges[0])
	})
}

// lines returns the lines of a file from first to last. Those of the range are marked.
func lines(f *code.File, first, last int, marked hcl.Range) Excerpt {
	return excerpt(f, func(n int) bool { return first <= n && n <= last }, marked)
}

func blockAround(f *code.File, r hcl.Range) *hclsyntax.Block {
	if i := slices.IndexFunc(f.Body.Blocks, func(b *hclsyntax.Block) bool { return b.Range().ContainsOffset(r.Start.Byte) }); i >= 0 {
		return f.Body.Blocks[i]
	}
	return nil
}

func excerpt(f *code.File, wanted func(number int) bool, marked hcl.Range) Excerpt {
	const longestLine = 1000
	out := Excerpt{File: f.Path}
	number, start, previous := 0, 0, 0
	var styles []styled
	for text := range strings.Lines(f.Text) {
		number++
		if wanted(number) {
			if len(styles) == 0 || styles[len(styles)-1].end <= start {
				styles = stylesAround(f, start, start+len(text))
			}
			line := Line{Number: number, AfterGap: previous > 0 && previous < number-1}
			line.IsMarked = marked.Filename == f.Path && marked.Start.Line <= number && number <= marked.End.Line
			if content := strings.TrimRight(text, "\r\n"); len(content) > longestLine {
				line.Pieces = []Piece{{Plain, words.Clip(content, longestLine)}}
			} else {
				line.Pieces = piecesOf(content, start, styles)
			}
			out.Lines, previous = append(out.Lines, line), number
		}
		start += len(text)
	}
	return out
}

// styled is the style of the bytes of a file up to an offset.
type styled struct {
	Style
	start, end int
}

// stylesAround reads the block around a line, or else the line alone. A heredoc or a comment can only be told from its start.
func stylesAround(f *code.File, start, end int) []styled {
	const longest = 64 << 10
	if b := blockAround(f, hcl.Range{Start: hcl.Pos{Byte: start}}); b != nil && end-b.Range().Start.Byte < longest && !f.IsJSON() {
		start, end = b.Range().Start.Byte, max(end, min(b.Range().End.Byte, start+longest))
	}
	end = min(end, start+2*longest)
	tokens, _ := hclsyntax.LexConfig([]byte(f.Text[start:end]), f.Path, hcl.Pos{Byte: start, Line: 1, Column: 1})
	var out []styled
	for i, token := range tokens {
		if style := styleOf(tokens[i:]); style != Plain {
			out = append(out, styled{style, token.Range.Start.Byte, token.Range.End.Byte})
		}
	}
	return append(out, styled{Plain, end, end})
}

var keywords = []string{
	"resource", "data", "module", "variable", "output", "locals", "moved", "import", "removed",
	"dynamic", "for", "in", "if", "count", "each", "for_each",
}

// styleOf returns the style of the first of some tokens.
func styleOf(tokens hclsyntax.Tokens) Style {
	switch word := string(tokens[0].Bytes); tokens[0].Type {
	case hclsyntax.TokenComment:
		return Comment
	case hclsyntax.TokenOQuote, hclsyntax.TokenCQuote, hclsyntax.TokenQuotedLit, hclsyntax.TokenStringLit, hclsyntax.TokenNumberLit:
		return Literal
	case hclsyntax.TokenIdent:
		switch next := tokens[1].Type; {
		case next == hclsyntax.TokenOParen:
			return Function
		case word == "true" || word == "false" || word == "null":
			return Literal
		case slices.Contains(keywords, word) && (word != "data" || next == hclsyntax.TokenOQuote):
			return Keyword
		}
	}
	return Plain
}

// piecesOf cuts a line that starts at an offset.
func piecesOf(line string, offset int, styles []styled) []Piece {
	var out []Piece
	at := 0
	add := func(style Style, end int) {
		end = min(end-offset, len(line))
		switch last := len(out) - 1; {
		case end <= at:
			return
		case last >= 0 && out[last].Style == style:
			out[last].Text += line[at:end]
		default:
			out = append(out, Piece{style, line[at:end]})
		}
		at = end
	}
	first, _ := slices.BinarySearchFunc(styles, offset, func(s styled, offset int) int { return cmp.Compare(s.end, offset) })
	for _, s := range styles[first:] {
		if at == len(line) {
			break
		}
		add(Plain, s.start)
		add(s.Style, s.end)
	}
	add(Plain, offset+len(line))
	return out
}
