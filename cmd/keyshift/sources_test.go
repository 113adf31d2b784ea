package main

import (
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/testing/testkit"
	"github.com/keyshift/keyshift/server"
)

var (
	placementPlan  = testkit.Path("placement-table/change.plan.json")
	placementSaved = testkit.Path("placement-table/change.tfplan")
)

func TestExplainTakesAFolderOrASavedPlanAsSources(t *testing.T) {
	for _, source := range []string{testkit.Path("placement-table/before"), placementSaved} {
		got := keyshift(t, "explain", placementPlan, "--source", source)
		assert.Contains(t, got.out, "The sources match this plan")
		assert.Contains(t, got.out, "At main.tf:29: local.host_ids[var.disks[count.index].host] takes the node from var.disks")
		assert.Contains(t, got.out, "aws_instance.host[0] -> aws_instance.host[3]\n")
	}
	assert.Contains(t, keyshift(t, "explain", placementPlan).out, "With the sources, Keyshift would work out exactly where 2 objects go")
	assertFails(t, keyshift(t, "explain", placementPlan, "--source", "absent"), "--source")
	assertFails(t, keyshift(t, "explain", placementPlan, "--source", testkit.Path("placement-table/before/main.tf")), "name its folder")
}

func TestASavedPlanIsReadByTheProgramThatMadeIt(t *testing.T) {
	for _, program := range []string{"terraform", "tofu"} {
		t.Run(program, func(t *testing.T) {
			w := testkit.NewWorkspace(t, program)
			w.Write("main.tf", `resource "terraform_data" "a" {}`)
			w.Plan()
			saved := filepath.Join(w.Dir, "tfplan")
			assert.Contains(t, keyshift(t, "explain", saved).out, "The sources match this plan: 1 file")
			t.Setenv("TF", "no-such-program")
			assertFails(t, keyshift(t, "explain", saved), "no-such-program is not installed")
		})
	}
}

func TestUploadSendsSourcesOnlyWhenAskedAndRedacted(t *testing.T) {
	r := newReceiver(t, server.Options{})
	plan := testkit.Path("secrets/change.plan.json")
	require.Zero(t, r.upload(plan).code)
	require.Zero(t, r.upload(plan, "--source", testkit.Path("secrets/before")).code)
	for i, request := range r.received() {
		file, _, err := request.FormFile("file")
		require.NoError(t, err)
		unpacked, err := gzip.NewReader(file)
		require.NoError(t, err)
		sent, err := io.ReadAll(unpacked)
		require.NoError(t, err)
		assert.NotContains(t, string(sent), "CANARY")
		assert.Equal(t, i == 1, strings.Contains(string(sent), "child/main.tf"))
	}
}

func TestOpenStartsAServerOrUsesTheOneThatRuns(t *testing.T) {
	stranger := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "/healthz", r.URL.Path, "another program gets no plan")
	}))
	defer stranger.Close()
	open := []string{
		"open", placementPlan, "--source", placementSaved, "--no-browser", "--db", filepath.Join(t.TempDir(), "keyshift.db"), "--addr",
	}
	url, stop := serving(t, append(open, strings.TrimPrefix(stranger.URL, "http://"))...)
	assert.NotEqual(t, stranger.URL, url)

	second := keyshift(t, append(open, strings.TrimPrefix(url, "http://"))...)
	require.Zero(t, second.code, second.err)
	report := exchange(t, http.MethodGet, strings.Replace(strings.TrimSpace(second.out), "/u/", "/api/v1/uploads/", 1), "", http.StatusOK)
	assert.NotNil(t, report["sources"])
	assert.Len(t, exchange(t, http.MethodGet, url+"/api/v1/uploads", "", http.StatusOK)["uploads"], 2)
	assert.Zero(t, stop())
	assertFails(t, keyshift(t, append(open, "example.com:80")...), "must be on this machine")
}
