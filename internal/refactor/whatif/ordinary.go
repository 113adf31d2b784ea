package whatif

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/value"
)

// Edit is an ordinary next change to one input.
type Edit struct {
	Setting
	With  Change // the same edit to the lists that go with it, entry by entry
	Doing string // opens a sentence: "Adding a broker"
	// MayClash is set if a conflict could be the fault of the edit itself:
	// it makes up a range or a slot, or takes an on/off count past one.
	MayClash bool
}

// Ordinary returns the edits that people make next, the most usual first: one more, one fewer, the first dropped, one put in front.
func (in *Input) Ordinary() []Edit {
	switch in.Shape {
	case Number:
		return in.steps()
	case List, Set, Map:
		return in.editsOfEntries()
	default:
		return nil
	}
}

func (in *Input) steps() []Edit {
	n, err := strconv.Atoi(in.Now)
	if err != nil || n < 1 { // From none, no object can be harmed.
		return nil
	}
	more, fewer := "Raising "+in.Name+" by one", "Lowering "+in.Name+" by one"
	if noun := in.noun(); noun != "" {
		more, fewer = "Adding "+words.A(noun), "Removing "+words.A(noun)
	}
	edits := []Edit{{Setting: Setting{in, strconv.Itoa(n + 1)}, Doing: more, MayClash: n == 1}}
	if n > 1 {
		edits = append(edits, Edit{Setting: Setting{in, strconv.Itoa(n - 1)}, Doing: fewer})
	}
	return edits
}

// listEdit is one of the ordinary edits, for any list or map. It gives nil if it does not apply.
type listEdit func(in *Input, entries []Entry) (edited []Entry, doing string)

var listEdits = []listEdit{appendOne, dropLast, dropFirst, insertFirst}

func appendOne(in *Input, entries []Entry) ([]Entry, string) {
	newcomer := Newcomer(in.Shape, entries)
	if slices.Contains(entries, newcomer) {
		return nil, ""
	}
	return append(entries, newcomer), "Adding " + words.A(in.entryNoun("to"))
}

func dropLast(in *Input, entries []Entry) ([]Entry, string) {
	return entries[:len(entries)-1], "Removing the last " + in.entryNoun("of")
}

func dropFirst(in *Input, entries []Entry) ([]Entry, string) {
	return entries[1:], "Removing the first " + in.entryNoun("of")
}

func insertFirst(in *Input, entries []Entry) ([]Entry, string) {
	newcomer := Newcomer(in.Shape, entries)
	if first, sortsFirst := sortingFirst(in.Shape, newcomer, entries[0]); sortsFirst {
		return slices.Insert(entries, 0, first), "Adding " + words.A(in.entryNoun("to")) + " that sorts first"
	}
	if in.Shape != List || slices.Contains(entries, newcomer) {
		return nil, ""
	}
	return slices.Insert(entries, 0, newcomer), "Inserting " + words.A(in.entryNoun("in")) + " at the front"
}

func (in *Input) entryNoun(preposition string) string {
	return cmp.Or(in.noun(), "entry "+preposition+" "+in.Name)
}

// edited makes one edit to the entries, in the order in which Terraform goes over them.
func (in *Input) edited(edit listEdit) (out Edit, ok bool) {
	entries := slices.Clone(in.entries())
	if len(entries) == 0 || in.Shape == Map && !areAlike(entries) {
		return out, false
	}
	if in.Shape != List {
		slices.SortStableFunc(entries, func(a, b Entry) int { return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.HCL, b.HCL)) })
	}
	made := Newcomer(in.Shape, entries).Value()
	isName := made.Kind() == value.String && !isAddress(made.Text()) && !strings.HasPrefix(made.Text(), "/")
	next, doing := edit(in, entries)
	out = Edit{Setting: Setting{in, Join(in.Shape, next)}, Doing: doing, MayClash: len(next) > len(entries) && !isName}
	return out, len(next) > 0
}

func (in *Input) editsOfEntries() []Edit {
	var edits []Edit
	for _, edit := range listEdits {
		own, ok := in.edited(edit)
		if !ok {
			continue
		}
		for _, companion := range in.companions {
			if same, ok := companion.edited(edit); ok {
				own.With, own.MayClash = append(own.With, same.Setting), own.MayClash || same.MayClash
			}
		}
		edits = append(edits, own)
	}
	return edits
}

// areAlike is false for a map that is a record of settings, to which nobody adds an entry.
func areAlike(entries []Entry) bool {
	return len(group.Distinct(entries, func(e Entry) value.Kind { return e.Value().Kind() })) == 1
}

// sortingFirst names a newcomer so that it comes before the first entry of a map, or of a set of names.
func sortingFirst(shape Shape, newcomer, first Entry) (Entry, bool) {
	for _, name := range []string{"another", "aaa", "0"} {
		switch text := first.Value().Text(); {
		case shape == Map && name < first.Key:
			return Entry{name, newcomer.HCL}, true
		case shape == Set && first.Value().Kind() == value.String && !isAddress(text) && name < text:
			return Entry{HCL: addr.Quote(name)}, true
		}
	}
	return newcomer, false
}

// noun returns what an input counts or lists, such as "storage node", or "" if its name does not say.
func (in *Input) noun() string {
	name := strings.ReplaceAll(strings.ToLower(in.Name[strings.LastIndexByte(in.Name, '.')+1:]), "-", "_")
	counted := name
	for _, prefix := range []string{"number_of_", "num_", "n_"} {
		counted = strings.TrimPrefix(counted, prefix)
	}
	for _, suffix := range []string{"_count", "_number", "_list", "_names", "_map", "_set"} {
		counted = strings.TrimSuffix(counted, suffix)
	}
	noun := words.Singular(counted)
	if noun == name || strings.Contains(noun, "_per_") || slices.Contains([]string{"desired", "min", "max", "total"}, noun) {
		return ""
	}
	parts := group.Map(strings.Split(noun, "_"), func(word string) string { return cmp.Or(spelledOut[word], word) })
	return strings.Join(parts, " ")
}

var spelledOut = map[string]string{"az": "zone", "vm": "VM", "ip": "IP", "db": "database", "cidr": "range"}
