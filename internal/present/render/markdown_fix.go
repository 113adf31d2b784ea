package render

import (
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/refactor"
)

// fix writes the patch, folded, if it cures something that is not accepted. A patch is shown whole or not at all.
func (c *comment) fix(e Entry) {
	if e.Fix == nil || !wantsFix(e.Analysis) {
		return
	}
	f := e.Fix()
	if f == nil || len(f.Patch) == 0 {
		return
	}
	const longestDiff = CommentLimit / 3
	diff, err := f.Diff()
	// Without its script, a patch that moves objects by script would destroy them.
	if err == nil && f.ByScript == nil && len(diff) <= longestDiff {
		if folded := foldedFix(f, diff); c.fits(folded) {
			c.block("%s", folded)
			return
		}
	}
	c.block("**There is a fix** that a comment cannot hold. `keyshift fix` prints it.%s", e.tab(FixOffer, "/refactor"))
}

func foldedFix(f *refactor.Fix, diff string) string {
	outcome := f.Outcomes[0]
	counts := Counts(snapshot.Plan, snapshot.Summary{Counts: outcome.Counts})
	paragraphs := []string{
		"<details><summary><b>The fix:</b> " + escape(words.Clip(f.Title(), 200)) + "</summary>",
		strings.TrimSpace("With it, the plan should be **" + counts + "**. " + styled(outcome.Sentence)),
	}
	var cautions []string
	for _, r := range f.Remaining {
		cautions = append(cautions, "- Not fixed: "+escape(words.Clip(r.Title, 200))+". "+styled(r.Reason))
	}
	cautions = append(cautions, group.Map(f.Warnings, func(w words.Text) string { return "- " + styled(w) })...)
	if f.MovesAnything() {
		cautions = append(cautions, "- "+checkOtherWorkspaces)
	}
	if len(cautions) > 0 {
		paragraphs = append(paragraphs, strings.Join(cautions, "\n"))
	}
	paragraphs = append(paragraphs,
		"Run `keyshift fix tfplan --write`, or apply this with `patch -p1` "+styled(PatchFolder(f))+":",
		fenced("diff", diff)+"</details>")
	return strings.Join(paragraphs, "\n\n")
}
