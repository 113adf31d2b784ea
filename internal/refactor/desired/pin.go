package desired

import (
	"cmp"
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/equal"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// Pin is one attribute of an existing object that keeps today's value, where the map would have held another.
type Pin struct {
	Object *snapshot.Instance
	Path   value.Path

	element *Element
	model   *snapshot.Instance // the instance of the element that would have given the value
}

// column is one attribute of some siblings.
type column struct {
	block *snapshot.Block
	scope string
	path  string
}

func (p Pin) column() column {
	return column{p.model.Resource.Block, p.element.Model.Scope, p.Path.String()}
}

// pickedAttribute is one attribute of all instances of a block.
type pickedAttribute struct {
	block   *snapshot.Block
	pattern string
}

// pinner decides which changes follow from position. The others are the author's, and stay.
type pinner struct {
	*State
	hit     map[*snapshot.Instance]findings.Kind // by a finding about positions
	held    map[column]*[2]map[string]bool       // the values of a column, by side
	changed map[column]int                       // how many objects get another value
	resized map[*snapshot.Block]bool
	// picks has the instances for which position picks an attribute, where a finding names them.
	picks map[pickedAttribute]map[*snapshot.Instance]bool
}

// Pinned returns the state in which existing objects keep whatever follows
// position: host, slot, zone, subnet, range and name. It is nil if nothing does.
func (s *State) Pinned() *State {
	changes := s.changes()
	if len(changes) == 0 {
		return nil
	}
	p := newPinner(s, changes)
	var pins []Pin
	for _, row := range group.By(changes, func(c Pin) entry { return s.rowOf(c.element) }) {
		// An entry that has another's name has the rest of its values too.
		renamed := slices.ContainsFunc(row, func(c Pin) bool { return rankOf(c).IsName() && p.followsPosition(c) })
		pins = append(pins, group.Where(row, func(c Pin) bool { return p.followsPosition(c) || renamed && p.passes(c) })...)
	}
	if len(pins) == 0 {
		return nil
	}
	pinned := map[*Element]*Element{}
	for _, pin := range pins {
		soFar := cmp.Or(pinned[pin.element], pin.element)
		pinned[pin.element] = s.borrowing(soFar, pin.model, pin.Object, snapshot.Before, []value.Path{pin.Path})
	}
	s.giveNewcomersFreePlaces(pins, pinned)
	out := s.with(group.Map(s.Elements, func(e *Element) *Element { return cmp.Or(pinned[e], e) }))
	out.Pins = pins
	return out
}

func (s *State) rowOf(e *Element) entry { return entry{e.Model.Lead[e.Side].Scope, e.Key} }

// changes returns all that could be pinned: where the map gives an existing object another value than today's.
func (s *State) changes() []Pin {
	existing := make(map[string]*Existing, len(s.Existing))
	for _, e := range s.Existing {
		existing[e.NewAddress] = e
	}
	var out []Pin
	for _, e := range s.Elements {
		today := existing[e.Address]
		if today == nil || e.Added || e.Side == snapshot.Before {
			continue
		}
		for _, in := range e.Model.Instances {
			object := s.Counterpart(today.Element, e.Model, in)
			if object == nil || !object.Exists(snapshot.Before) || !in.Exists(snapshot.After) || object.Before == in.After {
				continue
			}
			equal.Compare(in.Schema(), object.Before, in.After, equal.Options{AsWritten: true}, func(d equal.Difference) {
				if pin := (Pin{object, d.Path, e, in}); s.canPin(pin) {
					pin.Path = slices.Clone(d.Path)
					out = append(out, pin)
				}
			})
		}
	}
	return out
}

// canPin reports whether code can give an attribute today's value.
func (s *State) canPin(p Pin) bool {
	member, today := p.element.Model.Member, p.Object.Before.At(p.Path)
	if today.Text() == "" || today.HasHidden() || !s.isPickedByKey(member, p.model, p.Path) {
		return false
	}
	l := s.Links.At(p.Object, snapshot.Before, p.Path)
	if l == nil {
		return s.Links.At(p.model, snapshot.After, p.Path) == nil && !p.model.After.At(p.Path).IsUnknown()
	}
	return member.CanName(l) && !s.Has(l.To) && l.To.Stays() && s.spell(p.model, snapshot.After, p.Path) != l.To.Address
}

func newPinner(s *State, changes []Pin) *pinner {
	p := &pinner{
		State:   s,
		hit:     map[*snapshot.Instance]findings.Kind{},
		held:    map[column]*[2]map[string]bool{},
		changed: map[column]int{},
		resized: map[*snapshot.Block]bool{},
		picks:   map[pickedAttribute]map[*snapshot.Instance]bool{},
	}
	for _, f := range s.Analysis.Findings {
		for _, pick := range f.Picks {
			at := pickedAttribute{pick.In.Resource.Block, pick.Path.Pattern()}
			if p.picks[at] == nil {
				p.picks[at] = map[*snapshot.Instance]bool{}
			}
			p.picks[at][pick.In] = true
		}
		if f.Kind.IsPositional() {
			for _, in := range f.Instances {
				p.hit[in] = f.Kind
			}
		}
	}
	for _, in := range s.Snapshot.Instances {
		if in.Exists(snapshot.Before) != in.Exists(snapshot.After) {
			p.resized[in.Resource.Block] = true
		}
	}
	for _, c := range changes {
		p.changed[c.column()]++
	}
	return p
}

func rankOf(c Pin) identity.Rank {
	return identity.RankOf(c.Object, c.Path, c.Object.Before.At(c.Path))
}

func (p *pinner) followsPosition(c Pin) bool {
	kind := cmp.Or(p.hit[c.Object], p.hit[c.model])
	l := p.Links.At(c.Object, snapshot.Before, c.Path)
	isSlot := catalog.IsSlot(c.Path.Last())
	switch picked := p.picks[pickedAttribute{c.Object.Resource.Block, c.Path.Pattern()}]; {
	case picked != nil:
		return picked[c.Object]
	case (l != nil || isSlot) && (kind == findings.Rewired || kind == findings.Reslotted):
		return true
	case l != nil:
		return (kind != "" || p.resized[l.Block()]) && p.passes(c)
	case isSlot || catalog.IsPlace(c.Path.Last()) || rankOf(c) >= identity.Telling:
		return (kind != "" || p.changed[c.column()] > 1) && p.passes(c)
	default:
		return false
	}
}

// passes reports whether a value goes round among siblings: one has the new value today, or gets the old one.
func (p *pinner) passes(c Pin) bool {
	held := p.held[c.column()]
	if held == nil {
		held = p.readColumn(c)
		p.held[c.column()] = held
	}
	was, becomes := p.spell(c.Object, snapshot.Before, c.Path), p.spell(c.model, snapshot.After, c.Path)
	return held[snapshot.Before][becomes] || held[snapshot.After][was]
}

func (p *pinner) readColumn(c Pin) *[2]map[string]bool {
	held := &[2]map[string]bool{{}, {}}
	siblings := c.model.Resource.Instances
	if model := c.element.Model; model.Member.IsCall() {
		siblings = group.Where(c.model.Resource.Block.Instances(), func(in *snapshot.Instance) bool {
			return p.Has(in) && p.ElementOf(in).Scope == model.Scope
		})
	}
	for _, in := range siblings {
		for _, side := range snapshot.Sides {
			if text := p.spell(in, side, c.Path); text != "" {
				held[side][text] = true
			}
		}
	}
	return held
}
