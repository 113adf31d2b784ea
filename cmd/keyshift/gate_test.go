package main

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/keyshift/keyshift/internal/testing/testkit"
	"github.com/keyshift/keyshift/server"
)

var offeredID = regexp.MustCompile(`(?m)^  (ks-\w+) <why this is intended>$`)

// replacing writes a plan that replaces some databases, and returns its path.
func replacing(t *testing.T, names ...string) string {
	p := testkit.NewPlan(t)
	for _, name := range names {
		p.Replace("aws_db_instance."+name, testkit.Attrs{"identifier": name, "engine": "mysql"}, testkit.Attrs{"engine": "postgres"})
	}
	path := filepath.Join(t.TempDir(), "plan.json")
	require.NoError(t, os.WriteFile(path, p.JSON(), 0o600))
	return path
}

// idToAccept returns the id that the failure offers.
func idToAccept(t *testing.T, plan string, flags ...string) string {
	got := keyshift(t, append([]string{"explain", plan}, flags...)...)
	require.Equal(t, 2, got.code, got.err)
	require.Regexp(t, offeredID, got.err)
	return offeredID.FindStringSubmatch(got.err)[1]
}

func writeAcceptFile(t *testing.T, content string) {
	require.NoError(t, os.WriteFile(".keyshift-accept", []byte(content), 0o600))
}

func TestOnlyItsOwnFlagStopsDataLoss(t *testing.T) {
	plan := replacing(t, "orders")
	assert.Equal(t, 0, keyshift(t, "explain", plan, "--fail-on", "warning").code)
	assert.Equal(t, 0, keyshift(t, "explain", dangerousPlan, "--fail-on-data-loss").code, "its volumes only move")

	id := idToAccept(t, plan, "--fail-on-data-loss")
	assert.Equal(t, "keyshift: the check fails on:\n"+
		"  "+id+"  This plan destroys 1 database that holds data: orders\n"+
		"If that is intended, commit this line with your reason to .keyshift-accept:\n"+
		"  "+id+" <why this is intended>\n"+
		"For one run, --accept "+id+" does the same. An id changes when other objects are hit.\n",
		keyshift(t, "explain", plan, "--fail-on-data-loss").err)
	assert.Equal(t, 0, keyshift(t, "explain", plan, "--fail-on-data-loss", "--accept", id).code)
	assert.Equal(t, 2, keyshift(t, "explain", replacing(t, "orders", "billing"), "--fail-on-data-loss", "--accept", id).code)
}

func TestAGateOnAStateSaysThatItChecksNothing(t *testing.T) {
	state := testkit.Path("list-removal/before.state.json")
	for flag, code := range map[string]int{"--fail-on-data-loss": 1, "--fail-on=danger": 0} {
		got := keyshift(t, "explain", state, flag)
		assert.Equal(t, code, got.code)
		assert.Contains(t, got.err, "the gate has no plan to check")
	}
	assert.Empty(t, keyshift(t, "explain", state).err)
}

func TestAPlanThatFailedNeverPasses(t *testing.T) {
	const name = "other-inputs/errored.plan.json"
	for _, flag := range []string{"--fail-on-data-loss", "--fail-on=danger"} {
		got := keyshift(t, "explain", testkit.Path(name), flag, "--accept", testkit.Case(t, name).Findings[0].ID)
		assert.Equal(t, 2, got.code)
		assert.NotContains(t, got.err, "intended")
	}
}

func TestNoPlanOfAFolderSlipsPastTheGate(t *testing.T) {
	r := newReceiver(t, server.Options{})
	saved := testkit.Files{"tfplan": "binary"}.ZIP(t)
	for _, c := range []struct {
		name    string
		content []byte
		isPlan  bool
	}{
		{"prod.tfplan", saved, true},
		{"prod.json", []byte("Error: Failed to read the given file as a state or plan file\n"), true},
		{"staging.tfplan", saved, false},
		{"tfplan", saved, false},
		{"package.json", []byte(`{"name": "infra"}`), false},
	} {
		folder := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(folder, "staging.json"), testkit.File(t, "list-removal/append.plan.json"), 0o600))
		require.NoError(t, os.WriteFile(filepath.Join(folder, c.name), c.content, 0o600))
		gated, plain := r.upload(folder, "--fail-on-data-loss"), r.upload(folder)
		assert.Equal(t, 0, plain.code, c.name)
		if c.isPlan {
			assertFails(t, gated, c.name)
			assert.Contains(t, plain.err, c.name)
		} else {
			assert.Equal(t, 0, gated.code, gated.err)
			assert.Empty(t, plain.err)
		}
	}
}

func TestWhatIsAcceptedIsStillShown(t *testing.T) {
	t.Chdir(t.TempDir())
	id := idToAccept(t, dangerousPlan, "--fail-on", "danger")
	writeAcceptFile(t, id+" The nodes are <b>empty</b>, says @ops\nks-00000000 A reason of another team\n")
	for format, want := range map[string]string{
		"text":     "\n  The nodes are <b>empty</b>, says @ops\n",
		"markdown": "The nodes are &#60;b&#62;empty&#60;/b&#62;, says &#64;&#8203;ops",
		"json":     `"id":"` + id + `","accepted":{"reason":"The nodes are`,
	} {
		got := keyshift(t, "explain", dangerousPlan, "--fail-on", "danger", "--format", format)
		assert.Equal(t, 0, got.code, got.err)
		assert.Contains(t, got.out, want)
		assert.Contains(t, got.out, "6 volumes")
	}

	r := newReceiver(t, server.Options{})
	got := r.upload(dangerousPlan, "--fail-on", "danger")
	require.Equal(t, 0, got.code, got.err)
	assert.Contains(t, download(t, strings.TrimSpace(got.out)), "The nodes are &lt;b&gt;empty&lt;/b&gt;, says @ops")
	document := download(t, r.URL+"/api/v1/uploads/"+r.stored()[0].ID+"/document")
	assert.NotContains(t, document, "another team")

	writeAcceptFile(t, "")
	assert.Equal(t, 2, keyshiftReading(t, document, "explain", "-", "--fail-on", "danger").code, "a file cannot accept itself")
}

func download(t *testing.T, url string) string {
	response, err := http.Get(url)
	require.NoError(t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return string(content)
}

func TestAcceptFileAsPeopleSaveIt(t *testing.T) {
	plan := replacing(t, "orders")
	id := idToAccept(t, plan, "--fail-on-data-loss")
	root := t.TempDir()
	for _, folder := range []string{".git", "envs/prod"} {
		require.NoError(t, os.MkdirAll(filepath.Join(root, folder), 0o700))
	}
	fromPowerShell, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(id + " Größer now\r\n")
	require.NoError(t, err)
	for _, content := range []string{
		id + " Größer now", "\ufeff# Ours\r\n\r\n  " + id + "\tGrößer now\r\n", id + ": Größer now\n", id + " # Größer now\n", fromPowerShell,
	} {
		t.Chdir(root)
		writeAcceptFile(t, content)
		t.Chdir("envs/prod")
		got := keyshift(t, "explain", plan, "--fail-on-data-loss", "--format", "json")
		require.Equal(t, 0, got.code, got.err)
		var report struct {
			Notes []struct{ Accepted struct{ Reason string } }
		}
		require.NoError(t, json.Unmarshal([]byte(got.out), &report))
		assert.Equal(t, "Größer now", report.Notes[0].Accepted.Reason)
	}
}

func TestWrongAcceptancesNameTheMistake(t *testing.T) {
	t.Chdir(t.TempDir())
	assertFails(t, keyshift(t, "explain", harmlessPlan, "--accept", "all"), `"all" is none`)
	assertFails(t, keyshift(t, "explain", harmlessPlan, "--accept-file", "absent"), "absent")
	for content, want := range map[string]string{
		"\nks-0a1b2c3d\n":                    ".keyshift-accept:2: ks-0a1b2c3d has no reason",
		"ks-0a1b2c3d <why this is intended>": ".keyshift-accept:1: ks-0a1b2c3d has no reason",
		"CANARY is in another file":          ".keyshift-accept:1: a line must start with an id",
	} {
		writeAcceptFile(t, content)
		got := keyshift(t, "explain", harmlessPlan)
		assertFails(t, got, want)
		assert.NotContains(t, got.err, "CANARY")
	}
}

func TestAReasonHoldsNoSecret(t *testing.T) {
	t.Chdir(t.TempDir())
	plan := replacing(t, "orders")
	writeAcceptFile(t, idToAccept(t, plan, "--fail-on-data-loss")+" Copied to postgres://admin:CANARY-4711@db.example/orders")
	got := keyshift(t, "explain", plan)
	assert.Contains(t, got.out, "Copied to postgres://")
	assert.NotContains(t, got.out, "CANARY")
}
