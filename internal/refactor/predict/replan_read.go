package predict

import (
	"slices"

	"github.com/keyshift/keyshift/internal/engine/eval"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/schema"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// read predicts a data source. It has the values of one that the upload asks the same,
// unless its reading is put off in just one of the two.
func (r *replanner) read(w *eval.Wanted) *snapshot.Instance {
	if w.Addr.Mode == addr.Ephemeral {
		return unreadSource(w)
	}
	same := r.readings[signature(w)]
	waits, mayWait := r.waits(w)
	if same != nil && !mayWait && waits == r.waitsInUpload(same) {
		in := *same
		in.Addr = w.Addr
		r.made = append(r.made, &replanned{&in, same, asPlanned(same)})
		return same
	}
	m := r.add(w.Addr, nil, Verdict{Action: snapshot.Read})
	m.in.After, m.origin = unreadValues(w, same), r.modelFor(w)
	if !waits {
		return unreadSource(w)
	}
	if same != nil && same.Action == snapshot.Read { // Terraform has put it off for a reason of its own.
		m.in.After = same.After
		return same
	}
	m.in.Reason = "read_because_dependency_pending"
	r.names[m.in] = "put off " + w.Addr.String()
	return m.in
}

// unreadValues returns a data source's arguments, and all else as unknown. like may be nil.
func unreadValues(w *eval.Wanted, like *snapshot.Instance) *value.Value {
	members := map[string]*value.Value{"id": value.NotYetKnown}
	names := schema.Source(w.Addr.Type).Names()
	if like != nil {
		names = slices.Concat(names, like.After.Keys())
	}
	for _, name := range names {
		members[name] = value.NotYetKnown
	}
	for _, a := range w.Arguments {
		if a.Value != nil {
			members[a.Name] = a.Value
		}
	}
	return value.NewObject(members)
}

func isPending(a eval.Argument) bool { return a.Pending }

// waits reports whether Terraform puts a reading off until apply, or else whether that turns on an unsure instance.
func (r *replanner) waits(w *eval.Wanted) (waits, mayWait bool) {
	if slices.ContainsFunc(w.Arguments, isPending) {
		return true, false
	}
	for _, address := range w.Awaits {
		t := r.tallies()[address]
		if t.changes || t.existing > 0 {
			return true, false
		}
		mayWait = mayWait || t.isUnsure
	}
	return false, mayWait
}

// waitsInUpload is waits for a data source of the upload.
func (b *Baseline) waitsInUpload(in *snapshot.Instance) bool {
	w := b.wanted[in.Seq]
	isChanging := func(address string) bool { return b.changing[address] }
	return slices.ContainsFunc(w.Arguments, isPending) || slices.ContainsFunc(w.Awaits, isChanging)
}

// tally is what has been predicted so far in a resource or module call.
type tally struct {
	existing          int // objects that no instance has taken, and so are destroyed
	changes, isUnsure bool
}

// tallies returns the tally of each resource and module call, by its address. Few configurations need it, so it is made on demand.
func (r *replanner) tallies() map[string]tally {
	update := func(at addr.Instance, change func(*tally)) {
		for _, address := range around(at) {
			t := r.tallied[address]
			change(&t)
			r.tallied[address] = t
		}
	}
	if r.tallied == nil {
		r.tallied = map[string]tally{}
		for _, in := range r.objects {
			if call := r.missingCallAround(in); call == "" || in.Action != snapshot.NoOp {
				update(r.places[in.Seq], func(t *tally) { t.existing++ })
			}
		}
	}
	for _, m := range r.made[r.talliedUpTo:] {
		if !m.in.Managed() {
			continue
		}
		update(m.in.Addr, func(t *tally) {
			t.changes, t.isUnsure = t.changes || m.Action != snapshot.NoOp, t.isUnsure || m.Unsure
			if m.in.Exists(snapshot.Before) {
				t.existing--
			}
		})
	}
	r.talliedUpTo = len(r.made)
	return r.tallied
}

// around returns the address of an instance's resource, and those of the module calls that lead to it.
func around(at addr.Instance) []string {
	all := []string{at.Resource.String()}
	for depth, step := range at.Module {
		all = append(all, addr.Join(at.Module[:depth].String(), "module."+step.Name))
	}
	return all
}
