package summary_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/present/summary"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

func TestADiskThatAnUpdateDeletesIsALoss(t *testing.T) {
	disks := []testkit.Attrs{{"label": "system", "keep_on_remove": false}, {"label": "orders", "keep_on_remove": false}}
	p := testkit.NewPlan(t)
	p.Update("vsphere_virtual_machine.db", testkit.Attrs{"name": "db1", "disk": disks}, testkit.Attrs{"disk": disks[:1]})

	s := summary.Of(p.Analyze())

	assert.Equal(t, "Data is lost in the node db1", s.Headline)
	assert.NotContains(t, s.Sequel.String(), "Nothing is destroyed")
	require.Len(t, s.Sections, 1)
	assert.Equal(t, summary.Losses, s.Sections[0].Key)
	assert.Equal(t, "The update deletes 1 inline disk with its data: orders.", s.Sections[0].Lines[0].Texts[0].String())
}
