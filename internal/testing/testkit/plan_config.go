package testkit

import (
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/model/addr"
)

type moduleConfig struct {
	Resources []Attrs          `json:"resources,omitempty"`
	Calls     map[string]Attrs `json:"module_calls,omitempty"`
	Outputs   Attrs            `json:"outputs,omitempty"`
}

func newModuleConfig() *moduleConfig {
	return &moduleConfig{Calls: map[string]Attrs{}, Outputs: Attrs{}}
}

// Refer records that an argument of a resource or module call is set, and what
// it refers to; with no references it is a literal. The block's address is
// absolute and keyless, and references are spelled as inside its module. The
// argument may be "count", "for_each", "depends_on", or "block.name" for one in
// a nested block.
func (p *Plan) Refer(block, argument string, references ...string) {
	p.t.Helper()
	config := p.block(block)
	switch argument {
	case "count", "for_each":
		config[argument+"_expression"] = expression(references)
	case "depends_on":
		config[argument] = references
	default:
		into, names := config["expressions"].(Attrs), strings.Split(argument, ".")
		for _, name := range names[:len(names)-1] {
			if into[name] == nil {
				into[name] = []Attrs{{}}
			}
			into = into[name].([]Attrs)[0]
		}
		into[names[len(names)-1]] = expression(references)
	}
}

// Output records an output of a module, such as "module.a.module.b".
func (p *Plan) Output(module, name string, references ...string) {
	p.t.Helper()
	p.block(module)["module"].(*moduleConfig).Outputs[name] = Attrs{"expression": expression(references)}
}

// block returns the configuration of a resource or module call, adding what is missing.
func (p *Plan) block(address string) Attrs {
	p.t.Helper()
	if path, err := addr.ParseModule(address); err == nil {
		return p.root.at(path[:len(path)-1]).call(path[len(path)-1].Name)
	}
	at, err := addr.ParseInstance(address)
	require.NoError(p.t, err)
	m := p.root.at(at.Module)
	if i := slices.IndexFunc(m.Resources, func(r Attrs) bool { return r["address"] == at.Local() }); i >= 0 {
		return m.Resources[i]
	}
	added := Attrs{"address": at.Local(), "mode": at.Mode, "type": at.Type, "name": at.Name, "expressions": Attrs{}}
	m.Resources = append(m.Resources, added)
	return added
}

func (m *moduleConfig) at(path addr.Module) *moduleConfig {
	for _, step := range path {
		m = m.call(step.Name)["module"].(*moduleConfig)
	}
	return m
}

func (m *moduleConfig) call(name string) Attrs {
	if m.Calls[name] == nil {
		m.Calls[name] = Attrs{"source": "./" + name, "expressions": Attrs{}, "module": newModuleConfig()}
	}
	return m.Calls[name]
}

func expression(references []string) Attrs {
	if len(references) == 0 {
		return Attrs{}
	}
	return Attrs{"references": references}
}
