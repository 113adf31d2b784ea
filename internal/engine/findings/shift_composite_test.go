package findings_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/keyshift/keyshift/internal/testing/testkit"
)

// parts reads an element such as "viewer:ann" into the given attributes. A question mark is unknown.
func parts(names ...string) func(element) attrs {
	return func(e element) attrs {
		out := attrs{}
		for i, part := range strings.Split(e.name, ":") {
			out[names[i]] = part
			if part == "?" {
				out[names[i]] = testkit.Unknown
			}
		}
		return out
	}
}

func TestIdentityOfSeveralValues(t *testing.T) {
	const grants = "acme_project_iam_member.m[%d]"
	grant := parts("role", "member")
	run(t, map[string]scenario{
		"a product grows": {
			build: listed(grants, "read:ann read:bob edit:ann edit:bob", "read:ann read:bob read:cy edit:ann edit:bob edit:cy", replaced, grant),
			want:  one("shift danger: Inserting (cy, read) and (cy, edit) rebuilds 2 other members"), pairs: []string{"m[2]>m[3]", "m[3]>m[4]"},
			says: []string{"Meanwhile the access that (ann, edit) and (bob, edit) give is gone.", "by {member}:{role}"},
		},
		"one of the values does not change": {
			build: listed(grants, "read:ann edit:ann read:bob edit:bob read:cy edit:cy", "read:bob edit:bob read:cy edit:cy", replaced, grant),
			want:  one("shift danger: Removing (ann, read) and (ann, edit) rebuilds 4 other members"),
		},
		"under a name that has no word": {
			build: listed("terraform_data._[%d]", "ann bob cy", "bob cy", replaced, parts("triggers_replace")),
			want:  one("shift danger: Removing ann rebuilds bob and cy"),
		},
		"in place": {
			build: listed("acme_firewall_rule.r[%d]", "a:x a:y b:x", "a:y b:x", inPlace, parts("service", "source")),
			want:  one("shift danger: Removing (a, x) rewrites 2 rules"), never: one("go ahead"),
		},
		"beside a number that stays with the index": {
			build: listed("acme_firewall_rule.r[%d]", "a:x a:y b:x", "a:y b:x", replaced, func(e element) attrs {
				return testkit.Merge(parts("service", "source")(e), attrs{"priority": 100 + e.index, "name": fmt.Sprint("rule-", e.index)})
			}),
			want: one("shift danger: Removing (a, x) rebuilds 2 other rules"),
		},
		"beside an edit to all": {
			build: listed(grants, "read:ann read:bob edit:ann", "read:bob edit:ann", replaced, func(e element) attrs {
				return testkit.Merge(grant(e), attrs{"note": fmt.Sprint(e.pick("old-", "new-"), e.name)})
			}),
			want: one("shift danger: Removing (ann, read) rebuilds 2 other members"),
		},
		"a name and a type": {
			build: listed("acme_dns_record.r[%d]", "www:A www:AAAA api:A api:AAAA", "www:AAAA api:A api:AAAA", replaced, parts("name", "type")),
			want:  one("shift danger: Removing (www, A) rebuilds 3 other records"), says: one("do not resolve"),
		},
		"a duplicate": {
			build: listed(grants, "read:ann read:bob read:bob read:cy", "read:bob read:bob read:cy", replaced, grant),
			want:  one("shift danger: Removing ann rebuilds bob and cy"), pairs: []string{"m[2]>m[0]", "m[3]>m[2]"},
		},
		"an unknown newcomer": {
			build: listed(grants, "read:ann read:bob read:cy", "read:ann read:? read:bob read:cy", replaced, grant),
			want:  one("shift danger: Inserting (known after apply) rebuilds bob and cy"),
		},
		"an unknown value that may be the removed one": {
			build: listed(grants, "read:ann read:bob read:cy read:dan", "read:bob read:? read:dan", replaced, grant),
			want:  one("shift danger: Editing the list rebuilds bob and dan"),
			says:  one("This plan cannot tell what you removed."), never: one("You removed"),
		},
		"sizes alone": {
			build: listed(disks, "10 20 30", "20 30", inPlace, parts("size")),
			want:  one("shift danger: Removing size 10 destroys the volume that holds size 30"),
		},
		"an append":       {build: listed(grants, "read:ann read:bob edit:ann", "read:ann read:bob edit:ann edit:bob", replaced, grant)},
		"one edited rule": {build: listed(grants, "read:ann read:bob edit:ann", "read:ann edit:bob edit:ann", replaced, grant)},
		"a role for all":  {build: listed(grants, "read:ann read:bob edit:ann", "view:ann view:bob edit:ann", replaced, grant)},
		"named nodes that trade two settings": {build: listed(servers, "ash birch cedar", "ash birch cedar", inPlace, func(e element) attrs {
			return attrs{
				"name": e.name, "role": e.pick([]string{"a", "b", "b"}, []string{"b", "a", "b"}).([]string)[e.index],
				"rack": []string{"x", "x", "y"}[e.index],
			}
		})},
		"the last goes": {
			build: listed(grants, "read:ann read:bob edit:ann", "read:ann read:bob", replaced, grant),
			want:  one("scale-down info: Scaling down destroys 1 member: m[2]"), says: one("go ahead"),
		},
		"the last goes and another is edited": {
			build: listed(grants, "read:ann read:bob edit:ann", "read:cy read:bob", replaced, grant),
			want:  one("scale-down info: Scaling down destroys 1 member: m[2]"),
			says:  one("One member that stays changes too, in member."), never: one("go ahead"),
		},
	})
}

func TestAttachmentsThatTradeAddresses(t *testing.T) {
	attached := func(e element) attrs {
		return attrs{"volume_id": idOf("aws_ebs_volume." + e.name), "instance_id": idOf("aws_instance.n"), "device_name": "/dev/sd" + e.name[:1]}
	}
	things := both(kept("aws_instance.n", attrs{"tags": attrs{"Name": "db"}}),
		kept("aws_ebs_volume.logs", nil), kept("aws_ebs_volume.temp", nil), kept("aws_ebs_volume.wal", nil))
	run(t, map[string]scenario{
		"volumes": {
			build: both(things, listed("aws_volume_attachment.a[%d]", "logs temp wal", "temp wal", replaced, attached)),
			want:  one("shift danger: Removing logs detaches 2 volumes for a while"), says: one("Meanwhile temp and wal are detached from db."),
		},
		"policies": {
			build: listed("aws_iam_role_policy_attachment.p[%d]", "app:s3 app:sqs job:s3", "app:sqs job:s3", replaced, parts("role", "policy_arn")),
			want:  one("shift danger: Removing (s3, app) rebuilds 2 other attachments"),
			says:  one("the access that (sqs, app) and (s3, job) give is gone"),
		},
	})
}

func TestChunks(t *testing.T) {
	chunks := func(e element) attrs {
		var members []any
		for member := range strings.SplitSeq(e.name, ",") {
			members = append(members, member)
		}
		return attrs{"cidr_blocks": members}
	}
	const rules = "acme_rule.r[%d]"
	run(t, map[string]scenario{
		"one is removed": {
			build: listed(rules, "a,b,c d,e,f g", "b,c,d e,f,g", replaced, chunks),
			want:  one("shift danger: Removing a pushes 2 other values into other rules"),
			pairs: []string{"r[1]>r[0]", "r[2]>r[1]"}, says: one("d goes from [1] to [0]"),
		},
		"one is inserted": {
			build: listed(rules, "a,c d", "a,b c,d", inPlace, chunks),
			want:  one("shift warning: Inserting b pushes 1 other value into another rule"),
		},
		"one is appended":             {build: listed(rules, "a,b c,d", "a,b c,d e", inPlace, chunks)},
		"two change teams":            {build: listed(rules, "a,b c,d", "a,c b,d", inPlace, chunks)},
		"lists that are kept by hand": {build: listed(rules, "a b,c,d e,f", "a,b c,d e", inPlace, chunks)},
	})
}

// keyed plans a list under keys that a format makes of each position.
func keyed(resource, format string, first int, before, after string, values func(element) attrs) func(*testkit.Plan) {
	return func(p *testkit.Plan) {
		lists := [2][]string{strings.Fields(before), strings.Fields(after)}
		for i := range max(len(lists[0]), len(lists[1])) {
			var sides [2]attrs
			for side, list := range lists {
				if i < len(list) {
					sides[side] = values(element{list[i], i, list, side == 1})
				}
			}
			change(p, at(resource, fmt.Sprintf(format, first+i)), sides[0], sides[1], replaced)
		}
	}
}

func TestKeysThatArePositions(t *testing.T) {
	target := parts("target")
	run(t, map[string]scenario{
		"bare numbers": {
			build: keyed("acme_server.s", "%d", 0, "ash birch cedar", "birch cedar", named),
			want:  one("shift danger: Removing ash rebuilds birch and cedar"),
			says:  []string{"are positions written as text", "Only what you took out is destroyed: ash."}, never: one("moved cannot help"),
		},
		"from one, and only one follows": {
			build: keyed("acme_check.c", "check-%d", 1, "a b c", "a c", target), want: one("shift danger: Removing b rebuilds c"),
		},
		"two lists in one map": {
			build: both(keyed("acme_check.c", "http/%d", 0, "x y", "x y", target), keyed("acme_check.c", "https/%d", 0, "a b c", "b c", target)),
			want:  one("shift danger: Removing a rebuilds b and c"),
		},
		"the last goes":              {build: keyed("acme_check.c", "check-%d", 1, "a b c", "a b", target)},
		"numbered slots are swapped": {build: keyed("acme_check.c", "slot%d", 1, "blue green", "green blue", target)},
		"names that end in a number": {
			build: listed("aws_subnet.n[%q]", "app1 db1 db2", "app1 app2 db1 db2", replaced,
				func(e element) attrs { return attrs{"cidr_block": fmt.Sprintf("10.0.%d.0/24", e.index)} }),
			want: one("shift danger: cidr_block follows list position, so 2 subnets are rebuilt"), says: one("moved cannot help"),
		},
	})
}
