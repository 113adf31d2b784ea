package findings_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keyshift/keyshift/internal/testing/testkit"
)

func TestARebuiltDiskIsEmptyOnlyIfNothingFillsIt(t *testing.T) {
	assert.Equal(t,
		"You removed orders. Terraform destroys the volumes that hold billing and users and builds them again, from the image, in other slots.",
		testkit.Fault(t, "azure-from-image.json").Findings[0].Explanation.String())

	for want, source := range map[string]testkit.Attrs{
		"empty":             {"create_option": "Empty", "snapshot_id": testkit.Unknown},
		"from the snapshot": {"snapshot_id": "snap-0a1b2c3d"},
		"from the image":    {"image": "debian-12"},
		"from the source":   {"create_option": "Copy", "source_resource_id": testkit.Unknown},
	} {
		p := testkit.NewPlan(t)
		p.Replace("acme_disk.d[0]", testkit.Attrs{"id": "0", "name": "orders"}, testkit.Merge(source, testkit.Attrs{"name": "users"}))
		p.Delete("acme_disk.d[1]", testkit.Attrs{"id": "1", "name": "users"})
		assert.Contains(t, p.Analyze().Findings[0].Explanation.String(), "builds it again, "+want+", in another slot")
	}
}
