package compare_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/compare"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/present/render"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

// shiftAndFix compares a plan that takes catalog out of a counted list with one that keys the list by name, and destroys some of it.
func shiftAndFix(t *testing.T, typ string, destroyed ...string) *compare.Result {
	names := []string{"billing", "catalog", "orders", "users"}
	bad, fix := testkit.NewPlan(t), testkit.NewPlan(t)
	for i, name := range names {
		old, next := testkit.At(typ+".all", i), typ+`.all["`+name+`"]`
		values := attrs{"id": server(i)["id"], "tags": attrs{"Name": name}}
		switch i {
		case 0:
			bad.Keep(old, values)
		case len(names) - 1:
			bad.Delete(old, values)
		default:
			bad.Update(old, values, attrs{"tags": attrs{"Name": names[i+1]}})
		}
		if slices.Contains(destroyed, name) {
			fix.Delete(next, values).Previous = old
		} else {
			fix.Keep(next, values).Previous = old
		}
	}
	return compare.Of(bad.Analyze(), fix.Analyze())
}

func TestDestroyingTheRemovedElementIsNoWarning(t *testing.T) {
	r := shiftAndFix(t, "aws_instance", "catalog")
	assert.Contains(t, r.Verdict, "the removed catalog now goes as intended")
	assert.NotContains(t, r.Verdict, "newly destroyed")
	assert.Empty(t, r.Severity)
}

func TestAFixThatDestroysAnotherElementWarns(t *testing.T) {
	for _, destroyed := range [][]string{{"orders"}, {"billing"}, {"catalog", "orders"}} {
		r := shiftAndFix(t, "aws_instance", destroyed...)
		assert.Contains(t, r.Verdict, "1 object is newly destroyed", destroyed)
		assert.Equal(t, severity.Warning, r.Severity, destroyed)
	}
}

func TestARemovedElementThatHoldsDataStillWarns(t *testing.T) {
	r := shiftAndFix(t, "aws_ebs_volume", "catalog")
	assert.Contains(t, r.Verdict, "the removed catalog now goes as intended (data is lost with it)")
	assert.Equal(t, severity.Warning, r.Severity)
}

func TestEveryMoveThatTheFixCountsIsListed(t *testing.T) {
	r := shiftAndFix(t, "aws_instance", "catalog")
	notes := group.Map(render.MoveRows(r), func(m render.MoveRow) string { return m.Note })
	assert.Equal(t, []string{"", "", "destroyed by the second plan", "destroyed by the first plan"}, notes)
	assert.Len(t, notes, r.Summaries.After.Move)
}

func TestLostDataLeadsAComparisonOfStates(t *testing.T) {
	before := state(t, objects{
		web0: server(0), web1: server(1, attrs{"private_ip": "10.0.0.7"}), "aws_ebs_volume.data": {"id": "vol-0a1b2c3d4e0"},
	})
	r := compare.Of(before, state(t, objects{web0: server(0)}))
	assert.Equal(t, "1 volume that held data is gone; in all, 2 objects went.", r.Verdict)
	assert.Equal(t, severity.Danger, r.Severity)
	require.Len(t, r.Differences, 2)
	assert.True(t, r.Differences[0].DataLost)
	assert.False(t, r.Differences[1].DataLost)
	assert.Equal(t, "10.0.0.7", r.Differences[1].IP)

	r = of(t, "volumes-wraparound/change.applied.json", "volumes-wraparound/before.state.json")
	assert.Regexp(t, `^\d+ volumes that held data are gone; 6 volumes changed host`, r.Verdict)
}

func TestAListOutputNamesWhatItGainsAndLoses(t *testing.T) {
	for after, want := range map[string]string{
		`["a", "b", "c"]`: `o: changed: gains "c"`,
		`["b", "c", "d"]`: `o: changed: gains "c" and "d", and loses "a"`,
		`["b", "a", "c"]`: `o: changed: ["a","b"] → ["b","a","c"]`,
	} {
		assert.Contains(t, render.CompareText(compare.Of(stateWithOutput(t, `["a", "b"]`), stateWithOutput(t, after))), want+"\n")
	}
}
