package board_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keyshift/keyshift/internal/engine/attach"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/present/board"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

func TestABoardMarksWhatAConflictIsAbout(t *testing.T) {
	for name, want := range map[string]map[attach.Clash]int{
		"device-collision/even.plan.json":              {attach.SlotTaken: 4},
		"device-collision/two-zones.plan.json":         {attach.OtherZone: 1},
		"first-deploy-slot-collision/change.plan.json": {attach.SlotCrowded: 3},
		"device-collision/odd.plan.json":               {},
		"flatten-pairs/with-new-image.plan.json":       {}, // Hosts that cannot be told share a row, and that is no clash.
	} {
		got := map[attach.Clash]int{}
		for _, b := range board.All(testkit.Case(t, name).Attachments) {
			for _, row := range b.Rows {
				for _, a := range row.Held[snapshot.After] {
					if a.Clash != attach.NoClash {
						got[a.Clash]++
						assert.True(t, row.Affected, name)
					}
				}
			}
		}
		assert.Equal(t, want, got, name)
	}
}
