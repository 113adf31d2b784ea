package e2e

import (
	"fmt"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/testing/testkit"
	"github.com/keyshift/keyshift/server"
	"github.com/keyshift/keyshift/store"
)

const (
	byPosition = `locals { names = [%s] }
resource "terraform_data" "db" {
  count            = length(local.names)
  input            = { name = local.names[count.index] }
  triggers_replace = local.names[count.index]
}`
	byName = `resource "terraform_data" "db" {
  for_each         = toset(["billing", "search"])
  input            = { name = each.key }
  triggers_replace = each.key
}
moved {
  from = terraform_data.db[1]
  to   = terraform_data.db["billing"]
}
moved {
  from = terraform_data.db[2]
  to   = terraform_data.db["search"]
}`
)

func TestFromAPlanInCIToTheComparisonWithItsFix(t *testing.T) {
	w, b := testkit.NewWorkspace(t, "tofu"), newTab(t)
	program := filepath.Join(t.TempDir(), "keyshift")
	w.Exec(testkit.Program(t, "go"), "build", "-C", testkit.Root(), "-buildvcs=false", "-ldflags=-s", "-o", program, "./cmd/keyshift")

	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "team.db"))
	require.NoError(t, err)
	web := httptest.NewServer(server.New(db, server.Options{Exposed: true}))
	t.Cleanup(func() {
		web.Close()
		assert.NoError(t, db.Close())
	})
	b.URL = web.URL
	pipelineToken, err := db.CreateToken(t.Context(), "ci", true)
	require.NoError(t, err)
	reviewerToken, err := db.CreateToken(t.Context(), "reviewer", false)
	require.NoError(t, err)
	w.Env = append(w.Env, "KEYSHIFT_SERVER="+web.URL, "KEYSHIFT_TOKEN="+pipelineToken,
		"KEYSHIFT_PROJECT=infra", "KEYSHIFT_BRANCH=drop-orders", "KEYSHIFT_FAIL_ON=never")
	// push plans a configuration, and follows the first link of its comment.
	push := func(config string) string {
		w.Write("main.tf", config)
		w.Write("plan.json", string(w.Plan()))
		comment := w.Exec(program, "upload", "plan.json", "--format", "markdown")
		link := regexp.MustCompile(`\]\((http[^)]+)\)`).FindSubmatch(comment)
		require.NotNil(t, link, "%s", comment)
		run(b, chromedp.Navigate(string(link[1])))
		return b.path()
	}

	w.Write("main.tf", fmt.Sprintf(byPosition, `"orders", "billing", "search"`))
	w.Apply()
	first := push(fmt.Sprintf(byPosition, `"billing", "search"`))
	assert.Contains(t, b.text(".finding[data-kind=shift]"), "orders")
	assert.Contains(t, b.text("header .counts"), "3 to destroy")

	second := push(byName)
	assert.Contains(t, b.text("header .counts"), "1 to destroy")
	assert.NotContains(t, b.attributes("a", "href"), comparison(first, second), "a link leads to no other upload")

	b.open("/login?next=" + second)
	b.typeInto("input[type=password]", reviewerToken+"\r")
	b.click(`a[href="` + comparison(first, second) + `"]`)
	// Only billing moves: the first plan leaves search at no address.
	assert.Equal(t, "Nothing shifts any more: 3 destroys became 1, and 1 object only changes address.", b.text(".verdict"))
}
