package predict

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/eval"
	"github.com/keyshift/keyshift/internal/engine/moved"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/refactor/desired"
	"github.com/keyshift/keyshift/internal/refactor/family"
)

// replanner is the planner for other sources than the upload's.
type replanner struct {
	*Baseline
	objects map[string]*snapshot.Instance // the existing objects, by where the moves leave them
	places  []addr.Instance               // the same, by Instance.Seq
	names   map[*snapshot.Instance]string
	made    []*replanned
	taken   []bool // by Instance.Seq: the instance has its part in the prediction

	tallied     map[string]tally
	talliedUpTo int // how many of made are in it
}

// replanned is an instance of the predicted snapshot.
type replanned struct {
	in     *snapshot.Instance
	origin *snapshot.Instance // as in Analysis.Origin; nil for one that the upload has nothing like
	Verdict
}

// Replan predicts the plan for other sources, after some moves. Each move goes on from where the upload's own and the earlier ones end.
// The error is a *Failure.
func (b *Baseline) Replan(tree *code.Tree, moves []moved.Move) (*Plan, error) {
	r := b.newReplanner()
	r.move(moves)
	described := eval.Describe(tree, len(b.upload.Snapshot.Instances), r)
	if err := b.firstNewFailure(tree, described); err != nil {
		return nil, err
	}
	if !slices.Equal(slices.Sorted(maps.Keys(described.Missing)), slices.Sorted(maps.Keys(b.described.Missing))) {
		return nil, &Failure{Err: errMissingCalls, Steps: described.Steps}
	}
	r.addTheRest(described)
	p := r.plan(tree)
	p.Steps = described.Steps
	for _, call := range slices.Sorted(maps.Keys(described.Missing)) {
		if described.Missing[call] != b.described.Missing[call] {
			p.Unseen = append(p.Unseen, call)
		}
	}
	return p, nil
}

// CheckFirstPlan returns a *Failure if other sources cannot be planned from an empty state, although the upload's can.
// That finds keys which are known only because their objects exist already.
func (b *Baseline) CheckFirstPlan(tree *code.Tree) error {
	unknownKeys := func(t *code.Tree) []eval.Failure {
		all := eval.Describe(t, len(b.upload.Snapshot.Instances), b.newReplanner()).Failures
		return group.Where(all, func(f eval.Failure) bool { return errors.Is(f.Err, eval.ErrUnknownKeys) })
	}
	failures := unknownKeys(tree)
	if len(failures) == 0 || len(failures) <= len(unknownKeys(b.upload.Snapshot.Sources)) {
		return nil
	}
	return &Failure{At: code.LocationOf(failures[0].At), Err: errKeysAfterApply}
}

var errKeysAfterApply = errors.New("its keys come from objects that must exist first, so Terraform would refuse to plan a new one")

func (b *Baseline) newReplanner() *replanner {
	all := b.upload.Snapshot.Instances
	return &replanner{
		Baseline: b, objects: map[string]*snapshot.Instance{}, names: map[*snapshot.Instance]string{},
		places: group.Map(all, func(in *snapshot.Instance) addr.Instance { return in.Addr }), taken: make([]bool, len(all)),
	}
}

// move puts each existing object where some moves leave it.
func (r *replanner) move(moves []moved.Move) {
	table := moved.TableOf(moves)
	for _, in := range r.upload.Snapshot.Instances {
		if in.Managed() && in.Exists(snapshot.Before) {
			r.places[in.Seq] = table.Follow(in.Addr)
			r.objects[snapshot.IDOf(r.places[in.Seq].String(), in.Deposed)] = in
		}
	}
}

// firstNewFailure passes over what fails in the upload's sources too. Terraform planned those, so the fault is the evaluator's.
func (b *Baseline) firstNewFailure(tree *code.Tree, described *eval.Description) error {
	known := group.Map(b.described.Failures, func(f eval.Failure) string { return b.upload.Snapshot.Sources.Quote(f.At) })
	for _, f := range described.Failures {
		if !slices.Contains(known, tree.Quote(f.At)) {
			return &Failure{code.LocationOf(f.At), f.Err, described.Steps}
		}
	}
	return nil
}

func (r *replanner) Keys(address string, repetition eval.Term) ([]addr.Key, bool) {
	keys, known := r.keys[question{block: withoutKeys(address), term: repetition}]
	return keys, known
}

func (r *replanner) Name(in *snapshot.Instance) string {
	if name, known := r.names[in]; known {
		return name
	}
	return nameInUpload(in)
}

func (r *replanner) Plan(w *eval.Wanted) *snapshot.Instance {
	if w.Addr.Mode != addr.Managed {
		return r.read(w)
	}
	address := w.Addr.String()
	object, planned := r.objects[address], r.upload.Snapshot.Instance(address)
	if object == nil && planned != nil && !planned.Exists(snapshot.Before) && r.asksTheSame(w, planned) {
		object = planned
	}
	var m *replanned
	switch {
	case object == nil:
		m = r.add(w.Addr, nil, Verdict{Action: snapshot.Create})
		m.in.After, m.origin = r.newValues(w), r.modelFor(w)
		r.names[m.in] = "new " + address
	case r.asksTheSame(w, object) && (object.Planned || !object.Tainted && !r.lags): // A state does not say what happens to those.
		m = r.addAsPlanned(w.Addr, object)
		r.names[m.in] = nameInUpload(object)
	default:
		m = r.change(w, object)
		r.names[m.in] = "new " + address
		if m.Keeps() {
			r.names[m.in] = keptName(object)
		}
	}
	if m.Unsure { // So is all that reads from it.
		return &snapshot.Instance{Addr: w.Addr, Address: "unsure " + address, Action: snapshot.Create}
	}
	return m.in
}

func (r *replanner) asksTheSame(w *eval.Wanted, in *snapshot.Instance) bool {
	planned := r.wanted[in.Seq]
	isSame := func(a, b eval.Argument) bool { return a.Name == b.Name && a.Term == b.Term }
	return planned != nil && planned.Triggered == w.Triggered && slices.EqualFunc(planned.Arguments, w.Arguments, isSame)
}

// add makes an instance, as yet without its values afterwards. object is nil for a new one.
func (r *replanner) add(at addr.Instance, object *snapshot.Instance, v Verdict) *replanned {
	in := &snapshot.Instance{Addr: at, Action: v.Action, Planned: true}
	if v.Unsure {
		in.Action = snapshot.Update
	}
	if object != nil {
		r.taken[object.Seq] = true
		in.Provider, in.Deposed, in.Tainted, in.DependsOn = object.Provider, object.Deposed, object.Tainted, object.DependsOn
		in.Before, in.Previous, in.Importing, in.ImportID = object.Before, object.Previous, object.Importing, object.ImportID
		if at.String() != object.Address && !object.Importing {
			in.Previous = cmp.Or(object.Previous, &object.Addr)
		}
	}
	m := &replanned{in, object, v}
	r.made = append(r.made, m)
	return m
}

func (r *replanner) addAsPlanned(at addr.Instance, planned *snapshot.Instance) *replanned {
	m := r.add(at, planned, asPlanned(planned))
	m.in.After, m.in.Reason, m.in.ReplacePaths = planned.After, planned.Reason, planned.ReplacePaths
	return m
}

// addTheRest deals with what the sources do not describe: objects that go, leftovers, and all in a module whose code is missing.
func (r *replanner) addTheRest(described *eval.Description) {
	for _, in := range r.upload.Snapshot.Instances {
		at, call := r.places[in.Seq], r.missingCallAround(in)
		switch {
		case r.taken[in.Seq]:
		case call != "" && in.Stays() && in.Managed() && described.Missing[call] != r.described.Missing[call]:
			r.add(at, in, Verdict{Object: in, Action: snapshot.NoOp, Unsure: true}).in.After = in.After
		case call != "" || !in.Exists(snapshot.After):
			r.addAsPlanned(at, in)
		case in.Managed() && in.Exists(snapshot.Before):
			m := r.add(at, in, Verdict{Object: in, Action: snapshot.Delete})
			m.in.Reason = whyDeleted(m.in, described)
		}
	}
}

// whyDeleted returns the reason that Terraform gives for an object that the sources no longer describe.
func whyDeleted(in *snapshot.Instance, described *eval.Description) string {
	switch {
	case in.Deposed != "":
		return ""
	case !described.Modules[in.Addr.Module.String()]:
		return "delete_because_no_module"
	case in.Addr.Key.IsIndex():
		return "delete_because_count_index"
	case in.Addr.Key.IsName():
		return "delete_because_each_key"
	default:
		return "delete_because_no_resource_config"
	}
}

// missingCallAround returns the address of the call that leads to an instance and has no code, or "".
func (r *replanner) missingCallAround(in *snapshot.Instance) string {
	for depth := 0; len(r.described.Missing) > 0 && depth < len(in.Addr.Module); depth++ {
		call := addr.Join(in.Addr.Module[:depth].String(), "module."+in.Addr.Module[depth].Name)
		if _, isMissing := r.described.Missing[call]; isMissing {
			return call
		}
	}
	return ""
}

// plan lists as changes all instances of each block in which anything is other than in the upload.
func (r *replanner) plan(tree *code.Tree) *Plan {
	upload := r.upload.Snapshot
	s := snapshotLike(upload, tree.Root.Config(upload.Config), group.Map(r.made, func(m *replanned) *snapshot.Instance { return m.in }))
	s.Sources, s.Hidden = tree, upload.Hidden
	slices.SortFunc(r.made, func(a, b *replanned) int { return a.in.Seq - b.in.Seq })
	differs := map[string]bool{} // by block
	for _, m := range r.made {
		if !m.asPlanned || m.in.Address != m.origin.Address {
			differs[m.in.Resource.Block.Address] = true
		}
	}
	for _, in := range upload.Instances {
		if !r.taken[in.Seq] {
			differs[in.Resource.Block.Address] = true
		}
	}
	p := &Plan{State: &desired.State{Family: family.None(r.upload)}, Route: WithMoved, Snapshot: s}
	for _, m := range r.made {
		p.origins = append(p.origins, m.origin)
		switch {
		case !m.in.Managed():
		case differs[m.in.Resource.Block.Address]:
			p.add(Change{Address: m.in.Address, Model: m.in, Verdict: m.Verdict, isPredicted: true})
		default:
			p.Count(m.Action)
		}
	}
	return p
}

// DoubtUnchanged makes every object unsure that a plan from sources leaves alone.
// That is for a change that reaches them in a way that the sources do not show.
func (p *Plan) DoubtUnchanged() {
	p.Changes = slices.DeleteFunc(p.Changes, func(c Change) bool { return c.Model.Action == snapshot.NoOp })
	for _, in := range p.Snapshot.Instances {
		if in.Managed() && in.Action == snapshot.NoOp {
			v := Verdict{Object: p.origins[in.Seq], Action: snapshot.NoOp, Unsure: true}
			p.add(Change{Address: in.Address, Model: in, Verdict: v, isPredicted: true})
		}
	}
}
