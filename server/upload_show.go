package server

import (
	"net/http"
	"strings"

	"github.com/keyshift/keyshift/internal/base/fault"
	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/input/document"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/present/board"
	"github.com/keyshift/keyshift/internal/present/render"
	"github.com/keyshift/keyshift/views"
)

func uploadReport(w http.ResponseWriter, _ *http.Request, u views.Upload) error {
	return writeJSON(w, http.StatusOK, u.Layouts.Outlook.Report(u.ID))
}

func uploadDocument(w http.ResponseWriter, _ *http.Request, u views.Upload) error {
	offerDownload(w, string(u.Kind)+".redacted.json")
	w.Header().Set("Content-Type", "application/json")
	_ = document.Write(w, u.Analysis.Snapshot) // It fails only if the client has left.
	return nil
}

func findingsPage(w http.ResponseWriter, r *http.Request, u views.Upload) error {
	if u.Kind == snapshot.State {
		return writePage(w, r, http.StatusOK, views.Inventory(u, u.Analysis.Snapshot.Inventory()))
	}
	page, err := pageNumber(r)
	if err != nil {
		return err
	}
	return writePage(w, r, http.StatusOK, views.Findings(u, page))
}

func attachmentsPage(w http.ResponseWriter, r *http.Request, u views.Upload) error {
	number, err := pageNumber(r)
	if err != nil {
		return err
	}
	all := r.URL.Query().Get("all") != ""
	page := board.Paginate(u.Layouts.Boards(), number, all)
	if number > page.Pages {
		number = page.Pages
		page = board.Paginate(u.Layouts.Boards(), number, all)
	}
	return writePage(w, r, http.StatusOK, views.Attachments(u, page, number, all))
}

func (s *Server) markdownReport(w http.ResponseWriter, r *http.Request, u views.Upload) error {
	offerDownload(w, "report.md")
	hazards := u.Layouts.Outlook.Hazards().Found
	comment := render.Markdown(render.Entry{
		Title: u.Title, URL: s.absolute(r, "/u/"+u.ID), Analysis: u.Analysis, Hazards: hazards, Story: u.Layouts.Summary(),
	})
	return write(w, http.StatusOK, plainText, []byte(comment))
}

// remedyFile serves the code that an upload's findings offer.
func remedyFile(name string, content func(*findings.Finding) string) uploadHandler {
	return func(w http.ResponseWriter, _ *http.Request, u views.Upload) error {
		text := strings.Join(group.Map(u.Analysis.Findings, content), "")
		if text == "" {
			return fault.New(fault.NotFound,
				"No finding of this upload offers %s. The Refactor tab writes such files for any resource.", name)
		}
		offerDownload(w, name)
		return write(w, http.StatusOK, plainText, []byte(text))
	}
}
