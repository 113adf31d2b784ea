package shift

import (
	"slices"
	"strconv"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/schema"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// blockList is a list of blocks inside an instance, on both sides.
type blockList struct {
	in      *snapshot.Instance
	path    value.Path
	blocks  [2][]*value.Value
	members []*member // those in which each block has a known value of its own
}

// member is one attribute, at any depth, of all blocks of a list.
type member struct {
	pattern string
	words   []string    // of its own name
	texts   [2][]string // by side, then by block
}

// readBlocks returns nil if the list does not hold blocks on both sides.
func readBlocks(in *snapshot.Instance, path value.Path) *blockList {
	const mostMembers = 64
	l := &blockList{in: in, path: path, blocks: [2][]*value.Value{in.Before.At(path).Items(), in.After.At(path).Items()}}
	if len(l.blocks[0]) == 0 || len(l.blocks[1]) == 0 || l.blocks[0][0].Kind() != value.Object {
		return nil
	}
	var patterns []string
	l.blocks[0][0].Leaves(func(inner value.Path, _ *value.Value) {
		if inner.Position() <= 0 && len(patterns) < mostMembers {
			patterns = append(patterns, inner.Pattern())
		}
	})
	for _, pattern := range group.Unique(patterns) {
		if m := l.read(pattern); m != nil {
			l.members = append(l.members, m)
		}
	}
	return l
}

func (l *blockList) read(pattern string) *member {
	m := &member{pattern: pattern, words: catalog.Words(pattern[strings.LastIndexByte(pattern, '.')+1:])}
	for side, blocks := range l.blocks {
		m.texts[side] = group.Map(blocks, func(b *value.Value) string { return b.Lookup(pattern).Text() })
		if slices.Contains(m.texts[side], "") || len(group.Unique(m.texts[side])) < len(blocks) {
			return nil
		}
	}
	return m
}

func (m *member) says(wanted ...string) bool {
	return slices.ContainsFunc(m.words, func(word string) bool { return slices.Contains(wanted, word) })
}

// followsPlace reports whether each place in the list keeps its value.
func (m *member) followsPlace() bool {
	shared := min(len(m.texts[0]), len(m.texts[1]))
	return slices.Equal(m.texts[0][:shared], m.texts[1][:shared])
}

func (l *blockList) isCalled(wanted ...string) bool {
	return slices.ContainsFunc(wanted, func(word string) bool { return strings.Contains(strings.ToLower(l.path.Last()), word) })
}

func (l *blockList) holdsDisks() bool { return l.isCalled("disk", "block_device", "volume", "drive") }

var (
	// slotMembers hold a slot, the likeliest first.
	slotMembers = []string{
		"lun", "unit_number", "device_name", "device", "device_index", "slot", "priority", "rule_no", "rule_number", "order", "sequence",
	}
	// slotWords suggest that a member of another name does.
	slotWords = []string{
		"lun", "unit", "device", "slot", "index", "priority", "order", "sequence", "seq", "position", "precedence", "number", "no",
		"interface", "bay",
	}
	// labelMembers name a block, the likeliest first.
	labelMembers = []string{"name", "label", "tags.Name", "description", "display_name", "snapshot_id", "cidr_block", "mount_point"}
)

// slot returns the member that holds each block's slot, or nil.
func (l *blockList) slot() *member {
	for _, name := range slotMembers {
		if i := slices.IndexFunc(l.members, func(m *member) bool { return strings.Join(m.words, "_") == name }); i >= 0 {
			return l.members[i]
		}
	}
	if !l.holdsDisks() && !l.isCalled("rule") {
		return nil
	}
	for _, m := range l.members {
		if m.says(slotWords...) && !m.says("port", "serial") {
			return m
		}
	}
	return nil
}

// places numbers the blocks from 1, as people do.
func (l *blockList) places() (places [2][]string) {
	for side, blocks := range l.blocks {
		for i := range blocks {
			places[side] = append(places[side], strconv.Itoa(i+1))
		}
	}
	return places
}

// isPlacedByOrder reports whether the order of the list is all that places its rules or disks.
// Other lists, such as variables and mounts, are edited every day and come to no harm.
func (l *blockList) isPlacedByOrder() bool {
	hasSize := slices.ContainsFunc(l.blocks[0][0].Keys(), func(name string) bool { return strings.Contains(name, "size") })
	hasSlot := slices.ContainsFunc(slotMembers, l.blocks[0][0].Has) // slot has passed it over, since some blocks are equal in it.
	isOrdered := !l.in.Schema().At(l.path).Has(schema.Set)
	return isOrdered && l.in.Authored(l.path) && !hasSlot && (l.isCalled("rule") || l.isCalled("disk") && hasSize)
}

// names says which block is which. A name that follows the slot, such as "disk1", proves nothing.
func (l *blockList) names(slot string) (names [2][]string, ok bool) {
	others := group.Where(l.members, func(m *member) bool { return m.pattern != slot })
	isNumbering := func(m *member) bool { return m.followsPlace() && onlyNumbered(slices.Concat(m.texts[:]...)) }
	for _, label := range labelMembers {
		if i := slices.IndexFunc(others, func(m *member) bool { return m.pattern == label }); i >= 0 && !isNumbering(others[i]) {
			return others[i].texts, true
		}
	}
	// Anything else names a block only for want of better, and may simply be edited. So blocks must only come, or only go.
	onlyComesOrGoes := func(texts [2][]string) bool {
		shorter, longer := min(len(texts[0]), len(texts[1])), max(len(texts[0]), len(texts[1]))
		return shorter < longer && len(group.Unique(slices.Concat(texts[:]...))) == longer
	}
	for _, m := range others {
		if m.says("size", "capacity") && onlyComesOrGoes(m.texts) {
			return m.asSizes(), true
		}
	}
	for _, m := range others {
		if !m.followsPlace() && onlyComesOrGoes(m.texts) {
			return m.texts, true
		}
	}
	names = l.byContent(slot)
	return names, names[0] != nil && onlyComesOrGoes(names)
}

func (m *member) asSizes() (names [2][]string) {
	const mibInGiB = 1024
	name := func(size string) string {
		switch n, err := strconv.Atoi(size); {
		case err != nil: // It has a unit of its own.
			return size
		case m.says("mib", "mb") && n%mibInGiB == 0:
			return strconv.Itoa(n/mibInGiB) + " GiB"
		case m.says("mib", "mb"):
			return size + " MiB"
		case m.says("bytes"):
			return size + "-byte"
		default:
			return size + " GiB"
		}
	}
	for side, texts := range m.texts {
		names[side] = group.Map(texts, func(size string) string { return "the " + name(size) + " disk" })
	}
	return names
}

// byContent names blocks by all in which they differ, such as a port and a range. It gives nil unless that tells them apart.
func (l *blockList) byContent(slot string) (names [2][]string) {
	var varying []value.Path
	all := slices.Concat(l.blocks[:]...)
	all[0].Leaves(func(path value.Path, v *value.Value) {
		staysBehind := slices.ContainsFunc(l.members, func(m *member) bool { return m.pattern == path.Pattern() && m.followsPlace() })
		differs := slices.ContainsFunc(all, func(b *value.Value) bool { return b.At(path).Text() != v.Text() })
		isKnown := group.All(all, func(b *value.Value) bool { return !b.At(path).IsUnknown() })
		if path.Pattern() != slot && !staysBehind && differs && isKnown {
			varying = append(varying, slices.Clone(path))
		}
	})
	for side, blocks := range l.blocks {
		names[side] = group.Map(blocks, func(b *value.Value) string {
			texts := group.Distinct(varying, func(path value.Path) string { return b.At(path).Text() })
			return "(" + strings.Join(group.Where(texts, func(text string) bool { return text != "" }), ", ") + ")"
		})
		if len(group.Unique(names[side])) < len(blocks) {
			return [2][]string{}
		}
	}
	return names
}

// keepsIDs reports whether a place in the list keeps its id, and gets another block.
func (l *blockList) keepsIDs(names [2][]string) bool {
	for i := range min(len(names[0]), len(names[1])) {
		for _, name := range []string{"id", "uuid", "ref"} {
			if id := l.blocks[0][i].Get(name).Text(); names[0][i] != names[1][i] && id != "" && id == l.blocks[1][i].Get(name).Text() {
				return true
			}
		}
	}
	return false
}
