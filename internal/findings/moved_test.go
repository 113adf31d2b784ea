package findings_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/findings"
	"github.com/keyshift/keyshift/internal/testkit"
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
