package findings

import (
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/engine/moved"
	"github.com/keyshift/keyshift/internal/engine/shift"
	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// Misplacement says whether the objects of a shift are under each other's keys. If so the code is right, and a pin would only hide that.
type Misplacement uint8

// The misplacements.
const (
	InPlace        Misplacement = iota // the objects are where they belong, and their values follow a position
	MaybeMisplaced                     // the plan moves them, and cannot tell whether the moves or the values are wrong
	Misplaced                          // by moved blocks, or by an earlier `state mv`
)

// isMovedByBlock leaves out the moves that Terraform makes unasked.
func isMovedByBlock(in *snapshot.Instance) bool {
	return in.Previous != nil && !moved.Move{From: in.Previous.String(), To: in.Address}.IsImplied()
}

// misplacementOf judges a shift. b blames the attribute whose values pass.
func (f *finder) misplacementOf(s *shift.Shift, b blame) Misplacement {
	passing := passingIn(s)
	// Keys such as "https/1" are positions. Siblings with some indexes are halfway from count to for_each, and may have any keys.
	areNumbered := !s.Edit().Cause.UnderNames() && !s.Key(s.Instances[0]).IsIndex()
	if areNumbered || !group.All(passing, func(e shift.Element) bool { return s.Key(e.To).IsName() }) {
		return InPlace
	}
	switch {
	case slices.ContainsFunc(passing, func(e shift.Element) bool { return keepsItsName(e.From) || keepsItsName(e.To) }):
		return InPlace
	case group.All(passing, func(e shift.Element) bool { return bearsItsNextKey(s, e) }):
		return Misplaced
	case !slices.ContainsFunc(s.Instances, isMovedByBlock):
		return InPlace
	case len(s.On(snapshot.Before)) == len(s.On(snapshot.After)) && f.isWrittenDown(b): // An entry that goes may hand its value on.
		return Misplaced
	default:
		return MaybeMisplaced
	}
}

func keepsItsName(in *snapshot.Instance) bool {
	name := identity.ChosenName(in, snapshot.Before)
	return name != "" && name == identity.ChosenName(in, snapshot.After)
}

// isWrittenDown reports whether the sources only hand a blamed value on, with no loop or function that could number anything.
func (f *finder) isWrittenDown(b blame) bool {
	setter, ok := f.trustedSetter(b)
	return ok && !code.Search(hasLoopOrFunction)(setter)
}

// hasLoopOrFunction leaves out the functions that only change a type.
func hasLoopOrFunction(d code.Definition) (has bool) {
	_ = hclsyntax.VisitAll(d.Expr, func(node hclsyntax.Node) hcl.Diagnostics {
		_, isLoop := node.(*hclsyntax.ForExpr)
		call, isCall := node.(*hclsyntax.FunctionCallExpr)
		has = has || isLoop || isCall && call.Name != "toset" && call.Name != "tomap"
		return nil
	})
	return has
}

// bearsItsNextKey reports whether an object has a value that is made from the key to which its values pass, and not from its own.
func bearsItsNextKey(s *shift.Shift, e shift.Element) (bears bool) {
	own, next := s.Key(e.From).Text(), s.Key(e.To).Text()
	if !strings.ContainsFunc(next, unicode.IsLetter) {
		return false
	}
	e.From.Before.Leaves(func(path value.Path, v *value.Value) {
		text := v.Text()
		passes := text == e.To.After.At(path).Text() && text != e.From.After.At(path).Text()
		bringsTheKey := hasWords(text, next) && !hasWords(e.To.Before.At(path).Text(), next)
		isOfOwnKey := s.Key(e.From).IsName() && hasWords(text, own) && !hasWords(next, own)
		bears = bears || passes && bringsTheKey && !isOfOwnKey
	})
	return bears
}

// hasWords reports whether some text has a key in it as whole words. A short key occurs inside many an id by chance.
func hasWords(text, key string) bool {
	spaced := func(s string) string {
		return " " + strings.Join(strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ") + " "
	}
	return strings.Contains(spaced(text), spaced(key))
}

// tellMisplaced rewrites the finding of some shifts if their objects are, or may be, under the wrong keys.
func (f *finder) tellMisplaced(out *Finding, st story) {
	lead := out.Objects.Shift
	out.Misplacement = f.misplacementOf(lead, out.blame)
	first := firstPassing(lead)
	name, here, there := words.Strong(first.Name), words.Code(identity.Short(first.From)), words.Code(identity.Short(first.To))
	switch out.Misplacement {
	case MaybeMisplaced:
		out.Title = lead.Path().Pattern() + " passes between " + words.Plural(2, st.noun) + ", so " + st.sayStricken(lead)
		out.opensWithName = true
		out.Explanation = words.Say("After the {} blocks, {} is at {}, but {} gets its {}. So {} {}. {} "+
			"whether the blocks lead to the wrong keys, or the value follows a position.", words.Code("moved"), name, here, there,
			words.Code(lead.Path().Pattern()), f.snap.Tool(), st.underKeys(lead), words.Strong("This plan cannot tell"))
		out.Remedy = SayIfMovesAreWrong(out).Then("If they are right, pin {} for each key, in a map.", words.Code(lead.Path().Pattern()))
	case Misplaced:
		isByBlocks := slices.ContainsFunc(lead.Instances, isMovedByBlock)
		out.Title, out.opensWithName = "Objects are under each other's keys, so "+st.sayStricken(lead), false
		out.Remedy = words.Say("Your code is right, so do not pin these values. Move the objects in {} with {}, "+
			"by way of a spare key where the right one is taken: {}.", sayDeclarations(out), words.Code("state mv"), sayRightKeys(lead))
		if isByBlocks {
			out.Title = "The moved blocks give objects the wrong keys, so " + st.sayStricken(lead)
			out.Remedy = words.Say("Correct the {} blocks for {}: {}. No other block may lead to those keys.",
				words.Code("moved"), sayDeclarations(out), sayRightKeys(lead))
		}
		out.Explanation = words.Say("{} is at {}, but its values belong to {}.", name, here, there)
		if deeds := st.deeds(lead); len(deeds) > 0 {
			out.Explanation = out.Explanation.Then("{} {}.", f.snap.Tool(), joinClauses(deeds, ", and "))
		}
		if alike := f.sayMovedAlike(out); alike != nil {
			out.Remedy = out.Remedy.Then("{}", alike)
		}
		out.Evidence, out.Refactor, out.blame = nil, nil, blameArrival(firstMoved(lead))
	}
}

// SayIfMovesAreWrong opens the remedy of a finding whose objects may be misplaced.
func SayIfMovesAreWrong(f *Finding) words.Text {
	return words.Say("Check your {} blocks for {} first. If they are wrong, {}.",
		words.Code("moved"), sayDeclarations(f), sayRightKeys(f.Objects.Shift))
}

// firstMoved returns the first object that a block takes to another's key, or nil.
func firstMoved(s *shift.Shift) *snapshot.Instance {
	for _, e := range s.Elements {
		if e.From != nil && e.From != e.To && e.From.Exists(snapshot.After) && isMovedByBlock(e.From) {
			return e.From
		}
	}
	return nil
}

func sayDeclarations(f *Finding) words.Text {
	return words.Each(words.Code, group.Distinct(f.Shifts, func(s *shift.Shift) string { return declarationOf(s.Siblings) }), mostNamed+2)
}

// sayRightKeys goes by keys alone. That holds for a block in any module, and at the end of any chain of blocks.
func sayRightKeys(s *shift.Shift) words.Text {
	const mostListed = 6
	keysOf := func(e shift.Element) [2]string { return [2]string{s.Key(e.From).Typed(), s.Key(e.To).Typed()} }
	return sayWhereEachBelongs(group.Map(passingIn(s), keysOf), mostListed)
}

// sayWhereEachBelongs takes pairs of a wrong place and the right one, and lists so many.
func sayWhereEachBelongs(ends [][2]string, most int) words.Text {
	clauses := group.Map(group.First(ends, most), func(end [2]string) words.Text {
		return words.Say("what ends up at {} belongs at {}", words.Code(end[0]), words.Code(end[1]))
	})
	if more := len(ends) - most; more > 0 {
		clauses = append(clauses, words.Say("and so on for {} more", words.Number(more)))
	}
	return joinClauses(clauses, "; ")
}

// sayMovedAlike names the other resources that get one of the wrong moves too. Where their objects are all alike, no plan shows a fault.
func (f *finder) sayMovedAlike(out *Finding) words.Text {
	wrong := firstMoved(out.Objects.Shift)
	if wrong == nil || out.Objects.Shift.Step >= 0 {
		return nil
	}
	isTold := func(in *snapshot.Instance) bool {
		return slices.ContainsFunc(out.Shifts, func(s *shift.Shift) bool { return s.Instances[0].Resource.Block == in.Resource.Block })
	}
	alike := group.Distinct(group.Where(f.snap.Instances, func(in *snapshot.Instance) bool {
		return in.Previous != nil && in.Previous.Key == wrong.Previous.Key && in.Addr.Key == wrong.Addr.Key && !isTold(in)
	}), blockOf)
	if len(alike) == 0 {
		return nil
	}
	return words.Say("{} {} the same moves, so check {} too.",
		words.Each(words.Code, alike, mostNamed), words.Pick(len(alike), "has", "have"), words.Pick(len(alike), "its blocks", "theirs"))
}
