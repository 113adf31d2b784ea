// Package board lays out the two pictures of what happens to objects: a board of
// hosts with their slots, and a slide of a list before and after.
package board

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/keyshift/keyshift/internal/engine/attach"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// Board is the picture of some hosts with their slots, now and after apply.
type Board struct {
	Role  catalog.Role
	Hosts []string // the blocks that its hosts belong to
	Rows  []*Row

	harm int // of its worst attachment, for ranking
}

// Row is one host. The attachments whose host the plan cannot tell share a row.
type Row struct {
	Host     attach.End
	Held     [2][]*attach.Attachment // by side, in slot order
	Affected bool
}

// Exists reports whether the row is drawn on that side.
func (r *Row) Exists(side snapshot.Side) bool {
	return len(r.Held[side]) > 0 || r.Host.In != nil && r.Host.In.Exists(side)
}

// Clashes reports whether the cloud will refuse one of the row's attachments.
func (r *Row) Clashes() bool {
	return slices.ContainsFunc(r.Held[snapshot.After], func(a *attach.Attachment) bool { return a.Clash != attach.NoClash })
}

// Has reports whether one of the row's attachments has the given clash.
func (r *Row) Has(clash attach.Clash) bool {
	return slices.ContainsFunc(r.Held[snapshot.After], func(a *attach.Attachment) bool { return a.Clash == clash })
}

// ShowsZones reports whether the zones matter: some volume is in another than its host.
func (b *Board) ShowsZones() bool {
	return slices.ContainsFunc(b.Rows, func(r *Row) bool { return r.Has(attach.OtherZone) })
}

// All groups the attachments by role and kind of host, those with the most
// harm first. Hosts that exchange an object are on one board.
func All(s attach.Set) []*Board {
	type group struct {
		role  catalog.Role
		block *snapshot.Block
	}
	parent := map[group]group{}
	find := func(a *attach.Attachment) group {
		g := group{role: a.Role}
		if a.Host.In != nil {
			g.block = a.Host.In.Resource.Block
		} else if a.Host.Link != nil {
			g.block = a.Host.Link.Block()
		}
		for p, ok := parent[g]; ok; p, ok = parent[g] {
			g = p
		}
		return g
	}
	for _, a := range s[snapshot.Before] {
		if a.Other != nil && find(a) != find(a.Other) {
			parent[find(a.Other)] = find(a)
		}
	}
	var order []group
	parts := map[group]*attach.Set{}
	for side := range s {
		for _, a := range s[side] {
			g := find(a)
			if parts[g] == nil {
				parts[g], order = &attach.Set{}, append(order, g)
			}
			parts[g][side] = append(parts[g][side], a)
		}
	}
	boards := make([]*Board, len(order))
	for i, g := range order {
		boards[i] = Of(*parts[g])
		boards[i].harm = harmOf(*parts[g])
	}
	slices.SortStableFunc(boards, func(a, b *Board) int {
		return cmp.Or(cmp.Compare(b.harm, a.harm), cmp.Compare(a.Role.Order(), b.Role.Order()))
	})
	return boards
}

// Counterparts picks from All of two uploads the board with the most harm, and the one of the same hosts in the other upload.
// Failing that it takes the other's first. A side without boards gives nil.
func Counterparts(before, after []*Board) (pair [2]*Board) {
	all := [2][]*Board{before, after}
	for side, boards := range all {
		if len(boards) > 0 {
			pair[side] = boards[0]
		}
	}
	if pair[0] == nil || pair[1] == nil {
		return pair
	}
	lead, other := snapshot.Before, snapshot.After
	if pair[other].harm > pair[lead].harm {
		lead, other = other, lead
	}
	isLeadsHost := func(host string) bool { return slices.Contains(pair[lead].Hosts, host) }
	isSame := func(b *Board) bool { return b.Role == pair[lead].Role && slices.ContainsFunc(b.Hosts, isLeadsHost) }
	if i := slices.IndexFunc(all[other], isSame); i >= 0 {
		pair[other] = all[other][i]
	}
	return pair
}

func harmOf(s attach.Set) int {
	ranks := map[attach.Fate]int{attach.Moved: 5, attach.Destroyed: 4, attach.Untold: 3, attach.Reslotted: 3, attach.Detached: 2,
		attach.Attached: 1, attach.New: 1}
	const ofClash = 6
	worst := 0
	for _, a := range slices.Concat(s[0], s[1]) {
		if a.Clash != attach.NoClash {
			return ofClash
		}
		worst = max(worst, ranks[a.Fate])
	}
	return worst
}

// Of lays all the attachments out on one board.
func Of(s attach.Set) *Board {
	b := &Board{}
	rows, blocks := map[attach.Identity]*Row{}, map[string]bool{}
	for side := range s {
		for _, a := range s[side] {
			row := rows[a.Host.Identity()]
			if row == nil {
				row = &Row{Host: a.Host}
				rows[a.Host.Identity()], b.Rows = row, append(b.Rows, row)
			}
			if in := a.Host.In; in != nil {
				blocks[in.Resource.Block.Address] = true
				row.Affected = row.Affected || !in.Stays()
			}
			b.Role = a.Role
			row.Held[side] = append(row.Held[side], a)
			row.Affected = row.Affected || a.Fate != attach.Kept || a.Clash != attach.NoClash
		}
	}
	b.Hosts = slices.SortedFunc(maps.Keys(blocks), addr.Natural)
	slices.SortFunc(b.Rows, func(x, y *Row) int { return compareEnds(x.Host, y.Host) })
	for _, row := range b.Rows {
		for _, held := range row.Held {
			slices.SortStableFunc(held, func(x, y *attach.Attachment) int {
				return cmp.Or(x.Slot.Compare(y.Slot), compareEnds(x.Object, y.Object))
			})
		}
	}
	return b
}

// compareEnds puts instances first, in address order, then outsiders, then the untold.
func compareEnds(a, b attach.End) int {
	rank := func(e attach.End) int {
		switch {
		case e.In != nil:
			return e.In.Seq
		case e.Untold():
			return math.MaxInt
		default:
			return math.MaxInt - 1
		}
	}
	return cmp.Or(cmp.Compare(rank(a), rank(b)), addr.Natural(a.Text, b.Text))
}

// Slots returns the slots in use on some rows, or nil if they do not make a compact grid.
func Slots(rows []*Row) []attach.Slot {
	const mostColumns, mostInCell = 8, 2
	slots := map[attach.Slot]bool{}
	fullestRow, fullestCell := 0, 0
	for _, row := range rows {
		for _, held := range row.Held {
			fullestRow = max(fullestRow, len(held))
			inCell := map[attach.Slot]int{}
			for _, a := range held {
				slots[a.Slot] = true
				inCell[a.Slot]++
				fullestCell = max(fullestCell, inCell[a.Slot])
			}
		}
	}
	if len(slots) > min(mostColumns, 2*fullestRow+1) || fullestCell > mostInCell || slots[attach.Slot{}] {
		return nil
	}
	return slices.SortedFunc(maps.Keys(slots), attach.Slot.Compare)
}

// Excerpt returns the board with at most limit rows. It keeps the hosts that
// exchange an object together, and prefers hosts with a clash, then other affected ones.
func (b *Board) Excerpt(limit int) *Board {
	if len(b.Rows) <= limit {
		return b
	}
	keep := map[attach.Identity]bool{}
	take := func(e attach.End) {
		if len(keep) < limit {
			keep[e.Identity()] = true
		}
	}
	for _, row := range b.Rows {
		if row.Clashes() && len(keep) < limit/2 { // The other half is for moves.
			take(row.Host)
		}
	}
	for _, row := range b.Rows {
		for _, a := range row.Held[snapshot.Before] {
			if a.Fate == attach.Moved && (len(keep)+2 <= limit || keep[a.Host.Identity()]) {
				take(a.Host)
				take(a.Other.Host)
			}
		}
	}
	for _, row := range b.Rows {
		if row.Affected {
			take(row.Host)
		}
	}
	out := *b
	out.Rows = slices.DeleteFunc(slices.Clone(b.Rows), func(r *Row) bool { return !keep[r.Host.Identity()] })
	return &out
}
