package ingest

import (
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// shownResource is an instance as `show -json` writes it in a state, a prior
// state or planned values.
type shownResource struct {
	identity
	Deposed   string         `json:"deposed_key"`
	Tainted   bool           `json:"tainted"`
	DependsOn []string       `json:"depends_on"`
	Values    jsontext.Value `json:"values"`
	Sensitive jsontext.Value `json:"sensitive_values"`
	// Only Keyshift's own documents have this.
	StatedProvider string `json:"keyshift_provider"`
}

// shownEntry is a shownResource that waits for its module's address.
type shownEntry struct {
	shownResource
	values, mask *value.Value
}

// readValues reads a values section. Planned values repeat the changes, so
// unless keep is set only their marks are taken.
func (r *reader) readValues(d *jsontext.Decoder, keep bool) error {
	return eachMember(d, func(key string) error {
		switch key {
		case "root_module":
			return r.readShownModule(d, keep)
		case "outputs":
			outputs, err := r.parser.Decode(d)
			r.markOutputs(outputs)
			if keep {
				r.outputs = outputs
			}
			return err
		default:
			return d.SkipValue()
		}
	})
}

func (r *reader) readShownModule(d *jsontext.Decoder, keep bool) error {
	var module string
	var entries []shownEntry
	err := eachMember(d, func(key string) error {
		switch key {
		case "address":
			return json.UnmarshalDecode(d, &module)
		case "child_modules":
			return eachElement(d, func() error { return r.readShownModule(d, keep) })
		case "resources":
			return r.readShownResources(d, keep, &entries)
		default:
			return d.SkipValue()
		}
	})
	if err != nil {
		return err
	}
	for _, e := range entries {
		at, err := r.locate(e.identity, module)
		if err != nil {
			return err
		}
		in := &snapshot.Instance{Addr: at, Deposed: e.Deposed, Provider: e.Provider, Tainted: e.Tainted, DependsOn: e.DependsOn,
			Before: e.values}
		in.StatedProvider = e.StatedProvider
		r.mark(in, e.mask)
		if keep {
			r.stated = append(r.stated, in)
		}
	}
	return nil
}

func (r *reader) readShownResources(d *jsontext.Decoder, keep bool, into *[]shownEntry) error {
	var res shownResource
	var dependsOn []string
	return eachElement(d, func() (err error) {
		res = shownResource{Values: res.Values[:0], Sensitive: res.Sensitive[:0]}
		if err := json.UnmarshalDecode(d, &res); err != nil {
			return err
		}
		r.marks.HasMasks = r.marks.HasMasks || len(res.Sensitive) > 0
		if !keep && res.Mode != addr.Data {
			r.planned++
		}
		if !keep && !mayMark(res.Sensitive) {
			return nil
		}
		if !slices.Equal(dependsOn, res.DependsOn) {
			dependsOn = res.DependsOn
		}
		e := shownEntry{shownResource: res}
		e.DependsOn, e.Values, e.Sensitive = dependsOn, nil, nil
		if mayMark(res.Sensitive) {
			e.mask, err = r.parser.Parse(res.Sensitive)
			if err != nil {
				return err
			}
		}
		if keep && !r.inChanges(&res, d) {
			e.values, err = r.parser.Parse(res.Values)
		}
		*into = append(*into, e)
		return err
	})
}

// inChanges reports whether a change already gave the resource's values. An
// address that Terraform 0.12 wrote without its module is never taken for one in the root.
func (r *reader) inChanges(res *shownResource, d *jsontext.Decoder) bool {
	const depthOfRootResources = 5 // document, prior_state, values, root_module, resources
	change := r.changes[snapshot.IDOf(res.Address, res.Deposed)]
	return change != nil && (len(change.Addr.Module) > 0 || d.StackDepth() == depthOfRootResources) &&
		change.Addr.Key.IsNone() == (len(res.Index) == 0)
}
