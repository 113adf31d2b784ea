package e2e

import (
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
)

func TestTheLinksThatChangeComeIntoSight(t *testing.T) {
	const selected = "aws_volume_attachment.data[9]"
	for _, screen := range []struct {
		width, height int64
		zoom          string
	}{{390, 844, ""}, {1400, 900, "++"}} {
		b := newTab(t)
		b.resize(screen.width, screen.height)
		b.open(b.upload(wraparound) + "/graph")
		b.typeInto("#canvas.live", screen.zoom)
		b.typeInto(graphRow(selected), kb.Enter)
		b.wait("#panel")
		b.assertInSight(graphRow(selected), graphRow(oldNode), graphRow(newNode))
	}
}

func TestAPhoneOpensOnWhatChanges(t *testing.T) {
	b := newTab(t)
	b.resize(390, 844)
	b.open(b.upload(wraparound) + "/graph")
	b.assertInSight(graphCard("aws_volume_attachment.data"), graphRow(oldNode), graphRow(newNode))

	b.open(b.upload("module-shift/change.plan.json") + "/graph")
	b.assertInSight("#canvas .g-frame")
}

func TestEveryMatchIsShownOrCounted(t *testing.T) {
	b := newTab(t)
	b.open(b.upload(wraparound) + "/graph?q=node-4")
	assert.Equal(t, "5 more matches", b.text("#panel .matches summary"))
	b.click("#panel .matches summary")
	const last = "#panel .matches details li:last-child a"
	b.assertInSight(last)
	address := b.text(last)
	b.click(last)
	b.until("document.querySelector('#panel h2.mono').textContent === %s", address)
	b.assertInSight(`#panel .hits [aria-current="true"]`, "#panel h2.mono")
}

func TestThePanelNamesAnInstanceAsItsSideDoes(t *testing.T) {
	b := newTab(t)
	page := b.upload(wraparound) + "/graph?select=aws_ebs_volume.data[9]&side="
	for side, name := range map[string]string{"before": "node-1-sdk", "after": "node-4-sdk", "both": "node-1-sdk → node-4-sdk"} {
		b.open(page + side)
		assert.Equal(t, name, b.text("#panel h2 + p strong"))
		assert.NotContains(t, b.text("#panel"), "loses data")
	}
}

func TestLostDataIsMarkedInThePanelAndOnTheInstancesPage(t *testing.T) {
	b := newTab(t)
	upload := b.upload("ordinary-day/day.plan.json")
	for _, page := range []string{"/graph?select=", "/changes?instance="} {
		b.open(upload + page + "aws_db_instance.orders")
		assert.Contains(t, b.text("h2.mono + p"), "loses data")
	}
}

func TestAFocusOffersEveryDepth(t *testing.T) {
	b := newTab(t)
	b.open(b.upload(wraparound) + "/graph?depth=5&focus=" + movedVolume)
	assert.Equal(t, []string{"false", "false", "false", "false", "true"}, b.attributes("#graph-state .switch a", "aria-current"))
}
