package edit

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/refactor/desired"
	"github.com/keyshift/keyshift/internal/refactor/family"
)

// rows gathers the table of one module's members: a row for each key, and a field for each value that varies.
type rows struct {
	fields []string
	cells  map[string]map[row]string // expressions, by field
}

// row is a key within one module instance.
type row struct{ scope, key string }

func rowOf(e *desired.Element) row { return row{e.Model.Scope, e.Key} }

// The fields by which a reader rebuilds the old list or map.
const (
	oldPrefix    = "old_"
	oldKeyField  = oldPrefix + "key"
	oldNameField = oldPrefix + "name"
)

func newRows() *rows { return &rows{cells: map[string]map[row]string{}} }

// carry adds a field with one expression for each of a member's elements, and returns how to refer to it.
func (r *rows) carry(attribute string, elements []*desired.Element, expressions []string) string {
	isKey := func(e *desired.Element, expression string) bool { return expression == addr.Quote(e.Key) }
	if slices.EqualFunc(elements, expressions, isKey) {
		return "each.key"
	}
	base := identifier(attribute)
	if base == "" || base[0] <= '9' || base == "for" || strings.HasPrefix(base, oldPrefix) {
		base = "_" + base
	}
	holdsOthers := func(field string) bool {
		cells, taken := r.cells[field]
		return taken && !slices.EqualFunc(elements, expressions,
			func(e *desired.Element, expression string) bool { return cells[rowOf(e)] == expression })
	}
	name := base
	for n := 1; holdsOthers(name); n++ {
		name = nounOf(elements[0].Model.Member) + "_" + base
		if n > 1 {
			name += "_" + strconv.Itoa(n)
		}
	}
	r.fill(name, elements, expressions)
	return "each.value." + name
}

// identifier turns any text into lower-case letters, digits and underscores.
func identifier(text string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, strings.ToLower(text))
}

func (r *rows) fill(field string, elements []*desired.Element, expressions []string) {
	if r.cells[field] == nil {
		r.fields = append(r.fields, field)
		r.cells[field] = make(map[row]string, len(elements))
	}
	for i, e := range elements {
		r.cells[field][rowOf(e)] = expressions[i]
	}
}

// dropAfter removes all but the first n fields.
func (r *rows) dropAfter(n int) {
	for _, field := range r.fields[n:] {
		delete(r.cells, field)
	}
	r.fields = r.fields[:n]
}

func (r *rows) addOldKeys(elements []*desired.Element) {
	r.fill(oldKeyField, elements, group.Map(elements, oldKey))
	if len(elements) > 0 && elements[0].Model.Member.IsMerge() {
		r.fill(oldNameField, elements, group.Map(elements, func(e *desired.Element) string { return addr.Quote(e.Model.Name) }))
	}
}

// oldKey spells the key that an element would have under today's repetition.
func oldKey(e *desired.Element) string {
	switch {
	case e.Model.Key.IsIndex():
		return strconv.Itoa(e.Index)
	case e.Added:
		return addr.Quote(e.Key)
	default:
		return addr.Quote(e.Model.Key.Text())
	}
}

// scopedTable is the table of one module instance.
type scopedTable struct {
	module addr.Module
	Table
}

// tables returns the table for each instance of a member's module.
func (r *rows) tables(s *desired.State, m *family.Member) []scopedTable {
	var tables []scopedTable
	positions := map[string]int{}
	for i, scope := range m.ByScope() {
		positions[scope[0].Scope] = i
		tables = append(tables, scopedTable{module: scope[0].Module})
	}
	for _, e := range s.OfMember(m) {
		t := &tables[positions[e.Model.Scope]]
		cells := group.Map(r.fields, func(field string) string { return cmp.Or(r.cells[field][rowOf(e)], "null") })
		t.Keys = append(t.Keys, e.Key)
		t.Values = append(t.Values, Object{r.fields, cells})
		if e.Added {
			t.New = len(t.Keys)
		}
	}
	return tables
}
