package server_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/server"
)

func TestErrorsAreJSONForScripts(t *testing.T) {
	a := start(t, server.Options{})
	for _, got := range []answer{a.get(uploadsAPI + "/absent"), a.get("/api/v1/absent"), a.get("/u/absent", "Accept", "application/json")} {
		code, _ := got.is(http.StatusNotFound).problem()
		assert.Equal(t, "not_found", code)
	}
	code, _ := a.do(http.MethodPut, uploadsAPI, nil).is(http.StatusMethodNotAllowed).problem()
	assert.Equal(t, "method_not_allowed", code)
}

func TestErrorsArePagesForPeople(t *testing.T) {
	a := start(t, server.Options{})
	for _, path := range []string{"/absent", "/u/absent", "/u/absent/attachments", "/static/1/absent.js"} {
		page := a.get(path).is(http.StatusNotFound).document()
		assert.Equal(t, "Not Found", page.Find("h1").Text())
		assert.Contains(t, attributes(page.Find("main a"), "href"), "/")
	}
}

func TestCauseOfAFailureGoesOnlyToTheLog(t *testing.T) {
	const cause = "database is closed"
	a := start(t, server.Options{})
	assert.Equal(t, "ok", strings.TrimSpace(a.get("/healthz").is(http.StatusOK).Body))
	require.NoError(t, a.Store.Close())

	a.get("/healthz").is(http.StatusInternalServerError)
	code, message := a.get(uploadsAPI).is(http.StatusInternalServerError).problem()
	assert.Equal(t, "internal", code)
	assert.NotContains(t, message, cause)
	assert.Contains(t, a.logged(), cause)
}
