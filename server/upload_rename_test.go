package server_test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/server"
)

const urlEncoded = "application/x-www-form-urlencoded"

func (a *app) rename(id, title string) answer {
	body, err := json.Marshal(map[string]string{"title": title})
	require.NoError(a.t, err)
	return a.do(http.MethodPatch, uploadsAPI+"/"+id, body)
}

func TestRenamingLeavesNothingOfTheOldName(t *testing.T) {
	a := start(t, server.Options{})
	const old, next = "first-name", "Größer <b>werden</b>"
	plan := planWith(t, "x")
	var upload, set created
	a.postForm(uploadsAPI, []field{{"title", "", []byte(old)}, {"file", "a.json", plan}}).is(http.StatusCreated).decode(&upload)
	a.postForm(uploadsAPI+"?title="+old, []field{{"file", "a.json", plan}, {"file", "b.json", plan}}).is(http.StatusCreated).decode(&set)

	for _, path := range []string{"/u/" + upload.ID, "/s/" + set.ID} {
		page := a.page(path) // It is in the cache from here on.
		require.Equal(t, old, page.Find("h1").Text())
		action := page.Find(".rename form").AttrOr("action", "")
		saved := a.do(http.MethodPost, action, []byte("title="+url.QueryEscape(next)), "Content-Type", urlEncoded).is(http.StatusSeeOther)
		assert.Equal(t, path, saved.Header.Get("Location"))
		assert.Equal(t, next, a.page(path).Find("h1").Text())
		assert.NotContains(t, a.get(path+"/report.md").Body, old)
	}
	_, atHome := a.searchList("GRÖSSER")
	assert.Equal(t, []string{next, next}, atHome)
	inAPI, atHome := a.searchList(old)
	assert.Empty(t, append(inAPI, atHome...))
	assert.False(t, strings.Contains(string(a.onDisk()), old), "the old name is still on disk")
}

func TestANewNameIsTreatedAsATitleIs(t *testing.T) {
	a := start(t, server.Options{})
	id := a.upload(planWith(t, "x"))
	for _, title := range []string{"two\n lines\x00", strings.Repeat("é", 500), "see https://bob:" + canary + "@example.com/"} {
		var renamed, fresh created
		a.rename(id, title).is(http.StatusOK).decode(&renamed)
		a.do(http.MethodPost, uploadsAPI+"?title="+url.QueryEscape(title), planWith(t, "x")).is(http.StatusCreated).decode(&fresh)
		assert.NotEqual(t, title, renamed.Title)
		assert.Equal(t, a.listed()[0].Title, renamed.Title)
	}
	assertNoSecret(t, "the database's files", string(a.onDisk()))

	a.rename(id, " \n").is(http.StatusBadRequest)
	a.rename(id, strings.Repeat("x", 100_000)).is(http.StatusBadRequest)
	a.do(http.MethodPatch, uploadsAPI+"/"+id, []byte("title=x")).is(http.StatusBadRequest)
	a.rename("example-volumes", "mine").is(http.StatusNotFound)
	assert.Zero(t, a.page("/u/example-volumes").Find(".rename").Length())
}

func TestOnlyMembersAreOfferedRenaming(t *testing.T) {
	a := start(t, server.Options{Exposed: true})
	set := a.uploadSet(bearer(a.token(false)), wraparoundState, wraparoundState)
	for _, path := range []string{"/s/" + set.ID, "/u/" + set.Uploads[0].ID} {
		assert.Zero(t, a.page(path).Find(".rename").Length(), path)
	}
}

func TestARenamedFileOfASetKeepsItsPreviousOne(t *testing.T) {
	a := start(t, server.Options{})
	first, second := a.uploadSet(nil, wraparound, otherPlan), a.uploadSet(nil, wraparound, otherPlan)
	a.rename(first.Uploads[0].ID, "one").is(http.StatusOK)
	a.rename(second.Uploads[0].ID, "two").is(http.StatusOK)
	a.rename(second.Uploads[0].ID, otherPlan).is(http.StatusOK)
	for i, u := range second.Uploads {
		link := a.page("/u/"+u.ID).Find(`a:contains("Compare with the previous one")`).AttrOr("href", "")
		assert.Equal(t, "/compare?before="+first.Uploads[i].ID+"&after="+u.ID, link)
	}
}

func TestDefaultNames(t *testing.T) {
	a := start(t, server.Options{})
	plan := planWith(t, "x", "y")
	for want, c := range map[string]struct {
		query string
		files []field
	}{
		"Plan for 2 volumes":                     {"", []field{{"title", "", nil}, {"text", "", plan}}},
		"acme/infra · grow · Plan for 2 volumes": {"?project=acme/infra&branch=grow", []field{{"file", "", plan}}},
		"storage.json":                           {"?project=acme/infra", []field{{"file", "storage.json", plan}}},
		"envs: dev and prod":                     {"", []field{{"file", "envs/dev/plan.json", plan}, {"file", "envs/prod/plan.json", plan}}},
		"acme · a.json and b.json":               {"?project=acme", []field{{"file", "a.json", plan}, {"file", "b.json", plan}}},
		"Plan for 2 volumes, and 1 more file":    {"", []field{{"file", "", plan}, {"file", "", plan}}},
	} {
		var made created
		a.postForm(uploadsAPI+c.query, c.files).is(http.StatusCreated).decode(&made)
		assert.Equal(t, want, a.page(strings.TrimPrefix(made.URL, a.URL)).Find("h1").Text())
	}
}

func TestASetThatNobodyNamedFollowsItsMembers(t *testing.T) {
	a := start(t, server.Options{})
	plan := planWith(t, "x")
	var set createdSet
	files := []field{{"file", "envs/dev/p.json", plan}, {"file", "envs/prod/p.json", plan}, {"file", "envs/test/p.json", plan}}
	a.postForm(uploadsAPI, files).is(http.StatusCreated).decode(&set)
	inAPI, atHome := a.searchList("prod")
	assert.Equal(t, []string{"envs/prod/p.json"}, inAPI)
	assert.Equal(t, []string{"envs/prod/p.json", "envs: dev, prod and test"}, atHome)

	a.do(http.MethodDelete, uploadsAPI+"/"+set.Uploads[1].ID, nil).is(http.StatusNoContent)
	assert.Equal(t, "envs: dev and test", a.page("/s/"+set.ID).Find("h1").Text())

	a.rename(set.ID, "Nightly").is(http.StatusOK)
	a.do(http.MethodDelete, uploadsAPI+"/"+set.Uploads[0].ID, nil).is(http.StatusNoContent)
	inAPI, atHome = a.searchList("nightly")
	assert.Equal(t, []string{"envs/test/p.json"}, inAPI)
	assert.Equal(t, []string{"Nightly"}, atHome)
}

func TestASetsNameFollowsARenamedMember(t *testing.T) {
	a := start(t, server.Options{})
	plan := planWith(t, "x")
	var set createdSet
	files := []field{{"file", "envs/dev/p.json", plan}, {"file", "envs/prod/p.json", plan}, {"file", "envs/test/p.json", plan}}
	a.postForm(uploadsAPI, files).is(http.StatusCreated).decode(&set)
	title := func() string { return a.page("/s/" + set.ID).Find("h1").Text() }

	a.rename(set.Uploads[0].ID, "Before/after").is(http.StatusOK)
	assert.Equal(t, "Before/after, and 2 more files", title())
	a.do(http.MethodDelete, uploadsAPI+"/"+set.Uploads[1].ID, nil).is(http.StatusNoContent)
	assert.Equal(t, "Before/after, and 1 more file", title())
	a.do(http.MethodDelete, uploadsAPI+"/"+set.Uploads[0].ID, nil).is(http.StatusNoContent)
	assert.Equal(t, "envs/test/p.json", title())
}
