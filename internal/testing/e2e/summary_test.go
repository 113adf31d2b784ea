package e2e

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keyshift/keyshift/internal/testing/testkit"
)

func TestTheFirstScreenOfAnOrdinaryDayHasItsFourFacts(t *testing.T) {
	b := newTab(t)
	b.resize(1400, 900)
	b.open(b.upload("ordinary-day/day.plan.json"))
	inSight := eval[string](b,
		`[...document.querySelectorAll('.part li')].filter((li) => li.getBoundingClientRect().bottom <= innerHeight).map((li) => li.innerText).join()`)
	for _, fact := range []string{
		"storage_encrypted false → true", "22 from 10.0.0.0/8 → 0.0.0.0/0", "iam:PassRole and s3:*", "tags.CostCentre cc-100 → cc-200 on 30",
	} {
		assert.Contains(t, inSight, fact)
	}
	b.click("#edited .links a")
	b.wait(".pill.chosen")
	assert.NotContains(t, b.text("main"), "aws_db_instance.orders")
	assert.Contains(t, b.text("main"), "cc-200")
}

func TestHundredsOfUnlikeChangesFitTwoScreens(t *testing.T) {
	p := testkit.NewPlan(t)
	for i := range 100 {
		p.Delete(fmt.Sprintf("example_old%d.x", i), testkit.Attrs{"name": fmt.Sprint("old-", i)})
		p.Update(fmt.Sprintf("example_kept%d.x", i), testkit.Attrs{"id": i}, testkit.Attrs{fmt.Sprint("setting", i): true})
		p.Create(fmt.Sprintf("module.m%d.example_new%d.x", i, i), nil)
		p.Create(fmt.Sprintf("aws_security_group_rule.r%d", i),
			testkit.Attrs{"security_group_id": "sg-1", "protocol": "tcp", "from_port": i, "to_port": i, "self": true})
	}
	b := newTab(t)
	b.resize(1400, 900)
	b.open(b.uploadContent(p.JSON()))
	assert.Len(t, b.attributes(".part", "id"), 4)
	assert.LessOrEqual(t, eval[int](b, "document.documentElement.scrollHeight"), 1800)
}
