package predict

import (
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/eval"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/equal"
	"github.com/keyshift/keyshift/internal/model/schema"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// change predicts what becomes of an object of which the sources ask something else than the upload's do.
func (r *replanner) change(w *eval.Wanted, object *snapshot.Instance) *replanned {
	var d differences
	after, ignored := object.Before, code.Ignored(w.Block)
	isIgnored := func(path value.Path) bool { return slices.ContainsFunc(ignored, path.HasPrefix) }
	for _, a := range w.Arguments {
		wanted, isTold := r.valueOf(w, a)
		paths := slices.DeleteFunc(r.differencesIn(w, a, wanted, object), isIgnored)
		switch {
		case len(paths) == 0:
		case !isTold:
			d.doubt(a.Name)
		default:
			d.paths = append(d.paths, paths...)
			after = after.With(value.Path{value.Member(a.Name)}, wanted)
		}
	}
	for _, path := range changedUnasked(w, object) {
		d.paths, after = append(d.paths, path), after.With(path, object.After.At(path))
	}
	v := r.evidence.decide(object, d)
	if w.Triggered || object.Tainted || object.Reason == "replace_by_request" {
		v.Action, v.Unsure = snapshot.Replace, false
	}
	if v.Action == snapshot.Replace && code.IsSet(code.Nested(w.Block, "lifecycle"), "create_before_destroy") {
		v.Action = snapshot.ReplaceCreateFirst
	}
	m := r.add(w.Addr, object, v)
	if !v.Action.Replaces() {
		m.in.After = r.withRecomputedUnknown(w, object, after)
		return m
	}
	m.in.After, m.in.Reason = r.newValues(w), whyReplaced(w, object)
	m.in.ReplacePaths = slices.DeleteFunc(d.paths, func(path value.Path) bool { return r.evidence.effectOf(object, path) != replaces })
	return m
}

// whyReplaced returns the reason that Terraform gives for a replacement.
func whyReplaced(w *eval.Wanted, object *snapshot.Instance) string {
	switch {
	case object.Tainted:
		return "replace_because_tainted"
	case object.Reason == "replace_by_request":
		return object.Reason
	case w.Triggered:
		return "replace_by_triggers"
	default:
		return "replace_because_cannot_update"
	}
}

// valueOf returns the value of an argument. What cannot be evaluated is taken from where Terraform evaluated the same.
// It is not told if an unknown part of it may be known to Terraform.
func (r *replanner) valueOf(w *eval.Wanted, a eval.Argument) (v *value.Value, isTold bool) {
	if !a.Value.HasUnknown() {
		return a.Value, true
	}
	answer := r.answers[question{w.Addr.Block(), a.Name, a.Term}]
	if answer == nil || r.lags && a.Pending {
		return a.Value, a.Pending
	}
	return filledFrom(a.Value, answer.After.Get(a.Name), schema.Resource(w.Addr.Type).Member(a.Name)), true
}

// filledFrom returns a value with each unknown part taken from what Terraform planned for it.
func filledFrom(v, planned *value.Value, described *schema.Attribute) *value.Value {
	switch {
	case !v.HasUnknown():
		return v
	case v.Kind() != planned.Kind() || v.Kind() == value.List && (described.Has(schema.Set) || len(v.Items()) != len(planned.Items())):
		return planned
	}
	return v.Map(func(i int, item *value.Value) *value.Value {
		step := v.StepTo(i)
		return filledFrom(item, planned.At(value.Path{step}), described.Into(step))
	})
}

// differencesIn returns where an object is not as one argument wants it.
func (r *replanner) differencesIn(w *eval.Wanted, a eval.Argument, wanted *value.Value, object *snapshot.Instance) []value.Path {
	described, stored, path := object.Schema().Member(a.Name), object.Before.Get(a.Name), value.Path{value.Member(a.Name)}
	paths := unmet(described, path, wanted, stored, a.IsBlocks)
	answer := r.answers[question{w.Addr.Block(), a.Name, a.Term}]
	if len(paths) == 0 || answer == nil || wanted.HasUnknown() || r.lags {
		return paths
	}
	// The provider may spell the value otherwise, or have a default for it. Its answer shows that.
	planned := answer.After.Get(a.Name)
	return slices.DeleteFunc(paths, func(at value.Path) bool {
		respelled, today := planned.At(at[1:]), stored.At(at[1:])
		if respelled.IsUnknown() || respelled == nil && today != nil {
			return false
		}
		return len(unmet(described.At(at[1:]), at, respelled, today, false)) == 0
	})
}

// unmet returns where a stored value is not as it is written. Of a block, only the arguments that are written count.
func unmet(described *schema.Attribute, path value.Path, written, stored *value.Value, isBlock bool) []value.Path {
	var out []value.Path
	isExact := described.Has(schema.Dynamic)
	switch {
	case written == nil && (described == nil || described.Has(schema.Computed)): // It is left to the provider.
	case isBlock && written.IsEmpty() && described.Has(schema.Computed):
	case written.IsScalar() && stored.IsScalar() && written.Text() == stored.Text() && !isExact:
	case isBlock && written.Kind() == value.List && stored.Kind() == value.Object && len(written.Items()) == 1:
		return unmet(described, path, written.Index(0), stored, true)
	case written.Kind() == value.Object && stored.Kind() == value.Object && !isExact:
		for _, name := range value.UnionKeys(written, stored) {
			step, inner := value.Member(name), described.Into(value.Member(name))
			isMap := !isBlock && (described == nil || described.Has(schema.Map))
			switch at := append(slices.Clone(path), step); {
			case written.Get(name) == nil && isMap && !stored.Get(name).IsEmpty():
				out = append(out, at)
			case written.Has(name):
				holdsBlocks := inner.Has(schema.Block) || inner == nil && isBlock && written.Get(name).Index(0).Kind() == value.Object
				out = append(out, unmet(inner, at, written.Get(name), stored.Get(name), holdsBlocks)...)
			}
		}
	case written.Kind() == value.List && len(written.Items()) == len(stored.Items()) && len(written.Items()) > 0 && !isExact:
		return unmetElements(described, path, written, stored, isBlock)
	default:
		equal.Compare(described, stored, written, equal.Options{AsWritten: true}, func(d equal.Difference) {
			out = append(out, slices.Concat(path, d.Path))
		})
	}
	return out
}

// unmetElements is unmet for two lists of one length.
func unmetElements(described *schema.Attribute, path value.Path, written, stored *value.Value, isBlock bool) []value.Path {
	var out []value.Path
	at := func(i int) value.Path { return append(slices.Clone(path), value.Step{Index: i}) }
	for i, item := range written.Items() {
		out = append(out, unmet(described, at(i), item, stored.Index(i), isBlock)...)
	}
	const mostComparedPairwise = 300
	if len(out) == 0 || described != nil && !described.Has(schema.Set) || len(written.Items()) > mostComparedPairwise {
		return out
	}
	free := slices.Clone(stored.Items())
	for i, item := range written.Items() {
		j := slices.IndexFunc(free, func(other *value.Value) bool { return len(unmet(described, at(i), item, other, isBlock)) == 0 })
		if j >= 0 {
			free = slices.Delete(free, j, j+1)
		}
	}
	if len(free) > 0 {
		return out
	}
	return nil
}

// changedUnasked returns what the upload changes of an object although no argument sets it:
// one was taken out, or a provider's default tags changed.
func changedUnasked(w *eval.Wanted, object *snapshot.Instance) []value.Path {
	if object.Action != snapshot.Update {
		isAsked := func(path value.Path) bool { return len(path) == 0 || isWritten(w, path[0].Name) }
		return slices.DeleteFunc(slices.Clone(object.ReplacePaths), isAsked)
	}
	var out []value.Path
	equal.Compare(object.Schema(), object.Before, object.After, equal.Options{AsWritten: true}, func(d equal.Difference) {
		if len(d.Path) == 0 || d.B.IsUnknown() || isWritten(w, d.Path[0].Name) {
			return
		}
		if original := catalog.CopyOf(object.Addr.Type, d.Path[0].Name); original != "" {
			inOriginal := append(value.Path{value.Member(original)}, d.Path[1:]...)
			if object.Before.At(inOriginal) != nil || object.After.At(inOriginal) != nil {
				return
			}
		}
		out = append(out, slices.Clone(d.Path))
	})
	return out
}

// withRecomputedUnknown leaves to the provider each attribute that it works out anew in an update, such as a copy of one that changes.
func (r *replanner) withRecomputedUnknown(w *eval.Wanted, object *snapshot.Instance, after *value.Value) *value.Value {
	if after == object.Before {
		return after
	}
	changed := group.Where(after.Keys(), func(name string) bool { return after.Get(name) != object.Before.Get(name) })
	var recomputed []string
	for _, name := range changed {
		recomputed = append(recomputed, r.evidence.recomputedWith(object.Addr.Type, name)...)
	}
	return after.Map(func(i int, v *value.Value) *value.Value {
		name := after.StepTo(i).Name
		if slices.Contains(changed, catalog.CopyOf(object.Addr.Type, name)) || slices.Contains(recomputed, name) && !isWritten(w, name) {
			return value.NotYetKnown
		}
		return v
	})
}

func isWritten(w *eval.Wanted, name string) bool {
	return slices.ContainsFunc(w.Arguments, func(a eval.Argument) bool { return a.Name == name })
}

// modelFor returns an instance of the upload that is of the same block, or nil.
func (r *replanner) modelFor(w *eval.Wanted) *snapshot.Instance {
	if b := r.upload.Snapshot.Block(w.Addr.Block()); b != nil {
		return b.Resources[0].Instances[0]
	}
	return nil
}

// newValues returns what a new object is planned to be like.
func (r *replanner) newValues(w *eval.Wanted) *value.Value {
	described, members := schema.Resource(w.Addr.Type), map[string]*value.Value{"id": value.NotYetKnown}
	for _, name := range described.Names() {
		members[name] = nil
		if described.Member(name).Has(schema.Computed) {
			members[name] = value.NotYetKnown
		}
	}
	if model := r.modelFor(w); model != nil {
		for name, v := range model.Values(model.FirstSide()).Members() {
			switch attribute := described.Member(name); {
			case attribute == nil && !v.IsEmpty():
				members[name] = value.NotYetKnown
			case !attribute.Has(schema.Computed): // It has its default.
				members[name] = v
			}
		}
	}
	for _, a := range w.Arguments {
		if v, _ := r.valueOf(w, a); v != nil || !described.Member(a.Name).Has(schema.Computed) {
			members[a.Name] = v
		}
	}
	return value.NewObject(members)
}
