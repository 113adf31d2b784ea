// Package links finds which instance points at which, before and after a plan.
//
// A value goes down one chain of resolvers, and the first that answers sets the
// link's Confidence: matching values (match.go), then, for a value that is
// unknown until apply, the sources (evaluated.go) and those of resolve.go. What remains of the configuration's
// references and the state's dependencies joins whole resources (dependencies.go).
package links

import (
	"cmp"
	"slices"
	"sync"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/parallel"
	"github.com/keyshift/keyshift/internal/engine/eval"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// Link is an attribute of one instance that points at another.
type Link struct {
	From       *snapshot.Instance
	Path       value.Path // empty for a link from a reference or dependency alone
	Pattern    string     // Path without positions, the argument's name, or "depends_on"
	Confidence Confidence
	To         *snapshot.Instance // nil if only the resource is known
	Scope      *Scope             // set if only the resource is known
	Why        *Evidence          // set if the value is unknown until apply
	Recorded   bool               // only the state shows it

	via      string // the attribute of To that matched
	presumed *Link  // what takes its place in Set.Trusting
}

// Scope is the instances of one block that a link can point at.
type Scope struct {
	Address   string // a resource, with keys for the modules that are certain
	Resources []*snapshot.Resource
}

// Instances returns all instances in the scope.
func (s *Scope) Instances() []*snapshot.Instance {
	return slices.Concat(group.Map(s.Resources, func(r *snapshot.Resource) []*snapshot.Instance { return r.Instances })...)
}

// HasSeveral reports whether the scope holds more than one instance.
func (s *Scope) HasSeveral() bool {
	return len(s.Resources) > 1 || len(s.Resources) == 1 && len(s.Resources[0].Instances) > 1
}

// Evidence is what an inference rests on.
type Evidence struct {
	Rule  Rule // zero if none fits
	Pairs int  // how many known pairs the rule reproduces
	// Pending means that the target, though it cannot be named, is one of
	// those that the plan creates.
	Pending bool
	// Enclosed means that the target, though it cannot be named, is sure to be in the link's scope.
	Enclosed bool
}

// Attribute spells the attribute that holds the link.
func (l *Link) Attribute() string {
	if len(l.Path) == 0 {
		return l.Pattern
	}
	return l.Path.String()
}

// Target returns the address of the instance, or else of the resource, that the link points at.
func (l *Link) Target() string {
	if l.To != nil {
		return l.To.Address
	}
	return l.Scope.Address
}

// Sole returns the instance that the link points at, also if only the resource is known and it has just one. Otherwise it is nil.
func (l *Link) Sole() *snapshot.Instance {
	if l.To == nil && len(l.Scope.Resources) == 1 && len(l.Scope.Resources[0].Instances) == 1 {
		return l.Scope.Resources[0].Instances[0]
	}
	return l.To
}

// Block returns the block that the link points into.
func (l *Link) Block() *snapshot.Block {
	if l.To != nil {
		return l.To.Resource.Block
	}
	return l.Scope.Resources[0].Block
}

// Held returns the value that the link holds if its target has the given values.
func (l *Link) Held(target *value.Value) *value.Value { return target.Lookup(cmp.Or(l.via, "id")) }

// Authored reports whether the author wrote the link, as opposed to the provider reporting it.
func (l *Link) Authored() bool {
	// Only a link that a value shows can be a report. The others were found through the configuration.
	return len(l.Path) == 0 || l.Confidence != Matched || l.From.AuthoredLink(l.Path, l.Block())
}

// Set is the links of a snapshot. It is safe for concurrent use.
type Set struct {
	snap     *snapshot.Snapshot
	refs     *tracer
	from, to [2][][]*Link // by side, then by Instance.Seq

	dependenciesOnce sync.Once
	dependencies     [2][][]*Link // without those of waits
	waits            []*Wait
	waitOf           map[*snapshot.Instance]*Wait
}

// Build finds the links of an indexed snapshot. sources waits for what its sources say, and may be nil.
func Build(s *snapshot.Snapshot, sources func() *eval.Result) *Set {
	set := &Set{snap: s, refs: newTracer(s)}
	var owners map[string]*owners // after the plan
	if s.Kind == snapshot.State {
		set.from[snapshot.Before] = set.match(snapshot.Before, indexOwners(s, snapshot.Before))
		set.from[snapshot.After] = set.from[snapshot.Before]
	} else {
		// A tracer is for one goroutine, so the before side gets its own.
		before := &Set{snap: s, refs: newTracer(s)}
		wait := parallel.Start(func() { set.from[snapshot.Before] = before.match(snapshot.Before, indexOwners(s, snapshot.Before)) })
		owners = indexOwners(s, snapshot.After)
		set.from[snapshot.After] = set.match(snapshot.After, owners)
		wait()
	}
	set.dropReported()
	if s.Kind == snapshot.Plan {
		var told evaluated
		if sources != nil {
			told = set.readEvaluated(sources(), owners)
		}
		set.infer(told.settled)
		for _, l := range told.links {
			set.from[snapshot.After][l.From.Seq] = append(set.from[snapshot.After][l.From.Seq], l)
		}
	}
	set.index()
	return set
}

// Given returns the set of some links that are known already, as those of a prediction are.
func Given(s *snapshot.Snapshot, bySide [2][]*Link) *Set {
	set := &Set{snap: s, refs: newTracer(s)}
	for side, links := range bySide {
		set.from[side] = make([][]*Link, len(s.Instances))
		for _, l := range links {
			set.from[side][l.From.Seq] = append(set.from[side][l.From.Seq], l)
		}
	}
	set.index()
	return set
}

func (s *Set) index() {
	for _, side := range snapshot.Sides {
		for _, links := range s.from[side] {
			slices.SortStableFunc(links, func(a, b *Link) int { return a.comparePath(b.Path) })
		}
		s.to[side] = byTarget(s.from[side])
	}
}

func byTarget(from [][]*Link) [][]*Link {
	to := make([][]*Link, len(from))
	for _, links := range from {
		for _, l := range links {
			if l.To != nil {
				to[l.To.Seq] = append(to[l.To.Seq], l)
			}
		}
	}
	return to
}

// From returns the links that an instance's attribute values make, in the order of their paths.
func (s *Set) From(in *snapshot.Instance, side snapshot.Side) []*Link { return s.from[side][in.Seq] }

// To returns the links whose values point at an instance.
func (s *Set) To(in *snapshot.Instance, side snapshot.Side) []*Link { return s.to[side][in.Seq] }

// At returns the link that the attribute at path holds, or nil. If the value
// may point into several resources, it is nil too.
func (s *Set) At(in *snapshot.Instance, side snapshot.Side, path value.Path) *Link {
	links := s.From(in, side)
	i, found := slices.BinarySearchFunc(links, path, (*Link).comparePath)
	if !found || i+1 < len(links) && links[i+1].comparePath(path) == 0 {
		return nil
	}
	return links[i]
}

// Within returns the links that lie inside the value at a path. The sources give such links for a list that is unknown as a whole.
func (s *Set) Within(in *snapshot.Instance, side snapshot.Side, path value.Path) []*Link {
	return group.Where(s.From(in, side), func(l *Link) bool { return len(l.Path) > len(path) && l.Path.HasPrefix(path) })
}

// MayLookUp reports whether the expression behind a link reads a local or a collection. That could be a
// table of targets, so a pattern that fits its links proves nothing.
func (s *Set) MayLookUp(l *Link) bool {
	return newTracer(s.snap).argument(l.From.Resource.Block, l.Pattern).table
}

func (l *Link) comparePath(path value.Path) int {
	return slices.CompareFunc(l.Path, path, func(a, b value.Step) int {
		return cmp.Or(cmp.Compare(a.Index, b.Index), cmp.Compare(a.Name, b.Name))
	})
}

// All returns From, followed by the dependencies: the links that no value shows, and only
// references and the state give. To go over all instances, use Unshared and Waits, which cost less.
func (s *Set) All(in *snapshot.Instance, side snapshot.Side) []*Link {
	own := s.UnsharedOn(in, side)
	if w := s.waitOf[in]; w != nil {
		return w.appendFor(in, side, own)
	}
	return own
}

// Derived returns the dependencies by which an argument is made from some
// attribute of another resource, such as its address, and not from its id.
func (s *Set) Derived(in *snapshot.Instance) []*Link {
	if in.Resource.Block.Config == nil {
		return nil
	}
	s.Complete()
	return group.Where(s.dependencies[snapshot.After][in.Seq], func(l *Link) bool { return l.Pattern != dependsOn })
}

// Complete finds the dependencies, unless that has been done.
func (s *Set) Complete() { s.dependenciesOnce.Do(s.findDependencies) }
