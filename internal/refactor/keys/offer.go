package keys

import (
	"cmp"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
	"github.com/keyshift/keyshift/internal/refactor/family"
)

// Placeholder is a part from which a user may build a template. Unlike a Suggestion, it need not be unique.
type Placeholder struct {
	Text    string // such as {tags.Name}
	Example string // what it gives for the first element
}

// Placeholders returns those that can be read for the subject's first elements and tell some of them apart, the best first.
func Placeholders(f *family.Family) []Placeholder {
	const mostTried, mostSampled = 300, 20
	all := []candidate{{template: Present, score: scoreIndex}, {template: "{" + string(ItsName) + "}", score: scoreIndex}}
	for _, s := range samples(f) {
		all = append(all, s.parts()...)
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	r, elements := newReader(f), group.First(f.Subject.Elements, mostSampled)
	var out []Placeholder
	for _, text := range group.First(group.Distinct(all, func(c candidate) string { return c.template }), mostTried) {
		texts := r.readEach(elements, text)
		if len(texts) > 0 && (len(elements) == 1 || len(group.Unique(texts)) > 1) {
			out = append(out, Placeholder{text, texts[0]})
		}
	}
	return out
}

// readEach returns what a placeholder gives for some elements, on each side that they have. It is nil if any has a flaw.
func (r *reader) readEach(elements []*family.Element, placeholder string) []string {
	piece, ok := parsePlaceholder(placeholder[1 : len(placeholder)-1])
	if !ok {
		return nil
	}
	var texts []string
	for _, e := range elements {
		for _, side := range snapshot.Sides {
			if !e.Exists(side) {
				continue
			}
			found := r.read(e, side, piece)
			if found.flaw != sound {
				return nil
			}
			texts = append(texts, found.text)
		}
	}
	return texts
}

// parts proposes the instance's values. In the place of an id that it points at, that is the target's key and name.
func (s sample) parts() []candidate {
	const deepest, scoreIP = 3, scoreName - 1
	var out []candidate
	propose := func(path string, score int) {
		out = append(out, candidate{template: s.placeholder(path), score: score})
	}
	s.in.Values(s.side).Leaves(func(path value.Path, v *value.Value) {
		if len(path) == 0 || len(path) > deepest || strings.ContainsAny(path.String(), "{}") {
			return
		}
		switch l := s.Links.At(s.in, s.side, path); {
		case catalog.CopyOf(s.in.Addr.Type, path[0].Name) != "":
		case l != nil && l.To != nil:
			if pattern := identity.NamePattern(l.To, s.side); pattern != "" {
				propose(l.Attribute()+"."+pattern, scoreAttribute)
			}
			if !s.Has(l.To) {
				propose(l.Attribute()+"."+string(ItsKey), scoreAttribute)
			}
		case v.Text() == "" || v.Kind() == value.Bool || !identity.IsReadable(v.Text()):
		case identity.RankOf(s.in, path, v).IsName():
			propose(path.String(), scoreName)
		case v.Text() == identity.IP(s.in, s.side) && len(path) == 1:
			propose(path.String(), scoreIP)
		case s.in.Authored(path) && v.Kind() == value.String:
			propose(path.String(), scoreTelling)
		case s.in.Authored(path):
			propose(path.String(), scoreAttribute)
		case path.Matches("id"): // Of all that the cloud assigns, one is enough.
			propose(path.String(), 0)
		}
	})
	return out
}
