package findings

import (
	"fmt"
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/shift"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// chunks reports values that slide from one part of a long list to the next.
func (f *finder) chunks() {
	var found []*shift.Chunks
	for _, s := range f.siblings {
		if c := shift.InChunks(s); c != nil && !f.accountedFor(c.Steps[0][snapshot.Before]) {
			found = append(found, c)
		}
	}
	for _, same := range byCause(found, func(c *shift.Chunks) []any { return f.sharedCause(c.Siblings) }) {
		f.add(f.describeChunks(same))
	}
}

func (f *finder) describeChunks(all []*shift.Chunks) *Finding {
	lead := all[0]
	out := &Finding{Kind: Shift, Severity: severity.Warning, harm: downtime, Objects: Objects{Chunks: lead}}
	out.blame = blameAttribute(lead.Steps[0][snapshot.After], lead.Path.Pattern())
	out.blame.siblings = &lead.Siblings
	var hit []*snapshot.Instance
	for _, c := range all {
		for _, step := range c.Steps {
			out.Pairs = append(out.Pairs, Pair{Object: step[0].Address, From: step[0].Address, To: step[1].Address})
			hit = append(hit, step[:]...)
		}
	}
	f.claim(out, group.Unique(hit))

	passing, noun := group.Where(lead.Items, shift.Block.Passes), catalog.Noun(lead.Instances[0].Addr.Type)
	n, edit := len(passing), editOfBlocks(lead.Items)
	out.Title = fmt.Sprintf("%s pushes %s into %s", sayDoing(edit), words.Count(n, "other value"), words.Another(n, noun))
	first := passing[0]
	out.Explanation = tellEdit(edit).Then("{} cuts one list into chunks of {}, so {} goes from {} to {}.",
		words.Code(declarationOf(lead.Siblings)), words.Code(lead.Path.Pattern()),
		words.Strong(first.Name), words.Code(first.Slots[snapshot.Before]), words.Code(first.Slots[snapshot.After]))
	out.Evidence = []words.Text{words.Say(
		"The {} change one by one, so for a while a value may be in none of them, or be refused as a duplicate.", words.Plural(2, noun))}
	if rebuilt := len(group.Where(lead.Instances, func(in *snapshot.Instance) bool { return in.Action.Replaces() })); rebuilt > 0 {
		out.Severity, out.Threat = severity.Danger, "rebuild "+words.Count(rebuilt, noun)
		out.Explanation = out.Explanation.Then("{} {} rebuilt, and all that {} is missing meanwhile.",
			words.Capital(words.Few(rebuilt, noun)), words.IsAre(rebuilt), words.Pick(rebuilt, "it holds", "they hold"))
	}
	if slices.ContainsFunc(out.Instances, losesData) {
		out.harm = data
	}
	out.Remedy = words.Say("Keep each value in the chunk that it is in today: " +
		"write the chunks down as lists of their own, and edit only the one that changes.")
	return out
}
