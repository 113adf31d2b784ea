package findings_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/keyshift/keyshift/internal/testing/testkit"
)

const servers, disks = "acme_server.s[%d]", "acme_disk.d[%d]"

func TestShifts(t *testing.T) {
	ranged := func(e element) attrs {
		return attrs{"cidr_block": fmt.Sprintf("10.0.%d.0/24", e.index), "tags": attrs{"Name": e.name}}
	}
	run(t, map[string]scenario{
		"removed": {
			build: listed(servers, "ash birch cedar", "birch cedar", replaced, named),
			want:  one("shift danger: Removing ash rebuilds birch and cedar"),
			says:  []string{"You removed ash.", "The apply may fail. The new s[0] takes name birch, which s[1] may still hold."},
			pairs: []string{"s[1]>s[0]", "s[2]>s[1]"},
		},
		"inserted": {
			build: listed(servers, "ash cedar", "ash birch cedar", replaced, named), want: one("shift danger: Inserting birch rebuilds cedar"),
		},
		"reordered in place": {
			build: listed(servers, "ash birch", "birch ash", inPlace, tagged),
			want:  one("shift warning: Reordering the list puts the wrong name on 2 nodes"),
			says:  []string{"You changed only the order of the list. Terraform renames two nodes."},
		},
		"reordered, and forgotten in the place of destroyed": {
			build: func(p *testkit.Plan) {
				for i, names := range [][2]string{{"ash", "birch"}, {"birch", "ash"}} {
					address := fmt.Sprintf(servers, i)
					p.Change(address, existing(address, attrs{"name": names[0]}), attrs{"name": names[1]}, "create", "forget")
				}
			},
			want: one("shift warning: Reordering the list drops ash and birch from the state"),
			says: []string{"Terraform forgets the nodes for ash and birch, which live on unmanaged."},
		},
		"several edits at once": {
			build: listed(servers, "ash birch cedar dune elm", "birch dune cedar fir elm gum", replaced, named),
			want:  one("shift danger: Editing the list rebuilds birch and dune"),
			says:  []string{"You removed ash, inserted fir and gum, and changed the order."},
		},
		"renames beside a shift are all told": {
			build: listed(servers, "ash birch cedar dune elm fir", "oak pine cedar dune fir elm", replaced, named),
			want:  one("shift danger: Editing the list rebuilds elm and fir"),
			says:  []string{"You put oak and pine in the place of ash and birch, and changed the order."},
		},
		"a tag that is not unique warns of no failure": {
			build: listed(servers, "ash birch", "birch", replaced, tagged),
			want:  one("shift danger: Removing ash rebuilds birch"), never: []string{"may fail"},
		},
		"names that embed their position": {
			build: listed(servers, "ash birch cedar", "ash cedar", replaced,
				func(e element) attrs { return attrs{"name": fmt.Sprintf("dc-2-%s-%02d", e.name, e.index+1)} }),
			want: one("shift danger: Removing birch rebuilds cedar"), says: one("dc-2-cedar-03 passes from s[2] to s[1], as dc-2-cedar-02."),
		},
		"with a new prefix on every name": {
			build: listed(disks, "ash birch cedar", "birch cedar", inPlace,
				func(e element) attrs { return attrs{"name": fmt.Sprint(e.pick("prod-", "live-"), e.name)} }),
			want: one("shift danger: Removing ash destroys the volume that holds cedar"),
		},
		"with a new image on every instance": {
			build: listed(servers, "ash birch cedar", "ash cedar", replaced,
				func(e element) attrs { return attrs{"name": e.name, "image": e.pick("v1", "v2")} }),
			want: one("shift danger: Removing birch rebuilds cedar"), pairs: []string{"s[2]>s[1]"},
		},
		"an attribute that no table knows": {
			build: listed("acme_grant.g[%d]", "ann bob cy", "bob cy", replaced,
				func(e element) attrs { return attrs{"principal": e.name, "level": "read"} }),
			want: one("shift danger: Removing ann rebuilds bob and cy"),
		},
		"numbered names stay and tenants slide": {
			build: listed(disks, "ash birch cedar dune", "birch cedar dune elm", inPlace, func(e element) attrs {
				return attrs{"name": fmt.Sprint("disk-", e.index), "tags": attrs{"Tenant": e.name}}
			}),
			want: one("shift danger: Editing the list puts the wrong Tenant on 4 volumes"),
			says: []string{"The data of ash stays, and passes for that of birch."},
		},
		"numbers slide over data": {
			build: listed(disks, "db-1 db-2 db-3", "db-2 db-3 db-4", inPlace, tagged),
			want:  one("shift danger: The names of 3 volumes slide by one"),
		},
		"a volume from a snapshot is not called empty": {
			build: listed(disks, "ash birch", "birch", replaced, func(e element) attrs { return attrs{"name": e.name, "snapshot_id": "snap-1"} }),
			want:  one("shift danger: Removing ash destroys the data of birch"), never: []string{"empty"},
		},
		"a named object that links to two others": {
			build: both(kept("acme_zone.main", nil), kept("acme_cert.main", nil),
				listed("acme_site.w[%d]", "ash birch cedar", "birch cedar", replaced, func(e element) attrs {
					return attrs{"name": e.name, "zone_id": idOf("acme_zone.main"), "cert_id": idOf("acme_cert.main")}
				})),
			want: one("shift danger: Removing ash rebuilds birch and cedar"),
		},
		"ranges under name keys": {
			build: listed("aws_subnet.n[%q]", "app db web", "app web", replaced, ranged),
			want:  one("shift danger: cidr_block follows list position, so 1 subnet is rebuilt"),
			says: []string{
				"Removing db passes the values on, so Terraform destroys and rebuilds web.",
				"moved cannot help", "Only what you took out is destroyed: db.",
			},
		},
		"ranges that change places under name keys": {
			build: listed("aws_subnet.n[%q]", "app db", "db app", replaced, ranged),
			want:  one("shift danger: cidr_block passes between subnets, which rebuilds them"),
		},
		"whole module instances": {
			build: both(
				listed("module.t[%d].acme_server.this", "ash birch cedar", "birch cedar", inPlace, named),
				listed("module.t[%d].acme_bucket.files", "ash birch cedar", "birch cedar",
					replaced, func(e element) attrs { return attrs{"bucket": e.name + "-files"} })),
			want: one("shift danger: Removing ash destroys the data of birch and cedar"),
			says: []string{"key module.t by", "module.t.acme_server.this {0 2 1}"},
		},
		"one list in many module instances": {
			build: both(
				listed(`module.r["eu"].acme_server.s[%d]`, "ash birch", "birch", replaced, named),
				listed(`module.r["us"].acme_server.s[%d]`, "ash birch", "birch", replaced, named)),
			want: one("shift danger: Removing ash rebuilds birch"), says: []string{`Values slide in module.r["us"].acme_server.s too.`},
		},
		"two lists behind one switch, the worse first": {
			build: both(listed("acme_server.a[%d]", "ash birch", "birch", replaced, named),
				listed(disks, "elm fir", "fir", inPlace, named), func(p *testkit.Plan) {
					p.Refer("acme_server.a", "count", "var.enabled", "var.servers")
					p.Refer("acme_disk.d", "count", "var.enabled", "var.disks")
				}),
			want: []string{"shift danger: Removing elm destroys the volume that holds fir", "shift danger: Removing ash rebuilds birch"},
		},
		"beside a re-keyed object that they point at": {
			build: both(exchanged("acme_firewall.old", attrs{"name": "edge"}, "acme_firewall.new", attrs{"name": "edge"}),
				listed(disks, "ash birch", "birch ash", inPlace, func(e element) attrs {
					return attrs{"name": e.name, "firewall_id": e.pick(idOf("acme_firewall.old"), testkit.Unknown)}
				}), func(p *testkit.Plan) {
					p.Refer("acme_disk.d", "firewall_id", "acme_firewall.new.id", "acme_firewall.new")
				}),
			want: []string{
				"shift danger: Reordering the list puts the wrong name on 2 volumes",
				"rekeyed danger: 1 firewall is destroyed and created again under another address",
			},
		},
	})
}

func inline(address, block, before, after string, values func(element) attrs) func(*testkit.Plan) {
	blocks := func(text string) (out []attrs) {
		for i, name := range strings.Fields(text) {
			out = append(out, values(element{name: name, index: i}))
		}
		return out
	}
	return func(p *testkit.Plan) {
		change(p, address, attrs{"name": "host", block: blocks(before)}, attrs{"name": "host", block: blocks(after)}, inPlace)
	}
}

func TestInlineShifts(t *testing.T) {
	disk := func(e element) attrs { return attrs{"name": e.name, "lun": e.index} }
	rule := func(e element) attrs { return attrs{"name": e.name, "priority": 100 + e.index} }
	sized := func(e element) attrs {
		return attrs{"label": fmt.Sprint("disk", e.index), "unit_number": e.index, "size": e.name}
	}
	run(t, map[string]scenario{
		"disks": {
			build: inline("azurerm_virtual_machine.vm", "storage_data_disk", "logs data temp", "data temp", disk),
			want:  one("shift danger: 2 disks slide to another LUN inside host"),
			says:  []string{"You removed logs. Among the storage_data_disk blocks, data goes from lun 1 to 0.", "Data is at stake"},
		},
		"disks whose labels follow the slot": {
			build: inline("vsphere_virtual_machine.vm", "disk", "40 100 500", "40 500", sized),
			want:  one("shift danger: 1 disk slides to another unit number inside host"),
			says:  []string{"You removed the 100 GiB disk."},
		},
		"rules": {
			build: inline("acme_firewall.f", "rule", "ssh web deny", "web deny", rule),
			want:  one("shift warning: 2 rules slide to another priority inside host"),
		},
		"one disk goes to a free slot": {
			build: inline("azurerm_virtual_machine.vm", "storage_data_disk", "1", "5",
				func(e element) attrs { return attrs{"name": "data", "lun": e.name} }),
			want: one("reslotted warning: 1 volume stays on its node under another LUN"),
			says: one("give each volume in azurerm_virtual_machine.vm a fixed LUN"),
		},
		"a slot and a size under other names": {
			build: inline("acme_vm.vm", "data_disks", "20 50 80", "50 80",
				func(e element) attrs { return attrs{"capacity_gb": e.name, "bus": attrs{"unit": e.index}} }),
			want: one("shift danger: 2 disks slide to another unit inside host"), says: one("You removed the 20 GiB disk."),
		},
		"nameless rules": {
			build: inline("acme_acl.a", "entry", "a:x a:y b:x", "a:y b:x", func(e element) attrs {
				return testkit.Merge(parts("port", "from")(e), attrs{"rule_no": 100 + e.index})
			}),
			want: one("shift warning: 2 rules slide to another rule number inside host"), says: one("You removed (x, a)."),
		},
		"rules with no priority": {
			build: inline("acme_firewall.f", "rules", "ssh web dns", "web dns", named),
			want:  one("shift info: 2 rules slide to another position inside host"), says: one("You removed ssh."),
		},
		"rules whose ids stay behind": {
			build: inline("acme_firewall.f", "rules", "web dns", "ssh web dns",
				func(e element) attrs { return attrs{"description": e.name, "id": fmt.Sprint("r", e.index)} }),
			want: one("shift warning: 2 rules slide to another position inside host"), says: one("each place keeps its id"),
		},
		"a rule with no priority is appended": {build: inline("acme_firewall.f", "rules", "ssh web", "ssh web dns", named)},
		"a variable is removed":               {build: inline("acme_app.a", "env", "A B C", "B C", named)},
		"a mount is removed":                  {build: inline("acme_app.a", "volume", "a b c", "b c", named)},
		"the last disk goes":                  {build: inline("acme_vm.vm", "disk", "logs data temp", "logs data", disk)},
		"a disk is appended":                  {build: inline("acme_vm.vm", "disk", "logs data", "logs data temp", disk)},
		"disks are resized":                   {build: inline("acme_vm.vm", "disk", "100 200", "200 400 800", sized)},
		"rules are reordered":                 {build: inline("acme_firewall.f", "rule", "ssh web", "web ssh", rule)},
		"a disk goes and the rest keep their slots": {
			build: inline("acme_vm.vm", "disk", "a bb ccc", "a ccc", func(e element) attrs { return attrs{"name": e.name, "lun": len(e.name)} }),
		},
	})
}

func TestWhatIsNoShift(t *testing.T) {
	with := func(attribute string, value func(element) any) func(element) attrs {
		return func(e element) attrs { return attrs{"name": e.name, attribute: value(e)} }
	}
	swapped := func(a, b any) func(element) any {
		return func(e element) any { return []any{e.pick(a, b), e.pick(b, a)}[e.index] }
	}
	run(t, map[string]scenario{
		"an append":                   {build: listed(servers, "ash birch", "ash birch cedar", replaced, named)},
		"an append to numbered names": {build: listed(servers, "web-1 web-2", "web-1 web-2 web-3", replaced, named)},
		"an append to names that hold the total": {
			build: listed(servers, "web-1-of-2 web-2-of-2", "web-1-of-3 web-2-of-3 web-3-of-3", inPlace, tagged),
		},
		"an append to names made of two numbers": {build: listed(servers, "0-1 1-0", "0-1 1-2 2-0", inPlace, tagged)},
		"an append to a ring": {
			build: listed(servers, "ash birch cedar", "ash birch cedar dune", inPlace,
				with("peer", func(e element) any { return e.all[(e.index+1)%len(e.all)] })),
		},
		"a tail removal": {
			build: listed(servers, "ash birch cedar", "ash birch", replaced, named),
			want:  one("scale-down info: Scaling down destroys 1 node: cedar"),
		},
		"a fleet-wide image": {
			build: listed(servers, "ash birch", "ash birch", replaced, with("image", func(e element) any { return e.pick("v1", "v2") })),
		},
		"a fleet-wide tag": {
			build: listed(servers, "ash birch", "ash birch", inPlace, with("tags", func(e element) any { return attrs{"Env": e.pick("a", "b")} })),
		},
		"a fleet-wide prefix":   {build: listed(servers, "old-ash old-birch", "new-ash new-birch", replaced, named)},
		"one renamed element":   {build: listed(servers, "ash birch cedar", "ash beech cedar", replaced, named)},
		"zones that are traded": {build: listed(servers, "ash birch", "ash birch", replaced, with("zone", swapped("a", "b")))},
		"a value that many share": {
			build: listed(servers, "a b c d", "a b c d e", replaced,
				with("rack", func(e element) any { return fmt.Sprint("r", e.index%e.pick(2, 3).(int)) })),
		},
		"a failover":              {build: listed(servers, "db-0 db-1", "db-0 db-1", inPlace, with("role", swapped("primary", "standby")))},
		"subnets that are traded": {build: listed(servers, "ash birch", "ash birch", replaced, with("subnet_name", swapped("front", "back")))},
		"a blue-green switch": {
			build: listed("acme_record.r[%q]", "live standby", "live standby",
				inPlace, with("records", swapped([]any{"10.0.0.1"}, []any{"10.0.0.2"}))),
		},
		"priorities that are traded": {build: listed("acme_rule.r[%q]", "api web", "api web", inPlace, with("priority", swapped(10, 20)))},
		"a deferred data source": {build: both(
			listed(servers, "ash birch", "ash birch", replaced,
				with("subnet_id", func(e element) any { return e.pick("subnet-"+e.name, testkit.Unknown) })),
			func(p *testkit.Plan) {
				p.Change("data.acme_subnets.all", nil, attrs{"id": testkit.Unknown, "ids": testkit.Unknown}, "read")
				p.Refer("acme_server.s", "subnet_id", "data.acme_subnets.all.ids", "data.acme_subnets.all", "count.index")
			})},
		"a completed move": {build: func(p *testkit.Plan) {
			for i, name := range []string{"ash", "birch"} {
				p.Keep(at("acme_server.s", name), existing(name, attrs{"name": name})).Previous = at("acme_server.s", i)
			}
		}},
	})
}
