package main

import (
	"bytes"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/keyshift/keyshift/internal/testing/scale"
)

// form returns the body of an upload of a plan and some sources, and its content type.
func form(path string, sources map[string]string) ([]byte, string) {
	var content bytes.Buffer
	w := multipart.NewWriter(&content)
	for name, text := range sources {
		must(io.WriteString(must(w.CreateFormFile("source", name)), text))
	}
	must(must(w.CreateFormFile("file", "plan.json")).Write(must(os.ReadFile(path))))
	check(w.Close())
	return content.Bytes(), w.FormDataContentType()
}

// uploadWith times an upload to its first page on a new server, and checks that the sources gave that many links.
func (b *bench) uploadWith(path string, sources map[string]string, links int) time.Duration {
	content, contentType := form(path, sources)
	a := b.start()
	defer a.stop()
	start := time.Now()
	id, link := a.post(contentType, bytes.NewReader(content))
	a.get(link)
	took := time.Since(start)
	if found := bytes.Count(body(http.Get(a.url+"/api/v1/uploads/"+id+"/links")), []byte(`"evaluated"`)); found != links {
		check(fmt.Errorf("found %d evaluated links, and not %d", found, links))
	}
	return took
}

// measureSources compares uploads with sources to the same without, and a long resource to one a tenth as long.
func (b *bench) measureSources() {
	row := func(name, measure string, base, ours []time.Duration, target string) {
		printRow(name, measure, median(base), median(ours), ratio(median(ours), median(base)), target)
	}
	recorded := recordedSources()
	for _, s := range shapes[:2] {
		const linksPerCopy = 36
		path, _ := b.generate(s, s.sizes[0])
		var without, with []time.Duration
		for range *runs {
			without = append(without, b.uploadWith(path, nil, 0))
			with = append(with, b.uploadWith(path, scale.CopiesSources(recorded, s.sizes[0], s.name == "named"), linksPerCopy*s.sizes[0]))
		}
		row(s.name, "Upload with sources, against the same without", without, with, "1.5")
	}
	var bySize [2][]time.Duration
	for i, n := range []int{1000, 10_000} {
		path, _ := b.generate(shape{recorded: "volumes-wraparound/change", write: scale.Picking}, n)
		for range *runs {
			bySize[i] = append(bySize[i], b.uploadWith(path, scale.PickingSources(n), 2*n))
		}
	}
	row("picking", "10,000 instances that use `element`, against 1,000", bySize[0], bySize[1], "12")
}

func recordedSources() map[string]string {
	recorded := map[string]string{}
	for _, path := range must(filepath.Glob(filepath.Join("testdata", "cases", "volumes-wraparound", "before", "*.tf"))) {
		recorded[filepath.Base(path)] = string(must(os.ReadFile(path)))
	}
	return recorded
}
