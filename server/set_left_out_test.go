package server_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/leftout"
	"github.com/keyshift/keyshift/internal/testing/testkit"
	"github.com/keyshift/keyshift/server"
)

// leftOutOf returns the name and the cause of each file that a set's JSON says it left out.
func (a *app) leftOutOf(set string) []string {
	var got struct {
		LeftOut leftout.List `json:"left_out"`
	}
	a.getJSON("/api/v1/sets/"+set, &got)
	return group.Map(got.LeftOut.Files, func(f leftout.File) string { return f.Name + " " + string(f.Cause) })
}

func TestAFolderWithOneReadablePlanIsAnIncompleteSet(t *testing.T) {
	plan := testkit.File(t, wraparound)
	good := field{"found", "dev/plan.json", plan}
	failed := field{"found", "<b>@prod/plan.json", []byte("Error: the password " + canary + " is wrong")}
	cut := field{"found", "test/plan.json", plan[:len(plan)/2]}
	for _, files := range [][]field{{good, failed, cut}, {cut, failed, good}} {
		a := start(t, server.Options{})
		var set createdSet
		a.postForm(uploadsAPI, files).is(http.StatusCreated).decode(&set)
		require.Len(t, set.Uploads, 1)
		a.get("/u/" + set.ID).is(http.StatusNotFound)
		a.restart()

		assert.Equal(t, []string{"<b>@prod/plan.json not_json", "test/plan.json truncated"}, a.leftOutOf(set.ID))
		assert.Equal(t, "<b>@prod/plan.json", a.page("/s/"+set.ID).Find(".left-out strong").First().Text())
		assert.Contains(t, a.page("/").Find(".uploads li").Text(), "Could not be read: <b>@prod/plan.json and test/plan.json")
		report := a.get("/s/" + set.ID + "/report.md").Body
		assert.Regexp(t, "(?s)^<!-- keyshift -->\n\n## 🟡 This set is incomplete: 2 files.*`test/plan.json`: This is cut off.*6 volumes", report)
		assert.NotContains(t, report, "<b>@")
		assertNoSecret(t, "the database's files", string(a.onDisk()))

		var answer any
		a.getJSON("/api/v1/sets/"+set.ID, &answer)
		described := describedOperations(t)["GET /sets/{id}"].Responses.Status(http.StatusOK).Value.Content.Get("application/json")
		assert.NoError(t, described.Schema.Value.VisitJSON(answer))
	}
}

func TestAFolderWithoutAReadablePlanNamesWhatItHas(t *testing.T) {
	a := start(t, server.Options{})
	_, message := a.postForm(uploadsAPI, []field{
		{"source", "dev/main.tf", []byte("locals {}")},
		{"found", "dev/tfplan.out", testkit.File(t, "other-inputs/binary.tfplan")},
		{"found", "prod/plan.json", nil},
	}).is(http.StatusBadRequest).problem()
	assert.Equal(t, "No plan in the folder could be read. dev/tfplan.out: This is a saved plan without its JSON. "+
		"Write that beside it with `terraform show -json`. Also not read: prod/plan.json.", message)
}

func TestACallerReportsWhatItLeftOut(t *testing.T) {
	a := start(t, server.Options{})
	files := []field{{"file", "a.json", planWith(t, "x")}, {"file", "b.json", planWith(t, "y")}}
	for _, wrong := range []string{"prod/tfplan", "binary_plan", "because prod/tfplan"} {
		a.postForm(uploadsAPI, append(files, field{"left_out", "", []byte(wrong)})).is(http.StatusBadRequest)
	}
	for i := range 130 {
		files = append(files, field{"left_out", "", fmt.Appendf(nil, "binary_plan env %d/tfplan", i)})
	}
	var set createdSet
	a.postForm(uploadsAPI, files).is(http.StatusCreated).decode(&set)
	a.do(http.MethodDelete, uploadsAPI+"/"+set.Uploads[0].ID, nil).is(http.StatusNoContent)

	assert.Len(t, a.leftOutOf(set.ID), 100)
	assert.Regexp(t, `130 files could not be read.*And 30 more`, a.page("/s/"+set.ID).Find(".left-out").Text())
	assert.Contains(t, a.page("/").Find(".not-read").Text(), "env 2/tfplan and 127 more")
	assert.Contains(t, a.get("/s/"+set.ID+"/report.md").Body, "And 110 more.")
}
