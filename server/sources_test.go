package server_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/testing/testkit"
	"github.com/keyshift/keyshift/server"
)

const placement = "placement-table/change.plan.json"

func (a *app) uploadParts(fields ...field) string {
	a.t.Helper()
	var made created
	require.NoError(a.t, json.Unmarshal([]byte(a.postForm(uploadsAPI, fields).is(http.StatusCreated).Body), &made))
	return made.ID
}

type reportWithSources struct {
	Sources  *struct{ Files, Checked, Differing int }
	Findings []struct {
		Location struct {
			File string
			Line int
		}
		Pairs []struct{ To, Basis string }
	}
}

func TestSourcesComeInEveryWay(t *testing.T) {
	a := start(t, server.Options{})
	plan, files := field{"file", "plan.json", testkit.File(t, placement)}, testkit.SourcesOf(t, placement)
	saved := testkit.File(t, "placement-table/change.tfplan")
	for name, fields := range map[string][]field{
		"a saved plan after":    {plan, {"source", "tfplan", saved}},
		"a saved plan before":   {{"source", "tfplan", saved}, plan},
		"without a file name":   {plan, {"source", "", saved}},
		"dropped as a file too": {plan, {"file", "tfplan", saved}},
		"a ZIP":                 {plan, {"source", "infra.zip", files.ZIP(t)}},
		"a folder": {
			{"source", "infra/main.tf", []byte(files["main.tf"])},
			{"found", "infra/package.json", []byte("{}")}, {"found", "infra/plan.json", plan.content},
		},
	} {
		var got reportWithSources
		a.getJSON(uploadsAPI+"/"+a.uploadParts(fields...), &got)
		require.NotNil(t, got.Sources, name)
		assert.True(t, got.Sources.Checked > 0 && got.Sources.Differing == 0, name)
		assert.EqualValues(t, struct {
			File string
			Line int
		}{"main.tf", 29}, got.Findings[0].Location, name)
		assert.Equal(t, []struct{ To, Basis string }{{"aws_instance.host[3]", "evaluated"}, {"aws_instance.host[2]", "evaluated"}},
			got.Findings[0].Pairs, name)
	}
}

func TestSourcesAloneAreToldToBringTheJSON(t *testing.T) {
	a := start(t, server.Options{})
	plan, saved := field{"file", "plan.json", testkit.File(t, placement)}, field{
		"source", "tfplan", testkit.File(t, "placement-table/change.tfplan"),
	}
	for want, fields := range map[string][]field{
		"needs its JSON too":      {saved},
		"without a plan or state": {{"source", "main.tf", []byte("locals {}")}},
		"must come first":         {plan, plan, saved},
	} {
		_, message := a.postForm(uploadsAPI, fields).is(http.StatusBadRequest).problem()
		assert.Contains(t, message, want)
	}
	assert.Empty(t, a.listed())
}

func TestEachPlanOfASetGetsItsOwnSources(t *testing.T) {
	a := start(t, server.Options{})
	var fields []field
	for _, name := range []string{"placement-table", "flatten-pairs"} {
		fields = append([]field{{"source", name, testkit.File(t, name+"/change.tfplan")}}, fields...)
		fields = append(fields, field{"file", name + ".json", testkit.File(t, name+"/change.plan.json")})
	}
	members, err := a.Store.Members(t.Context(), a.uploadParts(fields...))
	require.NoError(t, err)
	require.Len(t, members, 2)
	for _, m := range members {
		assert.Contains(t, a.page("/u/"+m.ID).Find(".sources-line").Text(), "The sources match this plan", m.Title)
	}
}

func TestAnUploadWithoutSourcesOffersToAddThem(t *testing.T) {
	a := start(t, server.Options{})
	id := a.uploadCase("flatten-pairs/with-new-image.plan.json")
	assert.Contains(t, a.page("/u/"+id).Find(".offer").Text(), "work out exactly where 6 objects go")
	assert.Equal(t, 1, a.page("/u/"+id+"/sources").Find("form[data-upload]").Length())
	assert.Zero(t, a.page("/u/"+a.uploadCase("list-removal/append.plan.json")).Find(".offer").Length())
}

func TestTheLineIsOnThePagesAndInTheComment(t *testing.T) {
	a := start(t, server.Options{})
	files := testkit.SourcesOf(t, wraparound).Replace(t, "data.tf", "force_detach = true", `force_detach = "<img src=x>" != ""`)
	id := a.uploadParts(field{"file", "plan.json", testkit.File(t, wraparound)}, field{"source", "a.zip", files.ZIP(t)})
	const line = "instance_id  = element(aws_instance.storage[*].id, count.index)"
	cause := a.page("/u/" + id).Find(".cause").First()
	assert.Contains(t, cause.Text(), "wraps at the number of nodes, which goes from 3 to 6.")
	assert.Contains(t, cause.Find(".marked").Text(), line)

	link, _, _ := strings.Cut(cause.Find("figcaption a").AttrOr("href", ""), "#")
	assert.Contains(t, a.page(link).Find("#marked").Text(), line)
	instance := a.page("/u/" + id + "/changes?instance=aws_volume_attachment.data[3]").Find(".listing")
	assert.Contains(t, instance.Text(), `"<img src=x>"`)
	assert.Zero(t, instance.Find("img").Length())
	assert.Contains(t, a.get("/u/"+id+"/report.md").Body, "At `data.tf:11`: `element(")
	a.get("/u/" + id + "/sources?file=../absent.tf").is(http.StatusNotFound)
}

func TestSecretsInSourcesAreNeitherShownNorKept(t *testing.T) {
	for _, name := range []string{"secrets/change.plan.json", "secrets/before.tfstate"} {
		files := testkit.SourcesOf(t, name)
		files["more.tf"] = "provider \"aws\" {\n secret_key = \"CANARY-provider\"\n}\n# old password: CANARY-comment\n" +
			"variable \"admin_password\" { default = \"CANARY-default\" }\n"
		files["more.auto.tfvars"] = `admin_password = "CANARY-tfvars"`
		a := start(t, server.Options{})
		id := a.uploadParts(field{"file", "plan.json", testkit.File(t, name)}, field{"source", "a.zip", files.ZIP(t)})
		for _, tab := range a.tabs(id) {
			for _, link := range append(attributes(a.page(tab).Find(`a[href^="/"][href*="`+id+`"]`), "href"), tab) {
				assertNoSecret(t, link, a.get(link).Body)
			}
		}
		assertNoSecret(t, "the stored document", storedDocument(t, a, id))
		assertNoSecret(t, "the log", a.logged())

		again := a.upload([]byte(a.get(uploadsAPI + "/" + id + "/document").Body))
		report := a.get(uploadsAPI + "/" + id).Body
		assert.Contains(t, report, `"sources"`)
		assert.JSONEq(t, strings.ReplaceAll(report, id, again), a.get(uploadsAPI+"/"+again).Body)
	}
}
