package server

import (
	"net/http"

	"github.com/keyshift/keyshift/internal/base/fault"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/present/render"
	"github.com/keyshift/keyshift/views"
)

func uploadLinks(w http.ResponseWriter, r *http.Request, u views.Upload) error {
	sides := map[string]snapshot.Side{"": snapshot.After, "after": snapshot.After, "before": snapshot.Before}
	side, valid := sides[r.URL.Query().Get("side")]
	if !valid {
		return fault.New(fault.Invalid, "`side` must be before or after.")
	}
	return streamJSON(w, render.Links(u.Analysis, side))
}
