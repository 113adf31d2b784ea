package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/keyshift/keyshift/internal/testing/scale"
)

// measureWhatIf compares what-ifs on about 1,000 instances to the upload of those with their sources.
func (b *bench) measureWhatIf() {
	const copies = 9
	path, _ := b.generate(shapes[0], copies)
	content, contentType := form(path, scale.CopiesSources(recordedSources(), copies, false))
	asked := []struct {
		measure, query string
		adds           int // in each copy
		target         string
	}{
		{"The first what-if", "?var=module.cell.storage_nodes=5", 38, "1"},
		{"A later one", "?var=module.cell.storage_nodes=4", 22, "1"},
		{"The first one with the fix", "?var=module.cell.storage_nodes=5&fixed=1", 26, ""},
		{"A later one with the fix", "?var=module.cell.storage_nodes=4&fixed=1", 13, "1"},
	}
	var uploads []time.Duration
	times := make([][]time.Duration, len(asked))
	for range *runs {
		a := b.start()
		start := time.Now()
		id, link := a.post(contentType, bytes.NewReader(content))
		a.get(link)
		uploads = append(uploads, time.Since(start))
		for i, q := range asked {
			start = time.Now()
			answer := body(http.Get(a.url + "/api/v1/uploads/" + id + "/whatif" + q.query))
			times[i] = append(times[i], time.Since(start))
			var report struct{ Summary struct{ Add int } }
			check(json.Unmarshal(answer, &report))
			if report.Summary.Add != copies*q.adds {
				check(fmt.Errorf("%s adds %d, and not %d", q.query, report.Summary.Add, copies*q.adds))
			}
		}
		a.stop()
	}
	base := median(uploads)
	for i, q := range asked {
		took := median(times[i])
		printRow("whatif", q.measure+", against the upload", base, took, ratio(took, base), q.target)
	}
}
