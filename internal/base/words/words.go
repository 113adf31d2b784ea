// Package words puts numbers and lists into English.
package words

import (
	"strconv"
	"strings"
)

// Number groups thousands: "10,057".
func Number(n int) string {
	s := strconv.Itoa(n)
	for i := len(s) - 3; i > 0 && s[i-1] != '-'; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

// Small spells numbers up to nine, for the middle of a sentence.
func Small(n int) string {
	if names := []string{"no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"}; n >= 0 && n < len(names) {
		return names[n]
	}
	return Number(n)
}

// Plural returns the noun as it stands after the number n.
func Plural(n int, noun string) string {
	switch {
	case n == 1:
		return noun
	case strings.HasSuffix(noun, "ss"), strings.HasSuffix(noun, "x"), strings.HasSuffix(noun, "ch"), strings.HasSuffix(noun, "as"):
		return noun + "es"
	case strings.HasSuffix(noun, "s"):
		return noun
	case len(noun) > 1 && noun[len(noun)-1] == 'y' && !strings.ContainsAny(noun[len(noun)-2:], "aeiou"):
		return noun[:len(noun)-1] + "ies"
	default:
		return noun + "s"
	}
}

// pluralEndings are tried in order. Those that stay as they are end nouns that only look plural.
var pluralEndings = []struct{ plural, singular string }{
	{"sses", "ss"}, {"xes", "x"}, {"aches", "ache"}, {"ches", "ch"}, {"iases", "ias"}, {"ies", "y"},
	{"ss", "ss"}, {"us", "us"}, {"dns", "dns"}, {"s", ""},
}

// Singular is the inverse of Plural, for the usual endings.
func Singular(noun string) string {
	for _, ending := range pluralEndings {
		if stem, ok := strings.CutSuffix(noun, ending.plural); ok && len(noun) > 2 {
			return stem + ending.singular
		}
	}
	return noun
}

// A puts "a" or "an" before a noun.
func A(noun string) string {
	if noun != "" && strings.Contains("aeiou", noun[:1]) && !strings.HasPrefix(noun, "use") && !strings.HasPrefix(noun, "uni") {
		return "an " + noun
	}
	return "a " + noun
}

// Count returns a number with its noun: "6 volumes".
func Count(n int, noun string) string { return Number(n) + " " + Plural(n, noun) }

// Few is Count with small numbers spelled: "two disks".
func Few(n int, noun string) string { return Small(n) + " " + Plural(n, noun) }

// Pick returns the wording for one or for many.
func Pick(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// IsAre returns the verb for n things.
func IsAre(n int) string { return Pick(n, "is", "are") }

// Another returns "another host" for one thing, and "other hosts" for n of them.
func Another(n int, noun string) string { return Pick(n, "another ", "other ") + Plural(n, noun) }

// List joins items with commas and "and". It names limit of them and counts the rest, unless that would be only one.
func List(items []string, limit int) string {
	if len(items) > limit+1 {
		items = append(items[:limit:limit], Number(len(items)-limit)+" more")
	}
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// Capital upper-cases the first letter of our own wording.
func Capital(s string) string {
	if s == "" || s[0] < 'a' || s[0] > 'z' {
		return s
	}
	return strings.ToUpper(s[:1]) + s[1:]
}

// Lower is the inverse of Capital.
func Lower(s string) string {
	if s == "" || s[0] < 'A' || s[0] > 'Z' {
		return s
	}
	return strings.ToLower(s[:1]) + s[1:]
}
