package eval

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// instance is a resource instance, whose attributes are those that the plan gives it.
type instance struct {
	of      *repeated
	key     addr.Key
	planned *snapshot.Instance // nil if the upload lacks it
	asked   bool               // of a planner
}

// resourceNamed returns a resource or data source by its local address, or nil.
func (m *module) resourceNamed(local string) *repeated {
	block := m.code.Resources[local]
	if block == nil || m.resources[local] != nil {
		return m.resources[local]
	}
	var planned []*snapshot.Instance
	if m.snap != nil && m.snap.Resource(addr.Join(m.address, local)) != nil {
		planned = group.Where(m.snap.Resource(addr.Join(m.address, local)).Instances, isDeclared)
	}
	keys := group.Map(planned, func(in *snapshot.Instance) addr.Key { return in.Addr.Key })
	r := m.newRepeated(block, local, keys, func(r *repeated) { m.resources[local] = r })
	instances := make([]instance, len(r.keys))
	r.objects = make([]lazy, len(r.keys))
	for i, key := range r.keys {
		instances[i] = instance{of: r, key: key}
		if len(planned) > 0 && planned[0].Addr.Key == key {
			instances[i].planned, planned = planned[0], planned[1:]
		}
		r.objects[i] = &instances[i]
	}
	return r
}

func (in *instance) names() []string {
	if in.plan() == nil {
		return nil
	}
	return in.planned.After.Keys()
}

func (in *instance) member(name string) cty.Value {
	if in.plan() == nil {
		return cty.DynamicVal
	}
	if !in.planned.After.Has(name) {
		return in.of.untold(name, lazyValue(in))
	}
	v, m := in.planned.After.Get(name), in.of.module
	convert := func() cty.Value {
		unknown := func(inner string) cty.Value { return in.unknown(name, inner, v.IsUnknown()) }
		return m.fromValue(in.planned.Schema().Member(name), v, unknown, name)
	}
	switch {
	case v.IsUnknown() && code.Argument(in.of.block, name) != nil && m.planner == nil:
		// An argument that only passes an id on, as a subnet's vpc_id does, is that id.
		return m.once(in, name, func() cty.Value {
			written := in.of.scopeOf(in.key).settle(code.Argument(in.of.block, name))
			if s, ok := m.standInOf(written); ok && s.shuffle == nil {
				argument, _ := m.code.Define(in.of.block, name)
				m.passedOn[argument] = true
				return written
			}
			return convert()
		})
	case len(v.Items()) > 0:
		return m.once(in, name, convert)
	default:
		return convert()
	}
}

// unknown returns what stands for an unknown value with some name, in or as a top-level attribute.
// A plan does not say which are strings, and only a string can have a stand-in.
func (in *instance) unknown(attribute, name string, isTop bool) cty.Value {
	was := in.planned.Before.Get(name)
	isString := isIdentifying(name) || isTop && was.Kind() == value.String && !was.IsHidden()
	switch {
	case in.of.planner != nil:
		term, _ := in.of.termOf(lazyValue(in), cty.StringVal(attribute+"."+name))
		return in.of.stringFor(standIn{attribute: name, term: term, isPending: true, isAnyType: !isString})
	case !isString:
		return cty.DynamicVal
	case isTop:
		return in.of.stringFor(standIn{instance: in.planned, attribute: attribute})
	default:
		return someText
	}
}

var identifyingEndings = []string{"_id", "_arn", "_name", "_ip", "_url"}

// isIdentifying reports whether an attribute of this name holds a string by which something is known.
func isIdentifying(name string) bool {
	return slices.Contains(catalog.IDs, name) || slices.Contains(catalog.Handles, name) ||
		slices.ContainsFunc(identifyingEndings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// nestedBlocks evaluates the blocks of one type in a body, written or dynamic, as a tuple of objects.
func (s *scope) nestedBlocks(body *hclsyntax.Body, blockType string) cty.Value {
	var items []cty.Value
	for _, b := range body.Blocks {
		switch {
		case code.Generates(b) != blockType:
		case b.Type != "dynamic":
			items = append(items, s.body(b.Body))
		default:
			generated, ok := s.dynamic(b)
			if !ok {
				return cty.DynamicVal
			}
			items = append(items, generated...)
		}
	}
	return cty.TupleVal(items)
}

func (s *scope) body(body *hclsyntax.Body) cty.Value {
	if s.spend(1+len(body.Attributes)+len(body.Blocks)*len(body.Blocks)/bytesPerStep) != nil {
		return cty.DynamicVal
	}
	members := make(map[string]cty.Value, len(body.Attributes))
	for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
		members[name] = s.settle(body.Attributes[name].Expr)
	}
	for _, blockType := range group.Distinct(body.Blocks, code.Generates) {
		members[blockType] = s.nestedBlocks(body, blockType)
	}
	return cty.ObjectVal(members)
}

func (s *scope) dynamic(b *hclsyntax.Block) (items []cty.Value, ok bool) {
	content := code.Nested(b, "content")
	over, err := s.iterable(s.settle(code.Argument(b, "for_each")))
	if err != nil || !over.IsKnown() || content == nil {
		return nil, false
	}
	iterator := code.Generates(b)
	if named := code.Argument(b, "iterator"); named != nil && len(named.Variables()) == 1 {
		iterator = named.Variables()[0].RootName()
	}
	for it := over.ElementIterator(); it.Next(); {
		key, item := it.Element()
		items = append(items, s.with(iterator, cty.ObjectVal(map[string]cty.Value{"key": key, "value": item})).body(content.Body))
	}
	return items, true
}
