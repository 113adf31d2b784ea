package findings

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/config"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// sayArgument says in the user's own terms how an argument leads to a finding.
func (f *finder) sayArgument(b blame, d code.Definition, use positionUse) words.Text {
	whole := f.quote(d.Expr)
	if use.expr != nil && d.Expr.Range().End.Line > d.Expr.Range().Start.Line {
		whole = f.quote(use.expr)
	}
	var text words.Text
	switch isPick := b.picks != nil; {
	case isPick && use.kind == cycles && b.picks.among != nil && readsResource(d, use.operand, b.picks.among):
		return f.sayWrap(b, whole)
	case isPick && use.kind == wraps:
		change := sayRuleChange(b, func(r links.Rule) int { return r.Modulus })
		return words.Say("{} wraps at {}{}.", whole, f.quote(use.operand), change)
	case isPick && use.kind == divides:
		change := sayRuleChange(b, func(r links.Rule) int { return r.Divisor })
		return words.Say("{} divides the position by {}{}.", whole, f.quote(use.operand), change)
	case isPick && (use.kind == reads || use.kind == cycles):
		text = words.Say("{} takes the {} from {} by position", whole, b.picks.noun, f.quote(use.operand))
	case use.kind == reads || use.kind == cycles:
		text = words.Say("{} reads {} by position", whole, f.quote(use.operand))
	case use.kind == searches:
		return words.Say("{} depends on the key's position in {}.", whole, f.quote(use.operand))
	case use.kind == numbers:
		return words.Say("{} numbers the entries of {} by position.", words.Code(d.Name), f.quote(use.operand))
	case use.expr != nil:
		text = words.Say("{} is computed from {}", whole, words.Each(words.Code, inputsOf(d), mostNamed))
	case isPick:
		text = words.Say("{} picks the {}", whole, b.picks.noun)
	default:
		return words.Say("{} sets {}.", whole, words.Code(d.Name))
	}
	switch before, after := b.sizes(d); {
	case use.isCounted && before != after && before > 0:
		return words.Say("{}, and {} goes from {} to {}.", text, words.Code("count"), words.Number(before), words.Number(after))
	case b.picks != nil:
		return words.Say("{}, and gives another {} in this plan.", text, b.picks.noun)
	case b.siblings != nil:
		return words.Say("{}, and gives other values in this plan.", text)
	default:
		return words.Say("{}.", text)
	}
}

// inputsOf spells count.index, and the variables and locals that a definition reads.
func inputsOf(d code.Definition) []string {
	inputs := []string{"count.index"}
	for _, ref := range code.ReferencesOf(d.Expr).References {
		if spelled := ref.Input(); spelled != "" {
			inputs = append(inputs, spelled)
		}
	}
	return group.Unique(inputs)
}

func (f *finder) sayWrap(b blame, whole words.Span) words.Text {
	text := words.Say("{} wraps at the number of {}", whole, words.Plural(2, b.picks.noun))
	if before, after := countSides(b.picks.among.Instances); before != after && before > 0 {
		return words.Say("{}, which goes from {} to {}.", text, words.Strong(words.Number(before)), words.Strong(words.Number(after)))
	}
	return words.Say("{}.", text)
}

// readsResource reports whether a part of a definition leads to one resource, and to no other.
func readsResource(d code.Definition, part hclsyntax.Expression, r *snapshot.Resource) bool {
	d.Attribute = &hclsyntax.Attribute{Expr: part}
	var names []string
	for _, read := range (code.Seen{}).Trace(d) {
		for _, ref := range code.ReferencesOf(read.Expr).References {
			if ref.Kind == config.Resource {
				names = append(names, addr.Join(read.Module.Path().Call(), ref.Name))
			}
		}
	}
	return slices.Equal(group.Unique(names), []string{r.Block.Address})
}

// sayRuleChange gives the two values of the number in a rule, if the links show both.
func sayRuleChange(b blame, number func(links.Rule) int) words.Text {
	before, after := b.picks.rules[snapshot.Before], b.picks.rules[snapshot.After]
	if before.Form != after.Form || number(before) == 0 || number(before) == number(after) {
		return nil
	}
	return words.Say(", which goes from {} to {}", words.Strong(words.Number(number(before))), words.Strong(words.Number(number(after))))
}

// sizes returns how many instances the block around a definition has on each side, or zeros if the blame does not say.
func (b blame) sizes(d code.Definition) (before, after int) {
	switch {
	case b.isRepeatedBy(d):
		return countSides(b.siblings.Instances)
	case d.Block != nil && d.Block.Type == "resource":
		return countSides(b.in.Resource.Instances)
	default:
		return 0, 0
	}
}

func countSides(instances []*snapshot.Instance) (before, after int) {
	on := func(side snapshot.Side) int {
		return len(group.Where(instances, func(in *snapshot.Instance) bool { return in.Deposed == "" && in.Exists(side) }))
	}
	return on(snapshot.Before), on(snapshot.After)
}

// sayRepetition says what a count or for_each does to the addresses.
func (f *finder) sayRepetition(b blame, d code.Definition) words.Text {
	written := words.Code(d.Name + " = " + f.quote(d.Expr).Text)
	before, after := b.sizes(d)
	switch {
	case b.from != nil:
		return words.Say("{} gives the new addresses, and no {} block leads there.", written, words.Code("moved"))
	case d.Name == "count" && before != after:
		return words.Say("{} goes from {} to {}.", written, words.Number(before), words.Number(after))
	case d.Name == "for_each" && b.siblings != nil:
		return words.Say("{} no longer has the old keys.", written)
	default:
		return nil
	}
}
