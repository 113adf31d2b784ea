package moved

import (
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// Import gives an object another type: the state forgets it at one address, and learns of it at another.
type Import struct {
	Pair
	ID string
}

// Retyping is how objects get a type that no move can give them.
type Retyping struct {
	Blocks   []Import // for removed and import blocks
	Commands []Import // for `import` and `state rm`, where those will not do

	keepsByDefault bool // a removed block takes no lifecycle, and never destroys
}

// ChangesType reports whether the two addresses have different types.
func (p Pair) ChangesType() bool { return p.Old.Addr.Type != p.New.Addr.Type }

// canMoveBetweenTypes is true of the one such move that Keyshift knows to be accepted. Any other is up
// to the provider and its version, and fails with "Move Resource State Not Supported" in the big ones.
func canMoveBetweenTypes(s *snapshot.Snapshot, p Pair) bool {
	since := ">= 1.9"
	if s.OpenTofu {
		since = ">= 1.10"
	}
	return p.Old.Addr.Type == "null_resource" && s.WrittenBy(since)
}

func retype(s *snapshot.Snapshot, pairs []Pair) Retyping {
	out := Retyping{keepsByDefault: s.OpenTofu && s.WrittenBy("< 1.10")}
	for _, ofBlock := range group.By(pairs, func(p Pair) *snapshot.Block { return p.Old.Resource.Block }) {
		block := ofBlock[0].Old.Resource.Block
		imports := group.Map(ofBlock, func(p Pair) Import { return Import{p, catalog.ImportID(p.Old.Addr.Type, p.Old.Before)} })
		imports = group.Where(imports, Import.isPossible)
		// A removed block forgets all instances, even those that should be destroyed, and its resource must be gone from the code.
		if len(imports) == len(block.Instances()) && block.Config == nil && !s.WrittenBy("< 1.7") {
			out.Blocks = append(out.Blocks, imports...)
		} else {
			out.Commands = append(out.Commands, imports...)
		}
	}
	return out
}

// isPossible rules out a null_resource, since an import would lose its triggers, and so replace it after all.
func (i Import) isPossible() bool {
	return i.ID != "" && i.Old.Addr.Type != "null_resource" && !value.HasPlaceholder(i.Old.Address+i.New.Address)
}

// HCL returns the removed and import blocks.
func (r Retyping) HCL() string {
	var blocks []string
	for _, ofBlock := range group.By(r.Blocks, func(i Import) *snapshot.Block { return i.Old.Resource.Block }) {
		lifecycle := "\n  lifecycle {\n    destroy = false\n  }\n"
		if r.keepsByDefault {
			lifecycle = ""
		}
		blocks = append(blocks, "removed {\n  from = "+ofBlock[0].Old.Resource.Block.Address+"\n"+lifecycle+"}\n")
		for _, i := range ofBlock {
			blocks = append(blocks, "import {\n  to = "+i.New.Address+"\n  id = "+addr.Quote(i.ID)+"\n}\n")
		}
	}
	return strings.Join(blocks, "\n")
}

// Steps returns the commands. Each import comes first, so that nothing is forgotten if it fails.
func (r Retyping) Steps() []Command {
	var steps []Command
	for _, i := range r.Commands {
		steps = append(steps, Command{"import", i.New.Address, i.ID}, Command{"state", "rm", i.Old.Address})
	}
	return steps
}
