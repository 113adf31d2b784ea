package controls

import (
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/present/search"
	"github.com/keyshift/keyshift/internal/refactor"
	"github.com/keyshift/keyshift/internal/refactor/family"
	"github.com/keyshift/keyshift/internal/refactor/predict"
)

// Entry is a row in the Refactor tab's list. It follows an object, not an address: a plan may give that to another.
type Entry struct {
	// Element is what a tick removes. It is nil for a new object that has no address of its own in the upload.
	Element  *family.Element
	Key      string
	Inferred bool // the key is reached through an inferred link
	Fate     Fate
	Index    addr.Key   // set if the answer keeps count, and gives the object another index
	Hit      search.Hit // what a search found, which may be in a relative

	change *predict.Change // for a new object
}

// Fate is what an answer does to an entry. It is empty if there is no answer.
type Fate string

// The fates.
const (
	Kept          Fate = "kept"
	Updated       Fate = "updated"
	Replaced      Fate = "replaced"
	Destroyed     Fate = "destroyed"
	PartDestroyed Fate = "partly destroyed" // a module instance loses or replaces some of its objects
	Forgotten     Fate = "forgotten"
	Created       Fate = "new"
	NotCreated    Fate = "not created"
	Unsure        Fate = "cannot tell"
)

// Entries lists the subject's objects with what an outcome, which may be nil, does to each. Those that it creates come last.
func Entries(r *refactor.Result, o *refactor.Outcome) []Entry {
	if o == nil || o.Plan == nil {
		return group.Map(r.Subject.Elements, func(e *family.Element) Entry { return entryOf(r, e) })
	}
	changes := make(map[*snapshot.Instance]*predict.Change, len(o.Plan.Changes))
	for i := range o.Plan.Changes {
		changes[o.Plan.Changes[i].Object] = &o.Plan.Changes[i]
	}
	isPatch := o.Plan.Snapshot != nil // Its keys may be others than the template's.
	var all []Entry
	for _, e := range r.Subject.Elements {
		if e.Exists(snapshot.Before) {
			all = append(all, entryOf(r, e).after(changes, isPatch))
		}
	}
	all = append(all, newEntries(r, o.Plan, all)...)
	if isPatch && !changesSubject(r, o.Plan) {
		for _, e := range r.Subject.Elements {
			if !e.Exists(snapshot.Before) {
				all = append(all, Entry{Element: e, Key: e.Key.Text(), Fate: Created})
			}
		}
	}
	for _, e := range r.Removed() {
		if e.Member == r.Subject && !e.Exists(snapshot.Before) {
			entry := entryOf(r, e)
			entry.Fate = NotCreated
			all = append(all, entry)
		}
	}
	return all
}

// changesSubject is false for a patch that leaves the subject as the upload plans it.
func changesSubject(r *refactor.Result, plan *predict.Plan) bool {
	return slices.ContainsFunc(plan.Changes, func(c predict.Change) bool {
		_, _, isSubject := r.Subject.PlaceOf(c.Address)
		return isSubject
	})
}

func entryOf(r *refactor.Result, e *family.Element) Entry {
	return Entry{Element: e, Key: r.Keys.Of(e, e.FirstSide()), Inferred: r.Keys.ConfidenceOf(e) < links.Matched}
}

// after returns an existing entry as some changes, by their objects, leave it. What has none fares as the upload plans.
func (e Entry) after(changes map[*snapshot.Instance]*predict.Change, isPatch bool) Entry {
	if isPatch {
		e.Key, e.Inferred = e.Element.Key.Text(), false
	}
	var fates []Fate
	for _, in := range e.Element.Instances {
		switch c := changes[in]; {
		case !in.Exists(snapshot.Before):
		case c == nil:
			fates = append(fates, fateOf(predict.Verdict{Action: in.Action}))
		default:
			fates = append(fates, fateOf(c.Verdict))
			_, key, _ := e.Element.Member.PlaceOf(c.Address)
			if key.IsName() || isPatch {
				e.Key = key.Text()
			} else if key != e.Element.Key && c.Action != snapshot.Delete {
				e.Index = key
			}
		}
	}
	e.Fate = fateOfAll(group.Unique(fates))
	return e
}

func fateOf(v predict.Verdict) Fate {
	switch {
	case v.Unsure || v.Action == snapshot.Unrecognized:
		return Unsure
	case v.Action == snapshot.Delete:
		return Destroyed
	case v.Action.Destroys():
		return Replaced
	case v.Action.Forgets():
		return Forgotten
	case v.Action == snapshot.Update:
		return Updated
	default:
		return Kept
	}
}

// fateOfAll sums up the distinct fates of the objects in one entry.
func fateOfAll(fates []Fate) Fate {
	switch {
	case len(fates) == 1:
		return fates[0]
	case slices.Contains(fates, Destroyed) || slices.Contains(fates, Replaced):
		return PartDestroyed
	case slices.Contains(fates, Unsure):
		return Unsure
	default:
		return Updated
	}
}

// newEntries returns what a plan creates of the subject, beside the existing entries.
func newEntries(r *refactor.Result, plan *predict.Plan, existing []Entry) []Entry {
	type place struct{ scope, key string }
	listed := map[place]bool{} // A module instance that gains an object is no new entry.
	for _, e := range existing {
		listed[place{e.Element.Scope, e.Key}] = r.Subject.IsCall() && e.Fate != Destroyed
	}
	planned := map[place]*family.Element{}
	for _, e := range r.Subject.Elements {
		if !e.Exists(snapshot.Before) {
			planned[place{e.Scope, r.Keys.Of(e, snapshot.After)}] = e
		}
	}
	var all []Entry
	for i := range plan.Changes {
		c := &plan.Changes[i]
		if c.Action != snapshot.Create {
			continue
		}
		scope, key, isSubject := r.Subject.PlaceOf(c.Address)
		at := place{scope, key.Text()}
		if c.Desired != nil && !key.IsName() {
			at.key = c.Desired.Key
		}
		if isSubject && !listed[at] {
			listed[at] = true
			all = append(all, Entry{Element: planned[at], Key: at.key, Fate: Created, change: c})
		}
	}
	return all
}

// instances returns the entry's objects, each with the same values on both sides: today's, unless it is new.
func (e Entry) instances() []*snapshot.Instance {
	if e.change == nil {
		return group.Map(e.Element.Instances, func(in *snapshot.Instance) *snapshot.Instance {
			return onOneSide(in, e.Element.FirstSide())
		})
	}
	in := *e.change.Model
	in.Address, in.Previous = e.change.Address, nil
	in.Before, in.After = e.change.Values(), e.change.Values()
	return []*snapshot.Instance{&in}
}

func onOneSide(in *snapshot.Instance, side snapshot.Side) *snapshot.Instance {
	one := *in
	one.Before, one.After = in.Values(side), in.Values(side)
	return &one
}

// IsFoundInRelative reports whether a search found not the entry itself, but something that goes with it.
func (e Entry) IsFoundInRelative() bool {
	isHit := func(in *snapshot.Instance) bool { return in.Address == e.Hit.In.Address }
	return e.Hit.In != nil && !slices.ContainsFunc(e.instances(), isHit)
}

// Names returns the object's name and IP address, where it has them.
func (e Entry) Names() []string { return NamesOf(e.instances()...) }

// NamesOf returns the name and the IP address of an object, or of the objects in a module instance.
func NamesOf(instances ...*snapshot.Instance) []string {
	names := []string{identity.NameOfGroup(instances, snapshot.Before), identity.IP(instances[0], snapshot.Before)}
	return group.Where(group.Unique(names), func(name string) bool { return name != "" })
}
