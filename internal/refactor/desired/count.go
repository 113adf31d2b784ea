package desired

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/config"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
	"github.com/keyshift/keyshift/internal/refactor/family"
)

// UnderCount returns the state that the edits give if count stays. What comes from the
// list goes along with its entry. What is computed from the index stays with the index.
func (s *State) UnderCount() *State {
	if !s.Edits.ChangesList() {
		return s
	}
	changed := map[*Element]*Element{}
	var assumed []string
	for _, list := range group.By(s.Elements, func(e *Element) [2]any { return [2]any{e.Model.Member, e.Model.Scope} }) {
		first := list[0].Model
		planned := group.Where(first.Member.Elements, func(e *family.Element) bool {
			return e.Scope == first.Scope && e.Exists(snapshot.After)
		})
		if !first.Member.IsCounted() || len(planned) < 2 {
			continue
		}
		for _, model := range planned[0].Instances {
			siblings := group.Map(planned, func(e *family.Element) *snapshot.Instance { return s.Counterpart(e, planned[0], model) })
			if slices.Contains(siblings, nil) {
				continue
			}
			paths, doubtful := s.computedFromIndex(siblings)
			assumed = append(assumed, doubtful...)
			for _, e := range group.First(list, len(siblings)) {
				if in := s.Counterpart(e.Model, planned[0], model); in != nil && (in != siblings[e.Index] || e.Added) {
					changed[e] = s.borrowing(cmp.Or(changed[e], e), in, siblings[e.Index], snapshot.After, paths)
				}
			}
		}
	}
	out := s.with(group.Map(s.Elements, func(e *Element) *Element { return cmp.Or(changed[e], e) }))
	out.ByIndex = group.Unique(assumed)
	return out
}

// computedFromIndex returns the attributes whose values belong to a position in the list.
// doubtful names those of them of which only the pattern of their values says so.
func (s *State) computedFromIndex(siblings []*snapshot.Instance) (paths []value.Path, doubtful []string) {
	first := siblings[0]
	var varying []value.Path
	first.After.Leaves(func(path value.Path, _ *value.Value) {
		if l := s.Links.At(first, snapshot.After, path); len(path) == 0 || !first.Authored(path) || l != nil && s.Has(l.To) {
			return
		}
		own := s.spell(first, snapshot.After, path)
		if slices.ContainsFunc(siblings, func(in *snapshot.Instance) bool { return s.spell(in, snapshot.After, path) != own }) {
			varying = append(varying, slices.Clone(path))
		}
	})
	for _, path := range varying {
		argument, recorded := first.Resource.Block.Config.Expression(path.Pattern())
		texts := group.Map(siblings, func(in *snapshot.Instance) string { return s.spell(in, snapshot.After, path) })
		switch {
		case recorded && argument.UsesKey() && !slices.ContainsFunc(argument.References, isInput):
			paths = append(paths, path)
		case isRegular(texts) && !s.comesFromTheList(first, path, varying):
			paths = append(paths, path)
			doubtful = append(doubtful, path.Pattern())
		}
	}
	return paths, doubtful
}

func isInput(r config.Reference) bool { return r.Kind == config.Variable || r.Kind == config.Local }

// comesFromTheList reports whether an argument reads the list that is counted, and has nothing else to vary in.
// Hosts, slots and zones often read the count to divide by it.
func (s *State) comesFromTheList(in *snapshot.Instance, path value.Path, varying []value.Path) bool {
	if catalog.IsSlot(path.Last()) || catalog.IsZone(path.Last()) || s.Links.At(in, snapshot.After, path) != nil {
		return false
	}
	argument, _ := in.Resource.Block.Config.Expression(path.Pattern())
	counted := family.Repetition(s.Snapshot, s.ElementOf(in))
	isCounted := func(ref string) bool { return slices.Contains(counted, addr.Join(in.Resource.Module, ref)) }
	readsList := slices.ContainsFunc(argument.Listed, isCounted)
	return readsList && len(group.Where(varying, func(other value.Path) bool { return other[0] == path[0] })) == 1
}

// isRegular reports whether values that are not all equal look like arithmetic on the index:
// they count up, in numbers or in their last letter, or go round, or come in runs of one length.
func isRegular(texts []string) bool {
	run := slices.IndexFunc(texts, func(text string) bool { return text != texts[0] })
	period := 1 + slices.Index(texts[1:], texts[0])
	letters, rounds, runs := true, period > 1, run > 1 && len(texts) >= 2*run
	for i := 1; i < len(texts); i++ {
		letters = letters && texts[i] == nextLetter(texts[i-1])
		rounds = rounds && texts[i] == texts[i%period]
		runs = runs && (texts[i] == texts[i-1]) == (i%run != 0)
	}
	return letters || rounds || runs || stepsEvenly(texts)
}

var digits = regexp.MustCompile(`[0-9]+`)

// stepsEvenly reports whether some number in the texts grows by the same amount from each to the next, as cidrsubnet makes it.
// Two texts prove that only of a step of one.
func stepsEvenly(texts []string) bool {
	numbers := group.Map(texts, func(text string) []string { return digits.FindAllString(text, -1) })
	if !group.All(numbers, func(own []string) bool { return len(own) == len(numbers[0]) }) {
		return false
	}
	for nth := range numbers[0] {
		at := func(i int) int {
			n, _ := strconv.Atoi(numbers[i][nth]) // One that is too long to read is the same for all.
			return n
		}
		step := at(1) - at(0)
		even := step == 1 || step > 1 && len(texts) > 2
		for i := 2; even && i < len(texts); i++ {
			even = at(i)-at(i-1) == step
		}
		if even {
			return true
		}
	}
	return false
}

// nextLetter returns "/dev/sdg" for "/dev/sdf", and "" if the text does not end in one of a to y.
func nextLetter(text string) string {
	last := len(text) - 1
	if last < 0 || text[last] < 'a' || text[last] > 'y' {
		return ""
	}
	return text[:last] + string(text[last]+1)
}
