package diff

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/linediff"
	"github.com/keyshift/keyshift/internal/model/value"
)

// pair holds the positions of one element on both sides; -1 where it is absent.
type pair struct {
	before, after int
	isMoved       bool // past others, and not merely along with them
}

// names are the members that say which element this is, the surest first.
var names = []string{"Sid", "name", "Name", "title", "key", "device_name", "id", "path"}

// IsNaming reports whether a member helps to tell an element of a list from the others, and so must stay in sight.
func IsNaming(member string) bool {
	return slices.Contains(names, member) || slices.Contains([]string{
		"Effect", "access", "direction", "protocol", "port", "ports", "from_port", "to_port", "destination_port_range", "role", "kind",
	}, member)
}

// matching finds each element's other self, whatever the order.
type matching struct {
	before, after []*value.Value
	partner       []int // by the position afterwards; -1 for none
	isTaken       []bool
}

// align pairs list elements by their names, then by content, then by likeness. So one removed element is one removal.
func align(before, after []*value.Value) []pair {
	m := &matching{before, after, slices.Repeat([]int{-1}, len(after)), make([]bool, len(before))}
	if len(before) > 0 && len(after) > 0 {
		for _, name := range names {
			m.byUnique(name, -1) // However unlike they are.
		}
		m.byContent()
		m.byLikeness()
	}
	return m.inOrder()
}

func (m *matching) join(i, j int) { m.partner[j], m.isTaken[i] = i, true }

// open returns the positions of the elements that have no partner yet.
func (m *matching) open() (olds, news []int) {
	for i, isTaken := range m.isTaken {
		if !isTaken {
			olds = append(olds, i)
		}
	}
	for j, partner := range m.partner {
		if partner < 0 {
			news = append(news, j)
		}
	}
	return olds, news
}

// byUnique joins the elements that alone have some value of a member on either side, if they are more alike than least.
func (m *matching) byUnique(member string, least float64) {
	holders := func(items []*value.Value, positions []int) map[string][]int {
		by := map[string][]int{}
		for _, i := range positions {
			if v := items[i].Get(member); !v.IsEmpty() && !v.HasUnknown() {
				by[v.Fingerprint()] = append(by[v.Fingerprint()], i)
			}
		}
		return by
	}
	olds, news := m.open()
	inBefore := holders(m.before, olds)
	for held, js := range holders(m.after, news) {
		if is := inBefore[held]; len(is) == 1 && len(js) == 1 && likeness(m.before[is[0]], m.after[js[0]]) > least {
			m.join(is[0], js[0])
		}
	}
}

// byContent joins equal elements: first those that stay in order, which matters where some occur twice.
func (m *matching) byContent() {
	olds, news := m.open()
	x := group.Map(olds, func(i int) string { return m.before[i].Fingerprint() })
	y := group.Map(news, func(j int) string { return m.after[j].Fingerprint() })
	free := map[string][]int{}
	all := sequence(x, y, unpaired)
	for _, p := range all {
		if p.after < 0 {
			free[x[p.before]] = append(free[x[p.before]], olds[p.before])
		} else if p.before >= 0 {
			m.join(olds[p.before], news[p.after])
		}
	}
	for _, p := range all {
		if p.before < 0 && len(free[y[p.after]]) > 0 {
			m.join(free[y[p.after]][0], news[p.after])
			free[y[p.after]] = free[y[p.after]][1:]
		}
	}
}

// byLikeness joins the objects that are most alike. Where they are too many to compare, one member must single a pair out.
func (m *matching) byLikeness() {
	const mostComparisons, half, most = 2500, 0.49, 0.6
	olds, news := m.open()
	if len(olds)*len(news) > mostComparisons {
		for _, least := range []float64{most, half} {
			for _, member := range m.after[news[0]].Keys() {
				m.byUnique(member, least)
			}
		}
		if olds, news = m.open(); len(olds)*len(news) > mostComparisons {
			return
		}
	}
	type candidate struct {
		i, j  int
		score float64
	}
	var all []candidate
	for _, i := range olds {
		for _, j := range news {
			if score := likeness(m.before[i], m.after[j]); score > half {
				all = append(all, candidate{i, j, score})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	for _, c := range all {
		if !m.isTaken[c.i] && m.partner[c.j] < 0 {
			m.join(c.i, c.j)
		}
	}
}

// likeness is the share of the members that are set and equal.
func likeness(a, b *value.Value) float64 {
	equal, total := 0.0, 0.0
	for _, key := range value.UnionKeys(a, b) {
		x, y := a.Get(key), b.Get(key)
		if x.IsEmpty() && y.IsEmpty() || y.IsUnknown() {
			continue
		}
		total++
		if value.Equal(x, y) {
			equal++
		}
	}
	return equal / max(total, 1)
}

// inOrder lists the pairs as they stand afterwards, with the removed elements where they stood.
func (m *matching) inOrder() []pair {
	olds := make([]string, len(m.before))
	for i := range olds {
		olds[i] = strconv.Itoa(i)
	}
	return sequence(olds, group.Map(m.partner, strconv.Itoa), func(gap linediff.Change) []pair {
		var removed, rest []pair
		for _, p := range unpaired(gap) {
			switch {
			case p.after < 0 && !m.isTaken[p.before]:
				removed = append(removed, p)
			case p.after >= 0:
				rest = append(rest, pair{m.partner[p.after], p.after, m.partner[p.after] >= 0})
			}
		}
		if !m.takePlaces(removed, rest) {
			return append(removed, rest...)
		}
		for i := range rest {
			rest[i].before = removed[i].before
		}
		return rest
	})
}

// takePlaces reports whether some new elements are best read as edits of the removed ones that stood there:
// one value for another, the only element of a list, or as many long texts as before.
func (m *matching) takePlaces(removed, added []pair) bool {
	if len(removed) != len(added) || slices.ContainsFunc(added, func(p pair) bool { return p.isMoved }) {
		return false
	}
	if len(removed) == 1 && (len(m.before)+len(m.after) == 2 || m.before[removed[0].before].IsScalar()) {
		return true
	}
	return group.All(removed, func(p pair) bool { return strings.Contains(m.before[p.before].Text(), "\n") })
}

// sequence pairs equal texts, and leaves each stretch that differs to inGap.
func sequence(before, after []string, inGap func(linediff.Change) []pair) []pair {
	var out []pair
	i, j := 0, 0
	keepUpTo := func(end int) {
		for ; i < end; i, j = i+1, j+1 {
			out = append(out, pair{before: i, after: j})
		}
	}
	for _, gap := range linediff.Between(before, after) {
		keepUpTo(gap.Start)
		out, i, j = append(out, inGap(gap)...), gap.End, gap.ReplEnd
	}
	keepUpTo(len(before))
	return out
}

func unpaired(gap linediff.Change) []pair {
	var out []pair
	for i := gap.Start; i < gap.End; i++ {
		out = append(out, pair{before: i, after: -1})
	}
	for j := gap.ReplStart; j < gap.ReplEnd; j++ {
		out = append(out, pair{before: -1, after: j})
	}
	return out
}
