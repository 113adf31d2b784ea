package e2e

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/server"
	"github.com/keyshift/keyshift/store"
)

const (
	refactorAgents = "/refactor?resource=aws_instance.agent"
	keyField       = "input[name=key]"
	tickedRows     = "#entries input[name=remove]:checked"
)

func removeBox(index string) string { return `#entries input[value$="[` + index + `]"]` }

// settled waits until the Refactor tab has the answer to its form, and returns the query in the URL.
func (b *tab) settled() url.Values {
	b.t.Helper()
	b.until("!document.querySelector('#refactor[aria-busy]')")
	at, err := url.Parse(b.path())
	require.NoError(b.t, err)
	return at.Query()
}

func (b *tab) valueOf(selector string) string {
	b.t.Helper()
	return eval[string](b, "document.querySelector(%s).value", selector)
}

// looksOutdated reports whether the page says that the answer is old, and lets nobody copy from it.
func (b *tab) looksOutdated() bool {
	b.t.Helper()
	return eval[bool](b, "document.querySelector('#answer').inert && document.querySelector('.outdated').checkVisibility()")
}

// slowLine is a server that holds back each request of the page's script until the test lets it go.
type slowLine struct {
	t    *testing.T
	held chan func()
}

// agentsOnSlowLine opens the Refactor tab of eight agents.
func agentsOnSlowLine(t *testing.T) (*tab, slowLine) {
	b := newTab(t)
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "keyshift.db"))
	require.NoError(t, err)
	app, line := server.New(db, server.Options{}), slowLine{t, make(chan func(), 100)}
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Requested-With") != "" {
			released, answered := make(chan struct{}), make(chan struct{})
			defer close(answered)
			line.held <- func() { close(released); <-answered }
			select {
			case <-released:
			case <-t.Context().Done():
			}
		}
		app.ServeHTTP(w, r)
	}))
	t.Cleanup(func() {
		web.Close()
		assert.NoError(t, db.Close())
	})
	b.URL = web.URL
	b.open(b.upload(agents) + refactorAgents)
	return b, line
}

// next waits for a request, and returns the function that answers it.
func (l slowLine) next() (answer func()) {
	l.t.Helper()
	select {
	case answer = <-l.held:
	case <-time.After(patience):
		require.Fail(l.t, "the page asked for nothing")
	}
	return answer
}

func TestTheSearchFindsAnAgentFromAnyResource(t *testing.T) {
	b := newTab(t)
	tab := b.upload(agents) + "/refactor"
	b.open(tab)
	b.typeInto("#refactor input[name=q]", "10.20.1.9")
	b.until("location.search.includes('q=10.20.1.9')")
	require.Contains(t, b.text("#entries"), "agent[2]")

	b.open(tab + "?resource=aws_vpc.main")
	b.typeInto("#refactor input[name=q]", "10.20.1.9")
	assert.Contains(t, b.text(".elsewhere li"), "agent[2]")
	b.click(`.elsewhere li a[href*="remove="]`)
	assert.Contains(t, b.text("#entries tr:has(:checked)"), "10.20.1.9")
	assert.Regexp(t, `^\D*0\D+0\D+3\D*$`, b.text(".preview .counts"))
}

func TestTicksOutliveAMistake(t *testing.T) {
	b := newTab(t)
	b.tolerate("status of 400")
	b.open(b.upload(agents) + refactorAgents)
	b.click(removeBox("2"))
	b.until("location.search.includes('remove=')")
	b.typeInto("input[name=into]", "9")
	b.until("location.search.includes('into=9')")
	require.Equal(t, []string{"aws_instance.agent[2]"}, b.attributes(tickedRows, "value"))
	assert.Contains(t, b.text(".preview [role=alert]"), "new name")
	assert.Empty(t, b.attributes("#answer .handout", "class"))

	b.press(kb.Backspace + "runner")
	assert.Equal(t, []string{"aws_instance.agent[2]"}, b.settled()["remove"])
	assert.Contains(t, b.text("#answer"), "aws_instance.runner[")
	assert.Regexp(t, `^\D*0\D+0\D+3\D*$`, b.text(".preview .counts"))
}

func TestAPlaceThatIsNoneIsSaidToBeWrong(t *testing.T) {
	b := newTab(t)
	b.tolerate("status of 400")
	b.open(b.upload(agents) + refactorAgents + "&add=spare&remove=" + url.QueryEscape("aws_instance.agent[2]"))
	for _, place := range []string{"0", "x", "-1"} {
		b.retype("input[name=at]", place)
		require.Equal(t, place, b.settled().Get("at"))
		assert.Contains(t, b.text(".preview [role=alert]"), "whole number from 1")
		assert.Empty(t, b.attributes("#answer .handout", "class"))
	}
	b.open(b.path())
	assert.Equal(t, "-1", b.valueOf("input[name=at]"))
	b.retype("input[name=at]", "1")
	assert.Equal(t, []string{"aws_instance.agent[2]"}, b.settled()["remove"])
	assert.Regexp(t, `^\D*3\D+0\D+3\D*$`, b.text(".preview .counts"))
}

func TestQuickTicksOnASlowLineAllStay(t *testing.T) {
	b, line := agentsOnSlowLine(t)
	b.click(removeBox("1"))
	first := line.next()
	b.click(removeBox("2"))
	first() // It arrives before the page has asked again.
	second := line.next()
	b.click(removeBox("3"))
	third := line.next()
	require.Len(t, b.attributes(tickedRows, "value"), 3)
	assert.True(t, b.looksOutdated())

	third()
	assert.Len(t, b.settled()["remove"], 3)
	second() // The older answer comes last.
	assert.False(t, b.looksOutdated())
	assert.Len(t, b.attributes(tickedRows, "value"), 3)
	assert.Regexp(t, `^\D*0\D+0\D+9\D*$`, b.text(".preview .counts"))
	shown := b.text("#answer")
	b.open(b.path())
	assert.Equal(t, shown, b.text("#answer"))
}

func TestEveryKindOfChoiceStaysOnASlowLine(t *testing.T) {
	b, line := agentsOnSlowLine(t)
	b.click(removeBox("1"))
	line.next()
	b.click("input[name=without]")
	line.next()
	b.typeInto("input[name=into]", "r")
	line.next()
	b.click(`.suggestions a[data-name="{@key}"]`)
	line.next()()
	query := b.settled()
	assert.Equal(t, []string{"aws_instance.agent[1]"}, query["remove"])
	assert.Len(t, query["without"], 1)
	assert.Equal(t, "r", query.Get("into"))
	assert.Equal(t, "{@key}", query.Get("key"))
}

func TestPinsAndMergesKeepTheOtherChoices(t *testing.T) {
	b := newTab(t)
	b.open(b.upload("cidr-shift/insert.plan.json") + "/refactor")
	b.typeInto("input[name=into]", "net")
	b.settled()
	for _, want := range []string{"", "1"} { // Keyshift has chosen pins.
		b.click("[data-name=pin]")
		query := b.settled()
		assert.Equal(t, want, query.Get("pin"))
		assert.Equal(t, "net", query.Get("into"))
		assert.Equal(t, query.Get("key"), b.valueOf(keyField))
	}

	b.open(b.upload("blue-green-merge/before.tfstate") + "/refactor")
	b.typeInto("input[name=into]", "runner")
	b.settled()
	b.click("input[type=checkbox][name=resource]")
	assert.Len(t, b.settled()["resource"], 2)
	assert.Regexp(t, `(?s)blue\[.*green\[`, b.text("#entries"))
}

func TestChoosingAnotherResourceOutdatesTheAnswer(t *testing.T) {
	b, _ := agentsOnSlowLine(t)
	eval[chromedp.Void](b, "addEventListener('submit', (event) => event.preventDefault())") // The next page never comes.
	b.typeInto("#resource", kb.ArrowDown)
	assert.True(t, b.looksOutdated())
}

func TestAnAnswerWaitsForAClickThatIsUnderWay(t *testing.T) {
	b, line := agentsOnSlowLine(t)
	b.click(removeBox("1"))
	first := line.next()
	x, y := b.centre(removeBox("2"))
	run(b, chromedp.MouseEvent(chromedp.MousePressed, x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	first()
	b.until("performance.getEntriesByType('resource').some((r) => r.name.includes('remove='))")
	eval[bool](b, "new Promise((done) => setTimeout(done, 200, true))") // time to swap it in, if the page would
	run(b, chromedp.MouseEvent(chromedp.MouseReleased, x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	require.Len(t, b.attributes(tickedRows, "value"), 2)
	line.next()()
	assert.Len(t, b.settled()["remove"], 2)
}

func TestAnAnswerLeavesTheFocusWhereItIs(t *testing.T) {
	b, line := agentsOnSlowLine(t)
	b.typeInto(removeBox("1"), " ")
	line.next()()
	b.settled()
	b.press(" " + kb.Tab)
	line.next()()
	b.settled()
	assert.Equal(t, "aws_instance.agent[2]", b.valueOf(":focus"))

	b.press(" ")
	answer := line.next()
	b.focus(keyField)
	answer()
	b.settled()
	assert.Equal(t, []string{"key"}, b.attributes(":focus", "name"))
}

func TestTheKeyFieldHoldsWhatIsTypedAndOffersAttributes(t *testing.T) {
	b := newTab(t)
	b.open(b.upload(agents) + refactorAgents)
	b.click(keyField)
	b.press("n-")
	require.Equal(t, "n-", b.valueOf(keyField))
	assert.Contains(t, b.text("#key-help"), "braces")

	b.press("-x" + strings.Repeat(kb.ArrowLeft, 2))
	b.settled()
	b.click(`.placeholders a[data-insert="{private_ip}"]`)
	b.press("y")
	assert.Equal(t, "n-{private_ip}y-x", b.settled().Get("key"))
	assert.Contains(t, b.text("#entries"), "n-10.20.1.9y-x")
}

func TestTheListSaysWhatTheAnswerDoes(t *testing.T) {
	b := newTab(t)
	b.open(b.upload("list-removal/change.plan.json") + "/refactor")
	first, second := b.text("#entries tbody tr:nth-child(1)"), b.text("#entries tbody tr:nth-child(2)")
	assert.NotContains(t, first, "web02")
	assert.Regexp(t, `(?s)web01.*destroyed`, first)
	assert.Regexp(t, `(?s)web02.*kept`, second)
}

func TestAnotherResourceKeepsTheSearchAndTheRemovalsThatApply(t *testing.T) {
	b := newTab(t)
	choose := func(resource string) {
		eval[chromedp.Void](b, "{ const s = document.querySelector('#resource'); s.value = %s; s.form.requestSubmit() }", resource)
		b.until("document.readyState === 'complete' && document.querySelector('.choices [name=resource]').value === %s", resource)
		assert.Equal(t, "10.20.1.9", b.valueOf(".choices [name=q]"))
	}
	b.open(b.upload(agents) + "/refactor?resource=aws_ebs_volume.scratch")
	b.typeInto(".choices [name=q]", "10.20.1.9")
	b.settled()
	b.click(removeBox("2"))
	b.settled()
	choose("aws_instance.agent")
	assert.Equal(t, []string{"aws_instance.agent[2]"}, b.attributes(tickedRows, "value"))
	assert.Contains(t, b.text(".outcome.recommended"), "Data lost in 1 object")
	assert.NotContains(t, b.text("#answer"), "0 findings")

	choose("aws_vpc.main")
	assert.Empty(t, b.attributes(tickedRows, "value"))
	assert.Contains(t, b.text("#entries .banner"), "aws_instance.agent[2] is no longer removed")
}

func TestTheFormStaysPutAndPointsAtTheAnswerInEitherOrder(t *testing.T) {
	const top = "document.querySelector('.choices').getBoundingClientRect().top"
	for name, arrow := range map[string]string{agents: "↓", wraparound: "↑"} {
		b := newTab(t)
		b.open(b.upload(name) + "/refactor")
		assert.Contains(t, eval[string](b, "getComputedStyle(document.querySelector('.to-answer'), '::after').content"), arrow)
		b.focus(keyField)
		eval[chromedp.Void](b, "document.querySelector('#another').scrollIntoView()")
		before := eval[float64](b, top)
		b.press("{")
		b.settled()
		assert.Contains(t, b.text("#keys [role=alert]"), "do not match")
		assert.InDelta(t, before, eval[float64](b, top), 2, name)
	}
}

func TestAKeyToAddThatIsTakenIsNotBlamedOnTheTemplate(t *testing.T) {
	b := newTab(t)
	b.open(b.upload(agents) + refactorAgents + "&add=3")
	assert.Contains(t, b.text(".preview [role=alert]"), "key to add")
	assert.Empty(t, b.attributes("#keys .problem", "class"))
}

func TestABlockWithNamesForKeysHasNothingToGain(t *testing.T) {
	b := newTab(t)
	b.open(b.upload("ordinary-day/day.plan.json") + "/refactor?resource=aws_cloudwatch_log_group.svc")
	assert.Contains(t, b.text("#answer"), "nothing to gain")
	assert.Empty(t, b.attributes(".recommended", "class"))
}

func TestTheListsHeadingScrollsUnderTheFootOfTheForm(t *testing.T) {
	b := newTab(t)
	b.resize(390, 500)
	b.open(b.upload(agents) + refactorAgents)
	assert.True(t, eval[bool](b, `(() => {
		const heading = () => document.querySelector('.entries thead').getBoundingClientRect();
		scrollBy(0, heading().bottom - innerHeight + 4);
		return document.elementFromPoint(heading().left + 10, heading().bottom - 4).closest('.preview') !== null;
	})()`))
}
