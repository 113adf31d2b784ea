// Package views draws pages from results. It decides nothing about a plan.
package views

import (
	"context"
	"net/url"
	"strconv"
	"time"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/present"
	"github.com/keyshift/keyshift/static"
	"github.com/keyshift/keyshift/store"
)

//go:generate go tool templ generate

// Site is what every page needs to know of the server and the request.
type Site struct {
	Prefix string // the path under which the app is served, without a final slash
	Now    time.Time
	Member bool   // the caller may upload, list and delete
	SignIn bool   // the caller could sign in, and has not
	User   string // who is signed in
	// Expired is set if the caller was signed in, and the session has ended.
	Expired bool
	// Here is the page to come back to after signing in, with its query and without Prefix.
	// It is empty on a server that has no sign-in.
	Here string
	// Insecure is set over plain HTTP, where a form's Origin is the only sign of
	// where it comes from, and a browser sends none unless it may send a referrer to us.
	Insecure bool
}

type siteKey struct{}

// WithSite returns a context in which pages can be drawn.
func WithSite(ctx context.Context, site Site) context.Context {
	return context.WithValue(ctx, siteKey{}, site)
}

func siteOf(ctx context.Context) Site {
	site, _ := ctx.Value(siteKey{}).(Site)
	return site
}

// at returns the URL of one of the app's paths.
func at(ctx context.Context, path string) string { return siteOf(ctx).Prefix + path }

// backHere returns the query that leads back to this page after a sign-in. The start page needs none.
func backHere(ctx context.Context) string {
	here := siteOf(ctx).Here
	if here == "/" {
		return ""
	}
	return query("next", here)
}

func signInLabel(ctx context.Context) string {
	if siteOf(ctx).Expired {
		return "Sign in again"
	}
	return "Sign in"
}

// withoutSignInLink returns the context for a page that needs no link to the sign-in page.
func withoutSignInLink(ctx context.Context) context.Context {
	site := siteOf(ctx)
	site.SignIn = false
	return WithSite(ctx, site)
}

func asset(ctx context.Context, name string) string {
	return at(ctx, "/static/"+static.Version()+"/"+name)
}

// query spells names and values as a query string, leaving out empty values.
func query(pairs ...string) string {
	values := url.Values{}
	for i := 0; i+1 < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			values.Add(pairs[i], pairs[i+1])
		}
	}
	return encode(values)
}

func encode(values url.Values) string {
	if len(values) == 0 {
		return ""
	}
	return "?" + values.Encode()
}

func pageParameter(n int) string {
	if n <= 1 {
		return ""
	}
	return strconv.Itoa(n)
}

// ago says how long ago something was.
func ago(ctx context.Context, t time.Time) string {
	const day = 24 * time.Hour
	switch age := siteOf(ctx).Now.Sub(t); {
	case age < time.Minute:
		return "just now"
	case age < time.Hour:
		return words.Count(int(age/time.Minute), "minute") + " ago"
	case age < day:
		return words.Count(int(age/time.Hour), "hour") + " ago"
	case age < 14*day:
		return words.Count(int(age/day), "day") + " ago"
	default:
		return "on " + t.Format("2 January 2006")
	}
}

// Upload is an upload that is open.
type Upload struct {
	store.Upload
	Analysis *analysis.Analysis
	Layouts  *present.Layouts // of that analysis
	Size     int64            // of both in memory, as the cache estimates it
	Example  bool             // it is built in, not stored

	Previous, InSet string // ids, for a reader who may know them

	since *Upload // while a finding between two states is drawn: the earlier state
}

func (u Upload) isPlan() bool { return u.Kind == snapshot.Plan }

func (u Upload) page(ctx context.Context, tab string) string { return at(ctx, "/u/"+u.ID+tab) }

func (u Upload) api(ctx context.Context, part string) string {
	return at(ctx, "/api/v1/uploads/"+u.ID+part)
}

// report returns the link of the JSON that has all of the findings which are drawn.
func (u Upload) report(ctx context.Context) string {
	if u.since != nil {
		return compareAPI(ctx, u.since.ID, u.ID)
	}
	return u.api(ctx, "")
}

// instance returns the link of one instance. One of a predicted plan may be at another address in the upload, or at none.
func (u Upload) instance(ctx context.Context, in *snapshot.Instance) string {
	if u.since != nil && in.Action == snapshot.Delete {
		return u.since.instance(ctx, in)
	}
	id := in.ID()
	if u.Analysis != nil && u.Analysis.Snapshot.Instance(id) == nil && in.Planned {
		if in.Previous == nil || u.Analysis.Snapshot.Instance(in.Previous.String()) == nil {
			return u.page(ctx, "/changes")
		}
		id = in.Previous.String()
	}
	return u.page(ctx, "/changes") + query("instance", id)
}

func (u Upload) sides() []snapshot.Side {
	if u.isPlan() {
		return snapshot.Sides[:]
	}
	return snapshot.Sides[:1]
}

type tab struct {
	path, label string
	count       int
}

// tabs returns those that have anything to show, and the current one in any case.
func (u Upload) tabs(current string) []tab {
	a, s := u.Analysis, u.Analysis.Snapshot
	list := tab{path: "/changes", label: "Resources"}
	hasList := len(s.Instances) > 0
	if u.isPlan() {
		list.label, list.count = "Changes", len(group.Where(s.Instances, (*snapshot.Instance).Changes))
		others := len(s.Drift) + len(s.Deferred) + len(s.ChangedOutputs()) + len(s.Checks) + len(s.Invocations) + len(s.DeferredInvocations)
		hasList = list.count+others > 0
	}
	inputs, err := u.Layouts.Outlook.Inputs()
	var all []tab
	add := func(t tab, hasContent bool) {
		if hasContent || t.path == current {
			all = append(all, t)
		}
	}
	add(tab{label: "Summary"}, true)
	add(tab{path: "/attachments", label: "Attachments"}, len(a.Attachments[snapshot.Before])+len(a.Attachments[snapshot.After]) > 0)
	add(tab{path: "/graph", label: "Graph"}, len(s.Instances) > 0)
	add(list, hasList)
	add(tab{path: "/refactor", label: "Refactor"}, a.Summary.Instances > 0)
	add(tab{path: "/whatif", label: "What if"}, err == nil && len(inputs.All) > 0)
	add(tab{path: "/sources", label: "Sources"}, s.Sources != nil && len(s.Sources.Files) > 0)
	return all
}
