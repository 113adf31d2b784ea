package findings_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

// placed plans named nodes that have, one letter each, the given places before and after.
func placed(attribute, before, after string, references ...string) func(*testkit.Plan) {
	names := func(places string) string {
		return strings.Join(strings.Fields("ash birch cedar dune elm fir")[:len(places)], " ")
	}
	return func(p *testkit.Plan) {
		list(p, servers, names(before), names(after), replaced, func(e element) attrs {
			return attrs{"name": e.name, attribute: "west-" + e.pick(before, after).(string)[e.index:e.index+1]}
		})
		p.Refer("acme_server.s", "name", "var.names", "count.index")
		p.Refer("acme_server.s", "count", "var.names")
		p.Refer("acme_server.s", attribute, append(references, "count.index")...)
	}
}

func TestPositionPicksAPlace(t *testing.T) {
	run(t, map[string]scenario{
		"a third zone": {
			build: placed("zone", "abab", "abca", "var.zones"), want: one("rewired danger: 2 nodes move to other zones, which rebuilds them"),
			says: []string{"from two today and from three after this plan. cedar goes from west-a to west-c.", "keeps today's zone for 2 objects"},
		},
		"a second subnet from outside": {
			build: placed("subnet_id", "aaaa", "abab", "var.subnets"),
			want:  one("rewired danger: 2 nodes move to other subnets, which rebuilds them"),
		},
		"a zone goes": {
			build: placed("zone", "abca", "abab", "var.zones"), want: one("rewired danger: 1 node moves to another zone, which rebuilds it"),
			says: []string{"dune goes from west-a to west-b. One more leaves a zone that is no longer used.", "keeps today's zone for 1 object"},
		},
		"a division, as the count grows": {
			build: placed("zone", "aabb", "aaabbb", "var.zones"), want: one("rewired danger: 1 node moves to another zone, which rebuilds it"),
		},
		"a division moves two": {
			build: placed("zone", "aabbcc", "aaabbb", "var.zones"), want: one("rewired danger: 1 node moves to another zone, which rebuilds it"),
		},
		"a zone comes first": {
			build: placed("zone", "bcd", "abc", "data.acme_zones.all.names"),
			want:  one("shift danger: The zones follow list position, so 3 nodes are rebuilt"),
			says:  one("the data source data.acme_zones.all"),
		},
		"three zones in another order": {
			build: placed("zone", "abcab", "bacba", "var.zones"), want: one("rewired danger: 4 nodes move to other zones, which rebuilds them"),
		},
		"a failover":                {build: placed("zone", "abab", "baba", "var.zones")},
		"a single edit":             {build: placed("zone", "aba", "abc", "var.zones")},
		"all leave one zone":        {build: placed("zone", "abab", "acac", "var.zones")},
		"a table is edited by hand": {build: placed("zone", "abab", "abca", "var.names")},
		"two edits with no pattern": {build: placed("zone", "abbab", "acbac", "var.zones")},
		"sizes are no place":        {build: placed("size", "abab", "abca", "var.sizes")},
		"growth that moves none":    {build: placed("zone", "aba", "ababa", "var.zones")},
	})
}

func TestNumberedNamesPointElsewhere(t *testing.T) {
	hosts := listed("acme_server.s[%q]", "ash cedar dune", "ash birch cedar dune", replaced, named)
	records := func(before, after string) func(*testkit.Plan) {
		return func(p *testkit.Plan) {
			list(p, "acme_record.r[%d]", before, after, inPlace, func(e element) attrs {
				var host any = idOf(at("acme_server.s", e.name))
				if e.name == "birch" {
					host = testkit.Unknown
				}
				return attrs{"name": fmt.Sprint("node-", e.index), "server_id": host}
			})
			p.Refer("acme_record.r", "name", "count.index")
			p.Refer("acme_record.r", "server_id", "acme_server.s", "count.index")
		}
	}
	literal := func(e element) attrs {
		return attrs{"name": fmt.Sprint("node-", e.index), "records": []any{"10.0.0." + e.name}}
	}
	run(t, map[string]scenario{
		"by links": {
			build: both(hosts, records("ash cedar dune", "ash birch cedar dune")),
			want:  one("rewired warning: 2 records come to point at other nodes"),
			says:  one("node-1 goes from cedar to birch. node-2 goes from dune to cedar."),
		},
		"an append": {build: both(hosts, records("ash cedar dune", "ash cedar dune birch"))},
		"by addresses": {
			build: listed("acme_record.r[%d]", "2 3 4", "1 2 3 4", inPlace, literal),
			want:  one("shift warning: Inserting 10.0.0.1 puts the wrong value on 3 records"),
			says:  one("gives three records another value"),
		},
	})
}

func TestSourcesTellArithmeticFromATable(t *testing.T) {
	const code = `variable "zones" {}
locals { zone_of = { for i, name in ["ash", "birch", "cedar"] : name => %s } }
resource "terraform_data" "node" {
  for_each         = local.zone_of
  input            = { name = each.key }
  triggers_replace = { zone = each.value }
}`
	for name, c := range map[string]struct {
		pick, before, after string
		want                []findings.Kind
	}{
		"arithmetic": {"element(var.zones, i)", `["a", "b"]`, `["a", "b", "c"]`, []findings.Kind{findings.Rewired}},
		"a failover": {"element(var.zones, i)", `["a", "b"]`, `["b", "a"]`, []findings.Kind{}},
		"a table": {
			"var.zones[name]", `{ ash = "a", birch = "b", cedar = "a" }`, `{ ash = "a", birch = "b", cedar = "c" }`, []findings.Kind{},
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := testkit.NewWorkspace(t, "tofu")
			w.Write("main.tf", fmt.Sprintf(code, c.pick))
			w.Write("terraform.tfvars", "zones = "+c.before)
			w.Apply()
			w.Write("terraform.tfvars", "zones = "+c.after)
			plan := w.Plan()
			assert.Empty(t, testkit.Analyze(t, plan).Findings, "one node that changes could be a single edit")
			assert.ElementsMatch(t, c.want, kindsOf(testkit.AnalyzeWith(t, plan, w.Saved())))
		})
	}
}
