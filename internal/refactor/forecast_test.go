package refactor_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/base/fault"
	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/refactor"
	"github.com/keyshift/keyshift/internal/refactor/whatif"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

// quietOutlook applies some files with OpenTofu, and returns the outlook of the plan that follows.
func quietOutlook(t *testing.T, files testkit.Files) (*testkit.Workspace, *refactor.Outlook) {
	t.Helper()
	w := testkit.NewWorkspace(t, "tofu")
	for name, text := range files {
		w.Write(name, text)
	}
	w.Apply()
	plan := w.Plan()
	return w, refactor.OutlookOf(testkit.AnalyzeWith(t, plan, w.Saved()))
}

func refusalOf(t *testing.T, o *refactor.Outlook, flags ...string) string {
	t.Helper()
	_, err := o.Predict(t.Context(), flags, false)
	require.NotNil(t, fault.From(err), "%v is not the user's error", err)
	return err.Error()
}

func noteTitles(f *refactor.Forecast) []string {
	return group.Map(f.Notes, func(n findings.Note) string { return n.Title })
}

func namesOf(inputs []*whatif.Input) []string {
	return group.Map(inputs, func(in *whatif.Input) string { return in.Name })
}

func TestAValueThatOpenTofuRefusesGetsItsKindOfMessage(t *testing.T) {
	t.Parallel()
	w, o := quietOutlook(t, testkit.Files{"main.tf": `
variable "nodes" {
  type    = number
  default = 3
  validation {
    condition     = var.nodes % 2 != 0
    error_message = "A quorum needs an odd number, not ${var.nodes}."
  }
}
variable "pools" {
  type    = list(object({ name = string, size = number }))
  default = [{ name = "a", size = 1 }]
}
variable "names" {
  type    = list(string)
  default = ["a", "b", "c", "d", "e"]
}
resource "terraform_data" "node" {
  count = var.nodes
  input = var.names[count.index]
  lifecycle {
    precondition {
      condition     = var.names[count.index] != "root"
      error_message = "That name is taken."
    }
  }
}
module "pool" {
  source   = "./pool"
  for_each = { for p in var.pools : p.name => p }
  size     = each.value.size
}`, "pool/main.tf": `
variable "size" {
  validation {
    condition     = var.size < 10
    error_message = "A pool has at most nine."
  }
}
resource "terraform_data" "pool" { input = var.size }`})
	for _, c := range []struct{ flag, summary, rest string }{
		{"nodes=4", "Invalid value for variable", "main.tf:6 with “Invalid value for variable”. A quorum needs an odd number, not 4."},
		{"nodes=many", "Invalid value for input variable", "var.nodes: a number is required"},
		{"nodes=-1", "Invalid count argument", "not negative"},
		{"nodes=7", "Invalid index", "main.tf:"},
		{`names=["root","b","c"]`, "Resource precondition failed", "That name is taken."},
		{`pools=[{name="a",size="big"}]`, "Invalid value for input variable", `element 0: attribute "size": a number is required`},
		{`pools=[{name="a"}]`, "Invalid value for input variable", `attribute "size" is required`},
		{`pools=[{name="a",size=10}]`, "Invalid value for variable", "A pool has at most nine."},
		{`pools=[{name="a",size=1},{name="a",size=2}]`, "Duplicate object key", "main.tf:"},
	} {
		message := refusalOf(t, o, c.flag)
		assert.Contains(t, w.Try("plan", "-no-color", "-var", c.flag), "Error: "+c.summary)
		assert.Contains(t, message, c.summary)
		assert.Contains(t, message, c.rest)
	}
	assert.Equal(t, "2/0/0", planLine(predicted(t, o, false, "nodes=4", "nodes=5").Summary.Counts), "the later of two values counts")
	assert.Empty(t, o.Hazards().Found)
}

func TestBadInputIsToldApartFromWhatCannotBeTold(t *testing.T) {
	o := outlookOf(t, "volumes-wraparound/change.plan.json")
	for flag, want := range map[string]string{
		"storage_nodes":                           "NAME=VALUE",
		"storage_node=4":                          "Did you mean `storage_nodes`?",
		"var.devices=[]":                          "Did you mean `devices`?",
		"colour=red":                              "Choose among `storage_nodes`, `query_nodes` and `devices`.",
		"storage_nodes=50000":                     "too many instances. Try a smaller value.",
		"storage_nodes=1e300":                     "Invalid count argument",
		"storage_nodes=\xff":                      "not plain UTF-8",
		"storage_nodes=(hidden#1)":                "stands for a secret",
		"devices=[a]":                             "text needs quotes",
		`devices=[file("/etc/passwd")]`:           "no variable or function",
		`devices=["a"`:                            "not valid HCL: unterminated",
		"devices=[]\nother = 1":                   "more than one value",
		"devices=" + strings.Repeat("[", 100_000): "nests too deep",
	} {
		assert.Contains(t, refusalOf(t, o, flag), want)
	}
	assert.Contains(t, refusalOf(t, refactor.OutlookOf(testkit.Case(t, "volumes-wraparound/change.plan.json"))), "has no sources")
}

const literals = `locals {
  # Keep these in order.
  shards = [
    "billing", # the oldest
    "orders",
    "users",
  ]
  tags = { team = "shop" }
}

resource "terraform_data" "net" { input = "net" }

resource "terraform_data" "shard" {
  count            = length(local.shards)
  input            = local.tags
  triggers_replace = { name = local.shards[count.index] }
}

module "web" {
  source = "./web"
  spares = 2
  hosts = [
    { name = "web01", net = terraform_data.net.id },
    { name = "web02", net = terraform_data.net.id },
  ]
}
`

const literalsModule = `variable "hosts" {}
variable "spares" {}
locals { zones = toset(["a", "b"]) }
resource "terraform_data" "host" {
  count            = length(var.hosts)
  triggers_replace = var.hosts[count.index]
}
resource "terraform_data" "spare" { count = var.spares }
resource "terraform_data" "zone" { for_each = local.zones }
`

func TestLiteralsAreEditedAsVariablesAre(t *testing.T) {
	t.Parallel()
	files := testkit.Files{"main.tf": literals, "web/main.tf": literalsModule}
	w, o := quietOutlook(t, files)
	inputs, err := o.Inputs()
	require.NoError(t, err)
	assert.Equal(t, []string{"local.shards", "module.web.spares", "module.web.hosts", "module.web.local.zones"}, namesOf(inputs.Deciding()))
	assert.Equal(t, []string{
		`local.shards=["orders", "users"]`, `module.web.hosts=[{ name = "web02", net = terraform_data.net.id }]`,
	}, group.Map(o.Hazards().Found, func(h refactor.Hazard) string { return h.Flags()[0] }))

	flags := []string{
		`local.shards=["orders", "users", "$${x}"]`, "module.web.spares=3", `module.web.local.zones=["b"]`,
		`module.web.hosts=[{ name = "web02", net = terraform_data.net.id }]`,
	}
	f := predicted(t, o, false, flags...)
	files.Replace(t, "main.tf", `"billing",`, "").Replace(t, "main.tf", `"users",`, `"users", "$${x}"`)
	files.Replace(t, "main.tf", "spares = 2", "spares = 3")
	files.Replace(t, "main.tf", `{ name = "web01", net = terraform_data.net.id },`, "").Replace(t, "web/main.tf", `"a", `, "")
	for name, text := range files {
		w.Write(name, text)
	}
	plan := w.Plan()
	planned := testkit.AnalyzeWith(t, plan, w.Saved())
	assertPredicts(t, f, planned)
	assert.Equal(t, planned.Findings[0].Location, f.Findings[0].Location, "every line keeps its number")

	fixed := predicted(t, o, true, flags[0])
	assert.Equal(t, "1/0/1", planLine(fixed.Summary.Counts))
	assert.NotContains(t, fixed.Fix.Patch.String(), "{x}")
	assert.Contains(t, refusalOf(t, o, "local.shards=[var.other]"), "does not refer to today")
	assert.Contains(t, refusalOf(t, o, "local.shards=[orders]"), "without quotes")
	assert.Contains(t, refusalOf(t, o, "module.web.hosts=[web03]"), "without quotes")
}

func TestSecretsAreNeitherShownNorChanged(t *testing.T) {
	t.Parallel()
	_, o := quietOutlook(t, testkit.Files{"main.tf": `
variable "seeds" {
  sensitive = true
  default   = ["CANARY-one", "CANARY-two"]
}
variable "users" { default = [{ name = "ann", password = "CANARY-three" }] }
variable "api_token" { default = "" }
variable "create_password" { default = true }
locals { admins = [{ name = "root", password = "CANARY-four" }] }
resource "terraform_data" "seed" {
  count = nonsensitive(length(var.seeds))
  input = [var.seeds[count.index], var.api_token]
}
resource "terraform_data" "user" {
  count = var.create_password ? length(var.users) + length(local.admins) : 0
  input = concat(var.users, local.admins)[count.index]
}`})
	inputs, err := o.Inputs()
	require.NoError(t, err)
	assert.Equal(t, []string{"create_password"}, namesOf(inputs.All))
	for _, name := range []string{"seeds", "users", "api_token"} {
		message := refusalOf(t, o, name+"=CANARY-five")
		assert.Contains(t, message, "is a secret")
		assert.NotContains(t, message, "CANARY")
	}
}

func TestWhatCannotBeSeenIsSaid(t *testing.T) {
	t.Parallel()
	const name = "silent-shift/drop-last.plan.json"
	files := testkit.SourcesOf(t, name)
	files["provider.tf"] = "provider \"aws\" {\n  default_tags {\n    tags = local.tags\n  }\n}\nlocals { tags = { Owner = var.team } }\n"
	files.Replace(t, "main.tf", "  size ", "  lifecycle { prevent_destroy = true }\n  size ")
	o := refactor.OutlookOf(testkit.AnalyzeWith(t, testkit.File(t, name), files.ZIP(t)))

	f := predicted(t, o, false, "team=web")
	assert.Contains(t, noteTitles(f), "A provider's settings change too")
	assert.Equal(t, "Terraform would refuse this plan", f.Notes[0].Title)
	assert.False(t, f.IsCertain)
	assert.Equal(t, 4, f.Unsure, "the attachments, which are all that is left alone")
	assert.True(t, predicted(t, o, false, "image=ami-1").IsCertain)

	f = predicted(t, outlookOf(t, "module-shift/before.state.json"), false, `tenants=["birch","cedar","dune"]`)
	assert.Equal(t, 3, f.Unsure)
	assert.Contains(t, noteTitles(f), "Keyshift cannot tell what happens to 3 instances")
}

func TestADataSourceWaitsForWhatChanges(t *testing.T) {
	t.Parallel()
	w := testkit.NewWorkspace(t, "tofu")
	w.Write("other.tfstate",
		`{"version": 4, "serial": 1, "lineage": "x", "outputs": {"zone": {"value": "a", "type": "string"}}, "resources": []}`)
	w.Write("main.tf", `
variable "nodes" { default = 2 }
variable "label" { default = "x" }
resource "terraform_data" "node" { count = var.nodes }
resource "terraform_data" "label" { input = var.label }
module "app" {
  source     = "./app"
  depends_on = [terraform_data.node]
}`)
	w.Write("app/main.tf", `
data "terraform_remote_state" "net" {
  backend = "local"
  config  = { path = "other.tfstate" }
}
resource "terraform_data" "app" { triggers_replace = data.terraform_remote_state.net.outputs.zone }`)
	w.Apply()
	plan := w.Plan()
	o := refactor.OutlookOf(testkit.AnalyzeWith(t, plan, w.Saved()))
	for flag, want := range map[string]string{"nodes=3": "2/0/1", "nodes=1": "1/0/2", "label=y": "0/1/0"} {
		f := predicted(t, o, false, flag)
		assert.Equal(t, want, planLine(f.Summary.Counts), flag)
		assert.Equal(t, want, planLine(testkit.Analyze(t, w.Plan("-var", flag)).Summary.Counts), flag)
	}
}
