// Package search finds instances by address or by any value.
package search

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/model/caseless"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// Hit is an instance that matches, and where.
type Hit struct {
	In        *snapshot.Instance
	Attribute string // empty if the address matches
	Value     string
	rank      rank
}

type rank uint8

const (
	none rank = iota
	inValue
	inAddress
	wholeValue
	ownValue // its id, name or IP, as opposed to a value that points at something else
	wholeAddress
)

// Exact reports whether the query is a whole address or a whole value.
func (h Hit) Exact() bool { return h.rank >= wholeValue }

// Query is text to look for, without regard to case.
type Query struct {
	text  string // folded
	ascii bool
}

// For returns the query for some text.
func For(text string) Query {
	text = strings.TrimSpace(text)
	return Query{caseless.Fold(text), utf8.RuneCountInString(text) == len(text)}
}

// within reports whether s contains the query. It sees every value of a plan, so the common case copies nothing.
func (q Query) within(s string) bool {
	const caseBit = 'a' - 'A'
	if q.text == "" {
		return true
	}
	if !q.ascii {
		return strings.Contains(caseless.Fold(s), q.text)
	}
	for i := range len(s) - len(q.text) + 1 {
		if s[i]|caseBit == q.text[0]|caseBit && strings.EqualFold(s[i:i+len(q.text)], q.text) {
			return true
		}
	}
	return false
}

// Match returns the best match in an instance.
func (q Query) Match(in *snapshot.Instance) (Hit, bool) {
	hit := Hit{In: in}
	spellings := []string{in.Address}
	if strings.ContainsAny(in.Address, `\{`) {
		spellings = append(spellings, in.Addr.Typed())
	}
	if in.Previous != nil {
		spellings = append(spellings, in.Previous.String())
	}
	for _, address := range spellings {
		if strings.EqualFold(address, q.text) || !q.ascii && caseless.Fold(address) == q.text {
			return Hit{In: in, rank: wholeAddress}, true
		} else if q.within(address) {
			hit.rank = inAddress
		}
	}
	for i, values := range []*value.Value{in.Before, in.After} {
		if i == 1 && in.After == in.Before {
			break
		}
		values.Leaves(func(path value.Path, v *value.Value) {
			if !q.within(v.Text()) {
				return
			}
			r := inValue
			if q.ascii && len(v.Text()) == len(q.text) || !q.ascii && caseless.Fold(v.Text()) == q.text {
				r = wholeValue
				if isOwn(in, values, path, v) {
					r = ownValue
				}
			}
			if r > hit.rank {
				hit = Hit{in, path.String(), v.Text(), r}
			}
		})
	}
	return hit, hit.rank > none
}

// isOwn reports whether v, at a path in one side's values, is the instance's own id, name or IP address.
func isOwn(in *snapshot.Instance, values *value.Value, path value.Path, v *value.Value) bool {
	return slices.ContainsFunc(catalog.IDs, path.Matches) ||
		identity.RankOf(in, path, v).IsName() ||
		catalog.IPOf(in.Addr.Type, values) == v.Text()
}

// All returns the instances that match, best first.
func (q Query) All(instances []*snapshot.Instance) []Hit {
	var hits []Hit
	for _, in := range instances {
		if hit, ok := q.Match(in); ok {
			hits = append(hits, hit)
		}
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(b.rank, a.rank) })
	return hits
}

// Owners tells whose id a value is, wherever it stands.
type Owners map[string]*snapshot.Instance

// OwnersOf indexes the distinctive ids that exactly one managed instance has.
func OwnersOf(s *snapshot.Snapshot) Owners {
	owners := Owners{}
	for _, in := range s.Instances {
		for _, name := range catalog.IDs {
			if id := catalog.NormalizeID(in.Before.Get(name).Text()); in.Managed() && id != "" && catalog.IsDistinctiveID(id) {
				if other, taken := owners[id]; taken && other != in {
					owners[id] = nil
				} else {
					owners[id] = in
				}
			}
		}
	}
	return owners
}

// Of returns the instance that has this id, or nil.
func (o Owners) Of(id string) *snapshot.Instance { return o[catalog.NormalizeID(id)] }
