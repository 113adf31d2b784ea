// Package graph turns instances and links into a picture that can be read:
// one card a resource, one row an instance, and modules as frames.
//
// It folds before it lays out, and whatever is folded is counted and can be
// opened. The same snapshot and options always give the same picture.
package graph

import (
	"slices"
	"sync"
	"time"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/attach"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// interest is how much an instance matters to a reader.
type interest uint8

const (
	bystander interest = iota
	neighbour          // of a change
	changed
	destroyed
	inFinding
	inFirstFinding
)

type edge struct {
	links.Change
	flipped bool // drawn right to left, so that an attachment stands between its object and its host
}

// Graph is what all pictures of one snapshot share. It is safe for concurrent use.
type Graph struct {
	snap     *snapshot.Snapshot
	edges    []edge
	out, in  [][]int32 // positions in edges, by Instance.Seq
	waits    []*wait   // long lists of dependencies, which are not in edges
	waitsBy  map[*snapshot.Instance]*wait
	waitsFor map[*snapshot.Instance][]awaited
	partners [][]Partner // by Instance.Seq
	interest []interest
	modules  []string
	like     map[string]string // for a module call, the first sibling call that has the same resources

	place    placer
	deadline time.Duration
	mu       sync.Mutex
	details  map[scope]detail // at which the first view fits
	layouts  map[string]*layout
}

// New prepares the graph of a snapshot. findings holds the instances of each finding, worst first.
func New(s *snapshot.Snapshot, l *links.Set, attachments attach.Set, findings [][]*snapshot.Instance) *Graph {
	n, calls := len(s.Instances), callsOf(s)
	g := &Graph{
		snap:     s,
		out:      make([][]int32, n),
		in:       make([][]int32, n),
		waitsBy:  map[*snapshot.Instance]*wait{},
		waitsFor: map[*snapshot.Instance][]awaited{},
		partners: partnersBySeq(n, attachments),
		interest: make([]interest, n),
		modules:  group.Map(calls, func(c *call) string { return c.address }),
		like:     likeCalls(calls),
		place:    placeWithDagre,
		deadline: deadline,
		details:  map[scope]detail{},
		layouts:  map[string]*layout{},
	}
	// Links between the same two blocks all run one way, so that like modules look alike.
	blocksOf := func(l *links.Link) [2]*snapshot.Block { return [2]*snapshot.Block{l.From.Resource.Block, l.Block()} }
	objectEnds := map[[2]*snapshot.Block]bool{}
	for _, a := range slices.Concat(attachments[snapshot.Before], attachments[snapshot.After]) {
		if a.Object.Link != nil {
			objectEnds[blocksOf(a.Object.Link)] = true
		}
	}
	raise := func(in *snapshot.Instance, to interest) { g.interest[in.Seq] = max(g.interest[in.Seq], to) }
	for _, in := range s.Instances {
		if in.Action.Destroys() {
			raise(in, destroyed)
		} else if in.Changes() {
			raise(in, changed)
		}
		for _, c := range l.Unshared(in) {
			at := int32(len(g.edges))
			g.edges = append(g.edges, edge{c, objectEnds[blocksOf(c.Link)]})
			g.out[in.Seq] = append(g.out[in.Seq], at)
			to := c.Sole()
			if to == nil {
				continue
			}
			g.in[to.Seq] = append(g.in[to.Seq], at)
			if in.Changes() || to.Changes() {
				raise(in, neighbour)
				raise(to, neighbour)
			}
		}
	}
	for _, shared := range l.Waits() {
		for _, in := range g.addWait(shared).neighboursOfChanges() {
			raise(in, neighbour)
		}
	}
	for i, instances := range findings {
		for _, in := range instances {
			raise(in, inFirstFinding-interest(min(i, 1)))
		}
	}
	return g
}

// Options say what to draw. The zero value is the first view.
type Options struct {
	Sides  Sides
	Select *snapshot.Instance
	Focus  *snapshot.Instance // draw only this, and what is within Depth links of it
	Depth  int
	Found  []*snapshot.Instance // by a search; they are shown and marked
	Only   []*snapshot.Instance // draw only the resources of these
	Module string               // draw only this module call
	Open   []string             // folds that are open; one that is repeated opens further
}

// walk returns what can be reached from an instance within depth steps.
func (g *Graph) walk(from *snapshot.Instance, sides Sides, depth int, up, down bool) []*snapshot.Instance {
	reached, seen := []*snapshot.Instance{from}, map[*snapshot.Instance]bool{from: true}
	visit := func(in *snapshot.Instance) {
		if !seen[in] && sides.shows(in) {
			seen[in] = true
			reached = append(reached, in)
		}
	}
	crossed := map[crossing]bool{}
	for start := 0; depth > 0 && start < len(reached); depth-- {
		level := reached[start:]
		start = len(reached)
		for _, in := range level {
			for _, i := range g.out[in.Seq] {
				if to := sides.target(g.edges[i]); up && to != nil {
					visit(to)
				}
			}
			for _, i := range g.in[in.Seq] {
				if e := g.edges[i]; down && sides.target(e) == in {
					visit(e.From)
				}
			}
			if up {
				g.crossUp(in, sides, crossed, visit)
			}
			if down {
				g.crossDown(in, sides, crossed, visit)
			}
		}
	}
	return reached
}
