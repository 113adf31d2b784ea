package predict

import (
	"cmp"

	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
	"github.com/keyshift/keyshift/internal/refactor/desired"
	"github.com/keyshift/keyshift/internal/refactor/family"
)

// subject is an instance as it is desired.
type subject struct {
	element *desired.Element // nil outside the family
	in      *snapshot.Instance
}

// run is one prediction under way.
type run struct {
	*Predictor
	*desired.State
	route        Route
	picksByPlace func(*links.Link) bool

	existing  map[string]*desired.Existing         // by where this route has them
	reordered map[*desired.Existing]string         // where state mv has put them
	added     map[*family.Element]*desired.Element // by their models
	byIndex   map[string]*desired.Element          // by their addresses under count, if the edits renumber them

	verdicts  map[subject]Verdict
	prospects map[*links.Scope]prospect
}

func newRun(p *Predictor, s *desired.State, route Route, picksByPlace func(*links.Link) bool) *run {
	r := &run{
		Predictor:    p,
		State:        s,
		route:        route,
		picksByPlace: picksByPlace,
		existing:     make(map[string]*desired.Existing, len(s.Existing)),
		reordered:    map[*desired.Existing]string{},
		added:        map[*family.Element]*desired.Element{},
		byIndex:      map[string]*desired.Element{},
		verdicts:     make(map[subject]Verdict, len(s.Existing)),
		prospects:    map[*links.Scope]prospect{},
	}
	for _, e := range s.Existing {
		r.existing[r.placeOf(e)] = e
	}
	for _, e := range s.Elements {
		if e.Added {
			r.added[e.Model] = e
		}
		if s.Renumbers(e.Model) {
			r.byIndex[e.Model.AtIndex(e.Index)] = e
		}
	}
	return r
}

// addressOf returns where this route declares a desired element.
func (r *run) addressOf(e *desired.Element) string {
	switch {
	case r.route.KeepsKeys() && r.Renumbers(e.Model):
		return e.Model.AtIndex(e.Index)
	case r.route.KeepsKeys() && !e.Added:
		return e.Model.Address
	default:
		return e.Address
	}
}

// placeOf returns where this route has an existing element.
func (r *run) placeOf(e *desired.Existing) string {
	if r.route == WithMoved {
		return e.NewAddress
	}
	return cmp.Or(r.reordered[e], e.Address)
}

// judge predicts what happens to one desired instance.
func (r *run) judge(s subject) Verdict {
	if s.element == nil && !r.dependents[s.in.Seq] {
		return asPlanned(s.in)
	}
	if v, known := r.verdicts[s]; known {
		return v
	}
	object := r.objectAt(s)
	if object == nil || !object.Exists(snapshot.Before) {
		return Verdict{Action: snapshot.Create}
	}
	r.verdicts[s] = Verdict{Object: object, Action: snapshot.NoOp} // Links can form cycles, though dependencies cannot.
	v := r.compare(s, object)
	r.verdicts[s] = v
	return v
}

// objectAt returns the instance of the upload that this route leaves at a subject's address, or nil.
func (r *run) objectAt(s subject) *snapshot.Instance {
	if s.element == nil {
		return cmp.Or(r.arrivals[s.in], s.in)
	}
	if there := r.existing[r.addressOf(s.element)]; there != nil {
		return r.Counterpart(there.Element, s.element.Model, s.in)
	}
	return nil
}

func asPlanned(in *snapshot.Instance) Verdict {
	if !in.Exists(snapshot.Before) {
		return Verdict{Action: in.Action, asPlanned: true}
	}
	return Verdict{Object: in, Action: in.Action, asPlanned: true}
}

// desiredAs returns the subject that stands for an instance of the upload, as seen from another. It is not ok if none is desired.
func (r *run) desiredAs(from subject, to *snapshot.Instance) (s subject, ok bool) {
	switch target := r.ElementOf(to); {
	case target == nil:
		return subject{in: to}, true
	case from.element != nil && from.element.Added && r.added[target] != nil:
		return subject{r.added[target], to}, true
	default:
		return subject{r.Of(target), to}, r.Of(target) != nil
	}
}

// targetOf returns what a link that names an instance will point at. When a list is edited,
// an expression outside the family that picks by position gets whatever comes to that position.
func (r *run) targetOf(from subject, l *links.Link) (s subject, ok bool) {
	target := r.ElementOf(l.To)
	if from.element != nil || target == nil || !r.Renumbers(target) || !r.route.KeepsKeys() && !r.picksByPlace(l) {
		return r.desiredAs(from, l.To)
	}
	there := r.byIndex[target.Address]
	if there == nil {
		return subject{}, false
	}
	in := r.Counterpart(there.Model, target, l.To)
	return subject{there, in}, in != nil
}

// linksOf returns where a subject should point.
func (r *run) linksOf(s subject) []*links.Link {
	if s.element == nil {
		return r.Links.From(s.in, snapshot.After)
	}
	return r.LinksOf(s.element, s.in)
}

func (r *run) linkAt(s subject, path value.Path) *links.Link {
	if s.element == nil {
		return r.Links.At(s.in, snapshot.After, path)
	}
	return r.LinkAt(s.element, s.in, path)
}

// values returns what a subject should be like.
func (s subject) values() *value.Value {
	if s.element == nil {
		return s.in.After
	}
	return s.element.Values(s.in)
}

// prospect is what a route does to the instances that a link may point at.
type prospect struct {
	asPlanned bool // each fares as in the upload
	allNew    bool // no existing object is among them
	allKnown  bool // none has an unknown value in the upload
}

func (r *run) prospectOf(l *links.Link) prospect {
	if l.To != nil {
		return r.prospectAmong([]*snapshot.Instance{l.To})
	}
	p, known := r.prospects[l.Scope]
	if !known {
		r.prospects[l.Scope] = prospect{asPlanned: true} // Links can form cycles.
		p = r.prospectAmong(l.Scope.Instances())
		r.prospects[l.Scope] = p
	}
	return p
}

func (r *run) prospectAmong(candidates []*snapshot.Instance) prospect {
	p := prospect{asPlanned: true, allNew: true, allKnown: true}
	for _, in := range candidates {
		if in.Exists(snapshot.After) {
			s, ok := r.desiredAs(subject{}, in)
			p.asPlanned = p.asPlanned && ok && s.values() == in.After && r.judge(s).asPlannedFor(in)
			p.allNew = p.allNew && (!ok || !r.judge(s).Keeps())
			p.allKnown = p.allKnown && !in.After.HasUnknown()
		}
	}
	return p
}

// asPlannedFor reports whether what points at an instance would see what it sees in the upload.
func (v Verdict) asPlannedFor(in *snapshot.Instance) bool {
	return !v.Unsure && v.Keeps() == in.Stays() && (!v.Keeps() || v.Object == in)
}
