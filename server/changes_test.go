package server_test

import (
	"bytes"
	"encoding/json"
	"net/url"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/testing/testkit"
	"github.com/keyshift/keyshift/server"
)

// shownText returns the text of some elements, with single spaces.
func shownText(s *goquery.Selection) string { return strings.Join(strings.Fields(s.Text()), " ") }

func changesOf(t *testing.T, content []byte) *goquery.Document {
	a := start(t, server.Options{})
	return a.page("/u/" + a.upload(content) + "/changes")
}

func TestTheAttributeThatForcesReplacementNamesBothHosts(t *testing.T) {
	a := start(t, server.Options{})
	page := a.page("/u/" + a.uploadCase(wraparound) + "/changes?instance=" + url.QueryEscape("aws_volume_attachment.data[3]"))
	line := page.Find(".diff .line:has(.tag)")
	require.Equal(t, 1, line.Length())
	assert.Regexp(t, `instance_id "i-\w+" node-1 → known after apply node-4 inferred forces replacement$`, shownText(line))
	assert.Equal(t, "aws_instance.storage[0]", shownText(a.page(line.Find("a.whose").AttrOr("href", "")).Find(".instance h2")))
}

func TestAHiddenValueIsSeenToChange(t *testing.T) {
	p := testkit.NewPlan(t)
	p.Update("aws_db_instance.main", testkit.Attrs{"password": "first-Xq81vLp0"}, testkit.Attrs{"password": "second-Zr47mKd2"})
	page := changesOf(t, p.JSON())
	before, after := page.Find(".diff .old .secret").Text(), page.Find(".diff .new .secret").Text()
	assert.Regexp(t, `^hidden #\d$`, before)
	assert.Regexp(t, `^hidden #\d$`, after)
	assert.NotEqual(t, before, after)
	assert.NotContains(t, page.Text(), "Xq81vLp0")
}

func TestDriftIsApartFromPlannedWork(t *testing.T) {
	p := testkit.NewPlan(t)
	p.Create("aws_sqs_queue.planned", nil)
	const drift = `{"resource_drift": [{"address": "aws_sqs_queue.drifted", "mode": "managed", "type": "aws_sqs_queue", "name": "drifted",
		"change": {"actions": ["update"], "before": {"delay": 1}, "after": {"delay": 2}}}],`
	page := changesOf(t, bytes.Replace(p.JSON(), []byte("{"), []byte(drift), 1))
	assert.Equal(t, "aws_sqs_queue.drifted", shownText(page.Find("#drift .resource h2")))
	assert.Contains(t, shownText(page.Find("#drift")), "Changed outside Terraform")
	assert.Equal(t, "aws_sqs_queue.planned", shownText(page.Find(".resource h2").Not("#drift h2")))
}

func TestAnUnknownActionIsShownAsSuch(t *testing.T) {
	p := testkit.NewPlan(t)
	p.Change("aws_sqs_queue.jobs", testkit.Attrs{"delay": 1}, testkit.Attrs{"delay": 1}, "teleport")
	summary := shownText(changesOf(t, p.JSON()).Find(".change > summary"))
	assert.Contains(t, summary, "unknown action")
	assert.Contains(t, summary, "teleport")
}

func TestNumbersKeepEveryDigit(t *testing.T) {
	p := testkit.NewPlan(t)
	p.Update("aws_sqs_queue.jobs", testkit.Attrs{"n": json.Number("9007199254740993")}, testkit.Attrs{"n": json.Number("9007199254740992")})
	assert.Contains(t, shownText(changesOf(t, p.JSON()).Find(".diff")), "9007199254740993 → 9007199254740992")
}

func TestPagesOfChangesHoldEveryInstanceOnce(t *testing.T) {
	a, p := start(t, server.Options{}), testkit.NewPlan(t)
	var want, got []string
	for i := range 100 {
		p.Create(testkit.At("local_file.page", i), nil)
		want = append(want, testkit.At("", i))
	}
	folded := a.page("/u/" + a.upload(p.JSON()) + "/changes")
	assert.Contains(t, shownText(folded.Find(".change > summary")), "[0…99] 100 instances")
	pages := 0
	for next := folded.Find(".own a"); next.Length() > 0; pages++ {
		page := a.page(next.AttrOr("href", ""))
		got = append(got, page.Find(".change > summary > code").Map(func(_ int, s *goquery.Selection) string { return s.Text() })...)
		next = page.Find("a[rel=next]")
	}
	assert.Equal(t, want, got)
	assert.Equal(t, 3, pages)
}

func TestTheFiltersLeaveALineOfTheSummary(t *testing.T) {
	a := start(t, server.Options{})
	upload := "/u/" + a.uploadCase("ordinary-day/day.plan.json")
	line := a.page(a.page(upload).Find(".part .links a").First().AttrOr("href", ""))
	require.Equal(t, 1, line.Find(".change").Length())
	all := line.Find(".filters nav a").First()
	assert.Equal(t, "false", all.AttrOr("aria-current", ""))
	assert.Equal(t, upload+"/changes", all.AttrOr("href", ""))
	assert.Zero(t, line.Find(".filters input[name=line]").Length(), "a search looks through all changes")
	assert.Equal(t, shownText(a.page(upload+"/changes").Find(".filters nav")), shownText(line.Find(".filters nav")))
}

func TestOnlyARowThatLosesDataIsMarked(t *testing.T) {
	a := start(t, server.Options{})
	page := a.page("/u/" + a.uploadCase("ordinary-day/day.plan.json") + "/changes")
	marked := page.Find(".change > summary:has(.is-danger)")
	require.Equal(t, 1, marked.Length())
	assert.Contains(t, shownText(marked), "replace loses data orders")
}
