package fix

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/refactor/predict"
	"github.com/keyshift/keyshift/internal/refactor/rewrite"
)

var (
	errNoRoute         = &rewrite.Refusal{Reason: "No key or pin that Keyshift can write cures it. Follow the finding's remedy."}
	errEntriesReplaced = &rewrite.Refusal{
		Reason: "The patched plan says this because you took some entries out and put others in. If you mean that, it is right.",
	}
	errBudget = &rewrite.Refusal{Reason: "Keyshift stopped before it got to this. Merge the patch, plan again, and run it once more."}
)

// harmful is a route that was tried, with the verdict on it.
type harmful struct {
	route   string
	verdict words.Text
}

func (h *harmful) Error() string { return h.verdict.String() }

// elsewhere is a reason that holds in another workspace.
type elsewhere struct {
	workspace string
	error
}

func (e *elsewhere) Unwrap() error { return e.error }

// inWorkspace names the workspace of a draft's i-th trial in an error, unless that is the upload's own or a probe.
func inWorkspace(d *draft, i int, err error) error {
	if i == 0 || i >= len(d.trials) {
		return err
	}
	return &elsewhere{d.trials[i].Name, err}
}

// whyIncurable returns nil for a finding that a change to the code may cure.
func whyIncurable(t *trial, f *findings.Finding) error {
	var reason string
	switch {
	case t.IsIncomplete():
		reason = "This plan is incomplete, so no patch can be proved on it. Its first finding says how to get a full one."
	case f.Kind == findings.ScaleDown && !f.IsAccident():
		reason = "It is right if these are the ones that you mean to remove. " +
			"To remove others, give the block new keys with `refactor` first."
	case f.Kind == findings.KeysReplaced:
		reason = "Only you know whether the new keys are meant to replace the old ones."
	case f.Kind == findings.Rekeyed && len(f.Twins) == 0:
		reason = "No `moved` block can be proved for these objects. Follow the finding's remedy."
	case f.Misplacement == findings.Misplaced || isAboutMisplaced(t, f):
		reason = "Objects are at each other's addresses, which no new key or pin mends. Follow the finding's remedy."
	case f.Objects.Inline != nil || f.Objects.Chunks != nil:
		reason = "It lies inside the arguments of a resource, where no key or `moved` block reaches. Follow the finding's remedy."
	default:
		return nil
	}
	return &rewrite.Refusal{At: f.Location, Reason: reason}
}

// isAboutMisplaced reports whether a finding of a trial is on a resource whose objects the upload shows to be misplaced.
func isAboutMisplaced(t *trial, f *findings.Finding) bool {
	return f.Objects.Shift != nil && slices.ContainsFunc(t.Findings, func(own *findings.Finding) bool {
		return own.Misplacement == findings.Misplaced && own.Objects.Shift != nil && own.Objects.Shift.Address() == f.Objects.Shift.Address()
	})
}

// mostTelling returns the reason from the route that got furthest.
func mostTelling(reasons []error) error {
	progress := func(err error) int {
		var refusal *rewrite.Refusal
		switch {
		case errors.Is(err, errBudget):
			return 5
		case errors.As(err, new(*elsewhere)):
			return 4
		case errors.As(err, new(*predict.Failure)):
			return 3
		case errors.As(err, new(*harmful)):
			return 1
		case errors.Is(err, errNoRoute):
			return 0
		case errors.As(err, &refusal) && refusal.IsMisfit:
			return -1
		}
		return 2
	}
	return slices.MaxFunc(append(reasons, errNoRoute), func(a, b error) int { return progress(a) - progress(b) })
}

// because returns the entry with an error put into words as its reason.
func (r Remaining) because(err error) Remaining {
	var refusal *rewrite.Refusal
	var failure *predict.Failure
	var harm *harmful
	var other *elsewhere
	switch {
	case errors.As(err, &refusal):
		r.Reason, r.Location = words.Backticked(refusal.Reason), refusal.At
	case errors.As(err, &failure):
		r.Reason = words.Say("The new code would not do: {}.", strings.TrimSuffix(sayFailure(failure), "."))
	case errors.As(err, &harm):
		r.Reason = words.Say("Keyshift tried to {}, and that is not safe. {}", harm.route, harm.verdict)
	}
	if errors.As(err, &other) {
		r.Reason = words.Say("In {}:", words.Strong(other.workspace)).Then("{}", r.Reason)
	}
	return r
}

// sayFailure leaves out the line, which is one of code that the user never sees.
func sayFailure(f *predict.Failure) string {
	var problems hcl.Diagnostics
	if errors.As(f, &problems) && len(problems) > 0 {
		return fmt.Sprintf("Terraform would stop with “%s”", problems[0].Summary)
	}
	return f.Error()
}
