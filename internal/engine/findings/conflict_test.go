package findings_test

import (
	"testing"

	"github.com/keyshift/keyshift/internal/testing/testkit"
)

func TestConflicts(t *testing.T) {
	lun := func(name, host string, slot int) func(*testkit.Plan) {
		return func(p *testkit.Plan) {
			kept("azurerm_managed_disk."+name, attrs{"name": name})(p)
			p.Create(at("azurerm_virtual_machine_data_disk_attachment.a", name), attrs{
				"managed_disk_id":    idOf("azurerm_managed_disk." + name),
				"virtual_machine_id": idOf("azurerm_linux_virtual_machine." + host), "lun": slot,
			})
		}
	}
	hosts := both(kept("azurerm_linux_virtual_machine.ash", attrs{"name": "ash"}),
		kept("azurerm_linux_virtual_machine.elm", attrs{"name": "elm"}))
	zoned := func(zone string) func(*testkit.Plan) {
		return both(kept("aws_instance.n", attrs{"availability_zone": "eu-1a"}),
			kept("aws_ebs_volume.v", attrs{"availability_zone": zone}), func(p *testkit.Plan) {
				p.Create("aws_volume_attachment.a",
					attrs{"instance_id": idOf("aws_instance.n"), "volume_id": idOf("aws_ebs_volume.v"), "device_name": "/dev/sdf"})
			})
	}
	subnet := func(vpc, cidr string) attrs { return attrs{"vpc_id": vpc, "cidr_block": cidr} }
	beside := func(values attrs) func(*testkit.Plan) {
		return both(kept("aws_subnet.old", subnet("vpc-1", "10.0.0.0/23")), func(p *testkit.Plan) { p.Create("aws_subnet.new", values) })
	}
	first := func(networks int, ranges ...string) func(*testkit.Plan) {
		return func(p *testkit.Plan) {
			for i := range networks {
				p.Create(at("aws_vpc.v", i), nil)
			}
			for i, cidr := range ranges {
				p.Create(at("aws_subnet.n", i), attrs{"vpc_id": testkit.Unknown, "cidr_block": cidr})
			}
			p.Refer("aws_subnet.n", "vpc_id", "aws_vpc.v", "count.index")
		}
	}
	attachedThrice := func(volumes int, values attrs) func(*testkit.Plan) {
		return func(p *testkit.Plan) {
			for i := range volumes {
				p.Create(at("aws_ebs_volume.v", i), values)
			}
			for i := range 3 {
				kept(at("aws_instance.n", i), nil)(p)
				p.Create(at("aws_volume_attachment.a", i),
					attrs{"instance_id": idOf(at("aws_instance.n", i)), "volume_id": testkit.Unknown, "device_name": "/dev/sdf"})
			}
			p.Refer("aws_volume_attachment.a", "volume_id", "aws_ebs_volume.v", "count.index")
		}
	}
	const low, inside, high = "10.0.0.0/20", "10.0.1.0/24", "10.0.16.0/20"
	run(t, map[string]scenario{
		"new ranges in a new network": {
			build: first(1, low, high, inside),
			want:  one("conflict danger: The apply will fail: 1 new range overlaps another new one"), pairs: one("n[2]>n[0]"),
		},
		"new ranges that are apart":             {build: first(1, low, high)},
		"one range in each of two new networks": {build: first(2, low, low)},
		"one range thrice in two new networks": {
			build: first(2, low, low, low), want: one("conflict danger: The apply will fail: 2 new ranges overlap other new ones"),
		},
		"one volume for three hosts": {
			build: attachedThrice(1, nil), want: one("conflict danger: The apply will fail: 1 volume is attached more than once"),
		},
		"two volumes for three hosts": {
			build: attachedThrice(2, nil), want: one("conflict danger: The apply will fail: there are more attachments than volumes"),
		},
		"a volume for each host":            {build: attachedThrice(3, nil)},
		"a volume that takes several hosts": {build: attachedThrice(1, attrs{"multi_attach_enabled": true})},
		"one LUN twice": {
			build: both(hosts, lun("data", "ash", 0), lun("logs", "ash", 0)),
			want:  one("conflict danger: The apply will fail: 1 slot is claimed twice"),
			says:  one(`a["data"] and a["logs"] both claim LUN 0 on ash.`),
		},
		"one LUN on two hosts": {build: both(hosts, lun("data", "ash", 0), lun("logs", "elm", 0))},
		"two zones": {
			build: zoned("eu-1b"), want: one("conflict danger: The apply will fail: 1 volume is in another zone than its node"), pairs: one("v>n"),
		},
		"one zone": {build: zoned("eu-1a")},
		"a range inside one that stays": {
			build: beside(subnet("vpc-1", "10.0.1.0/24")), want: one("conflict danger: The apply will fail: 1 new range overlaps one that stays"),
			says: one("new takes 10.0.1.0/24, which overlaps 10.0.0.0/23 of old."),
		},
		"the next range":                {build: beside(subnet("vpc-1", "10.0.2.0/24"))},
		"a range in another network":    {build: beside(subnet("vpc-2", "10.0.1.0/24"))},
		"a range in an unknown network": {build: beside(attrs{"vpc_id": testkit.Unknown, "cidr_block": "10.0.1.0/24"})},
	})
}

func TestFindingsAreRankedByHarm(t *testing.T) {
	run(t, map[string]scenario{"data, then downtime, then labels": {
		build: both(
			listed("acme_alarm.a[%d]", "ash birch", "ash", replaced, named),
			listed("acme_router.b[%d]", "cedar dune", "dune cedar", inPlace, tagged),
			listed("acme_server.c[%d]", "elm fir", "fir", replaced, named),
			listed("acme_volume.d[%d]", "gum hazel", "hazel", inPlace, tagged)),
		want: []string{
			"shift danger: Removing gum destroys the volume that holds hazel", "shift danger: Removing elm rebuilds fir",
			"shift warning: Reordering the list puts the wrong name on 2 routers", "scale-down info: Scaling down destroys 1 alarm: birch",
		},
	}})
}
