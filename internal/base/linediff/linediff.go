// Package linediff finds the fewest changes between two sequences of lines.
package linediff

import (
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// Change replaces the old lines from Start up to End with the new ones from ReplStart up to ReplEnd.
type Change struct{ Start, End, ReplStart, ReplEnd int }

// patience bounds the search among lines that both sides have, which takes long only if many thousands are shuffled.
// The changes that are found by then are true too, but not the fewest.
const patience = 2 * time.Second

// Between returns the changes in order.
func Between(old, next []string) []Change {
	symbols := symbolsOfShared(old, next)
	a, placesInOld := spell(old, symbols)
	b, placesInNext := spell(next, symbols)
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0 // With one, it settles for a longer diff even where there is time.
	const mostUnbounded = 10_000
	if len(a)+len(b) > mostUnbounded {
		differ.DiffTimeout = patience
	}
	var all []Change
	var open Change
	keep := func(i, j int) {
		if open.End, open.ReplEnd = i, j; open.Start < i || open.ReplStart < j {
			all = append(all, open)
		}
		open = Change{Start: i + 1, ReplStart: j + 1}
	}
	i, j := 0, 0
	for _, d := range differ.DiffMainRunes(a, b, false) {
		for range utf8.RuneCountInString(d.Text) {
			if d.Type == diffmatchpatch.DiffEqual {
				keep(placesInOld[i], placesInNext[j])
			}
			if d.Type != diffmatchpatch.DiffInsert {
				i++
			}
			if d.Type != diffmatchpatch.DiffDelete {
				j++
			}
		}
	}
	keep(len(old), len(next))
	return all
}

// symbolsOfShared gives a rune to each line that both sides have.
// The others are changes anyway, and leaving them out makes the search quick.
func symbolsOfShared(old, next []string) map[string]rune {
	inOld := make(map[string]bool, len(old))
	for _, line := range old {
		inOld[line] = true
	}
	const afterTheSurrogates = 0x10000
	symbols := map[string]rune{}
	for _, line := range next {
		if symbol := afterTheSurrogates + rune(len(symbols)); inOld[line] && symbols[line] == 0 && symbol <= unicode.MaxRune {
			symbols[line] = symbol
		}
	}
	return symbols
}

func spell(lines []string, symbols map[string]rune) (text []rune, places []int) {
	for i, line := range lines {
		if symbol := symbols[line]; symbol != 0 {
			text, places = append(text, symbol), append(places, i)
		}
	}
	return text, places
}
