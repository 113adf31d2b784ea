package words_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"

	"github.com/keyshift/keyshift/internal/base/words"
)

func TestWording(t *testing.T) {
	letters := []string{"a", "b", "c", "d"}
	for name, c := range map[string]struct{ got, want string }{
		"thousands":             {words.Number(1234567), "1,234,567"},
		"negative":              {words.Number(-123456), "-123,456"},
		"one":                   {words.Count(1, "disk"), "1 disk"},
		"plural in -es":         {words.Count(2, "address"), "2 addresses"},
		"plural in -ies":        {words.Few(2, "policy"), "two policies"},
		"plural in -ys":         {words.Few(10, "gateway"), "10 gateways"},
		"none":                  {words.Few(0, "disk"), "no disks"},
		"empty list":            {words.List(nil, 2), ""},
		"one over the limit":    {words.List(letters, 3), "a, b, c and d"},
		"two over the limit":    {words.List(letters, 2), "a, b and 2 more"},
		"styled list":           {words.Each(words.Code, letters, 2).String(), "a, b and 2 more"},
		"capital":               {words.Capital("two disks"), "Two disks"},
		"clipped by characters": {words.Clip("日本語のテキスト", 5), "日本…スト"},
		"short enough":          {words.Clip("日本語", 3), "日本語"},
		"two sentences":         {words.Say("One.").Then("Then {}.", 2).String(), "One. Then 2."},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, c.want, c.got) })
	}
}

func TestClipApartKeepsWhatDiffers(t *testing.T) {
	const (
		east = "/subscriptions/1/resourceGroups/east/providers/disks/data"
		west = "/subscriptions/1/resourceGroups/west/providers/disks/data"
	)
	assert.Equal(t, map[string]string{east: "…ups/east/p…", west: "…ups/west/p…", "short": "short"},
		words.ClipApart([]string{east, west, east, "short"}, 16))
	assert.Equal(t, map[string]string{east: words.Clip(east, 16)}, words.ClipApart([]string{east, east}, 16))
}

func TestClipApartNeverMakesTwoTextsAlike(t *testing.T) {
	padding := strings.Repeat("é", 30)
	var texts []string
	for _, first := range []string{"", "a", "b", "éé"} {
		for _, second := range []string{"x", "y"} {
			texts = append(texts, padding+first+padding+second+padding)
		}
	}
	for _, limit := range []int{16, 32, 44} {
		seen := map[string]bool{}
		for _, short := range words.ClipApart(texts, limit) {
			assert.LessOrEqual(t, utf8.RuneCountInString(short), limit)
			seen[short] = true
		}
		assert.Len(t, seen, len(texts), "at %d: %v", limit, seen)
	}
}

func TestAnArgumentIsNeverReadAsAPattern(t *testing.T) {
	assert.Equal(t, words.Text{{}, words.Code("{}"), {Text: " and "}, {Text: "<b>"}, {Text: "."}},
		words.Say("{} and {}.", words.Code("{}"), "<b>"))
}

func TestBackticked(t *testing.T) {
	assert.Equal(t, words.Text{{Text: "Run "}, words.Code("a b"), {Text: "."}}, words.Backticked("Run `a b`."))
}
