package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/present/render"
	"github.com/keyshift/keyshift/internal/refactor"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

func TestExplainAsText(t *testing.T) {
	got := keyshift(t, "explain", dangerousPlan)
	assert.Equal(t, 0, got.code, "a finding alone is no failure")
	assert.Empty(t, got.err)
	assert.Contains(t, got.out, "Plan: 45 to add, 27 to change, 6 to destroy")
	assert.Contains(t, got.out, "DANGER")
	assert.Contains(t, got.out, "aws_ebs_volume.data[3]: aws_instance.storage[0] -> aws_instance.storage[3]")
	assert.Contains(t, keyshift(t, "explain", harmlessPlan).out, "No findings")
}

func TestExplainAsJSONIsTheReport(t *testing.T) {
	for _, name := range []string{"azure-disks/change.plan.json", "azure-disks/before.tfstate"} {
		var want strings.Builder
		require.NoError(t, render.JSON(&want, refactor.OutlookOf(testkit.Case(t, name)).Report("")))
		assert.Equal(t, ended{out: want.String()}, keyshift(t, "explain", testkit.Path(name), "--format", "json"))
	}
}

func TestExplainReadsStandardInput(t *testing.T) {
	const name = "azure-disks/change.plan.json"
	want := keyshift(t, "explain", testkit.Path(name))
	require.Equal(t, 0, want.code)
	assert.Equal(t, want, keyshiftReading(t, string(testkit.File(t, name)), "explain", "-"))
}

func TestExplainPrintsNoSecret(t *testing.T) {
	for _, format := range []string{"text", "json"} {
		got := keyshift(t, "explain", testkit.Path("secrets/change.plan.json"), "--format", format)
		assert.Equal(t, 0, got.code)
		assert.NotContains(t, got.out+got.err, "CANARY")
	}
}

func TestExplainNamesTheFileThatItCannotUse(t *testing.T) {
	assertFails(t, keyshift(t, "explain", filepath.Join(t.TempDir(), "absent.json")), "absent.json")
	assertFails(t, keyshift(t, "explain", testkit.Path("secrets/before/main.tf"), "--fail-on", "danger"),
		"main.tf: This is Terraform configuration")
	assertFails(t, keyshift(t, "explain", "-"), "standard input: The file is empty")
}

func TestFailOn(t *testing.T) {
	warningPlan := testkit.Path("other-inputs/targeted.plan.json")
	for _, c := range []struct {
		file, threshold string
		want            int
	}{
		{dangerousPlan, "danger", 2}, {dangerousPlan, "warning", 2},
		{warningPlan, "danger", 0}, {warningPlan, "warning", 2},
		{harmlessPlan, "danger", 0}, {harmlessPlan, "warning", 0},
	} {
		got := keyshift(t, "explain", c.file, "--fail-on", c.threshold)
		assert.Equal(t, c.want, got.code, "%s at %s", filepath.Base(c.file), c.threshold)
		assert.Equal(t, keyshift(t, "explain", c.file).out, got.out, "the report is printed all the same")
	}
}

func TestVariablesSetFlagsAndFlagsWin(t *testing.T) {
	t.Setenv("KEYSHIFT_FAIL_ON", "danger")
	assert.Equal(t, 2, keyshift(t, "explain", dangerousPlan).code)
	assert.Equal(t, 0, keyshift(t, "explain", dangerousPlan, "--fail-on", "never").code)

	t.Setenv("KEYSHIFT_MAX_SIZE", "1KiB")
	assertFails(t, keyshift(t, "explain", harmlessPlan), "--max-size")
	assert.Equal(t, 0, keyshift(t, "explain", harmlessPlan, "--max-size", "10MB").code)
}

const rebuiltByAnotherArgument = `resource "terraform_data" "database" {
  count = length(local.tenants)
  input = {
    name   = "${local.tenants[count.index]}-db"
    engine = "postgres"
    size   = 20
  }
  triggers_replace = [local.tenants[count.index]]
}
`

func TestAFindingShowsTheLineThatForcesTheReplacement(t *testing.T) {
	w := testkit.NewWorkspace(t, "tofu")
	w.Write("main.tf", rebuiltByAnotherArgument)
	w.Write("tenants.tf", `locals { tenants = ["ash", "birch", "cedar"] }`)
	w.Apply()
	w.Write("tenants.tf", `locals { tenants = ["birch", "cedar"] }`)
	w.Plan()
	t.Setenv("TF", "tofu")
	assert.Regexp(t, `\n +8 +triggers_replace = `, keyshift(t, "explain", filepath.Join(w.Dir, "tfplan")).out)
}
