package findings_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/engine/moved"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

func TestAModuleWithMovedBlocksOfItsOwnMovesWhole(t *testing.T) {
	t.Parallel()
	offer := testkit.Fault(t, "module-has-moved/plan.json").Findings[0]
	assert.Equal(t, moved.HCL([]moved.Move{
		{From: "module.db[0]", To: `module.db["alpha"]`}, {From: "module.db[1]", To: `module.db["beta"]`},
	}), offer.MovedHCL)
	require.Len(t, offer.Pairs, 2)
	assert.Equal(t, "module.db[0].terraform_data.this", offer.Pairs[0].From)

	for _, program := range []string{"terraform", "tofu"} {
		w := testkit.NewWorkspace(t, program)
		w.Lay(testkit.FaultPath("module-has-moved"))
		w.Run("get")
		w.Write("offered.tf", offer.MovedHCL)
		assert.Equal(t, snapshot.Summary{Instances: 2, Move: 2}, testkit.Analyze(t, w.Plan()).Summary, program)

		w.Write("offered.tf", moved.HCL([]moved.Move{{From: offer.Pairs[0].From, To: offer.Pairs[0].To}}))
		assert.Contains(t, w.Try("plan", "-no-color"), "Ambiguous move statements", "a block for the resource")
	}
}

func TestASourceThatIsOnlyDisabledGetsNoBlock(t *testing.T) {
	t.Parallel()
	offer := testkit.Fault(t, "tofu-enabled/plan.json").Findings[0]
	assert.Empty(t, offer.MovedHCL)
	assert.Empty(t, offer.Pairs)
	assert.Equal(t, "If terraform_data.a should live on, run this script, and plan again.", offer.Remedy.String())

	w := testkit.NewWorkspace(t, "tofu")
	w.Lay(testkit.FaultPath("tofu-enabled"))
	w.Write("refused.tf", moved.HCL([]moved.Move{{From: "terraform_data.a", To: "terraform_data.b"}}))
	assert.Contains(t, w.Try("plan", "-no-color", "-var=v2=true"), "Moved object still exists")

	w.Write("refused.tf", "")
	w.Write("move.sh", offer.Script)
	w.Env = append(w.Env, "TF="+w.Program)
	w.Exec("sh", "move.sh")
	assert.Zero(t, testkit.Analyze(t, w.Plan("-var=v2=true")).Summary.Counts)
}

// Each change of module is planned by the real program, first as it is and then with what Keyshift offers.
func TestBlocksForModulesAreAccepted(t *testing.T) {
	call := func(name, source, arguments string) string {
		return fmt.Sprintf("module %q {\n source = \"./%s\"\n %s\n}\n", name, source, strings.ReplaceAll(arguments, ";", "\n"))
	}
	counted, keyed := `count = 2; name = ["ash", "birch"][count.index]`, `for_each = toset(["ash", "birch"]); name = each.key`
	const variable = "variable \"name\" {}\n"
	modules := map[string]string{
		"one":     `resource "terraform_data" "this" { input = var.name }`,
		"counted": "resource \"terraform_data\" \"this\" {\n count = 2\n input = \"${var.name}-${count.index}\"\n}",
		"keyed":   "resource \"terraform_data\" \"this\" {\n for_each = toset([\"0\", \"1\"])\n input = \"${var.name}-${each.key}\"\n}",
		"blank":   "resource \"terraform_data\" \"this\" { input = var.name }\nresource \"terraform_data\" \"blank\" {}",
		"outer":   call("inner", "../one", "name = var.name"),
	}
	for name, c := range map[string]struct {
		before, after string
		first         string // the first block's source
	}{
		"a call is renamed":            {call("a", "one", `name = "ash"`), call("b", "one", `name = "ash"`), "module.a"},
		"a call gains a key":           {call("a", "one", `name = "ash"`), call("a", "one", `for_each = { k = 1 }; name = "ash"`), "module.a"},
		"keys change around a module":  {call("a", "outer", counted), call("a", "outer", keyed), "module.a[0]"},
		"keys change inside too":       {call("a", "counted", counted), call("a", "keyed", keyed), "module.a[0]"},
		"an object that has no values": {call("a", "blank", counted), call("a", "blank", keyed), "module.a[0]"},
		"a call is wrapped":            {call("a", "one", `name = "ash"`), call("b", "outer", `name = "ash"`), "module.a"},
		"a call is disabled": {
			call("a", "one", `name = "ash"`), call("a", "one", `name = "ash"; lifecycle { enabled = false }`) + call("b", "one", `name = "ash"`),
			"module.a.terraform_data.this",
		},
		"the old instance stays": {
			call("a", "counted", `name = "ash"`),
			call("a", "one", `name = "ash-0"`) + call("b", "one", `name = "ash-1"`), "module.a.terraform_data.this[0]",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := testkit.NewWorkspace(t, "tofu")
			for folder, source := range modules {
				w.Write(folder+"/main.tf", variable+source+"\n")
			}
			w.Write("main.tf", c.before)
			w.Apply()
			w.Write("main.tf", c.after)
			w.Run("get", "-update")
			offer := testkit.Analyze(t, w.Plan()).Findings[0]
			assert.True(t, strings.HasPrefix(offer.MovedHCL, "moved {\n  from = "+c.first+"\n"), offer.MovedHCL)
			w.Write("offered.tf", offer.MovedHCL)
			assert.Zero(t, testkit.Analyze(t, w.Plan()).Summary.Counts, offer.MovedHCL)
		})
	}
}

func TestAModuleDoesNotMoveWholeOntoAnotherObject(t *testing.T) {
	p := testkit.NewPlan(t)
	p.Delete(`module.team["red"].aws_sns_topic.alerts`, testkit.Attrs{"id": "1", "name": "alerts"}).Reason = "delete_because_no_module"
	p.Delete(`module.team["red"].aws_db_instance.main`, testkit.Attrs{"id": "2", "identifier": "red"}).Reason = "delete_because_no_module"
	p.Create(`module.team["blue"].aws_sns_topic.alerts`, testkit.Attrs{"name": "alerts"})
	p.Create(`module.team["blue"].aws_db_instance.main`, testkit.Attrs{"identifier": "blue"})
	offered := group.Map(p.Analyze().Findings, func(f *findings.Finding) string { return f.MovedHCL })
	assert.Equal(t, moved.HCL([]moved.Move{{From: `module.team["red"].aws_sns_topic.alerts`, To: `module.team["blue"].aws_sns_topic.alerts`}}),
		strings.Join(offered, ""), "the whole module would put red's data under the name blue")
}
