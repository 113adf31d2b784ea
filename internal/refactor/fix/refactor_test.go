package fix_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/refactor"
	"github.com/keyshift/keyshift/internal/refactor/family"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

func patchFor(t *testing.T, a *analysis.Analysis, req refactor.Request) *refactor.Fix {
	t.Helper()
	r, err := refactor.Explore(t.Context(), a, req)
	require.NoError(t, err)
	f, err := r.Patch()
	require.NoError(t, err)
	return f
}

const fleet = `variable "jobs" { default = { lint = { zone = "a" }, test = { zone = "b" } } }
variable "agents" { default = 3 }
variable "env" { default = "prod" }

resource "terraform_data" "blue" {
  for_each         = var.jobs
  input            = "runner"
  triggers_replace = { name = "${each.key}-blue", zone = each.value.zone, colour = "blue" }
}

# The newer ones.
resource "terraform_data" "green" {
  count            = 2
  input            = "runner"
  triggers_replace = { name = "extra-${count.index}", zone = "c", colour = "green" }
}

resource "terraform_data" "gate" { triggers_replace = { name = "${var.env}-gate" } }

resource "terraform_data" "agent" {
  count            = var.agents
  triggers_replace = { name = "${var.env}-agent-${count.index + 1}" }
}

resource "terraform_data" "record" {
  count            = var.agents
  triggers_replace = { agent_id = terraform_data.agent[count.index].id, gate_id = terraform_data.gate.id }
}

module "queue" {
  source = "./queue"
  count  = 2
  name   = "q${count.index}"
}

output "ids" {
  value = [terraform_data.blue["lint"].id, [for b in terraform_data.blue : b.id], terraform_data.green[*].id, terraform_data.agent[1].id, terraform_data.gate.id]
}
`

func TestAnyResourceAndKeyFromAState(t *testing.T) {
	const name = "{triggers_replace.name}"
	for what, c := range map[string]struct {
		req  refactor.Request
		adds string
	}{
		"a plain count": {
			refactor.Request{Resources: []string{"terraform_data.agent"}, Key: name},
			`for_each = { for i in range(var.agents) : "${var.env}-agent-${i + 1}" => i }`,
		},
		"by default": {refactor.Request{Resources: []string{"terraform_data.agent"}}, "agent_id = terraform_data.agent[each.key].id"},
		"a new name": {
			refactor.Request{Resources: []string{"terraform_data.agent"}, Key: "a{@key}", Into: "worker"}, "terraform_data.worker[each.key].id",
		},
		"through a link": {
			refactor.Request{
				Resources: []string{"terraform_data.record"}, Key: "r{triggers_replace.agent_id.@key}", Without: []string{"terraform_data.agent"},
			}, "terraform_data.agent[each.value].id",
		},
		"other keys": {refactor.Request{Resources: []string{"terraform_data.blue"}, Key: name}, `terraform_data.blue["lint-blue"].id`},
		"no keys":    {refactor.Request{Resources: []string{"terraform_data.gate"}, Key: name}, `terraform_data.gate["${var.env}-gate"].id`},
		"a module call": {
			refactor.Request{Resources: []string{"module.queue"}, Key: "{terraform_data.this.triggers_replace.name}"},
			`for i in range(2) : "q${i}-jobs" => i`,
		},
		"a merge": {
			refactor.Request{Resources: []string{"terraform_data.blue", "terraform_data.green"}, Key: name, Into: "runner"}, "runners = merge(",
		},
	} {
		t.Run(what, func(t *testing.T) {
			t.Parallel()
			files := testkit.Files{
				"main.tf":       fleet,
				"queue/main.tf": "variable \"name\" {}\n\nresource \"terraform_data\" \"this\" {\n  triggers_replace = { name = \"${var.name}-jobs\" }\n}\n",
			}
			w := testkit.NewWorkspace(t, "tofu")
			for name, text := range files {
				w.Write(name, text)
			}
			f := patchFor(t, testkit.AnalyzeWith(t, w.Apply(), files.ZIP(t)), c.req)
			require.Empty(t, f.Remaining)
			t.Log(f.Patch[:1])
			assert.Contains(t, added(f), c.adds)
			applyPatch(t, w, f)
			w.Run("fmt", "-check", "-diff", "-recursive")
			planned := assertExact(t, f.Outcomes[0], w.Plan())
			assert.Equal(t, "0/0/0", counts(planned.Summary.Counts))
			assert.Equal(t, planned.Snapshot.Outputs[0].Before, planned.Snapshot.Outputs[0].After)
		})
	}
}

func TestBlueAndGreenMerge(t *testing.T) {
	const typ = "google_compute_instance_from_template"
	a := testkit.CaseWithSources(t, "blue-green-merge/before.state.json")
	f := patchFor(t, a, refactor.Request{Resources: []string{typ + ".blue", typ + ".green"}, Into: "runner"})
	t.Log(f.Patch[:1])
	assert.Equal(t, "0/0/0", counts(f.Outcomes[0].Counts))
	assert.Zero(t, f.Outcomes[0].Unsure)
	assert.Contains(t, added(f), "(var.green_enabled ? var.runners : {})")
	assert.Len(t, f.Workspaces[0].Moves, 6)
}

// A patch for any block of a state only moves addresses.
func TestEveryChoiceInTheRecordedStates(t *testing.T) {
	offered, refused := 0, 0
	for _, path := range testkit.Recorded(t) {
		name := filepath.Base(filepath.Dir(path)) + "/" + filepath.Base(path)
		if !strings.HasSuffix(name, "/before.state.json") || strings.HasPrefix(name, "targeted") {
			continue
		}
		a := testkit.CaseWithSources(t, name)
		for _, choice := range family.Choices(a.Snapshot) {
			r, err := refactor.Explore(t.Context(), a, refactor.Request{Resources: []string{choice.Address}})
			require.NoError(t, err)
			if !choice.Counted || len(r.Problems) > 0 {
				continue
			}
			f, err := r.Patch()
			require.NoError(t, err, name)
			if f.IsEmpty() {
				refused++
				t.Log(name, choice.Address, r.Key, f.Remaining[0].Reason)
				continue
			}
			offered++
			assert.Equal(t, "0/0/0", counts(f.Outcomes[0].Counts), "%s %s", name, choice.Address)
			assert.Zero(t, f.Outcomes[0].Unsure, "%s %s", name, choice.Address)
		}
	}
	t.Logf("%d offered, %d refused", offered, refused)
	assert.Greater(t, offered, 4*refused)
}
