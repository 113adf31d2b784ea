package server

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/keyshift/keyshift/internal/base/fault"
)

var (
	errNeedsToken = fault.New(fault.Unauthorized, "This needs a sign-in or a token. "+
		"Make one with `keyshift token create NAME`, and send it as `Authorization: Bearer TOKEN`.")
	errSessionEnded = fault.New(fault.Unauthorized, "Your session has ended. Sign in again.")
)

// askToSignIn answers a caller who has no token and no session: a browser with a way to sign in and come back, a program with advice.
func (s *Server) askToSignIn(w http.ResponseWriter, r *http.Request) error {
	expired := callerOf(r.Context()).expired
	forPrograms := wantsJSON(r) || r.URL.Path == "/metrics"
	showsPages := strings.HasPrefix(r.Header.Get("Accept"), "text/html")
	switch {
	case forPrograms && !expired:
		return errNeedsToken
	case inBackground(r), forPrograms && !showsPages:
		return errSessionEnded
	case r.Method == http.MethodGet && !forPrograms:
		s.redirect(w, r, "/login?next="+url.QueryEscape(pageBehind(r)))
		return nil
	case expired:
		return s.loginProblem(w, r, pageBehind(r), &fault.Error{
			Code:    fault.Unauthorized,
			Message: "Your session has ended, so nothing was done. Signing in takes you back, where you can try once more.",
		})
	case showsPages:
		return s.loginProblem(w, r, pageBehind(r), &fault.Error{
			Code:    fault.Unauthorized,
			Message: "You are not signed in, so nothing was done. Signing in takes you back, where you can try once more.",
		})
	default:
		return errNeedsToken
	}
}

// inBackground reports whether a page's script or download link asks, which would take the sign-in page
// for what it asked for. Browsers send Sec-Fetch-Dest only to secure origins, so the scripts say it themselves.
func inBackground(r *http.Request) bool {
	return r.Header.Get("X-Requested-With") == "Keyshift" || r.Header.Get("Sec-Fetch-Dest") == "empty"
}

// aboutUpload matches the paths of an upload's forms and API routes, and captures its id.
var aboutUpload = regexp.MustCompile(`^/(?:u|api/v1/uploads)/([\w-]+)`)

// pageBehind returns the page that a request is for, or came from. Browsers are
// told to send no referrer, so a form names its page in `next`, or its action has to tell.
func pageBehind(r *http.Request) string {
	query := r.URL.Query()
	upload := aboutUpload.FindStringSubmatch(r.URL.Path)
	switch {
	case strings.HasPrefix(r.URL.Path, "/login"): // The callback's URL holds a code.
		return ownPath(query.Get("next"))
	case r.Method == http.MethodGet && !strings.HasPrefix(r.URL.Path, "/api/"):
		return ownPath(r.URL.RequestURI())
	case query.Has("next"):
		return ownPath(query.Get("next"))
	case query.Has("compare"):
		return ownPath("/compare?before=" + url.QueryEscape(query.Get("compare")))
	case upload != nil:
		return ownPath("/u/" + upload[1])
	default:
		return "/"
	}
}

// ownPath returns a path to go to after signing in, which can never lead to another site.
// It drops a query that is too long for the attempt's cookie, of which a browser keeps 4,096 bytes.
func ownPath(next string) string {
	const longest = 3500
	isMisread := func(r rune) bool { return r <= ' ' || r == '\\' } // Browsers drop these, or take them for a slash.
	if !strings.HasPrefix(next, "/") || strings.Contains(next, "//") || strings.ContainsFunc(next, isMisread) {
		return "/"
	}
	withoutQuery, _, _ := strings.Cut(next, "?")
	for _, path := range []string{next, withoutQuery} {
		if len(url.QueryEscape(path)) <= longest {
			return path
		}
	}
	return "/"
}
