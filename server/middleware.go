package server

import (
	"fmt"
	"net/http"
	"runtime/debug"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"github.com/keyshift/keyshift/internal/fault"
	"github.com/keyshift/keyshift/views"
)

// contentPolicy starts from nothing, and allows only our own files: no inline script or style.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

func protectiveHeaders(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", contentPolicy)
		h.Set("X-Content-Type-Options", "nosniff") // Users' text is never run as something else.
		h.Set("Referrer-Policy", "no-referrer")    // The link is the key to an upload.
		h.Set("X-Robots-Tag", "noindex, nofollow")
		h.Set("Cache-Control", "no-store") // A deleted upload lingers nowhere.
		next.ServeHTTP(w, r)
	})
}

// sameOrigin refuses writes that a page of another site makes a browser send.
func (s *Server) sameOrigin(next http.Handler) http.Handler {
	protection := http.NewCrossOriginProtection()
	protection.SetDenyHandler(s.handle(func(http.ResponseWriter, *http.Request) error {
		return fault.New(fault.Forbidden, "This request came from another site. Open Keyshift itself, and try there.")
	}))
	return protection.Handler(next)
}

func (s *Server) withSite(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		next.ServeHTTP(w, r.WithContext(views.WithSite(r.Context(), views.Site{Now: s.store.Now()})))
	})
}

// logged writes one line a request. It names the route and not the path, which holds an upload's id.
func (s *Server) logged(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		start, recorder := time.Now(), middleware.NewWrapResponseWriter(w, r.ProtoMajor)
		next.ServeHTTP(recorder, r)
		if route := routeOf(r); route != "/healthz" && route != "/static/{version}/*" {
			s.options.Log.InfoContext(r.Context(), "request", "method", r.Method, "route", route, "status", recorder.Status(), "ms", time.Since(start).Milliseconds())
		}
	})
}

func routeOf(r *http.Request) string { return chi.RouteContext(r.Context()).RoutePattern() }

// recovered turns a panic into an ordinary failure.
func (s *Server) recovered(next http.Handler) http.Handler {
	return s.handle(func(w http.ResponseWriter, r *http.Request) error {
		return guarded(func() error {
			next.ServeHTTP(w, r)
			return nil
		})
	})
}

// guarded returns a panic in f as an error.
func guarded(f func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return f()
}
