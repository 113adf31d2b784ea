package edit

import (
	"cmp"
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/config"
	"github.com/keyshift/keyshift/internal/model/schema"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
	"github.com/keyshift/keyshift/internal/refactor/desired"
	"github.com/keyshift/keyshift/internal/refactor/family"
)

// memberWriter finds the arguments of one member that must change, and adds the values that they need to its module's rows.
type memberWriter struct {
	*desired.State
	member   *family.Member
	elements []*desired.Element // at least one
	rows     *rows
}

func argumentsOf(s *desired.State, m *family.Member, rows *rows) []Edit {
	w := memberWriter{s, m, s.OfMember(m), rows}
	if len(w.elements) == 0 { // The map is empty, yet no argument may go on using count.index.
		w.elements = group.Map(m.Elements, func(e *family.Element) *desired.Element {
			return &desired.Element{Model: e, Side: e.FirstSide(), Key: s.Keys.Of(e, e.FirstSide())}
		})
	}
	if m.IsCall() {
		return w.inputs()
	}
	return append(w.body(nil), w.leftToProvider()...)
}

// first returns an instance that stands for the member's type and configuration.
func (w memberWriter) first() *snapshot.Instance { return w.elements[0].Model.Instances[0] }

func (w memberWriter) config() *config.Block { return w.first().Resource.Block.Config }

func (w memberWriter) valuesAt(path value.Path) []*value.Value {
	return group.Map(w.elements, func(e *desired.Element) *value.Value { return e.Values(e.Model.Instances[0]).At(path) })
}

func (w memberWriter) linksAt(path value.Path) []*links.Link {
	return group.Map(w.elements, func(e *desired.Element) *links.Link { return w.LinkAt(e, e.Model.Instances[0], path) })
}

// linksUnder returns the links of all elements at a path or inside it.
func (w memberWriter) linksUnder(path value.Path) []*links.Link {
	var found []*links.Link
	for _, e := range w.elements {
		for _, l := range w.LinksOf(e, e.Model.Instances[0]) {
			if l.Path.HasPrefix(path) {
				found = append(found, l)
			}
		}
	}
	return found
}

func (w memberWriter) edit(op Op, argument value.Path, e Expression, remark Remark) Edit {
	return Edit{Module: w.member.Module, Block: blockOf(w.member), Op: op, Argument: argument, Expression: e, Remark: remark}
}

func keysOf(values []*value.Value) []string {
	var keys []string
	for _, v := range values {
		if !slices.Equal(keys, v.Keys()) {
			keys = append(keys, v.Keys()...)
			slices.Sort(keys)
			keys = slices.Compact(keys)
		}
	}
	return keys
}

// vary reports whether some values differ. Null and all that is empty count as the same.
func vary(values []*value.Value) bool {
	return slices.ContainsFunc(values, func(v *value.Value) bool {
		return !value.Equal(v, values[0]) && (!v.IsEmpty() || !values[0].IsEmpty())
	})
}

// body returns the edits for the arguments and nested blocks at path.
func (w memberWriter) body(path value.Path) []Edit {
	var out []Edit
	for _, name := range keysOf(w.valuesAt(path)) {
		at := append(slices.Clip(path), value.Member(name))
		if addr.IsIdentifier(name) && w.mayBeSet(at) {
			out = append(out, w.attribute(at)...)
		}
	}
	return out
}

// mayBeSet rules out what the configuration is known not to set. The blocks of a merge may each set other arguments.
func (w memberWriter) mayBeSet(path value.Path) bool {
	switch {
	case w.member.IsMerge():
		return !w.first().Schema().At(path).ReadOnly()
	case w.config() == nil:
		return w.first().OriginOf(path) != snapshot.Assigned
	default:
		return w.first().Authored(path)
	}
}

func (w memberWriter) attribute(path value.Path) []Edit {
	values := w.valuesAt(path)
	isBlock := w.isBlock(path, values)
	switch {
	case isBlock && group.All(values, func(v *value.Value) bool { return len(v.Items()) == len(values[0].Items()) }):
		var out []Edit
		for i := range values[0].Items() {
			out = append(out, w.body(append(slices.Clip(path), value.Step{Index: i}))...)
		}
		return out
	case !w.mustChange(path):
		return nil
	case isBlock:
		return []Edit{w.edit(ByHand, path, nil, BlocksVary)}
	}
	e, _ := w.config().Expression(path.Pattern())
	fields := len(w.rows.fields)
	text, ok := w.expression(path, values, e.UsesKey() && !vary(values))
	if !ok {
		w.rows.dropAfter(fields)
		return []Edit{w.byHand(path)}
	}
	remark := NoRemark
	// Plans do not record types, and a dynamic argument counts another type as a change.
	if w.first().Schema().At(path).Has(schema.Dynamic) && len(values[0].Items()) > 0 {
		remark = TypeMatters
	}
	if slices.ContainsFunc(w.linksUnder(path), isUntold) {
		remark = PartlyUntold
	}
	return []Edit{w.edit(Set, path, Code(text), remark)}
}

func isUntold(l *links.Link) bool { return l.To == nil }

// byHand returns the edit for an argument that cannot be written. The table gets the old keys, by which the user's expression picks.
func (w memberWriter) byHand(path value.Path) Edit {
	w.rows.addOldKeys(w.elements)
	if slices.ContainsFunc(w.linksUnder(path), isUntold) {
		return w.edit(ByHand, path, nil, Untold)
	}
	return w.edit(ByHand, path, nil, Unwritable)
}

// isBlock reports whether an attribute is written as nested blocks. Older
// providers declare some blocks as arguments, so the values' shape decides.
func (w memberWriter) isBlock(path value.Path, values []*value.Value) bool {
	if _, isArgument := w.config().Argument(path.Pattern()); isArgument || w.first().Schema().At(path).Has(schema.Dynamic) {
		return false
	}
	return slices.ContainsFunc(values, func(v *value.Value) bool { return v.Index(0).Kind() == value.Object })
}

// mustChange reports whether an argument depends on today's keys: its own, or those of another member.
func (w memberWriter) mustChange(path value.Path) bool {
	e, recorded := w.config().Expression(path.Pattern())
	found := w.linksUnder(path)
	intoFamily := slices.ContainsFunc(found, func(l *links.Link) bool { return w.Has(l.To) })
	if recorded && !w.member.IsMerge() {
		return e.UsesKey() || intoFamily || w.mentionsFamily(e)
	}
	// Some states record no dependencies, and then any link may be the author's.
	authoredLink := func(l *links.Link) bool { return l.Authored() || len(l.From.DependsOn) == 0 }
	if !w.first().Authored(path) && (w.config() != nil || !slices.ContainsFunc(found, authoredLink)) {
		return false
	}
	return intoFamily || e.UsesKey() || w.variesByKey(path)
}

func (w memberWriter) mentionsFamily(e config.Expression) bool {
	call := w.member.Module.Call()
	return slices.ContainsFunc(e.References, func(r config.Reference) bool {
		return r.Subject() != "" && w.MemberAt(addr.Join(call, r.Subject())) != nil
	})
}

// variesByKey is false for values that differ only between module instances: they come from the module's variables, and can stay.
// The values of instances that go count too, since they show that the expression depends on the key.
func (w memberWriter) variesByKey(path value.Path) bool {
	for _, scope := range w.member.ByScope() {
		values := group.Map(scope, func(e *family.Element) *value.Value {
			return cmp.Or(e.Instances[0].After, e.Instances[0].Before).At(path)
		})
		if vary(values) {
			return true
		}
	}
	return w.Edits.Add != "" && vary(w.valuesAt(path))
}

// leftToProvider names the arguments of a state that vary, and that were taken for the provider's on looks alone.
func (w memberWriter) leftToProvider() []Edit {
	if w.config() != nil {
		return nil
	}
	var doubtful []string
	in := w.first()
	in.Values(w.elements[0].Side).Leaves(func(path value.Path, _ *value.Value) {
		if len(path) == 0 || in.Schema().At(path) == nil || slices.Contains(catalog.Of(in.Addr.Type).Disks, path[0].Name) {
			return
		}
		if in.OriginOf(path) == snapshot.LikelyAssigned && w.variesByKey(path) && !w.mustChange(path) {
			doubtful = append(doubtful, path.Pattern())
		}
	})
	if len(doubtful) == 0 {
		return nil
	}
	e := w.edit(ByHand, nil, nil, MaybeAuthored)
	e.About = group.Unique(doubtful)
	return []Edit{e}
}

// expression writes a value for all elements at once. With all set, even what is equal goes into the table.
func (w memberWriter) expression(path value.Path, values []*value.Value, all bool) (text string, ok bool) {
	if found := w.linksAt(path); slices.ContainsFunc(found, func(l *links.Link) bool { return l != nil }) {
		if text, ok := w.reference(path.Last(), found); ok || !group.All(values, isName) {
			return text, ok
		}
	}
	first := values[0]
	sameShape := group.All(values, func(v *value.Value) bool {
		return v.Kind() == first.Kind() && len(v.Items()) == len(first.Items()) && slices.Equal(v.Keys(), first.Keys())
	})
	isInside := func(l *links.Link) bool { return len(l.Path) > len(path) }
	switch {
	case sameShape && len(first.Items()) > 0:
		return w.collection(path, values, all)
	case !group.All(values, isWritable) || slices.ContainsFunc(w.linksUnder(path), isInside):
		return "", false
	case !all && group.All(values, func(v *value.Value) bool { return value.Equal(v, first) }):
		return literal(first), true
	default:
		return w.rows.carry(path.Last(), w.elements, group.Map(values, literal)), true
	}
}

// collection writes lists or objects of one shape, item by item.
func (w memberWriter) collection(path value.Path, values []*value.Value, all bool) (text string, ok bool) {
	first := values[0]
	items := make([]string, len(first.Items()))
	for i := range items {
		column := group.Map(values, func(v *value.Value) *value.Value { return v.Items()[i] })
		items[i], ok = w.expression(append(slices.Clip(path), first.StepTo(i)), column, all)
		if !ok {
			return "", false
		}
	}
	if first.Kind() == value.List {
		return code.SpellList(items), true
	}
	return Object{first.Keys(), items}.HCL(0), true
}

// isName reports whether a value that points at something is a name, which may be written down, and not an id.
func isName(v *value.Value) bool {
	return v.Kind() == value.String && !catalog.IsDistinctiveID(v.Text())
}
