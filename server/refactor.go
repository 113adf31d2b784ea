package server

import (
	"context"
	"net/http"

	"github.com/go-chi/chi/v5"

	"github.com/keyshift/keyshift/internal/base/fault"
	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/refactor"
	"github.com/keyshift/keyshift/internal/refactor/family"
	"github.com/keyshift/keyshift/views"
)

func refactorQuery(r *http.Request) (views.RefactorQuery, error) {
	const lastPlace = 1_000_000
	values := r.URL.Query()
	q := views.RefactorQuery{Find: values.Get("q"), Place: values.Get("at"), Request: refactor.Request{
		Resources: values["resource"], Into: values.Get("into"), Key: values.Get("key"), Without: values["without"],
		Remove: values["remove"], Add: values.Get("add"), KeepBoth: values.Get("keep") == "both", Pin: values.Get("pin") != "",
	}}
	at, err := number(r, "at", 0, lastPlace)
	if err != nil {
		return q, fault.New(fault.Invalid,
			"The place, `at`, must be a whole number from 1 to %s. Leave it empty to add at the end.", words.Number(lastPlace))
	}
	q.At = at
	return q, nil
}

func explore(r *http.Request, u views.Upload) (*refactor.Result, error) {
	q, err := refactorQuery(r)
	if err != nil {
		return nil, err
	}
	return u.Layouts.Explorer.Explore(r.Context(), q.Request)
}

func refactorReport(w http.ResponseWriter, r *http.Request, u views.Upload) error {
	result, err := explore(r, u)
	if err != nil {
		return err
	}
	return streamJSON(w, result.Report())
}

func refactorFile(w http.ResponseWriter, r *http.Request, u views.Upload) error {
	format := chi.URLParam(r, "format")
	name, known := refactor.FileNames[format]
	isOfPatch := format == "patch" || format == "patch-sh"
	if !known && !isOfPatch {
		return errNoSuchFile
	}
	result, err := explore(r, u)
	if err != nil {
		return err
	}
	if isOfPatch {
		f, err := result.Patch()
		switch {
		case err != nil:
			return err
		case format == "patch":
			return writePatch(w, f)
		default:
			return writeScript(w, f, 0)
		}
	}
	if err := result.CheckFormat(format); err != nil {
		return err
	}
	offerDownload(w, name)
	return write(w, http.StatusOK, plainText, []byte(result.File(format)))
}

// refactorPage opens on the fix of all findings, or else on what the worst one suggests, unless the URL says otherwise.
func (s *Server) refactorPage(w http.ResponseWriter, r *http.Request, u views.Upload) error {
	q, err := refactorQuery(r)
	v := views.RefactorView{Query: q, Choices: family.Choices(u.Analysis.Snapshot)}
	isChosen := len(q.Resources) > 0
	if !isChosen {
		v.Query.Resources = firstSubject(u.Analysis.Findings, v.Choices)
	}
	if carried := r.URL.Query()["carry"]; err == nil && len(carried) > 0 { // The removals under the resource that was chosen before.
		var kept []string
		kept, v.Dropped, err = refactor.Carry(u.Analysis, v.Query.Resources, carried)
		v.Query.Remove = append(v.Query.Remove, kept...)
	}
	if err == nil && len(v.Query.Resources) > 0 {
		v.Result, err = u.Layouts.Explorer.Explore(r.Context(), v.Query.Request)
	}
	status := http.StatusOK
	switch mistake := fault.From(err); {
	case mistake != nil: // It is shown in the form, so that it can be mended there.
		v.Mistake, status = mistake.Message, http.StatusBadRequest
		v.Unedited = exploreUnedited(r.Context(), u, v.Query.Request)
	case err != nil:
		return err
	case v.Result != nil:
		v.Query.Resources = v.Result.Resources
	}
	if u.Analysis.Sources != nil {
		v.Patch, err = s.patchFor(r, u, v, isChosen)
		if problem := fault.From(err); problem != nil {
			v.NoPatch = problem.Message
		} else if err != nil {
			return err
		}
	}
	return writePage(w, r, status, views.Refactor(u, v))
}

// firstSubject returns what the worst finding suggests, or else the first choice, if there is one.
func firstSubject(all []*findings.Finding, choices []family.Choice) []string {
	for _, f := range all {
		if len(f.Refactor) > 0 {
			return f.Refactor
		}
	}
	return group.Map(group.First(choices, 1), func(c family.Choice) string { return c.Address })
}

// exploreUnedited answers as much of a mistaken request as the form needs to keep its lists. It returns nil if the subject is the mistake.
func exploreUnedited(ctx context.Context, u views.Upload, req refactor.Request) *refactor.Result {
	for _, resources := range [][]string{req.Resources, group.First(req.Resources, 1)} {
		result, err := u.Layouts.Explorer.Explore(ctx, refactor.Request{Resources: resources, Key: req.Key, Pin: req.Pin})
		if err == nil {
			return result
		}
	}
	return nil
}

// patchFor returns the patch that the tab shows: the refactor's if the user chose one, or if there is no finding to cure.
func (s *Server) patchFor(r *http.Request, u views.Upload, v views.RefactorView, isChosen bool) (p views.PatchView, err error) {
	switch {
	case !isChosen && (len(u.Analysis.Findings) > 0 || r.URL.Query().Has("var")):
		p.Also = r.URL.Query()["also"]
		p.Fix, err = s.fixOf(r, u)
	case v.Result != nil && len(v.Result.Problems) == 0:
		p.Query = &v.Query
		p.Fix, err = v.Result.Patch()
	}
	return p, err
}
