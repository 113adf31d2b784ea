package views

import (
	"context"
	"net/url"
	"slices"
	"strconv"

	"github.com/a-h/templ"

	"github.com/keyshift/keyshift/internal/changes"
	"github.com/keyshift/keyshift/internal/graph"
	"github.com/keyshift/keyshift/internal/search"
	"github.com/keyshift/keyshift/internal/snapshot"
	"github.com/keyshift/keyshift/internal/words"
	"github.com/keyshift/keyshift/static"
)

// GraphQuery is the state of the Graph tab, all of which is in its URL.
type GraphQuery struct {
	Sides                         graph.Sides
	Select, Focus, Search, Module string
	Depth                         int
	Open                          []string
}

// GraphView is a query and its answer.
type GraphView struct {
	Query    GraphQuery
	Picture  *graph.Picture
	Selected *snapshot.Instance
	Hits     []search.Hit
}

func (q GraphQuery) values() url.Values {
	values := url.Values{}
	for name, v := range map[string]string{"side": string(q.Sides), "select": q.Select, "focus": q.Focus, "q": q.Search, "module": q.Module} {
		if v != "" {
			values.Set(name, v)
		}
	}
	if q.Focus != "" {
		values.Set("depth", strconv.Itoa(max(q.Depth, 1)))
	}
	if len(q.Open) > 0 {
		values["open"] = q.Open
	}
	return values
}

func (q GraphQuery) url(ctx context.Context, u Upload, extension string) string {
	return u.page(ctx, "/graph"+extension) + encode(q.values())
}

func (q GraphQuery) onSides(s graph.Sides) GraphQuery { q.Sides = s; return q }

func (q GraphQuery) selecting(id string) GraphQuery { q.Select = id; return q }

func (q GraphQuery) focusing(id string, depth int) GraphQuery {
	q.Focus, q.Depth, q.Open, q.Search = id, depth, nil, ""
	if id != "" {
		q.Select = id
	}
	return q
}

func (q GraphQuery) opening(fold string) GraphQuery {
	q.Open = append(slices.Clip(q.Open), fold)
	return q
}

func (q GraphQuery) closed() GraphQuery { q.Select, q.Search = "", ""; return q }

// pictureLinks says where clicks in a picture lead. The zero value draws no links.
type pictureLinks struct {
	row  func(*snapshot.Instance) string
	fold func(string) string
}

func (q GraphQuery) links(ctx context.Context, u Upload) pictureLinks {
	return pictureLinks{
		row:  func(in *snapshot.Instance) string { return q.selecting(in.ID()).url(ctx, u, "") },
		fold: func(fold string) string { return q.opening(fold).url(ctx, u, "") },
	}
}

func (l pictureLinks) to(in *snapshot.Instance, fold string) string {
	switch {
	case l.row == nil || in == nil && fold == "":
		return ""
	case in != nil:
		return l.row(in)
	default:
		return l.fold(fold)
	}
}

func rowTitle(r *graph.Row) string {
	if r.In == nil {
		return "Open " + words.Count(r.Count, "folded instance")
	}
	return graph.OneLine(r.In.Addr.Typed() + " " + r.In.Label() + ": " + changes.Verb(r.In))
}

func rowName(r *graph.Row) string {
	if r.In == nil {
		return graph.OneLine(r.Fold)
	}
	return graph.OneLine(r.In.ID())
}

func lineClasses(p *graph.Picture, l *graph.Line) templ.CSSClasses {
	folded := l.FromRow != nil && (l.FromRow.In == nil || l.ToRow.In == nil)
	return templ.CSSClasses{"g-" + string(l.Fate), "g-" + string(l.Basis), templ.KV("g-bundle", folded), templ.KV("g-lit", l.Lit), templ.KV("g-dim", p.Lighting && !l.Lit)}
}

func pictureStyle() templ.Component { return templ.Raw("<style>" + static.PictureStyle() + "</style>") }

var legend = []struct{ classes, label string }{
	{"g-kept", "kept"}, {"g-added", "added"}, {"g-removed", "removed"}, {"g-kept g-inferred", "inferred"}, {"g-kept g-resource", "only the resource is known"},
}
