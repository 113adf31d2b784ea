package graph_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/present/graph"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

func instancesInRows(p *graph.Picture) (ids []string) {
	for _, c := range p.Cards {
		for _, r := range c.Rows {
			if r.In != nil {
				ids = append(ids, r.In.ID())
			}
		}
	}
	return ids
}

func TestOpeningAFoldTakesNoRowAway(t *testing.T) {
	for _, path := range testkit.Recorded(t) {
		content, err := os.ReadFile(path)
		require.NoError(t, err)
		g := graphOf(testkit.Analyze(t, content))
		first := g.Draw(graph.Options{})
		for _, fold := range folds(first) {
			opened, name := g.Draw(graph.Options{Open: []string{fold}}), filepath.Base(filepath.Dir(path))+": "+fold
			assert.Subset(t, instancesInRows(opened), instancesInRows(first), name)
			assert.Equal(t, []string{fold}, opened.Open, name)
		}
	}
}

func TestAFoldInsideAClosedOneIsNotListedAsOpen(t *testing.T) {
	g := graphOf(testkit.Case(t, "module-shift/change.plan.json"))
	const outer, inner = "apart:module.tenant*", "card:module.tenant[0].aws_sqs_queue.jobs"
	assert.Equal(t, []string{outer, inner}, g.Draw(graph.Options{Open: []string{outer, inner}}).Open)
	assert.Empty(t, g.Draw(graph.Options{Open: []string{inner, "nonsense"}}).Open)
}

func TestOpeningLargeModulesStaysWithinWhatCanBeLaidOut(t *testing.T) {
	plan := testkit.NewPlan(t)
	for cell := range 30 {
		for kind := range 30 {
			plan.Create(fmt.Sprintf("module.cell[%d].kind_%d.one", cell, kind), nil)
		}
	}
	a := plan.Analyze()
	for clicks := 1; clicks <= 3; clicks++ {
		p := graphOf(a).Draw(graph.Options{Open: slices.Repeat([]string{"apart:module.cell*"}, clicks)})
		assert.Empty(t, p.Notice)
		checkPicture(t, a, p)
	}
}

func TestFoldTitles(t *testing.T) {
	for fold, want := range map[string]string{
		"rows:create:module.a*.aws_eip.ip": "new rows of module.a.aws_eip.ip",
		"apart:module.tenant*":             "module.tenant",
		"apart:aws_route.*":                "aws_route",
		`near:module.a["x:y"].aws_eip.ip`:  `neighbours of module.a["x:y"].aws_eip.ip`,
	} {
		assert.Equal(t, want, graph.FoldTitle(fold))
	}
}
