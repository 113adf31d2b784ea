package refactor

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/refactor/whatif"
)

// The cost of the search is bounded.
// Each edit that is tried is charged with the instances that it predicts and the steps that it evaluates.
const (
	instancesForHazards = 40_000
	stepsPerInstance    = 200
	smallestCharge      = 500
	// instancesAtOnce is the search that a page waits for.
	instancesAtOnce = 2000
	editsPerInput   = 4
)

// Hazard is an ordinary next edit that would raise a danger.
type Hazard struct {
	Variable string `json:"variable"`
	Value    string `json:"value"` // as --var takes it
	Title    string `json:"title"`
	// With is the same edit to the lists that go with this one entry by entry, each as NAME=VALUE.
	With []string `json:"with,omitempty"`
	// These are of the finding that it would raise.
	Kind    findings.Kind `json:"kind"`
	Finding string        `json:"finding"`
}

// Flags spells the edit as --var takes it.
func (h Hazard) Flags() []string { return append([]string{h.Variable + "=" + h.Value}, h.With...) }

// Hazards is the result of trying the ordinary next edits.
type Hazards struct {
	Found []Hazard // the worst first, and at most one for each input
	Tried int      // edits whose plan was predicted
	// Untried names the inputs that the search did not finish, for want of budget.
	Untried []string
}

// LooksForHazards reports whether an upload is one on which the next edits are tried: it has its own sources, and no accident of its own.
func (o *Outlook) LooksForHazards() bool {
	if o.upload.Sources.AreOthers() || o.upload.HasAccident() {
		return false
	}
	inputs, err := o.Inputs()
	return err == nil && len(inputs.Deciding()) > 0
}

// HazardsAreQuick reports whether the search is so small that a page may wait for it.
func (o *Outlook) HazardsAreQuick() bool {
	if !o.LooksForHazards() {
		return true
	}
	inputs, _ := o.Inputs()
	const bytesPerInstance = 10_000 // of sources in memory, which cost about as much to evaluate
	size := len(o.upload.Snapshot.Instances) + int(o.upload.Snapshot.Sources.Size()/bytesPerInstance)
	return editsPerInput*len(inputs.Deciding())*size <= instancesAtOnce
}

// danger is an edit with the worst finding that it raises.
type danger struct {
	whatif.Edit
	finding *findings.Finding
}

func worstFirst(a, b danger) int { return findings.WorstFirst(a.finding, b.finding) }

// hazardSearch tries edits until its budget is spent.
type hazardSearch struct {
	*Outlook
	Hazards
	budget int
}

func (o *Outlook) findHazards() Hazards {
	if !o.LooksForHazards() {
		return Hazards{}
	}
	s := &hazardSearch{Outlook: o, budget: instancesForHazards}
	inputs, _ := o.Inputs()
	var worst []danger
	covered := map[*whatif.Input]bool{}
	for _, in := range inputs.Deciding() {
		if covered[in] {
			continue
		}
		if dangers := s.dangersOf(in); len(dangers) > 0 {
			worst = append(worst, slices.MinFunc(dangers, worstFirst))
			for _, along := range worst[len(worst)-1].With {
				covered[along.Input] = true
			}
		}
	}
	slices.SortStableFunc(worst, worstFirst)
	for _, d := range worst {
		title := d.Doing + " would " + cmp.Or(d.finding.Threat, "raise a danger")
		s.Found = append(s.Found, Hazard{d.Input.Name, d.Value, title, d.With.Flags(), d.finding.Kind, d.finding.Title})
	}
	return s.Hazards
}

// dangersOf tries the ordinary edits of one input, until one puts data at stake.
// An edit to lists that go together must be a danger both in all of them, as people make it, and in this one alone, as a Hazard names it.
func (s *hazardSearch) dangersOf(in *whatif.Input) []danger {
	var dangers []danger
	for _, edit := range in.Ordinary() {
		if s.budget < len(s.upload.Snapshot.Instances) {
			s.Untried = append(s.Untried, in.Name)
			break
		}
		finding := s.try(edit, whatif.Change{edit.Setting})
		if finding != nil && len(edit.With) > 0 {
			finding = s.try(edit, append(whatif.Change{edit.Setting}, edit.With...))
		}
		if finding == nil {
			continue
		}
		dangers = append(dangers, danger{edit, finding})
		if finding.EndangersData() {
			break
		}
	}
	return dangers
}

// try returns the worst finding that makes an edit a hazard, or nil.
func (s *hazardSearch) try(edit whatif.Edit, change whatif.Change) *findings.Finding {
	charge := max(len(s.upload.Snapshot.Instances), smallestCharge)
	f, err := s.WhatIf(context.Background(), change)
	if refusal, ok := errors.AsType[*refused](err); ok { // Terraform would stop, or nothing can be told.
		charge = max(charge, refusal.steps/stepsPerInstance)
	}
	if err != nil {
		s.budget -= charge
		return nil
	}
	s.Tried++
	s.budget -= max(charge, len(f.Snapshot.Instances), f.steps/stepsPerInstance)
	// A number that counts nothing is an offset or a size.
	if edit.Input.Shape == whatif.Number && declared(f.Snapshot) == declared(s.upload.Snapshot) {
		return nil
	}
	for _, finding := range f.Findings {
		if finding.Severity == severity.Danger && finding.IsAccident() && (finding.Kind != findings.Conflict || !edit.MayClash) {
			return finding
		}
	}
	return nil
}

// declared counts the instances that there are after the apply.
func declared(s *snapshot.Snapshot) int {
	return len(group.Where(s.Instances, func(in *snapshot.Instance) bool { return in.IsCurrent() && in.Exists(snapshot.After) }))
}

// UploadReport is the JSON form of an upload.
type UploadReport struct {
	analysis.Report
	Hazards []Hazard `json:"hazards"`
	Untried []string `json:"hazards_untried,omitempty"`
}

// Report returns what the API and `explain --format json` print. id is empty for a file that is not stored.
func (o *Outlook) Report(id string) UploadReport {
	h := o.Hazards()
	return UploadReport{o.upload.Report(id), h.Found, h.Untried}
}
