package eval

import (
	"maps"
	"reflect"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// lazy is an object whose members are worked out on demand: a resource instance, or a module instance with its outputs.
// So two modules can feed each other, and a reference to one attribute does not convert all the others.
type lazy interface {
	member(name string) cty.Value
	// names returns nil if the members are not known.
	names() []string
}

var lazyType = cty.Capsule("instance", reflect.TypeFor[lazy]())

func lazyValue(object lazy) cty.Value { return cty.CapsuleVal(lazyType, &object) }

// lazyOf returns the lazy object that a value holds, or nil.
func lazyOf(v cty.Value) lazy {
	if !v.Type().IsCapsuleType() || !v.IsKnown() || v.IsNull() {
		return nil
	}
	return *v.EncapsulatedValue().(*lazy)
}

// expand turns every lazy object in a value into an ordinary one.
func (e *evaluator) expand(v cty.Value) (cty.Value, error) {
	if found, err := e.survey(v); err != nil || !found.lazy {
		return v, err
	}
	if e.nesting >= deepestNesting {
		return cty.DynamicVal, errTooCostly
	}
	e.nesting++
	defer func() { e.nesting-- }()
	if isSequence(v.Type()) {
		items := v.AsValueSlice()
		for i, item := range items {
			var err error
			if items[i], err = e.expand(item); err != nil {
				return cty.DynamicVal, err
			}
		}
		return cty.TupleVal(items), nil
	}
	members := map[string]cty.Value{}
	if object := lazyOf(v); object == nil {
		members = v.AsValueMap()
	} else if names := object.names(); names == nil {
		return cty.DynamicVal, nil
	} else {
		for _, name := range names {
			members[name] = object.member(name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		var err error
		if members[name], err = e.expand(members[name]); err != nil {
			return cty.DynamicVal, err
		}
	}
	return cty.ObjectVal(members), nil
}
