package fix

import (
	"iter"
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/refactor/family"
	"github.com/keyshift/keyshift/internal/refactor/predict"
	"github.com/keyshift/keyshift/internal/refactor/verdict"
)

// The cost of a search is bounded: each prediction is charged with the size of its upload.
const (
	instancesToPredict = 100_000
	fewestPredictions  = 12
	smallestCharge     = 200
	deepestCure        = 4 // findings that one cure brings to light, one after the other
	mostFamilies       = 30
)

// search tries drafts.
type search struct{ budget int }

// start checks that each upload has its own sources, and returns the empty draft. subjects are blocks that will get new keys in any case.
func start(uploads []Upload, subjects ...string) (*search, *draft, error) {
	d := &draft{}
	for i, u := range uploads {
		name := "This " + string(u.Snapshot.Kind)
		if i > 0 {
			name = u.Name
		}
		if err := predict.CheckSources(u.Analysis, name, "no patch can be proved"); err != nil {
			return nil, nil, err
		}
		d.trials = append(d.trials, newTrial(u, subjects...))
	}
	return newSearch(d.trials), d, nil
}

func newSearch(trials []*trial) *search {
	size := 0
	for _, t := range trials {
		size += len(t.Snapshot.Instances)
	}
	return &search{max(instancesToPredict*len(trials), fewestPredictions*size)}
}

// newTrial returns the trial of an upload's own sources.
func newTrial(u Upload, subjects ...string) *trial {
	requests := group.Map(group.First(u.Findings, mostFamilies), func(f *findings.Finding) []string { return f.Refactor })
	var families []*family.Family
	for _, resources := range append(requests, subjects) {
		if f, err := family.Find(u.Analysis, family.Request{Resources: resources}); err == nil {
			families = append(families, f)
		}
	}
	from := &origin{Upload: u, baseline: predict.NewBaseline(u.Analysis), intent: verdict.IntentIn(u.Analysis, families...)}
	return &trial{origin: from, tree: u.Snapshot.Sources}
}

// cureAll cures one wanted finding after the other. It returns why the rest remain, by their titles.
func (s *search) cureAll(d *draft, isWanted func(*findings.Finding) bool) (*draft, map[string]error) {
	reasons := map[string]error{}
	for {
		open := group.Where(d.subject().findings(), func(f *findings.Finding) bool { return reasons[f.Title] == nil && isWanted(f) })
		if len(open) == 0 {
			return d, reasons
		}
		if cured, err := s.cure(d, open[0], 0); err != nil {
			reasons[open[0].Title] = err
		} else {
			d = cured
		}
	}
}

// cure returns the least harmful draft that goes on from one, and no longer has a finding of it. The error says why there is none.
func (s *search) cure(d *draft, f *findings.Finding, depth int) (*draft, error) {
	if err := whyIncurable(d.subject(), f); err != nil {
		return nil, err
	}
	kinds := []iter.Seq2[*draft, error]{s.rekeyed(d, Request{Resources: subjectOf(f)}), s.withMovedBlocks(d, f), s.pinned(d, f)}
	return s.best(func(yield func(*draft, error) bool) {
		for _, routes := range kinds {
			for next, err := range routes {
				if !yield(next, err) {
					return
				}
			}
		}
	}, f, depth)
}

// best follows some routes up, and returns the safe one that does least harm. meant is the finding that they must cure, or nil.
func (s *search) best(routes iter.Seq2[*draft, error], meant *findings.Finding, depth int) (*draft, error) {
	var best *draft
	var reasons []error
	for next, err := range routes {
		if err == nil {
			next, err = s.followUp(next, meant, depth)
		}
		switch {
		case err != nil:
			reasons = append(reasons, err)
		case next.subject().verdict().IsFlawless():
			return next, nil
		case best == nil || next.subject().verdict().Compare(best.subject().verdict()) < 0:
			best = next
		}
	}
	if best == nil {
		return nil, mostTelling(reasons)
	}
	return best, nil
}

// followUp cures what a route leaves or brings to light, and checks that the end is safe everywhere.
func (s *search) followUp(d *draft, meant *findings.Finding, depth int) (*draft, error) {
	if d.subject().plan == nil {
		return nil, errNoRoute
	}
	isMeant := func(f *findings.Finding) bool { return meant != nil && f.Title == meant.Title }
	left := slices.Concat(d.subject().verdict().Findings(), group.Where(d.subject().findings(), isMeant))
	if len(left) > 0 && depth < deepestCure {
		if further, err := s.cure(d, left[0], depth+1); err == nil {
			d = further
		}
	}
	if slices.ContainsFunc(d.subject().findings(), isMeant) {
		return nil, errNoRoute
	}
	for i, t := range d.judged() {
		if t.plan != nil && !t.verdict().IsSafe() {
			return nil, inWorkspace(d, i, &harmful{d.steps[len(d.steps)-1].Title, t.verdict().Sentence()})
		}
	}
	if d.ahead != nil {
		return d, d.checkCeilings()
	}
	return d, nil
}

// subjectOf returns the resource or module call whose keys may be a finding's cause.
func subjectOf(f *findings.Finding) []string {
	first := f.Instances
	if len(f.Twins) > 0 {
		first = []*snapshot.Instance{f.Twins[0].New}
		if old := f.Twins[0].Old; old.Resource.Block != first[0].Resource.Block || !old.Addr.Key.IsName() || !first[0].Addr.Key.IsName() {
			return nil // The author has chosen the new address.
		}
	}
	if len(f.Refactor) > 0 || len(first) == 0 {
		return f.Refactor
	}
	attachment := slices.IndexFunc(first, func(in *snapshot.Instance) bool { return catalog.Attaches(in.Addr.Type) })
	return []string{first[max(0, attachment)].Resource.Address}
}
