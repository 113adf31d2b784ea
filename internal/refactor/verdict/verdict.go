// Package verdict judges a predicted plan as an upload is judged, by its findings,
// and against what the user meant. All that is said in a route's favour comes from here.
package verdict

import (
	"cmp"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/refactor/predict"
)

// Verdict is what a route does to the objects. Its instances are those of the upload.
type Verdict struct {
	// DataLost is all objects whose data the plan destroys, or may: meant or not, in the family or elsewhere.
	DataLost []*snapshot.Instance

	// These are about the family and what depends on it.
	dataWanted []*snapshot.Instance // lose data that is meant to stay
	findings   []*findings.Finding  // that remain, or are new
	destroyed  []*snapshot.Instance // members that are meant to stay
	renamed    []rename             // other than in the upload
	disturbed  []*snapshot.Instance // may be rebuilt, or are rebuilt for the sake of another
	dropped    []*snapshot.Instance // go, as the user means them to
	asPlanned  []*snapshot.Instance // are destroyed or rebuilt in the upload too

	elsewhere int // findings about other objects
	doubtful  map[*snapshot.Instance]bool
	predicted *predict.Analysis
}

type rename struct {
	object *snapshot.Instance
	to     string
}

// Of judges a plan by its analysis.
func Of(plan *predict.Plan, a *predict.Analysis, intent Intent) *Verdict {
	v := &Verdict{doubtful: map[*snapshot.Instance]bool{}, predicted: a}
	losesData := map[*snapshot.Instance]bool{}
	for _, in := range a.DataLost {
		losesData[a.Origin(in)] = true
	}
	for _, c := range plan.Changes {
		if c.Object == nil {
			continue
		}
		if c.Unsure {
			v.doubtful[c.Object] = true
			losesData[c.Object] = findings.HoldsData(c.Object)
		}
		v.place(c, plan, intent, losesData[c.Object])
	}
	v.DataLost = group.Where(plan.State.Snapshot.Instances, func(in *snapshot.Instance) bool { return losesData[in] })
	for _, f := range a.Findings {
		switch {
		case f.Kind == findings.Incomplete || f.Kind == findings.ScaleDown || f.Kind == findings.KeysReplaced:
		case slices.ContainsFunc(f.Instances, func(in *snapshot.Instance) bool { return a.ChangeOf(in) != nil }):
			v.findings = append(v.findings, f)
		default:
			v.elsewhere++
		}
	}
	return v
}

// place sorts one existing object by what happens to it.
func (v *Verdict) place(c predict.Change, plan *predict.Plan, intent Intent, losesData bool) {
	object := c.Object
	if (c.Desired != nil || plan.Snapshot != nil) && c.Keeps() && len(c.Attributes) > 0 {
		name, today := identity.NameIn(c.Model, c.Values()), identity.ChosenName(object, snapshot.Before)
		asWritten := cmp.Or(intent.twins[object], object)
		if isName(today) && name != today && name != identity.Name(asWritten, snapshot.After) {
			v.renamed = append(v.renamed, rename{object, name})
		}
	}
	isMember := plan.State.Has(object) || c.Action == snapshot.Delete || plan.Snapshot != nil && object.Stays()
	switch {
	case !c.Action.Destroys() && !c.Unsure:
	case intent.dropped[object]:
		v.dropped = append(v.dropped, object)
	case !intent.wants(object):
		v.asPlanned = append(v.asPlanned, object)
	case losesData:
		v.dataWanted = append(v.dataWanted, object)
	case c.Action.Replaces() && object.Action.Replaces():
		v.asPlanned = append(v.asPlanned, object)
	case isMember && !c.Unsure:
		v.destroyed = append(v.destroyed, object)
	default:
		v.disturbed = append(v.disturbed, object)
	}
}

// isName is false for the ids of other objects, which are all that some objects have to go by.
func isName(text string) bool {
	first, _, _ := strings.Cut(text, ",")
	return text != "" && !catalog.IsDistinctiveID(first)
}

// Severity is Info for a route that does no harm of its own, and empty if it also destroys nothing but what was taken out.
func (v *Verdict) Severity() severity.Level {
	worst := findings.Result{Findings: v.findings}.Worst()
	switch {
	case len(v.dataWanted)+len(v.destroyed) > 0 || worst == severity.Danger || slices.ContainsFunc(v.renamed, renamesData):
		return severity.Danger
	case len(v.findings)+len(v.renamed)+len(v.disturbed) > 0:
		return severity.Warning
	case len(v.asPlanned) > 0 || len(v.destroyedElsewhere()) > 0:
		return severity.Info
	default:
		return ""
	}
}

// destroyedElsewhere returns what the upload destroys outside the family and what depends on it.
func (v *Verdict) destroyedElsewhere() []*snapshot.Instance {
	a := v.predicted
	return group.Where(a.Snapshot.Instances, func(in *snapshot.Instance) bool {
		return in.Managed() && in.Action.Destroys() && a.ChangeOf(in) == nil
	})
}

func renamesData(r rename) bool { return catalog.Of(r.object.Addr.Type).Data }

// IsSafe reports whether a route may be recommended: it is no danger, and every object keeps its place and its name.
func (v *Verdict) IsSafe() bool {
	return v.Severity() != severity.Danger && len(v.findings)+len(v.renamed) == 0
}

// Compare puts the less harmful first: by data lost, then by severity, then by objects on the wrong host or under the wrong name,
// then by downtime.
func (v *Verdict) Compare(o *Verdict) int { return slices.Compare(v.harm(), o.harm()) }

func (v *Verdict) harm() []int {
	keptByUpload := group.Where(v.dataWanted, func(in *snapshot.Instance) bool { return !in.Action.Destroys() })
	misplaced := len(v.renamed)
	for _, f := range v.findings {
		misplaced += max(1, len(f.Pairs))
	}
	downtime := len(v.destroyed) + len(v.disturbed) + len(v.asPlanned)
	gravity := max(0, v.Severity().Rank()-severity.Info.Rank())
	return []int{len(keptByUpload), len(v.dataWanted), gravity, misplaced, downtime}
}

// IsFlawless reports whether no other route can do better.
func (v *Verdict) IsFlawless() bool { return slices.Max(v.harm()) == 0 }

// Leaves returns the findings of the prediction that are what remains of a finding of the upload.
func (v *Verdict) Leaves(original *findings.Finding) []*findings.Finding {
	hit := make(map[*snapshot.Instance]bool, len(original.Instances))
	for _, in := range original.Instances {
		hit[in] = true
	}
	isHit := func(in *snapshot.Instance) bool { return hit[v.predicted.Origin(in)] }
	return group.Where(v.predicted.Findings, func(f *findings.Finding) bool {
		return f.Kind == original.Kind && slices.ContainsFunc(f.Instances, isHit)
	})
}

// Findings returns those of the prediction that concern what the route changes.
func (v *Verdict) Findings() []*findings.Finding { return v.findings }
