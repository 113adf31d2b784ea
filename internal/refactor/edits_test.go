package refactor_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/refactor"
	"github.com/keyshift/keyshift/internal/refactor/family"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

func id(prefix string, n int) string { return fmt.Sprintf("%s-0a1b2c3d4e5f6%04d", prefix, n) }

func named(p *testkit.Plan, resource string, firstID int, names ...string) {
	for i, name := range names {
		p.Keep(testkit.At(resource, i),
			attrs{"id": id("i", firstID+i), "private_ip": fmt.Sprint("10.0.0.", firstID+i), "tags": attrs{"Name": name}})
	}
}

func TestAnUntickedMemberKeepsItsKeysAndItsPairs(t *testing.T) {
	req := ask("aws_instance.agent", "agent-{@key}")
	req.Without = []string{"aws_volume_attachment.scratch"}
	r := explore(t, testkit.Case(t, "remove-one-node/before.tfstate"), req)
	assert.ElementsMatch(t, []family.Relative{
		{Address: "aws_volume_attachment.scratch"}, {Address: "aws_ebs_volume.scratch", Included: true},
	}, r.Family)
	assert.Len(t, r.Moves, 16)
	assert.NotContains(t, r.File("hcl")+r.File("moved"), "aws_volume_attachment")
	require.Len(t, r.Indexers, 2)
	assert.Contains(t, r.Indexers[0].Expression, `aws_instance.agent[["agent-0", "agent-1", `)
	assert.Equal(t, "0/0/0", counts(r.Outcomes.WithMoved))
}

func TestWhatPicksFromTheFamilyIsRewritten(t *testing.T) {
	p := testkit.NewPlan(t)
	named(p, "aws_instance.web", 0, "ash", "birch", "cedar")
	p.Keep("aws_eip.one", attrs{"id": id("eipalloc", 0), "instance": id("i", 1)})
	p.Keep("aws_elb.all", attrs{"id": "elb", "instances": []any{id("i", 0), id("i", 1), id("i", 2)}})
	p.Keep("aws_route53_record.www", attrs{"id": "www", "value": "host 10.0.0.2"})
	p.Refer("aws_route53_record.www", "value", "aws_instance.web[2].private_ip", "aws_instance.web[2]", "aws_instance.web")
	r := explore(t, p.Analyze(), ask("aws_instance.web", "{tags.Name}"))
	got := map[string]string{}
	for _, x := range r.Indexers {
		got[x.Address] = x.Expression
	}
	assert.Equal(t, map[string]string{
		"aws_eip.one":            `aws_instance.web["birch"].id`,
		"aws_elb.all":            `[for key in ["ash", "birch", "cedar"] : aws_instance.web[key].id]`,
		"aws_route53_record.www": `[for key in ["ash", "birch", "cedar"] : aws_instance.web[key]]`,
	}, got)
	assert.Equal(t, "0/0/0", counts(r.Outcomes.WithMoved))
	assert.Equal(t, []string{"aws_eip.one"}, with(r.Outcomes.WithoutMoved, "update"), "an address passes to a new server in place")
	assert.ElementsMatch(t, []string{"aws_elb.all", "aws_route53_record.www"}, with(r.Outcomes.WithoutMoved, refactor.Unsure),
		"nothing here shows what a new server does to them")
}

func TestAStandInForNamedKeysIsAMap(t *testing.T) {
	p := testkit.NewPlan(t)
	p.Keep(`aws_instance.web["0-ash"]`, attrs{"id": id("i", 0), "tags": attrs{"Name": "ash"}})
	p.Keep("aws_route53_record.www", attrs{"id": "www", "value": "x"})
	p.Refer("aws_route53_record.www", "value", "aws_instance.web")
	r := explore(t, p.Analyze(), ask("aws_instance.web", "{tags.Name}"))
	require.Len(t, r.Indexers, 1)
	assert.Equal(t, `{ "0-ash" = aws_instance.web["ash"] }`, r.Indexers[0].Expression)
}

func TestAddingOneAtTheFront(t *testing.T) {
	p := testkit.NewPlan(t)
	named(p, "aws_instance.web", 0, "ash", "birch")
	req := refactor.Request{Resources: []string{"aws_instance.web"}, Key: "{tags.Name}", Add: "alder", At: 1}
	r := explore(t, p.Analyze(), req)
	assert.Equal(t, "1/2/0", counts(r.Outcomes.Planned), "both are renamed, and their addresses stay with the index")
	assert.Equal(t, "1/0/0", counts(r.Outcomes.WithMoved))
	assert.Equal(t, []string{`aws_instance.web["alder"]`}, with(r.Outcomes.WithMoved, "create"))

	req.Add = "ash"
	r, err := refactor.Explore(t.Context(), p.Analyze(), req)
	require.NoError(t, err)
	assert.Contains(t, said(r.Problems), "taken already")
}

func TestStatesOfBothVersionsGiveCode(t *testing.T) {
	for _, name := range []string{"other-inputs/version3.tfstate", "list-removal/before.tfstate", "list-removal/before.state.json"} {
		a := testkit.Case(t, name)
		r := explore(t, a, ask(family.Choices(a.Snapshot)[0].Address, ""))
		assert.NotEmpty(t, r.Moves, name)
		assert.Equal(t, "0/0/0", counts(r.Outcomes.WithMoved), name)
		assert.Contains(t, r.File("sh"), " state mv ", name)
		assert.Equal(t, name == "other-inputs/version3.tfstate", r.File("moved") == "", "moved blocks need Terraform 1.1: %s", name)
	}
}

func TestARelativeIsLeftOutWhereItsKeysWouldCollide(t *testing.T) {
	p := testkit.NewPlan(t)
	named(p, "module.zone[0].aws_instance.web", 0, "ash", "birch")
	named(p, "module.zone[1].aws_instance.web", 2, "ash", "birch")
	for i := range 4 {
		p.Keep(testkit.At("aws_eip.web", i), attrs{"id": id("eipalloc", i), "instance": id("i", i)})
	}
	r := explore(t, p.Analyze(), ask("module.zone.aws_instance.web", "{tags.Name}"))
	assert.Empty(t, r.Family)
	assert.Len(t, r.Moves, 4)
}

func TestAModuleInstanceWithoutTheResourceGetsNone(t *testing.T) {
	p := testkit.NewPlan(t)
	named(p, "module.zone[0].aws_instance.web", 0, "ash", "birch")
	p.Keep("module.zone[1].aws_vpc.main", attrs{"id": id("vpc", 0)})
	assert.Contains(t, explore(t, p.Analyze(), ask("module.zone.aws_instance.web", "{tags.Name}")).File("hcl"),
		"lookup(local.web_nodes, count.index, {})")
}
