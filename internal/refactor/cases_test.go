package refactor_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/refactor"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

const (
	wraparound = "volumes-wraparound/change.plan.json"
	byPlace    = "{instance_id.@key}:{device_name}"
)

func ask(resource, key string) refactor.Request {
	return refactor.Request{Resources: []string{resource}, Key: key}
}

// explore answers a request that must have no problems.
func explore(t *testing.T, a *analysis.Analysis, req refactor.Request) *refactor.Result {
	t.Helper()
	r, err := refactor.Explore(t.Context(), a, req)
	require.NoError(t, err)
	require.Empty(t, said(r.Problems))
	return r
}

func said(texts []words.Text) string { return strings.Join(group.Map(texts, words.Text.String), "\n") }

// counts spells add, change and destroy, and then the unsure if there are any.
func counts(o *refactor.Outcome) string {
	return strings.TrimSuffix(fmt.Sprintf("%d/%d/%d ?%d", o.Add, o.Change, o.Destroy, o.Unsure), " ?0")
}

func with(o *refactor.Outcome, action string) []string {
	matching := group.Where(o.Instances, func(p refactor.Prediction) bool { return p.Action == action })
	return group.Map(matching, func(p refactor.Prediction) string { return p.Address })
}

func TestPredictsWhatTerraformPlannedOnceItWasWritten(t *testing.T) {
	for _, c := range []struct{ name, resource, key, without, with string }{
		{"volumes-wraparound", "aws_volume_attachment.data", byPlace, "69/21/30", "39/21/0"},
		{"volumes-wraparound", "aws_ebs_volume.data", byPlace, "69/21/30", "39/21/0"},
		{"volumes-wraparound", "aws_ebs_volume.data", "", "69/21/30", "39/21/0"},
		{"volumes-wraparound", "aws_volume_attachment.data", "", "69/21/30", "39/21/0"},
		{"list-removal", "module.frontend.aws_instance.web", "{tags.Name}", "1/0/2", "0/0/1"},
		{"list-removal", "module.frontend.aws_instance.web", "", "1/0/2", "0/0/1"},
	} {
		t.Run(c.resource+c.key, func(t *testing.T) {
			a := testkit.Case(t, c.name+"/change.plan.json")
			r := explore(t, a, ask(c.resource, c.key))
			assert.Equal(t, a.Summary.Counts, r.Outcomes.Planned.Counts)
			assert.Equal(t, c.without, counts(r.Outcomes.WithoutMoved))
			assert.Equal(t, c.with, counts(r.Outcomes.WithMoved))
			assert.Equal(t, testkit.Case(t, c.name+"/for-each.plan.json").Summary.Counts, r.Outcomes.WithoutMoved.Counts)
			assert.Equal(t, testkit.Case(t, c.name+"/for-each-moved.plan.json").Summary.Counts, r.Outcomes.WithMoved.Counts)
		})
	}
}

func TestMergingBlueAndGreenGivesTheRecordedMoves(t *testing.T) {
	const typ = "google_compute_instance_from_template"
	for _, key := range []string{"", "{name}", "runner-{@key}-{@name}"} {
		r := explore(t, testkit.Case(t, "blue-green-merge/before.tfstate"),
			refactor.Request{Resources: []string{typ + ".blue", typ + ".green"}, Into: "runner", Key: key})
		assert.Len(t, r.Moves, 6, key)
		assert.Contains(t, r.File("moved"), string(testkit.File(t, "blue-green-merge/merged-moved/moved.tf")), key)
		assert.Equal(t, "0/0/0", counts(r.Outcomes.WithMoved), key)
	}
}

func TestRemovingOneAgentDestroysNothingElse(t *testing.T) {
	t.Parallel()
	a := testkit.Case(t, "remove-one-node/before.tfstate")
	req, key := ask("aws_instance.agent", ""), ""
	for _, in := range a.Snapshot.Block("aws_instance.agent").Instances() {
		if identity.IP(in, snapshot.Before) == "10.20.1.9" {
			req.Remove, key = []string{in.Address}, in.Addr.Key.Text()
		}
	}
	r := explore(t, a, req)
	require.Equal(t, "0/0/3", counts(r.Outcomes.WithMoved))
	assert.ElementsMatch(t, []string{
		testkit.At("aws_instance.agent", key), testkit.At("aws_ebs_volume.scratch", key), testkit.At("aws_volume_attachment.scratch", key),
	},
		with(r.Outcomes.WithMoved, "destroy"))
	assert.Contains(t, with(r.Outcomes.Planned, "destroy"), "aws_instance.agent[7]", "count takes the last one")

	t.Run("for_each", func(t *testing.T) {
		w := testkit.CaseWorkspace(t, "remove-one-node")
		splice(t, w, r, "")
		w.Write("moved.tf", r.File("moved"))
		assertPredicted(t, "with moved", r.Outcomes.WithMoved, w.Plan("-refresh=false"), nil)
	})
	t.Run("count", func(t *testing.T) {
		plan := reorderedCase(t, r, "remove-one-node").Plan("-refresh=false", "-var=agents=7")
		assertPredicted(t, "reordered", r.Outcomes.Reordered, plan, nil)
		assertSameObjects(t, r.Outcomes.WithMoved, a.Snapshot, plan)
	})
}

func TestKeepingBothSetsOfSubnets(t *testing.T) {
	for step, overlaps := range map[string]bool{"change": false, "same-prefixes": true} {
		a := testkit.Case(t, "subnets-key-swap/"+step+".plan.json")
		r := explore(t, a, refactor.Request{Resources: []string{"azurerm_subnet.tier"}, KeepBoth: true})
		assert.Equal(t, 4, r.Outcomes.WithMoved.Add, step)
		assert.Zero(t, r.Outcomes.WithMoved.Destroy, step)
		assert.Equal(t, overlaps, strings.Contains(said(r.Warnings), "ranges overlap"), step)
		if !overlaps {
			assert.Equal(t, "4/0/0", counts(r.Outcomes.WithMoved))
		}
	}
}
