package e2e

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/testing/testkit"
)

const (
	movedAttachment = "aws_volume_attachment.data[3]"
	newAttachments  = "rows:create:aws_volume_attachment.data"
	agents          = "remove-one-node/before.tfstate"
)

// graphRow selects a row by its instance's address, or a fold by its name.
func graphRow(name string) string { return `#canvas a[data-name="` + name + `"]` }

func (b *tab) litRows() []string { return b.attributes("#canvas a:has(.g-glow)", "data-name") }

func (b *tab) drawnRows() []string { return b.attributes("#canvas a[data-name]", "data-name") }

func openGraph(t *testing.T, name string) *tab {
	b := newTab(t)
	b.open(b.upload(name) + "/graph")
	b.wait("#canvas.live svg")
	return b
}

func TestSelectingARowLightsItsLinksAndOpensThePanel(t *testing.T) {
	b := openGraph(t, wraparound)
	b.click(graphRow(movedAttachment))
	assert.Contains(t, b.text("#panel"), "forces replacement")
	assert.ElementsMatch(t, []string{movedAttachment, movedVolume, oldNode, newNode}, b.litRows())
	assert.Contains(t, b.path(), "select="+url.QueryEscape(movedAttachment))

	b.press(kb.Escape)
	b.until("document.querySelector('#panel').hidden")
	assert.Empty(t, b.litRows())
	eval[chromedp.Void](b, "history.back()")
	assert.Equal(t, movedAttachment, b.text("#panel h2"))
}

func TestOneSideLightsAndListsOnlyItsOwnHost(t *testing.T) {
	b := newTab(t)
	page := b.upload(wraparound) + "/graph?select=" + url.QueryEscape(movedVolume)
	b.open(page + "&side=after")
	assert.ElementsMatch(t, []string{movedVolume, movedAttachment, newNode}, b.litRows())
	assert.Contains(t, b.text("#panel"), "/dev/sdj after apply · inferred: index mod 6")
	assert.NotContains(t, b.text("#panel"), oldNode)

	b.open(page + "&side=before")
	assert.ElementsMatch(t, []string{movedVolume, movedAttachment, oldNode}, b.litRows())
	assert.NotContains(t, b.text("#panel"), "inferred")
}

func TestSearchingForAnIPFindsTheHostAndItsVolume(t *testing.T) {
	b := openGraph(t, agents)
	b.typeInto("#graph input[type=search]", "10.20.1.9")
	b.wait(graphRow("aws_instance.agent[2]") + " .g-selected")
	assert.Contains(t, b.litRows(), "aws_ebs_volume.scratch[2]")
	assert.Contains(t, b.text("#panel"), "aws_ebs_volume.scratch[2]")

	eval[chromedp.Void](b, "history.back()")
	b.until("document.querySelector('#panel').hidden")
	assert.Empty(t, eval[string](b, "document.querySelector('#graph input[type=search]').value"))
}

func TestEveryKindOfFoldOpens(t *testing.T) {
	b := openGraph(t, wraparound)
	assert.NotContains(t, b.drawnRows(), "aws_volume_attachment.data[29]")
	b.click(graphRow(newAttachments))
	b.wait(graphRow("aws_volume_attachment.data[29]"))
	assert.Regexp(t, `\.data\[15\]$`, eval[string](b, "document.activeElement.dataset.name"), "the keyboard goes on at the first new row")

	b = openGraph(t, "module-shift/change.plan.json")
	b.click(graphRow("apart:module.tenant*"))
	b.wait(`[data-card="module.tenant[1].aws_sqs_queue.jobs"]`)
	assert.Contains(t, b.drawnRows(), "module.tenant[0].aws_sqs_queue.jobs", "what does not change stays in sight")
	b.click(`#canvas [data-closes="apart:module.tenant*"]`)
	b.wait(graphRow("apart:module.tenant*"))

	crowded := testkit.NewPlan(t)
	for i := range 40 {
		crowded.Create(fmt.Sprintf("kind_%d.one", i), nil)
	}
	b.open(b.uploadContent(crowded.JSON()) + "/graph")
	fold := b.attributes(`[data-card="folded"] a`, "data-name")[0]
	b.click(graphRow(fold))
	b.assertInSight(graphRow(strings.TrimPrefix(fold, "card:")))
}

func TestFocusShowsNeighboursToADepth(t *testing.T) {
	b := openGraph(t, agents)
	b.click(graphRow("aws_ebs_volume.scratch[2]"))
	b.click(`#panel [data-name="focus"]`)
	b.wait("#graph-state")
	assert.ElementsMatch(t, []string{"aws_ebs_volume.scratch[2]", "aws_volume_attachment.scratch[2]", "aws_instance.agent[2]"}, b.drawnRows())
	b.click(`[data-name="depth-3"]`)
	b.wait(graphRow("aws_subnet.main"))
	assert.Len(t, b.drawnRows(), 4)
}

func TestACopiedURLOpensTheSameView(t *testing.T) {
	b := openGraph(t, wraparound)
	b.click(graphRow(movedAttachment))
	b.wait("#panel")
	b.click(graphRow(newAttachments))
	b.wait(graphRow("aws_volume_attachment.data[29]"))
	b.click(`[data-name="side-after"]`)
	b.wait(`[data-name="side-after"][aria-current="true"]`)
	assert.Empty(t, b.attributes("#canvas .g-removed", "class"))

	const view = "document.querySelector('#canvas svg').innerHTML + document.querySelector('#panel').innerHTML"
	want, copied := eval[string](b, view), b.path()
	b.open("/")
	b.open(copied)
	assert.Equal(t, want, eval[string](b, view))
}

func TestKeysPanZoomFitAndSelect(t *testing.T) {
	b := openGraph(t, wraparound)
	viewBox := func() string { return b.attributes("#canvas svg", "viewBox")[0] }
	b.focus("#canvas")
	b.press("0")
	fitted := viewBox()
	for _, key := range []string{kb.ArrowLeft, "+", "-"} {
		b.press(key)
		assert.NotEqual(t, fitted, viewBox(), key)
		b.press("0")
		assert.Equal(t, fitted, viewBox(), key)
	}
	b.press(kb.Tab + kb.Enter)
	assert.Equal(t, b.drawnRows()[0], b.text("#panel h2"))
	b.press("/")
	assert.Equal(t, "q", eval[string](b, "document.activeElement.name"))
}

func TestExportsFollowTheViewAndLookTheSame(t *testing.T) {
	b := openGraph(t, wraparound)
	b.click(graphRow(newAttachments))
	b.wait(graphRow("aws_volume_attachment.data[29]"))
	const deviceOnlyInTheFold = "/dev/sdi"
	exports := b.attributes("#graph-export a", "href")
	require.Len(t, exports, 3)
	for _, href := range exports {
		assert.Contains(t, eval[string](b, "fetch(%s).then(r => r.text())", href), deviceOnlyInTheFold, href)
	}

	const looks = `[...document.querySelectorAll('[data-card] :is(rect, text):not([data-closes] *), g:has(> .g-head) path')].map(e => {
		const s = getComputedStyle(e);
		return [e.textContent, s.fill, s.stroke, s.strokeDasharray, s.fontFamily, s.fontSize, s.fontWeight].join();
	})`
	b.hover("h1")
	inApp := eval[[]string](b, looks)
	require.NotEmpty(t, inApp)
	file := eval[string](b, "fetch(%s).then(r => r.text())", exports[0])
	run(b, chromedp.Navigate("data:image/svg+xml;charset=utf-8,"+url.PathEscape(file)))
	assert.Equal(t, inApp, eval[[]string](b, looks))
}
