package rewrite

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/value"
)

// field is a part of a list's elements that could go into a key. The empty path is the element itself.
type field struct {
	path   value.Path
	isList bool // of strings, which are joined
}

// of returns HCL for the field of one element.
func (f field) of(element string) string {
	for _, step := range f.path {
		switch {
		case step.Index >= 0:
			element += "[" + strconv.Itoa(step.Index) + "]"
		case hclsyntax.ValidIdentifier(step.Name):
			element += "." + step.Name
		default:
			element += "[" + addr.Quote(step.Name) + "]"
		}
	}
	if f.isList {
		return `join(",", ` + element + ")"
	}
	return element
}

func (f field) textIn(element *value.Value) string {
	if v := element.At(f.path); !v.HasHidden() && !v.HasUnknown() {
		return cmp.Or(v.Text(), strings.Join(v.Strings(), ","))
	}
	return ""
}

func (f field) hasWord(among ...string) bool {
	return slices.ContainsFunc(catalog.Words(f.path.Last()), func(word string) bool { return slices.Contains(among, word) })
}

// isName is false for a name such as subnet_name, which is another object's.
func (f field) isName() bool {
	own := []string{"name", "hostname", "username", "key", "id", "email", "slug"}
	return slices.Contains(own, strings.Join(catalog.Words(f.path.Last()), ""))
}

// changeable are words for what people change in the life of an object, and for its position.
var changeable = []string{
	"index", "idx", "i", "position", "size", "description", "comment", "note", "tags", "labels", "count", "enabled", "iops",
	"throughput", "ami", "image", "version", "ttl", "weight", "memory", "cpu", "cpus", "cores", "gb", "capacity", "sku", "class",
	"flavor", "retention",
}

// isLasting reports whether a field stays the same for the life of an object. A key with any other in it would be a new trap.
func (f field) isLasting() bool {
	return !f.hasWord(changeable...) && !strings.HasSuffix(f.path.Last(), "_type")
}

// roster is one list, as each instance of a module has it.
type roster []*value.Value

func (r roster) elements() []*value.Value {
	return slices.Concat(group.Map(r, (*value.Value).Items)...)
}

func (r roster) isOfStrings() bool {
	return group.All(r.elements(), func(v *value.Value) bool { return v.Kind() == value.String })
}

// tellsApart reports whether some fields have a value in every element, and never the same ones twice in a list.
func (r roster) tellsApart(fields ...field) bool {
	return len(fields) > 0 && group.All(r, func(list *value.Value) bool {
		keys := group.Distinct(list.Items(), func(element *value.Value) string {
			texts := group.Map(fields, func(f field) string { return f.textIn(element) })
			if slices.Contains(texts, "") {
				return ""
			}
			return strings.Join(texts, ":")
		})
		return !list.IsUnknown() && len(keys) == len(list.Items()) && !slices.Contains(keys, "")
	})
}

// fields returns the lasting fields that every element has, down to two levels.
func (r roster) fields() []field {
	elements := r.elements()
	var found []field
	var walk func(path value.Path)
	walk = func(path value.Path) {
		v := elements[0].At(path)
		f := field{path, len(path) > 0 && v.Kind() == value.List && len(v.Strings()) == len(v.Items())}
		if v.IsScalar() || f.isList {
			isSetIn := func(element *value.Value) bool { return f.textIn(element) != "" }
			if f.isLasting() && v.Kind() != value.Bool && group.All(elements, isSetIn) {
				found = append(found, f)
			}
			return
		}
		for i := 0; i < len(v.Items()) && len(path) < 2 && f.isLasting(); i++ {
			walk(append(slices.Clip(path), v.StepTo(i)))
		}
	}
	if len(elements) > 0 {
		walk(nil)
	}
	const mostFields = 12
	return group.First(found, mostFields)
}

// identities returns the sets of fields that could key a list's elements, the best first. uses is the code that reads them.
func (f *Folder) identities(list expr, uses string, holdsData bool) [][]field {
	r := roster(f.values(list.text()))
	all := r.fields()
	if len(all) == 1 && len(all[0].path) == 0 { // The elements are plain values, so the list's name says what they are, as in var.sizes.
		named := field{path: value.Path{value.Member(nounFor(list, "item"))}}
		if !named.isLasting() {
			return nil
		}
	}
	isRead := func(f field) bool { return strings.Contains(uses, f.path.Last()) }
	read := group.Where(all, isRead)
	found := [][]field{f.oneForEachLoop(list, r, all)}
	for _, name := range group.Where(all, field.isName) {
		found = append(found, []field{name})
	}
	// Without a name, a rule is all that it says. One field may be unique only by chance.
	const mostParts, mostFound = 4, 5
	if len(read) <= mostParts && !holdsData {
		found = append(found, read)
	}
	ordered := slices.Concat(read, group.Where(all, func(f field) bool { return !isRead(f) }))
	for size := 1; size < mostParts; size++ {
		found = append(found, subsets(ordered, size)...)
	}
	var out [][]field
	for _, fields := range found {
		isLike := func(other []field) bool {
			return slices.EqualFunc(fields, other, func(a, b field) bool { return a.path.Equal(b.path) })
		}
		if len(out) < mostFound && !slices.ContainsFunc(out, isLike) && r.tellsApart(fields...) {
			out = append(out, fields)
		}
	}
	return out
}

func subsets(fields []field, size int) [][]field {
	if size == 0 {
		return [][]field{nil}
	}
	var out [][]field
	for i, first := range fields {
		for _, rest := range subsets(fields[i+1:], size-1) {
			out = append(out, append([]field{first}, rest...))
		}
	}
	return out
}

// oneForEachLoop returns a field for each list of a product. Today fewer may do, and tomorrow they would collide.
func (f *Folder) oneForEachLoop(list expr, r roster, all []field) []field {
	best := func(isOfLoop func(field) bool) []field {
		own := group.Where(all, isOfLoop)
		isText := func(f field) bool { return r.elements()[0].At(f.path).Kind() == value.String }
		return group.First(slices.Concat(group.Where(own, field.isName), group.Where(own, isText), own), 1)
	}
	var out []field
	if elements := r.elements(); len(elements) > 0 && elements[0].Kind() == value.List {
		for i := range elements[0].Items() {
			out = append(out, best(func(f field) bool { return f.path[0].Index == i })...)
		}
		return out
	}
	var loops []*hclsyntax.ForExpr
	members := map[string]expr{}
	f.resolved(list).visit(func(e expr) {
		if loop, ok := e.Expression.(*hclsyntax.ForExpr); ok && len(members) == 0 {
			loops = append(loops, loop)
		} else if object, ok := e.Expression.(*hclsyntax.ObjectConsExpr); ok && len(members) == 0 && len(loops) > 0 {
			for _, item := range object.Items {
				members[code.Text(item.KeyExpr)] = e.inner(item.ValueExpr)
			}
		}
	})
	if len(loops) == 1 && len(members) > 0 { // It may go over a setproduct.
		if _, isProduct := f.resolved(f.resolved(list).inner(loops[0].CollExpr)).call("setproduct", 2); isProduct {
			return group.Where(all, func(f field) bool { return len(f.path) == 1 && members[f.path[0].Name].has(loops[0].ValVar) })
		}
	}
	for _, loop := range loops {
		out = append(out, best(func(f field) bool {
			if len(loops) == 1 || len(f.path) == 0 {
				return false
			}
			written, isText := members[f.path[0].Name], r.elements()[0].At(f.path).Kind() == value.String
			isKeyOfMap := loop.KeyVar != "" && isText && len(f.path) == 1 && written.is(loop.KeyVar)
			return written.has(loop.ValVar) || isKeyOfMap
		})...)
	}
	slices.SortFunc(out, func(a, b field) int { return cmp.Compare(a.path.String(), b.path.String()) })
	return slices.CompactFunc(out, func(a, b field) bool { return a.path.Equal(b.path) })
}

// keyOf returns the key that some fields of an element make.
func keyOf(fields []field, element, noun string) key {
	by := group.Map(fields, func(f field) string { return cmp.Or(strings.ReplaceAll(f.path.Last(), "_", " "), noun) })
	return joined(group.Map(fields, func(f field) string { return f.of(element) }), group.Unique(by))
}
