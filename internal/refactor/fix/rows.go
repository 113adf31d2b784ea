package fix

import (
	"fmt"
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/eval"
	"github.com/keyshift/keyshift/internal/engine/moved"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/refactor/moves"
	"github.com/keyshift/keyshift/internal/refactor/rewrite"
)

// scope is the blocks that get new keys, in one instance of their module.
type scope struct {
	place   eval.Place
	rows    []*row // what exists
	changes bool   // the plan does something to one of the blocks
}

// row is all that stands under one key today, in all the blocks.
type row struct {
	old   addr.Key
	next  string // empty if it cannot be told
	cells []cell
}

// cell is one object of a row.
type cell struct {
	in       *snapshot.Instance
	block    rewrite.Renaming
	element  string // the address of the resource instance or module instance that it is, or is in
	position string // in the row: its block, and its address inside a module instance
}

// rowsOf returns the rows of some blocks on one side, by the address of the module instance that has the blocks.
func rowsOf(s *snapshot.Snapshot, side snapshot.Side, dir string, blocks []rewrite.Renaming) map[string][]*row {
	localOnSide := func(b rewrite.Renaming) string {
		if side == snapshot.Before {
			return b.From
		}
		return b.To
	}
	rows := map[string][]*row{}
	byKey := map[[2]string]*row{}
	for _, in := range s.Instances {
		if !in.IsCurrent() || !in.Exists(side) {
			continue
		}
		for depth := range len(in.Addr.Module) + 1 {
			module, local, key := in.Addr.Module[:depth], in.Addr.Local(), in.Addr.Key
			if depth < len(in.Addr.Module) {
				local, key = "module."+in.Addr.Module[depth].Name, in.Addr.Module[depth].Key
			}
			i := slices.IndexFunc(blocks, func(b rewrite.Renaming) bool { return local == localOnSide(b) })
			if i < 0 || s.Sources.At(module) == nil || inSources(s.Sources, s.Sources.At(module).Dir) != dir {
				continue
			}
			at := [2]string{module.String(), key.String()}
			if isMerged := blocks[0].To == blocks[len(blocks)-1].To && len(blocks) > 1; isMerged {
				at[1] += local
			}
			if byKey[at] == nil {
				byKey[at] = &row{old: key}
				rows[at[0]] = append(rows[at[0]], byKey[at])
			}
			element := addr.Join(at[0], local+key.String())
			byKey[at].cells = append(byKey[at].cells, cell{in, blocks[i], element, blocks[i].To + in.Address[len(element):]})
		}
	}
	return rows
}

// scopesOf returns what exists of a rekeying's blocks in a workspace. dir is their folder, from that of the sources.
func scopesOf(t *trial, dir string, way *rewrite.Rekeying) []*scope {
	s := t.snapshot()
	i := slices.IndexFunc(t.tree.Modules(), func(m *code.Module) bool { return inSources(t.tree, m.Dir) == dir })
	if i < 0 {
		return nil
	}
	unchanged := group.Map(way.Blocks, func(b rewrite.Renaming) rewrite.Renaming { return rewrite.Renaming{From: b.From, To: b.From} })
	existing, wanted := rowsOf(s, snapshot.Before, dir, way.Blocks), rowsOf(s, snapshot.After, dir, unchanged)
	return group.Map(eval.NewConsole(s).Modules(t.tree.Modules()[i].Dir), func(p eval.Place) *scope {
		sc := &scope{place: p, rows: existing[p.Module().String()]}
		sc.changes = slices.ContainsFunc(slices.Concat(sc.rows, wanted[p.Module().String()]), func(r *row) bool {
			return slices.ContainsFunc(r.cells, func(c cell) bool { return c.in.Action != snapshot.NoOp })
		})
		return sc
	})
}

// keysFromMoves takes the new keys from the moves that a key template gives.
func keysFromMoves(scopes []*scope, moves []moved.Move) error {
	table := moved.TableOf(moves)
	for _, sc := range scopes {
		for _, r := range sc.rows {
			for _, c := range r.cells {
				if steps, err := addr.ParseSteps(table[c.element]); err == nil && len(steps) > 0 {
					r.next = steps[len(steps)-1].Key.Text()
				}
			}
			if r.next == "" && r.old.IsName() {
				r.next = r.old.Text()
			} else if r.next == "" {
				return &rewrite.Refusal{Reason: fmt.Sprintf(
					"The key gives nothing for `%s`, which the same code makes. Leave the key to Keyshift.", r.cells[0].element)}
			}
		}
	}
	return nil
}

func unnamedIn(scopes []*scope) (n int) {
	for _, sc := range scopes {
		n += len(group.Where(sc.rows, func(r *row) bool { return r.next == "" }))
	}
	return n
}

// elementsOf returns the addresses of the instances on one side, and of the module instances that they are in.
func elementsOf(s *snapshot.Snapshot, side snapshot.Side) map[string]bool {
	all := map[string]bool{}
	for _, in := range group.Where(s.Instances, func(in *snapshot.Instance) bool { return in.Exists(side) }) {
		all[in.Address] = true
		for depth := range in.Addr.Module {
			all[in.Addr.Module[:depth+1].String()] = true
		}
	}
	return all
}

// movesFor returns the moves that take each row to its new key. unmoved is the trial of the new code without them.
func movesFor(t, unmoved *trial, scopes []*scope) ([]moved.Move, error) {
	w := moves.Workspace{Held: elementsOf(t.snapshot(), snapshot.Before), Declared: elementsOf(unmoved.snapshot(), snapshot.After)}
	var out []moved.Move
	for _, sc := range scopes {
		for _, r := range group.Where(sc.rows, func(r *row) bool { return r.next != "" }) {
			for _, c := range r.cells {
				move := moved.Move{From: c.element, To: addr.Join(sc.place.Module().String(), c.block.To+addr.Name(r.next).String())}
				if move.From == move.To {
					continue
				}
				if obstacle := moved.Check(w, move); obstacle != moved.None {
					return nil, &rewrite.Refusal{Reason: fmt.Sprintf("`%s` cannot move to `%s`. %s.", move.From, move.To, obstacle)}
				}
				if previous := c.in.Previous; previous != nil && c.element == c.in.Address && r.old.IsIndex() {
					if implied := (moved.Move{From: previous.String(), To: c.element}); implied.IsImplied() {
						out = append(out, implied) // Terraform makes it unasked only under count.
					}
				}
				out = append(out, move)
			}
		}
	}
	out = group.Unique(out)
	slices.SortStableFunc(out, func(a, b moved.Move) int { return addr.Natural(a.From, b.From) })
	return out, checkAgainstOwnBlocks(t.tree, out)
}

// checkAgainstOwnBlocks refuses moves that Terraform would find ambiguous or cyclic beside the moved blocks that the sources have.
func checkAgainstOwnBlocks(tree *code.Tree, added []moved.Move) error {
	w, move := moved.FirstClash(tree, added)
	if w == nil {
		return nil
	}
	reason := fmt.Sprintf("This `moved` block clashes with the move from `%s` to `%s`. "+
		"Once every workspace has applied it, take it out and try again.", move.From, move.To)
	return &rewrite.Refusal{At: code.LocationOf(w.Block.DefRange()), Reason: reason}
}
