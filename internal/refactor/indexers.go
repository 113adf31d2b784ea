package refactor

import (
	"maps"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/addr"
	"github.com/keyshift/keyshift/internal/group"
	"github.com/keyshift/keyshift/internal/links"
	"github.com/keyshift/keyshift/internal/snapshot"
)

// Indexer is an expression outside the family that picks from it, and so must change too.
type Indexer struct {
	Address    string `json:"address"`
	Argument   string `json:"argument"`
	Target     string `json:"target"`
	Expression string `json:"expression"` // what to write
	Note       string `json:"note"`
}

// indexers lists what points into the family by value, and then what only the configuration shows.
func (x *explorer) indexers() []Indexer {
	var incoming []*links.Link
	for _, w := range x.wants {
		for _, in := range w.slot.instances {
			if w.added == nil {
				incoming = append(incoming, group.Where(x.Links.To(in, snapshot.After), func(l *links.Link) bool { return x.slotOf[l.From] == nil })...)
			}
		}
	}
	slices.SortStableFunc(incoming, func(a, b *links.Link) int { return a.From.Seq - b.From.Seq })
	var out []Indexer
	listed := map[[2]string]bool{}
	for _, same := range group.By(incoming, func(l *links.Link) [3]any { return [3]any{l.From.Resource.Block, l.Pattern, x.slotOf[l.To].member} }) {
		from, m := same[0].From, x.slotOf[same[0].To].member
		if from.Addr.Module.Call() == m.module.Call() { // Others get the value through a variable or an output.
			argument, _ := from.Resource.Block.Config.Argument(same[0].Pattern)
			listed[[2]string{from.Resource.Block.Address, argument}] = true
			out = append(out, x.picker(group.Where(same, func(l *links.Link) bool { return l.From.Resource == from.Resource })))
		}
	}
	for _, m := range x.members {
		out = append(out, x.mentions(m, listed)...)
	}
	return out
}

// picker writes the expression by which the instances of one resource pick what they pick today.
func (x *explorer) picker(all []*links.Link) Indexer {
	first := all[0]
	m := x.slotOf[first.To].member
	key := func(l *links.Link) string { return addr.Quote(x.wantOf[x.slotOf[l.To]].key) }
	tail := x.selector(m, first, snapshot.After)
	out := Indexer{Address: first.From.Resource.Block.Address, Argument: first.Pattern, Target: m.sources[0]}
	keys := group.Distinct(all, key)
	switch sources := group.Distinct(all, func(l *links.Link) *snapshot.Instance { return l.From }); {
	case len(sources) < len(all):
		out.Expression, out.Note = "[for key in ["+strings.Join(keys, ", ")+"] : "+m.local()+"[key]"+tail+"]", "To take them all, write values("+m.local()+")[*]"+tail+"."
	case len(keys) == 1:
		out.Expression = m.local() + "[" + keys[0] + "]" + tail
	case first.From.Addr.Key.IsIndex() && len(all) == all[len(all)-1].From.Addr.Key.Int()+1:
		out.Expression, out.Note = m.local()+"[["+strings.Join(group.Map(all, key), ", ")+"][count.index]]"+tail, "This keeps every pair as it is planned."
	default:
		entries := group.Map(all, func(l *links.Link) string { return addr.Quote(l.From.Addr.Key.Text()) + " = " + key(l) })
		by := map[bool]string{true: "count.index", false: "each.key"}[first.From.Addr.Key.IsIndex()]
		out.Expression, out.Note = m.local()+"[{ "+strings.Join(entries, ", ")+" }["+by+"]]"+tail, "This keeps every pair as it is planned."
	}
	return out
}

// mentions finds the other references to a member in its module: in arguments, module calls and outputs.
func (x *explorer) mentions(m *member, listed map[[2]string]bool) []Indexer {
	config := x.Snapshot.Config.At(m.module)
	if config == nil {
		return nil
	}
	var out []Indexer
	check := func(local, argument string, refs []string) {
		address := addr.Join(m.module.Call(), local)
		if listed[[2]string{address, argument}] || slices.ContainsFunc(x.members, func(o *member) bool { return slices.Contains(o.sources, address) }) {
			return
		}
		for _, source := range m.sources {
			name := strings.TrimPrefix(strings.TrimPrefix(source, m.module.Call()), ".")
			if i := slices.IndexFunc(refs, func(ref string) bool {
				return ref == name || strings.HasPrefix(ref, name+"[") || strings.HasPrefix(ref, name+".")
			}); i >= 0 {
				out = append(out, x.mention(m, Indexer{Address: address, Argument: argument, Target: source}, refs[i]))
			}
		}
	}
	block := func(local string, c *snapshot.ResourceConfig) {
		for _, argument := range slices.Sorted(maps.Keys(c.Arguments)) {
			check(local, argument, c.Arguments[argument])
		}
		check(local, "for_each", c.ForEach)
	}
	for _, local := range slices.Sorted(maps.Keys(config.Resources)) {
		block(local, config.Resources[local])
	}
	for _, name := range slices.Sorted(maps.Keys(config.Calls)) {
		block("module."+name, &config.Calls[name].ResourceConfig)
	}
	for _, name := range slices.Sorted(maps.Keys(config.Outputs)) {
		check("output."+name, "value", config.Outputs[name])
	}
	return out
}

func (x *explorer) mention(m *member, out Indexer, ref string) Indexer {
	var keys []string
	for _, w := range x.wants {
		if w.slot.member != m || w.slot.prefix != m.slots[0].prefix {
			continue
		}
		if rest, ok := strings.CutPrefix(ref, strings.TrimPrefix(strings.TrimPrefix(w.slot.address, w.slot.prefix), ".")); ok && w.added == nil && (rest == "" || rest[0] == '.') {
			out.Expression = m.local() + addr.Name(w.key).String() + rest
			return out
		}
		keys = append(keys, addr.Quote(w.key))
	}
	out.Expression = "[for key in [" + strings.Join(keys, ", ") + "] : " + m.local() + "[key]]"
	out.Note = "Write this in place of the list. values(" + m.local() + ") is shorter, but sorts by key."
	return out
}
