package findings

import (
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// byCause groups the items that share any key, directly or through others.
func byCause[T any](items []T, keys func(T) []any) [][]T {
	parent := make([]int, len(items))
	find := func(i int) int {
		for parent[i] != i {
			parent[i] = parent[parent[i]]
			i = parent[i]
		}
		return i
	}
	first := map[any]int{}
	positions := make([]int, len(items))
	for i, item := range items {
		parent[i], positions[i] = i, i
		for _, key := range keys(item) {
			if j, seen := first[key]; seen {
				parent[find(i)] = find(j)
			} else {
				first[key] = i
			}
		}
	}
	return group.Map(group.By(positions, find), func(members []int) []T {
		return group.Map(members, func(i int) T { return items[i] })
	})
}

// sharedCause returns keys that siblings have in common when one expression repeats them.
// The first is for their own block. The rest, if any, also join them with other blocks.
func (f *finder) sharedCause(s snapshot.Siblings) []any {
	first := s.Instances[0]
	keys := []any{[2]any{first.Resource.Block, s.Step}}
	if s.Step >= 0 {
		keys = append(keys, first.Addr.Module[:s.Step+1].Call())
	}
	if refs := s.Repetition(f.snap.Config); len(refs) > 0 {
		// One reference in common may be no more than a switch, such as var.enabled.
		keys = append(keys, "repeats "+strings.Join(slices.Compact(slices.Sorted(slices.Values(refs))), " "))
	}
	return keys
}

// neighbours returns the instances that point at one, and those at the other end of its attachments.
func (f *finder) neighbours(in *snapshot.Instance) []*snapshot.Instance {
	if f.partners == nil {
		f.partners = map[*snapshot.Instance][]*snapshot.Instance{}
		for _, a := range slices.Concat(f.attachments[:]...) {
			if object, host := a.Object.In, a.Host.In; object != nil && host != nil && hasOneHost(a) {
				f.partners[object] = append(f.partners[object], host)
				f.partners[host] = append(f.partners[host], object)
			}
		}
	}
	out := slices.Clone(f.partners[in])
	for _, side := range snapshot.Sides {
		for _, l := range f.links.To(in, side) {
			out = append(out, l.From)
		}
	}
	return out
}

// claim records a finding as the cause of what happens to its instances, and of
// what follows from that. Later findings leave these instances alone.
func (f *finder) claim(finding *Finding, instances []*snapshot.Instance) {
	for _, in := range instances {
		f.explained[in] = true
	}
	finding.Instances = append(finding.Instances, instances...)
	for queue := slices.Clone(instances); len(queue) > 0; queue = queue[1:] {
		in := queue[0]
		for _, other := range f.neighbours(in) {
			// What stays in place keeps its id, so it drags nothing along.
			follows := other.Action == in.Action && !in.Stays() || in.Action.Replaces() && other.Changes()
			if follows && !f.explained[other] && other.Managed() {
				f.explained[other], f.dragged[other] = true, true
				finding.knockOn = append(finding.knockOn, other)
				finding.Instances = append(finding.Instances, other)
				queue = append(queue, other)
			}
		}
	}
}

// accountedFor reports whether a finding is about the instance itself.
func (f *finder) accountedFor(in *snapshot.Instance) bool { return f.explained[in] && !f.dragged[in] }

// hasModule reports whether a module instance holds any object on that side.
func (f *finder) hasModule(side snapshot.Side, address string) bool {
	if f.modules[side] == nil {
		f.modules[side] = map[string]bool{}
		for _, r := range f.snap.Resources {
			if slices.ContainsFunc(r.Instances, func(in *snapshot.Instance) bool { return in.Managed() && in.Exists(side) }) {
				for depth := range r.Addr.Module {
					f.modules[side][r.Addr.Module[:depth+1].String()] = true
				}
			}
		}
	}
	return f.modules[side][address]
}

// outside returns the instances that are of other blocks than the given one.
func outside(block *snapshot.Block, instances []*snapshot.Instance) []*snapshot.Instance {
	return group.Where(instances, func(in *snapshot.Instance) bool { return in.Resource.Block != block })
}

func resourceOf(in *snapshot.Instance) *snapshot.Resource { return in.Resource }

// Effect is what happens to the instances of one block as a result of a finding's cause.
type Effect struct {
	Resource string `json:"resource"`
	snapshot.Counts
}

func effectsOf(instances []*snapshot.Instance) []Effect {
	return group.Map(group.By(instances, blockOf), func(ofBlock []*snapshot.Instance) Effect {
		e := Effect{Resource: blockOf(ofBlock[0])}
		for _, in := range ofBlock {
			e.Count(in.Action)
		}
		return e
	})
}

// declarationOf returns the resource or module call that repeats siblings, without keys, as its author wrote it.
func declarationOf(s snapshot.Siblings) string {
	if s.Step < 0 {
		return blockOf(s.Instances[0])
	}
	return s.Instances[0].Addr.Module[:s.Step+1].Call()
}

// prominence is higher for the instance by which people know a group that comes or goes together.
func prominence(in *snapshot.Instance) int {
	switch {
	case catalog.Of(in.Addr.Type).Class == catalog.Node:
		return 3
	case catalog.Attaches(in.Addr.Type):
		return 0
	case identity.PresentName(in) != "" || holdsData(in):
		return 2
	default:
		return 1
	}
}

func holdsData(in *snapshot.Instance) bool { return catalog.Of(in.Addr.Type).Data }

// HoldsData reports whether data goes with an object: its own, or that on a disk which is declared on it.
func HoldsData(in *snapshot.Instance) bool {
	return holdsData(in) || slices.ContainsFunc(catalog.Of(in.Addr.Type).Disks, func(block string) bool {
		return !in.Before.Get(block).IsEmpty() && in.Authored(value.Path{value.Member(block)})
	})
}

// destroysData is losesData, but also counts the disks that are declared on an object.
func destroysData(in *snapshot.Instance) bool { return in.Action.Destroys() && HoldsData(in) }

func losesData(in *snapshot.Instance) bool {
	return in.Action.Destroys() && holdsData(in) && in.Managed()
}

// NounOf returns what to call some instances together.
func NounOf(instances []*snapshot.Instance) string {
	if nouns := group.Distinct(instances, func(in *snapshot.Instance) string { return catalog.Noun(in.Addr.Type) }); len(nouns) == 1 {
		return nouns[0]
	}
	return "object"
}
