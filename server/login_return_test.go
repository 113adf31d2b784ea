package server_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/server"
)

var asBrowser = []string{"Accept", "text/html,application/xhtml+xml,*/*;q=0.8"}

// endedSession returns the header of a session that has run out.
func (a *app) endedSession() []string {
	session := a.signIn(a.token(false))
	later := a.Store.Now().Add(12*time.Hour + time.Second)
	a.Store.Now = func() time.Time { return later }
	return session
}

func TestCookieOutlastsItsSession(t *testing.T) {
	a := start(t, server.Options{Exposed: true})
	cookie, err := http.ParseSetCookie(a.postLogin(a.token(false), "").Header.Get("Set-Cookie"))
	require.NoError(t, err)
	assert.Equal(t, 30*24*60*60, cookie.MaxAge)
	a.get(uploadsAPI, a.endedSession()...).is(http.StatusUnauthorized)
}

func TestEndedSessionOnAPageLoad(t *testing.T) {
	a := start(t, server.Options{Private: true})
	session := a.endedSession()
	login := a.get(wantedPage, session...).is(http.StatusSeeOther).Header.Get("Location")
	page := a.get(login, session...).is(http.StatusOK).document()
	assert.Equal(t, "Sign in again", page.Find("h1").Text())
	assert.Equal(t, wantedPage, page.Find("input[name=next]").AttrOr("value", ""))
	assert.Zero(t, page.Find("header a[data-sign-in]").Length())
	assert.Equal(t, "Sign in", a.page(login).Find("h1").Text())
}

func TestFormWithoutASessionLeadsBackToItsPage(t *testing.T) {
	a := start(t, server.Options{Exposed: true})
	admin := bearer(a.token(false))
	set := a.uploadSet(admin, wraparound, wraparoundState)
	upload := "/u/" + set.Uploads[0].ID
	deleteAction := func(page string) string {
		return a.get(page, admin...).document().Find(".delete form").AttrOr("action", "")
	}
	ended := append(a.endedSession(), asBrowser...)
	for action, back := range map[string]string{
		deleteAction(upload + "/changes?page=1"): upload + "/changes?page=1",
		deleteAction("/s/" + set.ID):             "/s/" + set.ID,
		upload + "/delete":                       upload,
		upload + "/delete?next=//other.example":  "/",
		"/uploads":                               "/",
		"/uploads?compare=some":                  "/compare?before=some",
	} {
		for heading, headers := range map[string][]string{"Sign in again": ended, "Sign in": asBrowser} {
			got := a.do(http.MethodPost, action, nil, headers...).is(http.StatusUnauthorized)
			assert.Equal(t, heading, got.document().Find("h1").Text(), action)
			assert.Equal(t, back, got.document().Find("input[name=next]").AttrOr("value", ""), action)
			assert.Contains(t, got.Body, "nothing was done", action)
			assert.NotContains(t, got.Body, "Bearer", action)
		}
	}
	a.get(upload).is(http.StatusOK)
}

func TestEndedSessionOnALinkToTheAPI(t *testing.T) {
	a := start(t, server.Options{Private: true})
	session := a.endedSession()
	page := a.get(uploadsAPI+"/some/document", append(session, asBrowser...)...).is(http.StatusUnauthorized).document()
	assert.Equal(t, "/u/some", page.Find("input[name=next]").AttrOr("value", ""))

	code, message := a.get(uploadsAPI, session...).is(http.StatusUnauthorized).problem()
	assert.Equal(t, "unauthorized", code)
	assert.Equal(t, "Your session has ended. Sign in again.", message)
}

func TestScriptsAndDownloadsAreNotRedirected(t *testing.T) {
	a := start(t, server.Options{Private: true})
	for _, session := range [][]string{a.endedSession(), nil} {
		for _, mark := range [][]string{{"X-Requested-With", "Keyshift"}, {"Sec-Fetch-Dest", "empty"}} {
			got := a.get("/u/some/report.md", append(mark, session...)...).is(http.StatusUnauthorized)
			assert.Contains(t, got.Body, "Sign in again")
		}
	}
}

func TestCallerWithoutACookieIsToldOfTokens(t *testing.T) {
	a := start(t, server.Options{Private: true})
	for _, got := range []answer{
		a.get(uploadsAPI),
		a.get(uploadsAPI, asBrowser...),
		a.get(uploadsAPI, "Sec-Fetch-Dest", "empty"),
		a.get("/metrics", asBrowser...),
		a.get("/u/some", "Accept", "application/json"),
		a.do(http.MethodPost, uploadsAPI, nil),
		a.do(http.MethodPost, "/uploads", nil, "Accept", "*/*"),
	} {
		assert.Contains(t, got.is(http.StatusUnauthorized).Body, "Authorization: Bearer TOKEN", got.request)
		assert.Equal(t, "Bearer", got.Header.Get("WWW-Authenticate"), got.request)
	}
}

func TestSignInLinkLeadsBackToItsPage(t *testing.T) {
	const link = "header a[data-sign-in]"
	a := start(t, server.Options{BaseURL: &url.URL{Scheme: "https", Host: "tools.example.test", Path: "/keyshift"}})
	set := a.uploadSet(bearer(a.token(true)), wraparound, wraparoundState)
	id := set.Uploads[0].ID
	ended := a.endedSession()
	current := a.signIn(a.token(false))
	for _, path := range []string{
		"/u/" + id, "/u/" + id + "/changes?page=1", "/s/" + set.ID, "/compare?before=" + id, "/compare?before=" + id + "&after=" + id,
	} {
		offered := a.page("/keyshift" + path).Find(link)
		assert.Equal(t, "Sign in", offered.Text(), path)
		assert.Equal(t, "/keyshift/login?next="+url.QueryEscape(path), offered.AttrOr("href", ""), path)
		assert.Equal(t, "Sign in again", a.get(path, ended...).document().Find(link).Text(), path)
		assert.Zero(t, a.get(path, current...).document().Find(link).Length(), path)
	}

	loopback := start(t, server.Options{})
	assert.Zero(t, loopback.page("/u/"+loopback.uploadCase(wraparound)).Find("[data-sign-in]").Length())
}

func TestLongLinkFitsTheAttemptsCookie(t *testing.T) {
	p := &provider{issuer: someIssuer}
	a := p.serve(t, byDomainOrGroup())
	got := a.get("/login/oidc?next=" + url.QueryEscape("/u/some/whatif?"+strings.Repeat("a=b&", 1000)))
	attempt, err := url.ParseQuery(got.cookie("keyshift_signin").Value)
	require.NoError(t, err)
	assert.Equal(t, "/u/some/whatif", attempt.Get("next"))
}
