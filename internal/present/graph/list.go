package graph

import (
	"cmp"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
)

// inFrame tells a name from the same name in other modules.
func inFrame(f *Frame, name string) string {
	if f == nil {
		return name
	}
	return strings.TrimPrefix(f.Title, "module.") + " › " + name
}

// listFolded adds a card that names, counts and opens everything that has no card.
func (v *view) listFolded() {
	hidden := group.Where(v.cards, func(c *Card) bool { return !c.shown })
	if len(hidden) == 0 {
		return
	}
	slices.SortStableFunc(hidden, func(a, b *Card) int { return cmp.Compare(b.interest, a.interest) })
	outermost := func(c *Card) (top *Frame) {
		for f := c.Frame; f != nil && !f.shown; f = f.Parent {
			top = f
		}
		return top
	}
	entries := group.By(hidden, func(c *Card) string { return cmp.Or(idOf(outermost(c)), c.ID) })
	list := &Card{ID: listID, Type: "Folded"}
	listed := group.First(entries, min(v.detail.rows, 5)+rowsPerClick*v.clicks(moreFold, &list.Closes))
	if len(listed) == len(entries)-1 {
		listed = entries
	}
	add := func(key, fold string, cards []*Card) {
		instances := instancesOn(cards)
		list.instances = append(list.instances, instances...)
		row := v.foldRow(list, fold, instances)
		row.Key, row.Label = key, words.Number(len(instances))
	}
	for _, cards := range listed {
		if c, f := cards[0], outermost(cards[0]); f != nil {
			add(inFrame(f.Parent, f.Title), moduleFold+f.ID, cards)
		} else if c.merged {
			add(inFrame(c.Frame, c.Type), cardFold+c.ID, cards)
		} else {
			add(inFrame(c.Frame, c.Type+"."+c.Name), cardFold+c.ID, cards)
		}
	}
	if rest := entries[len(listed):]; len(rest) > 0 {
		add("and the rest", moreFold, slices.Concat(rest...))
	}
	list.Name = words.Count(len(list.instances), "more instance")
	v.picture.Cards = append(v.picture.Cards, list)
}
