package compare_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/compare"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

// stateWithOutput returns a state whose only output, o, has a value in JSON.
func stateWithOutput(t *testing.T, value string) *analysis.Analysis {
	return testkit.Analyze(t, fmt.Appendf(nil, `{"version": 4, "serial": 1, "resources": [], "outputs": {"o": {"value": %s}}}`, value))
}

// planWith returns a plan that creates one object, and has some more members.
func planWith(t *testing.T, members string) *analysis.Analysis {
	return testkit.Analyze(t, fmt.Appendf(nil, `{"format_version": "1.2", "terraform_version": "1.9.0", "planned_values": {},
		"resource_changes": [{"address": "terraform_data.a", "mode": "managed", "type": "terraform_data", "name": "a",
			"change": {"actions": ["create"], "after": {}}}], %s}`, members))
}

func TestAnOutputIsComparedAsItIs(t *testing.T) {
	for _, pair := range [][2]string{
		{`1`, `"1"`}, {`""`, `[]`}, {`{"a": 0}`, `{"a": null}`}, {`["a", "b"]`, `["b", "a"]`}, {`"{\"a\":1}"`, `"{ \"a\": 1 }"`},
		{`"(hidden#1)"`, `""`}, {`"a/(hidden#1)"`, `"b/(hidden#1)"`}, {`"a/(hidden#1)"`, `"b/plain"`},
	} {
		assert.Equal(t, "1 output differs.", compare.Of(stateWithOutput(t, pair[0]), stateWithOutput(t, pair[1])).Verdict, "%v", pair)
	}
}

func TestAHiddenOutputIsNeitherTheSameNorDifferent(t *testing.T) {
	for _, pair := range [][2]string{
		{`"(hidden#1)"`, `"(hidden#1)"`}, {`"(hidden#1)"`, `"(hidden#2)"`}, {`"(hidden#1)"`, `"plain"`}, {`"(hidden#1)"`, `{"a": 1}`},
		{`["(hidden#1)"]`, `["(hidden#2)"]`}, {`"a/(hidden#1)/b/(hidden#2)"`, `"a/one/b/two"`}, {`{"(hidden#1)": 1}`, `{"(hidden#2)": 1}`},
		{`{"(hidden#1)": 1}`, `{"plain": 1}`},
	} {
		for _, first := range []int{0, 1} {
			r := compare.Of(stateWithOutput(t, pair[first]), stateWithOutput(t, pair[1-first]))
			assert.Empty(t, r.Outputs, "%v", pair)
			assert.Equal(t, []compare.UncomparedOutput{{Name: "o", Doubt: compare.IsHidden}}, r.UncomparedOutputs, "%v", pair)
			assert.Equal(t, "No difference, as far as can be seen: 1 hidden value cannot be compared.", r.Verdict, "%v", pair)
		}
	}
}

func TestAChangedOutputShowsNothingThatOneSideHides(t *testing.T) {
	r := compare.Of(stateWithOutput(t, `{"port": 80, "word": "(hidden#1)"}`), stateWithOutput(t, `{"port": 443, "word": "plain"}`))
	require.Len(t, r.Outputs, 1)
	require.Len(t, r.Outputs[0].Parts, 1)
	assert.Equal(t, "o.port", r.Outputs[0].Parts[0].Path)
	assert.Equal(t, compare.IsHidden, r.Outputs[0].Doubt)
}

func TestAVersion3OutputHasNoType(t *testing.T) {
	old := testkit.Analyze(t, []byte(`{"version": 3, "terraform_version": "0.11.14", "serial": 1,
		"modules": [{"path": ["root"], "outputs": {"o": {"type": "string", "value": "3"}}, "resources": {}}]}`))
	assert.Equal(t, "No difference.", compare.Of(old, stateWithOutput(t, "3")).Verdict)
	assert.Equal(t, "1 output differs.", compare.Of(old, stateWithOutput(t, "4")).Verdict)
}

func TestAnIncompletePlanRemovesNoOutputByLeavingItOut(t *testing.T) {
	whole := planWith(t, `"output_changes": {"o": {"actions": ["create"], "after": 1}}`)
	assert.Equal(t, "1 output differs.", compare.Of(whole, planWith(t, `"errored": false`)).Verdict)
	r := compare.Of(whole, planWith(t, `"errored": true`))
	assert.Empty(t, r.Outputs)
	assert.Equal(t, []compare.UncomparedOutput{{Name: "o", Doubt: compare.IsUnplanned, ChangedByPlan: [2]bool{true}}}, r.UncomparedOutputs)
}

func TestAnApplyThatGaveAnotherOutput(t *testing.T) {
	applied := testkit.Analyze(t, []byte(`{"version": 4, "serial": 1, "outputs": {"o": {"value": 2}},
		"resources": [{"mode": "managed", "type": "terraform_data", "name": "a", "instances": [{"attributes": {}}]}]}`))
	r := compare.Of(planWith(t, `"output_changes": {"o": {"actions": ["create"], "after": 1},
		"null_in_the_end": {"actions": ["create"], "after_unknown": true}}`), applied)
	assert.Equal(t, "The apply differed from the plan in 1 output.", r.Verdict)
	assert.Equal(t, severity.Warning, r.Severity)
}
