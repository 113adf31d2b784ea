package verdict

import (
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

const mostNamed = 4

// Sentence says what the route does, the worst first.
func (v *Verdict) Sentence() words.Text {
	text := v.sayDataWanted()
	repeatsTheLoss := func(f *findings.Finding) bool { return len(v.dataWanted) > 0 && f.Kind == findings.Rekeyed }
	for _, f := range group.First(slices.DeleteFunc(slices.Clone(v.findings), repeatsTheLoss), 2) {
		text = text.Then("{}.", f.Title)
	}
	if len(v.destroyed) > 0 && len(v.findings) == 0 {
		text = text.Then("It destroys or rebuilds {} that should stay: {}.", counted(v.destroyed), namedInFull(v.destroyed))
	}
	if n := len(v.renamed); n > 0 {
		first := v.renamed[0]
		text = text.Then("{} another name: {} becomes {}.", words.Count(n, "object")+words.Pick(n, " gets", " get"),
			words.Strong(identity.Called(first.object, snapshot.Before)), words.Strong(first.to))
	}
	for _, isDoubtful := range []bool{false, true} {
		if some := group.Where(v.disturbed, func(in *snapshot.Instance) bool { return v.doubtful[in] == isDoubtful }); len(some) > 0 {
			text = text.Then("{} {} rebuilt: {}.", words.Capital(counted(some)), v.isOrMayBe(some), namedInFull(some))
		}
	}
	if text == nil {
		text = v.sayHarmless()
	}
	if n := v.elsewhere; n > 0 {
		text = text.Then("{} about other resources {}.", words.Capital(words.Few(n, "finding")), words.Pick(n, "remains", "remain"))
	}
	return text
}

func (v *Verdict) isOrMayBe(objects []*snapshot.Instance) string {
	if slices.ContainsFunc(objects, func(in *snapshot.Instance) bool { return v.doubtful[in] }) {
		return "may be"
	}
	return words.Pick(len(objects), "is", "are")
}

func (v *Verdict) sayDataWanted() words.Text {
	lost := v.dataWanted
	if len(lost) == 0 {
		return nil
	}
	return words.Say("{} that should stay {} destroyed with {} data: {}.",
		words.Capital(counted(lost)), v.isOrMayBe(lost), words.Pick(len(lost), "its", "their"), namedInFull(lost))
}

// sayHarmless accounts for all that a harmless route destroys.
func (v *Verdict) sayHarmless() words.Text {
	elsewhere := v.destroyedElsewhere()
	others := len(elsewhere)
	var text words.Text
	switch {
	case len(v.dropped) > 0 && len(v.asPlanned) == 0 && others == 0:
		text = words.Say("Only what you took out is destroyed: {}.", named(v.dropped))
	case len(v.dropped) > 0:
		text = words.Say("What you took out is destroyed: {}.", named(v.dropped))
	}
	if len(v.asPlanned) > 0 {
		text = text.Then("{} {} destroyed or rebuilt, as in your plan: {}.",
			words.Capital(counted(v.asPlanned)), v.isOrMayBe(v.asPlanned), namedInFull(v.asPlanned))
	}
	switch {
	case others > 0:
		text = text.Then("{} {} still destroyed by the rest of your plan: {}.",
			words.Count(others, "other object"), words.Pick(others, "is", "are"), namedInFull(elsewhere))
	case text == nil:
		return words.Say("Nothing is destroyed, and no data is lost.")
	}
	if len(v.DataLost) == 0 {
		return text.Then("No data is lost.")
	}
	return text.Then("The data in {} is lost.", named(v.DataLost))
}

func counted(objects []*snapshot.Instance) string {
	return words.Count(len(objects), findings.NounOf(objects))
}

// namedInFull is named for a sentence that also counts the objects. It accounts for the attachments, so that the two agree.
func namedInFull(objects []*snapshot.Instance) words.Text {
	attachments := group.Where(objects, isAttachment)
	if len(attachments) == 0 || len(attachments) == len(objects) {
		return named(objects)
	}
	return words.Say("{}, with {}", named(objects), counted(attachments))
}

func isAttachment(in *snapshot.Instance) bool { return catalog.Attaches(in.Addr.Type) }

// named lists some objects, and attachments only if there is nothing else.
func named(objects []*snapshot.Instance) words.Text {
	if things := group.Where(objects, func(in *snapshot.Instance) bool { return !isAttachment(in) }); len(things) > 0 {
		objects = things
	}
	names := make([]string, len(objects))
	for i, in := range group.First(objects, mostNamed+1) { // The rest is only counted.
		names[i] = identity.Called(in, snapshot.Before)
		if slices.Contains(names[:i], names[i]) {
			names[i] = identity.Short(in)
		}
	}
	return words.Each(words.Strong, names, mostNamed)
}
