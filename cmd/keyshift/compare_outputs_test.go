package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keyshift/keyshift/internal/testing/testkit"
)

const outputsBefore = `
resource "terraform_data" "old" { input = "x" }
output "same"    { value = terraform_data.old.id }
output "gone"    { value = ["a"] }
output "size"    { value = 1 }
output "nothing" { value = null }
output "site"    { value = { port = 80, host = "a" } }
output "kept_secret" {
  value     = "CANARY-kept"
  sensitive = true
}
output "new_secret" {
  value     = "CANARY-one"
  sensitive = true
}
`

// outputsAfter has a secret that sorts first, so that the others get other numbers.
var outputsAfter = strings.NewReplacer(
	`"gone" `, `"came" `, "= 1 }", "= 2 }", "80", "443", "CANARY-one", "CANARY-two",
).Replace(outputsBefore) + `
output "a_secret" {
  value     = { token = "CANARY-first" }
  sensitive = true
}
`

const oneMoreObject = `
resource "terraform_data" "new" {}
output "later" { value = terraform_data.new.id }
output "ids"   { value = toset(["zz", "00", terraform_data.new.id]) }
`

// recordOutputs runs a program through some edits of outputs, and returns the folder with the plans and states.
func recordOutputs(t *testing.T, program string) string {
	w := testkit.NewWorkspace(t, program)
	w.Write("main.tf", outputsBefore)
	w.Write("before", string(w.Apply()))
	w.Write("quiet-plan", string(w.Plan()))
	w.Write("main.tf", strings.Replace(outputsBefore, "CANARY-one", "CANARY-two", 1))
	w.Write("secret-plan", string(w.Plan()))
	w.Write("main.tf", outputsAfter)
	w.Write("plan", string(w.Plan()))
	w.Write("applied", string(w.Apply()))
	w.Write("main.tf", outputsAfter+oneMoreObject)
	w.Write("unknown-plan", string(w.Plan()))
	w.Write("unknown-applied", string(w.Apply()))
	return w.Dir
}

func TestOutputsOfRealPlansAndStates(t *testing.T) {
	const (
		hidden  = "cannot tell: it holds a hidden value"
		unknown = "cannot tell: it holds a value that is unknown until apply"
		unseen  = ", as far as can be seen: 3 hidden values"
	)
	cases := map[string]struct {
		before, after, verdict string
		outputs                []string
	}{
		"two states": {"before", "applied", "5 outputs differ.", []string{
			`a_secret: added: "(hidden)"`, `came: added: ["a"]`, `gone: removed: ["a"]`, "site: changed: site.port 80 → 443",
			"size: changed: 1 → 2", "kept_secret: " + hidden, "new_secret: " + hidden,
		}},
		"two plans": {"quiet-plan", "plan", "5 outputs differ.", []string{
			`a_secret: added: "(hidden)"`, `came: added: ["a"]`, `gone: removed: ["a"]`, "site: changed: site.port 80 → 443",
			"size: changed: 1 → 2", "kept_secret: " + hidden, "new_secret: " + hidden + "; only the second plan changes it",
		}},
		"a plan and the state before it": {"plan", "before", "The plan has not been applied to this state: 5 outputs would change.", []string{
			`a_secret: yet to be added: "(hidden)"`, `came: yet to be added: ["a"]`, `gone: yet to be removed: ["a"]`,
			"site: yet to be changed: site.port 80 → 443", "size: yet to be changed: 1 → 2",
			"kept_secret: " + hidden, "new_secret: " + hidden + "; the plan changes it",
		}},
		"a plan of one secret": {
			"before", "secret-plan", "The plan changes 1 output, and this state cannot show whether it has been applied.",
			[]string{"kept_secret: " + hidden, "new_secret: " + hidden + "; the plan changes it"},
		},
		"a plan and its apply": {"plan", "applied", "The apply went as planned" + unseen + " cannot be compared.", []string{
			"a_secret: " + hidden + "; the plan changes it", "kept_secret: " + hidden, "new_secret: " + hidden + "; the plan changes it",
		}},
		"unknown, then applied": {"unknown-plan", "unknown-applied", "The apply went as planned" + unseen + " cannot be compared.", []string{
			"a_secret: " + hidden, "ids: " + unknown + "; the plan changes it", "kept_secret: " + hidden,
			"later: " + unknown + "; the plan changes it", "new_secret: " + hidden,
		}},
		"unknown twice": {"unknown-plan", "unknown-plan", "No difference" + unseen + " and 2 unknown outputs cannot be compared.", []string{
			"a_secret: " + hidden, "ids: " + unknown + "; both plans change it", "kept_secret: " + hidden,
			"later: " + unknown + "; both plans change it", "new_secret: " + hidden,
		}},
		"shown and raw": {"unknown-applied", "terraform.tfstate", "No difference" + unseen + " cannot be compared.", []string{
			"a_secret: " + hidden, "kept_secret: " + hidden, "new_secret: " + hidden,
		}},
	}
	for _, program := range []string{"terraform", "tofu"} {
		t.Run(program, func(t *testing.T) {
			dir := recordOutputs(t, program)
			for name, c := range cases {
				before, after := filepath.Join(dir, c.before), filepath.Join(dir, c.after)
				text := keyshift(t, "compare", before, after).out
				verdict, _, _ := strings.Cut(text, "\n")
				_, listed, _ := strings.Cut(text, " outputs:\n  ")
				listed, _, _ = strings.Cut(listed, "\n\n")
				assert.Equal(t, c.verdict, verdict, name)
				assert.Equal(t, c.outputs, strings.Split(listed, "\n  "), name)
				for _, format := range []string{"text", "json", "markdown"} {
					assert.NotRegexp(t, "CANARY|hidden#", keyshift(t, "compare", before, after, "--format", format).out, name)
				}
			}
		})
	}
}
