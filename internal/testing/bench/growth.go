package main

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/keyshift/keyshift/internal/input"
	"github.com/keyshift/keyshift/internal/input/ingest"
	"github.com/keyshift/keyshift/internal/refactor/family"
	"github.com/keyshift/keyshift/internal/testing/scale/costly"
)

var (
	everyRoute = flag.Bool("every-route", false, "growth: print each request, and not only the worst of each shape")
	generator  = flag.String("generator", "", "growth: a `program` that prints the plan for NAME N, in place of the built-in shapes")
)

// The bounds on a request.
const (
	mostGrowth  = 15        // of time and of memory, at ten times the size
	memoryCap   = 1 << 30   // for the whole server
	fixedMemory = 100 << 20 // for one request, besides memoryRatio
	memoryRatio = 20        // times the file
)

// Smaller costs count as these, since one garbage collection more or less outweighs them.
const (
	leastTime      = 10 * time.Millisecond
	leastAllocated = 1 << 20
)

// growthRoutes are asked in this order, each for the first time.
var growthRoutes = []string{
	"/u/{id}", "/u/{id}/attachments", "/u/{id}/attachments?all=1",
	"/u/{id}/graph", "/u/{id}/graph?q=1", "/u/{id}/graph?select={instance}", "/u/{id}/graph?focus={instance}&depth=5", "/u/{id}/graph.svg",
	"/u/{id}/changes", "/u/{id}/changes?q=1", "/u/{id}/changes?unfold=1", "/u/{id}/changes?instance={instance}",
	"/u/{id}/changes?section=drift",
	"/u/{id}/refactor", "/u/{id}/sources", "/u/{id}/whatif", "/u/{id}/hazards", "/u/{id}/report.md", "/u/{id}/moved.tf",
	"/compare?before={id}&after={id}", "/api/v1/compare?before={id}&after={id}",
	"/api/v1/uploads/{id}", "/api/v1/uploads/{id}/document", "/api/v1/uploads/{id}/links", "/api/v1/uploads/{id}/links?side=before",
	"/api/v1/uploads/{id}/refactor?resource={resource}", "/api/v1/uploads/{id}/fix", "/api/v1/uploads/{id}/whatif",
}

// shorten makes a route fit in a table.
var shorten = strings.NewReplacer("/u/{id}/", "", "/u/{id}", "first page", "/api/v1/uploads/{id}", "api", "/api/v1", "api",
	"?before={id}&after={id}", "", "?resource={resource}", "", "={instance}", "")

// growth is one request's cost at two sizes.
type growth struct {
	route           string
	small, large    cost
	time, allocated float64 // ratios
	memory          float64 // at the large size, against its bound
}

func (g growth) isWithinBounds() bool {
	return g.time <= mostGrowth && g.allocated <= mostGrowth && g.memory <= 1
}

// measureGrowth asks for every page of some costly shapes, or of all, at two sizes. It reports whether all kept within the bounds.
func (b *bench) measureGrowth(names []string) bool {
	fmt.Print("| Shape | Sizes | Large file | CPU time | Bytes allocated | Slowest request | Most memory, and its share of the bound | |\n")
	fmt.Print("|---|---|---|---|---|---|---|---|\n")
	shapes, passed := costly.Shapes, true
	if len(names) > 0 {
		shapes = nil
		for _, name := range names {
			shapes = append(shapes, costly.Named(name))
		}
	}
	for _, s := range shapes {
		passed = b.measureShape(s) && passed
	}
	return passed
}

func (b *bench) measureShape(s costly.Shape) (passed bool) {
	defer func() {
		if cause := recover(); cause != nil { // A server that dies at the cap is a result, and the other shapes go on.
			fmt.Printf("| %s | | | | | | | **failed**: %v |\n", s.Name, cause)
		}
	}()
	small, large := planOf(s, s.Size), planOf(s, 10*s.Size)
	all := b.growthBetween(small, large)
	printGrowth(s, len(large), all)
	return !slices.ContainsFunc(all, func(g growth) bool { return !g.isWithinBounds() })
}

func planOf(s costly.Shape, n int) []byte {
	if *generator != "" {
		return must(exec.Command(*generator, s.Name, strconv.Itoa(n)).Output())
	}
	return s.Plan(n)
}

func (b *bench) growthBetween(small, large []byte) []growth {
	// A file that lists n things for each of n grows a hundredfold. Its ratios are scaled to a tenfold file.
	scale := 1.0
	if len(large) > 20*len(small) {
		scale = 10 * float64(len(small)) / float64(len(large))
	}
	var all []growth
	before, after := b.leastCosts(small), b.leastCosts(large)
	for i, route := range append([]string{"upload"}, growthRoutes...) {
		s, l := before[i], after[i]
		all = append(all, growth{
			route: shorten.Replace(route), small: s, large: l,
			time:      scale * float64(l.time) / float64(max(s.time, leastTime)),
			allocated: scale * float64(l.allocated) / float64(max(s.allocated, leastAllocated)),
			memory:    float64(l.memory()) / float64(fixedMemory+memoryRatio*len(large)),
		})
	}
	return all
}

// leastCosts returns the cost of uploading a plan, and then of each of growthRoutes: the least of each figure over the runs.
func (b *bench) leastCosts(plan []byte) []cost {
	snap := must(input.Read(bytes.NewReader(plan), ingest.DefaultLimit))
	instance, resource := snap.Instances[len(snap.Instances)-1].Address, family.Choices(snap)[0].Address
	least := b.costs(plan, instance, resource)
	for range *runs - 1 {
		for i, c := range b.costs(plan, instance, resource) {
			least[i] = cost{min(least[i].time, c.time), min(least[i].allocated, c.allocated), min(least[i].peak, c.peak)}
		}
	}
	return least
}

func (b *bench) costs(plan []byte, instance, resource string) []cost {
	a := b.startCapped(memoryCap)
	defer a.kill()
	var id string
	all := []cost{a.costOf(func() { id, _ = a.post("application/json", bytes.NewReader(plan)) })}
	fill := strings.NewReplacer("{id}", id, "{instance}", url.QueryEscape(instance), "{resource}", url.QueryEscape(resource))
	for _, route := range growthRoutes {
		all = append(all, a.costOf(func() { discard(a.url + fill.Replace(route)) }))
	}
	return all
}

// discard reads an answer. A route may have nothing for a shape, but the server must not fail.
func discard(address string) {
	response, err := http.Get(address)
	check(err)
	defer response.Body.Close()
	must(io.Copy(io.Discard, response.Body))
	if response.StatusCode >= http.StatusInternalServerError {
		check(fmt.Errorf("%s: %s", address, response.Status))
	}
}

// overMark is the last cell of a row.
func overMark(isWithinBounds bool) string {
	if isWithinBounds {
		return ""
	}
	return "**over**"
}

func printGrowth(s costly.Shape, fileSize int, all []growth) {
	worst := func(by func(growth) float64) growth {
		return slices.MaxFunc(all, func(a, b growth) int { return cmp.Compare(by(a), by(b)) })
	}
	byTime := worst(func(g growth) float64 { return g.time })
	byAllocation := worst(func(g growth) float64 { return g.allocated })
	slowest := worst(func(g growth) float64 { return g.large.time.Seconds() })
	largest := worst(func(g growth) float64 { return g.memory })
	fmt.Printf("| %s | %d, %d | %s | %.1f `%s` | %.1f `%s` | %.2f s `%s` | %s, %.2f `%s` | %s |\n",
		s.Name, s.Size, 10*s.Size, mebibytes(int64(fileSize)), byTime.time, byTime.route, byAllocation.allocated, byAllocation.route,
		slowest.large.time.Seconds(), slowest.route, mebibytes(largest.large.memory()), largest.memory, largest.route,
		overMark(byTime.isWithinBounds() && byAllocation.isWithinBounds() && largest.isWithinBounds()))
	for _, g := range all {
		if *everyRoute || !g.isWithinBounds() {
			fmt.Printf("| | `%s` | | %.1f | %.1f, %s | %.2f s | %s, %.2f | %s |\n",
				g.route, g.time, g.allocated, mebibytes(g.large.allocated),
				g.large.time.Seconds(), mebibytes(g.large.memory()), g.memory, overMark(g.isWithinBounds()))
		}
	}
}
