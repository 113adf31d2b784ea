package findings_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

// The cases of testdata/reports, against the answers in its README.
func TestPublicReports(t *testing.T) {
	for name, c := range map[string]struct{ finding, says string }{
		"grants-gain-a-member": {
			"shift danger: Inserting (serviceAccount:reports@ledger.example.com, roles/cloudsql.client) rebuilds 4 other objects",
			"1 to add, 0 to change and 0 to destroy",
		},
		"upgrade-counts-from-one": {
			"rekeyed danger: 3 objects are destroyed and created again under other addresses",
			`member[2] module.database.terraform_data.member["3"]`,
		},
		"zero-replicas-takes-writer": {
			"scale-down warning: Scaling down to none destroys 2 objects: bookings-1 and bookings-2", "No instance is left.",
		},
		"policy-inserted-first": {
			"shift danger: Inserting audit-trail rebuilds push-images and 2 more",
			"the access that push-images, read-settings and write-logs give is gone",
		},
		"numbered-rule-keys": {"shift danger: Inserting (port 9100, billing) rebuilds 3 other rules", "are not in force"},
		"subnet-tiers-overlap": {
			"conflict danger: The apply will fail: 1 new range overlaps another new one", "public[0] takes 10.60.48.0/20",
		},
		"peering-routes-lose-a-table": {
			"shift danger: Removing (batch, 10.90.0.0/20) and (batch, 10.90.64.0/20) rebuilds 4 other routes", "has no route",
		},
		"move-covers-first-module-only": {
			"rekeyed danger: 4 objects are destroyed and created again under other addresses", "0 to add, 0 to change and 0 to destroy",
		},
		"named-hosts-subnets-reordered": {
			"rewired danger: 3 nodes move to other subnets, which rebuilds them", "keeps today's subnet_id for 3 objects",
		},
		"one-volume-many-hosts":      {"conflict danger: The apply will fail: 1 volume is attached more than once", "all claim scratch"},
		"first-worker-group-retired": {"shift danger: Removing legacy rebuilds general and batch", "0 to add, 0 to change and 2 to destroy"},
	} {
		t.Run(name, func(t *testing.T) {
			plan := "../reports/" + name + "/change.plan.json"
			for _, all := range [][]*findings.Finding{testkit.Case(t, plan).Findings, testkit.CaseWithSources(t, plan).Findings} {
				require.Len(t, all, 1)
				f := all[0]
				assert.Equal(t, c.finding, fmt.Sprintf("%s %s: %s", f.Kind, f.Severity, f.Title))
				assert.Contains(t, fmt.Sprint(f.Explanation, f.Remedy, f.Pairs), c.says)
				assert.NotContains(t, f.Remedy.String(), "go ahead")
			}
		})
	}
}

func TestTheHarmlessTwinsOfPublicReportsAreQuiet(t *testing.T) {
	plans, err := filepath.Glob(testkit.Path("../reports/*/harmless.plan.json"))
	require.NoError(t, err)
	require.Len(t, plans, 4)
	for _, plan := range plans {
		name := "../reports/" + filepath.Base(filepath.Dir(plan)) + "/harmless.plan.json"
		assert.Empty(t, testkit.Case(t, name).Findings, name)
		assert.Empty(t, testkit.CaseWithSources(t, name).Findings, name)
	}
}
