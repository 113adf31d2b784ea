package whatif

import (
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/apparentlymart/go-cidr/cidr"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/value"
)

// plainName is what a newcomer is called when the others show no pattern.
const plainName = "new"

// Newcomer makes up an entry that is like some others, and differs from each: "web03" after "web02", or the next range.
func Newcomer(shape Shape, others []Entry) Entry {
	if shape != Map {
		return Entry{HCL: newValue(others, true)}
	}
	return Entry{newText(group.Map(others, func(e Entry) string { return e.Key })), newValue(others, false)}
}

// newValue copies the last value, with what must be its own made anew. A value under a key may be the same as another.
func newValue(others []Entry, mustDiffer bool) string {
	if len(others) == 0 {
		return addr.Quote(plainName)
	}
	last := others[len(others)-1]
	members, shape := Entries(last.HCL)
	if shape != Map {
		values := group.Map(others, Entry.Value)
		if last.Value().IsScalar() && (mustDiffer || isAddress(last.Value().Text())) {
			return newScalar(values)
		}
		return last.HCL
	}
	objects := group.Map(others, Entry.Value)
	columnOf := func(m Entry) []*value.Value {
		return group.Map(objects, func(object *value.Value) *value.Value { return object.Get(m.Key) })
	}
	distinct := group.Where(members, func(m Entry) bool {
		v := m.Value()
		return v.IsScalar() && v.Kind() != value.Bool && len(group.Distinct(columnOf(m), (*value.Value).Text)) == len(others)
	})
	own := group.Where(distinct, func(m Entry) bool { return isNaming(m.Key) || isAddress(m.Value().Text()) })
	if len(own) == 0 && mustDiffer {
		own = group.First(distinct, 1)
	}
	for i, m := range members {
		if slices.Contains(own, m) {
			members[i].HCL = newScalar(columnOf(m))
		}
	}
	return Join(Map, members)
}

func isNaming(member string) bool {
	return slices.Contains([]string{"name", "id", "key", "label", "hostname", "identifier", "priority"}, member) || catalog.IsSlot(member)
}

func isAddress(text string) bool {
	ip, _, _ := strings.Cut(text, "/")
	_, err := netip.ParseAddr(ip)
	return err == nil
}

func newScalar(others []*value.Value) string {
	last := others[len(others)-1]
	text := newText(group.Map(others, (*value.Value).Text))
	if _, err := strconv.Atoi(text); err == nil && last.Kind() == value.Number {
		return text
	}
	if last.Kind() != value.String {
		return code.Spell(last)
	}
	return addr.Quote(text)
}

// newText returns the first successor of the last text that none of them has.
func newText(others []string) string {
	text, taken := plainName, map[string]bool{}
	for _, other := range others {
		text, taken[other] = other, true
	}
	for range len(others) + 1 {
		if !taken[text] {
			break
		}
		text = successor(text)
	}
	return text
}

var (
	endsInLetter = regexp.MustCompile(`(?:\d|[-_]|^/dev/\w+|^)[a-y]$`) // a zone or a device
	lastNumber   = regexp.MustCompile(`^(.*?)(\d{1,9})(\D*)$`)
)

func successor(text string) string {
	if _, network, err := net.ParseCIDR(text); err == nil {
		size, _ := network.Mask.Size()
		if next, overflows := cidr.NextSubnet(network, size); !overflows {
			return next.String()
		}
	}
	if ip, err := netip.ParseAddr(text); err == nil && ip.Next().IsValid() {
		return ip.Next().String()
	}
	parts := lastNumber.FindStringSubmatch(text)
	switch {
	case endsInLetter.MatchString(text):
		return text[:len(text)-1] + string(text[len(text)-1]+1)
	case parts != nil:
		n, _ := strconv.Atoi(parts[2]) // It is a few digits.
		return fmt.Sprintf("%s%0*d%s", parts[1], len(parts[2]), n+1, parts[3])
	case text == plainName:
		return plainName + "2"
	default:
		return plainName
	}
}
