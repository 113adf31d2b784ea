package server_test

import (
	"fmt"
	"net/http"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keyshift/keyshift/server"
)

// planOfInput returns a plan in which one attribute changes from one JSON value to another.
func planOfInput(before, after string) []byte {
	return fmt.Appendf(nil,
		`{"format_version":"1.2","resource_changes":[{"address":"terraform_data.a","mode":"managed","type":"terraform_data","name":"a",
		"change":{"actions":["update"],"before":{"id":"a","input":%s},"after":{"id":"a","input":%s}}}]}`, before, after)
}

func TestAHugeValueIsDrawnAsAStatedExcerpt(t *testing.T) {
	list := func(element string, count int) string { return "[" + strings.Repeat(element+",", count) + "0]" }
	deep := func(v string) string { return strings.Repeat(`{"a":`, 200) + v + strings.Repeat("}", 200) }
	for name, c := range map[string]struct {
		plan []byte
		says string
	}{
		"deep and added":   {planOfInput("{}", deep(list("1", 400_000))), "Shortened."},
		"deep and changed": {planOfInput(deep(list("1", 200_000)), deep(list("2", 200_000))), "not compared inside"},
		"JSON in a string": {planOfInput(`"`+list("[1]", 200_000)+`"`, `"`+list("[2]", 200_000)+`"`), "not compared inside"},
	} {
		t.Run(name, func(t *testing.T) {
			a := start(t, server.Options{})
			upload := "/u/" + a.upload(c.plan)
			const instance = "/changes?instance=terraform_data.a"
			for _, path := range []string{"", "/changes", instance, "/report.md"} {
				var before, after runtime.MemStats
				runtime.ReadMemStats(&before)
				a.get(upload + path).is(http.StatusOK)
				runtime.ReadMemStats(&after)
				assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(100<<20+20*len(c.plan)), path)
			}
			assert.Contains(t, a.page(upload+"/changes").Find(".diff").Text(), "Shortened.")
			if c.says == "not compared inside" {
				assert.Contains(t, a.get(upload+"/report.md").Body, "changes, and is too large to compare inside")
			}
			assert.Contains(t, a.page(upload+instance).Find(".diff").Text(), c.says)
		})
	}
}
