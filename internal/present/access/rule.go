package access

import (
	"fmt"
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/value"
)

// family is the rules that are weighed against each other.
type family uint8

const (
	firewall family = iota
	policy
	grant
)

// sort says how the values of a part match a request.
type sort uint8

const (
	exact sort = iota
	pattern
	ports
	peers
	roles // Nothing says how two of them overlap.
)

// part is one thing that a rule asks of a request, such as its port. Any of the values will do.
type part struct {
	word   string // that leads to it in a sentence, such as "from"
	sort   sort
	values []string
}

// unknown stands for a value that is known only after apply.
const unknown = "(known after apply)"

// rule allows or denies the requests that match all its parts. The rules of one type have the same parts.
type rule struct {
	family  family
	subject string // what it guards or is given to: an id or a name, or else the address that it stands at
	name    string // if the author gave one
	denies  bool
	parts   []part
	// condition is whatever else limits it, as text. With isOpaque, it may match anything.
	condition string
	isOpaque  bool
	isList    bool // it limits a service that may be open without it
	goes      bool // the plan removes it
}

// identity is equal for rules that say the same about the same subject.
func (r rule) identity() string { return fmt.Sprint(r.subject, r.denies, r.parts, r.condition) }

func newPart(word string, s sort, from ...*value.Value) part {
	p := part{word: word, sort: s}
	for _, v := range from {
		p.values = append(p.values, textsIn(v)...)
	}
	slices.Sort(p.values)
	p.values = slices.Compact(p.values)
	return p
}

// or gives a part a value if it has none.
func (p part) or(fallback string) part {
	if len(p.values) == 0 {
		p.values = []string{fallback}
	}
	return p
}

// textsIn returns a scalar, or all the scalars in a list or object.
func textsIn(v *value.Value) []string {
	switch {
	case v.IsUnknown():
		return []string{unknown}
	case v.IsEmpty():
		return nil
	case v.IsScalar():
		return []string{v.Text()}
	default:
		return slices.Concat(group.Map(v.Items(), textsIn)...)
	}
}

// isVague reports whether a text could stand for anything.
func isVague(text string) bool { return text == unknown || value.HasPlaceholder(text) }

// isOpenToAll reports whether a rule lets anyone in, with no condition.
func (r rule) isOpenToAll() bool {
	if r.denies || r.condition != "" || r.isOpaque {
		return false
	}
	return slices.ContainsFunc(r.parts, func(p part) bool {
		return (p.word == "from" || p.word == "for") && slices.ContainsFunc(p.values, isAnyone)
	})
}

// anyone lists how the clouds spell a peer or principal that leaves nobody out.
var anyone = []string{"0.0.0.0/0", "::/0", "*", "Internet", "Any", "0.0.0.0-255.255.255.255", "allUsers", "allAuthenticatedUsers"}

func isAnyone(peer string) bool { return slices.Contains(anyone, peer) }
