package rewrite

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/code"
)

// edit is new text for a range.
type edit struct {
	at   hcl.Range
	text string
}

// spliced returns the text of a range, with some edits inside it that do not overlap.
func spliced(source string, whole hcl.Range, edits []edit) string {
	slices.SortStableFunc(edits, func(a, b edit) int { return a.at.Start.Byte - b.at.Start.Byte })
	var out strings.Builder
	at := whole.Start.Byte
	for _, e := range edits {
		out.WriteString(source[at:e.at.Start.Byte] + e.text)
		at = e.at.End.Byte
	}
	return out.String() + source[at:whole.End.Byte]
}

func span(start, end int) hcl.Range {
	return hcl.Range{Start: hcl.Pos{Byte: start}, End: hcl.Pos{Byte: end}}
}

// editor gathers the changes to one folder.
type editor struct {
	*Folder
	edits   map[*hclsyntax.Block][]edit
	locals  map[*hclsyntax.Block][]string // new ones, by the block that they go before
	removed map[*hclsyntax.Block]bool
	names   map[string]string // of the new locals, by their definitions
	refusal *Refusal          // the first
}

func (f *Folder) edit() *editor {
	return &editor{
		Folder:  f,
		edits:   map[*hclsyntax.Block][]edit{},
		locals:  map[*hclsyntax.Block][]string{},
		removed: map[*hclsyntax.Block]bool{},
		names:   map[string]string{},
	}
}

func (ed *editor) refuse(at hcl.Range, format string, args ...any) {
	if ed.refusal == nil {
		ed.refusal = refuse(at, format, args...)
	}
}

// replace gives a part of a block new text.
func (ed *editor) replace(b block, at hcl.Range, text string) {
	if text != b.file.Text[at.Start.Byte:at.End.Byte] {
		ed.edits[b.Block] = append(ed.edits[b.Block], edit{at, text})
	}
}

// rewrite applies a rule to an expression of a block. One that is replaced whole loses any "${…}" around it.
func (ed *editor) rewrite(b block, e expr, r rule) {
	text, isWhole := r(e.bare())
	if !isWhole || text == e.bare().text() || strings.Contains(text, "\n") {
		text = e.rewrite(r)
	}
	ed.replace(b, e.Range(), text)
}

// rename gives a block the name of another local address.
func (ed *editor) rename(b block, to string) {
	if to != b.local {
		ed.replace(b, b.LabelRanges[len(b.Labels)-1], `"`+nameIn(to)+`"`)
	}
}

// repeat gives a block a for_each, in the place of any count or for_each that it has.
func (ed *editor) repeat(b block, over string) {
	old := b.repetition()
	switch {
	case old == nil && b.Range().Start.Line == b.Range().End.Line:
		body := strings.TrimSpace(spliced(b.file.Text, span(b.OpenBraceRange.End.Byte, b.CloseBraceRange.Start.Byte), ed.edits[b.Block]))
		ed.edits[b.Block] = slices.DeleteFunc(ed.edits[b.Block], func(e edit) bool { return e.at.Start.Byte >= b.OpenBraceRange.End.Byte })
		lines := strings.TrimSpace("for_each = " + over + "\n\n  " + body)
		ed.replace(b, span(b.OpenBraceRange.End.Byte, b.CloseBraceRange.Start.Byte), "\n  "+lines+"\n")
	case old == nil:
		lineEnd := b.OpenBraceRange.End.Byte + strings.IndexByte(b.file.Text[b.OpenBraceRange.End.Byte:], '\n') + 1
		ed.replace(b, span(lineEnd, lineEnd), "  for_each = "+over+"\n\n")
	default:
		gap := b.file.Text[old.NameRange.End.Byte:old.EqualsRange.Start.Byte]
		if extra := len("for_each") - len(old.Name); len(gap) > extra { // The equals sign keeps its column.
			gap = gap[extra:]
		}
		ed.replace(b, span(old.NameRange.Start.Byte, old.EqualsRange.Start.Byte), "for_each"+gap)
		ed.replace(b, old.Expr.Range(), over)
	}
}

// local adds a local before a block, unless an equal one has been added, and returns the reference to it. comment may be empty.
func (ed *editor) local(before block, name, comment, definition string) string {
	if ed.names[definition] == "" {
		free := name
		for n := 2; ed.module.Locals[free] != nil || slices.Contains(slices.Collect(maps.Values(ed.names)), free); n++ {
			free = fmt.Sprint(name, "_", n)
		}
		ed.names[definition] = free
		if comment != "" {
			comment = "# " + strings.ReplaceAll(comment, "\n", "\n# ") + "\n"
		}
		ed.locals[before.Block] = append(ed.locals[before.Block], comment+free+" = "+definition+"\n")
	}
	return "local." + ed.names[definition]
}

var (
	lineEnd = regexp.MustCompile(`\r?\n`)
	// commentsAbove matches the comments that end a text, and so belong to the block that follows.
	commentsAbove = regexp.MustCompile(`(?m)(^[ \t]*((#|//).*|/\*([^*]|\*+[^*/])*\*+/[ \t\r]*)\n)*[ \t]*\z`)
)

// finish returns the files that change.
func (ed *editor) finish() (Files, error) {
	files := Files{}
	for _, f := range ed.files() {
		edits := ed.editsIn(f)
		if len(edits) > 0 && f.IsJSON() {
			return nil, refuseJSON(f.Body.Blocks[0].DefRange())
		}
		if len(edits) > 0 {
			files[f.Path] = spliced(f.Text, span(0, len(f.Text)), edits)
		}
	}
	if ed.refusal != nil {
		return nil, ed.refusal
	}
	return files, nil
}

// editsIn turns the changes to each block into edits of its file. A block is formatted only if it was before.
func (ed *editor) editsIn(f *code.File) []edit {
	var out []edit
	previousEnd := 0
	ed.joinLocalsAbove(f)
	for _, b := range f.Body.Blocks {
		whole := b.Range()
		top := previousEnd + commentsAbove.FindStringIndex(f.Text[previousEnd:whole.Start.Byte])[0]
		if previousEnd > 0 { // A comment on the line of a closing brace is that block's.
			top = max(top, min(whole.Start.Byte, previousEnd+strings.IndexByte(f.Text[previousEnd:], '\n')+1))
		} else if strings.HasPrefix(f.Text, "\uFEFF") {
			top = max(top, len("\uFEFF"))
		}
		if added := ed.locals[b]; len(added) > 0 {
			out = append(out, edit{span(top, top), WithLineEndsOf(f.Text, localsBlock(added)+"\n")})
		}
		switch old := f.Text[whole.Start.Byte:whole.End.Byte]; {
		case ed.removed[b]:
			rest := f.Text[whole.End.Byte:]
			start, end := whole.Start.Byte, len(f.Text)-len(strings.TrimLeft(rest, " \t\r\n"))
			if end == len(f.Text) && top == start && previousEnd > 0 { // No blank line is left at the end of the file.
				start = previousEnd + strings.IndexByte(f.Text[previousEnd:], '\n') + 1
			}
			out = append(out, edit{span(start, end), ""})
		case len(ed.edits[b]) > 0:
			edits := group.Map(ed.edits[b], func(e edit) edit { return edit{e.at, WithLineEndsOf(old, e.text)} })
			text := spliced(f.Text, whole, edits)
			if format(old) == old {
				text = format(text)
			}
			out = append(out, edit{whole, text})
		}
		previousEnd = whole.End.Byte
	}
	return out
}

// joinLocalsAbove moves new locals to the end of a locals block that stands right above their place.
func (ed *editor) joinLocalsAbove(f *code.File) {
	for i := 1; i < len(f.Body.Blocks); i++ {
		above, b := f.Body.Blocks[i-1], f.Body.Blocks[i]
		end := above.CloseBraceRange.Start
		hasRoom := above.Type == "locals" && end.Column == 1 && len(above.Body.Attributes) > 0
		if len(ed.locals[b]) > 0 && hasRoom {
			inside := strings.TrimSuffix(strings.TrimPrefix(localsBlock(ed.locals[b]), "locals {"), "}\n")
			ed.edits[above] = append(ed.edits[above], edit{span(end.Byte, end.Byte), inside})
			delete(ed.locals, b)
		}
	}
}

func localsBlock(locals []string) string {
	return format("locals {\n" + strings.Join(locals, "\n") + "}\n")
}

func format(text string) string { return string(hclwrite.Format([]byte(text))) }

// WithLineEndsOf returns some text with the line ends that another has.
func WithLineEndsOf(other, text string) string {
	return lineEnd.ReplaceAllLiteralString(text, cmp.Or(lineEnd.FindString(other), "\n"))
}
