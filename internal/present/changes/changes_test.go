package changes_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/value"
	"github.com/keyshift/keyshift/internal/present"
	"github.com/keyshift/keyshift/internal/present/changes"
	"github.com/keyshift/keyshift/internal/present/diff"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

func rows(t *testing.T, file string, f changes.Filter) []string {
	return group.Map(present.LayOut(testkit.Case(t, file)).Changes().Page(f, 1).Rows, func(r changes.Row) string {
		columns := group.Map(r.Cells(r.Instances[0]), func(e diff.Edit) string { return e.Path })
		return fmt.Sprint(r.Module, " ", r.Resource, " ", r.Action(), " ", changes.Keys(r.Instances, 9), " ", columns)
	})
}

func TestLikeChangesFoldAndDestructiveOnesComeFirst(t *testing.T) {
	assert.Equal(t, []string{
		" aws_ebs_volume.db destroy [4] []", " aws_ebs_volume.db update [0…3] []",
		" aws_instance.db destroy [4] []", " aws_instance.db update [0…3] []",
		" aws_volume_attachment.db destroy [4] []",
	}, rows(t, "silent-shift/drop-last-and-retag.plan.json", changes.Filter{}))

	assert.Equal(t, []string{
		" aws_volume_attachment.data replace [3…5] [9…11] [instance_id]",
		" aws_volume_attachment.data create [15…29] [device_name instance_id volume_id]",
		" aws_ebs_volume.data create [15…29] [tags.Name]",
		" aws_ebs_volume.data update [3…5] [9…11] [tags.Name]",
	}, rows(t, "volumes-wraparound/change.plan.json", changes.Filter{})[:4])

	day := rows(t, "ordinary-day/day.plan.json", changes.Filter{})
	assert.Equal(t, []string{
		" aws_db_instance.orders replace  []", " aws_iam_policy.app update  []", " aws_security_group.bastion update  []",
	},
		day[:3], "tags come last")
}

func TestFilters(t *testing.T) {
	const file = "module-shift/change.plan.json"
	assert.Equal(t, []string{"module.tenant[3] aws_iam_user.worker destroy  []"},
		rows(t, file, changes.Filter{Action: "destroy", Type: "aws_iam_user"}))
	assert.Len(t, rows(t, file, changes.Filter{Module: "module.tenant[1]"}), 3)
	assert.Empty(t, rows(t, file, changes.Filter{Module: changes.RootModule}))
	assert.Len(t, rows(t, file, changes.Filter{Action: "none"}), 3)
	assert.Equal(t, []string{"module.tenant[0] aws_sqs_queue.jobs none  []"},
		rows(t, file, changes.Filter{Query: "AMBER-jobs", Type: "aws_sqs_queue"}))
	assert.Len(t, rows(t, "every-action/change.plan.json", changes.Filter{Action: "move"}), 1)
}

func TestPagesHoldEveryInstanceOnce(t *testing.T) {
	index, f := present.LayOut(testkit.Case(t, "volumes-wraparound/change.plan.json")).Changes(), changes.Filter{Unfold: true}
	var seen []string
	for n := 1; n <= index.Page(f, 1).Pages; n++ {
		seen = append(seen, group.Map(index.Page(f, n).Rows, func(r changes.Row) string { return r.Instances[0].Address })...)
	}
	assert.Equal(t, 2, index.Page(f, 99).Number)
	assert.Len(t, seen, 72)
	assert.Equal(t, seen, group.Unique(seen))
}

func TestReasonsInWords(t *testing.T) {
	s := testkit.Case(t, "every-action/change.plan.json").Snapshot
	for name, want := range map[string]string{
		"swapped":   "replace, creating first: triggers_replace cannot change in place.",
		"follower":  "replace: Something in its replace_triggered_by changes.",
		"forgotten": "forget: Its resource is no longer in the configuration. The object leaves the state, and is not destroyed.",
		"imported":  "import: ",
		"new_name":  "move: ",
	} {
		in := s.Instance("terraform_data." + name)
		assert.Equal(t, want, changes.Verb(in)+": "+changes.Why(in).String())
	}
}

func TestCountsFollowTheOtherFilters(t *testing.T) {
	a := testkit.Case(t, "module-shift/change.plan.json")
	index := present.LayOut(a).Changes()
	assert.Equal(t, a.Summary.Destroy, index.Page(changes.Filter{Action: "destroy"}, 1).Instances, "what is replaced is destroyed too")
	for _, f := range []changes.Filter{
		{}, {Type: "aws_sqs_queue"}, {Action: "replace"}, {Query: "cedar"}, {Module: "module.tenant[1]", Action: "update"},
	} {
		page := index.Page(f, 1)
		for set, facets := range map[*string][]changes.Facet{&f.Action: page.Actions, &f.Type: page.Types} {
			was := *set
			for _, facet := range facets {
				*set = facet.Value
				assert.Equal(t, facet.Count, index.Page(f, 1).Instances, "%+v", f)
			}
			*set = was
		}
	}
}

// randomValue is an object with lists of scalars and of named and nameless objects, and one of those again as JSON in a string.
func randomValue(r *rand.Rand) testkit.Attrs {
	word := func() string { return fmt.Sprint("w", r.IntN(6)) }
	list := func(item func(i int) any) (items []any) {
		for _, i := range r.Perm(5)[:1+r.IntN(4)] {
			items = append(items, item(i))
		}
		return items
	}
	named := func(i int) any { return testkit.Attrs{"name": fmt.Sprint("n", i), "size": r.IntN(2)} }
	document, _ := json.Marshal(list(named))
	return testkit.Attrs{
		"plain": word(), "words": list(func(int) any { return word() }), "named": list(named), "document": string(document),
		"rules": list(func(i int) any { return testkit.Attrs{"port": i, "from": word()} }),
	}
}

// tally adds each scalar of a value, under its attribute and its own member's name.
func tally(into map[string]int, top, member string, v *value.Value, sign int) {
	if inside := value.ParseEmbedded(v.Text()); inside != nil {
		v = inside
	}
	v.Leaves(func(path value.Path, leaf *value.Value) {
		if leaf != nil {
			name := member
			if len(path) > 0 {
				name = path[len(path)-1].Name
			}
			key := fmt.Sprint(top, " ", strings.TrimPrefix(name, top), " ", leaf.Fingerprint())
			if into[key] += sign; into[key] == 0 {
				delete(into, key)
			}
		}
	})
}

// What a row shows for a member is the first one's diff, with that member's cells in the place of what differs.
// It must add and remove exactly the values that the member does, and be the member's own diff edit for edit.
func TestARowTellsEachMembersOwnDiff(t *testing.T) {
	folded := 0
	for seed := range uint64(300) {
		r, p := rand.New(rand.NewPCG(seed, 18)), testkit.NewPlan(t)
		before, after := randomValue(r), randomValue(r)
		for i := range 6 {
			own := func(base testkit.Attrs) testkit.Attrs {
				name := slices.Sorted(maps.Keys(base))[r.IntN(len(base))]
				return testkit.Merge(base, []testkit.Attrs{nil, nil, {"plain": fmt.Sprint("own", i)}, {name: randomValue(r)[name]}}[r.IntN(4)])
			}
			p.Update(testkit.At("example_thing.x", i), own(before), own(after))
		}
		for _, row := range present.LayOut(p.Analyze()).Changes().Page(changes.Filter{}, 1).Rows {
			folded += len(row.Instances) - 1
			for _, in := range row.Instances {
				shown := changes.Shared(row.Instances[0]).Leaves()
				for i, cell := range row.Cells(in) {
					shown[row.Columns[i]].Node = cell.Node
				}
				spell := func(e diff.Edit) string { return fmt.Sprint(e.Frame, e.Values()) }
				require.Equal(t, group.Map(changes.Shared(in).Leaves(), spell), group.Map(shown, spell), "seed %d", seed)
				told, truth := map[string]int{}, map[string]int{}
				for _, e := range shown {
					tally(told, e.Top(), e.Name, e.Before, -1)
					tally(told, e.Top(), e.Name, e.After, 1)
				}
				for _, name := range in.After.Keys() {
					tally(truth, name, name, in.Before.Get(name), -1)
					tally(truth, name, name, in.After.Get(name), 1)
				}
				require.Equal(t, truth, told, "seed %d, %s", seed, in.Address)
			}
		}
	}
	assert.Greater(t, folded, 500)
}
