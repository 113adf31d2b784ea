package server_test

import (
	"encoding/xml"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/testing/testkit"
	"github.com/keyshift/keyshift/server"
	"github.com/keyshift/keyshift/static"
)

type servedLink struct{ From, Attribute, To, Basis, Rule string }

func (a *app) links(id, query string) []servedLink {
	a.t.Helper()
	var body struct{ Links []servedLink }
	a.getJSON(uploadsAPI+"/"+id+"/links"+query, &body)
	return body.Links
}

func TestLinksOfBothSides(t *testing.T) {
	a := start(t, server.Options{})
	id := a.uploadCase(wraparound)
	const from = "aws_volume_attachment.data[3]"
	assert.Contains(t, a.links(id, "?side=before"), servedLink{from, "instance_id", "aws_instance.storage[0]", "known", ""})
	assert.Contains(t, a.links(id, "?side=after"), servedLink{from, "instance_id", "aws_instance.storage[3]", "inferred", "index mod 6"})
	assert.Equal(t, a.links(id, "?side=after"), a.links(id, ""))
	_, message := a.get(uploadsAPI + "/" + id + "/links?side=both").is(http.StatusBadRequest).problem()
	assert.Contains(t, message, "before or after")
}

func TestBothFormsOfAStateGiveTheSameLinks(t *testing.T) {
	a := start(t, server.Options{})
	raw := a.links(a.uploadCase("remove-one-node/before.tfstate"), "")
	require.NotEmpty(t, raw)
	assert.Equal(t, raw, a.links(a.uploadCase("remove-one-node/before.state.json"), ""))
}

func TestNoLinksAreAnArray(t *testing.T) {
	a, p := start(t, server.Options{}), testkit.NewPlan(t)
	p.Create("local_file.alone", nil)
	assert.JSONEq(t, `{"links": []}`, a.get(uploadsAPI+"/"+a.upload(p.JSON())+"/links").Body)
}

func TestWrongGraphAddressesAreRefused(t *testing.T) {
	a := start(t, server.Options{})
	graph := "/u/" + a.uploadCase(wraparound) + "/graph"
	for rest, status := range map[string]int{
		"?side=sideways": http.StatusBadRequest, "?depth=deep": http.StatusBadRequest,
		"?select=aws_instance.absent": http.StatusNotFound, ".png": http.StatusNotFound,
	} {
		answer := a.get(graph + rest).is(status)
		assert.Empty(t, answer.Header.Get("Content-Disposition"), rest)
	}
}

func TestExportedSVGIsWellFormedAndNeedsNothingElse(t *testing.T) {
	a := start(t, server.Options{})
	body := a.get("/u/" + a.uploadCase("every-action/change.plan.json") + "/graph.svg").is(http.StatusOK).Body
	var svg struct {
		XMLName xml.Name `xml:"http://www.w3.org/2000/svg svg"`
		Style   string   `xml:"style"`
		Texts   []string `xml:"g>g>text"`
	}
	require.NoError(t, xml.Unmarshal([]byte(body), &svg))
	assert.Contains(t, svg.Texts, `["<script>alert(1)</script>"]`)
	assert.Contains(t, svg.Style, ".g-card")
	assert.NotContains(t, body, "var(")
	assert.NotContains(t, body, "href")
}

func TestExportsSayWhatTheyLeaveOut(t *testing.T) {
	a := start(t, server.Options{})
	id := a.uploadCase("remove-one-node/before.tfstate")
	for _, format := range []string{"svg", "dot", "mmd"} {
		body := a.get("/u/" + id + "/graph." + format + "?focus=" + url.QueryEscape("aws_ebs_volume.scratch[2]")).Body
		assert.Contains(t, body, "23 instances outside this view", format)
	}
}

func TestDOTAndMermaidHaveThePicturesColoursAndNoInvitationToClick(t *testing.T) {
	a := start(t, server.Options{})
	crowded := testkit.NewPlan(t)
	for i := range 40 {
		crowded.Create(fmt.Sprintf("kind_%d.one", i), nil)
	}
	actions, folded := a.uploadCase("every-action/change.plan.json"), a.upload(crowded.JSON())
	for _, format := range []string{"dot", "mmd"} {
		body := a.get("/u/" + actions + "/graph." + format).is(http.StatusOK).Body
		for _, action := range []string{"create", "update", "replace", "destroy", "forget", "move"} {
			fill := regexp.MustCompile(`\.g-` + action + `\b[^{]*{ fill: (#\w+)`).FindStringSubmatch(static.PictureStyle())
			require.NotNil(t, fill, action)
			assert.Contains(t, body, fill[1], "%s in %s", action, format)
		}
		body = a.get("/u/" + folded + "/graph." + format).is(http.StatusOK).Body
		assert.Contains(t, body, "more instances")
		assert.NotContains(t, body, "click")
	}
}

func TestMermaidsLimitsAreAnnounced(t *testing.T) {
	for name, c := range map[string]struct {
		rows, keyLength int
		want            string
	}{
		"500 edges":   {100, 1, ""},
		"more edges":  {101, 1, "This view has 505 edges, and Mermaid refuses more than 500 unless its maxEdges is raised."},
		"a long text": {100, 190, "characters, and Mermaid refuses more than 50,000 unless its maxTextSize is raised."},
	} {
		t.Run(name, func(t *testing.T) {
			a, p := start(t, server.Options{}), testkit.NewPlan(t)
			var open []string
			for _, typ := range []string{"acme_a", "acme_b", "acme_c", "acme_d", "acme_e"} {
				open = append(open, "3*rows:create:"+typ+".part")
				for i := range c.rows {
					p.Create(testkit.At(typ+".part", fmt.Sprint(strings.Repeat("k", c.keyLength), i)), testkit.Attrs{"vpc_id": "vpc-0a1b2c3d"})
				}
			}
			p.Keep("aws_vpc.main", testkit.Attrs{"id": "vpc-0a1b2c3d"})
			graph, view := "/u/"+a.upload(p.JSON())+"/graph", "?"+url.Values{"open": open}.Encode()
			for _, text := range []string{a.get(graph + ".mmd" + view).is(http.StatusOK).Body, a.page(graph + view).Find("#graph-export").Text()} {
				assert.Contains(t, text, c.want)
				assert.Equal(t, c.want != "", strings.Contains(text, "refuses"))
			}
		})
	}
}

func TestTheLegendHasEverySignOfThePicture(t *testing.T) {
	a := start(t, server.Options{})
	page := a.page("/u/" + a.uploadCase("every-action/change.plan.json") + "/graph")
	texts := func(selector string) []string {
		return page.Find(selector).Map(func(_ int, s *goquery.Selection) string { return s.Text() })
	}
	signs := texts(`#canvas .g-key[x="10"]:not(:empty)`)
	assert.Subset(t, signs, []string{"∘", "→", "↓"})
	assert.Subset(t, texts(".graph-legend text"), signs)
}

func TestAModuleThatHoldsOnlyModulesCanBeChosen(t *testing.T) {
	a, p := start(t, server.Options{}), testkit.NewPlan(t)
	p.Create("module.outer.module.middle[0].module.inner.local_file.page", nil)
	p.Create("local_file.index", nil)
	graph := "/u/" + a.upload(p.JSON()) + "/graph"
	choices := a.page(graph).Find("select[name=module] option").Map(func(_ int, s *goquery.Selection) string { return s.AttrOr("value", "") })
	assert.Equal(t, []string{"", "module.outer", "module.outer.module.middle", "module.outer.module.middle.module.inner"}, choices)
	assert.Equal(t, 1, a.page(graph+"?module=module.outer.module.middle").Find("[data-card]").Length())
}

func TestThousandsOfLinksAndHugeValuesGiveSmallPages(t *testing.T) {
	a, p := start(t, server.Options{}), testkit.NewPlan(t)
	const vpc = "vpc-0a1b2c3d4e5f60718"
	huge := func(word string) testkit.Attrs {
		long, list := strings.Repeat(word+" ", 200_000), make([]any, 300)
		for i := range list {
			list[i] = long[:5000+i]
		}
		return testkit.Attrs{"id": vpc, "tags": testkit.Attrs{"Name": long, long: "x"}, "list": list, "text": strings.Repeat(word+"\n", 20_000)}
	}
	p.Update("aws_vpc.main", huge("old"), huge("new"))
	for i := range 3000 {
		p.Create(testkit.At("aws_subnet.part", i), testkit.Attrs{"vpc_id": vpc})
	}
	id := a.upload(p.JSON())
	for _, path := range []string{
		"/graph", "/graph?select=aws_vpc.main", "/graph?focus=aws_vpc.main", "/graph?q=old", "/graph?open=60*rows:create:aws_subnet.part",
		"/graph.svg", "/graph.dot", "/changes", "/changes?unfold=1", "/changes?instance=aws_vpc.main",
	} {
		assert.Less(t, len(a.get("/u/"+id+path).is(http.StatusOK).Body), 600_000, path)
	}
	page := a.page("/u/" + id + "/changes?instance=aws_vpc.main")
	assert.Contains(t, page.Find(".diff").Text(), "The stored file has all of it")
	assert.Contains(t, page.Find("aside").Text(), "And 2,960 more")
}
