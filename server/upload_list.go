package server

import (
	"net/http"

	"github.com/keyshift/keyshift/store"
	"github.com/keyshift/keyshift/views"
)

func (s *Server) listing(r *http.Request, perPage int) (list views.Listing, err error) {
	const mostPerPage = 200
	if list.Page, err = pageNumber(r); err != nil {
		return list, err
	}
	if perPage, err = number(r, "per_page", perPage, mostPerPage); err != nil {
		return list, err
	}
	list.Uploads, list.More, err = s.store.List(r.Context(), store.Query{Offset: (list.Page - 1) * perPage, Limit: perPage})
	return list, err
}

func (s *Server) homePage(w http.ResponseWriter, r *http.Request) error {
	const perPage = 10
	list, err := s.listing(r, perPage)
	if err != nil {
		return err
	}
	return writePage(w, r, http.StatusOK, views.Home(list))
}

func (s *Server) uploadList(w http.ResponseWriter, r *http.Request) error {
	const perPage = 50
	list, err := s.listing(r, perPage)
	if err != nil {
		return err
	}
	type listed struct {
		store.Upload
		URL string `json:"url"`
	}
	var answer struct {
		Uploads  []listed `json:"uploads"`
		NextPage int      `json:"next_page,omitzero"`
	}
	for _, u := range list.Uploads {
		answer.Uploads = append(answer.Uploads, listed{u, s.absolute(r, "/u/"+u.ID)})
	}
	if list.More {
		answer.NextPage = list.Page + 1
	}
	return writeJSON(w, http.StatusOK, answer)
}
