package eval_test

import (
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keyshift/keyshift/internal/testing/testkit"
)

var randomExpressions = flag.Int("expressions", 1500, "how many random expressions are tried")

var (
	plainValues = []string{
		`"a"`, `"b"`, `""`, `"1"`, `0`, `1`, `2`, `true`, `false`, `null`, `[]`, `{}`, `["b", "a", "b"]`, `[1, "a"]`, `[["a"], []]`, `[null, ""]`,
		`{ a = "x", b = "y" }`, `{ a = 1, b = [2] }`, `var.zones`, `var.disks`,
		`var.anything`, `var.given`, `module.counted`, `module.keyed`, `module.ping`,
	}
	unknownValues = []string{
		`aws_instance.host`, `aws_instance.host[3]`, `aws_instance.host[3].id`,
		`aws_instance.host[*].id`, `aws_instance.host[3].ebs_block_device`,
		`local.host_ids`, `toset(aws_instance.host[*].id)`, `file("a")`,
		`"(hidden#1)"`, `[file("a"), "a"]`, `{ a = file("a") }`, `tostring(file("a"))`,
	}
	// Each @ takes an expression.
	forms = strings.Split(`(@ ? @ : @)|(true ? @ : @)|(false ? @ : @)|(@ == @)|(@ + @)|(@ && @)|(@)[@]|(@).a|(@)[*]|(@)[*].first|[@, @]|{ a = @ }|"${@}-${@}"|`+
		`[for k, v in @ : [k, v]]|[for v in @ : v if @]|{ for k, v in @ : k => @ }|try(@, @)|can(@)|`+
		`tolist(@)|toset(@)|tomap(@)|tostring(@)|tonumber(@)|length(@)|element(@, @)|lookup(@, @, @)|lookup(@, "a", @)|coalesce(@, @)|coalescelist(@, @)|`+
		`compact(@)|sort(@)|distinct(@)|concat(@, @)|concat(@...)|flatten(@)|merge(@, @)|merge(@...)|keys(@)|values(@)|zipmap(@, @)|reverse(@)|one(@)|`+
		`slice(@, 0, @)|setproduct(@, @)|setunion(@, @)|contains(@, @)|index(@, @)|join(@, @)|format("%v", @)|formatlist("%s", @)|jsonencode(@)|`+
		`chunklist(@, 2)|matchkeys(@, @, @)|transpose(@)|sum(@)|alltrue(@)`, "|")
)

func randomExpression(r *rand.Rand, values []string, depth int) string {
	if depth == 0 || r.IntN(4) == 0 {
		return values[r.IntN(len(values))]
	}
	text := forms[r.IntN(len(forms))]
	for range strings.Count(text, "@") {
		text = strings.Replace(text, "@", randomExpression(r, values, depth-1), 1)
	}
	return text
}

// Keyshift may leave a result unknown, and may accept what Terraform refuses, since such code is never planned.
// But it never gives another value, nor an error that would make try take its fallback.
func TestRandomExpressionsNeverContradictTofuConsole(t *testing.T) {
	t.Parallel()
	r := rand.New(rand.NewPCG(1, 2))
	all := make([]string, *randomExpressions)
	for i := range all {
		all[i] = randomExpression(r, plainValues, 2)
	}
	s, compared := consoleSnapshot(t), 0
	for i, want := range askConsole(t, all) {
		if got, _ := evaluate(t, s, caught(all[i])); !got.HasUnknown() && want.Text() != "error" {
			assert.Equal(t, want.Fingerprint(), got.Fingerprint(), all[i])
			compared++
		}
	}
	assert.Greater(t, compared, len(all)/3)
}

func TestRandomExpressionsOverUnknownValuesDoNotPanic(t *testing.T) {
	t.Parallel()
	r, s := rand.New(rand.NewPCG(3, 4)), testkit.CaseWithSources(t, "placement-table/change.plan.json").Snapshot
	values := slices.Concat(plainValues, unknownValues, unknownValues)
	for range 10 * *randomExpressions {
		text := randomExpression(r, values, 3)
		assert.NotPanics(t, func() { _, _ = evaluate(t, s, text) }, text)
	}
}
