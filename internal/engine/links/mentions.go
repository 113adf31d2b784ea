package links

import (
	"strings"
	"unicode"

	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// dropsMention reports whether an instance's text names some instance of a block before the plan, and none afterwards,
// as a policy does that loses a queue's ARN. That is the one sign in a plan that a recorded dependency ends.
func (f *dependencyFinder) dropsMention(in *snapshot.Instance, b *snapshot.Block) bool {
	for name, before := range in.Before.Members() {
		after := in.After.Get(name)
		if !after.HasUnknown() && !value.Equal(before, after) && f.mentions(before, b) {
			return !f.mentions(in.After, b)
		}
	}
	return false
}

func (f *dependencyFinder) mentions(v *value.Value, b *snapshot.Block) bool {
	names := f.namesIn(b)
	return v.Any(func(part *value.Value) bool {
		for _, word := range wordsOf(part.Text()) {
			if names[word] {
				return true
			}
		}
		return false
	})
}

// namesIn returns the words by which a text can name the instances of a block: the last of each id, name and address.
func (f *dependencyFinder) namesIn(b *snapshot.Block) map[string]bool {
	if names, known := f.names[b]; known {
		return names
	}
	names := map[string]bool{}
	for _, in := range b.Instances() {
		for _, attribute := range []string{"id", "arn", "name", "address", "private_ip", "public_ip"} {
			if words := wordsOf(in.Before.Get(attribute).Text()); len(words) > 0 {
				names[words[len(words)-1]] = true
			}
		}
	}
	f.names[b] = names
	return names
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.", r)
	})
}
