package moved_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/engine/moved"
)

var awkward = moved.Command{
	"state", `a["say \"hi\""]`, `ends\`, `b["x\\"]`, "it's", "$(touch ran)", "`touch ran`",
	"$HOME", "two words", "line\nbreak", "日本語😀", "‘; touch ran; ’", "*", "-x", "",
}

// runWithStub runs a script with a stand-in for Terraform, which notes its arguments and fails on "fail".
func runWithStub(t *testing.T, shell moved.Shell, commands ...moved.Command) (arguments []string, dir string, err error) {
	command := map[moved.Shell][]string{moved.Sh: {"sh", "script.sh"}, moved.PowerShell: {"pwsh", "-NoProfile", "-File", "script.ps1"}}[shell]
	if _, err := exec.LookPath(command[0]); err != nil {
		t.Skipf("%s is not on PATH", command[0])
	}
	dir = t.TempDir()
	stub := filepath.Join(dir, "stub")
	require.NoError(t, os.WriteFile(stub, []byte("#!/bin/sh\nprintf '%s\\0' \"$@\" >> calls\necho '{}'\n[ \"$1\" != fail ]\n"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(dir, command[len(command)-1]), []byte(moved.Script(shell, "terraform", commands)), 0o600))
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "TF="+stub, "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off")
	out, err := cmd.CombinedOutput()
	calls, readErr := os.ReadFile(filepath.Join(dir, "calls"))
	require.NoError(t, readErr, "%s", out)
	return strings.Split(strings.TrimSuffix(string(calls), "\x00"), "\x00"), dir, err
}

func TestScriptsBackUpAndThenPassTextAsItIs(t *testing.T) {
	for _, shell := range []moved.Shell{moved.Sh, moved.PowerShell} {
		t.Run(string(shell), func(t *testing.T) {
			arguments, dir, err := runWithStub(t, shell, awkward, moved.Command{"fail"}, moved.Command{"unreached"})
			assert.Error(t, err, "it stops at the first failure")
			assert.Equal(t, append(append([]string{"state", "pull"}, awkward...), "fail"), arguments)
			assert.NoFileExists(t, filepath.Join(dir, "ran"))
			backups, err := filepath.Glob(filepath.Join(dir, "backup-*.tfstate"))
			require.NoError(t, err)
			assert.Len(t, backups, 1)
		})
	}
}

func TestPowerShellScriptsAreASCII(t *testing.T) {
	script := moved.Script(moved.PowerShell, "terraform", []moved.Command{awkward})
	assert.Contains(t, script, `'it''s'`)
	assert.Equal(t, -1, strings.IndexFunc(script, func(r rune) bool { return r > '~' }))
}
