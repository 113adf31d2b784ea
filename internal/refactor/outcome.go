package refactor

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/parallel"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/refactor/predict"
	"github.com/keyshift/keyshift/internal/refactor/verdict"
)

// Outcome is the plan that Terraform would make.
type Outcome struct {
	snapshot.Counts
	// Unsure counts the instances that may change in a way the upload has no evidence about. They are in none of the counts.
	Unsure    int          `json:"unsure"`
	Instances []Prediction `json:"instances"` // of the family and what depends on it, where anything happens
	// DataLost is the present addresses of the objects whose data the plan destroys, or may.
	DataLost []string            `json:"data_lost"`
	Findings []*findings.Finding `json:"findings"`
	// Severity and Sentence judge what happens to the family and what depends on it.
	Severity severity.Level `json:"severity,omitempty"`
	Sentence words.Text     `json:"sentence"`

	// Both are nil if the request has problems.
	Plan     *predict.Plan     `json:"-"`
	Analysis *predict.Analysis `json:"-"`

	judged *verdict.Verdict
}

// uploadOutcome returns the outcome of the upload itself, for a request that has no other.
func uploadOutcome(a *analysis.Analysis) *Outcome {
	return &Outcome{Counts: a.Summary.Counts, DataLost: addressesOf(a.DataLost), Findings: a.Findings}
}

func addressesOf(instances []*snapshot.Instance) []string {
	return group.Map(instances, (*snapshot.Instance).ID)
}

// verdict analyses the predicted plan, unless that has been done.
func (o *Outcome) verdict() *verdict.Verdict {
	if o.judged == nil {
		o.Analysis = o.Plan.Analyze()
		if o.Plan.Route == predict.Reordered {
			nameRemovedAsToday(o.Analysis)
		}
		o.judged = verdict.Of(o.Plan, o.Analysis, verdict.IntentOf(o.Plan.State))
	}
	return o.judged
}

// nameRemovedAsToday mends the titles of the findings after a reorder. That puts what is removed at the last index,
// and the user knows it by the one that it has today.
func nameRemovedAsToday(a *predict.Analysis) {
	today := map[string]string{}
	for _, in := range a.Snapshot.Instances {
		if origin := a.Origin(in); in.Action == snapshot.Delete && origin != nil && origin.Address != in.Address {
			today[identity.Short(in)] = identity.Short(origin)
		}
	}
	for _, f := range a.Findings {
		if f.Objects.Shift == nil {
			continue
		}
		removed := f.Objects.Shift.Edit().Removed
		known := group.Map(removed, func(name string) string { return cmp.Or(today[name], name) })
		f.Title = strings.Replace(f.Title, words.List(removed, 1), words.List(known, 1), 1)
	}
}

// judgeAll fills in the outcomes that are shown, two at a time, until the context ends. Any may be nil.
func judgeAll(ctx context.Context, outcomes ...*Outcome) error {
	for pair := range slices.Chunk(group.Where(outcomes, func(o *Outcome) bool { return o != nil }), 2) {
		if err := ctx.Err(); err != nil {
			return err
		}
		describeSideBySide(pair)
	}
	return nil
}

func describeSideBySide(outcomes []*Outcome) {
	for _, o := range outcomes {
		defer parallel.Start(o.describe)()
	}
}

func (o *Outcome) describe() {
	v := o.verdict()
	o.Instances, o.Findings = predictionsOf(o.Plan), o.Analysis.Findings
	o.DataLost, o.Severity, o.Sentence = addressesOf(v.DataLost), v.Severity(), v.Sentence()
}

// named returns a copy that has the name of each instance. It accepts nil.
func (o *Outcome) named() *Outcome {
	if o == nil {
		return nil
	}
	out := *o
	out.Instances = withNames(o.Instances)
	return &out
}

func withNames(all []Prediction) []Prediction {
	return group.Map(all, func(p Prediction) Prediction {
		p.Name = p.Called()
		return p
	})
}

// Unsure is the action of an instance that is updated, replaced or left alone: the upload cannot tell which.
const Unsure = "unsure"

// Prediction is what happens at one address.
type Prediction struct {
	Address    string   `json:"address"`
	Previous   string   `json:"previous_address,omitempty"`
	Action     string   `json:"action"`               // create, update, replace, destroy, forget, none or unsure
	Attributes []string `json:"attributes,omitempty"` // that differ
	Name       string   `json:"name,omitempty"`       // filled in by Report

	change *predict.Change
}

// Called returns the object's name. A page shows few of thousands, so it is looked up on demand.
func (p Prediction) Called() string { return identity.NameIn(p.change.Model, p.change.Values()) }

func outcomeOf(plan *predict.Plan) *Outcome {
	return &Outcome{Counts: plan.Counts, Unsure: plan.Unsure, Plan: plan}
}

func predictionsOf(plan *predict.Plan) []Prediction {
	var byHarm [harmless + 1][]Prediction
	for i := range plan.Changes {
		c := &plan.Changes[i]
		p := Prediction{Address: c.Address, Action: c.Action.String(), Attributes: c.Attributes, change: c}
		if c.Object != nil && c.Object.Address != c.Address {
			p.Previous = c.Object.Address
		}
		if c.Unsure {
			p.Action = Unsure
		}
		if c.Unsure || c.Action != snapshot.NoOp || p.Previous != "" {
			byHarm[placeInList(c)] = append(byHarm[placeInList(c)], p)
		}
	}
	return slices.Concat(byHarm[:]...)
}

const harmless = snapshot.NoOp

// placeInList orders changes as actions are ordered, the most destructive first. What is unsure comes after the replacements.
func placeInList(c *predict.Change) snapshot.Action {
	switch {
	case c.Unsure:
		return snapshot.Unrecognized
	case c.Action == snapshot.ReplaceCreateFirst:
		return snapshot.Replace
	default:
		return c.Action
	}
}
