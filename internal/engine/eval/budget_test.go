package eval_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/engine/eval"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

// chain defines locals l1 to ln, each from the one before it.
func chain(n int, first, step string) string {
	code := "l0 = " + first + "\n"
	for i := 1; i <= n; i++ {
		code += fmt.Sprintf("l%d = %s\n", i, strings.ReplaceAll(step, "@", fmt.Sprint("local.l", i-1)))
	}
	return code + fmt.Sprintf("costly = local.l%d", n)
}

func TestACostlyExpressionIsGivenUpAndSpoilsNoOther(t *testing.T) {
	const plan = "placement-table/change.plan.json"
	laughs := "a0: &a0 [x, x]\\n"
	for i := 1; i < 60; i++ {
		laughs += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\\n", i, i-1)
	}
	for name, locals := range map[string]string{
		"nested loops":                `costly = [for a in range(1000) : [for b in range(1000) : [for c in range(1000) : a + b + c]]]`,
		"a product":                   `costly = setproduct(range(1000), range(1000), range(1000))`,
		"a wide format":               `costly = format("%999999999999s", "a")`,
		"a deep indent":               `costly = indent(999999999999, "a\nb")`,
		"doubling text":               chain(64, `"ab"`, `"${@}${@}"`),
		"doubling lists":              chain(64, `["a"]`, `[@, @]`),
		"doubling by concat":          chain(64, `["a"]`, `concat(@, @)`),
		"squaring text":               chain(10, `"aaaa"`, `replace(@, "a", @)`),
		"a long chain":                chain(20_000, `1`, `@ + 1`),
		"YAML aliases":                `costly = yamldecode("` + laughs + `")`,
		"deep JSON":                   chain(17, `"["`, `"${@}${@}"`) + "\nmore = jsondecode(local.costly)",
		"a huge number":               `costly = jsondecode("1e999999999")`,
		"a template in itself":        "t = \"$${templatestring(t, { t = t })}\"\ncostly = templatestring(local.t, { t = local.t })",
		"a loop that try would catch": `costly = try([for a in range(1000) : [for b in range(1000) : [for c in range(1000) : a + b + c]]], 1)`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			files := testkit.SourcesOf(t, plan).Replace(t, "main.tf", `"m5.large"`, `[local.costly, local.more] == null ? "a" : "m5.large"`)
			files["costly.tf"] = "locals {\n" + locals + "\n}\n"
			a := testkit.AnalyzeWith(t, testkit.File(t, plan), files.ZIP(t))
			require.Empty(t, a.Snapshot.Sources.Problems)
			require.NotEmpty(t, a.Sources.TooCostly)
			assert.Contains(t, a.Notes[len(a.Notes)-1].Title, "too costly")
			assert.Len(t, evaluatedLinks(a), 2)
		})
	}
}

func TestHugeNumbersAndCyclesAreUnknown(t *testing.T) {
	const plan = "placement-table/change.plan.json"
	for _, size := range []string{
		`1e999999999`, `"${1e999999999}"`, `"1e999999999" % 7`, `pow(1e300, 1e300)`,
		`1 / 0`, `[1][1e999999999]`, `local.a`, `aws_ebs_volume.disk[0].size`,
	} {
		files := testkit.SourcesOf(t, plan).Replace(t, "main.tf", "= 100", "= "+size)
		files["cycle.tf"] = "locals {\n a = local.b\n b = local.a\n}\n"
		a := testkit.AnalyzeWith(t, testkit.File(t, plan), files.ZIP(t))
		assert.Len(t, a.Findings, 1, size)
		assert.False(t, slices.ContainsFunc(a.Sources.Differences, func(d eval.Difference) bool { return d.Kind == eval.OtherValue }), size)
	}
}
