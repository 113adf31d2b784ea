package server_test

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/testing/testkit"
	"github.com/keyshift/keyshift/server"
)

// audience is who gets through to a route.
type audience int

const (
	everyone audience = iota
	linkHolders
	uploaders
	members
)

const (
	rekeyedPlan  = "volumes-wraparound/for-each.plan.json"
	bothSides    = "?before={id}&after={id}"
	someRefactor = "?resource=aws_ebs_volume.data&key=k{@key}"
)

// routeRules has a row for each route: who gets through, the status that they get, and the query to ask with.
var routeRules = map[string]struct {
	audience audience
	status   int
	query    string
}{
	"GET /healthz":            {everyone, 200, ""},
	"GET /static/{version}/*": {everyone, 200, ""},
	"GET /folder-rules.json":  {everyone, 200, ""},
	"GET /":                   {everyone, 200, ""},
	"GET /login":              {everyone, 200, ""},
	"POST /login":             {everyone, 401, ""}, // The form holds no token.
	"GET /login/oidc":         {everyone, 404, ""}, // No provider is set up.
	"GET /login/callback":     {everyone, 404, ""},
	"POST /logout":            {everyone, 303, ""},

	"GET /u/{id}":                       {linkHolders, 200, ""},
	"GET /u/{id}/attachments":           {linkHolders, 200, ""},
	"GET /u/{id}/graph":                 {linkHolders, 200, ""},
	"GET /u/{id}/graph.{format}":        {linkHolders, 200, ""},
	"GET /u/{id}/changes":               {linkHolders, 200, ""},
	"GET /u/{id}/sources":               {linkHolders, 200, ""},
	"GET /u/{id}/refactor":              {linkHolders, 200, ""},
	"GET /u/{id}/refactor/{format}":     {linkHolders, 200, someRefactor},
	"GET /u/{id}/fix/{file}":            {linkHolders, 400, ""},
	"GET /api/v1/uploads/{id}/fix":      {linkHolders, 400, ""},
	"GET /u/{id}/whatif":                {linkHolders, 200, ""},
	"GET /u/{id}/hazards":               {linkHolders, 200, ""},
	"GET /api/v1/uploads/{id}/whatif":   {linkHolders, 400, ""},
	"GET /u/{id}/report.md":             {linkHolders, 200, ""},
	"GET /u/{id}/moved.tf":              {linkHolders, 200, ""},
	"GET /u/{id}/move.sh":               {linkHolders, 404, ""}, // This plan needs no script.
	"GET /s/{id}":                       {linkHolders, 200, ""},
	"GET /s/{id}/report.md":             {linkHolders, 200, ""},
	"GET /compare":                      {linkHolders, 200, bothSides},
	"GET /compare/moved.tf":             {linkHolders, 200, bothSides},
	"GET /compare/move.sh":              {linkHolders, 200, bothSides},
	"GET /compare/report.md":            {linkHolders, 200, bothSides},
	"GET /api/v1/uploads/{id}":          {linkHolders, 200, ""},
	"GET /api/v1/uploads/{id}/document": {linkHolders, 200, ""},
	"GET /api/v1/uploads/{id}/links":    {linkHolders, 200, ""},
	"GET /api/v1/uploads/{id}/refactor": {linkHolders, 200, someRefactor},
	"GET /api/v1/sets/{id}":             {linkHolders, 200, ""},
	"GET /api/v1/compare":               {linkHolders, 200, bothSides},

	"POST /uploads":        {uploaders, 303, ""},
	"POST /api/v1/uploads": {uploaders, 201, ""},

	"GET /api/v1/uploads":         {members, 200, ""},
	"GET /api/v1/objects":         {members, 200, "?q=aws_ebs_volume.data"},
	"PATCH /api/v1/uploads/{id}":  {members, 200, ""},
	"PATCH /api/v1/sets/{id}":     {members, 200, ""},
	"POST /u/{id}/rename":         {members, 303, ""},
	"DELETE /api/v1/uploads/{id}": {members, 204, ""},
	"DELETE /api/v1/sets/{id}":    {members, 204, ""},
	"POST /u/{id}/delete":         {members, 303, ""},
	"GET /metrics":                {members, 200, ""},
}

func TestEveryRouteHasARule(t *testing.T) {
	var routes []string
	require.NoError(t, chi.Walk(server.New(nil, server.Options{}).Routes(),
		func(method, route string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
			routes = append(routes, method+" "+route)
			return nil
		}))
	assert.ElementsMatch(t, routes, slices.Collect(maps.Keys(routeRules)), "routeRules must say who may use each route")
}

// visitor is a kind of caller.
type visitor struct {
	name    string
	reaches audience
	revoked bool // it sends a token that no longer works
	headers func(*app) []string
}

var visitors = []visitor{
	{"nobody", everyone, false, func(*app) []string { return nil }},
	{"link holder", linkHolders, false, func(*app) []string { return nil }},
	{"upload token", uploaders, false, func(a *app) []string { return bearer(a.token(true)) }},
	{"full token", members, false, func(a *app) []string { return bearer(a.token(false)) }},
	{"signed in", members, false, func(a *app) []string { return a.signIn(a.token(false)) }},
	{"revoked token", linkHolders, true, func(a *app) []string {
		secret := a.token(false)
		a.revoke(secret)
		return bearer(secret)
	}},
	{"revoked session", linkHolders, false, func(a *app) []string {
		secret := a.token(false)
		defer a.revoke(secret)
		return a.signIn(secret)
	}},
}

// expects returns the status of a route for a visitor, and whether that is a refusal.
func (v visitor) expects(route string, private bool) (status int, refused bool) {
	rule := routeRules[route]
	if private && rule.audience == linkHolders {
		rule.audience = members
	}
	switch {
	case route == "GET /login" && v.reaches == members:
		return http.StatusSeeOther, false
	case v.reaches >= rule.audience:
		return rule.status, false
	case rule.audience == linkHolders:
		return http.StatusNotFound, true // It can only guess an id.
	case v.reaches == uploaders:
		return http.StatusForbidden, true
	case !v.revoked && strings.HasPrefix(route, "GET") && !strings.Contains(route, "/api/") && route != "GET /metrics":
		return http.StatusSeeOther, true
	default:
		return http.StatusUnauthorized, true
	}
}

func TestEveryRouteAgainstEveryCaller(t *testing.T) {
	for mode, options := range map[string]server.Options{"links open": {Exposed: true}, "private": {Private: true}} {
		for _, v := range visitors {
			t.Run(mode+"/"+v.name, func(t *testing.T) {
				a := start(t, options)
				a.stopClock()
				admin := bearer(a.token(false))
				shared := a.uploadSet(admin, rekeyedPlan, wraparoundState)
				for route, rule := range routeRules {
					method, path, _ := strings.Cut(route, " ")
					set, body := shared, []byte(nil)
					if rule.audience == members && method != http.MethodGet {
						set = a.uploadSet(admin, wraparoundState, wraparoundState)
					} else if rule.audience == uploaders {
						body = testkit.File(t, wraparoundState)
					}
					a.passAMinute() // Failures do not add up to a rate limit.
					headers := v.headers(a)
					if method == http.MethodPatch {
						body = []byte(`{"title": "renamed"}`)
					} else if strings.HasSuffix(path, "/rename") {
						body, headers = []byte("title=renamed"), append(headers, "Content-Type", urlEncoded)
					}
					id := set.Uploads[0].ID
					if v.reaches == everyone {
						id = strings.Repeat("0", len(id))
					} else if strings.HasPrefix(path, "/s/") || strings.Contains(path, "/sets/") {
						id = set.ID
					}
					path = strings.NewReplacer("{id}", id, ".{format}", ".svg", "{format}", "moved", "{file}", "patch", "*", "app.css").Replace(path +
						rule.query)

					before := a.get(uploadsAPI, admin...).Body
					got := a.do(method, path, body, headers...)
					want, refused := v.expects(route, options.Private)
					assert.Equal(t, want, got.Status, route)
					if refused {
						assert.Equal(t, before, a.get(uploadsAPI, admin...).Body, route)
						assert.NotContains(t, got.Body, "aws_instance", route)
					}
					if refused && want == http.StatusSeeOther {
						assert.Regexp(t, `^/login\?next=`, got.Header.Get("Location"), route)
					}
				}
			})
		}
	}
}

func TestLoopbackModeAnswersOnlyAsThisMachine(t *testing.T) {
	a := start(t, server.Options{})
	for host, want := range map[string]int{
		"localhost:1": 200, "LOCALHOST": 200, "127.0.0.1": 200, "[::1]:1": 200,
		"other.example": 403, "localhost.other.example": 403, "127.0.0.1.other.example:1": 403,
	} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, a.URL+uploadsAPI, nil)
		require.NoError(t, err)
		request.Host = host
		response, err := a.web.Client().Do(request)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		assert.Equal(t, want, response.StatusCode, host)
	}
	a.get("/", "X-Forwarded-For", "192.0.2.1").is(http.StatusForbidden)
}

func TestSessionIsNoUseToAnotherSite(t *testing.T) {
	a := start(t, server.Options{Exposed: true})
	session := a.signIn(a.token(false))
	a.do(http.MethodPost, uploadsAPI, testkit.File(t, wraparound), append(session, "Sec-Fetch-Site", "cross-site")...).is(http.StatusForbidden)
	a.get(uploadsAPI, session...).is(http.StatusOK)
	a.do(http.MethodPost, "/logout", nil, session...).is(http.StatusSeeOther)
	a.get(uploadsAPI, session...).is(http.StatusUnauthorized)
}

func TestLinkLeadsToNoOtherUpload(t *testing.T) {
	a := start(t, server.Options{Exposed: true})
	admin := bearer(a.token(false))
	earlier, set := a.uploadSet(admin, wraparound, wraparoundState), a.uploadSet(admin, wraparound, wraparoundState)
	id := set.Uploads[0].ID
	seenByMember := a.get("/u/"+id, admin...).Body
	require.Contains(t, seenByMember, set.ID)
	require.Contains(t, seenByMember, earlier.Uploads[0].ID)

	paths := append(a.tabs(id), "/", "/?q=storage", "/?q=aws_ebs_volume.data",
		"/?project=storage", "/compare?before="+id, "/compare?before="+id+"&after="+id,
		"/compare?before="+id+"&q=storage", "/u/"+id+"/report.md", uploadsAPI+"/"+id, uploadsAPI+"/"+id+"/document")
	for _, headers := range [][]string{nil, bearer(a.token(true))} {
		for _, path := range paths {
			body := a.get(path, headers...).is(http.StatusOK).Body
			for _, other := range []string{set.ID, set.Uploads[1].ID, earlier.ID, earlier.Uploads[0].ID, earlier.Uploads[1].ID} {
				assert.False(t, strings.Contains(body, other), path)
			}
		}
	}
	for _, path := range []string{"/s/" + set.ID, "/s/" + set.ID + "/report.md", "/api/v1/sets/" + set.ID} {
		body := a.get(path).is(http.StatusOK).Body
		assert.Contains(t, body, id, path)
		assert.NotContains(t, body, earlier.Uploads[0].ID, path)
	}
}

func TestRateLimits(t *testing.T) {
	const failuresAllowed = 20
	state := testkit.File(t, wraparoundState)
	a := start(t, server.Options{Exposed: true, UploadRate: 1})
	a.stopClock()
	busy, other := bearer(a.token(true)), bearer(a.token(true))
	a.do(http.MethodPost, uploadsAPI, state, busy...).is(http.StatusCreated)
	assert.NotEmpty(t, a.do(http.MethodPost, uploadsAPI, state, busy...).is(http.StatusTooManyRequests).Header.Get("Retry-After"))
	a.do(http.MethodPost, uploadsAPI, state, other...).is(http.StatusCreated)

	for range failuresAllowed {
		a.get(uploadsAPI, bearer("wrong")...).is(http.StatusUnauthorized)
	}
	a.get(uploadsAPI, bearer("wrong")...).is(http.StatusTooManyRequests)
	a.postLogin("wrong", "").is(http.StatusTooManyRequests)
	a.postLogin(a.token(false), "").is(http.StatusSeeOther) // A neighbour's failures lock nobody out.

	a.passAMinute()
	a.postLogin("wrong", "").is(http.StatusUnauthorized)
	a.do(http.MethodPost, uploadsAPI, state, busy...).is(http.StatusCreated)

	loopback := start(t, server.Options{UploadRate: 1})
	loopback.stopClock()
	for range failuresAllowed + 1 {
		loopback.upload(state)
		loopback.postLogin("wrong", "").is(http.StatusUnauthorized)
	}
}

func TestSignInGoesOnOnlyWithinTheSite(t *testing.T) {
	a := start(t, server.Options{Exposed: true})
	a.postLogin(a.token(true), "").is(http.StatusForbidden)
	token := a.token(false)
	for next, want := range map[string]string{
		"/u/x/graph?focus=a": "/u/x/graph?focus=a", "": "/", "https://other.example": "/",
		"//other.example": "/", `/\other.example`: "/", "/\t/other.example": "/",
	} {
		assert.Equal(t, want, a.postLogin(token, next).is(http.StatusSeeOther).Header.Get("Location"), url.QueryEscape(next))
	}
}

func TestNoSecretInLogsMetricsOrDatabase(t *testing.T) {
	a := start(t, server.Options{Private: true})
	token := a.token(false)
	session := a.signIn(token)
	set := a.uploadSet(bearer(token), wraparound, wraparoundState)
	id := set.Uploads[0].ID
	for _, path := range []string{
		"/u/" + id, "/s/" + set.ID, "/" + id, "/static/" + id + "/" + id, "/login?next=/u/" + id, "/?token=" + token,
	} {
		a.get(path)
		a.get(path, session...)
		a.do(http.MethodPut, path, nil, bearer(token+"x")...)
	}
	metrics := a.get("/metrics", bearer(token)...).is(http.StatusOK).Body
	assert.Contains(t, metrics, `keyshift_requests_total{route="/u/{id}",status="200"} 1`)
	assert.Contains(t, metrics, `keyshift_uploads_total{kind="plan"} 1`)
	a.restart()
	_, cookie, _ := strings.Cut(session[1], "=")
	for _, secret := range []string{token, cookie, id, set.ID} {
		assert.NotContains(t, metrics+a.logged(), secret)
	}
	for _, secret := range []string{token, cookie} {
		assert.False(t, strings.Contains(string(a.onDisk()), secret))
	}
}
