package views

import (
	"cmp"
	"context"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/present/changes"
	"github.com/keyshift/keyshift/internal/present/diff"
)

const (
	linesInCell   = 20
	rowsInPreview = 5
	mostOutputs   = 100
	mostChoices   = 500
)

func (u Upload) changes(ctx context.Context, f changes.Filter, page int) string {
	return u.page(ctx, "/changes") + query("section", string(f.Section), "action", f.Action, "type", f.Type, "module", f.Module,
		"resource", f.Resource, "q", f.Query, "row", f.Row, "line", f.Line, "unfold", flag(f.Unfold), "page", pageParameter(page))
}

func flag(set bool) string {
	if set {
		return "1"
	}
	return ""
}

// toggled is the filter with an action chosen, or with none if that one is chosen already.
func toggled(f changes.Filter, action string) changes.Filter {
	if f.Action == action {
		action = ""
	}
	f.Action = action
	return f
}

// choices returns the page whose counts the filters show: that of the widened filter, to which they lead.
func choices(u Upload, f changes.Filter, shown changes.Page) changes.Page {
	if widened(f) == f {
		return shown
	}
	return u.Layouts.Changes().Page(widened(f), 1)
}

// losingData returns those of some instances whose data the plan destroys.
func losingData(u Upload, instances []*snapshot.Instance) map[*snapshot.Instance]bool {
	isAsked, losing := map[*snapshot.Instance]bool{}, map[*snapshot.Instance]bool{}
	for _, in := range instances {
		isAsked[in] = true
	}
	for _, in := range u.Analysis.DataLost {
		if isAsked[in] {
			losing[in] = true
		}
	}
	return losing
}

// widened is the filter without what a link has narrowed it to.
func widened(f changes.Filter) changes.Filter {
	f.Resource, f.Row, f.Line, f.Unfold = "", "", "", false
	return f
}

// unfolded is the filter that lists each instance of a row by itself.
func unfolded(f changes.Filter, row changes.Row) changes.Filter {
	f.Row, f.Unfold = row.Instances[0].ID(), true
	return f
}

func toneOf(in *snapshot.Instance) string { return "is-" + changes.Kinds(in)[0] }

func actionLabel(kind string) string {
	return cmp.Or(map[string]string{"none": "unchanged", "replace": "of those, replace"}[kind], kind)
}

// byResource groups rows, which are in order, by module and then by resource.
func byResource(rows []changes.Row) [][][]changes.Row {
	return group.Map(group.By(rows, func(r changes.Row) string { return r.Module }), func(rows []changes.Row) [][]changes.Row {
		return group.By(rows, func(r changes.Row) string { return r.Resource })
	})
}

// startsOpen reports whether a row's details are worth their room at first sight.
func startsOpen(row changes.Row, rows int) bool {
	const fewRows = 3
	a := row.Action()
	return rows <= fewRows || a < snapshot.Create && (len(row.Instances) > 1 || a != snapshot.Delete && a != snapshot.Forget)
}

// membersListed is how many instances each row lists, on a page with so many rows.
func membersListed(rows int) int {
	const fewest, most, perPage = 10, 25, 400
	return min(max(perPage/rows, fewest), most)
}

// nameOf returns an instance's name, unless its key says the same.
func nameOf(in *snapshot.Instance) string {
	if in.Addr.Key.IsName() && identity.PresentName(in) == in.Addr.Key.Text() {
		return ""
	}
	return labelOf(in)
}

// describeInstance is what tells an object that exists from others, apart from its name.
func describeInstance(in *snapshot.Instance) string {
	return words.Clip(cmp.Or(identity.IP(in, snapshot.Before), in.Before.Get("id").Text()), longestName)
}

// linesInRow is about how many lines of its diff each row draws, on a page with so many rows.
func linesInRow(rows int) int { return min(max(linesAlone/2/rows, linesInList), linesAlone/4) }

// sharedDiff returns what all instances of a row change, and the view that draws it without the values in which they differ.
func sharedDiff(u Upload, row changes.Row, rows int) (*diffView, *diff.Node) {
	d, root := newDiffView(u, row.Instances[0], linesInRow(rows)), changes.Shared(row.Instances[0])
	d.isShared, d.varies = true, group.Map(row.CellsIn(root), func(e diff.Edit) *diff.Node { return e.Node })
	return d, root
}

// hasDiff reports whether the instances of a row have anything to compare.
func hasDiff(row changes.Row) bool {
	return row.Instances[0].Exists(snapshot.After) && row.Action() != snapshot.NoOp
}

var sectionTitles = map[changes.Section][2]string{
	changes.Drift: {
		"Changed outside Terraform", "Found when the state was refreshed. This has happened already, and is no part of the planned work.",
	},
	changes.Deferred: {"Put off to a later plan", "These changes are not in the counts, and this plan will not make them."},
}

var checkTones = map[string]string{"pass": "is-create", "fail": "is-destroy", "error": "is-destroy"}

func driftOf(s *snapshot.Snapshot, in *snapshot.Instance) []*snapshot.Instance {
	return group.Where(s.Drift, func(d *snapshot.Instance) bool { return d.ID() == in.ID() })
}

func driftLabel(in *snapshot.Instance) string {
	if in.Exists(snapshot.After) {
		return "changed"
	}
	return "gone"
}
