package server

import (
	"net/http"
	"net/url"
	"slices"

	"github.com/keyshift/keyshift/internal/base/fault"
	"github.com/keyshift/keyshift/internal/compare"
	"github.com/keyshift/keyshift/internal/present/render"
	"github.com/keyshift/keyshift/views"
)

func comparePath(before, after string) string {
	return "/compare?before=" + url.QueryEscape(before) + "&after=" + url.QueryEscape(after)
}

func (s *Server) withComparison(h func(http.ResponseWriter, *http.Request, views.Comparison) error) http.HandlerFunc {
	return s.handle(func(w http.ResponseWriter, r *http.Request) (err error) {
		var c views.Comparison
		for side, name := range []string{"before", "after"} {
			id := r.URL.Query().Get(name)
			if id == "" {
				return fault.New(fault.Invalid, "`%s` is missing. Give the ids of two uploads as `before` and `after`.", name)
			}
			c.Sides[side], err = s.open(r.Context(), id)
			if err != nil {
				return err
			}
		}
		return s.drawing.forSize(c.Sides[0].Size+c.Sides[1].Size).draw(w, r, func(w http.ResponseWriter, r *http.Request) error {
			c.Result = compare.Of(c.Sides[0].Analysis, c.Sides[1].Analysis)
			return h(w, r, c)
		})
	})
}

func compareReport(w http.ResponseWriter, _ *http.Request, c views.Comparison) error {
	return writeJSON(w, http.StatusOK, c.Result)
}

func compareMoves(w http.ResponseWriter, _ *http.Request, c views.Comparison) error {
	offerDownload(w, "moved.tf")
	return write(w, http.StatusOK, plainText, []byte(c.MovedHCL))
}

func compareScript(w http.ResponseWriter, _ *http.Request, c views.Comparison) error {
	offerDownload(w, "move.sh")
	return write(w, http.StatusOK, plainText, []byte(c.Script))
}

func (s *Server) compareMarkdown(w http.ResponseWriter, r *http.Request, c views.Comparison) error {
	offerDownload(w, "comparison.md")
	link := s.absolute(r, comparePath(c.Sides[0].ID, c.Sides[1].ID))
	return write(w, http.StatusOK, plainText, []byte(render.CompareMarkdown(c.Result, link)))
}

// comparePage shows a comparison, or helps to choose what is missing for one.
func (s *Server) comparePage(w http.ResponseWriter, r *http.Request) error {
	q := r.URL.Query()
	number, err := pageNumber(r)
	switch picked := q["pick"]; {
	case err != nil:
		return err
	case len(picked) == 2: // The older one is the before side.
		first, _ := s.store.Get(r.Context(), picked[0])
		if second, _ := s.store.Get(r.Context(), picked[1]); !second.CreatedAt.After(first.CreatedAt) {
			slices.Reverse(picked)
		}
		s.redirect(w, r, comparePath(picked[0], picked[1]))
		return nil
	case q.Get("before") == "":
		return fault.New(fault.Invalid, "Tick exactly two uploads in the list, or use the Compare button of one.")
	case q.Get("after") == "":
		return s.chooseSecond(w, r, q.Get("before"))
	}
	s.withComparison(func(w http.ResponseWriter, r *http.Request, c views.Comparison) error {
		return writePage(w, r, http.StatusOK, views.Compare(c, number))
	})(w, r)
	return nil
}

func (s *Server) chooseSecond(w http.ResponseWriter, r *http.Request, id string) error {
	const perPage = 15
	u, err := s.open(r.Context(), id)
	if err != nil {
		return err
	}
	list, err := s.listing(r, perPage, false)
	if err != nil {
		return err
	}
	return writePage(w, r, http.StatusOK, views.ChooseSecond(u, list))
}
