package main

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/testing/testkit"
	"github.com/keyshift/keyshift/server"
	"github.com/keyshift/keyshift/store"
)

func TestRefactorPrintsWhatTheAPIAnswers(t *testing.T) {
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "keyshift.db"))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	handler := server.New(db, server.Options{})
	call := func(method, path string, body []byte) []byte {
		recorder := httptest.NewRecorder()
		handler.ServeHTTP(recorder, httptest.NewRequest(method, "http://127.0.0.1/api/v1/uploads"+path, bytes.NewReader(body)))
		require.Less(t, recorder.Code, http.StatusMultipleChoices, recorder.Body)
		return recorder.Body.Bytes()
	}
	const runner = "google_compute_instance_from_template."
	for name, query := range map[string]url.Values{
		"volumes-wraparound/change.plan.json": {"resource": {"aws_volume_attachment.data"}, "key": {"{instance_id.@key}:{device_name}"}},
		"list-removal/change.plan.json":       {"resource": {"module.frontend.aws_instance.web"}, "key": {"{ami}"}},
		"blue-green-merge/before.tfstate":     {"resource": {runner + "blue", runner + "green"}, "into": {"runner"}},
		"remove-one-node/before.tfstate": {
			"resource": {"aws_instance.agent"}, "remove": {"aws_instance.agent[3]"}, "add": {"spare"}, "at": {"2"},
		},
	} {
		args := []string{"refactor", testkit.Path(name), "--format", "json"}
		for flag, values := range query {
			for _, v := range values {
				args = append(args, "--"+flag, v)
			}
		}
		var made struct{ ID string }
		require.NoError(t, json.Unmarshal(call(http.MethodPost, "", testkit.File(t, name)), &made))
		got := keyshift(t, args...)
		require.Zero(t, got.code, got.err)
		assert.JSONEq(t, string(call(http.MethodGet, "/"+made.ID+"/refactor?"+query.Encode(), nil)), got.out, name)
	}
}

func TestRefactorPrintsTheOutcomesOrFailsOnABadKey(t *testing.T) {
	got := keyshift(t, "refactor", dangerousPlan, "--resource", "aws_ebs_volume.data")
	assert.Zero(t, got.code)
	assert.Regexp(t, `with moved +39 to add, 21 to change, 0 to destroy`, got.out)
	assertFails(t, keyshift(t, "refactor", dangerousPlan, "--resource", "aws_ebs_volume.data", "--key", "{size}", "--format", "moved"),
		"cannot work")
}

func TestRefactorWarnsOnStandardErrorAndInTheFile(t *testing.T) {
	for _, format := range []string{"hcl", "moved", "sh"} {
		got := keyshift(t, "refactor", testkit.Path("fixed-pool/grow.plan.json"),
			"--resource", "aws_volume_attachment.data", "--key", "{instance_id.tags.Name}:{device_name}", "--format", format)
		assert.Zero(t, got.code)
		assert.Contains(t, got.err, "Do not apply this. 4 volumes", format)
		assert.Contains(t, got.out, "# WARNING: Do not apply this. 4 volumes", format)
	}
}

func TestRefactorSaysWhyItCannotDoWhatIsAsked(t *testing.T) {
	assertFails(t, keyshift(t, "refactor", testkit.Path("cidr-shift/insert.plan.json"), "--resource", "aws_subnet.tier", "--format",
		"count-sh"), "under count")
	assertFails(t, keyshift(t, "refactor", dangerousPlan, "--resource", "aws_volume_attachment.data", "--without", "aws_ebs_volume.dta"),
		"Choose from aws_ebs_volume.data")
}
