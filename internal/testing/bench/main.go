// Command bench measures the real binary against a baseline in the same run:
// decoding the same file into tfjson.Plan, and doing nothing else.
// Run it from the top of the checkout: go run ./internal/testing/bench
//
// With "growth" as its first argument, it measures how the cost of each request grows with the file.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/keyshift/keyshift/internal/testing/scale"
)

var (
	runs   = flag.Int("runs", 5, "repetitions at the small size, of which the median counts")
	large  = flag.Int("large-runs", 1, "repetitions at ten times the size; 0 leaves those out")
	decode = flag.String("decode", "", "be the baseline: decode this file, and print the nanoseconds")
)

// shape is a recorded plan and a way to make it large.
type shape struct {
	name, recorded string
	write          func(w io.Writer, plan []byte, size int) error
	sizes          [2]int // the small one, and ten times that
	kind           string // of the finding that it must give
	pairs          [2]int // in that finding, at each size
	resource       string // to refactor
	target         string // for the upload, against the baseline
}

var shapes = []shape{
	{
		name: "keyed", recorded: "volumes-wraparound/change", write: copies(false), sizes: [2]int{89, 885},
		kind: "rewired", pairs: [2]int{534, 5310}, resource: "module.cell.aws_volume_attachment.data", target: "0.33",
	},
	{
		name: "named", recorded: "volumes-wraparound/change", write: copies(true), sizes: [2]int{89, 885},
		kind: "rewired", pairs: [2]int{534, 5310}, resource: "module.cell_0.aws_volume_attachment.data", target: "0.5",
	},
	{
		name: "shifted", recorded: "silent-shift/change", write: scale.Shifted, sizes: [2]int{10_000, 100_000},
		kind: "shift", pairs: [2]int{9999, 99_999}, resource: "aws_ebs_volume.db", target: "0.5",
	},
	{
		name: "rekeyed", recorded: "volumes-wraparound/for-each", write: scale.Rekeyed, sizes: [2]int{10_000, 100_000},
		kind: "rekeyed", pairs: [2]int{10_000, 100_000}, resource: "aws_ebs_volume.data", target: "0.5",
	},
}

func copies(named bool) func(io.Writer, []byte, int) error {
	return func(w io.Writer, plan []byte, n int) error { return scale.Copies(w, plan, n, named) }
}

func (s shape) recordedPath() string {
	return filepath.Join("testdata", "cases", s.recorded+".plan.json")
}

// must ends the benchmark on any failure: a figure from a broken run is worse than none.
func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func main() {
	flag.Parse()
	if *decode != "" {
		start := time.Now()
		var plan tfjson.Plan
		check(json.Unmarshal(must(os.ReadFile(*decode)), &plan))
		fmt.Println(time.Since(start).Nanoseconds(), peakMemory(os.Getpid()))
		return
	}
	b := &bench{folder: must(os.MkdirTemp("", "keyshift-bench"))}
	defer os.RemoveAll(b.folder)
	b.binary = filepath.Join(b.folder, "keyshift-bench")
	if out, err := exec.Command("go", "build", "-o", b.binary, "./cmd/keyshift").CombinedOutput(); err != nil {
		log.Panicf("building: %v\n%s", err, out)
	}
	fmt.Printf("%s, %d cores\n\n", runtime.Version(), runtime.NumCPU())
	if flag.Arg(0) == "growth" {
		if !b.measureGrowth(flag.Args()[1:]) {
			fmt.Println("\nSome requests are over their bounds.")
		}
		return
	}
	fmt.Print("| Shape | Measure | Baseline | Keyshift | Ratio | Target |\n|---|---|---|---|---|---|\n")
	for _, s := range shapes {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), s.name) {
			b.measure(s)
		}
	}
	if flag.NArg() == 0 || slices.Contains(flag.Args(), "sources") {
		b.measureSources()
	}
	if flag.NArg() == 0 || slices.Contains(flag.Args(), "whatif") {
		b.measureWhatIf()
	}
	if slices.Contains(flag.Args(), "search") {
		b.measureSearch()
	}
}

type bench struct{ folder, binary string }

func (b *bench) generate(s shape, size int) (path string, bytes int64) {
	path = filepath.Join(b.folder, "plan.json")
	file := must(os.Create(path))
	check(s.write(file, must(os.ReadFile(s.recordedPath())), size))
	check(file.Sync())
	check(file.Close())
	return path, must(os.Stat(path)).Size()
}

func baseline(path string) (took time.Duration, memory int64) {
	must(fmt.Sscan(string(must(exec.Command(must(os.Executable()), "-decode", path).Output())), &took, &memory))
	return took, memory
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2].Round(time.Millisecond)
}

func ratio(ours, base time.Duration) float64 { return ours.Seconds() / base.Seconds() }

// printRow prints one line of the table.
func printRow(name, measure string, base, ours any, ratio float64, target string) {
	fmt.Printf("| %s | %s | %v | %v | %.3g | %s |\n", name, measure, base, ours, ratio, target)
}

func mebibytes(n int64) string { return fmt.Sprintf("%.1f MiB", float64(n)/(1<<20)) }

func (b *bench) measure(s shape) {
	row := func(measure string, base, ours any, ratio float64, target string) {
		printRow(s.name, measure, base, ours, ratio, target)
	}
	path, size := b.generate(s, s.sizes[0])
	var bases, uploads, paints []time.Duration
	pages, sent := map[string][]time.Duration{}, 0
	var stored int64
	for range *runs { // The two take turns, so that a slow spell hits both.
		took, _ := baseline(path)
		app := b.start()
		link, upload := app.upload(path, s.kind, s.pairs[0])
		bases, uploads = append(bases, took), append(uploads, upload)
		for _, page := range pagesOf(s) {
			took, bytes := app.get(link + page)
			pages[page], sent = append(pages[page], took), max(sent, bytes)
		}
		stored = app.stop()
		if s.kind != "rewired" {
			continue
		}
		if took, ok := b.paint(path); ok {
			paints = append(paints, took)
		}
	}
	base := median(bases)
	timed := func(measure string, took time.Duration, target string) {
		row(measure, base, took, ratio(took, base), target)
	}
	timed("Upload to the first page, "+mebibytes(size), median(uploads), s.target)
	if len(paints) > 0 {
		timed("Upload to a painted graph in Chromium", median(paints), "1")
	}
	for _, page := range pagesOf(s) {
		timed("First request of `"+page+"`", median(pages[page]), "0.1")
	}
	row("Largest of those pages, uncompressed", "500 KB", fmt.Sprintf("%d KB", sent/1000), float64(sent)/500_000, "1")
	row("Growth of the database", mebibytes(size), mebibytes(stored), float64(stored)/float64(size), "0.05")
	if s.name == "keyed" {
		b.crowd(s, path)
	}
	if *large == 0 {
		return
	}
	path, size = b.generate(s, s.sizes[1])
	baseTime, baseMemory := baseline(path)
	var larger []time.Duration
	var memory int64
	for range *large {
		app := b.start()
		_, took := app.upload(path, s.kind, s.pairs[1])
		larger, memory = append(larger, took), max(memory, app.peak)
		app.stop()
	}
	ours, atTenth := median(larger), median(uploads)
	row("Ten times the size, "+mebibytes(size), baseTime.Round(time.Millisecond), ours, ratio(ours, baseTime), "")
	row("The same, against our own time at a tenth", atTenth, ours, ratio(ours, atTenth), "12")
	row("Peak memory there", mebibytes(baseMemory), mebibytes(memory), float64(memory)/float64(baseMemory), "0.5")
}

func pagesOf(s shape) []string {
	return []string{"/attachments", "/graph", "/graph?q=600", "/changes", "/changes?q=db-b", "/refactor?resource=" + s.resource}
}
