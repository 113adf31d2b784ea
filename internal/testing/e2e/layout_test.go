package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// cutInPictures is the text of each part of a board or slide that holds more than it shows.
const cutInPictures = `[...document.querySelectorAll('.board *, .slide ol *')]
	.filter(e => e.clientWidth > 0 && e.scrollWidth > e.clientWidth + 1 && getComputedStyle(e).overflowX !== 'visible')
	.map(e => e.innerText)`

func TestEveryPageFitsTheScreenWithItsPicturesWhole(t *testing.T) {
	onEveryPage(t, func(b *tab, path string) {
		b.unfold()
		for _, width := range []int{390, 800, 1280, 1400} {
			b.resize(int64(width), 900)
			assert.LessOrEqual(b.t, eval[int](b, "document.documentElement.scrollWidth"), width, path)
			assert.Empty(b.t, eval[[]string](b, cutInPictures), "%s at %d px", path, width)
		}
	})
}
