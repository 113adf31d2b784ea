package findings

import (
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/engine/shift"
	"github.com/keyshift/keyshift/internal/model/value"
)

// longestValue is how many characters of a value the evidence quotes.
const longestValue = 60

func (f *finder) shiftEvidence(all []*shift.Shift, lead *shift.Shift, out *Finding) []words.Text {
	evidence := append([]words.Text{sayPassing(lead)}, f.sayDataSource(lead.Siblings, lead.Path())...)
	if key := lead.Key(firstPassing(lead).From); key.IsName() && !lead.Edit().Cause.UnderNames() {
		text := words.Say("Keys such as {} are positions written as text, so they shift as indexes do.", words.Code(key.Text()))
		evidence = append(evidence, text)
	}
	elsewhere := group.Where(all, func(s *shift.Shift) bool {
		return s.Instances[0].Resource.Block == lead.Instances[0].Resource.Block && s.Address() != lead.Address()
	})
	if addresses := group.Distinct(elsewhere, (*shift.Shift).Address); len(addresses) > 0 {
		evidence = append(evidence, words.Say("Values slide in {} too.", words.Each(words.Code, addresses, mostNamed)))
	}
	if out.harm == data && !slices.ContainsFunc(out.Instances, losesData) {
		evidence = append(evidence, words.Say("No data is destroyed, yet it is at stake: it ends up under the wrong name."))
	}
	return append(evidence, sayStillTaken(all)...)
}

// sayPassing gives the first element that passes as an example.
func sayPassing(s *shift.Shift) words.Text {
	e := firstPassing(s)
	from, to := words.Code(identity.Short(e.From)), words.Code(identity.Short(e.To))
	if len(s.Paths) > 1 {
		attributes := words.Each(words.Code, group.Map(s.Paths, value.Path.String), mostNamed+1)
		return words.Say("No one attribute tells them apart, so they are followed by {} together: {} passes from {} to {}.",
			attributes, e.Name, from, to)
	}
	was, becomes := e.From.Before.At(s.Path()).Text(), e.To.After.At(s.Path()).Text()
	passes := words.Say("{} {} passes from {} to {}", words.Code(s.Path().String()), words.Clip(was, longestValue), from, to)
	if was != becomes {
		passes = words.Say("{}, as {}", passes, words.Clip(becomes, longestValue))
	}
	return words.Say("{}.", passes)
}

// sayStillTaken warns of the first name or address that must be unique, and may still be taken when its new holder asks for it.
func sayStillTaken(all []*shift.Shift) []words.Text {
	for _, s := range all {
		i := slices.IndexFunc(s.Elements, func(e shift.Element) bool { return e.Passes() && e.To.Action.Creates() })
		if i < 0 || len(s.Paths) > 1 {
			continue
		}
		e := s.Elements[i]
		for _, path := range slices.Concat(s.Paths, s.Others) {
			if v := e.To.After.At(path); identity.MayClash(e.To, path, v) && v.Text() == e.From.Before.At(path).Text() {
				taker, holder := words.Code(identity.Short(e.To)), words.Code(identity.Short(e.From))
				return []words.Text{words.Say("{} The new {} takes {} {}, which {} may still hold.",
					words.Strong("The apply may fail."), taker, words.Code(path.String()), words.Clip(v.Text(), longestValue), holder)}
			}
		}
	}
	return nil
}
