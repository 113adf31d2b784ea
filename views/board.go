package views

import (
	"cmp"
	"strconv"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/attach"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/present/board"
)

const (
	hues         = 8
	longestLabel = 32
	chipsPerHost = 60
)

func hue(i int) string { return "hue-" + strconv.Itoa(i%hues) }

// boardView is a board with its columns, colours and labels chosen.
type boardView struct {
	*board.Board
	slots []attach.Slot
	hues  map[attach.Identity]string
	zones bool              // whether they are shown
	short map[string]string // of every name on the board
}

func viewOfBoard(b *board.Board) boardView {
	v := boardView{Board: b, slots: board.Slots(b.Rows), hues: map[attach.Identity]string{}, zones: b.ShowsZones()}
	v.short = words.ClipApart(namesOn(b), longestLabel)
	for _, row := range b.Rows {
		if row.Exists(snapshot.Before) {
			v.hues[row.Host.Identity()] = hue(len(v.hues))
		}
	}
	return v
}

func (v boardView) hostHue(row *board.Row) string {
	if row.Host.Untold() {
		return "hue-none"
	}
	return cmp.Or(v.hues[row.Host.Identity()], "hue-new")
}

// chipHue is that of the host which holds the object today, on both sides.
func (v boardView) chipHue(a *attach.Attachment, side snapshot.Side) string {
	if side == snapshot.After && a.Other != nil {
		a = a.Other
	}
	return cmp.Or(v.hues[a.Host.Identity()], "hue-none")
}

// cells returns what a row holds in each column.
func (v boardView) cells(row *board.Row, side snapshot.Side) [][]*attach.Attachment {
	if v.slots == nil {
		return [][]*attach.Attachment{row.Held[side]}
	}
	cells := make([][]*attach.Attachment, len(v.slots))
	for i, slot := range v.slots {
		for _, a := range row.Held[side] {
			if a.Slot == slot {
				cells[i] = append(cells[i], a)
			}
		}
	}
	return cells
}

func (u Upload) sideTitle(side snapshot.Side) string {
	if u.isPlan() {
		return [...]string{"Now", "After apply"}[side]
	}
	return [...]string{"Before", "After"}[side]
}

// inferenceNote says how the links of some rows that are unknown until apply were worked out.
func inferenceNote(rows []*board.Row) words.Text {
	var inferred []*links.Link
	for _, row := range rows {
		for _, a := range row.Held[snapshot.After] {
			if a.Host.Inferred() {
				inferred = append(inferred, a.Host.Link)
			}
		}
	}
	if len(inferred) == 0 {
		return nil
	}
	rules := group.Map(group.Distinct(inferred, func(l *links.Link) links.Rule { return l.Why.Rule }), findings.SayRule)
	note := words.Say("≈ The host of {} has no id yet, and is inferred by {}.",
		words.Count(len(inferred), "attachment"), words.Each(words.Strong, rules, 3))
	if !group.All(inferred, (*links.Link).Firm) {
		note = note.Then("Where no pair is known, that rests on equal keys alone.")
	}
	return note
}

func boardTitle(b *board.Board) words.Text {
	title := words.Capital(words.Plural(2, string(b.Role)))
	if len(b.Hosts) == 0 {
		return words.Say("{} on hosts outside this file", title)
	}
	return words.Say("{} on {}", title, words.Each(words.Code, b.Hosts, 2))
}
