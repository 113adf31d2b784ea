package refactor

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/fault"
	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/refactor/fix"
	"github.com/keyshift/keyshift/internal/refactor/verdict"
)

// Fix is a patch to the sources, which may be empty, with the plans that it leads to.
type Fix struct {
	*fix.Result
	Planned *Outcome // as the upload has it
	// Outcomes has one for each of Workspaces. Where the patch changes nothing, it is the upload's own.
	Outcomes []*Outcome
	// WithoutMoves is the outcome of the new code alone, or nil if nothing moves.
	WithoutMoves *Outcome
	// For is the next change that the patch also provides for, as today's code plans it, or nil.
	For *Forecast
}

// FixAll cures every finding of an upload that code can cure, in a way that also serves some other workspaces.
// An error is the user's.
func FixAll(upload fix.Upload, also ...fix.Upload) (*Fix, error) {
	return fixOf(fix.All(upload, also...))
}

// Patch returns the refactor as a patch. An error is the user's, as when the upload has no sources.
// It is searched for once, so it must not be changed.
func (r *Result) Patch() (*Fix, error) { return r.patch() }

func (r *Result) findPatch() (*Fix, error) {
	if err := r.CheckFormat("hcl"); err != nil {
		return nil, err
	}
	req, key := r.request, r.Key
	if r.keepsKeys() {
		if r.Subject.IsKeyedByName() {
			return nil, fault.New(fault.Invalid, "There is nothing to patch. %s", r.SayNoGain())
		}
		key = "" // Keys that count up may be positions. Only the code can show better ones.
	}
	f, err := fixOf(fix.Refactor(fix.Upload{Analysis: r.state.Analysis}, fix.Request{
		Resources: r.Resources, Into: req.Into, Without: req.Without, Key: key, Moves: r.Moves, Pin: req.Pin,
		OwnKeyFirst: req.Key == "" && key != "",
	}))
	if err == nil && r.Edited && len(f.Patch) > 0 {
		f.Warnings = append(f.Warnings,
			words.Say("The patch only gives the new keys. Add or remove the entries in your own list once it is merged."))
	}
	r.ledger.Hold(latestPatch{}, f)
	return f, err
}

func fixOf(r *fix.Result, err error) (*Fix, error) {
	if err != nil {
		return nil, err
	}
	f := &Fix{Result: r, Planned: uploadOutcome(r.Workspaces[0].Analysis)}
	f.Planned.Severity, f.Planned.Sentence = r.Workspaces[0].Worst(), words.Say("It has no findings.")
	if all := f.Planned.Findings; len(all) > 0 {
		f.Planned.Sentence = words.Say("{}.", all[0].Title)
	}
	for _, w := range r.Workspaces {
		o := uploadOutcome(w.Analysis)
		if w.Plan != nil {
			o = outcomeOf(w.Plan)
			o.Analysis, o.judged = w.Predicted, w.Verdict
			o.describe()
		}
		f.Outcomes = append(f.Outcomes, o)
	}
	if own := r.Workspaces[0]; own.WithoutMoves != nil {
		o := outcomeOf(own.WithoutMoves)
		o.Analysis = o.Plan.Analyze()
		o.judged = verdict.Of(o.Plan, o.Analysis, own.Intent)
		o.describe()
		f.WithoutMoves = o
	}
	return f, nil
}

// Title says what the patch does.
func (f *Fix) Title() string {
	const mostNamed = 3
	return words.Capital(words.List(group.Distinct(f.Steps, func(s fix.Step) string { return s.Title }), mostNamed))
}

// Blocks returns the resources and module calls that the patch changes.
func (f *Fix) Blocks() []string {
	return slices.Concat(group.Map(f.Steps, func(s fix.Step) []string { return s.Blocks })...)
}

// IsEmpty reports whether there is nothing to apply or to run.
func (f *Fix) IsEmpty() bool { return len(f.Steps) == 0 }

// Diff returns the patch for `patch -p1`. The error says why there is none.
func (f *Fix) Diff() (string, error) {
	if at := f.Patch.Unquotable(); at != nil {
		return "", fault.New(fault.Invalid, "The patch changes %s, which has a secret or a hidden comment in it, so no diff can quote it. "+
			"Run `keyshift fix --write` in the folder.", at)
	}
	return f.Patch.String(), nil
}

// FixReport is the JSON form of a Fix.
type FixReport struct {
	Patch   string   `json:"patch"`
	Script  string   `json:"script"` // for the upload's own workspace, where moved blocks cannot be used
	Outcome *Outcome `json:"outcome"`

	Title      string            `json:"title"`
	Steps      []fix.Step        `json:"steps"`
	Remaining  []fix.Remaining   `json:"remaining"`
	Warnings   []words.Text      `json:"warnings"`
	Workspaces []WorkspaceReport `json:"workspaces"` // the others that were checked
}

// WorkspaceReport is what a patch does in another workspace.
type WorkspaceReport struct {
	Name    string   `json:"name"`
	Script  string   `json:"script"`
	Outcome *Outcome `json:"outcome"`
}

// Report returns what the API and `fix --format json` print.
func (f *Fix) Report() FixReport {
	r := FixReport{
		Script: f.Workspaces[0].Script, Outcome: f.Outcomes[0].named(), Title: f.Title(), Steps: f.Steps, Remaining: f.Remaining,
		Warnings: f.Warnings,
	}
	var err error
	if r.Patch, err = f.Diff(); err != nil { // A script alone would move the objects away from their code.
		r.Script, r.Warnings = "", append([]words.Text{words.Backticked(fault.From(err).Message)}, r.Warnings...)
	} else if f.ByScript != nil {
		r.Warnings = append([]words.Text{f.ByScript.Then("Run each workspace's script before it is planned with the patch.")},
			r.Warnings...)
	}
	for i, w := range f.Workspaces[1:] {
		r.Workspaces = append(r.Workspaces, WorkspaceReport{w.Name, w.Script, f.Outcomes[i+1].named()})
	}
	return r
}

// ScriptName returns the name under which the script of the i-th workspace is saved.
func (f *Fix) ScriptName(i int) string {
	if len(f.Workspaces) == 1 {
		return FileNames["sh"]
	}
	name := path.Base(strings.ReplaceAll(f.Workspaces[i].Name, `\`, "/"))
	stem, _, _ := strings.Cut(name, ".")
	return fmt.Sprintf("move-%d-%s.sh", i+1, unsafeInName.ReplaceAllString(words.Clip(stem, 40), "-"))
}

var unsafeInName = regexp.MustCompile(`[^\w-]+`)
