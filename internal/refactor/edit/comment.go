package edit

import (
	"strings"
	"unicode"
)

// Comment wraps text into comment lines for HCL, sh and PowerShell. No character in it can end a line.
func Comment(text string) string {
	const width = 96
	var b strings.Builder
	line := "#"
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }) {
		if len(line) > 1 && len(line)+len(word) >= width {
			b.WriteString(line + "\n")
			line = "#"
		}
		line += " " + word
	}
	return b.String() + line + "\n"
}
