package redact

import (
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/model/embedded"
	"github.com/keyshift/keyshift/internal/model/value"
)

// learnParts learns the parts of a secret, which jsondecode, split and indent put elsewhere without the whole.
func (r *redactor) learnParts(secret string, from origin) {
	defer r.effort.leave()
	if !r.effort.enter(secret) {
		return
	}
	for run, plain := range r.encodedRuns(secret) {
		if run == (span{0, len(secret)}) {
			r.spread(plain, from)
		}
		r.learnParts(plain, from)
	}
	isDocument := false
	for d := range embedded.In(secret) {
		isDocument = true
		if from == declared && !strings.Contains(secret, "\n") || isFlatJSON(secret, d.Value) {
			r.learnSecret(d.Value, from)
			continue
		}
		// A policy or a values file is marked for the sake of one value. The rest is no secret.
		d.Value.Leaves(func(_ value.Path, leaf *value.Value) {
			if looksGenerated(leaf.Text()) {
				r.spread(leaf.Text(), min(from, flagged))
			}
			r.learnParts(leaf.Text(), min(from, flagged))
		})
	}
	if (!isDocument || from == declared) && strings.ContainsAny(secret, separators) {
		r.learnPieces(secret, from)
	}
}

// isFlatJSON reports whether a document is a map of strings, as secret managers keep them.
func isFlatJSON(text string, document *value.Value) bool {
	isCollection := func(item *value.Value) bool { return len(item.Items()) > 0 }
	return strings.HasPrefix(strings.TrimSpace(text), "{") && !slices.ContainsFunc(document.Items(), isCollection)
}

const separators = " \t\r\n,;=\"'"

// learnPieces learns the words of a secret that look generated. Of a declared
// secret it also learns each line's value, and each item of a list.
func (r *redactor) learnPieces(secret string, from origin) {
	const mostPieces, shortestPiece = 2000, 8
	learned := 0
	learn := func(piece string) {
		if learned++; learned <= mostPieces {
			r.spread(piece, min(from, flagged))
		}
	}
	for word := range strings.FieldsFuncSeq(secret, func(c rune) bool { return strings.ContainsRune(separators, c) }) {
		if len(word) >= shortestPiece && (looksGenerated(word) || keyLine.MatchString(word)) {
			learn(word)
		}
	}
	if from != declared {
		return
	}
	for item := range strings.FieldsFuncSeq(secret, func(c rune) bool { return c == '\n' || c == ',' || c == ';' }) {
		name, setting := cutSetting(item)
		if len(setting) >= shortestPiece && isAlphanumeric(setting[0]) && !isWord(setting) && r.class(name) != labelName {
			learn(setting)
		}
	}
}

// cutSetting splits `name = value` or `name: value`. Any other line is all value.
func cutSetting(line string) (name, setting string) {
	for _, separator := range []string{": ", "="} {
		if before, after, found := strings.Cut(line, separator); found && strings.Trim(after, "= \r") != "" {
			name, line = before, after
			break
		}
	}
	return name, strings.Trim(line, " \t\r\"'")
}
