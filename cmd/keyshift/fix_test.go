package main

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/testing/testkit"
)

var shiftedPlan = testkit.Path("silent-shift/change.plan.json")

// folderOf writes some files to a new folder.
func folderOf(t *testing.T, files testkit.Files) string {
	dir := t.TempDir()
	for name, text := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o640))
	}
	return dir
}

func TestFixPrintsTheVerdictTheDiffAndTheSteps(t *testing.T) {
	files := testkit.SourcesOf(t, "silent-shift/change.plan.json")
	dir := folderOf(t, files)
	got := keyshift(t, "fix", shiftedPlan, "--source", dir)
	assert.Zero(t, got.code)
	assert.Regexp(t, `Key by shard +0 to add, 0 to change, 3 to destroy  RECOMMENDED`, got.out)
	assert.Contains(t, got.out, "\n+  for_each    = toset(var.shards)\n")
	assert.Contains(t, got.out, "Apply only if it says 0 to add, 0 to change, 3 to destroy.")

	var report struct {
		Patch, Script string
		Outcome       struct {
			Destroy  int
			DataLost []string `json:"data_lost"`
		}
	}
	require.NoError(t, json.Unmarshal([]byte(keyshift(t, "fix", shiftedPlan, "--source", dir, "--format", "json").out), &report))
	assert.Equal(t, []string{"aws_ebs_volume.db[1]"}, report.Outcome.DataLost)
	assert.Equal(t, report.Patch, keyshift(t, "fix", shiftedPlan, "--source", dir, "--format", "patch").out)
	assert.Equal(t, report.Patch,
		keyshift(t, "refactor", shiftedPlan, "--source", dir, "--resource", "aws_instance.db", "--format", "patch").out)
	assert.Equal(t, files, testkit.ReadFolder(t, dir), "nothing is written unasked")

	git := testkit.NewWorkspace(t, "git")
	git.Lay(dir)
	git.Write("keyshift.patch", report.Patch)
	git.Run("apply", "keyshift.patch")
	assert.Zero(t, keyshift(t, "fix", shiftedPlan, "--source", dir, "--write").code)
	for name, text := range testkit.ReadFolder(t, dir) {
		assert.Equal(t, testkit.ReadFolder(t, git.Dir)[name], text, name)
	}
	info, err := os.Stat(filepath.Join(dir, "main.tf"))
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o640), info.Mode())

	assertFails(t, keyshift(t, "fix", shiftedPlan, "--source", dir, "--write"), "was not made from these sources")
	assertFails(t, keyshift(t, "fix", shiftedPlan), "fix needs the sources")
}

func TestWithNothingToFixNothingIsWritten(t *testing.T) {
	files := testkit.SourcesOf(t, "list-removal/append.plan.json")
	dir := folderOf(t, files)
	got := keyshift(t, "fix", harmlessPlan, "--source", dir, "--write")
	assert.Equal(t, ended{0, "There is nothing to fix: this plan has no findings.\n", ""}, got)
	assert.Empty(t, keyshift(t, "fix", harmlessPlan, "--source", dir, "--format", "patch").out)
	assert.Equal(t, files, testkit.ReadFolder(t, dir))
}

func TestWriteRefusesWhatDiffersFromThePlan(t *testing.T) {
	files := testkit.SourcesOf(t, "silent-shift/change.plan.json").Replace(t, "main.tf", "r5.large", "r5.xlarge")
	dir := folderOf(t, files)
	assertFails(t, keyshift(t, "fix", shiftedPlan, "--source", dir, "--write"), "main.tf:8 may have changed since the plan")
	assert.Equal(t, files, testkit.ReadFolder(t, dir))

	for name, change := range map[string]func(dir string) error{
		"main.tf is not as it was":  func(dir string) error { return os.WriteFile(filepath.Join(dir, "main.tf"), []byte("# gone"), 0o600) },
		"later.tf is not as it was": func(dir string) error { return os.WriteFile(filepath.Join(dir, "later.tf"), []byte("# new"), 0o600) },
		"moved.tf is not as it was": func(dir string) error { return os.Mkdir(filepath.Join(dir, "moved.tf"), 0o700) },
		"main.tf is a link": func(dir string) error {
			outside := filepath.Join(t.TempDir(), "main.tf")
			return errors.Join(os.Rename(filepath.Join(dir, "main.tf"), outside), os.Symlink(outside, filepath.Join(dir, "main.tf")))
		},
	} {
		files := testkit.SourcesOf(t, "flatten-pairs/change.plan.json")
		files["tfplan"] = string(testkit.File(t, "flatten-pairs/change.tfplan"))
		dir := folderOf(t, files)
		require.NoError(t, change(dir))
		before := testkit.ReadFolder(t, dir)
		assertFails(t, keyshift(t, "fix", testkit.Path("flatten-pairs/change.plan.json"),
			"--source", filepath.Join(dir, "tfplan"), "--write"), name)
		assert.Equal(t, before, testkit.ReadFolder(t, dir))
	}
}

const withSecrets = `variable "names" {}

resource "terraform_data" "server" {
  # The password is CANARY-in-a-comment, ask caf\xe9.
  count = length(var.names)
  triggers_replace = { name = var.names[count.index] }
  input = { password = "CANARY-9f8e7d6c5b4a", user = var.names[count.index] }
}
`

func TestSecretsAreNeverShownAndAlwaysKept(t *testing.T) {
	w := testkit.NewWorkspace(t, "tofu")
	code := strings.Replace(withSecrets, `\xe9`, "\xe9", 1)
	w.Write("modules/app/main.tf", code)
	w.Write("envs/prod/main.tf", "variable \"names\" {}\n\nmodule \"app\" {\n  source = \"../../modules/app\"\n  names  = var.names\n}\n")
	w.Write("envs/prod/terraform.tfvars", `names = ["ash", "birch", "cedar"]`)
	repository := w.Dir
	w.Dir = filepath.Join(repository, "envs", "prod")
	w.Apply()
	w.Write("terraform.tfvars", `names = ["birch", "cedar"]`)
	w.Plan()
	t.Setenv("TF", "tofu")
	saved := filepath.Join(w.Dir, "tfplan")

	assert.Contains(t, keyshift(t, "fix", saved, "--write").out, "add --source ../.. to the command")
	assertFails(t, keyshift(t, "fix", saved, "--source", repository, "--format", "patch"), "modules/app/main.tf:7, which has a secret")
	got := keyshift(t, "fix", saved, "--source", repository, "--write")
	require.Zero(t, got.code, got.err)
	assert.NotContains(t, got.out+got.err, "CANARY")
	want := strings.NewReplacer("count = length", "for_each = toset", "var.names[count.index]", "each.key").Replace(code)
	assert.Equal(t, want, testkit.ReadFolder(t, repository)["modules/app/main.tf"])
	assert.Contains(t, w.Try("plan", "-no-color"), "0 to add, 0 to change, 1 to destroy")
}
