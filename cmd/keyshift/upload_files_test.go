package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/testing/testkit"
	"github.com/keyshift/keyshift/server"
)

// folderWithAPlanAnd writes a folder that has a harmless plan in dev, beside some other files.
func folderWithAPlanAnd(t *testing.T, files testkit.Files) string {
	root := t.TempDir()
	files["dev/plan.json"] = "\ufeff" + string(testkit.File(t, "list-removal/append.plan.json"))
	for name, content := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(root, name), []byte(content), 0o600))
	}
	return root
}

func TestAStateDoesNotStandForTheSavedPlanBesideIt(t *testing.T) {
	r := newReceiver(t, server.Options{})
	root := folderWithAPlanAnd(t, testkit.Files{
		"prod/tfplan":            string(testkit.File(t, "other-inputs/binary.tfplan")),
		"prod/terraform.tfstate": string(testkit.File(t, "secrets/before.tfstate")),
	})
	assertFails(t, r.upload(root, "--fail-on-data-loss"), "prod/tfplan")
}

func TestUnrelatedFilesFailNoGate(t *testing.T) {
	r := newReceiver(t, server.Options{})
	got := r.upload("--fail-on-data-loss", folderWithAPlanAnd(t, testkit.Files{
		"package.json": "\ufeff{}", ".vscode/settings.json": "{ // A comment\n}", "policy.json": `{"a": ${b}}`, "terraform.tfstate": "",
	}))
	require.Len(t, r.stored(), 1, got.err)
	assert.Equal(t, ended{out: r.URL + "/u/" + r.stored()[0].ID + "\n"}, got)
}

func TestTheLinkAndTheMarkdownNameWhatWasLeftOut(t *testing.T) {
	r := newReceiver(t, server.Options{})
	root := folderWithAPlanAnd(t, testkit.Files{"prod/plan.json": "Error: CANARY", "test/plan.txt": "No changes."})
	got := r.upload(root, "--fail-on", "danger")
	require.Equal(t, 0, got.code, got.err)
	markdown := r.upload(root, "--format", "markdown").out
	for _, told := range []string{got.err, download(t, strings.TrimSpace(got.out)), markdown} {
		assert.Regexp(t, `(?s)2 files.*prod/plan.json.*test/plan.txt`, told)
		assert.NotContains(t, told, "CANARY")
	}
}

func TestAPlanThatIsCutOffFailsWithOrWithoutAGate(t *testing.T) {
	r := newReceiver(t, server.Options{})
	root := folderWithAPlanAnd(t, testkit.Files{"prod/plan.json": `{"format_version":"1.2","resource_changes":[`})
	for _, flag := range []string{"--fail-on=never", "--fail-on=danger", "--fail-on-data-loss"} {
		assertFails(t, r.upload(root, flag), "cut off")
	}
	assert.Empty(t, r.stored())
}
