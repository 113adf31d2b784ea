package refactor_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/refactor"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

func TestUserTextStaysTextInHCL(t *testing.T) {
	names := append(slices.Clone(awkwardNames), "\" }\n}\nresource \"a\" \"b\" {", `${file("x")}`, "$$${", "%%%{", "$", "<<EOT", "/* x",
		"a\u2028b", "\r", "\x7f")
	p := testkit.NewPlan(t)
	for i, name := range names {
		p.Keep(testkit.At("aws_instance.web", i), attrs{"id": id("i", i), "tags": attrs{"Name": name, "${odd} key": "<" + name + ">"}})
	}
	r := explore(t, p.Analyze(), ask("aws_instance.web", "{tags.Name}"))
	blocksOf := func(format string) hclsyntax.Blocks {
		file, diagnostics := hclsyntax.ParseConfig([]byte(r.File(format)), format, hcl.InitialPos)
		require.Empty(t, diagnostics)
		return file.Body.(*hclsyntax.Body).Blocks
	}
	require.Len(t, blocksOf("hcl"), 2)
	table, diagnostics := blocksOf("hcl")[0].Body.Attributes["web_nodes"].Expr.Value(nil)
	require.Empty(t, diagnostics, "it needs no variable and no function")
	moved := blocksOf("moved")
	require.Len(t, moved, len(names))
	for i, name := range names {
		if assert.Contains(t, table.AsValueMap(), name) {
			assert.Equal(t, "<"+name+">", table.GetAttr(name).AsValueSlice()[0].AsString())
		}
		to, diagnostics := hcl.AbsTraversalForExpr(moved[i].Body.Attributes["to"].Expr)
		if assert.Empty(t, diagnostics, name) {
			assert.Equal(t, name, to[2].(hcl.TraverseIndex).Key.AsString())
		}
	}
}

func TestOldTerraformImportsInPlaceOfMoving(t *testing.T) {
	from := func(version, secondID string) *refactor.Result {
		p := testkit.NewPlan(t)
		p.Keep("aws_instance.web[0]", attrs{"id": id("i", 0), "tags": attrs{"Name": "ash"}})
		p.Keep("aws_instance.web[1]", attrs{"id": secondID, "tags": attrs{"Name": "birch"}})
		return explore(t, testkit.Analyze(t, bytes.Replace(p.JSON(), []byte("1.15.5"), []byte(version), 1)),
			ask("aws_instance.web", "{tags.Name}"))
	}
	old := from("0.12.16", id("i", 1))
	assert.Empty(t, old.File("moved"))
	assert.Contains(t, old.File("sh"), `state rm 'aws_instance.web[0]'`)
	assert.Contains(t, old.File("sh"), `import 'aws_instance.web["ash"]' '`+id("i", 0)+`'`)
	assert.NotContains(t, old.File("sh")+old.File("powershell"), "state mv")
	assert.Contains(t, from("0.12.31", id("i", 1)).File("sh"), `state mv 'aws_instance.web[0]' 'aws_instance.web["ash"]'`)

	lost := from("0.12.16", "")
	assert.Empty(t, lost.File("sh"), "it would forget an object that it cannot import")
	assert.Contains(t, said(lost.Warnings), "no import script")
}

func TestAMoveThatTerraformMadeUnaskedIsWrittenDown(t *testing.T) {
	t.Parallel()
	const only = "resource \"terraform_data\" \"only\" {\ninput = \"ash\"\n}\n"
	for _, program := range []string{"tofu", "terraform"} {
		w := testkit.NewWorkspace(t, program)
		w.Write("main.tf", only)
		w.Apply()
		w.Write("main.tf", strings.Replace(only, "{", "{\ncount = 1", 1))
		r := explore(t, testkit.Analyze(t, w.Plan()), ask("terraform_data.only", "{input}"))
		splice(t, w, r, "")
		w.Write("moved.tf", r.File("moved"))
		assert.Equal(t, "0/0/0", counts(r.Outcomes.WithMoved))
		assertPredicted(t, program, r.Outcomes.WithMoved, w.Plan(), nil)
	}
}

func TestAModuleThatIsUsedTwiceIsWarnedOf(t *testing.T) {
	p := testkit.NewPlan(t)
	for i, module := range []string{"module.blue", "module.green"} {
		named(p, module+".aws_instance.web", 2*i, "ash", "birch")
		p.Refer(module+".aws_instance.web", "tags", "count.index")
	}
	req := ask("module.blue.aws_instance.web", "{tags.Name}")
	assert.Empty(t, explore(t, p.Analyze(), req).Warnings)
	shared := testkit.Analyze(t, bytes.Replace(p.JSON(), []byte("./green"), []byte("./blue"), 1))
	assert.Contains(t, said(explore(t, shared, req).Warnings), "module.green")
}
