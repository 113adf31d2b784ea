package server_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/testing/testkit"
	"github.com/keyshift/keyshift/server"
)

func TestEveryAnswerHasProtectiveHeaders(t *testing.T) {
	a := start(t, server.Options{})
	id := a.uploadCase(wraparound)
	for _, path := range append(a.tabs(id), "/", "/absent", uploadsAPI, uploadsAPI+"/"+id, uploadsAPI+"/"+id+"/document") {
		header := a.get(path).Header
		policy := header.Get("Content-Security-Policy")
		for _, directive := range []string{"default-src 'none'", "script-src 'self'", "base-uri 'none'", "frame-ancestors 'none'"} {
			assert.Contains(t, policy, directive, path)
		}
		assert.NotRegexp(t, `unsafe|\*|https?:`, policy, path)
		assert.Equal(t, "nosniff", header.Get("X-Content-Type-Options"), path)
		assert.Contains(t, []string{"no-referrer", "same-origin"}, header.Get("Referrer-Policy"), path)
		assert.Contains(t, header.Get("X-Robots-Tag"), "noindex", path)
		assert.Equal(t, "no-store", header.Get("Cache-Control"), path)
	}
}

func TestPagesHoldNothingThatThePolicyForbids(t *testing.T) {
	a := start(t, server.Options{})
	for _, path := range append(a.tabs(a.uploadCase("every-action/change.plan.json")), "/", "/u/example-volumes") {
		page := a.page(path)
		assert.Zero(t, page.Find(`script:not([src]):not([type="application/json"]), style, [style]`).Length(), path)
		assert.Zero(t, page.Find(`[src*="//"], link[href*="//"]`).Length(), path)
	}
}

func TestAssetsAreKeptOnlyUnderTheirVersion(t *testing.T) {
	a := start(t, server.Options{})
	page := a.page("/")
	for link, contentType := range map[string]string{
		page.Find("script[src]").AttrOr("src", ""):           "text/javascript",
		page.Find("link[rel=stylesheet]").AttrOr("href", ""): "text/css",
		page.Find("link[rel=icon]").AttrOr("href", ""):       "image/svg+xml",
	} {
		header := a.get(link).is(http.StatusOK).Header
		assert.Contains(t, header.Get("Content-Type"), contentType)
		assert.Contains(t, header.Get("Cache-Control"), "immutable")
	}
	assert.Equal(t, "no-store", a.get("/static/older/app.css").is(http.StatusOK).Header.Get("Cache-Control"))
}

func TestWritesFromAnotherSiteAreRefused(t *testing.T) {
	a := start(t, server.Options{})
	plan := testkit.File(t, wraparound)
	id := a.upload(plan)
	for _, from := range [][]string{
		{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}, {"Origin", "https://other.example"}, {"Origin", "null"},
	} {
		code, _ := a.do(http.MethodPost, uploadsAPI, plan, from...).is(http.StatusForbidden).problem()
		assert.Equal(t, "forbidden", code)
		a.postForm("/uploads", []field{{"file", "plan.json", plan}}, from...).is(http.StatusForbidden)
		a.do(http.MethodPost, "/u/"+id+"/delete", nil, from...).is(http.StatusForbidden)
		a.do(http.MethodDelete, uploadsAPI+"/"+id, nil, from...).is(http.StatusForbidden)
		a.get("/u/"+id, from...).is(http.StatusOK) // A link in a chat still opens.
	}
	assert.Len(t, a.listed(), 1)

	a.do(http.MethodPost, uploadsAPI, plan, "Sec-Fetch-Site", "same-origin").is(http.StatusCreated)
	a.do(http.MethodPost, uploadsAPI, plan, "Origin", a.URL).is(http.StatusCreated)
}

func TestLogNamesRoutesAndNoID(t *testing.T) {
	a := start(t, server.Options{})
	id := a.uploadCase(wraparound)
	for _, path := range append(a.tabs(id), uploadsAPI+"/"+id, "/u/"+id+"/absent", "/u/"+id+"?page=x", "/compare?before="+id+"&after="+id) {
		a.get(path)
	}
	require.NoError(t, a.Store.Close())
	a.get("/u/" + id).is(http.StatusInternalServerError)
	a.restart()
	assert.Contains(t, a.logged(), "/u/{id}/attachments")
	assert.NotContains(t, a.logged(), id)
}
