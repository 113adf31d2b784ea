// Package review says what a pipeline makes of its plans: what fails it, what is accepted, and what differs from its last push.
package review

import (
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// File is one plan of a push.
type File struct {
	Name     string // empty for a plan that is given alone, which is the same one under any name
	Analysis *analysis.Analysis
}

// Item is a finding, or the note on data loss. Comments keep its JSON, which later releases must be able to read.
type Item struct {
	findings.Handle
	Kind   findings.Kind  `json:"kind"`
	Level  severity.Level `json:"level"`
	Title  string         `json:"title"`
	File   string         `json:"file"`
	Blocks []string       `json:"blocks"` // all that it hits
}

// dataLoss is the Kind of the item that is no finding.
const dataLoss findings.Kind = "data-loss"

// MayBeMeant reports whether it makes sense to accept the item. A plan that failed is never intended.
func (i Item) MayBeMeant() bool { return i.Kind != findings.Incomplete || i.Level != severity.Danger }

// Items returns those of one plan.
func (f File) Items() []Item {
	var all []Item
	for _, found := range f.Analysis.Findings {
		all = append(all, Item{
			Handle: found.Handle, Kind: found.Kind, Level: found.Severity, Title: found.Title,
			File: f.Name, Blocks: blocksOf(found.Instances),
		})
	}
	if note := f.Analysis.NoteOn(findings.OnDataLoss); note != nil {
		title := note.Title + ": " + strings.TrimSuffix(note.Detail.String(), ".")
		blocks := blocksOf(f.Analysis.DataLost)
		all = append(all, Item{Handle: note.Handle, Kind: dataLoss, Level: note.Severity, Title: title, File: f.Name, Blocks: blocks})
	}
	return all
}

func blocksOf(instances []*snapshot.Instance) []string {
	return group.Distinct(instances, func(in *snapshot.Instance) string { return in.Resource.Block.Address })
}

// ItemsOf returns those of several plans.
func ItemsOf(files []File) []Item {
	var all []Item
	for _, f := range files {
		all = append(all, f.Items()...)
	}
	return all
}

// Accepted returns the items that are intended.
func Accepted(items []Item) []Item {
	return group.Where(items, func(i Item) bool { return i.Accepted != nil })
}

// Gate is what fails a pipeline. The zero gate lets everything pass.
type Gate struct {
	Level    severity.Level // findings of this level or worse
	DataLoss bool
}

// Blocking returns the items that the gate stops.
func (g Gate) Blocking(items []Item) []Item {
	return group.Where(items, func(i Item) bool {
		switch {
		case i.Accepted != nil:
			return false
		case i.Kind == dataLoss:
			return g.DataLoss
		case !i.MayBeMeant(): // A plan that failed does not show what it would destroy.
			return g.DataLoss || g.Stops(i.Level)
		default:
			return g.Stops(i.Level)
		}
	})
}

// Stops reports whether a finding of that level fails, unless it is accepted.
func (g Gate) Stops(level severity.Level) bool {
	return g.Level.Rank() > 0 && level.Rank() >= g.Level.Rank()
}
