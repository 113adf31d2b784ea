package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/present/render"
	"github.com/keyshift/keyshift/internal/testing/testkit"
	"github.com/keyshift/keyshift/server"
)

const workflowBot = "github-actions[bot]"

// eachForge runs a test in a job of GitHub Actions, and in one of GitLab CI.
func eachForge(t *testing.T, test func(t *testing.T, f *mockForge)) {
	t.Run("GitHub", func(t *testing.T) {
		f := newForge(t, workflowBot)
		setVariables(t, f.onGitHub())
		test(t, f)
	})
	t.Run("GitLab", func(t *testing.T) {
		f := newForge(t, "project_42_bot")
		setVariables(t, f.onGitLab())
		test(t, f)
	})
}

func answering(status int) func(http.ResponseWriter, *http.Request) bool {
	return func(w http.ResponseWriter, r *http.Request) bool {
		w.Header().Set("Location", r.URL.Path+"/elsewhere")
		w.WriteHeader(status)
		return true
	}
}

func TestCommentNeedsNoServer(t *testing.T) {
	eachForge(t, func(t *testing.T, f *mockForge) {
		got := keyshift(t, "explain", dangerousPlan, "--comment", "--commit", "aaaaaaa")
		assert.Equal(t, ended{out: keyshift(t, "explain", dangerousPlan).out}, got)
		assert.Contains(t, f.only(), "For commit aaaaaaa.\n")

		for range 2 { // A second run on one commit tells the same.
			keyshift(t, "explain", harmlessPlan, "--comment", "--commit", "bbbbbbb")
			assert.Contains(t, f.only(), "For commit bbbbbbb. Since aaaaaaa:\n- **Resolved:** 6 volumes")
		}
	})
}

func TestAForgeThatRefuses(t *testing.T) {
	eachForge(t, func(t *testing.T, f *mockForge) {
		for status, cure := range map[int]string{
			401: "wrong, expired or revoked", 403: "the token needs", 404: "able to see request 7", 307: "not followed", 503: "run the job again",
		} {
			f.setTrouble(answering(status))
			got := keyshift(t, "explain", dangerousPlan, "--comment")
			assert.Equal(t, 1, got.code, status)
			assert.Contains(t, got.err, cure)
			assert.NotContains(t, got.err, forgeToken)
			assert.Contains(t, got.out, "DANGER", "the report is not lost")
		}
		f.setTrouble(answering(http.StatusForbidden))
		got := keyshift(t, "explain", dangerousPlan, "--comment", "--fail-on", "danger")
		assert.Equal(t, 2, got.code, "the gate wins")
		assert.Contains(t, got.err, "the comment was not written")

		got = keyshift(t, "explain", dangerousPlan, "--comment", "--best-effort")
		assert.Equal(t, 0, got.code)
		assert.Contains(t, got.err, "warning: the comment was not written")
		assert.Empty(t, f.written())
	})
}

func TestAForgeThatHangs(t *testing.T) {
	eachForge(t, func(t *testing.T, f *mockForge) {
		f.setTrouble(func(_ http.ResponseWriter, r *http.Request) bool {
			<-r.Context().Done()
			return true
		})
		got := keyshift(t, "explain", dangerousPlan, "--comment", "--comment-timeout", "100ms")
		assert.Equal(t, 1, got.code)
		assert.Contains(t, got.err, "did not answer within 100ms")
	})
}

func TestALostAnswerMakesNoSecondComment(t *testing.T) {
	eachForge(t, func(t *testing.T, f *mockForge) {
		f.setTrouble(func(w http.ResponseWriter, r *http.Request) bool {
			if r.Method != http.MethodPost || strings.HasSuffix(r.URL.Path, "graphql") {
				return false
			}
			f.write(httptest.NewRecorder(), r)
			w.WriteHeader(http.StatusBadGateway)
			return true
		})
		got := keyshift(t, "explain", dangerousPlan, "--comment")
		assert.Equal(t, 0, got.code, got.err)
		assert.Contains(t, f.only(), "Danger")
	})
}

func TestAServerThatIsDownOrHangsLeavesTheCommentAndTheGate(t *testing.T) {
	hanging := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	}))
	defer hanging.Close()
	f := newForge(t, workflowBot)
	setVariables(t, f.onGitHub()+" KEYSHIFT_RETRIES=0 KEYSHIFT_TIMEOUT=100ms KEYSHIFT_FAIL_ON=danger KEYSHIFT_SERVER="+hanging.URL)

	assertFails(t, keyshift(t, "upload", harmlessPlan, "--comment"), "nothing was uploaded")
	assert.Contains(t, f.only(), "so this has no links")
	assert.Equal(t, 0, keyshift(t, "upload", harmlessPlan, "--comment", "--best-effort").code)
	assert.Equal(t, 2, keyshift(t, "upload", dangerousPlan, "--comment", "--best-effort").code)
	assert.Contains(t, f.only(), "Danger")
	assert.NotContains(t, f.only(), "](")
}

func TestTheCommentIsKnownByItsAccount(t *testing.T) {
	tellsNoAccount := func(w http.ResponseWriter, r *http.Request) bool {
		return (strings.HasSuffix(r.URL.Path, "/user") || strings.HasSuffix(r.URL.Path, "/graphql")) && answering(http.StatusNotFound)(w, r)
	}
	withToken := func(f *mockForge) string {
		return f.onAtlantis() + " ATLANTIS_GH_USER=@Atlantis-CI ATLANTIS_GH_TOKEN=" + forgeToken
	}
	withApp := func(f *mockForge) string {
		home := t.TempDir()
		lines := "https://x-access-token:wrong@other.example\n" + strings.Replace(f.URL, "http://", "https://x-access-token:"+forgeToken+"@", 1)
		require.NoError(t, os.WriteFile(filepath.Join(home, ".git-credentials"), []byte(lines), 0o600))
		return f.onAtlantis() + " HOME=" + home
	}
	onItsGitLab := func(f *mockForge) string {
		return onAtlantis + " PULL_URL=" + f.URL + "/acme/infra/-/merge_requests/7 ATLANTIS_GITLAB_TOKEN=" + forgeToken
	}
	for name, c := range map[string]struct {
		account   string
		variables func(*mockForge) string
		trouble   func(http.ResponseWriter, *http.Request) bool
	}{
		"a person's token":                {"release-manager", (*mockForge).onGitHub, nil},
		"another app's token":             {"deployer[bot]", (*mockForge).onGitHub, nil},
		"a forge that tells no account":   {workflowBot, (*mockForge).onGitHub, tellsNoAccount},
		"Atlantis":                        {"atlantis-ci", withToken, nil},
		"Atlantis, by its user's name":    {"atlantis-ci", withToken, tellsNoAccount},
		"Atlantis as an app":              {"atlantis[bot]", withApp, nil},
		"Atlantis as an app with no name": {"atlantis[bot]", withApp, tellsNoAccount},
		"Atlantis on GitLab":              {"atlantis-ci", onItsGitLab, nil},
	} {
		t.Run(name, func(t *testing.T) {
			f := newForge(t, c.account)
			f.setTrouble(c.trouble)
			setVariables(t, c.variables(f))
			for _, plan := range []string{dangerousPlan, harmlessPlan} {
				got := keyshift(t, "explain", plan, "--comment")
				require.Equal(t, 0, got.code, got.err)
			}
			assert.Contains(t, f.only(), "No findings")
		})
	}
}

func TestEachFolderAndWorkspaceHasItsOwnComment(t *testing.T) {
	f := newForge(t, workflowBot)
	setVariables(t, f.onGitHub())
	root := t.TempDir()
	for _, folder := range []string{".git", "envs/eu west"} {
		require.NoError(t, os.MkdirAll(filepath.Join(root, folder), 0o700))
	}
	for _, job := range [][2]string{{".", ""}, {"envs/eu west", ""}, {"envs/eu west", "prod"}, {".", ""}} {
		t.Chdir(filepath.Join(root, job[0]))
		t.Setenv("TF_WORKSPACE", job[1])
		require.Equal(t, 0, keyshift(t, "explain", harmlessPlan, "--comment").code)
	}
	require.Len(t, f.written(), 3)
	for i, name := range []string{"plan", "envs%2Feu%20west", "envs%2Feu%20west%2Fprod"} {
		assert.True(t, strings.HasPrefix(f.written()[i].body, render.Marker+"\n<!-- name: "+name+" -->\n"), name)
	}
}

func TestCommentOutsideAReview(t *testing.T) {
	got := keyshift(t, "explain", harmlessPlan, "--comment")
	assert.Equal(t, 1, got.code)
	assert.Contains(t, got.err, "not a job of GitHub Actions, GitLab CI or Atlantis")

	f := newForge(t, workflowBot)
	setVariables(t, f.onGitHub()+" GITHUB_TOKEN=")
	got = keyshift(t, "explain", harmlessPlan, "--comment")
	assert.Equal(t, 1, got.code)
	assert.Contains(t, got.err, "GITHUB_TOKEN: ${{ github.token }}")

	t.Setenv("GITHUB_REF", "refs/heads/main")
	got = keyshift(t, "explain", harmlessPlan, "--comment")
	assert.Equal(t, 0, got.code)
	assert.Contains(t, got.err, "nothing to comment on")
	assert.Empty(t, f.written())
}

func TestCommentOnASet(t *testing.T) {
	r, f := newReceiver(t, server.Options{}), newForge(t, workflowBot)
	setVariables(t, f.onGitHub())
	t.Chdir(t.TempDir())
	push := func(commit string, plans map[string]string) {
		folder := t.TempDir()
		for name, plan := range plans {
			require.NoError(t, os.WriteFile(filepath.Join(folder, name), testkit.File(t, plan), 0o600))
		}
		got := r.upload(folder, "--comment", "--commit", commit)
		require.Equal(t, 0, got.code, got.err)
	}
	const shift, quiet = "list-removal/change.plan.json", "list-removal/append.plan.json"
	push("aaaaaaa", map[string]string{"eu.json": shift, "us.json": shift, "za.json": quiet})
	push("bbbbbbb", map[string]string{"eu.json": quiet, "za.json": shift})
	for _, line := range []string{
		"**New:** `za.json`: Removing web01", "**Resolved:** `eu.json`: Removing web01", "**Not checked this time:** `us.json`: Removing web01",
	} {
		assert.Contains(t, f.only(), line)
	}
	push("ccccccc", map[string]string{"eu.json": shift})
	push("ddddddd", map[string]string{"us.json": quiet})
	assert.Contains(t, f.only(), "**Not checked this time:** `eu.json`")
}
