package server_test

import (
	"bytes"
	"compress/gzip"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/testing/testkit"
	"github.com/keyshift/keyshift/server"
)

func gzipped(t *testing.T, content []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write(content)
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return packed.Bytes()
}

func TestUploadAsBody(t *testing.T) {
	a := start(t, server.Options{})
	for name, kind := range map[string]string{wraparound: "plan", wraparoundState: "state", "azure-disks/before.tfstate": "state"} {
		var made created
		// This is the type that `curl --data-binary` claims.
		got := a.do(http.MethodPost, uploadsAPI, testkit.File(t, name), "Content-Type", "application/x-www-form-urlencoded")
		got.is(http.StatusCreated).decode(&made)
		assert.Regexp(t, `^[0-9a-f]{32}$`, made.ID)
		assert.Equal(t, kind, made.Kind)
		assert.Equal(t, a.URL+"/u/"+made.ID, made.URL)
		assert.Equal(t, made.URL, got.Header.Get("Location"))
		a.page("/u/" + made.ID)
	}
}

func TestUploadAsMultipart(t *testing.T) {
	a := start(t, server.Options{})
	var made created
	a.postForm(uploadsAPI, []field{{"file", "storage.json.gz", gzipped(t, testkit.File(t, wraparound))}}).is(http.StatusCreated).decode(&made)
	assert.Equal(t, "plan", made.Kind)
	assert.Equal(t, "storage.json.gz", a.page("/u/"+made.ID).Find("h1").Text())
}

func TestTitleIsOneLineOfPlainText(t *testing.T) {
	a := start(t, server.Options{})
	var made created
	a.do(http.MethodPost, uploadsAPI+"?title="+url.QueryEscape(" <b>grow</b>\n\tto six "),
		testkit.File(t, wraparound)).is(http.StatusCreated).decode(&made)
	assert.Equal(t, "<b>grow</b> to six", a.page("/u/"+made.ID).Find("h1").Text())
	assert.Equal(t, "<b>grow</b> to six", a.page("/").Find(".uploads li strong").Text())
}

func TestFormWithoutScript(t *testing.T) {
	a := start(t, server.Options{})
	plan := testkit.File(t, wraparound)
	form := a.page("/").Find("form[data-upload]")
	require.Equal(t, "multipart/form-data", form.AttrOr("enctype", ""))
	file, text := form.Find("input[type=file]").AttrOr("name", ""), form.Find("textarea").AttrOr("name", "")

	// A browser sends the field that was left empty too.
	for _, fields := range [][]field{{{file, "plan.json", plan}, {text, "", nil}}, {{file, "", nil}, {text, "", plan}}} {
		link := a.postForm(form.AttrOr("action", ""), fields).is(http.StatusSeeOther).Header.Get("Location")
		assert.Equal(t, 1, a.page(link).Find(".finding[data-kind=rewired]").Length())
	}
}

func TestAFormThatIsSentTwiceIsStoredOnce(t *testing.T) {
	a := start(t, server.Options{})
	newKey := func() []byte { return []byte(a.page("/").Find("input[name=form_key]").AttrOr("value", "")) }
	send := func(key []byte, title string) string {
		fields := []field{{"form_key", "", key}, {"title", "", []byte(title)}, {"text", "", testkit.File(t, wraparoundState)}}
		return a.postForm("/uploads", fields).is(http.StatusSeeOther).Header.Get("Location")
	}
	key := newKey()
	first := send(key, "")
	assert.Equal(t, first, send(key, ""))
	assert.NotEqual(t, first, send(key, "Another name"))
	assert.NotEqual(t, first, send(newKey(), ""))
}

func TestAnEmptyNameKeepsTheOneInTheQuery(t *testing.T) {
	a := start(t, server.Options{})
	fields := []field{{"title", "", nil}, {"file", "a.json", testkit.File(t, wraparoundState)}}
	a.postForm("/uploads?title=Grow", fields).is(http.StatusSeeOther)
	assert.Equal(t, "Grow", a.listed()[0].Title)
}

func TestRefusedFileSaysWhyAndLeavesNothing(t *testing.T) {
	a := start(t, server.Options{})
	plan, before := testkit.File(t, wraparound), a.onDisk()
	for code, content := range map[string][]byte{
		"empty_file":        nil,
		"binary_plan":       testkit.File(t, "other-inputs/binary.tfplan"),
		"event_stream":      testkit.File(t, "other-inputs/event-stream.jsonl"),
		"plan_text":         testkit.File(t, "other-inputs/human-output.txt"),
		"hcl":               testkit.File(t, "secrets/before/main.tf"),
		"truncated":         plan[:len(plan)/2],
		"unrecognized":      []byte(`{"name": "something else"}`),
		"several_documents": bytes.Repeat(plan, 2),
	} {
		got, message := a.do(http.MethodPost, uploadsAPI, content).is(http.StatusBadRequest).problem()
		assert.Equal(t, code, got)

		fields := []field{{"file", "plan.json", content}}
		got, _ = a.postForm("/uploads", fields, "Accept", "application/json").is(http.StatusBadRequest).problem()
		assert.Equal(t, code, got)

		page := a.postForm("/uploads", fields).is(http.StatusBadRequest).document()
		assert.Contains(t, page.Find("main").Text(), strings.ReplaceAll(message, "`", ""))
	}
	assert.Empty(t, a.listed())
	assert.True(t, bytes.Equal(before, a.onDisk()), "the database's files changed")
}

func TestRefusedFormLeavesNothing(t *testing.T) {
	a := start(t, server.Options{})
	plan := testkit.File(t, wraparound)

	code, _ := a.postForm(uploadsAPI, []field{{"file", "", nil}, {"text", "", nil}}).is(http.StatusBadRequest).problem()
	assert.Equal(t, "empty_file", code)
	code, _ = a.postForm(uploadsAPI,
		[]field{{"file", "a.json", plan}, {"review_url", "", []byte("javascript:void(0)")}}).is(http.StatusBadRequest).problem()
	assert.Equal(t, "invalid_request", code)
	code, _ = a.do(http.MethodPost, uploadsAPI, plan, "Content-Type",
		"multipart/form-data; boundary=absent").is(http.StatusBadRequest).problem()
	assert.Equal(t, "malformed", code)
	assert.Empty(t, a.listed())
}

func TestSizeLimitCountsDecompressedBytes(t *testing.T) {
	plan := testkit.File(t, wraparound)
	a := start(t, server.Options{MaxSize: int64(len(plan))})
	longer := append([]byte("\n"), plan...)
	for _, content := range [][]byte{longer, gzipped(t, longer)} {
		code, _ := a.do(http.MethodPost, uploadsAPI, content).is(http.StatusRequestEntityTooLarge).problem()
		assert.Equal(t, "too_large", code)
	}
	assert.Empty(t, a.listed())
	a.upload(plan)
}

func TestRepeatedRequestIsStoredOnce(t *testing.T) {
	a := start(t, server.Options{Exposed: true})
	plan, mine, other := testkit.File(t, wraparound), bearer(a.token(false)), bearer(a.token(true))
	send := func(caller []string, key string, content []byte) string {
		var made created
		a.do(http.MethodPost, uploadsAPI, content, append(caller, "Idempotency-Key", key)...).is(http.StatusCreated).decode(&made)
		return made.ID
	}
	first := send(mine, "run-1", plan)
	a.restart()
	assert.Equal(t, first, send(mine, "run-1", plan))
	assert.NotEqual(t, first, send(mine, "run-2", plan))
	assert.NotEqual(t, first, send(other, "run-1", plan))
	assert.NotEqual(t, first, send(mine, "run-1", testkit.File(t, wraparoundState)))
	assert.NotEqual(t, send(mine, "", plan), send(mine, "", plan))

	keyed := append(mine, "Idempotency-Key", "run-3")
	assert.Equal(t, a.uploadSet(keyed, wraparound, wraparoundState), a.uploadSet(keyed, wraparound, wraparoundState))
}
