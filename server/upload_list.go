package server

import (
	"context"
	"net/http"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/present/objects"
	"github.com/keyshift/keyshift/store"
	"github.com/keyshift/keyshift/views"
)

// listQuery reads which page of uploads a request asks for.
func listQuery(r *http.Request, perPage int) (store.Query, error) {
	const mostPerPage = 200
	page, err := pageNumber(r)
	if err != nil {
		return store.Query{}, err
	}
	perPage, err = number(r, "per_page", perPage, mostPerPage)
	if err != nil {
		return store.Query{}, err
	}
	search, err := searchText(r)
	return store.Query{Offset: (page - 1) * perPage, Limit: perPage, Search: search, Project: r.URL.Query().Get("project")}, err
}

// listing returns a page of uploads. It is empty for a caller who may not list them.
func (s *Server) listing(r *http.Request, perPage int, sets bool) (views.Listing, error) {
	q, err := listQuery(r, perPage)
	if err != nil {
		return views.Listing{}, err
	}
	if callerOf(r.Context()).role != member {
		return views.Listing{Page: 1}, nil
	}
	q.Sets = sets
	return s.list(r.Context(), q, nil)
}

// list returns the uploads that match a query, or are among some ids.
func (s *Server) list(ctx context.Context, q store.Query, matching []string) (views.Listing, error) {
	uploads, more, err := s.store.ListWith(ctx, q, matching)
	s.logDamage(ctx, uploads...)
	return views.Listing{Uploads: uploads, More: more, Search: q.Search, Project: q.Project, Page: q.Offset/q.Limit + 1}, err
}

func (s *Server) homePage(w http.ResponseWriter, r *http.Request) error {
	const perPage = 10
	list, err := s.listing(r, perPage, true)
	if err != nil {
		return err
	}
	if callerOf(r.Context()).role == member {
		s.rememberSearch(w, r)
		deleted, err := s.takeNotice(w, r)
		if err != nil {
			return err
		}
		r = r.WithContext(views.WithDeleted(r.Context(), deleted))
	}
	if objects.For(list.Search, false).IsEmpty() { // A caller who may not list uploads has no search.
		return writePage(w, r, http.StatusOK, views.Home(list))
	}
	list.SetTitles, err = s.setTitles(r.Context(), list.Uploads)
	if err != nil {
		return err
	}
	found, err := s.findObjects(r)
	if err != nil {
		return err
	}
	return writePage(w, r, http.StatusOK, views.SearchPage(list, found))
}

// setTitles returns the titles of the sets that hold some uploads, by id.
func (s *Server) setTitles(ctx context.Context, uploads []store.Upload) (map[string]string, error) {
	titles := map[string]string{}
	for _, id := range group.Distinct(uploads, func(u store.Upload) string { return u.Set }) {
		if id == "" {
			continue
		}
		set, err := s.store.Get(ctx, id)
		if unlessMissing(err) != nil {
			return nil, err
		}
		titles[id] = set.Title
	}
	return titles, nil
}

type listed struct {
	store.Upload
	URL   string `json:"url"`
	InSet string `json:"set,omitempty"`
}

func (s *Server) withURL(r *http.Request, u store.Upload) listed {
	return listed{u, s.absolute(r, pathOf(u)), u.Set}
}

func (s *Server) withURLs(r *http.Request, uploads []store.Upload) []listed {
	return group.Map(uploads, func(u store.Upload) listed { return s.withURL(r, u) })
}

// uploadList also lists the uploads with an object of which the search is the whole id, name or address.
func (s *Server) uploadList(w http.ResponseWriter, r *http.Request) error {
	const perPage = 50
	q, err := listQuery(r, perPage)
	if err != nil {
		return err
	}
	var found scanned
	if query := objects.For(q.Search, false); !query.IsEmpty() {
		found, err = s.scan(r.Context(), scan{query: query, match: views.WholeMatch, project: q.Project, wanted: q.Offset + q.Limit + 1})
		if err != nil {
			return err
		}
	}
	list, err := s.list(r.Context(), q, group.Map(found.hits, func(h hit) string { return h.id }))
	if err != nil {
		return err
	}
	answer := struct {
		Uploads  []listed `json:"uploads"`
		NextPage int      `json:"next_page,omitzero"`
		views.Gaps
		ObjectsNext string `json:"objects_next,omitempty"`
	}{Uploads: s.withURLs(r, list.Uploads), Gaps: found.Gaps}
	if list.More {
		answer.NextPage = list.Page + 1
	}
	if found.stopped {
		answer.ObjectsNext = found.next
	}
	return writeJSON(w, http.StatusOK, answer)
}
