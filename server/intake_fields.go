package server

import (
	"net/url"
	"strings"
	"unicode"

	"github.com/keyshift/keyshift/internal/base/fault"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/input/redact"
	"github.com/keyshift/keyshift/store"
)

func originOf(fields url.Values) (store.Origin, error) {
	const longestURL = 1000
	o := store.Origin{Project: label(fields.Get("project")), Branch: label(fields.Get("branch")), Commit: label(fields.Get("commit"))}
	if text := strings.TrimSpace(fields.Get("review_url")); text != "" {
		review, err := url.Parse(text)
		if err != nil || review.Scheme != "https" && review.Scheme != "http" || review.Host == "" || len(text) > longestURL {
			return o, fault.New(fault.Invalid, "`review_url` must be an http or https URL of at most %d characters.", longestURL)
		}
		review.User = nil
		o.ReviewURL = redact.Text(review.String())
	}
	return o, nil
}

// longestLabel is in characters.
const longestLabel = 200

// label makes the user's text fit on one line, without what is plainly a credential.
func label(text string) string {
	isGap := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	spaced := strings.FieldsFunc(strings.ToValidUTF8(text, "\uFFFD"), isGap)
	return words.Clip(redact.Text(strings.Join(spaced, " ")), longestLabel)
}
