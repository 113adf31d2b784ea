package server_test

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/testing/testkit"
	"github.com/keyshift/keyshift/server"
)

func faultFile(t *testing.T, name string) []byte {
	content, err := os.ReadFile(testkit.FaultPath(name))
	require.NoError(t, err)
	return content
}

// inSight returns the text of a resource's rows without what is folded inside their diffs.
func inSight(page *goquery.Document, name string) []string {
	page.Find(".diff details").Remove()
	card := page.Find(".resource").FilterFunction(func(_ int, s *goquery.Selection) bool {
		return s.Find("h2").Text() == "terraform_data."+name
	})
	return card.Find(".change").Map(func(_ int, row *goquery.Selection) string {
		row.Find("summary, .own").Remove()
		row.Find("td, th, div, i").AppendHtml(" ")
		return shownText(row)
	})
}

func TestFoldedRowsTellEachInstancesRealChange(t *testing.T) {
	page := changesOf(t, faultFile(t, "folded-rows-1/plan.json"))
	assert.Contains(t, inSight(page, "policy")[0], `Effect "Allow" Sid "Write" ~ Action [ + "iam:PassRole" ]`)
	assert.Equal(t, []string{
		`~ input [ − differs, see below + "0.0.0.0/0" ] Instance input cidrs["a"] "10.1.0.0/16" cidrs["b"] "10.2.0.0/16"`,
	}, inSight(page, "cidrs"))
	firewall := inSight(page, "fw")[0]
	assert.Regexp(t, `port 22 ~ cidr differs.*fw\["b"\] "10.2.0.0/16" → "0.0.0.0/0"`, firewall)
	assert.NotContains(t, firewall, "443")
	assert.Contains(t, inSight(page, "reorder")[0], `Sid "B" ~ Effect "Allow" → "Deny"`)
	assert.NotContains(t, inSight(page, "unchanged_differs")[0], "small")

	page = changesOf(t, faultFile(t, "folded-rows-2/plan.json"))
	for name, changing := range map[string]int{"app": 1, "app2": 0} {
		rows := inSight(page, name)
		require.Len(t, rows, 2)
		assert.Regexp(t, `~ endpoint .* → known after apply`, rows[changing])
		assert.NotContains(t, rows[1-changing], "endpoint")
	}
	assert.Contains(t, inSight(page, "sgs")[0], `+ "0.0.0.0/0"`)
	assert.Contains(t, inSight(page, "fleet")[0], `Instance input.cidr fleet[33] "10.0.0.0/16" → "0.0.0.0/0"`)
}

func TestShowEachOfTheThreeShowsThree(t *testing.T) {
	a := start(t, server.Options{})
	page := a.page("/u/" + a.upload(faultFile(t, "folded-rows-1/plan.json")) + "/changes?resource=terraform_data.rows")
	links := attributes(page.Find(".own a"), "href")
	require.Len(t, links, 2)
	for _, link := range links {
		assert.Equal(t, 3, a.page(link).Find(".change").Length())
	}
}

func TestTabsWithNothingToShowAreHidden(t *testing.T) {
	a := start(t, server.Options{})
	labels := func(id string) string { return shownText(a.page("/u/" + id).Find("nav.tabs a").AppendHtml(" ")) }
	assert.Equal(t, "Summary Graph Changes 33 Refactor", labels(a.uploadCase("ordinary-day/day.plan.json")))
	assert.Equal(t, "Summary", labels(a.upload(testkit.NewPlan(t).JSON())))
	id := a.upload(faultFile(t, "provider-action.json"))
	assert.Equal(t, "Summary Changes", labels(id))
	assert.Contains(t, a.page("/u/"+id).Find("#also").Text(), "action.aws_ec2_stop_instance.db")
}

func TestLostDataRanksInListsSetsAndComments(t *testing.T) {
	buckets := testkit.NewPlan(t)
	buckets.Delete("aws_s3_bucket.logs", testkit.Attrs{"bucket": "logs"})
	buckets.Delete("aws_s3_bucket.assets", testkit.Attrs{"bucket": "assets"})
	a := start(t, server.Options{})
	var set createdSet
	a.postForm(uploadsAPI, []field{
		{"file", "renames.json", testkit.File(t, "volumes-wraparound/for-each-moved.plan.json")},
		{"file", "targeted.json", testkit.File(t, "other-inputs/targeted.plan.json")},
		{"file", "buckets.json", buckets.JSON()},
	}).is(http.StatusCreated).decode(&set)

	const worst = "2 buckets are destroyed with their data"
	assert.Contains(t, shownText(a.page("/").Find(".uploads li")), "Danger "+worst)
	assert.Regexp(t, `^buckets.json.*Danger `+worst, shownText(a.page("/s/"+set.ID).Find(".uploads li").First()))
	assert.Regexp(t, `(?s)---\|\n\| \[buckets.json\][^\n]*Danger `+worst, a.get("/s/"+set.ID+"/report.md").Body)
}

func TestASetTellsASharedFindingOnce(t *testing.T) {
	a := start(t, server.Options{})
	var set createdSet
	a.postForm(uploadsAPI, []field{
		{"file", "prod.json", testkit.File(t, "flatten-pairs/change.plan.json")},
		{"file", "staging.json", testkit.File(t, "flatten-pairs/change.plan.json")},
		{"file", "azure.json", testkit.File(t, "azure-disks/change.plan.json")},
	}).is(http.StatusCreated).decode(&set)
	shared := a.page("/s/" + set.ID).Find(".shared")
	assert.Equal(t, 1, shared.Length())
	assert.Regexp(t, `3 volumes in use move to other nodes.*prod.json\s*staging.json`, shownText(shared))
	comment := a.get("/s/" + set.ID + "/report.md").Body
	assert.Equal(t, 2, strings.Count(comment, "\n### "))
	assert.Regexp(t, `In 2 files: \[prod.json\]\S+ and \[staging.json\]`, comment)
}
