package costly

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
)

// hex returns some digits that look random, and depend only on the seeds.
func hex(digits int, seeds ...any) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendln(nil, seeds...)))[:digits]
}

// below returns a number under n that looks random, and depends only on the seeds.
func below(n int, seeds ...any) int {
	sum := sha256.Sum256(fmt.Appendln(nil, seeds...))
	return int(binary.BigEndian.Uint32(sum[:]) % uint32(n))
}

func id(prefix string, seed any) string { return prefix + "-" + hex(17, prefix, seed) }

func ip(i int) string { return fmt.Sprintf("10.%d.%d.%d", i>>16&255, i>>8&255, i&255) }

// idOf returns the references that `address.id` makes.
func idOf(address string) []string { return []string{address + ".id", address} }

func serverTags(i int) attrs {
	tags := attrs{"Name": fmt.Sprint("node-", i), "Team": "team-" + hex(1, i), "Env": "prod"}
	return attrs{"tags": tags, "tags_all": tags}
}

func server(i int) attrs {
	return with(serverTags(i), attrs{
		"id": id("i", i), "arn": "arn:aws:ec2:us-west-2:123456789012:instance/" + id("i", i), "ami": "ami-0a1b2c3d4e5f60718",
		"instance_type": "m5.large", "availability_zone": "us-west-2a", "private_ip": ip(below(1<<24, i)),
	})
}

func diskTags(i int) attrs { return attrs{"tags": attrs{"Name": fmt.Sprint("data-", i)}} }

func disk(i int) attrs {
	return with(diskTags(i), attrs{"id": id("vol", i), "availability_zone": "us-west-2a", "size": 100, "type": "gp3"})
}

func attachment(i int) attrs {
	return attrs{"id": id("vai", i), "device_name": "/dev/sdf", "instance_id": id("i", i), "volume_id": id("vol", i)}
}

func attachmentRefs(name string) refs {
	return refs{"instance_id": idOf("aws_instance." + name), "volume_id": idOf("aws_ebs_volume." + name)}
}

// addServerWithDisk adds three blocks of one name. module is empty, or ends in a dot.
func (p *plan) addServerWithDisk(i int, module, name string, isReplaced bool) {
	host := change{address: module + "aws_instance." + name, before: server(i), after: server(i)}
	joint := change{address: module + "aws_volume_attachment." + name, before: attachment(i), after: attachment(i)}
	joint.refs = attachmentRefs(name)
	if isReplaced {
		host.after["ami"], host.replacedBy = "ami-new", "ami"
		joint.unknown, joint.replacedBy = []string{"instance_id"}, "instance_id"
	}
	p.add(host)
	p.add(change{address: module + "aws_ebs_volume." + name, before: disk(i), after: disk(i)})
	p.add(joint)
}

// list returns item(i) for i from `from` up to `to`.
func list[T any](from, to int, item func(i int) T) []T {
	var out []T
	for i := from; i < to; i++ {
		out = append(out, item(i))
	}
	return out
}
