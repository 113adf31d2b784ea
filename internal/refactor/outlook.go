package refactor

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/keyshift/keyshift/internal/base/fault"
	"github.com/keyshift/keyshift/internal/base/footprint"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/engine/moved"
	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/refactor/fix"
	"github.com/keyshift/keyshift/internal/refactor/predict"
	"github.com/keyshift/keyshift/internal/refactor/whatif"
)

// Outlook predicts what further changes to the inputs of one upload would do. It does no work until it is asked.
// It is safe for concurrent use: the predictions take turns, so one upload never keeps more than one of them in memory.
type Outlook struct {
	upload *analysis.Analysis
	turn   turn

	// Inputs returns what can be changed. The error says why nothing can be predicted for this upload.
	Inputs func() (*whatif.Inputs, error)
	// Hazards returns the ordinary next edits that would raise a danger.
	Hazards func() Hazards

	// What these two return is used only with the turn.
	baseline func() *predict.Baseline
	ownFix   func() (*Fix, error)
}

// ownFix is a key of the ledger.
type ownFix struct{}

// OutlookOf returns the outlook of any upload.
func OutlookOf(a *analysis.Analysis) *Outlook { return WeighedOutlookOf(a, nil) }

// WeighedOutlookOf is OutlookOf with a ledger, which learns what the outlook remembers.
func WeighedOutlookOf(a *analysis.Analysis, ledger *footprint.Ledger) *Outlook {
	o := &Outlook{upload: a, turn: newTurn()}
	o.Inputs, o.Hazards = sync.OnceValues(o.findInputs), sync.OnceValue(o.findHazards)
	o.baseline = footprint.Once(ledger, func() *predict.Baseline { return predict.NewBaseline(a) })
	o.ownFix = sync.OnceValues(func() (*Fix, error) {
		f, err := FixAll(fix.Upload{Analysis: a})
		ledger.Hold(ownFix{}, f)
		return f, err
	})
	return o
}

func (o *Outlook) findInputs() (*whatif.Inputs, error) {
	err := predict.CheckSources(o.upload, "This "+string(o.upload.Snapshot.Kind), "no change can be predicted")
	if err != nil && !predict.LagsBehind(o.upload) {
		return nil, err
	}
	if o.upload.IsIncomplete() {
		return nil, fault.New(fault.Invalid,
			"This plan is incomplete, so no change can be predicted from it. Make a full plan, without `-target`.")
	}
	return whatif.InputsOf(o.upload.Snapshot.Sources), nil
}

// Read reads some NAME=VALUE. The error is the user's.
func (o *Outlook) Read(flags []string) (whatif.Change, error) {
	inputs, err := o.Inputs()
	if err != nil {
		return nil, err
	}
	return inputs.Read(flags)
}

// OwnFix is FixAll for the upload alone. It is searched for once, so it must not be changed.
func (o *Outlook) OwnFix(ctx context.Context) (*Fix, error) {
	release, err := o.turn.take(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	return o.ownFix()
}

// WhatIf predicts the plan for a change under today's code. It fails if Terraform would, or if the plan cannot be told.
func (o *Outlook) WhatIf(ctx context.Context, change whatif.Change) (*Forecast, error) {
	release, err := o.turn.take(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	return o.forecast(change, o.upload.Snapshot.Sources, nil)
}

// Fixed predicts the same change with a patch: the upload's own fix, and whatever else the change needs.
// Without anything to patch, the plan is today's. If the patched code would refuse the change, the error says so.
func (o *Outlook) Fixed(ctx context.Context, today *Forecast) (*Forecast, error) {
	release, err := o.turn.take(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	own, err := o.ownFix()
	if err != nil {
		return nil, err
	}
	patched, err := o.withPatch(today, own)
	if err != nil || !slices.ContainsFunc(patched.Findings, own.IsUntried) {
		return patched, err
	}
	further, err := own.ahead(today)
	if err != nil {
		return nil, err
	}
	if len(further.Steps) == len(own.Steps) {
		patched.Fix = further // It says why.
		return patched, nil
	}
	return o.withPatch(today, further)
}

// Predict answers the API and the command: the plan for some NAME=VALUE.
// Its findings keep their general remedies, since the proved one for a change not yet made is the patch.
func (o *Outlook) Predict(ctx context.Context, flags []string, isFixed bool) (*Forecast, error) {
	change, err := o.Read(flags)
	if err != nil {
		return nil, err
	}
	f, err := o.WhatIf(ctx, change)
	if err != nil || !isFixed {
		return f, err
	}
	return o.Fixed(ctx, f)
}

// Provide extends a fix of the upload, so that it also provides for some NAME=VALUE. Without any it returns the fix.
func (o *Outlook) Provide(ctx context.Context, f *Fix, flags []string) (*Fix, error) {
	if len(flags) == 0 {
		return f, nil
	}
	change, err := o.Read(flags)
	if err != nil {
		return nil, err
	}
	next, err := o.WhatIf(ctx, change)
	if err != nil {
		return nil, err
	}
	return f.ahead(next)
}

func (o *Outlook) withPatch(today *Forecast, f *Fix) (*Forecast, error) {
	patched := *today
	if !f.IsEmpty() {
		predicted, err := o.forecast(today.Change, f.Workspaces[0].Patched, f.Workspaces[0].Moves)
		if err != nil {
			return nil, err
		}
		patched = *predicted
	}
	patched.Fix = f
	return &patched, nil
}

// refused is the user's error for a change that has no plan, with the work that it took to find that out.
type refused struct {
	error
	steps int
}

func (r *refused) Unwrap() error { return r.error }

func (o *Outlook) forecast(change whatif.Change, sources *code.Tree, moves []moved.Move) (*Forecast, error) {
	inputs, err := o.Inputs()
	if err != nil {
		return nil, err
	}
	changed, err := change.Apply(sources)
	if err != nil {
		return nil, err
	}
	plan, err := o.baseline().Replan(changed, moves)
	if failure, ok := errors.AsType[*predict.Failure](err); ok {
		if len(moves) > 0 || sources != o.upload.Snapshot.Sources {
			failure.At = nil // It is a line of code that the user has not seen.
		}
		return nil, &refused{fault.New(fault.Invalid, "%s", failure.Sentence()), failure.Steps}
	} else if err != nil {
		return nil, err
	}
	f := forecastOf(o.upload, change, plan)
	f.inputs = inputs
	return f, nil
}

// ahead returns the patch that goes on from this one, and also makes a next change safe, as far as code can.
func (f *Fix) ahead(next *Forecast) (*Fix, error) {
	further, err := fixOf(f.Ahead(fix.Next{Apply: next.Change.Apply, Predicted: next.Analysis.Analysis}))
	if failure, ok := errors.AsType[*predict.Failure](err); ok {
		return nil, fault.New(fault.Invalid, "The patch that cures this plan would not take that change. %s", failure.Sentence())
	} else if err != nil {
		return nil, fault.New(fault.Invalid, "%s", err)
	}
	further.For = next
	return further, nil
}
