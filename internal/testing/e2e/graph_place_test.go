package e2e

import (
	"net/url"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
)

const (
	movedVolume = "aws_ebs_volume.data[3]"
	newVolumes  = "rows:create:aws_ebs_volume.data"
	oldNode     = "aws_instance.storage[0]"
	newNode     = "aws_instance.storage[3]"
	graphSearch = "#graph input[type=search]"
)

func graphCard(id string) string { return `#canvas [data-card="` + id + `"]` }

// cornerOf returns where on the screen an element starts, and its width, which tells the zoom.
func (b *tab) cornerOf(selector string) []float64 {
	b.t.Helper()
	return eval[[]float64](b, "(box => [box.x, box.y, box.width])(document.querySelector(%s).getBoundingClientRect())", selector)
}

// clickInPlace clicks the middle of an element without scrolling to it first.
func (b *tab) clickInPlace(selector string) {
	b.t.Helper()
	b.assertInSight(selector)
	const middle = "(box => [box.x + box.width / 2, box.y + box.height / 2])(document.querySelector(%s).getBoundingClientRect())"
	at := eval[[2]float64](b, middle, selector)
	run(b, chromedp.MouseClickXY(at[0], at[1]))
}

// assertInSight checks that elements lie wholly in the window, and in the canvas if they are drawn there.
func (b *tab) assertInSight(selectors ...string) {
	b.t.Helper()
	for _, selector := range selectors {
		b.wait(selector)
		assert.True(b.t, eval[bool](b, `(e => {
			const box = e.getBoundingClientRect(), screen = new DOMRect(0, 0, innerWidth, innerHeight);
			return [screen, e.closest('#canvas')?.getBoundingClientRect() ?? screen].every(outer =>
				box.left >= outer.left && box.right <= outer.right && box.top >= outer.top && box.bottom <= outer.bottom);
		})(document.querySelector(%s))`, selector), "%s is out of sight", selector)
	}
}

func (b *tab) waitUntilGone(selector string) {
	b.t.Helper()
	b.until("!document.querySelector(%s)?.checkVisibility()", selector)
}

func openWraparoundOnALaptop(t *testing.T) *tab {
	b := newTab(t)
	b.resize(1400, 900)
	b.open(b.upload(wraparound) + "/graph")
	b.wait("#canvas.live svg")
	return b
}

func TestEachWayOfClosingAFoldKeepsThePlaceAndTheOtherFolds(t *testing.T) {
	b := openWraparoundOnALaptop(t)
	b.clickInPlace(graphRow(newVolumes))
	b.wait(graphRow("aws_ebs_volume.data[29]"))
	b.focus("#canvas")
	b.press("+" + kb.ArrowLeft)
	card, opened := graphCard("aws_volume_attachment.data"), graphRow("aws_volume_attachment.data[29]")
	closer := `[data-closes="` + newAttachments + `"]`
	for way, closeIt := range map[string]func(){
		"the sign on the card": func() { b.clickInPlace("#canvas " + closer) },
		"the list of folds":    func() { b.clickInPlace(".open-folds " + closer) },
		"Back":                 func() { eval[chromedp.Void](b, "history.back()") },
	} {
		b.focus(graphRow(newAttachments))
		place := b.cornerOf(card)
		b.press(kb.Enter)
		b.wait(opened)
		assert.InDeltaSlice(t, place, b.cornerOf(card), 1, "opening")
		closeIt()
		b.waitUntilGone(opened)
		assert.InDeltaSlice(t, place, b.cornerOf(card), 1, way)
		assert.Contains(t, b.drawnRows(), "aws_ebs_volume.data[29]", way)
	}
}

func TestEscapeAndReloadingKeepTheZoom(t *testing.T) {
	b := openWraparoundOnALaptop(t)
	row := graphRow("aws_ebs_volume.query_logs[0]") // None of its links changes, so none is worth another zoom.
	b.focus("#canvas")
	b.press("++")
	zoomed := b.cornerOf(row)[2]
	b.typeInto(row, kb.Enter)
	b.wait("#panel")
	place := b.cornerOf(row)
	assert.InDelta(t, zoomed, place[2], 3)
	b.press(kb.Escape)
	b.waitUntilGone("#panel")
	assert.InDeltaSlice(t, place, b.cornerOf(row), 1)

	b.until("document.querySelector('#canvas svg').getAttribute('viewBox').startsWith(history.state?.place.x + ' ')")
	run(b, chromedp.Reload())
	b.wait("#canvas.live svg")
	assert.InDeltaSlice(t, place, b.cornerOf(row), 1)
}

func TestSearchingKeepsTheFoldsOpen(t *testing.T) {
	b := newTab(t)
	b.open(b.upload(wraparound) + "/graph?" + url.Values{"open": {newVolumes, newAttachments}}.Encode())
	b.typeInto(graphSearch, "query_cache")
	b.wait("#panel .hits a")
	assert.Subset(t, b.drawnRows(), []string{"aws_ebs_volume.data[29]", "aws_volume_attachment.data[29]"})
}

func TestASelectionsNeighboursAreInSightBesideThePanel(t *testing.T) {
	for _, selected := range []string{movedVolume, movedAttachment} {
		b := openWraparoundOnALaptop(t)
		b.clickInPlace(graphRow(selected))
		b.wait("#panel")
		b.assertInSight(graphRow(movedVolume), graphRow(movedAttachment), graphRow(oldNode), graphRow(newNode))
	}
}

func TestThePanelAndTheHitsAreNextForTheKeyboard(t *testing.T) {
	b := openWraparoundOnALaptop(t)
	focused := func() string { return eval[string](b, "document.activeElement.dataset.name ?? ''") }
	b.typeInto(graphRow(movedVolume), kb.Enter)
	b.wait("#panel")
	b.press(kb.Tab)
	assert.Equal(t, "focus", focused())
	b.press(kb.Escape)
	b.waitUntilGone("#panel")
	assert.Equal(t, movedVolume, focused())

	b.typeInto(graphSearch, "storage_logs")
	b.until("location.search.includes('storage_logs')")
	hits := b.attributes("#panel .hits a", "data-name")
	b.press(kb.Tab + kb.Enter)
	b.wait("#canvas .g-selected")
	assert.Equal(t, hits[0], focused())
	b.press(kb.Tab)
	assert.Equal(t, hits[1], focused())
}

func TestOnAPhoneWhatOpensIsInSight(t *testing.T) {
	b := newTab(t)
	b.resize(390, 844)
	b.open(b.upload(wraparound) + "/graph")
	b.clickInPlace("#graph-export summary")
	b.assertInSight("#graph-export > div")
	b.press(kb.Escape)

	b.clickInPlace(graphRow(movedAttachment))
	b.assertInSight("#panel h2", "#panel .diff .line", graphRow(movedAttachment))

	b.clickInPlace(`#panel [data-name="focus"]`)
	b.wait("#graph-state")
	b.assertInSight(graphCard("aws_ebs_volume.data"), graphCard("aws_volume_attachment.data"), graphCard("aws_instance.storage"), "#panel h2")

	b.open(b.upload(wraparound) + "/graph?focus=aws_ebs_volume.data[3]")
	b.assertInSight(graphCard("aws_ebs_volume.data"), graphCard("aws_volume_attachment.data"), graphCard("aws_instance.storage"))
}
