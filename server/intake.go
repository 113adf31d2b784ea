package server

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/keyshift/keyshift/internal/base/fault"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/input"
	"github.com/keyshift/keyshift/internal/input/document"
	"github.com/keyshift/keyshift/internal/input/folder"
	"github.com/keyshift/keyshift/internal/input/ingest"
	"github.com/keyshift/keyshift/internal/input/source"
	"github.com/keyshift/keyshift/internal/model/leftout"
	"github.com/keyshift/keyshift/internal/present/naming"
	"github.com/keyshift/keyshift/internal/present/summary"
	"github.com/keyshift/keyshift/internal/refactor"
	"github.com/keyshift/keyshift/store"
)

// intake reads a request's files straight from the connection, so nothing reaches the disk before it is redacted.
type intake struct {
	server  *Server
	fields  url.Values
	files   []store.Entry
	paths   []string // of the files, as labels; "" for one without
	indexes map[*store.Upload]store.Index
	stored  int64
	last    *analysis.Analysis // of the only file, if nothing came after it

	indexing *indexing // of the last file, until it is among indexes

	place   *place // taken for the first file
	pending *pendingFile
	sources sourceParts

	survey   folder.Survey  // of the parts named "found"
	reported []leftout.File // by a caller that has searched a folder itself
}

// pendingFile is a file that waits for the sources that may follow it.
type pendingFile struct {
	*input.Raw
	path string
}

const (
	mostFiles = 1000
	mostParts = 10 * mostFiles // with the fields, and the files that are passed over
)

var errTooMany = fault.New(fault.TooLarge, "A set can hold at most %d files. Upload them in several sets.", mostFiles)

var errNoFile = fault.New(fault.Empty, "No plan or state is among what was sent. "+
	"Write one with `terraform show -json tfplan > plan.json`, and choose it, or send it as `curl -F file=@plan.json`.")

func (in *intake) read(r *http.Request) error {
	defer func() {
		if in.place != nil {
			in.place.leave()
		}
	}()
	form, err := r.MultipartReader()
	if err == nil {
		err = in.readForm(r.Context(), form)
	} else {
		err = in.add(r.Context(), "", r.Body)
	}
	if err != nil {
		return err
	}
	switch {
	case in.pending != nil:
		return in.finishPending(len(in.files) == 0)
	case len(in.files) == 0:
		return cmp.Or(nothingRead(in.leftOut()), in.sources.alone, errNoFile)
	default:
		return nil
	}
}

func (in *intake) takePlace(ctx context.Context) (err error) {
	if in.place == nil {
		in.place, err = in.server.uploading.take(ctx)
	}
	return err
}

func (in *intake) readForm(ctx context.Context, form *multipart.Reader) error {
	for parts := 0; ; parts++ {
		part, err := form.NextPart()
		switch {
		case err == io.EOF: // A wrapped EOF means that the form is cut off.
			return nil
		case err != nil:
			return fault.New(fault.Malformed, "The form is cut off or damaged. Send the file again.")
		case parts == mostParts:
			return errTooMany
		}
		if err := in.readPart(ctx, part); err != nil {
			return err
		}
		if len(in.files) >= mostFiles {
			return errTooMany
		}
	}
}

// readPart takes a file, sources, pasted text, or a field. A part named "found" is a file that was found in a folder.
func (in *intake) readPart(ctx context.Context, part *multipart.Part) error {
	_, parameters, _ := mime.ParseMediaType(part.Header.Get("Content-Disposition"))
	path, field, body := parameters["filename"], part.FormName(), bufio.NewReader(part) // FileName would drop the folders.
	if path == "" && field != "file" && field != "text" && field != "source" {
		return in.readField(field, body)
	}
	if _, err := body.Peek(1); path == "" && errors.Is(err, io.EOF) {
		return nil
	}
	if field == "found" && !source.IsPart(path) {
		return named(path, in.addFound(ctx, path, body))
	}
	if isSource(field, path, body) {
		return in.addSource(ctx, path, body)
	}
	return named(path, in.add(ctx, path, body))
}

// readField lets a field that was left empty keep the value from the query.
func (in *intake) readField(name string, body io.Reader) error {
	const longest = 4096
	text, _ := io.ReadAll(io.LimitReader(body, longest)) // The next part tells of a form that is cut off.
	if name == "left_out" {
		return in.addReported(string(text))
	}
	if len(text) > 0 {
		in.fields.Set(name, string(text))
	}
	return nil
}

// named says which file an error is about. Even the first file may be one of many.
func named(path string, err error) error {
	if problem := fault.From(err); problem != nil && label(path) != "" {
		return fault.New(problem.Code, "%s: %s", withoutBackticks(label(path)), problem.Message)
	}
	return err
}

// withoutBackticks keeps a name in a message from being set as a command.
func withoutBackticks(name string) string { return strings.ReplaceAll(name, "`", "'") }

// add reads a plan or state.
func (in *intake) add(ctx context.Context, path string, file io.Reader) error {
	raw, refusal, err := in.open(ctx, file)
	if err := cmp.Or(err, refusal); err != nil {
		return err
	}
	return in.keep(path, raw)
}

// open reads a file. The refusal is the reader's, and err is a failure of the server's own work beside it.
func (in *intake) open(ctx context.Context, file io.Reader) (raw *input.Raw, refusal, err error) {
	if err := in.takePlace(ctx); err != nil {
		return nil, nil, err
	}
	raw, refusal = input.Open(file, in.server.options.MaxSize, func(size int64) error {
		err = in.makeRoom(size)
		return err
	})
	return raw, refusal, err
}

// makeRoom lets the file that is being read grow to a size. Two large files are never in memory together.
func (in *intake) makeRoom(size int64) error {
	if size >= largeFrom && in.pending != nil {
		if err := in.finishPending(false); err != nil {
			return err
		}
		in.last = nil
	}
	return in.place.grow(size + in.sources.size)
}

// keep makes a file the one that waits, and finishes the one before it.
func (in *intake) keep(path string, raw *input.Raw) error {
	if in.pending != nil {
		if err := in.finishPending(false); err != nil {
			return err
		}
	}
	raw.Strict = in.server.options.StrictSecrets
	in.pending, in.last = &pendingFile{raw, path}, nil
	return nil
}

// finishPending redacts and analyses the file that waits, with the sources so far.
// The index of a large file that is alone in its request is left under way.
func (in *intake) finishPending(isAlone bool) error {
	if err := in.place.ctx.Err(); err != nil {
		return err
	}
	name, snap := label(in.pending.path), in.pending.Finish(&in.sources.Pool, in.pending.path)
	in.pending = nil
	var stored store.Document
	var both errgroup.Group
	both.Go(func() error {
		return guarded(func() (err error) {
			stored, err = store.Compress(func(out io.Writer) error { return document.Write(out, snap) })
			return err
		})
	})
	a := refactor.AnalyzeBeside(snap, func(a *analysis.Analysis) { in.indexing = in.server.startIndexing(a) })
	if err := both.Wait(); err != nil {
		return err
	}
	in.stored += int64(len(stored))
	if in.stored > in.server.options.MaxSize {
		return ingest.TooLarge(in.server.options.MaxSize)
	}
	worst := summary.WorstOf(a)
	u := &store.Upload{Kind: snap.Kind, Summary: a.Summary, Title: name}
	if name == "" {
		u.Title = label(naming.OfContent(snap))
	}
	u.Severity, u.Headline, u.DataLost = string(worst.Level), label(worst.Title), len(a.DataLost)
	if snap.Sources != nil {
		u.SourceFiles = len(snap.Sources.Files)
	}
	in.files = append(in.files, store.Entry{Upload: u, Document: stored})
	in.paths = append(in.paths, name)
	in.indexing.upload = u
	if len(in.files) == 1 {
		in.last = a
	}
	if isAlone && in.indexing.isLarge {
		return nil
	}
	return in.collectIndex()
}
