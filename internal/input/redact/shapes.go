package redact

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// shape is a way that credentials look. The pattern's first group that matches is the secret,
// and it is tried only on text that holds one of the cheaper hints.
type shape struct {
	hints   []string
	pattern *regexp.Regexp
}

var shapes = append([]shape{
	{[]string{"PRIVATE KEY"}, regexp.MustCompile(`(?s)(-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z0-9 ]*-----|\z))`)},
	{[]string{"@"}, regexp.MustCompile(`://[^\s/:@"']*:([^\s/"']+)@`)},
	// A password may hold a slash. Digits before one are a port, except in a database's URL.
	{[]string{"@"}, regexp.MustCompile(`://[^\s/:@"'\[]*:((?:\d*[^\s\d/"'@][^\s/"'@]*)?/[^\s"'@]*)@[\w\[]`)},
	{[]string{"@"}, regexp.MustCompile(`\b(?:postgres|mysql|mongodb|redis|amqp)[a-z+]*://[^\s/:@"']*:(\d+/[^\s"'@?]*)@[\w\[]`)},
	{[]string{"@"}, regexp.MustCompile(`https?://([\w-]{20,})@`)},
	{[]string{"@tcp("}, regexp.MustCompile(`\w:([^\s:"']+)@tcp\(`)},
	{[]string{"assword>"}, regexp.MustCompile(`<\w*[Pp]assword>([^<\s]+)</`)},
	{[]string{"Bearer ", "Basic "}, regexp.MustCompile(`\b(?:Bearer|Basic) ([\w.~+/-]*\d[\w.~+/-]{8,}=*|[\w.~+/-]{16,}=*)`)},
	{[]string{"sig=", "Signature="}, regexp.MustCompile(`[?&](?:sig|Signature|X-Amz-Signature|X-Goog-Signature)=([\w%+/=-]{16,})`)},
	{[]string{"hooks.slack.com"}, regexp.MustCompile(`hooks\.slack\.com/services/([\w/]+)`)},
	{[]string{"eyJ"}, regexp.MustCompile(`\b(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*)`)},
	{[]string{".atlasv1."}, regexp.MustCompile(`\b(\w+\.atlasv1\.[\w-]{20,})`)},
	{[]string{"AKIA", "ASIA"}, regexp.MustCompile(`\b((?:AKIA|ASIA)[A-Z0-9]{16})\b`)},
	{
		[]string{
			"ghp_", "gho_", "ghs_", "ghu_", "ghr_", "github_pat_", "glpat-", "xox", "k_live_", "AIza", "hvs.", "dop_v1_",
			"sk-proj-", "sk-ant-", "tskey-",
		},
		regexp.MustCompile(`\b((?:gh[posur]_|github_pat_|glpat-|xox[abpsr]-|[sr]k_live_|AIza|hvs\.|dop_v1_|` +
			`sk-proj-|sk-ant-|tskey-)[\w-]{16,})`),
	},
}, commands...)

// credentialSpans finds what is plainly a credential inside text.
func (r *redactor) credentialSpans(text string) []span {
	const shortest = len("pwd=x")
	if len(text) < shortest {
		return nil
	}
	spans := r.assignments(text)
	for _, s := range shapes {
		for _, hint := range s.hints {
			if !strings.Contains(text, hint) {
				continue
			}
			for _, m := range s.pattern.FindAllStringSubmatchIndex(text, -1) {
				if found := firstGroup(m[2:]); !isReference(text[found.start:found.end]) {
					spans = append(spans, found)
				}
			}
			break
		}
	}
	if strings.Contains(text, "--") {
		spans = append(spans, r.options(text)...)
	}
	if strings.Contains(text, `"value"`) {
		spans = append(spans, r.pairs(text, pairInJSON)...)
	}
	if strings.Contains(text, ` value="`) {
		spans = append(spans, r.pairs(text, pairInXML)...)
	}
	return spans
}

// pairs finds the values whose names are those of credentials. The pattern's groups are the name and the value.
func (r *redactor) pairs(text string, pattern *regexp.Regexp) []span {
	var spans []span
	for _, m := range pattern.FindAllStringSubmatchIndex(text, -1) {
		if r.class(text[m[2]:m[3]]).admits(text[m[4]:m[5]]) {
			spans = append(spans, span{m[4], m[5]})
		}
	}
	return spans
}

// firstGroup returns the first of some groups that matched.
func firstGroup(groups []int) span {
	for groups[0] < 0 {
		groups = groups[2:]
	}
	return span{groups[0], groups[1]}
}

var (
	// An environment entry as container definitions spell it, for JSON that stands amid other text.
	pairInJSON = regexp.MustCompile(`"name"\s*:\s*"([^"\\]+)"\s*,\s*"value"\s*:\s*"((?:[^"\\]|\\.)+)"`)
	pairInXML  = regexp.MustCompile(`\s(?:key|name)="([^"]+)"\s+value="([^"]+)"`)
)

// assignments finds `password=x`, `password: x` and `"password": "x"`, as in
// scripts, connection strings, YAML and JSON.
func (r *redactor) assignments(text string) []span {
	var spans []span
	for i := 0; i < len(text)-1; i++ {
		// A colon between two words is part of an ARN or the like.
		if text[i] != '=' && (text[i] != ':' || !strings.ContainsRune(" \t\"'\\", rune(text[i+1]))) {
			continue
		}
		const longestName = 64
		name := strings.TrimRight(text[max(0, i-longestName):i], " \t\"'\\")
		name = name[strings.LastIndexFunc(name, func(c rune) bool { return c >= utf8.RuneSelf || !isNameByte(byte(c)) })+1:]
		class := r.class(name)
		if class < nearName {
			continue
		}
		s := assigned(text, i)
		if found := text[s.start:s.end]; class.admits(found) && !isReference(found) {
			spans = append(spans, s)
		}
		i = max(i, s.end-1)
	}
	return spans
}

var reference = regexp.MustCompile(`^\$([({]|[A-Z_][A-Z0-9_]*$|[a-z_]+$|env:)`)

// isReference reports whether a script takes the value from a variable or a command.
func isReference(text string) bool { return text[0] == '$' && reference.MatchString(text) }

// assigned returns the value after the separator at text[at].
func assigned(text string, at int) span {
	rest := strings.TrimLeft(text[at+1:], " \t")
	start := len(text) - len(rest)
	for _, quote := range []string{`\"`, `"`, `'`} {
		if !strings.HasPrefix(rest, quote) {
			continue
		}
		start += len(quote)
		end := start
		for end < len(text) && text[end] != '\n' && !strings.HasPrefix(text[end:], quote) {
			if text[end] == '\\' && end+1 < len(text) {
				end++
			}
			end++
		}
		return span{start, end}
	}
	if rest == "" || strings.ContainsRune("{[|>=", rune(rest[0])) {
		return span{start, start}
	}
	end := endOfSetting
	if text[at] == ':' {
		end = endOfField
	}
	if m := end.FindStringIndex(rest); m != nil {
		rest = rest[:m[0]]
	}
	return span{start, start + len(strings.TrimRight(rest, " \t"))}
}

// Punctuation ends a value without quotes only where what follows says so, since passwords hold it too.
var (
	endOfSetting = regexp.MustCompile(`[\s"']|[;&]+(?:[A-Za-z][\w .-]{0,40}=|[\s"']|$)`)
	endOfField   = regexp.MustCompile(`[\r\n"]|[,}]+(?:[\s"]|$)`)
)

func isNameByte(c byte) bool { return isAlphanumeric(c) || c == '_' || c == '-' || c == '.' }

func isAlphanumeric(c byte) bool { return isLetter(c) || '0' <= c && c <= '9' }

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
