// Package shift finds identifying values that pass from an instance to a
// sibling, and works out the edit to the list that was meant.
package shift

import (
	"cmp"
	"slices"

	"github.com/keyshift/keyshift/internal/catalog"
	"github.com/keyshift/keyshift/internal/group"
	"github.com/keyshift/keyshift/internal/links"
	"github.com/keyshift/keyshift/internal/snapshot"
	"github.com/keyshift/keyshift/internal/value"
)

// Element is one thing in the author's list, and the instance that stands for it on each side.
type Element struct {
	Name     string
	From, To *snapshot.Instance // nil for one that is inserted, or removed
}

// Passes reports whether the element goes to another instance.
func (e Element) Passes() bool { return e.From != nil && e.To != nil && e.From != e.To }

// Shift is a set of siblings among which the values of one attribute pass.
type Shift struct {
	snapshot.Siblings
	Path     value.Path
	Elements []Element // those of the old list in its order, then the inserted ones
	// Others are more attributes that pass along with Path.
	Others []value.Path
}

// In looks for a shift among some siblings, and returns nil if there is none.
func In(s snapshot.Siblings, l *links.Set) *Shift {
	if len(s.Instances) < 2 || !slices.ContainsFunc(s.Instances, (*snapshot.Instance).Changes) {
		return nil
	}
	var found []*column
	for _, path := range changedPaths(s.Instances) {
		c := readColumn(s, path, false)
		if c == nil || c.passes == 0 {
			c = readColumn(s, path, true)
		}
		if c != nil && c.passes > 0 {
			c.link = l.At(c.first, snapshot.Before, path) != nil
			found = append(found, c)
		}
	}
	if len(found) == 0 {
		return nil
	}
	slices.SortStableFunc(found, func(a, b *column) int {
		return cmp.Or(cmp.Compare(b.rank(), a.rank()), cmp.Compare(b.passes, a.passes))
	})
	best := found[0]
	if !best.convincing(s) {
		return nil
	}
	return &Shift{Siblings: s, Path: best.path, Elements: best.elements(s), Others: group.Map(found[1:], func(c *column) value.Path { return c.path })}
}

// changedPaths returns where a value that could identify an instance is exchanged for another.
func changedPaths(instances []*snapshot.Instance) []value.Path {
	const mostPaths = 64
	var paths []value.Path
	for _, in := range instances {
		eachDifference(nil, in.Before, in.After, func(path value.Path, before, after *value.Value) {
			if len(paths) < mostPaths && catalog.CanIdentify(path, before) && after.Text() != "" && catalog.CopyOf(in.Addr.Type, path[0].Name) == "" &&
				!slices.ContainsFunc(paths, func(p value.Path) bool { return slices.Equal(p, path) }) {
				paths = append(paths, slices.Clone(path))
			}
		})
	}
	return paths
}

func eachDifference(path value.Path, before, after *value.Value, visit func(value.Path, *value.Value, *value.Value)) {
	switch {
	case before == after || before == nil || after == nil:
	case before.IsScalar():
		if len(path) > 0 && before.Text() != after.Text() {
			visit(path, before, after)
		}
	case before.Kind() == value.List && (len(before.Items()) > 1 || len(after.Items()) > 1) && !before.Index(0).IsScalar():
		// Of several blocks the first may still be the one that counts, as with interfaces.
		eachDifference(append(path, value.Step{}), before.Index(0), after.Index(0), visit)
	default:
		for i, item := range before.Items() {
			step := before.StepTo(i)
			eachDifference(append(path, step), item, after.At(value.Path{step}), visit)
		}
	}
}

// column is one attribute over all siblings.
type column struct {
	path    value.Path
	texts   [2][]string                      // by side, then by sibling; empty where it does not exist
	holders [2]map[string]*snapshot.Instance // by side
	passes  int
	link    bool
	first   *snapshot.Instance // of those that give a value away
}

// readColumn returns nil unless every sibling has a value of its own on both
// sides. With unindexed set, values are read without the position that they embed.
func readColumn(s snapshot.Siblings, path value.Path, unindexed bool) *column {
	c := &column{path: path}
	for _, side := range snapshot.Sides {
		c.texts[side], c.holders[side] = make([]string, len(s.Instances)), map[string]*snapshot.Instance{}
		for i, in := range s.Instances {
			if !in.Exists(side) {
				continue
			}
			text := in.Values(side).At(path).Text()
			if unindexed {
				text = withoutIndex(text, s.Key(in))
			}
			if text == "" || c.holders[side][text] != nil {
				return nil
			}
			c.texts[side][i], c.holders[side][text] = text, in
		}
	}
	for i, from := range s.Instances {
		// From a destroyed instance to a created one is another key, not a shift.
		if to := c.holders[snapshot.After][c.texts[snapshot.Before][i]]; to != nil && to != from && (from.Exists(snapshot.After) || to.Exists(snapshot.Before)) {
			c.passes, c.first = c.passes+1, cmp.Or(c.first, from)
		}
	}
	return c
}

// rank puts names before addresses, those before other values, and links last.
func (c *column) rank() int {
	switch {
	case c.link:
		return 0
	case catalog.IsName(c.path.Pattern()):
		return 3
	case catalog.Identifies(c.path, c.first.Before.At(c.path)):
		return 2
	default:
		return 1
	}
}

// convincing keeps quiet about siblings that keep their own names and merely
// trade something else, such as the role of primary or a subnet.
func (c *column) convincing(s snapshot.Siblings) bool {
	named := s.Key(c.first).IsName()
	if names := group.Distinct(s.Instances, (*snapshot.Instance).Label); len(names) > len(s.Instances)/2 && len(names) > 1 {
		named = true
	}
	resized := len(c.holders[snapshot.Before]) != len(c.holders[snapshot.After])
	switch c.rank() {
	case 0:
		return !named && (resized || !catalog.Attaches(c.first.Addr.Type))
	case 1:
		return !named || resized && (c.passes > 1 || s.Key(c.first).IsIndex())
	default:
		return true
	}
}

func (c *column) elements(s snapshot.Siblings) []Element {
	name := shortener(slices.Concat(c.texts[0], c.texts[1]))
	var out []Element
	for i, in := range s.Instances {
		if text := c.texts[snapshot.Before][i]; text != "" {
			out = append(out, Element{name(text), in, c.holders[snapshot.After][text]})
		}
	}
	for i, in := range s.Instances {
		if text := c.texts[snapshot.After][i]; text != "" && c.holders[snapshot.Before][text] == nil {
			out = append(out, Element{Name: name(text), To: in})
		}
	}
	return out
}
