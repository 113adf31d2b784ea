package eval

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/config"
)

// checkDeclarations compares the sources with what a plan records of its configuration: the blocks, and what
// their arguments refer to. That notices other code even on a first deployment, where few values are known.
func (c *checker) checkDeclarations() {
	tree := c.snap.Sources
	if len(tree.Files) == 0 {
		return
	}
	for _, b := range c.snap.Blocks {
		at := b.Resources[0].Addr
		m, block := tree.BlockOf(at)
		isMissing := m != nil && block == nil && at.Mode == addr.Managed && len(tree.Problems) == 0
		if isMissing && slices.ContainsFunc(b.Instances(), isDeclared) {
			c.result.Checked++
			c.differ(Difference{Address: b.Address, Kind: NotInSources})
		}
	}
	for _, m := range tree.Modules() {
		if recorded := c.snap.Config.At(m.Path()); recorded != nil {
			c.checkRecorded(m, recorded)
		}
	}
}

func (c *checker) checkRecorded(m *code.Module, recorded *config.Module) {
	prefix := m.Path().Call()
	for _, local := range slices.Sorted(maps.Keys(m.Resources)) {
		if b := m.Resources[local]; b.Type == "resource" || recorded.Resources[local] != nil {
			c.checkReferences(m, b, addr.Join(prefix, local), recorded.Resources[local])
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.Calls)) {
		var block *config.Block
		if call := recorded.Calls[name]; call != nil {
			block = &call.Block
		}
		c.checkReferences(m, m.Calls[name], addr.Join(prefix, "module."+name), block)
	}
	for _, name := range slices.Sorted(maps.Keys(recorded.Calls)) {
		if m.Calls[name] == nil && len(c.snap.Sources.Problems) == 0 {
			c.result.Checked++
			c.differ(Difference{Address: addr.Join(prefix, "module."+name), Kind: NotInSources})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.Outputs)) {
		d, isSet := m.Define(m.Outputs[name], "value")
		if listed, isRecorded := recorded.Outputs[name]; isSet && isRecorded && !sameReferences(code.ReferencesOf(d.Expr), listed) {
			c.result.Checked++
			c.differ(Difference{addr.Join(prefix, "output."+name), "value", OtherReferences, code.LocationOf(d.SrcRange)}, d)
		}
	}
}

// checkReferences compares the arguments that a plan records in full. It has no dynamic blocks, and mixes those of one type.
func (c *checker) checkReferences(m *code.Module, b *hclsyntax.Block, address string, recorded *config.Block) {
	c.result.Checked++
	all := m.Arguments(b)
	if recorded == nil {
		c.differ(Difference{Address: address, Kind: NotInPlan, At: code.LocationOf(b.DefRange())}, all...)
		return
	}
	written := map[string][]code.Definition{}
	for _, same := range group.By(all, code.Definition.Top) {
		if group.All(same, func(d code.Definition) bool { return d.Dynamic == nil }) {
			for _, d := range same {
				written[d.Name] = append(written[d.Name], d)
			}
		}
	}
	listed := maps.Clone(recorded.Arguments)
	listed["count"], listed["for_each"] = recorded.Count, recorded.ForEach
	for _, name := range slices.Sorted(maps.Keys(listed)) {
		var references config.Expression
		for _, d := range written[name] {
			references.References = append(references.References, code.ReferencesOf(d.Expr).References...)
		}
		if len(written[name]) > 0 && !sameReferences(references, listed[name]) {
			c.differ(Difference{address, name, OtherReferences, code.LocationOf(written[name][0].SrcRange)}, written[name]...)
			return
		}
	}
}

// sameReferences compares what two expressions name. Versions of Terraform differ in how much they list after a name.
func sameReferences(a, b config.Expression) bool {
	names := func(e config.Expression) map[config.Reference]bool {
		set := map[config.Reference]bool{}
		for _, ref := range e.References {
			if ref.Kind != config.EachKey && ref.Kind != config.EachValue {
				set[config.Reference{Kind: ref.Kind, Name: strings.TrimPrefix(ref.Name, "resource.")}] = true
			}
		}
		return set
	}
	return maps.Equal(names(a), names(b))
}
