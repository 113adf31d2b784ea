package findings

import (
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/shift"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/config"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// This file holds the evidence that findings of several kinds may give.

// sayTextOrder points out a key or name that people would put last, and that sorts before those which a finding hits.
func sayTextOrder(finding *Finding) []words.Text {
	var edited, hit []string
	keyed := group.Where(finding.Instances, func(in *snapshot.Instance) bool { return in.Addr.Key.IsName() })
	for _, ofResource := range group.First(group.By(keyed, resourceOf), mostNamed) {
		for _, in := range ofResource[0].Resource.Instances {
			if in.Exists(snapshot.Before) != in.Exists(snapshot.After) {
				edited = append(edited, in.Addr.Key.Text())
			}
		}
		for _, in := range ofResource {
			if in.Exists(snapshot.Before) && in.Exists(snapshot.After) {
				hit = append(hit, in.Addr.Key.Text())
			}
		}
	}
	if s := finding.Objects.Shift; s != nil && isSortedAsText(s) {
		edited = append(edited, s.Edit().Inserted...)
		hit = append(hit, group.Map(passingIn(s), func(e shift.Element) string { return e.Name })...)
	}
	const mostCompared = 32
	for _, late := range group.First(edited, mostCompared) {
		for _, early := range group.First(hit, mostCompared) {
			if late < early && addr.Natural(late, early) > 0 {
				text := words.Say("Keys and names are sorted as text, so {} comes before {}.", words.Code(late), words.Code(early))
				return []words.Text{text}
			}
		}
	}
	return nil
}

func isSortedAsText(s *shift.Shift) bool {
	planned := group.Where(s.Elements, func(e shift.Element) bool { return e.To != nil })
	slices.SortFunc(planned, func(a, b shift.Element) int { return a.To.Seq - b.To.Seq })
	return slices.IsSortedFunc(planned, func(a, b shift.Element) int { return strings.Compare(a.Name, b.Name) })
}

// sayDataSource names the data source from which siblings take a value, if there is one.
func (f *finder) sayDataSource(s snapshot.Siblings, path value.Path) []words.Text {
	e, _ := s.Expression(f.snap.Config, path.Pattern())
	for _, ref := range e.References {
		if ref.Kind == config.Resource && strings.HasPrefix(ref.Name, string(addr.Data)+".") {
			return []words.Text{words.Say(
				"The list comes from the data source {}, whose answer can change though your code does not.", words.Code(ref.Name))}
		}
	}
	return nil
}
