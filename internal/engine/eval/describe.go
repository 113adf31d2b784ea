package eval

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// Planner decides what becomes of the instances that some sources describe. Later expressions read what it decides.
type Planner interface {
	// Plan returns the instance with its values afterwards, or nil if they cannot be told. It is asked once for each.
	Plan(*Wanted) *snapshot.Instance
	// Name is equal for two instances, also of different planners, if what is unknown of them is equal too.
	Name(*snapshot.Instance) string
	// Keys gives the keys of a resource or module call whose count or for_each cannot be evaluated.
	Keys(address string, repetition Term) (keys []addr.Key, ok bool)
}

// Wanted is a resource instance as the sources describe it.
type Wanted struct {
	Addr      addr.Instance
	Block     *hclsyntax.Block
	Arguments []Argument // in the order in which they are written
	Triggered bool       // by replace_triggered_by
	// Awaits holds, for a data source, the resources and module calls whose changes put its reading off until apply.
	Awaits []string
}

// Argument is a top-level argument, or the nested blocks of one type.
type Argument struct {
	Name     string
	Value    *value.Value // unknown in the parts that cannot be evaluated
	Term     Term
	Pending  bool // it is made from something that Terraform too knows only after apply
	IsBlocks bool
}

// Description is what is left to say once a planner has seen every instance.
type Description struct {
	// Failures are the expressions at which Terraform would stop, as far as they are evaluated here.
	Failures []Failure
	// Missing holds what each module call is given whose code is not among the sources, by its address.
	Missing map[string]Term
	// Modules holds the address of each module instance.
	Modules map[string]bool
	// Steps is the work that the evaluation took.
	Steps int
}

// Failure is an expression that gives an error.
type Failure struct {
	At  hcl.Range
	Err error
}

// ErrUnknownKeys is the failure of a count or for_each whose value is not known when the plan is made.
var ErrUnknownKeys = errors.New("the keys of its instances cannot be told")

var errTooMany = errors.New("it gives too many instances")

// mostAdded is how many more instances than twice an upload's are described. docs/whatif.md states it.
const mostAdded = 20_000

// Describe evaluates all of some sources, and shows each instance to a planner. size is about how many there are.
func Describe(tree *code.Tree, size int, planner Planner) *Description {
	e := &evaluator{tree: tree, budget: newBudget(size), planner: planner}
	e.described = &Description{Missing: map[string]Term{}, Modules: map[string]bool{}}
	e.room = 2*size + mostAdded
	e.root = e.newModule(tree.Root, nil, nil)
	steps := e.left
	e.root.describe()
	e.described.Steps = steps - e.left
	return e.described
}

func (m *module) describe() {
	m.described.Modules[m.address] = true
	m.checkVariables()
	for _, local := range slices.Sorted(maps.Keys(m.code.Resources)) {
		m.describeResource(local)
	}
	for _, name := range slices.Sorted(maps.Keys(m.code.Calls)) {
		m.describeCall(name)
	}
	for _, name := range slices.Sorted(maps.Keys(m.code.Locals)) {
		m.local(name)
	}
	for _, name := range slices.Sorted(maps.Keys(m.code.Outputs)) {
		m.scope.checkRules(m.code.Outputs[name], "precondition", "Module output value precondition failed")
		m.member(name)
	}
}

func (m *module) describeResource(local string) {
	m.once("described", local, func() cty.Value {
		m.share()
		for _, object := range m.resourceNamed(local).objects {
			m.share()
			object.(*instance).plan()
		}
		return cty.NilVal
	})
}

func (m *module) describeCall(name string) {
	m.once("described", "module."+name, func() cty.Value {
		m.share()
		if m.code.Children[name] == nil {
			m.described.Missing[addr.Join(m.address, "module."+name)], _ = m.termOf(m.missingModule(name))
			return cty.NilVal
		}
		for _, child := range m.callNamed(name).objects {
			child.(*module).describe()
		}
		return cty.NilVal
	})
}

// fail notes an error, if there is a planner to hear of it.
func (e *evaluator) fail(at hcl.Range, err error) {
	const mostKept = 100
	if e.planner == nil || len(e.described.Failures) >= mostKept {
		return
	}
	if !slices.ContainsFunc(e.described.Failures, func(f Failure) bool { return f.At == at }) {
		e.described.Failures = append(e.described.Failures, Failure{at, err})
	}
}

// askForKeys settles the keys of a block that the evaluation could not tell.
func (r *repeated) askForKeys() {
	repetition, isRepeated := r.code.Repetition(r.block)
	if !isRepeated { // OpenTofu's enabled decides.
		repetition, _ = r.code.Define(code.Nested(r.block, "lifecycle"), "enabled")
	}
	r.apart(func() { r.forEach = r.scope.settle(repetition.Expr) })
	term, isPending := r.termOf(r.forEach)
	if !isPending {
		r.keys, r.isKnown = r.planner.Keys(r.address, term)
	}
	if !r.isKnown {
		r.fail(repetition.Expr.Range(), cmp.Or(r.whyInvalid(repetition.Name, r.forEach), ErrUnknownKeys))
	}
}

// takeRoom gives up on a block that has more instances than are left to describe.
func (r *repeated) takeRoom() {
	if len(r.keys) > r.room {
		r.keys, r.isKnown = nil, false
		r.fail(r.block.DefRange(), errTooMany)
	}
	r.room -= len(r.keys)
}

// plan has the planner decide on an instance, unless it has done so. Without a planner, the upload has.
func (in *instance) plan() *snapshot.Instance {
	r := in.of
	if r.planner == nil || in.asked {
		return in.planned
	}
	in.asked = true
	r.apart(func() { in.planned = r.planner.Plan(in.wanted()) })
	return in.planned
}

func (in *instance) wanted() *Wanted {
	r, s := in.of, in.of.scopeOf(in.key)
	resource := addr.Resource{Module: r.at, Mode: addr.Managed, Type: r.block.Labels[0], Name: r.block.Labels[1]}
	switch r.block.Type {
	case "data":
		resource.Mode = addr.Data
	case "ephemeral":
		resource.Mode = addr.Ephemeral
	}
	w := &Wanted{Addr: addr.Instance{Resource: resource, Key: in.key}, Block: r.block, Triggered: s.isTriggered(r.block)}
	if r.arguments == nil {
		r.arguments = slices.DeleteFunc(group.Distinct(r.code.Arguments(r.block), code.Definition.Top), code.IsMeta)
		if resource.Mode == addr.Data {
			r.awaits = r.awaited()
		}
	}
	w.Awaits = r.awaits
	s.checkRules(code.Nested(r.block, "lifecycle"), "precondition", "Resource precondition failed")
	for _, name := range r.arguments {
		a, v := Argument{Name: name, IsBlocks: code.Argument(r.block, name) == nil}, cty.DynamicVal
		if a.IsBlocks {
			v = s.nestedBlocks(r.block.Body, name)
		} else if expanded, err := s.expand(s.settle(code.Argument(r.block, name))); err == nil {
			v = expanded
		}
		a.Value = s.toValue(v)
		a.Term, a.Pending = s.termOf(v)
		w.Arguments = append(w.Arguments, a)
	}
	return w
}

// isTriggered reports whether anything in a block's replace_triggered_by changes.
func (s *scope) isTriggered(block *hclsyntax.Block) bool {
	triggers, _ := code.Argument(code.Nested(block, "lifecycle"), "replace_triggered_by").(*hclsyntax.TupleConsExpr)
	if triggers == nil {
		return false
	}
	return slices.ContainsFunc(triggers.Exprs, func(trigger hclsyntax.Expression) bool {
		subject, attribute := splitAtAttribute(trigger)
		v := s.settle(subject)
		all := []cty.Value{v}
		if v.IsKnown() && !v.IsNull() && v.CanIterateElements() {
			all = v.AsValueSlice()
		}
		return slices.ContainsFunc(all, func(item cty.Value) bool {
			in, _ := lazyOf(item).(*instance)
			if in == nil || in.plan() == nil || in.planned.Action != snapshot.Update && !in.planned.Action.Replaces() {
				return false
			}
			return attribute == "" || !value.Equal(in.planned.Before.Get(attribute), in.planned.After.Get(attribute))
		})
	})
}

// splitAtAttribute parts a reference to a resource or instance from the attribute that follows it, if any.
func splitAtAttribute(e hclsyntax.Expression) (subject hclsyntax.Expression, attribute string) {
	switch e := e.(type) {
	case *hclsyntax.RelativeTraversalExpr:
		attribute, _ = nextName(e.Traversal)
		return e.Source, attribute
	case *hclsyntax.ScopeTraversalExpr:
		for i := 2; i < len(e.Traversal); i++ {
			if attribute, _ = nextName(e.Traversal[i:]); attribute != "" {
				return &hclsyntax.ScopeTraversalExpr{Traversal: e.Traversal[:i], SrcRange: e.SrcRange}, attribute
			}
		}
	}
	return e, ""
}
