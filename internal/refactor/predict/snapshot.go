package predict

import (
	"cmp"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/config"
	"github.com/keyshift/keyshift/internal/model/schema"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// Analysis is the ordinary analysis of a predicted plan, with the way back to the upload.
type Analysis struct {
	*analysis.Analysis
	changes []*Change // by Instance.Seq; nil for the upload's own analysis
	origins []*snapshot.Instance
}

// Origin returns the instance of the upload that is the object at a predicted address, or else lends its values to it.
// It is nil for an instance of a block that the upload does not have.
func (a *Analysis) Origin(in *snapshot.Instance) *snapshot.Instance {
	if a.origins == nil || in == nil {
		return in
	}
	return a.origins[in.Seq]
}

// ChangeOf returns what the route does at a predicted address, or nil if it has no say there.
func (a *Analysis) ChangeOf(in *snapshot.Instance) *Change {
	if in == nil {
		return nil
	}
	return a.changes[in.Seq]
}

// Analyze builds the snapshot that Terraform would write for the plan, and analyses it as any other.
// An unsure instance is an update there. The plans of one Predictor may be analysed at the same time.
func (p *Plan) Analyze() *Analysis {
	upload := p.State.Analysis
	if p.Snapshot != nil || p.Route == TodaysKeys && !p.State.Edits.Any() {
		out := &Analysis{Analysis: upload, origins: p.origins}
		if p.Snapshot != nil {
			out.Analysis = analysis.Of(p.Snapshot)
		}
		out.changes = make([]*Change, len(out.Snapshot.Instances))
		for i, c := range p.Changes {
			out.changes[c.Model.Seq] = &p.Changes[i]
		}
		return out
	}
	b := newBuilder(p)
	out := &Analysis{changes: make([]*Change, len(b.made)), origins: make([]*snapshot.Instance, len(b.made))}
	for _, m := range b.made {
		out.changes[m.in.Seq], out.origins[m.in.Seq] = m.change, cmp.Or(m.Object, m.subject.in)
		b.fill(m)
	}
	out.Analysis = analysis.OfLinked(b.snap, links.Given(b.snap, b.links))
	return out
}

// made is an instance of the predicted snapshot, with what it is made from.
type made struct {
	in      *snapshot.Instance
	subject subject
	change  *Change // nil if it is a copy
	Verdict
}

// builder makes the snapshot and the links of a predicted plan.
type builder struct {
	*run
	snap     *snapshot.Snapshot
	made     []*made
	ofObject []*made // by the Seq of the existing object
	desired  map[subject]*made
	scopes   map[*links.Scope]*links.Scope
	assigned map[*snapshot.Block]map[string]bool
	links    [2][]*links.Link
}

// newBuilder lays out the instances of the predicted snapshot, as yet without their values afterwards.
func newBuilder(p *Plan) *builder {
	upload := p.State.Snapshot
	b := &builder{
		run:      p.run,
		ofObject: make([]*made, len(upload.Instances)),
		desired:  make(map[subject]*made, len(upload.Instances)),
		scopes:   map[*links.Scope]*links.Scope{},
		assigned: map[*snapshot.Block]map[string]bool{},
	}
	covered := make([]bool, len(upload.Instances))
	for i := range p.Changes {
		c := &p.Changes[i]
		covered[c.Model.Seq] = true
		b.add(&made{b.instanceFor(c), subject{c.Desired, c.Model}, c, c.Verdict})
	}
	for _, in := range upload.Instances {
		if !covered[in.Seq] && !b.Has(in) && b.ofObject[in.Seq] == nil {
			same := *in
			b.add(&made{&same, subject{in: in}, nil, asPlanned(in)})
		}
	}
	b.snap = snapshotLike(upload, upload.Config, group.Map(b.made, func(m *made) *snapshot.Instance { return m.in }))
	return b
}

// snapshotLike returns an indexed plan of the program that wrote an upload.
func snapshotLike(upload *snapshot.Snapshot, c *config.Module, instances []*snapshot.Instance) *snapshot.Snapshot {
	s := &snapshot.Snapshot{
		Kind:           snapshot.Plan,
		OpenTofu:       upload.OpenTofu,
		Version:        upload.Version,
		Errored:        upload.Errored,
		Complete:       upload.Complete,
		ChangesMissing: upload.ChangesMissing,
		Untyped:        upload.Untyped,
		Config:         c,
		Instances:      instances,
	}
	if upload.Kind == snapshot.State { // Nothing is targeted.
		s.Complete = new(true)
	}
	s.Index()
	s.Deferred = upload.Deferred
	return s
}

func (b *builder) add(m *made) {
	b.made = append(b.made, m)
	if m.Object != nil {
		b.ofObject[m.Object.Seq] = m
	}
	if m.in.Exists(snapshot.After) && b.desired[m.subject] == nil {
		b.desired[m.subject] = m
	}
}

func (b *builder) instanceFor(c *Change) *snapshot.Instance {
	in := &snapshot.Instance{Addr: c.Model.Addr, Provider: c.Model.Provider, Action: c.Action, Planned: true, DependsOn: c.Model.DependsOn}
	if c.Address != c.Model.Address {
		if at, err := addr.ParseInstance(c.Address); err == nil { // It is spelled from parsed parts.
			in.Addr = at
		}
	}
	if c.Unsure {
		in.Action = snapshot.Update
	}
	if c.asPlanned {
		in.Reason, in.ReplacePaths = c.Model.Reason, c.Model.ReplacePaths
	}
	if object := c.Object; object != nil {
		in.Before, in.DependsOn, in.Tainted = object.Before, object.DependsOn, object.Tainted
		if b.route == WithMoved && object.Address != c.Address {
			in.Previous = &object.Addr
		}
	}
	return in
}

// fill gives an instance its links, and its values afterwards.
func (b *builder) fill(m *made) {
	var today []*links.Link
	if m.Object != nil {
		today = b.Links.From(m.Object, snapshot.Before)
	}
	for _, l := range today {
		b.link(snapshot.Before, m, l, b.ofObject[l.To.Seq])
	}
	if !m.in.Exists(snapshot.After) {
		return
	}
	isDesired := func(string) bool { return true } // whether a top-level attribute gets the desired value
	switch {
	case m.asPlanned:
		m.in.After = m.subject.in.After
	case !m.Keeps():
		m.in.After = b.asNew(m.subject)
	default:
		differing := group.Map(m.Attributes, topLevel)
		isDesired = func(name string) bool { return slices.Contains(differing, name) }
		m.in.After = m.in.Before
		for _, name := range differing {
			m.in.After = m.in.After.With(value.Path{value.Member(name)}, m.subject.values().Get(name))
		}
	}
	for _, l := range today {
		if !isDesired(l.Path[0].Name) {
			b.link(snapshot.After, m, l, b.ofObject[l.To.Seq])
		}
	}
	for _, l := range b.linksOf(m.subject) {
		if isDesired(l.Path[0].Name) {
			b.linkAsDesired(m, l)
		}
	}
}

func topLevel(attribute string) string {
	if end := strings.IndexAny(attribute, ".["); end >= 0 {
		return attribute[:end]
	}
	return attribute
}

// asNew returns a subject's values without those that the cloud gave to its model.
func (b *builder) asNew(s subject) *value.Value {
	values, block := s.values(), s.in.Resource.Block
	if b.assigned[block] == nil {
		b.assigned[block] = map[string]bool{}
	}
	return values.Map(func(i int, v *value.Value) *value.Value {
		name := values.StepTo(i).Name
		assigned, known := b.assigned[block][name]
		if !known {
			path := value.Path{value.Member(name)}
			described := s.in.Schema().At(path)
			assigned = !s.in.Authored(path) && (described == nil || described.Has(schema.Computed))
			b.assigned[block][name] = assigned
		}
		if assigned && !v.IsEmpty() && b.linkAt(s, value.Path{value.Member(name)}) == nil {
			return value.NotYetKnown
		}
		return v
	})
}

// linkAsDesired points an instance at whatever the route puts in the place of a link's target.
func (b *builder) linkAsDesired(m *made, l *links.Link) {
	if l.To == nil {
		b.linkToScope(m, l)
		return
	}
	var target *made
	if to, ok := b.targetOf(m.subject, l); ok {
		target = b.desired[to]
	}
	b.link(snapshot.After, m, l, target)
	if m.asPlanned || holdsName(l, m.in.After.At(l.Path)) || target != nil && !target.in.Managed() {
		return
	}
	held := value.NotYetKnown
	if target != nil && target.Keeps() {
		held = l.Held(target.Object.Before)
	}
	m.in.After = m.in.After.With(l.Path, held)
}

func (b *builder) link(side snapshot.Side, from *made, like *links.Link, to *made) {
	if to != nil && to.in.Exists(side) {
		l := *like
		l.From, l.To = from.in, to.in
		b.links[side] = append(b.links[side], &l)
	}
}

// linkToScope carries over a link of which only the resource is known.
func (b *builder) linkToScope(from *made, like *links.Link) {
	scope := b.scopes[like.Scope]
	if scope == nil {
		scope = &links.Scope{Address: like.Scope.Address}
		for _, in := range like.Scope.Instances() {
			if to, ok := b.desiredAs(subject{}, in); ok && b.desired[to] != nil {
				scope.Resources = append(scope.Resources, b.desired[to].in.Resource)
			}
		}
		scope.Resources = group.Unique(scope.Resources)
		b.scopes[like.Scope] = scope
	}
	if len(scope.Resources) > 0 {
		l := *like
		l.From, l.Scope = from.in, scope
		b.links[snapshot.After] = append(b.links[snapshot.After], &l)
	}
}
