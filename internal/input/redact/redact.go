// Package redact replaces the secrets of a snapshot with numbered placeholders.
//
// Equal secrets get equal numbers, so a reader still sees what changed, and
// numbers are given in order of appearance, so nothing can be guessed from one.
// docs/security.md says what is and is not caught.
package redact

import (
	"slices"

	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

type redactor struct {
	snap   *snapshot.Snapshot
	marks  *snapshot.Marks
	masks  map[*snapshot.Instance][]*value.Value
	known  *known
	strict bool // free text is hidden whole
	found  bool // there is something to hide
	effort effort

	maybeNames map[string]origin // secrets that may turn out to be the names of objects
	published  map[string]bool   // values that are marked, and that anyone may read

	numbers map[string]int // of each secret
	taken   map[int]bool   // numbers that the upload already uses
	last    int
	shown   map[int]bool // the placeholders that are in the result

	// Memos. Equal strings are one *value.Value, so each is examined once.
	read     map[*value.Value]bool
	readKeys map[*string]bool // by the first of an object's shared keys
	scrubbed map[*value.Value]*value.Value
	keys     map[string]string
	classes  map[string]nameClass
	purposes map[string]purpose
	layouts  map[string]bool // the id and attribute names of each instance
}

// Apply redacts a snapshot in place, before it is indexed, and sets its count
// of hidden values. Placeholders that are already there are kept.
func Apply(s *snapshot.Snapshot, marks *snapshot.Marks, strict bool) {
	r := newRedactor(s, marks)
	r.strict, r.found = strict, strict
	instances := slices.Concat(s.Instances, s.Drift, s.Deferred)
	r.learn(instances)
	secretCode := r.learnSources()
	r.settleNames(instances)
	for _, in := range instances {
		// Another state's outputs carry no marks, so any of them may be a secret.
		// Most are ids, so their copies are left alone.
		if in.Addr.Type == "terraform_remote_state" {
			r.found = true
			hidden := map[string]*value.Value{"outputs": value.True, "defaults": value.True, "config": value.True}
			r.masks[in] = append(r.masks[in], value.NewObject(hidden))
		}
	}
	if r.found {
		r.hideInPlan(instances)
	}
	if s.Sources != nil {
		s.Sources = r.sources(secretCode)
	}
	s.Hidden = len(r.shown)
}

func (r *redactor) hideInPlan(instances []*snapshot.Instance) {
	for _, in := range instances {
		r.instance(in)
	}
	for _, output := range r.snap.Outputs {
		r.output(output)
	}
	if r.strict {
		r.hideCheckMessages()
	}
	eachText(r.snap, instances, func(text string, isKey bool) string {
		if isKey {
			return r.key(text)
		}
		return r.text(text, false)
	})
}

func (r *redactor) instance(in *snapshot.Instance) {
	masks, same := r.masks[in], in.Before == in.After
	// The attribute names of a resource are no secret.
	if slices.Contains(masks, value.True) && len(in.Before.Keys())+len(in.After.Keys()) > 0 {
		all := map[string]*value.Value{}
		for _, name := range value.UnionKeys(in.Before, in.After) {
			all[name] = value.True
		}
		masks = []*value.Value{value.NewObject(all)}
	}
	in.Before = r.redacted(in.Before, masks)
	if same {
		in.After = in.Before
	} else {
		in.After = r.redacted(in.After, masks)
	}
	for i, path := range in.ReplacePaths {
		for j := range path {
			if j > 0 && (in.Before.At(path[:j]).IsHidden() || in.After.At(path[:j]).IsHidden()) {
				in.ReplacePaths[i] = path[:j] // The keys of a hidden map are hidden too.
				break
			}
			path[j].Name = r.key(path[j].Name)
		}
	}
}

func (r *redactor) output(o *snapshot.Output) {
	var masks []*value.Value
	if r.marks.Outputs[o.Name] {
		masks = append(masks, value.MaskFor(value.Path{value.Member(o.Name)}))
	}
	for _, side := range []**value.Value{&o.Before, &o.After} {
		*side = r.redacted(value.NewObject(map[string]*value.Value{o.Name: *side}), masks).Items()[0]
	}
}

func (r *redactor) class(name string) nameClass {
	c, ok := r.classes[name]
	if !ok {
		c = classify(name)
		r.classes[name] = c
	}
	return c
}

func newRedactor(s *snapshot.Snapshot, marks *snapshot.Marks) *redactor {
	return &redactor{
		snap: s, marks: marks, known: newKnown(), masks: map[*snapshot.Instance][]*value.Value{},
		maybeNames: map[string]origin{}, published: map[string]bool{},
		numbers: map[string]int{}, taken: map[int]bool{}, shown: map[int]bool{},
		read: map[*value.Value]bool{}, readKeys: map[*string]bool{}, scrubbed: map[*value.Value]*value.Value{},
		keys: map[string]string{}, classes: map[string]nameClass{}, purposes: map[string]purpose{},
	}
}
