// Package shift finds identifying values that pass from an instance to a
// sibling, and works out the edit to the list that was meant.
package shift

import (
	"cmp"
	"slices"
	"sync"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// Element is one thing in the author's list, and the instance that stands for it on each side.
type Element struct {
	Name     string
	From, To *snapshot.Instance // nil for one that is inserted, or removed
	Unknown  bool               // its values are unknown until apply, so it may be one that seems removed
}

// Passes reports whether the element goes to another instance.
func (e Element) Passes() bool { return e.From != nil && e.To != nil && e.From != e.To }

// Shift is a set of siblings among which identifying values pass.
type Shift struct {
	snapshot.Siblings
	Paths    []value.Path  // that together say which element a sibling stands for, the most telling first
	Rank     identity.Rank // of the values there
	Elements []Element     // those of the old list in its order, then the inserted ones
	// Others are more attributes that pass along with those.
	Others []value.Path

	indexed      bool // as in roster
	placesFollow bool // the siblings stay who they are, and only their zones slide

	findEdit sync.Once
	edit     Edit
}

// Path returns the most telling of Paths.
func (s *Shift) Path() value.Path { return s.Paths[0] }

// In looks for a shift among some siblings, and returns nil if there is none.
// features gives what identity.FeaturesOf does, and is called only if no single attribute settles the matter.
func In(s snapshot.Siblings, l *links.Set, features func() []*identity.Feature) *Shift {
	if len(s.Instances) < 2 || !slices.ContainsFunc(s.Instances, IsAltered) {
		return nil
	}
	found := columnsOf(s, l)
	passes := func(f *identity.Feature) bool { return f.Passes }
	if len(found) == 0 && !slices.ContainsFunc(features(), passes) {
		return nil
	}
	who := rosterOf(s)
	if at := slices.IndexFunc(found, func(c *column) bool { return who.given(c).convinces(c) }); at >= 0 {
		out := who.shiftOf(found[at])
		out.Others = group.Map(slices.Delete(found, at, at+1), func(c *column) value.Path { return c.paths[0] })
		return out
	}
	if !slices.ContainsFunc(features(), passes) {
		return nil
	}
	if c := who.composite(features()); c != nil {
		return who.shiftOf(c)
	}
	if c := who.slidingZones(features()); c != nil {
		out := who.shiftOf(c)
		out.placesFollow = who.hasOwnNames() || c.isPushedOut()
		return out
	}
	return nil
}

// IsAltered reports whether an instance stays in the configuration, and is updated or replaced.
func IsAltered(in *snapshot.Instance) bool {
	return in.Action == snapshot.Update || in.Action.Replaces()
}

func (r roster) shiftOf(c *column) *Shift {
	return &Shift{Siblings: r.Siblings, Paths: c.paths, Rank: c.rank, Elements: c.elements(r.Siblings), indexed: r.given(c).indexed}
}

// columnsOf returns the single attributes whose values pass, the most telling first.
func columnsOf(s snapshot.Siblings, l *links.Set) []*column {
	var found []*column
	for _, path := range changedPaths(s.Instances) {
		if c := readColumn(s, path, l); c != nil {
			found = append(found, c)
		}
	}
	slices.SortStableFunc(found, func(a, b *column) int {
		return cmp.Or(cmp.Compare(b.strength(), a.strength()), cmp.Compare(b.passes, a.passes))
	})
	return found
}

// AnyValuePasses reports whether a value that one sibling gives up is a sibling's afterwards.
// Without that there is no shift of any kind, and it is quick to tell.
func AnyValuePasses(s snapshot.Siblings) bool {
	const mostPaths = 64
	held := map[string]map[string]bool{} // by path
	passes := false
	for _, in := range group.Where(s.Instances, IsAltered) {
		eachDifference(nil, in.Before, in.After, func(path value.Path, before, _ *value.Value) {
			spelled := path.String()
			if _, known := held[spelled]; !known && len(held) < mostPaths && in.Authored(path) {
				held[spelled] = make(map[string]bool, len(s.Instances))
				for _, sibling := range s.Instances {
					held[spelled][catalog.NormalizeID(sibling.After.At(path).Text())] = true
				}
			}
			passes = passes || held[spelled][catalog.NormalizeID(before.Text())]
		})
		if passes {
			break
		}
	}
	return passes
}

// changedPaths returns where a value that could identify an instance is exchanged for another.
func changedPaths(instances []*snapshot.Instance) []value.Path {
	const mostPaths = 64
	var paths []value.Path
	buffer := make(value.Path, 0, 8)
	for _, in := range instances {
		eachDifference(buffer, in.Before, in.After, func(path value.Path, before, after *value.Value) {
			if len(paths) == mostPaths || slices.ContainsFunc(paths, path.Equal) {
				return
			}
			isCopy := catalog.CopyOf(in.Addr.Type, path[0].Name) != ""
			if after.Text() != "" && !isCopy && identity.RankOf(in, path, before) > identity.Setting {
				paths = append(paths, slices.Clone(path))
			}
		})
	}
	return paths
}

// eachDifference visits the scalars whose text changes. The path is reused between visits.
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
	case before.Kind() == value.Object && slices.Equal(before.Keys(), after.Keys()): // The usual case, in which no key needs looking up.
		for i, item := range before.Items() {
			if other := after.Items()[i]; item != other {
				eachDifference(append(path, before.StepTo(i)), item, other, visit)
			}
		}
	default:
		for i, item := range before.Items() {
			step := before.StepTo(i)
			eachDifference(append(path, step), item, after.At(value.Path{step}), visit)
		}
	}
}
