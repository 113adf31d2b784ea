package findings

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/equal"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// exchange is the keys that leave a for_each, and those that take their place.
type exchange struct {
	snapshot.Siblings
	old, new []*snapshot.Instance
	next     map[*snapshot.Instance]*snapshot.Instance // the counterpart of each old one that has any
}

// keysReplaced reports new keys that push old ones out, where the objects really differ.
func (f *finder) keysReplaced() {
	var found []exchange
	for _, s := range f.siblings {
		x := exchange{Siblings: s}
		x.old = f.keysWith(s, snapshot.Delete, snapshot.After)
		x.new = f.keysWith(s, snapshot.Create, snapshot.Before)
		if len(x.old) == 0 || len(x.new) == 0 {
			continue
		}
		x.next = identity.Counterparts(s, x.old, x.new)
		// Several keys that come and go beside others that stay, with nothing in common, are ordinary edits.
		if len(x.next) > 0 || len(x.old)+len(x.new) == len(s.Instances) {
			found = append(found, x)
		}
	}
	for _, same := range byCause(found, func(x exchange) []any {
		return append(f.sharedCause(x.Siblings), "keys "+x.Key(x.old[0]).Text()+"\x00"+x.Key(x.new[0]).Text())
	}) {
		f.add(f.describeExchange(same))
	}
}

// keysWith returns the unexplained siblings that have an action, and whose name key is missing on one side.
func (f *finder) keysWith(s snapshot.Siblings, action snapshot.Action, missing snapshot.Side) []*snapshot.Instance {
	return group.Where(s.Instances, func(in *snapshot.Instance) bool {
		if in.Action != action || !s.Key(in).IsName() || f.explained[in] {
			return false
		}
		// A module instance that stays, and only gains or loses this resource, is no key that comes or goes.
		return s.Step < 0 || !f.hasModule(missing, in.Addr.Module[:s.Step+1].String())
	})
}

func (f *finder) describeExchange(all []exchange) *Finding {
	lead := slices.MaxFunc(all, func(a, b exchange) int { return cmp.Compare(prominence(a.old[0]), prominence(b.old[0])) })
	if i := slices.IndexFunc(all, func(x exchange) bool { return holdsData(x.old[0]) }); i >= 0 {
		lead = all[i]
	}
	out := &Finding{Kind: KeysReplaced, Severity: severity.Warning, harm: downtime, Refactor: []string{lead.Address()}}
	out.blame = blameKeys(lead.Siblings)
	var hit, gone []*snapshot.Instance
	for _, x := range all {
		hit = append(append(hit, x.old...), x.new...)
		if x.old[0].Resource.Block == lead.old[0].Resource.Block {
			gone = append(gone, x.old...)
		}
		for _, old := range x.old {
			out.Pairs = append(out.Pairs, Pair{Object: old.Address, From: old.Address})
			if x.next[old] != nil {
				out.Pairs[len(out.Pairs)-1].To = x.next[old].Address
			}
		}
	}
	f.claim(out, group.Unique(hit))
	if slices.ContainsFunc(out.Instances, losesData) {
		out.Severity, out.harm = severity.Danger, data
	}
	paired := map[*snapshot.Instance]bool{}
	drawn := group.Map(lead.old, func(old *snapshot.Instance) Row {
		paired[lead.next[old]] = true
		return Row{old, lead.next[old]}
	})
	for _, in := range group.Where(lead.new, func(in *snapshot.Instance) bool { return !paired[in] }) {
		drawn = append(drawn, Row{nil, in})
	}
	out.Objects = Objects{Rows: drawn, Subject: lead.Address(), Unlike: true}
	keys := func(instances []*snapshot.Instance) words.Text {
		return words.Each(words.Strong, group.Map(instances, func(in *snapshot.Instance) string { return lead.Key(in).Text() }), mostNamed)
	}
	n, noun := len(group.Unique(gone)), NounOf(lead.old)
	newKeys := words.Count(len(lead.new), "new key") + words.Pick(len(lead.new), " takes", " take")
	out.Title = fmt.Sprintf("%s the place of %s, which %s destroyed", newKeys, words.Count(n, noun), words.IsAre(n))
	out.Explanation = words.Say("{} keeps only what is declared. {} now has {} instead of {}, so the new {} the old instead of joining {}.",
		f.snap.Tool(), words.Code(lead.Address()), keys(lead.new), keys(lead.old),
		words.Pick(len(lead.new), "one replaces", "ones replace"), words.Pick(len(lead.old), "it", "them"))
	out.Evidence = []words.Text{lead.difference()}
	if clashes := Overlaps(lead.new, lead.old); len(clashes) > 0 {
		out.Evidence = append(out.Evidence, words.Say("To keep both, the new ones need other ranges: {}", clashes[0]))
	}
	out.Remedy = words.Say("If you mean to add, keep both sets of keys in {}. If you mean to replace, the plan is right.",
		words.Code("for_each"))
	return out
}

// difference says why no moves are offered. A tag can be changed in place, so
// objects that differ in nothing else may well be meant to be the same.
func (x exchange) difference() words.Text {
	var attributes []string
	onlyLabels := true
	for old, next := range x.next {
		equal.Compare(old.Schema(), old.Before, next.After, equal.Options{AsWritten: true}, func(d equal.Difference) {
			if len(d.Path) > 0 && !d.A.IsEmpty() && !d.B.IsEmpty() && d.Verdict == equal.Differs &&
				catalog.CopyOf(old.Addr.Type, d.Path[0].Name) == "" {
				attributes = append(attributes, d.Path.Pattern())
				onlyLabels = onlyLabels && catalog.IsLabel(d.Path)
			}
		})
	}
	slices.Sort(attributes)
	differ, moved := words.Each(words.Code, slices.Compact(attributes), mostNamed), words.Code("moved")
	switch {
	case len(attributes) == 0:
		return words.Say("Nothing shows that a new object is an old one under another key, so no {} blocks are offered.", moved)
	case onlyLabels:
		return words.Say(
			"The objects differ only in {}. If you mean to rename them, a {} block from each old key to its new one keeps them.",
			differ, moved)
	default:
		return words.Say("The objects really differ, in {}, so {} blocks would be wrong here.", differ, moved)
	}
}
