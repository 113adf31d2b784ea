package board

import (
	"github.com/keyshift/keyshift/internal/engine/attach"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/refactor/desired"
	"github.com/keyshift/keyshift/internal/refactor/predict"
)

// OfPrediction draws a predicted plan in one module instance: the first in which anything happens.
// It is a board if the family is objects that attach to hosts outside it, and otherwise a slide.
func OfPrediction(p *predict.Plan, a *predict.Analysis) Picture {
	scope := shownScope(p.State)
	changes := map[*desired.Element][]predict.Change{}
	for i, c := range p.Changes { // Those of one element follow each other.
		if c.Desired != nil && c.Desired.Model.Scope == scope {
			changes[c.Desired] = p.Changes[i-len(changes[c.Desired]) : i+1]
		}
	}
	if b := boardOfPrediction(p.State, scope, a); b != nil {
		return Picture{Board: b}
	}
	return Picture{Slide: slideOfPrediction(p, scope, changes)}
}

func shownScope(s *desired.State) string {
	for _, e := range s.Subject.Elements {
		if s.Of(e) == nil || e.Instances[0].Changes() {
			return e.Scope
		}
	}
	return s.Subject.Elements[0].Scope
}

// boardOfPrediction draws the attachments that the analysis found in the predicted plan.
func boardOfPrediction(s *desired.State, scope string, predicted *predict.Analysis) *Board {
	if s.Edits.Add != "" {
		return nil
	}
	ours := predicted.Attachments.Where(func(a *attach.Attachment) bool {
		via, host := s.ElementOf(predicted.Origin(a.Via)), predicted.Origin(a.Host.In)
		return via != nil && via.Scope == scope && a.Object.In != nil && !s.Has(host)
	})
	if len(ours[snapshot.After]) == 0 {
		return nil
	}
	return Of(underNewKeys(predicted, ours))
}
