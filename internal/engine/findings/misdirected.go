package findings

import (
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// handedOn returns each existing object that gives up its name, beside the one other instance of its type that gets that name.
// A name that several objects have says nothing.
func (f *finder) handedOn() []Row {
	type named struct{ typ, name string }
	var bearers [2]map[named][]*snapshot.Instance
	for _, side := range snapshot.Sides {
		bearers[side] = map[named][]*snapshot.Instance{}
		for _, in := range f.snap.Instances {
			if name := identity.ChosenName(in, side); name != "" && in.Managed() && in.IsCurrent() {
				bearers[side][named{in.Addr.Type, name}] = append(bearers[side][named{in.Addr.Type, name}], in)
			}
		}
	}
	var rows []Row
	for _, in := range f.snap.Instances {
		name := named{in.Addr.Type, identity.ChosenName(in, snapshot.Before)}
		old, next := bearers[snapshot.Before][name], bearers[snapshot.After][name]
		if len(old) == 1 && len(next) == 1 && old[0] == in && next[0] != in && !f.accountedFor(in) {
			rows = append(rows, Row{in, next[0]})
		}
	}
	return rows
}

// misdirected reports the objects that a moved block takes to another resource than the one with their name,
// and those that are forgotten and then made again.
func (f *finder) misdirected() {
	isForgotten := func(in *snapshot.Instance) bool { return in.Action == snapshot.Forget }
	mayMislead := func(in *snapshot.Instance) bool {
		return isForgotten(in) || in.Action != snapshot.NoOp && isMovedByBlock(in)
	}
	if !slices.ContainsFunc(f.snap.Instances, mayMislead) {
		return
	}
	var astray, doubled []Row
	for _, row := range f.handedOn() {
		old, next := row[snapshot.Before], row[snapshot.After]
		switch {
		case isForgotten(old) && next.Action == snapshot.Create:
			doubled = append(doubled, row)
		case old.Resource != next.Resource && (isMovedByBlock(old) && old.Exists(snapshot.After) || isMovedByBlock(next)):
			astray = append(astray, row)
		}
	}
	if len(astray) > 0 {
		f.add(f.describeAstray(astray))
	}
	if len(doubled) > 0 {
		f.noteDoubled(doubled)
	}
}

func oldsIn(rows []Row) []*snapshot.Instance {
	return group.Map(rows, func(row Row) *snapshot.Instance { return row[snapshot.Before] })
}

func (f *finder) describeAstray(rows []Row) *Finding {
	olds := oldsIn(rows)
	out := &Finding{Kind: Shift, Severity: severity.Warning, Misplacement: Misplaced, Objects: Objects{Rows: rows}}
	var hit []*snapshot.Instance
	var ends [][2]string
	for _, row := range rows {
		old, next := row[snapshot.Before], row[snapshot.After]
		out.Pairs = append(out.Pairs, Pair{Object: old.Address, From: old.Address, To: next.Address})
		hit, ends = append(hit, old, next), append(ends, endsOf(old, next))
	}
	f.claim(out, group.Unique(hit))

	destroyed := group.Where(olds, isDestroyed)
	fate := words.Count(len(olds), NounOf(olds)) + words.Pick(len(olds), " gets another's name", " get each other's names")
	if n := len(destroyed); n > 0 {
		fate = words.Count(n, NounOf(destroyed)) + " " + words.IsAre(n) + " destroyed"
		out.Severity, out.harm = severity.Danger, downtime
	}
	out.Title = "The moved blocks lead to the wrong addresses, so " + fate
	out.Explanation = words.Say("{} ends up at {}, but it is {} that has that name.",
		words.Strong(calledToday(olds[0])), words.Code(olds[0].Address), words.Code(rows[0][snapshot.After].Address))
	if slices.ContainsFunc(olds, HoldsData) {
		out.Severity, out.harm = severity.Danger, data
	}
	if lost := group.Where(olds, destroysData); len(lost) > 0 {
		out.Explanation = out.Explanation.Then("The data in {} is lost.", sayNames(lost))
	}
	out.Remedy = words.Say("Unless you mean the names to change, correct the {} blocks: {}. No other block may lead there.",
		words.Code("moved"), sayWhereEachBelongs(group.Unique(ends), mostNamed))
	out.blame = blameArrival(hit[slices.IndexFunc(hit, isMovedByBlock)])
	return out
}

// endsOf returns where an object is and where it belongs. Those are modules if it has moved with one, and only that is wrong.
func endsOf(old, next *snapshot.Instance) [2]string {
	inner := old.Addr.Local() + old.Addr.Key.String()
	movedWhole := old.Previous != nil && len(old.Previous.Module) > 0 && old.Previous.Local()+old.Previous.Key.String() == inner
	if movedWhole && inner == next.Addr.Local()+next.Addr.Key.String() && len(old.Addr.Module) > 0 && len(next.Addr.Module) > 0 {
		return [2]string{old.Addr.Module.Typed(), next.Addr.Module.Typed()}
	}
	return [2]string{old.Addr.Typed(), next.Addr.Typed()}
}

func (f *finder) noteDoubled(rows []Row) {
	olds, n := oldsIn(rows), len(rows)
	title := words.Count(n, NounOf(olds)) + " " + words.IsAre(n) + " forgotten, and created again under the same " + words.Plural(n, "name")
	f.note(idOf("doubled", group.Map(olds, fateOf)...), severity.Warning, title, words.Say(
		"{} {} on unmanaged, so the apply makes a second, or fails on the name. If you mean to give {} the address {}, "+
			"write a {} block in the place of {}.",
		sayNames(olds), words.Pick(n, "lives", "live"), words.Code(olds[0].Address), words.Code(rows[0][snapshot.After].Address),
		words.Code("moved"), words.Code("removed")))
}
