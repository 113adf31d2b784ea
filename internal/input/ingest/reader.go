package ingest

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

var errShape = errors.New("a value of the wrong type")

// reader gathers one document. Its sections may come in any order, so whatever
// joins two of them waits until finish.
type reader struct {
	snap    *snapshot.Snapshot
	marks   *snapshot.Marks
	parser  *value.Parser
	modules map[string]addr.Module

	section  string                  // the top-level key being read
	failedAt int64                   // where an entry that is wrong ends, if the decoder has gone past it
	seen     map[string]bool         // every top-level key
	small    map[string]*value.Value // the sections that are parsed whole

	changes map[string]*snapshot.Instance // by ID
	stated  []*snapshot.Instance          // the instances of a state, or of a plan's prior state
	planned int                           // how many resources planned_values has
	outputs *value.Value                  // of a shown state
}

func newReader() *reader {
	return &reader{
		snap:    &snapshot.Snapshot{},
		marks:   &snapshot.Marks{Masks: map[string][]*value.Value{}, Outputs: map[string]bool{}},
		parser:  value.NewParser(),
		modules: map[string]addr.Module{},
		seen:    map[string]bool{},
		small:   map[string]*value.Value{},
		changes: map[string]*snapshot.Instance{},
	}
}

func (r *reader) read(d *jsontext.Decoder) error {
	return eachMember(d, func(key string) (err error) {
		r.section, r.seen[key] = key, true
		defer func() {
			if err == nil {
				r.section = ""
			}
		}()
		switch key {
		case "resource_changes":
			return r.readChanges(d, &r.snap.Instances)
		case "resource_drift":
			return r.readChanges(d, &r.snap.Drift)
		case "deferred_changes":
			return r.readDeferred(d)
		case "planned_values":
			return r.readValues(d, false)
		case "values":
			return r.readValues(d, true)
		case "prior_state":
			return eachMember(d, func(key string) error {
				if key == "values" {
					return r.readValues(d, true)
				}
				return d.SkipValue()
			})
		case "resources":
			return r.readRawResources(d)
		case "format_version", "plan_format_version", "version":
			r.small[key], err = r.parser.Decode(d)
			if err != nil {
				return err
			}
			return r.checkFormat()
		case "terraform_version", "errored", "complete", "variables", "configuration", "output_changes", "outputs",
			"checks", "check_results", "condition_results", "action_invocations", "deferred_action_invocations", "modules", "keyshift",
			"keyshift_sources":
			r.small[key], err = r.parser.Decode(d)
			return err
		default:
			return d.SkipValue()
		}
	})
}

func (r *reader) has(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return r.seen[key] })
}

// kind tells what the keys seen so far make the document, or "" if it is neither.
func (r *reader) kind() snapshot.Kind {
	versioned := r.has("format_version", "plan_format_version")
	switch {
	case r.has("encrypted_data", "@module"), r.has("backend") && !r.hasResources():
		return ""
	case r.has("resource_changes", "planned_values"),
		versioned && r.has("output_changes", "resource_drift", "deferred_changes", "prior_state", "configuration", "errored", "variables"):
		return snapshot.Plan
	case r.isRawState(), r.has("values") && (versioned || r.has("terraform_version")):
		return snapshot.State
	case versioned && (len(r.seen) == 1 || len(r.seen) == 2 && r.has("terraform_version")):
		return snapshot.State // An empty state has no values.
	default:
		return ""
	}
}

// hasResources tells a state of Terraform 0.9 to 0.11, which can name its backend, from the file that does only that.
func (r *reader) hasResources() bool {
	hasAny := func(module *value.Value) bool { return !module.Get("resources").IsEmpty() }
	return len(r.stated) > 0 || slices.ContainsFunc(r.small["modules"].Items(), hasAny)
}

func (r *reader) isRawState() bool {
	return r.small["version"].Kind() == value.Number &&
		(r.has("lineage", "serial") || r.has("terraform_version") && r.has("resources", "modules") || len(r.stated) > 0)
}

// explain says what an object is that is neither plan nor state. err is how reading it failed, if it did.
func (r *reader) explain(err error) error {
	switch {
	case r.has("encrypted_data"):
		return errEncrypted
	case r.has("@module"):
		return errEvents
	case r.has("backend") && r.has("version"):
		return errBackend
	case err == nil:
		return errOtherJSON
	default:
		return err
	}
}

func (r *reader) checkFormat() error {
	for _, key := range []string{"format_version", "plan_format_version"} {
		version := r.small[key].Text()
		major, _, _ := strings.Cut(version, ".")
		if n, err := strconv.Atoi(major); err == nil && n > 1 {
			return futureFormat("format version", version, "1.x")
		}
	}
	return nil
}

// finish joins the sections.
func (r *reader) finish() (*snapshot.Snapshot, *snapshot.Marks, error) {
	s := r.snap
	s.Kind, s.Version = r.kind(), r.small["terraform_version"].Text()
	if r.isRawState() {
		if err := r.finishRawState(); err != nil {
			return nil, nil, err
		}
	}
	r.joinState()
	r.readOutputs()
	r.readChecks()
	if s.Kind == snapshot.Plan {
		r.finishPlan()
	} else {
		s.Drift, s.Deferred = nil, nil
	}
	if !fitsDocument(s) {
		return nil, nil, errTooDeep
	}
	s.OpenTofu = s.OpenTofu || slices.ContainsFunc(s.Instances, func(in *snapshot.Instance) bool {
		return strings.HasPrefix(in.Provider, "registry.opentofu.org/")
	})
	// A stored document says here what its own shape no longer shows.
	if own := r.small["keyshift"]; own != nil {
		s.OpenTofu = own.Get("opentofu") == value.True
		s.Untyped = own.Get("untyped") == value.True
		s.ChangesMissing = own.Get("changes_missing") == value.True
		s.Accepted = acceptedIn(own)
		r.marks.HasMasks = true
	}
	r.readSources()
	return s, r.marks, nil
}

func acceptedIn(own *value.Value) map[string]string {
	entries := own.Get("accepted").Items()
	if len(entries) == 0 {
		return nil
	}
	reasons := map[string]string{}
	for _, entry := range entries {
		reasons[entry.Get("id").Text()] = entry.Get("reason").Text()
	}
	return reasons
}

func (r *reader) finishPlan() {
	s := r.snap
	s.Errored = isTrue(r.small["errored"])
	if complete := r.small["complete"]; complete != nil {
		s.Complete = new(isTrue(complete))
	}
	s.ChangesMissing = r.planned > 0 && !r.has("resource_changes") && len(s.Deferred) == 0
	// Terraform has recorded completeness since 1.8, and OpenTofu does not.
	s.OpenTofu = r.has("errored") && s.Complete == nil && s.WrittenBy(">= 1.8")
	for _, invocation := range r.small["action_invocations"].Items() {
		s.Invocations = append(s.Invocations, invocation.Get("address").Text())
	}
	for _, deferred := range r.small["deferred_action_invocations"].Items() {
		s.DeferredInvocations = append(s.DeferredInvocations, deferred.Get("action_invocation").Get("address").Text())
	}
	r.readConfig()
}

// joinState adds what only the state knows: dependencies, taint, and the
// instances that the plan has no change for.
func (r *reader) joinState() {
	for _, in := range r.stated {
		if change := r.changes[idOf(in)]; change != nil {
			change.DependsOn, change.Tainted = in.DependsOn, in.Tainted
			continue
		}
		in.Action, in.After = snapshot.NoOp, in.Before
		r.snap.Instances = append(r.snap.Instances, in)
	}
}

// isTrue also takes "true" in quotes, for flags whose loss would make a plan look safe or show a secret.
func isTrue(flag *value.Value) bool { return flag.Text() == "true" }

func idOf(in *snapshot.Instance) string { return snapshot.IDOf(in.Addr.String(), in.Deposed) }

// mark records a mask for an instance.
func (r *reader) mark(in *snapshot.Instance, mask *value.Value) {
	if mask.Marks() {
		id := idOf(in)
		if !slices.ContainsFunc(r.marks.Masks[id], func(m *value.Value) bool { return value.Equal(m, mask) }) {
			r.marks.Masks[id] = append(r.marks.Masks[id], mask)
		}
	}
}

// eachMember calls read for every member of an object, which must consume its value. Null has none.
func eachMember(d *jsontext.Decoder, read func(key string) error) error {
	return eachIn(d, '{', '}', func() error {
		name, err := d.ReadToken()
		if err != nil {
			return err
		}
		return read(name.String())
	})
}

// eachElement calls read for every element of a list that is not null.
func eachElement(d *jsontext.Decoder, read func() error) error {
	return eachIn(d, '[', ']', func() error {
		if d.PeekKind() == 'n' {
			return d.SkipValue()
		}
		return read()
	})
}

func eachIn(d *jsontext.Decoder, opening, closing jsontext.Kind, read func() error) error {
	first, err := d.ReadToken()
	if err != nil || first.Kind() == 'n' {
		return err
	}
	if first.Kind() != opening {
		return errShape
	}
	for d.PeekKind() != closing {
		if err := read(); err != nil {
			return err
		}
	}
	_, err = d.ReadToken()
	return err
}
