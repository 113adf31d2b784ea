package server

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/keyshift/keyshift/internal/base/fault"
	"github.com/keyshift/keyshift/internal/input/ingest"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/present/naming"
	"github.com/keyshift/keyshift/store"
)

type created struct {
	ID      string        `json:"id"`
	URL     string        `json:"url"`
	Kind    snapshot.Kind `json:"kind"`
	Uploads []created     `json:"uploads,omitempty"` // of a set, in the order they were sent
}

func pathOf(u store.Upload) string {
	if u.Kind == store.KindSet {
		return "/s/" + u.ID
	}
	return "/u/" + u.ID
}

func (s *Server) uploadCreate(w http.ResponseWriter, r *http.Request) error {
	u, err := s.receive(w, r)
	if err != nil {
		return err
	}
	answer := created{ID: u.ID, URL: s.absolute(r, pathOf(u)), Kind: u.Kind}
	members, err := s.store.Members(r.Context(), u.ID)
	if err != nil {
		return err
	}
	for _, m := range members {
		answer.Uploads = append(answer.Uploads, created{ID: m.ID, URL: s.absolute(r, pathOf(m)), Kind: m.Kind})
	}
	w.Header().Set("Location", answer.URL)
	return writeJSON(w, http.StatusCreated, answer)
}

// uploadFromForm serves the pages' forms, with or without script. A file that is dropped on an upload is compared with it.
func (s *Server) uploadFromForm(w http.ResponseWriter, r *http.Request) error {
	u, err := s.receive(w, r)
	if err != nil {
		return err
	}
	page := pathOf(u)
	if other := r.URL.Query().Get("compare"); other != "" && u.Kind != store.KindSet {
		page = comparePath(other, u.ID)
	}
	if wantsJSON(r) {
		return writeJSON(w, http.StatusCreated, created{ID: u.ID, URL: s.absolute(r, page), Kind: u.Kind})
	}
	s.redirect(w, r, page)
	return nil
}

// receive stores the request's file, or its files as a set. A request that is repeated gets what it got before.
func (s *Server) receive(w http.ResponseWriter, r *http.Request) (store.Upload, error) {
	const formOverhead = 1 << 20
	if r.ContentLength > s.options.MaxSize+formOverhead {
		return store.Upload{}, ingest.TooLarge(s.options.MaxSize)
	}
	ctx, c := r.Context(), callerOf(r.Context())
	if s.options.NeedsSignIn() && !s.uploads.allow(c.id, s.store.Now()) {
		return store.Upload{}, fault.New(fault.RateLimited,
			"This token or user has sent more than %d uploads in a minute. Wait a moment, or raise `--upload-rate`.", s.uploads.perMinute)
	}
	raw, body := r.Body, s.impatient(w, r)
	r.Body = body
	in := &intake{server: s, fields: r.URL.Query(), indexes: map[*store.Upload]store.Index{}}
	if err := in.read(r); errors.Is(body.err, errStalled) {
		return store.Upload{}, errStalled
	} else if err != nil {
		// A browser that is still sending would show a broken connection instead of the reason.
		_ = body.control.SetReadDeadline(time.Now().Add(2 * time.Second))
		_, _ = io.Copy(io.Discard, raw)
		return store.Upload{}, err
	}
	entries, err := in.entries()
	if err != nil {
		return store.Upload{}, err
	}
	key := in.requestKey(r)
	if err := s.store.AddIndexed(ctx, key, entries, in.indexes); errors.Is(err, store.ErrRepeated) {
		return s.store.Requested(ctx, key)
	} else if err != nil {
		return store.Upload{}, err
	}
	if in.indexing != nil {
		s.storeLate(in.indexing)
	}
	for _, e := range entries {
		s.metrics.uploads.WithLabelValues(string(e.Kind)).Inc()
	}
	if in.last != nil {
		s.cache.put(in.files[0].ID, in.last)
	}
	return *entries[0].Upload, nil
}

// requestKey returns what a repetition of the request has too, or "" if the caller gave no key.
// The same key with other content is another upload.
func (in *intake) requestKey(r *http.Request) string {
	key := r.Header.Get("Idempotency-Key")
	if key == "" && in.fields.Has("form_key") { // A page's form cannot set a header, and may be sent again under another name.
		key = in.fields.Get("form_key") + "\x00" + in.fields.Get("title")
	}
	if key == "" {
		return ""
	}
	content := sha256.New()
	for _, e := range in.files {
		fmt.Fprintf(content, "%x", sha256.Sum256(e.Document))
	}
	if list := in.leftOut(); list != nil {
		fmt.Fprint(content, *list)
	}
	return callerOf(r.Context()).id + "\x00" + key + "\x00" + string(content.Sum(nil))
}

// entries returns what to store: one upload, or a set and its members.
// A folder that left something out is a set even with one member, so that its link says so.
func (in *intake) entries() ([]store.Entry, error) {
	origin, err := originOf(in.fields)
	if err != nil {
		return nil, err
	}
	set := &store.Upload{Kind: store.KindSet, LeftOut: in.leftOut()}
	for _, e := range in.files {
		e.Origin = origin
		set.Include(*e.Upload)
	}
	entries := in.files
	if len(entries) > 1 || set.LeftOut != nil {
		entries = append([]store.Entry{{Upload: set}}, entries...)
	}
	entries[0].Origin = origin
	given := label(in.fields.Get("title"))
	entries[0].Title = cmp.Or(given, in.defaultTitle(origin))
	set.TitleOfMembers = given == ""
	return entries, nil
}

// defaultTitle names the only file, or the set. A file keeps the name that it was sent under.
func (in *intake) defaultTitle(origin store.Origin) string {
	if len(in.paths) == 1 && in.paths[0] != "" {
		return in.paths[0]
	}
	return titleOfFiles(origin, in.paths, in.files[0].Title)
}

func titleOfFiles(origin store.Origin, paths []string, firstTitle string) string {
	return label(naming.WithOrigin(origin.Project, origin.Branch, naming.OfSet(paths, firstTitle)))
}
