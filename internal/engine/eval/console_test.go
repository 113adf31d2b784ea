package eval_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/eval"
	"github.com/keyshift/keyshift/internal/engine/eval/functions"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

const emptyState = `{"version":4,"terraform_version":"1.11.5","resources":[]}`

func expressions(t *testing.T) []string {
	text, err := os.ReadFile("testdata/expressions.txt")
	require.NoError(t, err)
	return group.Where(strings.Split(string(text), "\n"), func(line string) bool { return line != "" && !strings.HasPrefix(line, "#") })
}

// askConsole returns what tofu console makes of some expressions in testdata/console: each in a list, or "error".
func askConsole(t *testing.T, all []string) []*value.Value {
	w := testkit.NewWorkspace(t, "tofu")
	w.Lay("testdata/console")
	w.Run("get")
	var answers []*value.Value
	for some := range slices.Chunk(all, 300) { // The console takes lines of at most 64 kB.
		console := exec.CommandContext(t.Context(), w.Program, "console", "-no-color")
		console.Dir, console.Env, console.Stderr = w.Dir, w.Env, t.Output()
		console.Stdin = strings.NewReader("base64encode(jsonencode([" + strings.Join(group.Map(some, caught), ", ") + "]))\n")
		printed, err := console.Output()
		require.NoError(t, err)
		decoded, err := base64.StdEncoding.DecodeString(string(bytes.Trim(printed, "\"\n")))
		require.NoError(t, err)
		answers = append(answers, value.ParseEmbedded(string(decoded)).Items()...)
	}
	require.Len(t, answers, len(all))
	return answers
}

func caught(expression string) string { return fmt.Sprintf(`try([%s], "error")`, expression) }

func evaluate(t *testing.T, s *snapshot.Snapshot, text string) (*value.Value, error) {
	expr, problems := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
	require.Empty(t, problems, text)
	return eval.NewConsole(s).Root().Value(expr)
}

func consoleSnapshot(t *testing.T) *snapshot.Snapshot {
	return testkit.AnalyzeWith(t, []byte(emptyState), testkit.ReadFolder(t, "testdata/console").ZIP(t)).Snapshot
}

// TestExpressionsAgreeWithTofuConsole compares each result as JSON, and whether there is an error.
func TestExpressionsAgreeWithTofuConsole(t *testing.T) {
	all, s := expressions(t), consoleSnapshot(t)
	for i, want := range askConsole(t, all) {
		got, err := evaluate(t, s, caught(all[i]))
		require.NoError(t, err, all[i])
		assert.Equal(t, want.Fingerprint(), got.Fingerprint(), all[i])
	}
}

func TestEveryFunctionIsHeldAgainstTheConsole(t *testing.T) {
	text := strings.Join(expressions(t), "\n")
	for _, name := range slices.Sorted(maps.Keys(functions.All)) {
		assert.Regexp(t, regexp.MustCompile(`(?m)^`+name+`\(`), text)
	}
}

func TestWhatNeedsADiskAClockOrAProviderIsUnknown(t *testing.T) {
	s := testkit.AnalyzeWith(t, []byte(emptyState), testkit.Files{"main.tf": ""}.ZIP(t)).Snapshot
	for _, text := range []string{
		`file("/etc/hostname")`, `templatefile("main.tf", {})`, `fileexists("main.tf")`,
		`fileset(".", "*")`, `timestamp()`, `uuid()`, `bcrypt("x")`,
		`pathexpand("~")`, `abspath(".")`, `provider::aws::arn_parse("x")`,
		`try(file("absent"), "fallback")`, `terraform.workspace == "default"`, `path.cwd`,
	} {
		got, err := evaluate(t, s, text)
		require.NoError(t, err, text)
		assert.True(t, got.IsUnknown(), text)
	}
}
