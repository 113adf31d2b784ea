package findings_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

const oneNode = "rekeyed danger: 1 node is destroyed and created again under another address"

func TestRekeyed(t *testing.T) {
	const twoNodes = "rekeyed danger: 2 nodes are destroyed and created again under other addresses"
	ash, birch, blank := attrs{"name": "ash", "size": "s"}, attrs{"name": "birch", "size": "s"}, attrs{"size": 100, "zone": "a"}
	run(t, map[string]scenario{
		"count to for_each": {
			build: both(exchanged("acme_server.s[0]", ash, `acme_server.s["z"]`, ash),
				exchanged("acme_server.s[1]", birch, `acme_server.s["b"]`, birch)),
			want: one(twoNodes), pairs: []string{`s[0]>s["z"]`, `s[1]>s["b"]`},
			says: []string{"goes from count to for_each", "Put these 2 moved blocks in the root module"},
		},
		"a renamed key": {
			build: exchanged(`acme_server.s["a"]`, ash, `acme_server.s["b"]`, ash), want: one(oneNode), says: []string{`s["a"] becomes s["b"]`},
		},
		"a renamed resource": {build: exchanged("acme_server.a", ash, "acme_server.b", ash), want: one(oneNode), pairs: []string{"a>b"}},
		"into a module": {
			build: exchanged("acme_server.s", ash, "module.m.acme_server.s", ash),
			want:  one(oneNode), says: []string{"becomes module.m.acme_server.s."},
		},
		"a module from count to for_each": {
			build: exchanged("module.m[0].acme_server.s", ash, `module.m["ash"].acme_server.s`, ash),
			want:  one(oneNode), says: []string{`module.m[0] becomes module.m["ash"].`},
		},
		"merged": {
			build: both(exchanged("acme_server.a", ash, `acme_server.s["a"]`, ash), exchanged("acme_server.b", birch, `acme_server.s["b"]`, birch)),
			want:  one(twoNodes), says: []string{"acme_server.a and acme_server.b merge into acme_server.s."},
		},
		"with defaults and unknown values": {
			build: exchanged("acme_server.a", attrs{"name": "ash", "ip": "10.0.0.1", "tenancy": "default"},
				"acme_server.b", attrs{"name": "ash", "ip": testkit.Unknown}), want: one(oneNode),
		},
		"with a real edit": {
			build: exchanged("acme_server.a", ash, "acme_server.b", attrs{"name": "ash", "size": "xl"}),
			want:  one(oneNode), says: []string{"size changes too, and that change remains after the move"},
		},
		"nameless, into a module, with a real edit": {
			build: exchanged("acme_server.s", attrs{"subnet_id": "subnet-0a1b2c3d", "image": "v1", "size": "s"},
				"module.m.acme_server.s", attrs{"subnet_id": "subnet-0a1b2c3d", "image": "v1", "size": "xl"}),
			want: one(oneNode),
		},
		"nameless and only alike": {
			build: exchanged("acme_disk.a", blank, "acme_disk.b", blank),
			want:  one("rekeyed danger: 1 volume is destroyed and created again under another address"),
			says:  []string{"Nothing identifies acme_disk.a", "The data in 1 volume is lost."},
		},
		"equal candidates": {
			build: both(exchanged("acme_disk.d[0]", blank, `acme_disk.d["a"]`, blank),
				exchanged("acme_disk.d[1]", blank, `acme_disk.d["b"]`, blank)),
			want: one("rekeyed danger: 2 volumes are destroyed, and identical ones are created under other addresses"), pairs: []string{},
			says: []string{
				`This plan cannot tell which is which: acme_disk.d[0] and acme_disk.d[1] match acme_disk.d["a"] and acme_disk.d["b"] equally well.`,
				"Decide which",
			},
		},
		"nameless objects over the same list follow": {
			build: both(exchanged("acme_server.s[0]", birch, `acme_server.s["b"]`, birch),
				exchanged("acme_server.s[1]", ash, `acme_server.s["a"]`, ash),
				exchanged("acme_token.t[0]", blank, `acme_token.t["a"]`, blank),
				exchanged("acme_token.t[1]", blank, `acme_token.t["b"]`, blank), func(p *testkit.Plan) {
					p.Refer("acme_server.s", "for_each", "var.names")
					p.Refer("acme_token.t", "for_each", "var.names")
				}),
			want:  one("rekeyed danger: 4 objects are destroyed and created again under other addresses"),
			pairs: []string{`s[0]>s["b"]`, `s[1]>s["a"]`, `t[0]>t["b"]`, `t[1]>t["a"]`},
		},
		"only unknown values, into a module": {
			build: both(exchanged("acme_server.s", ash, "module.m.acme_server.s", ash),
				exchanged("acme_policy.p", attrs{"text": "x"}, "module.m.acme_policy.p", attrs{"text": testkit.Unknown})),
			want: one("rekeyed danger: 2 objects are destroyed and created again under other addresses"),
			says: one("One pair is marked as inferred"),
		},
		"what is not paired is listed": {
			build: both(exchanged("acme_server.a", ash, "acme_server.b", ash),
				exchanged("acme_disk.a", attrs{"name": "x"}, "acme_disk.b", attrs{"name": "y"})),
			want: one(oneNode),
			says: []string{"Not paired: acme_disk.a is destroyed too", "still destroyed by the rest of your plan: x. The data in x is lost."},
		},
		"a successor in Azure": {
			build: exchanged("azurerm_sql_server.a", attrs{"name": "shop", "resource_group_name": "rg", "version": "12.0"},
				"azurerm_mssql_server.main", attrs{"name": "shop", "resource_group_name": "rg", "version": "12.0", "minimum_tls_version": "1.2"}),
			want: one("rekeyed danger: 1 database is destroyed and created again under another address"), says: one("removed and import blocks"),
		},
		"a version in Kubernetes": {
			build: exchanged("kubernetes_namespace.a", attrs{"metadata": []attrs{{"name": "shop"}}},
				"kubernetes_namespace_v1.a", attrs{"metadata": []attrs{{"name": "shop"}}}),
			want: one("rekeyed danger: 1 namespace is destroyed and created again under another address"), says: one("removed and import blocks"),
		},
		"null_resource": {
			build: exchanged("null_resource.a", attrs{"triggers": attrs{"v": "1"}}, "terraform_data.b", attrs{"triggers_replace": attrs{"v": "1"}}),
			want:  one("rekeyed danger: 1 object is destroyed and created again under another address"),
			says:  one("Put this moved block"), never: one("import"),
		},
		"identical, with equal keys under a new name": {
			build: both(exchanged("acme_server.a[0]", blank, "acme_server.b[0]", blank),
				exchanged("acme_server.a[1]", blank, "acme_server.b[1]", blank)),
			want: one(twoNodes), pairs: []string{"a[0]>b[0]", "a[1]>b[1]"}, says: []string{"Two pairs are marked as inferred"},
		},
	})
}

func TestUnrelatedObjectsAreNotRekeyed(t *testing.T) {
	rule := func(port int, protocol string) attrs {
		return attrs{
			"security_group_id": idOf("aws_security_group.g"), "type": "ingress", "protocol": protocol,
			"from_port": port, "to_port": port, "cidr_blocks": []any{"0.0.0.0/0"},
		}
	}
	route := func(to string) attrs {
		return attrs{"route_table_id": "rtb-0a1b2c3d", "gateway_id": "igw-0a1b2c3d", "destination_cidr_block": to}
	}
	worker := func(ip string) attrs { return attrs{"tags": attrs{"Name": "worker"}, "size": "s", "private_ip": ip} }
	password := func(element) attrs { return attrs{"length": 20} }
	group := kept("aws_security_group.g", nil)
	run(t, map[string]scenario{
		"other names": {
			build: exchanged("acme_server.a", attrs{"name": "ash", "size": "s"}, "acme_server.b", attrs{"name": "birch", "size": "s"}),
		},
		"other types": {build: exchanged("acme_server.a", attrs{"name": "ash"}, "acme_router.a", attrs{"name": "ash"})},
		"Linux and Windows": {
			build: exchanged("azurerm_linux_virtual_machine.a", attrs{"name": "ash"}, "azurerm_windows_virtual_machine.a", attrs{"name": "ash"}),
		},
		"other triggers": {
			build: exchanged("null_resource.a", attrs{"triggers": attrs{"v": "1"}}, "terraform_data.a", attrs{"triggers_replace": attrs{"v": "2"}}),
		},
		"other ports": {
			build: both(group, exchanged("aws_security_group_rule.ssh", rule(22, "tcp"), "aws_security_group_rule.web", rule(443, "tcp"))),
		},
		"other protocols": {
			build: both(group, exchanged("aws_security_group_rule.tcp", rule(53, "tcp"), "aws_security_group_rule.udp", rule(53, "udp"))),
		},
		"other routes": {build: exchanged("aws_route.a", route("10.1.0.0/16"), "aws_route.b", route("10.2.0.0/16"))},
		"a name in common": {
			build: both(kept("acme_server.a", worker("10.0.0.1")),
				exchanged("acme_server.b", worker("10.0.0.2"), "acme_server.c", worker("10.0.0.3"))),
		},
		"one name in two namespaces": {build: exchanged(
			"kubernetes_config_map.a", attrs{"metadata": []attrs{{"name": "settings", "namespace": "shop"}}},
			"kubernetes_config_map.b", attrs{"metadata": []attrs{{"name": "settings", "namespace": "blog"}}})},
		"only a subnet in common": {build: exchanged(
			"acme_server.bastion", attrs{"subnet_id": "subnet-0a1b2c3d", "key": "ops", "size": "s"},
			"acme_server.worker", attrs{"subnet_id": "subnet-0a1b2c3d", "key": "ops", "size": "xl"})},
		"the password of a user who leaves": {
			build: both(listed("acme_user.u[%q]", "ann cy", "bob cy", replaced, named),
				listed("acme_token.t[%q]", "ann cy", "bob cy", replaced, password)),
			want: one("keys-replaced warning: 1 new key takes the place of 1 user, which is destroyed"),
		},
		"the passwords of several": {
			build: both(listed("module.u[%q].acme_account.this", "ann bob", "cy dan", replaced, named),
				listed("module.u[%q].acme_token.this", "ann bob", "cy dan", replaced, password)),
			want: one("keys-replaced warning: 2 new keys take the place of 2 accounts, which are destroyed"),
		},
		"the parts of another network": {build: both(
			exchanged("aws_vpc.test", attrs{"tags": attrs{"Name": "test"}}, "aws_vpc.demo", attrs{"tags": attrs{"Name": "demo"}}),
			exchanged("aws_security_group.test", attrs{"name": "web", "vpc_id": idOf("aws_vpc.test")},
				"aws_security_group.demo", attrs{"name": "web", "vpc_id": testkit.Unknown}),
			func(p *testkit.Plan) { p.Refer("aws_security_group.demo", "vpc_id", "aws_vpc.demo.id", "aws_vpc.demo") })},
	})
}

// twinsByLinks plans nameless volumes, each attached to a node, that go from count to for_each in reverse order.
func twinsByLinks(p *testkit.Plan, n int) {
	for i := range n {
		node, volume, key := at("aws_instance.n", i), at("aws_ebs_volume.v", i), fmt.Sprint("k", n-1-i)
		kept(node, attrs{"tags": attrs{"Name": fmt.Sprint("node-", i)}})(p)
		exchanged(volume, attrs{"size": 100}, at("aws_ebs_volume.v", key), attrs{"size": 100})(p)
		joins := attrs{"device_name": "/dev/sdf", "instance_id": idOf(node), "volume_id": idOf(volume)}
		exchanged(at("aws_volume_attachment.a", i), joins, at("aws_volume_attachment.a", key),
			testkit.Merge(joins, attrs{"volume_id": testkit.Unknown}))(p)
	}
	p.Refer("aws_volume_attachment.a", "volume_id", "aws_ebs_volume.v", "each.key")
	p.Refer("aws_volume_attachment.a", "instance_id", "aws_instance.n", "each.value")
}

func TestTwinsAreToldApartByLinksPairedByKey(t *testing.T) {
	p := testkit.NewPlan(t)
	twinsByLinks(p, 3)
	found := p.Analyze().Findings
	require.Len(t, found, 1)
	assert.Len(t, found[0].Pairs, 6)
	assert.Empty(t, found[0].Candidates)
	assert.Contains(t, found[0].Pairs,
		findings.Pair{Object: "aws_ebs_volume.v[0]", From: "aws_ebs_volume.v[0]", To: `aws_ebs_volume.v["k2"]`, Basis: links.Inferred})
}
