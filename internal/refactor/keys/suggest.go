package keys

import (
	"cmp"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/refactor/family"
)

// Suggestion is a key template that works, and why it is good.
type Suggestion struct {
	Key     string `json:"key"`
	Example string `json:"example"`
	Reason  string `json:"reason"`

	Keys  *Keys `json:"-"`
	score int
}

// How much each fault takes off a candidate's score.
const (
	costRenumbered = scoreName
	costAssigned   = scoreAttribute
	costLong       = 25
	costPositional = 5
)

// Suggest returns the templates that work, best first.
func Suggest(f *family.Family) []Suggestion {
	const mostTried, mostShown = 14, 5
	all := candidates(f)
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	r := newReader(f)
	var out []Suggestion
	try := func(c candidate) {
		k := r.apply(c.template)
		if len(k.Problems) == 0 && !slices.ContainsFunc(out, func(s Suggestion) bool { return s.Keys.sameAs(k) }) {
			out = append(out, rate(f.Subject, c, k))
		}
	}
	for _, c := range group.First(group.Unique(all), mostTried) {
		if len(out) < mostShown-1 {
			try(c)
		}
	}
	try(lastResort(f))
	slices.SortStableFunc(out, func(a, b Suggestion) int { return cmp.Compare(b.score, a.score) })
	if f.IsSettled() {
		return presentFirst(f.Subject, out, r.apply(Present))
	}
	return out
}

// presentFirst puts the suggestion that gives today's keys first. Keys that count up, as "node-0" does, yield to a name that does not.
func presentFirst(subject *family.Member, all []Suggestion, present *Keys) []Suggestion {
	i := slices.IndexFunc(all, func(s Suggestion) bool { return s.Keys.sameAs(present) })
	if i < 0 || !subject.IsKeyedByName() && !all[0].Keys.Positional && all[0].score >= scoreRelative {
		return all
	}
	return slices.Concat(all[i:i+1], all[:i], all[i+1:])
}

func (k *Keys) sameAs(o *Keys) bool {
	return slices.Equal(k.texts[snapshot.Before], o.texts[snapshot.Before]) &&
		slices.Equal(k.texts[snapshot.After], o.texts[snapshot.After])
}

// rate lowers a candidate's score for each fault of its keys, and says what they are.
func rate(subject *family.Member, c candidate, k *Keys) Suggestion {
	const longestReadable = 40
	s := Suggestion{Key: c.template, Keys: k, score: c.score}
	s.Example = cmp.Or(cmp.Or(k.texts[snapshot.Before]...), cmp.Or(k.texts[snapshot.After]...))
	var faults []string
	blame := func(cost int, fault string) {
		s.score -= cost
		faults = append(faults, fault)
	}
	switch changed, existing := k.changedByPlan(subject); {
	case k.Positional && changed > 0:
		blame(costRenumbered, "this plan renumbers it")
	case k.Positional && c.score != scoreIndex:
		blame(costPositional, "it embeds a position")
	case changed > 0:
		blame(1+(scoreName-scoreIndex)*changed/existing, "this plan changes it for some")
	}
	if c.template == Present && subject.IsCounted() {
		blame(0, "it says nothing about the object")
	}
	if k.Assigned != "" {
		blame(costAssigned, "the cloud seems to assign it")
	} else if k.MayBeAssigned {
		blame(0, "it is stable only if you set it yourself")
	}
	qualities := "unique, known at plan time and no secret"
	switch {
	case k.Assigned != "":
		qualities = "unique and no secret"
	case len(faults) == 0:
		qualities = "unique, known at plan time, no secret and stable"
	}
	if len(s.Example) > longestReadable {
		blame(costLong, "it is long")
	}
	s.Reason = words.Capital(c.about) + ": " + qualities
	if len(faults) > 0 {
		s.Reason += ", but " + strings.Join(faults, " and ")
	}
	s.Reason += "."
	return s
}

// changedByPlan counts the keys of existing objects that the plan does away with, beyond one for each element that it removes.
func (k *Keys) changedByPlan(subject *family.Member) (changed, existing int) {
	desired := map[string]bool{}
	for _, scope := range subject.ByScope() {
		clear(desired)
		for _, e := range scope {
			desired[k.Of(e, snapshot.After)] = true
		}
		for _, e := range scope {
			if key := k.Of(e, snapshot.Before); key != "" {
				existing++
				if !desired[key] {
					changed++
				}
			}
			if k.Of(e, snapshot.After) == "" {
				changed--
			}
		}
	}
	return changed, existing
}
