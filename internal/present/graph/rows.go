package graph

import (
	"cmp"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/present/changes"
)

func kindOf(in *snapshot.Instance) string {
	if in.Action != snapshot.NoOp || !in.Changes() {
		return in.Action.String()
	}
	return changes.Kinds(in)[0]
}

var kindWords = map[string]string{
	"destroy": "destroyed", "replace": "replaced", "update": "updated", "create": "new", "forget": "forgotten", "read": "read",
	"move": "moved", "import": "imported", "unknown": "unknown", "none": "unchanged",
}

// makeRows gives rows of their own to the instances that matter most, and folds the rest by action.
func (v *view) makeRows() {
	own := v.chooseRows()
	for _, c := range v.picture.Cards {
		rest := group.Where(c.instances, func(in *snapshot.Instance) bool {
			return !own[in] && !v.pinned[in] && v.earlier[in.Seq] != inRow
		})
		var folds [][]*snapshot.Instance
		placeholder := &Row{} // until the fold has its row
		for _, alike := range group.By(rest, kindOf) {
			folded := stillFolded(alike, v.clicks(foldOfRows(c, alike[0]), &c.Closes))
			if len(folded) <= 1 {
				continue
			}
			folds = append(folds, folded)
			for _, in := range folded {
				v.rowOf[in.Seq] = placeholder
			}
		}
		for _, in := range c.instances {
			if v.rowOf[in.Seq] == nil {
				v.ownRow(c, in)
			}
		}
		slices.SortStableFunc(folds, func(a, b []*snapshot.Instance) int { return cmp.Compare(a[0].Action, b[0].Action) })
		for _, folded := range folds {
			v.foldRow(c, foldOfRows(c, folded[0]), folded)
		}
	}
}

// chooseRows returns the first rows of each card, and then what those point at, as far as the cards have room.
func (v *view) chooseRows() map[*snapshot.Instance]bool {
	own, count := map[*snapshot.Instance]bool{}, map[*Card]int{}
	var seeds []*snapshot.Instance
	take := func(in *snapshot.Instance) {
		if c := v.cardOf[in.Seq]; c != nil && c.shown && !own[in] && count[c] < v.rowsOn(c) {
			own[in] = true
			seeds = append(seeds, in)
			count[c]++
		}
	}
	for _, c := range v.picture.Cards {
		for _, in := range v.firstRows(c) {
			take(in)
		}
	}
	for _, in := range seeds {
		for _, i := range v.out[in.Seq] {
			if l := v.Sides.Link(v.edges[i].Change); l != nil && l.To != nil {
				take(l.To)
			}
		}
	}
	return own
}

// stillFolded returns what some clicks on a fold leave in it. In a long fold the
// open rows are a window that moves on with each click, and starts over at the end.
func stillFolded(alike []*snapshot.Instance, clicks int) []*snapshot.Instance {
	if len(alike) > mostRowsOpen && clicks > 0 {
		clicks = (clicks-1)%((len(alike)+rowsPerClick-1)/rowsPerClick) + 1
	}
	end := min(len(alike), rowsPerClick*clicks)
	return slices.Concat(alike[:max(0, end-mostRowsOpen)], alike[end:])
}

func foldOfRows(c *Card, in *snapshot.Instance) string { return rowsFold + kindOf(in) + ":" + c.ID }

// rowsOn returns how many instances of a card may have rows. The worst finding is the last to lose them.
func (v *view) rowsOn(c *Card) int {
	const ofFirstFinding = 6
	if c.interest == inFirstFinding {
		return max(v.detail.rows, ofFirstFinding)
	}
	return v.detail.rows
}

// firstRows returns the instances of a card that deserve a row by themselves.
func (v *view) firstRows(c *Card) []*snapshot.Instance {
	const fewestSamples, samplesInAll, fewRows = 3, 24, 6
	if len(c.instances) <= min(v.rowsOn(c), fewRows) {
		return c.instances
	}
	best := group.Where(c.instances, func(in *snapshot.Instance) bool { return v.interest[in.Seq] >= min(c.interest, inFinding) })
	if len(best) <= v.rowsOn(c) || c.interest >= inFinding {
		return best
	}
	return group.First(best, max(fewestSamples, samplesInAll/len(v.picture.Cards)))
}

func (v *view) ownRow(c *Card, in *snapshot.Instance) {
	side := snapshot.Before
	if v.Sides == After || !in.Exists(side) {
		side = snapshot.After
	}
	row := &Row{
		Card: c, Index: len(c.Rows), In: in, Count: 1, Sign: signOf(in), Key: keyOf(c, in), Label: labelOf(in, side),
		Selected: in == v.Select, Found: v.pinned[in] && slices.Contains(v.Found, in), Lit: v.lit(in), Adjacent: v.adjacent[in.Seq],
	}
	if v.Sides == Both {
		row.renaming = renamingOf(in)
	}
	if row.renaming != nil {
		row.Label = row.renaming.String()
	}
	if row.Key == "" {
		row.Key, row.Label = cmp.Or(row.Label, in.Addr.Name), ""
	}
	c.Rows = append(c.Rows, row)
	v.rowOf[in.Seq] = row
}

// keyOf tells an instance from the others on its card.
func keyOf(c *Card, in *snapshot.Instance) string {
	key := in.Addr.Key.Typed()
	if c.merged {
		key = in.Addr.Name + key
	}
	if in.Deposed != "" {
		key += " deposed"
	}
	for f, depth := c.Frame, len(in.Addr.Module)-1; f != nil; f, depth = f.Parent, depth-1 {
		if step := in.Addr.Module[depth]; f.Fold != "" {
			key = step.Name + step.Key.Typed() + " " + key
		}
	}
	return strings.TrimSpace(key)
}

func (v *view) foldRow(c *Card, fold string, instances []*snapshot.Instance) *Row {
	worst := slices.MinFunc(instances, func(a, b *snapshot.Instance) int { return cmp.Compare(a.Action, b.Action) })
	row := &Row{Card: c, Index: len(c.Rows), Fold: fold, Count: len(instances), Sign: signOf(worst)}
	row.Label = words.Number(len(instances)) + " " + kindWords[kindOf(worst)]
	if v.snap.Kind == snapshot.State {
		row.Label = words.Number(len(instances)) + " more"
	}
	first, last := instances[0], instances[len(instances)-1]
	if first.Resource == last.Resource && first.Addr.Key.IsIndex() && keyOf(c, first) == first.Addr.Key.Typed() {
		row.Key = changes.Keys(instances, 1)
		if len(instances) == 2 {
			row.Key = changes.Keys(instances, 2)
		}
	}
	for _, in := range instances {
		v.rowOf[in.Seq] = row
		row.Lit = row.Lit || v.lit(in)
	}
	c.Rows = append(c.Rows, row)
	return row
}
