package graph

import (
	"cmp"
	"fmt"
	"slices"
)

func port(c *Card, r *Row) int {
	if r == nil {
		return c.Y + HeadHeight/2
	}
	return r.Middle()
}

// route leads a line across each column at the height that the layout kept free for it.
func (l *Line) route(columns []int, through []Point) {
	left, right := Point{l.From.X + l.From.W, port(l.From, l.FromRow)}, Point{l.To.X, port(l.To, l.ToRow)}
	backwards := l.To.X < l.From.X
	if backwards {
		left, right = Point{l.To.X + l.To.W, right.Y}, Point{l.From.X, left.Y}
	}
	l.Points = []Point{left}
	for _, x := range columns {
		if x > left.X && x+l.From.W < right.X {
			middle := x + l.From.W/2
			y := slices.MinFunc(through, func(a, b Point) int { return cmp.Compare(max(a.X-middle, middle-a.X), max(b.X-middle, middle-b.X)) }).Y
			l.Points = append(l.Points, Point{x, y}, Point{x + l.From.W, y})
		}
	}
	if l.Points = append(l.Points, right); backwards {
		slices.Reverse(l.Points)
	}
}

// loop joins two rows of one card, beside it.
func (l *Line) loop() {
	x := l.From.X + l.From.W
	l.Points = []Point{{x, port(l.From, l.FromRow) - 3}, {x, port(l.To, l.ToRow) + 3}}
}

// Path returns the line and its arrowhead as SVG path data.
func (l *Line) Path() (line, head string) {
	line = fmt.Sprintf("M%d %d", l.Points[0].X, l.Points[0].Y)
	direction := -1
	for i := 1; i < len(l.Points); i++ {
		a, b := l.Points[i-1], l.Points[i]
		bend := (a.X + b.X) / 2
		if a.X == b.X {
			bend += loopWidth
		} else if a.X < b.X {
			direction = 1
		}
		if a.Y == b.Y {
			line += fmt.Sprintf("H%d", b.X)
		} else {
			line += fmt.Sprintf("C%d %d %d %d %d %d", bend, a.Y, bend, b.Y, b.X, b.Y)
		}
	}
	end := l.Points[len(l.Points)-1]
	return line, fmt.Sprintf("M%d %dl%d -3v6z", end.X, end.Y, -6*direction)
}
