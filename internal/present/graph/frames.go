package graph

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/model/addr"
)

// frame returns the frame of a module instance. Like instances share one, unless it is opened.
func (v *view) frame(module addr.Module) *Frame {
	if len(module) == 0 {
		return nil
	}
	address := module.String()
	if f := v.frameOf[address]; f != nil {
		return f
	}
	parent, step, call := v.frame(module[:len(module)-1]), module[len(module)-1], module.Call()
	first := cmp.Or(v.like[call], call)
	id := addr.Join(idOf(parent), "module."+first[strings.LastIndexByte(first, '.')+1:]+"*")
	closes := ""
	if clicks := v.clicks(apartFold+id, &closes); v.split[id] < framesPerClick*clicks {
		v.split[id]++
		id = addr.Join(idOf(parent), module[len(module)-1:].String())
	}
	f := v.frames[id]
	if f == nil {
		title := module[len(module)-1:].Typed()
		f = &Frame{ID: id, Parent: parent, Title: title, Closes: closes, members: map[addr.Step]bool{}, first: step}
		v.frames[id] = f
	}
	v.frameOf[address] = f
	f.members[step] = true
	f.named = f.named || step.Name != f.first.Name
	if n := len(f.members); n > 1 {
		f.Fold, f.Title = apartFold+id, fmt.Sprintf("module.%s × %s", step.Name, words.Number(n))
		if f.named {
			f.Title = fmt.Sprintf("module.%s and %s like it", f.first.Name, words.Number(n-1))
		}
	}
	return f
}

func idOf(f *Frame) string {
	if f == nil {
		return ""
	}
	return f.ID
}

func (f *Frame) within(outer *Frame) bool {
	return f != nil && (f == outer || f.Parent.within(outer))
}

func (v *view) showFrame(f *Frame) {
	if f != nil && !f.shown {
		v.showFrame(f.Parent)
		f.shown, v.picture.Frames = true, append(v.picture.Frames, f)
	}
}

// path names a frame along with those around it: "module.db › replica".
func (f *Frame) path() string {
	if f.Parent == nil {
		return f.Title
	}
	return f.Parent.path() + " › " + strings.TrimPrefix(f.Title, "module.")
}

// nestsTooDeep reports whether frames lie so deep in one another that the layout would be slow: each level multiplies its ranks.
func (p *Picture) nestsTooDeep() bool {
	const mostLevels = 6
	return slices.ContainsFunc(p.Frames, func(f *Frame) bool {
		levels := 0
		for ; f != nil; f = f.Parent {
			levels++
		}
		return levels > mostLevels
	})
}

// flattenFrames takes frames out of one another, since each level of nesting costs a border all round.
func (p *Picture) flattenFrames() {
	for _, f := range p.Frames { // Outer ones come first, and are flat by now.
		if f.Parent != nil {
			f.Title = f.path()
			f.Fold = cmp.Or(f.Fold, f.Parent.Fold)
			f.Closes = cmp.Or(f.Closes, f.Parent.Closes)
			f.Parent = nil
		}
	}
	p.Frames = group.Where(p.Frames, func(f *Frame) bool {
		return slices.ContainsFunc(p.Cards, func(c *Card) bool { return c.Frame == f })
	})
}

// placeTitle puts the title in the first corner of the frame that no line crosses.
func (f *Frame) placeTitle(lines []*Line) {
	const height, inset, markCells = 16, 5, 2
	mark := markCells * min(len(f.Fold+f.Closes), 1)
	f.Title = clip(f.Title, int(float64(f.W-2*padding)/cellWidth)-mark)
	w := int(cellWidth * float64(cells(f.Title)+mark))
	left, right, top, bottom := padding, f.W-padding-w, inset, f.H-inset-height
	f.TitleBox = Box{left, top, w, height}
	for _, at := range []Point{{left, top}, {right, top}, {left, bottom}, {right, bottom}} {
		if !slices.ContainsFunc(lines, func(l *Line) bool { return l.Crosses(Box{f.X + at.X, f.Y + at.Y, w, height}) }) {
			f.TitleBox.X, f.TitleBox.Y = at.X, at.Y
			return
		}
	}
}
