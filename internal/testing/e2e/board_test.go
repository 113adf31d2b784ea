package e2e

import (
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"

	"github.com/keyshift/keyshift/internal/base/group"
)

// shownTexts returns the text of every visible match.
func (b *tab) shownTexts(selector string) []string {
	b.t.Helper()
	return eval[[]string](b, "[...document.querySelectorAll(%s)].filter(e => e.checkVisibility()).map(e => e.innerText)", selector)
}

func TestABoardShowsTheZonesOfAClash(t *testing.T) {
	b := newTab(t)
	plan := b.upload("device-collision/two-zones.plan.json")
	for _, path := range []string{plan, plan + "/attachments"} {
		b.open(path)
		assert.Equal(t, []string{"data[1]\n200 GiB ≈\nus-west-2a\n⚠ other zone"}, b.shownTexts(".board .clash"))
		assert.Equal(t, []string{"us-west-2b"}, b.shownTexts(".board .host .apart"))
	}
	assert.Equal(t, []string{"⚠ 1 in conflict", "1 on the same host"}, b.shownTexts(".legend .chip"))
}

func TestARefactorIsPicturedUnderItsNewKeys(t *testing.T) {
	b := newTab(t)
	for path, kept := range map[string]string{
		b.upload(wraparound) + "/refactor": "data[\"node-1:/dev/sdj\"]\nwas data[3]",
		"/u/example-volumes/refactor":      "data[\"0:/dev/sdj\"]\nwas data[3]",
	} {
		b.open(path)
		labels := b.shownTexts(".outcome-pictures .chip b")
		assert.Len(t, group.Unique(labels), 30)
		assert.NotContains(t, labels, "+ data[3]")
		assert.Contains(t, b.shownTexts(".outcome-pictures .chip"), kept)

		b.click(".outcome-pictures label")
		assert.Len(t, b.shownTexts(".outcome-pictures .chip.moved"), 6, "as planned now")
		b.press(kb.ArrowRight)
		assert.Empty(t, b.shownTexts(".outcome-pictures .chip.moved"))
		assert.Len(t, b.shownTexts(".outcome-pictures .chip"), 30)
	}
}

func TestTheLinesOfASlideMeetItsRowsOnAPhone(t *testing.T) {
	b := newTab(t)
	b.resize(390, 844)
	b.open(b.upload("module-shift/change.plan.json"))
	misses := eval[[]float64](b, `[...document.querySelectorAll('.slide path')].flatMap(path => [0, 1].map(side => {
		const end = path.getPointAtLength(side * path.getTotalLength()).matrixTransform(path.getScreenCTM());
		const rows = path.closest('.slide').querySelectorAll('ol')[side].querySelectorAll('a');
		return Math.min(...[...rows].map(row => row.getBoundingClientRect()).map(box => Math.abs(box.y + box.height / 2 - end.y)));
	}))`)
	assert.InDeltaSlice(t, make([]float64, 6), misses, 1)
}
