package graph

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// Arrow stands between an old name and a new one.
const Arrow = " → "

// labelsOf returns what can describe an instance on one side, best first: its name, IP, network, slot and size. Any may be empty.
func labelsOf(in *snapshot.Instance, side snapshot.Side) []string {
	values := in.Values(side)
	var slot, size string
	for _, name := range values.Keys() {
		if slot == "" && catalog.IsSlot(name) {
			slot = values.Get(name).Text()
		}
	}
	if catalog.Of(in.Addr.Type).Class == catalog.Volume {
		size = catalog.SizeOf(values)
	}
	return []string{identity.Name(in, side), identity.IP(in, side), values.Get("cidr_block").Text(), slot, size}
}

func labelOf(in *snapshot.Instance, side snapshot.Side) string {
	label := cmp.Or(labelsOf(in, side)...)
	if in.Addr.Key.IsName() && label == in.Addr.Key.Text() {
		return ""
	}
	return label
}

// renaming is a label that the plan changes.
type renaming struct{ from, to string }

// renamingOf returns nil if the label stays, or the new one is not known. It compares a name only with a name, an IP with an IP, and so on.
func renamingOf(in *snapshot.Instance) *renaming {
	if !in.Exists(snapshot.Before) || !in.Exists(snapshot.After) {
		return nil
	}
	before, after := labelsOf(in, snapshot.Before), labelsOf(in, snapshot.After)
	best := slices.IndexFunc(before, func(label string) bool { return label != "" })
	if best < 0 || after[best] == "" || after[best] == before[best] {
		return nil
	}
	return &renaming{OneLine(before[best]), OneLine(after[best])}
}

func (r renaming) String() string { return r.from + Arrow + r.to }

// wordOfName matches a word with the separators in front of it.
var wordOfName = regexp.MustCompile(`[-_./: ]*[^-_./: ]*`)

// brief leaves out the words that both labels share at either end, but for the one before the difference: "node-1… → node-4…".
func (r renaming) brief() renaming {
	from, to := wordOfName.FindAllString(r.from, -1), wordOfName.FindAllString(r.to, -1)
	shorter := min(len(from), len(to))
	front, back := 0, 0
	for front < shorter && from[front] == to[front] {
		front++
	}
	for back < shorter-max(front, 1) && from[len(from)-1-back] == to[len(to)-1-back] {
		back++
	}
	cut := func(parts []string) string {
		text := strings.Join(parts[max(front-1, 0):len(parts)-back], "")
		if front > 1 {
			text = "…" + text
		}
		if back > 0 {
			text += "…"
		}
		return text
	}
	return renaming{cut(from), cut(to)}
}

// clip shortens both labels to fit some cells, and keeps what differs.
func (r renaming) clip(room int) string {
	if cells(r.String()) <= room {
		return r.String()
	}
	brief := r.brief()
	short := brief
	for limit := room; limit > 1 && cells(short.String()) > room; limit-- {
		apart := words.ClipApart([]string{brief.from, brief.to}, limit)
		short = renaming{apart[brief.from], apart[brief.to]}
	}
	return clip(short.String(), room)
}
