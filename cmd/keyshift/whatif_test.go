package main

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/testing/testkit"
)

func TestWhatIfPredictsFromAState(t *testing.T) {
	files := testkit.SourcesOf(t, "volumes-wraparound/before.tfstate")
	whatIf := func(args ...string) []string {
		return append([]string{"whatif", testkit.Path("volumes-wraparound/before.tfstate"), "--source", folderOf(t, files)}, args...)
	}
	got := keyshift(t, whatIf("--var", "storage_nodes=6")...)
	assert.Zero(t, got.code)
	assert.Contains(t, got.out, "With today's code: 45 to add, 27 to change, 6 to destroy. This plan is predicted.")
	assert.Contains(t, got.out, "DANGER  6 volumes in use move to other nodes")

	markdown := keyshift(t, whatIf("--var", "storage_nodes=6", "--fixed", "--format", "markdown")...).out
	assert.Contains(t, markdown, "With the patch: **39 to add, 21 to change, 0 to destroy, 30 to move**")
	assert.NotContains(t, markdown, "<!-- keyshift -->")

	listed := keyshift(t, whatIf()...).out
	assert.Contains(t, listed, "  storage_nodes=3\n")
	assert.Contains(t, listed, "HAZARD  Adding a storage node would move 9 volumes in use")

	delete(files, "terraform.tfvars")
	var report struct {
		Summary struct{ Add, Change, Destroy, Unsure int }
	}
	require.NoError(t, json.Unmarshal([]byte(keyshift(t, whatIf("--applied",
		"storage_nodes=3", "--var", "query_nodes=8", "--format", "json")...).out), &report))
	assert.Equal(t, struct{ Add, Change, Destroy, Unsure int }{5, 0, 0, 0}, report.Summary)

	refused := keyshift(t, whatIf("--var", "storage_nodes=six")...)
	assert.Equal(t, exitError, refused.code)
	assert.Contains(t, refused.err, "a number is required")
	assert.Contains(t, keyshift(t, "whatif", shiftedPlan).err, "needs the sources")
}

func TestAHazardFailsNoGateAndItsPatchCanBeWritten(t *testing.T) {
	plan := testkit.Path("flatten-pairs/unchanged.plan.json")
	dir := folderOf(t, testkit.SourcesOf(t, "flatten-pairs/unchanged.plan.json"))
	got := keyshift(t, "explain", plan, "--source", dir, "--fail-on", "warning")
	assert.Zero(t, got.code)
	assert.Contains(t, got.out, `keyshift fix PLAN --for 'brokers=["red", "green", "blue", "new"]'`)

	assert.Zero(t, keyshift(t, "fix", plan, "--source", dir, "--for", `brokers=["red", "green", "blue", "new"]`, "--write").code)
	assert.Contains(t, testkit.ReadFolder(t, dir)["moved.tf"], "from = aws_ebs_volume.log[0]")
}
