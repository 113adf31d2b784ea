package server

import (
	"net/http"

	"github.com/go-chi/chi/v5"
)

func (s *Server) delete(r *http.Request) error {
	id := chi.URLParam(r, "id")
	defer s.cache.forget(id)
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
