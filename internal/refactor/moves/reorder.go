package moves

import (
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/fault"
	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/moved"
	"github.com/keyshift/keyshift/internal/refactor/desired"
	"github.com/keyshift/keyshift/internal/refactor/family"
)

// list is one member in one module instance.
type list struct {
	member *family.Member
	scope  string
}

// Reorder returns the `state mv` steps that keep count: every existing object
// goes to the index that its key has in the desired list, and the others past its end.
// The error says why there can be none.
func Reorder(s *desired.State) ([]moved.Move, error) {
	for _, m := range s.Members {
		if !m.IsCounted() {
			return nil, fault.New(fault.Invalid,
				"%s is not one block under count, so it has no order to keep.", strings.Join(m.Sources, " with "))
		}
	}
	indexes := map[list]map[string]int{}
	for _, e := range s.Elements {
		at := list{e.Model.Member, e.Model.Scope}
		if indexes[at] == nil {
			indexes[at] = map[string]int{}
		}
		indexes[at][e.Key] = e.Index
	}
	var out []moved.Move
	for _, existing := range group.By(s.Existing, func(e *desired.Existing) list { return list{e.Member, e.Scope} }) {
		first := existing[0]
		if !group.All(existing, isInState) {
			return nil, fault.New(fault.Invalid,
				"This plan moves or imports instances of %s. Apply that first, and upload the next plan.", first.Source())
		}
		for _, step := range reorderList(existing, indexes[list{first.Member, first.Scope}]) {
			out = append(out, moved.Move{From: first.AtIndex(step[0]), To: first.AtIndex(step[1])})
		}
	}
	if len(out) == 0 {
		return nil, fault.New(fault.Invalid,
			"Under the key `%s`, every object is at its index already, so there is nothing to reorder.", s.Keys.Template)
	}
	return out, nil
}

func isInState(e *desired.Existing) bool {
	return stateAddress(e.Element) == e.Address && !e.Instances[0].Importing
}

// reorderList returns the steps for one list, from index to index. indexes gives the place of each desired key.
func reorderList(existing []*desired.Existing, indexes map[string]int) [][2]int {
	goal := make(map[int]int, len(existing))
	parked := map[int]bool{} // no longer desired, and past the end already
	var occupied, leaving []int
	for _, e := range existing {
		at := e.Key.Int()
		occupied = append(occupied, at)
		switch to, stays := indexes[e.NewKey]; {
		case stays:
			goal[at] = to
		case at >= len(indexes):
			parked[at] = true
		default:
			leaving = append(leaving, at)
		}
	}
	end := len(indexes)
	for _, from := range leaving {
		for parked[end] {
			end++
		}
		goal[from] = end
		end++
	}
	return permute(occupied, goal, max(end, slices.Max(occupied)+1))
}

// permute orders moves so that each goes to a free index. Whatever has no goal stays, and cycles go through the spare index.
func permute(occupied []int, goal map[int]int, spare int) (steps [][2]int) {
	comes := map[int]int{}    // who is to come to each index
	waiting := map[int]bool{} // the indexes whose object has yet to leave
	for _, from := range occupied {
		if to, ok := goal[from]; ok && to != from {
			comes[to] = from
			waiting[from] = true
		}
	}
	fill := func(free int) {
		for from, ok := comes[free]; ok; from, ok = comes[free] {
			delete(comes, free)
			steps = append(steps, [2]int{from, free})
			waiting[from] = false
			free = from
		}
	}
	for _, from := range occupied { // chains, each from its free end
		if waiting[from] && !waiting[goal[from]] {
			fill(goal[from])
		}
	}
	for _, from := range occupied { // cycles
		if waiting[from] {
			steps = append(steps, [2]int{from, spare})
			waiting[from] = false
			comes[goal[from]] = spare
			fill(from)
		}
	}
	return steps
}
