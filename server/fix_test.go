package server_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/testing/testkit"
	"github.com/keyshift/keyshift/server"
)

type fixAnswer struct {
	Patch, Script string
	Outcome       struct{ Add, Change, Destroy, Unsure int }
	Workspaces    []struct{ Name, Script string }
}

func (a *app) uploadWith(name string, files testkit.Files) string {
	return a.uploadParts(field{"file", "plan.json", testkit.File(a.t, name)}, field{"source", "infra.zip", files.ZIP(a.t)})
}

func TestThePatchIsTheSameInTheAPIOnThePageAndAsAFile(t *testing.T) {
	a := start(t, server.Options{})
	id := a.uploadWith(wraparound, testkit.SourcesOf(t, wraparound))
	var got fixAnswer
	a.getJSON(uploadsAPI+"/"+id+"/fix", &got)
	assert.Equal(t, struct{ Add, Change, Destroy, Unsure int }{39, 21, 0, 0}, got.Outcome)
	assert.Empty(t, got.Script)

	page := a.page(a.page("/u/"+id).Find(".finding a.primary").AttrOr("href", ""))
	assert.Equal(t, "Key by node and device", page.Find(".outcome.recommended h2").Text())
	assert.Equal(t, 3, page.Find(".outcome-pictures .board").Length())
	assert.Contains(t, page.Find(".patch .added").Text(), "setproduct(range(var.storage_nodes), var.devices)")
	assert.Contains(t, page.Find("#answer").Text(), "The names of 7 nodes slide by three")
	assert.Equal(t, got.Patch, a.get(page.Find(".patch a[download]").AttrOr("href", "")).is(http.StatusOK).Body)

	var chosen fixAnswer
	const query = "?resource=aws_ebs_volume.data&key={tags.Name}"
	a.getJSON(uploadsAPI+"/"+id+"/refactor"+query, &chosen)
	assert.Contains(t, chosen.Patch, `to   = aws_ebs_volume.data["node-1-sdg"]`)
	assert.Equal(t, chosen.Patch, a.get("/u/"+id+"/refactor/patch"+query).is(http.StatusOK).Body)

	a.get("/u/" + id + "/fix/script").is(http.StatusNotFound)
	_, message := a.get(uploadsAPI + "/" + a.uploadCase(wraparound) + "/fix").is(http.StatusBadRequest).problem()
	assert.Contains(t, message, "has no sources")
}

func TestThePatchIsCheckedAgainstTheSet(t *testing.T) {
	a := start(t, server.Options{})
	const shifted = "silent-shift/change.plan.json"
	// The second workspace has the same code, and another shard at the first index.
	other := strings.ReplaceAll(string(testkit.File(t, "silent-shift/drop-last.plan.json")), "billing", "audit")
	var set createdSet
	a.postForm(uploadsAPI, []field{
		{"source", "infra.zip", testkit.SourcesOf(t, shifted).ZIP(t)},
		{"file", "production.json", testkit.File(t, shifted)}, {"file", "staging.json", []byte(other)},
	}).is(http.StatusCreated).decode(&set)
	id := set.Uploads[0].ID

	var got fixAnswer
	a.getJSON(uploadsAPI+"/"+id+"/fix", &got)
	assert.NotContains(t, got.Patch, "moved {")
	assert.Contains(t, got.Script, `'aws_ebs_volume.db[0]' 'aws_ebs_volume.db["billing"]'`)
	require.Len(t, got.Workspaces, 1)
	assert.Contains(t, got.Workspaces[0].Script, `'aws_ebs_volume.db[0]' 'aws_ebs_volume.db["audit"]'`)
	scripts := a.page("/u/" + id + "/refactor").Find(".patch .handout a[download]")
	assert.Equal(t, got.Workspaces[0].Script, a.get(scripts.Last().AttrOr("href", "")).is(http.StatusOK).Body)

	var named fixAnswer
	a.getJSON(uploadsAPI+"/"+a.uploadWith(shifted, testkit.SourcesOf(t, shifted))+"/fix?also="+set.Uploads[1].ID, &named)
	assert.Equal(t, got.Script, named.Script)
}

func TestAPatchThatEditsAHiddenLineIsLeftToTheCommand(t *testing.T) {
	a := start(t, server.Options{})
	const plan = "silent-shift/change.plan.json"
	id := a.uploadWith(plan,
		testkit.SourcesOf(t, plan).Replace(t, "main.tf", "length(var.shards)", "length(var.shards) # <b>password</b> CANARY"))
	page := a.page("/u/" + id + "/refactor")
	assert.Contains(t, page.Find(".patch").Text(), "keyshift fix tfplan --write")
	assert.Zero(t, page.Find(".patch a[download]").Length())
	assert.NotContains(t, page.Text(), "CANARY")
	a.get("/u/" + id + "/fix/patch").is(http.StatusBadRequest)
	var got fixAnswer
	a.getJSON(uploadsAPI+"/"+id+"/fix", &got)
	assert.Empty(t, got.Patch)
}
