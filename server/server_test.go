package server_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/testing/testkit"
	"github.com/keyshift/keyshift/server"
)

func TestRetention(t *testing.T) {
	a := start(t, server.Options{})
	a.stopClock()
	send := func() (made created) {
		a.do(http.MethodPost, uploadsAPI, testkit.File(t, wraparound), "Idempotency-Key", "run-1").is(http.StatusCreated).decode(&made)
		return made
	}
	id := send().ID
	assert.NotContains(t, a.page("/u/"+id).Text(), "Expires")

	a.Store.Retention = 2 * time.Minute
	a.passAMinute()
	assert.Contains(t, a.page("/u/"+id).Text(), "Expires on 4 March 2030, 12:02 UTC")
	a.passAMinute()
	a.get("/u/" + id).is(http.StatusNotFound)
	assert.Empty(t, a.listed())
	a.page("/u/" + send().ID) // The key of an expired upload is free again.
}

func TestBaseURLUnderAPath(t *testing.T) {
	const prefix, origin = "/tools/keyshift", "https://tools.example"
	base, err := url.Parse(origin + prefix + "/")
	require.NoError(t, err)
	for proxy, arrives := range map[string]string{"keeping the path": prefix, "stripping the path": ""} {
		t.Run(proxy, func(t *testing.T) {
			a := start(t, server.Options{BaseURL: base, Private: true})
			token := a.token(false)
			a.uploadSet(bearer(token), rekeyedPlan, wraparoundState)
			set := a.uploadSet(bearer(token), rekeyedPlan, wraparoundState)
			id := set.Uploads[0].ID
			assert.Equal(t, origin+prefix+"/s/"+set.ID, set.URL)

			a.URL += arrives
			leads := func(got answer) string { return got.is(http.StatusSeeOther).Header.Get("Location") }
			assert.Equal(t, prefix+"/login?next=%2Fu%2F"+id, leads(a.get("/u/"+id)))
			assert.Equal(t, prefix+"/login", a.page("/login").Find("form.stack").AttrOr("action", ""))
			signedIn := a.postLogin(token, "/u/"+id)
			assert.Equal(t, prefix+"/u/"+id, leads(signedIn))
			assert.Regexp(t, `Path=`+prefix+`;.*HttpOnly; Secure; SameSite=Lax`, signedIn.Header.Get("Set-Cookie"))
			a.Header.Set("Cookie", a.signIn(token)[1])
			a.Header.Set("Origin", origin) // The proxy may send another Host.

			pages := []string{
				"", "/", "/s/" + set.ID, "/compare?before=" + id, "/compare?before=" + id + "&after=" + set.Uploads[1].ID, "/u/" + set.Uploads[1].ID,
			}
			for _, tab := range a.tabs(id) {
				pages = append(pages, strings.TrimPrefix(tab, prefix))
			}
			for _, path := range pages {
				a.page(path).Find("*").Each(func(_ int, e *goquery.Selection) {
					for _, attribute := range e.Nodes[0].Attr {
						if strings.HasPrefix(attribute.Val, "/") && !strings.HasPrefix(attribute.Val, "/dev/") {
							assert.True(t, strings.HasPrefix(attribute.Val, prefix+"/"), "%s has %s=%s", path, attribute.Key, attribute.Val)
						}
					}
				})
			}
			assert.Contains(t, a.get("/u/"+id+"/report.md").Body, origin+prefix+"/u/"+id)
			assert.Regexp(t, "^"+prefix+"/u/", leads(a.do(http.MethodPost, "/uploads", testkit.File(t, wraparound))))
			assert.Regexp(t, "^"+prefix+`/compare\?`, leads(a.get("/compare?pick="+id+"&pick="+id)))
			assert.Equal(t, prefix+"/", leads(a.do(http.MethodPost, "/u/"+id+"/delete", nil)))
			assert.Equal(t, prefix+"/", leads(a.do(http.MethodPost, "/logout", nil)))
		})
	}
}
