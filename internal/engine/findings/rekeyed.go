package findings

import (
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/engine/moved"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// Candidates is old and new instances that match equally well, so that no move can be offered.
type Candidates struct {
	From []string `json:"from"`
	To   []string `json:"to"`
}

// rekeyed reports objects that are destroyed and created again under another
// address. All are one finding: one file of moved blocks is missing.
func (f *finder) rekeyed(found identity.Twins) {
	pairs := group.Where(found.Pairs, func(p identity.Pair) bool { return !f.explained[p.Old] })
	if len(pairs)+len(found.Ties) == 0 {
		return
	}
	advice := moved.Advise(f.snap, f.snap, group.Map(pairs, func(p identity.Pair) moved.Pair { return moved.Pair{Old: p.Old, New: p.New} }))
	pairs, ties := withCarried(pairs, found.Ties, advice.Carried)

	out := &Finding{Kind: Rekeyed, Severity: severity.Danger, harm: downtime, Objects: Objects{Rows: rekeyedRows(pairs, ties)}}
	var olds, news []*snapshot.Instance
	for _, p := range pairs {
		olds, news = append(olds, p.Old), append(news, p.New)
		if isMissingBlock(advice.Obstacles[p.Old]) {
			out.Twins = append(out.Twins, p)
			out.Pairs = append(out.Pairs, rekeyedPair(p))
		}
	}
	if slices.ContainsFunc(pairs, changesType) {
		out.Twins = nil // What a provider makes of another type's values cannot be predicted.
	}
	for _, t := range ties {
		olds, news = append(olds, t.Old...), append(news, t.New...)
		out.Candidates = append(out.Candidates, Candidates{group.Map(t.Old, addressOf), group.Map(t.New, addressOf)})
	}
	olds, news = group.Unique(olds), group.Unique(news)
	f.claimRekeyed(out, olds, news)

	out.Title = rekeyedTitle(olds, news, len(pairs) > 0)
	again := words.Pick(len(olds), "it again under another key", "them again under other keys")
	out.Threat = "destroy " + words.Count(len(olds), NounOf(olds)) + ", and build " + again
	if len(pairs) > 0 {
		out.Explanation = howRekeyed(pairs)
	}
	out.Explanation = out.Explanation.Then("To {}, a new address is a new object.", f.snap.Tool())
	if lost := group.Where(olds, holdsData); len(lost) > 0 {
		out.harm = data
		out.Explanation = out.Explanation.Then("The data in {} is lost.", words.Strong(words.Count(len(lost), NounOf(lost))))
	}
	if ips := group.Where(olds, isIPAddress); len(ips) > 0 {
		counted := words.Strong(words.Count(len(ips), "IP address"))
		out.Explanation = out.Explanation.Then("{} {} given up: {}.", counted, words.IsAre(len(ips)), sayNames(ips))
	}
	f.tellUnpaired(out, olds)
	out.MovedHCL = advice.HCL()
	out.Script = moved.Script(moved.Sh, f.snap.Program(), append(moved.StateMv(advice.Commands), advice.Retyping.Steps()...))
	out.Evidence = slices.Concat(rekeyEvidence(pairs, ties), f.adviceEvidence(pairs, advice), out.Evidence)
	out.Remedy = rekeyRemedy(pairs, advice, len(ties))
	out.blame = blameAddress(olds[0], news[0])
	if len(pairs) > 0 {
		out.blame = blameAddress(pairs[0].Old, pairs[0].New)
	}
	f.tellRivalBlock(out, pairs, advice.Blocks)
	f.add(out)
}

// tellRivalBlock puts a step in front of the remedy if a block of the sources leads where an offered one does.
// That happens when a rename by search and replace reaches an old block.
func (f *finder) tellRivalBlock(out *Finding, pairs []identity.Pair, offered []moved.Move) {
	w, move := moved.FirstClash(f.snap.Sources, offered)
	if w == nil || !w.LeadsTo(move.To) || f.sources.AreOthers() {
		return
	}
	out.Remedy = words.Say("The {} block at {} leads to {} already, and {} rejects a second. "+
		"First make it lead to {}, where the object is now, and do the same for any like it. {}",
		words.Code("moved"), code.LocationOf(w.ToAt).String(), words.Code(move.To), f.snap.Tool(), words.Code(move.From), out.Remedy)
	if i := slices.IndexFunc(pairs, func(p identity.Pair) bool { return strings.HasPrefix(p.New.Address, move.To) }); i >= 0 {
		out.blame = blameArrival(pairs[i].New)
	}
}

func changesType(p identity.Pair) bool { return moved.Pair{Old: p.Old, New: p.New}.ChangesType() }

func isIPAddress(in *snapshot.Instance) bool {
	return catalog.Of(in.Addr.Type).Class == catalog.Address
}

// tellUnpaired names all that the plan destroys and no block saves. What stands beside the pairs is what the author really took out.
func (f *finder) tellUnpaired(out *Finding, olds []*snapshot.Instance) {
	accounted := map[*snapshot.Instance]bool{}
	rekeyed := map[*snapshot.Block]bool{}
	for _, in := range olds {
		accounted[in], rekeyed[in.Resource.Block] = true, true
	}
	var beside, elsewhere []*snapshot.Instance
	for _, in := range f.snap.Instances {
		switch {
		case in.Action != snapshot.Delete || !in.IsCurrent() || accounted[in]:
			continue
		case rekeyed[in.Resource.Block]:
			beside = append(beside, in)
			out.Objects.Rows = append(out.Objects.Rows, Row{in, nil})
		default:
			elsewhere = append(elsewhere, in)
		}
		out.Unpaired = append(out.Unpaired, in.Address)
	}
	if n := len(beside); n > 0 {
		out.Explanation = out.Explanation.Then("{} really {}: nothing new matches {}.",
			sayNames(beside), words.Pick(n, "goes", "go"), words.Pick(n, "it", "them"))
	}
	if n := len(elsewhere); n > 0 {
		addresses := words.Each(words.Code, group.Map(elsewhere, addressOf), mostNamed+2)
		out.Evidence = append(out.Evidence, words.Say("{} {} {} destroyed too, and no block is offered, since nothing new matches {}.",
			words.Strong("Not paired:"), addresses, words.IsAre(n), words.Pick(n, "it", "them")))
	}
}

// calledToday returns what to call an existing object.
func calledToday(in *snapshot.Instance) string { return identity.Called(in, snapshot.Before) }

func sayNames(objects []*snapshot.Instance) words.Text {
	return words.Each(words.Strong, group.Map(objects, calledToday), mostNamed)
}

// withCarried adds the objects that go along with their module, and takes them out of the ties.
func withCarried(pairs []identity.Pair, ties []identity.Tie, carried []moved.Pair) ([]identity.Pair, []identity.Tie) {
	settled := map[*snapshot.Instance]bool{}
	for _, p := range carried {
		pairs = append(pairs, identity.Pair{Old: p.Old, New: p.New, Inferred: true})
		settled[p.Old], settled[p.New] = true, true
	}
	open := func(in *snapshot.Instance) bool { return !settled[in] }
	ties = group.Map(ties, func(t identity.Tie) identity.Tie {
		return identity.Tie{Old: group.Where(t.Old, open), New: group.Where(t.New, open)}
	})
	return pairs, group.Where(ties, func(t identity.Tie) bool { return len(t.Old) > 0 && len(t.New) > 0 })
}

// isMissingBlock reports whether a moved block is what an object lacks, even if this version has none.
func isMissingBlock(o moved.Obstacle) bool {
	return o == moved.None || o == moved.NoBlocks || o == moved.OtherPackage || o == moved.OtherType
}

func rekeyedPair(p identity.Pair) Pair {
	pair := Pair{Object: p.Old.Address, From: p.Old.Address, To: p.New.Address}
	if p.Inferred {
		pair.Basis = links.Inferred
	}
	return pair
}

func rekeyedRows(pairs []identity.Pair, ties []identity.Tie) []Row {
	rows := group.Map(pairs, func(p identity.Pair) Row { return Row{p.Old, p.New} })
	for _, t := range ties {
		for _, in := range t.Old {
			rows = append(rows, Row{in, nil})
		}
		for _, in := range t.New {
			rows = append(rows, Row{nil, in})
		}
	}
	return rows
}

// claimRekeyed records the finding as the cause of what happens to its objects, and to those that point at the new ones.
func (f *finder) claimRekeyed(out *Finding, olds, news []*snapshot.Instance) {
	out.Instances = slices.Concat(olds, news)
	for _, in := range out.Instances {
		f.explained[in] = true
	}
	for _, in := range news {
		for _, l := range f.links.To(in, snapshot.After) {
			if l.From.Exists(snapshot.Before) && !f.explained[l.From] {
				f.explained[l.From], f.dragged[l.From] = true, true
				out.knockOn = append(out.knockOn, l.From)
				out.Instances = append(out.Instances, l.From)
			}
		}
	}
}
