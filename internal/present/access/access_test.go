package access_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/present/access"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

type attrs = testkit.Attrs

func told(p *testkit.Plan) string {
	a := p.Analyze()
	return strings.Join(group.Map(access.Changes(a.Snapshot, a.Links), func(c access.Change) string {
		return c.Direction.String() + ": " + strings.Join(group.Map(c.Lines, words.Text.String), " | ")
	}), "\n")
}

func ingress(from, to int, peers ...any) attrs {
	return attrs{"protocol": "tcp", "from_port": from, "to_port": to, "cidr_blocks": peers}
}

func securityGroup(rules ...any) attrs { return attrs{"id": "sg-0a1b2c3d", "ingress": rules} }

func allow(action, resource any, more ...attrs) attrs {
	return testkit.Merge(append([]attrs{{"Effect": "Allow", "Action": action, "Resource": resource}}, more...)...)
}

func policy(statements ...any) attrs {
	text, _ := json.Marshal(attrs{"Statement": statements})
	return attrs{"id": "arn:aws:iam::1:policy/app", "policy": string(text)}
}

func azureRule(access, source string) attrs {
	return attrs{
		"name": "ssh", "access": access, "direction": "Inbound", "protocol": "Tcp",
		"destination_port_range": "22", "source_address_prefix": source,
	}
}

func TestAnUpdateIsWiderOnlyWhereThatIsCertain(t *testing.T) {
	const sg, iam, nsg, fw = "aws_security_group", "aws_iam_policy", "azurerm_network_security_rule", "google_compute_firewall"
	denies, inOffice := attrs{"Effect": "Deny"}, attrs{"Condition": attrs{"IpAddress": attrs{"aws:SourceIp": "192.0.2.0/24"}}}
	google := func(ports ...any) attrs {
		return attrs{"network": "main", "source_ranges": []any{"10.0.0.0/8"}, "allow": []any{attrs{"protocol": "tcp", "ports": ports}}}
	}
	for name, c := range map[string]struct {
		typ           string
		before, after attrs
		want          string
	}{
		"opened to all": {
			sg, securityGroup(ingress(22, 22, "10.0.0.0/8")), securityGroup(ingress(22, 22, "0.0.0.0/0")),
			"Wider: ingress tcp 22 from 10.0.0.0/8 → 0.0.0.0/0",
		},
		"closed again": {
			sg, securityGroup(ingress(22, 22, "0.0.0.0/0")), securityGroup(ingress(22, 22, "10.0.0.0/8")),
			"Narrower: ingress tcp 22 from 0.0.0.0/0 → 10.0.0.0/8",
		},
		"two halves joined": {
			sg, securityGroup(ingress(22, 22, "10.0.0.0/9", "10.128.0.0/9")), securityGroup(ingress(22, 22, "10.0.0.0/8")),
			"Changed: ingress tcp 22 from 10.0.0.0/8 (instead of 10.0.0.0/9 and 10.128.0.0/9)",
		},
		"one half added": {
			sg, securityGroup(ingress(22, 22, "10.0.0.0/9")), securityGroup(ingress(22, 22, "10.0.0.0/8")),
			"Wider: ingress tcp 22 from 10.0.0.0/9 → 10.0.0.0/8",
		},
		"covered already": {
			sg, securityGroup(ingress(0, 999, "10.0.0.0/8")),
			securityGroup(ingress(0, 999, "10.0.0.0/8"), ingress(22, 22, "10.1.0.0/16")), "Changed: Adds ingress tcp 22 from 10.1.0.0/16",
		},
		"more ports": {
			sg, securityGroup(ingress(80, 80, "10.0.0.0/8")),
			securityGroup(ingress(80, 90, "10.0.0.0/8")), "Wider: ingress tcp 80 → 80-90 from 10.0.0.0/8",
		},
		"an unknown range": {
			sg, securityGroup(ingress(22, 22, "10.0.0.0/8")), securityGroup(ingress(22, 22, testkit.Unknown)),
			"Changed: ingress tcp 22 from 10.0.0.0/8 → (known after apply)",
		},
		"a group for a range": {
			sg, securityGroup(ingress(22, 22, "10.0.0.0/8")), securityGroup(testkit.Merge(ingress(22, 22), attrs{"security_groups": []any{"sg-1"}})),
			"Changed: ingress tcp 22 from 10.0.0.0/8 → sg-1",
		},
		"only a description": {
			sg, securityGroup(ingress(22, 22, "::/0")), securityGroup(testkit.Merge(ingress(22, 22, "::/0"), attrs{"description": "ssh"})), "",
		},

		"a wildcard": {iam, policy(allow("s3:GetObject", "*")), policy(allow("s3:*", "*")), "Wider: Allow s3:GetObject → s3:* on *"},
		"under a wildcard": {
			iam, policy(allow("s3:*", "*")), policy(allow([]any{"s3:*", "S3:GetObject"}, "*")), "Changed: Allow S3:GetObject (besides s3:*) on *",
		},
		"one action fewer": {
			iam, policy(allow([]any{"a:b", "a:c"}, "*")), policy(allow("a:b", "*")), "Narrower: Allow a:b (no longer a:c) on *",
		},
		"only respelled": {iam, policy(allow([]any{"a:b"}, "*")), policy(allow("a:b", []any{"*"})), ""},
		"denied all the same": {
			iam, policy(allow("a:b", "*"), allow("iam:*", "*", denies)),
			policy(allow([]any{"a:b", "iam:PassRole"}, "*"), allow("iam:*", "*", denies)), "Changed: Allow iam:PassRole (besides a:b) on *",
		},
		"a denial grows": {iam, policy(allow("a:b", "*", denies)), policy(allow("a:*", "*", denies)), "Changed: Deny a:b → a:* on *"},
		"a denial goes": {
			iam, policy(allow("a:b", "*", denies), allow("c:d", "*")), policy(allow("c:d", "*")), "Changed: Removes Deny a:b on *",
		},
		"a condition goes": {
			iam, policy(allow("a:b", "*", inOffice)), policy(allow("a:b", "*")),
			`Wider: Allow a:b on *, no longer limited by {"IpAddress":{"aws:SourceIp":"192.0.2.0/24"}}`,
		},
		"a condition comes": {
			iam, policy(allow("a:b", "*")), policy(allow("a:b", "*", inOffice)),
			`Changed: Allow a:b on *, now limited by {"IpAddress":{"aws:SourceIp":"192.0.2.0/24"}}`,
		},
		"more are excepted": {
			iam, policy(allow(nil, "*", attrs{"NotAction": "a:b"})), policy(allow(nil, "*", attrs{"NotAction": "a:*"})),
			"Changed: Allow on *, limited by NotAction a:b → NotAction a:*",
		},
		"an unknown policy": {
			iam, policy(allow("a:b", "*")), attrs{"policy": testkit.Unknown},
			"Not shown: policy is known only after apply, and may turn out the same",
		},

		"Azure opens": {
			nsg, azureRule("Allow", "VirtualNetwork"), azureRule("Allow", "*"), "Wider: ssh: ingress tcp 22 from VirtualNetwork → *",
		},
		"Azure denies more": {
			nsg, azureRule("Deny", "10.0.0.0/8"), azureRule("Deny", "*"), "Changed: ssh: Deny ingress tcp 22 from 10.0.0.0/8 → *",
		},
		"Google gains a port": {fw, google("80"), google("80", "22"), "Wider: ingress tcp 22 (besides 80) from 10.0.0.0/8, in main"},
		"a role gains a member": {
			"google_project_iam_binding", attrs{"project": "p", "role": "roles/viewer", "members": []any{"user:a"}},
			attrs{"members": []any{"user:a", "allUsers"}},
			"Wider: roles/viewer for allUsers (besides user:a), in p",
		},
		"one role for another": {
			"google_project_iam_member", attrs{"project": "p", "role": "roles/owner", "member": "user:a"},
			attrs{"role": "roles/viewer"}, "Changed: roles/owner → roles/viewer for user:a, in p",
		},
		"a public database": {
			"aws_db_instance", attrs{"publicly_accessible": false}, attrs{"publicly_accessible": true}, "Wider: publicly_accessible false → true",
		},
		"a closed bucket": {
			"aws_s3_bucket_public_access_block", attrs{"block_public_acls": false},
			attrs{"block_public_acls": true}, "Narrower: block_public_acls false → true",
		},
	} {
		p := testkit.NewPlan(t)
		p.Update(c.typ+".x", c.before, c.after)
		assert.Equal(t, c.want, told(p), name)
	}
}

func TestRulesOfTheirOwnAreWeighedTogether(t *testing.T) {
	rule := func(port int, peer string) attrs {
		return testkit.Merge(ingress(port, port, peer), attrs{"type": "ingress", "security_group_id": "sg-0a1b2c3d"})
	}
	p := testkit.NewPlan(t)
	p.Keep("aws_security_group.web", attrs{"id": "sg-0a1b2c3d", "name": "web"})
	p.Keep("aws_security_group_rule.kept", rule(443, "0.0.0.0/0"))
	p.Delete("aws_security_group_rule.old", rule(22, "0.0.0.0/0"))
	p.Create("aws_security_group_rule.renamed", rule(22, "0.0.0.0/0"))
	p.Create("aws_security_group_rule.a_needless", rule(443, "10.0.0.0/8"))
	p.Create("aws_security_group_rule.b_further", rule(5432, "10.0.0.0/8"))
	p.Create("aws_security_group_rule.c_elsewhere", testkit.Merge(rule(80, "0.0.0.0/0"), attrs{"security_group_id": testkit.Unknown}))
	assert.Equal(t, "Changed: Adds ingress tcp 443 from 10.0.0.0/8, in web\nWider: Adds ingress tcp 5432 from 10.0.0.0/8, in web\n"+
		"Open to all: Adds ingress tcp 80 from 0.0.0.0/0", told(p))
}
