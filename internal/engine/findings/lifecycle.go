package findings

import (
	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/eval"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// Prevented returns the first object that a plan destroys although the sources give it prevent_destroy, or nil.
func Prevented(s *snapshot.Snapshot) *snapshot.Instance {
	for _, in := range s.Instances {
		if !in.IsCurrent() || !in.Action.Destroys() {
			continue
		}
		_, block := s.Sources.BlockOf(in.Addr.Resource)
		guard := code.Argument(code.Nested(block, "lifecycle"), "prevent_destroy")
		if guard != nil && code.Constant(guard).Text() == "true" {
			return in
		}
	}
	return nil
}

// tellPrevented gives the finding of a failed plan its cause, if that is a guard.
func (f *finder) tellPrevented(out *Finding) {
	in := Prevented(f.snap)
	if in == nil {
		return
	}
	guard := words.Code("prevent_destroy")
	out.Evidence = append(out.Evidence, words.Say("It destroys {}, which has {}.", words.Code(in.Address), guard))
	out.Remedy = words.Say("To see the whole plan and get a patch for it, set {} to false, plan again, and {} "+
		"Run {} on that plan, put the guard back, and plan once more.",
		guard, words.Strong("do not apply."), words.Code("keyshift fix"))
}

// Hidden is what an edit to a list means where ignore_changes keeps that out of the plan.
type Hidden struct {
	Listed  []*snapshot.Instance // are destroyed, though their entries stay in the list
	Dropped []*snapshot.Instance // stay, though their entries are gone
}

// tellIgnored rewrites a scale-down in which ignore_changes hides that it takes the wrong objects.
func (f *finder) tellIgnored(out *Finding, t tail) {
	given := f.ignoredNames(t)
	isListed := func(in *snapshot.Instance) bool { return given[identity.ChosenName(in, snapshot.Before)] }
	isDropped := func(in *snapshot.Instance) bool { return in.Exists(snapshot.Before) && !isListed(in) }
	hidden := Hidden{group.Where(t.gone, isListed), group.Where(t.survivors(), isDropped)}
	if len(hidden.Listed) == 0 || len(hidden.Dropped) == 0 {
		return
	}
	n, names := len(hidden.Listed), words.List(group.Map(hidden.Listed, calledToday), 2)
	out.Hidden, out.Severity, out.harm = hidden, severity.Danger, max(out.harm, downtime)
	out.Title = "Scaling down destroys " + names + ", which " + words.IsAre(n) + " still in your list"
	out.Threat = "destroy " + names + ", which " + words.Pick(n, "stays", "stay") + " in the list"
	out.Explanation = out.Explanation.Then("You removed {}, but {} keeps the others from sliding into {} place.",
		sayNames(hidden.Dropped), words.Code("ignore_changes"), words.Pick(len(hidden.Dropped), "its", "their"))
	out.Remedy = words.Say("Do not apply this. Key {} by name with {}, with a {} block from each object's present index to its name.",
		words.Code(declarationOf(t.Siblings)), words.Code("for_each"), words.Code("moved"))
}

// ignoredNames returns the names that the sources give the survivors of a scale-down, if ignore_changes covers those. Otherwise it is nil.
func (f *finder) ignoredNames(t tail) map[string]bool {
	const mostEvaluated = 1000
	first := t.gone[0]
	m, block := f.snap.Sources.BlockOf(first.Addr.Resource)
	if block == nil || f.sources.AreOthers() || len(t.survivors()) > mostEvaluated {
		return nil
	}
	isIgnored := func(d code.Definition) bool { return code.Ignores(block, d.Top()) }
	setters := group.Where(blameAttribute(first, identity.NamePattern(first, snapshot.Before)).setters(m, block), isIgnored)
	if len(setters) == 0 {
		return nil
	}
	places := map[string]eval.Place{}
	for _, p := range eval.NewConsole(f.snap).Modules(m.Dir) {
		places[p.Module().String()] = p
	}
	names := map[string]bool{}
	for _, in := range t.survivors() {
		p, isThere := places[in.Addr.Module.String()]
		if !isThere {
			return nil
		}
		given, err := p.In(in.Addr.Local(), in.Addr.Key).Value(setters[0].Expr)
		if err != nil {
			return nil
		}
		// The argument may be a whole map of tags, with the name among them.
		given.Leaves(func(_ value.Path, leaf *value.Value) { names[leaf.Text()] = leaf.Text() != "" })
	}
	return names
}
