package attach

import "slices"

const (
	foldFrom     = 100 // hosts
	cellsPerPage = 600
	rowOverhead  = 4 // what a row costs, in cells
)

// Page is a part of the boards that is small enough to read and to send.
type Page struct {
	Boards []*Board
	Folded int // unaffected hosts that are left out
	Pages  int
}

// Paginate returns one page, counted from 1. Where there are very many hosts,
// the unaffected ones are folded unless all is set.
func Paginate(boards []*Board, number int, all bool) Page {
	hosts, affected := 0, 0
	for _, b := range boards {
		hosts += len(b.Rows)
		for _, row := range b.Rows {
			if row.Affected {
				affected++
			}
		}
	}
	page, used := Page{Pages: 1}, 0
	if !all && hosts >= foldFrom && affected > 0 {
		page.Folded = hosts - affected
	}
	for _, b := range boards {
		part := *b
		part.Rows = nil
		for _, row := range b.Rows {
			if page.Folded > 0 && !row.Affected {
				continue
			}
			if used >= cellsPerPage {
				page.Pages, used = page.Pages+1, 0
			}
			used += rowOverhead + len(row.Held[0]) + len(row.Held[1])
			if page.Pages == number {
				part.Rows = append(part.Rows, row)
			}
		}
		if len(part.Rows) > 0 {
			page.Boards = append(page.Boards, &part)
		}
	}
	return page
}

// Count returns how many objects meet each fate.
func (s Set) Count() map[Fate]int {
	counts := map[Fate]int{}
	for _, a := range slices.Concat(s[0], s[1]) {
		counts[a.Fate]++
	}
	for _, a := range s[0] {
		if a.Other != nil {
			counts[a.Fate]--
		}
	}
	return counts
}
