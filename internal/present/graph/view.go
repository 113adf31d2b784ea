package graph

import (
	"math"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// view is the work of making one picture.
type view struct {
	*Graph
	Options
	detail  detail
	picture *Picture
	opened  map[string]int              // clicks, by fold
	applied map[string]bool             // the folds among those that this view has
	pinned  map[*snapshot.Instance]bool // shown on top of the rest, so that selecting takes nothing away

	// By Instance.Seq:
	included []bool
	interest []interest // the graph's, raised by the options
	earlier  []sight    // before the folds were opened
	upward   []bool     // what the selection depends on
	downward []bool     // what depends on it
	adjacent []bool     // what it is linked with directly, or attached to
	cardOf   []*Card
	rowOf    []*Row

	frames  map[string]*Frame // by ID
	frameOf map[string]*Frame // by module instance
	split   map[string]int    // how many module instances have left each shared frame
	cards   []*Card
	targets map[*links.Scope][]*Card
}

// fill returns a view whose picture has its cards and rows. earlier may be nil.
func (g *Graph) fill(o Options, d detail, earlier []sight) *view {
	n := len(g.snap.Instances)
	if earlier == nil {
		earlier = make([]sight, n)
	}
	v := &view{
		Graph:    g,
		Options:  o,
		detail:   d,
		picture:  &Picture{Lighting: o.Select != nil, compares: o.Sides == Both && g.snap.Kind != snapshot.State},
		opened:   map[string]int{},
		applied:  map[string]bool{},
		pinned:   map[*snapshot.Instance]bool{},
		included: make([]bool, n),
		interest: slices.Clone(g.interest),
		earlier:  earlier,
		upward:   make([]bool, n),
		downward: make([]bool, n),
		adjacent: make([]bool, n),
		cardOf:   make([]*Card, n),
		rowOf:    make([]*Row, n),
		frames:   map[string]*Frame{},
		frameOf:  map[string]*Frame{},
		split:    map[string]int{},
		targets:  map[*links.Scope][]*Card{},
	}
	for _, fold := range o.Open {
		v.opened[fold]++
	}
	v.include()
	v.pin()
	v.makeCards()
	v.chooseCards()
	v.makeRows()
	return v
}

func (v *view) include() {
	candidates := v.snap.Instances
	switch {
	case v.Focus != nil:
		candidates = v.walk(v.Focus, v.Sides, v.Depth, true, true)
		// An attachment is no step of its own: it brings the thing at its other end.
		candidates = append(candidates, v.attachedTo(v.Focus)...)
		for _, in := range append(v.walk(v.Focus, v.Sides, 1, true, true), v.attachedTo(v.Focus)...) {
			v.interest[in.Seq] = inFirstFinding
		}
		v.pinned[v.Focus] = true
	case v.Only != nil:
		candidates = nil
		for _, r := range group.Distinct(v.Only, func(in *snapshot.Instance) *snapshot.Resource { return in.Resource }) {
			candidates = append(candidates, r.Instances...)
		}
		for i := range v.interest {
			v.interest[i] = min(v.interest[i], destroyed)
		}
		for _, in := range v.Only {
			v.interest[in.Seq] = inFirstFinding
		}
	}
	v.picture.Outside = len(v.snap.Instances)
	for _, in := range candidates {
		if v.Module == "" || strings.HasPrefix(in.Resource.Block.Address, v.Module+".") {
			v.admit(in)
		}
	}
	if v.Select != nil { // A link in the panel can lead out of the focus or the module.
		v.admit(v.Select)
	}
}

func (v *view) admit(in *snapshot.Instance) {
	if !v.included[in.Seq] && v.Sides.shows(in) {
		v.included[in.Seq] = true
		v.picture.Outside--
	}
}

// pin makes sure that the selection, its direct neighbours and what a search found have rows of their own.
func (v *view) pin() {
	const mostPinned = 16
	pins := group.First(v.Found, mostPinned)
	if v.Select != nil {
		for _, in := range v.walk(v.Select, v.Sides, math.MaxInt, true, false) {
			v.upward[in.Seq] = true
		}
		for _, in := range v.walk(v.Select, v.Sides, math.MaxInt, false, true) {
			v.downward[in.Seq] = true
		}
		linked, attached := v.walk(v.Select, v.Sides, 1, true, true), v.attachedTo(v.Select)
		for _, in := range slices.Concat(linked, attached) {
			v.adjacent[in.Seq] = true
		}
		pins = slices.Concat(pins, group.First(linked, mostPinned), group.First(attached, mostPinned))
	}
	for _, in := range pins {
		v.pinned[in] = true
	}
}

func (v *view) lit(in *snapshot.Instance) bool {
	return v.upward[in.Seq] || v.downward[in.Seq] || v.adjacent[in.Seq]
}
