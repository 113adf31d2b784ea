package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/testing/testkit"
)

const quietPlan = "list-removal/append.plan.json"

// writeFolder writes files into a new folder named "envs", and returns its path.
func writeFolder(t *testing.T, files testkit.Files) string {
	root := filepath.Join(t.TempDir(), "envs")
	for name, content := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(root, name), []byte(content), 0o600))
	}
	return root
}

func (b *tab) chooseFolder(path string) {
	b.t.Helper()
	run(b, chromedp.SetUploadFiles(chromedp.CSS("input[webkitdirectory]"), []string{path}))
}

// sendFolder gives the home page a folder, and waits for the next page or for a refusal.
func (b *tab) sendFolder(send func(*tab, string), files testkit.Files) {
	b.t.Helper()
	b.open("/")
	send(b, writeFolder(b.t, files))
	b.until("location.pathname !== '/' || document.querySelector('.problem').checkVisibility()")
}

var waysToSendAFolder = map[string]func(*tab, string){
	"chosen":  (*tab).chooseFolder,
	"dropped": func(b *tab, path string) { b.dropPaths(path) },
}

// uploadIncompleteSet sends a folder of which two plans can be read and two cannot, and returns the path of its set.
func (b *tab) uploadIncompleteSet(send func(*tab, string)) string {
	b.t.Helper()
	b.sendFolder(send, testkit.Files{
		"dev/plan.json":      string(testkit.File(b.t, quietPlan)),
		"dev/tfplan":         string(testkit.File(b.t, "other-inputs/binary.tfplan")),
		"test/shown.out":     string(testkit.File(b.t, azure)),
		"prod/plan.json":     "Error: Failed to load plugin schemas with the token CANARY\n",
		"staging/tfplan.out": string(testkit.File(b.t, "other-inputs/binary.tfplan")),
	})
	return b.path()
}

func TestASetNamesWhatItsFolderLeftOut(t *testing.T) {
	for name, send := range waysToSendAFolder {
		t.Run(name, func(t *testing.T) {
			b := newTab(t)
			require.Regexp(t, "^/s/", b.uploadIncompleteSet(send))
			assert.Equal(t, "envs: dev and test", b.text("h1"))
			assert.Contains(t, b.text("header"), "Incomplete")
			assert.Regexp(t, `(?s)2 files .*envs/prod/plan.json.*not JSON.*envs/staging/tfplan.out.*saved plan`, b.text(".left-out"))
			assert.NotContains(t, b.text("main"), "CANARY")
			b.open("/")
			assert.Regexp(t, `(?s)Incomplete.*envs/prod/plan.json and envs/staging/tfplan.out`, b.text(".uploads"))
		})
	}
}

func TestAFoldersOtherFilesArePassedOver(t *testing.T) {
	for name, send := range waysToSendAFolder {
		t.Run(name, func(t *testing.T) {
			b := newTab(t)
			b.sendFolder(send, testkit.Files{
				"plan.json":             string(testkit.File(t, quietPlan)),
				".vscode/settings.json": "{\n  // Format on save\n  \"editor.formatOnSave\": true\n}\n",
				"policy.json":           `{"Statement": ${statements}}`,
				"terraform.tfstate":     "",
			})
			require.Regexp(t, "^/u/", b.path(), b.text("main"))
			assert.Equal(t, "envs/plan.json", b.text("h1"))
		})
	}
}

func TestAFoldersPrivateFilesAreNotSent(t *testing.T) {
	b := newTab(t)
	b.open("/")
	eval[chromedp.Void](b, "void (XMLHttpRequest.prototype.send = body => (window.sent = [...body.values()].flatMap(v => v.name ?? [])))")
	b.chooseFolder(writeFolder(t, testkit.Files{
		"plan.json": "{}", "main.tf": "", ".env": "TOKEN=1", "id_rsa": "key", "prod.tfvars": "a = 1", "prod.tfvars.json": "{}",
		"terraform.tfstate.backup": `{"version": 4}`, ".terraform/terraform.tfstate": "{}", "node_modules/a/plan.json": "{}",
	}))
	b.until("window.sent")
	assert.Equal(t, []string{"envs/main.tf", "envs/plan.json"}, eval[[]string](b, "window.sent"))
}
