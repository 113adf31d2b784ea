package access

import (
	"cmp"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/present/diff"
)

const (
	mostValues   = 6
	mostKept     = 2 // of the values that stay beside an edit
	longestValue = 90
)

func (r rule) effect() string {
	switch {
	case r.denies:
		return "Deny"
	case r.family == policy:
		return "Allow"
	default:
		return ""
	}
}

// say spells a rule, with just its edits marked: "ingress tcp 22 from 10.0.0.0/8 → 0.0.0.0/0".
func (r *reader) say(h holder, p pair) words.Text {
	old, next := *cmp.Or(p.removed, p.added), *cmp.Or(p.added, p.removed)
	var text words.Text
	switch {
	case p.removed == nil:
		text = words.Say("Adds")
	case p.added == nil:
		text = words.Say("Removes")
	}
	if next.name != "" {
		text = text.Then("{}:", words.Strong(words.Clip(next.name, longestValue)))
	}
	if old.denies != next.denies {
		text = text.Then("{} → {}", cmp.Or(old.effect(), "Allow"), words.Strong(cmp.Or(next.effect(), "Allow")))
	} else if effect := next.effect(); effect != "" {
		text = text.Then("{}", effect)
	}
	isOnlyEdit := differingParts(old, next) == 1
	for i, part := range next.parts {
		if said := r.sayPart(old.parts[i], part, next.family == firewall && i < peersAt, isOnlyEdit); said != nil {
			text = text.Then("{}", said)
		}
	}
	return slices.Concat(text, sayCondition(old.condition, next.condition), r.saySubject(h, next))
}

// anyOf is what to say for a "*" as a protocol or a port.
var anyOf = map[sort]string{pattern: "any protocol,", ports: "any port"}

// sayPart spells the values of one part, and how they change. isPlain is for a direction, protocol or port.
// An arrow is used only for a rule's only edit: among others, it is not clear how far it reaches.
func (r *reader) sayPart(old, next part, isPlain, isOnlyEdit bool) words.Text {
	style := func(v string) words.Span { return words.Code(words.Clip(cmp.Or(r.names[v], v), longestValue)) }
	removed, added := without(old.values, next.values), without(next.values, old.values)
	var text words.Text
	if next.word != "" {
		text = words.Say(next.word)
	}
	switch {
	case len(old.values)+len(next.values) == 0:
		return nil
	case len(removed)+len(added) == 0 && isPlain && next.values[0] == "*":
		return words.Say(anyOf[next.sort])
	case len(removed)+len(added) == 0 && isPlain:
		return words.Say("{}", words.List(next.values, mostValues))
	case len(removed)+len(added) == 0:
		return text.Then("{}", words.Each(style, boldestFirst(next.values), mostValues))
	case len(old.values) == 1 && len(next.values) == 1:
		a, b := cmp.Or(r.names[removed[0]], removed[0]), cmp.Or(r.names[added[0]], added[0])
		was, is := words.Code(diff.Excerpt(a, b, longestValue)), words.Code(diff.Excerpt(b, a, longestValue))
		if isOnlyEdit {
			return text.Then("{} → {}", was, is)
		}
		return text.Then("{} (instead of {})", is, was)
	}
	comes, goes := words.Each(style, boldestFirst(added), mostValues), words.Each(style, removed, mostValues)
	stays := words.Each(style, boldestFirst(without(next.values, added)), mostKept)
	switch {
	case len(next.values) == 0:
		return words.Say("no longer {}", text.Then("{}", goes))
	case len(old.values) == 0:
		return words.Say("now {}", text.Then("{}", comes))
	case len(added) == 0:
		return text.Then("{} (no longer {})", stays, goes)
	case len(removed) == 0:
		return text.Then("{} (besides {})", comes, stays)
	default:
		return text.Then("{} (instead of {})", comes, goes)
	}
}

// boldestFirst keeps a wildcard from being cut off.
func boldestFirst(values []string) []string {
	isBold := func(v string) bool { return isAnyone(v) || strings.HasSuffix(v, ":*") || v == "iam:PassRole" }
	return slices.Concat(group.Where(values, isBold), group.Where(values, func(v string) bool { return !isBold(v) }))
}

func sayCondition(old, next string) words.Text {
	before, after := words.Code(diff.Excerpt(old, next, longestValue)), words.Code(diff.Excerpt(next, old, longestValue))
	switch {
	case old == "" && next == "":
		return nil
	case old == next:
		return words.Say(", limited by {}", after)
	case next == "":
		return words.Say(", no longer limited by {}", before)
	case old == "":
		return words.Say(", now limited by {}", after)
	default:
		return words.Say(", limited by {} → {}", before, after)
	}
}

// saySubject names what a rule is about, unless that is the instance itself.
func (r *reader) saySubject(h holder, x rule) words.Text {
	own := cmp.Or(h.Before.Get("id").Text(), h.Address)
	isItself := strings.HasPrefix(x.subject, own) || x.subject == identity.Name(h.Instance, snapshot.After)
	if x.subject == "" || x.subject == unknown || isItself {
		return nil
	}
	return words.Say(", in {}", words.Code(words.Clip(cmp.Or(r.names[x.subject], x.subject), longestValue)))
}
