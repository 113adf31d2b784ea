package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/present/render"
)

const forgeToken = "the-forge-token"

// mockForge is the comment API of one review, at the paths of GitHub Enterprise Server and at GitLab's.
type mockForge struct {
	URL string
	t   *testing.T

	mu       sync.Mutex
	account  string // of forgeToken
	comments []forgeComment
	// trouble sees each request first, and reports whether it has answered.
	trouble func(w http.ResponseWriter, r *http.Request) bool
}

type forgeComment struct{ author, body string }

// newForge starts with more than a page of comments that others have pasted from Keyshift's.
func newForge(t *testing.T, account string) *mockForge {
	f := &mockForge{t: t, account: account}
	for _, author := range []string{"someone", "other-app[bot]"} {
		f.comments = append(f.comments, slices.Repeat([]forgeComment{{author, render.Signature("plan") + "\nPasted"}}, 60)...)
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /api/v3/user", f.user)
	mux.HandleFunc("POST /api/graphql", func(w http.ResponseWriter, _ *http.Request) {
		f.answer(w, map[string]any{"data": map[string]any{"viewer": map[string]string{"login": f.account}}})
	})
	mux.HandleFunc("GET /api/v3/repos/acme/infra/issues/7/comments", f.list)
	mux.HandleFunc("POST /api/v3/repos/acme/infra/issues/7/comments", f.write)
	mux.HandleFunc("PATCH /api/v3/repos/acme/infra/issues/comments/{id}", f.write)
	mux.HandleFunc("GET /api/v4/user", f.user)
	mux.HandleFunc("GET /api/v4/projects/{project}/merge_requests/7/notes", f.list)
	mux.HandleFunc("POST /api/v4/projects/{project}/merge_requests/7/notes", f.write)
	mux.HandleFunc("PUT /api/v4/projects/{project}/merge_requests/7/notes/{id}", f.write)
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.mu.Lock()
		defer f.mu.Unlock()
		switch {
		case f.trouble != nil && f.trouble(w, r):
		case r.Header.Get("Authorization") != "Bearer "+forgeToken && r.Header.Get("Private-Token") != forgeToken:
			w.WriteHeader(http.StatusUnauthorized)
		default:
			mux.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(web.Close)
	f.URL = web.URL
	return f
}

func (f *mockForge) answer(w http.ResponseWriter, v any) {
	w.Header().Set("Content-Type", "application/json")
	assert.NoError(f.t, json.NewEncoder(w).Encode(v))
}

// user refuses an app's token, as GitHub does.
func (f *mockForge) user(w http.ResponseWriter, _ *http.Request) {
	if strings.HasSuffix(f.account, "[bot]") {
		w.WriteHeader(http.StatusForbidden)
		return
	}
	f.answer(w, map[string]string{"login": f.account, "username": f.account})
}

func (f *mockForge) shown(id int) any {
	c := f.comments[id]
	return map[string]any{
		"id": id, "body": c.body, "user": map[string]string{"login": c.author}, "author": map[string]string{"username": c.author},
	}
}

func (f *mockForge) list(w http.ResponseWriter, r *http.Request) {
	assert.Contains(f.t, []string{"", "42", "acme/infra"}, r.PathValue("project"))
	page, _ := strconv.Atoi(r.FormValue("page"))
	if page*100 < len(f.comments) {
		w.Header().Set("Link", fmt.Sprintf(`<%s%s?page=%d>; rel="next"`, f.URL, r.URL.Path, page+1))
		w.Header().Set("X-Next-Page", strconv.Itoa(page+1))
	}
	all := []any{}
	for id := (page - 1) * 100; id < min(page*100, len(f.comments)); id++ {
		all = append(all, f.shown(id))
	}
	f.answer(w, all)
}

func (f *mockForge) write(w http.ResponseWriter, r *http.Request) {
	var sent struct{ Body string }
	assert.NoError(f.t, json.NewDecoder(r.Body).Decode(&sent))
	assert.LessOrEqual(f.t, len(sent.Body), render.CommentLimit)
	id, err := strconv.Atoi(r.PathValue("id"))
	if err != nil {
		id = len(f.comments)
		f.comments = append(f.comments, forgeComment{author: f.account})
	}
	f.comments[id].body = sent.Body
	f.answer(w, f.shown(id))
}

func (f *mockForge) setTrouble(trouble func(w http.ResponseWriter, r *http.Request) bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.trouble = trouble
}

// written returns the comments that a pipeline made or changed.
func (f *mockForge) written() []forgeComment {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(f.comments), func(c forgeComment) bool { return strings.HasSuffix(c.body, "\nPasted") })
}

// only returns the text of the one comment that a pipeline keeps.
func (f *mockForge) only() string {
	f.t.Helper()
	require.Len(f.t, f.written(), 1)
	require.Equal(f.t, f.account, f.written()[0].author)
	return f.written()[0].body
}

// These return the variables of a job whose review is on this forge.

func (f *mockForge) onGitHub() string {
	return onGitHub + " GITHUB_API_URL=" + f.URL + "/api/v3 GITHUB_RUN_ID=99 GITHUB_TOKEN=" + forgeToken
}

func (f *mockForge) onGitLab() string {
	return onGitLab + " CI_API_V4_URL=" + f.URL + "/api/v4 GITLAB_TOKEN=" + forgeToken
}

func (f *mockForge) onAtlantis() string {
	return onAtlantis + " PULL_URL=" + f.URL + "/acme/infra/pull/7"
}
