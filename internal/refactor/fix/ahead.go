package fix

import (
	"slices"

	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/engine/moved"
	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/refactor/predict"
	"github.com/keyshift/keyshift/internal/refactor/rewrite"
)

// Next is a change that has not been made yet.
type Next struct {
	Apply func(*code.Tree) (*code.Tree, error)
	// Predicted is its plan under the upload's own code.
	Predicted *analysis.Analysis
}

// probe is a draft with the next change made. Its findings are the ones to cure, but the patch is written from the upload,
// so nothing of that change gets into it.
type probe struct {
	*trial
	apply func(*code.Tree) (*code.Tree, error)
	// ceilings holds the plan of each workspace before anything was done for the next change. None may do more.
	ceilings []*predict.Plan
}

var errChangesNow = &rewrite.Refusal{Reason: "Every key or pin that would cure it changes some objects at once, before that edit is made."}

// IsUntried reports whether a finding of a next change is an accident that the search has not failed on already.
func (r *Result) IsUntried(f *findings.Finding) bool {
	isTried := func(left *findings.Finding) bool {
		return left.Kind == f.Kind && slices.Equal(subjectOf(left), subjectOf(f))
	}
	return f.IsAccident() && !slices.ContainsFunc(r.draft.main().findings(), isTried)
}

// Ahead returns the patch that goes on from this one, and also cures the findings of a next change.
// What it adds changes no object now: it only moves addresses.
func (r *Result) Ahead(next Next) (*Result, error) {
	s, d := newSearch(r.draft.trials), *r.draft
	p := &probe{trial: newTrial(Upload{Analysis: next.Predicted}), apply: next.Apply}
	for _, t := range d.trials {
		ceiling := t.plan
		if ceiling == nil {
			var err error
			if ceiling, err = t.baseline.Replan(t.tree, nil); err != nil {
				return nil, err
			}
		}
		p.ceilings = append(p.ceilings, ceiling)
	}
	d.ahead = p
	if d.main().plan != nil {
		var err error
		if d.ahead, err = s.follow(p, d.main(), d.main().moves); err != nil {
			return nil, err
		}
	}
	cured, reasons := s.cureAll(&d, r.IsUntried)
	out := cured.result()
	out.Remaining = slices.Clone(r.Remaining)
	for _, f := range cured.subject().findings() {
		if why := reasons[f.Title]; why != nil {
			left := Remaining{Kind: f.Kind, Severity: f.Severity, Title: "After that edit: " + f.Clause()}
			out.Remaining = append(out.Remaining, left.because(why))
		}
	}
	return out, nil
}

// follow returns a probe for the sources that the upload has in a draft, with more moves.
func (s *search) follow(p *probe, main *trial, moves []moved.Move) (*probe, error) {
	tree, err := p.apply(main.tree)
	if err != nil {
		return nil, &rewrite.Refusal{Reason: err.Error()}
	}
	next := *p
	next.trial, err = s.with(p.trial, tree, moves)
	return &next, err
}

// checkCeilings returns an error if what was added for the next change would change any object now.
func (d *draft) checkCeilings() error {
	for i, t := range d.trials {
		now, most := t.plan, d.ahead.ceilings[i]
		if now != nil && (now.Add > most.Add || now.Change > most.Change || now.Destroy > most.Destroy || now.Unsure > most.Unsure) {
			return inWorkspace(d, i, errChangesNow)
		}
	}
	return nil
}
