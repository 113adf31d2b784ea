// Package redact replaces the secrets of a snapshot with numbered placeholders.
//
// Equal secrets get equal numbers, so a reader still sees what changed, and
// numbers are given in order of appearance, so nothing can be guessed from one.
// docs/security.md says what is and is not caught.
package redact

import (
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/addr"
	"github.com/keyshift/keyshift/internal/snapshot"
	"github.com/keyshift/keyshift/internal/value"
)

type redactor struct {
	snap  *snapshot.Snapshot
	marks *snapshot.Marks
	masks map[*snapshot.Instance][]*value.Value
	known *known
	found bool // there is something to hide

	numbers map[string]int // of each secret
	highest int
	shown   map[int]bool // the placeholders that are in the result

	// Memos. Equal strings are one *value.Value, so each is examined once.
	read     map[*value.Value]bool
	scrubbed map[*value.Value]*value.Value
	keys     map[string]string
	classes  map[string]nameClass
	layouts  map[string]bool // the id and attribute names of each instance
}

// Apply redacts a snapshot in place, before it is indexed, and sets its count
// of hidden values. Placeholders that are already there are kept.
func Apply(s *snapshot.Snapshot, marks *snapshot.Marks) {
	r := &redactor{
		snap: s, marks: marks, known: newKnown(), masks: map[*snapshot.Instance][]*value.Value{},
		numbers: map[string]int{}, shown: map[int]bool{}, read: map[*value.Value]bool{},
		scrubbed: map[*value.Value]*value.Value{}, keys: map[string]string{}, classes: map[string]nameClass{},
	}
	instances := slices.Concat(s.Instances, s.Drift, s.Deferred)
	r.learn(instances)
	for _, in := range instances {
		// Another state's outputs carry no marks, so any of them may be a secret.
		// Most are ids, so their copies are left alone.
		if in.Addr.Type == "terraform_remote_state" {
			r.found = true
			r.masks[in] = append(r.masks[in], value.NewObject(map[string]*value.Value{"outputs": value.True, "defaults": value.True, "config": value.True}))
		}
	}
	if !r.found && r.highest == 0 {
		return
	}
	for _, in := range instances {
		r.instance(in)
	}
	for _, output := range s.Outputs {
		r.output(output)
	}
	for i := range s.Checks {
		check := &s.Checks[i]
		check.Address = r.key(check.Address)
		for j, problem := range check.Problems {
			check.Problems[j] = r.text(problem, false)
		}
	}
	r.eachKey(s.Invocations)
	r.config(s.Config)
	s.Hidden = len(r.shown)
}

func (r *redactor) instance(in *snapshot.Instance) {
	masks, same := r.masks[in], in.Before == in.After
	if slices.Contains(masks, value.True) { // The attribute names of a resource are no secret.
		all := map[string]*value.Value{}
		for _, name := range value.UnionKeys(in.Before, in.After) {
			all[name] = value.True
		}
		masks = []*value.Value{value.NewObject(all)}
	}
	if in.Before = r.value(in.Before, masks); same {
		in.After = in.Before
	} else {
		in.After = r.value(in.After, masks)
	}
	in.ImportID = r.text(in.ImportID, false)
	r.address(&in.Addr)
	if in.Previous != nil {
		r.address(in.Previous)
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
		*side = r.value(value.NewObject(map[string]*value.Value{o.Name: *side}), masks).Items()[0]
	}
}

func (r *redactor) address(a *addr.Instance) {
	scrub := func(k addr.Key) addr.Key {
		if k.IsName() {
			return addr.Name(r.key(k.Text()))
		}
		return k
	}
	a.Key = scrub(a.Key)
	for i := range a.Module {
		a.Module[i].Key = scrub(a.Module[i].Key)
	}
}

// config scrubs references, which can hold literal keys.
func (r *redactor) config(m *snapshot.ModuleConfig) {
	if m == nil {
		return
	}
	block := func(c *snapshot.ResourceConfig) {
		for _, refs := range c.Arguments {
			r.eachKey(refs)
		}
		r.eachKey(c.Count)
		r.eachKey(c.ForEach)
		r.eachKey(c.DependsOn)
	}
	for _, c := range m.Resources {
		block(c)
	}
	for _, refs := range m.Outputs {
		r.eachKey(refs)
	}
	for _, call := range m.Calls {
		block(&call.ResourceConfig)
		r.config(call.Module)
	}
}

func (r *redactor) eachKey(addresses []string) {
	for i, address := range addresses {
		if start := strings.Index(address, `["`); start >= 0 {
			addresses[i] = address[:start] + r.key(address[start:])
		}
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
