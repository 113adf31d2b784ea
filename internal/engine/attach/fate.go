package attach

import (
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// Fate is what the plan does to an attached object. Its text names it in styles and JSON.
type Fate string

// The fates. The first four stand on both sides of the plan.
const (
	Kept      Fate = "kept"
	Moved     Fate = "moved"     // it stays, and goes to another host
	Reslotted Fate = "reslotted" // it stays on its host, in another slot
	Untold    Fate = "untold"    // the plan cannot tell
	Detached  Fate = "detached"  // before only: it stays, without this host
	Destroyed Fate = "destroyed" // before only
	Attached  Fate = "attached"  // after only: it exists, and gains this host
	New       Fate = "new"       // after only
)

// Clash is why the cloud will refuse an attachment, or one of its rivals.
type Clash int

// The clashes. An attachment that has several is marked with the first.
const (
	NoClash     Clash = iota
	SlotTaken         // another object claims the same slot of the same host
	SlotCrowded       // more objects claim the slot than there are hosts
	ObjectTaken       // the object takes one host, and another claims it
	OtherZone         // the volume and its host are in different zones
)

// Zone returns where an end is, or "" if that is not known or does not matter.
func (e End) Zone(side snapshot.Side) string {
	if e.In == nil {
		return ""
	}
	return catalog.ZoneOf(e.In.Addr.Type, e.In.Values(side))
}

type roleObject struct {
	role   catalog.Role
	object Identity
}

type maker struct {
	role     catalog.Role
	resource *snapshot.Resource
}

// decideFates follows each object rather than each attachment resource, so that
// attachments which merely trade addresses move nothing.
func (s Set) decideFates(twins identity.Twins) {
	s.recogniseOutsiders()
	after := successors{}
	unsure := map[maker]bool{} // what may hold any object afterwards
	for _, a := range s[snapshot.After] {
		switch object := a.Object.In; {
		case a.Object.Untold() && a.Object.Link != nil && a.Object.Link.Why.Pending:
			a.Fate = New
		case a.Object.Untold() || object != nil && object.Action == snapshot.Read:
			a.Fate, unsure[maker{a.Role, a.Via.Resource}] = Untold, true
		case object != nil && !object.Stays(), a.Disk != nil && !a.Via.Stays():
			a.Fate = New
		default:
			key := roleObject{a.Role, a.Object.Identity()}
			a.Fate, after[key] = Attached, append(after[key], a)
			if a.Disk != nil {
				a.Fate = New
			}
		}
	}
	var left []*Attachment
	for _, a := range s[snapshot.Before] {
		switch {
		case a.Disk != nil && a.Via.Action.Destroys() && !catalog.GoesWithHost(a.Via.Before, a.Disk):
			a.Fate = Detached
		case a.Object.In != nil && a.Object.In.Action.Destroys(), a.Disk != nil && a.Via.Action.Destroys():
			a.Fate = Destroyed
		default:
			left = append(left, a)
		}
	}
	// An object can have many hosts. Those that keep it are paired first.
	for _, key := range hostKeys(twins) {
		left = after.pair(left, key, func(a, b *Attachment) bool { return sameHost(a.Host, b.Host, twins) })
	}
	for _, a := range s[snapshot.Before] {
		if b := a.Other; b != nil {
			a.settle(Kept)
			if a.Slot.IsKnown() && b.Slot.IsKnown() && a.Slot != b.Slot && b.Host.Firm() && b.Object.Firm() {
				a.settle(Reslotted)
			}
		}
	}
	always := func(_, _ *Attachment) bool { return true }
	rest := after.pair(slices.Clone(left), func(a *Attachment, _ snapshot.Side) any { return a.Via }, always)
	after.pair(rest, func(*Attachment, snapshot.Side) any { return true }, always)
	for _, a := range left {
		switch {
		case a.Other != nil && a.Other.Object.Firm() && Leaves(a.Host, a.Other.Host):
			a.settle(Moved)
		case a.Other != nil:
			a.settle(Untold)
		case a.blurred || unsure[maker{a.Role, a.Via.Resource}]:
			a.Fate = Untold
		case a.Disk != nil && catalog.GoesWithBlock(a.Disk) && isDropped(a):
			a.Fate = Destroyed
		default:
			a.Fate = Detached
		}
	}
}

// isDropped reports whether no block of the host stands for an inline disk after the plan, even under another label.
func isDropped(a *Attachment) bool {
	uuid := a.Disk.Get("uuid").Text()
	for _, block := range catalog.Of(a.Via.Addr.Type).Disks {
		disks := a.Via.After.Get(block)
		if disks.IsUnknown() {
			return false
		}
		for _, disk := range disks.Items() {
			if uuid != "" && disk.Get("uuid").Text() == uuid && !catalog.IsRemovedDisk(disk) {
				return false
			}
		}
	}
	return true
}

func (a *Attachment) settle(fate Fate) { a.Fate, a.Other.Fate = fate, fate }

// sameHost compares two ends as instances, and as ids where either is outside the upload.
func sameHost(old, next End, twins identity.Twins) bool {
	switch {
	case next.Untold():
		return false
	case old.In != nil && next.In != nil && twins.Same(old.In, next.In):
		return true
	case next.In == nil && isShortFor(next.Text, old.Text), old.In == nil && isShortFor(old.Text, next.Text):
		return true
	default:
		return old.Text != "" && catalog.NormalizeID(old.Text) == catalog.NormalizeID(next.Text)
	}
}

// Leaves reports whether it is certain that the next host is not the old one.
// A host that keeps its id cannot be one whose id is unknown, even unnamed.
func Leaves(old, next End) bool {
	oldStays := old.In != nil && old.In.Stays()
	switch l := next.Link; {
	case oldStays && l != nil && l.Why != nil && isNewResourceLike(l.Block(), old.In):
		return true
	case next.Untold():
		return oldStays && l != nil && l.Why.Pending && catalog.Of(l.Block().Type).Class == catalog.Of(old.In.Addr.Type).Class
	case old.In != nil && next.In != nil && isInterface(old.In) != isInterface(next.In):
		return false // An interface may be that of the very node that held the object.
	default:
		return next.Firm()
	}
}

// isNewResourceLike reports whether a block is another resource of a host's type, all of which is new.
func isNewResourceLike(b *snapshot.Block, host *snapshot.Instance) bool {
	isNew := func(in *snapshot.Instance) bool { return in.Managed() && !in.Stays() }
	return b != host.Resource.Block && b.Type == host.Addr.Type && group.All(b.Resources[0].Instances, isNew)
}

func isInterface(in *snapshot.Instance) bool {
	return catalog.Of(in.Addr.Type).Class == catalog.Interface
}

// Count returns how many objects meet each fate, and how many attachments clash.
// An object that clashes may not get to keep its host, so it does not count as kept.
func (s Set) Count() (fates map[Fate]int, clashes int) {
	fates = map[Fate]int{}
	for _, a := range s[snapshot.Before] {
		if a.Other == nil {
			fates[a.Fate]++
		}
	}
	for _, a := range s[snapshot.After] {
		if a.Clash != NoClash {
			clashes++
		}
		if a.Clash == NoClash || a.Fate != Kept {
			fates[a.Fate]++
		}
	}
	return fates, clashes
}
