package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/testing/testkit"
	"github.com/keyshift/keyshift/server"
	"github.com/keyshift/keyshift/store"
)

// patience bounds one step. It only ends a test that hangs, so it is ample for a busy machine.
const patience = time.Minute

// browser is shared by the package's tests, and started by the first.
var browser struct {
	once sync.Once
	ctx  context.Context
	err  error
	stop context.CancelFunc
}

func TestMain(m *testing.M) {
	m.Run()
	if browser.stop != nil {
		browser.stop()
	}
}

func sharedBrowser(t *testing.T) context.Context {
	program := testkit.Program(t, "chromium", "chromium-browser", "google-chrome")
	browser.once.Do(func() {
		var allocator context.Context
		allocator, browser.stop = chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
			chromedp.ExecPath(program), chromedp.DisableGPU,
			chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
			chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), // It reaches nothing but the app.
			chromedp.Flag("no-sandbox", os.Geteuid() == 0),                             // As root it does not start otherwise.
		)...)
		browser.ctx, _ = chromedp.NewContext(allocator)
		browser.err = chromedp.Do(browser.ctx)
	})
	require.NoError(t, browser.err)
	return browser.ctx
}

// tab is a browser tab with a server of its own. Selectors are CSS, and name the first match.
type tab struct {
	URL string // of the server

	t   *testing.T
	ctx context.Context

	mu        sync.Mutex
	problems  []string
	tolerated []string
}

// newTab opens a desktop-sized tab in the light scheme. The test fails on any
// console error, exception, violation of the content policy, or dialog.
func newTab(t *testing.T) *tab {
	t.Helper()
	parent := sharedBrowser(t)
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "keyshift.db"))
	require.NoError(t, err)
	web := httptest.NewServer(server.New(db, server.Options{}))
	b := &tab{URL: web.URL, t: t}
	var closeTab context.CancelFunc
	b.ctx, closeTab = chromedp.NewContext(parent, chromedp.WithListener(b.observe))
	t.Cleanup(func() {
		_, _ = attempt(b, chromedp.Evaluate[int]("0")) // Events that are under way come before this answer.
		closeTab()
		web.Close()
		assert.NoError(t, db.Close())
		assert.Empty(t, b.takeProblems(), "the browser reported problems")
	})
	require.NoError(t, chromedp.Do(b.ctx)) // The tab lives as long as the context of its first action.
	call(b, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	b.resize(1280, 900)
	b.scheme("light")
	return b
}

func (b *tab) observe(event any) {
	var problem string
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		problem = (&chromedp.ExceptionError{ExceptionDetails: e.ExceptionDetails}).Error()
	case *runtime.EventConsoleAPICalled:
		if e.Type == "error" || e.Type == "assert" {
			problem = "console." + string(e.Type)
			for _, arg := range e.Args {
				problem += " " + string(arg.Value) + arg.Description
			}
		}
	case *log.EventEntryAdded: // failed requests, and violations of the content policy
		if e.Entry.Level == "error" {
			problem = e.Entry.Text + " " + e.Entry.URL
		}
	case *page.EventJavascriptDialogOpening:
		problem = "dialog: " + e.Message
		accept := page.HandleJavaScriptDialogParams{Accept: true}
		go chromedp.Call(b.ctx, page.HandleJavaScriptDialog, accept) //nolint:errcheck // The tab may have closed.
	}
	if problem != "" {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.problems = append(b.problems, problem)
	}
}

// tolerate lets problems pass that contain the text, such as "status of 404" or "dialog: Delete".
// Dialogs are answered with OK.
func (b *tab) tolerate(text string) { b.tolerated = append(b.tolerated, text) }

// takeProblems returns and forgets the problems so far that are not tolerated.
func (b *tab) takeProblems() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	problems := b.problems
	b.problems = nil
	return slices.DeleteFunc(problems, func(problem string) bool {
		return slices.ContainsFunc(b.tolerated, func(text string) bool { return strings.Contains(problem, text) })
	})
}

func attempt[T any](b *tab, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}

// run runs any action, which must succeed.
func run[T any](b *tab, action chromedp.Action[T]) T {
	b.t.Helper()
	result, err := attempt(b, action)
	require.NoError(b.t, err)
	return result
}

// call sends a command of the DevTools protocol.
func call[P, R any](b *tab, command cdp.Command[P, R], params P) {
	b.t.Helper()
	run(b, func(ctx context.Context, target *chromedp.Target) (R, error) {
		return cdp.Call(ctx, target, command, params)
	})
}

// eval returns the value of JavaScript, or of its promise. Each %s stands for an argument, as JSON.
func eval[T any](b *tab, script string, args ...any) T {
	b.t.Helper()
	return run(b, chromedp.Evaluate[T](b.fill(script, args), chromedp.EvalAwaitPromise))
}

func (b *tab) fill(script string, args []any) string {
	if len(args) == 0 {
		return script
	}
	literals := make([]any, len(args))
	for i, arg := range args {
		literal, err := json.Marshal(arg)
		require.NoError(b.t, err)
		literals[i] = literal
	}
	return fmt.Sprintf(script, literals...)
}

// until waits for a JavaScript expression to hold in a loaded page, across navigations.
func (b *tab) until(condition string, args ...any) {
	b.t.Helper()
	condition = b.fill(condition, args)
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		holds, err := attempt(b, chromedp.Evaluate[bool]("document.readyState === 'complete' && Boolean("+condition+")"))
		if holds {
			return
		}
		require.True(b.t, time.Now().Before(deadline), "never true: %s (last error: %v)", condition, err)
	}
}

// wait waits for an element to be visible.
func (b *tab) wait(selector string) {
	b.t.Helper()
	b.until("document.querySelector(%s)?.checkVisibility()", selector)
}

// open loads one of the app's paths.
func (b *tab) open(path string) {
	b.t.Helper()
	run(b, chromedp.Navigate(b.URL+path))
}

// path returns where the tab is, with the query.
func (b *tab) path() string {
	b.t.Helper()
	return eval[string](b, "location.pathname + location.search")
}

// text waits for an element, and returns the text that it shows.
func (b *tab) text(selector string) string {
	b.t.Helper()
	b.wait(selector)
	return eval[string](b, "(e => e.innerText ?? e.textContent)(document.querySelector(%s))", selector)
}

// attributes returns one attribute of every match, without waiting.
func (b *tab) attributes(selector, name string) []string {
	b.t.Helper()
	return eval[[]string](b, "[...document.querySelectorAll(%s)].map(e => e.getAttribute(%s) ?? '')", selector, name)
}

// centre scrolls to an element, and returns where its middle is.
func (b *tab) centre(selector string) (x, y float64) {
	b.t.Helper()
	b.wait(selector)
	at := eval[[2]float64](b, `(e => {
		e.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
		const box = e.getBoundingClientRect();
		return [box.x + box.width / 2, box.y + box.height / 2];
	})(document.querySelector(%s))`, selector)
	return at[0], at[1]
}

// click does not wait for a page that the click opens: follow it with wait or until.
func (b *tab) click(selector string) {
	b.t.Helper()
	run(b, chromedp.MouseClickXY(b.centre(selector)))
}

func (b *tab) hover(selector string) {
	b.t.Helper()
	x, y := b.centre(selector)
	run(b, chromedp.MouseEvent(chromedp.MouseMoved, x, y))
}

func (b *tab) focus(selector string) {
	b.t.Helper()
	b.wait(selector)
	eval[chromedp.Void](b, "document.querySelector(%s).focus()", selector)
}

// press sends keys, such as kb.Tab or "j", to what has the focus.
func (b *tab) press(keys string, modifiers ...chromedp.Modifier) {
	b.t.Helper()
	run(b, chromedp.KeyEvent(keys, chromedp.KeyModifiers(modifiers...)))
}

func (b *tab) typeInto(selector, text string) {
	b.t.Helper()
	b.focus(selector)
	b.press(text)
}

// pick chooses a recorded file in the page's file input.
func (b *tab) pick(name string) {
	b.t.Helper()
	run(b, chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), []string{testkit.Path(name)}))
}

func (b *tab) resize(width, height int64) {
	b.t.Helper()
	run(b, chromedp.EmulateViewport(width, height))
}

// scheme makes the reader prefer "light" or "dark".
func (b *tab) scheme(name string) {
	b.t.Helper()
	call(b, emulation.SetEmulatedMedia,
		emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: name}}})
}

// upload stores a recorded file through the API, and returns the path of its page.
func (b *tab) upload(name string) string {
	b.t.Helper()
	return b.uploadContent(testkit.File(b.t, name))
}

func (b *tab) uploadContent(content []byte) string {
	b.t.Helper()
	response, err := http.Post(b.URL+"/api/v1/uploads", "application/json", bytes.NewReader(content))
	require.NoError(b.t, err)
	defer response.Body.Close()
	require.Equal(b.t, http.StatusCreated, response.StatusCode)
	var made struct{ ID string }
	require.NoError(b.t, json.NewDecoder(response.Body).Decode(&made))
	return "/u/" + made.ID
}

// tabsOf uploads a recorded file, and returns the paths of all its tabs.
func (b *tab) tabsOf(name string) []string {
	b.t.Helper()
	b.open(b.upload(name))
	paths := b.attributes("nav.tabs a", "href")
	require.NotEmpty(b.t, paths)
	return paths
}
