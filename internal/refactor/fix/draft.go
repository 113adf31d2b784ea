package fix

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/engine/moved"
	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/refactor/patch"
	"github.com/keyshift/keyshift/internal/refactor/predict"
	"github.com/keyshift/keyshift/internal/refactor/rewrite"
	"github.com/keyshift/keyshift/internal/refactor/verdict"
)

// draft is a patch under way, with what it leads to. It is never modified.
type draft struct {
	steps   []Step
	trials  []*trial // one for each workspace, the upload's own first
	ahead   *probe   // nil unless the patch is for a next change
	caveats []string // of the new keys; some may be empty
	hasPins bool
	unnamed int // objects that go, and get no moved block since their keys cannot be told
}

func (d *draft) main() *trial { return d.trials[0] }

// subject returns the trial whose findings are being cured.
func (d *draft) subject() *trial {
	if d.ahead != nil {
		return d.ahead.trial
	}
	return d.main()
}

// judged returns all trials that must be safe, those of the workspaces first.
func (d *draft) judged() []*trial { return group.Unique(append(slices.Clip(d.trials), d.subject())) }

// origin is a workspace as it was uploaded.
type origin struct {
	Upload
	baseline *predict.Baseline
	intent   verdict.Intent
}

// trial is a draft in one workspace.
type trial struct {
	*origin
	tree  *code.Tree
	moves []moved.Move
	plan  *predict.Plan // nil while nothing differs from the upload

	predicted *predict.Analysis // on first use
	judged    *verdict.Verdict
}

func (t *trial) snapshot() *snapshot.Snapshot {
	if t.plan == nil {
		return t.Snapshot
	}
	return t.plan.Snapshot
}

func (t *trial) analysis() *analysis.Analysis {
	if t.plan == nil {
		return t.Analysis
	}
	if t.predicted == nil {
		t.predicted = t.plan.Analyze()
	}
	return t.predicted.Analysis
}

func (t *trial) findings() []*findings.Finding { return t.analysis().Findings }

// verdict judges the trial's plan, which must not be nil.
func (t *trial) verdict() *verdict.Verdict {
	if t.judged == nil {
		t.analysis() // It sets t.predicted.
		t.judged = verdict.Of(t.plan, t.predicted, t.intent)
	}
	return t.judged
}

// inSources returns a path of the tree as it is from the folder of the sources.
func inSources(tree *code.Tree, name string) string { return path.Join(tree.Dir, name) }

// edited returns a tree with new text for the files that it shares with another. files has that text, by the paths in the other.
// It returns the same tree if it shares none.
func edited(tree, of *code.Tree, files rewrite.Files) (*code.Tree, error) {
	next, changed := maps.Clone(tree.Files), false
	for _, name := range slices.Sorted(maps.Keys(files)) {
		refuse := func(reason string) error {
			return &rewrite.Refusal{At: &code.Location{File: name, Line: 1}, Reason: reason}
		}
		at := inSources(of, name)
		if strings.HasPrefix(at, "../") || path.IsAbs(at) || strings.ContainsFunc(at, unicode.IsControl) {
			return nil, refuse("This file lies outside the folder of the sources. " +
				"Give a folder that holds all the modules: add `--source " + wayUpIn(at) + "` to the command, or upload that folder.")
		}
		for own, f := range tree.Files {
			if inSources(tree, own) != at {
				continue
			}
			// Each upload numbers its hidden secrets in its own way.
			text, err := patch.File{Old: of.Files[name].Text, New: files[name]}.Over(f.Text)
			if errors.Is(err, patch.ErrSecret) {
				return nil, refuse("The new code would have to move or copy a secret that is written in this file. " +
					"Put it in a variable first.")
			} else if err != nil {
				return nil, refuse("Another workspace was planned with another version of this file. Plan all of them from one commit.")
			}
			parsed, err := new(code.Parser).Parse(own, text)
			if err != nil {
				return nil, refuse("Keyshift could not write valid code for this file.")
			}
			next[own], changed = parsed, true
		}
	}
	if !changed {
		return tree, nil
	}
	return tree.WithFiles(next), nil
}

// wayUpIn returns the folders by which a path climbs, such as "../..", or a placeholder if it does not.
func wayUpIn(name string) string {
	down := name
	for strings.HasPrefix(down, "../") {
		down = down[len("../"):]
	}
	return cmp.Or(strings.TrimSuffix(name[:len(name)-len(down)], "/"), "FOLDER")
}

// with returns the trial of other sources, with more moves.
func (s *search) with(t *trial, tree *code.Tree, moves []moved.Move) (*trial, error) {
	if tree == t.tree && len(moves) == 0 {
		return t, nil
	}
	if s.budget -= max(len(t.Snapshot.Instances), smallestCharge); s.budget < 0 {
		return nil, errBudget
	}
	next := &trial{origin: t.origin, tree: tree, moves: slices.Concat(t.moves, moves)}
	var err error
	next.plan, err = t.baseline.Replan(tree, next.moves)
	return next, err
}

// edit returns the draft with some files of the upload's tree changed. moves, which may be nil, has the moves for each workspace.
func (s *search) edit(d *draft, files rewrite.Files, moves [][]moved.Move) (*draft, error) {
	next := *d
	next.trials = nil
	for i, t := range d.trials {
		tree, err := edited(t.tree, d.main().tree, files)
		if err != nil {
			return nil, err
		}
		var own []moved.Move
		if i < len(moves) {
			own = moves[i]
		}
		if t, err = s.with(t, tree, own); err != nil {
			return nil, inWorkspace(d, i, err)
		}
		next.trials = append(next.trials, t)
	}
	if d.ahead == nil || next.main() == d.main() {
		return &next, nil
	}
	var err error
	next.ahead, err = s.follow(d.ahead, next.main(), next.main().moves[len(d.main().moves):])
	return &next, err
}

// describing returns the draft with one more step.
func (d *draft) describing(title string, blocks ...string) *draft {
	next := *d
	next.steps = append(slices.Clip(d.steps), Step{title, group.Unique(blocks)})
	return &next
}
