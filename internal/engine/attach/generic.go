package attach

import (
	"cmp"
	"slices"

	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// join is how an unlisted type attaches.
type join struct {
	role         catalog.Role
	object, host value.Path
}

// linkingAttribute is what one attribute points at, over all instances of a block.
type linkingAttribute struct {
	path    value.Path
	block   *snapshot.Block
	targets map[*snapshot.Instance]bool
	changes int // instances in which it points elsewhere after the plan
}

// genericJoin recognises a block of an unlisted type that joins two resources.
// Unless its name says so, it must be repeated and nothing may point at it.
func (r reader) genericJoin() (join, bool) {
	typ := catalog.Of(r.block.Type)
	if len(typ.Joins) > 0 || typ.Class != catalog.Other || typ.Data {
		return join{}, false
	}
	instances := r.block.Instances()
	pointedAt := func(in *snapshot.Instance) bool {
		return len(r.links.To(in, snapshot.Before))+len(r.links.To(in, snapshot.After)) > 0
	}
	single := len(instances) == 1 && instances[0].Addr.Key.IsNone()
	if !catalog.Attaches(r.block.Type) && (single || slices.ContainsFunc(instances, pointedAt)) {
		return join{}, false
	}
	ends := r.linkingAttributes(instances)
	if len(ends) > 2 { // An end that all instances share, such as a project, only says where they are.
		ends = slices.DeleteFunc(ends, func(e *linkingAttribute) bool { return len(e.targets) < 2 })
	}
	onlyMentions := func(e *linkingAttribute) bool { return r.onlyMentions(instances, e.path) }
	if len(ends) != 2 || slices.ContainsFunc(ends, onlyMentions) {
		return join{}, false
	}
	object, host := ends[0], ends[1]
	if cmp.Or(cmp.Compare(host.objectness(), object.objectness()), cmp.Compare(len(host.targets), len(object.targets)),
		cmp.Compare(object.changes, host.changes)) > 0 {
		object, host = host, object
	}
	j := join{role: catalog.Generic, object: object.path, host: host.path}
	if catalog.Of(object.block.Type).Class == catalog.Volume || object.mentions("volume", "disk") {
		j.role = catalog.AsVolume
	}
	return j, true
}

// linkingAttributes returns one attribute for each block that the instances point into.
func (r reader) linkingAttributes(instances []*snapshot.Instance) []*linkingAttribute {
	const mostLinks = 8
	var ends []*linkingAttribute
	for _, in := range instances {
		for _, side := range snapshot.Sides {
			if len(r.links.From(in, side)) > mostLinks {
				return nil
			}
			for _, l := range r.links.From(in, side) {
				i := slices.IndexFunc(ends, func(e *linkingAttribute) bool { return e.block == l.Block() || slices.Equal(e.path, l.Path) })
				if i < 0 {
					if catalog.IsContainer(l.Block().Type) {
						continue
					}
					i = len(ends)
					ends = append(ends, &linkingAttribute{path: l.Path, block: l.Block(), targets: map[*snapshot.Instance]bool{}})
				}
				if e := ends[i]; l.To != nil && slices.Equal(e.path, l.Path) {
					e.targets[l.To] = true
					if old := r.links.At(in, snapshot.Before, l.Path); old != nil && old.To != l.To {
						e.changes++
					}
				} else if l.To != nil && l.Path.Position() > 0 && l.Pattern == e.path.Pattern() {
					return nil // a list of many, not an end
				}
			}
		}
	}
	return ends
}

// onlyMentions reports whether an attribute is a text that its target's id goes into, as a policy or a script is.
// While such a text is unknown it has a link, like an id. Once it is known it has none.
func (r reader) onlyMentions(instances []*snapshot.Instance, path value.Path) bool {
	someKnown := false
	for _, in := range instances {
		for _, side := range snapshot.Sides {
			text := in.Values(side).At(path).Text()
			switch {
			case text == "":
			case r.links.At(in, side, path) != nil:
				return false
			case !identity.IsReadable(text):
				return true
			default:
				someKnown = true
			}
		}
	}
	if catalog.Attaches(r.block.Type) { // Its known ends may all be outside the upload.
		return false
	}
	return someKnown || catalog.IsDocument(path.Last())
}

// objectness is positive if the names say that the end is what gets attached, and negative for a host.
func (e *linkingAttribute) objectness() int {
	switch typ := catalog.Of(e.block.Type); {
	case typ.Data || e.mentions("volume", "disk", "ip", "eip", "address", "nic", "port", "interface", "member", "object"):
		return 1
	case typ.Class == catalog.Node || e.mentions("host", "node", "server", "instance", "machine", "vm", "parent", "owner", "group", "pool"):
		return -1
	default:
		return 0
	}
}

func (e *linkingAttribute) mentions(wanted ...string) bool {
	said := slices.Concat(catalog.Words(e.path.Last()), catalog.Words(e.block.Type))
	if catalog.Noun(e.block.Type) == "object" { // The type says nothing, so the author's name for it must.
		said = append(said, catalog.Words(e.block.Resources[0].Addr.Name)...)
	}
	return slices.ContainsFunc(said, func(word string) bool { return slices.Contains(wanted, word) })
}

func (r reader) generic(in *snapshot.Instance, side snapshot.Side, j join) []*Attachment {
	values := in.Values(side)
	if values.At(j.object).IsEmpty() || values.At(j.host).IsEmpty() {
		return nil
	}
	a := &Attachment{Via: in, Role: j.role, Object: r.end(in, side, j.object), Host: r.end(in, side, j.host)}
	values.Leaves(func(path value.Path, _ *value.Value) {
		if !a.Slot.IsKnown() && catalog.IsSlot(path.Last()) && catalog.CopyOf(in.Addr.Type, path[0].Name) == "" {
			a.Slot = slotOf(values.At(path[:len(path)-1]), path.Last())
		}
	})
	return []*Attachment{a}
}
