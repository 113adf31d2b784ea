// Package keys works out the for_each key of each element from a template, and
// suggests templates. An existing object gets the key that its values before
// the plan yield, and a desired one the key that its values after it yield.
package keys

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/refactor/family"
)

// Present is the template that keeps today's keys, as text.
const Present = "{@key}"

const mostNamed = 3

// Keys is what a template yields for a family. With Problems, some keys are missing or clash.
type Keys struct {
	Template string
	Problems []words.Text
	// Assigned is an attribute in the key that the cloud chooses, or "".
	Assigned string
	// MayBeAssigned is set if the key has an attribute that the cloud chooses unless the author does.
	MayBeAssigned bool
	// Positional is set if the keys count along with the instances, as "node-1" and "0-small" do.
	Positional bool

	texts       [2][]string        // by side, then by the position of the subject's element; empty where there is none
	confidences []links.Confidence // by that position
}

// Of returns the key of any element of the family on one side, or "".
func (k *Keys) Of(e *family.Element, side snapshot.Side) string {
	if lead := e.Lead[side]; lead != nil {
		return k.texts[side][lead.Position]
	}
	return ""
}

// ConfidenceOf returns that of the weakest link through which an element of the subject gets its keys.
func (k *Keys) ConfidenceOf(e *family.Element) links.Confidence { return k.confidences[e.Position] }

// Confidence returns that of the weakest link through which any key is reached.
func (k *Keys) Confidence() links.Confidence { return slices.Min(k.confidences) }

// Apply works out the keys that a user's template gives.
func Apply(f *family.Family, template string) *Keys {
	r := newReader(f)
	k := r.apply(template)
	if len(k.Problems) > 0 {
		if meant := r.respell(template); meant != template {
			k.Problems[0] = k.Problems[0].Then("Did you mean {}?", words.Code(meant))
		}
	}
	return k
}

// respell puts the closest known placeholder in the place of each that no element has a value for.
func (r *reader) respell(template string) string {
	pieces, _ := Parse(template) // One that cannot be parsed has no pieces.
	known := sync.OnceValue(func() []string {
		return group.Map(Placeholders(r.Family), func(p Placeholder) string { return p.Text })
	})
	for _, p := range pieces {
		if !p.IsLiteral && r.column(p).isMissing() {
			template = strings.Replace(template, p.Text, cmp.Or(family.Closest(p.Text, known()), p.Text), 1)
		}
	}
	return template
}

// failure is a placeholder that cannot be read for an element.
type failure struct {
	placeholder string
	flaw        flaw
	address     string
}

func (r *reader) apply(template string) *Keys {
	elements := r.Subject.Elements
	k := &Keys{Template: template, confidences: slices.Repeat([]links.Confidence{links.Matched}, len(elements))}
	pieces, problem := Parse(template)
	if problem != nil {
		k.Problems = []words.Text{problem}
	}
	columns := make([]*column, len(pieces))
	for i, p := range pieces {
		if !p.IsLiteral {
			columns[i] = r.column(p)
			k.Assigned = cmp.Or(k.Assigned, columns[i].assigned)
			k.MayBeAssigned = k.MayBeAssigned || columns[i].mayBeAssigned
		}
	}
	var failures []failure
	for _, side := range snapshot.Sides {
		k.texts[side] = make([]string, len(elements))
		for i, e := range elements {
			if !e.Exists(side) {
				continue
			}
			key, failedSoFar := "", len(failures)
			for n, p := range pieces {
				if p.IsLiteral {
					key += p.Text
					continue
				}
				read := columns[n].readings[side][i]
				if read.flaw != sound {
					failures = append(failures, failure{p.Text, read.flaw, e.Address})
				}
				key += read.text
				k.confidences[i] = min(k.confidences[i], read.confidence)
			}
			if len(failures) == failedSoFar {
				k.texts[side][i] = cty.NormalizeString(key) // as Terraform does
			}
		}
	}
	k.Problems = slices.Concat(k.Problems, sayFailures(failures), k.collisions(r.Subject))
	k.Positional = k.isPositional(r.Subject)
	return k
}

func sayFailures(all []failure) []words.Text {
	alike := group.By(all, func(f failure) failure { return failure{placeholder: f.placeholder, flaw: f.flaw} })
	return group.Map(alike, func(same []failure) words.Text {
		addresses := group.Distinct(same, func(f failure) string { return f.address })
		return words.Say("{} {}, for {}.", words.Code(same[0].placeholder), flawWords[same[0].flaw],
			words.Each(words.Code, addresses, mostNamed))
	})
}

// collisions finds the keys that several elements of one module instance get.
func (k *Keys) collisions(subject *family.Member) []words.Text {
	var out []words.Text
	told := map[[2]string]bool{}
	holders := map[string]int{}
	for _, side := range snapshot.Sides {
		for _, scope := range subject.ByScope() {
			clear(holders)
			for _, e := range scope {
				holders[k.Of(e, side)]++
			}
			for _, e := range scope {
				key := k.Of(e, side)
				if key == "" || holders[key] == 1 || told[[2]string{e.Scope, key}] {
					continue
				}
				told[[2]string{e.Scope, key}] = true
				if len(out) < mostNamed {
					out = append(out, sayCollision(key, group.Where(scope, func(o *family.Element) bool { return k.Of(o, side) == key })))
				}
			}
		}
	}
	if more := len(told) - len(out); more > 0 {
		out = append(out, words.Say("{} too.", words.Count(more, "more key")+words.Pick(more, " collides", " collide")))
	}
	return out
}

func sayCollision(key string, holders []*family.Element) words.Text {
	addresses := group.Map(holders, func(e *family.Element) string { return e.Address })
	return words.Say("{} get the same key, {}. A map would silently keep only one of them.",
		words.Each(words.Code, addresses, mostNamed+2), words.Code(strconv.Quote(key)))
}

// Warnings says what is weak about keys that work.
func (k *Keys) Warnings() []words.Text {
	var out []words.Text
	if k.Assigned != "" {
		out = append(out, words.Say(
			"{} seems to be assigned by the cloud. A new instance has no such value when it is planned, and a rebuilt one gets another.",
			words.Code(k.Assigned)))
	}
	if k.Positional {
		out = append(out, words.Say(
			"These keys still embed a position. "+
				"They are safe once they are written down in a map, and not if you go on computing them from a list."))
	}
	return out
}
