package server

import (
	"fmt"
	"net/http"
	"runtime/debug"
	"strings"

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

// withSite lets pages be drawn even for a request that is refused before its caller is known.
func (s *Server) withSite(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		next.ServeHTTP(w, r.WithContext(views.WithSite(r.Context(), s.site(r))))
	})
}

func (s *Server) site(r *http.Request) views.Site {
	// Browsers send Sec-Fetch-Site only to secure origins.
	isPlainHTTP := r.Header.Get("Sec-Fetch-Site") == "" && strings.HasPrefix(s.absolute(r, ""), "http:")
	return views.Site{Prefix: s.prefix, Now: s.store.Now(), Insecure: s.options.NeedsSignIn() && isPlainHTTP}
}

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
