package refactor

import (
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/engine/moved"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/refactor/desired"
	"github.com/keyshift/keyshift/internal/refactor/family"
	"github.com/keyshift/keyshift/internal/refactor/moves"
)

func sayBlocked(m moved.Move, obstacle moved.Obstacle) words.Text {
	if obstacle == moved.SecretKey {
		return words.Say("The address {} holds a secret, which is hidden here, so no move can be written for it.", words.Code(m.From))
	}
	return words.Say(
		"{} cannot move to {}: some new keys are old keys of other instances, and {} cannot swap. Give the resource a new name as well.",
		words.Code(m.From), words.Code(m.To), words.Code("moved"))
}

// whyClosed says why a family's code is not simply the user's to change, or returns nil.
func whyClosed(f *family.Family) words.Text {
	if module := f.ForeignModule(); module != nil {
		return words.Say("{} does not come from a local path, so its code is not yours to edit.", words.Code(module.Call()))
	}
	for _, members := range f.ByModule() {
		module := members[0].Module
		if others := f.OtherCalls(module); len(others) > 0 {
			return words.Say("{} has the same source as {}. Editing it re-keys {} too, and these moves do not cover that.",
				words.Code(module.Call()), words.Each(words.Code, others, mostNamed), words.Pick(len(others), "that call", "those calls"))
		}
	}
	return nil
}

// warnings returns what stands against the new keys, the verdict first.
func (r *Result) warnings(req Request) []words.Text {
	out := warnOf(r.Outcomes.WithMoved)
	if req.Key == "" && r.Recommended == findings.NoRoute && !r.GainsNothing {
		out = append(out, words.Say("{} This one does the least harm, and is not recommended.",
			words.Strong("No key that Keyshift tried is safe.")))
	}
	if r.Closed != nil {
		out = append(out, r.Closed)
	}
	if !r.GainsNothing {
		out = append(out, r.Keys.Warnings()...)
	}
	return slices.Concat(out, r.planWarnings(), warnOfSlips(r.state), codeWarnings(r.state))
}

// warnOfSlips names what picks from the family by position, and so goes to another object on every route.
func warnOfSlips(s *desired.State) []words.Text {
	slips := s.Slips()
	if len(slips) == 0 {
		return nil
	}
	first := slips[0]
	text := words.Say("{} picks by position, and still goes from {} to {}. If you do not mean that, make it pick {}.",
		words.Code(first.Reader.Address), words.Strong(first.From), words.Strong(first.To), words.Strong(first.From))
	if others := group.Map(slips[1:], func(slip desired.Slip) string { return slip.Reader.Address }); len(others) > 0 {
		text = text.Then("Check {} too.", words.Each(words.Code, others, mostNamed))
	}
	return []words.Text{text}
}

// warnOf returns the verdict on a route as a warning, unless the route is harmless.
func warnOf(o *Outcome) []words.Text {
	switch o.Severity {
	case severity.Danger:
		return []words.Text{words.Say("{} {}", words.Strong("Do not apply this."), o.Sentence)}
	case severity.Warning:
		return []words.Text{o.Sentence}
	default:
		return nil
	}
}

// planWarnings holds for every route.
func (r *Result) planWarnings() []words.Text {
	if r.state.Analysis.IsIncomplete() {
		return []words.Text{words.Say("This plan is incomplete, so instances may be missing here. Do not use this code without a full plan.")}
	}
	return nil
}

// ReorderWarnings returns what stands against reordering the state, the verdict first.
func (r *Result) ReorderWarnings() []words.Text {
	o := r.Outcomes.Reordered
	if o == nil {
		return nil
	}
	out := slices.Concat(warnOf(o), r.planWarnings(), warnOfSlips(r.state))
	if assumed := o.Plan.State.ByIndex; len(assumed) > 0 {
		out = append(out, sayByIndex(assumed))
	}
	return out
}

func sayByIndex(assumed []string) words.Text {
	return words.Say("{} {} computed from the index, and so {} taken to stay with it. What comes from your list goes along instead.",
		words.Each(words.Code, assumed, mostNamed), words.Pick(len(assumed), "looks", "look"), words.IsAre(len(assumed)))
}

// SayNoGain says why a result that GainsNothing has no route to take.
func (r *Result) SayNoGain() words.Text {
	if !r.Subject.IsKeyedByName() {
		return words.Say("The keys of {} count up, and its values give no better ones. They are safe if you wrote them down. "+
			"If you compute them from positions in a list, key by the list's entries instead.", words.Code(r.Resources[0]))
	}
	return words.Say("{} has names for keys already, and no finding is about it. Keep those keys.", words.Code(r.Resources[0]))
}

// SayPins says which values the map takes from today and not from the plan, or returns nil.
func (r *Result) SayPins() words.Text { return sayPins(r.state) }

func sayPins(s *desired.State) words.Text {
	if s == nil || len(s.Pins) == 0 {
		return nil
	}
	attributes := group.Distinct(s.Pins, func(p desired.Pin) string { return p.Path.Pattern() })
	objects := group.Distinct(s.Pins, func(p desired.Pin) *snapshot.Instance { return p.Object })
	return words.Say("The map keeps today's {} for {}.", words.Each(words.Code, attributes, mostNamed), words.Count(len(objects), "object"))
}

// codeWarnings says what the code rests on that the upload does not settle.
func codeWarnings(s *desired.State) []words.Text {
	var out []words.Text
	some := func(test func(*snapshot.Instance) bool) bool {
		return slices.ContainsFunc(s.Snapshot.Instances, func(in *snapshot.Instance) bool { return s.Has(in) && test(in) })
	}
	if slices.ContainsFunc(s.Members, (*family.Member).IsCall) {
		out = append(out, words.Say(
			"The file does not record what a module is given. "+
				"Inputs are read back from its resources where that is possible, so check them against your configuration."))
	}
	if s.Subject.IsMerge() && some(func(in *snapshot.Instance) bool { return in.ProviderConfig() == "" }) {
		out = append(out, words.Say(
			"The file does not say which provider configuration each of these resources uses. Merge them only if they have the same {} argument.",
			words.Code("provider")))
	}
	isPresumed := func(l *links.Link) bool { return l.To != nil && !l.Firm() }
	if some(func(in *snapshot.Instance) bool {
		return slices.ContainsFunc(s.Links.From(in, snapshot.After), isPresumed)
	}) {
		out = append(out, words.Say("Some links are unknown until apply. They are taken to join equal keys, as all the known ones do."))
	}
	if s.Edits.Add != "" {
		out = append(out, words.Say("Check the values of the new entry. Where no free one is known, it has {}.", words.Code("null")))
	}
	if s.Edits.KeepBoth {
		with := func(action snapshot.Action) []*snapshot.Instance {
			return group.Where(s.Snapshot.Instances, func(in *snapshot.Instance) bool { return in.Action == action && s.Has(in) })
		}
		for _, clash := range group.First(findings.Overlaps(with(snapshot.Create), with(snapshot.Delete)), mostNamed) {
			out = append(out, words.Say("{} {}", words.Strong("With both sets, the ranges overlap and the apply fails."), clash))
		}
	}
	if some(func(in *snapshot.Instance) bool { return in.Previous != nil }) {
		out = append(out, words.Say(
			"This plan moves some of these objects already. Keep your {} blocks: the new ones go on from where those end.",
			words.Code("moved")))
	}
	if some(func(in *snapshot.Instance) bool { return in.Importing }) {
		out = append(out, words.Say("This plan imports some of these objects. They get no move, so point their {} blocks at the new keys.",
			words.Code("import")))
	}
	if moved.MustImport(s.Snapshot) {
		if _, ok := moves.Imports(s); !ok {
			out = append(out, words.Say("Some ids are secret or missing here, so no import script can be written."))
		}
	}
	return out
}
