package graph_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/present"
	"github.com/keyshift/keyshift/internal/present/graph"
	"github.com/keyshift/keyshift/internal/present/render"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

func overlap(a, b graph.Box) bool {
	return a.X < b.X+b.W && b.X < a.X+a.W && a.Y < b.Y+b.H && b.Y < a.Y+a.H
}

// checkPicture holds a picture to what every view promises.
func checkPicture(t *testing.T, a *analysis.Analysis, p *graph.Picture) {
	t.Helper()
	counted := p.Outside
	for i, c := range p.Cards {
		for _, r := range c.Rows {
			counted += r.Count
		}
		for _, other := range p.Cards[:i] {
			require.False(t, overlap(c.Box, other.Box), "%s overlaps %s", c.ID, other.ID)
		}
		for _, l := range p.Lines {
			// A curve stays inside the rectangle that its two ends span.
			for j, to := range l.Points[1:] {
				from := l.Points[j]
				span := graph.Box{X: min(from.X, to.X), Y: min(from.Y, to.Y)}
				span.W, span.H = max(from.X, to.X)-span.X, max(from.Y, to.Y)-span.Y+1
				require.False(t, span.W > 0 && overlap(span, c.Box), "a line from %s runs through %s", l.From.ID, c.ID)
			}
		}
	}
	for _, f := range p.Frames {
		title := graph.Box{X: f.X + f.TitleBox.X, Y: f.Y + f.TitleBox.Y, W: f.TitleBox.W, H: f.TitleBox.H}
		for _, l := range p.Lines {
			require.False(t, l.Crosses(title), "a line from %s runs through the title of %s", l.From.ID, f.ID)
		}
		for _, c := range p.Cards {
			require.False(t, overlap(title, c.Box), "%s covers the title of %s", c.ID, f.ID)
		}
	}
	legend, full := p.Legend(), graph.FullLegend(a.Snapshot.Kind == snapshot.Plan)
	require.Subset(t, full.Actions, legend.Actions)
	require.Subset(t, full.Folds, legend.Folds)
	require.Equal(t, len(a.Snapshot.Instances), counted, "every instance is a row, in a fold or counted as outside")
}

func folds(p *graph.Picture) (all []string) {
	for _, f := range p.Frames {
		all = append(all, f.Fold)
	}
	for _, c := range p.Cards {
		all = append(append(all, c.Fold), group.Map(c.Rows, func(r *graph.Row) string { return r.Fold })...)
	}
	return group.Where(all, func(fold string) bool { return fold != "" })
}

func checkFiles(t *testing.T, paths []string) {
	for _, path := range paths {
		t.Run(filepath.Base(filepath.Dir(path))+"/"+filepath.Base(path), func(t *testing.T) {
			content, err := os.ReadFile(path)
			require.NoError(t, err)
			a := testkit.Analyze(t, content)
			p := graphOf(a).Draw(graph.Options{})
			require.Empty(t, p.Notice)
			checkPicture(t, a, p)
			assert.Subset(t, graph.FullLegend(a.Snapshot.Kind == snapshot.Plan).Lines, p.Legend().Lines)
			assert.True(t, p.Width*3/4 <= 1330 && p.Height*3/4 <= 660, "the first view is %d × %d", p.Width, p.Height)
			assert.Equal(t, p, present.LayOut(testkit.Analyze(t, content)).Graph().Draw(graph.Options{}))
			checkPicture(t, a, graphOf(a).Draw(graph.Options{Open: folds(p), Sides: graph.After}))
		})
	}
}

func TestRecordedFiles(t *testing.T) { checkFiles(t, testkit.Recorded(t)) }

func TestCorpus(t *testing.T) { checkFiles(t, testkit.Corpus(t)) }

func rows(p *graph.Picture, keep func(*graph.Row) bool) (out []string) {
	for _, c := range p.Cards {
		for _, r := range group.Where(c.Rows, keep) {
			out = append(out, c.Name+r.Key+" "+r.Label)
		}
	}
	return out
}

func TestItOpensOnTheFinding(t *testing.T) {
	a := testkit.Case(t, "volumes-wraparound/change.plan.json")
	onCard := func(r *graph.Row) bool { return r.Card.ID == "aws_volume_attachment.data" }
	assert.Equal(t, []string{
		"data[3] /dev/sdj", "data[4] /dev/sdk", "data[5] /dev/sdg", "data[9] /dev/sdk", "data[10] /dev/sdg", "data[11] /dev/sdh",
		"data[15…29] 15 new", "data[0…2] … 9 unchanged",
	}, rows(graphOf(a).Draw(graph.Options{}), onCard))
	assert.Len(t, rows(graphOf(a).Draw(graph.Options{Open: []string{"rows:create:aws_volume_attachment.data"}}), onCard), 22)
}

func TestSelectionLightsBothDirections(t *testing.T) {
	a := testkit.Case(t, "remove-one-node/before.tfstate")
	p := graphOf(a).Draw(graph.Options{Select: a.Snapshot.Instance("aws_instance.agent[2]")})
	want := []string{"scratch[2] 50 GiB", "scratch[2] /dev/sdf", "agent[2] 10.20.1.9", "main10.20.1.0/24 ", "main10.20.0.0/16 "}
	assert.ElementsMatch(t, want, rows(p, func(r *graph.Row) bool { return r.Lit }))
}

func TestFocusGrowsWithDepth(t *testing.T) {
	a := testkit.Case(t, "remove-one-node/before.tfstate")
	outside := func(depth int) int {
		return graphOf(a).Draw(graph.Options{Focus: a.Snapshot.Instance("aws_ebs_volume.scratch[2]"), Depth: depth}).Outside
	}
	assert.Equal(t, []int{23, 22, 14}, []int{outside(1), outside(3), outside(4)})
}

func TestOnlyKnownInstancesGetRowLines(t *testing.T) {
	p := present.LayOut(testkit.Case(t, "named-hosts/change.plan.json")).Graph().Draw(graph.Options{})
	untold := group.Where(p.Lines, func(l *graph.Line) bool { return l.Basis == "resource" })
	require.Len(t, untold, 1)
	assert.Equal(t, 2, untold[0].Count)
	assert.Nil(t, untold[0].ToRow)
}

func TestExportsKeepKeysAsText(t *testing.T) {
	a := testkit.Case(t, "every-action/change.plan.json")
	p := graphOf(a).Draw(graph.Options{Found: a.Snapshot.Resource("terraform_data.odd_keys").Instances})
	assert.Contains(t, render.DOT(p), "&quot;&lt;script&gt;")
	assert.Contains(t, render.Mermaid(p), "#34;#60;script#62;")
	assert.NotContains(t, render.DOT(p)+render.Mermaid(p), "<script")
}

func TestFallsBackAndSaysSo(t *testing.T) {
	a := testkit.Case(t, "volumes-wraparound/change.plan.json")
	graphOf(a).FailAbove(6)
	p := graphOf(a).Draw(graph.Options{Open: []string{"apart:aws_ebs_volume.*", "apart:aws_instance.*", "apart:aws_volume_attachment.*"}})
	assert.Empty(t, p.Notice, "parts that no line joins are laid out one by one")

	a = testkit.Case(t, "azure-disks/change.plan.json")
	graphOf(a).FailAbove(6)
	everyCard := group.Map(a.Snapshot.Blocks, func(b *snapshot.Block) string { return "card:" + b.Address })
	p = graphOf(a).Draw(graph.Options{Open: everyCard})
	assert.Contains(t, p.Notice, "this one is coarser")
	assert.NotEmpty(t, p.Lines)

	a = testkit.Case(t, "volumes-wraparound/change.plan.json")
	graphOf(a).Hang(t.Context().Done())
	p = graphOf(a).Draw(graph.Options{})
	assert.Contains(t, p.Notice, "The layout failed")
	checkPicture(t, a, p)
}

func TestALongFoldOpensAsAMovingWindow(t *testing.T) {
	plan := testkit.NewPlan(t)
	for i := range 300 {
		plan.Create(testkit.At("local_file.page", i), nil)
	}
	a := plan.Analyze()
	for clicks, lastOpen := range map[int]int{1: 51, 5: 211, 6: 251, 8: 299, 9: 51} {
		p := graphOf(a).Draw(graph.Options{Open: slices.Repeat([]string{"rows:create:local_file.page"}, clicks)})
		checkPicture(t, a, p)
		open := group.Where(p.Cards[0].Rows, func(r *graph.Row) bool { return r.In != nil })
		assert.LessOrEqual(t, len(open), 212)
		assert.Equal(t, lastOpen, open[len(open)-1].In.Addr.Key.Int(), "after %d clicks", clicks)
	}
}

func TestTheLatestFoldOpensWhenThereAreTooMany(t *testing.T) {
	plan := testkit.NewPlan(t)
	var open []string
	for i := range 120 {
		address := fmt.Sprintf("kind_%d.one", i)
		plan.Create(address, nil)
		open = append(open, "card:"+address)
	}
	p := present.LayOut(plan.Analyze()).Graph().Draw(graph.Options{Open: open})
	assert.Contains(t, p.Notice, "closed again")
	assert.Contains(t, group.Map(p.Cards, func(c *graph.Card) string { return c.ID }), "kind_119.one")
}

func TestASelectionOutsideTheFocusIsDrawn(t *testing.T) {
	a := testkit.Case(t, "remove-one-node/before.tfstate")
	focus, selected := a.Snapshot.Instance("aws_ebs_volume.scratch[2]"), a.Snapshot.Instance("aws_instance.agent[5]")
	p := graphOf(a).Draw(graph.Options{Focus: focus, Depth: 1, Select: selected})
	checkPicture(t, a, p)
	assert.Len(t, rows(p, func(r *graph.Row) bool { return r.Selected }), 1)
}

var graphs sync.Map

// graphOf returns one graph for each analysis, as the server's cache does.
func graphOf(a *analysis.Analysis) *graph.Graph {
	g, _ := graphs.LoadOrStore(a, present.LayOut(a).Graph())
	return g.(*graph.Graph)
}

func TestBothSidesShowANameThatChanges(t *testing.T) {
	a := testkit.Case(t, "volumes-wraparound/change.plan.json")
	isFirstQuery := func(r *graph.Row) bool { return r.In == a.Snapshot.Instance("aws_instance.query[0]") }
	for sides, want := range map[graph.Sides]string{graph.Before: "node-4", graph.After: "node-7", graph.Both: "node-4 → node-7"} {
		assert.Equal(t, []string{"query[0] " + want}, rows(graphOf(a).Draw(graph.Options{Sides: sides}), isFirstQuery))
	}
	assert.Contains(t, render.DOT(graphOf(a).Draw(graph.Options{})), "node-1-sdk → node-4-sdk")
}
