package findings

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/attach"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// tail is the highest indexes of a count, which go.
type tail struct {
	snapshot.Siblings
	gone []*snapshot.Instance
}

// scaleDown names exactly who goes when a count shrinks.
func (f *finder) scaleDown() {
	var found []tail
	for _, s := range f.siblings {
		if gone := f.tailOf(s); len(gone) > 0 {
			found = append(found, tail{s, gone})
		}
	}
	for _, same := range byCause(found, func(t tail) []any {
		keys := append(f.sharedCause(t.Siblings), t.gone[0])
		for _, in := range group.Where(f.neighbours(t.gone[0]), func(in *snapshot.Instance) bool { return in.Action == snapshot.Delete }) {
			keys = append(keys, in)
		}
		return keys
	}) {
		f.add(f.describeTail(same))
	}
}

// tailOf returns the last siblings that go because their count shrinks, and that no finding explains.
func (f *finder) tailOf(s snapshot.Siblings) []*snapshot.Instance {
	cut := len(s.Instances)
	for cut > 0 && isCutOff(s, s.Instances[cut-1]) && !f.explained[s.Instances[cut-1]] {
		cut--
	}
	if cut == 0 {
		// A count of one that becomes none is a switch. With any other reason, a whole module may go.
		if len(s.Instances) == 1 || s.Instances[0].Reason != "delete_because_count_index" {
			return nil
		}
	} else if last := s.Instances[cut-1]; !s.Key(last).IsIndex() || !last.Exists(snapshot.After) {
		return nil
	}
	return s.Instances[cut:]
}

// isCutOff reports whether an instance is destroyed because its index is past the new count.
func isCutOff(s snapshot.Siblings, in *snapshot.Instance) bool {
	reason := "delete_because_count_index"
	if s.Step >= 0 {
		reason = "delete_because_no_module"
	}
	return in.Action == snapshot.Delete && s.Key(in).IsIndex() && (in.Reason == reason || in.Reason == "")
}

func (f *finder) describeTail(all []tail) *Finding {
	lead := slices.MaxFunc(all, func(a, b tail) int { return cmp.Compare(prominence(a.gone[0]), prominence(b.gone[0])) })
	out := &Finding{Kind: ScaleDown, Severity: severity.Info, Refactor: []string{lead.Address()}}
	out.blame = blameKeys(lead.Siblings)
	// The lead's block may shrink in many module instances.
	block := lead.gone[0].Resource.Block
	var gone, others []*snapshot.Instance
	for _, t := range all {
		if t.gone[0].Resource.Block == block {
			gone = append(gone, t.gone...)
		} else {
			others = append(others, t.gone...)
		}
	}
	gone = group.Unique(gone)
	f.claim(out, group.Unique(slices.Concat(gone, others)))
	out.knockOn = out.Instances[len(gone):]
	out.Pairs = group.Map(out.Instances, func(in *snapshot.Instance) Pair { return Pair{Object: in.Address} })

	n, noun := len(gone), NounOf(gone)
	names := group.Map(gone, calledToday)
	if len(group.Unique(names)) < n {
		names = group.Map(gone, identity.Short)
	}
	out.Title = fmt.Sprintf("Scaling down destroys %s: %s", words.Count(n, noun), words.List(names, 2))
	before, after := f.countOf(lead, snapshot.Before), f.countOf(lead, snapshot.After)
	out.Explanation = words.Say("{} goes from {} to {}, and {} always takes the highest indexes.",
		words.Code(lead.Address()), words.Number(before), words.Number(after), words.Code("count"))
	for _, in := range group.First(gone, mostNamed+1) {
		out.Explanation = out.Explanation.Then("{}", f.sayWhoGoes(in))
	}
	if more := n - mostNamed - 1; more > 0 {
		out.Explanation = out.Explanation.Then("{} more {} too.", words.Capital(words.Small(more)), words.Pick(more, "goes", "go"))
	}
	if lost := group.Where(out.Instances, holdsData); len(lost) > 0 {
		out.Severity, out.harm = severity.Warning, data
		out.Evidence = append(out.Evidence, words.Say("The data in {} is lost.", words.Count(len(lost), NounOf(lost))))
	}
	advice := words.Say("If {} the {} you mean, go ahead.", words.Pick(n, "this is", "these are"), words.Plural(n, noun))
	if caution := tellSurvivors(out, lead, all); caution != nil {
		advice = caution
	}
	out.Remedy = advice.Then("To remove any other, key {} by name with {} first.",
		words.Code(declarationOf(lead.Siblings)), words.Code("for_each"))
	if len(lead.survivors()) == 0 {
		out.Title = fmt.Sprintf("Scaling down to none destroys %s: %s", words.Count(n, noun), words.List(names, 2))
		out.Severity, out.harm = severity.Warning, max(out.harm, downtime)
		out.Remedy = words.Say("{} If one of them must stay, such as a primary, do not apply this.", words.Strong("No instance is left."))
	}
	f.tellIgnored(out, lead)

	if held := f.volumesOn(block); held != nil && len(held[snapshot.Before]) > 0 {
		out.Objects.Attachments = *held
	} else {
		out.Objects.Subject = lead.Address()
		out.Objects.Rows = group.Map(lead.Instances, func(in *snapshot.Instance) Row {
			switch {
			case !in.Exists(snapshot.After):
				return Row{in, nil}
			case !in.Exists(snapshot.Before):
				return Row{nil, in}
			default:
				return Row{in, in}
			}
		})
	}
	return out
}

// countOf returns the count on one side. Not every instance of a module need hold the tail's resource.
func (f *finder) countOf(t tail, side snapshot.Side) int {
	n := 0
	for _, in := range t.Instances {
		if key := t.Key(in); key.IsIndex() && in.Exists(side) {
			n = key.Int() + 1
		}
	}
	for t.Step >= 0 && f.hasModule(side, fmt.Sprintf("%s[%d]", t.Address(), n)) {
		n++
	}
	return n
}

// volumesOn returns the volumes attached to the instances of a block, or nil.
func (f *finder) volumesOn(hosts *snapshot.Block) *attach.Set {
	if f.volumes == nil {
		f.volumes = map[*snapshot.Block]*attach.Set{}
		for side, all := range f.attachments {
			for _, a := range all {
				if a.Host.In != nil && a.Role == catalog.AsVolume {
					block := a.Host.In.Resource.Block
					f.volumes[block] = cmp.Or(f.volumes[block], &attach.Set{})
					f.volumes[block][side] = append(f.volumes[block][side], a)
				}
			}
		}
	}
	return f.volumes[hosts]
}

// sayWhoGoes names one instance that goes, with its address and the data attached to it.
func (f *finder) sayWhoGoes(in *snapshot.Instance) words.Text {
	text := words.Say("{} goes", words.Strong(identity.Short(in)))
	if about := identity.Describe(in, snapshot.Before); about != "" {
		text = words.Say("{} ({}) goes", words.Strong(identity.Short(in)), about)
	}
	volumes := group.Unique(group.Where(f.neighbours(in), holdsData))
	if lost := group.Where(volumes, losesData); len(lost) > 0 {
		text = words.Say("{} with {}", text, words.List(group.Map(lost, calledToday), mostNamed))
	}
	if kept := group.Where(volumes, (*snapshot.Instance).Stays); len(kept) > 0 {
		text = words.Say("{}, leaving {} behind", text, words.List(group.Map(kept, calledToday), mostNamed))
	}
	return words.Say("{}.", text)
}
