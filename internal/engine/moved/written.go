package moved

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/code"
)

// Written is a moved block in the user's sources. Its ends are as it spells them, from its own module.
type Written struct {
	Move
	Block *hclsyntax.Block
	ToAt  hcl.Range // of its "to" argument

	module *code.Module
}

// WrittenIn returns the moved blocks of some sources, which may be nil.
func WrittenIn(tree *code.Tree) []Written {
	var all []Written
	for _, m := range tree.Modules() {
		for _, b := range m.Directives {
			from, to := code.Argument(b, "from"), code.Argument(b, "to")
			if b.Type == "moved" && from != nil && to != nil {
				all = append(all, Written{Move{tree.Quote(from.Range()), tree.Quote(to.Range())}, b, b.Body.Attributes["to"].SrcRange, m})
			}
		}
	}
	return all
}

// names reports whether one end of the block stands for an address from the root module.
func (w Written) names(end, address string) bool {
	outer, ok := strings.CutSuffix(address, end)
	if !ok || w.module.Parent == nil {
		return ok && outer == ""
	}
	module, err := addr.ParseModule(strings.TrimSuffix(outer, "."))
	return err == nil && module.Call() == w.module.Path().Call()
}

// LeadsTo reports whether the block ends at an address from the root module.
func (w Written) LeadsTo(address string) bool { return w.names(w.To, address) }

// ClashesWith reports whether Terraform would find another move ambiguous or cyclic beside the block.
func (w Written) ClashesWith(m Move) bool {
	return w.names(w.From, m.From) != w.LeadsTo(m.To) || w.names(w.From, m.To)
}

// FirstClash returns the first block in some sources that clashes with one of some moves, and that move. The block is nil if none does.
func FirstClash(tree *code.Tree, moves []Move) (*Written, Move) {
	for _, w := range WrittenIn(tree) {
		if i := slices.IndexFunc(moves, w.ClashesWith); i >= 0 {
			return &w, moves[i]
		}
	}
	return nil, Move{}
}

// Bringing returns the block in some sources that brings an object to its address, or nil. One that names more of the address goes first.
func Bringing(tree *code.Tree, at addr.Instance) *Written {
	ends := []string{at.String(), at.Resource.String()}
	for depth := len(at.Module); depth > 0; depth-- {
		ends = append(ends, at.Module[:depth].String())
	}
	all := WrittenIn(tree)
	for _, end := range ends {
		if i := slices.IndexFunc(all, func(w Written) bool { return w.LeadsTo(end) }); i >= 0 {
			return &all[i]
		}
	}
	return nil
}
