package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/present/render"
	"github.com/keyshift/keyshift/internal/testing/testkit"
	"github.com/keyshift/keyshift/server"
	"github.com/keyshift/keyshift/store"
)

// receiver is a server that keeps the requests it gets.
type receiver struct {
	URL   string
	Store *store.Store
	// lose is how many of the next answers are lost, after their requests have been served.
	lose atomic.Int32

	t        *testing.T
	mu       sync.Mutex
	requests []*http.Request
}

func newReceiver(t *testing.T, options server.Options) *receiver {
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "uploads.db"))
	require.NoError(t, err)
	rec, app := &receiver{Store: db, t: t}, server.New(db, options)
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		kept := r.Clone(t.Context())
		r.Body, kept.Body = io.NopCloser(bytes.NewReader(body)), io.NopCloser(bytes.NewReader(body))
		rec.mu.Lock()
		rec.requests = append(rec.requests, kept)
		rec.mu.Unlock()
		if rec.lose.Add(-1) >= 0 {
			app.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		}
		app.ServeHTTP(w, r)
	}))
	t.Cleanup(func() {
		web.Close()
		assert.NoError(t, db.Close())
	})
	rec.URL = web.URL
	return rec
}

func (r *receiver) upload(args ...string) ended {
	return keyshift(r.t, append([]string{"upload", "--server", r.URL}, args...)...)
}

func (r *receiver) received() []*http.Request {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.requests
}

// stored returns the uploads, newest first, without the sets that hold them.
func (r *receiver) stored() []store.Upload {
	uploads, _, err := r.Store.List(r.t.Context(), store.Query{Limit: 100})
	require.NoError(r.t, err)
	return uploads
}

func TestUploadPrintsTheLinkOfWhatExplainSees(t *testing.T) {
	r := newReceiver(t, server.Options{})
	got := keyshiftReading(t, string(testkit.File(t, "volumes-wraparound/change.plan.json")), "upload", "-", "--server", r.URL)
	require.Len(t, r.stored(), 1, got.err)
	id := r.stored()[0].ID
	assert.Equal(t, ended{out: r.URL + "/u/" + id + "\n"}, got)

	var want map[string]any
	require.NoError(t, json.Unmarshal([]byte(keyshift(t, "explain", dangerousPlan, "--format", "json").out), &want))
	want["id"] = id
	assert.Equal(t, want, exchange(t, http.MethodGet, r.URL+"/api/v1/uploads/"+id, "", http.StatusOK))
}

func TestUploadSendsNoSecretAndCompresses(t *testing.T) {
	for _, name := range []string{"secrets/change.plan.json", "secrets/before.tfstate", "secrets/before.state.json"} {
		require.Contains(t, string(testkit.File(t, name)), "CANARY")
		r := newReceiver(t, server.Options{})
		got := r.upload(testkit.Path(name), "--format", "markdown")
		require.Equal(t, 0, got.code, got.err)
		request := r.received()[0]
		sent, size := fileIn(t, request)
		assert.Contains(t, sent, "(hidden#")
		assert.NotContains(t, sent+request.Form.Encode()+got.out, "CANARY", name)
		assert.Less(t, size, len(sent)/2, name)
	}
}

// fileIn returns the file of an upload, and its size as it was sent.
func fileIn(t *testing.T, request *http.Request) (content string, size int) {
	file, header, err := request.FormFile("file")
	require.NoError(t, err)
	unpacked, err := gzip.NewReader(file)
	require.NoError(t, err)
	sent, err := io.ReadAll(unpacked)
	require.NoError(t, err)
	return string(sent), int(header.Size)
}

func TestAStrictUploadSendsNoFreeText(t *testing.T) {
	for flag, leaks := range map[string]bool{"--strict-secrets=false": true, "--strict-secrets": false} {
		r := newReceiver(t, server.Options{})
		got := r.upload(testkit.FaultPath("secrets/raw.tfstate"), flag)
		require.Equal(t, 0, got.code, got.err)
		sent, _ := fileIn(t, r.received()[0])
		assert.Equal(t, leaks, strings.Contains(sent, "LEAK"), flag)
	}
}

func TestALostAnswerMakesNoDuplicate(t *testing.T) {
	for _, files := range [][]string{{dangerousPlan}, {dangerousPlan, harmlessPlan}} {
		r := newReceiver(t, server.Options{})
		r.lose.Store(1)
		got := r.upload(files...)
		require.Equal(t, 0, got.code, got.err)
		assert.Contains(t, got.err, "trying again")
		assert.Len(t, r.received(), 2)
		require.Len(t, r.stored(), len(files))
		assert.Contains(t, []string{r.URL + "/u/" + r.stored()[0].ID + "\n", r.URL + "/s/" + r.stored()[0].Set + "\n"}, got.out)

		r.upload(files...)
		assert.Len(t, r.stored(), 2*len(files), "another run is another upload")
	}
}

func TestUploadGivesUp(t *testing.T) {
	r := newReceiver(t, server.Options{Exposed: true})
	assertFails(t, r.upload(harmlessPlan), "KEYSHIFT_TOKEN")
	assertFails(t, r.upload(harmlessPlan, "--token", "wrong"), "wrong or revoked")
	assertFails(t, r.upload(harmlessPlan, testkit.Path("secrets/before/main.tf")), "not a plan or a state")
	assertFails(t, r.upload(t.TempDir()), "no plan or state was found")
	assert.Len(t, r.received(), 2, "a refusal is not retried, and nothing is sent beside a wrong file")
	r.lose.Store(1)
	assertFails(t, r.upload(harmlessPlan, "--retries", "0"), "check --server")
}

func TestAFolderBecomesOneSetWorstFirst(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, content := range map[string][]byte{
		"a/plan.json": testkit.File(t, "list-removal/append.plan.json"), "b/plan.json": testkit.File(t, "volumes-wraparound/change.plan.json"),
		"a/x.tfvars.json": []byte(`{"password": "CANARY"}`), "a/list.json": []byte(`[1]`), "a/main.tf": nil,
		"b/.terraform/terraform.tfstate": testkit.File(t, "secrets/before.tfstate"),
	} {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o700))
		require.NoError(t, os.WriteFile(name, content, 0o600))
	}
	for _, folders := range [][]string{{"."}, {"a", "b/"}} {
		r := newReceiver(t, server.Options{})
		got := r.upload(append(folders, "--format", "markdown", "--fail-on", "danger")...)
		require.Equal(t, 2, got.code, got.err)
		require.Len(t, r.stored(), 2)
		set := r.stored()[0].Set
		assert.Regexp(t, `(?s)1 of 2 files needs a closer look\]\(`+r.URL+"/s/"+set+`\).*b/plan.json.*a/plan.json`, got.out)
		members := exchange(t, http.MethodGet, r.URL+"/api/v1/sets/"+set, "", http.StatusOK)["uploads"].([]any)
		assert.Equal(t, "b/plan.json", members[0].(map[string]any)["title"])
	}
}

func TestUploadFailsOnAFindingAfterPrinting(t *testing.T) {
	r := newReceiver(t, server.Options{})
	for format, start := range map[string]string{"url": r.URL, "json": `{"id":`, "markdown": render.Marker} {
		got := r.upload(dangerousPlan, "--fail-on", "danger", "--format", format)
		assert.Equal(t, 2, got.code)
		assert.True(t, strings.HasPrefix(got.out, start), got.out)
		assert.Contains(t, got.out, r.stored()[0].ID)
	}
	assert.Equal(t, 0, r.upload(harmlessPlan, "--fail-on", "warning").code)
	assert.Equal(t, 2, r.upload(testkit.Path("other-inputs/targeted.plan.json"), dangerousPlan, "--fail-on", "danger").code,
		"the worst counts, not the first")
}
