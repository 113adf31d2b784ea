package document_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/input"
	"github.com/keyshift/keyshift/internal/input/document"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

func written(t testing.TB, a *analysis.Analysis) []byte {
	t.Helper()
	var out bytes.Buffer
	require.NoError(t, document.Write(&out, a.Snapshot))
	return out.Bytes()
}

func reportOf(t testing.TB, a *analysis.Analysis) string {
	t.Helper()
	report, err := json.Marshal(a.Report(""))
	require.NoError(t, err)
	return string(report)
}

func linksOf(a *analysis.Analysis) (lines []string) {
	for _, in := range a.Snapshot.Instances {
		for _, side := range snapshot.Sides {
			for _, l := range a.Links.All(in, side) {
				lines = append(lines, fmt.Sprintln(in.ID(), side, l.Attribute(), l.Basis(), l.Target(), l.Why))
			}
		}
	}
	return lines
}

// requireRoundTrip checks that nothing is lost or gained by storing an analysis.
func requireRoundTrip(t testing.TB, first *analysis.Analysis) {
	t.Helper()
	stored := written(t, first)
	second := testkit.Analyze(t, stored)
	require.Equal(t, string(stored), string(written(t, second)))
	require.Equal(t, reportOf(t, first), reportOf(t, second))
	require.Equal(t, linksOf(first), linksOf(second))
}

func eachFile(t *testing.T, check func(t *testing.T, content []byte)) {
	for name, list := range map[string]func(testing.TB) []string{"recorded": testkit.Recorded, "corpus": testkit.Corpus} {
		t.Run(name, func(t *testing.T) {
			for _, path := range list(t) {
				t.Run(filepath.Base(filepath.Dir(path))+"/"+filepath.Base(path), func(t *testing.T) {
					content, err := os.ReadFile(path)
					require.NoError(t, err)
					check(t, content)
				})
			}
		})
	}
}

func TestEveryFileSurvivesStorage(t *testing.T) {
	eachFile(t, func(t *testing.T, content []byte) { requireRoundTrip(t, testkit.Analyze(t, content)) })
}

func TestADocumentHoldsOnlyWhatIsUsed(t *testing.T) {
	a := testkit.Analyze(t, []byte(`{"format_version":"1.2","terraform_version":"1.9.0","timestamp":"now","variables":{"v":{"value":"x"}},
		"resource_changes":[{"address":"a.b","change":{"actions":["create"],"after":{"n":1.10},"after_unknown":{"id":true},"generated_config":"x","after_identity":{"i":"x"}}}],
		"configuration":{"provider_config":{"a":{"expressions":{"region":{"constant_value":"x"}}}},
			"root_module":{"resources":[{"address":"a.b","expressions":{"n":{"constant_value":1.10},"m":{"references":["var.v"]}}}]}},
		"complete":true,"errored":false}`))
	assert.JSONEq(t, `{"format_version":"1.2","terraform_version":"1.9.0","keyshift":{},
		"resource_changes":[{"address":"a.b","mode":"managed","type":"a","name":"b","change":{"actions":["create"],"before":null,"after":{"n":1.10},"after_unknown":{"id":true}}}],
		"resource_drift":[],"deferred_changes":[],"output_changes":{},"action_invocations":[],"checks":[],"complete":true,
		"prior_state":{"format_version":"1.0","values":{"root_module":{"resources":[],"child_modules":[]}}},
		"configuration":{"root_module":{"resources":[{"address":"a.b","expressions":{"m":{"references":["var.v"]},"n":{}}}],"module_calls":{},"outputs":{},"variables":{}}}}`,
		string(written(t, a)))
}

func TestWhateverDepthIsAcceptedCanBeReadAgain(t *testing.T) {
	nested := func(n int) string { return strings.Repeat("[", n) + strings.Repeat("]", n) }
	modules := func(n int) string { return strings.TrimSuffix(strings.Repeat("module.m.", n), ".") }
	const state = `{"version":4,"serial":1,"resources":[{"module":%q,"type":"a","name":"b","instances":[{"attributes":{"x":%s}}]}]}`
	for name, c := range map[string]struct {
		make    func(n int) string
		deepest int
	}{
		"value in the root":  {func(n int) string { return fmt.Sprintf(state, "", nested(n)) }, 506},
		"value in a module":  {func(n int) string { return fmt.Sprintf(state, modules(3), nested(n)) }, 500},
		"modules of a state": {func(n int) string { return fmt.Sprintf(state, modules(n), "1") }, 253},
		"output":             {func(n int) string { return `{"version":4,"serial":1,"outputs":{"o":{"value":` + nested(n) + `}}}` }, 508},
		"modules of a plan": {func(n int) string {
			return `{"resource_changes":[{"address":"` + modules(n) + `.a.b","change":{"actions":["create"]}}]}`
		}, 252},
	} {
		t.Run(name, func(t *testing.T) {
			requireRoundTrip(t, testkit.Analyze(t, []byte(c.make(c.deepest))))
			_, err := input.Read(strings.NewReader(c.make(c.deepest+1)), 1<<20)
			assert.EqualError(t, err,
				"The file nests more than 512 levels deep, which is the limit. Upload the unedited output of `terraform show -json`.")
		})
	}
}

func TestInvalidUTF8IsReplaced(t *testing.T) {
	// The two keys become the same one.
	after := value.NewObject(map[string]*value.Value{"k\xfe": value.NewString("v\xff"), "k\xff": value.True})
	s := &snapshot.Snapshot{Kind: snapshot.State, Outputs: []*snapshot.Output{{Name: "o\xff", After: after}}}
	var out bytes.Buffer
	require.NoError(t, document.Write(&out, s))
	assert.Contains(t, out.String(), "{\"o\uFFFD\":{\"value\":{\"k\uFFFD\":\"v\uFFFD\",\"k\uFFFD\":true}}}")
}

var errFull = errors.New("full")

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestAFailedWriteIsReported(t *testing.T) {
	assert.ErrorIs(t, document.Write(fullDisk{}, testkit.Case(t, "secrets/change.plan.json").Snapshot), errFull)
}
