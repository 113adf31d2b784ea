package testkit

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// Workspace is a scratch folder in which real OpenTofu or Terraform runs. With
// terraform_data alone it needs no provider and no network.
type Workspace struct {
	Dir     string
	Program string
	Env     []string
	t       testing.TB
}

// cliConfig keeps the developer's own settings out of the workspace.
const cliConfig = "test.tfrc"

// NewWorkspace returns an empty workspace for the first of the programs that is installed.
func NewWorkspace(t testing.TB, programs ...string) *Workspace {
	t.Helper()
	w := &Workspace{Dir: t.TempDir(), Program: Program(t, programs...), t: t}
	w.Env = append(os.Environ(), "CHECKPOINT_DISABLE=1", "TF_IN_AUTOMATION=1", "TF_INPUT=0",
		"TF_CLI_CONFIG_FILE="+filepath.Join(w.Dir, cliConfig))
	w.Write(cliConfig, "")
	return w
}

// Write creates or replaces a file.
func (w *Workspace) Write(name, content string) {
	w.t.Helper()
	path := filepath.Join(w.Dir, name)
	require.NoError(w.t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(w.t, os.WriteFile(path, []byte(content), 0o600))
}

// Run runs the program, which must succeed, and returns its standard output.
func (w *Workspace) Run(args ...string) []byte {
	w.t.Helper()
	return w.Exec(w.Program, args...)
}

// Try runs the program, which may fail, and returns all that it printed.
func (w *Workspace) Try(args ...string) string {
	cmd := exec.CommandContext(w.t.Context(), w.Program, args...)
	cmd.Dir, cmd.Env = w.Dir, w.Env
	out, _ := cmd.CombinedOutput()
	return string(out)
}

// Exec is Run for any program.
func (w *Workspace) Exec(program string, args ...string) []byte {
	w.t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(w.t.Context(), program, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = w.Dir, w.Env, &stderr
	out, err := cmd.Output()
	require.NoError(w.t, err, "%s %v:\n%s\n%s", filepath.Base(program), args, out, &stderr)
	return out
}

// Apply installs the modules, applies the configuration, and returns the state as `show -json` gives it.
func (w *Workspace) Apply() []byte {
	w.t.Helper()
	w.Run("get")
	w.Run("apply", "-auto-approve", "-no-color")
	return w.Run("show", "-json")
}

// Plan returns the JSON of a new plan.
func (w *Workspace) Plan(options ...string) []byte {
	w.t.Helper()
	w.Run(append([]string{"plan", "-out=tfplan", "-no-color"}, options...)...)
	return w.Run("show", "-json", "tfplan")
}

// Saved returns the saved plan that Plan wrote last.
func (w *Workspace) Saved() []byte {
	w.t.Helper()
	content, err := os.ReadFile(filepath.Join(w.Dir, "tfplan"))
	require.NoError(w.t, err)
	return content
}
