package words

import (
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
)

// Style is how a piece of a sentence is set.
type Style uint8

// The styles.
const (
	Plain Style = iota
	AsCode
	AsStrong
)

// Span is a piece of a sentence. Its text is never markup.
type Span struct {
	Style Style
	Text  string
}

// Text is a sentence whose pieces keep their style, so that each output format
// can escape the user's text in its own way. It is a plain string in JSON.
type Text []Span

// Code marks an address, attribute or command.
func Code(s string) Span { return Span{AsCode, s} }

// Strong marks what the reader must not miss.
func Strong(s string) Span { return Span{AsStrong, s} }

// Say fills each {} of our own pattern with an argument: a Span, a Text, or anything printable.
func Say(pattern string, args ...any) Text {
	var out Text
	for _, arg := range args {
		var before string
		before, pattern, _ = strings.Cut(pattern, "{}")
		out = append(out, Span{Text: before})
		switch a := arg.(type) {
		case Span:
			out = append(out, a)
		case Text:
			out = append(out, a...)
		default:
			out = append(out, Span{Text: fmt.Sprint(a)})
		}
	}
	return append(out, Span{Text: pattern})
}

// Then appends another sentence.
func (t Text) Then(pattern string, args ...any) Text {
	if len(t) > 0 {
		pattern = " " + pattern
	}
	return append(t[:len(t):len(t)], Say(pattern, args...)...)
}

// Each is List with every item in the given style.
func Each(style func(string) Span, items []string, limit int) Text {
	var args []any
	var slots []string
	for i, item := range items {
		slots = append(slots, "{}")
		if i < limit || len(items) == limit+1 {
			args = append(args, style(item))
		}
	}
	return Say(List(slots, limit), args...)
}

func (t Text) String() string {
	var b strings.Builder
	for _, s := range t {
		b.WriteString(s.Text)
	}
	return b.String()
}

// MarshalJSON writes the sentence without its styles.
func (t Text) MarshalJSON() ([]byte, error) {
	return json.Marshal(strings.ToValidUTF8(t.String(), "\uFFFD"))
}

// Backticked styles the commands in an error message.
func Backticked(message string) Text {
	var out Text
	for i, piece := range strings.Split(message, "`") {
		style := Plain
		if i%2 == 1 {
			style = AsCode
		}
		out = append(out, Span{style, piece})
	}
	return out
}
