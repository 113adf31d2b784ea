package costly

import "fmt"

// blocks is n blocks without count. A third of the servers are replaced.
func blocks(p *plan, n int) {
	for i := range n / 3 {
		p.addServerWithDisk(i, "", fmt.Sprint("web_", i), i%3 == 0)
	}
}

// modules is n different modules. Each reads the outputs of a network module and of a neighbour.
func modules(p *plan, n int) {
	vpc := attrs{"id": id("vpc", 0), "cidr_block": "10.0.0.0/8"}
	p.add(change{address: "module.net.aws_vpc.this", before: vpc, after: vpc})
	p.root.child("net").Outputs = attrs{"id": attrs{"expression": expression(idOf("aws_vpc.this")...)}}
	for i := range n {
		name, group := fmt.Sprint("svc_", i), fmt.Sprint("aws_security_group.sg_", i)
		p.addServerWithDisk(i, "module."+name+".", fmt.Sprint("web_", i), i%3 == 0)
		p.add(change{
			address: "module." + name + "." + group, after: attrs{"id": "", "name": name, "vpc_id": vpc["id"]},
			unknown: []string{"description"}, refs: refs{"vpc_id": {"var.vpc"}, "description": {"var.peer"}},
		})
		p.root.child(name).Outputs = attrs{"id": attrs{"expression": expression(idOf(group)...)}}
		arguments := refs{"vpc": idOf("module.net")}
		if i > 0 {
			arguments["peer"] = idOf(fmt.Sprint("module.svc_", i/2))
		}
		p.root.call(name)["expressions"] = expressions(arguments)
	}
}

// deep is modules that are nested n deep.
func deep(p *plan, n int) {
	module := ""
	for i := range n {
		module += fmt.Sprintf("module.m%d.", i)
		p.addServerWithDisk(i, module, "web", true)
	}
}

func (p *plan) addReplacedSubnet() {
	subnet := attrs{"id": id("subnet", 0), "cidr_block": "10.0.0.0/16"}
	moved := with(subnet, attrs{"cidr_block": "10.1.0.0/16"})
	p.add(change{address: "aws_subnet.a", before: subnet, after: moved, replacedBy: "cidr_block"})
}

// hub is a replaced subnet and security group, at which n instances point.
func hub(p *plan, n int) {
	group := attrs{"id": id("sg", 0), "name": "all"}
	p.add(change{address: "aws_security_group.all", before: group, after: with(group, attrs{"name": "all2"}), replacedBy: "name"})
	p.addReplacedSubnet()
	for i := range n {
		values := with(server(i), attrs{"subnet_id": id("subnet", 0), "vpc_security_group_ids": []any{group["id"]}})
		p.add(change{
			address: fmt.Sprintf("aws_instance.web[%d]", i), before: values, after: values,
			replacedBy: "subnet_id", unknown: []string{"subnet_id", "vpc_security_group_ids"},
			refs:      refs{"subnet_id": idOf("aws_subnet.a"), "vpc_security_group_ids": idOf("aws_security_group.all")},
			dependsOn: []string{"aws_subnet.a", "aws_security_group.all"},
		})
	}
}

// hubBlocks is a replaced subnet at which n blocks point.
func hubBlocks(p *plan, n int) {
	p.addReplacedSubnet()
	for i := range n {
		values := with(server(i), attrs{"subnet_id": id("subnet", 0)})
		p.add(change{
			address: fmt.Sprint("aws_instance.web_", i), before: values, after: values, replacedBy: "subnet_id",
			unknown: []string{"subnet_id"}, refs: refs{"subnet_id": idOf("aws_subnet.a")}, dependsOn: []string{"aws_subnet.a"},
		})
	}
}

// mesh is n new security groups, each with four rules that name another.
func mesh(p *plan, n int) {
	group := func(i int) string { return fmt.Sprint("aws_security_group.g", i) }
	for i := range n {
		p.add(change{address: group(i), after: attrs{"id": "", "name": fmt.Sprint("g", i)}})
		for port := range 4 {
			p.add(change{
				address: fmt.Sprintf("aws_security_group_rule.r%d_%d", i, port), after: attrs{"id": "", "from_port": port},
				unknown: []string{"security_group_id", "source_security_group_id"},
				refs:    refs{"security_group_id": idOf(group(i)), "source_security_group_id": idOf(group(below(n, i, port)))},
			})
		}
	}
}

// fanIn is n replaced servers, a load balancer that lists them all, and n alarms that each list the same twenty.
func fanIn(p *plan, n int) {
	ids := list(0, n, func(i int) string { return id("i", i) })
	addLister := func(address, attribute string, values attrs) {
		arguments := refs{attribute: {"aws_instance.web"}}
		p.add(change{address: address, before: values, after: values, unknown: []string{attribute}, refs: arguments})
	}
	addLister("aws_elb.lb", "instances", attrs{"id": "lb", "name": "lb", "instances": ids})
	for i := range n {
		rebuilt := with(server(i), attrs{"ami": "ami-new"})
		p.add(change{address: fmt.Sprintf("aws_instance.web[%d]", i), before: server(i), after: rebuilt, replacedBy: "ami"})
		name := fmt.Sprint("alarm", i)
		alarm := attrs{"id": name, "alarm_name": name, "targets": ids[:min(n, 20)]}
		addLister(fmt.Sprintf("aws_cloudwatch_metric_alarm.a[%d]", i), "targets", alarm)
	}
}

// recordedDependencies is n blocks for each of which the state lists n others, as depends_on of a module leaves it.
func recordedDependencies(p *plan, n int) {
	roles := list(0, n, func(i int) string { return fmt.Sprint("aws_iam_role.r", i) })
	for i, address := range roles {
		role := attrs{"id": fmt.Sprint("role-", i), "name": fmt.Sprint("role-", i)}
		p.add(change{address: address, before: role, after: role})
		p.add(change{
			address: fmt.Sprint("aws_instance.w", i), before: server(i), after: with(server(i), attrs{"instance_type": "m6.large"}),
			dependsOn: roles,
		})
	}
}

// moduleDependency is a first plan in which a module of n blocks has depends_on for another of n blocks.
func moduleDependency(p *plan, n int) {
	for i := range n {
		p.add(change{address: fmt.Sprint("module.base.aws_iam_role.r", i), after: attrs{"id": "", "name": fmt.Sprint("role-", i)}})
		p.add(change{address: fmt.Sprint("module.apps.aws_sqs_queue.q", i), after: attrs{"id": "", "name": fmt.Sprint("q-", i)}})
	}
	p.root.call("apps")["depends_on"] = []string{"module.base"}
}

// appliedModuleDependency is moduleDependency once it is applied. Half of the waiting blocks also read one of the others,
// so their lists in the state all differ.
func appliedModuleDependency(p *plan, n int) {
	roles := list(0, n, func(i int) string { return fmt.Sprint("module.base.aws_iam_role.r", i) })
	for i, address := range roles {
		role := attrs{"id": fmt.Sprint("role-", i), "name": fmt.Sprint("role-", i)}
		p.add(change{address: address, before: role, after: role})
		waitsFor := roles
		if i%2 == 1 {
			waitsFor = append([]string{fmt.Sprint("module.apps.aws_instance.w", i-1)}, roles...)
		}
		resized := with(server(i), attrs{"instance_type": "m6.large"})
		p.add(change{address: fmt.Sprint("module.apps.aws_instance.w", i), before: server(i), after: resized, dependsOn: waitsFor})
	}
	p.root.call("apps")["depends_on"] = []string{"module.base"}
}

// closure is n blocks in a row. The state lists for each all that come before it, as Terraform does.
func closure(p *plan, n int) {
	all := list(0, n, func(i int) string { return fmt.Sprint("terraform_data.step_", i) })
	for i, address := range all {
		step := attrs{"id": hex(32, i)}
		p.add(change{address: address, before: step, after: step, dependsOn: all[:i]})
	}
}

// family is three servers under count, n blocks that go one to one with them, and n that read one of those.
func family(p *plan, n int) {
	for key := range 3 {
		p.add(change{address: fmt.Sprintf("aws_instance.web[%d]", key), before: server(key), after: server(key)})
	}
	for i := range n {
		block := fmt.Sprint("aws_eip.ip_", i)
		for key := range 3 {
			values := attrs{"id": id("eipalloc", 3*i+key), "instance": id("i", key)}
			p.add(change{
				address: fmt.Sprintf("%s[%d]", block, key), before: values, after: values,
				refs: refs{"instance": {"aws_instance.web", "count.index"}},
			})
		}
		gateway := attrs{"id": id("nat", i), "allocation_id": id("eipalloc", 3*i)}
		p.add(change{
			address: fmt.Sprint("aws_nat_gateway.nat_", i), before: gateway, after: gateway,
			refs: refs{"allocation_id": {block + "[0].id", block + "[0]", block}},
		})
	}
}
