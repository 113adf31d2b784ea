package findings_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/input"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

// idsOf returns the ids that can be accepted.
func idsOf(a *analysis.Analysis) []string {
	var ids []string
	for _, f := range a.Findings {
		ids = append(ids, f.ID)
	}
	if note := a.NoteOn(findings.OnDataLoss); note != nil {
		ids = append(ids, note.ID)
	}
	slices.Sort(ids)
	return ids
}

func idsOfPlan(t *testing.T, builds ...func(*testkit.Plan)) []string {
	p := testkit.NewPlan(t)
	for _, build := range builds {
		build(p)
	}
	ids := idsOf(p.Analyze())
	require.NotEmpty(t, ids)
	return ids
}

func TestAnIDFollowsWhatHappensToWhichObjects(t *testing.T) {
	const databases = "acme_db_instance.d[%d]"
	shifting := func(before, after string) func(*testkit.Plan) {
		return listed(databases, before, after, replaced, named)
	}
	losing := func(values attrs) func(*testkit.Plan) {
		return func(p *testkit.Plan) { p.Delete("aws_db_instance.orders", values) }
	}
	unrelated := func(p *testkit.Plan) {
		p.Create("acme_alarm.a", attrs{"name": "alarm", "password": "an-earlier-secret"})
		p.Update("acme_queue.q", attrs{"name": "queue", "size": 1}, attrs{"size": 2})
	}
	shift := idsOfPlan(t, shifting("ash birch cedar", "birch cedar"))
	require.Len(t, shift, 2)
	assert.Equal(t, shift, idsOfPlan(t, unrelated, shifting("ash birch cedar", "birch cedar")))
	for _, id := range idsOfPlan(t, shifting("ash birch cedar elm", "birch cedar elm")) {
		assert.NotContains(t, shift, id, "one more is hit")
	}
	assert.Equal(t, idsOfPlan(t, shifting("birch cedar", "ash birch cedar")),
		idsOfPlan(t, shifting("birch cedar", "ash birch cedar elm")), "one more is only created")

	staging := idsOfPlan(t, losing(attrs{"id": "db-STAGING", "allocated_storage": 10}))
	assert.Equal(t, staging, idsOfPlan(t, losing(attrs{"id": "db-STAGING", "allocated_storage": 20})))
	assert.NotEqual(t, staging, idsOfPlan(t, losing(attrs{"id": "db-PRODUCTION", "allocated_storage": 10})))
	named := func(account string) []string {
		return idsOfPlan(t, losing(attrs{"id": "orders", "arn": "arn:aws:rds:eu-west-1:" + account + ":db:orders"}))
	}
	assert.NotEqual(t, named("111111111111"), named("222222222222"))

	replacing := func(changed attrs) []string {
		return idsOfPlan(t, func(p *testkit.Plan) {
			p.Replace("aws_db_instance.orders", attrs{"id": "db-1", "engine": "mysql"}, changed)
		})
	}
	assert.NotEqual(t, replacing(attrs{"snapshot_identifier": "nightly"}), replacing(attrs{"engine": "postgres"}))
}

func TestAnIDChangesWhenAnInlineDiskIsDroppedToo(t *testing.T) {
	disks := func(names ...string) attrs {
		var all []attrs
		for lun, name := range names {
			all = append(all, attrs{"name": name, "lun": lun})
		}
		return attrs{"id": "vm-1", "name": "vm", "storage_data_disk": all}
	}
	changingTo := func(names ...string) []string {
		return idsOfPlan(t, func(p *testkit.Plan) {
			p.Update("azurerm_virtual_machine.vm", disks("ash", "birch", "cedar"), disks(names...))
		})
	}
	assert.NotContains(t, changingTo("birch", "ash"), changingTo("birch", "ash", "cedar")[0])
}

// A later push adds a resource with a secret, which renumbers the placeholders, and may list its changes in any order.
func TestIDsOfRecordedPlansSurviveAnotherPush(t *testing.T) {
	checked := 0
	for _, path := range testkit.Recorded(t) {
		content, err := os.ReadFile(path)
		require.NoError(t, err)
		a := testkit.Analyze(t, content)
		want := idsOf(a)
		var plan map[string]any
		require.NoError(t, json.Unmarshal(content, &plan))
		changes, isPlan := plan["resource_changes"].([]any)
		if !isPlan {
			continue
		}
		assert.Len(t, slices.Compact(slices.Clone(want)), len(want), path)
		for _, n := range a.Notes {
			assert.True(t, findings.IsID(n.ID), n.Title)
		}
		slices.Reverse(changes)
		plan["resource_changes"] = append(changes, attrs{
			"address": "aaa_login.a", "mode": "managed", "type": "aaa_login", "name": "a",
			"change": attrs{"actions": []string{"create"}, "after": attrs{"password": fmt.Sprint("a-long-new-secret-", checked)}},
		})
		later, err := json.Marshal(plan)
		require.NoError(t, err)
		raw, err := input.Open(bytes.NewReader(later), int64(len(later)), nil)
		require.NoError(t, err)
		raw.Strict = true
		assert.Equal(t, want, idsOf(analysis.Of(raw.Finish(nil, ""))), path)
		checked += len(want)
	}
	assert.Greater(t, checked, 50)
}
