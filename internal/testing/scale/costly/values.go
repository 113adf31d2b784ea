package costly

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strings"
)

// addUpdate adds an instance whose values go from version 0 to version 1.
func (p *plan) addUpdate(address string, values func(version int) attrs) {
	p.add(change{address: address, before: values(0), after: values(1)})
}

// ipSet is one set of n addresses, shifted by one.
func ipSet(p *plan, n int) {
	p.addUpdate("aws_wafv2_ip_set.block", func(first int) attrs {
		return attrs{"id": hex(17), "name": "block", "addresses": list(first, first+n, func(i int) string { return ip(i) + "/32" })}
	})
}

// webACL is one list of n nested rules. The first is removed, so each priority shifts.
func webACL(p *plan, n int) {
	p.addUpdate("aws_wafv2_web_acl.acl", func(first int) attrs {
		return attrs{"id": hex(17), "name": "acl", "rule": list(first, n, func(i int) attrs {
			match := attrs{"search_string": "/" + hex(17, i), "positional_constraint": "STARTS_WITH"}
			return attrs{
				"name": fmt.Sprint("rule-", i), "priority": i - first, "action": []attrs{{"block": []attrs{{}}, "allow": []attrs{}}},
				"statement": []attrs{{"byte_match_statement": []attrs{match}}},
			}
		})}
	})
}

// inlineRules is one firewall with n rules. The first is removed, so each priority shifts.
func inlineRules(p *plan, n int) {
	p.addUpdate("azurerm_network_security_group.nsg", func(first int) attrs {
		return attrs{"id": "/subscriptions/x/nsg", "name": "nsg", "security_rule": list(first, n, func(i int) attrs {
			return attrs{"name": fmt.Sprint("rule-", i), "priority": 100 + i - first, "access": "Allow", "source_address_prefix": ip(i)}
		})}
	})
}

// helmValues is n kB of YAML, in which one of every so many images changes.
func helmValues(every int) func(*plan, int) {
	const service = "svc%d:\n  image: repo/app-%s:%d\n  replicas: 2\n  resources: {cpu: 100m, memory: 128Mi}\n"
	return func(p *plan, n int) {
		p.addUpdate("helm_release.app", func(version int) attrs {
			services := list(0, n*1000/90, func(i int) string {
				if i%every == 0 {
					return fmt.Sprintf(service, i, hex(8, i), version)
				}
				return fmt.Sprintf(service, i, hex(8, i), 0)
			})
			return attrs{"id": "app", "name": "app", "values": []string{strings.Join(services, "")}}
		})
	}
}

// dashboard is n kB of JSON in a string. A panel is put in front, so each moves down.
func dashboard(p *plan, n int) {
	p.addUpdate("grafana_dashboard.d", func(version int) attrs {
		first := 1 - version
		panels := list(first, n*1000/120, func(i int) attrs {
			query := attrs{"expr": "sum(rate(m_" + hex(17, i) + "[5m]))"}
			return attrs{"title": fmt.Sprint("panel ", i), "gridPos": attrs{"x": 0, "y": 8 * (i - first)}, "targets": []attrs{query}}
		})
		return attrs{"id": "1:d", "config_json": string(encode(attrs{"panels": panels}))}
	})
}

// oneLine is n kB of base64 on one line, which changes.
func oneLine(p *plan, n int) {
	p.addUpdate("aws_s3_object.o", func(version int) attrs {
		content := make([]byte, n*750)
		_, _ = rand.NewChaCha8([32]byte{byte(version)}).Read(content) // It never fails.
		return attrs{"id": "o", "key": "o.zip", "content_base64": base64.StdEncoding.EncodeToString(content)}
	})
}

// manifest is a new Kubernetes resource definition of about n kB.
func manifest(p *plan, n int) {
	var schema func(depth int, path string) attrs
	schema = func(depth int, path string) attrs {
		if depth == 0 {
			return attrs{"type": "string", "description": "field " + hex(40, path)}
		}
		properties := attrs{}
		for _, name := range []string{"f0", "f1", "f2"} {
			properties[name] = schema(depth-1, path+name)
		}
		return attrs{"type": "object", "properties": properties}
	}
	spec := attrs{}
	for i := range max(1, n/16) {
		spec[fmt.Sprint("v", i)] = schema(4, fmt.Sprint(i))
	}
	definition := attrs{"kind": "CustomResourceDefinition", "spec": spec}
	p.add(change{address: "kubernetes_manifest.crd", after: attrs{"manifest": definition, "object": definition}})
}

// nested is a list of n thousand numbers, 200 levels deep.
func nested(p *plan, n int) {
	var v any = list(0, n*1000, func(int) int { return 1 })
	for range 200 {
		v = attrs{"a": v}
	}
	p.add(change{address: "terraform_data.a", after: attrs{"input": v}})
}

// secrets is n passwords, each of which is copied into a connection string.
func secrets(p *plan, n int) {
	for i := range n {
		password := attrs{"id": "none", "length": 24, "result": hex(24, i, 0)}
		p.add(change{address: fmt.Sprintf(`random_password.db["u%d"]`, i), before: password, after: password, sensitive: "result"})
		parameter := func(version int) attrs {
			name := fmt.Sprint("/app/", i)
			return attrs{"id": name, "name": name, "value": fmt.Sprintf("postgres://u%d:%s@db.example.com/app", i, hex(24, i, version))}
		}
		address := fmt.Sprintf(`aws_ssm_parameter.url["u%d"]`, i)
		p.add(change{address: address, before: parameter(0), after: parameter(1), sensitive: "value"})
	}
}

// policies is n different policies of 6 kB. A tag changes on all.
func policies(p *plan, n int) {
	for i := range n {
		policy := string(encode(attrs{"Version": "2012-10-17", "Statement": list(0, 18, func(j int) attrs {
			return attrs{
				"Sid": fmt.Sprint("S", j), "Effect": "Allow",
				"Action":   list(0, 5, func(k int) string { return "s3:Get" + hex(8, i, j, k) }),
				"Resource": list(0, 4, func(k int) string { return "arn:aws:s3:::b-" + hex(17, i, j, k) + "/*" }),
			}
		})}))
		name := fmt.Sprint("p", i)
		p.addUpdate(fmt.Sprintf("aws_iam_policy.p%d[%q]", i%50, name), func(version int) attrs {
			tags := attrs{"Owner": hex(6, i), "Rev": fmt.Sprint(version)}
			return attrs{"id": "arn:aws:iam::123456789012:policy/" + name, "name": name, "policy": policy, "tags": tags}
		})
	}
}

func changedOutput(value func(version int) any) attrs {
	return attrs{
		"actions": []string{"update"}, "before": value(0), "after": value(1),
		"after_unknown": false, "before_sensitive": false, "after_sensitive": false,
	}
}

// largeOutput is one output that maps n names to whole servers, all of which change.
func largeOutput(p *plan, n int) {
	p.add(change{address: "aws_instance.a", before: server(0), after: server(0)})
	p.sections["output_changes"] = attrs{"all": changedOutput(func(version int) any {
		servers := attrs{}
		for i := range n {
			servers[fmt.Sprint("n", i)] = with(server(i), attrs{"rev": version})
		}
		return servers
	})}
}

// retag is n servers that each get a tag of their own, so that no two rows fold. All have drifted too.
func retag(p *plan, n int) {
	for i := range n {
		tags := with(server(i)["tags"].(attrs), attrs{fmt.Sprint("k", i): "v"})
		p.add(change{address: fmt.Sprintf("aws_instance.web[%d]", i), before: server(i), after: with(server(i), attrs{"tags": tags})})
	}
	p.sections["resource_drift"] = p.changes
}

// checks is n imports, n failed checks and n changed outputs.
func checks(p *plan, n int) {
	outputs := attrs{}
	var failed []attrs
	for i := range n {
		address := fmt.Sprintf("aws_instance.web[%d]", i)
		p.add(change{address: address, before: server(i), after: server(i), importID: id("i", i)})
		outputs[fmt.Sprint("o", i)] = changedOutput(func(version int) any { return hex(17, i, version) })
		failed = append(failed, attrs{
			"address": attrs{"to_display": address, "instance_key": i}, "status": "fail",
			"problems": []attrs{{"message": fmt.Sprintf("node-%d is not healthy", i)}},
		})
	}
	block := attrs{"kind": "resource", "mode": "managed", "type": "aws_instance", "name": "web", "to_display": "aws_instance.web"}
	p.sections["output_changes"] = outputs
	p.sections["checks"] = []attrs{{"address": block, "status": "fail", "instances": failed}}
}
