package edit

import (
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
	"github.com/keyshift/keyshift/internal/refactor/desired"
	"github.com/keyshift/keyshift/internal/refactor/family"
)

// Readers is the expressions outside a family that pick from it, and so must change too.
type Readers struct {
	Edits []Edit

	byPlace     map[attribute]bool
	needOldKeys map[string]bool // the modules, by call, whose tables must carry each entry's old key
}

// attribute is one attribute of all instances of a block.
type attribute struct {
	block   *snapshot.Block
	pattern string
}

// PicksByPlace reports whether a link from outside the family goes on picking
// by its place in the list, as opposed to being rewritten to follow its target.
func (r Readers) PicksByPlace(l *links.Link) bool {
	return r.byPlace[attribute{l.From.Resource.Block, l.Pattern}]
}

// mention is an argument that refers to one source of a member.
type mention struct{ block, argument, source string }

type readerFinder struct {
	*desired.State
	Readers
	rewritten   map[mention]bool
	mentionsIn  map[string]mentions // by module call
	standIns    map[string]Code     // by source
	scopeCounts map[string]int      // by module call
}

// ReadersOf finds what points into the family by value, and then what only the configuration shows.
func ReadersOf(s *desired.State) Readers {
	f := &readerFinder{
		State:       s,
		rewritten:   map[mention]bool{},
		mentionsIn:  map[string]mentions{},
		standIns:    map[string]Code{},
		scopeCounts: map[string]int{},
	}
	f.byPlace, f.needOldKeys = map[attribute]bool{}, map[string]bool{}
	type reader struct {
		attribute
		member *family.Member
	}
	readerOf := func(l *links.Link) reader {
		return reader{attribute{l.From.Resource.Block, l.Pattern}, s.ElementOf(l.To).Member}
	}
	for _, same := range group.By(f.incoming(), readerOf) {
		f.rewriteLinks(same)
	}
	for _, m := range s.Members {
		f.rewriteMentions(m)
	}
	return f.Readers
}

func (f *readerFinder) add(e Edit) { f.Readers.Edits = append(f.Readers.Edits, e) }

// incoming returns the links into the family from outside it.
func (f *readerFinder) incoming() []*links.Link {
	var found []*links.Link
	for _, m := range f.Members {
		for _, e := range m.Elements {
			for _, in := range e.Instances {
				for _, l := range f.Links.To(in, snapshot.After) {
					if !f.Has(l.From) {
						found = append(found, l)
					}
				}
			}
		}
	}
	slices.SortStableFunc(found, func(a, b *links.Link) int { return a.From.Seq - b.From.Seq })
	return found
}

// rewriteLinks handles the links of one attribute into one member.
func (f *readerFinder) rewriteLinks(all []*links.Link) {
	first := all[0]
	from, m := first.From.Resource.Block, f.ElementOf(first.To).Member
	if from.Module().Call() != m.Module.Call() { // It gets the value through a variable or an output.
		f.byPlace[attribute{from, first.Pattern}] = true
		return
	}
	argument, _ := from.Config.Argument(first.Pattern)
	for _, source := range m.Sources {
		f.rewritten[mention{from.Address, argument, source}] = true
	}
	if e, ok := f.commonPicker(all); ok {
		f.add(e)
		return
	}
	f.byPlace[attribute{from, first.Pattern}] = true
	for _, source := range group.Distinct(all, func(l *links.Link) string { return f.ElementOf(l.To).Source() }) {
		f.add(f.standIn(m, source, blockAt(first.From.Addr.Local()), first.Pattern))
	}
}

func (f *readerFinder) keyOfTarget(l *links.Link) string { return addr.Quote(f.For(l.To).Key) }

// commonPicker returns the picker for an attribute, if the links account for all
// that it holds and one expression serves every instance of its module.
func (f *readerFinder) commonPicker(all []*links.Link) (e Edit, ok bool) {
	m, pattern := f.ElementOf(all[0].To).Member, all[0].Pattern
	staysInMember := func(l *links.Link) bool { return f.For(l.To) != nil && f.ElementOf(l.To).Member == m }
	if !group.All(all, staysInMember) {
		return Edit{}, false
	}
	for _, in := range all[0].From.Resource.Block.Instances() {
		own := group.Where(f.Links.From(in, snapshot.After), func(l *links.Link) bool { return l.Pattern == pattern })
		if in.Exists(snapshot.After) && (len(own) == 0 || !group.All(own, staysInMember)) {
			return Edit{}, false
		}
	}
	pickers := group.Map(group.By(all, func(l *links.Link) *snapshot.Resource { return l.From.Resource }), f.picker)
	byInstance := group.By(all, func(l *links.Link) *snapshot.Instance { return l.From })
	// Lists that differ from one instance to the next are no one expression either.
	lists := group.Distinct(byInstance, func(own []*links.Link) string { return code.SpellList(group.Map(own, f.keyOfTarget)) })
	sameEverywhere := group.All(pickers, func(p Edit) bool { return p.Expression == pickers[0].Expression })
	return pickers[0], sameEverywhere && (len(byInstance) == len(all) || len(lists) == 1)
}

// picker writes the expression by which the instances of one resource pick what they pick in the plan.
func (f *readerFinder) picker(all []*links.Link) Edit {
	first := all[0]
	m := f.ElementOf(first.To).Member
	tail := selector(f.Snapshot.Config, first, snapshot.After, m.IsCall())
	pick := func(key string) string { return m.Local() + "[" + key + "]" + tail }
	e := Edit{Module: m.Module, Block: blockAt(first.From.Addr.Local()), Op: Set, Argument: argumentAt(first.Pattern), Old: m.Sources[:1]}
	keys := group.Distinct(all, f.keyOfTarget)
	counted := first.From.Addr.Key.IsIndex()
	switch {
	case len(group.Distinct(all, func(l *links.Link) *snapshot.Instance { return l.From })) < len(all):
		e.Expression = Code("[for key in " + code.SpellList(keys) + " : " + pick("key") + "]")
		e.Remark, e.About = ListsSome, []string{"values(" + m.Local() + ")[*]" + tail}
	case len(keys) == 1:
		e.Expression = Code(pick(keys[0]))
	case counted && len(all) == all[len(all)-1].From.Addr.Key.Int()+1:
		e.Expression = Code(pick(code.SpellList(group.Map(all, f.keyOfTarget)) + "[count.index]"))
		e.Remark = KeepsPairs
	default:
		own := "each.key"
		if counted {
			own = "count.index"
		}
		entries := group.Map(all, func(l *links.Link) string { return addr.Quote(l.From.Addr.Key.Text()) + " = " + f.keyOfTarget(l) })
		e.Expression = Code(pick("{ " + strings.Join(entries, ", ") + " }[" + own + "]"))
		e.Remark = KeepsPairs
	}
	return e
}

// argumentAt returns the path of an argument in every nested block of its name.
func argumentAt(pattern string) value.Path {
	return group.Map(strings.Split(pattern, "."), value.Member)
}

// rewriteMentions handles the other references to a member in its module: in arguments, module calls and outputs.
func (f *readerFinder) rewriteMentions(m *family.Member) {
	call := m.Module.Call()
	if f.mentionsIn[call] == nil {
		f.mentionsIn[call] = indexMentions(f.Snapshot.Config.At(m.Module))
	}
	type use struct {
		place
		source string
	}
	var uses []use
	for _, source := range m.Sources {
		for _, at := range f.mentionsIn[call][m.Relative(source)] {
			uses = append(uses, use{at, source})
		}
	}
	slices.SortStableFunc(uses, func(a, b use) int { return a.order - b.order })
	for _, u := range uses {
		address := addr.Join(call, u.block)
		if !f.rewritten[mention{address, u.argument, u.source}] && f.MemberAt(address) == nil {
			f.add(f.standIn(m, u.source, blockAt(u.block), u.argument))
		}
	}
}

// standIn writes the list or map that a source is today, so that any expression around it can stay.
func (f *readerFinder) standIn(m *family.Member, source string, block Block, argument string) Edit {
	if f.standIns[source] == "" {
		f.standIns[source] = Code(f.spellStandIn(m, source))
	}
	return Edit{
		Module: m.Module, Block: block, Op: Substitute, Argument: argumentAt(argument),
		Expression: f.standIns[source], Old: []string{source},
	}
}

func (f *readerFinder) spellStandIn(m *family.Member, source string) string {
	call := m.Module.Call()
	if f.scopeCounts[call] == 0 {
		f.scopeCounts[call] = countScopes(f.Snapshot, m)
	}
	elements := group.Where(f.OfMember(m), func(e *desired.Element) bool { return e.Model.Source() == source })
	key := m.Elements[slices.IndexFunc(m.Elements, func(e *family.Element) bool { return e.Source() == source })].Key
	scopes := group.By(elements, func(e *desired.Element) string { return e.Model.Scope })
	spellings := group.Distinct(scopes, func(scope []*desired.Element) string { return listedStandIn(m, key, scope) })
	switch {
	case len(elements) == 0 && key.IsIndex():
		return "[]"
	case len(elements) == 0:
		return "{}"
	case len(spellings) == 1 && len(scopes) == f.scopeCounts[call]:
		return spellings[0]
	default:
		f.needOldKeys[call] = true
		return computedStandIn(m, key, tableName(f.Family, m.Module), elements[0].Model.Name)
	}
}

// listedStandIn spells the keys out. old is a key of the kind that the source has today.
func listedStandIn(m *family.Member, old addr.Key, elements []*desired.Element) string {
	at := func(e *desired.Element) string { return m.Local() + addr.Name(e.Key).String() }
	switch {
	case old.IsNone():
		return at(elements[0])
	case old.IsIndex():
		keys := group.Map(elements, func(e *desired.Element) string { return addr.Quote(e.Key) })
		return "[for key in " + code.SpellList(keys) + " : " + m.Local() + "[key]]"
	default:
		return "{ " + strings.Join(group.Map(elements, func(e *desired.Element) string { return oldKey(e) + " = " + at(e) }), ", ") + " }"
	}
}

// computedStandIn takes the keys from the table, for a module whose instances have different ones.
func computedStandIn(m *family.Member, old addr.Key, table, oldName string) string {
	filter := ""
	if m.IsMerge() {
		filter = " if row." + oldNameField + " == " + addr.Quote(oldName)
	}
	keyedBy := func(key string) string {
		return "{ for key, row in var." + table + " : " + key + " => " + m.Local() + "[key]" + filter + " }"
	}
	switch {
	case old.IsName():
		return keyedBy("row." + oldKeyField)
	case old.IsIndex():
		return "values(" + keyedBy(`format("%09d", row.`+oldKeyField+")") + ")"
	default:
		return "values(" + keyedBy("key") + ")[0]"
	}
}
