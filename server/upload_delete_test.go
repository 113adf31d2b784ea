package server_test

import (
	"bytes"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/server"
)

func TestDeleteEndsEveryLink(t *testing.T) {
	a := start(t, server.Options{})
	id, other := a.uploadCase(wraparound), a.uploadCase(wraparound)
	links := append(a.tabs(id), uploadsAPI+"/"+id, uploadsAPI+"/"+id+"/document")

	a.do(http.MethodDelete, uploadsAPI+"/"+id, nil).is(http.StatusNoContent)
	for _, link := range links {
		a.get(link).is(http.StatusNotFound)
	}
	a.do(http.MethodDelete, uploadsAPI+"/"+id, nil).is(http.StatusNotFound)
	assert.False(t, bytes.Contains(a.onDisk(), []byte(id)), "the id is still on disk")
	a.page("/u/" + other)
}

func TestDeleteFromThePage(t *testing.T) {
	a := start(t, server.Options{})
	action, found := a.page("/u/" + a.uploadCase(wraparound)).Find(`form[action$="/delete"]`).Attr("action")
	require.True(t, found)
	assert.Equal(t, "/", a.do(http.MethodPost, action, nil).is(http.StatusSeeOther).Header.Get("Location"))
	assert.Empty(t, a.listed())
}

func TestExamplesCannotBeDeleted(t *testing.T) {
	a := start(t, server.Options{})
	a.do(http.MethodDelete, uploadsAPI+"/example-volumes", nil).is(http.StatusNotFound)
	assert.Zero(t, a.page("/u/example-volumes").Find(`form[action$="/delete"]`).Length())
}

func TestDeletingTwiceFromThePageIsNoError(t *testing.T) {
	a := start(t, server.Options{})
	action := "/u/" + a.uploadCase(wraparoundState) + "/delete"
	a.do(http.MethodPost, action, nil).is(http.StatusSeeOther)
	cookie, err := http.ParseSetCookie(a.do(http.MethodPost, action, nil).is(http.StatusSeeOther).Header.Get("Set-Cookie"))
	require.NoError(t, err)
	page := a.get("/", "Cookie", cookie.Name+"="+cookie.Value).document()
	assert.Equal(t, "That upload is deleted. Its link no longer works.", page.Find(".deleted").Text())
}

func TestTheRememberedSearchLeadsOnlyToTheList(t *testing.T) {
	a := start(t, server.Options{})
	for cookie, want := range map[string]string{"q=a+b&page=3&after=x": "/?q=a+b", "//other.example": "/", "%zz&project=p": "/?project=p"} {
		got := a.do(http.MethodPost, "/u/"+a.uploadCase(wraparoundState)+"/delete", nil, "Cookie", "keyshift_search="+cookie)
		assert.Equal(t, want, got.is(http.StatusSeeOther).Header.Get("Location"))
	}
}
