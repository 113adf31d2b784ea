// Package equal decides whether two values are the same to a provider, which is
// looser than being the same tree: sets have no order, and one value has several spellings.
package equal

import (
	"crypto/sha1"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/schema"
	"github.com/keyshift/keyshift/internal/model/value"
)

// Options says where the two values come from. The zero value suits two stored values of one upload.
type Options struct {
	// AsWritten is set if one side may be planned, and so be spelled as the author wrote it.
	AsWritten bool
	// Untyped is set if one side comes from a state in which everything is a string.
	Untyped bool
	// AcrossUploads is set if the sides were redacted apart, so that their placeholders say nothing.
	AcrossUploads bool
}

// Verdict is why a part of two values is not known to be equal.
type Verdict uint8

// The verdicts.
const (
	Differs Verdict = iota
	Unknown         // one side is known only after apply
	Hidden          // it is a secret, which cannot be compared
)

// Difference is one part of two values that is not known to be equal.
type Difference struct {
	Path    value.Path // in the second value. It is reused between visits: clone it to keep it.
	A, B    *value.Value
	Verdict Verdict
}

// Compare visits each smallest part in which two values are not known to be
// equal. described is their schema, or nil if there is none.
func Compare(described *schema.Attribute, a, b *value.Value, o Options, visit func(Difference)) {
	comparison{o, visit}.values(described, make(value.Path, 0, 8), a, b)
}

type comparison struct {
	Options
	visit func(Difference)
}

func (c comparison) values(described *schema.Attribute, path value.Path, a, b *value.Value) {
	switch {
	case a.IsUnknown() || b.IsUnknown():
		c.visit(Difference{path, a, b, Unknown})
	case a == b && !c.AcrossUploads:
	case c.AcrossUploads && mayBeOneSecret(a, b):
		c.visit(Difference{path, a, b, Hidden})
	case a.Kind() == value.Object && b.Kind() == value.Object:
		c.members(described, path, a, b)
	case a.Kind() == value.List && b.Kind() == value.List && len(a.Items()) == len(b.Items()):
		c.elements(described, path, a, b)
	case !c.spelledAlike(described, a, b):
		c.visit(Difference{path, a, b, Differs})
	case c.AcrossUploads && a.HasHidden(): // That two placeholders have one number is chance.
		c.visit(Difference{path, a, b, Hidden})
	}
}

func (c comparison) members(described *schema.Attribute, path value.Path, a, b *value.Value) {
	if slices.Equal(a.Keys(), b.Keys()) { // The usual case, in which no key needs looking up.
		for i, key := range b.Keys() {
			if x, y := a.Items()[i], b.Items()[i]; x != y || c.AcrossUploads || y.IsUnknown() {
				c.values(described.Into(value.Member(key)), append(path, value.Member(key)), x, y)
			}
		}
		return
	}
	for _, key := range value.UnionKeys(a, b) {
		// Old formats come from old providers, which lack attributes that later ones have.
		if c.Untyped && len(path) == 0 && a.Has(key) != b.Has(key) {
			continue
		}
		c.values(described.Into(value.Member(key)), append(path, value.Member(key)), a.Get(key), b.Get(key))
	}
}

func (c comparison) elements(described *schema.Attribute, path value.Path, a, b *value.Value) {
	items := a.Items()
	// Without a schema, a set shows only in that its order changes once its unknown values are known.
	if described.Has(schema.Set) || c.Untyped || described == nil && (a.HasUnknown() || b.HasUnknown()) {
		items = c.inOrderOf(described, items, b.Items())
	}
	for i, item := range b.Items() {
		c.values(described, append(path, value.Step{Index: i}), items[i], item)
	}
}

// inOrderOf puts the elements of one set opposite their equals in another, and the rest opposite the rest.
func (c comparison) inOrderOf(described *schema.Attribute, items, others []*value.Value) []*value.Value {
	if len(items) < 2 {
		return items
	}
	opposite := slices.Repeat([]int{-1}, len(others))
	taken := make([]bool, len(items))
	identical := map[string][]int{}
	for i, item := range items {
		key := item.Fingerprint()
		identical[key] = append(identical[key], i)
	}
	var open []int
	for j, other := range others {
		key := other.Fingerprint()
		if free := identical[key]; len(free) > 0 {
			opposite[j], taken[free[0]], identical[key] = free[0], true, free[1:]
		} else {
			open = append(open, j)
		}
	}
	pair := func(fits func(item, other *value.Value) bool) {
		first := 0
		for _, j := range open {
			for first < len(items) && taken[first] {
				first++
			}
			for i := first; i < len(items) && opposite[j] < 0; i++ {
				if !taken[i] && fits(items[i], others[j]) {
					opposite[j], taken[i] = i, true
				}
			}
		}
	}
	const mostComparedPairwise = 100
	if len(open) <= mostComparedPairwise {
		pair(func(item, other *value.Value) bool { return c.mayBeEqual(described, item, other) })
	}
	pair(func(_, _ *value.Value) bool { return true })
	return group.Map(opposite, func(i int) *value.Value { return items[i] })
}

func (c comparison) mayBeEqual(described *schema.Attribute, a, b *value.Value) bool {
	may := true
	element := value.Path{{Index: 0}}
	comparison{c.Options, func(d Difference) { may = may && d.Verdict != Differs }}.values(described, element, a, b)
	return may
}

// spelledAlike allows for the ways in which providers spell one value.
func (c comparison) spelledAlike(described *schema.Attribute, a, b *value.Value) bool {
	switch {
	case value.Equal(a, b):
		return true
	case described.Has(schema.Dynamic): // It is stored as it was written.
		return false
	case a.IsEmpty() && b.IsEmpty():
		return true
	case a == nil || b == nil: // What was left unset is read back as a zero.
		return isZero(a) && isZero(b)
	case !a.IsScalar() || !b.IsScalar():
		return false
	}
	short, long := a.Text(), b.Text()
	if len(short) > len(long) {
		short, long = long, short
	}
	if catalog.NormalizeID(short) == catalog.NormalizeID(long) {
		return c.Untyped || a.Kind() == b.Kind()
	}
	if c.AsWritten && strings.HasPrefix(long, "https://") && strings.HasSuffix(long, "/"+short) { // Google stores a name as a link.
		return true
	}
	embedded := value.ParseEmbedded(short)
	return embedded != nil && value.Equal(embedded, value.ParseEmbedded(long))
}

func isZero(v *value.Value) bool { return v.IsEmpty() || v.Text() == "false" || v.Text() == "0" }

// mayBeOneSecret reports whether two values show no difference but for what is hidden in them.
func mayBeOneSecret(a, b *value.Value) bool {
	if a.IsHidden() || b.IsHidden() {
		return !a.IsEmpty() && !b.IsEmpty()
	}
	return value.HasPlaceholder(a.Text()) && visible(a.Text()) == visible(b.Text())
}

// visible returns text without the numbers of its placeholders.
func visible(text string) string {
	var b strings.Builder
	for piece, secret := range value.Segments(text) {
		if secret > 0 {
			piece = "\x00"
		}
		b.WriteString(piece)
	}
	return b.String()
}

// AsProviderStores reports whether a string, number or boolean that an author wrote may be stored as another value.
// It allows for more than Compare does, since a provider may respell what it is given even in the plan.
func AsProviderStores(described *schema.Attribute, written, stored *value.Value) bool {
	a, b := written.Text(), stored.Text()
	if a == b || (comparison{Options: Options{AsWritten: true, Untyped: true}}).spelledAlike(described, written, stored) {
		return true
	}
	if written.Kind() == value.Number || stored.Kind() == value.Number {
		x, firstErr := strconv.ParseFloat(a, 64)
		y, secondErr := strconv.ParseFloat(b, 64)
		return firstErr == nil && secondErr == nil && x == y
	}
	loosely := func(text string) string {
		return strings.TrimRight(strings.ToLower(strings.Join(strings.Fields(text), "")), "./")
	}
	hash := sha1.Sum([]byte(a)) // Some providers keep only this of user data.
	return loosely(a) == loosely(b) || b == hex.EncodeToString(hash[:]) || endsPath(a, b) || endsPath(b, a)
}

// endsPath reports whether a name is the last part of a path or URL.
func endsPath(name, path string) bool { return name != "" && strings.HasSuffix(path, "/"+name) }
