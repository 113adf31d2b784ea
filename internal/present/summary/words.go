package summary

import (
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
	"github.com/keyshift/keyshift/internal/present/diff"
)

const (
	mostNamed    = 3
	mostListed   = 8
	longestName  = 60
	longestValue = 60
)

func typeOf(in *snapshot.Instance) string { return in.Addr.Type }

func blockOf(in *snapshot.Instance) string { return in.Addr.Block() }

func nounOf(in *snapshot.Instance) string { return catalog.FullNoun(in.Addr.Type) }

func called(in *snapshot.Instance) string {
	name := identity.Called(in, in.FirstSide())
	if !identity.IsReadable(name) {
		name = identity.Short(in)
	}
	return words.Clip(name, longestName)
}

// names lists some objects. Two of one name are told apart by their addresses.
func names(instances []*snapshot.Instance, limit int) words.Text {
	all := make([]string, len(instances))
	shown := group.First(instances, limit+1) // The rest is only counted.
	plain := group.Map(shown, called)
	for i, in := range shown {
		all[i] = plain[i]
		if slices.Contains(plain[:i], plain[i]) || slices.Contains(plain[i+1:], plain[i]) {
			all[i] = words.Clip(strings.Replace(in.Addr.Typed(), in.Addr.Type+".", "", 1), longestName)
		}
	}
	return words.Each(words.Strong, all, limit)
}

// census counts some objects by what they are, the most numerous first: "10 log groups and 3 topics".
func census(instances []*snapshot.Instance, limit int) string {
	kinds := group.By(instances, nounOf)
	slices.SortStableFunc(kinds, func(a, b []*snapshot.Instance) int { return len(b) - len(a) })
	counted := group.Map(kinds, func(same []*snapshot.Instance) string { return words.Count(len(same), nounOf(same[0])) })
	if len(kinds) > limit+1 {
		counted = append(counted[:limit], words.Count(len(slices.Concat(kinds[limit:]...)), "other object"))
	}
	return words.List(counted, len(counted))
}

// addressOf says where some instances are: at one address, in one resource, or else of what type they are.
func addressOf(instances []*snapshot.Instance) string {
	switch {
	case len(instances) == 1:
		return instances[0].Addr.Typed()
	case len(group.Distinct(instances, blockOf)) == 1:
		return blockOf(instances[0])
	case len(group.Distinct(instances, typeOf)) == 1:
		return typeOf(instances[0])
	default:
		return ""
	}
}

// spell writes a value so that it cannot be taken for the one on the other side.
func spell(v, other *value.Value) words.Span {
	switch text := diff.OneLine(v); {
	case v.IsUnknown():
		return words.Span{Text: "known after apply"}
	case v.Kind() == value.String && (strings.TrimSpace(text) != text || text == "" || text == diff.OneLine(other)):
		return words.Code(`"` + diff.Excerpt(text, diff.OneLine(other), longestValue) + `"`)
	default:
		return words.Code(diff.Excerpt(text, diff.OneLine(other), longestValue))
	}
}

// sayEdit spells one edit: "`tags.Team` shop → web".
func sayEdit(e diff.Edit) words.Text {
	path := words.Code(words.Clip(e.Path, longestValue))
	switch {
	case e.IsRespelled():
		return words.Say("{} is only spelled otherwise", path)
	case e.IsUncompared:
		return words.Say("{} changes, and is too large to compare inside", path)
	case e.IsMoved() && e.Op == diff.Same:
		return words.Say("{} is reordered", path)
	case e.IsMoved():
		return words.Say("{} moves in its list", path)
	case e.Form == diff.Text && e.Op == diff.Changed && len(e.Before.Text())+len(e.After.Text()) > 2*longestValue:
		return words.Say("{} changes in {}", path, words.Count(len(e.ChangedLines()), "line"))
	case e.Op == diff.Added && e.Title() != "":
		return words.Say("{} gains {}", path, words.Strong(words.Clip(e.Title(), longestName)))
	case e.Op == diff.Removed && e.Title() != "":
		return words.Say("{} loses {}", path, words.Strong(words.Clip(e.Title(), longestName)))
	case e.Op == diff.Added && e.IsElement:
		return words.Say("{} gains {}", path, spell(e.After, nil))
	case e.Op == diff.Removed && e.IsElement:
		return words.Say("{} loses {}", path, spell(e.Before, nil))
	case e.Op == diff.Added && e.After.IsUnknown():
		return words.Say("{} is set during the apply", path)
	case e.Op == diff.Added:
		return words.Say("{} is set to {}", path, spell(e.After, nil))
	case e.Op == diff.Removed:
		return words.Say("{} is removed (it was {})", path, spell(e.Before, nil))
	default:
		return words.Say("{} {} → {}", path, spell(e.Before, e.After), spell(e.After, e.Before))
	}
}

// sayEdits spells the first few, and names the attributes of the rest.
func sayEdits(edits []diff.Edit) words.Text {
	var text words.Text
	for i, e := range group.First(edits, mostNamed) {
		if i > 0 {
			text = words.Say("{};", text)
		}
		text = text.Then("{}", sayEdit(e))
	}
	if rest := edits[min(len(edits), mostNamed):]; len(rest) > 0 {
		count := words.Number(len(rest))
		if slices.ContainsFunc(rest, func(e diff.Edit) bool { return e.IsUncompared }) {
			count = "at least " + count
		}
		text = words.Say("{}; and {} more in {}", text, count, words.Each(words.Code, group.Distinct(rest, diff.Edit.Top), mostNamed+1))
	}
	return text
}

// valuesOf is equal for edits that make the same changes at the same paths.
func valuesOf(edits []diff.Edit) string {
	return diff.Key(group.Map(edits, func(e diff.Edit) string { return diff.Key(e.Path + "\x00" + e.Values()) })...)
}
