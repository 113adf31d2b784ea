package server_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/testing/testkit"
	"github.com/keyshift/keyshift/server"
)

// uploadFrom stores a small plan with the title and origin in a query.
func (a *app) uploadFrom(query string) string {
	var made created
	a.do(http.MethodPost, uploadsAPI+"?"+query, testkit.File(a.t, "list-removal/append.plan.json")).is(http.StatusCreated).decode(&made)
	return made.ID
}

func TestEveryPairOfKindsHasAPage(t *testing.T) {
	a := start(t, server.Options{})
	ids := group.Map([]string{
		"azure-disks/before.tfstate", "azure-disks/change.plan.json", "azure-disks/change.applied.json",
		"secrets/change.plan.json", "every-action/change.plan.json",
	}, a.uploadCase)
	for _, before := range ids {
		for _, after := range ids {
			query := "?before=" + before + "&after=" + after
			var r struct{ Verdict string }
			a.getJSON("/api/v1/compare"+query, &r)
			page := a.page("/compare" + query)
			assert.Equal(t, r.Verdict, page.Find(".verdict").Text())
			assert.NotContains(t, page.Text()+a.get("/compare/report.md"+query).is(http.StatusOK).Body, "CANARY")
		}
	}
}

func TestOutputsAreOnThePageAndInMarkdown(t *testing.T) {
	a := start(t, server.Options{})
	stateWith := func(outputs string) string {
		return a.upload([]byte(`{"version": 4, "terraform_version": "1.9.0", "serial": 1, "resources": [], "outputs": {` + outputs + `}}`))
	}
	query := "?before=" + stateWith(`"gone": {"value": 1}, "motd": {"value": "hi"}, "pin": {"value": "CANARY-1", "sensitive": true}`) +
		"&after=" + stateWith(`"came": {"value": [2]}, "motd": {"value": "<b>|@you"}, "pin": {"value": "CANARY-2", "sensitive": true}`)
	page := a.page("/compare" + query)
	assert.Equal(t, "3 outputs differ, and 1 cannot be compared", page.Find("#outputs h2").Text())
	for name, want := range map[string]string{"came": "added", "gone": "removed", "motd": "changed", "pin": "cannot tell"} {
		assert.Equal(t, want, page.Find("[data-output="+name+"] .tag").Text(), name)
	}
	assert.Contains(t, page.Find("[data-output=motd]").Text(), `"<b>|@you"`)

	markdown := a.get("/compare/report.md" + query).is(http.StatusOK).Body
	assert.Contains(t, markdown, "| `gone` | removed: 1 |")
	assert.Contains(t, markdown, "| `motd` | changed: \"hi\" → \"&#60;b&#62;&#124;&#64;&#8203;you\" |")
	assert.Contains(t, markdown, "| `pin` | cannot tell: it holds a hidden value |")
	assert.NotContains(t, page.Text()+markdown+a.get("/api/v1/compare"+query).Body, "CANARY")
}

func TestCompareSaysWhatIsMissing(t *testing.T) {
	a := start(t, server.Options{})
	id := a.uploadFrom("")
	_, message := a.get("/api/v1/compare?before=" + id).is(http.StatusBadRequest).problem()
	assert.Contains(t, message, "`after` is missing")
	a.get("/api/v1/compare?before=" + id + "&after=absent").is(http.StatusNotFound)
	assert.Contains(t, a.get("/compare?pick="+id).is(http.StatusBadRequest).Body, "Tick exactly two")
}

func TestCompareWithThePreviousOne(t *testing.T) {
	a := start(t, server.Options{})
	offered := func(id string) []string {
		return attributes(a.page("/u/"+id).Find(`a:contains("Compare with the previous one")`), "href")
	}
	first := a.uploadFrom("project=infra&branch=grow")
	assert.Empty(t, offered(a.uploadFrom("project=infra&branch=other")))
	assert.Empty(t, offered(a.uploadFrom("project=other&branch=grow")))
	second := a.uploadFrom("project=infra&branch=grow")
	assert.Empty(t, offered(first))
	require.Equal(t, []string{"/compare?before=" + first + "&after=" + second}, offered(second))
	assert.Equal(t, "No difference.", a.page(offered(second)[0]).Find(".verdict").Text())
}

func TestFindingTheUploadsToCompare(t *testing.T) {
	a := start(t, server.Options{})
	for i := range 13 {
		a.uploadFrom(fmt.Sprintf("title=plan-%02d&project=%s&commit=c0ffee%02d", i, []string{"network", "storage"}[i%2], i))
	}
	texts := func(page *goquery.Document, selector string) []string {
		return page.Find("#uploads " + selector).Map(func(_ int, e *goquery.Selection) string { return e.Text() })
	}
	home := a.page("/")
	assert.Equal(t, []string{"network", "storage"}, texts(home, "h3"))
	assert.Equal(t, []string{"plan-12", "plan-10", "plan-08", "plan-06", "plan-04", "plan-11", "plan-09", "plan-07", "plan-05", "plan-03"},
		texts(home, "li strong"))
	assert.Equal(t, []string{"/?page=2#uploads"}, attributes(home.Find("a[rel=next]"), "href"))
	for query, want := range map[string][]string{
		"page=2": {"plan-02", "plan-00", "plan-01"}, "q=C0FFEE07": {"plan-07"}, "q=storage+plan-1": {"plan-11"},
		"project=network&q=plan-1": {"plan-12", "plan-10"}, "q=%25": nil,
	} {
		assert.ElementsMatch(t, want, texts(a.page("/?"+query), "li strong"), query)
	}
}

func TestTwoStatesHaveNothingLeftToApply(t *testing.T) {
	a := start(t, server.Options{})
	before, after := a.uploadCase("volumes-wraparound/before.tfstate"), a.uploadCase("volumes-wraparound/change.applied.json")
	headings := a.page("/compare?before=" + before + "&after=" + after).Find(".pairs th")
	assert.Equal(t, []string{"Object", "Was on", "Is on"}, headings.Map(func(_ int, s *goquery.Selection) string { return s.Text() }))
}
