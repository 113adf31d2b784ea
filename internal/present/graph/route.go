package graph

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/keyshift/keyshift/internal/engine/links"
)

// ports returns the heights at which a line meets its cards.
func (l *Line) ports() (from, to int) {
	if l.FromRow != nil {
		return l.FromRow.Middle(), l.ToRow.Middle()
	}
	// Lines between the same two cards would hide one another.
	const apart = 8
	y := HeadHeight/2 + map[links.Fate]int{links.Removed: -apart, links.Added: apart}[l.Fate]
	return l.From.Y + y, l.To.Y + y
}

// route leads a line across each column at the height that the layout kept free for it.
func (l *Line) route(columns []int, through []Point) {
	from, to := l.ports()
	left, right := Point{l.From.X + l.From.W, from}, Point{l.To.X, to}
	backwards := l.To.X < l.From.X
	if backwards {
		left, right = Point{l.To.X + l.To.W, right.Y}, Point{l.From.X, left.Y}
	}
	l.Points = []Point{left}
	for _, x := range columns {
		if x > left.X && x+l.From.W < right.X {
			middle := x + l.From.W/2
			offMiddle := func(p Point) int { return max(p.X-middle, middle-p.X) }
			y := slices.MinFunc(through, func(a, b Point) int { return cmp.Compare(offMiddle(a), offMiddle(b)) }).Y
			l.Points = append(l.Points, Point{x, y}, Point{x + l.From.W, y})
		}
	}
	l.Points = append(l.Points, right)
	if backwards {
		slices.Reverse(l.Points)
	}
}

// loop joins two rows of one card, beside it.
func (l *Line) loop() {
	x := l.From.X + l.From.W
	from, to := l.ports()
	l.Points = []Point{{x, from - 3}, {x, to + 3}}
}

// bend returns where the control points of the curve from a to b lie.
func bend(a, b Point) int {
	if a.X == b.X {
		return a.X + loopWidth
	}
	return (a.X + b.X) / 2
}

// Crosses reports whether the line runs through a box.
func (l *Line) Crosses(box Box) bool {
	for i, b := range l.Points[1:] {
		a := l.Points[i]
		if max(a.Y, b.Y) < box.Y || min(a.Y, b.Y) > box.Y+box.H {
			continue
		}
		steps := 1 + max(a.X-b.X, b.X-a.X, a.Y-b.Y, b.Y-a.Y)/2
		for step := range steps + 1 {
			t := float64(step) / float64(steps)
			u := 1 - t
			x := int(u*u*u*float64(a.X) + 3*u*t*float64(bend(a, b)) + t*t*t*float64(b.X))
			y := a.Y + int(t*t*(3-2*t)*float64(b.Y-a.Y))
			if x > box.X && x < box.X+box.W && y > box.Y && y < box.Y+box.H {
				return true
			}
		}
	}
	return false
}

// Path returns the line and its arrowhead as SVG path data.
func (l *Line) Path() (line, head string) {
	line = fmt.Sprintf("M%d %d", l.Points[0].X, l.Points[0].Y)
	direction := -1
	for i := 1; i < len(l.Points); i++ {
		a, b := l.Points[i-1], l.Points[i]
		if a.X < b.X {
			direction = 1
		}
		if a.Y == b.Y {
			line += fmt.Sprintf("H%d", b.X)
		} else {
			line += fmt.Sprintf("C%d %d %d %d %d %d", bend(a, b), a.Y, bend(a, b), b.Y, b.X, b.Y)
		}
	}
	end := l.Points[len(l.Points)-1]
	return line, fmt.Sprintf("M%d %dl%d -3v6z", end.X, end.Y, -6*direction)
}
