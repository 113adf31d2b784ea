package edit

import (
	"slices"

	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/config"
	"github.com/keyshift/keyshift/internal/refactor/desired"
	"github.com/keyshift/keyshift/internal/refactor/family"
)

// Frozen returns the variables and locals that some edits replace with constants: those of each
// member's count or for_each, and of the arguments that are written anew.
func Frozen(s *desired.State, edits []Edit) []string {
	written := map[string][]string{} // the arguments that are set, by the address of their block
	for _, e := range edits {
		if e.Op == Set {
			address := addr.Join(e.Module.Call(), e.Block.String())
			written[address] = append(written[address], e.Argument.Pattern())
		}
	}
	var replaced []config.Expression
	for _, m := range s.Members {
		for _, source := range m.Sources {
			block := blockConfig(s.Snapshot.Config, m, source)
			if block == nil {
				continue
			}
			replaced = append(replaced, block.Count, block.ForEach)
			for _, pattern := range written[addr.Join(m.Module.Call(), m.Local())] {
				old, _ := block.Expression(pattern)
				replaced = append(replaced, old)
			}
		}
	}
	var names []string
	for _, e := range replaced {
		for _, ref := range e.References {
			if ref.Input() != "" {
				names = append(names, ref.Input())
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// blockConfig returns the block of one of a member's sources, or nil.
func blockConfig(root *config.Module, m *family.Member, source string) *config.Block {
	module, local := root.At(m.Module), m.Relative(source)
	if module == nil {
		return nil
	}
	if call := module.Calls[blockAt(local).Name]; m.IsCall() && call != nil {
		return &call.Block
	}
	return module.Resources[local]
}
