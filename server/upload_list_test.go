package server_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/server"
)

func TestListsArePagedNewestFirst(t *testing.T) {
	a := start(t, server.Options{})
	var want []string
	for range 12 {
		want = slices.Insert(want, 0, "/u/"+a.uploadCase("secrets/before.tfstate"))
	}

	var inAPI []string
	for page := 1; page != 0; {
		var list struct {
			Uploads []created
			Next    int `json:"next_page"`
		}
		a.getJSON(fmt.Sprintf("%s?per_page=5&page=%d", uploadsAPI, page), &list)
		require.NotEmpty(t, list.Uploads)
		require.LessOrEqual(t, len(list.Uploads), 5)
		for _, u := range list.Uploads {
			inAPI = append(inAPI, "/u/"+u.ID)
			assert.Equal(t, a.URL+"/u/"+u.ID, u.URL)
		}
		page = list.Next
	}
	assert.Equal(t, want, inAPI)

	var atHome []string
	for path := "/"; path != ""; {
		page := a.page(path)
		atHome = append(atHome, attributes(page.Find(".uploads li a:has(strong)"), "href")...)
		path = page.Find(".pager a[rel=next]").AttrOr("href", "")
	}
	assert.Equal(t, want, atHome)
}

func TestEmptyListIsAnArray(t *testing.T) {
	var list map[string]any
	start(t, server.Options{}).getJSON(uploadsAPI, &list)
	assert.Equal(t, []any{}, list["uploads"])
}

func TestPageNumbersAreChecked(t *testing.T) {
	a := start(t, server.Options{})
	for _, query := range []string{"page=0", "page=two", "page=99999999999999999999", "per_page=-1", "per_page=100000"} {
		code, _ := a.get(uploadsAPI + "?" + query).is(http.StatusBadRequest).problem()
		assert.Equal(t, "invalid_request", code, query)
	}
}
