package graph

import (
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// makeCards gives every included instance a card, whether or not that is shown.
func (v *view) makeCards() {
	type place struct {
		frame *Frame
		local string
	}
	byPlace := map[place]*Card{}
	for _, r := range v.snap.Resources {
		var c *Card
		for _, in := range r.Instances {
			if !v.included[in.Seq] {
				continue
			}
			if c == nil {
				at := place{v.frame(r.Addr.Module), r.Addr.Local()}
				c = byPlace[at]
				if c == nil {
					typ := strings.TrimSuffix(at.local, "."+r.Addr.Name)
					c = &Card{ID: addr.Join(idOf(at.frame), at.local), Frame: at.frame, Type: typ, Name: r.Addr.Name}
					byPlace[at] = c
					v.cards = append(v.cards, c)
				}
			}
			v.put(c, in)
		}
	}
	v.mergeTypes()
	for _, c := range v.cards {
		for _, in := range c.instances {
			v.cardOf[in.Seq] = c
		}
	}
	joined := map[[2]*Card]bool{}
	v.eachEdge(func(_ edge, from, to *Card, _ int) {
		if from != to && !joined[[2]*Card{from, to}] {
			joined[[2]*Card{from, to}], joined[[2]*Card{to, from}] = true, true
			from.near, to.near = append(from.near, to), append(to.near, from)
		}
	})
}

func (v *view) put(c *Card, in *snapshot.Instance) {
	c.instances = append(c.instances, in)
	c.interest = max(c.interest, v.interest[in.Seq])
	c.earlier = max(c.earlier, v.earlier[in.Seq])
	c.pinned = c.pinned || v.pinned[in]
}

// mergeTypes puts resources of one type on one card: if they are a crowd for which there is no room, and in a coarse view.
func (v *view) mergeTypes() {
	const crowd = 8
	roomy := len(v.cards) <= v.detail.cards
	var cards []*Card
	for _, alike := range group.By(v.cards, func(c *Card) string {
		if c.interest >= inFinding && len(c.instances) > 1 {
			return c.ID
		}
		return addr.Join(idOf(c.Frame), c.Type+".*")
	}) {
		id := addr.Join(idOf(alike[0].Frame), alike[0].Type+".*")
		closes := ""
		apart := group.First(alike, cardsPerClick*v.clicks(apartFold+id, &closes))
		for _, c := range apart {
			c.shown, c.Closes = true, closes
		}
		cards, alike = append(cards, apart...), alike[len(apart):]
		if len(alike) < 2 || (len(alike) < crowd || roomy) && !v.detail.mergeTypes {
			cards = append(cards, alike...)
			continue
		}
		name := words.Count(len(alike), "resource")
		merged := &Card{ID: id, Frame: alike[0].Frame, Type: alike[0].Type, Name: name, Fold: apartFold + id, merged: true}
		for _, in := range instancesOn(alike) {
			v.put(merged, in)
		}
		cards = append(cards, merged)
	}
	v.cards = cards
}

func instancesOn(cards []*Card) []*snapshot.Instance {
	return slices.Concat(group.Map(cards, func(c *Card) []*snapshot.Instance { return c.instances })...)
}

// edgeVisitor takes an edge with its cards, and the number of links that it stands for.
type edgeVisitor func(e edge, from, to *Card, count int)

// eachEdge visits the edges between included instances, each with the link that the sides shown have.
func (v *view) eachEdge(visit edgeVisitor) {
	for _, e := range v.edges {
		from := v.cardOf[e.From.Seq]
		e.Link = v.Sides.Link(e.Change)
		switch {
		case from == nil || e.Link == nil:
		case e.To != nil:
			if to := v.cardOf[e.To.Seq]; to != nil {
				visit(e, from, to, 1)
			}
		default:
			for _, to := range v.cardsOf(e) {
				visit(e, from, to, 1)
			}
		}
	}
	for _, w := range v.waits {
		v.eachEdgeOf(w, visit)
	}
}

func (v *view) cardsOf(e edge) []*Card {
	cards, known := v.targets[e.Scope]
	if !known {
		for _, r := range e.Scope.Resources {
			if i := slices.IndexFunc(r.Instances, func(in *snapshot.Instance) bool { return v.included[in.Seq] }); i >= 0 {
				cards = append(cards, v.cardOf[r.Instances[i].Seq])
			}
		}
		cards = group.Unique(cards)
		v.targets[e.Scope] = cards
	}
	return cards
}
