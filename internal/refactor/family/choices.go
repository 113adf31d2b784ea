package family

import (
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// Choice is something that can be keyed anew.
type Choice struct {
	Address, Type string // Type is empty for a module call
	Module        string
	Instances     int
	Counted       bool
	Keyed         bool
}

// Choices lists the resources and repeated module calls, those under count first.
func Choices(s *snapshot.Snapshot) []Choice {
	var out []Choice
	calls := map[string]bool{}
	for _, b := range s.Blocks {
		instances := group.Where(b.Instances(), (*snapshot.Instance).IsCurrent)
		if len(instances) == 0 {
			continue
		}
		key := instances[0].Addr.Key
		out = append(out, Choice{b.Address, b.Type, b.Module().Call(), len(instances), key.IsIndex(), !key.IsNone()})
		for depth, step := range b.Module() {
			if call := b.Module()[:depth+1]; !step.Key.IsNone() && !calls[call.Call()] {
				calls[call.Call()] = true
				n := len(group.Distinct(b.Resources, func(r *snapshot.Resource) string { return r.Addr.Module[:depth+1].String() }))
				out = append(out, Choice{call.Call(), "", call[:depth].Call(), n, step.Key.IsIndex(), true})
			}
		}
	}
	slices.SortStableFunc(out, func(a, b Choice) int { return a.rank() - b.rank() })
	return out
}

// ChoiceFor returns what must lose an element for an instance to go, and the address of that element:
// the instance's own resource, unless only a module around it is repeated.
func ChoiceFor(in *snapshot.Instance) (choice, element string) {
	if in.Addr.Key.IsNone() {
		for depth, step := range slices.Backward(in.Addr.Module) {
			if module := in.Addr.Module[:depth+1]; !step.Key.IsNone() {
				return module.Call(), module.String()
			}
		}
	}
	return in.Addr.Block(), in.Address
}

func (c Choice) rank() int {
	switch {
	case c.Counted && c.Instances > 1:
		return 0
	case c.Keyed:
		return 1
	default:
		return 2
	}
}
