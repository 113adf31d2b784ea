package redact

import (
	"regexp"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/model/catalog"
)

// This file tells by its looks whether a text is an address, a name or something generated.

var (
	hostName = regexp.MustCompile(`^([a-z+]+://)?([a-z0-9*_-]+\.)+` +
		`(com|net|org|io|dev|app|cloud|local|internal|lan|corp|home|test|example|svc|[a-z0-9-]+\.[a-z]{2})\.?(:\d+)?/?$`)
	cloudID = regexp.MustCompile(`^(arn:[a-z-]+:|/subscriptions/|projects/|ocid1\.)\S+$|` +
		`^(vpc|subnet|sg|i|vol|eni|ami|snap|rtb|igw|nat|acl|eipalloc|lt|fs|tgw|vpce|pcx|pl)-[0-9a-f]{8,17}$`)
	// Stray capitals, symbols and long runs of letters and digits are the signs of a password.
	plainName    = regexp.MustCompile(`^/?[a-z0-9]+([._/-]+[a-z0-9]+)*$`)
	camelCase    = regexp.MustCompile(`^([A-Z][a-z]+)+([ ._-]([A-Z]?[a-z]+|[0-9]+))*$`)
	longMixedRun = regexp.MustCompile(`[a-z0-9]{16,}`)
)

// longestAddress is above the length of any host name, and of nearly every ARN.
const longestAddress = 512

// isAddress reports whether text is an IP address or range, a host, or the id of something in a cloud.
func isAddress(text string) bool {
	if len(text) > longestAddress || !strings.ContainsAny(text, ".:/-") {
		return false
	}
	return catalog.IsNetwork(text) || hostName.MatchString(text) || cloudID.MatchString(text)
}

func isPlainName(text string) bool {
	if len(text) > longestAddress {
		return false
	}
	if !plainName.MatchString(text) {
		return camelCase.MatchString(text) && !looksGenerated(text)
	}
	return !slices.ContainsFunc(longMixedRun.FindAllString(text, -1), hasDigit)
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

func hasBothCases(text string) bool {
	return strings.ToLower(text) != text && strings.ToUpper(text) != text
}

// looksGenerated reports whether text changes between capitals, small letters, digits and symbols as often as a random one.
func looksGenerated(text string) bool {
	const fewestChanges, lengthPerChange = 4, 5
	changes := 0
	var last byte
	for i := range len(text) {
		kind := kindOfByte(text[i])
		if kind == ' ' {
			return false
		}
		if kind != last && kind != 0 && last != 0 && (last != 'A' || kind != 'a') {
			changes++
		}
		last = kind
	}
	return changes >= fewestChanges && changes*lengthPerChange >= len(text)
}

// kindOfByte returns an example of a byte's kind, or 0 for what joins the words of a name.
func kindOfByte(c byte) byte {
	switch {
	case c <= ' ':
		return ' '
	case strings.IndexByte("-_./:", c) >= 0:
		return 0
	case 'a' <= c && c <= 'z':
		return 'a'
	case isLetter(c):
		return 'A'
	case isAlphanumeric(c):
		return '1'
	default:
		return '!'
	}
}

// isRandomWord reports whether a word looks like a password. Ids and hashes have letters of one case.
func isRandomWord(text string) bool {
	return looksGenerated(text) && hasBothCases(text) && !isAddress(text)
}
