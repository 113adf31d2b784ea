package main

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// greeting starts a server, stops it once it serves, and returns what it printed.
func greeting(t *testing.T, args ...string) string {
	t.Helper()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	out := &greeter{t: t, interrupt: interrupt}
	require.Equal(t, 0, run(ctx, append([]string{"serve", "--addr", anyPort}, args...), &console{out: out, err: t.Output()}))
	return out.String()
}

// greeter collects a server's output, and interrupts the server when it first answers.
type greeter struct {
	strings.Builder
	t         *testing.T
	interrupt func()
}

func (g *greeter) Write(p []byte) (int, error) {
	if address := regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(string(p)); address != "" {
		go func() {
			keyshift(g.t, "health", "--addr", address)
			g.interrupt()
		}()
	}
	return g.Builder.Write(p)
}

func TestFirstAdminTokenIsPrintedOnce(t *testing.T) {
	t.Setenv("KEYSHIFT_DB", filepath.Join(t.TempDir(), "uploads.db"))
	assert.NotContains(t, greeting(t), "ks_", "the loopback mode needs none")
	require.Equal(t, 0, keyshift(t, "token", "create", "ci", "--upload-only").code)
	assert.Regexp(t, `(?m)^ks_[0-9a-f]{64}$`, greeting(t, "--private"))
	assert.NotContains(t, greeting(t, "--private"), "ks_")
	require.Equal(t, 0, keyshift(t, "token", "revoke", "admin").code)
	assert.NotContains(t, greeting(t, "--private"), "ks_")
}

func TestTokenCommandsActOnARunningServer(t *testing.T) {
	t.Setenv("KEYSHIFT_DB", filepath.Join(t.TempDir(), "uploads.db"))
	url, _ := serving(t, "serve", "--addr", anyPort, "--private")
	lists := func(token string) int {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url+"/api/v1/uploads", nil)
		require.NoError(t, err)
		request.Header.Set("Authorization", "Bearer "+token)
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		return response.StatusCode
	}
	require.Equal(t, http.StatusUnauthorized, lists("wrong"))
	full := strings.TrimSpace(keyshift(t, "token", "create", "ana").out)
	limited := strings.TrimSpace(keyshift(t, "token", "create", "ana", "--upload-only").out)
	assert.Equal(t, http.StatusOK, lists(full))
	assert.Equal(t, http.StatusForbidden, lists(limited))

	assertFails(t, keyshift(t, "token", "revoke", "ana"), "2 tokens")
	assertFails(t, keyshift(t, "token", "create", " "), "name")
	assert.Equal(t, "Revoked token 2 (ana).\n", keyshift(t, "token", "revoke", "2").out)
	assert.Equal(t, http.StatusUnauthorized, lists(full))
	list := keyshift(t, "token", "list").out
	assert.Regexp(t, `1 +admin +everything.*\n2 +ana +nothing \(revoked\).*\n3 +ana +uploading`, list)
	assert.NotContains(t, list, "ks_")
}

func TestMistypedDatabaseIsNotCreated(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("KEYSHIFT_DB", filepath.Join(folder, "absent.db"))
	assertFails(t, keyshift(t, "token", "list"), "--db")
	assertFails(t, keyshift(t, "token", "revoke", "1"), "--db")
	assertFails(t, keyshift(t, "backup", filepath.Join(folder, "copy.db")), "--db")
	left, err := os.ReadDir(folder)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestBackupOverwritesNothing(t *testing.T) {
	db := filepath.Join(t.TempDir(), "uploads.db")
	t.Setenv("KEYSHIFT_DB", db)
	require.Equal(t, 0, keyshift(t, "token", "create", "ana").code)
	assertFails(t, keyshift(t, "backup", db), "exists already")
	require.Equal(t, 0, keyshift(t, "backup", db+".copy").code)
	assert.Contains(t, keyshift(t, "token", "list", "--db", db+".copy").out, "ana")
}

func TestHalfSetUpServerDoesNotStart(t *testing.T) {
	t.Setenv("KEYSHIFT_DB", filepath.Join(t.TempDir(), "uploads.db"))
	t.Setenv("KEYSHIFT_ADDR", anyPort)
	for flags, reason := range map[string]string{
		"--oidc-domains example.com": "--oidc-issuer",
		"--oidc-issuer http://127.0.0.1 --oidc-client-id x --base-url http://127.0.0.1": "everyone",
		"--base-url example.com": "--base-url",
		"--retention soon":       "30d",
	} {
		assertFails(t, keyshift(t, strings.Fields("serve "+flags)...), reason)
	}
}

func TestVersionNamesTheProgram(t *testing.T) {
	assert.Regexp(t, `^keyshift \S* \(go`, keyshift(t, "version").out)
}
