package e2e

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/testing/testkit"
)

func axeSource(t *testing.T) string {
	source, err := os.ReadFile(filepath.Join(testkit.Root(), ".ci", "node_modules", "axe-core", "axe.min.js"))
	if errors.Is(err, fs.ErrNotExist) && os.Getenv("CI") == "" {
		t.Skip("axe-core is not installed: run `npm ci --prefix .ci`")
	}
	require.NoError(t, err)
	return string(source)
}

// seriousViolations is a line for each rule that is broken, with its first few elements.
const seriousViolations = `axe.run({ resultTypes: ['violations'], preload: false }).then(result => result.violations
	.filter(v => v.impact === 'serious' || v.impact === 'critical')
	.map(v => v.id + ': ' + v.nodes.slice(0, 3).map(n => n.target + ' ' + n.failureSummary).join('\n')))`

// checkWithAxe checks the page as it is now, in both schemes.
func (b *tab) checkWithAxe(source string) {
	b.t.Helper()
	eval[chromedp.Void](b, source) // The content policy does not apply to DevTools.
	for _, scheme := range []string{"light", "dark"} {
		b.scheme(scheme)
		b.until("document.getAnimations().every(a => !(a instanceof CSSTransition))")
		assert.Empty(b.t, eval[[]string](b, seriousViolations), "%s in the %s scheme", b.path(), scheme)
	}
}

func TestAxeFindsNothingSerious(t *testing.T) {
	source := axeSource(t)
	onEveryPage(t, func(b *tab, _ string) {
		b.unfold()
		eval[chromedp.Void](b, "document.querySelector('details.rename')?.setAttribute('open', '')")
		b.checkWithAxe(source)
	})
}

func TestAxeFindsNothingSeriousInDeleting(t *testing.T) {
	source, b := axeSource(t), newTab(t)
	b.open(b.uploadSet(fixed, wraparound))
	b.click(".delete summary")
	b.checkWithAxe(source)
	b.click(".delete button")
	b.wait(".deleted")
	b.checkWithAxe(source)
}
