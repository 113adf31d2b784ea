package refactor_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/refactor"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

// Disks are spread over servers by arithmetic, and the servers grow in number, with or without the disks.
func TestOpenTofuPlansWhatPinsPredict(t *testing.T) {
	for seed := range *seeds / 3 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(uint64(seed), 1))
			pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
			server := pick("count.index % var.hosts", "(count.index + 1) % var.hosts")
			w := testkit.NewWorkspace(t, "tofu")
			w.Write("main.tf", fmt.Sprintf(`
variable "hosts" { type = number }
resource "terraform_data" "server" {
  count = var.hosts
  input = { name = "server-${count.index}" }
}
resource "terraform_data" "disk" {
  count            = %[1]s
  triggers_replace = { name = "disk-${count.index}" }
}
resource "terraform_data" "mount" {
  count            = %[1]s
  triggers_replace = { disk = terraform_data.disk[count.index].id, server = terraform_data.server[%[2]s].id, lun = floor(count.index / var.hosts) }
}`, pick("8", "var.hosts * 3"), server))
			hosts := 2 + random.IntN(2)
			w.Write("terraform.tfvars", fmt.Sprint("hosts = ", hosts))
			w.Apply()
			w.Write("terraform.tfvars", fmt.Sprint("hosts = ", hosts+1))
			upload := w.Plan()

			req := ask(pick("terraform_data.mount", "terraform_data.disk"), pick("", "{@key}"))
			req.Pin = req.Key != ""
			r := explore(t, testkit.Analyze(t, upload), req)
			require.Same(t, r.Outcomes.WithMoved, r.Favoured(), r.Outcomes.WithMoved.Sentence)
			assert.Zero(t, r.Outcomes.WithMoved.Destroy)
			splice(t, w, r, "")
			w.Write("moved.tf", r.File("moved"))
			plan := w.Plan()
			assertPredicted(t, r.File("hcl"), r.Outcomes.WithMoved, plan, upload)
			assertJudgedAlike(t, r.Outcomes.WithMoved, plan)
		})
	}
}

// Two resources over two lists become one, from a state or from a plan that edits the lists.
func TestOpenTofuPlansWhatAMergePredicts(t *testing.T) {
	for seed := range *seeds / 3 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(uint64(seed), 2))
			names := slices.Clone(awkwardNames)
			random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
			items := group.Map(names, func(name string) item { return item{name, 10 * (1 + random.IntN(3))} })
			items[0].Size = 40
			const block = `
resource "terraform_data" "NAME" {
  count            = length(var.lists[N])
  input            = var.lists[N][count.index].size
  triggers_replace = { name = var.lists[N][count.index].name }
}`
			w := testkit.NewWorkspace(t, "tofu")
			w.Write("variables.tf", `variable "lists" {}`)
			w.Write("main.tf", strings.NewReplacer("NAME", "blue", "[N]", "[0]").Replace(block)+
				strings.NewReplacer("NAME", "green", "[N]", "[1]").Replace(block))
			writeLists(w, [][]item{items[:3], items[3:6]})
			upload := w.Apply()
			if seed%2 == 0 {
				writeLists(w, [][]item{items[random.IntN(2):3], items[3+random.IntN(2) : 6+random.IntN(2)]})
				upload = w.Plan()
			}
			r := explore(t, testkit.Analyze(t, upload),
				refactor.Request{Resources: []string{"terraform_data.blue", "terraform_data.green"}, Into: "all"})
			require.Same(t, r.Outcomes.WithMoved, r.Favoured(), r.Outcomes.WithMoved.Sentence)
			w.Write("main.tf", r.File("hcl"))
			assertPredicted(t, "without moved", r.Outcomes.WithoutMoved, w.Plan(), nil)
			w.Write("moved.tf", r.File("moved"))
			assertPredicted(t, "with moved", r.Outcomes.WithMoved, w.Plan(), nil)
		})
	}
}
