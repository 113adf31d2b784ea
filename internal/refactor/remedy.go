package refactor

import (
	"context"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/refactor/family"
	"github.com/keyshift/keyshift/internal/refactor/predict"
)

// instancesToAdvise is how much is spent on the remedies of one upload: findings times its size.
// The findings beyond it keep their general advice, which promises nothing.
const instancesToAdvise = 20_000

// Analyze analyses an upload, and gives its findings the remedies that were tried and found safe.
func Analyze(s *snapshot.Snapshot) *analysis.Analysis {
	return AnalyzeBeside(s, func(*analysis.Analysis) {})
}

// AnalyzeBeside is Analyze, and calls start before it tries the remedies. What start
// sets off may read the analysis meanwhile, except for the remedies of its findings.
func AnalyzeBeside(s *snapshot.Snapshot, start func(*analysis.Analysis)) *analysis.Analysis {
	a := analysis.Of(s)
	start(a)
	budget := instancesToAdvise
	for _, f := range a.Findings {
		if len(f.Twins) == 0 && (len(f.Refactor) == 0 || f.Kind == findings.ScaleDown) {
			continue
		}
		if budget -= len(s.Instances); budget < 0 {
			break
		}
		if len(f.Twins) > 0 {
			adviseMoves(a, f)
		} else {
			adviseRefactor(a, f)
		}
	}
	return a
}

// RequestFor returns the exploration that a finding leads to.
func RequestFor(f *findings.Finding) Request {
	return Request{Resources: f.Refactor, KeepBoth: f.Kind == findings.KeysReplaced}
}

// adviseMoves adds to a remedy what its moved blocks lead to.
func adviseMoves(a *analysis.Analysis, f *findings.Finding) {
	o := outcomeOf(predict.Moving(a, f.Twins))
	f.Trial = trialOf(o, findings.MovedBlocks)
	if !o.verdict().IsSafe() {
		f.Remedy = f.Remedy.Then("{}", words.Strong("The moves alone are not enough."))
	}
	f.Remedy = f.Remedy.Then("{}", sayNextPlan(f.Trial))
}

// adviseRefactor gives a finding the default route of its refactor as its remedy, or says that none is safe.
func adviseRefactor(a *analysis.Analysis, f *findings.Finding) {
	c, err := newChooser(a, RequestFor(f))
	if err != nil {
		return
	}
	ranked, err := c.rank(context.Background(), 0)
	if err != nil {
		return
	}
	best, err := c.choose(ranked)
	if err != nil || len(best.problems) > 0 {
		return
	}
	route := c.recommend(best)
	o := c.ranking(best)
	if route == findings.Reorder {
		o = c.reordered(best)
	}
	f.Trial = trialOf(o, route)
	f.Trial.Key, f.Trial.Pin = best.keys.Template, best.isPinned()
	f.Remedy = c.sayRemedy(f, best)
	for _, rest := range group.First(o.verdict().Leaves(f), 1) {
		if route != findings.NoRoute && len(rest.Refactor) > 0 {
			f.Remedy = f.Remedy.Then("{} {} needs a refactor of its own.",
				words.Strong("That cures only a part."), words.Code(rest.Refactor[0]))
		}
	}
}

func trialOf(o *Outcome, route findings.Route) *findings.Trial {
	v := o.verdict()
	trial := &findings.Trial{Route: route, Counts: o.Counts, Unsure: o.Unsure, DataLost: addressesOf(v.DataLost), Sentence: v.Sentence()}
	trial.Remaining = group.Map(o.Analysis.Findings, func(f *findings.Finding) string { return f.Title })
	return trial
}

func sayNextPlan(t *findings.Trial) words.Text {
	text := words.Say("The plan then has {} to add, {} to change and {} to destroy", words.Number(t.Add), words.Number(t.Change),
		words.Number(t.Destroy))
	if t.Unsure > 0 {
		text = words.Say("{}, besides {} that this plan cannot tell about", text, words.Number(t.Unsure))
	}
	return words.Say("{}. {}", text, t.Sentence)
}

func (c *chooser) sayRemedy(f *findings.Finding, best *attempt) words.Text {
	sources := group.Map(c.family.Members, func(m *family.Member) string { return strings.Join(m.Sources, ", ") })
	members := words.Each(words.Code, sources, mostNamed)
	var text words.Text
	switch f.Trial.Route {
	case findings.NoRoute:
		return c.sayNoRemedy(f)
	case findings.KeepBoth:
		text = words.Say("If you mean to replace, the plan is right. If you mean to add, keep both sets of keys in {}.",
			words.Code(f.Refactor[0]))
	case findings.Reorder:
		text = c.closed.Then("If this is not what you mean, reorder the state of {} with {} before you apply, and leave the code as it is.",
			members, words.Code("state mv"))
	case findings.Pins:
		text = words.Say("{} cannot help, since the keys are right already. If this is not what you mean, pin the values of {} in a map.",
			words.Code("moved"), members)
	default:
		text = words.Say("If this is not what you mean, key {} by {} with {}, and add the {} blocks.",
			members, words.Code(best.keys.Template), words.Code("for_each"), words.Code("moved"))
	}
	if f.Misplacement == findings.MaybeMisplaced {
		if f.Trial.Route == findings.Pins {
			text = words.Say("If they are right, pin the values of {} in a map.", members)
		}
		text = findings.SayIfMovesAreWrong(f).Then("{}", text)
	}
	if pins := sayPins(best.state); pins != nil && f.Trial.Route != findings.Reorder {
		text = text.Then("{}", pins)
	}
	text = text.Then("{}", sayNextPlan(f.Trial))
	for _, slips := range warnOfSlips(best.state) {
		text = text.Then("{}", slips)
	}
	return text
}

func (c *chooser) sayNoRemedy(f *findings.Finding) words.Text {
	switch {
	case f.Kind == findings.KeysReplaced:
		return words.Say("If you mean to replace, the plan is right. {} {}",
			words.Strong("Keeping both sets of keys as they are is not safe."),
			f.Trial.Sentence)
	case f.Misplacement == findings.MaybeMisplaced:
		return findings.SayIfMovesAreWrong(f).Then("If they are right, do not apply this: Keyshift found no refactor that is safe.")
	case c.closed != nil:
		return c.closed.Then("Reordering the state does not help either. " +
			"If this is not what you mean, change the module's inputs so that each existing entry keeps its place: " +
			"add at the end, and remove only from the end.")
	default:
		return words.Say("{} If this is not what you mean, do not apply it. "+
			"Undo the edit, or change the code by hand so that each existing object keeps its values, and upload the next plan.",
			words.Strong("Keyshift found no refactor that is safe."))
	}
}
