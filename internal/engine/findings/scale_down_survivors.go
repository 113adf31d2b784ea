package findings

import (
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/engine/shift"
	"github.com/keyshift/keyshift/internal/model/equal"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// survivors returns the instances below the new count.
func (t tail) survivors() []*snapshot.Instance { return t.Instances[:len(t.Instances)-len(t.gone)] }

func isTainted(in *snapshot.Instance) bool {
	return in.Action.Replaces() && (in.Tainted || in.Reason == "replace_because_tainted" || in.Reason == "replace_by_request")
}

// tellSurvivors adds to a scale-down what happens below the new count. It returns what to check, or nil if nothing happens there.
// People who want one instance gone often destroy or taint it first, and expect the lower count to take that one.
func tellSurvivors(out *Finding, lead tail, all []tail) (caution words.Text) {
	called := func(instances []*snapshot.Instance) []string {
		return group.Map(instances, func(in *snapshot.Instance) string { return identity.Called(in, in.FirstSide()) })
	}
	back := group.Where(lead.survivors(), func(in *snapshot.Instance) bool { return in.Action == snapshot.Create })
	tainted := group.Where(lead.survivors(), isTainted)
	if n := len(back); n > 0 {
		out.Title += ", and builds " + words.List(called(back), 1) + " again"
		out.Explanation = out.Explanation.Then("{} {} missing from the state, and {} built again, since {} leaves no gaps.",
			words.Each(words.Strong, called(back), mostNamed), words.IsAre(n), words.IsAre(n), words.Code("count"))
	}
	if n := len(tainted); n > 0 {
		names := words.Each(words.Strong, group.Map(tainted, identity.Short), mostNamed)
		out.Explanation = out.Explanation.Then("{} {} rebuilt, not removed: a taint does not choose who goes.",
			names, words.Pick(n, "is tainted, and is", "are tainted, and are"))
	}
	if meant := slices.Concat(back, tainted); len(meant) > 0 {
		out.Severity, out.harm = severity.Warning, max(out.harm, downtime)
		return words.Say("If you mean {} to go, do not apply this.", words.Each(words.Strong, called(meant), mostNamed))
	}
	isAlteredOrNew := func(in *snapshot.Instance) bool { return shift.IsAltered(in) || in.Action == snapshot.Create }
	var altered []*snapshot.Instance
	for _, t := range all {
		altered = append(altered, group.Where(t.survivors(), isAlteredOrNew)...)
	}
	if len(altered) == 0 {
		return nil
	}
	altered = group.Unique(altered)
	n := len(altered)
	changes := words.Say("{} that {} {} too",
		words.Capital(words.Few(n, NounOf(altered))), words.Pick(n, "stays", "stay"), words.Pick(n, "changes", "change"))
	if attributes := changedAttributes(altered); len(attributes) > 0 {
		changes = words.Say("{}, in {}", changes, words.Each(words.Code, attributes, mostNamed))
	}
	out.Evidence = append(out.Evidence, words.Say("{}.", changes))
	return words.Say("Read the changes to those that stay before you apply: " +
		"if they take each other's values, you removed another entry than the last.")
}

// changedAttributes returns what the author changes in a sample of some instances.
func changedAttributes(instances []*snapshot.Instance) []string {
	const samples = 20
	var attributes []string
	for _, in := range group.First(group.Where(instances, shift.IsAltered), samples) {
		equal.Compare(in.Schema(), in.Before, in.After, equal.Options{AsWritten: true}, func(d equal.Difference) {
			if len(d.Path) > 0 && in.Authored(d.Path) {
				attributes = append(attributes, d.Path.Pattern())
			}
		})
	}
	return group.Unique(attributes)
}
