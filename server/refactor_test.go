package server_test

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"sync"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/assert"

	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/testing/testkit"
	"github.com/keyshift/keyshift/server"
)

type refactorAnswer struct {
	Moves    []struct{ From, To string }
	Problems []string
	MovedHCL string `json:"moved_hcl"`
	Outcomes map[string]*snapshot.Counts
}

func TestRefactorAnswersInTheAPIAndAsAFile(t *testing.T) {
	a := start(t, server.Options{})
	id, query := a.uploadCase(wraparound), "?resource=aws_volume_attachment.data&key="+url.QueryEscape("{instance_id.@key}:{device_name}")
	var got refactorAnswer
	a.getJSON(uploadsAPI+"/"+id+"/refactor"+query, &got)
	assert.Equal(t, map[string]*snapshot.Counts{
		"planned": {Add: 45, Change: 27, Destroy: 6}, "without_moved": {Add: 69, Change: 21, Destroy: 30}, "with_moved": {Add: 39, Change: 21},
	}, got.Outcomes)
	assert.Len(t, got.Moves, 30)
	assert.Equal(t, []string{}, got.Problems)
	assert.Equal(t, got.MovedHCL, a.get("/u/"+id+"/refactor/moved"+query).is(http.StatusOK).Body)
}

func TestRefactorTellsABadKeyFromABadRequest(t *testing.T) {
	a := start(t, server.Options{})
	id, query := a.uploadCase(wraparound), "?resource=aws_ebs_volume.data&key="+url.QueryEscape("{size}")
	var got refactorAnswer
	a.getJSON(uploadsAPI+"/"+id+"/refactor"+query, &got)
	assert.NotEmpty(t, got.Problems)
	assert.Empty(t, got.MovedHCL)
	a.get("/u/" + id + "/refactor/moved" + query).is(http.StatusBadRequest)
	a.get("/u/" + id + "/refactor/yaml" + query).is(http.StatusNotFound)
	_, message := a.get(uploadsAPI + "/" + id + "/refactor?resource=aws_ebs_volume.absent").is(http.StatusBadRequest).problem()
	assert.Contains(t, message, "aws_ebs_volume.absent")
}

func TestTheFormKeepsEveryChoiceBesideAMistake(t *testing.T) {
	a := start(t, server.Options{})
	tab := "/u/" + a.uploadCase("remove-one-node/before.tfstate") + "/refactor?"
	for _, mistake := range []url.Values{
		{"into": {"9"}}, {"at": {"0"}}, {"add": {" "}}, {"remove": {"absent"}}, {"without": {"aws_vpc.main"}}, {"resource": {"aws_vpc.main"}},
	} {
		sent := url.Values{
			"resource": {"aws_instance.agent"}, "key": {"{private_ip}"}, "q": {"10.20.1.9"}, "pin": {"1"},
			"remove": {"aws_instance.agent[1]", "aws_instance.agent[2]"}, "without": {"aws_ebs_volume.scratch"},
		}
		for name, values := range mistake {
			sent[name] = append(sent[name], values...)
		}
		page := a.get(tab + sent.Encode()).is(http.StatusBadRequest).document()
		held := url.Values{}
		page.Find("form[data-live] input:not([type=checkbox]), form[data-live] input[checked]").Each(func(_ int, field *goquery.Selection) {
			if value := field.AttrOr("value", ""); value != "" {
				held.Add(field.AttrOr("name", ""), value)
			}
		})
		slices.Sort(held["remove"])
		slices.Sort(sent["remove"])
		assert.Equal(t, sent, held)
		assert.NotEmpty(t, page.Find(".preview [role=alert]").Text(), mistake)
		assert.Contains(t, page.Find("#entries tbody").Text(), "agent[2]", mistake)
		assert.Zero(t, page.Find("#answer pre").Length(), mistake)
	}
}

func TestTheListHasTheKeysOfThePatch(t *testing.T) {
	a := start(t, server.Options{})
	for _, id := range []string{"example-shift", "example-volumes"} {
		patch := a.get("/u/" + id + "/fix/patch").is(http.StatusOK).Body
		kept := a.page("/u/" + id + "/refactor").Find(`#entries tr:has(.tag:contains("kept"))`)
		assert.NotZero(t, kept.Length(), id)
		for _, row := range kept.EachIter() {
			from, key := row.Find("input").AttrOr("value", ""), row.Find("td.derived code").First().Text()
			assert.Regexp(t, regexp.QuoteMeta("from = "+from)+`\n.*to .*`+regexp.QuoteMeta(`["`+key+`"]`), patch, id)
		}
	}
}

func TestTheSearchOffersToRemoveTheModuleAroundAnObject(t *testing.T) {
	a := start(t, server.Options{})
	p := testkit.NewPlan(t)
	p.Keep("aws_vpc.main", testkit.Attrs{"id": "vpc-0a1b2c3d4e5"})
	p.Keep("module.node[0].aws_instance.this", testkit.Attrs{"id": "i-0a1b2c3d4e0", "private_ip": "10.0.0.4"})
	p.Keep("module.node[1].aws_instance.this", testkit.Attrs{"id": "i-0a1b2c3d4e1", "private_ip": "10.0.0.5"})
	page := a.page("/u/" + a.upload(p.JSON()) + "/refactor?resource=aws_vpc.main&q=10.0.0.5")
	page = a.page(page.Find(".elsewhere .button").AttrOr("href", ""))
	assert.Equal(t, []string{"module.node[1]"}, attributes(page.Find("#entries tr [checked]"), "value"))
	assert.Equal(t, "destroyed", page.Find("#entries .tag").Text())
}

// The race detector watches over this one: all readers share one answer, while the cache weighs what they add.
func TestReadersOfOneRefactorGetTheSameAnswer(t *testing.T) {
	a := start(t, server.Options{})
	id, query := a.uploadCase(wraparound), "/refactor?resource=aws_volume_attachment.data"
	var readers sync.WaitGroup
	for _, path := range []string{uploadsAPI + "/" + id + query, "/u/" + id + query, "/u/" + id + "/graph", "/u/" + id + "/changes"} {
		readers.Go(func() {
			bodies := make([]string, 3)
			var together sync.WaitGroup
			for i := range bodies {
				together.Go(func() { bodies[i] = a.get(path).is(http.StatusOK).Body })
			}
			together.Wait()
			assert.Len(t, slices.Compact(bodies), 1, path)
		})
	}
	readers.Wait()
}
