//go:build linux

package resilience

import (
	"bufio"
	"bytes"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/testing/testkit"
	_ "github.com/keyshift/keyshift/server" // A change to it must void cached results. It brings the SQLite driver too.
)

const (
	uploadsAPI = "/api/v1/uploads"
	// patience only ends a test that hangs, so it is ample for a busy machine.
	patience = 2 * time.Minute
)

var (
	binary string
	source = filepath.Join(testkit.Root(), "cmd", "keyshift")
)

func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "faults")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)
	binary = filepath.Join(folder, "under-test")
	info, _ := debug.ReadBuildInfo()
	racing := slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) // Then so is the server.
	if out, err := exec.Command("go", "build", "-buildvcs=false", fmt.Sprint("-race=", racing),
		"-ldflags=-s", "-o", binary, source).CombinedOutput(); err != nil {
		log.Panicf("building: %v\n%s", err, out)
	}
	if err := os.Chmod(folder, 0o755); err != nil { // Another user runs it too.
		log.Panic(err)
	}
	m.Run()
}

func newDatabase(t *testing.T) string { return filepath.Join(t.TempDir(), "uploads.db") }

// command returns a command of the binary that sees none of the developer's settings.
func command(t *testing.T, db string, args ...string) *exec.Cmd {
	_, err := os.ReadDir(source) // This too is for the cache of test results.
	require.NoError(t, err)
	cmd := exec.CommandContext(t.Context(), binary, args...)
	cmd.Env = []string{"KEYSHIFT_ADDR=127.0.0.1:0", "KEYSHIFT_DB=" + db}
	return cmd
}

// process is a running server.
type process struct {
	address string
	t       *testing.T
	cmd     *exec.Cmd
	client  *http.Client
	wait    func() error
}

func serve(t *testing.T, db string, flags ...string) *process {
	t.Helper()
	return launch(t, command(t, db, append([]string{"serve"}, flags...)...))
}

func launch(t *testing.T, cmd *exec.Cmd) *process {
	t.Helper()
	var logged bytes.Buffer
	cmd.Stderr = &logged
	out, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	p := &process{
		t: t, cmd: cmd, wait: sync.OnceValue(cmd.Wait),
		client: &http.Client{Timeout: patience, Transport: &http.Transport{MaxIdleConnsPerHost: 100}},
	}
	t.Cleanup(func() {
		p.kill()
		assert.NotContains(t, logged.String(), "panic")
		assert.NotContains(t, logged.String(), "DATA RACE")
		if t.Failed() {
			t.Log(regexp.MustCompile(`(?m)^.*level=INFO.*\n`).ReplaceAllString(logged.String(), ""))
		}
	})
	line, _ := bufio.NewReader(out).ReadString('\n')
	p.address = regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(line)
	require.NotEmpty(t, p.address, "the first line is %q", line)
	return p
}

func (p *process) kill() {
	_ = p.cmd.Process.Signal(syscall.SIGKILL) // It may have ended.
	_ = p.wait()
	p.client.CloseIdleConnections()
}

// answer is a response, or the error that came in its place.
type answer struct {
	err    error
	status int
	header http.Header
	body   string

	ID      string
	Uploads []struct{ ID string }
	Error   struct{ Code, Message string }
}

func read(response *http.Response, err error) answer {
	if err != nil {
		return answer{err: err}
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return answer{err: err}
	}
	a := answer{status: response.StatusCode, header: response.Header, body: string(body)}
	_ = json.Unmarshal(body, &a) // A page is no JSON.
	return a
}

func (p *process) get(path string) answer {
	return read(p.client.Get("http://" + p.address + path))
}

func (p *process) post(body []byte) answer {
	return read(p.client.Post("http://"+p.address+uploadsAPI, "application/json", bytes.NewReader(body)))
}

// plan returns a small plan that shows its mark on the page of changes.
func plan(mark string) []byte {
	return fmt.Appendf(nil, `{"format_version": "1.2", "terraform_version": "1.9.0", "resource_changes": [{
		"address": "aws_instance.%[1]s", "mode": "managed", "type": "aws_instance", "name": %[1]q,
		"change": {"actions": ["create"], "before": null, "after": {"ami": "ami-1"}}}]}`, mark)
}

// ledger records the uploads that the server acknowledged.
type ledger struct {
	mu    sync.Mutex
	links []link
}

type link struct{ id, mark string }

// upload sends a plan of its own, and records it if it is acknowledged.
func (l *ledger) upload(p *process, name string) answer {
	mark := name + "_end" // No mark is the start of another.
	got := p.post(plan(mark))
	if got.status == http.StatusCreated {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.links = append(l.links, link{got.ID, mark})
	}
	return got
}

func (l *ledger) all() []link {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.links
}

// opens checks that each link shows its own plan.
func (p *process) opens(links ...link) {
	p.t.Helper()
	for _, l := range links {
		got := p.get("/u/" + l.id + "/changes")
		if !assert.Equal(p.t, http.StatusOK, got.status, got.err) || !assert.Contains(p.t, got.body, l.mark) {
			return
		}
	}
}

// goesOn checks that the server is healthy, holds so many uploads, and takes another.
func (p *process) goesOn(stored int) {
	p.t.Helper()
	require.Equal(p.t, http.StatusOK, p.get("/healthz").status)
	assert.Len(p.t, p.get(uploadsAPI+"?per_page=200").Uploads, stored)
	var l ledger
	got := l.upload(p, "afterwards")
	require.Equal(p.t, http.StatusCreated, got.status, got.body)
	p.opens(l.all()...)
}

// assertSound checks a database that no server has open.
func assertSound(t *testing.T, path string) {
	t.Helper()
	db, err := sql.Open("sqlite3", path)
	require.NoError(t, err)
	defer db.Close()
	for query, want := range map[string]string{
		`PRAGMA integrity_check`:                        "ok",
		`SELECT count(*) FROM pragma_foreign_key_check`: "0",
		`SELECT count(*) FROM uploads WHERE kind != 'set' AND seq NOT IN (SELECT upload FROM documents)`: "0",
	} {
		var got string
		require.NoError(t, db.QueryRowContext(t.Context(), query).Scan(&got))
		assert.Equal(t, want, got, query)
	}
}
