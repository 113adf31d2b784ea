package keys

import (
	"cmp"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
	"github.com/keyshift/keyshift/internal/refactor/family"
)

// composite proposes the fewest values that together tell the instances of a nameless resource apart, such as a rule's port and range.
func composite(f *family.Family) []candidate {
	const mostRead = 500
	if f.Subject.IsCall() || f.Subject.IsMerge() {
		return nil
	}
	instances := group.Map(group.First(f.Subject.ByScope()[0], mostRead), func(e *family.Element) *snapshot.Instance {
		return e.Instances[0]
	})
	parts := identity.Smallest(identity.FeaturesOf(snapshot.Siblings{Instances: instances, Step: -1}, f.Links))
	if len(parts) == 0 || len(parts) == 1 && parts[0].Rank > identity.Setting { // Those are proposed already.
		return nil
	}
	s := sample{Family: f, in: instances[0], side: instances[0].FirstSide()}
	placeholders := group.Map(parts, s.placeholderOf)
	if slices.Contains(placeholders, "") {
		return nil
	}
	about := "its " + words.List(group.Map(parts, func(part *identity.Feature) string { return part.Path.Last() }), len(parts))
	if len(parts) == 1 {
		return []candidate{{placeholders[0], about, scoreAttribute}}
	}
	return []candidate{{strings.Join(placeholders, ":"), about + " together", scoreComposite}}
}

// placeholderOf spells a feature in a template, or returns "". A link stands for the name, or else the key, of its target.
func (s sample) placeholderOf(f *identity.Feature) string {
	path := f.Path.String()
	if strings.ContainsAny(path, "{}") {
		return ""
	}
	if target := f.Targets[s.side][0]; target != nil {
		return s.placeholder(path + "." + cmp.Or(identity.NamePattern(target, s.side), string(ItsKey)))
	}
	if s.in.Values(s.side).At(f.Path).Kind() == value.List {
		path += "[0]"
	}
	return s.placeholder(path)
}
