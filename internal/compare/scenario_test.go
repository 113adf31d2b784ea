package compare_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/compare"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/engine/moved"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

type (
	attrs   = testkit.Attrs
	objects = map[string]attrs
)

const web0, web1, webA, webB = "aws_instance.web[0]", "aws_instance.web[1]", `aws_instance.web["a"]`, `aws_instance.web["b"]`

func server(n int, more ...attrs) attrs {
	return testkit.Merge(attrs{"id": fmt.Sprintf("i-0a1b2c3d4e%d", n), "instance_type": "t3.small"}, testkit.Merge(more...))
}

func state(t *testing.T, all objects) *analysis.Analysis {
	p := testkit.NewPlan(t)
	for address, values := range all {
		p.Keep(address, values)
	}
	return testkit.Analyze(t, stateBefore(t, p))
}

func TestMovedBlocksBetweenStates(t *testing.T) {
	before := state(t, objects{web0: server(0), web1: server(1)})
	for name, c := range map[string]struct {
		after             objects
		verdict           string
		blocks            []moved.Move
		unmovable, moving int
	}{
		"new keys": {
			objects{webA: server(0), webB: server(1)}, "Nothing but addresses changes: 2 objects move.",
			[]moved.Move{{From: web0, To: webA}, {From: web1, To: webB}}, 0, 2,
		},
		"a swap": {
			objects{web0: server(1), web1: server(0)}, "Nothing but addresses changes: 2 objects move.", nil, 2, 2,
		},
		"into the place of one that went": {objects{web0: server(1)}, "1 object went, and 1 object changed address.", nil, 1, 1},
		"a move and an edit": {
			objects{web0: server(0), webB: server(1, attrs{"instance_type": "t3.large"})}, "1 object changed values, and 1 object changed address.",
			[]moved.Move{{From: web1, To: webB}}, 0, 1,
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := compare.Of(before, state(t, c.after))
			assert.Equal(t, c.verdict, r.Verdict)
			assert.Equal(t, moved.HCL(c.blocks), r.MovedHCL)
			assert.Equal(t, c.unmovable, r.Unmovable)
			assert.Len(t, r.Moves, c.moving)
		})
	}
}

func TestVersion3AgainstALaterState(t *testing.T) {
	old := testkit.Analyze(t, []byte(`{"version": 3, "terraform_version": "0.11.14", "serial": 1, "modules": [{"path": ["root"], "resources": {
		"aws_instance.web.0": {"type": "aws_instance", "primary": {"id": "i-0a1b2c3d4e0", "attributes": {
			"id": "i-0a1b2c3d4e0", "instance_type": "t3.small", "monitoring": "true", "cpu_core_count": "2", "tags.%": "1", "tags.Name": "web",
			"security_groups.#": "2", "security_groups.111": "z", "security_groups.222": "a"}}}}}]}`))
	later := attrs{
		"monitoring": true, "cpu_core_count": 2, "tags": attrs{"Name": "web"}, "security_groups": []any{"a", "z"}, "added_since": "x",
	}
	assert.Equal(t, "No difference.", compare.Of(old, state(t, objects{web0: server(0, later)})).Verdict)

	r := compare.Of(old, state(t, objects{web0: server(0, later, attrs{"cpu_core_count": 4, "tags": attrs{"Name": "web", "Team": "db"}})}))
	require.Len(t, r.Differences, 1)
	assert.Equal(t, []string{"cpu_core_count", "tags"}, r.Differences[0].Attributes)
}

func TestSmallEditsAreDifferences(t *testing.T) {
	for _, pair := range [][2]any{
		{"prod", "Prod"}, {"/srv/Data", "/srv/data"}, {"1", "01"}, {true, nil}, {true, false}, {"a", ""},
		{[]any{"a", "b"}, []any{"b", "a"}}, {`{"a": 1}`, `{"a": 2}`}, {"https://a.example/x", "https://b.example/x"},
	} {
		r := compare.Of(state(t, objects{web0: server(0, attrs{"setting": pair[0]})}),
			state(t, objects{web0: server(0, attrs{"setting": pair[1]})}))
		assert.Equal(t, "1 object changed values.", r.Verdict, "%v", pair)
	}
}

func TestAnApplyThatDiffered(t *testing.T) {
	p := testkit.NewPlan(t)
	p.Keep("aws_instance.stays", server(9))
	p.Update(web0, server(0), attrs{"instance_type": "t3.large"})
	p.Create(web1, attrs{"instance_type": "t3.small", "private_ip": testkit.Unknown})
	p.Delete("aws_instance.old", server(2))
	for name, c := range map[string]struct {
		edit func(objects)
		want compare.Change
	}{
		"another value":  {func(o objects) { o[web0] = server(0) }, compare.Values},
		"not created":    {func(o objects) { delete(o, web1) }, compare.Went},
		"not destroyed":  {func(o objects) { o["aws_instance.old"] = server(2) }, compare.Came},
		"another object": {func(o objects) { o[web0]["id"] = "i-0a1b2c3d4e7" }, compare.Replaced},
	} {
		t.Run(name, func(t *testing.T) {
			applied := objects{
				"aws_instance.stays": server(9), web0: server(0, attrs{"instance_type": "t3.large"}), web1: server(1, attrs{"private_ip": "10.0.0.1"}),
			}
			require.Equal(t, "The apply went as planned.", compare.Of(p.Analyze(), state(t, applied)).Verdict)
			c.edit(applied)
			r := compare.Of(p.Analyze(), state(t, applied))
			require.Equal(t, "The apply differed from the plan in 1 object.", r.Verdict)
			assert.Equal(t, c.want, r.Differences[0].Change)
			assert.NotEmpty(t, r.Severity)
		})
	}
}

func TestHiddenValuesAreNeverCalledEqual(t *testing.T) {
	for name, pair := range map[string][2]attrs{
		"equal":            {{"password": "correct-horse-1"}, {"password": "correct-horse-1"}},
		"different":        {{"password": "correct-horse-1"}, {"password": "correct-horse-2"}},
		"nested":           {{"login": []any{attrs{"password": "correct-horse-1"}}}, {"login": []any{attrs{"password": "correct-horse-2"}}}},
		"in a URL":         {{"url": "postgres://u:correct-horse-1@db/x"}, {"url": "postgres://u:correct-horse-2@db/x"}},
		"in respaced JSON": {{"config": `{"a":1,"b":"(hidden#1)"}`}, {"config": `{"b": "(hidden#1)", "a": 1}`}},
	} {
		r := compare.Of(state(t, objects{web0: server(0, pair[0])}), state(t, objects{web0: server(0, pair[1])}))
		assert.Equal(t, "No difference, as far as can be seen: 1 hidden value cannot be compared.", r.Verdict, name)
	}
}

func TestAnInferredLinkThatDidNotComeTrue(t *testing.T) {
	p := testkit.NewPlan(t)
	volume := attrs{"id": "vol-0a1b2c3d4e0"}
	p.Keep("aws_ebs_volume.data", volume)
	p.Keep("aws_instance.other", server(0))
	p.Create("aws_instance.new", nil)
	p.Create("aws_volume_attachment.data", attrs{"volume_id": volume["id"], "instance_id": testkit.Unknown})
	p.Refer("aws_volume_attachment.data", "instance_id", "aws_instance.new.id", "aws_instance.new")
	r := compare.Of(p.Analyze(), state(t, objects{
		"aws_ebs_volume.data": volume, "aws_instance.other": server(0), "aws_instance.new": server(1),
		"aws_volume_attachment.data": {"id": "vai-1234567", "volume_id": volume["id"], "instance_id": server(0)["id"]},
	}))
	assert.Contains(t, r.Verdict, "1 of 1 inferred link did not come true")
	require.NotNil(t, r.Inferences)
	assert.Equal(t, []compare.LinkChange{{
		Attribute: "aws_volume_attachment.data.instance_id", Before: "aws_instance.new", After: "aws_instance.other",
	}}, r.Inferences.False)
}

func TestFewerDestroysDoNotHideANewOne(t *testing.T) {
	first, second := testkit.NewPlan(t), testkit.NewPlan(t)
	for i, name := range strings.Fields("a b") {
		first.Delete("aws_instance."+name, server(i))
		second.Keep("aws_instance."+name, server(i))
	}
	first.Keep("aws_db_instance.main", attrs{"id": "db-0a1b2c3d"})
	second.Delete("aws_db_instance.main", attrs{"id": "db-0a1b2c3d"})
	r := compare.Of(first.Analyze(), second.Analyze())
	assert.Equal(t, "2 destroys became 1, and 1 object is newly destroyed.", r.Verdict)
	assert.GreaterOrEqual(t, r.Severity.Rank(), severity.Warning.Rank())
}

func TestMovesIntoAddressesInUseAreNotTakenForApplied(t *testing.T) {
	p := testkit.NewPlan(t)
	p.Create(web0, nil)
	p.Keep(web1, server(0)).Previous = web0
	assert.Equal(t, compare.Pending, compare.Of(p.Analyze(), state(t, objects{web0: server(0)})).Mode)
	assert.Equal(t, compare.Applied, compare.Of(p.Analyze(), state(t, objects{web0: server(5), web1: server(0)})).Mode)
}

func TestAnOlderStateResolvesNothing(t *testing.T) {
	r := of(t, "volumes-wraparound/change.plan.json", "volumes-wraparound/before.tfstate")
	assert.Empty(t, r.Findings.Resolved)
	assert.Equal(t, severity.Danger, r.Severity)
}
