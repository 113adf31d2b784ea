package board_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/attach"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/present/board"
	"github.com/keyshift/keyshift/internal/testing/scale"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

func TestPagesFoldUnaffectedHostsAndLoseNone(t *testing.T) {
	const cells = 20
	var plan bytes.Buffer
	require.NoError(t, scale.Copies(&plan, testkit.File(t, "volumes-wraparound/change.plan.json"), cells, false))
	boards := board.All(testkit.Analyze(t, plan.Bytes()).Attachments)
	for all, want := range map[bool][2]int{false: {6 * cells, 7 * cells}, true: {13 * cells, 0}} {
		seen, first := map[string]bool{}, board.Paginate(boards, 1, all)
		for n := 1; n <= first.Pages; n++ {
			for _, b := range board.Paginate(boards, n, all).Boards {
				assert.LessOrEqual(t, len(b.Rows), 18)
				for _, row := range b.Rows {
					assert.False(t, seen[row.Host.Address()])
					seen[row.Host.Address()] = true
				}
			}
		}
		assert.Greater(t, first.Pages, 1)
		assert.Equal(t, want, [2]int{len(seen), first.Folded})
	}
}

func TestAnExcerptKeepsBothEndsOfAMove(t *testing.T) {
	excerpt := board.All(testkit.Case(t, "volumes-wraparound/change.plan.json").Attachments)[0].Excerpt(2)
	require.Len(t, excerpt.Rows, 2)
	assert.Equal(t, []string{"node-1", "node-4"},
		[]string{excerpt.Rows[0].Host.Called(snapshot.Before), excerpt.Rows[1].Host.Called(snapshot.After)})
	assert.Equal(t, []string{"/dev/sdf", "/dev/sdg", "/dev/sdh", "/dev/sdi", "/dev/sdj", "/dev/sdk"},
		group.Map(board.Slots(excerpt.Rows), attach.Slot.String))
}

func TestAComparisonShowsTheSameHostsOnBothSides(t *testing.T) {
	harmed := board.All(testkit.Case(t, "volumes-wraparound/change.plan.json").Attachments)
	quiet := board.All(testkit.Case(t, "volumes-wraparound/before.state.json").Attachments)
	slices.Reverse(quiet)
	require.NotEqual(t, harmed[0].Hosts, quiet[0].Hosts)
	for _, pair := range [][2]*board.Board{board.Counterparts(harmed, quiet), board.Counterparts(quiet, harmed)} {
		assert.Equal(t, []string{"aws_instance.storage"}, pair[0].Hosts)
		assert.Equal(t, []string{"aws_instance.storage"}, pair[1].Hosts)
	}
	assert.Equal(t, [2]*board.Board{nil, quiet[0]}, board.Counterparts(nil, quiet))
}
