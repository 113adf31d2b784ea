package server

import (
	"context"
	"net/http"

	"github.com/go-chi/chi/v5"

	"github.com/keyshift/keyshift/views"
)

// delete removes the upload or set that the route names, and says what went.
func (s *Server) delete(r *http.Request) (views.Deleted, error) {
	id := chi.URLParam(r, "id")
	u, err := s.store.Get(r.Context(), id)
	if unlessMissing(err) != nil { // One that has expired can still be deleted.
		return views.Deleted{}, err
	}
	members, err := s.store.Members(r.Context(), id)
	if err != nil {
		return views.Deleted{}, err
	}
	defer func() {
		s.cache.forget(id)
		for _, m := range members {
			s.cache.forget(m.ID)
		}
	}()
	if err := s.store.Delete(r.Context(), id); err != nil {
		return views.Deleted{}, err
	}
	s.retitleSet(context.WithoutCancel(r.Context()), u.Set)
	return views.Deleted{Kind: u.Kind, Title: u.Title, Members: len(members), Set: u.Set}, nil
}

func (s *Server) uploadDelete(w http.ResponseWriter, r *http.Request) error {
	_, err := s.delete(r)
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}

// deleteFromForm leads back to the list that the browser saw last, which says what went.
// After a double click the browser shows only the second answer, so finding nothing to delete is no error.
func (s *Server) deleteFromForm(w http.ResponseWriter, r *http.Request) error {
	deleted, err := s.delete(r)
	if unlessMissing(err) != nil {
		return err
	}
	s.leaveNotice(w, r, deleted)
	s.redirect(w, r, lastList(r))
	return nil
}
