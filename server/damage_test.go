package server_test

import (
	"database/sql"
	"net/http"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/server"
)

// damage runs a statement on the database while the server is stopped.
func (a *app) damage(statement string) {
	a.stop()
	db, err := sql.Open("sqlite3", filepath.Join(a.dir, "keyshift.db"))
	require.NoError(a.t, err)
	_, err = db.ExecContext(a.t.Context(), statement)
	require.NoError(a.t, err)
	require.NoError(a.t, db.Close())
	a.listen()
}

const otherPlan = "silent-shift/change.plan.json"

// In these tests the set is row 1, and its first member is row 2.

func TestDamagedCountsBreakNoList(t *testing.T) {
	a := start(t, server.Options{})
	set := a.uploadSet(nil, wraparound, otherPlan, wraparoundState)
	a.damage(`UPDATE uploads SET summary = '{"add": 7, "change": "' WHERE seq <= 2`)

	assert.Contains(t, a.page("/").Find("ul.uploads").Text(), "damaged in the database")
	assert.Equal(t, 1, a.page("/s/"+set.ID).Find("ul.uploads li:contains('damaged in the database')").Length())
	for _, path := range []string{uploadsAPI, "/api/v1/sets/" + set.ID} {
		var list struct {
			Uploads []struct {
				Title   string
				Damaged bool
			}
		}
		a.getJSON(path, &list)
		require.Len(t, list.Uploads, 3, path)
		for _, u := range list.Uploads {
			assert.Equal(t, u.Title == wraparound, u.Damaged, u.Title)
		}
	}
	a.get("/u/" + set.Uploads[0].ID).is(http.StatusOK)
	a.do(http.MethodDelete, uploadsAPI+"/"+set.Uploads[1].ID, nil).is(http.StatusNoContent)
	a.do(http.MethodDelete, uploadsAPI+"/"+set.Uploads[0].ID, nil).is(http.StatusNoContent)
	assert.Contains(t, a.logged(), `msg="an upload is damaged" row=2 `)
}

func TestADamagedDocumentBreaksNoSet(t *testing.T) {
	for name, statement := range map[string]string{
		"garbled": `UPDATE documents SET body = x'0102030405060708' WHERE upload = 2`,
		"cut off": `UPDATE documents SET body = substr(body, 1, 500) WHERE upload = 2`,
		"empty":   `UPDATE documents SET body = x'' WHERE upload = 2`,
		"missing": `DELETE FROM documents WHERE upload = 2`,
	} {
		t.Run(name, func(t *testing.T) {
			a := start(t, server.Options{})
			set := a.uploadSet(nil, wraparound, otherPlan, otherPlan)
			a.damage(statement)

			page := a.page("/s/" + set.ID)
			assert.Equal(t, wraparound, page.Find("ul.uploads li:contains('damaged in the database') a").Text())
			assert.Equal(t, otherPlan+otherPlan, page.Find(".shared").First().Find("a").Text())
			report := a.get("/s/" + set.ID + "/report.md").is(http.StatusOK).Body
			assert.Contains(t, report, "This leaves out 1 file that could not be read")
			assert.Contains(t, report, "/u/"+set.Uploads[1].ID)

			_, message := a.get(uploadsAPI + "/" + set.Uploads[0].ID).is(http.StatusInternalServerError).problem()
			assert.Equal(t,
				"This upload is damaged in the server's database, and the server's log names its row. Upload the file again, or restore a backup.",
				message)
			assert.Contains(t, a.logged(), `msg="an upload is damaged" row=2 `)
			assert.NotContains(t, a.logged(), set.Uploads[0].ID)
		})
	}
}
