package server

import (
	"net/http"

	"github.com/go-chi/chi/v5"
)

func (s *Server) delete(r *http.Request) error {
	id := chi.URLParam(r, "id")
	members, err := s.store.Members(r.Context(), id)
	if err != nil {
		return err
	}
	defer func() {
		s.cache.forget(id)
		for _, m := range members {
			s.cache.forget(m.ID)
		}
	}()
	return s.store.Delete(r.Context(), id)
}

func (s *Server) uploadDelete(w http.ResponseWriter, r *http.Request) error {
	err := s.delete(r)
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}

func (s *Server) deleteFromForm(w http.ResponseWriter, r *http.Request) error {
	err := s.delete(r)
	if err == nil {
		s.redirect(w, r, "/")
	}
	return err
}
