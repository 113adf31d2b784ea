package eval

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/code"
)

// module is one instance of a module.
type module struct {
	*evaluator
	code    *code.Module
	at      addr.Module
	address string
	caller  *scope // in which its call's arguments are evaluated; nil for the root
	scope   *scope // with no symbols

	named     map[named]cty.Value
	resources map[string]*repeated // by local address
	calls     map[string]*repeated
	memo      map[hclsyntax.Expression]outcome
}

// named is a variable, a local, an output, or an argument of a resource instance.
type named struct {
	of   any
	name string
}

func (e *evaluator) newModule(source *code.Module, at addr.Module, caller *scope) *module {
	m := &module{
		evaluator: e,
		code:      source,
		at:        at,
		address:   at.String(),
		caller:    caller,
		named:     map[named]cty.Value{},
		resources: map[string]*repeated{},
		calls:     map[string]*repeated{},
		memo:      map[hclsyntax.Expression]outcome{},
	}
	m.scope = &scope{module: m}
	return m
}

// once computes a named value on first use. One that depends on itself is unknown there.
func (m *module) once(of any, name string, compute func() cty.Value) cty.Value {
	key := named{of, name}
	if v, known := m.named[key]; known {
		return v
	}
	m.named[key] = cty.DynamicVal
	m.apart(func() { m.named[key] = compute() })
	return m.named[key]
}

// apart runs an evaluation in another scope, whose symbols are nothing to the expression under way.
func (e *evaluator) apart(evaluate func()) {
	around, operands := e.outermost, e.operands
	e.outermost, e.operands = math.MaxInt, nil
	evaluate()
	e.outermost, e.operands = around, operands
}

func (m *module) local(name string) cty.Value {
	if m.code.Locals[name] == nil {
		return cty.DynamicVal
	}
	return m.once("local", name, func() cty.Value { return m.scope.settle(m.code.Locals[name].Expr) })
}

// member returns an output.
func (m *module) member(name string) cty.Value {
	return m.once("output", name, func() cty.Value { return m.scope.settle(code.Argument(m.code.Outputs[name], "value")) })
}

func (m *module) names() []string {
	return slices.AppendSeq([]string{}, maps.Keys(m.code.Outputs))
}

func (m *module) path(name string) cty.Value {
	switch {
	case name == "root":
		return cty.StringVal(".")
	case name == "module" && !strings.Contains(m.code.Dir, ".terraform/"): // Equal packages share the first one's folder here.
		return cty.StringVal(m.code.Dir)
	default:
		return someText
	}
}
