package refactor_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/refactor"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

func outlookOf(t *testing.T, name string) *refactor.Outlook {
	return refactor.OutlookOf(testkit.CaseWithSources(t, name))
}

func predicted(t *testing.T, o *refactor.Outlook, isFixed bool, flags ...string) *refactor.Forecast {
	t.Helper()
	f, err := o.Predict(t.Context(), flags, isFixed)
	require.NoError(t, err)
	return f
}

func planLine(c snapshot.Counts) string { return fmt.Sprintf("%d/%d/%d", c.Add, c.Change, c.Destroy) }

// flagsTo returns the --var that lead from one upload's variables to another's.
func flagsTo(t *testing.T, from *refactor.Outlook, to *analysis.Analysis) (flags []string, ok bool) {
	have, err := from.Inputs()
	require.NoError(t, err)
	want, err := refactor.OutlookOf(to).Inputs()
	require.NoError(t, err)
	for _, in := range want.All {
		if have.Named(in.Name).Now != in.Now {
			flags = append(flags, in.Name+"="+in.Now)
		}
	}
	return flags, len(flags) > 0 || len(to.Snapshot.Sources.Secrets) == 0
}

// told is what a user is told of a plan's findings.
func told(all []*findings.Finding) []string {
	return group.Map(all, func(f *findings.Finding) string {
		pairs, _ := json.Marshal(f.Pairs)
		return fmt.Sprintf("%s %s: %s %s", f.Severity, f.Kind, f.Title, pairs)
	})
}

func codeOf(files testkit.Files) testkit.Files {
	maps.DeleteFunc(files, func(name, _ string) bool { return strings.HasSuffix(name, ".tfvars") })
	return files
}

// Real Terraform recorded every step. From the state and from each other step with the same code, a what-if must give that plan.
func TestAWhatIfGivesTheRecordedPlan(t *testing.T) {
	states, err := filepath.Glob(testkit.Path("*/before.state.json"))
	require.NoError(t, err)
	var pairs, withUnsure, changed, unsure int
	for _, state := range states {
		name := filepath.Base(filepath.Dir(state))
		plans, err := filepath.Glob(testkit.Path(name + "/*.plan.json"))
		require.NoError(t, err)
		steps := group.Map(append(plans, state), func(path string) string { return name + "/" + filepath.Base(path) })
		for _, to := range steps[:len(plans)] {
			for _, from := range steps {
				if from == to || !maps.Equal(codeOf(testkit.SourcesOf(t, from)), codeOf(testkit.SourcesOf(t, to))) {
					continue
				}
				t.Run(from+" to "+filepath.Base(to), func(t *testing.T) {
					o, recorded := outlookOf(t, from), testkit.CaseWithSources(t, to)
					flags, ok := flagsTo(t, o, recorded)
					if !ok {
						t.Skip("only a secret changes")
					}
					f := predicted(t, o, false, flags...)
					assertPredicts(t, f, recorded)
					if slices.Contains([]string{"volumes-wraparound", "silent-shift", "list-removal", "flatten-pairs"}, name) {
						assert.Zero(t, f.Unsure)
					}
					pairs, withUnsure, unsure = pairs+1, withUnsure+min(f.Unsure, 1), unsure+f.Unsure
					changed += len(group.Where(recorded.Snapshot.Instances, func(in *snapshot.Instance) bool {
						return in.Managed() && in.Action != snapshot.NoOp
					}))
				})
			}
		}
	}
	t.Logf("%d pairs of steps, %d with anything unsure; %d of %d changed instances are unsure", pairs, withUnsure, unsure, changed)
	assert.Greater(t, pairs, 80)
}

// assertPredicts holds a forecast against Terraform's plan: each action but the unsure ones, the counts, and the findings with their pairs.
func assertPredicts(t *testing.T, f *refactor.Forecast, recorded *analysis.Analysis) {
	t.Helper()
	var counts snapshot.Counts
	want, got := map[string]string{}, map[string]string{}
	for _, in := range f.Snapshot.Instances {
		if in.Managed() {
			got[in.ID()] = in.Action.String()
		}
	}
	isUnsure := func(in *snapshot.Instance) bool {
		return slices.ContainsFunc(f.Instances, func(p refactor.Prediction) bool {
			return p.Address == in.Address && p.Action == refactor.Unsure
		})
	}
	for _, in := range group.Where(recorded.Snapshot.Instances, (*snapshot.Instance).Managed) {
		if isUnsure(in) {
			t.Log("unsure:", in.Address)
			delete(got, in.ID())
			continue
		}
		want[in.ID()] = in.Action.String()
		counts.Count(in.Action)
	}
	assert.Equal(t, want, got)
	assert.Equal(t, counts, f.Summary.Counts)
	if slices.ContainsFunc(f.Snapshot.Instances, func(in *snapshot.Instance) bool { return in.Action == snapshot.Read }) && f.Unsure > 0 {
		assert.Empty(t, f.Findings, "what a data source answers cannot be told, and is not guessed")
	} else {
		assert.Equal(t, told(recorded.Findings), told(f.Findings))
	}
	assert.Zero(t, f.Sources.Differing, "the predicted plan matches its own sources")
}
