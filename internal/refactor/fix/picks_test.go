package fix_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

// teamsWith is databases that count over a list, with a backup and an output that pick one by number.
func teamsWith(teams string, position int) testkit.Files {
	return testkit.Files{"main.tf": fmt.Sprintf(`variable "teams" {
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
			`terraform_data.db[2] at main.tf:12 would go from cedar to dune, so the patch writes terraform_data.db["cedar"].`,
			`terraform_data.db[2] at main.tf:16 still picks by position. That is cedar today, and dune after this plan.`,
		}},
		"stays as its author renumbered it": {2, 1, "birch cedar dune", `db[var.teams[1]].id`, "0/0/1", []string{"main.tf:16 still picks"}},
		"loses its object": {1, 1, "ash cedar dune", `db[var.teams[1]].id`, "0/1/1", []string{
			"main.tf:12 still picks by position. That is birch today, and cedar after this plan. Check", "main.tf:16 still picks",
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
