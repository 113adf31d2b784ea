package views

import (
	"cmp"
	"strings"

	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/attach"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/present/board"
)

var fates = []struct {
	fate          attach.Fate
	symbol, label string
}{
	{attach.Moved, "⇄", "to another host"},
	{attach.Reslotted, "↔", "to another slot"},
	{attach.Destroyed, "✕", "destroyed"},
	{attach.Detached, "−", "detached"},
	{attach.Untold, "?", "cannot tell"},
	{attach.Attached, "→", "newly attached"},
	{attach.New, "+", "new"},
	{attach.Kept, "", "on the same host"},
}

const clashSymbol = "⚠"

var clashNotes = map[attach.Clash]string{
	attach.SlotTaken:   "same slot",
	attach.SlotCrowded: "too few hosts",
	attach.ObjectTaken: "attached twice",
	attach.OtherZone:   "other zone",
}

// namesOn returns the texts that a board must keep apart when it shortens them.
func namesOn(b *board.Board) []string {
	var names []string
	for _, row := range b.Rows {
		for _, side := range snapshot.Sides {
			names = append(names, hostName(row.Host, side), hostDetail(row.Host, side))
			for _, a := range row.Held[side] {
				names = append(names, objectName(a, side), objectName(a, snapshot.Before), a.Slot.String())
			}
		}
	}
	return names
}

func (v boardView) clip(text string) string {
	return cmp.Or(v.short[text], words.Clip(text, longestLabel))
}

// atSide returns an instance under the address that it has on a side.
func atSide(in *snapshot.Instance, side snapshot.Side) *snapshot.Instance {
	if in == nil || in.Previous == nil || side == snapshot.After {
		return in
	}
	before := *in
	before.Addr = *in.Previous
	return &before
}

func hostName(e attach.End, side snapshot.Side) string {
	if e.Untold() {
		return "? cannot tell"
	}
	e.In = atSide(e.In, side)
	return e.Called(side)
}

// hostDetail returns a host's address, or if its name is that already, its IP address.
func hostDetail(e attach.End, side snapshot.Side) string {
	switch {
	case e.Untold():
		return "which host"
	case e.In == nil:
		return "not in this file"
	case identity.Name(e.In, side) == "":
		return identity.IP(e.In, side)
	default:
		return identity.Short(atSide(e.In, side))
	}
}

// hostLabel returns a host's name with a sign for what happens to it.
func (v boardView) hostLabel(e attach.End, side snapshot.Side) string {
	name := v.clip(hostName(e, side))
	if e.In != nil && !e.In.Stays() {
		return e.In.Action.Symbol() + " " + name
	}
	return name
}

func objectName(a *attach.Attachment, side snapshot.Side) string {
	object, host := atSide(a.Object.In, side), atSide(a.Host.In, side)
	switch {
	case a.Disk != nil:
		return cmp.Or(identity.NameOfBlock(a.Disk), "inline disk")
	case a.Object.Untold():
		return "a " + string(a.Role)
	case object == nil:
		return a.Object.Called(side)
	case a.Role != catalog.AsVolume:
		return identity.Called(object, side)
	case host != nil && host.Addr.Module.String() == object.Addr.Module.String(): // The row names the module already.
		return object.Addr.Name + object.Addr.Key.Typed()
	default:
		return identity.Short(object)
	}
}

func (v boardView) chipLabel(a *attach.Attachment, side snapshot.Side) string {
	label := v.clip(objectName(a, side))
	for _, f := range fates {
		if f.fate == a.Fate {
			label = f.symbol + " " + label
		}
	}
	return strings.TrimSpace(label)
}

// chipNote says in words what the chip's style says in colour.
func (v boardView) chipNote(a *attach.Attachment, side snapshot.Side, row *board.Row) string {
	direction := [...]string{"to ", "from "}[side]
	switch a.Fate {
	case attach.Moved:
		if a.Other.Host.Untold() {
			return "to a new host"
		}
		return direction + v.clip(hostName(a.Other.Host, 1-side))
	case attach.Reslotted:
		return direction + v.clip(a.Other.Slot.String())
	case attach.New:
		if a.StartsEmpty() && row.Exists(snapshot.Before) {
			return "new, empty"
		}
		return "new"
	case attach.Kept:
		return v.keptNote(a, side)
	case attach.Untold:
		return "cannot tell"
	default:
		return string(a.Fate)
	}
}

func (v boardView) keptNote(a *attach.Attachment, side snapshot.Side) string {
	switch object := a.Object.In; {
	case object == nil:
		return catalog.SizeOf(a.Disk)
	case a.Role != catalog.AsVolume:
		return v.clip(identity.Short(atSide(object, side)))
	case object.Previous != nil && objectName(a, snapshot.Before) != objectName(a, side):
		return "was " + v.clip(objectName(a, snapshot.Before))
	default:
		return catalog.SizeOf(object.Values(side))
	}
}

// chipTitle is the whole story of a chip, with what is inferred.
func chipTitle(a *attach.Attachment, side snapshot.Side) string {
	title := a.Object.Address()
	if name := a.Object.Called(side); a.Object.In != nil && name != identity.Short(a.Object.In) {
		title += " (" + name + ")"
	}
	if a.Via != a.Object.In {
		title += ", attached by " + a.Via.Address
	}
	if a.Host.Inferred() {
		title += ". Host inferred: " + findings.SayRule(a.Host.Link.Why.Rule)
	}
	return title
}
