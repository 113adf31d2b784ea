package render_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"github.com/keyshift/keyshift/internal/compare"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/present/render"
	"github.com/keyshift/keyshift/internal/present/review"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

const link = "https://keyshift.example/u/0123456789abcdef0123456789abcdef"

// rendered is a comment as a forge would show it if it let all HTML through.
func rendered(t *testing.T, comment string) *goquery.Document {
	var out bytes.Buffer
	require.NoError(t, goldmark.New(goldmark.WithExtensions(extension.GFM),
		goldmark.WithRendererOptions(html.WithUnsafe())).Convert([]byte(comment), &out))
	page, err := goquery.NewDocumentFromReader(&out)
	require.NoError(t, err)
	return page
}

// troubled makes a plan in which, for each module, volumes change host, names shift and a queue
// lacks its moved block. The text is in every key and name. Without trouble, it keeps everything.
func troubled(t *testing.T, text string, modules, volumes int, trouble bool) *analysis.Analysis {
	type attrs = testkit.Attrs
	p := testkit.NewPlan(t)
	for m := range modules {
		at := func(resource string, i int) string {
			return testkit.At(fmt.Sprintf("module.m%d.%s", m, resource), fmt.Sprint(text, i))
		}
		id := func(prefix string, i int) string { return fmt.Sprintf("%s-0a1b%04d%04d", prefix, m, i%volumes) }
		name := func(kind string, i int) attrs { return attrs{"Name": fmt.Sprint(text, kind, m, "x", i*i)} }
		for i := range volumes {
			p.Keep(at("aws_instance.node", i), attrs{"id": id("i", i), "tags": name("node", i)})
			p.Keep(at("aws_ebs_volume.data", i), attrs{"id": id("vol", i), "tags": name("data", i)})
			attachment := attrs{"id": id("vai", i), "instance_id": id("i", i), "volume_id": id("vol", i), "device_name": "/dev/sdf"}
			listed, queue := testkit.At(fmt.Sprintf("module.m%d.aws_db_instance.db", m), i), fmt.Sprint(text, "queue", m, "x", i)
			database := attrs{"id": id("db", i), "tags": name("db", i)}
			old := testkit.At(fmt.Sprintf("module.m%d.aws_sqs_queue.old", m), i)
			if !trouble {
				p.Keep(at("aws_volume_attachment.data", i), attachment)
				p.Keep(listed, database)
				p.Keep(old, attrs{"id": id("q", i), "name": queue})
				continue
			}
			p.Replace(at("aws_volume_attachment.data", i), attachment, attrs{"instance_id": id("i", i+1)})
			p.Update(listed, database, attrs{"tags": name("db", i+1)})
			p.Delete(old, attrs{"id": id("q", i), "name": queue})
			p.Create(at("aws_sqs_queue.new", i), attrs{"name": queue})
		}
	}
	return p.Analyze()
}

// reviewOf returns the comment of a later push, with all that can stand before the findings.
func reviewOf(e render.Entry, text string) string {
	e.Analysis.Findings[0].Accepted = &findings.Acceptance{Reason: text}
	earlier := slices.Repeat([]review.Item{{Handle: findings.Handle{ID: text}, Title: text, File: text}}, 12)
	return render.Review{
		Entries: []render.Entry{e},
		Opening: render.Signature("plan") + "\n<!-- " + strings.Repeat("x", review.LongestLine) + " -->",
		Commit:  text,
		Changes: &review.Changes{Since: text, New: earlier, Resolved: earlier},
		Gate:    review.Gate{Level: severity.Warning, DataLoss: true},
	}.Markdown()
}

// comments returns every kind of comment about such a plan.
func comments(t *testing.T, text string, modules, volumes, files int) map[string]string {
	bad := render.Entry{Title: text, URL: link, Analysis: troubled(t, text, modules, volumes, true)}
	good := render.Entry{Title: text, URL: link, Analysis: troubled(t, text, modules, volumes, false)}
	return map[string]string{
		"review":     reviewOf(render.Entry{Title: text, URL: link, Analysis: troubled(t, text, modules, volumes, true)}, text),
		"one":        render.Markdown(bad),
		"set":        render.MarkdownOfSet(link, slices.Repeat([]render.Entry{good, bad}, files/2)),
		"quiet set":  render.MarkdownOfSet(link, slices.Repeat([]render.Entry{good}, files)),
		"comparison": render.CompareMarkdown(compare.Of(good.Analysis, bad.Analysis), link),
	}
}

func TestCommentOfARecordedPlan(t *testing.T) {
	page := rendered(t, render.Markdown(render.Entry{URL: link, Analysis: testkit.Case(t, "volumes-wraparound/change.plan.json")}))
	assert.Equal(t, link, page.Find("h2 a").AttrOr("href", ""))
	assert.Contains(t, page.Find("h2").Text(), "6 volumes")
	assert.Contains(t, page.Text(), "45 to add, 27 to change, 6 to destroy")
	assert.Equal(t, link+"#finding-1", page.Find("h3 a").AttrOr("href", ""))
	assert.Equal(t, 6, page.Find("table").First().Find("tbody tr").Length())
}

func TestCommentsAlwaysFit(t *testing.T) {
	for name, all := range map[string]map[string]string{
		"many findings": comments(t, "plain", 60, 4, 2),
		"many rows":     comments(t, "plain", 1, 400, 2),
		"many files":    comments(t, "plain", 1, 4, 1000),
		"long names":    comments(t, strings.Repeat("@", 6000), 1, 4, 100),
		"wide letters":  comments(t, strings.Repeat("𝔘|", 100), 4, 35, 100),
	} {
		for kind, comment := range all {
			assert.LessOrEqual(t, len(comment), render.CommentLimit-500, "%s, %s: a pipeline needs room for its own marker", name, kind)
			assert.True(t, strings.HasPrefix(comment, render.Marker), "%s, %s", name, kind)
			page := rendered(t, comment)
			assert.Equal(t, link, page.Find("h2 a").AttrOr("href", ""), "%s, %s: the verdict is never cut", name, kind)
			assert.Equal(t, kind != "quiet set", strings.Contains(comment, "Danger"), "%s, %s", name, kind)
			assert.Equal(t, strings.Count(comment, "<details>"), strings.Count(comment, "</details>"), "%s, %s", name, kind)
		}
	}
	assert.Contains(t, comments(t, "plain", 1, 4, 1000)["set"], "Shortened to fit a comment.")
}

// outline lists the elements of a comment, but for the bold names, whose number depends on the names.
func outline(page *goquery.Document) []string {
	return page.Find("body *:not(b)").Map(func(_ int, e *goquery.Selection) string {
		return fmt.Sprint(goquery.NodeName(e), " ", len(e.Nodes[0].Attr), " ", e.Text() != "")
	})
}

func TestAwkwardTextChangesNothingButText(t *testing.T) {
	plain := comments(t, "plain", 1, 4, 2)
	for _, text := range []string{
		"a|b", `a\|b`, "a`b", "```", `a\`, "a\nb", "a\r\n\n# b", "@octocat", "x @org/team", "#12", " /close", "<script>alert(1)</script>",
		"</code></table></details>", "<!--", "<img src=x>", "[a](https://other.example)",
		"![a](https://other.example/a.png)", "](https://other.example)",
		"https://other.example/", "www.other.example ", "me@other.example ", "**a** _b_ ~~c~~", "&#64;octocat", "$a$", ":smile:", "a\u202eb",
	} {
		for kind, comment := range comments(t, text, 1, 4, 2) {
			page := rendered(t, comment)
			assert.Equal(t, outline(rendered(t, plain[kind])), outline(page), "%q in %s", text, kind)
			for _, a := range page.Find("a").EachIter() {
				assert.True(t, strings.HasPrefix(a.AttrOr("href", ""), link), "%q in %s", text, kind)
			}
			assert.NotRegexp(t, `(?m)^\s*/`, comment, "GitLab would run a command")
			page.Find("code").Remove() // Forges look for no mention there.
			assert.NotRegexp(t, `[@#]\w|:smile:|\x{202e}`, page.Text(), "%q in %s", text, kind)
		}
	}
}
