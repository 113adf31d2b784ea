// Package moves works out how the existing objects get to their desired
// addresses: by moved blocks, by state mv, by importing, or by reordering a count.
package moves

import (
	"strings"

	"github.com/keyshift/keyshift/internal/engine/moved"
	"github.com/keyshift/keyshift/internal/refactor/desired"
	"github.com/keyshift/keyshift/internal/refactor/family"
)

// Blocks returns the moved blocks. They go on from where the plan's own moves end.
func Blocks(s *desired.State) []moved.Move {
	out := make([]moved.Move, 0, len(s.Existing))
	for _, e := range s.Existing {
		if !needsMove(e, e.Address) {
			continue
		}
		// Terraform goes from no key to [0] unasked only under count, so that step must be written down.
		if step := (moved.Move{From: stateAddress(e.Element), To: e.Address}); e.Key.IsIndex() && step.IsImplied() {
			out = append(out, step)
		}
		out = append(out, moved.Move{From: e.Address, To: e.NewAddress})
	}
	return out
}

// StateMv returns the same moves for commands, which start from the state.
func StateMv(s *desired.State) []moved.Move {
	var out []moved.Move
	for _, e := range s.Existing {
		if from := stateAddress(e.Element); needsMove(e, from) {
			out = append(out, moved.Move{From: from, To: e.NewAddress})
		}
	}
	return out
}

// needsMove is false for what the plan imports, which is not in the state yet.
func needsMove(e *desired.Existing, from string) bool {
	return from != e.NewAddress && !e.Instances[0].Importing
}

// stateAddress is where an element is in the state, in which the plan's moves have not happened yet.
func stateAddress(e *family.Element) string {
	if in := e.Instances[0]; in.Previous != nil {
		if previous, ok := strings.CutSuffix(in.Previous.String(), e.Inner(in)); ok {
			return previous
		}
	}
	return e.Address
}

// Workspace is a moved.Workspace for moves that all have a key at their end, so that none is of a whole resource.
type Workspace struct{ Held, Declared map[string]bool }

// Holds reports whether an object exists at an address.
func (w Workspace) Holds(address string, _ bool) bool { return w.Held[address] }

// Declares reports whether the new code has an address.
func (w Workspace) Declares(address string, _ bool) bool { return w.Declared[address] }

// FirstBlocked returns the first move that Terraform would reject or skip, or the obstacle None.
func FirstBlocked(s *desired.State) (moved.Move, moved.Obstacle) {
	w := Workspace{make(map[string]bool, len(s.Existing)), make(map[string]bool, len(s.Elements))}
	for _, e := range s.Existing {
		w.Held[e.Address] = true
	}
	for _, e := range s.Elements {
		w.Declared[e.Address] = true
	}
	for _, e := range s.Existing {
		move := moved.Move{From: e.Address, To: e.NewAddress}
		if obstacle := moved.Check(w, move); obstacle != moved.None && needsMove(e, e.Address) {
			return move, obstacle
		}
	}
	return moved.Move{}, moved.None
}
