package fix

import (
	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// mostLinksTold is how many links of one sort get a warning each.
const mostLinksTold = 3

// repointed warns of what still goes from one object of a re-keyed block to another, although both stay, and has no finding.
// That is what a reader does whose position is computed, which no patch holds.
func (d *draft) repointed() []words.Text {
	own := d.main()
	if len(own.moves) == 0 {
		return nil
	}
	hasFinding := map[*snapshot.Instance]bool{}
	for _, f := range own.findings() {
		for _, in := range f.Instances {
			hasFinding[in] = true
		}
	}
	var out []words.Text
	var others []string
	for _, in := range own.snapshot().Instances {
		if in.Action == snapshot.NoOp || in.Previous != nil || hasFinding[in] {
			continue
		}
		switch from, to := repointing(own.analysis(), in); {
		case from == nil:
		case len(out) < mostLinksTold:
			out = append(out, words.Say("With the patch, {} still goes from {} to {}. If you do not mean that, pick the former by its key.",
				words.Code(in.Address), words.Code(from.Address), words.Code(to.Address)))
		default:
			others = append(others, in.Address)
		}
	}
	if len(others) > 0 {
		out = append(out, words.Say("The same holds for {}.", words.Each(words.Code, others, mostLinksTold)))
	}
	return out
}

// repointing returns the moved object that an instance lets go of, and the sibling that it takes instead. Both are nil if there is none.
func repointing(a *analysis.Analysis, in *snapshot.Instance) (from, to *snapshot.Instance) {
	for _, old := range a.Links.From(in, snapshot.Before) {
		next := a.Links.At(in, snapshot.After, old.Path)
		if next == nil || next.To == nil || next.To == old.To || !next.Firm() {
			continue
		}
		if old.To.Previous != nil && old.To.Stays() && old.Block() == next.Block() {
			return old.To, next.To
		}
	}
	return nil, nil
}

// doubled warns of a new instance whose position gives it a target that a pin keeps for a sibling, where the upload gives each its own.
func (d *draft) doubled() []words.Text {
	own := d.main()
	if !d.hasPins || own.plan == nil {
		return nil
	}
	wasShared := map[[2]string]bool{}
	argumentOf := func(l *links.Link) [2]string { return [2]string{l.From.Resource.Block.Address, l.Pattern} }
	for _, same := range sharedLinks(own.Analysis) {
		wasShared[argumentOf(same[0])] = true
	}
	var out []words.Text
	for _, same := range sharedLinks(own.analysis()) {
		fresh := group.Where(same, func(l *links.Link) bool { return !l.From.Exists(snapshot.Before) })
		kept := group.Where(same, func(l *links.Link) bool { return l.From.Stays() })
		if len(fresh) > 0 && len(kept) > 0 && !wasShared[argumentOf(same[0])] {
			out = append(out, words.Say("With the patch, the new {} points at {}, as {} does. If each needs its own, pin the new one too.",
				words.Code(fresh[0].From.Address), words.Code(fresh[0].To.Address), words.Code(kept[0].From.Address)))
		}
	}
	return group.First(out, mostLinksTold)
}

// sharedLinks returns each set of siblings' links that have one argument and one target after a plan.
func sharedLinks(a *analysis.Analysis) [][]*links.Link {
	var firm []*links.Link
	for _, in := range a.Snapshot.Instances {
		firm = append(firm, group.Where(a.Links.From(in, snapshot.After), func(l *links.Link) bool { return l.To != nil && l.Firm() })...)
	}
	type use struct {
		by      *snapshot.Resource
		pattern string
		of      *snapshot.Instance
	}
	alike := group.By(firm, func(l *links.Link) use { return use{l.From.Resource, l.Pattern, l.To} })
	return group.Where(alike, func(same []*links.Link) bool { return len(same) > 1 })
}
