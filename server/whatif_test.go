package server_test

import (
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/testing/testkit"
	"github.com/keyshift/keyshift/server"
)

const unchanged = "flatten-pairs/unchanged.plan.json"

type forecastAnswer struct {
	Kind     string
	Summary  struct{ Add, Change, Destroy, Unsure int }
	Findings []struct{ Kind, Title string }
	Hazards  []struct{ Variable, Value, Title string }
	Fix      *fixAnswer
}

func TestAWhatIfIsTheSameInTheAPIAndOnThePage(t *testing.T) {
	a := start(t, server.Options{})
	const query = "/example-volumes/whatif?var=storage_nodes=5"
	var today, fixed forecastAnswer
	a.getJSON(uploadsAPI+query, &today)
	a.getJSON(uploadsAPI+query+"&fixed=1", &fixed)
	assert.Equal(t, struct{ Add, Change, Destroy, Unsure int }{38, 33, 12, 0}, today.Summary)
	assert.Equal(t, "conflict", today.Findings[1].Kind)
	assert.Nil(t, today.Fix)
	assert.Equal(t, struct{ Add, Change, Destroy, Unsure int }{26, 21, 0, 0}, fixed.Summary)

	page := a.page("/u" + query)
	assert.Equal(t, "The apply will fail", page.Find("[data-code=today] header .tag").Text())
	assert.Contains(t, page.Find("[data-code=today]").Text(), today.Findings[1].Title)
	assert.Regexp(t, `^26 to add\W+21 to change\W+0 to destroy`, page.Find("[data-code=patched] .counts").Text())
	assert.Equal(t, 2, page.Find(".outcome .board").Length())
	patchPage := a.page(page.Find("[data-code=patched] a.primary").AttrOr("href", ""))
	assert.Equal(t, fixed.Fix.Patch, a.get(patchPage.Find(".patch a[download]").AttrOr("href", "")).is(http.StatusOK).Body)
}

func TestAWhatIfRefusesWhatItCannotAnswer(t *testing.T) {
	a := start(t, server.Options{})
	for query, want := range map[string]string{
		"var=storage_nodes=x":   "a number is required",
		"var=nodes=1":           "no variable `nodes`",
		"fixed=perhaps":         "must be 1 or 0",
		`var=devices=["a;b"]`:   "Escape each `var`",
		"var=storage_nodes=5%z": "Escape each `var`",
	} {
		_, message := a.get(uploadsAPI + "/example-volumes/whatif?" + query).is(http.StatusBadRequest).problem()
		assert.Contains(t, message, want)
	}
	page := a.get("/u/example-volumes/whatif?var=storage_nodes=x").is(http.StatusBadRequest).document()
	assert.Contains(t, page.Find("#forecast [role=alert]").Text(), "a number is required")
	assert.Equal(t, "x", page.Find(`[name="value.storage_nodes"]`).AttrOr("value", ""), "what was typed is still there")
	assert.Contains(t, a.page("/u/"+a.uploadCase(wraparound)+"/whatif").Text(), "has no sources")
}

func TestAHazardLeadsToItsWhatIfAndItsPatch(t *testing.T) {
	a := start(t, server.Options{})
	id := a.uploadWith(unchanged, testkit.SourcesOf(t, unchanged))
	var report forecastAnswer
	a.getJSON(uploadsAPI+"/"+id, &report)
	require.Equal(t, []struct{ Variable, Value, Title string }{
		{"brokers", `["red", "green", "blue", "new"]`, "Adding a broker would move 3 volumes in use"},
	}, report.Hazards)
	assert.Empty(t, report.Findings)
	assert.Contains(t, a.get("/u/"+id+"/report.md").Body, report.Hazards[0].Title)

	links := attributes(a.page("/u/"+id).Find(".hazards a"), "href")
	require.Len(t, links, 2)
	assert.Contains(t, a.page(links[0]).Find("[data-code=today]").Text(), "3 volumes in use move to other nodes")
	patchPage := a.page(links[1])
	assert.Regexp(t, `^0 to add\W+0 to change\W+0 to destroy`, patchPage.Find(".outcome.recommended .counts").Text())
	var fix fixAnswer
	a.getJSON(uploadsAPI+"/"+id+"/fix?var="+url.QueryEscape("brokers="+report.Hazards[0].Value), &fix)
	assert.Contains(t, fix.Patch, `to   = aws_ebs_volume.log["red:/dev/sdf"]`)
	assert.Equal(t, fix.Patch, a.get(patchPage.Find(".patch a[download]").AttrOr("href", "")).is(http.StatusOK).Body)
}

// submit sends a control's form as a browser without script would, with one button pressed, and returns where that leads.
func (a *app) submit(page *goquery.Document, input, button string) string {
	form := page.Find(`form:has([name=edit][value="` + input + `"])`)
	form.Find("template").Remove()
	fields := url.Values{"do": {button}}
	form.Find("input, textarea").Each(func(_ int, field *goquery.Selection) {
		fields.Add(field.AttrOr("name", ""), field.AttrOr("value", field.Text()))
	})
	return a.get(form.AttrOr("action", "") + "?" + fields.Encode()).is(http.StatusSeeOther).Header.Get("Location")
}

func TestTheControlsWorkWithoutScript(t *testing.T) {
	a := start(t, server.Options{})
	path := "/u/example-volumes/whatif?var=" + url.QueryEscape(`devices=["a", "$${b}\"<"]`)
	for _, step := range []struct{ input, button, want string }{
		{"devices", "up:1", `devices=["$${b}\"<", "a"]`},
		{"storage_nodes", "fewer", `devices=["$${b}\"<", "a"] storage_nodes=5`},
		{"devices", "add", `storage_nodes=5 devices=["$${b}\"<", "a", "b"]`},
		{"devices", "remove:0", `storage_nodes=5 devices=["a", "b"]`},
		{"devices", "down:1", `storage_nodes=5 devices=["a", "b"]`},
		{"storage_nodes", "more", `devices=["a", "b"]`},
	} {
		path = a.submit(a.page(path), step.input, step.button)
		reached, err := url.Parse(path)
		require.NoError(t, err)
		assert.Equal(t, step.want, strings.Join(reached.Query()["var"], " "))
	}
}

func TestProviderSettingsAreRememberedByNameAlone(t *testing.T) {
	a := start(t, server.Options{})
	files := testkit.SourcesOf(t, unchanged)
	files["provider.tf"] = "provider \"aws\" {\n  token = \"CANARY-token\"\n  default_tags { tags = { Image = var.image } }\n}\n"
	id := a.uploadWith(unchanged, files)
	a.restart()
	page := a.get("/u/" + id + "/whatif?var=image=ami-1").is(http.StatusOK)
	assert.Contains(t, page.document().Find("[data-code=today]").Text(), "A provider's settings change too")
	assert.NotContains(t, page.Body+a.get(uploadsAPI+"/"+id+"/document").Body, "CANARY")
}

func TestManyMayAskAtOnce(t *testing.T) {
	a := start(t, server.Options{})
	id := a.uploadWith(unchanged, testkit.SourcesOf(t, unchanged))
	query := "?var=" + url.QueryEscape(`brokers=["red", "blue"]`)
	var all sync.WaitGroup
	for _, path := range []string{
		uploadsAPI + "/" + id + "/whatif" + query + "&fixed=1", "/u/" + id + "/whatif" + query,
		"/u/" + id + "/refactor" + query, uploadsAPI + "/" + id,
	} {
		answers := make([]string, 3)
		for i := range answers {
			all.Go(func() { answers[i] = a.get(path).Body })
		}
		t.Cleanup(func() { assert.Equal(t, answers[0], answers[2], path) })
	}
	all.Wait()
}
