package server_test

import (
	"database/sql"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/attach"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/testing/testkit"
	"github.com/keyshift/keyshift/server"
)

type foundObjects struct {
	Uploads []struct {
		ID          string
		MoreObjects int `json:"more_objects"`
		Objects     []struct {
			Address, URL string
			Effects      []struct{ Kind, From, To, Basis, Sentence string }
		}
	}
	Match, Next           string
	Unindexed, Unreadable int
}

func (f foundObjects) ids() (ids []string) {
	for _, u := range f.Uploads {
		ids = append(ids, u.ID)
	}
	return ids
}

// findObjects searches, and asks again for as long as uploads are being indexed.
func (a *app) findObjects(query string) foundObjects {
	a.t.Helper()
	for range 600 {
		var found foundObjects
		a.getJSON("/api/v1/objects?"+query, &found)
		if found.Unindexed == 0 {
			return found
		}
		time.Sleep(100 * time.Millisecond)
	}
	require.FailNow(a.t, "the indexing does not end")
	return foundObjects{}
}

// searchList returns the titles that the API and the home page list for a search.
func (a *app) searchList(text string) (inAPI, atHome []string) {
	a.t.Helper()
	var list struct{ Uploads []created }
	a.getJSON(uploadsAPI+"?q="+url.QueryEscape(text), &list)
	for _, u := range list.Uploads {
		inAPI = append(inAPI, u.Title)
	}
	return inAPI, textsOf(a.page("/?q=" + url.QueryEscape(text)).Find("#uploads li strong"))
}

func textsOf(elements *goquery.Selection) []string {
	return elements.Map(func(_ int, e *goquery.Selection) string { return strings.Join(strings.Fields(e.Text()), " ") })
}

func (a *app) countIndexes() (n int) {
	db, err := sql.Open("sqlite3", filepath.Join(a.dir, "keyshift.db"))
	require.NoError(a.t, err)
	defer db.Close()
	require.NoError(a.t, db.QueryRowContext(a.t.Context(), `SELECT count(*) FROM object_indexes`).Scan(&n))
	return n
}

// movedVolume returns the id of a volume that the wraparound plan takes to another node.
func movedVolume(t *testing.T) string {
	for _, a := range testkit.Case(t, wraparound).Attachments[snapshot.Before] {
		if a.Fate == attach.Moved {
			return a.Object.In.Before.Get("id").Text()
		}
	}
	require.FailNow(t, "the plan moves no such volume")
	return ""
}

func planWith(t *testing.T, names ...string) []byte {
	p := testkit.NewPlan(t)
	for i, name := range names {
		p.Keep(testkit.At("aws_ebs_volume.data", i), testkit.Attrs{"tags": testkit.Attrs{"Name": name}})
	}
	return p.JSON()
}

func TestSearchFindsTheFilesOfASet(t *testing.T) {
	a := start(t, server.Options{})
	plan := planWith(t, "x")
	files := []field{{"file", "envs/ZÜRICH/plan.json", plan}, {"file", "envs/οδος_1%/plan.json", plan}}
	a.postForm(uploadsAPI+"?title=Nightly+Straße&project=acme", files).is(http.StatusCreated)
	zurich, odos, set := files[0].filename, files[1].filename, "Nightly Straße"
	for text, want := range map[string][2][]string{
		"zürich":         {{zurich}, {zurich}},
		"zu\u0308rich":   {{zurich}, {zurich}},
		"ΟΔΟΣ":           {{odos}, {odos}},
		"nightly zürich": {{zurich}, {zurich}},
		"STRASSE":        {{odos, zurich}, {set}},
		"acme":           {{odos, zurich}, {set}},
		"%":              {{odos}, {odos}},
		"z_rich":         {},
		"' OR 1 --":      {},
	} {
		inAPI, atHome := a.searchList(text)
		assert.ElementsMatch(t, want[0], inAPI, text)
		assert.ElementsMatch(t, want[1], atHome, text)
	}
	assert.Equal(t, []string{"in " + set}, textsOf(a.page("/?q=z%C3%BCrich").Find(".in-set")))
}

func TestWhichPlansTouchedThisVolume(t *testing.T) {
	a := start(t, server.Options{})
	volume := movedVolume(t)
	state := a.uploadCase(wraparoundState)
	a.uploadCase("azure-disks/change.plan.json")
	set := a.uploadSet(nil, wraparound, rekeyedPlan)
	moving, rekeying := set.Uploads[0].ID, set.Uploads[1].ID
	assert.Equal(t, 4, a.countIndexes(), "an upload is stored with its index")

	found := a.findObjects("q=" + strings.ToUpper(volume))
	require.Equal(t, []string{rekeying, moving, state}, found.ids())
	for i, want := range []string{"destroyed", "updated", "held"} {
		object := found.Uploads[i].Objects[0]
		assert.Equal(t, want, object.Effects[0].Kind)
		assert.Contains(t, a.page(strings.TrimPrefix(object.URL, a.URL)).Find("main").Text(), volume)
	}
	move := found.Uploads[1].Objects[0].Effects[1]
	assert.Equal(t, "inferred", move.Basis)
	assert.Equal(t, "Moved from "+move.From+" to "+move.To+" (inferred)", move.Sentence)

	assert.Equal(t, []string{rekeying, moving}, a.findObjects("touched=1&q="+volume).ids())
	assert.Equal(t, []string{rekeying, moving}, a.findObjects("project=storage&q="+volume).ids())
	assert.Equal(t, found.ids(), a.findObjects("q="+url.QueryEscape(found.Uploads[0].Objects[0].Address)).ids())
	inAPI, _ := a.searchList(volume)
	assert.Len(t, inAPI, 3)

	page := a.page("/?q=" + volume)
	assert.Equal(t, []string{"/u/" + rekeying, "/u/" + moving, "/u/" + state}, attributes(page.Find(".sighting-upload a:has(strong)"), "href"))
	assert.Contains(t, textsOf(page.Find(".sighted-effects li")), move.Sentence)
	assert.NotContains(t, page.Text(), "No upload")

	a.do(http.MethodDelete, "/api/v1/sets/"+set.ID, nil).is(http.StatusNoContent)
	assert.Equal(t, 2, a.countIndexes())
	assert.Equal(t, []string{state}, a.findObjects("q="+volume).ids())
}

func TestALargeUploadIsFoundRightAfterItIsAnswered(t *testing.T) {
	a := start(t, server.Options{})
	names := make([]string, 2500)
	for i := range names {
		names[i] = fmt.Sprint("disk-", i)
	}
	id := a.upload(planWith(t, names...))
	var found foundObjects
	a.getJSON("/api/v1/objects?q=disk-2499", &found)
	assert.Equal(t, []string{id}, found.ids())
	assert.NotContains(t, a.logged(), "indexed uploads", "its document was read again")
}

func TestAWholeNameHidesLongerOnes(t *testing.T) {
	a := start(t, server.Options{})
	whole := a.upload(planWith(t, "disk-1", "disk-10"))
	longer := a.upload(planWith(t, "disk-11", "disk-12", "disk-13", "disk-14", "disk-15", "disk-16", "disk-17"))
	found := a.findObjects("q=disk-1&per_page=1")
	assert.Equal(t, []string{whole}, found.ids())
	assert.Len(t, found.Uploads[0].Objects, 1)
	assert.Empty(t, a.findObjects("q=disk-1&touched=1").ids())

	found = a.findObjects("q=disk-&per_page=1")
	require.Equal(t, []string{longer}, found.ids())
	assert.Equal(t, "part", found.Match)
	assert.Equal(t, 2, found.Uploads[0].MoreObjects)
	found = a.findObjects("q=disk-&match=part&after=" + found.Next)
	assert.Equal(t, []string{whole}, found.ids())
	assert.Empty(t, found.Next)
}

func TestASearchThatRunsOutOfBudgetSaysSoAndGoesOn(t *testing.T) {
	a := start(t, server.Options{})
	a.web.Config.Handler.(*server.Server).SetSearchBudget(1)
	oldest := a.upload(planWith(t, "wanted"))
	a.upload(planWith(t, "other"))
	newest := a.upload(planWith(t, "other"))

	var list struct {
		Next string `json:"objects_next"`
	}
	a.getJSON(uploadsAPI+"?q=wanted", &list)
	assert.Equal(t, newest, list.Next)
	page := a.page("/?q=wanted")
	assert.Contains(t, page.Text(), "Older uploads have not been searched yet")
	for range 2 {
		page = a.page(page.Find("#objects a[rel=next]").AttrOr("href", ""))
	}
	assert.Equal(t, []string{"/u/" + oldest}, attributes(page.Find(".sighting-upload a"), "href"))
	assert.Zero(t, page.Find("a[rel=next]").Length())
}

func TestSearchParametersAreChecked(t *testing.T) {
	a := start(t, server.Options{})
	for _, query := range []string{
		"", "q=+", "q=a&match=some", "q=a&touched=yes", "q=a&after=gone", "q=a&per_page=51", "q=" + strings.Repeat("a", 3000),
	} {
		code, _ := a.get("/api/v1/objects?" + query).is(http.StatusBadRequest).problem()
		assert.Equal(t, "invalid_request", code, query)
	}
}

func TestSearchKeepsSecretsAndMarkupOut(t *testing.T) {
	a := start(t, server.Options{})
	a.uploadCase("secrets/change.plan.json")
	for _, text := range []string{canary, "hidden#", "(hidden#1)"} {
		assert.Empty(t, a.findObjects("q="+url.QueryEscape(text)).Uploads, text)
		a.page("/?q=" + url.QueryEscape(text))
	}
	const markup = `"><img src=x>`
	a.upload(planWith(t, markup))
	page := a.page("/?q=" + url.QueryEscape(markup))
	assert.Contains(t, page.Find(".sighted").Text(), markup)
	assert.Zero(t, page.Find("main img").Length())
	a.restart()
	assertNoSecret(t, "the log", a.logged())
}

func TestAStrictServerIndexesAgainWhatALaxOneStored(t *testing.T) {
	a := start(t, server.Options{})
	a.upload(planWith(t, "enrol {"+canary+"}"))
	require.Len(t, a.findObjects("q="+canary).Uploads, 1)
	a.options.StrictSecrets = true
	a.restart()
	assert.Empty(t, a.findObjects("q="+canary).Uploads)
	assert.Len(t, a.findObjects("q=aws_ebs_volume").Uploads, 1)
}

func TestIndexingGoesOnWhereItStoppedAndPassesDamage(t *testing.T) {
	a := start(t, server.Options{})
	var ids []string
	for i := range 6 {
		ids = append(ids, a.upload(planWith(t, fmt.Sprint("disk-", i))))
	}
	// Row 6 is done, and shows that by a mark that indexing it again would remove.
	a.damage(`DELETE FROM object_indexes WHERE upload < 6; UPDATE object_indexes SET terms = x'0102';
		UPDATE documents SET body = x'00112233' WHERE upload = 4; DELETE FROM documents WHERE upload = 2`)

	found := a.findObjects("q=disk-")
	assert.Equal(t, group.Map([]int{4, 2, 0}, func(i int) string { return ids[i] }), found.ids())
	assert.Equal(t, 3, found.Unreadable)
	assert.Contains(t, a.page("/?q=absent").Text(), "3 uploads are damaged")
	assert.Equal(t, 6, a.countIndexes())
}
