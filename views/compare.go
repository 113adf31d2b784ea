package views

import (
	"context"
	"strings"

	"github.com/a-h/templ"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/compare"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/present/diff"
)

const (
	differencesPerPage = 40
	outputsUnfolded    = 12
	movesShown         = 200
)

// Comparison is two uploads and how they differ.
type Comparison struct {
	Sides [2]Upload
	*compare.Result
}

func compareURL(ctx context.Context, file, before, after string, page int) string {
	// Before comes first, as in the server's redirects, so that a comparison has one link.
	rest := strings.Replace(query("after", after, "page", pageParameter(page)), "?", "&", 1)
	return at(ctx, "/compare"+file) + query("before", before) + rest
}

func (c Comparison) url(ctx context.Context, file string, page int) string {
	return compareURL(ctx, file, c.Sides[0].ID, c.Sides[1].ID, page)
}

func compareAPI(ctx context.Context, before, after string) string {
	return at(ctx, "/api/v1/compare") + query("before", before, "after", after)
}

func (c Comparison) api(ctx context.Context) string {
	return compareAPI(ctx, c.Sides[0].ID, c.Sides[1].ID)
}

// introduced draws a finding that the after side brings. One between two states is in neither upload, and is drawn as the second's.
func (c Comparison) introduced(f *findings.Finding, number int) templ.Component {
	u := c.holder("Introduced")
	if c.Mode == compare.States {
		u.since = &c.Sides[0]
	}
	return finding(u, f, number)
}

// holder returns the upload that a list of findings comes from.
func (c Comparison) holder(status string) Upload {
	if status == "Resolved" || !c.Sides[1].isPlan() && c.Sides[0].isPlan() {
		return c.Sides[0]
	}
	return c.Sides[1]
}

var (
	sideNames   = [2]string{"Before", "After"}
	changeTones = map[compare.Change]string{
		compare.Went: "is-destroy", compare.Replaced: "is-replace", compare.Fate: "is-replace",
		compare.Values: "is-update", compare.Came: "is-create",
	}
	outputTones = map[compare.OutputChange]string{compare.Added: "is-create", compare.Removed: "is-destroy", compare.Changed: "is-update"}
	statusTones = map[string]string{"Introduced": "is-destroy", "Resolved": "is-create"}
)

// toneOfDifference colours what the second of two plans does. What it no longer does is plain.
func toneOfDifference(mode compare.Mode, d compare.Difference) string {
	if mode != compare.Plans || d.Change == compare.Values {
		return changeTones[d.Change]
	}
	if d.In[1] == nil {
		return "is-none"
	}
	return "is-" + d.In[1].Action.String()
}

func outputsHeading(r *compare.Result) string {
	differing, uncompared := len(r.Outputs), len(r.UncomparedOutputs)
	if differing == 0 {
		return words.Count(uncompared, "output") + " cannot be compared"
	}
	heading := words.Count(differing, "output") + words.Pick(differing, " differs", " differ")
	if uncompared > 0 {
		heading += ", and " + words.Number(uncompared) + " cannot be compared"
	}
	return heading
}

// diffViewOf returns the view for an output. Its links lead into an upload that has the output.
func (c Comparison) diffViewOf(o compare.OutputDifference) *diffView {
	if o.Change == compare.Removed {
		return newDiffView(c.Sides[0], nil, linesInList)
	}
	return newDiffView(c.Sides[1], nil, linesInList)
}

// diffOfOutput has a line for each part that differs. There are more than a view draws, so that it says when it is shortened.
func diffOfOutput(o compare.OutputDifference) *diff.Node {
	return diff.OfOutputs(group.Map(group.First(o.Parts, 2*linesInList), func(p compare.OutputPart) *snapshot.Output {
		return &snapshot.Output{Name: p.Path, Before: p.Before, After: p.After}
	}))
}
