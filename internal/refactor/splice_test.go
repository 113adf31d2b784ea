package refactor_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/refactor"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

var heading = regexp.MustCompile(`(?m)^# In (?:the root module|\S+(?: \((.*)\))?):$`)

func parseHCL(t *testing.T, text string) *hclwrite.File {
	t.Helper()
	file, diagnostics := hclwrite.ParseConfig([]byte(text), "generated.tf", hcl.InitialPos)
	require.False(t, diagnostics.HasErrors(), "%v in:\n%s", diagnostics, text)
	return file
}

// splice does to a workspace what the steps tell a person to do: it adds the
// map, puts for_each in the place of count, and changes the arguments. Every
// module but the root must be in the given folder.
func splice(t *testing.T, w *testkit.Workspace, r *refactor.Result, moduleFolder string) {
	t.Helper()
	code := r.File("hcl")
	folders := map[bool]string{true: ".", false: moduleFolder}
	added := map[string]string{}
	for i, section := range heading.Split(code, -1)[1:] {
		folder := folders[strings.Contains(heading.FindAllString(code, -1)[i], "the root module")]
		for _, block := range parseHCL(t, section).Body().Blocks() {
			if block.Type() == "locals" || block.Type() == "variable" {
				added[folder] += string(block.BuildTokens(nil).Bytes())
				continue
			}
			editBlock(t, w, folder, block.Labels(), func(body *hclwrite.Body) { mergeBody(body, block.Body()) })
		}
	}
	for folder, text := range added {
		w.Write(filepath.Join(folder, "for_each.tf"), text)
	}
	for _, x := range r.Indexers {
		at, err := addr.ParseInstance(x.Address)
		require.NoError(t, err)
		editBlock(t, w, folders[len(at.Module) == 0], []string{at.Type, at.Name}, func(body *hclwrite.Body) {
			argument, _, _ := strings.Cut(x.Argument, ".")
			old := regexp.QuoteMeta(strings.TrimPrefix(strings.TrimPrefix(x.Target, at.Module.Call()), "."))
			if !strings.Contains(x.Note, "in place of") {
				old += `\[[^]]*]\.id`
				if argument == x.Argument {
					old = `(?s)^.*$`
				}
			}
			text := regexp.MustCompile(old).ReplaceAllLiteralString(string(body.GetAttribute(argument).Expr().BuildTokens(nil).Bytes()),
				x.Expression)
			body.SetAttributeRaw(argument, parseHCL(t, "x = "+text+"\n").Body().GetAttribute("x").Expr().BuildTokens(nil))
		})
	}
}

// mergeBody sets the arguments of a snippet in the user's block, and in the blocks inside it.
func mergeBody(into, snippet *hclwrite.Body) {
	for name, attribute := range snippet.Attributes() {
		into.SetAttributeRaw(name, attribute.Expr().BuildTokens(nil))
		if name == "for_each" {
			into.RemoveAttribute("count")
		}
	}
	for _, block := range snippet.Blocks() {
		own := into.FirstMatchingBlock(block.Type(), nil)
		if own == nil {
			own = into.AppendNewBlock(block.Type(), nil)
		}
		mergeBody(own.Body(), block.Body())
	}
}

func editBlock(t *testing.T, w *testkit.Workspace, folder string, labels []string, edit func(*hclwrite.Body)) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(w.Dir, folder, "*.tf"))
	require.NoError(t, err)
	for _, path := range paths {
		content, err := os.ReadFile(path)
		require.NoError(t, err)
		file := parseHCL(t, string(content))
		for _, block := range file.Body().Blocks() {
			if block.Type() != "variable" && slices.Equal(block.Labels(), labels) {
				edit(block.Body())
				w.Write(filepath.Join(folder, filepath.Base(path)), string(file.Bytes()))
				return
			}
		}
	}
	require.Failf(t, "the code names a block that is not there", "%v in %s", labels, folder)
}
