// Package attach follows objects from host to host: it reads every attachment
// before and after a plan, and decides what becomes of each object.
package attach

import (
	"cmp"
	"slices"

	"github.com/keyshift/keyshift/internal/base/parallel"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// End is the object or the host of an attachment.
type End struct {
	In   *snapshot.Instance // nil if it is not in the upload, or the plan cannot tell
	Text string             // the value that names it, if known
	Link *links.Link        // nil if the end is the attaching instance itself, or is not in the upload
}

// Identity is comparable, and equal for ends that are the same thing.
type Identity struct {
	in   *snapshot.Instance
	text string
}

// Identity returns who the end is. It is zero if the plan cannot tell.
func (e End) Identity() Identity {
	if e.In != nil {
		return Identity{in: e.In}
	}
	return Identity{text: catalog.NormalizeID(e.Text)}
}

// Untold reports whether the plan cannot tell who the end is.
func (e End) Untold() bool { return e.In == nil && e.Text == "" }

// Firm reports whether the end is known on more than equal keys. A data source
// that is read only during the apply could turn out to be anything.
func (e End) Firm() bool {
	return !e.Untold() && (e.Link == nil || e.Link.Firm()) && (e.In == nil || e.In.Action != snapshot.Read)
}

// Inferred reports whether the end's value is unknown until apply, and was worked out.
func (e End) Inferred() bool { return e.Link != nil && e.Link.Basis() == links.Inferred }

// Evaluated reports whether the end's value is unknown until apply, and the sources tell it.
func (e End) Evaluated() bool { return e.Link != nil && e.Link.Confidence == links.Evaluated }

// Address names the end: an instance, else an id from outside, else the resource it is in.
func (e End) Address() string {
	switch {
	case e.In != nil:
		return e.In.Address
	case e.Text == "" && e.Link != nil:
		return e.Link.Target()
	default:
		return e.Text
	}
}

// Called names the end as people do.
func (e End) Called(side snapshot.Side) string {
	if e.In != nil {
		return identity.Called(e.In, side)
	}
	return lastSegment(e.Text)
}

// Attachment joins an object to a host, on one side of the plan.
type Attachment struct {
	Via          *snapshot.Instance // the attachment resource, or the end that holds it inline
	Role         catalog.Role
	Object, Host End
	Slot         Slot
	Disk         *value.Value // for a disk that is declared on the host and has no instance

	Fate  Fate
	Other *Attachment // the same object's attachment on the other side, if any
	Clash Clash       // set after the plan, by the finding that reports it

	blurred bool // inline, and what holds it is unknown after the plan
}

// Set is all attachments of a snapshot, by side.
type Set [2][]*Attachment

// Build reads the attachments of a snapshot.
func Build(s *snapshot.Snapshot, l *links.Set, twins identity.Twins) Set {
	type reading struct {
		*reader
		in *snapshot.Instance
	}
	var readings []reading
	for _, b := range s.Blocks {
		r := &reader{links: l, block: b}
		if b.Resources[0].Addr.Mode != addr.Managed {
			continue
		}
		r.join, r.isGeneric = r.genericJoin()
		if typ := catalog.Of(b.Type); !r.isGeneric && len(typ.Joins)+len(typ.Disks) == 0 {
			continue
		}
		for _, in := range b.Instances() {
			readings = append(readings, reading{r, in})
		}
	}
	var set Set
	for _, own := range parallel.Map(readings, func(r reading) Set { return r.read(r.in) }) {
		for side := range set {
			set[side] = append(set[side], own[side]...)
		}
	}
	set.recogniseShortNames()
	set.dropEchoes()
	set.decideFates(twins)
	return set
}

// read returns the attachments that one instance makes.
func (r reader) read(in *snapshot.Instance) (own Set) {
	for _, side := range snapshot.Sides {
		switch from := readSide(in, side); {
		case in.Deposed != "" || !in.Exists(from):
		case r.isGeneric:
			own[side] = r.generic(in, from, r.join)
		default:
			own[side] = r.listed(in, from)
		}
	}
	return own
}

// readSide says where to read an instance's attachments for a side. What a plan forgets stays attached.
func readSide(in *snapshot.Instance, side snapshot.Side) snapshot.Side {
	if in.Action == snapshot.Forget {
		return snapshot.Before
	}
	return side
}

// dropEchoes removes inline attachments that only repeat an attachment
// resource, or that both ends report.
func (s *Set) dropEchoes() {
	inline := func(a *Attachment) bool { return a.Via == a.Object.In || a.Via == a.Host.In }
	attached := map[roleObject]bool{}
	for _, a := range slices.Concat(s[0], s[1]) {
		if !inline(a) && !a.Object.Untold() {
			attached[roleObject{a.Role, a.Object.Identity()}] = true
			if a.Object.Text != "" {
				attached[roleObject{a.Role, Identity{text: catalog.NormalizeID(a.Object.Text)}}] = true
			}
		}
	}
	for _, side := range snapshot.Sides {
		seen := map[[2]Identity]bool{}
		s[side] = slices.DeleteFunc(s[side], func(a *Attachment) bool {
			if !inline(a) {
				return false
			}
			both := [2]Identity{a.Object.Identity(), a.Host.Identity()}
			repeated := seen[both] && !a.Object.Untold() && !a.Host.Untold()
			seen[both] = true
			if a.Disk != nil {
				return repeated || attached[roleObject{a.Role, Identity{text: a.Disk.Get("volume_id").Text()}}]
			}
			return repeated || !a.authored(side) && attached[roleObject{a.Role, a.Object.Identity()}]
		})
	}
}

// authored reports whether the author wrote an inline attachment, as opposed to the provider reporting it.
func (a *Attachment) authored(side snapshot.Side) bool {
	l := cmp.Or(a.Object.Link, a.Host.Link)
	// Nothing is reported yet of an instance that is still to be created.
	return l == nil || l.Authored() || side == snapshot.After && !a.Via.Stays()
}

// DiskName returns what to call an inline disk: its name, or else its slot. It is "" if it has neither.
func (a *Attachment) DiskName() string { return cmp.Or(identity.NameOfBlock(a.Disk), a.Slot.String()) }

// StartsEmpty reports whether the object, if new, is a volume with nothing on it.
func (a *Attachment) StartsEmpty() bool {
	values := a.Disk
	if a.Object.In != nil {
		values = a.Object.In.After
	}
	return a.Role == catalog.AsVolume && values != nil && catalog.ContentOf(values) == catalog.Empty
}

// Where returns the attachments that pass a test.
func (s Set) Where(keep func(*Attachment) bool) Set {
	var out Set
	for side := range s {
		for _, a := range s[side] {
			if keep(a) {
				out[side] = append(out[side], a)
			}
		}
	}
	return out
}
