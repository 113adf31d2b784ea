package shift

import (
	"strconv"
	"strings"

	"github.com/keyshift/keyshift/internal/addr"
	"github.com/keyshift/keyshift/internal/catalog"
	"github.com/keyshift/keyshift/internal/words"
)

const separators = "-_./: @"

// shortener returns a function that strips the words which all texts share at
// either end, leaving what the author has in the list: "db-catalog-data" gives "catalog".
func shortener(texts []string) func(string) string {
	const longest = 60
	whole := func(text string) string { return words.Clip(text, longest) }
	var prefix, suffix string
	seen := false
	for _, text := range texts {
		if text == "" {
			continue
		}
		if !seen {
			if prefix, suffix, seen = text, text, true; catalog.IsNetwork(text) {
				return whole
			}
		}
		for !strings.HasPrefix(text, prefix) {
			prefix = prefix[:len(prefix)-1]
		}
		for !strings.HasSuffix(text, suffix) {
			suffix = suffix[1:]
		}
	}
	front, back := strings.LastIndexAny(prefix, separators)+1, 0
	if at := strings.IndexAny(suffix, separators); at >= 0 {
		back = len(suffix) - at
	}
	for _, text := range texts {
		if text != "" && (len(text) <= front+back || strings.Trim(text[front:len(text)-back], "0123456789") == "") {
			return whole // A bare number is no name.
		}
	}
	return func(text string) string { return whole(text[front : len(text)-back]) }
}

// withoutIndex removes the word of a name that is its instance's position, counted
// from 0 or 1: "cedar-3" at index 2 gives "cedar". Without such a word it gives "".
func withoutIndex(text string, key addr.Key) string {
	if !key.IsIndex() || catalog.IsNetwork(text) {
		return ""
	}
	parts := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(separators, r) })
	for i, part := range parts {
		if n, err := strconv.Atoi(part); err == nil && (n == key.Int() || n == key.Int()+1) {
			return strings.Join(append(parts[:i:i], parts[i+1:]...), "-")
		}
	}
	return ""
}

// numberStep returns by how much the one number grows in which two texts differ.
func numberStep(before, after string) (step int, ok bool) {
	start := 0
	for start < len(before) && start < len(after) && before[start] == after[start] {
		start++
	}
	start = len(strings.TrimRight(before[:start], "0123456789"))
	number := func(text string) (int, string, error) {
		rest := strings.TrimLeft(text[start:], "0123456789")
		n, err := strconv.Atoi(text[start : len(text)-len(rest)])
		return n, rest, err
	}
	x, restBefore, errBefore := number(before)
	y, restAfter, errAfter := number(after)
	return y - x, errBefore == nil && errAfter == nil && restBefore == restAfter
}
