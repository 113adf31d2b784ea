package server

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"net/http"

	"github.com/go-chi/chi/v5"

	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/examples"
	"github.com/keyshift/keyshift/internal/input"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/refactor"
	"github.com/keyshift/keyshift/store"
	"github.com/keyshift/keyshift/views"
)

// uploadHandler answers a request about one upload.
type uploadHandler func(http.ResponseWriter, *http.Request, views.Upload) error

// withUpload opens the upload that the route names.
func (s *Server) withUpload(h uploadHandler) http.HandlerFunc {
	return s.handle(func(w http.ResponseWriter, r *http.Request) error {
		u, err := s.open(r.Context(), chi.URLParam(r, "id"))
		if err != nil {
			return err
		}
		// A link must lead to no other upload, so only members learn of these.
		if callerOf(r.Context()).role == member {
			previous, err := s.store.Previous(r.Context(), u.Upload)
			if unlessMissing(err) != nil {
				return err
			}
			u.Previous, u.InSet = previous.ID, u.Set
		}
		return s.drawing.forSize(u.Size).draw(w, r, func(w http.ResponseWriter, r *http.Request) error { return h(w, r, u) })
	})
}

// open returns a stored upload or an example. The store is asked every time,
// so the cache can never keep a deleted upload alive.
func (s *Server) open(ctx context.Context, id string) (views.Upload, error) {
	var u views.Upload
	var err error
	if example, ok := examples.Find(id); ok {
		u.Upload, u.Example = store.Upload{ID: id, Title: example.Title}, true
	} else if u.Upload, err = s.store.Get(ctx, id); err != nil {
		return u, err
	}
	stored := u.Upload // The load may outlast this call.
	entry, err := s.cache.get(ctx, id, func() (*analysis.Analysis, error) { return s.load(ctx, stored, refactor.Analyze) })
	if err != nil {
		return u, err
	}
	u.Analysis, u.Layouts, u.Size = entry.analysis, entry.layouts, s.cache.sizeOf(entry)
	u.Kind = u.Analysis.Snapshot.Kind
	return u, nil
}

// analyzer is analysis.Of, or refactor.Analyze where the remedies are wanted too.
type analyzer func(*snapshot.Snapshot) *analysis.Analysis

// load reads and analyses an upload's document.
func (s *Server) load(ctx context.Context, u store.Upload, analyze analyzer) (*analysis.Analysis, error) {
	place, err := s.opening.take(ctx)
	if err != nil {
		return nil, err
	}
	defer place.leave()
	var file io.ReadCloser
	example, isExample := examples.Find(u.ID)
	if isExample {
		file, err = example.Open()
	} else {
		file, err = s.openDocument(ctx, u)
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var refusal error // of the gate, and no fault of the document
	// What was accepted once stays readable under any limit.
	raw, err := input.Open(file, math.MaxInt64, func(size int64) error {
		refusal = place.grow(size)
		return cmp.Or(ctx.Err(), refusal)
	})
	if stopped := cmp.Or(ctx.Err(), refusal); stopped != nil {
		return nil, stopped
	}
	if err != nil {
		return nil, s.damaged(ctx, u, err)
	}
	raw.Strict = s.options.StrictSecrets && !isExample
	return analyze(raw.Finish(nil, "")), nil
}

func (s *Server) openDocument(ctx context.Context, u store.Upload) (io.ReadCloser, error) {
	document, err := s.store.Document(ctx, u.ID)
	if errors.Is(err, store.ErrDamaged) {
		return nil, s.damaged(ctx, u, err)
	}
	if err != nil {
		return nil, err
	}
	return document.Open()
}
