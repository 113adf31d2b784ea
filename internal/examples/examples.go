// Package examples embeds recorded plans with their sources, for visitors who have none at hand.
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
	{
		ID: "example-volumes", Title: "Storage cluster: 3 → 6 nodes", Source: "volumes-wraparound/change.plan.json",
		Teaser: "Six disks in use leave their nodes, and the plan never says so.",
	},
	{
		ID: "example-shift", Title: "One shard leaves a list", Source: "silent-shift/change.plan.json",
		Teaser: "You remove catalog. The volume that is destroyed holds users.",
	},
	{
		ID: "example-rekeyed", Title: "From count to for_each", Source: "volumes-wraparound/for-each.plan.json",
		Teaser: "Thirty objects are destroyed for want of moved blocks. Here they are.",
	},
	{
		ID: "example-azure", Title: "Azure: a third VM", Source: "azure-disks/change.plan.json",
		Teaser: "One more VM, and two data disks change hands.",
	},
	{
		ID: "example-subnets", Title: "More subnets", Source: "subnets-key-swap/change.plan.json",
		Teaser: "The new keys replace the old ones instead of joining them.",
	},
	{
		ID: "example-state", Title: "A state with eight agents", Source: "remove-one-node/before.tfstate",
		Teaser: "Find one by its IP, and remove just that one.",
	},
	{
		ID: "example-trap", Title: "A quiet plan with a trap", Source: "flatten-pairs/unchanged.plan.json",
		Teaser: "Nothing changes today. One more broker would move three disks.",
	},
	{ID: "example-fixed", Title: "Storage cluster, keyed by node and device", Source: "volumes-wraparound/for-each-moved.plan.json"},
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
