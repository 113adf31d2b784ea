package server_test

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/server"
)

const (
	someIssuer   = "https://id.example.test"
	clientSecret = "client secret/of+the~test"
	grantedCode  = "code-of-the-test"
	accessToken  = "access-token-of-the-test"
	wantedPage   = "/u/some/graph?focus=a"
)

var signingKey = sync.OnceValues(func() (*rsa.PrivateKey, error) { return rsa.GenerateKey(rand.Reader, 2048) })

type claims = map[string]any

// provider is an identity provider on loopback. It is also the server's transport,
// and takes every request to itself, whichever host the issuer names.
type provider struct {
	issuer   string
	token    claims                      // beside, or in place of, those that every ID token has
	info     claims                      // the answer of UserInfo
	replaced map[string]http.HandlerFunc // by path

	noUserInfo bool // discovery lists no such endpoint
	infoAsked  atomic.Int32

	t     *testing.T
	web   *httptest.Server
	nonce atomic.Value
}

// serve starts the provider, and a server that trusts it.
func (p *provider) serve(t *testing.T, settings *server.OIDC) *app {
	p.t = t
	p.web = httptest.NewServer(p)
	t.Cleanup(p.web.Close)
	settings.Issuer = p.issuer
	settings.ClientID = "keyshift"
	settings.ClientSecret = clientSecret
	settings.Transport = p
	return start(t, server.Options{OIDC: settings})
}

func (p *provider) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.URL.Scheme = "http"
	r.URL.Host = p.web.Listener.Addr().String()
	return p.web.Client().Transport.RoundTrip(r)
}

func (p *provider) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if handler := p.replaced[r.URL.Path]; handler != nil {
		handler(w, r)
		return
	}
	key, err := signingKey()
	assert.NoError(p.t, err)
	switch r.URL.Path {
	case "/keys":
		keys := oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: key.Public(), KeyID: "key", Algorithm: oidc.RS256}}}
		keys.ServeHTTP(w, r)
	case "/token":
		sendJSON(w, http.StatusOK, claims{"access_token": accessToken, "token_type": "Bearer", "id_token": p.idToken(key)})
	case "/userinfo":
		p.infoAsked.Add(1)
		assert.Equal(p.t, "Bearer "+accessToken, r.Header.Get("Authorization"))
		sendJSON(w, http.StatusOK, p.info)
	default:
		sendJSON(w, http.StatusOK, p.discovery())
	}
}

func (p *provider) discovery() claims {
	document := claims{
		"issuer": p.issuer, "authorization_endpoint": p.web.URL + "/authorize",
		"token_endpoint": p.web.URL + "/token", "jwks_uri": p.web.URL + "/keys",
	}
	if !p.noUserInfo {
		document["userinfo_endpoint"] = p.web.URL + "/userinfo"
	}
	return document
}

func (p *provider) idToken(key *rsa.PrivateKey) string {
	all := claims{"iss": p.issuer, "aud": "keyshift", "sub": "u1", "nonce": p.nonce.Load(), "exp": time.Now().Add(time.Hour).Unix()}
	maps.Copy(all, p.token)
	payload, err := json.Marshal(all)
	assert.NoError(p.t, err)
	return oidctest.SignIDToken(key, "key", oidc.RS256, string(payload))
}

func sendJSON(w http.ResponseWriter, status int, body claims) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

// signIn does what a browser does that wants wantedPage, and comes back from the provider with a code.
func (p *provider) signIn(a *app) answer {
	return p.comeBack(a, url.Values{"code": {grantedCode}})
}

// comeBack starts an attempt, and returns to the callback with its state and these parameters.
func (p *provider) comeBack(a *app, parameters url.Values) answer {
	started := a.get("/login/oidc?next=" + url.QueryEscape(wantedPage)).is(http.StatusSeeOther)
	sentTo, err := url.Parse(started.Header.Get("Location"))
	require.NoError(p.t, err)
	p.nonce.Store(sentTo.Query().Get("nonce"))
	query := url.Values{"state": {sentTo.Query().Get("state")}}
	maps.Copy(query, parameters)
	return a.get("/login/callback?"+query.Encode(), "Cookie", started.cookie("keyshift_signin").String())
}

// cookie returns one that the answer sets, as a browser sends it back, or nil.
func (r answer) cookie(name string) *http.Cookie {
	for _, cookie := range (&http.Response{Header: r.Header}).Cookies() {
		if cookie.Name == name {
			return &http.Cookie{Name: name, Value: cookie.Value}
		}
	}
	return nil
}

// assertAdmitted checks that a callback's answer leads on to wantedPage, with a session under that name.
func (a *app) assertAdmitted(got answer, name string) {
	a.t.Helper()
	require.Equal(a.t, http.StatusSeeOther, got.Status, a.logged())
	assert.Equal(a.t, wantedPage, got.Header.Get("Location"))
	home := a.get("/", "Cookie", got.cookie("keyshift_session").String()).document()
	assert.Equal(a.t, name, home.Find("header form span").Text())
}

// assertRefused checks that a callback's answer opens no session and offers another try, and what the log says.
func (a *app) assertRefused(got answer, status int, logged ...string) {
	a.t.Helper()
	got.is(status)
	assert.Nil(a.t, got.cookie("keyshift_session"))
	assert.Equal(a.t, wantedPage, got.document().Find("input[name=next]").AttrOr("value", ""))
	for _, text := range logged {
		assert.Contains(a.t, a.logged(), text)
	}
	for _, secret := range []string{clientSecret, url.QueryEscape(clientSecret), grantedCode, accessToken, "eyJ"} {
		assert.NotContains(a.t, a.logged()+got.Body, secret)
	}
}
