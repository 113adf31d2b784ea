package compare

import (
	"maps"
	"slices"

	"github.com/keyshift/keyshift/internal/model/equal"
	"github.com/keyshift/keyshift/internal/model/schema"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// OutputDifference is a root output that is known to end up different.
type OutputDifference struct {
	Name   string       `json:"name"`
	Change OutputChange `json:"change"`
	// Parts has what differs, and nothing else of the output.
	Parts []OutputPart `json:"parts"`
	// Doubt is set if some of the output cannot be seen, in Parts or beside them.
	Doubt Doubt `json:"doubt,omitempty"`
}

// OutputChange is the way in which an output differs, from the before side to the after side.
type OutputChange string

// The changes to an output.
const (
	Added   OutputChange = "added"
	Removed OutputChange = "removed"
	Changed OutputChange = "changed"
)

// OutputPart is a place in an output with its two values. Their placeholders have no numbers, which mean nothing across uploads.
type OutputPart struct {
	Path   string       `json:"path"` // It starts with the output's name.
	Before *value.Value `json:"before,omitzero"`
	After  *value.Value `json:"after,omitzero"`
}

// UncomparedOutput is a root output that may or may not differ.
type UncomparedOutput struct {
	Name  string `json:"name"`
	Doubt Doubt  `json:"doubt"`
	// ChangedByPlan says of each side whether it is a plan that changes the output. That much is known of a secret too.
	ChangedByPlan [2]bool `json:"changed_by_plan"`
}

// Doubt is why a value cannot be compared.
type Doubt string

// The doubts.
const (
	IsHidden    Doubt = "hidden"
	IsUnknown   Doubt = "unknown"   // until apply
	IsUnplanned Doubt = "unplanned" // an incomplete plan leaves it out
)

func outputsByName(s *snapshot.Snapshot) map[string]*snapshot.Output {
	byName := make(map[string]*snapshot.Output, len(s.Outputs))
	for _, o := range s.Outputs {
		byName[o.Name] = o
	}
	return byName
}

// finalValue returns nil for an output that is absent, removed or null. A state does not tell these apart.
func finalValue(o *snapshot.Output) *value.Value {
	if o == nil {
		return nil
	}
	return o.After
}

// isChangedByPlan accepts nil.
func isChangedByPlan(o *snapshot.Output) bool {
	return o != nil && !o.Actions.NoOp() && (o.Before != nil || o.After != nil)
}

// compareOutputs sorts the root outputs into those that differ and those that may. The rest are the same.
func (c *comparer) compareOutputs() {
	first, second := outputsByName(c.sides[0].Snapshot), outputsByName(c.sides[1].Snapshot)
	either := maps.Clone(first)
	maps.Copy(either, second)
	for _, name := range slices.Sorted(maps.Keys(either)) {
		pair := [2]*snapshot.Output{first[name], second[name]}
		d := c.compareOutput(name, finalValue(pair[0]), finalValue(pair[1]))
		for side, o := range pair {
			if o == nil && len(d.Parts) > 0 && c.sides[side].IsIncomplete() {
				d = OutputDifference{Doubt: IsUnplanned}
			}
		}
		if d.Doubt == IsHidden && d.Change != Added && d.Change != Removed {
			c.Hidden++
		}
		switch {
		case len(d.Parts) > 0:
			c.Outputs = append(c.Outputs, d)
		case d.Doubt != "":
			changed := [2]bool{isChangedByPlan(pair[0]), isChangedByPlan(pair[1])}
			c.UncomparedOutputs = append(c.UncomparedOutputs, UncomparedOutput{name, d.Doubt, changed})
		}
	}
}

// compareOutput compares two values of an output. The result has no Parts unless they are known to differ.
func (c *comparer) compareOutput(name string, a, b *value.Value) OutputDifference {
	d := OutputDifference{Name: name}
	switch {
	case a.HasHidden() || b.HasHidden() || a.Any(hasHiddenKey) || b.Any(hasHiddenKey):
		d.Doubt = IsHidden
	case a.HasUnknown() || b.HasUnknown():
		d.Doubt = IsUnknown
	}
	switch {
	case a == nil && b == nil:
	case c.mode == Applied && (a.IsUnknown() || b.IsUnknown()): // It may have turned out null, and so be absent.
	case a == nil:
		d.Change, d.Parts = Added, []OutputPart{{Path: name, After: unnumbered(b)}}
	case b == nil:
		d.Change, d.Parts = Removed, []OutputPart{{Path: name, Before: unnumbered(a)}}
	default:
		d.Change, d.Parts = Changed, c.differingParts(name, a, b)
	}
	return d
}

func (c *comparer) differingParts(name string, a, b *value.Value) []OutputPart {
	// An output is stored as it is written, like the input of a terraform_data. But a version 3 state has no types,
	// an apply respells what providers read back, and a set changes its order once its unknown values are known.
	var described *schema.Attribute
	if !c.untyped && c.mode != Applied && !a.HasUnknown() && !b.HasUnknown() {
		described = schema.Resource("terraform_data").Member("input")
	}
	named := func(v *value.Value) *value.Value { return value.NewObject(map[string]*value.Value{name: v}) }
	var parts []OutputPart
	compareAcross(described, named(a), named(b), c.options(), func(part equal.Difference) {
		if part.Verdict == equal.Differs {
			parts = append(parts, OutputPart{part.Path.String(), unnumbered(part.A), unnumbered(part.B)})
		}
	})
	return parts
}

func unnumbered(v *value.Value) *value.Value {
	if value.HasPlaceholder(v.Text()) {
		return value.NewString(value.Unnumbered(v.Text()))
	}
	return v.Map(func(_ int, item *value.Value) *value.Value { return unnumbered(item) })
}

// outputsDone counts the outputs that the plan changes, and those of them whose change the state shows.
func (c *comparer) outputsDone() (changes, done int) {
	held := outputsByName(c.sides[1-c.plan].Snapshot)
	for _, o := range c.sides[c.plan].Snapshot.Outputs {
		if !isChangedByPlan(o) {
			continue
		}
		changes++
		stateDiffersFrom := func(v *value.Value) bool { return len(c.compareOutput(o.Name, v, finalValue(held[o.Name])).Parts) > 0 }
		if stateDiffersFrom(o.Before) && !stateDiffersFrom(o.After) {
			done++
		}
	}
	return changes, done
}
