package links_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

type attrs = testkit.Attrs

var (
	at      = testkit.At
	unknown = testkit.Unknown
)

// linksOf spells the links that an instance's values make after the plan.
func linksOf(t *testing.T, a *analysis.Analysis, address string) []string {
	t.Helper()
	in := a.Snapshot.Instance(address)
	require.NotNil(t, in, address)
	var out []string
	for _, l := range a.Links.From(in, snapshot.After) {
		out = append(out, fmt.Sprintf("%s %s %s", l.Attribute(), l.Basis(), l.Target()))
	}
	return out
}

func TestRawAndShownStatesGiveTheSameLinks(t *testing.T) {
	all := func(t *testing.T, name string) (out []string) {
		a := testkit.Case(t, name)
		for _, in := range a.Snapshot.Instances {
			for _, l := range a.Links.All(in, snapshot.Before) {
				out = append(out, fmt.Sprintln(in.ID(), l.Attribute(), l.Basis(), l.Target()))
			}
		}
		return out
	}
	paths, err := filepath.Glob(testkit.Path("*/before.tfstate"))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		name := filepath.Base(filepath.Dir(path))
		t.Run(name, func(t *testing.T) { assert.Equal(t, all(t, name+"/before.state.json"), all(t, name+"/before.tfstate")) })
	}
}

func TestMatchingValues(t *testing.T) {
	const (
		azure  = "/subscriptions/1/resourceGroups/Main/providers/Microsoft.Compute/disks/a"
		google = "projects/p/zones/z/disks/a"
		arn    = "arn:aws:sqs:us-west-2:123456789012:jobs"
	)
	for name, c := range map[string]struct {
		target    attrs
		attribute string
		value     any
		refers    bool
		linked    bool
	}{
		"id":  {attrs{"id": "vol-0a1b2c3d"}, "source", "vol-0a1b2c3d", false, true},
		"ARN": {attrs{"id": "jobs", "arn": arn}, "source", arn, false, true},
		"Azure id in another case": {
			attrs{"id": azure}, "source", "/subscriptions/1/resourcegroups/MAIN/providers/Microsoft.Compute/disks/a", false, true,
		},
		"self link of a beta API":    {attrs{"id": google}, "source", "https://www.googleapis.com/compute/beta/" + google, false, true},
		"name with a reference":      {attrs{"id": "x", "name": "logs"}, "source", "logs", true, true},
		"number with a reference":    {attrs{"id": "4711"}, "source", 4711, true, true},
		"name alone":                 {attrs{"id": "x", "name": "logs"}, "source", "logs", false, false},
		"name in another case":       {attrs{"id": "x", "name": "logs"}, "source", "Logs", true, false},
		"size that equals an id":     {attrs{"id": "100"}, "size", 100, false, false},
		"default":                    {attrs{"id": "default", "name": "default"}, "thing_id", "default", false, false},
		"region that is also a name": {attrs{"id": "us-west-2", "name": "us-west-2"}, "region", "us-west-2", true, false},
		"zone that both are in":      {attrs{"id": "x", "zone": "fsn1"}, "placement", "fsn1", true, false},
	} {
		t.Run(name, func(t *testing.T) {
			p := testkit.NewPlan(t)
			p.Keep("acme_thing.target", c.target)
			p.Keep("acme_user.source", attrs{"id": "u", c.attribute: c.value})
			if c.refers {
				p.Refer("acme_user.source", c.attribute, "acme_thing.target")
			}
			var want []string
			if c.linked {
				want = []string{c.attribute + " known acme_thing.target"}
			}
			assert.Equal(t, want, linksOf(t, p.Analyze(), "acme_user.source"))
		})
	}
}

func TestANameIsLookedUpInItsOwnModuleInstance(t *testing.T) {
	const modules = 885
	p := testkit.NewPlan(t)
	for i := range modules {
		p.Keep(at("module.m", i)+".acme_disk.this", attrs{"id": fmt.Sprint(i), "name": "data"})
		p.Keep(at("module.m", i)+".acme_user.this", attrs{"disk": "data"})
	}
	p.Refer("module.m.acme_user.this", "disk", "acme_disk.this.name", "acme_disk.this")
	a := p.Analyze()
	for i := range modules {
		require.Equal(t, []string{"disk known " + at("module.m", i) + ".acme_disk.this"}, linksOf(t, a, at("module.m", i)+".acme_user.this"))
	}
}
