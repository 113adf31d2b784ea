package compare_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/compare"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

func of(t *testing.T, before, after string) *compare.Result {
	return compare.Of(testkit.Case(t, before), testkit.Case(t, after))
}

func kinds(all []*findings.Finding) string {
	return strings.Join(group.Map(all, func(f *findings.Finding) string { return string(f.Kind) }), " ")
}

func TestVerdicts(t *testing.T) {
	const w = "volumes-wraparound/"
	for name, c := range map[string]struct {
		before, after, verdict          string
		resolved, introduced, remaining string
		moves                           int
	}{
		"the fix": {
			w + "change.plan.json", w + "for-each-moved.plan.json",
			"No volume moves any more: 6 destroys became 0, and 30 objects only change address.", "rewired", "", "shift", 30,
		},
		"the fix undone": {
			w + "for-each-moved.plan.json", w + "change.plan.json",
			"Now 6 volumes in use move to other nodes: 0 destroys became 6, and 30 objects end up at other addresses.", "", "rewired", "shift", 30,
		},
		"the fix without moved blocks": {
			w + "change.plan.json", w + "for-each.plan.json",
			"No volume moves any more, but 30 objects are now destroyed and created again: 6 destroys became 30.", "rewired", "rekeyed", "shift", 0,
		},
		"fewer destroys, and still a shift": {
			"silent-shift/change.plan.json", "silent-shift/insert.plan.json", "3 destroys became 0; a danger remains.", "", "", "shift", 0,
		},
		"two states": {
			w + "before.tfstate", w + "change.applied.json",
			"6 volumes changed host: 39 objects came, 6 objects were replaced, and 27 objects changed values.", "", "rewired", "", 0,
		},
		"raw and shown": {w + "before.tfstate", w + "before.state.json", "No difference.", "", "", "", 0},
		"a plan and its apply": {
			w + "change.plan.json", w + "change.applied.json", "The apply went as planned, and all 36 inferred links came true.", "", "",
			"rewired shift", 0,
		},
		"only addresses": {
			"blue-green-merge/before.tfstate", "blue-green-merge/merged-moved.plan.json", "Nothing but addresses changes: 6 objects move.", "", "",
			"", 6,
		},
		"secrets": {
			"secrets/before.tfstate", "secrets/before.state.json", "No difference, as far as can be seen: 6 hidden values cannot be compared.", "",
			"", "", 0,
		},
		"strangers": {
			w + "before.tfstate", "silent-shift/before.tfstate", "These seem to be about different infrastructure: they have no object in common.",
			"", "", "", 0,
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := of(t, c.before, c.after)
			assert.Equal(t, c.verdict, r.Verdict)
			assert.Equal(t, []string{c.resolved, c.introduced, c.remaining},
				[]string{kinds(r.Findings.Resolved), kinds(r.Findings.Introduced), kinds(r.Findings.Remaining)})
			assert.Len(t, r.Moves, c.moves)
		})
	}
}

func TestStatesShowTheMovesThatThePlanPredicted(t *testing.T) {
	for _, name := range []string{"volumes-wraparound", "azure-disks", "modules-ring", "addresses-offset"} {
		predicted := group.Map(testkit.Case(t, name+"/change.plan.json").Findings[0].Pairs, func(p findings.Pair) findings.Pair {
			p.Basis = ""
			return p
		})
		introduced := of(t, name+"/before.tfstate", name+"/change.applied.json").Findings.Introduced
		require.Len(t, introduced, 1, name)
		assert.ElementsMatch(t, predicted, introduced[0].Pairs, name)
	}
}

func TestEveryRecordedApply(t *testing.T) {
	applied, err := filepath.Glob(testkit.Path("*/change.applied.json"))
	require.NoError(t, err)
	for _, path := range applied {
		name := filepath.Base(filepath.Dir(path))
		r := of(t, name+"/change.plan.json", name+"/change.applied.json")
		assert.Equal(t, compare.Applied, r.Mode, name)
		assert.True(t, r.Inferences == nil || len(r.Inferences.False) == 0, name)
		for _, d := range r.Differences { // The AWS provider plans no such block for a burstable instance, and then makes one.
			assert.Equal(t, []string{"credit_specification"}, d.Attributes, "%s: %s", name, d.Before)
		}
		assert.Empty(t, of(t, name+"/before.tfstate", name+"/before.state.json").Differences, name)
		assert.Equal(t, compare.Pending, of(t, name+"/before.tfstate", name+"/change.plan.json").Mode, name)
	}
}

func sameAsItself(t *testing.T, paths []string) {
	for _, path := range paths {
		content, err := os.ReadFile(path)
		require.NoError(t, err)
		r := compare.Of(testkit.Analyze(t, content), testkit.Analyze(t, content))
		assert.True(t, strings.HasPrefix(r.Verdict, "No difference"), "%s: %s", path, r.Verdict)
		assert.Zero(t, len(r.Differences)+len(r.Moves)+len(r.Findings.Resolved)+len(r.Findings.Introduced), path)
	}
}

func TestRecordedFilesEqualThemselves(t *testing.T) { sameAsItself(t, testkit.Recorded(t)) }

func TestCorpusEqualsItself(t *testing.T) { sameAsItself(t, testkit.Corpus(t)) }

func TestARebuildUnderTheOldNameIsNoMove(t *testing.T) {
	for name, verdict := range map[string]string{
		"gcp-disks":        "3 volumes that held data are gone or replaced; in all, 3 objects went, and 6 objects were rebuilt under their old names.",
		"blue-green-merge": "6 objects were rebuilt under their old names.",
	} {
		r := of(t, name+"/before.tfstate", name+"/change.applied.json")
		assert.Equal(t, verdict, r.Verdict, name)
		assert.Empty(t, r.Moves, name)
		assert.Empty(t, r.MovedHCL, name)
		assert.True(t, r.Severity.IsHarm(), name)
	}
}

func TestAPlanThatChangesOnlyASecretDiffersFromItsState(t *testing.T) {
	assert.Equal(t, "The plan changes 1 hidden value, and this state cannot show whether it has been applied.",
		of(t, "secrets/before.tfstate", "secrets/change.plan.json").Verdict)
}
