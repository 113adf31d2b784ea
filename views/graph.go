package views

import (
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/present/changes"
	"github.com/keyshift/keyshift/internal/present/graph"
	"github.com/keyshift/keyshift/internal/present/search"
)

// DeepestFocus is the most links that a focus follows.
const DeepestFocus = 5

const hitsListed, hitsAboveSelection = 50, 5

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

func (v GraphView) hasPanel() bool { return v.Selected != nil || v.Query.Search != "" }

// listedHits returns the hits that the panel lists. Above a selection, all but the first few and the selected one are folded.
func (v GraphView) listedHits() (shown, folded []search.Hit) {
	listed := group.First(v.Hits, hitsListed)
	if v.Selected == nil || len(listed) <= hitsAboveSelection+2 { // A fold of one would save no room.
		return listed, nil
	}
	for i, hit := range listed {
		if i < hitsAboveSelection || hit.In == v.Selected {
			shown = append(shown, hit)
		} else {
			folded = append(folded, hit)
		}
	}
	return shown, folded
}

// hasState reports whether there is anything to say above the picture.
func (v GraphView) hasState() bool {
	return v.Query.Focus != "" || len(v.Picture.Open) > 0 || v.Picture.Notice != ""
}

func (q GraphQuery) values() url.Values {
	values := url.Values{}
	single := map[string]string{"side": string(q.Sides), "select": q.Select, "focus": q.Focus, "q": q.Search, "module": q.Module}
	for name, v := range single {
		if v != "" {
			values.Set(name, v)
		}
	}
	if q.Focus != "" {
		values.Set("depth", strconv.Itoa(max(q.Depth, 1)))
	}
	for _, same := range group.By(q.Open, func(fold string) string { return fold }) {
		if len(same) == 1 {
			values.Add("open", same[0])
		} else {
			values.Add("open", strconv.Itoa(len(same))+"*"+same[0])
		}
	}
	return values
}

// ReadFolds returns the folds that `open` parameters name. "3*fold" is one that was opened three times.
// Every link in a picture repeats them, so only the latest are kept.
func ReadFolds(parameters []string) (folds []string) {
	const mostFolds, mostClicks, longestFold = 40, 2500, 1000
	for _, fold := range parameters[max(0, len(parameters)-mostFolds):] {
		clicks := 1
		if count, rest, found := strings.Cut(fold, "*"); found {
			if n, err := strconv.Atoi(count); err == nil {
				clicks, fold = min(max(n, 0), mostClicks), rest
			}
		}
		if len(fold) <= longestFold {
			folds = append(folds, slices.Repeat([]string{fold}, clicks)...)
		}
	}
	return folds
}

func (q GraphQuery) url(ctx context.Context, u Upload, extension string) string {
	return u.page(ctx, "/graph"+extension) + encode(q.values())
}

func (q GraphQuery) onSides(s graph.Sides) GraphQuery { q.Sides = s; return q }

func (q GraphQuery) selecting(id string) GraphQuery { q.Select = id; return q }

func (q GraphQuery) focusing(id string, depth int) GraphQuery {
	q.Focus, q.Depth, q.Search = id, depth, ""
	if id != "" {
		q.Select = id
	}
	return q
}

func (q GraphQuery) opening(fold string) GraphQuery {
	q.Open = append(slices.Clip(q.Open), fold)
	return q
}

func (q GraphQuery) closing(fold string) GraphQuery {
	q.Open = group.Where(q.Open, func(open string) bool { return open != fold })
	return q
}

func (q GraphQuery) withoutPanel() GraphQuery { q.Select, q.Search = "", ""; return q }

// links returns where clicks in the picture lead.
func (q GraphQuery) links(ctx context.Context, u Upload) pictureLinks {
	rest := q.selecting("").values()
	return pictureLinks{
		row: func(in *snapshot.Instance) string {
			rest.Set("select", in.ID())
			return u.page(ctx, "/graph") + encode(rest)
		},
		opening: func(fold string) string { return q.opening(fold).url(ctx, u, "") },
		closing: func(fold string) string { return q.closing(fold).url(ctx, u, "") },
	}
}

// moduleChoices returns the modules to which a view can be narrowed, or nothing where there is no choice to make.
func moduleChoices(u Upload, chosen string) []changes.Facet {
	modules := u.Layouts.Graph().Modules()
	if len(modules) < 2 && chosen == "" {
		return nil
	}
	return group.Map(modules, func(call string) changes.Facet { return changes.Facet{Value: call} })
}

// tabLegend is the picture's own, with the sign that only the tab draws.
func tabLegend(p *graph.Picture) graph.Legend {
	legend := p.Legend()
	if len(p.Open) > 0 {
		legend.Folds = append(legend.Folds, graph.CloseSign)
	}
	return legend
}
