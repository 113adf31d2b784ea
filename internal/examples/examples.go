// Package examples embeds recorded plans, for visitors who have none at hand.
package examples

import (
	"embed"
	"io/fs"
	"slices"
)

//go:generate go test -run TestFilesAreTheRecordedOnes -update

//go:embed files/*.gz
var files embed.FS

// Example is one recorded plan or state.
type Example struct {
	ID     string // stands where an upload's id does
	Title  string
	Teaser string // what the reader will see; empty for one that the home page leaves out
	Source string // under testdata/cases
}

// All lists the examples in the order shown.
var All = []Example{
	{"example-volumes", "Storage cluster: 3 → 6 nodes", "Six disks in use leave their nodes, and the plan never says so.", "volumes-wraparound/change.plan.json"},
	{"example-azure", "Azure: a third VM", "One more VM, and two data disks change hands.", "azure-disks/change.plan.json"},
	{"example-modules", "Search nodes in modules: 3 → 5", "Disks in one module go round a ring of nodes in another.", "modules-ring/change.plan.json"},
	{"example-fixed", "Storage cluster, keyed by node and device", "The same growth with for_each and moved: nothing moves.", "volumes-wraparound/for-each-moved.plan.json"},
}

// Find returns the example with that id.
func Find(id string) (Example, bool) {
	i := slices.IndexFunc(All, func(e Example) bool { return e.ID == id })
	if i < 0 {
		return Example{}, false
	}
	return All[i], true
}

// Open returns the example's file, compressed with gzip.
func (e Example) Open() (fs.File, error) { return files.Open(e.path()) }

func (e Example) path() string { return "files/" + e.ID + ".json.gz" }
