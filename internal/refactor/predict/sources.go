package predict

import (
	"slices"

	"github.com/keyshift/keyshift/internal/base/fault"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/engine/eval"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// CheckSources returns an error for the user unless an upload has sources from which a Baseline can be made.
// name opens the message, and consequence says what cannot be done.
func CheckSources(a *analysis.Analysis, name, consequence string) error {
	tree, missing := a.Snapshot.Sources, 0
	for _, m := range tree.Modules() {
		missing += len(m.Calls) - len(m.Children)
	}
	switch {
	case tree == nil:
		return fault.New(fault.Invalid, "%s has no sources, so %s. Add the saved plan or the configuration's folder as its source.",
			name, consequence)
	case len(tree.Problems) > missing:
		return fault.New(fault.Invalid, "%s has only a part of its sources, so %s. %s", name, consequence, tree.Problems[0])
	case !a.Sources.AreOthers():
		return nil
	}
	first, place := a.Sources.Differences[0], ""
	if first.At != nil {
		place = first.At.String() + ": "
	}
	cure := "Use the saved plan, or the commit and the variables that it was made from."
	if a.Snapshot.Kind == snapshot.State {
		cure = "Use a plan, or the commit and the variables that were last applied."
	}
	difference := findings.SayDifference(first, a.Snapshot.Kind)
	return fault.New(fault.Invalid, "%s was not made from these sources, so %s. %s%s %s", name, consequence, place, difference, cure)
}

// LagsBehind reports whether an upload is a state whose blocks are those of its sources, but with other instances or values,
// as after a targeted destroy or an edit to the variables. Its next plan can still be predicted, by comparing every value.
func LagsBehind(a *analysis.Analysis) bool {
	if a.Snapshot.Kind != snapshot.State || !a.Sources.AreOthers() || len(a.Snapshot.Sources.Problems) > 0 {
		return false
	}
	isOfBlock := func(d eval.Difference) bool { return d.Kind == eval.NotInSources || d.Kind == eval.NotInPlan }
	mayMove := func(m *code.Module) bool { return len(m.Directives) > 0 }
	return !slices.ContainsFunc(a.Sources.Differences, isOfBlock) && !slices.ContainsFunc(a.Snapshot.Sources.Modules(), mayMove)
}
