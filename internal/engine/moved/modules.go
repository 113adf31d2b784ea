package moved

import (
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// moduleMove takes a module instance, with all that is in it, to another address.
type moduleMove struct {
	Move
	inner   []Move // from where it leaves objects, to where they belong in the new module
	carried []Pair
}

// moduleMoves returns, by old instance, the outermost module that can move whole.
func moduleMoves(w *recorded, pairs []Pair, supported func(...addr.Module) Obstacle) map[*snapshot.Instance]*moduleMove {
	found := map[*snapshot.Instance]*moduleMove{}
	crossing := group.Where(pairs, func(p Pair) bool { return p.Old.Resource.Module != p.New.Resource.Module })
	if len(crossing) == 0 {
		return found
	}
	next, previous := map[*snapshot.Instance]*snapshot.Instance{}, map[*snapshot.Instance]*snapshot.Instance{}
	for _, p := range pairs {
		next[p.Old], previous[p.New] = p.New, p.Old
	}
	tried := map[Move]bool{}
	for depth := 1; len(crossing) > 0; depth++ {
		for _, p := range crossing {
			from, to, ok := modulesAt(p, depth)
			move := Move{From: from.String(), To: to.String()}
			if !ok || found[p.Old] != nil || tried[move] {
				continue
			}
			tried[move] = true
			if Check(w, move) != None || supported(from[:len(from)-1], to[:len(to)-1]) != None {
				continue
			}
			if m := w.carry(move, next, previous); m != nil && (len(m.inner) == 0 || supported(to) == None) {
				for _, old := range w.inside(snapshot.Before, move.From, false) {
					found[old] = m
				}
			}
		}
		crossing = group.Where(crossing, func(p Pair) bool { return found[p.Old] == nil && len(p.Old.Addr.Module) > depth })
	}
	return found
}

// modulesAt returns the module at some depth around the old object, and the one
// that is as far above the new. It is not ok unless the two lie apart.
func modulesAt(p Pair, depth int) (from, to addr.Module, ok bool) {
	old, next := p.Old.Addr.Module, p.New.Addr.Module
	newDepth := depth + len(next) - len(old)
	if depth > len(old) || newDepth < 1 {
		return nil, nil, false
	}
	from, to = old[:depth], next[:newDepth]
	return from, to, from.Shared(to) < min(depth, newDepth)
}

// carry works out what moving a module does to each object in it. It returns
// nil if an object belongs elsewhere, or would land in the place of another.
func (r *recorded) carry(move Move, next, previous map[*snapshot.Instance]*snapshot.Instance) *moduleMove {
	m := &moduleMove{Move: move}
	for _, in := range r.inside(snapshot.After, move.To, false) {
		if old := previous[in]; old != nil && !strings.HasPrefix(old.Address, move.From+".") {
			return nil
		}
	}
	movedAlready := false
	for _, old := range r.inside(snapshot.Before, move.From, false) {
		if !old.IsCurrent() {
			continue
		}
		movedAlready = movedAlready || old.Previous != nil
		lands := move.To + strings.TrimPrefix(old.Address, move.From)
		there := r.snaps[snapshot.After].Instance(lands)
		switch goal := next[old]; {
		case old.Action.Forgets(): // Its removed block would no longer apply.
			return nil
		case goal != nil && goal.Addr.Type != old.Addr.Type: // Its removed block or command names the old module.
			return nil
		case goal == there: // It lands where it belongs, or has no place in the new module and is destroyed as planned.
		case goal == nil && previous[there] == nil && !identity.OtherNames(old, there):
			m.carried = append(m.carried, Pair{old, there})
		case goal != nil && r.canMoveWithin(move, Move{From: lands, To: goal.Address}):
			m.inner = append(m.inner, Move{From: lands, To: goal.Address})
		default:
			return nil
		}
	}
	if movedAlready && len(m.inner) > 0 { // A block that names a resource stops its implied move.
		return nil
	}
	return m
}

// canMoveWithin checks a second move, inside a module that has moved.
func (r *recorded) canMoveWithin(module, inner Move) bool {
	rest, inside := strings.CutPrefix(inner.To, module.To+".")
	return inside && Check(r, inner) == None && !r.has(snapshot.Before, module.From+"."+rest, false)
}
