package attach_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/engine/attach"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

func TestWhenAnInlineDiskIsLost(t *testing.T) {
	const vsphere, azure = "vsphere_virtual_machine.vm", "azurerm_virtual_machine.vm"
	disk := attrs{"label": "data", "uuid": "6000C29a", "unit_number": 1, "keep_on_remove": false, "attach": false}
	with := func(changed attrs) attrs { return attrs{"name": "vm", "disk": []attrs{testkit.Merge(disk, changed)}} }
	without := attrs{"disk": []attrs{}}
	onAzure := func(deletes bool) attrs {
		return attrs{"name": "vm", "delete_data_disks_on_termination": deletes, "storage_data_disk": []attrs{{"name": "data", "lun": 0}}}
	}
	for name, c := range map[string]struct {
		host          string
		before, after attrs // after is nil if the host is destroyed
		want          attach.Fate
	}{
		"its block is dropped":        {vsphere, with(nil), without, attach.Destroyed},
		"a stand-in takes its block":  {vsphere, with(nil), with(attrs{"label": "<deleted>"}), attach.Destroyed},
		"dropped, but kept on remove": {vsphere, with(attrs{"keep_on_remove": true}), without, attach.Detached},
		"dropped, but external":       {vsphere, with(attrs{"attach": true}), without, attach.Detached},
		"only labelled anew":          {vsphere, with(nil), with(attrs{"label": "logs"}), attach.Detached},
		"its host goes":               {vsphere, with(nil), nil, attach.Destroyed},
		"its host goes, and keeps it": {vsphere, with(attrs{"keep_on_remove": true}), nil, attach.Detached},
		"Azure drops it":              {azure, onAzure(true), attrs{"storage_data_disk": []attrs{}}, attach.Detached},
		"Azure deletes it":            {azure, onAzure(true), nil, attach.Destroyed},
		"Azure leaves it":             {azure, onAzure(false), nil, attach.Detached},
	} {
		t.Run(name, func(t *testing.T) {
			p := testkit.NewPlan(t)
			if c.after == nil {
				p.Delete(c.host, c.before)
			} else {
				p.Update(c.host, c.before, c.after)
			}
			a := p.Analyze()
			require.Len(t, a.Attachments[snapshot.Before], 1)
			assert.Equal(t, c.want, a.Attachments[snapshot.Before][0].Fate)
			assert.Equal(t, c.want == attach.Destroyed, len(a.DataLost) > 0)
		})
	}
}
