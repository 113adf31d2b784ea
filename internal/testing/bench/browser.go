package main

import (
	"context"
	"os"
	"os/exec"
	"time"

	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

const graphTab = `nav.tabs a[href$="/graph"]`

// paint times a file from being picked on the home page, through the findings
// page and a click on the Graph tab, to the frame after the graph is drawn.
func (b *bench) paint(path string) (time.Duration, bool) {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		return 0, false
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(chromium), chromedp.WindowSize(1400, 900), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-gpu", true), chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	ctx, stop := context.WithTimeout(context.Background(), time.Minute)
	defer stop()
	ctx, closeBrowser := chromedp.NewExecAllocator(ctx, options...)
	defer closeBrowser()
	ctx, closeTab := chromedp.NewContext(ctx)
	defer closeTab()
	a := b.start()
	defer a.stop()
	check(chromedp.Do(ctx, chromedp.Navigate(a.url), chromedp.Sleep(time.Second))) // The browser is still starting.
	const nextFrame = `new Promise((done) => requestAnimationFrame(() => setTimeout(done)))`
	awaited := func(p *runtime.EvaluateParams) { p.AwaitPromise = new(true) }
	start := time.Now()
	check(chromedp.Do(ctx,
		chromedp.SetUploadFiles(chromedp.CSS(`.drop input`), []string{path}),
		// chromedp's own click holds a node of a page that may still be loading, and fails if the page's nodes are renumbered.
		chromedp.WaitVisible(chromedp.CSS(graphTab)),
		chromedp.Evaluate[chromedp.Void](`document.querySelector('`+graphTab+`').click()`),
		chromedp.WaitVisible(chromedp.CSS(`.canvas.live [data-card]`)),
		chromedp.Evaluate[chromedp.Void](nextFrame, awaited),
	))
	return time.Since(start), true
}
