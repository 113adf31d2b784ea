package server_test

import (
	"context"
	"database/sql"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/present/render"
	"github.com/keyshift/keyshift/internal/refactor"
	"github.com/keyshift/keyshift/internal/testing/testkit"
	"github.com/keyshift/keyshift/server"
	"github.com/keyshift/keyshift/store"
)

// startOnCopy serves a copy of a file in testdata/databases. The statements run on it before it is migrated.
func startOnCopy(t *testing.T, name string, statements ...string) *app {
	content, err := os.ReadFile(filepath.Join(testkit.Root(), "testdata", "databases", name))
	require.NoError(t, err)
	a := start(t, server.Options{Private: true})
	a.stop()
	a.dir = t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(a.dir, "keyshift.db"), content, 0o600))
	for _, statement := range statements {
		db, err := sql.Open("sqlite3", filepath.Join(a.dir, "keyshift.db"))
		require.NoError(t, err)
		_, err = db.ExecContext(t.Context(), statement)
		require.NoError(t, errors.Join(err, db.Close()))
	}
	a.listen()
	return a
}

// Users have databases like this one. Never write the file anew: a release that
// changes the format adds a migration, and a file and a test of its own.
func TestDatabaseOfFormat2OpensWhole(t *testing.T) {
	const (
		// These tokens are good for this file alone.
		admin   = "ks_" + "c830ade22089dd1276b9d7799e93ef0b853a1552e6a49febc7d429d363b98df9"
		ci      = "ks_" + "d9ffba6bcf27edef2ab6a8f2de6d0a5298b92b8da7cb34ee6a78f21fc538edcf"
		revoked = "ks_" + "9ef299bf2d95dcff145cca7e8dac4296956d2b71b87be1c9d16b7c4b05f61d57"

		plan, state   = "cef91cccd8b594fd4f956c5e0385ebc0", "1122a1ba2280ec824832cf069d64a11d"
		azure, shards = "2646e0ba36edffcdcf704bb09d5ab0d3", "e21079f285e22d98239688354fd48fd9"
		set           = "238a41a0187487686368ca452ea3a417"
	)
	a := startOnCopy(t, "format-2.db")
	a.get(uploadsAPI, bearer(ci)...).is(http.StatusForbidden)
	a.get(uploadsAPI, bearer(revoked)...).is(http.StatusUnauthorized)
	a.Header.Set("Authorization", "Bearer "+admin)
	assert.Len(t, a.listed(), 4)

	// Nothing but store.Open and server.New has run, and the uploads are found by their objects.
	assert.Equal(t, []string{plan}, a.findObjects("touched=1&q="+movedVolume(t)).ids())
	assert.Equal(t, []string{azure}, a.findObjects("q=azurerm_managed_disk").ids())
	assert.Equal(t, 4, a.countIndexes())

	for id, want := range map[string]struct{ title, source string }{
		plan: {"Grow to six", wraparound}, state: {"Agents", "remove-one-node/before.tfstate"},
		azure: {"azure/plan.json", "azure-disks/change.plan.json"}, shards: {"shards/plan.json", "silent-shift/change.plan.json"},
	} {
		for _, tab := range a.tabs(id) {
			assert.Equal(t, want.title, a.page(tab).Find("h1").Text())
		}
		var stored, fresh struct{ Kind, Summary, Findings any }
		a.getJSON(uploadsAPI+"/"+id, &stored)
		a.getJSON(uploadsAPI+"/"+a.uploadCase(want.source), &fresh)
		require.NotEmpty(t, fresh.Summary)
		assert.Equal(t, fresh, stored, want.title)
	}

	first, err := a.Store.Get(t.Context(), plan)
	require.NoError(t, err)
	assert.Equal(t, store.Origin{
		Project: "acme/storage", Branch: "grow", Commit: "0123456789abcdef", ReviewURL: "https://git.example.com/acme/storage/pull/7",
	}, first.Origin)
	assert.Equal(t, 45, first.Summary.Add)

	page := a.get("/s/" + set).is(http.StatusOK).Body
	for _, want := range []string{"Two workspaces", azure, shards} {
		assert.Contains(t, page, want)
	}
	a.do(http.MethodDelete, "/api/v1/sets/"+set, nil).is(http.StatusNoContent)
	a.get("/u/" + azure).is(http.StatusNotFound)
}

func TestDatabaseOfFormat3OpensWhole(t *testing.T) {
	a := startOnCopy(t, "format-3.db")
	secret, err := a.Store.CreateToken(t.Context(), "reader", false)
	require.NoError(t, err)
	a.Header.Set("Authorization", "Bearer "+secret)
	uploads, _, err := a.Store.List(t.Context(), store.Query{Limit: 10})
	require.NoError(t, err)
	require.Len(t, uploads, 3)
	assert.Len(t, a.findObjects("q=azurerm_managed_disk").Uploads, 1)
	for _, u := range uploads { // Each is titled with its recorded file.
		fresh := testkit.CaseWithSources(t, u.Title)
		if u.SourceFiles == 0 {
			fresh = testkit.Case(t, u.Title)
		}
		assert.Equal(t, u.Title == "azure-disks/change.plan.json", u.SourceFiles == 0)
		var want strings.Builder
		require.NoError(t, render.JSON(&want, refactor.OutlookOf(fresh).Report(u.ID)))
		assert.JSONEq(t, want.String(), a.get(uploadsAPI+"/"+u.ID).Body, u.Title)
		for _, tab := range a.tabs(u.ID) {
			a.page(tab)
		}
	}
}

func TestDatabaseOfFormat4OpensWhole(t *testing.T) {
	a := startOnCopy(t, "format-4.db")
	a.Header.Set("Authorization", "Bearer "+a.token(false))
	require.Equal(t, 3, a.countIndexes())
	for text, want := range map[string]string{"GRÖSSER": "Größer", movedVolume(t): "Größer", "shards": "envs/shards/plan.json"} {
		inAPI, _ := a.searchList(text)
		assert.Equal(t, []string{want}, inAPI, text)
	}
	assert.Len(t, a.findObjects("q=azurerm_managed_disk").Uploads, 1)
	for _, u := range a.listed() {
		for _, tab := range a.tabs(u.ID) {
			assert.Equal(t, u.Title, a.page(tab).Find("h1").Text())
		}
	}
}

func TestDatabaseOfFormat5OpensWhole(t *testing.T) {
	a := startOnCopy(t, "format-5.db")
	a.Header.Set("Authorization", "Bearer "+a.token(false))
	var list struct{ Uploads []struct{ ID, Set string } }
	a.getJSON(uploadsAPI, &list)
	require.Len(t, list.Uploads, 1)
	for _, tab := range a.tabs(list.Uploads[0].ID) {
		assert.Equal(t, "envs/dev/plan.json", a.page(tab).Find("h1").Text())
	}
	assert.Equal(t, []string{"envs/prod/plan.json not_json"}, a.leftOutOf(list.Uploads[0].Set))
}

// Before format 4, a set without a name was called by its number of files.
func TestAnOldSetsNumberFollowsItsMembers(t *testing.T) {
	const set, azure = "238a41a0187487686368ca452ea3a417", "2646e0ba36edffcdcf704bb09d5ab0d3"
	for title, want := range map[string][2]string{
		"2 files":      {"2 files", "shards/plan.json"},
		"3 files":      {"2 files", "shards/plan.json"},
		"2 files of x": {"2 files of x", "2 files of x"},
	} {
		a := startOnCopy(t, "format-2.db", `UPDATE uploads SET title = '`+title+`' WHERE kind = 'set'`)
		a.Header.Set("Authorization", "Bearer "+a.token(false))
		assert.Equal(t, want[0], a.page("/s/"+set).Find("h1").Text())
		a.do(http.MethodDelete, uploadsAPI+"/"+azure, nil).is(http.StatusNoContent)
		assert.Equal(t, want[1], a.page("/s/"+set).Find("h1").Text())
	}
}

func TestMaintainIndexesAnOldDatabaseUnasked(t *testing.T) {
	a := startOnCopy(t, "format-2.db")
	require.Zero(t, a.countIndexes())
	ctx, stop := context.WithCancel(t.Context())
	var upkeep sync.WaitGroup
	upkeep.Go(func() { server.New(a.Store, server.Options{}).Maintain(ctx) })
	assert.Eventually(t, func() bool { return a.countIndexes() == 4 }, time.Minute, 20*time.Millisecond)
	stop()
	upkeep.Wait()
}
