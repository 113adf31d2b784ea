package board

import (
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
)

// Excerpt returns at most limit rows of each side, around where things start to
// happen and at the end, with a row that counts each stretch left out.
func (s *Slide) Excerpt(limit int) *Slide {
	out := s.cut(limit)
	if s.byAddress && out.hasAmbiguousKey() {
		out.spellAddresses()
	}
	return out
}

// hasAmbiguousKey reports whether two instances read alike, as those do that differ only in type or module.
func (s *Slide) hasAmbiguousKey() bool {
	shown := group.Where(slices.Concat(s.Items[0], s.Items[1]), func(item Item) bool { return item.In != nil })
	keys := group.Distinct(shown, func(item Item) string { return item.Key })
	addresses := group.Distinct(shown, func(item Item) string { return item.In.Address })
	return len(keys) < len(addresses)
}

func (s *Slide) spellAddresses() {
	for _, items := range s.Items {
		for i, item := range items {
			if item.In != nil {
				items[i].Key = item.In.Addr.Typed()
			}
		}
	}
}

func (s *Slide) cut(limit int) *Slide {
	const tail = 2
	if max(len(s.Items[0]), len(s.Items[1])) <= limit+1 {
		whole := *s
		whole.Items = [2][]Item{group.Map(s.Items[0], Item.finished), group.Map(s.Items[1], Item.finished)}
		return &whole
	}
	start := max(len(s.Items[0]), len(s.Items[1]))
	for _, items := range s.Items {
		if i := slices.IndexFunc(items, func(item Item) bool { return item.Note != "" }); i >= 0 {
			start = min(start, max(i-1, 0))
		}
	}
	out := &Slide{Subject: s.Subject}
	rows := [2]map[int]int{{}, {}}
	for side, items := range s.Items {
		skipped := 0
		for i, item := range items {
			if (i < start || i >= start+limit-tail-2) && i < len(items)-tail {
				skipped++
				continue
			}
			if skipped > 0 {
				out.Items[side], skipped = append(out.Items[side], Item{Name: "… " + words.Number(skipped) + " more", Tone: "fold"}), 0
			}
			rows[side][i], out.Items[side] = len(out.Items[side]), append(out.Items[side], item.finished())
		}
	}
	for _, l := range s.Lines {
		from, okFrom := rows[0][l.From]
		if to, okTo := rows[1][l.To]; okFrom && okTo {
			out.Lines = append(out.Lines, Line{from, to, l.Doubt})
		}
	}
	return out
}
