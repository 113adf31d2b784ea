package findings_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

func TestAPlanThatLeavesSomethingOutSaysSo(t *testing.T) {
	for name, c := range map[string]struct {
		plan     []byte
		severity severity.Level
		want     []string // title, explanation, remedy, then the evidence
	}{
		"errored": {testkit.File(t, "other-inputs/errored.plan.json"), severity.Danger, []string{
			"Planning failed, so this plan shows only a part",
			"Terraform stopped on an error. The resources that failed, and all that depend on them, are missing here, and the plan cannot be applied.",
			"Fix the error that terraform plan printed, plan again, and upload the new plan.",
			"A check on terraform_data.broken failed. The input is wrong.",
		}},
		"errored in OpenTofu": {[]byte(`{"format_version":"1.2","terraform_version":"1.11.5","errored":true,"checks":[{"address":{"to_display":"a.b"},"status":"error"}]}`),
			severity.Danger, []string{
				"Planning failed, so this plan shows only a part",
				"OpenTofu stopped on an error. The resources that failed, and all that depend on them, are missing here, and the plan cannot be applied.",
				"Fix the error that tofu plan printed, plan again, and upload the new plan.",
				"A check on a.b failed.",
			}},
		"targeted": {testkit.File(t, "other-inputs/targeted.plan.json"), severity.Warning, []string{
			"This plan covers only part of the configuration",
			"It was made with -target or a like option. Changes to everything else are missing here, and the next full plan will make them.",
			"Plan without -target, and upload that plan to see the whole effect.",
		}},
		"deferred": {[]byte(`{"format_version":"1.2","complete":false,"deferred_changes":[{"resource_change":{"address":"a.b[*]"}}]}`),
			severity.Warning, []string{
				"This plan puts off 1 change",
				"a.b cannot be planned until other changes are applied. What happens to it is not in the counts, and was not checked.",
				"After applying, plan again and upload that plan too.",
			}},
		"changes cut out": {[]byte(`{"planned_values":{"root_module":{"resources":[{"address":"a.b"}]}}}`), severity.Warning, []string{
			"This file lacks the plan's list of changes",
			"It has planned values but no resource_changes, so it does not say what is created or destroyed.",
			"Upload the unedited output of terraform show -json tfplan.",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			a := testkit.Analyze(t, c.plan)
			require.True(t, a.IsIncomplete())
			f := a.Findings[0]
			got := []string{f.Title, f.Explanation.String(), f.Remedy.String()}
			for _, line := range f.Evidence {
				got = append(got, line.String())
			}
			assert.Equal(t, c.want, got)
			assert.Equal(t, c.severity, f.Severity)
		})
	}
}

func TestWhatAPlanCannotTellIsANote(t *testing.T) {
	for name, c := range map[string]struct {
		members string
		want    []string
	}{
		"complete": {`"complete":true`, nil},
		"silent on completeness": {`"errored":false`, []string{
			"This plan does not say whether it is complete",
			"Only Terraform 1.8 and later record the use of -target. If it was used, changes are missing here.",
		}},
		"failed check": {`"complete":true,"checks":[{"instances":[{"address":{"to_display":"check.a"},"status":"fail","problems":[{"message":"No."}]},{"status":"pass"}]}]`, []string{
			"1 check failed", "A check on check.a failed. No.",
		}},
		"unknown action": {`"complete":true,"resource_changes":[{"address":"a.b","change":{"actions":["teleport"]}}]`, []string{
			"1 instance has an action that Keyshift does not know", "What happens to a.b is not in the counts, and was not checked.",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			a := testkit.Analyze(t, []byte(`{"planned_values":{},`+c.members+`}`))
			var got []string
			for _, note := range a.Notes {
				got = append(got, note.Title, note.Detail.String())
			}
			assert.Equal(t, c.want, got)
			assert.Empty(t, a.Findings)
		})
	}
}

func TestOnlyTargetingMakesARealPlanIncomplete(t *testing.T) {
	for _, program := range []string{"terraform", "tofu"} {
		t.Run(program, func(t *testing.T) {
			w := testkit.NewWorkspace(t, program)
			w.Write("main.tf", `resource "terraform_data" "a" { count = 2 }`)
			w.Apply()
			for _, option := range []string{"-refresh=true", "-refresh-only", "-destroy", "-replace=terraform_data.a[0]"} {
				assert.False(t, testkit.Analyze(t, w.Plan(option)).IsIncomplete(), option)
			}
			targeted := testkit.Analyze(t, w.Plan("-target=terraform_data.a[0]"))
			assert.Equal(t, program == "terraform", targeted.IsIncomplete())
			assert.Equal(t, program == "tofu", targeted.Snapshot.Complete == nil)
		})
	}
}
