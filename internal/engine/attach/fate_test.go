package attach_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keyshift/keyshift/internal/engine/attach"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

const (
	node       = "aws_instance.node"
	data       = "aws_ebs_volume.data"
	attachment = "aws_volume_attachment.data"
)

func nodeID(i int) string   { return fmt.Sprintf("i-0a1b2c3d%d", i) }
func volumeID(i int) string { return fmt.Sprintf("vol-0a1b2c3d%d", i) }

func attached(volume, host int) attrs {
	return attrs{"id": fmt.Sprint("vai-", volume), "volume_id": volumeID(volume), "instance_id": nodeID(host), "device_name": "/dev/sdf"}
}

func keepNodes(p *testkit.Plan, n int) {
	for i := range n {
		p.Keep(at(node, i), attrs{"id": nodeID(i)})
	}
}

func keepVolumes(p *testkit.Plan, n int) {
	for i := range n {
		p.Keep(at(data, i), attrs{"id": volumeID(i)})
	}
}

// checkFates builds each plan, with the usual references of an AWS volume attachment.
func checkFates(t *testing.T, cases map[string]fateCase) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			p := testkit.NewPlan(t)
			p.Refer(attachment, "instance_id", node, "count.index")
			p.Refer(attachment, "volume_id", data, "count.index")
			c.build(p)
			a := p.Analyze()
			assert.ElementsMatch(t, c.want, fates(a))
			assert.Len(t, rewired(a), strings.Count(fmt.Sprint(c.want), " moved"))
		})
	}
}

type fateCase struct {
	want  []string
	build func(p *testkit.Plan)
}

func TestWhatIsNoMove(t *testing.T) {
	checkFates(t, map[string]fateCase{
		"one host is rebuilt": {[]string{"data[0] on node[0] kept", "data[1] on node[1] kept"}, func(p *testkit.Plan) {
			keepNodes(p, 1)
			keepVolumes(p, 2)
			p.Replace(at(node, 1), attrs{"id": nodeID(1)}, nil)
			p.Keep(at(attachment, 0), attached(0, 0))
			p.Replace(at(attachment, 1), attached(1, 1), attrs{"instance_id": unknown})
		}},
		"the host is rebuilt under its name at another key": {[]string{"data[0] on node[0] kept"}, func(p *testkit.Plan) {
			keepVolumes(p, 1)
			p.Delete(at(node, 0), attrs{"id": nodeID(0), "tags": attrs{"Name": "oak"}})
			p.Create(at(node, "oak"), attrs{"tags": attrs{"Name": "oak"}})
			p.Replace(at(attachment, 0), attached(0, 0), attrs{"instance_id": unknown})
		}},
		"the old host is deposed": {[]string{"data[0] on node[0] kept"}, func(p *testkit.Plan) {
			keepNodes(p, 1)
			keepVolumes(p, 1)
			p.Delete(at(node, 0), attrs{"id": nodeID(9)}).Deposed = "00aa11bb"
			p.Replace(at(attachment, 0), attached(0, 9), attrs{"instance_id": nodeID(0)})
		}},
		"attachments trade addresses": {[]string{"data[0] on node[0] kept", "data[1] on node[1] kept"}, func(p *testkit.Plan) {
			keepNodes(p, 2)
			keepVolumes(p, 2)
			p.Replace(at(attachment, 0), attached(0, 0), attached(1, 1))
			p.Replace(at(attachment, 1), attached(1, 1), attached(0, 0))
		}},
		"a shared volume loses one host": {[]string{"data[0] on node[0] detached", "data[0] on node[1] kept"}, func(p *testkit.Plan) {
			keepNodes(p, 2)
			keepVolumes(p, 1)
			p.Replace(at(attachment, 0), attached(0, 0), attached(0, 1))
			p.Delete(at(attachment, 1), attached(0, 1))
		}},
		"another device name": {[]string{"data[0] on node[0] reslotted"}, func(p *testkit.Plan) {
			keepNodes(p, 1)
			keepVolumes(p, 1)
			p.Replace(at(attachment, 0), attached(0, 0), attrs{"device_name": "/dev/sdg"})
		}},
		"the volume is replaced": {[]string{"data[0] on node[0] destroyed"}, func(p *testkit.Plan) {
			keepNodes(p, 2)
			p.Replace(at(data, 0), attrs{"id": volumeID(0)}, nil)
			p.Replace(at(attachment, 0), attached(0, 0), attrs{"volume_id": unknown, "instance_id": nodeID(1)})
		}},
		"inline disks of a host that goes": {[]string{"node /dev/sdf on node destroyed", "node /dev/sdg on node detached"},
			func(p *testkit.Plan) {
				p.Delete(node, attrs{"id": nodeID(0), "ebs_block_device": []attrs{
					{"device_name": "/dev/sdf", "delete_on_termination": true}, {"device_name": "/dev/sdg", "delete_on_termination": false},
				}})
			}},
		"Google's path gives way to a name": {[]string{"projects/p/zones/z/disks/d on projects/p/zones/z/instances/oak kept"},
			func(p *testkit.Plan) {
				p.Replace("google_compute_attached_disk.d",
					attrs{"disk": "projects/p/zones/z/disks/d", "instance": "projects/p/zones/z/instances/oak"}, attrs{"disk": "d", "instance": "oak"})
			}},
		"a name that two zones share": {[]string{"d on host[0] kept"}, func(p *testkit.Plan) {
			p.Keep("google_compute_disk.d", attrs{"id": "projects/p/zones/a/disks/d", "name": "d"})
			p.Keep("google_compute_instance.host[0]", attrs{"id": "projects/p/zones/a/instances/oak", "name": "oak"})
			p.Keep("google_compute_instance.host[1]", attrs{"id": "projects/p/zones/b/instances/oak", "name": "oak"})
			p.Replace("google_compute_attached_disk.d",
				attrs{"disk": "projects/p/zones/a/disks/d", "instance": "projects/p/zones/a/instances/oak"}, attrs{"disk": "d", "instance": "oak"})
		}},
	})
}

func TestWhatThePlanCannotTell(t *testing.T) {
	both := []string{"data[0] on node[0] untold", "data[1] on node[1] untold"}
	checkFates(t, map[string]fateCase{
		"hosts paired by key in another resource, which alone makes the move certain": {[]string{
			"data[0] on node[0] moved to green[0]", "data[1] on node[1] moved to green[1]",
		}, func(p *testkit.Plan) {
			keepNodes(p, 2)
			keepVolumes(p, 2)
			for i := range 2 {
				p.Create(at("aws_instance.green", i), nil)
				p.Replace(at(attachment, i), attached(i, i), attrs{"instance_id": unknown})
			}
			p.Refer(attachment, "instance_id", "aws_instance.green", "count.index")
		}},
		"objects that are paired by key alone": {both, func(p *testkit.Plan) {
			keepNodes(p, 2)
			for i := range 2 {
				p.Update(at(data, i), attrs{"id": volumeID(i)}, attrs{"iops": unknown})
				p.Replace(at(attachment, i), attached(i, i), attrs{"volume_id": unknown, "instance_id": nodeID(1 - i)})
			}
		}},
		"every host is rebuilt while more are added": {both, func(p *testkit.Plan) {
			keepVolumes(p, 2)
			p.Create(at(node, 2), nil)
			for i := range 2 {
				p.Replace(at(node, i), attrs{"id": nodeID(i)}, nil)
				p.Replace(at(attachment, i), attached(i, i), attrs{"instance_id": unknown})
			}
		}},
		"the host is read during the apply": {both[:1], func(p *testkit.Plan) {
			keepNodes(p, 1)
			keepVolumes(p, 1)
			p.Change("data.aws_instance.found", nil, attrs{"id": unknown}, "read")
			p.Replace(at(attachment, 0), attached(0, 0), attrs{"instance_id": unknown})
			p.Refer(attachment, "instance_id", "data.aws_instance.found.id", "data.aws_instance.found")
		}},
		"the old host is updated, and what names it is unknown": {[]string{`disk["x"] on host["a"] kept`, `disk["y"] on host["b"] untold`},
			func(p *testkit.Plan) {
				p.Keep(`acme_server.host["a"]`, attrs{"id": "a", "endpoint": "e-a"})
				p.Update(`acme_server.host["b"]`, attrs{"id": "b", "endpoint": "e-b"}, attrs{"endpoint": unknown})
				p.Create(`acme_server.host["c"]`, attrs{"endpoint": unknown})
				p.Keep(`acme_disk.disk["x"]`, attrs{"id": volumeID(0)})
				p.Keep(`acme_disk.disk["y"]`, attrs{"id": volumeID(1)})
				p.Keep(`acme_mount.m["x"]`, attrs{"disk": volumeID(0), "server": "e-a"})
				p.Update(`acme_mount.m["y"]`, attrs{"disk": volumeID(1), "server": "e-b"}, attrs{"server": unknown})
				p.Refer("acme_mount.m", "server", "acme_server.host", "each.value")
			}},
		"a set of targets gains an unknown member": {[]string{"node[0] on web untold", "node[1] on web untold"}, func(p *testkit.Plan) {
			keepNodes(p, 2)
			p.Create(at(node, 2), nil)
			p.Update("aws_elb.web", attrs{"id": "web", "instances": []any{nodeID(0), nodeID(1)}}, attrs{"instances": unknown})
			p.Refer("aws_elb.web", "instances", node)
		}},
		"a dynamic block is unknown as a whole": {[]string{"d on host untold"}, func(p *testkit.Plan) {
			p.Keep("google_compute_disk.d", attrs{"id": "projects/p/zones/z/disks/d"})
			p.Update("google_compute_instance.host", nest("attached_disk.source", "projects/p/zones/z/disks/d"), attrs{"attached_disk": unknown})
		}},
		"a sibling may take the object over": {both, func(p *testkit.Plan) {
			keepNodes(p, 2)
			keepVolumes(p, 2)
			p.Replace(at(attachment, 0), attached(0, 0), attrs{"volume_id": unknown})
			p.Delete(at(attachment, 1), attached(1, 1))
		}},
	})
}

func TestMoves(t *testing.T) {
	checkFates(t, map[string]fateCase{
		"to a host outside the upload": {[]string{"data[0] on node[0] moved to " + nodeID(7)}, func(p *testkit.Plan) {
			keepNodes(p, 1)
			keepVolumes(p, 1)
			p.Replace(at(attachment, 0), attached(0, 0), attached(0, 7))
		}},
		"by the attachment of another volume": {[]string{"data[0] on node[0] moved to node[1]", "data[1] on node[1] moved to node[0]"},
			func(p *testkit.Plan) {
				keepNodes(p, 2)
				keepVolumes(p, 2)
				p.Replace(at(attachment, 0), attached(0, 0), attached(1, 0))
				p.Replace(at(attachment, 1), attached(1, 1), attached(0, 1))
			}},
		"of an address that still reports the node behind its old interface": {[]string{"ip on nic[0] moved to nic[1]"}, func(p *testkit.Plan) {
			keepNodes(p, 1)
			p.Keep("aws_network_interface.nic[0]", attrs{"id": "eni-0a1b2c30"})
			p.Keep("aws_network_interface.nic[1]", attrs{"id": "eni-0a1b2c31"})
			p.Keep("aws_eip.ip", attrs{"id": "eipalloc-0a1b2c3", "instance": nodeID(0), "network_interface": "eni-0a1b2c30"})
			p.Replace("aws_eip_association.ip", attrs{"allocation_id": "eipalloc-0a1b2c3", "network_interface_id": "eni-0a1b2c30"},
				attrs{"network_interface_id": "eni-0a1b2c31"})
		}},
	})
}

// These shapes are the ones in which a scan for each attachment would be quadratic.
func TestManyAttachmentsOfOneEnd(t *testing.T) {
	const many = 10_000
	t.Run("one object changes all its hosts", func(t *testing.T) {
		p := testkit.NewPlan(t)
		keepVolumes(p, 1)
		for i := range many {
			p.Replace(at(attachment, i), attached(0, i), attached(0, many+i))
		}
		fates, _ := p.Analyze().Attachments.Count()
		assert.Equal(t, map[attach.Fate]int{attach.Moved: many}, fates)
	})
	t.Run("one host lists all objects", func(t *testing.T) {
		p, ids := testkit.NewPlan(t), make([]any, many)
		keepNodes(p, many)
		for i := range ids {
			ids[i] = nodeID(i)
		}
		p.Update("aws_elb.web", attrs{"instances": ids}, attrs{"instances": ids[1:]})
		fates, _ := p.Analyze().Attachments.Count()
		assert.Equal(t, map[attach.Fate]int{attach.Kept: many - 1, attach.Detached: 1}, fates)
	})
}
