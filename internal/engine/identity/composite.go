package identity

import (
	"cmp"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// Composite is some features that together say which sibling is which.
type Composite []*Feature

// Texts joins the features' texts on one side. A sibling of which any is not known has NotKnown.
func (c Composite) Texts(side snapshot.Side) []string {
	texts := make([]string, len(c[0].Texts[side]))
	parts := make([]string, len(c))
	for i := range texts {
		for n, f := range c {
			parts[n] = f.Texts[side][i]
		}
		switch {
		case parts[0] == "":
		case slices.Contains(parts, NotKnown):
			texts[i] = NotKnown
		default:
			texts[i] = strings.Join(parts, "\x01")
		}
	}
	return texts
}

// Repeats counts the siblings, on both sides, that have the texts of an earlier one.
func (c Composite) Repeats() int {
	repeats := 0
	for _, side := range snapshot.Sides {
		known := group.Where(c.Texts(side), func(text string) bool { return text != "" && text != NotKnown })
		repeats += len(known) - len(group.Unique(known))
	}
	return repeats
}

// lost counts the existing siblings whose texts nobody has after the plan.
func (c Composite) lost() int {
	held := map[string]int{}
	for _, text := range c.Texts(snapshot.After) {
		held[text]++
	}
	lost := 0
	for _, text := range c.Texts(snapshot.Before) {
		if held[text]--; text != "" && held[text] < 0 {
			lost++
		}
	}
	return lost
}

// Smallest returns features that tell the siblings apart as well as all of them do, and of which none can be left out.
// It is nil if there is none to start from.
//
// Where values pass between siblings, only what can travel with them counts. A value that is edited
// everywhere does not, nor does one that stays with its index, such as the name "rule-2".
func Smallest(features []*Feature) Composite {
	const mostParts = 5
	anyPasses := slices.ContainsFunc(features, func(f *Feature) bool { return f.Passes })
	repeats := map[*Feature]int{}
	for _, f := range features {
		repeats[f] = Composite{f}.Repeats()
	}
	usable := group.Where(features, func(f *Feature) bool {
		isMostlyKnown := 2*f.Unknown <= len(f.Texts[snapshot.After])
		return isMostlyKnown && (!anyPasses || f.Passes || f.Changed == 0 && repeats[f] > 0)
	})
	slices.SortStableFunc(usable, func(a, b *Feature) int {
		return cmp.Or(prefer(a.Passes, b.Passes), prefer(a.Rank > Setting, b.Rank > Setting), prefer(a.Unknown == 0, b.Unknown == 0),
			cmp.Compare(b.Rank, a.Rank), cmp.Compare(repeats[a], repeats[b]))
	})
	if len(usable) == 0 {
		return nil
	}
	chosen, left := Composite{usable[0]}, repeats[usable[0]]
	for _, f := range usable[1:] {
		if left == 0 || len(chosen) == mostParts {
			break
		}
		more := append(slices.Clip(chosen), f)
		if fewer := more.Repeats(); fewer < left && (f.Passes || !anyPasses || more.lost() == chosen.lost()) {
			chosen, left = more, fewer
		}
	}
	return chosen.withoutSpare(left)
}

// withoutSpare drops the features that later ones have made needless.
func (c Composite) withoutSpare(repeats int) Composite {
	for i := len(c) - 2; i >= 0; i-- {
		if rest := slices.Delete(slices.Clone(c), i, i+1); rest.Repeats() == repeats {
			c = rest
		}
	}
	return c
}

// prefer orders what has a quality before what lacks it.
func prefer(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	default:
		return 1
	}
}
