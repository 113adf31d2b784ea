package graph

import (
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
)

// chooseCards shows the cards that matter most, and then what the reader opened.
func (v *view) chooseCards() {
	// Unchanged resources far from any change are folded even if there is room, unless there are few in all.
	const fewCards = 8
	candidates := v.cards
	nearChanges := group.Where(v.cards, func(c *Card) bool { return c.interest > bystander })
	if len(v.cards) > fewCards && v.Focus == nil && len(nearChanges) > 0 {
		candidates = nearChanges
	}
	// Modules that are set apart bring room for their cards, or they would push out the rest.
	const cardsPerFrame = 3
	room := v.detail.cards
	for _, n := range v.split {
		room += cardsPerFrame * n
	}
	v.showBest(candidates, min(room, mostCards))
	v.keepCards()
	v.openCards()
	hidden := group.Where(v.cards, func(c *Card) bool { return !c.shown })
	if len(hidden) == 1 && hidden[0].Frame == nil && !v.detail.mergeTypes {
		hidden[0].shown = true // The list would take as much room.
	}
	for _, c := range v.cards {
		if !c.shown {
			continue
		}
		v.picture.Cards = append(v.picture.Cards, c)
		v.showFrame(c.Frame)
		c.Beyond, c.BeyondFold = len(group.Where(c.near, func(n *Card) bool { return !n.shown })), nearFold+c.ID
	}
}

// openCards shows the cards that the reader asked for.
func (v *view) openCards() {
	for _, c := range v.cards {
		isOpen := v.clicks(cardFold+c.ID, &c.Closes) > 0
		c.shown = c.shown || c.pinned || isOpen
	}
	for _, fold := range group.Unique(v.Open) {
		show := func(cards []*Card, closes *string) {
			v.showBest(cards, min(cardsPerClick*v.clicks(fold, closes), mostCards))
		}
		switch prefix, id := splitFold(fold); prefix {
		case moduleFold:
			if f := v.frames[id]; f != nil {
				show(group.Where(v.cards, func(c *Card) bool { return c.Frame.within(f) }), &f.Closes)
			}
		case nearFold:
			if i := slices.IndexFunc(v.cards, func(c *Card) bool { return c.ID == id }); i >= 0 {
				show(v.cards[i].near, &v.cards[i].Closes)
			}
		}
	}
}

// showBest shows n more cards. Among equally interesting ones it grows the picture along links.
func (v *view) showBest(candidates []*Card, n int) {
	const mostWeight = 20
	score := func(c *Card) int {
		s := int(c.interest)*1000 + min(len(c.near), mostWeight) + min(len(c.instances), mostWeight)/2
		// What several shown cards share holds the picture together, even if it does not change.
		joins := len(group.Where(group.First(c.near, mostWeight), func(o *Card) bool { return o.shown }))
		return s + [...]int{0, 100, 1100}[min(joins, 2)]
	}
	for ; n > 0; n-- {
		var best *Card
		highest := -1
		for _, c := range candidates {
			if !c.shown && score(c) > highest {
				best, highest = c, score(c)
			}
		}
		if best == nil {
			return
		}
		best.shown = true
	}
}
