package snapshot

import (
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/config"
)

// Siblings is instances of one block whose addresses differ in one key alone:
// their own, or that of one module on the way to them.
type Siblings struct {
	Instances []*Instance // in key order, none deposed
	Step      int         // which module step has the key; -1 for the instances' own
}

// Key returns the key that tells an instance from its siblings.
func (s Siblings) Key(in *Instance) addr.Key {
	if s.Step < 0 {
		return in.Addr.Key
	}
	return in.Addr.Module[s.Step].Key
}

// On returns the siblings that exist on one side.
func (s Siblings) On(side Side) []*Instance {
	return group.Where(s.Instances, func(in *Instance) bool { return in.Exists(side) })
}

// IsResized reports whether a sibling comes or goes.
func (s Siblings) IsResized() bool {
	return slices.ContainsFunc(s.Instances, func(in *Instance) bool { return in.Exists(Before) != in.Exists(After) })
}

// AreNumbered reports whether the keys are indexes, or text that could be: "0", "https/1".
func (s Siblings) AreNumbered() bool {
	if s.Key(s.Instances[0]).IsIndex() {
		return true
	}
	return group.All(Sides[:], func(side Side) bool {
		return addr.AreNumbering(group.Map(s.On(side), func(in *Instance) string { return s.Key(in).Text() }))
	})
}

// Expression returns what an attribute is made from where the siblings are repeated: in their own
// block, or in the call of their module. It is not ok if the upload does not record that.
func (s Siblings) Expression(root *config.Module, pattern string) (e config.Expression, ok bool) {
	first := s.Instances[0]
	e, ok = first.Resource.Block.Config.Expression(pattern)
	for depth := len(first.Addr.Module); ok && s.Step >= 0 && depth > s.Step; depth-- {
		call := root.CallOf(first.Addr.Module[:depth])
		var given []string
		for _, ref := range e.References {
			if call == nil || ref.Kind == config.Local {
				return config.Expression{}, false
			}
			if ref.Kind == config.Variable {
				given = append(given, call.Arguments[ref.Name].Listed...)
			}
		}
		e = config.FromList(given)
	}
	return e, ok
}

// Address returns the resource or module call that is repeated.
func (s Siblings) Address() string {
	first := s.Instances[0]
	if s.Step < 0 {
		return first.Resource.Address
	}
	return addr.Join(first.Addr.Module[:s.Step].String(), first.Addr.Module[s.Step:s.Step+1].Call())
}

// Repetition returns the references of the count or for_each that makes the
// siblings, each prefixed with the module in which it is made.
func (s Siblings) Repetition(root *config.Module) []string {
	first := s.Instances[0]
	module, block := first.Addr.Module, first.Resource.Block.Config
	if s.Step >= 0 {
		module, block = module[:s.Step], nil
		if call := root.CallOf(first.Addr.Module[:s.Step+1]); call != nil {
			block = &call.Block
		}
	}
	if block == nil {
		return nil
	}
	return group.Map(slices.Concat(block.Count.Listed, block.ForEach.Listed),
		func(ref string) string { return addr.Join(module.String(), ref) })
}

// Siblings returns every set of siblings in a managed block.
func (b *Block) Siblings() []Siblings {
	var out []Siblings
	keyed := func(instances []*Instance, step int) []*Instance {
		return group.Where(instances, func(in *Instance) bool {
			return in.IsCurrent() && !Siblings{Step: step}.Key(in).IsNone()
		})
	}
	for _, r := range b.Resources {
		if instances := keyed(r.Instances, -1); len(instances) > 0 {
			out = append(out, Siblings{instances, -1})
		}
	}
	type rest struct {
		module string
		key    addr.Key
	}
	for step := range b.Module() {
		instances := keyed(b.Instances(), step)
		if len(instances) == 0 {
			continue
		}
		others := map[*Resource]string{}
		for _, r := range b.Resources {
			others[r] = r.Addr.Module[:step].String() + " " + r.Addr.Module[step+1:].String()
		}
		for _, same := range group.By(instances, func(in *Instance) rest { return rest{others[in.Resource], in.Addr.Key} }) {
			out = append(out, Siblings{same, step})
		}
	}
	return out
}
