package refactor

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/engine/moved"
	"github.com/keyshift/keyshift/internal/refactor/desired"
	"github.com/keyshift/keyshift/internal/refactor/edit"
	"github.com/keyshift/keyshift/internal/refactor/family"
	"github.com/keyshift/keyshift/internal/refactor/keys"
	"github.com/keyshift/keyshift/internal/refactor/moves"
	"github.com/keyshift/keyshift/internal/refactor/predict"
)

// instancesToPredict is how much is spent on other keys once a flawless one is found: routes times the size of the upload.
const instancesToPredict = 10_000

// attempt is one key, with or without pins.
type attempt struct {
	suggestion keys.Suggestion
	keys       *keys.Keys
	problems   []words.Text
	keyTaken   bool           // the problem is that the key to add is in use
	loose      *desired.State // without pins
	state      *desired.State
	readers    edit.Readers

	withMoved, reordered *Outcome // each on first use
	outcome              *Outcome // of those, the one that it is ranked by; nil if it was not tried
}

func (a *attempt) isPinned() bool { return a.state != a.loose }

// chooser finds the least harmful route for one request.
type chooser struct {
	req       Request
	family    *family.Family
	predictor *predict.Predictor
	closed    words.Text // as in Result

	// Under count, an edit to the list reaches the relatives that are left out too.
	whole          *family.Family
	wholePredictor *predict.Predictor
}

func newChooser(a *analysis.Analysis, req Request) (*chooser, error) {
	request := family.Request{Resources: req.Resources, Into: req.Into, Without: req.Without, Edited: req.edits().Any()}
	f, err := family.Find(a, request)
	if err != nil {
		return nil, err
	}
	c := &chooser{req: req, family: f, predictor: predict.New(f), closed: whyClosed(f)}
	c.whole, c.wholePredictor = c.family, c.predictor
	if len(req.Without) > 0 {
		request.Without = nil
		if c.whole, err = family.Find(a, request); err != nil {
			return nil, err
		}
		c.wholePredictor = predict.New(c.whole)
	}
	return c, nil
}

// attemptWith prepares a key without pins.
func (c *chooser) attemptWith(k *keys.Keys) (*attempt, error) {
	a := &attempt{keys: k, problems: k.Problems}
	if len(a.problems) > 0 {
		return a, nil
	}
	state, err := desired.New(c.family, k, c.req.edits())
	if errors.Is(err, desired.ErrKeyTaken) {
		a.keyTaken = true
		a.problems = []words.Text{words.Say("The key to add, {}, is taken already. Give the new instance another.",
			words.Code(strconv.Quote(c.req.Add)))}
		return a, nil
	} else if err != nil {
		return nil, err
	}
	if move, obstacle := moves.FirstBlocked(state); obstacle != moved.None {
		a.problems = []words.Text{sayBlocked(move, obstacle)}
		return a, nil
	}
	a.loose, a.state, a.readers = state, state, edit.ReadersOf(state)
	return a, nil
}

// withPins returns the same key with pins, or nil if there is nothing to pin.
func (a *attempt) withPins() *attempt {
	if len(a.problems) > 0 {
		return nil
	}
	state := a.loose.Pinned()
	if state == nil {
		return nil
	}
	return &attempt{suggestion: a.suggestion, keys: a.keys, loose: a.loose, state: state, readers: edit.ReadersOf(state)}
}

// rank tries the suggested keys, and returns the better attempt of each: by its outcome, and then by how good the key is.
// Once the budget is spent, it goes on only while the default needs it.
func (c *chooser) rank(ctx context.Context, budget int) ([]*attempt, error) {
	var ranked []*attempt
	settled := c.req.Key != ""
	for i, s := range keys.Suggest(c.family) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		budget -= len(c.family.Snapshot.Instances)
		if settled && budget < 0 {
			ranked = append(ranked, &attempt{suggestion: s, keys: s.Keys})
			continue
		}
		a, err := c.attemptWith(s.Keys)
		if err != nil {
			return nil, err
		}
		a.suggestion = s
		if a.keyTaken && i == 0 { // The user meant it as a key of this sort.
			return []*attempt{a}, nil
		}
		a = c.withBetterPins(a)
		settled = settled || a.outcome != nil && a.outcome.verdict().IsFlawless()
		ranked = append(ranked, a)
	}
	slices.SortStableFunc(ranked, compareAttempts)
	return ranked, nil
}

// withBetterPins judges an attempt, and returns the pinned one instead if that is asked for, or does less harm.
func (c *chooser) withBetterPins(a *attempt) *attempt {
	if len(a.problems) > 0 {
		return a
	}
	a.outcome = c.ranking(a)
	if c.closed != nil && !c.req.Pin || a.outcome.verdict().IsFlawless() && !c.req.Pin {
		return a
	}
	pinned := a.withPins()
	if pinned == nil {
		return a
	}
	pinned.outcome = c.ranking(pinned)
	if c.req.Pin || pinned.outcome.verdict().Compare(a.outcome.verdict()) < 0 {
		return pinned
	}
	return a
}

// ranking returns the outcome that the user could get with an attempt.
func (c *chooser) ranking(a *attempt) *Outcome {
	if c.closed == nil {
		return c.withMoved(a)
	}
	if o := c.reordered(a); o != nil {
		return o
	}
	return c.asItIs(a)
}

func compareAttempts(a, b *attempt) int {
	switch {
	case a.outcome == nil && b.outcome == nil:
		return 0
	case a.outcome == nil:
		return 1
	case b.outcome == nil:
		return -1
	}
	return a.outcome.verdict().Compare(b.outcome.verdict())
}

// choose returns the attempt for the request's key, or else the best one. Keeping both sets of named keys keeps those keys.
func (c *chooser) choose(ranked []*attempt) (*attempt, error) {
	keepsKeys := c.req.KeepBoth && !c.family.Subject.IsCounted()
	if c.req.Key == "" && len(ranked) > 0 && !keepsKeys {
		return ranked[0], nil
	}
	a, err := c.attemptWith(keys.Apply(c.family, cmp.Or(c.req.Key, keys.Present)))
	if err != nil || !c.req.Pin {
		return a, err
	}
	return cmp.Or(a.withPins(), a), nil
}

// recommend returns the way in which to follow an attempt, if one is safe.
func (c *chooser) recommend(a *attempt) findings.Route {
	switch {
	case c.closed == nil && c.withMoved(a).verdict().IsSafe():
		return routeOf(a)
	case c.reordered(a) != nil && c.reordered(a).verdict().IsSafe():
		return findings.Reorder
	default:
		return findings.NoRoute
	}
}

func routeOf(a *attempt) findings.Route {
	switch {
	case a.state.Edits.KeepBoth:
		return findings.KeepBoth
	case a.isPinned() && len(moves.Blocks(a.state)) == 0:
		return findings.Pins
	default:
		return findings.NewKeys
	}
}

func suggestionsOf(ranked []*attempt) []Suggestion {
	return group.Map(ranked, func(a *attempt) Suggestion {
		s := Suggestion{Suggestion: a.suggestion, Pin: a.isPinned()}
		if a.outcome != nil {
			s.Severity, s.Sentence = a.outcome.verdict().Severity(), a.outcome.verdict().Sentence()
		}
		return s
	})
}
