package findings

import (
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/engine/shift"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// apartFrom takes out of the twins those that only pass along inside module instances that shift, and returns them by shift.
// Where two instances of a module hold different keys, such an object is destroyed in one and created in the other.
func apartFrom(shifts []*shift.Shift, twins identity.Twins) (identity.Twins, map[*shift.Shift][]identity.Pair) {
	passing := map[[2]string]*shift.Shift{} // by the module instances from and to which an element passes
	for _, s := range shifts {
		for _, e := range s.Elements {
			if s.Step >= 0 && e.Passes() {
				passing[[2]string{e.From.Addr.Module[:s.Step+1].String(), e.To.Addr.Module[:s.Step+1].String()}] = s
			}
		}
	}
	if len(passing) == 0 {
		return twins, nil
	}
	shiftBetween := func(old, next *snapshot.Instance) *shift.Shift {
		from, to := old.Addr.Module, next.Addr.Module
		depth := from.Shared(to) + 1
		if depth > min(len(from), len(to)) {
			return nil
		}
		return passing[[2]string{from[:depth].String(), to[:depth].String()}]
	}
	carried := map[*shift.Shift][]identity.Pair{}
	rest := identity.Twins{Next: twins.Next}
	for _, p := range twins.Pairs {
		if s := shiftBetween(p.Old, p.New); s != nil {
			carried[s] = append(carried[s], p)
		} else {
			rest.Pairs = append(rest.Pairs, p)
		}
	}
	rest.Ties = group.Where(twins.Ties, func(t identity.Tie) bool {
		return !slices.ContainsFunc(t.New, func(next *snapshot.Instance) bool { return shiftBetween(t.Old[0], next) != nil })
	})
	return rest, carried
}
