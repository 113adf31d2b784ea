package findings

import (
	"fmt"
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/attach"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// objectsOf returns the instances among which an attachment's object is sure to be, or nil.
func objectsOf(a *attach.Attachment) []*snapshot.Instance {
	switch {
	case a.Object.In != nil && a.Object.Firm():
		return []*snapshot.Instance{a.Object.In}
	case staysInScope(a.Object.Link):
		return presentIn(a.Object.Link.Scope)
	default:
		return nil
	}
}

// sharedObjects reports volumes and interfaces that are attached more often than there are such objects.
func (f *finder) sharedObjects() {
	claims := group.Where(f.attachments[snapshot.After], func(a *attach.Attachment) bool {
		if a.Object.Link == nil || !takesSlot(a) {
			return false
		}
		isOnlyReported := a.Via == a.Host.In && !a.Object.Link.Authored()
		return !isOnlyReported
	})
	byObjects := group.By(claims, func(a *attach.Attachment) [2]any { return [2]any{a.Object.In, a.Object.Link.Scope} })
	crowded := group.Where(byObjects, func(same []*attach.Attachment) bool {
		if len(same) < 2 || !slices.ContainsFunc(same, func(a *attach.Attachment) bool { return a.Via.Action.Creates() }) {
			return false
		}
		objects := objectsOf(same[0])
		isSure := group.All(same, func(a *attach.Attachment) bool { return a.Object.Firm() == same[0].Object.Firm() })
		isExclusive := func(in *snapshot.Instance) bool { return in.Managed() && catalog.AttachesOnce(in.Addr.Type, in.After) }
		return isSure && len(objects) > 0 && len(same) > len(objects) && group.All(objects, isExclusive)
	})
	for _, ofBlock := range group.By(crowded, func(same []*attach.Attachment) string { return viaLocal(same[0]) }) {
		f.add(f.describeShared(ofBlock))
	}
}

func (f *finder) describeShared(all [][]*attach.Attachment) *Finding {
	first := all[0][0]
	n, noun := len(all), objectNoun(first)
	out := newConflict(fmt.Sprintf("The apply will fail: %s %s attached more than once", words.Count(n, noun), words.IsAre(n)))
	if first.Object.In == nil {
		out.Title = "The apply will fail: there are more attachments than " + words.Plural(2, noun)
	}
	for i, same := range all {
		out.refuses(attach.ObjectTaken, same...)
		for _, a := range same[1:] {
			out.between(same[0].Via, a.Via)
			if a.Object.In == nil {
				out.Pairs[len(out.Pairs)-1].Basis = links.Resource
			}
		}
		if i < mostNamed {
			claimants := group.Map(same, func(a *attach.Attachment) string { return identity.Short(a.Via) })
			objects := group.Map(objectsOf(same[0]), identity.Short)
			out.Explanation = out.Explanation.Then("{} {} claim {}.",
				words.Each(words.Code, claimants, mostNamed), bothOrAll(len(same)), words.Each(words.Strong, objects, mostNamed))
		}
	}
	out.Objects.Attachments = f.madeLike(slices.Concat(all...))
	out.Evidence = []words.Text{words.Say(
		"Such {} have one host at a time, so the second attachment is refused, part-way through the apply.", words.Plural(2, noun))}
	if first.Object.In == nil {
		out.Evidence = append(out.Evidence, words.Say("The plan cannot tell which attachments meet on one {}, but some must.", noun))
	}
	out.Remedy = words.Say("Give each attachment its own {}: repeat both by one {}, and pick by {}.",
		noun, words.Code("for_each"), words.Code("each.key"))
	out.blame = blameLink(first.Via, first.Object.Link)
	return out
}
