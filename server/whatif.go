package server

import (
	"cmp"
	"net/http"
	"net/url"
	"strconv"

	"github.com/keyshift/keyshift/internal/base/fault"
	"github.com/keyshift/keyshift/internal/present/controls"
	"github.com/keyshift/keyshift/views"
)

func whatIfReport(w http.ResponseWriter, r *http.Request, u views.Upload) error {
	q := r.URL.Query()
	isFixed, err := strconv.ParseBool(cmp.Or(q.Get("fixed"), "0"))
	if err != nil {
		return fault.New(fault.Invalid, "`fixed` must be 1 or 0.")
	}
	flags, err := variablesIn(r)
	if err != nil {
		return err
	}
	f, err := u.Layouts.Outlook.Predict(r.Context(), flags, isFixed)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, f.Report(u.ID))
}

// variablesIn returns the NAME=VALUE of a request.
// One that is not escaped must not be passed over, or the answer would be for another change.
func variablesIn(r *http.Request) ([]string, error) {
	q, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, fault.New(fault.Invalid, "The query cannot be read. Escape each `var` for a URL, as `curl -G --data-urlencode` does.")
	}
	return q["var"], nil
}

// whatIfPage shows a change under today's code and with the patch. A form's fields are sent on to the URL that spells the same as `var`.
func (s *Server) whatIfPage(w http.ResponseWriter, r *http.Request, u views.Upload) error {
	outlook := u.Layouts.Outlook
	inputs, err := outlook.Inputs()
	if problem := fault.From(err); problem != nil {
		return writePage(w, r, http.StatusOK, views.NoWhatIf(u, problem.Message))
	}
	flags, err := variablesIn(r)
	if err != nil {
		return err
	}
	v := views.WhatIfView{Inputs: inputs}
	if v.Change, err = inputs.Read(flags); err == nil {
		if form := r.URL.Query(); form.Has(controls.EditField) {
			s.redirect(w, r, "/u/"+u.ID+"/whatif"+views.QueryOf(controls.Read(form, inputs, v.Change)))
			return nil
		}
		v.Today, err = outlook.WhatIf(r.Context(), v.Change)
	}
	// A mistake is shown beside the controls, so that it can be mended there.
	if problem := fault.From(err); problem != nil {
		v.Mistake = problem.Message
		return writePage(w, r, http.StatusBadRequest, views.WhatIf(u, v))
	} else if err != nil {
		return err
	}
	v.Fixed, err = outlook.Fixed(r.Context(), v.Today)
	if problem := fault.From(err); problem != nil {
		v.NoFix = problem.Message
	} else if err != nil {
		return err
	}
	return writePage(w, r, http.StatusOK, views.WhatIf(u, v))
}

func hazardsPage(w http.ResponseWriter, r *http.Request, u views.Upload) error {
	return writePage(w, r, http.StatusOK, views.Hazards(u))
}
