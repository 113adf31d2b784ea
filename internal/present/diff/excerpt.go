package diff

import (
	"unicode/utf8"

	"github.com/keyshift/keyshift/internal/base/words"
)

// Excerpt shortens a text to about limit characters. It keeps the first and the last place
// at which it differs from another, so that the two never read alike.
func Excerpt(text, other string, limit int) string {
	if other == "" || text == other || utf8.RuneCountInString(text) <= limit {
		return clip(text, limit)
	}
	from, to := differingPart(text, other)
	for range limit / 5 {
		_, before := utf8.DecodeLastRuneInString(text[:from])
		_, after := utf8.DecodeRuneInString(text[to:])
		from, to = from-before, to+after
	}
	shown := clip(text[from:to], limit)
	if from > 0 {
		shown = "…" + shown
	}
	if to < len(text) {
		shown += "…"
	}
	return shown
}

// differingPart returns the byte range of a text that lies between the characters with which both start and end.
func differingPart(text, other string) (from, to int) {
	shorter := min(len(text), len(other))
	for from < shorter && text[from] == other[from] {
		from++
	}
	for from > 0 && from < len(text) && !utf8.RuneStart(text[from]) {
		from--
	}
	alike := 0
	for alike < shorter-from && text[len(text)-1-alike] == other[len(other)-1-alike] {
		alike++
	}
	to = len(text) - alike
	for to < len(text) && !utf8.RuneStart(text[to]) {
		to++
	}
	return from, to
}

// clip is words.Clip, without decoding the middle that it drops.
func clip(text string, limit int) string {
	if end := utf8.UTFMax * (limit + 1); len(text) > 2*end {
		text = text[:end] + text[len(text)-end:]
	}
	return words.Clip(text, limit)
}
