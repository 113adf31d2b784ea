package server_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keyshift/keyshift/server"
)

const ana = "ana@example.com"

func byDomainOrGroup() *server.OIDC {
	return &server.OIDC{Domains: []string{"example.com"}, Groups: []string{"platform"}}
}

func TestGoogleAccountMustBeManagedByAListedDomain(t *testing.T) {
	const google = "https://accounts.google.com"
	for name, c := range map[string]struct {
		domains string
		token   claims
		refusal string
	}{
		"managed":                      {"example.com", claims{"email": ana, "hd": "Example.com"}, ""},
		"private":                      {"example.com", claims{"email": ana}, "private Google account"},
		"managed, issuer's short form": {"example.com", claims{"email": ana, "hd": "example.com", "iss": "accounts.google.com"}, ""},
		"private, issuer's short form": {"example.com", claims{"email": ana, "iss": "accounts.google.com"}, "private Google account"},
		"managed by another":           {"example.com", claims{"email": ana, "hd": "other.example"}, "hd=other.example"},
		"second domain, both listed":   {"example.com,example.org", claims{"email": "ben@example.org", "hd": "example.com"}, ""},
		"second domain, not listed":    {"example.com", claims{"email": "ben@example.org", "hd": "example.com"}, "address is in none of"},
		"not verified":                 {"example.com", claims{"email": ana, "hd": "example.com", "email_verified": false}, "not verified"},
		"Gmail, listed":                {"gmail.com", claims{"email": "cy@gmail.com"}, ""},
		"Gmail, not listed":            {"example.com", claims{"email": "cy@gmail.com"}, "address is in none of"},
		"private, with Gmail listed":   {"example.com,gmail.com", claims{"email": ana}, "private Google account"},
	} {
		t.Run(name, func(t *testing.T) {
			if c.token["email_verified"] == nil {
				c.token["email_verified"] = true
			}
			p := &provider{issuer: google, token: c.token}
			a := p.serve(t, &server.OIDC{Domains: strings.Split(c.domains, ",")})
			if c.refusal == "" {
				a.assertAdmitted(p.signIn(a), c.token["email"].(string))
			} else {
				a.assertRefused(p.signIn(a), http.StatusForbidden, c.refusal)
			}
		})
	}

	t.Run("hd from UserInfo", func(t *testing.T) {
		p := &provider{issuer: google, info: claims{"sub": "u1", "email": ana, "email_verified": true, "hd": "example.com"}}
		a := p.serve(t, byDomainOrGroup())
		got := p.signIn(a)
		a.assertRefused(got, http.StatusForbidden, "has no hd")
		assert.Equal(t, "This is a private Google account. Sign in with the one that your organization manages.",
			got.document().Find(".problem").Text())
	})
}

func TestUserInfoFillsTheGapsOfAnIDToken(t *testing.T) {
	const outsider = "ben@other.example"
	platform := []string{"design", "platform"}
	for name, c := range map[string]struct {
		token, info claims
		asked       int32
		user        string // empty if refused
		logged      string
	}{
		"token is enough":    {token: claims{"email": ana, "email_verified": "true"}, user: ana},
		"no address":         {info: claims{"email": ana, "email_verified": true}, asked: 1, user: ana},
		"no verification":    {token: claims{"email": ana}, info: claims{"email": ana, "email_verified": true}, asked: 1, user: ana},
		"no groups":          {token: claims{"email": outsider}, info: claims{"groups": platform}, asked: 1, user: outsider},
		"only a name needed": {token: claims{"groups": platform}, info: claims{"email": outsider}, asked: 1, user: outsider},

		"UserInfo verifies another address": {
			token: claims{"email": ana}, info: claims{"email": outsider, "email_verified": true}, asked: 1, logged: "sent no email_verified",
		},
		"token verifies no address": {
			token: claims{"email_verified": true}, info: claims{"email": ana}, asked: 1, logged: "sent no email_verified",
		},
		"token says unverified": {
			token: claims{"email": ana, "email_verified": false},
			info:  claims{"email": ana, "email_verified": true}, asked: 1, logged: "not verified",
		},
		"token has other groups": {
			token: claims{"groups": []string{"design"}}, info: claims{"groups": platform}, asked: 1, logged: "groups=design\n",
		},
		"token has an empty list": {
			token: claims{"email": outsider, "groups": []string{}}, info: claims{"groups": platform}, logged: "none of --oidc-groups",
		},
		"neither has anything": {info: claims{}, asked: 1, logged: "add email to --oidc-scopes"},
	} {
		t.Run(name, func(t *testing.T) {
			if c.info != nil {
				c.info["sub"] = "u1"
			}
			p := &provider{issuer: someIssuer, token: c.token, info: c.info}
			a := p.serve(t, byDomainOrGroup())
			if c.user != "" {
				a.assertAdmitted(p.signIn(a), c.user)
			} else {
				a.assertRefused(p.signIn(a), http.StatusForbidden, c.logged)
			}
			assert.Equal(t, c.asked, p.infoAsked.Load())
		})
	}
}

func TestUserInfoOfAnotherSubjectIsNotUsed(t *testing.T) {
	for _, subject := range []any{"u2", nil} {
		info := claims{"sub": subject, "email": ana, "email_verified": true, "groups": "platform"}
		p := &provider{issuer: someIssuer, info: info}
		a := p.serve(t, byDomainOrGroup())
		a.assertRefused(p.signIn(a), http.StatusUnauthorized, "its sub is not that of the ID token")

		p = &provider{issuer: someIssuer, token: claims{"groups": "platform"}, info: info}
		a = p.serve(t, byDomainOrGroup())
		a.assertAdmitted(p.signIn(a), "u1")
	}
}

func TestUserInfoOutage(t *testing.T) {
	down := map[string]http.HandlerFunc{"/userinfo": func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, "cannot look up "+r.Header.Get("Authorization"), http.StatusBadGateway)
	}}
	t.Run("the token admits", func(t *testing.T) {
		p := &provider{issuer: someIssuer, token: claims{"groups": "platform"}, replaced: down}
		a := p.serve(t, byDomainOrGroup())
		a.assertAdmitted(p.signIn(a), "u1")
		assert.Contains(t, a.logged(), "502 Bad Gateway: cannot look up Bearer (hidden)")
	})
	t.Run("the token does not", func(t *testing.T) {
		p := &provider{issuer: someIssuer, token: claims{"email": ana}, replaced: down}
		a := p.serve(t, byDomainOrGroup())
		a.assertRefused(p.signIn(a), http.StatusServiceUnavailable, "UserInfo failed", "502 Bad Gateway")
	})
	t.Run("the provider has no UserInfo", func(t *testing.T) {
		p := &provider{issuer: someIssuer, noUserInfo: true}
		a := p.serve(t, byDomainOrGroup())
		a.assertRefused(p.signIn(a), http.StatusForbidden, "sent no email", "sent no such claim")
	})
}

func TestGroupsClaimCanBeNamed(t *testing.T) {
	platform := []any{7, "platform"}
	for name, c := range map[string]struct {
		claim    string
		sent     claims
		admitted bool
	}{
		"with a colon":        {"cognito:groups", claims{"cognito:groups": platform}, true},
		"a URL":               {"https://example.com/groups", claims{"https://example.com/groups": platform}, true},
		"nested":              {"realm_access.roles", claims{"realm_access": claims{"roles": platform}}, true},
		"nested under a dot":  {"resource_access.my.app.roles", claims{"resource_access": claims{"my.app": claims{"roles": platform}}}, true},
		"the whole name wins": {"a.b", claims{"a.b": "design", "a": claims{"b": platform}}, false},
		"the default is off":  {"roles", claims{"groups": platform}, false},
		"not an object":       {"realm_access.roles", claims{"realm_access": platform}, false},
		"not a list":          {"realm_access", claims{"realm_access": claims{"platform": platform}}, false},
	} {
		c.sent["sub"] = "u1"
		for source, p := range map[string]*provider{"ID token": {token: c.sent, info: claims{"sub": "u1"}}, "UserInfo": {info: c.sent}} {
			t.Run(name+"/"+source, func(t *testing.T) {
				p.issuer = someIssuer
				a := p.serve(t, &server.OIDC{Groups: []string{"platform"}, GroupsClaim: c.claim})
				if c.admitted {
					a.assertAdmitted(p.signIn(a), "u1")
				} else {
					a.assertRefused(p.signIn(a), http.StatusForbidden, "groups_claim="+c.claim)
				}
			})
		}
	}
}

func TestGroupOverageIsLogged(t *testing.T) {
	for name, token := range map[string]claims{
		"_claim_names": {"_claim_names": claims{"groups": "src1"}, "_claim_sources": claims{"src1": claims{"endpoint": someIssuer + "/groups"}}},
		"hasgroups":    {"hasgroups": true},
	} {
		t.Run(name, func(t *testing.T) {
			p := &provider{issuer: someIssuer, token: token, info: claims{"sub": "u1", "email": ana}}
			a := p.serve(t, byDomainOrGroup())
			a.assertRefused(p.signIn(a), http.StatusForbidden, "group overage", "over 200", "email="+ana)
		})
	}
}

func TestErrorOnTheCallbackIsLoggedAndNotShown(t *testing.T) {
	p := &provider{issuer: someIssuer}
	a := p.serve(t, byDomainOrGroup())
	description := "User is not assigned\nlevel=INFO " + strings.Repeat("x", 5000)
	got := p.comeBack(a, url.Values{"error": {"access_denied"}, "error_description": {description}})
	a.assertRefused(got, http.StatusUnauthorized, `error=access_denied error_description="User is not assigned\nlevel=INFO xxx`)
	assert.NotContains(t, a.logged(), strings.Repeat("x", 300))
	assert.NotContains(t, got.Body, "not assigned")
}

func TestErrorOfTheTokenEndpointIsLoggedWithoutSecrets(t *testing.T) {
	for name, c := range map[string]struct {
		endpoint http.HandlerFunc
		status   int
		logged   string
	}{
		"it quotes the request": {func(w http.ResponseWriter, r *http.Request) {
			quoted := []string{
				r.FormValue("code"), r.FormValue("client_secret"), url.QueryEscape(clientSecret), r.FormValue("code_verifier"), "eyJhIjoxfQ.e30.c2ln",
			}
			sendJSON(w, http.StatusBadRequest, claims{"error": "invalid_grant", "error_description": "Bad: " + strings.Join(quoted, " ")})
		}, 401, `error=invalid_grant error_description="Bad: (hidden) (hidden) (hidden) (hidden) (hidden)"`},
		"a secret lies where the text is clipped": {func(w http.ResponseWriter, _ *http.Request) {
			sendJSON(w, http.StatusUnauthorized,
				claims{"error": "invalid_client", "error_description": strings.Repeat("x", 140) + clientSecret + strings.Repeat("y", 500)})
		}, 401, "xxx(hidden)"},
		"it is no OAuth error": {func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, accessToken, http.StatusBadGateway)
		}, 401, `status="502 Bad Gateway"`},
		"it hangs up": {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, 503, "no usable answer"},
		"no ID token": {func(w http.ResponseWriter, _ *http.Request) {
			sendJSON(w, http.StatusOK, claims{"access_token": accessToken})
		}, 401, "sent no ID token"},
	} {
		t.Run(name, func(t *testing.T) {
			p := &provider{issuer: someIssuer, replaced: map[string]http.HandlerFunc{"/token": c.endpoint}}
			a := p.serve(t, byDomainOrGroup())
			a.assertRefused(p.signIn(a), c.status, c.logged)
		})
	}
}

func TestIDTokenMustBeForThisClientAndAttempt(t *testing.T) {
	for logged, token := range map[string]claims{
		"token is expired":           {"exp": 1},
		"expected audience":          {"aud": "another"},
		"by a different provider":    {"iss": "https://other.example.test"},
		"belongs to another attempt": {"nonce": "another"},
	} {
		t.Run(logged, func(t *testing.T) {
			token["groups"] = "platform"
			p := &provider{issuer: someIssuer, token: token}
			a := p.serve(t, byDomainOrGroup())
			a.assertRefused(p.signIn(a), http.StatusUnauthorized, logged)
		})
	}
}

func TestCallbackMustCarryTheAttemptsState(t *testing.T) {
	p := &provider{issuer: someIssuer, token: claims{"groups": "platform"}}
	a := p.serve(t, byDomainOrGroup())
	got := p.comeBack(a, url.Values{"code": {grantedCode}, "state": {"another"}})
	a.assertRefused(got, http.StatusUnauthorized, "the answer belongs to another attempt")
}
