package refactor_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/input/document"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/refactor"
	"github.com/keyshift/keyshift/internal/refactor/family"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

// reorderedCase returns the workspace of a recorded case after the reorder script has run.
func reorderedCase(t *testing.T, r *refactor.Result, name string, steps ...string) *testkit.Workspace {
	t.Helper()
	bare := testkit.NewWorkspace(t, "terraform") // Without a provider to verify, each command starts far sooner.
	bare.Write("terraform.tfstate", string(testkit.File(t, name+"/before.tfstate")))
	runScript(t, bare, r.File("count-sh"))
	w := testkit.CaseWorkspace(t, name, steps...)
	w.Write("terraform.tfstate", string(bare.Run("state", "pull")))
	return w
}

// assertJudgedAlike compares what is said of a prediction with what is said of the real plan.
func assertJudgedAlike(t *testing.T, o *refactor.Outcome, plan []byte) {
	t.Helper()
	planned := testkit.Analyze(t, plan)
	lost := group.Map(planned.DataLost, func(in *snapshot.Instance) string { return in.Before.Get("id").Text() })
	predicted := group.Map(o.DataLost, func(address string) string { return o.Plan.State.Snapshot.Instance(address).Before.Get("id").Text() })
	assert.ElementsMatch(t, lost, predicted, "data lost")
	if !o.Severity.IsHarm() {
		assert.Equal(t, titles(planned.Findings), titles(o.Findings))
	}
}

func titles(all []*findings.Finding) []string {
	return group.Map(all, func(f *findings.Finding) string { return f.Title })
}

func TestTerraformConfirmsTheVerdicts(t *testing.T) {
	const attachments, web = "aws_volume_attachment.data", "module.frontend.aws_instance.web"
	removing := func(req refactor.Request, address string) refactor.Request {
		req.Remove = []string{address}
		return req
	}
	for name, c := range map[string]struct {
		step, folder string
		request      refactor.Request
		counts       string
		harm         string // what the verdict names; empty for a route that is recommended
	}{
		"a fixed pool is pinned": {step: "fixed-pool/grow", request: ask(attachments, ""), counts: "1/0/0"},
		"a fixed pool keyed by place": {
			step: "fixed-pool/grow", request: ask(attachments, "{instance_id.tags.Name}:{device_name}"), counts: "9/0/8",
			harm: "4 volumes that should stay are destroyed with their data: data[2], data[3], data[4] and data[5].",
		},
		"slots are pinned": {step: "tenth-volume-sorts-second/change", request: ask(attachments, ""), counts: "2/0/0"},
		"slots as keys": {
			step: "tenth-volume-sorts-second/change", request: ask(attachments, "{instance_id.tags.Name}:{device_name}"), counts: "4/0/2",
			harm: "2 volumes stay on their node under another device name.",
		},
		"subnets are pinned": {step: "third-subnet-moves-instances/change", request: ask("aws_instance.node", ""), counts: "1/0/0"},
		"ranges are pinned":  {step: "cidr-shift/insert", request: ask("aws_subnet.tier", ""), counts: "1/0/0"},
		"names are pinned":   {step: "volumes-wraparound/for-each-moved", request: ask("aws_instance.query", ""), counts: "39/0/0"},
		"removing by index what the plan removes": {
			step: "list-removal/change", folder: "modules/frontend", request: removing(ask(web, "{@key}"), web+"[0]"), counts: "0/0/2",
			harm: "should stay: web02.example.com.",
		},
		"removing what does not exist yet": {
			step: "volumes-wraparound/change", request: removing(ask(attachments, byPlace), attachments+"[20]"), counts: "39/21/2",
			harm: "1 volume that should stay is destroyed with its data: node-3-sdg.",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			upload := testkit.File(t, c.step+".plan.json")
			r := explore(t, testkit.Analyze(t, upload), c.request)
			o := r.Outcomes.WithMoved
			assert.Equal(t, c.counts, counts(o))
			assert.Equal(t, c.harm == "", r.Favoured() == o, o.Sentence)
			if c.harm != "" {
				assert.Contains(t, o.Sentence.String(), c.harm)
				assert.Equal(t, strings.Contains(c.harm, "should stay"), o.Severity == severity.Danger)
				assert.True(t, strings.HasPrefix(r.File("hcl"), "# WARNING: "+r.Warnings[0].String()[:40]))
				assert.True(t, strings.HasPrefix(r.File("moved"), "# WARNING: "+r.Warnings[0].String()[:40]))
			}
			name, step, _ := strings.Cut(c.step, "/")
			w := testkit.CaseWorkspace(t, name, step)
			splice(t, w, r, c.folder)
			w.Write("moved-too.tf", r.File("moved"))
			plan := w.Plan("-refresh=false")
			assertPredicted(t, "with moved", o, plan, upload)
			assertJudgedAlike(t, o, plan)
		})
	}
}

func TestTheDefaultDropsWhatDoesNotExistYetAndNothingElse(t *testing.T) {
	req := ask("aws_volume_attachment.data", "")
	req.Remove = []string{"aws_volume_attachment.data[20]"}
	r := explore(t, testkit.Case(t, wraparound), req)
	assert.Empty(t, r.Outcomes.WithMoved.DataLost)
	assert.Zero(t, r.Outcomes.WithMoved.Destroy)
}

func TestAzureDisksKeepTheirNames(t *testing.T) {
	const attachments = "azurerm_virtual_machine_data_disk_attachment.data"
	a := testkit.Case(t, "azure-disks/change.plan.json")
	renamed := []string{"azurerm_managed_disk.data[2]", "azurerm_managed_disk.data[3]"}

	best := explore(t, a, ask(attachments, ""))
	assert.Equal(t, "6/0/0", counts(best.Outcomes.WithMoved))
	for key, name := range map[string]string{"1:1": "3", "2:1": "4", "3:0": "5", "3:1": "6"} {
		assert.Regexp(t, `"vm-ledger-`+key+`" += {.*name = "disk-ledger-`+name+`"`, best.File("hcl"))
	}
	assert.Equal(t, renamed, best.Outcomes.Reordered.DataLost)
	assert.True(t, strings.HasPrefix(best.File("count-sh"), "#!/bin/sh\n# WARNING: Do not apply this."))

	loose := explore(t, a, ask(attachments, best.Key))
	assert.Equal(t, "10/0/4", counts(loose.Outcomes.WithMoved))
	assert.Equal(t, renamed, loose.Outcomes.WithMoved.DataLost)
	assert.Equal(t, findings.NoRoute, loose.Recommended)
}

func TestAReorderThatLeavesAVolumeOutIsHarmful(t *testing.T) {
	t.Parallel()
	req := refactor.Request{
		Resources: []string{"aws_instance.agent"}, Remove: []string{"aws_instance.agent[2]"}, Without: []string{"aws_ebs_volume.scratch"},
	}
	r := explore(t, testkit.Case(t, "remove-one-node/before.tfstate"), req)
	o := r.Outcomes.Reordered
	assert.Equal(t, "5/0/8", counts(o))
	assert.Equal(t, []string{"aws_ebs_volume.scratch[7]"}, o.DataLost)
	assert.Contains(t, said(r.WarningsFor("count-sh")),
		"Do not apply this. 1 volume that should stay is destroyed with its data: scratch[7]. 5 volumes in use move")
	plan := reorderedCase(t, r, "remove-one-node").Plan("-refresh=false", "-var=agents=7")
	assertPredicted(t, "reordered", o, plan, nil)
	assertJudgedAlike(t, o, plan)
}

func TestAnothersModuleIsReorderedAndNotEdited(t *testing.T) {
	t.Parallel()
	upload := bytes.Replace(testkit.File(t, "foreign-module/drop.plan.json"), []byte(`"./net"`), []byte(`"example/net/aws"`), 1)
	a := testkit.Analyze(t, upload)
	finding := a.Findings[0]
	assert.Equal(t, findings.Reorder, finding.Trial.Route)
	assert.Contains(t, finding.Remedy.String(), "module.net does not come from a local path")
	assert.NotContains(t, finding.Remedy.String(), "for_each")

	r := explore(t, a, refactor.RequestFor(finding))
	assert.Empty(t, r.Family, "the servers are keyed by name already")
	require.Same(t, r.Outcomes.Reordered, r.Favoured())
	assert.Equal(t, "0/0/2", counts(r.Favoured()))
	assertPredicted(t, "reordered", r.Favoured(), reorderedCase(t, r, "foreign-module", "drop").Plan("-refresh=false"), upload)
}

func TestEditingAModuleThatIsCalledTwiceIsHarmful(t *testing.T) {
	t.Parallel()
	w := testkit.NewWorkspace(t, "terraform", "tofu")
	w.Write("app/main.tf", `
variable "names" {}
resource "terraform_data" "node" {
  count            = length(var.names)
  triggers_replace = { name = var.names[count.index] }
}`)
	calls := func(blue string) {
		w.Write("main.tf", `
module "blue" {
  source = "./app"
  names  = [`+blue+`]
}
module "green" {
  source = "./app"
  names  = ["oak", "pine"]
}`)
	}
	calls(`"ash", "birch", "cedar"`)
	w.Apply()
	calls(`"ash", "cedar"`)
	r := explore(t, testkit.Analyze(t, w.Plan()), ask("module.blue.terraform_data.node", ""))
	assert.Equal(t, findings.Reorder, r.Recommended)
	for _, format := range []string{"hcl", "moved", "sh"} {
		assert.Regexp(t, `^(#!/bin/sh\n)?# WARNING: Do not apply this. .* oak and pine`, r.File(format))
		assert.Contains(t, r.File(format), "module.green")
	}

	undo := runScript(t, w, r.File("count-sh"))
	assertPredicted(t, "reordered", r.Outcomes.Reordered, w.Plan(), nil)
	undo()
	splice(t, w, r, "app")
	w.Write("moved.tf", r.File("moved"))
	assertPredicted(t, "with moved", r.Outcomes.WithMoved, w.Plan(), nil)
}

func TestOneRefactorCoversAllThatGoesOverTheList(t *testing.T) {
	t.Parallel()
	w := testkit.NewWorkspace(t, "terraform", "tofu")
	w.Write("main.tf", `
variable "names" { default = ["ash", "birch", "cedar"] }
resource "terraform_data" "job" {
  count            = length(var.names)
  triggers_replace = { name = var.names[count.index] }
}
module "user" {
  source = "./user"
  count  = length(var.names)
  name   = var.names[count.index]
}`)
	w.Write("user/main.tf", "variable \"name\" {}\nresource \"terraform_data\" \"this\" { triggers_replace = { name = var.name } }")
	w.Apply()
	w.Write("terraform.tfvars", `names = ["birch", "cedar"]`)
	a := testkit.Analyze(t, w.Plan())
	require.Len(t, a.Findings, 1)
	r := explore(t, a, refactor.RequestFor(a.Findings[0]))
	assert.Len(t, r.Family, 1)
	assert.Equal(t, "0/0/2", counts(r.Outcomes.WithMoved))
	splice(t, w, r, "user")
	w.Write("moved.tf", r.File("moved"))
	assertPredicted(t, "with moved", r.Outcomes.WithMoved, w.Plan(), nil)
}

func TestWhereNoRouteIsSafeNoneIsRecommended(t *testing.T) {
	a := testkit.Case(t, "modules-ring/change.plan.json")
	assert.Equal(t, findings.NoRoute, a.Findings[0].Trial.Route)
	assert.Contains(t, a.Findings[0].Remedy.String(), "no refactor that is safe")
	r := explore(t, a, refactor.RequestFor(a.Findings[0]))
	assert.Nil(t, r.Favoured())
	assert.Empty(t, r.Outcomes.WithMoved.DataLost)
	assert.Contains(t, said(r.Warnings), "No key that Keyshift tried is safe.")
}

func TestMovedBlocksAreJudgedToo(t *testing.T) {
	for _, name := range []string{"list-removal/for-each", "volumes-wraparound/for-each"} {
		trial, planned := testkit.Case(t, name+".plan.json").Findings[0].Trial, testkit.Case(t, name+"-moved.plan.json")
		assert.Equal(t, planned.Summary.Counts, trial.Counts, name)
		assert.Equal(t, titles(planned.Findings), trial.Remaining, name)
	}

	p := testkit.NewPlan(t)
	for i, name := range []string{"ash", "birch"} {
		values := attrs{"availability_zone": "us-west-2a", "size": 10, "tags": attrs{"Name": name}}
		p.Delete(testkit.At("aws_ebs_volume.data", i), testkit.Merge(values, attrs{"id": id("vol", i)}))
		p.Create(testkit.At("aws_ebs_volume.data", name), testkit.Merge(values, attrs{"id": testkit.Unknown, "encrypted": true}))
	}
	finding := p.Analyze().Findings[0]
	assert.Equal(t, []string{"aws_ebs_volume.data[0]", "aws_ebs_volume.data[1]"}, finding.Trial.DataLost)
	assert.Contains(t, finding.Remedy.String(), "The moves alone are not enough.")
}

func TestNoCodeIsWrittenFromAGuessedLink(t *testing.T) {
	for resource, a := range map[string]*analysis.Analysis{
		"terraform_data.peer":       testkit.Fault(t, "ring/plan.json"),
		"terraform_data.host":       testkit.Fault(t, "ring/plan.json"),
		"aws_instance.vm":           testkit.Case(t, "nic-offset-wraps/change.plan.json"),
		"aws_network_interface.nic": testkit.Case(t, "nic-offset-wraps/change.plan.json"),
	} {
		r := explore(t, a, ask(resource, ""))
		assert.Empty(t, r.Family, resource)
		assert.NotRegexp(t, `(host|nic)\[`, r.File("hcl"), resource)
		if len(r.Indexers) == 0 {
			assert.Contains(t, r.File("hcl"), "the plan cannot tell which instance this picks", resource)
			assert.Contains(t, r.File("hcl"), "old_key = 2", resource)
		}
		for _, x := range r.Indexers {
			assert.Contains(t, x.Note, "keep the rest of the expression", resource)
		}
	}
}

func TestAValueThatTheCloudMayAssignIsNeverCalledStable(t *testing.T) {
	for _, name := range []string{"remove-one-node/before.tfstate", "remove-one-node/change.plan.json", "list-removal/before.tfstate"} {
		a := testkit.Case(t, name)
		for _, choice := range family.Choices(a.Snapshot) {
			for _, s := range explore(t, a, ask(choice.Address, "")).Suggestions {
				if strings.HasSuffix(s.Reason, "and stable.") {
					assert.NotRegexp(t, `(_ip|_dns|arn|id|availability_zone)}`, s.Key, name)
				}
			}
		}
	}
}

func TestAddingOneTakesNothingThatIsTaken(t *testing.T) {
	add := func(name, resource, key string) (*refactor.Result, error) {
		return refactor.Explore(t.Context(), testkit.Case(t, name), refactor.Request{Resources: []string{resource}, Add: key})
	}
	r, err := add("volumes-wraparound/before.tfstate", "aws_volume_attachment.data", "extra")
	require.NoError(t, err)
	assert.Regexp(t, `"extra" .*"/dev/sdl"`, r.File("hcl"))
	assert.Empty(t, r.Outcomes.WithMoved.Findings)

	r, err = add("list-removal/change.plan.json", "module.frontend.aws_instance.web", "web03")
	require.NoError(t, err)
	assert.Regexp(t, `"web03" += { private_ip = null }`, r.File("hcl"))

	_, err = add("list-removal/before.tfstate", "module.frontend.aws_instance.web", " ")
	assert.ErrorContains(t, err, "blank")
}

func TestFilesSayWhatTheyFreezeAndWhereTheyFit(t *testing.T) {
	r := explore(t, testkit.Case(t, wraparound), ask("aws_volume_attachment.data", ""))
	assert.Contains(t, r.File("hcl"), "This turns var.devices and var.storage_nodes into constants")
	for _, format := range []string{"moved", "sh", "powershell", "count-sh"} {
		assert.Contains(t, r.File(format), "only the workspace", format)
	}
}

func TestAFormatThatCannotBeProducedSaysWhy(t *testing.T) {
	r := explore(t, testkit.Case(t, "cidr-shift/insert.plan.json"), ask("aws_subnet.tier", ""))
	assert.ErrorContains(t, r.CheckFormat("count-sh"), "not one block under count")
	assert.ErrorContains(t, r.CheckFormat("moved"), "nothing to move")
	r = explore(t, testkit.Case(t, "fixed-pool/grow.plan.json"), ask("aws_volume_attachment.data", ""))
	assert.ErrorContains(t, r.CheckFormat("count-sh"), "nothing to reorder")

	_, err := refactor.Explore(t.Context(), testkit.Case(t, wraparound),
		refactor.Request{Resources: []string{"aws_volume_attachment.data"}, Without: []string{"aws_ebs_volume.dta"}})
	assert.ErrorContains(t, err, "Choose from aws_ebs_volume.data.")
}

func TestNoMergeAcrossProviderConfigurations(t *testing.T) {
	merge := refactor.Request{Resources: []string{"terraform_data.prod", "terraform_data.dev"}}
	for _, name := range []string{"plan.json", "terraform.tfstate"} {
		uploaded := testkit.Fault(t, "provider-alias/"+name)
		var stored bytes.Buffer
		require.NoError(t, document.Write(&stored, uploaded.Snapshot))
		for _, a := range []*analysis.Analysis{uploaded, testkit.Analyze(t, stored.Bytes())} {
			_, err := refactor.Explore(t.Context(), a, merge)
			assert.ErrorContains(t, err,
				"terraform_data.prod uses the provider configuration terraform.prod, and terraform_data.dev uses terraform.dev.", name)
		}
	}
}

func TestAMergeWarnsWhereProvidersAreNotRecorded(t *testing.T) {
	const runners = "google_compute_instance_from_template."
	for name, warns := range map[string]bool{"before.state.json": true, "before.tfstate": false} {
		a := testkit.Case(t, "blue-green-merge/"+name)
		r := explore(t, a, refactor.Request{Resources: []string{runners + "blue", runners + "green"}})
		assert.Equal(t, warns, strings.Contains(said(r.Warnings), "which provider configuration"), name)
	}
}

func TestRemovingANamedKeyDestroysOnlyItsObject(t *testing.T) {
	t.Parallel()
	w := testkit.CaseWorkspace(t, "cidr-shift")
	w.Write("terraform.tfvars", `tiers = ["app", "edge", "queue"]`)
	upload := w.Plan("-refresh=false")
	a := testkit.Analyze(t, upload)
	r := explore(t, a, refactor.RequestFor(a.Findings[0]))
	require.NotNil(t, r.Favoured())
	assert.Equal(t, "0/0/1", counts(r.Favoured()))
	splice(t, w, r, "")
	assertPredicted(t, "pinned", r.Favoured(), w.Plan("-refresh=false"), upload)
}

func TestAnArgumentThatAModuleSetsToNullIsTheProviders(t *testing.T) {
	t.Parallel()
	w := testkit.CaseWorkspace(t, "foreign-module", "drop")
	code, err := os.ReadFile(filepath.Join(w.Dir, "net", "main.tf"))
	require.NoError(t, err)
	const header = `resource "aws_subnet" "this" {`
	require.Contains(t, string(code), header)
	w.Write("net/main.tf", strings.Replace(string(code), header, header+"\n availability_zone_id = local.zone_ids[count.index]", 1))
	w.Write("net/zones.tf", "locals { zone_ids = [null, null, null, null] }")
	r := explore(t, testkit.Analyze(t, w.Plan("-refresh=false")), ask("module.net.aws_subnet.this", ""))
	assert.Zero(t, r.Outcomes.Reordered.Unsure)
	assert.Equal(t, "0/0/2", counts(r.Outcomes.Reordered))
}
