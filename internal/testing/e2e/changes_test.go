package e2e

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
)

func (b *tab) listedResources() []string {
	return eval[[]string](b, "[...document.querySelectorAll('.resource > h2')].map(e => e.textContent)")
}

func TestFiltersOfChangesAddUpInTheURL(t *testing.T) {
	b := newTab(t)
	b.open(b.upload(wraparound) + "/changes")
	b.click(".pill.is-update")
	b.until("location.search.includes('action=update')")
	updated := []string{"aws_ebs_volume.data", "aws_ebs_volume.query_cache", "aws_ebs_volume.query_logs", "aws_instance.query"}
	assert.ElementsMatch(t, updated, b.listedResources())

	b.typeInto("select[name=type]", kb.ArrowDown+kb.Enter)
	b.until("location.search.includes('type=aws_ebs_volume')")
	assert.Len(t, b.listedResources(), 3)

	b.typeInto(".filters input[type=search]", "NODE-4-cache"+kb.Enter)
	b.until("location.search.includes('q=NODE')")
	assert.Equal(t, []string{"aws_ebs_volume.query_cache"}, b.listedResources())
	assert.Contains(t, b.path(), "action=update")
	assert.Contains(t, b.path(), "type=aws_ebs_volume")
}

func TestArrowKeysInAListLoadNothingUntilEnter(t *testing.T) {
	b := newTab(t)
	b.open(b.upload(wraparound) + "/changes")
	eval[chromedp.Void](b, "window.submitted = 0; addEventListener('submit', event => { submitted++; event.preventDefault(); })")
	submitted := func() int { return eval[int](b, "submitted") }
	b.typeInto("select[name=type]", kb.ArrowDown+kb.ArrowDown+"a")
	assert.Zero(t, submitted())
	b.press(kb.Enter)
	assert.Equal(t, 1, submitted())

	eval[chromedp.Void](b, "new Promise(done => setTimeout(done))")
	eval[chromedp.Void](b, "document.querySelector('select[name=type]').dispatchEvent(new Event('change', { bubbles: true }))")
	assert.Equal(t, 2, submitted(), "a choice with the mouse applies at once")
}

func TestLeavingAListWithoutAButtonAppliesIt(t *testing.T) {
	b := openGraph(t, "modules-ring/change.plan.json")
	b.typeInto("select[name=module]", kb.ArrowDown+kb.Tab)
	b.until("location.search.includes('module=module.')")
}

func TestAnInstanceHasItsOwnLinkAndLeadsToTheGraph(t *testing.T) {
	b := newTab(t)
	b.open(b.upload(wraparound) + "/changes")
	b.click(".members a.mono")
	assert.Equal(t, movedAttachment, b.text(".instance h2"))
	b.click(`main a.button[href*="/graph"]`)
	assert.Equal(t, movedAttachment, b.text("#panel h2"))
}

func TestOddKeysShowAsTypedWhereverTheyLead(t *testing.T) {
	b := newTab(t)
	b.open(b.upload("every-action/change.plan.json") + "/changes?resource=terraform_data.odd_keys")
	links := eval[map[string]string](b, `Object.fromEntries(
		[...document.querySelectorAll('.members a.mono')].map(a => [a.textContent, a.getAttribute('href')]))`)
	for _, key := range []string{`<script>alert(1)</script>`, `${x} %{y}`, `back\slash`, `say "hi"`, "日本語"} {
		name := `odd_keys["` + key + `"]`
		if assert.Contains(t, links, name) {
			b.open(links[name])
			assert.Equal(t, "terraform_data."+name, b.text(".instance h2"))
			b.click(`main a.button[href*="/graph"]`)
			assert.Equal(t, "terraform_data."+name, b.text("#panel h2"))
			assert.Empty(t, b.takeProblems(), key)
		}
	}
}
