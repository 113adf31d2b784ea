package server

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/fault"
	"github.com/keyshift/keyshift/internal/base/words"
)

// What a user reads. None quotes the provider, since anyone can write a link to the callback.
var (
	errIncomplete      = fault.New(fault.Unauthorized, "The sign-in did not complete, or took too long. Start it again.")
	errProviderRefused = fault.New(fault.Unauthorized, "The identity provider refused the sign-in. "+
		"Start it again, or ask whoever runs this server: its log says why.")
	errProviderDown = fault.New(fault.Busy, "The identity provider did not say who you are. Try again, or sign in with a token.")
	errNotAllowed   = fault.New(fault.Forbidden, "Your account is in none of the allowed domains or groups, "+
		"or its address is not verified. Ask whoever runs this server: its log says which.")
	errPrivateAccount = fault.New(fault.Forbidden, "This is a private Google account. "+
		"Sign in with the one that your organization manages.")
)

// refusal is why a single sign-on failed.
type refusal struct {
	problem error    // for the user
	cause   string   // for the log
	details []detail // for the log, once secrets are taken out
}

type detail struct{ name, text string }

func refusing(problem error, cause string) *refusal {
	return &refusal{problem: problem, cause: cause}
}

// with adds a detail, unless it is empty.
func (f *refusal) with(name, text string) *refusal {
	if text != "" {
		f.details = append(f.details, detail{name, text})
	}
	return f
}

// afterUserInfo takes account of UserInfo's error, if any: its answer might have admitted the user.
func (f *refusal) afterUserInfo(err error) *refusal {
	if err == nil {
		return f
	}
	f.cause = "the ID token alone does not admit the account, and UserInfo failed"
	f.problem = errProviderDown
	if errors.Is(err, errOtherSubject) {
		f.problem = errIncomplete
	}
	return f.with("error", err.Error())
}

// refuse logs a refusal, and offers the user another try.
func (s *Server) refuse(w http.ResponseWriter, r *http.Request, next string, refused *refusal, secrets []string) error {
	attributes := []any{"cause", refused.cause}
	for _, d := range refused.details {
		attributes = append(attributes, d.name, forLog(d.text, secrets...))
	}
	s.options.Log.WarnContext(r.Context(), "a sign-in failed", attributes...)
	return s.loginProblem(w, r, next, fault.From(s.failedSignIn(r, refused.problem)))
}

var webToken = regexp.MustCompile(`eyJ[\w-]+\.[\w.-]*`)

// forLog takes secrets and JSON web tokens out of a provider's text, and only then clips it, so that no half of one is left.
func forLog(text string, secrets ...string) string {
	const hidden, longest = "(hidden)", 300
	// The longest come first, since one secret may begin with another.
	byLength := slices.SortedFunc(slices.Values(secrets), func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, secret := range byLength {
		if secret != "" {
			pairs = append(pairs, secret, hidden, url.QueryEscape(secret), hidden)
		}
	}
	text = strings.NewReplacer(pairs...).Replace(text)
	text = webToken.ReplaceAllString(text, hidden)
	return words.Clip(text, longest)
}
