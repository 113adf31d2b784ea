package redact

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/keyshift/keyshift/internal/model/value"
)

var (
	// A name that ends in one of these words is a credential: db_password, but not password_length.
	credentialEndings = []string{
		"password", "passwd", "pwd", "pw", "pass", "passphrase", "secret", "token", "credential", "credentials", "apikey", "psk",
		"private key", "secret key", "access key", "api key", "auth key", "client key", "shared key", "preshared key", "master key",
		"account key", "license key", "signing key", "instrumentation key", "key base", "key material", "key raw",
		"connection string", "secret string", "secret binary", "secret data", "secret value", "kube config raw", "admin config raw",
		"kubeconfig", "password data", "password hash", "bcrypt hash", "authorization", "sas",
		"private key data", "client key data", "secret text", "plaintext value", "sensitive content", "protected settings",
		"authkey", "requirepass", "masterauth", "secretkey", "encryption key", "hmac key", "jwt key", "origin verify",
	}
	// Under these names a map is hidden too, whatever its keys are.
	pluralEndings = []string{"passwords", "chpasswd", "secure environment variables", "sensitive environment"}
	// Encodings and revisions that may follow such a word.
	credentialSuffixes = []string{"pem", "openssh", "pkcs8", "base64", "b64", "json", "wo", "plaintext"}
	// Words that tell one of several such credentials: DB_PASSWORD_PROD.
	qualifiers = []string{
		"prod", "production", "prd", "staging", "stage", "stg", "dev", "development", "test", "qa", "uat",
		"old", "new", "current", "previous", "primary", "secondary", "ro", "rw", "readonly", "admin", "root",
	}
	// Names that end like a credential and are none.
	lookalikeEndings = []string{
		"client token", "creation token", "idempotency token", "next token", "page token", "public access key", "proxy pass",
		"existing secret", "public key", "publishable key", "site key", "kms key",
		"s3 key", "object key", "cache key", "partition key", "sort key",
	}
	// Under these names only a long or generated value is a credential, since they also name columns.
	keyEndings = []string{
		"primary key", "secondary key", "readonly key", "app key", "application key", "integration key", "routing key",
		"pat", "auth", "salt",
	}
	// With one of these anywhere in it, a name makes a credential of a value that looks like one, unless it ends as a pointer's does.
	telltaleWords  = []string{"password", "secret", "token", "api key", "connection strings"}
	pointerEndings = []string{"id", "ids", "arn", "arns", "url", "uri", "path", "file", "version", "ref", "prefix"}
	// A plain word under one of these names describes a credential, and is none.
	labelEndings = []string{
		"name", "username", "user", "login", "type", "engine", "region", "location", "namespace", "database", "environment",
	}
)

// nameClass is what a name says of the value under it. The later ones speak more surely of a credential.
type nameClass uint8

const (
	ordinaryName    nameClass = iota
	labelName                 // it ends in one of labelEndings: db_username
	nearName                  // it has a credential's word elsewhere than at its end: API_TOKEN_GITHUB
	keyName                   // it may be a credential's or a column's: primary_key
	credentialName            // db_password
	credentialsName           // it holds several: passwords
)

// classify judges an attribute, variable or key by its last words.
func classify(name string) nameClass {
	if value.HasPlaceholder(name) { // Its words are not those that were written.
		return ordinaryName
	}
	switch p := phraseOf(name); {
	case p.endsIn(lookalikeEndings):
		return ordinaryName
	case p.endsIn(credentialEndings), strings.HasSuffix(string(p), "password"): // PGPASSWORD
		return credentialName
	case p.endsIn(keyEndings), strings.HasSuffix(string(p), " key") && strings.Contains(name, "_KEY"): // STRIPE_KEY, in an environment
		return keyName
	case p.endsIn(pluralEndings):
		return credentialsName
	case p.endsIn(labelEndings):
		return labelName
	case !p.endsIn(pointerEndings) && p.hasBeforeEnd(telltaleWords):
		return nearName
	default:
		return ordinaryName
	}
}

// phrase is the words of a name, each after a space.
type phrase string

// phraseOf leaves out the encoding, revision or qualifier that a name ends in.
func phraseOf(name string) phrase {
	words := splitWords(name)
	for len(words) > 1 {
		last := words[len(words)-1]
		if !slices.Contains(credentialSuffixes, last) && !slices.Contains(qualifiers, last) && !isNumber(strings.TrimPrefix(last, "v")) {
			break
		}
		words = words[:len(words)-1]
	}
	return phrase(" " + strings.Join(words, " "))
}

func (p phrase) endsIn(endings []string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool {
		return strings.HasSuffix(string(p), ending) && p[len(p)-len(ending)-1] == ' '
	})
}

func (p phrase) hasBeforeEnd(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(string(p), " "+word+" ") })
}

// splitWords splits snake_case, kebab-case, dotted and camelCase names into lower-case words.
func splitWords(name string) []string {
	var b strings.Builder
	var last rune
	for i, r := range name {
		next, _ := utf8.DecodeRuneInString(name[min(i+1, len(name)):])
		switch {
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
			r = ' '
		case unicode.IsUpper(r) && (unicode.IsLower(last) || unicode.IsLower(next)): // dbPassword, AWSSecretKey
			b.WriteByte(' ')
		}
		b.WriteRune(unicode.ToLower(r))
		last = r
	}
	words := strings.Fields(b.String())
	if n := len(words) - 1; n >= 0 && !isNumber(words[n]) && !slices.Contains(credentialSuffixes, words[n]) {
		words[n] = strings.TrimRight(words[n], "0123456789") // password2
	}
	return words
}

func isNumber(s string) bool { return strings.Trim(s, "0123456789") == "" }

// admits reports whether text under a name of this class is a credential, as
// opposed to a switch or a pointer to where the credential is kept.
func (c nameClass) admits(text string) bool {
	const shortestKey = 32
	if c < nearName || c == nearName && !isRandomWord(text) || text == "" || value.NewString(text).IsHidden() || isCommon(text) {
		return false
	}
	if c == keyName && len(text) < shortestKey && !looksGenerated(text) || keyVaultItem.MatchString(text) {
		return false
	}
	for _, pointer := range []string{"arn:", "projects/", "/subscriptions/", "alias/", "ocid1.", "${", "{{", "@Microsoft.KeyVault("} {
		if strings.HasPrefix(text, pointer) {
			return false
		}
	}
	return true
}

var keyVaultItem = regexp.MustCompile(`^https://[\w-]+\.vault\.azure\.net/[\w/-]+$`)

var commonValues = []string{
	"true", "false", "null", "none", "yes", "no", "on", "off", "default", "enabled", "disabled", "optional", "required", "standard",
	"aws_iam", "custom", "cognito_user_pools",
}

func isCommon(text string) bool {
	return len(text) <= len("cognito_user_pools") && slices.Contains(commonValues, strings.ToLower(text))
}
