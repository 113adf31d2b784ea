package costly

import "fmt"

// nameless is n identical servers with disks and attachments, which go from count to for_each.
func nameless(p *plan, n int) {
	for i := range n {
		rekey := func(block string, values attrs, arguments refs, unknown ...string) {
			p.add(change{address: fmt.Sprintf("%s[%d]", block, i), before: values})
			p.add(change{address: fmt.Sprintf(`%s["k%d"]`, block, i), after: values, unknown: unknown, refs: arguments})
		}
		rekey("aws_instance.web", with(server(i), attrs{"tags": attrs{}, "tags_all": attrs{}}), nil, "private_ip")
		rekey("aws_ebs_volume.data", with(disk(i), attrs{"tags": attrs{}}), nil)
		ends := refs{"instance_id": {"aws_instance.web", "each.key"}, "volume_id": {"aws_ebs_volume.data", "each.key"}}
		rekey("aws_volume_attachment.data", attachment(i), ends, "instance_id", "volume_id")
	}
}

// chain is n identical blocks that go from [0] to ["a"]. Each points at the one before.
func chain(p *plan, n int) {
	block := func(i int) string { return fmt.Sprint("terraform_data.s", i) }
	for i := range n {
		values := attrs{"id": hex(32, i), "input": "root", "triggers_replace": nil}
		next := change{address: block(i) + `["a"]`, after: values}
		if i > 0 {
			values["input"] = hex(32, i-1)
			next.unknown, next.refs = []string{"input"}, refs{"input": {block(i - 1), "each.key"}}
		}
		p.add(change{address: block(i) + "[0]", before: values})
		p.add(next)
	}
}

// renamed is n blocks that are renamed without moved blocks.
func renamed(p *plan, n int) {
	for i := range n {
		p.add(change{address: fmt.Sprint("aws_instance.old_", i), before: server(i)})
		p.add(change{address: fmt.Sprint("aws_instance.new_", i), after: server(i), unknown: []string{"private_ip"}})
	}
}

// unrelated is n rules that are destroyed and n others that are created, alike in most attributes.
func unrelated(p *plan, n int) {
	rule := func(i int, description string) attrs {
		return attrs{
			"id": id("sgr", i), "type": "ingress", "protocol": "tcp", "from_port": 443 + i%7, "to_port": 443 + i%11,
			"cidr_blocks": []string{ip(i%97*256) + "/24"}, "description": description,
		}
	}
	for i := range n {
		p.add(change{address: fmt.Sprintf("aws_security_group_rule.old[%d]", i), before: rule(i, "allow")})
		p.add(change{address: fmt.Sprintf(`aws_security_group_rule.new["k%d"]`, i), after: rule(3*i+1, "permit")})
	}
}

// shift is n DNS records under count, of which the first is removed.
func shift(p *plan, n int) {
	record := func(i int) attrs {
		name := fmt.Sprintf("h%d.example.com", i)
		return attrs{"id": "Z1_" + name + "_A", "name": name, "zone_id": "Z1", "type": "A", "records": []string{ip(i)}, "ttl": 300}
	}
	for i := range n {
		c := change{address: fmt.Sprintf("aws_route53_record.r[%d]", i), before: record(i)}
		if i < n-1 {
			c.after, c.replacedBy = record(i+1), "name"
		}
		p.add(c)
	}
}

// manyShifts is n resources of three disks, each of which loses its first.
func manyShifts(p *plan, n int) {
	for i := range 3 * n {
		c := change{address: fmt.Sprintf("aws_ebs_volume.d%d[%d]", i/3, i%3), before: disk(i)}
		if i%3 < 2 {
			c.after = with(disk(i), diskTags(i+1))
		}
		p.add(c)
	}
}

// moduleShift is n instances of a module under count, of which the first is removed.
func moduleShift(p *plan, n int) {
	for i := range n {
		add := func(typ string, values, passed attrs, arguments refs) {
			c := change{address: fmt.Sprintf("module.cell[%d].%s.web", i, typ), before: values, refs: arguments}
			if i < n-1 {
				c.after = with(values, passed)
			}
			p.add(c)
		}
		add("aws_instance", server(i), serverTags(i+1), nil)
		add("aws_ebs_volume", disk(i), diskTags(i+1), nil)
		add("aws_volume_attachment", attachment(i), nil, attachmentRefs("web"))
	}
	p.root.call("cell")["count_expression"] = expression("var.cells")
}

// subnets is n subnets under count whose ranges all move up by one.
func subnets(p *plan, n int) {
	for i := range n {
		subnet := func(place int) attrs {
			cidr := ip(16*place) + "/28"
			return attrs{"id": id("subnet", i), "vpc_id": id("vpc", 0), "cidr_block": cidr, "availability_zone": "us-west-2a"}
		}
		p.add(change{address: fmt.Sprintf("aws_subnet.s[%d]", i), before: subnet(i), after: subnet(i + 1), replacedBy: "cidr_block"})
	}
}

// targets is n attachments to one target group, which all slide by one server.
func targets(p *plan, n int) {
	const arn = "arn:aws:elasticloadbalancing:us-west-2:1:targetgroup/g/1"
	group := attrs{"id": arn, "arn": arn, "name": "g"}
	p.add(change{address: "aws_lb_target_group.g", before: group, after: group})
	for i := range n {
		target := func(host int) attrs {
			return attrs{"id": hex(17, i), "target_group_arn": arn, "target_id": id("i", host%n), "port": 80}
		}
		p.add(change{address: fmt.Sprintf(`aws_instance.web["n%d"]`, i), before: server(i), after: server(i)})
		p.add(change{
			address: fmt.Sprintf("aws_lb_target_group_attachment.t[%d]", i),
			before:  target(i), after: target(i + 1), replacedBy: "target_id",
			refs: refs{"target_id": {"aws_instance.web", "count.index"}, "target_group_arn": idOf("aws_lb_target_group.g")},
		})
	}
}
