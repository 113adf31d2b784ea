package redact

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/config"
	"github.com/keyshift/keyshift/internal/model/value"
)

// removed stands for a comment or a setting that is not kept. With it, every line that redaction changes says "(hidden".
const removed = "(hidden)"

// replacement is new text for a part of a file.
type replacement struct {
	span
	text string
}

// fileRedactor gathers the replacements in one file.
type fileRedactor struct {
	*redactor
	text         string
	secrets      []span // in order, and apart
	replacements []replacement
}

// file returns the text of a file without some secret literals, the bodies of some blocks, and whatever else is a secret.
func (r *redactor) file(f *code.File, secrets []span, dropped []*hclsyntax.Block) string {
	w := &fileRedactor{redactor: r, text: f.Text, secrets: secrets}
	for _, b := range dropped {
		w.drop(b, f.IsJSON())
	}
	w.secrets = joined(w.secrets)
	if f.IsJSON() {
		w.jsonValues()
	} else {
		tokens, _ := hclsyntax.LexConfig([]byte(f.Text), f.Path, hcl.InitialPos)
		w.literals(tokens)
		w.comments(tokens)
	}
	slices.SortStableFunc(w.replacements, func(a, b replacement) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	at := 0
	for _, change := range w.replacements {
		if change.start >= at { // It is not inside a block that is dropped.
			out.WriteString(f.Text[at:change.start] + change.text)
			at = change.end
		}
	}
	return out.String() + f.Text[at:]
}

func spanOf(r hcl.Range) span { return span{r.Start.Byte, r.End.Byte} }

func (w *fileRedactor) put(at span, text string) {
	if text != w.text[at.start:at.end] {
		w.replacements = append(w.replacements, replacement{at, text})
	}
}

// overlaps reports whether a span meets any of some that are in order and apart.
func overlaps(all []span, s span) bool {
	i, _ := slices.BinarySearchFunc(all, s.start+1, func(other span, at int) int { return other.end - at })
	return i < len(all) && all[i].start < s.end
}

var lineContent = regexp.MustCompile(`[^\s][^\r\n]*`)

func (w *fileRedactor) drop(b *hclsyntax.Block, isJSON bool) {
	if isJSON {
		body := spanOf(b.Body.SrcRange)
		w.put(body, `{"//": "`+removed+`"`+strings.Repeat("\n", strings.Count(w.text[body.start:body.end], "\n"))+"}")
		return
	}
	at := b.OpenBraceRange.End.Byte
	for _, kept := range append(w.readersIn(b), span{b.CloseBraceRange.Start.Byte, 0}) {
		w.put(span{at, kept.start}, lineContent.ReplaceAllLiteralString(w.text[at:kept.start], "/* "+removed+" */"))
		at = kept.end
	}
}

// readersIn returns the parts of a dropped block that stay: the settings that read a resource or an instance's key,
// which a patch must be able to change, with the braces around them. All their text is hidden.
func (w *fileRedactor) readersIn(b *hclsyntax.Block) []span {
	var kept []span
	for _, a := range b.Body.Attributes {
		references := code.ReferencesOf(a.Expr)
		if references.UsesKey() || slices.ContainsFunc(references.References, isOfManaged) {
			kept = append(kept, spanOf(a.SrcRange))
			w.hideLiterals(a.Expr.Range())
		}
	}
	for _, inner := range b.Body.Blocks {
		if inside := w.readersIn(inner); len(inside) > 0 && len(inner.Labels) == 0 {
			opening := span{inner.TypeRange.Start.Byte, inner.OpenBraceRange.End.Byte}
			kept = append(append(kept, inside...), opening, spanOf(inner.CloseBraceRange))
		}
	}
	slices.SortFunc(kept, func(a, b span) int { return a.start - b.start })
	return kept
}

func isOfManaged(r config.Reference) bool {
	return r.Subject() != "" && !strings.HasPrefix(r.Name, "data.") && !strings.HasPrefix(r.Name, "ephemeral.")
}

// hideLiterals makes a secret of each text, comment and number in an expression, but for a short index.
func (w *fileRedactor) hideLiterals(at hcl.Range) {
	const longestIndex = 3
	tokens, _ := hclsyntax.LexConfig([]byte(w.text[at.Start.Byte:at.End.Byte]+"\n"), at.Filename, at.Start)
	for i, t := range tokens {
		followsOpener := i > 0 && (tokens[i-1].Type == hclsyntax.TokenOBrack || tokens[i-1].Type == hclsyntax.TokenDot)
		isIndex := followsOpener && len(t.Bytes) <= longestIndex
		if isText(t) || t.Type == hclsyntax.TokenComment || t.Type == hclsyntax.TokenNumberLit && !isIndex {
			w.secrets = append(w.secrets, spanOf(t.Range))
		}
	}
}

// hidden returns the placeholder for a text, unless it is one.
func (w *fileRedactor) hidden(text string) string {
	if value.NewString(text).IsHidden() {
		return text
	}
	return w.placeholder(text)
}

func isText(t hclsyntax.Token) bool {
	return t.Type == hclsyntax.TokenQuotedLit || t.Type == hclsyntax.TokenStringLit
}

// literals redacts the strings, numbers and bare keys of native syntax.
func (w *fileRedactor) literals(tokens hclsyntax.Tokens) {
	for i := 0; i < len(tokens); i++ {
		at := spanOf(tokens[i].Range)
		switch {
		case (tokens[i].Type == hclsyntax.TokenNumberLit || tokens[i].Type == hclsyntax.TokenIdent) && overlaps(w.secrets, at):
			w.put(at, `"`+w.placeholder(w.text[at.start:at.end])+`"`)
		case isText(tokens[i]):
			for isText(tokens[i+1]) { // The last token is the end of the file.
				i++
			}
			w.literalText(span{at.start, tokens[i].Range.End.Byte})
		}
	}
}

// literalText redacts the text between quotes or interpolations, line by line.
func (w *fileRedactor) literalText(at span) {
	text := w.text[at.start:at.end]
	var inWhole []span // the secrets of all lines together, as in YAML, where no line may give one away by itself
	if strings.Contains(text, "\n") {
		inWhole = w.spans(text, false)
	}
	long := group.Where(inWhole, func(s span) bool { return strings.Contains(text[s.start:s.end], "\n") }) // such as a key
	for _, match := range lineContent.FindAllStringIndex(text, -1) {
		line, inFile := text[match[0]:match[1]], span{at.start + match[0], at.start + match[1]}
		scrubbed := w.scrub(line, false)
		cutsEscape := scrubbed != line && strings.Contains(line, `\`)
		inText := span{match[0], match[1]}
		isMissed := scrubbed == line && overlaps(inWhole, inText)
		if cutsEscape || isMissed || overlaps(w.secrets, inFile) || overlaps(long, inText) {
			scrubbed = w.hidden(line)
		}
		w.put(inFile, scrubbed)
	}
}

// jsonValues redacts the strings and numbers of JSON syntax.
func (w *fileRedactor) jsonValues() {
	d := jsontext.NewDecoder(strings.NewReader(w.text), jsontext.AllowDuplicateNames(true))
	for d.PeekKind() != 0 {
		if kind := d.PeekKind(); kind != '"' && kind != '0' {
			_, _ = d.ReadToken() // The file has been parsed.
			continue
		}
		raw, _ := d.ReadValue()
		at := span{int(d.InputOffset()) - len(raw), int(d.InputOffset())}
		text := string(raw)
		if unquoted, err := jsontext.AppendUnquote(nil, raw); err == nil {
			text = string(unquoted)
		}
		if overlaps(w.secrets, at) || w.scrub(text, false) != text {
			w.put(at, `"`+w.hidden(text)+`"`)
		}
	}
}

// comments hides each run of comments that may tell a secret, or stands at a line that does.
func (w *fileRedactor) comments(tokens hclsyntax.Tokens) {
	for i := 0; i < len(tokens); i++ {
		first := i
		for tokens[i].Type == hclsyntax.TokenComment {
			i++
		}
		if i == first {
			continue
		}
		start, end := tokens[first].Range.Start.Byte, tokens[i-1].Range.End.Byte
		around := span{start - len(lastLine(w.text[:start])), end}
		if strings.TrimSpace(w.text[around.start:start]) == "" { // It is about the next line.
			around.end += len(firstLine(w.text[end:]))
		}
		comments := w.text[start:end]
		standsAtSecret := mentionsSecret(w.text[around.start:around.end]) || overlaps(w.secrets, around)
		if !w.strict && !standsAtSecret && !tellsSecret(comments) && w.scrub(comments, false) == comments {
			continue
		}
		for _, comment := range tokens[first:i] {
			marker := "# " + removed
			if bytes.HasPrefix(comment.Bytes, []byte("/*")) {
				marker = "/* " + removed + " */"
			}
			w.put(spanOf(comment.Range), lineContent.ReplaceAllLiteralString(string(comment.Bytes), marker))
		}
	}
}

const longestLine = 300 // that is read around a comment

func lastLine(text string) string {
	text = text[max(0, len(text)-longestLine):]
	return text[strings.LastIndexByte(text, '\n')+1:]
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text[:min(len(text), longestLine)], "\n")
	return line
}

var (
	secretWord = regexp.MustCompile(`(?i)passw|passphrase|passcode|secret|token|credential|` +
		`(api|access|private|auth|licen[cs]e|master|root)[ _-]?key|(\b|_)(pass|pwd?|psk|pin|creds?|login)(\b|_)`)
	longWord = regexp.MustCompile(`[^\s/:."'=,()\[\]_]{10,}`)
)

func mentionsSecret(text string) bool { return secretWord.MatchString(text) }

// tellsSecret reports whether prose speaks of a credential, or has a word that looks generated.
func tellsSecret(prose string) bool {
	isMixed := func(word string) bool { return hasDigit(word) && hasBothCases(word) }
	return mentionsSecret(prose) || slices.ContainsFunc(longWord.FindAllString(prose, -1), isMixed)
}
