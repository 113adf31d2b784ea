package e2e

import (
	"path"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

const (
	fixed        = "volumes-wraparound/for-each-moved.plan.json"
	fixedVerdict = "No volume moves any more: 6 destroys became 0, and 30 objects only change address."
)

// comparison returns the path that compares the uploads at two paths.
func comparison(before, after string) string {
	return "/compare?before=" + path.Base(before) + "&after=" + path.Base(after)
}

// uploadSet chooses several recorded files at once, and returns the path of their set.
func (b *tab) uploadSet(names ...string) string {
	b.t.Helper()
	b.open("/")
	run(b, chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), group.Map(names, testkit.Path)))
	b.until("location.pathname.startsWith('/s/')")
	return b.path()
}

func TestTickTwoUploadsAndSwapThem(t *testing.T) {
	b := newTab(t)
	before, after := b.upload(wraparound), b.upload(fixed)
	b.open("/")
	b.click(`input[value="` + path.Base(before) + `"]`)
	b.click(`input[value="` + path.Base(after) + `"]`)
	b.click("#pick button")
	assert.Equal(t, fixedVerdict, b.text(".verdict"))
	assert.Equal(t, comparison(before, after), b.path())
	assert.Contains(t, b.text("[data-status=Resolved]"), "6 volumes")
	assert.Len(t, b.attributes("#moves tbody tr", "class"), 30)

	b.click(`header a[href="` + comparison(after, before) + `"]`)
	assert.Contains(t, b.text("[data-status=Introduced]"), "6 volumes")
	assert.Contains(t, b.text(".verdict"), "0 destroys became 6")
}

func TestAnObjectOpensAfterTheSidesOfTwoStatesAreSwapped(t *testing.T) {
	b := newTab(t)
	before, after := b.upload("volumes-wraparound/before.tfstate"), b.upload("volumes-wraparound/change.applied.json")
	b.open(comparison(before, after))
	b.click(`header a[href="` + comparison(after, before) + `"]`)
	b.until("location.pathname + location.search === %s", comparison(after, before))
	b.click(`.finding a[data-object="aws_ebs_volume.data[18]"]`)
	b.until("location.search.includes('instance=')")
	assert.Contains(t, b.text("main"), "aws_ebs_volume.data[18]")
}

func TestCompareButton(t *testing.T) {
	b := newTab(t)
	before, after := b.upload(wraparound), b.upload(fixed)
	fromList := func() { b.click(`.uploads a[href="` + comparison(before, after) + `"]`) }
	for _, choose := range []func(){fromList, func() { b.pick(fixed) }} {
		b.open(before)
		b.click(`header a[href^="/compare"]`)
		b.wait(".uploads")
		choose()
		assert.Equal(t, fixedVerdict, b.text(".verdict"))
	}
}

func TestDropAFileOnAnUpload(t *testing.T) {
	b := newTab(t)
	b.open(b.upload(wraparound))
	x, y := b.centre("h1")
	data := &input.DragData{Items: []*input.DragDataItem{}, Files: []string{testkit.Path(fixed)}, DragOperationsMask: 1}
	for _, step := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		call(b, input.DispatchDragEvent, input.DispatchDragEventParams{Type: step, X: x, Y: y, Data: data})
	}
	assert.Equal(t, fixedVerdict, b.text(".verdict"))
}

func TestSeveralFilesBecomeASetWorstFirst(t *testing.T) {
	b := newTab(t)
	b.uploadSet("list-removal/append.plan.json", wraparound)
	assert.Equal(t, "1 of 2 files needs a closer look", b.text("main h2"))
	b.click(".uploads a")
	assert.Contains(t, b.text(rewired), "volumes")
}
