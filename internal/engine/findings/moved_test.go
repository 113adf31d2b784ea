package findings_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

func TestOfferedBlocksSpareTheObjectsInRealTerraform(t *testing.T) {
	for _, c := range []struct {
		name, step     string
		moves, destroy int // what is still destroyed is meant to be
	}{
		{"volumes-wraparound", "for-each", 30, 0},
		{"list-removal", "for-each", 1, 1},
		{"positional-keys", "change", 3, 1},
		{"every-action", "change", 10, 4},
		{"keys-change-case", "change", 2, 0},
		{"untagged-eips-to-for-each", "hosts-moved", 2, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			recorded := testkit.Case(t, c.name+"/"+c.step+".plan.json")
			offer := recorded.Findings[0]
			require.Len(t, offer.Pairs, c.moves)

			w := testkit.CaseWorkspace(t, c.name, c.step)
			w.Write("offered.tf", offer.MovedHCL)
			fixed := testkit.Analyze(t, w.Plan("-refresh=false"))

			assert.Equal(t, c.destroy, fixed.Summary.Destroy)
			assert.Equal(t, recorded.Summary.Move+c.moves, fixed.Summary.Move)
			for _, p := range offer.Pairs {
				assert.True(t, fixed.Snapshot.Instance(p.To).Stays(), p.To)
			}
			for _, f := range fixed.Findings {
				assert.NotEqual(t, findings.Rekeyed, f.Kind, f.Title)
			}
		})
	}
}

// Each configuration is planned by real Terraform, with and without what Keyshift offers.
func TestNoOfferedBlockIsRejectedOrSkipped(t *testing.T) {
	single := func(name, input string) string {
		return fmt.Sprintf("resource \"terraform_data\" %q {\n input = %q\n}\n", name, input)
	}
	counted := func(name, inputs string) string {
		return fmt.Sprintf("resource \"terraform_data\" %q {\n count = length(%s)\n input = element(%[2]s, count.index)\n}\n", name, inputs)
	}
	keyed := func(name, inputs string) string {
		return fmt.Sprintf("resource \"terraform_data\" %q {\n for_each = toset(%s)\n input = each.key\n}\n", name, inputs)
	}
	for name, c := range map[string]struct {
		before, after string
		refused       string // a block that is not offered, since it would not work
	}{
		"out of a resource that stays": {before: counted("a", `["ash", "birch"]`), after: counted("a", `["ash"]`) + single("b", "birch")},
		"no key to a key":              {before: single("a", "ash"), after: keyed("a", `["ash"]`)},
		"a key to no key":              {before: keyed("a", `["ash"]`), after: single("a", "ash")},
		"two resources trade objects": {
			before: counted("a", `["ash"]`) + counted("b", `["birch"]`), after: keyed("a", `["birch"]`) + keyed("b", `["ash"]`),
		},
		"the source loses its count":    {before: counted("a", `["ash", "birch"]`), after: single("a", "ash") + single("b", "birch")},
		"the destination gains a count": {before: single("a", "ash") + single("b", "birch"), after: counted("a", `["ash", "birch"]`)},
		"the source is switched off":    {before: single("a", "ash"), after: counted("a", `[]`) + single("b", "ash")},
		"beside a block that is there": {
			before: single("a", "ash") + single("b", "birch"),
			after:  counted("a", `["ash", "birch"]`) + "moved {\n from = terraform_data.a\n to = terraform_data.a[0]\n}\n",
		},
		"the source is still declared": {
			before: single("a", "ash"), after: keyed("a", `["elm"]`) + single("b", "ash"),
			refused: "moved {\n from = terraform_data.a\n to = terraform_data.b\n}\n",
		},
		"the destination is occupied": {
			before: single("a", "ash") + keyed("b", `["elm"]`), after: single("b", "ash"),
			refused: "moved {\n from = terraform_data.a\n to = terraform_data.b\n}\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := testkit.NewWorkspace(t, "terraform")
			w.Write("main.tf", c.before)
			w.Run("apply", "-auto-approve")
			w.Write("main.tf", c.after)
			offer := testkit.Analyze(t, w.Plan()).Findings[0]
			require.Equal(t, findings.Rekeyed, offer.Kind)
			if c.refused == "" {
				w.Write("offered.tf", offer.MovedHCL)
				assert.Zero(t, testkit.Analyze(t, w.Plan()).Summary.Destroy, offer.MovedHCL)
				return
			}
			assert.Empty(t, offer.MovedHCL)
			w.Write("refused.tf", c.refused)
			assert.Regexp(t, "Moved object still exists|Unresolved resource instance address changes", w.Try("plan", "-no-color"))
		})
	}
}
