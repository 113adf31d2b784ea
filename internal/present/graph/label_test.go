package graph

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestARenamingKeepsWhatDiffers(t *testing.T) {
	for _, c := range []struct {
		from, to string
		room     int
		want     string
	}{
		{"birch-jobs", "cedar-jobs", 23, "birch-jobs → cedar-jobs"},
		{"birch-jobs", "cedar-jobs", 22, "birch… → cedar…"},
		{"node-1-sdk", "node-4-sdk", 20, "node-1… → node-4…"},
		{"prod-eu-web-1", "prod-eu-web-2", 20, "…-web-1 → …-web-2"},
		{"prod-eu-web", "prod-eu-web-2", 20, "…-web → …-web-2"},
		{"東京-倉庫-本番", "大阪-倉庫-本番", 20, "東京… → 大阪…"},
	} {
		assert.Equal(t, c.want, renaming{c.from, c.to}.clip(c.room))
	}
	oneWord := renaming{"aaaaaaaaaaaaaaaa1bbbbbbbbbbbbbbbb", "aaaaaaaaaaaaaaaa2bbbbbbbbbbbbbbbb"}
	assert.Regexp(t, "1.* → .*2", oneWord.clip(20))
	for room := range 70 {
		assert.LessOrEqual(t, cells(oneWord.clip(room)), room)
	}
}
