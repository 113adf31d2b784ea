package fix

import (
	"fmt"
	"maps"
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/eval"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/refactor/rewrite"
)

// slip is a reader such as db[2], at whose position an edit to the list puts another entry than the one that is there today.
type slip struct {
	rewrite.Pick
	index int // among the picks of its rekeying
	// today and next are the keys of the two entries. today is empty if its entry is gone and has none, and next if the list ends before.
	today, next string
	isAhead     bool // the edit is a next change, and not this plan's
	canHold     bool // today's entry stays, and has that key in every instance of the module
}

// editedScope is a scope with its list as the edit leaves it.
type editedScope struct {
	*scope
	after eval.Place
	keys  []string // the new keys of the entries that the list then has
}

// slipsOf returns the picks that slip in some instance of their module. ahead is the scopes after a next change, or nil.
func slipsOf(way *rewrite.Rekeying, scopes, ahead []*scope) []slip {
	if len(way.Picks) == 0 {
		return nil
	}
	places := map[string]eval.Place{}
	for _, sc := range slices.Concat(scopes, ahead) {
		places[sc.place.Module().String()] = sc.place
	}
	edited := group.Map(scopes, func(sc *scope) editedScope {
		after := places[sc.place.Module().String()]
		return editedScope{sc, after, rewrite.Evaluate(after, way.Parts).Keys()}
	})
	var all []slip
	for i, pick := range way.Picks {
		s := slip{Pick: pick, index: i, isAhead: ahead != nil}
		if s.trace(edited) {
			all = append(all, s)
		}
	}
	return all
}

// trace fills in what the reader picks before and after the edit, and reports whether that differs in any scope.
func (s *slip) trace(scopes []editedScope) (slips bool) {
	old, todays := s.Old.Text(), map[string]bool{}
	staysEverywhere := true
	for _, sc := range scopes {
		newKeys := rewrite.Evaluate(sc.after, s.NewKeys)
		next := newKeys.Get(old).Text()
		today, exists := sc.keyAt(old)
		if s.isAhead {
			today = rewrite.Evaluate(sc.place, s.NewKeys).Get(old).Text()
		}
		todays[today] = true
		staysEverywhere = staysEverywhere && exists && slices.Contains(sc.keys, today)
		isPastTheEnd := len(newKeys.Keys()) > 0 && !slices.Contains(newKeys.Keys(), old)
		if exists && next != today && (next != "" || isPastTheEnd) && !slips {
			s.today, s.next, slips = today, next, true
		}
	}
	s.canHold = !s.IsPaired && staysEverywhere && len(todays) == 1
	return slips
}

// keyAt returns the new key of what exists under an old one.
func (sc *scope) keyAt(old string) (key string, exists bool) {
	i := slices.IndexFunc(sc.rows, func(r *row) bool { return r.old.Text() == old })
	if i < 0 {
		return "", false
	}
	return sc.rows[i].next, true
}

// withPicksHeld settles the readers that would slip to another object. Their author may have renumbered them along with the list,
// so one is held at today's object only on evidence:
//
//   - Holding it makes the plan change less.
//   - The plan cannot show what it picks, and the readers of that position that it does show are all held.
//   - The edit is yet to be made, so nothing has been renumbered for it.
//
// Each gets a caveat, unless the plan shows that it was renumbered.
func withPicksHeld(best written, write func(rewrite.Order) (*draft, error), slips []slip) *draft {
	const mostTried = 12
	tried := 0
	// hold returns by how much holding a reader lessens the plan. It keeps the hold if that is at least so much.
	hold := func(s slip, least int) int {
		if !s.canHold || tried == mostTried || len(best.trials) > 1 { // Another workspace may lack the key.
			return 0
		}
		tried++
		order := best.order
		order.Held = map[int]string{s.index: s.today}
		maps.Copy(order.Held, best.order.Held)
		held, err := write(order)
		if err != nil {
			return 0
		}
		gain := best.disturbance() - held.disturbance()
		if gain >= least {
			best = written{held, order}
		}
		return gain
	}
	isRenumbered := map[int]bool{}                                // by the index of a pick
	forgotten, renumbered := map[string]bool{}, map[string]bool{} // by position
	for _, s := range slips {
		if !s.IsUnseen && !s.isAhead {
			gain := hold(s, 1)
			isRenumbered[s.index] = gain < 0
			forgotten[s.Old.Text()] = forgotten[s.Old.Text()] || gain > 0
			renumbered[s.Old.Text()] = renumbered[s.Old.Text()] || gain < 0
		}
	}
	var caveats []string
	for _, s := range slips {
		if s.isAhead || s.IsUnseen && s.next != "" && forgotten[s.Old.Text()] && !renumbered[s.Old.Text()] {
			hold(s, 0)
		}
		if !isRenumbered[s.index] {
			caveats = append(caveats, s.tell(best.order.Held[s.index] != ""))
		}
	}
	out := *best.draft
	out.caveats = slices.Concat(out.caveats, caveats)
	return &out
}

func (s slip) tell(isHeld bool) string {
	reader := fmt.Sprintf("`%s%s` at %s", s.From, s.Old, s.At)
	byKey := func(key string) string { return fmt.Sprintf("`%s[%s]`", s.To, addr.Quote(key)) }
	today, next, when := "an entry that you took out", "nothing", "after this plan"
	if s.today != "" {
		today = "`" + s.today + "`"
	}
	if s.next != "" {
		next = "`" + s.next + "`"
	}
	if s.isAhead {
		when = "after that edit"
	}
	if isHeld {
		return fmt.Sprintf("%s would go from %s to %s, so the patch writes %s. Every workspace then needs that key.",
			reader, today, next, byKey(s.today))
	}
	state, advice := "still picks by position", "Check that you mean it."
	if s.IsStatic && !s.isAhead {
		state = "needs a key, and gets " + byKey(s.next)
	}
	if s.canHold {
		advice = "If you mean the former, write " + byKey(s.today) + "."
	}
	return fmt.Sprintf("%s %s. That position holds %s today, and %s %s. %s", reader, state, today, next, when, advice)
}
