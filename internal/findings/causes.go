package findings

import (
	"slices"

	"github.com/keyshift/keyshift/internal/catalog"
	"github.com/keyshift/keyshift/internal/group"
	"github.com/keyshift/keyshift/internal/snapshot"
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
func (f *finder) sharedCause(s snapshot.Siblings) []any {
	first := s.Instances[0]
	keys := []any{[2]any{first.Resource.Block, s.Step}}
	if s.Step >= 0 {
		keys = append(keys, first.Addr.Module[:s.Step+1].Call())
	}
	if refs := s.Repetition(f.snap.Config); len(refs) > 0 {
		keys = append(keys, "repeats "+refs[0])
	}
	return keys
}

// neighbours returns the instances that point at one, and those at the other end of its attachments.
func (f *finder) neighbours(in *snapshot.Instance) []*snapshot.Instance {
	if f.partners == nil {
		f.partners = map[*snapshot.Instance][]*snapshot.Instance{}
		for _, a := range slices.Concat(f.attachments[0], f.attachments[1]) {
			if object, host := a.Object.In, a.Host.In; object != nil && host != nil && a.Role.Order() <= catalog.AsInterface.Order() {
				f.partners[object], f.partners[host] = append(f.partners[object], host), append(f.partners[host], object)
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
				f.explained[other], queue = true, append(queue, other)
				finding.knockOn, finding.Instances = append(finding.knockOn, other), append(finding.Instances, other)
			}
		}
	}
}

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

func holdsData(in *snapshot.Instance) bool { return catalog.Of(in.Addr.Type).Data }

func losesData(in *snapshot.Instance) bool {
	return in.Action.Destroys() && holdsData(in) && in.Managed()
}

// nounOf returns what to call some instances together.
func nounOf(instances []*snapshot.Instance) string {
	if nouns := group.Distinct(instances, func(in *snapshot.Instance) string { return catalog.Noun(in.Addr.Type) }); len(nouns) == 1 {
		return nouns[0]
	}
	return "object"
}
