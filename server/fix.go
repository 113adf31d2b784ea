package server

import (
	"cmp"
	"errors"
	"net/http"
	"slices"

	"github.com/go-chi/chi/v5"

	"github.com/keyshift/keyshift/internal/base/fault"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/present/render"
	"github.com/keyshift/keyshift/internal/refactor"
	"github.com/keyshift/keyshift/internal/refactor/fix"
	"github.com/keyshift/keyshift/store"
	"github.com/keyshift/keyshift/views"
)

// mostWorkspaces bounds how many other uploads one patch is checked against.
const mostWorkspaces = 20

// fixOf cures an upload's findings in a way that serves the uploads that `also` names, and the members of its set that share its code.
// It also provides for the change that `var` spells.
func (s *Server) fixOf(r *http.Request, u views.Upload) (*refactor.Fix, error) {
	named := r.URL.Query()["also"]
	if len(named) > mostWorkspaces {
		return nil, fault.New(fault.Invalid, "`also` names more than %d uploads. Use `keyshift fix --also` for so many.", mostWorkspaces)
	}
	next, err := variablesIn(r)
	if err != nil {
		return nil, err
	}
	var members []store.Upload
	if u.InSet != "" && u.Analysis.Sources != nil {
		if members, err = s.store.Members(r.Context(), u.InSet); err != nil {
			return nil, err
		}
	}
	var others []fix.Upload
	for _, id := range named {
		other, err := s.open(r.Context(), id)
		if err != nil {
			return nil, err
		}
		others = append(others, fix.Upload{Name: cmp.Or(other.Title, id), Analysis: other.Analysis})
	}
	var unchecked []string
	for i, m := range slices.DeleteFunc(members, func(m store.Upload) bool { return m.ID == u.ID || slices.Contains(named, m.ID) }) {
		if i >= mostWorkspaces {
			unchecked = append(unchecked, m.Title)
			continue
		}
		other, err := s.open(r.Context(), m.ID)
		switch {
		case errors.Is(err, errDamaged):
			unchecked = append(unchecked, m.Title)
		case err != nil:
			return nil, err
		case other.Analysis.Sources == nil || other.Analysis.Sources.AreOthers():
			unchecked = append(unchecked, m.Title)
		case fix.SharesCode(u.Analysis, other.Analysis):
			others = append(others, fix.Upload{Name: m.Title, Analysis: other.Analysis})
		}
	}
	if len(others)+len(unchecked)+len(next) == 0 {
		return u.Layouts.Outlook.OwnFix(r.Context())
	}
	f, err := refactor.FixAll(fix.Upload{Name: u.Title, Analysis: u.Analysis}, others...)
	if err == nil {
		f, err = u.Layouts.Outlook.Provide(r.Context(), f, next)
	}
	if err == nil && len(unchecked) > 0 && !f.IsEmpty() {
		const mostNamed = 5
		f.Warnings = append(f.Warnings, words.Say("The patch was not checked against {}, of the same set. "+
			"That takes each one's own sources, and at most {} members.",
			words.Each(words.Strong, unchecked, mostNamed), mostWorkspaces))
	}
	return f, err
}

func (s *Server) fixReport(w http.ResponseWriter, r *http.Request, u views.Upload) error {
	f, err := s.fixOf(r, u)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, f.Report())
}

func (s *Server) fixFile(w http.ResponseWriter, r *http.Request, u views.Upload) error {
	file := chi.URLParam(r, "file")
	if file != "patch" && file != "script" {
		return errNoSuchFile
	}
	f, err := s.fixOf(r, u)
	if err != nil {
		return err
	}
	if file == "patch" {
		return writePatch(w, f)
	}
	workspace, err := number(r, "workspace", 0, len(f.Workspaces)-1)
	if err != nil {
		return err
	}
	return writeScript(w, f, workspace)
}

var errNoSuchFile = fault.New(fault.NotFound, "There is no such file. Use the Download buttons on the Refactor tab.")

func writePatch(w http.ResponseWriter, f *refactor.Fix) error {
	diff, err := f.Diff()
	if err != nil {
		return err
	}
	if diff == "" {
		return fault.New(fault.NotFound, "There is no patch for this. The Refactor tab says why.")
	}
	offerDownload(w, render.PatchName)
	return write(w, http.StatusOK, plainText, []byte(diff))
}

func writeScript(w http.ResponseWriter, f *refactor.Fix, workspace int) error {
	script := f.Workspaces[workspace].Script
	if script == "" {
		return fault.New(fault.NotFound, "This patch needs no script here.")
	}
	offerDownload(w, f.ScriptName(workspace))
	return write(w, http.StatusOK, plainText, []byte(script))
}
