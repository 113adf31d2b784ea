// Package analysis joins the steps from a snapshot to its findings. The pages, the API
// and the commands all get their results here.
package analysis

import (
	"sync"

	"github.com/keyshift/keyshift/internal/base/parallel"
	"github.com/keyshift/keyshift/internal/engine/attach"
	"github.com/keyshift/keyshift/internal/engine/eval"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// Analysis is all that is derived from a snapshot. It is safe for concurrent use.
type Analysis struct {
	Snapshot    *snapshot.Snapshot
	Summary     snapshot.Summary
	Sources     *eval.Result // nil without sources
	Links       *links.Set
	Twins       identity.Twins
	Attachments attach.Set
	findings.Result
}

// Of analyses a snapshot.
func Of(s *snapshot.Snapshot) *Analysis {
	var sources *eval.Result
	wait := parallel.Start(func() { sources = eval.Of(s) })
	evaluated := sync.OnceValue(func() *eval.Result {
		wait()
		return sources
	})
	l := links.Build(s, evaluated)
	// The first page draws a graph, which needs all links. They are found on another core meanwhile.
	defer parallel.Start(l.Complete)()
	return of(s, l, evaluated())
}

// OfLinked analyses a snapshot whose links are known, as those of a prediction are.
func OfLinked(s *snapshot.Snapshot, l *links.Set) *Analysis { return of(s, l, nil) }

func of(s *snapshot.Snapshot, l *links.Set, sources *eval.Result) *Analysis {
	a := &Analysis{Snapshot: s, Summary: s.Summary(), Sources: sources, Links: l}
	a.Twins = identity.FindTwins(s, a.Links)
	a.Attachments = attach.Build(s, a.Links, a.Twins)
	a.Result = findings.Find(s, a.Links, a.Attachments, a.Twins, sources)
	return a
}

// Report is the JSON form of an analysis.
type Report struct {
	ID       string              `json:"id"` // empty for a file that is not stored
	Kind     snapshot.Kind       `json:"kind"`
	Tool     string              `json:"tool"`
	Version  string              `json:"version"`
	Summary  snapshot.Summary    `json:"summary"`
	Hidden   int                 `json:"hidden"`
	Findings []*findings.Finding `json:"findings"`
	Notes    []findings.Note     `json:"notes"`
	Sources  *SourcesReport      `json:"sources,omitempty"`
}

// SourcesReport says how well the sources match the upload.
type SourcesReport struct {
	Files     int      `json:"files"`
	Checked   int      `json:"checked"`
	Differing int      `json:"differing"`
	Problems  []string `json:"problems,omitempty"`
}

// Report returns the analysis as JSON has it.
func (a *Analysis) Report(id string) Report {
	s := a.Snapshot
	r := Report{
		ID: id, Kind: s.Kind, Tool: s.Tool(), Version: s.Version, Hidden: s.Hidden,
		Summary: a.Summary, Findings: a.Findings, Notes: a.Notes,
	}
	if a.Sources != nil {
		r.Sources = &SourcesReport{len(s.Sources.Files), a.Sources.Checked, a.Sources.Differing, s.Sources.Problems}
	}
	return r
}
