package server

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/go-chi/chi/v5"

	"github.com/keyshift/keyshift/internal/base/fault"
	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/store"
)

// longestRenaming bounds the body of a request that renames.
const longestRenaming = 64 << 10

// rename retitles the upload or set that the route names. The cache holds no title, so it needs no word of this.
func (s *Server) rename(r *http.Request, readTitle func() (string, error)) (store.Upload, error) {
	u, err := s.store.Get(r.Context(), chi.URLParam(r, "id"))
	if err != nil {
		return u, err
	}
	title, err := readTitle()
	if err != nil {
		return u, err
	}
	u.Title = label(title)
	if u.Title == "" {
		return u, fault.New(fault.Invalid, "The name is empty. Give one of up to %d characters as `title`.", longestLabel)
	}
	if err := s.store.Rename(r.Context(), u.ID, u.Title); err != nil {
		return u, err
	}
	s.retitleSet(context.WithoutCancel(r.Context()), u.Set)
	return u, nil
}

// retitleSet keeps a set that nobody has named from naming a member that is deleted or renamed.
// That has happened either way, so a failure is only logged. The id is empty for an upload without a set.
func (s *Server) retitleSet(ctx context.Context, id string) {
	members, err := s.store.Members(ctx, id)
	if err == nil && len(members) > 0 {
		title := titleOfFiles(members[0].Origin, group.Map(members, pathSentUnder), members[0].Title)
		err = unlessMissing(s.store.RenameAfterMembers(ctx, id, title))
	}
	if err != nil {
		s.options.Log.ErrorContext(ctx, "renaming a set after its members failed", "error", err)
	}
}

// pathSentUnder returns "" for a member whose title is no longer its path.
func pathSentUnder(member store.Upload) string {
	if member.Renamed {
		return ""
	}
	return member.Title
}

func (s *Server) uploadRename(w http.ResponseWriter, r *http.Request) error {
	u, err := s.rename(r, func() (string, error) {
		var body struct{ Title string }
		if json.NewDecoder(http.MaxBytesReader(w, r.Body, longestRenaming)).Decode(&body) != nil {
			return "", fault.New(fault.Invalid, "The body is too long, or is not the JSON that this takes. Send `{\"title\": \"NAME\"}`.")
		}
		return body.Title, nil
	})
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, s.withURL(r, u))
}

func (s *Server) renameFromForm(w http.ResponseWriter, r *http.Request) error {
	u, err := s.rename(r, func() (string, error) {
		r.Body = http.MaxBytesReader(w, r.Body, longestRenaming)
		if r.ParseForm() != nil {
			return "", fault.New(fault.Invalid, "The form is too long, or is damaged. Send a name of up to %d characters.", longestLabel)
		}
		return r.PostForm.Get("title"), nil
	})
	if err == nil {
		s.redirect(w, r, pathOf(u))
	}
	return err
}
