package words

import "slices"

// Clip shortens text to at most limit characters, keeping both ends.
func Clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	runes := []rune(s)
	if len(runes) <= limit {
		return s
	}
	tail := max(limit-1, 0) / 2
	return string(runes[:max(limit-1-tail, 0)]) + "…" + string(runes[len(runes)-tail:])
}

// ClipApart is Clip for texts that are read side by side. Where different texts would come out
// alike, it leaves out what they share instead. It returns the short form of each.
func ClipApart(texts []string, limit int) map[string]string {
	short := make(map[string]string, len(texts))
	alike := map[string][]string{}
	for _, text := range texts {
		if _, seen := short[text]; !seen {
			short[text] = Clip(text, limit)
			alike[short[text]] = append(alike[short[text]], text)
		}
	}
	for _, same := range alike {
		if len(same) < 2 {
			continue
		}
		middles := withoutSharedEnds(same, limit/4)
		if slices.Equal(middles, same) { // The limit is too small to show any difference.
			continue
		}
		shortMiddles := ClipApart(middles, limit)
		for i, text := range same {
			short[text] = shortMiddles[middles[i]]
		}
	}
	return short
}

// withoutSharedEnds puts "…" for what all texts share at either end, but keeps some characters of context.
func withoutSharedEnds(texts []string, context int) []string {
	first := []rune(texts[0])
	front, back := len(first), len(first)
	for _, text := range texts {
		runes := []rune(text)
		front = sharedStart(first[:front], runes)
	}
	for _, text := range texts {
		back = sharedEnd(first[max(front, len(first)-back):], []rune(text)[front:])
	}
	out := make([]string, len(texts))
	for i, text := range texts {
		runes := []rune(text)
		if cut := back - context; cut > 1 {
			runes = append(runes[:len(runes)-cut], '…')
		}
		if cut := front - context; cut > 1 {
			runes = append([]rune{'…'}, runes[cut:]...)
		}
		out[i] = string(runes)
	}
	return out
}

func sharedStart(a, b []rune) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

func sharedEnd(a, b []rune) int {
	n := 0
	for n < min(len(a), len(b)) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}
