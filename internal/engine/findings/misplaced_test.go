package findings_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/refactor"
	"github.com/keyshift/keyshift/internal/refactor/fix"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

const trees = `["ash", "birch", "cedar"]`

// database is a resource that a new name rebuilds. repetition is its count or for_each, if any.
func database(label, repetition, name string) string {
	return fmt.Sprintf("resource \"terraform_data\" %q {\n  %s\n  input = { name = %s }\n  triggers_replace = %[3]s\n}\n",
		label, repetition, name)
}

// movedBlocks takes moves such as `db[0] db["ash"]`.
func movedBlocks(moves ...string) (text string) {
	inFull := func(end string) string {
		if strings.HasPrefix(end, "module.") {
			return end
		}
		return "terraform_data." + end
	}
	for _, move := range moves {
		from, to, _ := strings.Cut(move, " ")
		text += fmt.Sprintf("moved {\n  from = %s\n  to   = %s\n}\n", inFull(from), inFull(to))
	}
	return text
}

// applied returns a workspace in which a configuration has been applied. It may call ./service with a name.
func applied(t *testing.T, configuration string) *testkit.Workspace {
	w := testkit.NewWorkspace(t, "tofu")
	w.Write("service/main.tf", "variable \"name\" {}\n"+database("db", "", `"${var.name}-db"`)+database("cache", "", `"${var.name}-cache"`))
	w.Write("main.tf", configuration)
	w.Apply()
	return w
}

func plannedWithSources(t *testing.T, w *testkit.Workspace) *analysis.Analysis {
	w.Run("init")
	plan := w.Plan()
	return testkit.AnalyzeWith(t, plan, w.Saved())
}

func assertNoPatch(t *testing.T, a *analysis.Analysis) {
	t.Helper()
	f, err := refactor.FixAll(fix.Upload{Analysis: a})
	require.NoError(t, err)
	assert.Empty(t, f.Patch)
}

func TestWrongMovedBlocksAreToBlame(t *testing.T) {
	service := func(label, repetition, name string) string {
		return fmt.Sprintf("module %q {\n  source = \"./service\"\n  %s\n  name = %s\n}\n", label, repetition, name)
	}
	subnets := func(repetition, zone, position string) string {
		return fmt.Sprintf(`locals { zones = ["us-east-1c", "us-east-1a"] }
resource "terraform_data" "net" {
  %s
  input            = { cidr_block = cidrsubnet("10.0.0.0/16", 8, %[3]s), availability_zone = %[2]s }
  triggers_replace = %[3]s
}
`, repetition, zone, position)
	}
	counted, keyed := database("db", "count = 3", trees+"[count.index]"), database("db", "for_each = toset("+trees+")", "each.key")
	right := movedBlocks(`db[0] db["ash"]`, `db[1] db["birch"]`, `db[2] db["cedar"]`)
	for name, c := range map[string]struct{ before, after, wrong, right, advice, location string }{
		"crossed": {
			counted, keyed, movedBlocks(`db[0] db["ash"]`, `db[1] db["cedar"]`, `db[2] db["birch"]`), right,
			`what ends up at ["birch"] belongs at ["cedar"]; what ends up at ["cedar"] belongs at ["birch"]`, "moved.tf:11",
		},
		"counted from one": {
			counted, keyed, movedBlocks(`db[1] db["ash"]`, `db[2] db["birch"]`, `db[3] db["cedar"]`), right,
			`what ends up at [0] belongs at ["ash"]`, "moved.tf:3",
		},
		"under keys that are not in the names": {
			counted, database("db", `for_each = { x = "ash", y = "birch", z = "cedar" }`, "each.value"),
			movedBlocks(`db[0] db["y"]`, `db[1] db["x"]`, `db[2] db["z"]`), movedBlocks(`db[0] db["x"]`, `db[1] db["y"]`, `db[2] db["z"]`),
			`what ends up at ["x"] belongs at ["y"]`, "moved.tf:7",
		},
		"beside a value that does follow position": {
			subnets("count = 2", "local.zones[count.index]", "count.index"),
			subnets("for_each = toset(local.zones)", "each.key", "index(local.zones, each.key)"),
			movedBlocks(`net[0] net["us-east-1a"]`, `net[1] net["us-east-1c"]`), movedBlocks(`net[0] net["us-east-1c"]`, `net[1] net["us-east-1a"]`),
			`what ends up at ["us-east-1a"] belongs at ["us-east-1c"]`, "moved.tf:3",
		},
		"on a module call": {
			service("s", "count = 2", `["ash", "birch"][count.index]`), service("s", `for_each = toset(["ash", "birch"])`, "each.key"),
			movedBlocks(`module.s[0] module.s["birch"]`, `module.s[1] module.s["ash"]`),
			movedBlocks(`module.s[0] module.s["ash"]`, `module.s[1] module.s["birch"]`),
			`for module.s: what ends up at ["ash"] belongs at ["birch"]`, "moved.tf:7",
		},
		"between two module calls": {
			service("a", "", `"ash"`) + service("b", "", `"birch"`), service("ash", "", `"ash"`) + service("birch", "", `"birch"`),
			movedBlocks("module.a module.birch", "module.b module.ash"), movedBlocks("module.a module.ash", "module.b module.birch"),
			"what ends up at module.ash belongs at module.birch; what ends up at module.birch belongs at module.ash", "moved.tf:7",
		},
		"to a new neighbour": {
			database("db", "", `"ash"`), database("ash", "", `"ash"`) + database("birch", "", `"birch"`),
			movedBlocks("db birch"), movedBlocks("db ash"), "what ends up at terraform_data.birch belongs at terraform_data.ash", "moved.tf:3",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := applied(t, c.before)
			w.Write("main.tf", c.after)
			w.Write("moved.tf", c.wrong)
			a := plannedWithSources(t, w)
			f := a.Findings[0]
			assert.Equal(t, findings.Misplaced, f.Misplacement)
			assert.Contains(t, f.Title, "The moved blocks")
			assert.Contains(t, f.Remedy.String(), c.advice)
			assert.Equal(t, c.location, f.Location.String())
			assertNoPatch(t, a)

			w.Write("moved.tf", c.right)
			corrected := plannedWithSources(t, w)
			assert.Zero(t, corrected.Summary.Destroy+corrected.Summary.Change)
			assert.Empty(t, corrected.Findings)
		})
	}
}

func TestAResourceWithTheSameWrongMovesIsNamed(t *testing.T) {
	t.Parallel()
	password := func(repetition string) string {
		return "resource \"terraform_data\" \"password\" {\n  " + repetition + "\n}\n"
	}
	const keys = `for_each = toset(["ash", "birch"])`
	w := applied(t, database("db", "count = 2", trees+"[count.index]")+password("count = 2"))
	w.Write("main.tf", database("db", keys, "each.key")+password(keys)+
		movedBlocks(`db[0] db["birch"]`, `db[1] db["ash"]`, `password[0] password["birch"]`, `password[1] password["ash"]`))
	assert.Contains(t, testkit.Analyze(t, w.Plan()).Findings[0].Remedy.String(), "terraform_data.password has the same moves")
}

func TestAWrongStateMvIsNotPinned(t *testing.T) {
	t.Parallel()
	w := applied(t, database("db", "for_each = toset("+trees+")", "each.key"))
	swap := func() {
		for _, keys := range [][2]string{{"ash", "spare"}, {"birch", "ash"}, {"spare", "birch"}} {
			w.Run("state", "mv", `terraform_data.db["`+keys[0]+`"]`, `terraform_data.db["`+keys[1]+`"]`)
		}
	}
	swap()
	a := plannedWithSources(t, w)
	assert.Equal(t, "Objects are under each other's keys, so 2 objects are rebuilt", a.Findings[0].Title)
	assert.Regexp(t, `with state mv.*at \["ash"\] belongs at \["birch"\]`, a.Findings[0].Remedy.String())
	assertNoPatch(t, a)
	swap()
	assert.Empty(t, plannedWithSources(t, w).Findings)
}

func TestWhereMovesOrValuesMayBeWrongBothAreTold(t *testing.T) {
	t.Parallel()
	w := applied(t, database("db", "count = 3", `"db-${count.index}"`))
	w.Write("main.tf", database("db", "for_each = toset("+trees+")", `"db-${index(reverse(`+trees+`), each.key)}"`)+
		movedBlocks(`db[0] db["ash"]`, `db[1] db["birch"]`, `db[2] db["cedar"]`))
	f := plannedWithSources(t, w).Findings[0]
	assert.Contains(t, f.Explanation.String(), "This plan cannot tell whether the blocks lead to the wrong keys")
	assert.Regexp(t, "^Check your moved blocks .* If they are right, pin", f.Remedy.String())
}

func TestRightBlocksAreNotBlamedForTheEntryThatGoes(t *testing.T) {
	t.Parallel()
	w := applied(t, database("db", "count = 3", `"db-${count.index}"`))
	w.Write("main.tf", database("db", `for_each = toset(["birch", "cedar"])`, `"db-${index(["birch", "cedar"], each.key)}"`)+
		movedBlocks(`db[1] db["birch"]`, `db[2] db["cedar"]`))
	f := plannedWithSources(t, w).Findings[0]
	assert.Equal(t, findings.MaybeMisplaced, f.Misplacement)
	assert.Contains(t, f.Explanation.String(), "This plan cannot tell")
}

func TestAnOldBlockThatLeadsToTheNewAddressComesFirst(t *testing.T) {
	t.Parallel()
	w := applied(t, database("pg", "", `"ash"`)+movedBlocks("old pg"))
	w.Write("main.tf", database("postgres", "", `"ash"`)+movedBlocks("old postgres"))
	a := plannedWithSources(t, w)
	assert.Contains(t, a.Findings[0].Remedy.String(), "First make it lead to terraform_data.pg")
	assertNoPatch(t, a)

	w.Write("offered.tf", a.Findings[0].MovedHCL)
	assert.Contains(t, w.Try("plan", "-no-color"), "Ambiguous move statements")
	w.Write("main.tf", database("postgres", "", `"ash"`)+movedBlocks("old pg"))
	assert.Zero(t, plannedWithSources(t, w).Summary.Destroy)
}

func TestForgettingAnObjectAndMakingItAgainGetsANote(t *testing.T) {
	p := testkit.NewPlan(t)
	p.Change("acme_db.old", attrs{"id": "db-1", "name": "orders"}, nil, "forget")
	p.Create("acme_db.new", attrs{"name": "orders"})
	p.Change("acme_db.given_up", attrs{"id": "db-2", "name": "users"}, nil, "forget")
	notes := p.Analyze().Notes
	require.Len(t, notes, 1)
	assert.Contains(t, notes[0].Title, "1 database is forgotten, and created again under the same name")
}

func TestAKeyThatOnlyOccursInAValueBlamesNoMove(t *testing.T) {
	for name, c := range map[string]struct {
		goes, stays string
		own         [2]attrs // beside the range
	}{
		"in an id that all share": {"a", "b", [2]attrs{{"vpc_id": "vpc-12b34567"}, {"vpc_id": "vpc-12b34567"}}},
		"in a tag that all share": {"app", "web", [2]attrs{{"tags": attrs{"Team": "web"}}, {"tags": attrs{"Team": "web"}}}},
		"in an id that passes":    {"a", "b", [2]attrs{{"outpost_arn": "op-0b1"}, {"outpost_arn": "op-0c2"}}},
	} {
		t.Run(name, func(t *testing.T) {
			first := testkit.Merge(attrs{"cidr_block": "10.0.0.0/24"}, c.own[0])
			second := testkit.Merge(attrs{"cidr_block": "10.0.1.0/24"}, c.own[1])
			p := testkit.NewPlan(t)
			p.Delete(`aws_subnet.n["`+c.goes+`"]`, first)
			p.Replace(`aws_subnet.n["`+c.stays+`"]`, second, first)
			f := p.Analyze().Findings[0]
			assert.Equal(t, "cidr_block follows list position, so 1 subnet is rebuilt", f.Title)
			assert.NotContains(t, f.Remedy.String(), "state mv")
		})
	}
}

func TestAValueThatIsHandedOnFromAnEntryThatGoesLeavesTheBlameOpen(t *testing.T) {
	t.Parallel()
	w := applied(t, database("db", "count = 2", trees+"[count.index]"))
	w.Write("main.tf", database("db", `for_each = { y = "ash" }`, "each.value")+movedBlocks(`db[1] db["y"]`))
	assert.Equal(t, findings.MaybeMisplaced, plannedWithSources(t, w).Findings[0].Misplacement)
}
