package findings

import (
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/attach"
	"github.com/keyshift/keyshift/internal/engine/shift"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// outage is what is missing while rules, grants or attachments that should stay are destroyed and made again.
type outage struct {
	headline string // follows the edit in a title; "" if the shift's own story says it better
	text     words.Text
}

// outageWords says, by a word in the name of a type or resource, what happens to the named elements.
var outageWords = []struct {
	words     []string
	one, many string
}{
	{[]string{"member", "membership", "binding", "grant", "permission", "assignment", "iam", "access"},
		"the access that {} gives is gone", "the access that {} give is gone"},
	{[]string{"rule", "rules", "acl", "firewall", "ingress", "egress"},
		"the rule for {} is not in force", "the rules for {} are not in force"},
	{[]string{"route"}, "traffic for {} has no route", "traffic for {} has no route"},
	{[]string{"record"}, "{} does not resolve", "{} do not resolve"},
	{[]string{"certificate"}, "{} is not served", "{} are not served"},
}

func (f *finder) outageOf(s *shift.Shift) outage {
	torn := group.Where(s.Elements, func(e shift.Element) bool { return e.Passes() && e.From.Action.Destroys() && e.To.Action.Creates() })
	first := s.Instances[0]
	if len(torn) == 0 || holdsData(first) || catalog.Of(first.Addr.Type).Class != catalog.Other {
		return outage{}
	}
	out := f.outageOfAttachments(torn)
	said := catalog.Words(first.Addr.Type)
	if catalog.Noun(first.Addr.Type) == "object" { // The type says nothing, so the author's name for it must.
		said = catalog.Words(first.Addr.Name)
	}
	names := words.Each(words.Strong, group.Map(torn, func(e shift.Element) string { return e.Name }), mostNamed)
	for _, entry := range outageWords {
		isAbout := slices.ContainsFunc(entry.words, func(word string) bool {
			isLast := len(said) > 0 && said[len(said)-1] == word // A name such as "_" has no word.
			return isLast || word == "iam" && catalog.Attaches(first.Addr.Type) && slices.Contains(said, word)
		})
		if out.text == nil && isAbout {
			out.text = words.Say("Meanwhile "+words.Pick(len(torn), entry.one, entry.many)+".", names)
		}
	}
	if out.text == nil && (len(s.Paths) > 1 || catalog.Attaches(first.Addr.Type)) {
		out.text = words.Say("Meanwhile whatever relies on {} goes without.", names)
	}
	if out.text != nil {
		out.text = out.text.Then("The steps have no order, so a new one may be refused as a duplicate, " +
			"or be taken away with the old one until the next apply.")
	}
	return out
}

// outageOfAttachments names the objects that are taken off their hosts and put back.
func (f *finder) outageOfAttachments(torn []shift.Element) outage {
	isTorn := map[*snapshot.Instance]bool{}
	for _, e := range torn {
		isTorn[e.From] = true
	}
	made := f.madeBy(torn[0].From.Resource.Block)
	off := group.Where(made, func(a *attach.Attachment) bool { return isTorn[a.Via] && a.Fate == attach.Kept })
	if len(off) == 0 || off[0].Role == catalog.Generic {
		return outage{}
	}
	objects := group.Distinct(off, func(a *attach.Attachment) string { return a.Object.Called(snapshot.Before) })
	hosts := group.Distinct(off, func(a *attach.Attachment) string { return a.Host.Called(snapshot.Before) })
	n, who, where := len(objects), words.Each(words.Strong, objects, mostNamed), words.Each(words.Strong, hosts, mostNamed)
	counted := words.Count(n, objectNoun(off[0]))
	if off[0].Role != catalog.AsTarget {
		return outage{
			headline: "detaches " + counted + " for a while",
			text:     words.Say("Meanwhile {} {} detached from {}.", who, words.IsAre(n), where),
		}
	}
	out := outage{
		headline: "takes " + counted + " out of service for a while",
		text:     words.Say("Meanwhile {} {} no traffic from {}.", who, words.Pick(n, "gets", "get"), where),
	}
	served := map[attach.Identity]bool{}
	for _, a := range made {
		served[a.Host.Identity()] = served[a.Host.Identity()] || !a.Via.Action.Destroys()
	}
	bare := group.Where(off, func(a *attach.Attachment) bool { return !served[a.Host.Identity()] })
	if len(bare) > 0 {
		out.text = out.text.Then("That is {} of {}.", words.Strong("every target"), bare[0].Host.Called(snapshot.Before))
	}
	return out
}
