package eval_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/engine/eval"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/schema"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

func TestTheSourcesOfEveryRecordedFileAgreeWithIt(t *testing.T) {
	checked := 0
	for _, path := range testkit.Recorded(t) {
		name := filepath.Base(filepath.Dir(path)) + "/" + filepath.Base(path)
		if strings.HasPrefix(name, "other-inputs/") || strings.HasSuffix(name, ".applied.json") {
			continue
		}
		a := testkit.CaseWithSources(t, name)
		if !strings.HasPrefix(name, "targeted-destroy-then-shrink/before") { // One node was destroyed behind the configuration's back.
			assert.Empty(t, a.Sources.Differences, name)
		}
		assert.Empty(t, a.Sources.TooCostly, name)
		assert.Empty(t, a.Snapshot.Sources.Problems, name)
		assert.Positive(t, a.Sources.Checked, name)
		checked += a.Sources.Checked
		if saved, err := os.ReadFile(strings.TrimSuffix(path, "plan.json") + "tfplan"); err == nil {
			assert.Equal(t, a.Sources.Checked, testkit.AnalyzeWith(t, testkit.File(t, name), saved).Sources.Checked, "%s with its saved plan", name)
		}
	}
	t.Log(checked, "checks")
}

func evaluatedLinks(a *analysis.Analysis) []*links.Link {
	var all []*links.Link
	for _, in := range a.Snapshot.Instances {
		all = append(all, group.Where(a.Links.From(in, snapshot.After), func(l *links.Link) bool { return l.Basis() == links.FromSources })...)
	}
	return all
}

// assertLinksCameTrue holds each evaluated link against the values after the apply. In a set, any position will do.
func assertLinksCameTrue(t *testing.T, a *analysis.Analysis, applied *snapshot.Snapshot) {
	t.Helper()
	for _, l := range evaluatedLinks(a) {
		from := applied.Instance(l.From.Address)
		want := l.Held(applied.Instance(l.To.Address).After).Text()
		require.NotEmpty(t, want)
		got := []string{from.After.At(l.Path).Text()}
		for depth := range l.Path {
			if around := l.Path[:depth]; from.Schema().At(around).Has(schema.Set) {
				from.After.At(around).Leaves(func(_ value.Path, v *value.Value) { got = append(got, v.Text()) })
			}
		}
		assert.Contains(t, group.Map(got, catalog.NormalizeID), catalog.NormalizeID(want),
			"%s.%s -> %s", l.From.Address, l.Attribute(), l.To.Address)
	}
}

func TestEveryEvaluatedLinkEqualsTheAppliedState(t *testing.T) {
	paths, err := filepath.Glob(testkit.Path("*/change.applied.json"))
	require.NoError(t, err)
	total := 0
	for _, path := range paths {
		name := filepath.Base(filepath.Dir(path))
		a := testkit.CaseWithSources(t, name+"/change.plan.json")
		assertLinksCameTrue(t, a, testkit.Case(t, name+"/change.applied.json").Snapshot)
		total += len(evaluatedLinks(a))
		for _, attachment := range a.Attachments[snapshot.After] {
			for _, l := range []*links.Link{attachment.Host.Link, attachment.Object.Link} {
				assert.True(t, l == nil || l.Confidence >= links.Matched, "%s: %s is left open", name, attachment.Via.Address)
			}
		}
	}
	assert.Greater(t, total, 100)
	t.Log(total, "links in", len(paths), "cases")
}

func TestSourcesOfAnotherCommitAreNeverBelieved(t *testing.T) {
	const (
		wraparound = "volumes-wraparound/change.plan.json"
		firstTime  = "nic-offset-wraps/change.plan.json"
		pick       = "element(aws_instance.storage[*].id, count.index)"
	)
	for name, c := range map[string]struct {
		plan, file, old, replacement string
		kind                         eval.DifferenceKind
		distrusted                   string // the links of this attribute
	}{
		"another offset": {
			wraparound, "data.tf", pick, "element(aws_instance.storage[*].id, count.index + 1)", eval.OtherTarget, "data.instance_id",
		},
		"the old modulus": {
			wraparound, "data.tf", pick, "element(aws_instance.storage[*].id, count.index % 3)", eval.OtherTarget, "data.instance_id",
		},
		"another resource": {
			wraparound, "data.tf", pick, "element(aws_instance.query[*].id, count.index)", eval.OtherReferences, "data.instance_id",
		},
		"another count": {wraparound, "storage.tf", "var.storage_nodes\n", "var.storage_nodes + 1\n", eval.OtherKeys, "data.instance_id"},
		"a local that is read by a known value too": {
			firstTime, "main.tf", "offset = 1", "offset = 2", eval.OtherValue, "vm.primary_network_interface",
		},
		"a resource more": {
			firstTime, "main.tf", "locals {", "resource \"aws_eip\" \"new\" {}\nlocals {", eval.NotInPlan, "vm.primary_network_interface",
		},
		"a resource fewer": {firstTime, "main.tf", `"aws_vpc" "main"`, `"aws_vpc" "other"`, eval.NotInPlan, "vm.primary_network_interface"},
	} {
		t.Run(name, func(t *testing.T) {
			points := func(a *analysis.Analysis) bool {
				return slices.ContainsFunc(evaluatedLinks(a), func(l *links.Link) bool { return l.From.Addr.Name+"."+l.Path[0].Name == c.distrusted })
			}
			require.True(t, points(testkit.CaseWithSources(t, c.plan)))
			a := testkit.AnalyzeWith(t, testkit.File(t, c.plan), testkit.SourcesOf(t, c.plan).Replace(t, c.file, c.old, c.replacement).ZIP(t))
			require.NotEmpty(t, a.Sources.Differences)
			assert.Equal(t, c.kind, a.Sources.Differences[0].Kind)
			assert.False(t, points(a))
			for i, f := range testkit.Case(t, c.plan).Findings {
				assert.Equal(t, f.Title, a.Findings[i].Title)
			}
		})
	}
}
