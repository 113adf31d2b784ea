package ingest

import (
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/value"
)

// identity is the fields by which changes and shown states name an instance.
type identity struct {
	Address  string              `json:"address"`
	Mode     tfjson.ResourceMode `json:"mode"`
	Type     string              `json:"type"`
	Name     string              `json:"name"`
	Index    jsontext.Value      `json:"index"`
	Provider string              `json:"provider_name"`
}

// locate returns the instance's address. The separate fields are preferred,
// since they need no unescaping; the address fills in for any that are missing.
func (r *reader) locate(id identity, module string) (addr.Instance, error) {
	index, err := r.parser.Parse(id.Index)
	if err != nil {
		return addr.Instance{}, err
	}
	in, err := r.instanceAt(module, id.Mode, id.Type, id.Name, index)
	if err == nil && (id.Address == "" || id.Address == in.String()) {
		return in, nil
	}
	spelled, spelledErr := addr.ParseInstance(id.Address)
	if spelledErr != nil {
		return in, err
	}
	// Terraform 0.12 spells the addresses in a shown state without module and key.
	if len(spelled.Module) == 0 {
		spelled.Module = in.Module
	}
	if index != nil && (spelled.Key.IsNone() || spelled.Key.Text() != in.Key.Text()) {
		spelled.Key = in.Key
	}
	return spelled, nil
}

// instanceAt builds an address from its parts. On an error it still holds the parts that are valid.
func (r *reader) instanceAt(module string, mode tfjson.ResourceMode, typ, name string, index *value.Value) (addr.Instance, error) {
	in := addr.Instance{Resource: addr.Resource{Mode: addr.Managed, Type: typ, Name: name}, Key: keyOf(index)}
	if mode == addr.Data || mode == addr.Ephemeral {
		in.Mode = mode
	}
	path, known := r.modules[module]
	if !known {
		var err error
		path, err = addr.ParseModule(module)
		if err != nil {
			return in, err
		}
		r.modules[module] = path
	}
	in.Module = path
	if !addr.IsName(typ) || !addr.IsName(name) || typ == "module" {
		return in, addr.ErrSyntax
	}
	return in, nil
}

func keyOf(index *value.Value) addr.Key {
	if !index.IsScalar() {
		return addr.Key{}
	}
	// Tools that pass JSON through floating point write 3 as 3.0.
	f, err := strconv.ParseFloat(index.Text(), 64)
	if index.Kind() == value.Number && err == nil && f >= 0 && f < 1<<31 && f == float64(int(f)) {
		return addr.Index(int(f))
	}
	return addr.Name(index.Text())
}
