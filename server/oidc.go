package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/keyshift/keyshift/internal/base/fault"
)

// OIDC configures sign-in by OpenID Connect. A user gets in with a verified
// address in one of the domains, or as a member of one of the groups.
// With Google, the account must also be managed by one of the domains.
type OIDC struct {
	Issuer, ClientID, ClientSecret string
	Domains, Groups                []string
	Scopes                         []string // beside openid
	// GroupsClaim names the claim that lists a user's groups, by default "groups".
	// Dots lead into nested objects, as in "realm_access.roles".
	GroupsClaim string
	// Transport carries the requests to the provider. Nil means http.DefaultTransport.
	Transport http.RoundTripper

	provider atomic.Pointer[oidc.Provider]
}

const (
	attemptCookie   = "keyshift_signin"
	attemptLifetime = 10 * time.Minute
	providerTimeout = 15 * time.Second
)

// client finds the provider on first use, so that its outage never keeps the server from starting.
func (s *Server) client(r *http.Request) (*oidc.Provider, *oauth2.Config, error) {
	o := s.options.OIDC
	if o == nil {
		return nil, nil, fault.New(fault.NotFound, "Single sign-on is not set up on this server. Sign in with a token.")
	}
	if o.provider.Load() == nil {
		provider, err := oidc.NewProvider(o.withClient(r.Context()), o.Issuer)
		if err != nil {
			s.options.Log.ErrorContext(r.Context(), "the identity provider cannot be reached", "error", forLog(err.Error()))
			return nil, nil, fault.New(fault.Busy, "The identity provider cannot be reached. Try again, or sign in with a token.")
		}
		o.provider.Store(provider)
	}
	return o.provider.Load(), &oauth2.Config{
		ClientID: o.ClientID, ClientSecret: o.ClientSecret, Endpoint: o.provider.Load().Endpoint(),
		RedirectURL: s.absolute(r, "/login/callback"), Scopes: append([]string{oidc.ScopeOpenID}, o.Scopes...),
	}, nil
}

// withClient returns the context for requests to the provider.
func (o *OIDC) withClient(ctx context.Context) context.Context {
	return oidc.ClientContext(ctx, &http.Client{Transport: o.Transport, Timeout: providerTimeout})
}

// loginStart keeps the attempt in a cookie, so that the provider never learns the link that was asked for.
func (s *Server) loginStart(w http.ResponseWriter, r *http.Request) error {
	_, config, err := s.client(r)
	if err != nil {
		return err
	}
	state, nonce, verifier := rand.Text(), rand.Text(), oauth2.GenerateVerifier()
	attempt := url.Values{"state": {state}, "nonce": {nonce}, "verifier": {verifier}, "next": {ownPath(r.URL.Query().Get("next"))}}
	s.setCookie(w, r, attemptCookie, attempt.Encode(), attemptLifetime)
	http.Redirect(w, r, config.AuthCodeURL(state, oidc.Nonce(nonce), oauth2.S256ChallengeOption(verifier)), http.StatusSeeOther)
	return nil
}

func (s *Server) loginFinish(w http.ResponseWriter, r *http.Request) error {
	provider, config, err := s.client(r)
	if err != nil {
		return err
	}
	var attempt url.Values
	for _, cookie := range r.CookiesNamed(attemptCookie) {
		attempt, _ = url.ParseQuery(cookie.Value)
	}
	s.setCookie(w, r, attemptCookie, "", -time.Second)
	next := ownPath(attempt.Get("next"))

	o := s.options.OIDC
	ctx := o.withClient(r.Context())
	back := callback{provider: provider, config: config, attempt: attempt, answer: r.URL.Query()}
	granted, refused := back.redeem(ctx)
	if refused != nil {
		return s.refuse(w, r, next, refused, back.secrets(granted))
	}
	who, err := o.accountOf(ctx, provider, granted)
	refused = o.judge(who)
	if refused != nil {
		return s.refuse(w, r, next, refused.afterUserInfo(err), back.secrets(granted))
	}
	if err != nil {
		s.options.Log.WarnContext(ctx, "UserInfo failed, so a user is named by subject",
			"error", forLog(err.Error(), back.secrets(granted)...))
	}
	return s.signIn(w, r, cmp.Or(who.email, who.subject), 0, next)
}
