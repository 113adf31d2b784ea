package graph

import (
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
)

// sight is how much of an instance a view shows.
type sight uint8

const (
	unseen sight = iota
	onCard       // in a fold on the card of its resource
	inRow
)

// earlierSights returns, by Instance.Seq, what the reader saw before the folds were opened, or nil if none is.
// Opening a fold regroups cards and rows, which must not push any of that out of the picture.
func (g *Graph) earlierSights(o Options, d detail) []sight {
	if len(o.Open) == 0 {
		return nil
	}
	among := func(prefixes ...string) []string {
		return group.Where(o.Open, func(fold string) bool {
			prefix, _ := splitFold(fold)
			return slices.Contains(prefixes, prefix)
		})
	}
	stages := [][]string{nil}
	if addingCards := among(cardFold, moduleFold, nearFold); len(addingCards) > 0 && len(among(apartFold)) > 0 {
		stages = append(stages, addingCards)
	}
	var sights []sight
	for _, open := range stages {
		o.Open = open
		sights = g.fill(o, d, sights).sights()
	}
	return sights
}

func (v *view) sights() []sight {
	sights := make([]sight, len(v.snap.Instances))
	for _, c := range v.picture.Cards {
		for _, in := range c.instances {
			switch {
			case v.rowOf[in.Seq].In != nil:
				sights[in.Seq] = inRow
			case !c.merged:
				sights[in.Seq] = onCard
			}
		}
	}
	return sights
}

// keepCards shows the cards of what was in sight earlier, as far as a layout can take them.
func (v *view) keepCards() {
	const mostWithKept = 60
	for _, level := range []sight{inRow, onCard} {
		shown := len(group.Where(v.cards, func(c *Card) bool { return c.shown }))
		v.showBest(group.Where(v.cards, func(c *Card) bool { return c.earlier == level }), mostWithKept-shown)
	}
}
