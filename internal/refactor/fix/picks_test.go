package fix_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/refactor"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

// teamsWith is databases that count over a list, with a backup and an output that pick one by number.
func teamsWith(teams string, position int) testkit.Files {
	return testkit.Files{"main.tf": fmt.Sprintf(`variable "teams" {
  type    = list(string)
  default = ["%s"]
}

resource "terraform_data" "db" {
  count            = length(var.teams)
  input            = { name = "db-${var.teams[count.index]}" }
  triggers_replace = [var.teams[count.index]]
}

resource "terraform_data" "backup" {
  input = { source = terraform_data.db[%[2]d].id }
}

output "backed_up" {
  value = terraform_data.db[%[2]d].input.name
}
`, strings.ReplaceAll(teams, " ", `", "`), position)}
}

func TestAReaderThatPicksByNumber(t *testing.T) {
	const teams = "ash birch cedar dune"
	for name, c := range map[string]struct {
		before, after  int
		edited         string
		source, counts string
		warnings       []string
	}{
		"keeps its object": {2, 2, "ash cedar dune", `db["cedar"].id`, "0/0/1", []string{
			`terraform_data.db[2] at main.tf:13 would go from cedar to dune, so the patch writes terraform_data.db["cedar"].`,
			`terraform_data.db[2] at main.tf:17 would go from cedar to dune`,
		}},
		"stays as its author renumbered it": {2, 1, "birch cedar dune", `db[var.teams[1]].id`, "0/0/1", []string{"main.tf:17 still picks"}},
		"loses its object": {1, 1, "ash cedar dune", `db[var.teams[1]].id`, "0/1/1", []string{
			"main.tf:13 still picks by position. That position holds birch today, and cedar after this plan. Check", "main.tf:17 still picks",
		}},
		"is not reached by the edit": {0, 0, "ash cedar dune", `db[var.teams[0]].id`, "0/0/1", nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, a := edit(t, teamsWith(teams, c.before), teamsWith(c.edited, c.after))
			f := fixOf(t, a)
			assert.Contains(t, added(f), "source = terraform_data."+c.source)
			if told := group.Map(f.Warnings, words.Text.String); assert.Len(t, told, len(c.warnings)) {
				for i, want := range c.warnings {
					assert.Contains(t, told[i], want)
				}
			}
			applyPatch(t, w, f)
			assert.Equal(t, c.counts, counts(assertExact(t, f.Outcomes[0], w.Plan()).Summary.Counts))
		})
	}
}

func TestAReaderWhosePositionIsComputedGetsAWarning(t *testing.T) {
	t.Parallel()
	computed := func(teams string) testkit.Files {
		files := teamsWith(teams, 2).Replace(t, "main.tf", "terraform_data.db[2].id", "element(terraform_data.db[*].id, 2)")
		return files.Replace(t, "main.tf", "terraform_data.db[2].input.name", "1")
	}
	_, a := edit(t, computed("ash birch cedar dune"), computed("ash cedar dune"))
	assert.Equal(t, []string{
		`With the patch, terraform_data.backup still goes from terraform_data.db["cedar"] to terraform_data.db["dune"]. ` +
			"If you do not mean that, pick the former by its key.",
	}, group.Map(fixOf(t, a).Warnings, words.Text.String))
}

func TestOtherWaysToPickByNumber(t *testing.T) {
	const reader = "input = { source = terraform_data.db[2].id }"
	const trigger = "lifecycle {\n    replace_triggered_by = [terraform_data.db[2]]\n  }"
	for name, c := range map[string]struct{ written, edited, patched, warning string }{
		"a trigger goes with the argument beside it": {
			reader + "\n  " + trigger, "ash cedar dune", `replace_triggered_by = [terraform_data.db["cedar"]]`, "main.tf:15 would go from cedar",
		},
		"a trigger alone cannot be told": {
			trigger, "ash cedar dune", `replace_triggered_by = [terraform_data.db["dune"]]`, `If you mean the former, write terraform_data.db["cedar"]`,
		},
		"past the end of the list": {
			`input = { source = try(terraform_data.db[3].id, "none") }`, "ash cedar dune", `try(terraform_data.db["dune"].id`, "from dune to nothing",
		},
		"beside the list's own entry": {
			"input = { source = terraform_data.db[0].id, team = var.teams[0] }", "birch ash cedar dune",
			"source = terraform_data.db[var.teams[0]].id", "That position holds ash today, and birch after this plan.",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			files := func(teams string) testkit.Files { return teamsWith(teams, 2).Replace(t, "main.tf", reader, c.written) }
			w, a := edit(t, files("ash birch cedar dune"), files(c.edited))
			f := fixOf(t, a)
			assert.Contains(t, added(f), c.patched)
			assert.Contains(t, strings.Join(group.Map(f.Warnings, words.Text.String), "\n"), c.warning)
			applyPatch(t, w, f)
			assertExact(t, f.Outcomes[0], w.Plan())
		})
	}
}

func TestAPinThatGivesANewcomerATakenTargetGetsAWarning(t *testing.T) {
	t.Parallel()
	withJoins := func(teams string) testkit.Files {
		files := teamsWith(teams, 0)
		files["join.tf"] = `resource "terraform_data" "join" {
  count = length(var.teams) - 1
  input = { node = terraform_data.db[count.index + 1].id, leader = terraform_data.db[0].id }
}
`
		return files
	}
	_, a := edit(t, withJoins("birch cedar dune"), withJoins("ash birch cedar dune"))
	assert.Contains(t, group.Map(fixOf(t, a).Warnings, words.Text.String),
		`With the patch, the new terraform_data.join[2] points at terraform_data.db["dune"], as terraform_data.join[1] does. `+
			"If each needs its own, pin the new one too.")
}

func TestARemedyNamesTheReaderThatItsKeysDoNotHold(t *testing.T) {
	t.Parallel()
	_, a := edit(t, teamsWith("ash birch cedar dune", 2), teamsWith("ash cedar dune", 2))
	assert.Contains(t, a.Findings[0].Remedy.String(), "terraform_data.backup picks by position, and still goes from db-cedar to db-dune.")
}

func TestARemedyLeavesARenumberedReaderOnItsObject(t *testing.T) {
	t.Parallel()
	byName := func(teams string, position int) testkit.Files {
		return teamsWith(teams, position).Replace(t, "main.tf", "].id }", "].input.name }")
	}
	_, a := edit(t, byName("birch cedar dune", 2), byName("ash birch cedar dune", 3))
	assert.Equal(t, "{input.name}", a.Findings[0].Trial.Key)
	assert.NotContains(t, a.Findings[0].Remedy.String(), "picks by position")
}

func TestThePatchForANextChangeHoldsItsReaders(t *testing.T) {
	t.Parallel()
	const next = `teams=["ash","cedar","dune"]`
	w, quiet := edit(t, teamsWith("ash birch cedar dune", 2), nil)
	f, err := refactor.OutlookOf(quiet).Provide(t.Context(), fixOf(t, quiet), []string{next})
	require.NoError(t, err)
	assert.Contains(t, added(f), `value = terraform_data.db["cedar"].input.name`)
	applyPatch(t, w, f)
	assert.Equal(t, "0/0/0", counts(assertExact(t, f.Outcomes[0], w.Plan()).Summary.Counts))
	assert.Equal(t, "0/0/1", counts(testkit.Analyze(t, w.Plan("-var="+next)).Summary.Counts))
}

func TestAReaderOfAMapByIndexKeepsItsObject(t *testing.T) {
	t.Parallel()
	byIndex := strings.NewReplacer("count            = length(var.teams)", "for_each = { for i, team in var.teams : i => team }",
		"var.teams[count.index]", "each.value", "db[2].id", `db["2"].id`)
	files := func(teams string) testkit.Files {
		return testkit.Files{"main.tf": byIndex.Replace(teamsWith(teams, 2)["main.tf"])}
	}
	w, a := edit(t, files("ash birch cedar dune"), files("ash cedar dune"))
	f := fixOf(t, a)
	assert.Contains(t, added(f), `source = terraform_data.db["cedar"].id`)
	assert.Contains(t, added(f), `value = terraform_data.db["cedar"].input.name`)
	applyPatch(t, w, f)
	assert.Equal(t, "0/0/1", counts(assertExact(t, f.Outcomes[0], w.Plan()).Summary.Counts))
}
