package snapshot

import (
	"cmp"
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/catalog"
)

// Inventory counts what a state holds.
type Inventory struct {
	Types, Modules [][]*Instance // managed instances, the largest group first
	Data           []*Instance   // those that hold data
	Troubled       []*Instance   // tainted or deposed
	Lookup         int           // data sources
}

// Inventory groups the instances by type and by module call.
func (s *Snapshot) Inventory() Inventory {
	managed := group.Where(s.Instances, (*Instance).Managed)
	largestFirst := func(groups [][]*Instance) [][]*Instance {
		slices.SortStableFunc(groups, func(a, b []*Instance) int { return cmp.Compare(len(b), len(a)) })
		return groups
	}
	return Inventory{
		Types:    largestFirst(group.By(managed, func(in *Instance) string { return in.Addr.Type })),
		Modules:  largestFirst(group.By(managed, func(in *Instance) string { return in.Addr.Module.Call() })),
		Data:     group.Where(managed, func(in *Instance) bool { return catalog.Of(in.Addr.Type).Data }),
		Troubled: group.Where(managed, func(in *Instance) bool { return in.Tainted || in.Deposed != "" }),
		Lookup:   len(s.Instances) - len(managed),
	}
}
