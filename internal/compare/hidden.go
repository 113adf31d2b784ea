package compare

import (
	"slices"
	"strings"
	"sync"

	"github.com/keyshift/keyshift/internal/model/equal"
	"github.com/keyshift/keyshift/internal/model/schema"
	"github.com/keyshift/keyshift/internal/model/value"
)

// compareAcross is equal.Compare for the values of two uploads. It also calls hidden what differs only
// in how it was redacted: a secret that one upload knew of and the other did not, or a member whose key may be hidden.
func compareAcross(described *schema.Attribute, a, b *value.Value, o equal.Options, visit func(equal.Difference)) {
	anyHiddenKey := sync.OnceValue(func() bool { return a.Any(hasHiddenKey) || b.Any(hasHiddenKey) })
	mayBeUnderHiddenKey := func(part equal.Difference) bool {
		if len(part.Path) == 0 || !anyHiddenKey() {
			return false
		}
		parent, isOnOneSide := part.Path[:len(part.Path)-1], part.A == nil || part.B == nil
		return value.HasPlaceholder(part.Path.String()) || isOnOneSide && (hasHiddenKey(a.At(parent)) || hasHiddenKey(b.At(parent)))
	}
	equal.Compare(described, a, b, o, func(part equal.Difference) {
		if part.Verdict == equal.Differs && (mayHide(part.A, part.B) || mayHide(part.B, part.A) || mayBeUnderHiddenKey(part)) {
			part.Verdict = equal.Hidden
		}
		visit(part)
	})
}

func hasHiddenKey(v *value.Value) bool { return slices.ContainsFunc(v.Keys(), value.HasPlaceholder) }

// mayHide reports whether a text with placeholders may be a plain text with some parts hidden.
func mayHide(redacted, plain *value.Value) bool {
	if !value.HasPlaceholder(redacted.Text()) || plain.Text() == "" || value.HasPlaceholder(plain.Text()) {
		return false
	}
	shown := []string{""} // what stands before, between and after the placeholders
	for piece, secret := range value.Segments(redacted.Text()) {
		if secret > 0 {
			shown = append(shown, "")
		} else {
			shown[len(shown)-1] = piece
		}
	}
	rest, fits := strings.CutPrefix(plain.Text(), shown[0])
	for i := 1; fits && i < len(shown)-1; i++ {
		_, rest, fits = strings.Cut(rest, shown[i])
	}
	return fits && strings.HasSuffix(rest, shown[len(shown)-1])
}
