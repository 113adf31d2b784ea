// Package fix finds the patch to the user's own files that cures the findings of a plan.
//
// Package rewrite proposes edits. Each is tried here: the edited sources are evaluated, their plan
// is predicted in every workspace, and that plan is judged. Only what comes through is kept.
package fix

import (
	"slices"

	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/engine/moved"
	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/refactor/patch"
	"github.com/keyshift/keyshift/internal/refactor/predict"
	"github.com/keyshift/keyshift/internal/refactor/verdict"
)

// Upload is the plan or state of one workspace, with its sources.
type Upload struct {
	Name string
	*analysis.Analysis
}

// Result is a patch, which may be empty, and what it leads to.
type Result struct {
	Patch patch.Patch
	// Steps says what the patch does, such as "key by node and device".
	Steps      []Step
	Workspaces []*Workspace // the first is the upload itself
	Remaining  []Remaining
	Warnings   []words.Text
	// ByScript says why the objects are moved by a script for each workspace. It is nil if the patch has the moved blocks.
	ByScript words.Text

	draft *draft
}

// Step is one change that a patch makes.
type Step struct {
	Title  string   `json:"title"`
	Blocks []string `json:"blocks"` // the resources and module calls that it changes
}

// Workspace is what a patch does in one.
type Workspace struct {
	Upload
	Patched *code.Tree // its sources with the patch, but for the moved blocks
	Moves   []moved.Move
	Script  string // for sh; set with Result.ByScript, if anything moves
	// These are nil if the patch changes nothing here.
	Plan      *predict.Plan
	Predicted *predict.Analysis
	Verdict   *verdict.Verdict
	// WithoutMoves is the plan if the code is changed and the moves are forgotten. It is set for the upload itself, if anything moves.
	WithoutMoves *predict.Plan
	Intent       verdict.Intent
}

// Remaining is a finding that the patch does not cure, or a request that it does not meet.
type Remaining struct {
	Kind     findings.Kind  `json:"kind,omitempty"`
	Severity severity.Level `json:"severity,omitempty"`
	Title    string         `json:"title"`
	Reason   words.Text     `json:"reason"`
	Location *code.Location `json:"location,omitempty"`
}

func remainingOf(f *findings.Finding) Remaining {
	return Remaining{Kind: f.Kind, Severity: f.Severity, Title: f.Title}
}

// All cures every finding of an upload that code can cure. also are other workspaces that the patch must serve.
// An error is the user's: some upload has no sources, or not its own.
func All(upload Upload, also ...Upload) (*Result, error) {
	s, d, err := start(append([]Upload{upload}, also...))
	if err != nil {
		return nil, err
	}
	d, reasons := s.cureAll(d, func(*findings.Finding) bool { return true })
	r := d.result()
	for _, f := range d.main().findings() {
		isOwn := func(own *findings.Finding) bool { return own.Kind == f.Kind }
		if f.Kind == findings.KeysReplaced && !slices.ContainsFunc(upload.Findings, isOwn) {
			reasons[f.Title] = errEntriesReplaced
		}
		r.Remaining = append(r.Remaining, remainingOf(f).because(reasons[f.Title]))
	}
	return r, nil
}

// Request is a refactor that the user has chosen.
type Request struct {
	Resources []string // without keys
	Into      string
	Without   []string
	// Key is a template, and Moves what it gives. With OwnKeyFirst, it is tried only if the code suggests no key that is safe.
	Key         string
	Moves       []moved.Move
	OwnKeyFirst bool
	Pin         bool
}

// Refactor gives some blocks new keys, whether or not a finding asks for it. Errors are as for All.
func Refactor(upload Upload, req Request) (*Result, error) {
	s, d, err := start([]Upload{upload}, req.Resources...)
	if err != nil {
		return nil, err
	}
	var done *draft
	if req.OwnKeyFirst {
		own := req
		own.Key = ""
		done, err = s.best(s.rekeyed(d, own), nil, 0)
	}
	if done == nil {
		done, err = s.best(s.rekeyed(d, req), nil, 0)
	}
	if err != nil {
		r := d.result()
		r.Remaining = []Remaining{Remaining{Title: "No patch is offered"}.because(err)}
		return r, nil
	}
	r := done.result()
	for _, f := range done.main().findings() {
		left := remainingOf(f)
		left.Reason = words.Say("It is about other resources.")
		r.Remaining = append(r.Remaining, left)
	}
	return r, nil
}

// MovesAnything reports whether an object changes its address in any workspace.
func (r *Result) MovesAnything() bool {
	return slices.ContainsFunc(r.Workspaces, func(w *Workspace) bool { return len(w.Moves) > 0 })
}

// SharesCode reports whether two uploads are workspaces of one configuration: they have files in common, and those are the same.
func SharesCode(a, b *analysis.Analysis) bool {
	own, other := a.Snapshot.Sources, b.Snapshot.Sources
	if own == nil || other == nil {
		return false
	}
	texts, shared := map[string]string{}, 0
	for name, f := range other.Files {
		texts[inSources(other, name)] = f.Text
	}
	for name, f := range own.Files {
		if text, has := texts[inSources(own, name)]; has {
			if !patch.IsSameFile(f.Text, text) {
				return false
			}
			shared++
		}
	}
	return shared > 0
}
