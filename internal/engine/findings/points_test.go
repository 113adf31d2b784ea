package findings_test

import (
	"fmt"
	"testing"

	"github.com/keyshift/keyshift/internal/testing/testkit"
)

// spread plans six volumes that go round some hosts, before and after.
func spread(before, after int, newImage bool) func(*testkit.Plan) {
	return func(p *testkit.Plan) {
		for i := range after {
			address, values := at("aws_instance.n", i), attrs{"tags": attrs{"Name": fmt.Sprint("n", i)}, "ami": "v1"}
			switch {
			case i >= before:
				p.Create(address, values)
			case newImage:
				p.Replace(address, existing(address, values), attrs{"ami": "v2"})
			default:
				p.Keep(address, existing(address, values))
			}
		}
		for i := range 6 {
			kept(at("aws_ebs_volume.v", i), nil)(p)
			joins := attrs{"volume_id": idOf(at("aws_ebs_volume.v", i)), "instance_id": idOf(at("aws_instance.n", i%before))}
			var host any = idOf(at("aws_instance.n", i%after))
			if newImage || i%after >= before {
				host = testkit.Unknown
			}
			change(p, at("aws_volume_attachment.a", i), joins, testkit.Merge(joins, attrs{"instance_id": host}), replaced)
		}
		p.Refer("aws_volume_attachment.a", "instance_id", "aws_instance.n", "count.index")
		p.Refer("aws_volume_attachment.a", "volume_id", "aws_ebs_volume.v", "count.index")
	}
}

func TestThePointIsMade(t *testing.T) {
	sized := func(e element) attrs { return attrs{"name": e.name, "size": 10 * len(e.name)} }
	run(t, map[string]scenario{
		"from one host to two": {
			build: spread(1, 2, false), want: one("rewired danger: 3 volumes in use move to other nodes"),
			says: one("There is only one node today. aws_volume_attachment.a picks its node by index mod 2 after this plan."), never: one("mod 1"),
		},
		"from two hosts to three": {
			build: spread(2, 3, false), want: one("rewired danger: 4 volumes in use move to other nodes"),
			says: one("by index mod 2 today and by index mod 3"),
		},
		"growth that replaces all":         {build: spread(2, 3, true), says: one("This plan cannot tell whether 6 volumes move")},
		"growth from one that is replaced": {build: spread(1, 2, true), says: one("This plan cannot tell whether 6 volumes move")},
		"a volume gets a smaller one's size": {
			build: listed(disks, "birch elm", "elm birch", inPlace, sized),
			want:  one("shift danger: Reordering the list puts the wrong name on 2 volumes"),
			says:  one("d[0] would shrink from 50 to 30 GiB."), never: one("This plan shrinks"),
		},
		"a volume shrinks by itself": {
			build: func(p *testkit.Plan) { p.Update("acme_disk.d", attrs{"size": 50}, attrs{"size": 20}) },
			says:  one("This plan shrinks 1 volume: d would shrink from 50 to 20 GiB."),
		},
		"names sorted as text": {
			build: listed(servers, "db1 db2 db3", "db1 db10 db2 db3", replaced, named),
			want:  one("shift danger: Inserting db10 rebuilds db2 and db3"), says: one("db10 comes before db2"),
		},
		"the headline names data that goes beside the nodes": {
			build: both(listed(servers, "ash birch cedar", "birch cedar", replaced, named),
				listed(disks, "a b c", "a b", replaced, func(element) attrs { return attrs{"size": 10} }),
				func(p *testkit.Plan) {
					p.Refer("acme_server.s", "count", "var.names")
					p.Refer("acme_disk.d", "count", "var.names")
				}),
			want: one("shift danger: Removing ash destroys the data of cedar"), says: one("The data of cedar is lost."),
		},
		"one value on one record": {
			build: listed("acme_record.r[%d]", "2", "1 2", inPlace, func(e element) attrs { return attrs{"records": []any{"10.0.0." + e.name}} }),
			want:  one("shift warning: Inserting 10.0.0.1 puts the wrong value on 1 record"), says: one("gives one record another value"),
		},
	})
}
