// Package changes arranges a plan's changes for reading: by module and
// resource, destructive ones first, with like changes folded into one row.
package changes

import (
	"fmt"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/present/diff"
)

// mostColumns is in how many values the changes of one row may differ.
const mostColumns = 3

// Row is instances of one resource that have the same change, but for a few values.
type Row struct {
	Module, Resource string // spelled as typed; Resource is without its module
	Instances        []*snapshot.Instance
	// Columns are the edits whose values differ between them, by their positions among the leaves of the Shared diff.
	Columns []int

	place  int // in the order of harm
	rarity map[*snapshot.Instance]int
}

// Action returns what happens to every instance of the row.
func (r Row) Action() snapshot.Action { return r.Instances[0].Action }

// Fold arranges instances, which must be in address order, into rows.
func Fold(instances []*snapshot.Instance, l *links.Set) []Row {
	var resources [][]Row
	for len(instances) > 0 {
		at := instances[0].Addr.Resource
		n := slices.IndexFunc(instances, func(in *snapshot.Instance) bool { return in.Addr.Compare(at) != 0 })
		if n < 0 {
			n = len(instances)
		}
		rows := foldResource(instances[:n], l)
		for i := range rows {
			rows[i].Module, rows[i].Resource, rows[i].place = at.Module.Typed(), at.Local(), placeOf(rows[i].Instances[0])
		}
		slices.SortStableFunc(rows, func(a, b Row) int { return a.place - b.place })
		resources, instances = append(resources, rows), instances[n:]
	}
	// Modules and resources stay together, with the most destructive first at each level.
	modules := group.Map(group.By(resources, func(rows []Row) string { return rows[0].Module }), worstFirst)
	return worstFirst(modules)
}

// worstFirst joins some lists of rows, in each of which the worst comes first already.
func worstFirst(lists [][]Row) []Row {
	slices.SortStableFunc(lists, func(a, b []Row) int { return a[0].place - b[0].place })
	return slices.Concat(lists...)
}

// placeOf orders changes as actions are ordered, but an update of tags alone comes after what is created.
func placeOf(in *snapshot.Instance) int {
	const step = 2
	switch {
	case in.Action == snapshot.ReplaceCreateFirst:
		return step * int(snapshot.Replace)
	case in.Action == snapshot.Update && group.All(Shared(in).Edits(), IsTag):
		return step*int(snapshot.Create) + 1
	default:
		return step * int(in.Action)
	}
}

// edited is an instance with what it changes.
type edited struct {
	in     *snapshot.Instance
	shape  string   // equal for instances whose diffs look the same, but for the values
	values []string // one for each edit
}

func editedOf(in *snapshot.Instance, l *links.Set) edited {
	if !in.Changes() && in.Deposed == "" && !in.Tainted {
		return edited{in: in}
	}
	e := edited{in: in}
	var shape strings.Builder
	fmt.Fprint(&shape, in.Action, in.Actions, in.Reason, in.ReplacePaths, in.Previous != nil, in.Importing, in.Tainted, in.Deposed != "")
	for _, edit := range Shared(in).Leaves() {
		shape.WriteString("\x01" + edit.Frame)
		e.values = append(e.values, edit.Values()+targetOf(in, edit.Node, l))
	}
	e.shape = diff.Key(shape.String())
	return e
}

// targetOf spells where an unknown value will point, which a diff shows beside it.
func targetOf(in *snapshot.Instance, n *diff.Node, l *links.Set) string {
	if !n.After.IsUnknown() || in.Resource == nil || n.Paths[1] == nil {
		return ""
	}
	if link := l.At(in, snapshot.After, n.Paths[1]); link != nil {
		return link.Target() + string(link.Basis())
	}
	return ""
}

func foldResource(instances []*snapshot.Instance, l *links.Set) []Row {
	if len(instances) == 1 {
		return []Row{{Instances: instances}}
	}
	all := group.Map(instances, func(in *snapshot.Instance) edited { return editedOf(in, l) })
	var rows []Row
	for _, alike := range group.By(all, func(e edited) string { return e.shape }) {
		if row := rowOf(alike); len(row.Columns) <= mostColumns {
			rows = append(rows, row)
			continue
		}
		rows = append(rows, group.Map(group.By(alike, func(e edited) string { return diff.Key(e.values...) }), rowOf)...)
	}
	return rows
}

func rowOf(alike []edited) Row {
	row := Row{Instances: group.Map(alike, func(e edited) *snapshot.Instance { return e.in })}
	for i, first := range alike[0].values {
		if slices.ContainsFunc(alike, func(o edited) bool { return o.values[i] != first }) {
			row.Columns = append(row.Columns, i)
		}
	}
	if len(row.Columns) > 0 && len(row.Columns) <= mostColumns {
		row.rarity = rarityIn(alike, row.Columns)
	}
	return row
}

// rarityIn gives each instance a number that is lower the more it stands out:
// by how few new values start as its own does, and then by how few equal it.
func rarityIn(alike []edited, columns []int) map[*snapshot.Instance]int {
	const telling = len(`"10.`)
	start := func(values string) string {
		_, after, _ := strings.Cut(values, "\x00")
		return after[:min(len(after), telling)]
	}
	rarity := make(map[*snapshot.Instance]int, len(alike))
	for _, column := range columns {
		starts, wholes := map[string]int{}, map[string]int{}
		for _, e := range alike {
			starts[start(e.values[column])]++
			wholes[e.values[column]]++
		}
		if len(starts) > len(alike)/2 { // Where most differ, none stands out by that.
			clear(starts)
		}
		for _, e := range alike {
			rarity[e.in] += starts[start(e.values[column])]*len(alike) + wholes[e.values[column]]
		}
	}
	return rarity
}

// Listed returns the instances in the order in which to list them: the outliers first.
func (r Row) Listed() []*snapshot.Instance {
	return slices.SortedStableFunc(slices.Values(r.Instances), func(a, b *snapshot.Instance) int { return r.rarity[a] - r.rarity[b] })
}

// Cells returns an instance's own edits in the row's columns.
func (r Row) Cells(in *snapshot.Instance) []diff.Edit { return r.CellsIn(Shared(in)) }

// CellsIn is Cells for the Shared diff of an instance.
func (r Row) CellsIn(shared *diff.Node) []diff.Edit {
	edits := shared.Leaves()
	return group.Map(r.Columns, func(i int) diff.Edit { return edits[i] })
}
