package predict

import (
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/engine/eval"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// Baseline is what an upload's own sources ask for, beside what Terraform made of that.
// Other sources are predicted from it: where they ask for the same, Terraform's answer stands.
// It is not safe for concurrent use.
type Baseline struct {
	upload    *analysis.Analysis
	evidence  *evidence
	described *eval.Description
	wanted    []*eval.Wanted // by Instance.Seq; nil for what the sources do not describe
	// answers holds an instance for which an argument was evaluated. One that stays is preferred.
	answers  map[question]*snapshot.Instance
	readings map[string]*snapshot.Instance // the data sources, by signature
	keys     map[question][]addr.Key
	lags     bool            // the upload is no answer to its sources; see LagsBehind
	changing map[string]bool // the resources and module calls in which the upload changes anything
}

// question is one argument of a block, or its count or for_each, with one value.
type question struct {
	block, argument string
	term            eval.Term
}

// NewBaseline evaluates the sources of an upload, which must have some.
func NewBaseline(a *analysis.Analysis) *Baseline {
	s := a.Snapshot
	b := &Baseline{
		upload:   a,
		evidence: newEvidence(s),
		wanted:   make([]*eval.Wanted, len(s.Instances)),
		answers:  map[question]*snapshot.Instance{},
		readings: map[string]*snapshot.Instance{},
		keys:     map[question][]addr.Key{},
		lags:     LagsBehind(a),
		changing: map[string]bool{},
	}
	for _, res := range s.Resources {
		if slices.ContainsFunc(res.Instances, func(in *snapshot.Instance) bool { return in.Managed() && in.Action != snapshot.NoOp }) {
			for _, address := range around(res.Instances[0].Addr) {
				b.changing[address] = true
			}
		}
	}
	b.described = eval.Describe(s.Sources, len(s.Instances), recorder{b})
	return b
}

// recorder is the planner that answers from the upload.
type recorder struct{ *Baseline }

func (r recorder) Plan(w *eval.Wanted) *snapshot.Instance {
	in := r.upload.Snapshot.Instance(w.Addr.String())
	if in == nil || !in.Exists(snapshot.After) {
		return unreadSource(w)
	}
	r.wanted[in.Seq] = w
	if !in.Managed() {
		r.readings[signature(w)] = in
		return in
	}
	for _, a := range w.Arguments {
		q := question{w.Addr.Block(), a.Name, a.Term}
		isHeeded := !in.Exists(snapshot.Before) || !code.Ignores(w.Block, a.Name)
		if known := r.answers[q]; isHeeded && (known == nil || in.Stays() && !known.Stays()) {
			r.answers[q] = in
		}
	}
	return in
}

func (r recorder) Name(in *snapshot.Instance) string { return nameInUpload(in) }

func nameInUpload(in *snapshot.Instance) string {
	if in.Stays() {
		return keptName(in)
	}
	return "made " + in.Address
}

func keptName(object *snapshot.Instance) string { return "kept " + object.Address }

// unreadSource stands for a data source of which the upload has no values. Its address says what it is asked.
func unreadSource(w *eval.Wanted) *snapshot.Instance {
	if w.Addr.Mode == addr.Managed {
		return nil
	}
	return &snapshot.Instance{Addr: w.Addr, Address: signature(w), Action: snapshot.Read}
}

// signature is equal for the instances of a block that have equal arguments.
func signature(w *eval.Wanted) string {
	text := []byte(w.Addr.Block())
	for _, a := range w.Arguments {
		text = append(text, a.Term[:]...)
	}
	return string(text)
}

func (r recorder) Keys(address string, repetition eval.Term) ([]addr.Key, bool) {
	var keys []addr.Key
	if call, err := addr.ParseModule(address); err == nil {
		for _, res := range r.upload.Snapshot.Resources {
			at := res.Addr.Module
			isInside := len(at) >= len(call) && at.Shared(call) >= len(call)-1 && at[len(call)-1].Name == call[len(call)-1].Name
			if isInside && slices.ContainsFunc(res.Instances, isDeclared) {
				keys = append(keys, at[len(call)-1].Key)
			}
		}
	} else if res := r.upload.Snapshot.Resource(address); res != nil {
		keys = group.Map(group.Where(res.Instances, isDeclared), func(in *snapshot.Instance) addr.Key { return in.Addr.Key })
	}
	keys = group.Unique(keys)
	r.keys[question{block: withoutKeys(address), term: repetition}] = keys
	return keys, true
}

func isDeclared(in *snapshot.Instance) bool { return in.Deposed == "" && in.Exists(snapshot.After) }

// withoutKeys spells a resource or module call as the configuration names it.
func withoutKeys(address string) string {
	if call, err := addr.ParseModule(address); err == nil {
		return call.Call()
	}
	at, _ := addr.ParseInstance(address) // It is spelled from parsed parts.
	return at.Block()
}
