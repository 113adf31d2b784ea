package graph

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/keyshift/keyshift/internal/base/group"
)

// Limits of a layout. The counts keep it quick, so that the deadline, which
// would make the picture depend on the machine, is only a last resort.
const (
	mostCards, mostPairs, mostLines = 90, 220, 4000
	mostRows                        = 1000
	mostRemembered                  = 64 // layouts, and details of first views
	deadline                        = 5 * time.Second
	gap                             = 22 // between parts that no line joins
	loopWidth                       = 30
)

var (
	errTooLarge = errors.New("too large to lay out")
	errTooSlow  = errors.New("the layout took too long")
)

// part is cards that lines or a frame hold together.
type part struct {
	Box
	cards  []*Card
	frames []*Frame
	lines  []*Line
}

// arrange places the cards and routes the lines.
func (g *Graph) arrange(p *Picture) error {
	rows := 0
	for _, c := range p.Cards {
		rows += len(c.Rows)
	}
	if len(p.Cards) > mostCards || rows > mostRows || len(p.Lines) > mostLines {
		return errTooLarge
	}
	parts := p.split()
	for _, part := range parts {
		if err := g.arrangePart(part); err != nil {
			return err
		}
	}
	p.pack(parts)
	return nil
}

func (p *Picture) arrangeWithoutLines() {
	p.Frames = nil
	p.pack(group.Map(p.Cards, func(c *Card) *part {
		c.X, c.Y = 0, 0
		return &part{Box: c.Box, cards: []*Card{c}}
	}))
}

func (p *Picture) split() []*part {
	parent := map[any]any{}
	find := func(x any) any {
		for parent[x] != nil {
			x = parent[x]
		}
		return x
	}
	union := func(a, b any) {
		a, b = find(a), find(b)
		if a != b {
			parent[a] = b
		}
	}
	for _, c := range p.Cards {
		for f := c.Frame; f != nil; f = f.Parent {
			union(c, f)
		}
	}
	for _, l := range p.Lines {
		union(l.From, l.To)
	}
	return group.Map(group.By(p.Cards, func(c *Card) any { return find(c) }), func(cards []*Card) *part {
		root := find(cards[0])
		return &part{
			cards:  cards,
			frames: group.Where(p.Frames, func(f *Frame) bool { return find(f) == root }),
			lines:  group.Where(p.Lines, func(l *Line) bool { return find(l.From) == root }),
		}
	})
}

func (g *Graph) arrangePart(part *part) error {
	q := problem{}
	for _, f := range part.frames {
		q.frameParents = append(q.frameParents, slices.Index(part.frames, f.Parent))
	}
	for _, c := range part.cards {
		q.sizes, q.nodeFrames = append(q.sizes, Point{c.W, c.H}), append(q.nodeFrames, slices.Index(part.frames, c.Frame))
	}
	pairOf, joined := make([]int, len(part.lines)), map[int]bool{}
	for i, l := range part.lines {
		pair := [2]int{slices.Index(part.cards, l.From), slices.Index(part.cards, l.To)}
		if l.flipped {
			pair = [2]int{pair[1], pair[0]}
		}
		pairOf[i] = slices.IndexFunc(q.pairs, func(o [2]int) bool { return o == pair || o == [2]int{pair[1], pair[0]} })
		if pairOf[i] < 0 && l.From != l.To {
			pairOf[i] = len(q.pairs)
			q.pairs = append(q.pairs, pair)
			joined[pair[0]], joined[pair[1]] = true, true
		}
	}
	if len(q.pairs) > mostPairs {
		return errTooLarge
	}
	q.spreadStars()
	q.spreadLoners(joined)
	found, err := g.solve(q)
	if err != nil {
		return err
	}
	for i, c := range part.cards {
		c.Box = found.nodes[i]
	}
	for i, f := range part.frames {
		f.Box = found.frames[i]
	}
	moved := part.widenGaps()
	columns := part.columns()
	for i, l := range part.lines {
		if l.From == l.To {
			l.loop()
		} else {
			l.route(columns, group.Map(found.routes[pairOf[i]], moved))
		}
	}
	for _, f := range part.frames {
		f.placeTitle(part.lines)
	}
	part.measure()
	return nil
}

// solve remembers recent layouts, since selecting a row seldom changes the problem.
func (g *Graph) solve(q problem) (*layout, error) {
	if len(q.sizes) == 1 && len(q.frameParents) == 0 {
		return &layout{nodes: []Box{{W: q.sizes[0].X, H: q.sizes[0].Y}}}, nil
	}
	key := fmt.Sprint(q)
	g.mu.Lock()
	found := g.layouts[key]
	g.mu.Unlock()
	if found != nil {
		return found, nil
	}
	type answer struct {
		found *layout
		err   error
	}
	done := make(chan answer, 1)
	go func() {
		found, err := g.place(q)
		done <- answer{found, err}
	}()
	select {
	case <-time.After(g.deadline):
		return nil, errTooSlow
	case a := <-done:
		g.mu.Lock()
		defer g.mu.Unlock()
		if len(g.layouts) >= mostRemembered {
			clear(g.layouts)
		}
		if a.err == nil {
			g.layouts[key] = a.found
		}
		return a.found, a.err
	}
}

// measure finds the part's bounds.
func (p *part) measure() {
	low, high := Point{p.cards[0].X, p.cards[0].Y}, Point{p.cards[0].X, p.cards[0].Y}
	cover := func(b Box) {
		low, high = Point{min(low.X, b.X), min(low.Y, b.Y)}, Point{max(high.X, b.X+b.W), max(high.Y, b.Y+b.H)}
	}
	for _, c := range p.cards {
		cover(c.Box)
	}
	for _, f := range p.frames {
		cover(f.Box)
	}
	for _, l := range p.lines {
		for _, at := range l.Points {
			cover(Box{X: at.X, Y: at.Y})
		}
		if l.From == l.To {
			cover(Box{X: l.Points[0].X, Y: l.Points[0].Y, W: loopWidth})
		}
	}
	p.Box = Box{low.X, low.Y, high.X - low.X, high.Y - low.Y}
}

func (p *part) moveTo(to Point) {
	dx, dy := to.X-p.X, to.Y-p.Y
	p.X, p.Y = to.X, to.Y
	for _, c := range p.cards {
		c.X, c.Y = c.X+dx, c.Y+dy
	}
	for _, f := range p.frames {
		f.X, f.Y = f.X+dx, f.Y+dy
	}
	for _, l := range p.lines {
		for i, at := range l.Points {
			l.Points[i] = Point{at.X + dx, at.Y + dy}
		}
	}
}

// pack puts the parts side by side in the shape of a screen, the most interesting at the top left.
func (p *Picture) pack(parts []*part) {
	weight := func(part *part) int {
		return int(slices.Max(group.Map(part.cards, func(c *Card) interest { return c.interest })))<<24 + min(part.W*part.H, 1<<24-1)
	}
	slices.SortStableFunc(parts, func(a, b *part) int { return cmp.Compare(weight(b), weight(a)) })
	corners := []Point{{margin, margin}}
	p.Width, p.Height = 2*margin, 2*margin
	for i, next := range parts {
		free := group.Where(corners, func(at Point) bool {
			return group.All(parts[:i], func(o *part) bool {
				return at.X >= o.X+o.W+gap || o.X >= at.X+next.W+gap || at.Y >= o.Y+o.H+gap || o.Y >= at.Y+next.H+gap
			})
		})
		scale := func(at Point) float64 {
			return min(1, scaleOf(max(p.Width, at.X+next.W+margin), max(p.Height, at.Y+next.H+margin)))
		}
		at := slices.MinFunc(append(free, Point{margin, p.Height - margin + gap}), func(a, b Point) int {
			return cmp.Or(cmp.Compare(scale(b), scale(a)), cmp.Compare(a.Y, b.Y), cmp.Compare(a.X, b.X))
		})
		next.moveTo(at)
		corners = append(corners, Point{at.X + next.W + gap, at.Y}, Point{at.X, at.Y + next.H + gap})
		p.Width, p.Height = max(p.Width, at.X+next.W+margin), max(p.Height, at.Y+next.H+margin)
	}
}
