package graph

import "errors"

// detail is how much a view shows before anything is opened.
type detail struct {
	cards, rows int
	mergeTypes  bool // also where there are few resources of a type
	flat        bool // frames stand side by side, each titled with its path
	wide        bool // cards may be wider, for long names
}

var details = []detail{
	{cards: 22, rows: 12},
	{cards: 22, rows: 6, flat: true},
	{cards: 22, rows: 3, flat: true},
	{cards: 16, rows: 4, flat: true},
	{cards: 16, rows: 4, flat: true, mergeTypes: true},
	{cards: 12, rows: 4, flat: true, mergeTypes: true},
	{cards: 10, rows: 3, flat: true, mergeTypes: true},
	{cards: 8, rows: 3, flat: true, mergeTypes: true},
	{cards: 6, rows: 3, flat: true, mergeTypes: true},
}

// The room that the first view has on a laptop, the scale down to which its
// text can be read, and the one at which that is easy.
const (
	roomWidth, roomHeight = 1330, 660
	smallestScale         = 0.8
	easyScale             = 0.9
)

func scaleOf(w, h int) float64 { return min(roomWidth/float64(w), roomHeight/float64(h)) }

// Draw returns the picture for some options. If it cannot be laid out, a coarser one says so.
func (g *Graph) Draw(o Options) *Picture {
	d := details[0]
	if o.Focus == nil && o.Only == nil {
		d = g.firstDetail(scope{o.Sides, o.Module})
	}
	p, err := g.draw(o, d)
	if err == nil {
		return p
	}
	// The oldest folds close first, so that the latest click still has an effect.
	for errors.Is(err, errTooLarge) && len(o.Open) > 1 {
		o.Open = o.Open[len(o.Open)/2:]
		p, err = g.draw(o, d)
		if err == nil {
			p.Notice = "That view was too large to lay out, so the folds that were opened first are closed again."
			return p
		}
	}
	o.Open = nil
	p, err = g.draw(o, details[len(details)-1])
	if err == nil {
		p.Notice = "That view was too large to lay out, so this one is coarser. Focus on an instance to see more of it."
		return p
	}
	p.Lines = nil
	p.arrangeWithoutLines()
	p.Notice = "The layout failed, so the cards are shown without their lines. Select a row to see its links."
	return p
}

// scope is the options that have a first view of their own.
type scope struct {
	sides  Sides
	module string
}

// firstDetail remembers the detail of a first view. All views of the scope
// keep to it, so that opening one fold closes no other.
func (g *Graph) firstDetail(s scope) detail {
	g.mu.Lock()
	d, known := g.details[s]
	g.mu.Unlock()
	if known {
		return d
	}
	d = g.fittingDetail(Options{Sides: s.sides, Module: s.module})
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(g.details) >= mostRemembered {
		clear(g.details)
	}
	g.details[s] = d
	return d
}

// fittingDetail finds the most detail at which a view can be read without zooming.
func (g *Graph) fittingDetail(o Options) detail {
	scale := func(d detail) float64 {
		p, err := g.draw(o, d)
		if err != nil {
			return 0
		}
		return scaleOf(p.Width, p.Height)
	}
	for i, d := range details[:len(details)-1] {
		got := scale(d)
		if got < smallestScale {
			continue
		}
		// Larger text is worth a few rows, but no card.
		if next := details[i+1]; got < easyScale && next.cards == d.cards && !next.mergeTypes && scale(next) >= easyScale {
			d = next
		}
		wide := d
		wide.wide = true
		if scale(wide) >= min(got, easyScale) {
			return wide
		}
		return d
	}
	return details[len(details)-1]
}

func (g *Graph) draw(o Options, d detail) (*Picture, error) {
	v := g.fill(o, d, g.earlierSights(o, d))
	v.makeLines()
	v.listFolded()
	v.markLead()
	v.picture.Open = v.openFolds()
	if d.flat || v.picture.nestsTooDeep() {
		v.picture.flattenFrames()
	}
	v.picture.fitText(d.wide)
	return v.picture, g.arrange(v.picture)
}
