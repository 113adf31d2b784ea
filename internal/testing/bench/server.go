package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// app is a server on a new database.
type app struct {
	cmd     *exec.Cmd
	url, db string
	empty   int64 // the size of the database before any upload
	peak    int64 // memory, when the last upload's page had arrived
}

func (b *bench) start() *app {
	a := &app{db: filepath.Join(must(os.MkdirTemp(b.folder, "db")), "keyshift.db")}
	a.launch(b.binary)
	a.empty = a.stop()
	a.launch(b.binary)
	return a
}

// startCapped starts a server that dies if it needs more than some bytes of memory.
func (b *bench) startCapped(bytes int) *app {
	a := &app{db: filepath.Join(must(os.MkdirTemp(b.folder, "db")), "keyshift.db")}
	a.launch("sh", "-c", fmt.Sprintf(`ulimit -d %d && exec "$0" "$@"`, bytes>>10), b.binary)
	return a
}

func (a *app) kill() {
	_ = a.cmd.Process.Kill() // It may have died already.
	_ = a.cmd.Wait()
}

func (a *app) launch(command ...string) {
	a.cmd = exec.Command(command[0], append(command[1:], "serve", "--addr", "127.0.0.1:0", "--db", a.db)...)
	out := bufio.NewReader(must(a.cmd.StdoutPipe()))
	check(a.cmd.Start())
	a.url = strings.TrimSpace(strings.TrimPrefix(must(out.ReadString('\n')), "Keyshift is at"))
	a.get(a.url + "/healthz")
}

// stop returns by how much the database has grown.
func (a *app) stop() int64 {
	check(a.cmd.Process.Signal(os.Interrupt))
	check(a.cmd.Wait())
	return must(os.Stat(a.db)).Size() - a.empty
}

// peakMemory returns a process's largest resident size, on Linux.
func peakMemory(pid int) (bytes int64) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, line, _ := strings.Cut(string(status), "VmHWM:")
	_, _ = fmt.Sscan(line, &bytes)
	return bytes << 10
}

func body(response *http.Response, err error) []byte {
	check(err)
	defer response.Body.Close()
	text := must(io.ReadAll(response.Body))
	if response.StatusCode >= http.StatusBadRequest {
		check(fmt.Errorf("%s: %.300s", response.Status, text))
	}
	return text
}

func (a *app) get(url string) (took time.Duration, bytes int) {
	start := time.Now()
	bytes = len(body(http.Get(url)))
	return time.Since(start), bytes
}

// post uploads a body, and returns the upload's id and the address of its first page.
func (a *app) post(contentType string, content io.Reader) (id, link string) {
	var created struct{ ID, URL string }
	check(json.Unmarshal(body(http.Post(a.url+"/api/v1/uploads", contentType, content)), &created))
	return created.ID, created.URL
}

func (a *app) send(path string) (id, link string) {
	return a.post("application/json", must(os.Open(path)))
}

// upload times a file from its first byte to the last of the first page, and then checks that the answer is right.
func (a *app) upload(path, kind string, pairs int) (link string, took time.Duration) {
	start := time.Now()
	id, link := a.send(path)
	a.get(link)
	took, a.peak = time.Since(start), peakMemory(a.cmd.Process.Pid)
	var report struct {
		Findings []struct {
			Kind  string
			Pairs []struct{}
		}
	}
	check(json.Unmarshal(body(http.Get(a.url+"/api/v1/uploads/"+id)), &report))
	if f := report.Findings[0]; f.Kind != kind || len(f.Pairs) != pairs {
		check(fmt.Errorf("found %d of %s, and not %d of %s", len(f.Pairs), f.Kind, pairs, kind))
	}
	return link, took
}

// crowd measures what one machine holds: uploads from 4 senders, then pages for 64 readers.
func (b *bench) crowd(s shape, path string) {
	a := b.start()
	defer a.stop()
	rate := func(workers int, work func()) float64 {
		const spell = 2 * time.Second
		var done atomic.Int64
		var all sync.WaitGroup
		start := time.Now()
		for range workers {
			all.Go(func() {
				for ; time.Since(start) < spell; done.Add(1) {
					work()
				}
			})
		}
		all.Wait()
		return float64(done.Load()) / time.Since(start).Seconds()
	}
	for _, file := range []struct{ path, size string }{{s.recordedPath(), "113"}, {path, "10,057"}} {
		uploads := rate(4, func() { a.send(file.path) })
		_, link := a.send(file.path)
		pages := rate(64, func() { a.get(link) })
		fmt.Printf("| %s | At %s instances: uploads a second; first pages a second for 64 readers | | %.1f; %.0f | | |\n",
			s.name, file.size, uploads, pages)
	}
}
