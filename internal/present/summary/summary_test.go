package summary_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/present"
	"github.com/keyshift/keyshift/internal/present/changes"
	"github.com/keyshift/keyshift/internal/present/render"
	"github.com/keyshift/keyshift/internal/present/summary"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

type attrs = testkit.Attrs

func linesOf(a *analysis.Analysis) (all []string) {
	for _, section := range summary.Of(a).Sections {
		for _, l := range section.Lines {
			all = append(all,
				strings.Join(strings.Fields(fmt.Sprint(l.Tag, ": ", l.Subject, " | ", strings.Join(group.Map(l.Texts, words.Text.String), " "))), " "))
		}
	}
	return all
}

func TestAnOrdinaryDayHasItsFourFacts(t *testing.T) {
	a := testkit.Case(t, "ordinary-day/day.plan.json")
	s := summary.Of(a)
	assert.Equal(t, "The database orders is rebuilt empty, and two changes widen access", s.Headline)
	assert.Equal(t, summary.Item{Level: severity.Danger, Title: "The database orders is rebuilt empty"}, s.Worst)
	assert.Equal(t, []string{
		"Loses data: orders | storage_encrypted false → true forces replacement. It is destroyed first. Its data is lost, and no final snapshot is taken.",
		"Wider: app | Allow iam:PassRole and s3:* (instead of s3:GetObject) on * (instead of arn:aws:s3:::acme-assets/*)",
		"Wider: bastion | ingress tcp 22 from 10.0.0.0/8 → 0.0.0.0/0",
		"Tags only: | tags.CostCentre cc-100 → cc-200 on 30 resources: 10 log groups, 10 repositories and 10 topics",
	}, linesOf(a)[:4])

	comment := render.Markdown(render.Entry{
		URL: "https://keyshift.example/u/1", Analysis: testkit.CaseWithSources(t, "ordinary-day/day.plan.json"),
	})
	assert.Less(t, strings.Count(comment, "\n"), 25)
	for _, fact := range []string{"storage_encrypted", "0.0.0.0/0", "iam:PassRole", "tags.CostCentre"} {
		assert.Contains(t, comment, fact)
		assert.Contains(t, render.Text(a), fact)
	}
}

func TestWhatIsRebuiltHasItsRootCause(t *testing.T) {
	for name, want := range map[string]string{
		"deferred-data-source/change": "Loses data: red-data and teal-data | availability_zone forces replacement only because it is not known yet: it comes from " +
			"module.storage.data.aws_instance.host, whose read is put off until apply since it depends on aws_vpc.main, which changes. " +
			"Each is destroyed first. Their data is lost. With them: 2 volume attachments are rebuilt.",
		"replace-triggered-by/change": "Rebuilt: export-live, notify-live and resize-live | A trigger forces replacement: something in replace_triggered_by changes. " +
			"Of what it depends on, terraform_data.function changes. Each is destroyed first.",
		"taint-then-shrink/change": "Rebuilt: worker-02 and worker-04 | Each is tainted. Each is destroyed first.",
		"every-action/change":      "Rebuilt: swapped | triggers_replace 1 → 2 forces replacement. The new one is created first.",
		"silent-shift/new-image": "Rebuilt: db-billing, db-catalog, db-orders, db-search and db-users | ami ami-0a1b2c3d4e5f60718 → ami-0f9e8d7c6b5a40312 forces replacement. " +
			"Each is destroyed first. With them: 5 volume attachments are rebuilt.",
	} {
		assert.Contains(t, linesOf(testkit.Case(t, name+".plan.json")), want)
	}
}

func TestOneReplacedSubnetIsOneStory(t *testing.T) {
	p := testkit.NewPlan(t)
	p.Replace("aws_subnet.app", attrs{"id": "subnet-0a1b2c3d", "cidr_block": "10.0.0.0/24"},
		attrs{"cidr_block": "10.0.1.0/24"}).Forcing = []string{"cidr_block"}
	for i := range 20 {
		id := fmt.Sprintf("i-0a1b2c%02d", i)
		p.Replace(fmt.Sprint("aws_instance.n", i), attrs{"id": id, "subnet_id": "subnet-0a1b2c3d"},
			attrs{"subnet_id": testkit.Unknown}).Forcing = []string{"subnet_id"}
		p.Update(fmt.Sprint("aws_eip.ip", i), attrs{"instance": id}, attrs{"instance": testkit.Unknown})
	}
	// This one would be rebuilt in any case.
	own := p.Replace("aws_instance.other", attrs{"ami": "a", "subnet_id": "subnet-0a1b2c3d"}, attrs{"ami": "b", "subnet_id": testkit.Unknown})
	own.Forcing = []string{"ami", "subnet_id"}
	assert.Equal(t, []string{
		"Rebuilt: app | cidr_block 10.0.0.0/24 → 10.0.1.0/24 forces replacement. It is destroyed first. " +
			"With it: 20 addresses are updated (ip0, ip1, ip2, ip3, ip4, ip5, ip6, ip7 and 12 more). 20 nodes are rebuilt (n0, n1, n2, n3, n4, n5, n6, n7 and 12 more).",
		"Rebuilt: other | ami a → b forces replacement. It is destroyed first.",
	}, linesOf(p.Analyze()))
}

func TestAnExceptionDoesNotHideBehindTheRule(t *testing.T) {
	assert.Contains(t, linesOf(testkit.Fault(t, "folded-rows-2/plan.json")), "Updated: fleet[33] | input.cidr 10.0.0.0/16 → 0.0.0.0/0")
}

func TestProviderActionsAreNamed(t *testing.T) {
	content, err := os.ReadFile(testkit.FaultPath("provider-action.json"))
	require.NoError(t, err)
	const deferred = `"deferred_action_invocations": [{"reason": "unknown", "action_invocation": {"address": "action.aws_lambda_invoke.later"}}], "complete"`
	a := testkit.Analyze(t, []byte(strings.Replace(string(content), `"complete"`, deferred, 1)))
	assert.Equal(t, "This plan runs 1 action", summary.Of(a).Headline)
	for _, text := range []string{render.Text(a), render.Markdown(render.Entry{Analysis: a}), a.Notes[0].Detail.String()} {
		assert.Contains(t, text, "action.aws_ec2_stop_instance.db")
		assert.Contains(t, text, "action.aws_lambda_invoke.later")
	}
}

func TestRecordedChangesAreCountedOnce(t *testing.T) { checkCounts(t, testkit.Recorded(t)) }

func TestTheChangesOfTheCorpusAreCountedOnce(t *testing.T) { checkCounts(t, testkit.Corpus(t)) }

// checkCounts holds that the sections count every change once, that all destroyed is in the first, and that each line's link shows its instances.
func checkCounts(t *testing.T, paths []string) {
	for _, path := range paths {
		content, err := os.ReadFile(path)
		require.NoError(t, err)
		a := testkit.Analyze(t, content)
		layouts, counted, destroyed := present.LayOut(a), 0, 0
		assert.NotEmpty(t, layouts.Summary().Headline)
		assert.Equal(t, summary.WorstOf(a), layouts.Summary().Worst)
		for _, section := range layouts.Summary().Sections {
			counted += section.Count()
			for _, l := range group.Where(section.Lines, func(l *summary.Line) bool { return l.Elsewhere == "" }) {
				assert.Equal(t, len(l.Instances), layouts.Changes().Page(changes.Filter{Line: l.Key}, 1).Instances,
					"%s: %s", filepath.Base(path), l.Key)
				if section.Key == summary.Losses {
					destroyed += len(l.Destroyed())
				}
			}
		}
		assert.Len(t, group.Where(a.Snapshot.Instances, (*snapshot.Instance).Changes), counted, path)
		assert.Equal(t, a.Summary.Destroy, destroyed, path)
	}
}
