package fix

import (
	"fmt"
	"maps"
	"slices"

	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/refactor/rewrite"
)

// slip is a reader such as db[2] at whose position the plan puts another entry than the one that is there today.
type slip struct {
	today, next string // the keys of the two entries; today is empty if its entry is gone and has none
	canHold     bool   // today's entry stays, and has that key in every instance of the module
}

// slipOf reports whether a pick slips in some instance of its module.
func slipOf(pick rewrite.Pick, scopes []*scope, way *rewrite.Rekeying) (s slip, slips bool) {
	todays := map[string]bool{}
	staysEverywhere := true
	for _, sc := range scopes {
		i := slices.IndexFunc(sc.rows, func(r *row) bool { return r.old.IsIndex() && r.old.Int() == pick.Position })
		if i < 0 {
			staysEverywhere = false
			continue
		}
		today, next := sc.rows[i].next, rewrite.Evaluate(sc.place, pick.Key).Text()
		todays[today] = true
		staysEverywhere = staysEverywhere && slices.Contains(rewrite.Evaluate(sc.place, way.Parts).Keys(), today)
		if next != "" && next != today && !slips {
			s, slips = slip{today: today, next: next}, true
		}
	}
	s.canHold = staysEverywhere && len(todays) == 1
	return s, slips
}

// withPicksHeld settles the readers that pick by number, and would slip to another object. Their author may have
// renumbered them along with the list, so one is held at today's object only if that makes the plan change less.
// Where the plan cannot tell, as for an output, the reader stays as it is and gets a caveat.
func withPicksHeld(best written, write func(rewrite.Order) (*draft, error), scopes []*scope, way *rewrite.Rekeying) *draft {
	const mostTried = 8
	var caveats []string
	tried := 0
	for i, pick := range way.Picks {
		s, slips := slipOf(pick, scopes, way)
		if !slips {
			continue
		}
		gain := 0
		order := best.order
		order.Held = map[int]string{i: s.today}
		maps.Copy(order.Held, best.order.Held)
		if s.canHold && tried < mostTried && len(best.trials) == 1 { // Another workspace may lack the key.
			tried++
			if held, err := write(order); err == nil {
				gain = best.disturbance() - held.disturbance()
				if gain > 0 {
					best = written{held, order}
				}
			}
		}
		if gain >= 0 {
			caveats = append(caveats, s.tell(pick, gain > 0))
		}
	}
	out := *best.draft
	out.caveats = slices.Concat(out.caveats, caveats)
	return &out
}

func (s slip) tell(pick rewrite.Pick, isHeld bool) string {
	old := fmt.Sprintf("`%s[%d]` at %s", pick.From, pick.Position, pick.At)
	byKey := fmt.Sprintf("`%s[%s]`", pick.To, addr.Quote(s.today))
	switch {
	case isHeld:
		return fmt.Sprintf("%s would go from `%s` to `%s`, so the patch writes %s. Every workspace then needs that key.",
			old, s.today, s.next, byKey)
	case s.canHold:
		return fmt.Sprintf("%s still picks by position. That is `%s` today, and `%s` after this plan. If you mean the former, write %s.",
			old, s.today, s.next, byKey)
	case s.today != "":
		return fmt.Sprintf("%s still picks by position. That is `%s` today, and `%s` after this plan. Check that you mean it.",
			old, s.today, s.next)
	default:
		return fmt.Sprintf("%s still picks by position, and after this plan that is another object, `%s`. Check that you mean it.",
			old, s.next)
	}
}

// repointed warns of what still goes from one object of a re-keyed block to another, although both stay, and has no finding.
// That is what a reader does whose position is computed, which no patch holds.
func (d *draft) repointed() []words.Text {
	const mostTold = 3
	own := d.main()
	if len(own.moves) == 0 {
		return nil
	}
	hasFinding := map[*snapshot.Instance]bool{}
	for _, f := range own.findings() {
		for _, in := range f.Instances {
			hasFinding[in] = true
		}
	}
	var out []words.Text
	for _, in := range own.snapshot().Instances {
		if in.Action == snapshot.NoOp || in.Previous != nil || hasFinding[in] || len(out) == mostTold {
			continue
		}
		for _, old := range own.analysis().Links.From(in, snapshot.Before) {
			next := own.analysis().Links.At(in, snapshot.After, old.Path)
			if next == nil || next.To == nil || next.To == old.To || !next.Firm() {
				continue
			}
			if old.To.Previous != nil && old.To.Stays() && old.Block() == next.Block() {
				out = append(out, words.Say("With the patch, {} still goes from {} to {}. If you do not mean that, pick the former by its key.",
					words.Code(in.Address), words.Code(old.To.Address), words.Code(next.To.Address)))
				break
			}
		}
	}
	return out
}
