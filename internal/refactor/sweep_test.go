package refactor_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/engine/attach"
	"github.com/keyshift/keyshift/internal/input"
	"github.com/keyshift/keyshift/internal/input/ingest"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/present/board"
	"github.com/keyshift/keyshift/internal/refactor"
	"github.com/keyshift/keyshift/internal/refactor/family"
	"github.com/keyshift/keyshift/internal/refactor/predict"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

func TestEveryChoiceInTheRecordedFiles(t *testing.T) { sweep(t, testkit.Recorded(t)) }

func TestEveryChoiceInTheCorpus(t *testing.T) { sweep(t, testkit.Corpus(t)) }

func TestEveryChoiceWithSources(t *testing.T) {
	t.Parallel()
	paths, err := filepath.Glob(testkit.Path("*/*.tfplan"))
	require.NoError(t, err)
	answered := 0
	for _, path := range paths {
		if plan, err := os.ReadFile(strings.TrimSuffix(path, "tfplan") + "plan.json"); err == nil {
			saved, err := os.ReadFile(path)
			require.NoError(t, err)
			answered += checkChoices(t, path, testkit.AnalyzeWith(t, plan, saved))
		}
	}
	assert.Greater(t, answered, 30)
}

func sweep(t *testing.T, paths []string) {
	t.Parallel()
	answered := 0
	for _, path := range paths {
		content, err := os.ReadFile(path)
		require.NoError(t, err)
		s, err := input.Read(bytes.NewReader(content), ingest.DefaultLimit)
		if err == nil { // What is refused is for the reader's tests.
			answered += checkChoices(t, path, analysis.Of(s))
		}
	}
	assert.Greater(t, answered, 100)
}

// checkChoices checks the default refactor of each repeated resource, and counts those that have one.
func checkChoices(t *testing.T, path string, a *analysis.Analysis) (answered int) {
	t.Run(filepath.Base(filepath.Dir(path))+"/"+filepath.Base(path), func(t *testing.T) {
		const mostChoices = 100 // Each predicts the whole plan, and a synthetic file has thousands that are all alike.
		for _, choice := range group.First(family.Choices(a.Snapshot), mostChoices) {
			r, err := refactor.Explore(t.Context(), a, ask(choice.Address, ""))
			require.NoError(t, err, choice.Address)
			report := r.Report()
			_, err = json.Marshal(report)
			require.NoError(t, err, choice.Address)
			if len(r.Problems) == 0 {
				answered++
				checkAnswer(t, a, report)
				checkDefault(t, a, r)
				checkOutcomes(t, r)
				checkEdits(t, a, r)
			}
		}
	})
	return answered
}

func checkAnswer(t *testing.T, a *analysis.Analysis, r refactor.Report) {
	parseHCL(t, r.HCL)
	parseHCL(t, r.MovedHCL)
	for _, x := range r.Indexers {
		parseHCL(t, "x = "+x.Expression+"\n")
	}
	if slices.ContainsFunc(a.Snapshot.Instances, func(in *snapshot.Instance) bool { return in.Tainted }) {
		return
	}
	assert.Equal(t, counts(&refactor.Outcome{Counts: a.Summary.Counts}), counts(r.Outcomes.Planned), "as planned: %s", r.Resources)
	if a.Snapshot.Kind == snapshot.State {
		assert.Equal(t, "0/0/0", counts(r.Outcomes.WithMoved), "with moved: %s", r.Resources)
	}
}

func checkEdits(t *testing.T, a *analysis.Analysis, r *refactor.Result) {
	edited, err := refactor.Explore(t.Context(), a,
		refactor.Request{Resources: r.Resources, Remove: []string{r.Subject.Elements[0].Address}, Add: "one more", At: 1, KeepBoth: true})
	require.NoError(t, err, r.Resources)
	parseHCL(t, edited.Report().HCL)
	checkOutcomes(t, edited)
}

// checkDefault holds the default against the plan. The one object whose data it may lose besides is that of an
// entry which the plan takes out of its list, and which the plan keeps under the name of another.
func checkDefault(t *testing.T, a *analysis.Analysis, r *refactor.Result) {
	allowed := map[string]bool{}
	for _, in := range a.DataLost {
		allowed[in.ID()] = true
	}
	for _, f := range a.Findings {
		for _, s := range f.Shifts {
			for _, in := range s.Dropped() {
				allowed[in.ID()] = true
			}
		}
	}
	o := cmp.Or(r.Favoured(), r.Outcomes.WithMoved)
	if r.Closed != nil && r.Favoured() == nil {
		return // Nothing is offered.
	}
	assert.LessOrEqual(t, len(o.DataLost), len(a.DataLost), "%s by %s: %s", r.Resources, r.Key, o.Sentence)
	for _, address := range o.DataLost {
		assert.True(t, allowed[address], "%s by %s loses %s", r.Resources, r.Key, address)
	}
}

// checkOutcomes holds the counts, the list, the predicted snapshot, the sentence and the picture of each outcome against each other.
func checkOutcomes(t *testing.T, r *refactor.Result) {
	for _, o := range []*refactor.Outcome{r.Outcomes.Planned, r.Outcomes.WithoutMoved, r.Outcomes.WithMoved, r.Outcomes.Reordered} {
		if o == nil || o.Plan == nil {
			continue
		}
		about := fmt.Sprintf("%s by %s on route %d: %s", r.Resources, r.Key, o.Plan.Route, o.Sentence)
		inSnapshot := o.Analysis.Summary.Counts
		inSnapshot.Change -= o.Unsure
		if o.Analysis.Snapshot != o.Plan.State.Snapshot {
			assert.Equal(t, o.Counts, inSnapshot, about)
		}
		sentence := o.Sentence.String()
		assert.Equal(t, o.Destroy+o.Unsure == 0 && !o.Severity.IsHarm(), strings.Contains(sentence, "Nothing is destroyed"), about)
		assert.Equal(t, len(o.DataLost) == 0 && !o.Severity.IsHarm(), strings.Contains(strings.ToLower(sentence), "no data is lost"), about)

		fate := map[*snapshot.Instance]predict.Change{}
		for _, c := range o.Plan.Changes {
			fate[c.Object] = c
			if c.Object != nil && (c.Unsure || c.Action.Destroys()) && catalog.Of(c.Object.Addr.Type).Data {
				assert.Contains(t, o.DataLost, c.Object.ID(), about)
			}
		}
		checkPicture(t, board.OfPrediction(o.Plan, o.Analysis), o, fate, about)
	}
}

func checkPicture(t *testing.T, drawn board.Picture, o *refactor.Outcome, fate map[*snapshot.Instance]predict.Change, about string) {
	if drawn.Board == nil {
		for _, item := range drawn.Slide.Items[snapshot.Before] {
			if c, ok := fate[item.In]; ok && !o.Plan.State.Subject.IsCall() && !c.Action.Forgets() {
				assert.Equal(t, c.Action.Destroys(), item.Tone == "destroy", "%s: %s", about, item.In.Address)
			}
		}
		return
	}
	for _, row := range drawn.Board.Rows {
		for _, a := range row.Held[snapshot.After] {
			if a.Fate == attach.Kept || a.Fate == attach.Moved || a.Fate == attach.Reslotted {
				assert.NotContains(t, o.DataLost, a.Object.Address(), about)
			}
			if a.Fate == attach.Moved || a.Fate == attach.Reslotted {
				assert.True(t, o.Severity.IsHarm(), about)
			}
		}
	}
}
