package eval

import (
	"errors"
	"math/big"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/code"
)

var conversions = map[string]cty.Type{
	"tostring": cty.String, "tonumber": cty.Number, "tobool": cty.Bool,
	"tolist": cty.List(cty.DynamicPseudoType), "toset": cty.Set(cty.DynamicPseudoType), "tomap": cty.Map(cty.DynamicPseudoType),
}

// builtIn answers the calls that the library cannot answer well: it would walk a whole list to pick one element,
// or it would give up on a stand-in.
func (s *scope) builtIn(name string, args []cty.Value) (v cty.Value, isDone bool, err error) {
	if len(args) == 0 {
		return v, false, nil
	}
	first := args[0]
	isCollection := first.IsKnown() && !first.IsNull() && first.CanIterateElements()
	isSet := first.Type().IsSetType()
	switch ty, isConversion := conversions[name]; {
	case len(args) == 1 && isConversion:
		if first, err = s.expand(first); err == nil {
			v, err = s.convert(first, ty)
		}
	case len(args) == 1 && (name == "sensitive" || name == "nonsensitive"):
		v = first
	case len(args) == 1 && name == "length" && isCollection && !isSet:
		v = cty.NumberIntVal(int64(first.LengthInt()))
	case len(args) == 2 && name == "element" && isCollection && isSequence(first.Type()) && !isSet:
		v, err = s.element(first, args[1])
	case (len(args) == 2 || len(args) == 3) && name == "lookup" && !isSequence(first.Type()):
		v, err = s.lookUpKey(first, args[1], args[2:])
	case len(args) == 2 && name == "index" && isCollection && first.Type().Equals(cty.List(cty.String)) && isText(args[1]):
		return s.position(first, args[1])
	case len(args) == 2 && name == "templatestring":
		v, err = s.template(first, args[1])
	case name == "coalesce" && slices.ContainsFunc(args, isOpaque):
		v = s.firstFilled(args)
	case len(args) == 1 && (name == "compact" || name == "sort" || name == "distinct") && isCollection:
		return s.rearranged(name, first)
	default:
		return v, false, nil
	}
	return v, true, err
}

var errNoElement = errors.New("there is no such element")

// element picks from a list, and wraps around at its end.
func (e *evaluator) element(list, position cty.Value) (cty.Value, error) {
	position, err := e.convert(position, cty.Number)
	if err != nil || !position.IsKnown() {
		return cty.DynamicVal, err
	}
	n := int64(list.LengthInt())
	if position.IsNull() || n == 0 {
		return cty.DynamicVal, errNoElement
	}
	i, accuracy := position.AsBigFloat().Int64()
	if accuracy != big.Exact {
		return cty.DynamicVal, errNoElement
	}
	return list.Index(cty.NumberIntVal((i%n + n) % n)), nil
}

// position is index for a list of strings. It leaves to the library a list in which it meets one that it must not look at.
func (e *evaluator) position(list, text cty.Value) (v cty.Value, isDone bool, err error) {
	const comparisonsPerStep = 8
	if err := e.spend(list.LengthInt() / comparisonsPerStep); err != nil {
		return cty.DynamicVal, true, err
	}
	for it := list.ElementIterator(); it.Next() && !isOpaque(text); {
		at, item := it.Element()
		if !isText(item) || isOpaque(item) {
			break
		}
		if item.AsString() == text.AsString() {
			return at, true, nil
		}
	}
	return cty.DynamicVal, false, nil
}

// lookUpKey returns a member of a map, or else the fallback if there is one.
func (e *evaluator) lookUpKey(collection, key cty.Value, fallback []cty.Value) (cty.Value, error) {
	name, known, err := keyText(key)
	switch {
	case !known || !collection.IsKnown() || isOpaque(collection):
		return cty.DynamicVal, err
	case lazyOf(collection) != nil:
		return e.member(collection, name)
	case collection.IsNull() || !collection.CanIterateElements():
		return cty.DynamicVal, errNoCollection
	}
	v, err := e.member(collection, name)
	switch {
	case err == nil || len(fallback) == 0:
		return v, err
	case collection.Type().IsMapType():
		return e.convert(fallback[0], collection.Type().ElementType())
	default:
		return fallback[0], nil
	}
}

// firstFilled is coalesce for arguments of which some are opaque.
func (e *evaluator) firstFilled(args []cty.Value) cty.Value {
	for _, arg := range args {
		switch {
		case !arg.IsKnown() || isOpaque(arg) && !e.isFilled(arg):
			return someText
		case !arg.IsNull() && !arg.RawEquals(cty.StringVal("")):
			v, _ := e.convert(arg, cty.String)
			return v
		}
	}
	return cty.DynamicVal
}

// rearranged is compact, sort or distinct for a list that has opaque strings.
// It is also distinct for plain strings, of which the library compares each with every other.
func (e *evaluator) rearranged(name string, list cty.Value) (v cty.Value, isDone bool, err error) {
	found, err := e.survey(list)
	if err != nil {
		return cty.DynamicVal, true, err
	}
	if !found.opaque {
		if name != "distinct" || list.LengthInt() == 0 || !isSequence(list.Type()) || !group.All(list.AsValueSlice(), isText) {
			return cty.DynamicVal, false, nil
		}
		texts := group.Distinct(list.AsValueSlice(), cty.Value.AsString)
		return cty.ListVal(group.Map(texts, cty.StringVal)), true, nil
	}
	items, ok := list.AsValueSlice(), isSequence(list.Type())
	if name == "compact" {
		items = slices.DeleteFunc(items, func(item cty.Value) bool { return item.IsNull() || item.RawEquals(cty.StringVal("")) })
		ok = ok && group.All(items, func(item cty.Value) bool { return isText(item) && (!isOpaque(item) || e.isFilled(item)) })
	} else if ok && len(items) > 1 {
		given := len(items)
		items, ok = e.shuffled(items)
		ok = ok && (name == "distinct" || len(items) == given) // sort keeps duplicates
	}
	if !ok {
		return cty.DynamicVal, true, nil
	}
	return sequenceOf(items), true, nil
}

// template is templatestring.
func (s *scope) template(text, symbols cty.Value) (cty.Value, error) {
	symbols, err := s.iterable(symbols)
	if err != nil || !isText(text) || isOpaque(text) || !symbols.IsKnown() || isSequence(symbols.Type()) {
		return someText, err
	}
	const stepsPerByte = 4
	if err := s.spend(stepsPerByte * len(text.AsString())); err != nil {
		return someText, err
	}
	expr, err := code.ParseTemplate(text.AsString())
	if err != nil {
		return someText, err
	}
	inner := s.scope
	for name, v := range symbols.AsValueMap() {
		inner = inner.with(name, v)
	}
	var v cty.Value
	s.apart(func() { v, err = inner.value(expr) })
	return v, err
}
