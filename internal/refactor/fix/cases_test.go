package fix_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/refactor/fix"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

// Terraform and the real AWS provider plan each patch. Then only variables change, against the same state.
func TestTerraformPlansThePatchedCases(t *testing.T) {
	for name, c := range map[string]struct{ plans, then, thenPlans string }{
		"volumes-wraparound/change": {"39/21/0", "storage_nodes = 5", "26/21/0"},
		"list-removal/change": {
			"0/0/1", `names = ["web03.example.com", "web02.example.com"]` + "\n" + `addresses = ["10.20.1.27", "10.20.1.26"]`, "1/0/1",
		},
		"silent-shift/change": {"0/0/3", `shards = ["audit", "catalog", "orders", "search", "users"]`, "3/0/3"},
		"module-shift/change": {"0/0/3", `tenants = ["acorn", "amber", "birch", "cedar", "dune"]`, "3/0/0"},
		"flatten-pairs/change": {
			"10/0/0", `brokers = ["red", "green", "blue"]` + "\n" + `devices = ["/dev/sdh", "/dev/sdf", "/dev/sdg"]`, "6/0/0",
		},
		"fixed-pool/grow":                     {"1/0/0", "nodes = 4", "2/0/0"},
		"cidr-shift/insert":                   {"1/0/0", `tiers = ["admin", "app", "batch", "data", "edge", "queue"]`, "2/0/0"},
		"firewall-rules-array/change":         {plans: "0/0/1"},
		"third-subnet-moves-instances/change": {plans: "1/0/0"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := fixOf(t, testkit.CaseWithSources(t, name+".plan.json"))
			require.Equal(t, c.plans, counts(f.Outcomes[0].Counts))
			w := testkit.CaseWorkspace(t, filepath.Dir(name), filepath.Base(name))
			applyPatch(t, w, f)
			w.Run("fmt", "-check", "-diff", "-recursive")
			for _, output := range assertExact(t, f.Outcomes[0], w.Plan("-refresh=false")).Snapshot.Outputs {
				assert.Len(t, output.After.Items(), 10)
				assert.Equal(t, output.Before.Items()[:3], output.After.Items()[:3], "the output is still a list")
			}
			if c.then != "" {
				w.Write("terraform.tfvars", c.then)
				next := testkit.Analyze(t, w.Plan("-refresh=false"))
				assert.Equal(t, c.thenPlans, counts(next.Summary.Counts))
				assert.Len(t, group.Where(next.Findings, func(f *findings.Finding) bool { return f.Kind != findings.KeysReplaced }), len(f.Remaining))
			}
		})
	}
}

func TestThePatchesOfTheRecordedCases(t *testing.T) {
	for name, c := range map[string]struct {
		counts string
		adds   []string
	}{
		"volumes-wraparound/change": {"39/21/0", []string{
			"for pair in setproduct(range(var.storage_nodes), var.devices) :\n" + `"${pair[0]}:${pair[1]}" => { node = pair[0], device = pair[1] }`,
			"device_name = each.value.device\ninstance_id = aws_instance.storage[each.value.node].id\nvolume_id = aws_ebs_volume.data[each.key].id",
		}},
		"list-removal/change": {
			"0/0/1", []string{"for_each = zipmap(var.names, var.addresses)\nprivate_ip = each.value\ntags = { Name = each.key }"},
		},
		"module-shift/change": {"0/0/3", []string{"for_each = toset(var.tenants)\nname = each.key"}},
		"gcp-disks/change":    {"0/0/3", []string{"instance = google_compute_instance.shard[each.key].self_link"}},
		"flatten-pairs/change": {
			"10/0/0", []string{`value = [for disk in local.log_disks : aws_ebs_volume.log["${disk.broker}:${disk.device}"].id]`},
		},
		"fixed-pool/grow": {"1/0/0", []string{
			"data_node = { 0 = 0, 1 = 1, 2 = 0, 3 = 1, 4 = 0, 5 = 1 }",
			"element(aws_instance.node[*].id, lookup(local.data_node, count.index, count.index))",
		}},
		"flatten-pairs/with-new-image":       {"19/0/9", nil},
		"device-collision/even":              {"4/0/0", []string{"setproduct(range(var.nodes), var.devices)"}},
		"disks-shuffle-name-size-lun/change": {"5/0/0", []string{`"${pair[0]}:${pair[1]}" =>`}}, // A size is no key.
		"named-hosts/change": {
			"2/0/0", []string{"aws_instance.db[lookup(local.shard_node, count.index, element(var.hosts, count.index))].id"},
		},
		"new-zone-comes-first/change":        {"0/0/0", []string{`agents_zone = { 0 = "us-west-2b", 1 = "us-west-2c" }`}},
		"tenth-volume-sorts-second/change":   {"2/0/0", []string{`distinct(concat(["disk1", "disk2", "disk3", "disk10"], keys(local.disks)))`}},
		"positional-keys/change":             {"0/0/1", []string{"for_each = toset(var.pools)"}},
		"listener-certs-literal-arns/change": {"0/0/1", []string{`{ for id in var.extra : "https/${id}" =>`}},
		"blue-green-merge/change":            {"0/0/0", nil},
		"keys-change-case/change":            {"0/2/0", nil},
	} {
		f := fixOf(t, testkit.CaseWithSources(t, name+".plan.json"))
		assert.Equal(t, c.counts, counts(f.Outcomes[0].Counts), name)
		for _, text := range c.adds {
			assert.Contains(t, added(f), text, name)
		}
	}
}

func TestNoNewObjectTakesAPinnedNameOrRange(t *testing.T) {
	for name, c := range map[string]struct {
		block, attribute string
		want             []string
	}{
		"azure-disks/change": {"azurerm_managed_disk.data", "name", []string{"disk-ledger-5", "disk-ledger-6"}},
		"cidr-shift/insert":  {"aws_subnet.tier", "cidr_block", []string{"10.30.4.0/24"}},
	} {
		o := fixOf(t, testkit.CaseWithSources(t, name+".plan.json")).Outcomes[0]
		assert.Zero(t, o.Destroy+o.Change+o.Unsure, name)
		created := group.Where(o.Plan.Snapshot.Block(c.block).Instances(),
			func(in *snapshot.Instance) bool { return in.Action == snapshot.Create })
		assert.Equal(t, c.want, group.Map(created, func(in *snapshot.Instance) string { return in.After.Get(c.attribute).Text() }))
	}
}

func TestWhatRemainsHasItsReason(t *testing.T) {
	for name, reason := range map[string]string{
		"volumes-wraparound/for-each-moved":             "could give a new instance the value that an existing one keeps",
		"placement-table/change":                        "a pin would overrule what you write there",
		"remove-one-node/change":                        "It is right if these are the ones that you mean to remove",
		"subnets-key-swap/change":                       "Only you know",
		"inline-disks-slide/change":                     "inside the arguments of a resource",
		"type-renamed/change":                           "Follow the finding's remedy",
		"../reports/peering-routes-lose-a-table/change": "its keys come from objects that must exist first",
		"../reports/numbered-rule-keys/change":          "cannot evaluate local.openings",
	} {
		f := fixOf(t, testkit.CaseWithSources(t, name+".plan.json"))
		assert.Empty(t, f.Patch, name)
		require.Len(t, f.Remaining, 1, name)
		assert.Contains(t, f.Remaining[0].Reason.String(), reason, name)
	}
}

func TestEveryRecordedPlanIsFixedOrLeftAlone(t *testing.T) {
	for _, path := range testkit.Recorded(t) {
		name := filepath.Base(filepath.Dir(path)) + "/" + filepath.Base(path)
		if !strings.HasSuffix(name, ".plan.json") || strings.HasPrefix(name, "other-inputs") {
			continue
		}
		a := testkit.CaseWithSources(t, name)
		f := fixOf(t, a)
		assert.Len(t, f.Remaining, len(f.Outcomes[0].Findings), name)
		assert.Equal(t, len(f.Remaining) == len(a.Findings), f.IsEmpty(), name)
		assert.LessOrEqual(t, f.Outcomes[0].Destroy, a.Summary.Destroy, name)
		assert.Zero(t, f.Outcomes[0].Unsure, name)
		assert.False(t, f.Outcomes[0].Severity.IsHarm(), name)
	}
}

func TestOtherSourcesGiveNoPatch(t *testing.T) {
	const plan = "silent-shift/change.plan.json"
	others := testkit.SourcesOf(t, plan).Replace(t, "main.tf", "length(var.shards)", "length(var.shards) + 1")
	_, err := fix.All(fix.Upload{Analysis: testkit.AnalyzeWith(t, testkit.File(t, plan), others.ZIP(t))})
	require.ErrorContains(t, err, "was not made from these sources")

	broken := testkit.SourcesOf(t, plan)
	broken["outputs.tf"] = `output "ids" { value = aws_instance.db[*].id`
	_, err = fix.All(fix.Upload{Analysis: testkit.AnalyzeWith(t, testkit.File(t, plan), broken.ZIP(t))})
	require.ErrorContains(t, err, "outputs.tf:1 is not valid HCL")

	_, err = fix.All(fix.Upload{Analysis: testkit.Case(t, plan)})
	require.ErrorContains(t, err, "has no sources")
}

func TestACommentInsideALoopStays(t *testing.T) {
	const comment = "# One for each entry."
	for name, c := range map[string]struct{ head, newHead string }{
		"listener-certs-literal-arns": {"for i, id in", "for id in var.extra :"},
		"positional-keys":             {"for position, pool in", "for pool in var.pools :"},
	} {
		plan := name + "/change.plan.json"
		files := testkit.SourcesOf(t, plan).Replace(t, "main.tf", "{ "+c.head, "{\n"+comment+"\n"+c.head)
		f := fixOf(t, testkit.AnalyzeWith(t, testkit.File(t, plan), files.ZIP(t)))
		if assert.NotEmpty(t, f.Patch, name) {
			assert.Contains(t, f.Patch[0].New, comment+"\n"+c.newHead, name)
			assert.Equal(t, "0/0/1", counts(f.Outcomes[0].Counts), name)
		}
	}
}
