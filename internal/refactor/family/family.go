// Package family finds what a refactor re-keys: the resource or module call that
// was asked about, and those whose instances go one to one with its own.
package family

import (
	"cmp"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/config"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// Family is the subject of a refactor with its relatives. It is never modified.
type Family struct {
	Snapshot *snapshot.Snapshot
	Links    *links.Set // without guesses
	Analysis *analysis.Analysis

	Subject   *Member
	Members   []*Member  // the subject, then the relatives that go along
	Relatives []Relative // also those that were left out

	elements []*Element // of Members, by Instance.Seq
	bySource map[string]*Member
	modules  map[string]int // the place in ByModule of each module call
	folders  config.Folders
}

// Relative is a resource or module call that goes one to one with the subject.
type Relative struct {
	Address  string `json:"address"`
	Included bool   `json:"included"`
}

// Member is a resource or module call that gets new keys, in every instance of the module that declares it.
type Member struct {
	Sources  []string    // its address without keys; several if resources are merged
	Module   addr.Module // one instance of the module that declares it
	Type     string      // empty for a module call
	Name     string      // after the refactor
	Elements []*Element
}

// Element is one key of a member: a resource instance, or a module instance with all that is in it.
type Element struct {
	Member    *Member
	Position  int         // in Member.Elements
	Module    addr.Module // the module instance that declares it
	Scope     string      // Module, spelled. Keys are unique within a scope.
	Address   string
	Name      string // of its resource or module call today
	Key       addr.Key
	Instances []*snapshot.Instance

	Lead  [2]*Element   // by side, the subject's element that it goes with, or nil
	Mates [2][]*Element // for the subject's elements, the inverse of Lead

	exists [2]bool // by side
}

// ElementOf returns the element that holds an instance, or nil if it is outside the family or nil itself.
func (f *Family) ElementOf(in *snapshot.Instance) *Element {
	if in == nil {
		return nil
	}
	return f.elements[in.Seq]
}

// ElementAt returns the element that has an address, or holds the instance that has it, or nil.
func (f *Family) ElementAt(address string) *Element {
	if in := f.Snapshot.Instance(address); in != nil {
		return f.ElementOf(in)
	}
	for _, m := range f.Members {
		if i := slices.IndexFunc(m.Elements, func(e *Element) bool { return e.Address == address }); i >= 0 {
			return m.Elements[i]
		}
	}
	return nil
}

// Has reports whether an instance, which may be nil, is in the family.
func (f *Family) Has(in *snapshot.Instance) bool { return f.ElementOf(in) != nil }

// MemberAt returns the member that has a resource or module call among its sources, or nil. The address has no keys.
func (f *Family) MemberAt(address string) *Member { return f.bySource[address] }

// PlaceOf returns where the members of a module stand in ByModule.
func (f *Family) PlaceOf(module addr.Module) int { return f.modules[module.Call()] }

// index fills in the tables, once the members are known.
func (f *Family) index() {
	f.elements = make([]*Element, len(f.Snapshot.Instances))
	f.bySource, f.modules = map[string]*Member{}, map[string]int{}
	f.folders = f.Snapshot.Config.Folders()
	for _, m := range f.Members {
		m.enterIn(f.elements)
		for _, source := range m.Sources {
			f.bySource[source] = m
		}
	}
	for place, members := range f.ByModule() {
		f.modules[members[0].Module.Call()] = place
	}
}

// EntryWith returns the existing instances of the family that stand for the same entry of the list as one.
func (f *Family) EntryWith(in *snapshot.Instance) []*snapshot.Instance {
	e := f.ElementOf(in)
	if e == nil || !e.Exists(snapshot.Before) {
		return nil
	}
	lead := e.Lead[snapshot.Before]
	out := slices.Clone(lead.Instances)
	for _, mate := range lead.Mates[snapshot.Before] {
		out = append(out, mate.Instances...)
	}
	return out
}

// ByModule groups the members by the module that declares them.
func (f *Family) ByModule() [][]*Member {
	return group.By(f.Members, func(m *Member) string { return m.Module.Call() })
}

// Counterpart returns the instance of one element at the place that in has in another, or nil.
func (f *Family) Counterpart(e, other *Element, in *snapshot.Instance) *snapshot.Instance {
	if !e.Member.IsCall() {
		return e.Instances[0]
	}
	return f.Snapshot.Instance(e.Address + other.Inner(in))
}

// None returns a family without members, for a prediction that re-keys nothing.
func None(a *analysis.Analysis) *Family {
	return &Family{Snapshot: a.Snapshot, Links: a.Links, Analysis: a, elements: make([]*Element, len(a.Snapshot.Instances))}
}

// ForeignModule returns the first module around a member whose source is not a local path, or nil.
func (f *Family) ForeignModule() addr.Module {
	for _, m := range f.Members {
		if foreign := f.Snapshot.Config.FirstForeign(m.Module); foreign != nil {
			return foreign
		}
	}
	return nil
}

// OtherCalls returns the other calls that have the source of a module.
func (f *Family) OtherCalls(module addr.Module) []string { return f.folders.OtherCalls(module) }

// InOtherCalls returns the instances that a member's source declares in the other calls of its module.
func (f *Family) InOtherCalls(m *Member) []*snapshot.Instance {
	var blocks []*snapshot.Block
	for _, call := range f.OtherCalls(m.Module) {
		for _, source := range m.Sources {
			address := addr.Join(call, m.Relative(source))
			if m.IsCall() {
				prefix := address + "."
				isInside := func(b *snapshot.Block) bool { return strings.HasPrefix(b.Address, prefix) }
				blocks = append(blocks, group.Where(f.Snapshot.Blocks, isInside)...)
			} else if b := f.Snapshot.Block(address); b != nil {
				blocks = append(blocks, b)
			}
		}
	}
	return group.Where(slices.Concat(group.Map(blocks, (*snapshot.Block).Instances)...), (*snapshot.Instance).IsCurrent)
}

// ScopeLike returns the module instance that declares one of InOtherCalls.
func (m *Member) ScopeLike(in *snapshot.Instance) string {
	module := in.Addr.Module
	if m.IsCall() {
		own := m.Relative(m.Sources[0])
		module = module[:max(0, slices.IndexFunc(module, func(step addr.Step) bool { return "module."+step.Name == own }))]
	}
	return module.String()
}

// CanName reports whether the code of the module that declares a member can refer to the target of a link by key.
func (m *Member) CanName(l *links.Link) bool {
	if l.To == nil {
		return false
	}
	to, depth := l.To.Addr, len(m.Module)
	inOwnModule := len(to.Module) == depth
	inCall := len(to.Module) == depth+1 && to.Key.IsNone()
	return to.Module.Shared(l.From.Addr.Module) >= depth && (inOwnModule || inCall)
}

// IsCall reports whether the member is a module call.
func (m *Member) IsCall() bool { return m.Type == "" }

// IsMerge reports whether several resources become this one.
func (m *Member) IsMerge() bool { return len(m.Sources) > 1 }

// IsCounted reports whether the member is one block under count.
func (m *Member) IsCounted() bool {
	return !m.IsMerge() && group.All(m.Elements, func(e *Element) bool { return e.Key.IsIndex() })
}

// Local spells the member as its own module will refer to it.
func (m *Member) Local() string { return cmp.Or(m.Type, "module") + "." + m.Name }

// Relative spells one of the member's sources as its module refers to it today.
func (m *Member) Relative(source string) string {
	return strings.TrimPrefix(strings.TrimPrefix(source, m.Module.Call()), ".")
}

// PlaceOf reads the address of an instance, from before or after the refactor. It returns the scope and the key of the element
// that holds it, and whether that element is one of this member.
func (m *Member) PlaceOf(address string) (scope string, key addr.Key, ok bool) {
	at, err := addr.ParseInstance(address)
	depth := len(m.Module)
	module, block, key := at.Module, at.Block(), at.Key
	if m.IsCall() && len(at.Module) > depth {
		module, block, key = at.Module[:depth], at.Module[:depth+1].Call(), at.Module[depth].Key
	}
	return module.String(), key, err == nil && (slices.Contains(m.Sources, block) || block == addr.Join(m.Module.Call(), m.Local()))
}

// ByScope groups the member's elements by module instance.
func (m *Member) ByScope() [][]*Element {
	var scopes [][]*Element
	// A merge lists one resource after the other. Otherwise the elements are in address order.
	if m.IsMerge() {
		return group.By(m.Elements, func(e *Element) string { return e.Scope })
	}
	start := 0
	for i, e := range m.Elements {
		if i+1 == len(m.Elements) || m.Elements[i+1].Scope != e.Scope {
			scopes = append(scopes, m.Elements[start:i+1:i+1])
			start = i + 1
		}
	}
	return scopes
}

// Source returns which of its member's sources the element comes from.
func (e *Element) Source() string {
	if e.Member.IsCall() {
		return e.Member.Sources[0]
	}
	return e.Instances[0].Resource.Block.Address
}

// Exists reports whether the element holds any object on that side.
func (e *Element) Exists(side snapshot.Side) bool { return e.exists[side] }

func (e *Element) hold(instances []*snapshot.Instance) {
	if e.Instances == nil {
		e.Instances = slices.Clip(instances)
	} else {
		e.Instances = append(e.Instances, instances...)
	}
	for _, in := range instances {
		for _, side := range snapshot.Sides {
			e.exists[side] = e.exists[side] || in.Exists(side)
		}
	}
}

// FirstSide returns the earliest side on which the element exists.
func (e *Element) FirstSide() snapshot.Side {
	if e.Exists(snapshot.Before) {
		return snapshot.Before
	}
	return snapshot.After
}

// Under spells the element's address after the refactor, with the given key.
func (e *Element) Under(key addr.Key) string {
	if e.Scope == "" {
		return cmp.Or(e.Member.Type, "module") + "." + e.Member.Name + key.String()
	}
	return e.Scope + "." + cmp.Or(e.Member.Type, "module") + "." + e.Member.Name + key.String()
}

// AtIndex spells the element's present address with another index.
func (e *Element) AtIndex(index int) string {
	return strings.TrimSuffix(e.Address, e.Key.String()) + addr.Index(index).String()
}

// Inner spells where an instance is inside the element: nothing for a resource.
func (e *Element) Inner(in *snapshot.Instance) string { return in.Address[len(e.Address):] }

// Short spells the element without its type and module.
func (e *Element) Short() string { return e.Name + e.Key.Typed() }

// Varies reports whether an attribute differs among the first instances of a block.
func Varies(in *snapshot.Instance, side snapshot.Side, path value.Path) bool {
	const samples = 20
	siblings := in.Resource.Instances
	if len(siblings) == 1 {
		siblings = group.Map(group.First(in.Resource.Block.Resources, samples),
			func(r *snapshot.Resource) *snapshot.Instance { return r.Instances[0] })
	}
	return slices.ContainsFunc(group.First(siblings, samples), func(other *snapshot.Instance) bool {
		return other.Exists(side) && !value.Equal(other.Values(side).At(path), in.Values(side).At(path))
	})
}
