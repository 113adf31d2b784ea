package summary

import (
	"cmp"
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// creations has a line for each type in each module, or for each module where those would be many.
func (t *teller) creations() Section {
	created := t.uncounted(snapshot.Create)
	moduleOf := func(in *snapshot.Instance) string { return in.Addr.Module.Call() }
	section := Section{Key: "new", Title: "New"}
	byType := group.By(created, func(in *snapshot.Instance) [2]string { return [2]string{moduleOf(in), typeOf(in)} })
	if len(byType) <= fewLines {
		section.Lines = group.Map(byType, func(same []*snapshot.Instance) *Line {
			text := words.Say("{} {}: {}", words.Number(len(same)), words.Code(typeOf(same[0])), names(same, mostNamed))
			if module := moduleOf(same[0]); module != "" {
				text = words.Say("{}, in {}", text, words.Code(module))
			}
			return &Line{Tag: "New", Tone: "create", Texts: []words.Text{text}, Instances: same}
		})
		return section
	}
	modules := group.By(created, moduleOf)
	if len(modules) > fewLines {
		moduleOf = func(in *snapshot.Instance) string { return addr.Module(group.First(in.Addr.Module, 1)).Call() }
		modules = group.By(created, moduleOf)
	}
	// Modules with the same content, such as one for each team, share a line.
	for _, same := range group.By(modules, func(all []*snapshot.Instance) string { return sayTypes(all).String() }) {
		calls := group.Map(same, func(all []*snapshot.Instance) string { return cmp.Or(moduleOf(all[0]), "Root module") })
		where := words.Each(words.Strong, calls, mostNamed)
		text := sayTypes(same[0])
		if len(same) > 1 {
			text = words.Say("In each: {}", text)
		}
		line := &Line{Tag: "New", Tone: "create", Subject: where, Texts: []words.Text{text}, Instances: slices.Concat(same...)}
		section.Lines = append(section.Lines, line)
	}
	return section
}

// sayTypes counts instances by type, the most numerous first.
func sayTypes(instances []*snapshot.Instance) words.Text {
	const mostTypes = 14
	types := group.By(instances, typeOf)
	slices.SortStableFunc(types, func(a, b []*snapshot.Instance) int { return len(b) - len(a) })
	var text words.Text
	for i, same := range group.First(types, mostTypes) {
		if i > 0 {
			text = words.Say("{},", text)
		}
		text = text.Then("{} {}", words.Number(len(same)), words.Code(typeOf(same[0])))
	}
	if rest := types[min(len(types), mostTypes):]; len(rest) > 0 {
		text = words.Say("{}, and {} of {}", text, words.Number(len(slices.Concat(rest...))), words.Count(len(rest), "other type"))
	}
	return text
}
