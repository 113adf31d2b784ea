package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/oauth2-proxy/mockoidc"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/testing/testkit"
	"github.com/keyshift/keyshift/server"
)

const sessionNotice = "#session-ended"

// signedIn returns a tab that has signed in to a private server by single sign-on, and shows the team's link.
func signedIn(t *testing.T) *team {
	t.Helper()
	p := newProvider(t)
	for range 2 {
		p.QueueUser(&mockoidc.MockUser{Subject: "ana", Email: "ana@example.com", EmailVerified: true})
	}
	b := newTeam(t, server.Options{Private: true, OIDC: p.settings()})
	b.tolerate("status of 401")
	b.open(b.link)
	b.click(`a[href*="/login/oidc"]`)
	b.wait("nav.tabs")
	return b
}

// summary returns the path of the first tab of the team's upload.
func (b *team) summary() string {
	page, _, _ := strings.Cut(b.link, "/attachments")
	return page
}

// signInAgain goes through the sign-in page, and returns the path that it leads to.
func (b *team) signInAgain() string {
	b.t.Helper()
	b.wait(".login")
	assert.Equal(b.t, "Sign in again", b.text("h1"))
	assert.NotContains(b.t, b.text("main"), "Bearer")
	b.click(`a[href*="/login/oidc"]`)
	b.until("document.querySelector(%s)", sessionNotice) // Only the page of someone who is signed in has it.
	return strings.TrimPrefix(b.path(), teamPath)
}

// followNotice checks what the notice says was not done, and returns the path that signing in from it leads to.
func (b *team) followNotice(consequence string) string {
	b.t.Helper()
	assert.Equal(b.t, strings.TrimSpace("Your session has ended. "+consequence), b.text(sessionNotice+" p"))
	b.click(sessionNotice + " a")
	return b.signInAgain()
}

func TestSessionEndsBeforeAPageLoad(t *testing.T) {
	b := signedIn(t)
	b.endSession()
	b.open(b.link)
	assert.Equal(t, b.link, b.signInAgain())
}

func TestSessionEndsBeforeADelete(t *testing.T) {
	b := signedIn(t)
	b.endSession()
	b.confirmDelete()
	assert.Contains(t, b.text(".login .problem"), "nothing was done")
	assert.Equal(t, b.link, b.signInAgain())
	b.confirmDelete()
	b.wait(".deleted")
}

func TestSessionEndsBeforeAnUpload(t *testing.T) {
	large := filepath.Join(t.TempDir(), "large.json")
	require.NoError(t, os.WriteFile(large, make([]byte, 40<<20), 0o600))
	for name, file := range map[string]string{"small": testkit.Path(wraparound), "large": large} {
		t.Run(name, func(t *testing.T) {
			b := signedIn(t)
			b.tolerate("net::ERR_CONNECTION") // The server does not wait for the rest of a large file.
			page := "/compare?before=" + strings.TrimPrefix(b.summary(), "/u/")
			b.open(page)
			b.endSession()
			run(b.tab, chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), []string{file}))
			assert.Equal(t, page, b.followNotice("Nothing was uploaded."))
		})
	}
}

func TestSessionEndsBeforeAnUploadWithoutScript(t *testing.T) {
	for name, pageOf := range map[string]func(*team) string{
		"home":            func(*team) string { return "/" },
		"add the sources": func(b *team) string { return b.summary() + "/sources" },
	} {
		t.Run(name, func(t *testing.T) {
			b := signedIn(t)
			b.open(pageOf(b))
			b.endSession()
			eval[chromedp.Void](b.tab, "document.querySelector('form[data-upload]').submit()") // This fires no event for the script.
			assert.Equal(t, pageOf(b), b.signInAgain())
		})
	}
}

func TestSessionEndsBeforeASwap(t *testing.T) {
	b := signedIn(t)
	b.open(b.summary() + "/refactor?resource=aws_ebs_volume.data")
	b.endSession()
	b.typeInto("input[name=key]", "Z")
	assert.Regexp(t, `/refactor\?.*key=[^&]*Z`, b.signInAgain())
	assert.Contains(t, b.attributes("input[name=key]", "value")[0], "Z")
}

func TestSessionEndsBeforeACopy(t *testing.T) {
	b := signedIn(t)
	b.open(b.summary() + "/refactor?resource=aws_ebs_volume.data")
	b.typeInto("input[name=key]", "Z")
	b.until("new URLSearchParams(location.search).get('key')?.includes('Z')")
	swapped := strings.TrimPrefix(b.path(), teamPath)
	b.endSession()
	b.click("header .menu summary")
	b.click("header .menu [data-copy]")
	assert.Equal(t, swapped, b.followNotice("Nothing was copied."))
}

func TestSessionEndsBeforeADownload(t *testing.T) {
	b := signedIn(t)
	b.endSession()
	b.click("header .menu summary")
	b.click("header .menu a[download]")
	assert.Equal(t, b.link, b.followNotice(""))
}

func TestSessionEndsBeforeTheHazardsArrive(t *testing.T) {
	const state = "volumes-wraparound/before.tfstate"
	files := testkit.SourcesOf(t, state)
	for i := range 10 { // With this many inputs, the page does not wait for the search.
		files["spares.tf"] += fmt.Sprintf("variable \"n%[1]d\" { default = 0 }\nresource \"terraform_data\" \"r%[1]d\" { count = var.n%[1]d }\n", i)
	}
	archive := filepath.Join(t.TempDir(), "sources.zip")
	require.NoError(t, os.WriteFile(archive, files.ZIP(t), 0o600))
	b := signedIn(t)
	b.open("/")
	b.endAt.Store("hazards")
	run(b.tab, chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), []string{testkit.Path(state), archive}))
	b.followNotice("The hazards were not loaded.")
	assert.Contains(t, b.text(".hazards"), "Adding a storage node")
}

func TestReaderSignsInFromAnUpload(t *testing.T) {
	b := newTeam(t, server.Options{})
	b.open(b.link)
	b.click("header a[data-sign-in]")
	b.typeInto("input[name=token]", b.token+"\r")
	b.wait(".delete summary")
	assert.Equal(t, teamPath+b.link, b.path())
}
