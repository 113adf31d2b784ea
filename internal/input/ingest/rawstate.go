package ingest

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/keyshift/keyshift/internal/base/fault"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

func (r *reader) finishRawState() error {
	if err := r.checkStateVersion(); err != nil {
		return err
	}
	r.outputs = r.small["outputs"]
	if r.stateVersion() < 4 {
		if err := r.readVersion3(); err != nil {
			return fault.New(fault.Malformed,
				"The state has a resource without a valid address. Run `terraform state pull > state.json`, and upload it unedited.")
		}
	}
	r.markOutputs(r.outputs)
	return nil
}

func (r *reader) stateVersion() float64 {
	n, _ := strconv.ParseFloat(r.small["version"].Text(), 64)
	return n
}

// checkStateVersion refuses a raw state that is too old or too new.
func (r *reader) checkStateVersion() error {
	switch version := r.small["version"].Text(); {
	case !r.isRawState():
		return nil
	case r.stateVersion() > 4:
		return futureFormat("state version", version, "4")
	case r.stateVersion() < 3:
		return fault.New(fault.Unsupported, "This state has version %.20s, from before Terraform 0.7. "+
			"Run `terraform state pull > state.json` with a later Terraform, and upload state.json.", version)
	default:
		return nil
	}
}

// readRawResources reads the resources of a version 4 state.
func (r *reader) readRawResources(d *jsontext.Decoder) error {
	return eachElement(d, func() error {
		res, err := r.parser.Decode(d)
		if err != nil {
			return err
		}
		for _, raw := range res.Get("instances").Items() {
			if err := r.addRawInstance(res, raw); err != nil {
				return err
			}
		}
		return nil
	})
}

func (r *reader) addRawInstance(res, raw *value.Value) error {
	at, err := r.instanceAt(res.Get("module").Text(), tfjson.ResourceMode(res.Get("mode").Text()),
		res.Get("type").Text(), res.Get("name").Text(), raw.Get("index_key"))
	if err != nil {
		return err
	}
	in := &snapshot.Instance{
		Addr:      at,
		Deposed:   raw.Get("deposed").Text(),
		Tainted:   raw.Get("status").Text() == "tainted",
		DependsOn: append(raw.Get("dependencies").Strings(), absolute(at.Module, raw.Get("depends_on").Strings())...),
		Before:    raw.Get("attributes").Map(func(_ int, v *value.Value) *value.Value { return unwrapDynamic(v) }),
	}
	in.Provider, in.StatedProvider = readProvider(cmp.Or(raw.Get("provider").Text(), res.Get("provider").Text()))
	if flat := raw.Get("attributes_flat"); in.Before == nil && flat != nil {
		in.Before, r.snap.Untyped = expandFlat(flat), true
	}
	r.marks.HasMasks = r.marks.HasMasks || raw.Has("sensitive_attributes")
	if paths := raw.Get("sensitive_attributes").Items(); len(paths) > 0 {
		r.mark(in, rawMask(in.Before, paths, 0))
	}
	r.stated = append(r.stated, in)
	return nil
}

// readProvider splits `module.a.provider["host/ns/aws"].west` into the provider, "host/ns/aws", and its
// configuration, "module.a:aws.west". States from before Terraform 0.13 have `provider.aws.west`.
func readProvider(stated string) (name, configuration string) {
	module, rest, quoted := strings.Cut(stated, `provider["`)
	if quoted {
		var alias string
		name, alias, _ = strings.Cut(rest, `"]`)
		configuration = path.Base(name) + alias
	} else if at := strings.LastIndex(stated, "provider."); at >= 0 {
		module, configuration = stated[:at], strings.TrimSpace(stated[at+len("provider."):])
		name = configuration
	}
	if module != "" && configuration != "" {
		configuration = strings.TrimSuffix(module, ".") + ":" + configuration
	}
	return name, configuration
}

// absolute puts the module before dependencies that old states record relative to it.
func absolute(module addr.Module, dependencies []string) []string {
	for i, d := range dependencies {
		if parts := strings.Split(d, "."); len(parts) > 2 && parts[0] != "data" && parts[0] != "module" {
			d = parts[0] + "." + parts[1] // without ".*" or an index
		}
		dependencies[i] = addr.Join(module.Call(), strings.TrimSuffix(d, ".*"))
	}
	return dependencies
}

// unwrapDynamic removes the {value, type} wrapper of a dynamically typed attribute.
func unwrapDynamic(v *value.Value) *value.Value {
	if !slices.Equal(v.Keys(), []string{"type", "value"}) {
		return v
	}
	typ := v.Get("type")
	if slices.Contains([]string{"string", "number", "bool", "dynamic"}, typ.Text()) ||
		slices.Contains([]string{"object", "tuple", "list", "map", "set"}, typ.Index(0).Text()) {
		return v.Get("value")
	}
	return v
}

// rawMask turns sensitive paths, from their step at depth on, into one mask for v.
// A step that cannot be followed, such as into a set, marks everything from there down.
func rawMask(v *value.Value, paths []*value.Value, depth int) *value.Value {
	if v == nil || len(paths) == 0 {
		return nil
	}
	leadsIntoV := func(p *value.Value) bool { return v.Has(stepOf(p.Index(depth)).Text()) }
	if depth > 0 && unwrapDynamic(v) != v && !slices.ContainsFunc(paths, leadsIntoV) {
		// Paths skip the wrapper of a dynamic value in a nested block too.
		return value.NewObject(map[string]*value.Value{"value": rawMask(v.Get("value"), paths, depth)})
	}
	byStep := map[string][]*value.Value{}
	for _, path := range paths {
		step := stepOf(path.Index(depth))
		i, err := strconv.Atoi(step.Text())
		if !step.IsScalar() || v.IsScalar() || v.Kind() == value.List && (err != nil || i < 0 || i >= len(v.Items())) {
			return value.True
		}
		byStep[step.Text()] = append(byStep[step.Text()], path)
	}
	return v.Map(func(i int, item *value.Value) *value.Value {
		if v.Kind() == value.List {
			return rawMask(item, byStep[strconv.Itoa(i)], depth+1)
		}
		return rawMask(item, byStep[v.Keys()[i]], depth+1)
	})
}

// stepOf returns the name or position that a step of a sensitive path holds.
func stepOf(step *value.Value) *value.Value {
	key := step.Get("value")
	if step.Get("type").Text() == "index" && key.Has("value") {
		return key.Get("value")
	}
	return key
}
