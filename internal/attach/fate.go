package attach

import (
	"slices"

	"github.com/keyshift/keyshift/internal/addr"
	"github.com/keyshift/keyshift/internal/catalog"
	"github.com/keyshift/keyshift/internal/links"
	"github.com/keyshift/keyshift/internal/snapshot"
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

type roleObject struct {
	role   catalog.Role
	object Identity
}

// decideFates follows each object rather than each attachment resource, so that
// attachments which merely trade addresses move nothing.
func (s Set) decideFates(twins map[*snapshot.Instance]*snapshot.Instance) {
	s.recogniseOutsiders()
	after := map[roleObject][]*Attachment{}
	unsure := map[*snapshot.Instance]bool{} // attaching instances that may hold any object afterwards
	for _, a := range s[snapshot.After] {
		switch object := a.Object.In; {
		case a.Object.Untold() && a.Object.Link != nil && a.Object.Link.Why.Pending:
			a.Fate = New
		case a.Object.Untold() || object != nil && object.Action == snapshot.Read:
			a.Fate, unsure[a.Via] = Untold, true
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
		if a.Object.In != nil && a.Object.In.Action.Destroys() || a.Disk != nil && a.Via.Action.Destroys() {
			a.Fate = Destroyed
		} else if !a.pair(after, func(b *Attachment) bool { return sameHost(a.Host, b.Host, twins) }) {
			left = append(left, a)
		} else if a.Slot != "" && a.Other.Slot != "" && a.Slot != a.Other.Slot && a.Other.Host.Firm() {
			a.settle(Reslotted)
		} else {
			a.settle(Kept)
		}
	}
	for _, a := range left {
		switch {
		case a.pair(after, func(b *Attachment) bool { return b.Via == a.Via }) || a.pair(after, func(*Attachment) bool { return true }):
			if a.settle(Untold); leaves(a.Host, a.Other.Host) {
				a.settle(Moved)
			}
		case unsure[a.Via]:
			a.Fate = Untold
		default:
			a.Fate = Detached
		}
	}
}

// recogniseOutsiders handles ends that leave the upload and live on, such as
// forgotten ones: afterwards only their id names them.
func (s Set) recogniseOutsiders() {
	known := map[string]*snapshot.Instance{}
	for _, a := range s[snapshot.Before] {
		for _, e := range []End{a.Object, a.Host} {
			if e.In != nil && e.In.Action == snapshot.Forget && e.Text != "" {
				known[links.Normalize(e.Text)] = e.In
			}
		}
	}
	for _, a := range slices.Concat(s[0], s[1]) {
		for _, e := range []*End{&a.Object, &a.Host} {
			if e.Text != "" && known[links.Normalize(e.Text)] != nil {
				e.In, e.Link = nil, nil
			}
		}
	}
}

// pair links a to the first free attachment of its object that passes the test.
func (a *Attachment) pair(after map[roleObject][]*Attachment, test func(*Attachment) bool) bool {
	for _, b := range after[roleObject{a.Role, a.Object.Identity()}] {
		if b.Other == nil && test(b) {
			a.Other, b.Other = b, a
			return true
		}
	}
	return false
}

func (a *Attachment) settle(fate Fate) { a.Fate, a.Other.Fate = fate, fate }

// sameHost is true also of a host that is rebuilt, at its address or under its name at another.
func sameHost(old, next End, twins map[*snapshot.Instance]*snapshot.Instance) bool {
	switch {
	case next.Untold():
		return false
	case old.Identity() == next.Identity():
		return true
	case old.Text != "" && links.Normalize(old.Text) == links.Normalize(next.Text):
		return true
	case old.In == nil || next.In == nil || !old.In.Action.Destroys() || !next.In.Action.Creates():
		return false
	default:
		name := old.In.Name(snapshot.Before)
		return twins[old.In] == next.In || name != "" && name == next.In.Name(snapshot.After) && name != next.In.Name(snapshot.Before)
	}
}

// leaves reports whether it is certain that the next host is not the old one.
// A host that keeps its id cannot be one whose id is unknown, even unnamed.
func leaves(old, next End) bool {
	if next.Untold() {
		return next.Link != nil && next.Link.Why.Pending && old.In != nil && old.In.Stays() && catalog.Of(next.Link.Block().Type).Class == catalog.Of(old.In.Addr.Type).Class &&
			next.Link.Scope.Resources[0].Addr.Mode == addr.Managed
	}
	// An interface may be that of the very node that held the object.
	if old.In != nil && next.In != nil && (catalog.Of(old.In.Addr.Type).Class == catalog.Interface) != (catalog.Of(next.In.Addr.Type).Class == catalog.Interface) {
		return false
	}
	return next.Firm()
}
