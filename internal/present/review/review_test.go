package review_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/present/review"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

// shrinking returns a plan in which each block goes from four servers to the given number.
func shrinking(t *testing.T, counts map[string]int) []review.File {
	p := testkit.NewPlan(t)
	for block, count := range counts {
		for i := range 4 {
			address, values := testkit.At("acme_server."+block, i), testkit.Attrs{"name": fmt.Sprint(block, i)}
			if i < count {
				p.Keep(address, values)
			} else {
				p.Delete(address, values)
			}
		}
	}
	return []review.File{{Analysis: p.Analyze()}}
}

// next passes the memory through a comment, as a pipeline does.
func next(m review.Memory, commit string, files []review.File) (review.Memory, *review.Changes) {
	return review.Recall("marker\nname\n"+m.Line()+"\n\nText").Next(commit, files)
}

func titles(items []review.Item) string {
	return strings.Join(group.Map(items, func(i review.Item) string { return i.Title }), "; ")
}

func TestATroubleThatGrowsIsNotResolved(t *testing.T) {
	m, changes := next(review.Memory{}, "a", shrinking(t, map[string]int{"web": 3, "db": 3, "mail": 4}))
	assert.Nil(t, changes)
	_, changes = next(m, "b", shrinking(t, map[string]int{"web": 2, "db": 4, "mail": 3}))
	assert.Equal(t, "a", changes.Since)
	assert.Equal(t, "Scaling down destroys 2 nodes: web2 and web3", titles(changes.Changed))
	assert.Equal(t, "Scaling down destroys 1 node: db3", titles(changes.Resolved))
	assert.Equal(t, "Scaling down destroys 1 node: mail3", titles(changes.New))
}

func TestAnIncompletePlanResolvesNothing(t *testing.T) {
	m, _ := next(review.Memory{}, "a", shrinking(t, map[string]int{"web": 3}))
	m, changes := next(m, "b", []review.File{{Analysis: testkit.Case(t, "other-inputs/targeted.plan.json")}})
	assert.Empty(t, changes.Resolved)
	assert.Equal(t, "Scaling down destroys 1 node: web3", titles(changes.Unchecked))

	_, changes = next(m, "c", shrinking(t, map[string]int{"web": 4}))
	assert.Contains(t, titles(changes.Resolved), "web3")
}

func TestOnlyAPlanThatCanTellResolves(t *testing.T) {
	recorded := func(name string) []review.File {
		return []review.File{{Analysis: testkit.Case(t, "flatten-pairs/"+name)}}
	}
	m, _ := next(review.Memory{}, "a", recorded("change.plan.json"))
	for _, name := range []string{"with-new-image.plan.json", "before.tfstate"} {
		_, changes := next(m, "b", recorded(name))
		assert.Empty(t, changes.Resolved, name)
		assert.Equal(t, "3 volumes in use move to other nodes", titles(changes.Unchecked), name)
	}
}

func TestAFixThatIsHalfDoneResolvesNothing(t *testing.T) {
	recorded := func(name string) []review.File {
		return []review.File{{Analysis: testkit.Case(t, "list-removal/"+name)}}
	}
	m, _ := next(review.Memory{}, "a", recorded("change.plan.json"))
	_, changes := next(m, "b", recorded("for-each.plan.json"))
	assert.Empty(t, changes.Resolved)
	assert.Len(t, changes.Changed, 1)

	_, changes = next(m, "b", recorded("for-each-moved.plan.json"))
	assert.Equal(t, "Removing web01 rebuilds web02", titles(changes.Resolved))
}

func TestAPlanThatSilentlyLeavesObjectsOutResolvesNothing(t *testing.T) {
	const config = `resource "terraform_data" "other" {}
resource "terraform_data" "db" {
  count            = length(local.names)
  input            = { name = local.names[count.index] }
  triggers_replace = local.names[count.index]
}`
	for program, option := range map[string]string{"tofu": "-target=terraform_data.other", "terraform": "-refresh-only"} {
		w := testkit.NewWorkspace(t, program)
		planned := func(options ...string) []review.File {
			return []review.File{{Analysis: testkit.Analyze(t, w.Plan(options...))}}
		}
		w.Write("main.tf", config)
		w.Write("names.tf", `locals { names = ["orders", "billing", "search"] }`)
		w.Apply()
		w.Write("names.tf", `locals { names = ["billing", "search"] }`)
		m, _ := next(review.Memory{}, "a", planned())
		_, changes := next(m, "b", planned(option))
		assert.Empty(t, changes.Resolved, program)
		assert.Len(t, changes.Unchecked, 1, program)
	}
}

func TestMemoryThatIsDamagedOrMisplacedIsEmpty(t *testing.T) {
	m, _ := next(review.Memory{}, "a", shrinking(t, map[string]int{"web": 3}))
	line := m.Line()
	require.NotNil(t, review.Recall("marker\nname\n"+line).Last)
	for _, comment := range []string{
		"", "marker\nname\n" + line[:40] + " -->", "marker\nname\n<!-- memory: ??? -->", "marker\nname\n\n```\n" + line,
	} {
		assert.Equal(t, review.Memory{}, review.Recall(comment))
	}
}

func TestMemoryThatIsTooLongIsForgotten(t *testing.T) {
	counts := map[string]int{}
	for i := range 1500 {
		counts[fmt.Sprint("block", i, "_")] = 3
	}
	m, _ := next(review.Memory{}, "a", shrinking(t, counts))
	assert.LessOrEqual(t, len(m.Line()), review.LongestLine)
	_, changes := next(m, "b", shrinking(t, map[string]int{"web": 4}))
	assert.Nil(t, changes)
}
