package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const anyPort = "127.0.0.1:0"

// serving runs a command line that serves, and returns the URL that it prints.
// stop interrupts it and returns its exit code; the end of the test does so too.
func serving(t *testing.T, args ...string) (url string, stop func() int) {
	t.Helper()
	ctx, interrupt := context.WithCancel(t.Context())
	printed, out := io.Pipe()
	exited := make(chan int, 1)
	go func() {
		defer out.Close()
		exited <- run(ctx, args, &console{out: out, err: t.Output()})
	}()
	stop = sync.OnceValue(func() int {
		interrupt()
		return <-exited
	})
	t.Cleanup(func() { stop() })
	line, _ := bufio.NewReader(printed).ReadString('\n')
	require.NoError(t, printed.Close()) // Later lines must not wait for a reader.
	url = regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(line)
	require.NotEmpty(t, url, "the first line is %q", line)
	return url, stop
}

// exchange sends a request with a file, or none, and returns the JSON of the answer.
func exchange(t *testing.T, method, url, file string, status int) (answer map[string]any) {
	t.Helper()
	var body []byte
	var err error
	if file != "" {
		body, err = os.ReadFile(file)
		require.NoError(t, err)
	}
	request, err := http.NewRequestWithContext(t.Context(), method, url, bytes.NewReader(body))
	require.NoError(t, err)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	require.Equal(t, status, response.StatusCode)
	require.NoError(t, json.NewDecoder(response.Body).Decode(&answer))
	return answer
}

func TestServeKeepsUploadsAndAgreesWithExplain(t *testing.T) {
	args := []string{"serve", "--addr", anyPort, "--db", filepath.Join(t.TempDir(), "uploads.db")}
	url, stop := serving(t, args...)
	id := exchange(t, http.MethodPost, url+"/api/v1/uploads", dangerousPlan, http.StatusCreated)["id"].(string)
	require.Equal(t, 0, stop())

	var want map[string]any
	require.NoError(t, json.Unmarshal([]byte(keyshift(t, "explain", dangerousPlan, "--format", "json").out), &want))
	want["id"] = id
	url, _ = serving(t, args...)
	assert.Equal(t, want, exchange(t, http.MethodGet, url+"/api/v1/uploads/"+id, "", http.StatusOK))
}

func TestNoCommandServesAsTheVariablesSay(t *testing.T) {
	db := filepath.Join(t.TempDir(), "uploads.db")
	t.Setenv("KEYSHIFT_ADDR", anyPort)
	t.Setenv("KEYSHIFT_DB", db)
	t.Setenv("KEYSHIFT_MAX_SIZE", "1KiB")
	url, _ := serving(t)
	assert.FileExists(t, db)
	exchange(t, http.MethodPost, url+"/api/v1/uploads", dangerousPlan, http.StatusRequestEntityTooLarge)

	t.Setenv("KEYSHIFT_ADDR", strings.TrimPrefix(url, "http://"))
	assert.Equal(t, ended{}, keyshift(t, "health"))
}

func TestDatabaseIsInTheDataFolderByDefault(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("XDG_DATA_HOME", folder)
	serving(t, "--addr", anyPort)
	assert.FileExists(t, filepath.Join(folder, "keyshift", "keyshift.db"))
}

func TestServeSaysWhichFlagToChange(t *testing.T) {
	taken := httptest.NewServer(http.NotFoundHandler())
	defer taken.Close()
	db := filepath.Join(t.TempDir(), "uploads.db")
	assertFails(t, keyshift(t, "serve", "--addr", taken.Listener.Addr().String(), "--db", db), "--addr")

	require.NoError(t, os.WriteFile(db, nil, 0o600))
	assertFails(t, keyshift(t, "serve", "--addr", anyPort, "--db", filepath.Join(db, "inside-a-file.db")), "--db")
}

func TestHealthFailsOnAnError(t *testing.T) {
	sick := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusInternalServerError)
	}))
	defer sick.Close()
	assertFails(t, keyshift(t, "health", "--addr", sick.Listener.Addr().String()), "500")
}

func TestLocalURL(t *testing.T) {
	for listening, want := range map[string]string{
		":80": "http://127.0.0.1:80", "0.0.0.0:80": "http://127.0.0.1:80", "[::]:80": "http://127.0.0.1:80",
		"[::1]:80": "http://[::1]:80", "localhost:80": "http://localhost:80",
	} {
		assert.Equal(t, want, localURL(listening))
	}
}
