package server

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"mime/multipart"
	"net/http"
	"strings"
	"time"
	"unicode"

	"golang.org/x/sync/errgroup"

	"github.com/keyshift/keyshift/internal/analysis"
	"github.com/keyshift/keyshift/internal/document"
	"github.com/keyshift/keyshift/internal/fault"
	"github.com/keyshift/keyshift/internal/ingest"
	"github.com/keyshift/keyshift/internal/snapshot"
	"github.com/keyshift/keyshift/internal/words"
	"github.com/keyshift/keyshift/store"
)

type created struct {
	ID   string        `json:"id"`
	URL  string        `json:"url"`
	Kind snapshot.Kind `json:"kind"`
}

func (s *Server) uploadCreate(w http.ResponseWriter, r *http.Request) error {
	u, err := s.receive(w, r)
	if err != nil {
		return err
	}
	link := s.absolute(r, "/u/"+u.ID)
	w.Header().Set("Location", link)
	return writeJSON(w, http.StatusCreated, created{u.ID, link, u.Kind})
}

// uploadFromForm serves the pages' forms, with or without script. A file that is dropped on an upload is compared with it.
func (s *Server) uploadFromForm(w http.ResponseWriter, r *http.Request) error {
	u, err := s.receive(w, r)
	if err != nil {
		return err
	}
	page := "/u/" + u.ID
	if other := r.URL.Query().Get("compare"); other != "" {
		page = comparePath(other, u.ID)
	}
	if wantsJSON(r) {
		return writeJSON(w, http.StatusCreated, created{u.ID, s.absolute(r, page), u.Kind})
	}
	s.redirect(w, r, page)
	return nil
}

func (s *Server) absolute(r *http.Request, path string) string { return "http://" + r.Host + path }

// receive reads the request's file straight from the connection, so nothing
// reaches the disk before it is redacted.
func (s *Server) receive(w http.ResponseWriter, r *http.Request) (store.Upload, error) {
	const formOverhead = 1 << 20
	if r.ContentLength > s.options.MaxSize+formOverhead {
		return store.Upload{}, ingest.TooLarge(s.options.MaxSize)
	}
	snap, name, err := s.readFile(r)
	if err != nil {
		drain(w, r)
		return store.Upload{}, err
	}
	var a *analysis.Analysis
	var stored store.Document
	var both errgroup.Group
	both.Go(func() error {
		return guarded(func() (err error) {
			stored, err = store.Compress(func(out io.Writer) error { return document.Write(out, snap) })
			return err
		})
	})
	a = analysis.Of(snap)
	if err := both.Wait(); err != nil {
		return store.Upload{}, err
	}
	u := store.Upload{
		Kind: snap.Kind, Summary: a.Summary, Severity: string(a.Worst()),
		Title: cmp.Or(label(r.URL.Query().Get("title")), label(name), snap.Tool()+" "+string(snap.Kind)),
	}
	if len(a.Findings) > 0 {
		u.Headline = a.Findings[0].Title
	}
	if err := s.store.Add(r.Context(), &u, stored); err != nil {
		return store.Upload{}, err
	}
	s.cache.put(u.ID, a)
	return u, nil
}

// readFile reads the body, or the first part of a form that holds a file or pasted text.
func (s *Server) readFile(r *http.Request) (snap *snapshot.Snapshot, name string, err error) {
	form, err := r.MultipartReader()
	if err != nil {
		snap, err = analysis.Read(r.Body, s.options.MaxSize)
		return snap, "", err
	}
	part, body, err := nextFile(form)
	if err != nil {
		return nil, "", err
	}
	if part == nil {
		return nil, "", fault.New(fault.Empty, "The form holds no file. Choose one, or send it as `curl -F file=@plan.json`.")
	}
	if snap, err = analysis.Read(body, s.options.MaxSize); err != nil {
		return nil, "", err
	}
	if other, _, _ := nextFile(form); other != nil {
		return nil, "", fault.New(fault.Several, "The form holds more than one file. Upload them one by one.")
	}
	return snap, part.FileName(), nil
}

func nextFile(form *multipart.Reader) (*multipart.Part, io.Reader, error) {
	for {
		part, err := form.NextPart()
		if err == io.EOF { // A wrapped EOF means that the form is cut off.
			return nil, nil, nil
		}
		if err != nil {
			return nil, nil, fault.New(fault.Malformed, "The form is cut off or damaged. Send the file again.")
		}
		body := bufio.NewReader(part)
		_, err = body.Peek(1)
		if part.FileName() != "" || !errors.Is(err, io.EOF) && (part.FormName() == "file" || part.FormName() == "text") {
			return part, body, nil
		}
	}
}

// drain reads on for a moment after a refusal: a browser that is still sending
// would otherwise show a broken connection instead of the reason.
func drain(w http.ResponseWriter, r *http.Request) {
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(2 * time.Second))
	_, _ = io.Copy(io.Discard, r.Body)
}

// label makes the user's text fit on one line.
func label(text string) string {
	const longest = 200
	spaced := strings.FieldsFunc(strings.ToValidUTF8(text, "\uFFFD"), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	return words.Clip(strings.Join(spaced, " "), longest)
}
