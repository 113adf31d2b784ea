package objects

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/keyshift/keyshift/internal/model/caseless"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/value"
)

// An index is two texts, each with one line for each object. The terms are searched: a line has a mark,
// and then each term between tabs. The details are read only for a match: a line is the Object as JSON.

// Edition counts the changes to what an index holds. Raise it when the format changes,
// or when the analysis corrects an effect: servers then index their uploads again.
const Edition = 2

// No term and no query holds a control character, so these match nothing.
const (
	touchedMark = '\x01'
	quietMark   = '\x02'
	secretMark  = '\x03' // stands where a placeholder was
	separator   = '\t'
)

// longestTerm, in bytes, is above any id or address that people would look for.
const longestTerm = 2048

// WriteTerms writes the part of an index that is searched.
func WriteTerms(w io.Writer, all []*Object) error {
	out := bufio.NewWriter(w) // It keeps its first error for Flush.
	var written []string
	for _, o := range all {
		mark := byte(quietMark)
		if o.IsTouched() {
			mark = touchedMark
		}
		_ = out.WriteByte(mark)
		_ = out.WriteByte(separator)
		written = written[:0]
		for _, text := range o.terms {
			if text == "" || len(text) > longestTerm || slices.Contains(written, text) {
				continue
			}
			written = append(written, text)
			_, _ = out.WriteString(termOf(text))
			_ = out.WriteByte(separator)
		}
		_ = out.WriteByte('\n')
	}
	return out.Flush()
}

// termOf returns a text as it is searched, without its placeholders: their numbers mean nothing across uploads.
func termOf(text string) string {
	if !value.HasPlaceholder(text) {
		return searchable(text)
	}
	var term strings.Builder
	for piece, secret := range value.Segments(text) {
		if secret == 0 {
			term.WriteString(searchable(piece))
		} else {
			term.WriteByte(secretMark)
		}
	}
	return term.String()
}

// searchable gives terms and queries one spelling.
func searchable(text string) string {
	spaced := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
	return caseless.Fold(catalog.NormalizeID(spaced))
}

// WriteDetails writes the part of an index that is shown.
func WriteDetails(w io.Writer, all []*Object) error {
	out := bufio.NewWriter(w)
	lines := json.NewEncoder(out)
	for _, o := range all {
		if err := lines.Encode(o); err != nil {
			return err
		}
	}
	return out.Flush()
}

// ReadDetails returns the objects on some lines of an index, which must be in rising order.
func ReadDetails(details io.Reader, lines []int) ([]Object, error) {
	in := bufio.NewReader(details)
	var found []Object
	for line := 0; len(found) < len(lines); line++ {
		text, err := in.ReadBytes('\n')
		if err != nil {
			return nil, fmt.Errorf("reading line %d of an index: %w", line, err)
		}
		if line != lines[len(found)] {
			continue
		}
		var o Object
		if err := json.Unmarshal(text, &o); err != nil {
			return nil, fmt.Errorf("reading line %d of an index: %w", line, err)
		}
		found = append(found, o)
	}
	return found, nil
}
