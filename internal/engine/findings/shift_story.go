package findings

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/engine/shift"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// story is what becomes of the elements that the author meant to keep.
type story struct {
	noun               string
	data               bool            // the objects hold data
	content            catalog.Content // of the objects that are built again
	destroyed, rebuilt []string        // their object goes for good, or is made anew elsewhere
	forgotten          []string        // their object leaves the state, and is made anew elsewhere
	renamed            [][2]string     // the old and the new name of an object that stays
	bereft             []string        // their data is destroyed, be it on another resource
	outage             outage
	fresh              []string // they get a new object while their old one lives on
}

var contentWords = map[catalog.Content]string{
	catalog.Empty:        "empty",
	catalog.FromImage:    "from the image",
	catalog.FromSnapshot: "from the snapshot",
	catalog.FromCopy:     "from the source",
}

func storyOf(s *shift.Shift) story {
	st := story{noun: catalog.Noun(s.Instances[0].Addr.Type), data: holdsData(s.Instances[0])}
	becomes := map[*snapshot.Instance]string{}
	for _, e := range s.Elements {
		becomes[e.To] = e.Name
	}
	for _, e := range s.Elements {
		if e.From == nil || e.From == e.To {
			continue
		}
		if e.Passes() && e.To.Action.Creates() {
			st.content = max(st.content, catalog.ContentOf(e.To.After))
		}
		switch {
		case e.From.Stays():
			st.renamed = append(st.renamed, [2]string{e.Name, becomes[e.From]})
			if e.To != nil && e.To.Action.Creates() {
				st.fresh = append(st.fresh, e.Name)
			}
		case e.To == nil:
		case e.From.Action.Forgets():
			st.forgotten = append(st.forgotten, e.Name)
		case !e.From.Action.Destroys():
		case e.To.Action.Creates():
			st.rebuilt = append(st.rebuilt, e.Name)
		default:
			st.destroyed = append(st.destroyed, e.Name)
		}
	}
	return st
}

func (st story) title(s *shift.Shift, e shift.Edit) string {
	switch e.Cause {
	case shift.PlacesSlide:
		return fmt.Sprintf("The %s follow list position, so %s", words.Plural(2, PlaceNoun(s.Path().Last())), st.sayStricken(s))
	case shift.ValuesTraded:
		title := fmt.Sprintf("%s passes between %s", s.Path().Pattern(), words.Plural(2, st.noun))
		if rebuilds(s) {
			title += ", which rebuilds " + words.Pick(len(passingIn(s)), "one", "them")
		}
		return title
	case shift.KeyComesOrGoes:
		if slices.ContainsFunc(s.Stricken(), isDestroyed) {
			return fmt.Sprintf("%s follows list position, so %s", s.Path().Pattern(), st.sayStricken(s))
		}
		return fmt.Sprintf("%s follows list position, and passes between %s", s.Path().Pattern(), words.Plural(2, st.noun))
	case shift.NumbersSlide:
		title := fmt.Sprintf("The %s of %s slide by %s", words.Plural(2, valueNoun(s)), words.Count(len(s.Instances), st.noun),
			words.Small(max(e.Step, -e.Step)))
		if len(st.rebuilt) > 0 {
			title += ", which rebuilds them"
		}
		return title
	}
	doing := sayDoing(e)
	const longestName = 30
	isWordy := len(s.Paths) > 1 || len(firstPassing(s).Name) > longestName
	switch {
	case len(st.bereft) > 0 && !st.data:
		return fmt.Sprintf("%s destroys the data of %s", doing, words.List(st.bereft, 1))
	case st.outage.headline != "":
		return doing + " " + st.outage.headline
	case isWordy && !st.data && len(st.rebuilt) > 0:
		return fmt.Sprintf("%s rebuilds %s", doing, words.Count(len(st.rebuilt), "other "+st.noun))
	case len(st.forgotten) > 0 && len(st.destroyed)+len(st.rebuilt) == 0:
		return fmt.Sprintf("%s drops %s from the state", doing, words.List(st.forgotten, 1))
	case len(s.Paths) > 1 && !st.data:
		return fmt.Sprintf("%s rewrites %s", doing, words.Count(len(st.renamed), st.noun))
	case len(st.destroyed) > 0:
		return fmt.Sprintf("%s destroys %s", doing, st.whose(words.Say("{}", words.List(st.destroyed, 1)), len(st.destroyed)))
	case len(st.rebuilt) > 0 && st.data:
		return fmt.Sprintf("%s destroys the data of %s", doing, words.List(st.rebuilt, 1))
	case len(st.rebuilt) > 0:
		return fmt.Sprintf("%s rebuilds %s", doing, words.List(st.rebuilt, 1))
	default:
		return fmt.Sprintf("%s puts the wrong %s on %s", doing, valueNoun(s), words.Count(len(st.renamed), st.noun))
	}
}

// threat is the title without the edit, as Finding.Threat has it.
func (st story) threat(s *shift.Shift) string {
	rebuilt := len(group.Where(s.Stricken(), isDestroyed))
	switch {
	case len(st.bereft) > 0 && !st.data:
		return "destroy the data of " + words.List(st.bereft, 1)
	case len(st.destroyed) > 0:
		return "destroy " + st.whose(words.Say("{}", words.List(st.destroyed, 1)), len(st.destroyed)).String()
	case rebuilt > 0 && st.data:
		return "destroy the data in " + words.Count(rebuilt, "other "+st.noun)
	case len(st.rebuilt) > 0:
		return "rebuild " + words.Count(len(st.rebuilt), "other "+st.noun)
	case rebuilt > 0:
		return "destroy " + words.Count(rebuilt, st.noun) + " that should stay"
	case len(st.forgotten) > 0:
		return "drop " + words.Count(len(st.forgotten), "other "+st.noun) + " from the state"
	default:
		return fmt.Sprintf("put the wrong %s on %s", valueNoun(s), words.Count(len(s.Stricken()), st.noun))
	}
}

// sayDoing names an edit, to open a title.
func sayDoing(e shift.Edit) string {
	switch removes, inserts, reorders := len(e.Removed) > 0, len(e.Inserted) > 0, len(e.Moved) > 0; {
	case len(e.Renamed)+len(e.Missing) > 0 || removes && inserts || reorders && (removes || inserts):
		return "Editing the list"
	case removes:
		return "Removing " + words.List(e.Removed, 1)
	case inserts:
		return "Inserting " + words.List(e.Inserted, 1)
	default:
		return "Reordering the list"
	}
}

func isDestroyed(in *snapshot.Instance) bool { return in.Action.Destroys() }

// sayStricken says, as a clause, what happens to the siblings that should stay as they are.
func (st story) sayStricken(s *shift.Shift) string {
	hit := s.Stricken()
	destroyed := len(group.Where(hit, isDestroyed))
	counted := words.Count(destroyed, st.noun) + words.Pick(destroyed, " is", " are")
	switch {
	case destroyed == 0:
		return words.Count(len(hit), st.noun) + words.Pick(len(hit), " changes", " change")
	case st.data || len(st.bereft) > 0:
		return counted + " destroyed with " + words.Pick(destroyed, "its", "their") + " data"
	default:
		return counted + " rebuilt"
	}
}

// valueNoun returns what to call one of the values that pass. The name of a list, such as "records", will not do.
func valueNoun(s *shift.Shift) string {
	name := s.Path().Last()
	switch {
	case s.Rank.IsName():
		return "name"
	case len(s.Paths) > 1:
		return "set of values"
	case words.Plural(2, name) == name || name == catalog.Noun(s.Instances[0].Addr.Type):
		return "value"
	default:
		return name
	}
}

func (st story) whose(names words.Text, n int) words.Text {
	if st.data {
		return words.Say("the {} that {} {}", words.Plural(n, st.noun), words.Pick(n, "holds", "hold"), names)
	}
	return words.Say("the {} for {}", words.Plural(n, st.noun), names)
}

// tell sets the edit that was meant against what will happen.
func (st story) tell(tool string, s *shift.Shift, e shift.Edit) words.Text {
	text := tellEdit(e)
	if dropped := s.Dropped(); len(dropped) == 1 && len(e.Inserted)+len(e.Moved) == 0 && !s.Rank.IsName() && s.Rank != identity.OwnAddress {
		text = words.Say("You removed {}, which was at {}.", strongNames(e.Removed), words.Code(identity.Short(dropped[0])))
	}
	switch {
	case e.Cause == shift.PlacesSlide:
		return words.Say("{} takes {} from a list by position, and that list now has {}. So {} {}.",
			words.Code(declarationOf(s.Siblings)), words.Code(s.Path().Pattern()), sayPlaces(s), tool, st.underKeys(s))
	case e.Cause == shift.ValuesTraded:
		return words.Say("The keys of {} stay, but the values of {} change places, "+
			"as they do when computed from a position in a list that is reordered. {} {}.",
			words.Code(s.Address()), words.Code(s.Path().Pattern()), tool, st.underKeys(s))
	case e.Cause == shift.KeyComesOrGoes:
		doing, in := "Removing", s.ChangedKey()
		if in.Exists(snapshot.After) {
			doing = "Adding"
		}
		return words.Say("The keys of {} are names, but {} follows a position. {} {} passes the values on, so {} {}.",
			words.Code(s.Address()), words.Code(s.Path().Pattern()), doing, words.Strong(s.Key(in).Text()), tool, st.underKeys(s))
	case e.Cause == shift.NumbersSlide && len(st.renamed) > 0:
		return words.Say("No object moves, but each takes the number of another: {} becomes {}, and so on. "+
			"Whatever finds them by {} will find a different {}.",
			words.Strong(st.renamed[0][0]), words.Strong(st.renamed[0][1]), valueNoun(s), st.noun)
	}
	if deeds := st.deeds(s); len(deeds) > 0 {
		text = text.Then("{} {}.", tool, joinClauses(deeds, ", and "))
	}
	if len(st.renamed) > 0 && st.data {
		was, becomes := words.Strong(st.renamed[0][0]), words.Strong(st.renamed[0][1])
		if valueNoun(s) == "name" {
			text = text.Then("The data of {} stays, under the name {}.", was, becomes)
		} else {
			text = text.Then("The data of {} stays, and passes for that of {}.", was, becomes)
		}
	}
	if len(st.bereft) > 0 && !st.data {
		text = text.Then("The data of {} is lost.", strongNames(st.bereft))
	}
	if st.outage.text != nil {
		text = text.Then("{}", st.outage.text)
	}
	if n := len(st.fresh); n > 0 && (st.data || len(s.Paths) == 1) {
		fresh := "new"
		if st.data && st.content == catalog.Empty {
			fresh = "new, empty"
		}
		text = text.Then("{} {} a {} {}.", strongNames(st.fresh), words.Pick(n, "gets", "each get"), fresh, st.noun)
	}
	return text
}

// deeds returns what Terraform does to the elements that should stay, as clauses without a subject.
func (st story) deeds(s *shift.Shift) []words.Text {
	var deeds []words.Text
	if n := len(st.destroyed); n > 0 {
		deeds = append(deeds, words.Say("destroys {}", st.whose(strongNames(st.destroyed), n)))
	}
	if n := len(st.rebuilt); n > 0 {
		again := "again"
		if st.data {
			again += ", " + contentWords[st.content] + ","
		}
		deeds = append(deeds, words.Say("destroys {} and builds {} {} in {}",
			st.whose(strongNames(st.rebuilt), n), words.Pick(n, "it", "them"), again, words.Another(n, "slot")))
	}
	if n := len(st.forgotten); n > 0 {
		forgotten := st.whose(strongNames(st.forgotten), n)
		deeds = append(deeds, words.Say("forgets {}, which {} on unmanaged", forgotten, words.Pick(n, "lives", "live")))
	}
	if n := len(st.renamed); n > 0 {
		what := words.Few(n, st.noun)
		if len(deeds) > 0 {
			what = words.Few(n, "other")
		}
		if valueNoun(s) == "name" {
			deeds = append(deeds, words.Say("renames {}", what))
		} else {
			deeds = append(deeds, words.Say("gives {} another {}", what, valueNoun(s)))
		}
	}
	return deeds
}

func strongNames(names []string) words.Text { return words.Each(words.Strong, names, mostNamed) }

// joinClauses takes at least one clause.
func joinClauses(clauses []words.Text, separator string) words.Text {
	text := clauses[0]
	for _, clause := range clauses[1:] {
		text = words.Say("{}{}{}", text, separator, clause)
	}
	return text
}

// sayPlaces sets the new list of places against the old one.
func sayPlaces(s *shift.Shift) words.Text {
	list := func(side snapshot.Side) words.Text {
		places := group.Map(s.On(side), func(in *snapshot.Instance) string {
			v := in.Values(side).At(s.Path())
			return cmp.Or(v.Text(), v.Index(0).Text())
		})
		return words.Each(words.Strong, places, mostNamed)
	}
	return words.Say("{} where it had {}", list(snapshot.After), list(snapshot.Before))
}

// underKeys says what happens to the siblings whose values change though their keys stay.
func (st story) underKeys(s *shift.Shift) words.Text {
	var keys []string
	verb := "changes"
	for _, in := range s.Instances {
		if in.Exists(snapshot.Before) && in.Exists(snapshot.After) && !value.Equal(in.Before.At(s.Path()), in.After.At(s.Path())) {
			name := s.Key(in).Text()
			if s.Key(in).IsIndex() {
				name = identity.Called(in, snapshot.Before)
			}
			keys = append(keys, name)
			if in.Action.Destroys() {
				verb = "destroys and rebuilds"
			}
		}
	}
	return words.Say("{} {}", verb, words.Each(words.Strong, keys, mostNamed))
}

// tellEdit says what the author did to the list.
func tellEdit(e shift.Edit) words.Text {
	var clauses []words.Text
	if len(e.Removed) > 0 {
		clauses = append(clauses, words.Say("removed {}", strongNames(e.Removed)))
	}
	if len(e.Inserted) > 0 {
		clauses = append(clauses, words.Say("inserted {}", strongNames(e.Inserted)))
	}
	if len(e.Renamed) > 0 {
		names := func(side snapshot.Side) words.Text {
			return strongNames(group.Map(e.Renamed, func(r [2]string) string { return r[side] }))
		}
		clauses = append(clauses, words.Say("put {} in the place of {}", names(snapshot.After), names(snapshot.Before)))
	}
	switch {
	case e.Step != 0:
		return words.Say("The numbers slide by {}.", words.Small(max(e.Step, -e.Step)))
	case len(e.Missing) > 0:
		return words.Say("{} {} no longer among the known values, and some are unknown until apply. {}",
			strongNames(e.Missing), words.IsAre(len(e.Missing)), words.Strong("This plan cannot tell what you removed."))
	case len(clauses) == 0:
		return words.Say("You changed only the order of the list.")
	case len(e.Moved) > 0:
		clauses = append(clauses, words.Say("changed the order"))
	}
	// The clauses hold lists of their own, so the last is set off by a comma.
	if last := len(clauses) - 1; last > 0 {
		clauses[last] = words.Say("and {}", clauses[last])
	}
	return words.Say("You {}.", joinClauses(clauses, ", "))
}
