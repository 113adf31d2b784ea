package board

import (
	"slices"

	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/engine/shift"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// Slide is the picture of a list before and after, with lines from item to item. Only an Excerpt is fit to draw.
type Slide struct {
	Subject string
	Items   [2][]Item // by side
	Lines   []Line

	byAddress bool // its keys are short addresses
}

// Item is one row of a Slide.
type Item struct {
	Key, Name string
	Note      string // what happens to it
	Tone      string // the name of an action
	In        *snapshot.Instance

	// finish fills in what is costly to look up. A list may have thousands of items, and an excerpt shows a dozen.
	finish func(*Item)
}

func (item Item) finished() Item {
	if item.finish != nil {
		item.finish(&item)
	}
	return item
}

// Line joins two items, by their positions.
type Line struct {
	From, To int
	Doubt    bool // the two merely correspond
}

var outcomes = map[string][2]string{
	"destroy": {"destroyed", ""},
	"replace": {"destroyed", "rebuilt"},
	"update":  {"", "same object"},
	"create":  {"", "new"},
	"forget":  {"forgotten", "new"},
}

func itemOf(in *snapshot.Instance, key, name string, side snapshot.Side) Item {
	item := Item{Key: key, Name: name, In: in, Note: outcomes[in.Action.String()][side], Tone: in.Action.String()}
	if side == snapshot.Before && in.Action.Destroys() {
		item.Tone = "destroy"
	} else if side == snapshot.Before {
		item.Tone = "none"
	}
	return item
}

func slideOfShift(s *shift.Shift) *Slide {
	slide := &Slide{Subject: s.Instances[0].Resource.Block.Address}
	if s.Step >= 0 {
		slide.Subject = s.Instances[0].Addr.Local() + " in " + s.Address()
	}
	var names [2]map[*snapshot.Instance]string
	var rows [2]map[*snapshot.Instance]int
	for side := range names {
		names[side], rows[side] = map[*snapshot.Instance]string{}, map[*snapshot.Instance]int{}
	}
	for _, e := range s.Elements {
		names[snapshot.Before][e.From], names[snapshot.After][e.To] = e.Name, e.Name
	}
	for _, side := range snapshot.Sides {
		for _, in := range s.Instances {
			if !in.Exists(side) {
				continue
			}
			item := itemOf(in, s.Key(in).Typed(), names[side][in], side)
			if old := names[snapshot.Before][in]; side == snapshot.After && in.Stays() {
				item.Note = "was " + old
				if old == item.Name {
					item.Note, item.Tone = "", "none"
				}
			}
			rows[side][in], slide.Items[side] = len(slide.Items[side]), append(slide.Items[side], item)
		}
	}
	for _, e := range s.Elements {
		if e.To != nil && e.To.Action.Creates() {
			slide.Items[1][rows[1][e.To]].tellCreation(e)
		}
		if e.From != nil && e.To != nil {
			slide.Lines = append(slide.Lines, Line{From: rows[0][e.From], To: rows[1][e.To]})
		} else if e.To == nil && slide.Items[0][rows[0][e.From]].Note == "" {
			slide.Items[0][rows[0][e.From]].Note = "lives on"
		}
	}
	return slide
}

// tellCreation goes by the entry, and not by its address: one that is inserted is new even where it replaces
// another, and one that is pushed to the end is rebuilt although its address is new.
func (item *Item) tellCreation(e shift.Element) {
	item.Note, item.Tone = "new", "create"
	if e.From != nil && e.From.Action.Destroys() {
		item.Note, item.Tone = "rebuilt", "replace"
	}
}

// slideOfBlocks draws the items of a list inside an instance, or of one that is cut into chunks.
func slideOfBlocks(subject string, in *snapshot.Instance, blocks []shift.Block) *Slide {
	slide := &Slide{Subject: subject}
	var rows [2]map[string]int
	for _, side := range snapshot.Sides {
		for _, b := range blocks {
			if b.Slots[side] == "" {
				continue
			}
			item := Item{Key: b.Slots[side], Name: b.Name, Tone: "none", In: in}
			if b.Slots[1-side] == "" {
				item.Note, item.Tone = [...]string{"removed", "new"}[side], [...]string{"destroy", "create"}[side]
			} else if side == snapshot.After && b.Passes() {
				item.Note, item.Tone = "was at "+b.Slots[0], "update"
			}
			slide.Items[side] = append(slide.Items[side], item)
		}
		slices.SortStableFunc(slide.Items[side], func(a, b Item) int { return addr.Natural(a.Key, b.Key) })
		rows[side] = map[string]int{}
		for i, item := range slide.Items[side] {
			rows[side][item.Name] = i
		}
	}
	for _, b := range blocks {
		if b.Slots[0] != "" && b.Slots[1] != "" {
			slide.Lines = append(slide.Lines, Line{From: rows[0][b.Name], To: rows[1][b.Name]})
		}
	}
	return slide
}

// slideOfRows draws old instances beside new ones.
func slideOfRows(p findings.Objects) *Slide {
	slide := &Slide{Subject: p.Subject, byAddress: true}
	for side := range slide.Items {
		slide.Items[side] = slices.Grow(slide.Items[side], len(p.Rows))
	}
	for _, row := range p.Rows {
		if row[snapshot.Before] != nil && row[snapshot.After] != nil {
			slide.Lines = append(slide.Lines, Line{len(slide.Items[0]), len(slide.Items[1]), p.Unlike})
		}
		for _, side := range snapshot.Sides {
			if in := row[side]; in != nil {
				item := itemOf(in, "", "", side)
				item.finish = func(item *Item) {
					item.Key, item.Name = identity.Short(in), identity.Describe(in, side)
					if item.Name == in.Addr.Key.Text() {
						item.Name = ""
					}
				}
				slide.Items[side] = append(slide.Items[side], item)
			}
		}
	}
	return slide
}
