package access

import (
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
)

// pair is a rule that is edited, or else just removed or just added.
type pair struct{ removed, added *rule }

// pairUp takes two rules for one that is edited if they have one name, or differ in one part, or are the only statements left.
func pairUp(removed, added []rule) []pair {
	const mostCompared = 200
	pairs, isTaken := make([]pair, len(added)), make([]bool, len(removed))
	for _, fits := range []func(old, next rule) bool{
		func(old, next rule) bool { return old.name != "" && old.name == next.name },
		func(old, next rule) bool { return old.denies == next.denies && differingParts(old, next) <= 1 },
		func(old, next rule) bool {
			return old.family != firewall && old.denies == next.denies && len(removed)+len(added) == 2
		},
	} {
		for j := range added {
			pairs[j].added = &added[j]
			for i := 0; i < len(removed) && pairs[j].removed == nil && len(removed) <= mostCompared; i++ {
				old := removed[i]
				if !isTaken[i] && old.family == added[j].family && old.subject == added[j].subject && fits(old, added[j]) {
					pairs[j].removed, isTaken[i] = &removed[i], true
				}
			}
		}
	}
	for i := range removed {
		if !isTaken[i] {
			pairs = append(pairs, pair{removed: &removed[i]})
		}
	}
	return pairs
}

func differingParts(a, b rule) (n int) {
	for i, p := range a.parts {
		if !slices.Equal(p.values, b.parts[i].values) {
			n++
		}
	}
	return n
}

func without(all, others []string) []string {
	return group.Where(all, func(v string) bool {
		_, has := slices.BinarySearch(others, v)
		return !has
	})
}

// onlyTakesAway reports whether an edited rule allows just a part of the values that it did.
func (p pair) onlyTakesAway() bool {
	if p.added.denies || p.removed.denies || p.added.isOpaque || p.added.condition != p.removed.condition {
		return false
	}
	for i, next := range p.added.parts {
		old := p.removed.parts[i]
		isCovered := func(v string) bool {
			inner := next.rangeOf(v)
			return !isVague(v) && slices.ContainsFunc(old.values, func(outer string) bool {
				around := old.rangeOf(outer)
				return old.sort == pattern && outer == "*" || inner != span{} && around.holds(inner.first) && around.holds(inner.last)
			})
		}
		if len(next.values) == 0 && len(old.values) > 0 || !group.All(without(next.values, old.values), isCovered) {
			return false
		}
	}
	return true
}
