package e2e

import (
	"bytes"
	"encoding/json"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/oauth2-proxy/mockoidc"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/testing/testkit"
	"github.com/keyshift/keyshift/server"
	"github.com/keyshift/keyshift/store"
)

const teamPath = "/keyshift"

// privateTab points a tab at a private server under a path. It returns a token, and a deep link to an upload.
func privateTab(t *testing.T, oidc *server.OIDC) (b *tab, token, link string) {
	t.Helper()
	team := newTeam(t, server.Options{Private: true, OIDC: oidc})
	return team.tab, team.token, team.link
}

// team is a tab on a server that has sign-in, under a path.
type team struct {
	*tab
	token string
	link  string       // deep into an upload
	ahead atomic.Int64 // how far the server's clock is ahead, as a time.Duration
	endAt atomic.Value // the session ends just before the next request whose path has this last part
}

func (b *team) endSession() { b.ahead.Add(int64(13 * time.Hour)) }

func newTeam(t *testing.T, options server.Options) *team {
	t.Helper()
	b := &team{tab: newTab(t)}
	call(b.tab, network.ClearBrowserCookies, cdp.Empty{}) // Cookies ignore ports, so all tests would share them.
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "keyshift.db"))
	require.NoError(t, err)
	db.Now = func() time.Time { return time.Now().Add(time.Duration(b.ahead.Load())) }
	web := httptest.NewUnstartedServer(nil)
	base := &url.URL{Scheme: "http", Host: web.Listener.Addr().String(), Path: teamPath}
	options.BaseURL = base
	app := server.New(db, options)
	web.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if b.endAt.CompareAndSwap(path.Base(r.URL.Path), "") {
			b.endSession()
		}
		app.ServeHTTP(w, r)
	})
	web.Start()
	t.Cleanup(func() {
		web.Close()
		assert.NoError(t, db.Close())
	})
	b.URL = base.String()

	b.token, err = db.CreateToken(t.Context(), "ana", false)
	require.NoError(t, err)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost,
		b.URL+"/api/v1/uploads", bytes.NewReader(testkit.File(t, "volumes-wraparound/change.plan.json")))
	require.NoError(t, err)
	request.Header.Set("Authorization", "Bearer "+b.token)
	response, err := web.Client().Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	var made struct{ ID string }
	require.NoError(t, json.NewDecoder(response.Body).Decode(&made))
	b.link = "/u/" + made.ID + "/attachments?all=1&page=1"
	return b
}

// provider is an identity provider on loopback, which records what it is asked.
type provider struct {
	*mockoidc.MockOIDC
	asked sync.Map // url.Values by path
}

func newProvider(t *testing.T) *provider {
	mock, err := mockoidc.NewServer(nil)
	require.NoError(t, err)
	p := &provider{MockOIDC: mock}
	require.NoError(t, mock.AddMiddleware(func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			assert.NoError(t, r.ParseForm())
			p.asked.Store(r.URL.Path, r.Form)
			next.ServeHTTP(w, r)
		})
	}))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, mock.Start(listener, nil))
	t.Cleanup(func() { assert.NoError(t, mock.Server.Close()) })
	return p
}

func (p *provider) form(path string) url.Values {
	stored, _ := p.asked.Load(path)
	form, _ := stored.(url.Values)
	return form
}

func (p *provider) settings() *server.OIDC {
	return &server.OIDC{
		Issuer: p.Issuer(), ClientID: p.ClientID, ClientSecret: p.ClientSecret,
		Domains: []string{"example.com"}, Groups: []string{"platform"}, Scopes: []string{"email", "groups"},
	}
}

func TestSingleSignOn(t *testing.T) {
	for name, c := range map[string]struct {
		user     mockoidc.MockUser
		admitted bool
	}{
		"by domain":          {mockoidc.MockUser{Email: "ana@Example.com", EmailVerified: true}, true},
		"by group":           {mockoidc.MockUser{Email: "ben@other.example", Groups: []string{"design", "platform"}}, true},
		"neither":            {mockoidc.MockUser{Email: "cy@notexample.com", EmailVerified: true, Groups: []string{"design"}}, false},
		"unverified address": {mockoidc.MockUser{Email: "di@example.com"}, false},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProvider(t)
			c.user.Subject = name
			p.QueueUser(&c.user)
			b, _, link := privateTab(t, p.settings())
			b.tolerate("status of 403")
			b.open(link)
			b.click(`a[href*="/login/oidc"]`)
			if !c.admitted {
				assert.Contains(t, b.text(".problem"), "none of the allowed domains or groups")
				b.open(link)
				assert.Equal(t, "Sign in", b.text("h1"))
				return
			}
			b.wait("nav.tabs")
			assert.Equal(t, teamPath+link, b.path())
			b.open("/")
			assert.Contains(t, b.text("header"), c.user.Email)

			asked := p.form(mockoidc.AuthorizationEndpoint)
			challenge, err := mockoidc.GenerateCodeChallenge("S256", p.form(mockoidc.TokenEndpoint).Get("code_verifier"))
			require.NoError(t, err)
			assert.Equal(t, "S256", asked.Get("code_challenge_method"))
			assert.Equal(t, challenge, asked.Get("code_challenge"))
			assert.NotContains(t, asked.Encode(), "attachments", "the provider must not learn the link")
		})
	}
}

func TestSingleSignOnRefusesAnAnswerItDidNotAskFor(t *testing.T) {
	p := newProvider(t)
	b, _, _ := privateTab(t, p.settings())
	b.tolerate("status of 401")
	b.open("/login/callback?code=any&state=any")
	assert.Contains(t, b.text("main"), "did not complete")
	assert.Empty(t, p.form(mockoidc.TokenEndpoint))
}

func TestSignInByToken(t *testing.T) {
	b, token, link := privateTab(t, nil)
	b.tolerate("status of 401")
	b.open(link)
	b.typeInto("input[name=token]", "wrong\r")
	assert.Contains(t, b.text(".problem"), "wrong or revoked")
	b.typeInto("input[name=token]", token+"\r")
	b.wait("nav.tabs")
	assert.Equal(t, teamPath+link, b.path())

	b.open("/")
	b.pick("azure-disks/change.plan.json")
	b.wait("nav.tabs")
	assert.Regexp(t, "^"+teamPath+"/u/", b.path())

	b.open("/")
	b.click(`form[action$="/logout"] button`)
	b.wait(`header a[href$="/login"]`)
	b.open(link)
	assert.Equal(t, "Sign in", b.text("h1"))
}
