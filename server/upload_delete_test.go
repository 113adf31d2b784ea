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
