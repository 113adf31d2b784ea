package rewrite

import (
	"fmt"
	"strings"
)

// longestInline is the most characters that a new expression has on one line.
const longestInline = 90

// loopOf writes a for expression that makes a map, on one line if it fits. condition may be empty.
func loopOf(loop, key, item, condition string) string {
	if condition != "" {
		item += " if " + condition
	}
	if line := fmt.Sprintf("{ for %s : %s => %s }", loop, key, item); fitsInline(line) {
		return line
	}
	return fmt.Sprintf("{\nfor %s :\n%s => %s\n}", loop, key, item)
}

func fitsInline(text string) bool { return len(text) <= longestInline && !strings.Contains(text, "\n") }

// objectOf writes an object from its "name = value" members.
func objectOf(members []string) string {
	if line := "{ " + strings.Join(members, ", ") + " }"; len(line) <= longestInline-20 && fitsInline(line) {
		return line
	}
	return "{\n" + strings.Join(members, "\n") + "\n}"
}

// listOf writes a list.
func listOf(items []string) string {
	if line := "[" + strings.Join(items, ", ") + "]"; fitsInline(line) {
		return line
	}
	return "[\n" + strings.Join(items, ",\n") + ",\n]"
}
