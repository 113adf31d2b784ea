package fix_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/testing/testkit"
)

const cluster = `variable "nodes" {}
variable "devices" { default = ["sdf", "sdg", "sdh", "sdi", "sdj"] }

resource "terraform_data" "node" {
  count = var.nodes
  input = { name = "node-${count.index}" }
}

resource "terraform_data" "disk" {
  count = var.nodes * length(var.devices)
  triggers_replace = {
    name        = "node-${count.index % var.nodes}-${element(var.devices, count.index)}"
    instance_id = element(terraform_data.node[*].id, count.index)
  }
}
`

func TestWorkspacesThatDisagreeGetAScriptEach(t *testing.T) {
	t.Parallel()
	production, grown := edit(t, testkit.Files{"main.tf": cluster, "terraform.tfvars": "nodes = 3"},
		testkit.Files{"terraform.tfvars": "nodes = 6"})
	staging, quiet := edit(t, testkit.Files{"main.tf": cluster, "terraform.tfvars": "nodes = 2"}, nil)
	require.Len(t, fixOf(t, grown).Patch, 2, "alone, it gets moved blocks")

	f := fixOf(t, grown, quiet)
	require.Len(t, f.Patch, 1)
	assert.Contains(t, f.ByScript.String(), "no moved blocks can serve them all")
	for i, w := range []*testkit.Workspace{production, staging} {
		applyPatch(t, w, f)
		w.Write("move.sh", f.Workspaces[i].Script)
		w.Exec("sh", "move.sh")
		assert.Equal(t, []string{"18/0/0", "0/0/0"}[i], counts(assertExact(t, f.Outcomes[i], w.Plan()).Summary.Counts))
	}
}

func TestWorkspacesThatAgreeShareTheMovedBlocks(t *testing.T) {
	t.Parallel()
	production, shifted := dropFirst(t, nil)
	staging, longer := edit(t, testkit.Files{"main.tf": servers, "terraform.tfvars": `names = ["ash", "birch", "cedar", "dune"]`}, nil)
	f := fixOf(t, shifted, longer)
	require.Nil(t, f.ByScript)
	for i, w := range []*testkit.Workspace{production, staging} {
		applyPatch(t, w, f)
		assert.Equal(t, []string{"0/0/1", "0/0/0"}[i], counts(assertExact(t, f.Outcomes[i], w.Plan()).Summary.Counts))
	}
}

func TestPinsThatHarmAnotherWorkspaceAreNotOffered(t *testing.T) {
	t.Parallel()
	const code = `variable "zones" {}

resource "terraform_data" "server" {
  count            = 4
  triggers_replace = { name = "web-${count.index}", zone = element(var.zones, count.index) }
}
`
	_, grown := edit(t, testkit.Files{"main.tf": code, "terraform.tfvars": `zones = ["west-a", "west-b"]`},
		testkit.Files{"terraform.tfvars": `zones = ["west-a", "west-b", "west-c"]`})
	_, other := edit(t, testkit.Files{"main.tf": code, "terraform.tfvars": `zones = ["east-a"]`}, nil)
	require.NotEmpty(t, fixOf(t, grown).Patch)
	f := fixOf(t, grown, other)
	assert.Empty(t, f.Patch)
	assert.Contains(t, f.Remaining[0].Reason.String(), "In other0: Keyshift tried to pin each zone, and that is not safe.")
}
