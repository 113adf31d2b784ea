package identity_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

type attrs = testkit.Attrs

// only returns the instance of a state-like plan that holds just that one.
func only(t *testing.T, address string, values attrs) *snapshot.Instance {
	p := testkit.NewPlan(t)
	p.Keep(address, values)
	return p.Analyze().Snapshot.Instances[0]
}

func TestTheStrongestNameIsTheObjects(t *testing.T) {
	tagged := attrs{"tags": attrs{"Name": "tag"}}
	for name, c := range map[string]struct {
		address       string
		values        attrs
		shown, chosen string
	}{
		"an identifier outranks a tag":   {"aws_db_instance.x", attrs{"identifier": "orders"}, "orders", "orders"},
		"so does a bucket's own name":    {"aws_s3_bucket.x", attrs{"bucket": "logs"}, "logs", "logs"},
		"and a name made of the type":    {"aws_cloudwatch_metric_alarm.x", attrs{"alarm_name": "cpu"}, "cpu", "cpu"},
		"but not the parent's name":      {"aws_s3_object.x", attrs{"bucket": "logs"}, "tag", "tag"},
		"nor a name that may repeat":     {"aws_route53_zone.x", attrs{"name": "example.com"}, "tag", "tag"},
		"nor one of an unknown provider": {"acme_server.x", attrs{"name": "web"}, "tag", "tag"},
		"nor one that Terraform made up": {"aws_security_group.x", attrs{"name": "terraform-20261225154816086800000002"}, "tag", "tag"},
		"nor one made from a prefix":     {"aws_lb_target_group.x", attrs{"name": "web-a1", "name_prefix": "web-"}, "tag", "tag"},
		"an assigned name is only shown": {"aws_iam_role.x", attrs{"name": "app-1", "name_prefix": "app-", "tags": nil}, "app-1", ""},
		"so is an address's IP":          {"aws_eip.x", attrs{"public_ip": "192.0.2.7", "tags": nil}, "192.0.2.7", ""},
		"inside a dynamic value":         {"terraform_data.x", attrs{"input": attrs{"hostname": "ash"}, "tags": nil}, "ash", "ash"},
		"in any dynamic value": {
			"kubernetes_manifest.x", attrs{"manifest": attrs{"metadata": attrs{"name": "api"}}, "tags": nil}, "api", "api",
		},
		"a dynamic value that is text":  {"terraform_data.x", attrs{"input": "ash", "tags": nil}, "ash", "ash"},
		"a hidden name is only matched": {"acme_user.x", attrs{"name": "(hidden#1)", "tags": nil}, "", "(hidden#1)"},
	} {
		in := only(t, c.address, testkit.Merge(tagged, c.values))
		assert.Equal(t, c.shown, identity.Name(in, snapshot.Before), name)
		assert.Equal(t, c.chosen, identity.ChosenName(in, snapshot.Before), name)
	}
}

func TestANameThatTheConfigurationLeavesOutIsAssigned(t *testing.T) {
	p := testkit.NewPlan(t)
	p.Keep("aws_db_instance.x", attrs{"identifier": "db-7q3k", "engine": "postgres"})
	p.Refer("aws_db_instance.x", "engine")
	assert.Empty(t, identity.ChosenName(p.Analyze().Snapshot.Instances[0], snapshot.Before))
}

func TestValuesAreRanked(t *testing.T) {
	in := only(t, "aws_db_instance.x", attrs{
		"identifier": "orders", "tags": attrs{"Name": "db"}, "address": "10.0.0.4", "port": 5432, "db_subnet_group_name": "private",
		"timezone": "UTC", "instance_class": "db.t3.micro", "allocated_storage": 20, "multi_az": true,
	})
	got := map[string]identity.Rank{}
	in.Before.Leaves(func(path value.Path, v *value.Value) { got[path.String()] = identity.RankOf(in, path, v) })
	assert.Equal(t, map[string]identity.Rank{
		"identifier":           identity.UniqueName,
		"tags.Name":            identity.Tag,
		"address":              identity.OwnAddress,
		"port":                 identity.Telling,
		"db_subnet_group_name": identity.Telling,
		"timezone":             identity.AnyText,
		"instance_class":       identity.Setting,
		"allocated_storage":    identity.Setting,
		"multi_az":             identity.Setting,
	}, got)
}

func TestShortAddresses(t *testing.T) {
	for address, want := range map[string]string{
		"aws_ebs_volume.data[3]":                 "data[3]",
		"module.a.aws_ebs_volume.data":           "data",
		"module.a.module.node.aws_instance.this": "node.this",
		`module.a["x"].aws_instance.web[0]`:      `a["x"].web[0]`,
	} {
		assert.Equal(t, want, identity.Called(only(t, address, attrs{}), snapshot.Before))
	}
}

func twinsOf(a *analysis.Analysis) []string {
	return group.Map(a.Twins.Pairs, func(p identity.Pair) string { return p.Old.Address + " > " + p.New.Address })
}

func TestARetaggedDatabaseIsStillItself(t *testing.T) {
	a := testkit.Fault(t, "rekey-and-retag.json")
	assert.Equal(t, []string{`aws_db_instance.db[0] > aws_db_instance.db["orders"]`, `aws_db_instance.db[1] > aws_db_instance.db["users"]`},
		twinsOf(a))
	assert.Equal(t, []string{"tags.Name"}, a.Twins.Pairs[0].Edits)
	assert.Equal(t, findings.Rekeyed, a.Findings[0].Kind)
}

func TestTwinsByRankedEvidence(t *testing.T) {
	tag := func(name string) attrs { return attrs{"Name": name} }
	for name, c := range map[string]struct {
		typ       string
		old, next attrs
		same      bool
	}{
		"one unique name, another tag": {
			"aws_s3_bucket", attrs{"bucket": "logs", "tags": tag("a")}, attrs{"bucket": "logs", "tags": tag("b")}, true,
		},
		"one tag, another unique name": {
			"aws_s3_bucket", attrs{"bucket": "logs", "tags": tag("a")}, attrs{"bucket": "data", "tags": tag("a")}, false,
		},
		"one parent, another tag": {
			"aws_s3_object", attrs{"bucket": "logs", "tags": tag("a")}, attrs{"bucket": "logs", "tags": tag("b")}, false,
		},
		"one name in another place": {
			"aws_sqs_queue", attrs{"name": "jobs", "region": "eu-west-1"}, attrs{"name": "jobs", "region": "us-east-1"}, false,
		},
		"an assigned name is no obstacle": {
			"aws_iam_role", attrs{"name": "app-20261225154816086800000002", "name_prefix": "app-"},
			attrs{"name": testkit.Unknown, "name_prefix": "app-"}, true,
		},
	} {
		p := testkit.NewPlan(t)
		p.Delete(c.typ+".x[0]", testkit.Merge(c.old, attrs{"id": "1"}))
		p.Create(c.typ+`.x["a"]`, c.next)
		assert.Equal(t, c.same, len(twinsOf(p.Analyze())) == 1, name)
	}
}

func TestObjectsAreMatchedAcrossUploadsByIDBeforeAddress(t *testing.T) {
	upload := func(first, second string) identity.Upload {
		p := testkit.NewPlan(t)
		p.Keep("aws_instance.web[0]", attrs{"id": first})
		p.Keep("aws_instance.web[1]", attrs{"id": second})
		a := p.Analyze()
		return identity.Upload{Snapshot: a.Snapshot, Links: a.Links}
	}
	before, after := upload("i-a", "i-b"), upload("i-b", "i-c")
	m := identity.Across([2]identity.Upload{before, after}, false)
	assert.Equal(t, 1, m.ByID)
	assert.Equal(t, map[*snapshot.Instance]*snapshot.Instance{before.Snapshot.Instances[1]: after.Snapshot.Instances[0]}, m.Other[0])
}

func TestCounterpartsShareAPartOfTheirKeys(t *testing.T) {
	p := testkit.NewPlan(t)
	for _, key := range []string{"app-01", "db-01"} {
		p.Delete(testkit.At("acme_net.x", key), attrs{"name": key})
	}
	for _, key := range []string{"app-02", "cache-02", "db-02"} {
		p.Create(testkit.At("acme_net.x", key), attrs{"name": key})
	}
	siblings := p.Analyze().Snapshot.Blocks[0].Siblings()[0]
	with := func(a snapshot.Action) []*snapshot.Instance {
		return group.Where(siblings.Instances, func(in *snapshot.Instance) bool { return in.Action == a })
	}
	got := map[string]string{}
	for old, next := range identity.Counterparts(siblings, with(snapshot.Delete), with(snapshot.Create)) {
		got[old.Addr.Key.Text()] = next.Addr.Key.Text()
	}
	assert.Equal(t, map[string]string{"app-01": "app-02", "db-01": "db-02"}, got)
}
