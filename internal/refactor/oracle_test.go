package refactor_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/refactor"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

var seeds = flag.Int("seeds", 12, "how many random refactors OpenTofu checks")

// realChange is one change as the program planned it. It is read without Keyshift's own reader.
type realChange struct {
	Address  string
	Previous string `json:"previous_address"`
	Change   struct {
		Actions []string
		Before  struct{ ID string }
	}
}

func (c realChange) action() string {
	return map[string]string{
		"no-op": "none", "create": "create", "update": "update", "delete": "destroy", "delete create": "replace", "create delete": "replace",
	}[strings.Join(c.Change.Actions, " ")]
}

func changesIn(t *testing.T, plan []byte) []realChange {
	t.Helper()
	var document struct {
		Changes []realChange `json:"resource_changes"`
	}
	require.NoError(t, json.Unmarshal(plan, &document))
	return document.Changes
}

// spelled gives an address one spelling, whichever escapes the program chose.
func spelled(t *testing.T, address string) string {
	t.Helper()
	at, err := addr.ParseInstance(address)
	require.NoError(t, err, address)
	return at.String()
}

// assertPredicted compares an outcome with a real plan, instance by instance. An outcome
// lists the family and what depends on it, so the rest must be as in the baseline plan, if any.
// It allows no instance to be unsure, since that would match anything.
func assertPredicted(t *testing.T, route string, o *refactor.Outcome, plan, baseline []byte) {
	t.Helper()
	assertPredictedButFor(t, route, 0, o, plan, baseline)
}

// assertPredictedButFor allows exactly so many instances to be unsure. Each of them must really be updated or replaced.
func assertPredictedButFor(t *testing.T, route string, unsure int, o *refactor.Outcome, plan, baseline []byte) {
	t.Helper()
	assert.Equal(t, unsure, o.Unsure, "%s: unsure of %v", route, with(o, refactor.Unsure))
	predicted, planned := map[string]string{}, map[string]string{}
	for _, p := range o.Instances {
		predicted[p.Address] = p.Action
	}
	var counts snapshot.Counts
	for _, c := range changesIn(t, plan) {
		address, action := spelled(t, c.Address), c.action()
		planned[address] = action
		if predicted[address] == refactor.Unsure && (action == "update" || action == "replace") {
			planned[address] = refactor.Unsure
			continue
		}
		counts.Count(map[string]snapshot.Action{
			"none": snapshot.NoOp, "create": snapshot.Create, "update": snapshot.Update, "destroy": snapshot.Delete, "replace": snapshot.Replace,
		}[action])
	}
	if baseline != nil {
		for _, c := range changesIn(t, baseline) {
			if address := spelled(t, c.Address); predicted[address] == "" && planned[address] == c.action() {
				delete(planned, address)
			}
		}
	}
	quiet := func(_, action string) bool { return action == "none" }
	maps.DeleteFunc(predicted, quiet)
	maps.DeleteFunc(planned, quiet)
	assert.Equal(t, planned, predicted, route)
	assert.Equal(t, counts, o.Counts, route)
}

// assertSameObjects checks that a plan under count does to each object what the outcome under for_each does.
func assertSameObjects(t *testing.T, o *refactor.Outcome, before *snapshot.Snapshot, plan []byte) {
	t.Helper()
	predicted, planned := map[string]string{}, map[string]string{}
	for _, p := range o.Instances {
		if p.Action == "create" {
			predicted["new"] += "+"
		} else if old := before.Instance(p.Previous); old != nil {
			predicted[old.Before.Get("id").Text()] = p.Action
		} else {
			predicted[before.Instance(p.Address).Before.Get("id").Text()] = p.Action
		}
	}
	for _, c := range changesIn(t, plan) {
		if id := c.Change.Before.ID; id == "" {
			planned["new"] += "+"
		} else {
			planned[id] = c.action()
		}
	}
	quiet := func(_, action string) bool { return action == "none" }
	maps.DeleteFunc(predicted, quiet)
	maps.DeleteFunc(planned, quiet)
	assert.Equal(t, planned, predicted, "keeping count")
}

// runScript runs a generated script, and returns a function that restores the state.
func runScript(t *testing.T, w *testkit.Workspace, script string) (undo func()) {
	t.Helper()
	state, err := os.ReadFile(filepath.Join(w.Dir, "terraform.tfstate"))
	require.NoError(t, err)
	w.Env = append(w.Env, "TF="+w.Program)
	w.Write("script.sh", script)
	w.Exec("sh", "script.sh")
	return func() { w.Write("terraform.tfstate", string(state)) }
}

func TestOpenTofuPlansWhatIsPredicted(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			checkScenario(t, newScenario(seed))
		})
	}
}

func checkScenario(t *testing.T, s scenario) {
	w := testkit.NewWorkspace(t, "tofu")
	s.writeConfiguration(w)
	writeLists(w, s.before)
	upload := w.Apply()
	if writeLists(w, s.after); !s.fromState {
		upload = w.Plan()
	}
	a := testkit.Analyze(t, upload)
	r, err := refactor.Explore(t.Context(), a, s.request())
	require.NoError(t, err)
	defer func() {
		if t.Failed() {
			t.Logf("%+v\n%v\n%+v\n%s", s, r.Family, r.Indexers, r.File("hcl"))
		}
	}()
	require.Empty(t, r.Problems)

	var baseline []byte
	if !s.fromState && s.unticked {
		baseline = upload
	}
	if writeLists(w, s.wanted()); r.Edited {
		assertPredicted(t, "the edit under count", r.Outcomes.Planned, w.Plan(), baseline)
	} else if !s.fromState {
		assertPredicted(t, "as planned", r.Outcomes.Planned, upload, baseline)
	}
	if s.script == "count-sh" && r.Outcomes.Reordered != nil {
		undo := runScript(t, w, r.File(s.script))
		assertPredicted(t, "reordered", r.Outcomes.Reordered, w.Plan(), baseline)
		undo()
	}
	if s.unticked && r.Edited {
		return // What stays under count would pick from a list that is too short for it.
	}

	if s.layout == asModuleCall && s.fromState {
		s.keyCallByHand(w)
	} else {
		splice(t, w, r, "app")
	}
	assertPredicted(t, "without moved", r.Outcomes.WithoutMoved, w.Plan(), baseline)
	if s.script == "sh" && len(r.Moves) > 0 {
		runScript(t, w, r.File(s.script))
	} else {
		w.Write("moved.tf", r.File("moved"))
	}
	assertPredicted(t, "with moved", r.Outcomes.WithMoved, w.Plan(), baseline)
}
