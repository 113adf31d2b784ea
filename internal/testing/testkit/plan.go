package testkit

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/model/addr"
)

// Attrs is the attributes of an instance, or of a block in it. Lists are []any or []Attrs.
type Attrs = map[string]any

type unknown struct{}

// Unknown stands, at any depth of the values after apply, for one that the plan does not hold.
var Unknown any = unknown{}

// At spells an address with a key: an int for count, a string for for_each.
func At(address string, key any) string {
	if name, ok := key.(string); ok {
		return address + addr.Name(name).String()
	}
	return fmt.Sprintf("%s[%d]", address, key)
}

// Plan builds made-up plan JSON, laid out as Terraform writes it:
//
//	p := testkit.NewPlan(t)
//	p.Keep("aws_instance.node[0]", testkit.Attrs{"id": "i-0a1b2c"})
//	p.Create("aws_instance.node[1]", nil)
//	p.Update("aws_eip.ip", testkit.Attrs{"instance": "i-0a1b2c"}, testkit.Attrs{"instance": testkit.Unknown})
//	p.Refer("aws_eip.ip", "instance", "aws_instance.node", "var.active")
//	result := p.Analyze()
//
// A block has a configuration only once Refer names it.
type Plan struct {
	t       testing.TB
	changes []*Change
	root    *moduleConfig
}

// Change is one entry of a Plan. Its fields may be set until the plan is written.
type Change struct {
	Actions       []string
	Before, After Attrs
	Previous      string   // the address before a move
	Reason        string   // the action_reason
	Forcing       []string // the top-level attributes in replace_paths
	Deposed       string   // the key of a deposed object
	DependsOn     []string // keyless addresses, as the prior state records them

	at addr.Instance
}

// NewPlan returns a plan with no changes.
func NewPlan(t testing.TB) *Plan { return &Plan{t: t, root: newModuleConfig()} }

// Change adds an entry with exactly these values and actions.
func (p *Plan) Change(address string, before, after Attrs, actions ...string) *Change {
	p.t.Helper()
	at, err := addr.ParseInstance(address)
	require.NoError(p.t, err)
	c := &Change{Actions: actions, Before: before, After: after, at: at}
	p.changes = append(p.changes, c)
	return c
}

// Keep adds an instance that stays as it is.
func (p *Plan) Keep(address string, values Attrs) *Change {
	return p.Change(address, values, values, "no-op")
}

// Create adds a new instance. Its id is unknown unless values give one.
func (p *Plan) Create(address string, values Attrs) *Change {
	return p.Change(address, nil, Merge(Attrs{"id": Unknown}, values), "create")
}

// Update adds an instance in which some attributes change in place.
func (p *Plan) Update(address string, before, changed Attrs) *Change {
	return p.Change(address, before, Merge(before, changed), "update")
}

// Replace adds an instance that is destroyed and created again. Its id becomes unknown.
func (p *Plan) Replace(address string, before, changed Attrs) *Change {
	return p.Change(address, before, Merge(before, Attrs{"id": Unknown}, changed), "delete", "create")
}

// Delete adds an instance that is destroyed.
func (p *Plan) Delete(address string, before Attrs) *Change {
	return p.Change(address, before, nil, "delete")
}

// Merge returns a copy of the attributes in which later ones win.
func Merge(all ...Attrs) Attrs {
	out := Attrs{}
	for _, attrs := range all {
		maps.Copy(out, attrs)
	}
	return out
}

// Analyze analyses the plan.
func (p *Plan) Analyze() *analysis.Analysis {
	p.t.Helper()
	return Analyze(p.t, p.JSON())
}

// JSON writes the plan.
func (p *Plan) JSON() []byte {
	p.t.Helper()
	changes := []Attrs{}
	for _, c := range p.changes {
		after, mask := splitUnknown(c.After)
		change := Attrs{
			"actions": c.Actions, "before": c.Before, "after": after,
			"after_unknown": mask, "before_sensitive": false, "after_sensitive": false,
		}
		if len(c.Forcing) > 0 {
			change["replace_paths"] = slices.Collect(slices.Chunk(c.Forcing, 1))
		}
		changes = append(changes, Merge(c.identity(), given(Attrs{
			"module_address": c.at.Module.String(), "previous_address": c.Previous, "action_reason": c.Reason, "deposed": c.Deposed,
			"change": change,
		})))
	}
	content, err := json.Marshal(Attrs{
		"format_version": "1.2", "terraform_version": "1.15.5", "complete": true, "resource_changes": changes,
		"prior_state":   Attrs{"format_version": "1.0", "values": Attrs{"root_module": p.priorState()}},
		"configuration": Attrs{"root_module": p.root},
	})
	require.NoError(p.t, err)
	return content
}

func (p *Plan) priorState() Attrs {
	type module struct {
		Address   string    `json:"address,omitempty"`
		Resources []Attrs   `json:"resources,omitempty"`
		Children  []*module `json:"child_modules,omitempty"`
	}
	modules := map[string]*module{"": {}}
	for _, c := range p.changes {
		if c.Before == nil {
			continue
		}
		m := modules[""]
		for depth := range c.at.Module {
			address := c.at.Module[:depth+1].String()
			if modules[address] == nil {
				modules[address] = &module{Address: address}
				m.Children = append(m.Children, modules[address])
			}
			m = modules[address]
		}
		recorded := given(Attrs{"values": c.Before, "depends_on": c.DependsOn, "deposed_key": c.Deposed})
		m.Resources = append(m.Resources, Merge(c.identity(), recorded))
	}
	return Attrs{"resources": modules[""].Resources, "child_modules": modules[""].Children}
}

func (c *Change) identity() Attrs {
	out := Attrs{"address": c.at.String(), "mode": c.at.Mode, "type": c.at.Type, "name": c.at.Name}
	if key := c.at.Key; key.IsIndex() {
		out["index"] = key.Int()
	} else if key.IsName() {
		out["index"] = key.Text()
	}
	return out
}

// given drops empty strings, which Terraform leaves out.
func given(attrs Attrs) Attrs {
	maps.DeleteFunc(attrs, func(_ string, v any) bool { return v == "" })
	return attrs
}

// splitUnknown gives after and after_unknown. An unknown member is absent from
// the first, and an unknown element is null in it.
func splitUnknown(v any) (known, mask any) {
	switch v := v.(type) {
	case unknown:
		return nil, true
	case Attrs:
		if v == nil {
			return nil, Attrs{}
		}
		members, masks := Attrs{}, Attrs{}
		for name, member := range v {
			members[name], masks[name] = splitUnknown(member)
			if member == Unknown {
				delete(members, name)
			}
		}
		return members, masks
	case []Attrs:
		return splitList(v)
	case []any:
		return splitList(v)
	default:
		return v, false
	}
}

func splitList[T any](list []T) (known, mask []any) {
	known, mask = make([]any, len(list)), make([]any, len(list))
	for i, item := range list {
		known[i], mask[i] = splitUnknown(item)
	}
	return known, mask
}
