// Package refactor answers what would change if a resource or module call were
// keyed by name, and writes the code that gets there.
//
// Each step is a package that takes values and returns one:
//
//	family → keys → desired → edit, moves, predict → verdict
//
// With sources, package fix turns the answer into a patch:
//
//	rewrite → predict → verdict → patch
//
// An Outlook does the same for a change that has not been made yet:
//
//	whatif → predict → fix
package refactor

import (
	"cmp"
	"context"
	"math"
	"sync"

	"github.com/keyshift/keyshift/internal/base/fault"
	"github.com/keyshift/keyshift/internal/base/footprint"
	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/engine/moved"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/refactor/desired"
	"github.com/keyshift/keyshift/internal/refactor/edit"
	"github.com/keyshift/keyshift/internal/refactor/family"
	"github.com/keyshift/keyshift/internal/refactor/keys"
	"github.com/keyshift/keyshift/internal/refactor/moves"
	"github.com/keyshift/keyshift/internal/refactor/predict"
)

const mostNamed = 3

// Request is one exploration.
type Request struct {
	Resources []string // a resource or module call; or several resources of one type, to merge
	Into      string   // the new name; by default the first resource's
	Key       string   // the template; by default that of the least harmful route, pinned if that is better
	Without   []string // members of the family to leave as they are
	Remove    []string // instances that are no longer wanted
	Add       string   // the key of one more
	At        int      // its place in the list, from 1; 0 is the end
	KeepBoth  bool     // keep what the plan destroys, beside what it creates
	Pin       bool     // existing objects keep whatever follows position
}

// mostListed is how many entries each list of a Request may have.
const mostListed = 1000

func (r Request) checkLengths() error {
	for _, list := range []struct {
		name    string
		entries []string
	}{{"resource", r.Resources}, {"without", r.Without}, {"remove", r.Remove}} {
		if len(list.entries) > mostListed {
			return fault.New(fault.Invalid, "`%s` is given %s times, and the limit is %s. Do the refactor in several steps.",
				list.name, words.Number(len(list.entries)), words.Number(mostListed))
		}
	}
	return nil
}

func (r Request) edits() desired.Edits {
	return desired.Edits{Remove: r.Remove, Add: r.Add, At: r.At, KeepBoth: r.KeepBoth}
}

// Result is the answer to a Request. With Problems, only the planned outcome is filled in. It is safe for concurrent use.
type Result struct {
	Resources []string `json:"resources"`
	Key       string   `json:"key"`
	Pinned    bool     `json:"pin"`
	// Recommended is the route to take. It is NoRoute if this one is harmful, or is not the user's to take.
	Recommended findings.Route    `json:"recommended"`
	Suggestions []Suggestion      `json:"suggestions"`
	Problems    []words.Text      `json:"problems"`
	Warnings    []words.Text      `json:"warnings"`
	Inferred    bool              `json:"inferred"` // some key is reached through an inferred link
	Family      []family.Relative `json:"family"`
	Indexers    []Indexer         `json:"indexers"`
	Moves       []moved.Move      `json:"moves"`
	// CountMoves is the `state mv` sequence that gets the same objects while keeping count.
	CountMoves []moved.Move `json:"count_moves"`
	Outcomes   struct {
		Planned      *Outcome `json:"planned"`
		WithoutMoved *Outcome `json:"without_moved"`
		WithMoved    *Outcome `json:"with_moved"`
		Reordered    *Outcome `json:"-"` // after CountMoves; in JSON it stands beside them
	} `json:"outcomes"`

	Subject *family.Member `json:"-"`
	Keys    *keys.Keys     `json:"-"`
	Edited  bool           `json:"-"` // the first outcome is not the plan's, but that of the edit under today's keys
	CanPin  bool           `json:"-"` // under this key, something of an existing object follows position
	// AddsTakenKey is set if the problem is not the template, but that the key to add is in use.
	AddsTakenKey bool `json:"-"`
	// GainsNothing is set if the subject has names for keys already, no finding is about it, and the request changes nothing.
	GainsNothing bool `json:"-"`
	// Closed says why the code to change is not the user's, or not theirs alone. It is nil if it is.
	Closed   words.Text     `json:"-"`
	Obstacle moved.Obstacle `json:"-"` // why this version cannot use moved blocks

	request   Request
	family    *family.Family
	state     *desired.State
	readers   edit.Readers
	noReorder error // why there are no CountMoves
	patch     func() (*Fix, error)
	ledger    *footprint.Ledger // of the Explorer that remembers it, or nil
}

// Suggestion is a key that works, with or without pins, whichever does less harm.
type Suggestion struct {
	keys.Suggestion
	Pin bool `json:"pin"`
	// In a large upload, keys are tried only until one is flawless. The others have no sentence.
	Severity severity.Level `json:"severity,omitempty"`
	Sentence words.Text     `json:"sentence,omitempty"`
}

// Indexer is an expression outside the family that picks from it, and so must change too.
type Indexer struct {
	Address    string `json:"address"`
	Argument   string `json:"argument"`
	Target     string `json:"target"`
	Expression string `json:"expression"` // what to write
	Note       string `json:"note"`
}

func indexerOf(e edit.Edit) Indexer {
	return Indexer{
		Address:    addr.Join(e.Module.Call(), e.Block.String()),
		Argument:   e.Argument.Pattern(),
		Target:     e.Old[0],
		Expression: e.Expression.HCL(math.MaxInt),
		Note:       e.Note(),
	}
}

// Explore answers a request. An error means that it is too long, or names something that is not there.
// If the context ends, so does the work, before the next plan is analysed.
func Explore(ctx context.Context, a *analysis.Analysis, req Request) (*Result, error) {
	if err := cmp.Or(req.checkLengths(), ctx.Err()); err != nil {
		return nil, err
	}
	c, err := newChooser(a, req)
	if err != nil {
		return nil, err
	}
	f := c.family
	r := &Result{
		Resources: f.Subject.Sources, Subject: f.Subject, Family: f.Relatives, Edited: req.edits().Any(), Recommended: findings.NoRoute,
		request: req, family: f,
	}
	r.patch = sync.OnceValues(r.findPatch)
	r.Outcomes.Planned = uploadOutcome(a)
	ranked, err := c.rank(ctx, instancesToPredict)
	if err != nil {
		return nil, err
	}
	r.Suggestions = suggestionsOf(ranked)
	chosen, err := c.choose(ranked)
	if err != nil {
		return nil, err
	}
	r.Keys, r.Key, r.Problems = chosen.keys, chosen.keys.Template, chosen.problems
	r.AddsTakenKey = chosen.keyTaken
	r.Inferred = r.Keys.Confidence() < links.Matched
	if len(r.Problems) > 0 {
		return r, nil
	}
	r.state, r.readers = chosen.state, chosen.readers
	r.Pinned, r.CanPin = chosen.isPinned(), chosen.isPinned() || chosen.loose.Pinned() != nil
	r.Indexers = group.Map(r.readers.Edits, indexerOf)
	r.Moves = moves.Blocks(r.state)
	r.CountMoves, r.noReorder = moves.Reorder(chosen.loose)
	r.Obstacle = moved.Supported(a.Snapshot, f.Subject.Module)
	r.Closed = c.closed

	r.Outcomes.Planned, r.Outcomes.WithoutMoved = c.asItIs(chosen), c.withNewKeys(chosen, predict.WithoutMoved)
	r.Outcomes.WithMoved, r.Outcomes.Reordered = c.withMoved(chosen), c.reordered(chosen)
	if err := judgeAll(ctx, r.Outcomes.WithoutMoved, r.Outcomes.WithMoved, r.Outcomes.Planned, r.Outcomes.Reordered); err != nil {
		return nil, err
	}
	r.Recommended = c.recommend(chosen)
	r.GainsNothing = r.keepsKeys() && !r.Edited
	r.Warnings = r.warnings(req)
	r.explainLeftOut()
	r.explainByIndex()
	return r, nil
}

// keepsKeys reports whether the subject has names for keys, and the request neither moves nor pins anything.
func (r *Result) keepsKeys() bool {
	return r.family.IsSettled() && len(r.Moves) == 0 && !r.Pinned && !r.request.Pin && r.request.Into == ""
}

// explainByIndex says, on the outcomes that keep count, what they assume. A reorder that is recommended has that among its warnings.
func (r *Result) explainByIndex() {
	for _, o := range []*Outcome{r.Outcomes.Planned, r.Outcomes.Reordered} {
		if o != nil && o != r.Favoured() && o.Plan != nil && len(o.Plan.State.ByIndex) > 0 {
			o.Sentence = o.Sentence.Then("{}", sayByIndex(o.Plan.State.ByIndex))
		}
	}
}

// explainLeftOut says, on the outcomes that keep count, why an edit reaches the relatives that the request leaves as they are.
func (r *Result) explainLeftOut() {
	left := group.Unique(r.request.Without)
	if len(left) == 0 || !r.request.edits().ChangesList() {
		return
	}
	for _, o := range []*Outcome{r.Outcomes.Planned, r.Outcomes.Reordered} {
		if o != nil {
			o.Sentence = o.Sentence.Then("The edit reaches {} too, which {} taken to share the count or list. Only new keys part them.",
				words.Each(words.Code, left, mostNamed), words.IsAre(len(left)))
		}
	}
}

// Snapshot returns that of the upload.
func (r *Result) Snapshot() *snapshot.Snapshot { return r.family.Snapshot }

// Placeholders returns parts from which a key can be built.
func (r *Result) Placeholders() []keys.Placeholder { return keys.Placeholders(r.family) }

// Removed returns the elements that the request removes. With Problems there are none.
func (r *Result) Removed() []*family.Element {
	if r.state == nil {
		return nil
	}
	return r.state.Removed
}

// Favoured returns the outcome of the recommended route, or nil.
func (r *Result) Favoured() *Outcome {
	switch r.Recommended {
	case findings.NoRoute:
		return nil
	case findings.Reorder:
		return r.Outcomes.Reordered
	default:
		return r.Outcomes.WithMoved
	}
}
