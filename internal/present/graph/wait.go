package graph

import (
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// wait is the edges from each of some instances to each of some resources, held as the two lists.
type wait struct {
	waiters []*snapshot.Instance
	edges   []edge // as the first waiter has them
}

// awaited is an edge of a wait, seen from its target.
type awaited struct {
	wait *wait
	edge edge
}

func (g *Graph) addWait(shared *links.Wait) *wait {
	w := &wait{shared.Instances, group.Map(shared.Changes(), func(c links.Change) edge { return edge{Change: c} })}
	g.waits = append(g.waits, w)
	for _, in := range w.waiters {
		g.waitsBy[in] = w
	}
	for _, e := range w.edges {
		if to := e.Sole(); to != nil {
			g.waitsFor[to] = append(g.waitsFor[to], awaited{w, e})
		}
	}
	return w
}

// neighboursOfChanges returns both ends of each edge that has a change at either.
func (w *wait) neighboursOfChanges() []*snapshot.Instance {
	targets := group.Where(group.Map(w.edges, edge.Sole), func(in *snapshot.Instance) bool { return in != nil })
	facing := func(these, those []*snapshot.Instance) []*snapshot.Instance {
		if slices.ContainsFunc(those, (*snapshot.Instance).Changes) {
			return these
		}
		return group.Where(these, func(in *snapshot.Instance) bool { return in.Changes() && len(those) > 0 })
	}
	return slices.Concat(facing(w.waiters, targets), facing(targets, w.waiters))
}

// crossing is one way through a wait. It leads to the same instances from wherever it starts, so a walk takes it once.
type crossing struct {
	wait *wait
	up   bool
}

// crossUp visits what an instance waits for.
func (g *Graph) crossUp(in *snapshot.Instance, sides Sides, crossed map[crossing]bool, visit func(*snapshot.Instance)) {
	w := g.waitsBy[in]
	if w == nil || crossed[crossing{w, true}] {
		return
	}
	crossed[crossing{w, true}] = true
	for _, e := range w.edges {
		if to := sides.target(e); to != nil {
			visit(to)
		}
	}
}

// crossDown visits what waits for an instance.
func (g *Graph) crossDown(in *snapshot.Instance, sides Sides, crossed map[crossing]bool, visit func(*snapshot.Instance)) {
	for _, a := range g.waitsFor[in] {
		if !sides.draws(a.edge) || crossed[crossing{a.wait, false}] {
			continue
		}
		crossed[crossing{a.wait, false}] = true
		for _, waiter := range a.wait.waiters {
			visit(waiter)
		}
	}
}

// eachEdgeOf visits the edges of a wait once for all the waiters that are drawn alike.
func (v *view) eachEdgeOf(w *wait, visit edgeVisitor) {
	type look struct {
		card             *Card
		upward, downward bool
	}
	included := group.Where(w.waiters, func(in *snapshot.Instance) bool { return v.cardOf[in.Seq] != nil })
	for _, alike := range group.By(included, func(in *snapshot.Instance) look {
		return look{v.cardOf[in.Seq], v.upward[in.Seq], v.downward[in.Seq]}
	}) {
		linkedAnyway := v.countByTarget(alike)
		for _, e := range w.edges {
			count := len(alike) - linkedAnyway[e.Block()]
			if count == 0 || !v.Sides.draws(e) {
				continue
			}
			link := *v.Sides.Link(e.Change)
			link.From = alike[0]
			e.Link = &link
			for _, to := range v.cardsOf(e) {
				visit(e, v.cardOf[link.From.Seq], to, count)
			}
		}
	}
}

// countByTarget returns how many of some instances have an edge of their own into each block.
func (v *view) countByTarget(instances []*snapshot.Instance) map[*snapshot.Block]int {
	counts := map[*snapshot.Block]int{}
	for _, in := range instances {
		drawn := group.Where(v.out[in.Seq], func(i int32) bool { return v.Sides.draws(v.edges[i]) })
		for _, b := range group.Distinct(drawn, func(i int32) *snapshot.Block { return v.edges[i].Block() }) {
			counts[b]++
		}
	}
	return counts
}
