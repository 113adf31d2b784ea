package board_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/present/board"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

func TestASlideSpellsAddressesOutOnlyWhereShortOnesReadAlike(t *testing.T) {
	for name, want := range map[string]string{
		"blue-green-merge/change.plan.json":    `runner["runner-lint-blue"]`,
		"module-gains-switch/change.plan.json": "module.logs[0].aws_iam_role_policy.writer",
	} {
		slide := board.OfFinding(testkit.Case(t, name).Findings[0]).Slide.Excerpt(10)
		keys := group.Map(slide.Items[snapshot.After], func(item board.Item) string { return item.Key })
		assert.Contains(t, keys, want)
		assert.Equal(t, group.Unique(keys), keys)
	}
}

func TestASlideCallsAnEntryNewOrRebuiltWhateverItsAddress(t *testing.T) {
	p := testkit.NewPlan(t)
	named := func(name string) testkit.Attrs { return testkit.Attrs{"name": name} }
	p.Keep("acme_server.s[0]", named("web"))
	p.Replace("acme_server.s[1]", named("api"), named("admin"))
	p.Replace("acme_server.s[2]", named("cron"), named("api"))
	p.Create("acme_server.s[3]", named("cron"))
	slide := board.OfFinding(p.Analyze().Findings[0]).Slide.Excerpt(10)
	told := group.Map(slide.Items[snapshot.After], func(item board.Item) string { return item.Name + ": " + item.Note })
	assert.Equal(t, []string{"web: ", "admin: new", "api: rebuilt", "cron: rebuilt"}, told)
}
