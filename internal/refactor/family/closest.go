package family

import (
	"strings"

	"github.com/agext/levenshtein"
)

// Closest returns the one of some known names that a user probably meant to type, or "".
func Closest(typed string, known []string) string {
	const mostTypos = 2
	closest, fewest := "", min(mostTypos, len(typed)/3)+1
	for _, name := range known {
		if max(len(name)-len(typed), len(typed)-len(name)) >= fewest {
			continue
		}
		if typos := levenshtein.Distance(strings.ToLower(typed), strings.ToLower(name), nil); typos < fewest {
			closest, fewest = name, typos
		}
	}
	return closest
}

// closestAddress is Closest, and also knows an address that was typed without its start.
func closestAddress(typed string, known []string) string {
	for _, address := range known {
		if strings.HasSuffix(address, "."+typed) {
			return address
		}
	}
	return Closest(typed, known)
}
