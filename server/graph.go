package server

import (
	"bytes"
	"net/http"

	"github.com/go-chi/chi/v5"

	"github.com/keyshift/keyshift/internal/base/fault"
	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/present/graph"
	"github.com/keyshift/keyshift/internal/present/render"
	"github.com/keyshift/keyshift/internal/present/search"
	"github.com/keyshift/keyshift/views"
)

// graphQuery reads the parameters of the Graph tab and its exports.
func graphQuery(r *http.Request) (views.GraphQuery, error) {
	const defaultDepth = 1
	values := r.URL.Query()
	q := views.GraphQuery{
		Sides:  graph.Sides(values.Get("side")),
		Select: values.Get("select"),
		Focus:  values.Get("focus"),
		Search: values.Get("q"),
		Module: values.Get("module"),
		Open:   views.ReadFolds(values["open"]),
	}
	switch q.Sides {
	case "both":
		q.Sides = graph.Both
	case graph.Both, graph.Before, graph.After:
	default:
		return q, fault.New(fault.Invalid, "`side` must be before, after or both.")
	}
	var err error
	q.Depth, err = number(r, "depth", defaultDepth, views.DeepestFocus)
	return q, err
}

// graphView draws what the URL asks for.
func graphView(r *http.Request, u views.Upload) (v views.GraphView, err error) {
	v.Query, err = graphQuery(r)
	if err != nil {
		return v, err
	}
	q := v.Query
	o := graph.Options{Sides: q.Sides, Depth: q.Depth, Module: q.Module, Open: q.Open}
	o.Select, err = optionalInstance(u, q.Select)
	if err != nil {
		return v, err
	}
	o.Focus, err = optionalInstance(u, q.Focus)
	if err != nil {
		return v, err
	}
	if q.Search != "" {
		v.Hits = search.For(q.Search).All(u.Analysis.Snapshot.Instances)
		o.Found = group.Map(v.Hits, func(h search.Hit) *snapshot.Instance { return h.In })
		if o.Select == nil && len(v.Hits) > 0 && (len(v.Hits) == 1 || v.Hits[0].Exact()) {
			o.Select = v.Hits[0].In
		}
	}
	v.Selected, v.Picture = o.Select, u.Layouts.Graph().Draw(o)
	return v, nil
}

// optionalInstance is instanceOf, but gives nil for an empty address.
func optionalInstance(u views.Upload, id string) (*snapshot.Instance, error) {
	if id == "" {
		return nil, nil
	}
	return instanceOf(u, id)
}

func graphPage(w http.ResponseWriter, r *http.Request, u views.Upload) error {
	v, err := graphView(r, u)
	if err != nil {
		return err
	}
	return writePage(w, r, http.StatusOK, views.Graph(u, v))
}

func graphExport(w http.ResponseWriter, r *http.Request, u views.Upload) error {
	v, err := graphView(r, u)
	if err != nil {
		return err
	}
	format := chi.URLParam(r, "format")
	contentType, body := plainText, bytes.Buffer{}
	switch format {
	case "dot":
		body.WriteString(render.DOT(v.Picture))
	case "mmd":
		body.WriteString(render.Mermaid(v.Picture))
	case "svg":
		if err := views.StandaloneGraph(v.Picture).Render(r.Context(), &body); err != nil {
			return err
		}
		contentType = "image/svg+xml"
		w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; sandbox")
	default:
		return fault.New(fault.NotFound, "The graph is exported as graph.svg, graph.dot or graph.mmd.")
	}
	offerDownload(w, "graph."+format)
	return write(w, http.StatusOK, contentType, body.Bytes())
}
