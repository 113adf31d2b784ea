package render

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/keyshift/keyshift/internal/base/words"
)

// escape makes text inert in a review comment. Punctuation that Markdown or HTML
// could read becomes an entity. A zero-width space follows what forges would turn
// into a mention, a reference or a link after rendering.
func escape(text string) string {
	var b strings.Builder
	runes := []rune(printable(text))
	first := slices.IndexFunc(runes, func(r rune) bool { return !unicode.IsSpace(r) }) // It may come to start a line.
	for i, r := range runes {
		joined := i+1 < len(runes) && runes[i+1] != ' '
		switch {
		case strings.ContainsRune("@#!$%&~^", r):
			fmt.Fprintf(&b, "&#%d;&#8203;", r)
		case strings.ContainsRune("\\`*_[]<>|{}", r), i == first && strings.ContainsRune("/+-=", r):
			fmt.Fprintf(&b, "&#%d;", r)
		case joined && (r == ':' || r == '.' && i >= 3 && strings.EqualFold(string(runes[i-3:i]), "www")):
			b.WriteString(string(r) + "&#8203;")
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

// codeSpan sets text as code, also inside a table.
func codeSpan(text string) string {
	const longest = 200
	text = words.Clip(printable(text), longest)
	switch {
	case strings.TrimSpace(text) == "":
		return ""
	case strings.ContainsAny(text, "`|\\<@"):
		return "<code>" + escape(text) + "</code>"
	default:
		return "`" + text + "`"
	}
}

func styled(text words.Text) string {
	const longest = 600
	var b strings.Builder
	for _, span := range text {
		switch span.Style {
		case words.AsCode:
			b.WriteString(codeSpan(span.Text))
		case words.AsStrong:
			b.WriteString("<b>" + escape(words.Clip(span.Text, longest)) + "</b>")
		default:
			b.WriteString(escape(words.Clip(span.Text, longest)))
		}
	}
	return strings.TrimSpace(b.String())
}

// link returns text that is already escaped, as a link if there is a URL.
func link(text, url string) string {
	if url == "" {
		return text
	}
	inLink := strings.NewReplacer("(", "%28", ")", "%29", " ", "%20", "<", "%3C", ">", "%3E", "|", "%7C")
	return "[" + text + "](" + inLink.Replace(printable(url)) + ")"
}

// fenced returns a code block that nothing in the text can end.
func fenced(language, text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + language + "\n" + strings.TrimSuffix(text, "\n") + "\n" + fence + "\n"
}

// CommentLimit is the most that GitHub takes in a comment. It counts characters; we count bytes, which is safe.
const CommentLimit = 65_536

// comment collects Markdown up to a limit, in whole blocks.
type comment struct {
	strings.Builder
	limit int
	cut   bool
	// preface waits for the first heading.
	preface string
}

// block adds a paragraph or table if it fits, and reports whether it did.
func (c *comment) block(format string, args ...any) bool {
	text := strings.TrimSuffix(fmt.Sprintf(format, args...), "\n")
	if !c.fits(text) {
		c.cut = true
		return false
	}
	c.WriteString(text + blockEnd)
	return true
}

const blockEnd = "\n\n"

func (c *comment) fits(block string) bool { return c.Len()+len(block)+len(blockEnd) <= c.limit }

// table returns at most limit rows of cells that are already escaped, and counts the rest.
func table(headings []string, rows int, limit int, row func(i int) []string) string {
	var b strings.Builder
	b.WriteString("| " + strings.Join(headings, " | ") + " |\n|" + strings.Repeat("---|", len(headings)) + "\n")
	for i := range min(rows, limit) {
		b.WriteString("| " + strings.Join(row(i), " | ") + " |\n")
	}
	if rows > limit {
		b.WriteString("\nAnd " + words.Number(rows-limit) + " more.\n")
	}
	return b.String()
}
