package graph

import (
	"slices"

	"github.com/keyshift/keyshift/internal/engine/links"
)

// fateOrder is the order in which lines are drawn, so that what changes lies on top.
var fateOrder = []links.Fate{links.Kept, links.Unsure, links.Removed, links.Added}

// makeLines joins rows, or cards where only the resource is known.
func (v *view) makeLines() {
	type ends struct {
		from, to       *Card
		fromRow, toRow *Row
		fate           links.Fate
		basis          links.Basis
	}
	lines := map[ends]*Line{}
	v.eachEdge(func(e edge, from, to *Card, count int) {
		if !from.shown || !to.shown {
			return
		}
		key := ends{from: from, to: to, fate: e.Fate, basis: e.Basis()}
		if v.Sides != Both {
			key.fate = links.Kept
		}
		if key.basis == links.FromSources {
			key.basis = links.Known // It is as sure.
		}
		if e.To != nil {
			key.fromRow, key.toRow = v.rowOf[e.From.Seq], v.rowOf[e.To.Seq]
		}
		line := lines[key]
		if line == nil {
			line = &Line{
				From: from, To: to, FromRow: key.fromRow, ToRow: key.toRow,
				Fate: key.fate, Basis: key.basis, Attribute: e.Attribute(), flipped: e.flipped,
			}
			lines[key] = line
			v.picture.Lines = append(v.picture.Lines, line)
		}
		line.Count += count
		line.Lit = line.Lit || v.litEdge(e)
	})
	slices.SortStableFunc(v.picture.Lines, func(a, b *Line) int {
		return slices.Index(fateOrder, a.Fate) - slices.Index(fateOrder, b.Fate)
	})
}

// litEdge reports whether an edge lies on a way to or from the selection, or to what that is attached to.
func (v *view) litEdge(e edge) bool {
	if v.upward[e.From.Seq] {
		return true
	}
	to := e.Sole()
	return to != nil && (v.downward[to.Seq] || v.downward[e.From.Seq] && v.lit(to))
}
