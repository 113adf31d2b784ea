package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/equal"
	"github.com/keyshift/keyshift/internal/model/schema"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// match compares the value of one argument with the planned one, and finds the links in what the plan leaves unknown.
type match struct {
	*checker
	argument *argument
	in       *snapshot.Instance

	agreed  int // how many known values are equal
	differs bool
	kind    DifferenceKind
	links   []Link
}

func (m *match) differ(kind DifferenceKind) { m.differs, m.kind = true, max(m.kind, kind) }

func (m *match) compare(described *schema.Attribute, path value.Path, got cty.Value, planned *value.Value) {
	if m.spend(1) != nil || !got.IsKnown() || planned.IsHidden() {
		return
	}
	if got.IsNull() { // The provider fills it in, so it is no link.
		if planned.IsUnknown() {
			m.links = append(m.links, Link{From: m.in, Path: slices.Clone(path)})
		}
		return
	}
	if lazyOf(got) != nil {
		if expanded, err := m.expand(got); err == nil {
			m.compare(described, path, expanded, planned)
		}
		return
	}
	switch isList := isSequence(got.Type()); {
	case planned.IsUnknown():
		m.unknown(described, path, got)
	case got.Type().IsPrimitiveType():
		m.scalar(described, got, planned)
	case isList && planned.Kind() == value.Object && got.LengthInt() == 1: // a block of which there is at most one
		m.compare(described, path, got.AsValueSlice()[0], planned)
	case isList:
		m.list(described, path, got, planned)
	case planned.Kind() == value.List: // a block in JSON syntax
		m.list(described, path, cty.TupleVal([]cty.Value{got}), planned)
	default:
		for it := got.ElementIterator(); it.Next(); {
			key, item := it.Element()
			step := value.Member(key.AsString())
			if planned.Has(step.Name) || isMissingFrom(planned, step.Name) {
				m.compare(described.Into(step), append(path, step), item, planned.Get(step.Name))
			}
		}
	}
}

// isMissingFrom reports whether a member that a planned object lacks should be there.
// It may be under a hidden key, and in JSON syntax a comment or a dynamic block looks like a member.
func isMissingFrom(planned *value.Value, name string) bool {
	return name != code.JSONComment && name != "dynamic" && !slices.ContainsFunc(planned.Keys(), value.HasPlaceholder)
}

func (m *match) scalar(described *schema.Attribute, got cty.Value, planned *value.Value) {
	if s, ok := m.standInOf(got); ok && s.instance != nil && s.shuffle == nil && catalog.IsDistinctiveID(planned.Text()) {
		m.differ(OtherTarget)
	}
	if isOpaque(got) || value.HasPlaceholder(planned.Text()) {
		return
	}
	switch written := code.Scalar(got); {
	case equal.AsProviderStores(described, written, planned):
		m.agreed++
	case catalog.IsDistinctiveID(written.Text()) && catalog.IsDistinctiveID(planned.Text()) && isIdentifying(m.argument.name):
		m.differ(OtherTarget)
	default:
		m.differ(OtherValue)
	}
}

// unknown reads the links from a value that the plan leaves unknown.
func (m *match) unknown(described *schema.Attribute, path value.Path, got cty.Value) {
	if got.Type().IsPrimitiveType() {
		mustBeKnown := described != nil && !described.Has(schema.Computed|schema.Set) && path.Position() < 0 && !isOpaque(got)
		if mustBeKnown && !slices.ContainsFunc(m.argument.definitions, m.blurs) {
			m.differ(OtherTarget)
			return
		}
		m.link(path, got, false)
		return
	}
	// Providers plan a whole list as unknown for the sake of one element. Its links count only if all of them are known.
	if found, err := m.survey(got); err == nil && !found.unknown && !found.lazy {
		m.linkAll(path, got)
	}
}

func (m *match) linkAll(path value.Path, got cty.Value) {
	if got.IsNull() || !got.CanIterateElements() {
		m.link(path, got, false)
		return
	}
	isList := isSequence(got.Type())
	hasWholeShuffles := isList && m.hasWholeShuffles(got.AsValueSlice())
	for i, it := 0, got.ElementIterator(); it.Next(); i++ {
		switch key, item := it.Element(); {
		case !isList:
			m.linkAll(append(path, value.Member(key.AsString())), item)
		case isText(item):
			m.link(append(path, value.Step{Index: i}), item, hasWholeShuffles)
		default:
			m.linkAll(append(path, value.Step{Index: i}), item)
		}
	}
}

// link records what a string is. A member of a shuffle counts only where its position does not.
func (m *match) link(path value.Path, got cty.Value, anyOrder bool) {
	s, isStandIn := m.standInOf(got)
	switch {
	case isStandIn && (s.shuffle == nil || anyOrder):
	case isText(got) && !isOpaque(got):
		s.text = got.AsString()
	default:
		return
	}
	m.links = append(m.links, Link{From: m.in, Path: slices.Clone(path), To: s.instance, Via: s.attribute, Text: s.text})
}

func (m *match) list(described *schema.Attribute, path value.Path, got cty.Value, planned *value.Value) {
	items, others := got.AsValueSlice(), planned.Items()
	isSet := described == nil || described.Has(schema.Set)
	isShuffled := slices.ContainsFunc(items, func(item cty.Value) bool {
		s, _ := m.standInOf(item)
		return s.shuffle != nil
	})
	switch {
	case len(items) == 0 && (len(others) == 0 || described == nil || described.Has(schema.Computed)), isShuffled && !isSet:
	case isShuffled:
		m.shuffledSet(path, items, others)
	case len(items) == len(others) && m.inOrder(described, path, items, others, isSet):
	default: // Providers also reorder lists.
		m.anyOrder(described, path, items, others)
	}
}

// trial compares two values, and leaves the match as it is.
func (m *match) trial(described *schema.Attribute, path value.Path, got cty.Value, planned *value.Value) *match {
	t := &match{checker: m.checker, argument: m.argument, in: m.in}
	t.compare(described, path, got, planned)
	return t
}

func (m *match) adopt(t *match) {
	m.agreed += t.agreed
	m.links = append(m.links, t.links...)
}

// inOrder pairs elements by position, and reports whether that fits. In a set it is not trusted with links.
func (m *match) inOrder(described *schema.Attribute, path value.Path, items []cty.Value, others []*value.Value, isSet bool) bool {
	all := &match{checker: m.checker, argument: m.argument, in: m.in}
	for i, item := range items {
		all.compare(described, append(path, value.Step{Index: i}), item, others[i])
	}
	switch {
	case all.differs && !isSet && (len(items) == 1 || all.kind == OtherTarget):
		m.differ(all.kind)
	case all.differs || described.Has(schema.Set) && len(items) > 1 && len(all.links) > 0:
		return false
	}
	m.adopt(all)
	return true
}

// anyOrder pairs each element with the planned one that agrees with it in the most values.
func (m *match) anyOrder(described *schema.Attribute, path value.Path, items []cty.Value, others []*value.Value) {
	if m.spend(product(len(items), len(others))) != nil {
		return
	}
	taken := make([]bool, len(others))
	var links []Link
	isSure := true
	for _, item := range items {
		var best *match
		at, fitsTaken := -1, false
		for i, other := range others {
			switch t := m.trial(described, append(path, value.Step{Index: i}), item, other); {
			case t.differs:
			case taken[i]:
				fitsTaken = true
			case best == nil || t.agreed > best.agreed:
				best, at = t, i
			case t.agreed == best.agreed && !value.Equal(other, others[at]):
				isSure = false
			}
		}
		switch {
		case best != nil:
			taken[at] = true
			m.agreed += best.agreed
			links = append(links, best.links...)
		case !fitsTaken && item.IsKnown() && !item.IsNull(): // A set drops duplicates, and providers drop nulls.
			m.differ(OtherValue)
		}
	}
	if len(others) > len(items) && described != nil && !described.Has(schema.Computed) {
		m.differ(OtherValue)
	}
	if isSure {
		m.links = append(m.links, links...)
	}
}

// shuffledSet gives the unknown elements of a planned set to the stand-ins, in any order.
func (m *match) shuffledSet(path value.Path, items []cty.Value, others []*value.Value) {
	pending := group.Where(items, func(item cty.Value) bool {
		s, _ := m.standInOf(item)
		return s.instance != nil
	})
	if !m.hasWholeShuffles(items) || len(pending) != len(group.Where(others, (*value.Value).IsUnknown)) {
		return
	}
	for i, other := range others {
		if other.IsUnknown() {
			m.link(append(path, value.Step{Index: i}), pending[0], true)
			pending = pending[1:]
		}
	}
}
