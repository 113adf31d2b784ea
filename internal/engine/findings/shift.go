package findings

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/parallel"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/attach"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/engine/shift"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// findShifts returns the sets of siblings among which identifying values pass.
func (f *finder) findShifts() []*shift.Shift {
	found := parallel.Map(f.siblingSets, func(s siblingSet) *shift.Shift { return shift.In(s.Siblings, f.links, s.features) })
	return group.Where(found, func(s *shift.Shift) bool { return s != nil })
}

// siblingSet is some siblings with their features. Those are read on first use, and only if any value passes between them.
type siblingSet struct {
	snapshot.Siblings
	features func() []*identity.Feature
}

func (f *finder) siblingSetOf(s snapshot.Siblings) siblingSet {
	return siblingSet{s, sync.OnceValue(func() []*identity.Feature {
		if !shift.AnyValuePasses(s) {
			return nil
		}
		return identity.FeaturesOf(s, f.links)
	})}
}

// shifts makes one finding for each edited list. carried is the objects that pass along inside module instances that shift.
func (f *finder) shifts(found []*shift.Shift, carried map[*shift.Shift][]identity.Pair) {
	report := func(some []*shift.Shift) {
		for _, same := range byCause(some, func(s *shift.Shift) []any { return append(f.sharedCause(s.Siblings), editSignature(s)) }) {
			f.add(f.describeShift(same, slices.Concat(group.Map(same, func(s *shift.Shift) []identity.Pair { return carried[s] })...)))
		}
	}
	isOpen := func(s *shift.Shift, explained func(*snapshot.Instance) bool) bool {
		return slices.ContainsFunc(s.Elements, func(e shift.Element) bool { return e.Passes() && !explained(e.From) })
	}
	report(group.Where(found, func(s *shift.Shift) bool { return !f.joins(s) && isOpen(s, f.accountedFor) }))
	report(group.Where(found, func(s *shift.Shift) bool {
		return f.joins(s) && f.onlyTrades(s) && isOpen(s, func(in *snapshot.Instance) bool { return f.explained[in] })
	}))
}

// joins reports whether what shifts is attachments. An unlisted type that joins two things may be an object with a name of its own.
func (f *finder) joins(s *shift.Shift) bool {
	role, first := f.roleOf(s.Instances[0].Resource.Block), firstPassing(s).From
	if role == catalog.Generic {
		return catalog.Attaches(first.Addr.Type) || f.links.At(first, snapshot.Before, s.Path()) != nil
	}
	return role != ""
}

// onlyTrades reports whether some attachments trade addresses, and all their objects stay where they are.
// Otherwise the objects' fates tell the story.
func (f *finder) onlyTrades(s *shift.Shift) bool {
	made := f.madeBy(s.Instances[0].Resource.Block)
	trades := func(a *attach.Attachment) bool { return a.Fate == attach.Kept && a.Other.Via != a.Via }
	isOtherwiseTold := func(a *attach.Attachment) bool {
		return a.Fate == attach.Moved || a.Fate == attach.Reslotted || a.Fate == attach.Untold
	}
	return slices.ContainsFunc(made, trades) && !slices.ContainsFunc(made, isOtherwiseTold)
}

func passingIn(s *shift.Shift) []shift.Element { return group.Where(s.Elements, shift.Element.Passes) }

func firstPassing(s *shift.Shift) shift.Element {
	return s.Elements[slices.IndexFunc(s.Elements, shift.Element.Passes)]
}

// editSignature is equal for shifts that come from one edit.
func editSignature(s *shift.Shift) string {
	var names, keys strings.Builder
	for _, e := range s.Elements {
		if e.From != e.To {
			names.WriteString(e.Name + "\x00")
		}
		if e.Passes() {
			keys.WriteString(s.Key(e.From).Text() + ">" + s.Key(e.To).Text() + " ")
		}
	}
	if step := s.Edit().Step; step != 0 {
		return fmt.Sprint("step ", step, keys.String())
	}
	return "names " + names.String() + keys.String()
}

// rebuilds reports whether an object is destroyed although its element stays in the list.
func rebuilds(s *shift.Shift) bool {
	return slices.ContainsFunc(s.Elements, func(e shift.Element) bool { return e.Passes() && e.From.Action.Destroys() })
}

func isOfNodes(s *shift.Shift) bool {
	return catalog.Of(s.Instances[0].Addr.Type).Class == catalog.Node
}

// weight is higher for the shift that tells the story best: that of data, then of rebuilt things, then of names, then of nodes.
func weight(s *shift.Shift) int {
	isHidden := func(in *snapshot.Instance) bool { return in.Values(in.FirstSide()).At(s.Path()).IsHidden() }
	if !rebuilds(s) && group.All(s.Instances, isHidden) { // Any other tells more.
		return -1
	}
	w := 0
	if holdsData(s.Instances[0]) && s.Edit().Step == 0 {
		w += 8
	}
	if rebuilds(s) {
		w += 4
	}
	if s.Rank.IsName() {
		w += 2
	}
	if isOfNodes(s) {
		w++
	}
	return w
}

func (f *finder) describeShift(all []*shift.Shift, carried []identity.Pair) *Finding {
	weights := group.Map(all, weight)
	lead := all[slices.Index(weights, slices.Max(weights))]
	out := &Finding{Kind: Shift, Severity: severity.Warning, Objects: Objects{Shift: lead}, Shifts: all}
	var hit []*snapshot.Instance
	paired := map[*snapshot.Instance]bool{}
	for _, s := range all {
		for _, e := range s.Elements {
			if e.Passes() && !paired[e.From] {
				paired[e.From] = true
				out.Pairs = append(out.Pairs, Pair{Object: e.From.Address, From: e.From.Address, To: e.To.Address})
			}
			if e.From != e.To {
				hit = append(hit, group.Where([]*snapshot.Instance{e.From, e.To}, func(in *snapshot.Instance) bool { return in != nil })...)
			}
		}
	}
	for _, p := range carried {
		out.Pairs = append(out.Pairs, rekeyedPair(p))
		hit = append(hit, p.Old, p.New)
	}
	hit = group.Unique(hit)
	f.claim(out, append(hit, f.alongside(all, hit)...))
	out.knockOn = outside(lead.Instances[0].Resource.Block, out.Instances)

	edit, story := lead.Edit(), storyOf(lead)
	story.bereft = bereft(lead, out.Instances)
	story.outage = f.outageOf(lead)
	followsNodes := edit.Step != 0 && slices.ContainsFunc(all, isOfNodes) // Disks that are numbered with their nodes stay with them.
	isDataLost := slices.ContainsFunc(out.Instances, losesData) || len(story.bereft) > 0
	switch {
	case isDataLost, edit.Step == 0 && f.misplacesData(hit), story.data && !followsNodes:
		out.Severity, out.harm = severity.Danger, data
	case slices.ContainsFunc(all, rebuilds):
		out.Severity, out.harm = severity.Danger, downtime
	}
	out.Title, out.Threat = story.title(lead, edit), story.threat(lead)
	out.opensWithName = edit.Cause.UnderNames() && edit.Cause != shift.PlacesSlide
	out.Explanation = story.tell(f.snap.Tool(), lead, edit)
	if n := rebuiltLike(lead, out.Pairs, f.snap); lead.Step >= 0 && n > len(story.rebuilt)+len(story.destroyed) {
		out.Explanation = out.Explanation.Then("In all, {} that should stay are destroyed.", words.Strong(words.Count(n, story.noun)))
	}
	out.Evidence = f.shiftEvidence(all, lead, out)
	out.Refactor = []string{lead.Address()}
	out.blame = blameAttribute(firstPassing(lead).To, lead.Path().Pattern())
	out.blame.siblings = &lead.Siblings
	out.Remedy = shiftRemedy(lead, story.noun)
	f.tellMisplaced(out, story)
	return out
}

func shiftRemedy(s *shift.Shift, noun string) words.Text {
	declaration, forEach, moved := words.Code(declarationOf(s.Siblings)), words.Code("for_each"), words.Code("moved")
	switch cause := s.Edit().Cause; {
	case cause == shift.PlacesSlide:
		return sayPinning(PlaceNoun(s.Path().Last()), noun)
	case cause.UnderNames():
		return words.Say("{} cannot help, since the keys are right already. "+
			"Pin {} for each key, in a map, so that it depends on no position in a list.", moved, words.Code(s.Path().Pattern()))
	case cause == shift.NumbersSlide:
		return words.Say("If the names should stay, number them in a way that does not depend on anything else, "+
			"or list them and key {} by name with {}.", declaration, forEach)
	default:
		return words.Say("Try keying {} by name with {}, with a {} block from each object's present key to its name, "+
			"and check the predicted plan.", declaration, forEach, moved)
	}
}

// alongside returns what else the same count or module call changes, though it holds no identifying value.
func (f *finder) alongside(all []*shift.Shift, hit []*snapshot.Instance) []*snapshot.Instance {
	if f.repeated == nil {
		f.repeated = map[any][]snapshot.Siblings{}
		for _, s := range f.siblings {
			for _, key := range f.sharedCause(s)[1:] {
				f.repeated[key] = append(f.repeated[key], s)
			}
		}
	}
	have := map[*snapshot.Instance]bool{}
	for _, in := range hit {
		have[in] = true
	}
	keys := slices.Concat(group.Map(all, func(s *shift.Shift) []any { return f.sharedCause(s.Siblings)[1:] })...)
	var out []*snapshot.Instance
	for _, key := range group.Unique(keys) {
		for _, s := range f.repeated[key] {
			for _, in := range s.Instances {
				if !in.Stays() && !have[in] && !f.explained[in] {
					have[in], out = true, append(out, in)
				}
			}
		}
	}
	return out
}

// misplacesData reports whether data ends up under the name of something else.
func (f *finder) misplacesData(hit []*snapshot.Instance) bool {
	return slices.ContainsFunc(hit, func(in *snapshot.Instance) bool {
		return in.Exists(snapshot.Before) && in.Exists(snapshot.After) &&
			(holdsData(in) || slices.ContainsFunc(f.neighbours(in), func(o *snapshot.Instance) bool { return holdsData(o) && o.Stays() }))
	})
}

// bereft names the elements that stay in the list, and lose data that is kept on or beside the lead's instances.
func bereft(lead *shift.Shift, hit []*snapshot.Instance) []string {
	place := func(in *snapshot.Instance) string {
		if lead.Step < 0 {
			return in.Resource.Module + in.Addr.Key.String()
		}
		return in.Addr.Module[:min(lead.Step+1, len(in.Addr.Module))].String()
	}
	losing := map[string]bool{}
	for _, in := range hit {
		losing[place(in)] = losing[place(in)] || destroysData(in)
	}
	var names []string
	for _, e := range lead.Elements {
		if e.Passes() && losing[place(e.From)] {
			names = append(names, e.Name)
		}
	}
	return names
}

// rebuiltLike counts the pairs in which an instance of the lead's block is destroyed.
func rebuiltLike(lead *shift.Shift, pairs []Pair, s *snapshot.Snapshot) int {
	return len(group.Where(pairs, func(p Pair) bool {
		from := s.Instance(p.From)
		return from.Resource.Block == lead.Instances[0].Resource.Block && from.Action.Destroys()
	}))
}
