package findings_test

import (
	"testing"

	"github.com/keyshift/keyshift/internal/testing/testkit"
)

func TestKeysReplaced(t *testing.T) {
	run(t, map[string]scenario{
		"objects that differ": {
			build: listed("acme_server.s[%q]", "app01 db01", "app02 db02", replaced, named),
			want:  one("keys-replaced warning: 2 new keys take the place of 2 nodes, which are destroyed"),
			says:  []string{"The objects really differ, in name", "keep both sets of keys"},
			pairs: []string{`s["app01"]>s["app02"]`, `s["db01"]>s["db02"]`},
		},
		"a key that the name tag follows": {
			build: listed("acme_disk.d[%q]", "web", "front", replaced, tagged),
			want:  one("keys-replaced danger: 1 new key takes the place of 1 volume, which is destroyed"),
			says:  []string{"differ only in tags.Name. If you mean to rename them"}, never: []string{"would be wrong"},
		},
		"unrelated keys come and go": {build: listed("acme_user.u[%q]", "ann bob cy", "cy dan eve", replaced, named)},
		"both sets are kept":         {build: listed("acme_server.s[%q]", "app01", "app01 app02", replaced, named)},
		"modules that stay and trade a resource": {build: both(
			kept(`module.m["a"].acme_server.s`, nil), kept(`module.m["b"].acme_server.s`, nil),
			listed("module.m[%q].acme_alarm.this", "a", "b", replaced, named))},
	})
}

func TestScaleDown(t *testing.T) {
	run(t, map[string]scenario{
		"with names, addresses and data": {
			build: func(p *testkit.Plan) {
				list(p, "aws_instance.n[%d]", "10.0.0.1 10.0.0.2", "10.0.0.1", replaced, func(e element) attrs {
					return attrs{"private_ip": e.name, "tags": attrs{"Name": []string{"ash", "birch"}[e.index]}}
				})
				list(p, "aws_ebs_volume.v[%d]", "ash-data birch-data", "ash-data", replaced, tagged)
				list(p, "aws_volume_attachment.a[%d]", "a b", "a", replaced, func(e element) attrs {
					return attrs{"instance_id": idOf(at("aws_instance.n", e.index)), "volume_id": idOf(at("aws_ebs_volume.v", e.index))}
				})
			},
			want: one("scale-down warning: Scaling down destroys 1 node: birch"),
			says: []string{
				"count always takes the highest indexes. n[1] (birch, 10.0.0.2) goes with birch-data.",
				"This plan destroys 1 volume that holds data: birch-data.",
			},
		},
		"of a module": {
			build: both(listed("module.m[%d].acme_server.this", "ash birch cedar", "ash", replaced, named),
				listed("module.m[%d].acme_disk.this", "a b c", "a", replaced, named)),
			want: one("scale-down warning: Scaling down destroys 2 nodes: birch and cedar"), says: []string{"module.m goes from 3 to 1"},
		},
		"of a module whose instances differ": {
			build: both(kept("module.m[0].acme_server.s", nil), kept("module.m[1].acme_alarm.a", nil),
				func(p *testkit.Plan) { p.Delete("module.m[2].acme_server.s", attrs{"name": "cedar"}) }),
			want: one("scale-down info: Scaling down destroys 1 node: cedar"), says: []string{"module.m goes from 3 to 2"},
		},
		"in every instance of a module": {
			build: both(listed(`module.r["eu"].acme_server.s[%d]`, "eu-1 eu-2", "eu-1", replaced, named),
				listed(`module.r["us"].acme_server.s[%d]`, "us-1 us-2", "us-1", replaced, named)),
			want: one("scale-down info: Scaling down destroys 2 nodes: eu-2 and us-2"),
		},
		"a switch is none": {build: listed(servers, "ash", "", replaced, named)},
	})
}

func TestDataLossIsAlwaysNoted(t *testing.T) {
	run(t, map[string]scenario{
		"a key is removed": {
			build: listed("acme_bucket.b[%q]", "ash birch", "ash", replaced, named),
			says:  one("This plan destroys 1 bucket that holds data: birch."),
		},
		"a database is replaced": {
			build: listed("acme_db_instance.d[%d]", "ash", "elm", replaced, named), says: one("This plan destroys 1 database that holds data: ash."),
		},
		"a volume is forgotten": {
			build: func(p *testkit.Plan) { p.Change("acme_disk.d", attrs{"name": "ash"}, nil, "forget") }, never: one("destroys"),
		},
	})
}
