package redact

import "regexp"

const (
	// word is one argument of a command, with or without quotes.
	word = `(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"'-][^\s"']*))`
	// arguments passes over the rest of one command, which may go on after a backslash.
	arguments = `(?:[^\n|;&]|\\\r?\n)*?`
	piped     = `\s*\|\s*(?:sudo\s+)?`
	echo      = `\b(?:echo|printf)\s+(?:-\w+\s+)?`
)

// commands are the ways in which common programs are given a password.
var commands = []shape{
	{[]string{"mysql", "mariadb"}, regexp.MustCompile(`\b(?:mysql|mariadb)` + arguments + `\s-p` + word)},
	{
		[]string{"login", "sshpass", "mongo"},
		regexp.MustCompile(`\b(?:login\s|sshpass\s|mongo(?:sh|dump|restore)?\s)(?:` + arguments + `\s)??-p\s*` + word),
	},
	{[]string{"redis-cli"}, regexp.MustCompile(`\bredis-cli` + arguments + `\s-a\s+` + word)},
	{[]string{"requirepass", "masterauth"}, regexp.MustCompile(`\b(?:requirepass|masterauth) +` + word)},
	{[]string{"mysqladmin"}, regexp.MustCompile(`\bmysqladmin` + arguments + `\spassword\s+` + word)},
	{[]string{"--from-literal"}, regexp.MustCompile(`\bcreate secret` + arguments + `--from-literal[= ]["']?[\w.-]+=` + word)},
	{[]string{"rabbitmqctl"}, regexp.MustCompile(`\brabbitmqctl\s+(?:add_user|change_password)\s+\S+\s+` + word)},
	{[]string{"sqlcmd"}, regexp.MustCompile(`\bsqlcmd` + arguments + `\s-P\s*` + word)},
	{
		[]string{"curl"},
		regexp.MustCompile(`\bcurl` + arguments + `\s(?:-u|--user)[ =]?(?:"[^\s:"]*:([^"\n]+)"|'[^\s:']*:([^'\n]+)'|[^\s:"']*:([^\s"']+))`),
	},
	{[]string{"chpasswd"}, regexp.MustCompile(echo + `["']?[\w.${}-]+:([^\n]+?)["']?` + piped + `chpasswd`)},
	{[]string{"chpasswd"}, regexp.MustCompile(`\bchpasswd\s*<<<\s*["']?[\w.${}-]+:([^\n"']+)`)},
	{[]string{"stdin"}, regexp.MustCompile(echo + word + piped + `[^\n|]*--(?:password-)?stdin`)},
	{[]string{"htpasswd"}, regexp.MustCompile(`\bhtpasswd\s+-\w*b\w*\s+\S+\s+\S+\s+` + word)},
	{[]string{"net user"}, regexp.MustCompile(`\bnet user\s+\S+\s+(?:"([^"\n]+)"|([^\s"/]\S*))`)},
	{[]string{"configure set"}, regexp.MustCompile(`\bconfigure set\s+\S*(?:secret_access_key|session_token)\s+` + word)},
	{[]string{"ConvertTo-SecureString"}, regexp.MustCompile(`ConvertTo-SecureString\s+(?:-\w+\s+)*` + word)},
	{
		[]string{"PASSWORD '", "password '", "IDENTIFIED", "identified"},
		regexp.MustCompile(`\b(?:PASSWORD|(?:with|encrypted) password|(?i:identified (?:with \w+ )?by)) '([^'\n]+)'`),
	},
}

var optionWithValue = regexp.MustCompile(`(?:^|\s)(--[\w.-]+) +` + word)

// options finds the values of options that are named as credentials: --db-password x.
func (r *redactor) options(text string) []span {
	var spans []span
	for _, m := range optionWithValue.FindAllStringSubmatchIndex(text, -1) {
		s := firstGroup(m[4:])
		if found := text[s.start:s.end]; r.classOfOption(text[m[2]:m[3]]).admits(found) && !isReference(found) {
			spans = append(spans, s)
		}
	}
	return spans
}
