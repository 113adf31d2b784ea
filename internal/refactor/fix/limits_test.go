package fix_test

import (
	"bytes"
	"maps"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/refactor/patch"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

const servers = `variable "names" {}

resource "terraform_data" "server" {
  count            = length(var.names)
  triggers_replace = { name = var.names[count.index] }
}
`

// dropFirst plans the removal of the first of three servers, in a configuration that has some more files.
func dropFirst(t *testing.T, more testkit.Files) (*testkit.Workspace, *analysis.Analysis) {
	files := testkit.Files{"main.tf": servers, "terraform.tfvars": `names = ["ash", "birch", "cedar"]`}
	maps.Copy(files, more)
	return edit(t, files, testkit.Files{"terraform.tfvars": `names = ["birch", "cedar"]`})
}

func TestEveryKindOfReaderIsRewritten(t *testing.T) {
	t.Parallel()
	w, a := dropFirst(t, testkit.Files{"moved.tf": "moved {\n  from = terraform_data.old\n  to   = terraform_data.server\n}",
		"inner/main.tf": `variable "id" {}`, "readers.tf": `
locals {
  ids   = terraform_data.server.*.id
  first = try(terraform_data.server[0].id, null)
  last  = terraform_data.server[length(terraform_data.server) - 1].id
  table = { for name in var.names : name => terraform_data.server[index(var.names, name)].id }
}

module "inner" {
  source     = "./inner"
  id         = element(terraform_data.server[*].id, 5)
  depends_on = [terraform_data.server[0]]
}

resource "terraform_data" "setup" {
  count            = length(terraform_data.server)
  triggers_replace = { server_id = terraform_data.server[count.index].id }

  connection {
    user = "deploy"
    host = terraform_data.server[count.index].id
    port = 2222
  }
}

check "named" {
  assert {
    condition     = alltrue([for s in terraform_data.server : s.triggers_replace.name != ""])
    error_message = "${terraform_data.server[1].triggers_replace.name} has a nameless sibling."
  }
}

output "all" {
  value = [terraform_data.server[*].triggers_replace.name, keys(local.table)]
}
`})
	f := fixOf(t, a)
	assert.NotContains(t, f.Patch.String(), "deploy")
	assert.Contains(t, added(f), "host = terraform_data.server[each.key].id\n")
	assert.Contains(t, added(f), "depends_on = [terraform_data.server]\n")
	assert.Contains(t, added(f), "last = terraform_data.server[var.names[length(terraform_data.server) - 1]].id\n")
	applyPatch(t, w, f)
	planned := assertExact(t, f.Outcomes[0], w.Plan())
	assert.Equal(t, "0/0/2", counts(planned.Summary.Counts))
	assert.Equal(t, a.Snapshot.Outputs[0].After, planned.Snapshot.Outputs[0].After)
}

func TestWhatCannotBeRewrittenIsNamed(t *testing.T) {
	for name, c := range map[string]struct {
		files      testkit.Files
		at, reason string
	}{
		"a reader in JSON": {
			testkit.Files{"out.tf.json": `{"output": {"id": {"value": "${terraform_data.server[0].id}"}}}`}, "out.tf.json:1", "JSON syntax",
		},
		"an override": {
			testkit.Files{"override.tf": "resource \"terraform_data\" \"server\" {\n  input = count.index\n}"}, "override.tf:1", "declared twice",
		},
		"an older move": {
			testkit.Files{"old.tf": "\nmoved {\n  from = terraform_data.server[\"birch\"]\n  to = terraform_data.server[1]\n}"},
			"old.tf:2", "clashes with the move",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, a := dropFirst(t, c.files)
			f := fixOf(t, a)
			assert.Empty(t, f.Patch)
			require.Len(t, f.Remaining, 1)
			assert.Contains(t, f.Remaining[0].Reason.String(), c.reason)
			assert.Equal(t, c.at, f.Remaining[0].Location.String())
		})
	}
}

func TestAnothersModuleIsNotEdited(t *testing.T) {
	const plan = "list-removal/change.plan.json"
	files := testkit.SourcesOf(t, plan).Replace(t, "main.tf", "./modules/frontend", "example/frontend/aws")
	files[".terraform/modules/modules.json"] = `{"Modules": [{"Key": "frontend", "Dir": "modules/frontend"}]}`
	f := fixOf(t, testkit.AnalyzeWith(t, bytes.Replace(testkit.File(t, plan),
		[]byte("./modules/frontend"), []byte("example/frontend/aws"), 1), files.ZIP(t)))
	assert.Empty(t, f.Patch)
	assert.Contains(t, f.Remaining[0].Reason.String(), "not yours to edit")
}

func TestPathsStartAtTheFolderOfTheSources(t *testing.T) {
	const plan = "list-removal/change.plan.json"
	files := testkit.Files{}
	for name, text := range testkit.SourcesOf(t, plan).Replace(t, "main.tf", "./modules", "../../modules") {
		if path.Dir(name) == "." {
			name = "envs/prod/" + name
		}
		files["repo/"+name] = text
	}
	f := fixOf(t, testkit.AnalyzeWith(t, testkit.File(t, plan), files.ZIP(t)))
	assert.Equal(t, []string{"modules/frontend/main.tf", "envs/prod/moved.tf"},
		group.Map(f.Patch, func(f patch.File) string { return f.Path }))
}

func TestVersionsWithoutMovedBlocksGetAScript(t *testing.T) {
	const plan = "silent-shift/change.plan.json"
	requiring := func(version string) testkit.Files {
		files := testkit.SourcesOf(t, plan)
		files["versions.tf"] = "terraform {\n  required_version = \"" + version + "\"\n}\n"
		return files
	}
	old := bytes.Replace(testkit.File(t, plan), []byte(`"1.15.5"`), []byte(`"0.14.11"`), 1)
	for _, a := range []*analysis.Analysis{
		testkit.AnalyzeWith(t, old, requiring(">= 0.13").ZIP(t)), testkit.AnalyzeWith(t, testkit.File(t, plan), requiring("~> 1.0.0").ZIP(t)),
	} {
		report := fixOf(t, a).Report()
		assert.NotContains(t, report.Patch, "moved {")
		assert.Contains(t, report.Script, `state mv 'aws_ebs_volume.db[2]' 'aws_ebs_volume.db["orders"]'`)
	}
	report := fixOf(t, testkit.AnalyzeWith(t, testkit.File(t, plan), requiring(">= 0.13").ZIP(t))).Report()
	assert.Contains(t, report.Patch, "moved {")
	assert.Contains(t, report.Warnings[0].String(), "still admits Terraform before 1.1")
	assert.Empty(t, fixOf(t, testkit.AnalyzeWith(t, testkit.File(t, plan), requiring(">= 1.5, < 2").ZIP(t))).Warnings)
}

func TestADeliberateChangeBesideTheShiftGoesThrough(t *testing.T) {
	t.Parallel()
	code := strings.Replace(servers, "  triggers", "  input            = { size = var.size }\n  triggers", 1) + `variable "size" {}`
	w, a := edit(t, testkit.Files{"main.tf": code, "terraform.tfvars": "names = [\"ash\", \"birch\", \"cedar\"]\nsize = 1"},
		testkit.Files{"terraform.tfvars": "names = [\"birch\", \"cedar\"]\nsize = 2"})
	f := fixOf(t, a)
	applyPatch(t, w, f)
	assert.Equal(t, "0/2/1", counts(assertExact(t, f.Outcomes[0], w.Plan()).Summary.Counts))
}

func TestNestedCountsAreCuredOneAfterTheOther(t *testing.T) {
	t.Parallel()
	const call = `variable "teams" {}

module "team" {
  source = "./team"
  count  = length(var.teams)
  team   = var.teams[count.index].name
  names  = var.teams[count.index].servers
}
`
	w, a := edit(t, testkit.Files{
		"main.tf": call,
		"team/main.tf": strings.Replace(servers, "var.names[count.index]", `"${var.team}-${var.names[count.index]}"`, 1) +
			"\nvariable \"team\" {}\n\nresource \"terraform_data\" \"budget\" {\n  triggers_replace = { name = var.team }\n}\n",
		"terraform.tfvars": `teams = [{ name = "web", servers = ["ash", "birch"] }, { name = "ops", servers = ["cedar", "elm", "fir"] }, { name = "data", servers = ["oak", "pine"] }]`,
	}, testkit.Files{"terraform.tfvars": `teams = [{ name = "ops", servers = ["elm", "fir"] }, { name = "data", servers = ["oak", "pine"] }]`})
	f := fixOf(t, a)
	require.Empty(t, f.Remaining)
	applyPatch(t, w, f)
	assert.Equal(t, "0/0/4", counts(assertExact(t, f.Outcomes[0], w.Plan()).Summary.Counts))
}

func TestAGuardStillProtectsAListThatIsNull(t *testing.T) {
	t.Parallel()
	const code = `variable "servers" {
  type    = list(object({ name = string }))
  default = null
}

resource "terraform_data" "server" {
  count            = var.servers != null ? length(var.servers) : 0
  triggers_replace = { name = var.servers[count.index].name, private_ip = "10.0.0.${count.index}" }
}

output "ids" {
  value = terraform_data.server[*].id
}
`
	w, a := edit(t, testkit.Files{"main.tf": code, "terraform.tfvars": `servers = [{ name = "ash" }, { name = "birch" }, { name = "cedar" }]`},
		testkit.Files{"terraform.tfvars": `servers = [{ name = "birch" }, { name = "cedar" }]`})
	f := fixOf(t, a)
	applyPatch(t, w, f)
	assertExact(t, f.Outcomes[0], w.Plan())
	w.Write("terraform.tfvars", "")
	assert.Equal(t, "0/0/3", counts(testkit.Analyze(t, w.Plan()).Summary.Counts))
}
