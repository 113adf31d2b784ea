package server

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/keyshift/keyshift/internal/base/fault"
	"github.com/keyshift/keyshift/store"
	"github.com/keyshift/keyshift/views"
)

// role is what a caller may do. Whoever has an upload's link may read it, whatever the role.
type role uint8

const (
	nobody   role = iota
	uploader      // has an upload-only token
	member        // is signed in, or has a full token
)

type caller struct {
	role    role
	id      string // for rate limits and idempotency
	name    string // if signed in
	refused bool   // it sent a token that is wrong or revoked
	expired bool   // it sent the cookie of a session that has ended
}

type callerKey struct{}

func callerOf(ctx context.Context) caller {
	c, _ := ctx.Value(callerKey{}).(caller)
	return c
}

// identified works out who calls, and tells the pages what to offer.
func (s *Server) identified(next http.Handler) http.Handler {
	return s.handle(func(w http.ResponseWriter, r *http.Request) error {
		c, err := s.identify(r)
		if err != nil {
			return err
		}
		site := s.site(r)
		site.Member, site.User, site.SignIn = c.role == member, c.name, s.options.NeedsSignIn() && c.role != member
		site.Expired = c.expired
		if s.options.NeedsSignIn() {
			site.Here = pageBehind(r)
		}
		next.ServeHTTP(w, r.WithContext(views.WithSite(context.WithValue(r.Context(), callerKey{}, c), site)))
		return nil
	})
}

func (s *Server) identify(r *http.Request) (caller, error) {
	if !s.options.NeedsSignIn() {
		return caller{role: member}, nil
	}
	if scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		token, err := s.store.TokenOf(r.Context(), strings.TrimSpace(secret))
		if err != nil {
			return caller{refused: true}, unlessMissing(err)
		}
		c := caller{role: member, id: "token " + strconv.FormatInt(token.ID, 10)}
		if token.UploadOnly {
			c.role = uploader
		}
		return c, nil
	}
	cookies := r.CookiesNamed(sessionCookie)
	if len(cookies) == 0 {
		return caller{}, nil
	}
	name, err := s.store.SessionOf(r.Context(), cookies[0].Value)
	if err != nil {
		return caller{expired: true}, unlessMissing(err)
	}
	return caller{role: member, id: "user " + name, name: name}, nil
}

func unlessMissing(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	return err
}

var errWrongToken = fault.New(fault.Unauthorized, "This token is wrong or revoked. Make another with `keyshift token create NAME`.")

// need is what a route asks of its caller.
type need uint8

const (
	toRead need = iota
	toUpload
	toManage
)

func (s *Server) require(n need) func(http.Handler) http.Handler {
	least := [...]role{toRead: nobody, toUpload: uploader, toManage: member}[n]
	if n == toRead && s.options.Private {
		least = member
	}
	return func(next http.Handler) http.Handler {
		return s.handle(func(w http.ResponseWriter, r *http.Request) error {
			switch c := callerOf(r.Context()); {
			case c.role >= least:
				next.ServeHTTP(w, r)
				return nil
			case c.role == uploader:
				return fault.New(fault.Forbidden, "This token can only upload. Use one made without `--upload-only`, or sign in.")
			case c.refused:
				return s.failedSignIn(r, errWrongToken)
			default:
				return s.askToSignIn(w, r)
			}
		})
	}
}

// failedSignIn counts a failure against its address. Only failures are ever
// limited: behind a proxy all callers share one address, and one must not lock the others out.
func (s *Server) failedSignIn(r *http.Request, err error) error {
	address, _, _ := net.SplitHostPort(r.RemoteAddr)
	if s.options.NeedsSignIn() && !s.failures.allow(address, s.store.Now()) {
		return fault.New(fault.RateLimited, "Too many sign-ins from this address have failed. Check the token, and try again in a minute.")
	}
	return err
}

// ownHost keeps the loopback mode to this machine: a foreign name may be a web
// page that points its own DNS name here, and a proxy would open it to everyone.
func (s *Server) ownHost(next http.Handler) http.Handler {
	return s.handle(func(w http.ResponseWriter, r *http.Request) error {
		host := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
		local := host == "localhost" || net.ParseIP(host).IsLoopback()
		if !s.options.NeedsSignIn() && (!local || r.Header.Get("X-Forwarded-For")+r.Header.Get("Forwarded") != "") {
			return fault.New(fault.Forbidden,
				"This server has no sign-in, so it answers only as localhost. To serve others, start it with `--base-url`.")
		}
		next.ServeHTTP(w, r)
		return nil
	})
}

// sameOrigin refuses writes that a page of another site makes a browser send.
func (s *Server) sameOrigin(next http.Handler) http.Handler {
	protection := http.NewCrossOriginProtection()
	if base := s.options.BaseURL; base != nil {
		_ = protection.AddTrustedOrigin(base.Scheme + "://" + base.Host) // If it is no origin, nothing more is trusted.
	}
	protection.SetDenyHandler(s.handle(func(http.ResponseWriter, *http.Request) error {
		return fault.New(fault.Forbidden, "This request came from another site. Open Keyshift itself, and try there.")
	}))
	return protection.Handler(next)
}
