package redact

import (
	"encoding/base64"
	"encoding/json"
	"hash/maphash"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/value"
)

// shortestEmbedded is the length from which a secret is sought inside other
// strings. Shorter ones would match by chance.
const shortestEmbedded = 6

var (
	keyLine = regexp.MustCompile(`^[A-Za-z0-9+/]{32,}={0,2}$`)
	// A region or zone is often part of a sensitive map, and of every ARN too.
	region = regexp.MustCompile(`^(us|eu|ap|sa|ca|me|af|il|mx|cn|asia|europe|australia|africa|northamerica|southamerica)` +
		`-(gov-)?(north|south|east|west|central)+-?\d\d?(-?[a-f])?$`)
)

// known is the set of secrets whose copies are hidden. Finding them in a string
// takes time in proportion to the string, however many there are.
type known struct {
	added   map[string]bool  // the secrets themselves
	whole   map[string]bool  // every spelling of them
	lengths map[string][]int // of the secrets with a given start, longest first
	starts  [1 << 16]bool    // a filter in front of lengths
	seed    maphash.Seed

	hasPhrases bool // some secret has white space or a single quote in it
}

func newKnown() *known {
	return &known{added: map[string]bool{}, whole: map[string]bool{}, lengths: map[string][]int{}, seed: maphash.MakeSeed()}
}

// add learns a secret, and the spellings it takes in JSON, HCL, XML, shell commands, URLs and base64.
func (k *known) add(secret string) {
	if k.added[secret] || !distinctive(secret) {
		return
	}
	k.added[secret] = true
	k.hasPhrases = k.hasPhrases || strings.ContainsAny(secret, " \t\n'")
	spellings := append(escapedForJSON(secret),
		secret, strings.TrimSpace(secret), strings.Trim(addr.Quote(secret), `"`),
		escapeXMLText.Replace(secret), escapeXMLAttribute.Replace(secret), html.EscapeString(secret),
		strings.ReplaceAll(secret, "'", `'\''`),
		url.QueryEscape(secret), url.PathEscape(secret), base64.StdEncoding.EncodeToString([]byte(secret)),
	)
	for _, spelling := range spellings {
		k.addSpelling(spelling)
	}
}

var (
	escapeXMLText      = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	escapeXMLAttribute = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&apos;")
)

// escapedForJSON returns text as it stands between the quotes of JSON, by Terraform's jsonencode and by others.
func escapedForJSON(text string) []string {
	escaped, _ := json.Marshal(text) // This escapes <, > and &.
	quoted, _ := jsontext.AppendQuote(nil, text)
	return []string{string(escaped[1 : len(escaped)-1]), string(quoted[1 : len(quoted)-1])}
}

func (k *known) addSpelling(spelling string) {
	if k.whole[spelling] || !distinctive(spelling) {
		return
	}
	k.whole[spelling] = true
	if len(spelling) < shortestEmbedded {
		return
	}
	start := spelling[:shortestEmbedded]
	k.starts[k.slot(start)] = true
	if at, found := slices.BinarySearchFunc(k.lengths[start], len(spelling), func(a, b int) int { return b - a }); !found {
		k.lengths[start] = slices.Insert(k.lengths[start], at, len(spelling))
	}
}

func (k *known) slot(start string) uint16 { return uint16(maphash.String(k.seed, start)) }

// distinctive reports whether an equal value elsewhere is more likely a copy than a coincidence.
func distinctive(secret string) bool {
	const shortestMixed = 4
	if isCommon(secret) || region.MatchString(secret) || value.NewString(secret).IsHidden() {
		return false
	}
	return len(secret) >= shortestEmbedded || len(secret) >= shortestMixed && !isWord(secret) && !isNumber(secret)
}

// isWord reports whether a secret could be an ordinary word, such as "postgres".
// Capitals here and there are the sign of a generated password.
func isWord(secret string) bool {
	const longestWord = 13
	isNoLetter := func(r rune) bool { return r > 'z' || !isLetter(byte(r)) }
	if secret == "" || len(secret) > longestWord || strings.ContainsFunc(secret, isNoLetter) {
		return false
	}
	return secret[1:] == strings.ToLower(secret[1:]) || secret == strings.ToUpper(secret)
}

// spans finds the known secrets in text. Ordinary words and short numbers count
// only where they stand alone, and in a key not at all.
func (k *known) spans(text string, inKey bool) []span {
	const longestShortNumber = 9
	weak := func(s string) bool { return isWord(s) || len(s) <= longestShortNumber && isNumber(s) }
	if k.whole[text] && (!inKey || !weak(text)) {
		return []span{{0, len(text)}}
	}
	// Long secrets that almost match everywhere would take quadratic time. Past
	// this many bytes compared, all of the text counts as a secret.
	budget := 1<<20 + 256*len(text)
	var spans []span
	for i := 0; len(k.lengths) > 0 && i+shortestEmbedded <= len(text); i++ {
		start := text[i : i+shortestEmbedded]
		if !k.starts[k.slot(start)] {
			continue
		}
		for _, n := range k.lengths[start] {
			end := i + n
			if end > len(text) {
				continue
			}
			budget -= n
			if budget < 0 {
				return []span{{0, len(text)}}
			}
			if !k.whole[text[i:end]] {
				continue
			}
			if !weak(text[i:end]) || standsAlone(text, span{i, end}) && !inKey {
				spans = append(spans, span{i, end})
				break
			}
		}
	}
	return spans
}

func standsAlone(text string, s span) bool {
	return (s.start == 0 || !isAlphanumeric(text[s.start-1])) && (s.end == len(text) || !isAlphanumeric(text[s.end]))
}
