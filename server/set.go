package server

import (
	"cmp"
	"errors"
	"net/http"
	"slices"

	"github.com/go-chi/chi/v5"

	"github.com/keyshift/keyshift/internal/base/fault"
	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/present/render"
	"github.com/keyshift/keyshift/internal/present/summary"
	"github.com/keyshift/keyshift/store"
	"github.com/keyshift/keyshift/views"
)

// setHandler answers a request about one set.
type setHandler func(http.ResponseWriter, *http.Request, views.Set) error

// withSet opens the set that the route names, with its worst members first.
func (s *Server) withSet(h setHandler) http.HandlerFunc {
	return s.handle(func(w http.ResponseWriter, r *http.Request) (err error) {
		var set views.Set
		set.Upload, err = s.store.Get(r.Context(), chi.URLParam(r, "id"))
		if err != nil || set.Kind != store.KindSet {
			return cmp.Or(err, store.ErrNotFound)
		}
		set.Members, err = s.store.Members(r.Context(), set.ID)
		if err != nil {
			return err
		}
		slices.SortStableFunc(set.Members, func(a, b store.Upload) int { return snapshot.WorstFirst(a.Standing(), b.Standing()) })
		s.logDamage(r.Context(), set.Upload)
		s.logDamage(r.Context(), set.Members...)
		return h(w, r, set)
	})
}

// withSetMembers is withSet for a handler that opens the members.
func (s *Server) withSetMembers(h setHandler) http.HandlerFunc {
	return s.withSet(func(w http.ResponseWriter, r *http.Request, set views.Set) error {
		return s.drawing.sets.draw(w, r, func(w http.ResponseWriter, r *http.Request) error { return h(w, r, set) })
	})
}

// setPage looks for shared findings among the worst members, which come first.
func (s *Server) setPage(w http.ResponseWriter, r *http.Request, set views.Set) error {
	const mostOpened = 50
	var opened []*analysis.Analysis
	var size int64
	for i, m := range group.First(set.Members, mostOpened) {
		if m.Severity == "" || size > s.setBudget {
			break
		}
		u, err := s.open(r.Context(), m.ID)
		if errors.Is(err, errDamaged) {
			set.Members[i].Damaged = true
		} else if err != nil {
			return err
		}
		opened = append(opened, u.Analysis)
		size += u.Size
	}
	set.Shared = summary.SharedAmong(opened)
	set.Unsearched = len(group.Where(set.Members[len(opened):], func(m store.Upload) bool { return m.Severity != "" }))
	return writePage(w, r, http.StatusOK, views.SetPage(set))
}

func (s *Server) setReport(w http.ResponseWriter, r *http.Request, set views.Set) error {
	return writeJSON(w, http.StatusOK, struct {
		store.Upload
		Uploads []listed `json:"uploads"`
	}{set.Upload, s.withURLs(r, set.Members)})
}

var errSetTooLarge = fault.New(fault.TooLarge,
	"The files of this set are too large for one report. "+
		"Take each file's own `report.md`, upload them in several sets, or raise `--cache-size`.")

func (s *Server) setMarkdown(w http.ResponseWriter, r *http.Request, set views.Set) error {
	var entries []render.Entry
	var size int64
	for _, m := range set.Members {
		if size > s.setBudget {
			return errSetTooLarge
		}
		u, err := s.open(r.Context(), m.ID)
		if err != nil && !errors.Is(err, errDamaged) {
			return err
		}
		entry := render.Entry{Title: m.Title, URL: s.absolute(r, pathOf(m))}
		if err == nil {
			entry.Analysis, entry.Story = u.Analysis, u.Layouts.Summary()
		}
		entries = append(entries, entry)
		size += u.Size
	}
	report := render.Review{SetURL: s.absolute(r, pathOf(set.Upload)), Entries: entries, Opening: render.OpeningOfSet(set.LeftOut)}
	offerDownload(w, "report.md")
	return write(w, http.StatusOK, plainText, []byte(report.Markdown()))
}
