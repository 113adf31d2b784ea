package findings_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/engine/attach"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/present/board"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

// What each recorded plan must tell its reader, model-labelled from the configurations.
func TestRecordedPlans(t *testing.T) {
	const slide = "shift warning: The names of 7 nodes slide by three"
	for plan, c := range map[string]struct {
		counts   string
		findings []string
		says     []string
		pairs    []string // of the first finding, in short
	}{
		"volumes-wraparound/change": {
			"45/27/6", []string{"rewired danger: 6 volumes in use move to other nodes", slide},
			[]string{"index mod 3 today and by index mod 6"}, nil,
		},
		"volumes-wraparound/for-each": {
			"69/21/30", []string{"rekeyed danger: 30 objects are destroyed and created again under other addresses", slide}, nil, nil,
		},
		"volumes-wraparound/for-each-moved": {"39/21/0", []string{slide}, nil, nil},
		"azure-disks/change": {
			"8/0/2", []string{"rewired danger: 2 volumes in use move to other nodes"}, nil, []string{"node[0]>node[2]", "node[1]>node[0]"},
		},
		"gcp-disks/change": {
			"6/0/9", []string{"shift danger: Removing birch destroys the data of cedar and dogwood"}, nil,
			[]string{"data[2]>data[1]", "data[3]>data[2]", "shard[2]>shard[1]", "shard[3]>shard[2]"},
		},
		"list-removal/change": {
			"1/0/2", []string{"shift danger: Removing web01 rebuilds web02"},
			[]string{"takes private_ip 10.20.1.26, which web[1] may still hold"}, []string{"web[1]>web[0]"},
		},
		"list-removal/swap": {
			"2/0/2", []string{"shift danger: Reordering the list rebuilds web01 and web02"},
			[]string{"only the order"}, []string{"web[0]>web[1]", "web[1]>web[0]"},
		},
		"list-removal/for-each": {
			"1/0/2", []string{"rekeyed danger: 1 node is destroyed and created again under another address"},
			one("web01.example.com really goes"), []string{`web[1]>web["web02.example.com"]`},
		},
		"list-removal/for-each-moved": {counts: "0/0/1"},
		"list-removal/append":         {counts: "1/0/0"},
		"silent-shift/change": {
			"0/6/3", []string{"shift danger: Removing catalog destroys the volume that holds users"},
			[]string{
				"You removed catalog. Terraform destroys the volume that holds users, and renames three others. The data of catalog stays, under the name orders.",
			}, nil,
		},
		"silent-shift/insert": {
			"3/6/0", []string{"shift danger: Inserting events puts the wrong name on 3 volumes"},
			[]string{
				"The data of orders stays, under the name events. users gets a new, empty volume.", "No data is destroyed, yet it is at stake",
			}, nil,
		},
		"silent-shift/drop-last":           {"0/0/3", []string{"scale-down warning: Scaling down destroys 1 node: db-users"}, nil, nil},
		"silent-shift/drop-last-and-retag": {"0/8/3", []string{"scale-down warning: Scaling down destroys 1 node: db-users"}, nil, nil},
		"silent-shift/new-image":           {counts: "10/0/10"},
		"module-shift/change": {
			"4/2/7", []string{"shift danger: Removing birch destroys the data of cedar and dune"},
			[]string{"key module.tenant by {aws_iam_user.worker.name}"}, nil,
		},
		"cidr-shift/insert": {
			"4/0/3", []string{"shift danger: cidr_block follows list position, so 3 subnets are rebuilt"},
			[]string{"moved cannot help", "keeps today's cidr_block"},
			[]string{`tier["data"]>tier["batch"]`, `tier["edge"]>tier["data"]`, `tier["queue"]>tier["edge"]`},
		},
		"positional-keys/change": {
			"3/0/4", []string{"rekeyed danger: 3 nodes are destroyed and created again under other addresses"}, one("worker-small really goes"),
			[]string{`worker["1-large"]>worker["0-large"]`, `worker["2-gpu"]>worker["1-gpu"]`, `worker["3-spot"]>worker["2-spot"]`},
		},
		"remove-one-node/change": {
			"0/0/6", []string{"scale-down warning: Scaling down destroys 2 nodes: agent[6] and agent[7]"},
			[]string{
				"count always takes the highest indexes. agent[6] (10.20.1.5) goes with scratch[6]. agent[7] (10.20.1.10) goes with scratch[7].",
			}, nil,
		},
		"device-collision/even": {
			"5/0/1", []string{"conflict danger: The apply will fail: 2 slots are claimed twice"},
			[]string{"/dev/sdx", "/dev/sdy"}, []string{"data[0]>data[2]", "data[1]>data[3]"},
		},
		"device-collision/odd": {
			"9/0/1", []string{"reslotted warning: 1 volume stays on its node under another device name"}, []string{"data[1] is detached"}, nil,
		},
		"device-collision/two-zones": {
			"2/0/2", []string{"conflict danger: The apply will fail: 1 volume is in another zone than its node"}, nil, []string{"data[1]>node[1]"},
		},
		"subnets-key-swap/change": {
			"4/0/4", []string{"keys-replaced warning: 4 new keys take the place of 4 subnets, which are destroyed"},
			[]string{"keeps only what is declared", "keep both sets of keys"},
			[]string{`tier["app01"]>tier["app02"]`, `tier["db01"]>tier["db02"]`, `tier["paas01"]>tier["paas02"]`, `tier["web01"]>tier["web02"]`},
		},
		"subnets-key-swap/same-prefixes": {
			"4/0/4", []string{"keys-replaced warning: 4 new keys take the place of 4 subnets, which are destroyed"},
			[]string{"need other ranges"}, nil,
		},
		"subnets-key-swap/keep-both": {counts: "4/0/0"},
		"blue-green-merge/change": {
			"6/0/6", []string{"rekeyed danger: 6 nodes are destroyed and created again under other addresses"}, nil, nil,
		},
		"blue-green-merge/merged-moved": {counts: "0/0/0"},
		"blue-green-merge/green-only":   {counts: "0/0/3"},
		"every-action/change": {
			"14/1/14", []string{"rekeyed danger: 10 objects are destroyed and created again under other addresses"}, nil, nil,
		},
		"secrets/change": {counts: "0/1/0"},

		"placement-table/change": {
			"4/0/2", one("rewired danger: 2 volumes in use move to other nodes"), one("cannot tell which instance"), nil,
		},
		"flatten-pairs/change": {
			"13/0/3", one("rewired danger: 3 volumes in use move to other nodes"), one("10 to add, 0 to change and 0 to destroy"), nil,
		},
		"flatten-pairs/with-new-image": {counts: "19/0/9"},
		"flatten-pairs/unchanged":      {counts: "0/0/0"},
		"fixed-pool/grow": {
			"5/0/4", one("rewired danger: 4 volumes in use move to other nodes"), one("1 to add, 0 to change and 0 to destroy"), nil,
		},
		"foreign-module/drop": {"2/0/4", one("shift danger: Removing 2b rebuilds 2c"), nil, nil},
		"ordinary-day/day":    {counts: "1/32/1"},
		"firewall-rules-array/change": {
			"4/0/5", one("shift danger: Removing (10.1.0.0/16, port 22) rebuilds 4 other rules"),
			[]string{"which was at in[0]", "are not in force", "by {cidr_blocks[0]}:{from_port}", "0 to add, 0 to change and 1 to destroy"},
			[]string{"in[1]>in[0]", "in[2]>in[1]", "in[3]>in[2]", "in[4]>in[3]"},
		},
		"setproduct-targets/change": {
			"4/0/2", one("shift danger: Inserting (10.61.1.12, n21-http) and (10.61.1.12, n21-tls) takes 2 targets out of service for a while"),
			[]string{
				"10.61.1.10 and 10.61.1.11 get no traffic from n21-tls. That is every target of n21-tls.", "2 to add, 0 to change and 0 to destroy",
			},
			[]string{"backend[2]>backend[3]", "backend[3]>backend[4]"},
		},
		"listener-certs-literal-arns/change": {
			"2/0/3", one("shift danger: Removing 19747b90-805c-5192-b432-c72478e3be36 rebuilds 2 other objects"),
			[]string{
				`which was at certificate["https/1"]`, "are positions",
				"by {triggers_replace.certificate_arn}", "0 to add, 0 to change and 1 to destroy",
			}, nil,
		},
		"listener-certs-literal-arns/one-follows": {
			"1/0/2", one("shift danger: Removing f3b5c84a-4408-5b74-9732-c65c40ac1c83 rebuilds 1 other object"),
			one(`which was at certificate["https/2"]`), one(`certificate["https/3"]>certificate["https/2"]`),
		},
		"third-subnet-moves-instances/change": {
			"3/0/2", one("rewired danger: 2 nodes move to other subnets, which rebuilds them"),
			[]string{"search-3 goes from private-a to private-c", "keeps today's subnet_id for 2 objects", "1 to add, 0 to change and 0 to destroy"},
			[]string{"private[0]>private[2]", "private[1]>private[0]"},
		},
		"new-zone-comes-first/change": {
			"4/0/4", one("shift danger: The zones follow list position, so 2 subnets are rebuilt"),
			[]string{"the data source data.aws_availability_zones.available", "keeps today's availability_zone for 2 objects"}, nil,
		},
		"untagged-eips-to-for-each/change": {
			"4/0/4", one("rekeyed danger: 4 objects are destroyed and created again under other addresses"), one("2 IP addresses are given up"), nil,
		},
		"untagged-eips-to-for-each/hosts-moved": {
			"2/0/2", one("rekeyed danger: 2 IPs are destroyed and created again under other addresses"),
			nil, []string{`host[0]>host["mail"]`, `host[1]>host["vpn"]`},
		},
		"module-gains-switch/change": {
			"4/0/4", one("rekeyed danger: 4 objects are destroyed and created again under other addresses"),
			one("module.logs becomes module.logs[0]"), nil,
		},
		"keys-change-case/change": {
			"2/0/2", one("rekeyed danger: 2 objects are destroyed and created again under other addresses"),
			[]string{"The names change case too", "0 to add, 2 to change and 0 to destroy"},
			[]string{`membership["analima"]>membership["AnaLima"]`, `membership["bochen"]>membership["BoChen"]`},
		},
		"type-renamed/change": {
			"3/0/3", one("rekeyed danger: 3 objects are destroyed and created again under other addresses"), one("removed and import blocks"), nil,
		},
		"nested-module-counts-shift/change": {
			"5/0/6", one("shift danger: Removing north destroys the data of east and south"),
			one("In all, 5 tables that should stay are destroyed"), nil,
		},
		"inline-disks-slide/change": {
			"0/1/0", one("shift danger: 2 disks slide to another device index inside files-01"), one("You removed the 100 GiB disk"), nil,
		},
		"first-deploy-slot-collision/change": {
			"10/0/0", one("conflict danger: The apply will fail: 1 slot is claimed more often than there are nodes"), nil, nil,
		},
		"nic-offset-wraps/change": {counts: "6/0/0"},
		"tenth-volume-sorts-second/change": {
			"4/0/2", one("reslotted warning: 2 volumes stay on their node under another device name"),
			[]string{"disk10 comes before disk2", "keeps today's device_name"}, nil,
		},
		"disks-shuffle-name-size-lun/change": {
			"7/2/2", one("rewired danger: 2 volumes in use move to other nodes"), one("data[2] would shrink from 200 to 50 GiB"), nil,
		},
		"targeted-destroy-then-shrink/change": {
			"5/0/2", one("scale-down warning: Scaling down destroys 1 node: db-04, and builds db-02 again"),
			one("If you mean db-02 to go, do not apply this."), nil,
		},
		"taint-then-shrink/change": {
			"2/0/5", one("scale-down warning: Scaling down destroys 3 objects: worker-05, worker-06 and worker-07"),
			one("node[1] and node[3] are tainted, and are rebuilt, not removed"), nil,
		},
		"shipped-move-lacks-module-key/change": {
			"2/0/2", one("rekeyed danger: 2 objects are destroyed and created again under other addresses"), nil, nil,
		},
		"deferred-data-source/change": {counts: "4/1/4"},
		"replace-triggered-by/change": {counts: "3/1/3"},
		"routes-trade-tables/change":  {counts: "2/0/2"},
		"renamed-and-stripped/change": {counts: "1/0/1"},
	} {
		t.Run(plan, func(t *testing.T) {
			a := testkit.Case(t, plan+".plan.json")
			assert.Equal(t, c.counts, fmt.Sprintf("%d/%d/%d", a.Summary.Add, a.Summary.Change, a.Summary.Destroy))
			titles := group.Map(a.Findings, func(f *findings.Finding) string { return fmt.Sprintf("%s %s: %s", f.Kind, f.Severity, f.Title) })
			require.Equal(t, strings.Join(c.findings, "\n"), strings.Join(titles, "\n"))
			for _, f := range a.Findings {
				assert.NotZero(t, board.OfFinding(f), "every finding has a picture")
			}
			if plan != "flatten-pairs/with-new-image" { // Only its sources show that volumes move.
				assert.Equal(t, kindsOf(a), kindsOf(testkit.CaseWithSources(t, plan+".plan.json")), "the sources give the same kinds")
			}
			for _, phrase := range c.says {
				assert.Contains(t, fmt.Sprint(a.Findings[0].Explanation, a.Findings[0].Evidence, a.Findings[0].Remedy), phrase)
			}
			if c.pairs != nil {
				assert.Equal(t, c.pairs, group.Map(a.Findings[0].Pairs, func(p findings.Pair) string {
					return identity.Short(a.Snapshot.Instance(p.From)) + ">" + identity.Short(a.Snapshot.Instance(p.To))
				}))
			}
		})
	}
}

func TestMovedBlocksAreThoseOfTheWrittenRefactor(t *testing.T) {
	for plan, written := range map[string]string{
		"volumes-wraparound/for-each": "volumes-wraparound/for-each-moved",
		"list-removal/for-each":       "list-removal/for-each-moved",
		"blue-green-merge/change":     "blue-green-merge/merged-moved",
	} {
		var want []findings.Pair
		for _, in := range testkit.Case(t, written+".plan.json").Snapshot.Instances {
			if in.Previous != nil {
				want = append(want, findings.Pair{Object: in.Previous.String(), From: in.Previous.String(), To: in.Address})
			}
		}
		assert.ElementsMatch(t, want, testkit.Case(t, plan+".plan.json").Findings[0].Pairs, plan)
	}
}

func TestNoFalseAlarmsOnTheCorpus(t *testing.T) {
	for _, path := range testkit.Corpus(t) {
		content, err := os.ReadFile(path)
		require.NoError(t, err)
		for _, f := range testkit.Analyze(t, content).Findings {
			assert.NotContains(t, []findings.Kind{findings.Rewired, findings.Shift, findings.Conflict}, f.Kind, filepath.Base(path))
		}
	}
}

func TestWhatOnlyTheSourcesCanTell(t *testing.T) {
	for name, c := range map[string]struct {
		without, with []string // all that is said, each of which must occur
		location      string
	}{
		"placement-table/change": {
			[]string{"2 volumes in use move", "disk[2] aws_instance.host[0] aws_instance.host resource", "cannot tell which instance"},
			[]string{"disk[2] aws_instance.host[0] aws_instance.host[3] evaluated", "disk[3] aws_instance.host[1] aws_instance.host[2] evaluated"},
			"main.tf:29",
		},
		"flatten-pairs/with-new-image": {
			[]string{"This plan cannot tell whether 6 volumes move"},
			[]string{
				"3 volumes in use move", "log[3] aws_instance.broker[0] aws_instance.broker[3]",
				"log[4] ", "log[5] aws_instance.broker[2] aws_instance.broker[0]",
			},
			"main.tf:33",
		},
		"first-deploy-slot-collision/change": {
			[]string{"The apply will fail", "Three attachments claim /dev/sdg on two nodes"},
			[]string{"The apply will fail", "data[2] and data[3] both claim /dev/sdg on hana1"},
			"main.tf:24",
		},
		"volumes-wraparound/change": {
			[]string{"index mod 3"},
			[]string{"index mod 3", "element(aws_instance.storage[*].id, count.index) wraps at the number of nodes, which goes from 3 to 6."},
			"data.tf:11",
		},
		"module-shift/change": {
			nil, []string{"var.tenants[count.index] reads var.tenants by position, and count goes from 4 to 3."}, "main.tf:6",
		},
		"cidr-shift/insert": {nil, []string{"depends on the key's position in var.tiers."}, "main.tf:11"},
		"shipped-move-lacks-module-key/change": {
			nil, []string{"This moved block leads to module.deployment.terraform_data.this, and so misses"}, "account/main.tf:12",
		},
	} {
		t.Run(name, func(t *testing.T) {
			without, with := testkit.Case(t, name+".plan.json"), testkit.CaseWithSources(t, name+".plan.json")
			for _, want := range c.without {
				assert.Contains(t, allSaid(without), want)
			}
			for _, want := range c.with {
				assert.Contains(t, allSaid(with), want)
			}
			assert.Equal(t, c.location, with.Findings[0].Location.String())
			assert.NotContains(t, allSaid(with), " inferred\n")
			assert.Equal(t, name == "volumes-wraparound/change", strings.Contains(allSaid(without)+allSaid(with), "index mod"))
		})
	}
}

func allSaid(a *analysis.Analysis) string {
	var said strings.Builder
	for _, f := range a.Findings {
		fmt.Fprintln(&said, f.Title, f.Explanation, f.Evidence, f.Cause)
		for _, p := range f.Pairs {
			fmt.Fprintln(&said, p.Object, p.From, p.To, p.Basis)
		}
	}
	for _, n := range a.Notes {
		fmt.Fprintln(&said, n.Title)
	}
	return said.String()
}

func TestAnOffsetOnAFirstDeploymentIsKnownOnlyFromTheSources(t *testing.T) {
	const name = "nic-offset-wraps/change.plan.json"
	interfaces := func(a *analysis.Analysis) []string {
		return group.Map(a.Attachments[snapshot.After],
			func(at *attach.Attachment) string { return at.Host.Address() + " " + at.Object.Address() })
	}
	const vm, nic = "aws_instance.vm", " aws_network_interface.nic"
	assert.Contains(t, allSaid(testkit.Case(t, name)), "This plan cannot tell which interface goes to which node")
	assert.NotContains(t, allSaid(testkit.CaseWithSources(t, name)), "cannot tell")
	assert.Equal(t, []string{vm + "[0]" + nic, vm + "[1]" + nic, vm + "[2]" + nic}, interfaces(testkit.Case(t, name)))
	assert.Equal(t, []string{vm + "[0]" + nic + "[1]", vm + "[1]" + nic + "[2]", vm + "[2]" + nic + "[0]"},
		interfaces(testkit.CaseWithSources(t, name)))
}

func kindsOf(a *analysis.Analysis) []findings.Kind {
	return group.Map(a.Findings, func(f *findings.Finding) findings.Kind { return f.Kind })
}
