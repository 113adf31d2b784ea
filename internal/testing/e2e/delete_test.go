package e2e

import (
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/stretchr/testify/assert"

	"github.com/keyshift/keyshift/internal/testing/testkit"
)

// confirmDelete deletes what the page shows, and returns the question that it answered.
func (b *tab) confirmDelete() string {
	b.t.Helper()
	b.click(".delete summary")
	question := b.text(".delete form")
	b.click(".delete button")
	return question
}

// withAndWithoutScript runs a test on a set of dev, prod and test, which its tab shows.
func withAndWithoutScript(t *testing.T, test func(t *testing.T, b *tab)) {
	for name, withoutScript := range map[string]bool{"with script": false, "without script": true} {
		t.Run(name, func(t *testing.T) {
			b := newTab(t)
			plan := string(testkit.File(t, quietPlan))
			b.sendFolder((*tab).chooseFolder, testkit.Files{"dev/plan.json": plan, "prod/plan.json": plan, "test/plan.json": plan})
			call(b, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: withoutScript})
			b.open(b.path())
			test(t, b)
		})
	}
}

func TestDeletingASetSaysThatAllItsLinksGo(t *testing.T) {
	withAndWithoutScript(t, func(t *testing.T, b *tab) {
		assert.Contains(t, b.confirmDelete(), "Its 3 files are deleted too. All their links stop working")
		assert.Equal(t, "Deleted the set “envs: dev, prod and test”. Its 3 files went with it, and none of the links work any more.",
			b.text(".deleted"))
		assert.Empty(t, b.attributes(".uploads a", "href"))
		b.open("/")
		assert.Empty(t, b.attributes(".deleted", "class"), "it is said once")
	})
}

func TestDeletingEachMemberKeepsTheSearch(t *testing.T) {
	withAndWithoutScript(t, func(t *testing.T, b *tab) {
		deleteFound := func(search string) (question, notice string) {
			b.open("/?q=" + search)
			b.click(`.uploads a[href^="/u/"]`)
			b.click(`nav.tabs a[href$="/changes"]`)
			b.wait(`nav.tabs a[href$="/changes"][aria-current]`)
			question, notice = b.confirmDelete(), b.text(".deleted")
			assert.Equal(t, "/?q="+search, b.path())
			return question, notice
		}
		question, notice := deleteFound("prod")
		assert.Contains(t, question, "The set's other files stay.")
		assert.Regexp(t, `^Deleted the plan “envs/prod/plan.json”\..* in the set envs: dev and test\.$`, notice)

		_, notice = deleteFound("dev")
		assert.Regexp(t, ` in the set envs/test/plan.json\.$`, notice)

		question, notice = deleteFound("test")
		assert.Contains(t, question, "the set is deleted too")
		assert.Contains(t, notice, "the set went with it")
	})
}

func TestASearchThatWasLeftIsNotBroughtBack(t *testing.T) {
	b := newTab(t)
	page := b.upload(azure)
	for _, path := range []string{"/?q=azure", "/", page} {
		b.open(path)
	}
	assert.Contains(t, b.confirmDelete(), "Its link stops working. This cannot be undone.")
	b.wait(".deleted")
	assert.Equal(t, "/", b.path())
}
