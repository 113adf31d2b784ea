package folder_test

import (
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/keyshift/keyshift/internal/input/folder"
	"github.com/keyshift/keyshift/internal/input/ingest"
	"github.com/keyshift/keyshift/internal/model/leftout"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

// survey returns "read" or the cause for each file that is not passed over.
func survey(t *testing.T, files testkit.Files) map[string]leftout.Cause {
	var s folder.Survey
	got := map[string]leftout.Cause{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		content := files[name]
		if !folder.IsCandidate(name, func() []byte { return []byte(content[:min(len(content), folder.Candidates.HeadSize)]) }) {
			continue
		}
		snap, _, err := ingest.Read(strings.NewReader(content), ingest.DefaultLimit)
		if err != nil {
			require.NoError(t, s.Refused(name, err))
		} else if s.Read(name, folder.ContentOf(snap)) {
			got[name] = read
		}
	}
	for _, f := range s.LeftOut() {
		assert.True(t, f.Cause.IsKnown(), f.Cause)
		got[f.Name] = f.Cause
	}
	return got
}

const (
	read       leftout.Cause = "read"
	passedOver leftout.Cause = ""
)

func recorded(t *testing.T, name string) string { return string(testkit.File(t, name)) }

func utf16(t *testing.T, text string, mark unicode.BOMPolicy) string {
	encoded, err := unicode.UTF16(unicode.LittleEndian, mark).NewEncoder().String(text)
	require.NoError(t, err)
	return encoded
}

func TestWhatAFileIs(t *testing.T) {
	plan, saved := recorded(t, "list-removal/append.plan.json"), recorded(t, "other-inputs/binary.tfplan")
	const failure = "╷\n│ Error: Failed to read the given file as a state or plan file\n╵\n"
	for _, c := range []struct {
		name, content string
		want          leftout.Cause
	}{
		{"prod.json", "\ufeff" + plan, read},
		{"PROD.JSON", utf16(t, plan, unicode.UseBOM), read},
		{"tfplan.out", utf16(t, plan, unicode.UseBOM), read},
		{"any name", "\ufeff" + plan, read},
		{"terraform.tfstate", recorded(t, "secrets/before.tfstate"), read},

		{"tfplan.out", saved, leftout.SavedPlan},
		{"any name", saved, leftout.SavedPlan},
		{"plan.txt", recorded(t, "other-inputs/human-output.txt"), leftout.PlanText},
		{"prod.json", recorded(t, "other-inputs/event-stream.jsonl"), leftout.EventStream},
		{"tfplan", `{"meta": {}, "encrypted_data": "AAAA"}`, leftout.Encrypted},
		{"prod.json", "", leftout.Empty},
		{"tfplan", "", leftout.Empty},
		{"plan.json", `{"format_version":"1.0"}`, leftout.EmptyState},
		{"prod.json", failure, leftout.NotJSON},
		{"prod.json", utf16(t, failure, unicode.UseBOM), leftout.NotJSON},
		{"prod.json", "[command]/bin/terraform show -json\n" + failure, leftout.NotJSON},
		{"prod.json", "Error: Invalid value\n  on main.tf line 2:\n  name = \"a\"\n", leftout.NotJSON},
		{"prod.json", `Error: the registry said {"version": "1"}`, leftout.NotJSON},
		{".plans/prod.json", "", leftout.Empty},
		{"plan.json", `{"error": "access denied"}`, leftout.OtherJSON},
		{"prod.json", plan[:len(plan)/2], leftout.Truncated},
		{"prod.json", plan[:50], leftout.Truncated},
		{"prod.json", plan + plan, leftout.Several},
		{"prod.json", `{"format_version":"2.0","planned_values":{}}`, leftout.Unsupported},
		{"prod.json", utf16(t, plan, unicode.IgnoreBOM), leftout.Malformed},

		{".vscode/settings.json", "{\n  // A comment\n  \"a\": 1,\n}", passedOver},
		{".vscode/settings.json", "", passedOver},
		{"tsconfig.json", "/* A comment */\n{\"version\": 1}", passedOver},
		{"launch.json", "// A comment\n{\"a\": 1}", passedOver},
		{"package.json", "\ufeff" + `{"name": "x"}`, passedOver},
		{"package.json", utf16(t, `["x"]`, unicode.UseBOM), passedOver},
		{"policy.json", `{"Statement": ${statements}}`, passedOver},
		{"policy.json", "${jsonencode({\n  Version = \"2012\"\n})}", passedOver},
		{"tasks.json", `[{"cpu": ${cpu}}]`, passedOver},
		{"tasks.json", "[\n%{ for a in b }\n${a}\n%{ endfor }\n]", passedOver},
		{"values.json", "{{ toJson .Values }}", passedOver},
		{"ports.json", "[80, 443]", passedOver},
		{"arm.json", `{"variables": {}, "resources": [{"type": "Microsoft.Web/sites", "name": "[x]"}]}`, passedOver},
		{"schemas.json", `{"format_version": "1.0", "provider_schemas": {}}`, passedOver},
		{"backup-plan.json", `{"Rules": []}`, passedOver},
		{"terraform.tfstate", "", passedOver},
		{"state.json", "\n", passedOver},
		{"terraform.tfstate", `{"version": 4, "serial": 1, "lineage": "x", "outputs": {}, "resources": []}`, passedOver},
		{"plan.txt", "Monday: move the database", passedOver},
		{"lambda.zip", string(testkit.Files{"main.py": ""}.ZIP(t)), passedOver},
		{"._tfplan", "\x00\x05\x16\x07", passedOver},
		{"plan.json.bak", plan, passedOver},
		{"a/.terraform/modules/m/plan.json", plan, passedOver},
		{"prod.tfvars.json", "Error", passedOver},
	} {
		assert.Equal(t, c.want, survey(t, testkit.Files{c.name: c.content})[c.name], "%s: %.60q", c.name, c.content)
	}
}

func TestASavedPlanIsReadOnlyThroughItsOwnJSON(t *testing.T) {
	plan, saved := recorded(t, "list-removal/append.plan.json"), recorded(t, "other-inputs/binary.tfplan")
	for _, c := range []struct {
		saved, json string
		want        leftout.Cause
	}{
		{"tfplan", "plan.json", passedOver},
		{"a/tfplan.out", "a/prod.json", passedOver},
		{"prod.tfplan", "prod.plan.json", passedOver},
		{"tfplan-prod", "prod-plan.json", passedOver},
		{"a/tfplan", "b/plan.json", leftout.SavedPlan},
		{"prod.tfplan", "prod-eu.json", leftout.SavedPlan},
		{"plan.prod.out", "plan.dev.json", leftout.SavedPlan},
	} {
		assert.Equal(t, c.want, survey(t, testkit.Files{c.saved: saved, c.json: plan})[c.saved], c)
	}
	state := recorded(t, "list-removal/before.state.json")
	assert.Equal(t, leftout.SavedPlan, survey(t, testkit.Files{"tfplan": saved, "plan.json": state})["tfplan"])
	assert.Equal(t, leftout.NotJSON, survey(t, testkit.Files{"plan.json": "Error", "dev.json": plan})["plan.json"])
}

func TestALimitOrAFailingDiskEndsTheSearch(t *testing.T) {
	for _, err := range []error{ingest.TooLarge(1), fs.ErrPermission} {
		assert.Equal(t, err, new(folder.Survey).Refused("package.json", err))
	}
}
