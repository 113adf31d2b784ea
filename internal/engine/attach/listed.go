package attach

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// reader reads the attachments that the instances of one block make.
type reader struct {
	links     *links.Set
	block     *snapshot.Block
	join      join // if isGeneric
	isGeneric bool
}

// listed reads an instance whose type is in the catalog.
func (r reader) listed(in *snapshot.Instance, side snapshot.Side) []*Attachment {
	var out []*Attachment
	typ, self := catalog.Of(in.Addr.Type), End{In: in}
	for _, j := range typ.Joins {
		if len(j.Object) > 0 && len(j.Host) > 0 {
			objects, hosts := r.ends(in, side, j.Object), r.ends(in, side, j.Host)
			if len(objects) > 0 && len(hosts) > 0 {
				out = append(out, &Attachment{Via: in, Role: j.Role, Object: objects[0].End, Host: hosts[0].End,
					Slot: slotOf(in.Values(side), j.Slot)})
			}
			continue
		}
		ends := r.ends(in, side, slices.Concat(j.Object, j.Host))
		blurred := side == snapshot.Before && len(ends) > 0 && r.blurs(in, ends[0].path)
		for _, e := range ends {
			// Providers fill these attributes in by themselves too, with things that have no resource.
			if e.Link == nil && !isConfigured(in, e.path) {
				continue
			}
			enclosing := in.Values(side).At(e.path[:len(e.path)-1])
			a := &Attachment{Via: in, Role: j.Role, Object: e.End, Host: self, Slot: slotOf(enclosing, j.Slot), blurred: blurred}
			if len(j.Object) == 0 {
				a.Object, a.Host = self, e.End
			}
			if a.Object.In == nil || j.Role.Fits(a.Object.In.Addr.Type, true) {
				out = append(out, a)
			}
		}
	}
	for _, block := range typ.Disks {
		out = append(out, r.disks(in, side, block)...)
	}
	return out
}

// blurs reports whether the attribute at path, or a block around it, becomes unknown with no link to go by.
func (r reader) blurs(in *snapshot.Instance, path value.Path) bool {
	found, pattern := false, path.Pattern()+"."
	in.After.Get(path[0].Name).Leaves(func(inner value.Path, v *value.Value) {
		if v.IsUnknown() {
			at := slices.Concat(path[:1], inner)
			found = found || strings.HasPrefix(pattern, at.Pattern()+".") && r.links.At(in, snapshot.After, at) == nil &&
				len(r.links.Within(in, snapshot.After, at)) == 0
		}
	})
	return found
}

type located struct {
	End
	path value.Path
}

// ends returns what the best of the given attributes holds: one that links, else one that is set.
func (r reader) ends(in *snapshot.Instance, side snapshot.Side, patterns []string) []located {
	var best []located
	bestRank := 0
	for _, pattern := range patterns {
		var found []located
		rank := 0
		top, _, _ := strings.Cut(pattern, ".")
		attribute := in.Values(side).Get(top)
		if attribute.IsEmpty() {
			continue
		}
		attribute.Leaves(func(inner value.Path, v *value.Value) {
			if v.IsEmpty() || v.Text() == "0" || !v.IsUnknown() && !strings.HasSuffix(pattern, inner.Last()) {
				return
			}
			path := slices.Concat(value.Path{value.Member(top)}, inner)
			paths := []value.Path{path}
			if v.IsUnknown() {
				if inside := r.links.Within(in, side, path); len(inside) > 0 {
					paths = group.Map(inside, func(l *links.Link) value.Path { return l.Path })
				}
			}
			for _, path := range group.Where(paths, func(p value.Path) bool { return p.Pattern() == pattern }) {
				e := r.end(in, side, path)
				found = append(found, located{e, path})
				rank = max(rank, e.rank(isConfigured(in, path)))
			}
		})
		if rank > bestRank {
			best, bestRank = found, rank
		}
	}
	return best
}

func isConfigured(in *snapshot.Instance, path value.Path) bool {
	return in.OriginOf(path) == snapshot.Written
}

func (e End) rank(configured bool) int {
	rank := 1
	if e.Link != nil {
		rank = 3
	} else if e.Text != "" {
		rank = 2
	}
	if configured {
		rank += 3
	}
	return rank
}

func (r reader) end(in *snapshot.Instance, side snapshot.Side, path value.Path) End {
	e := End{Text: in.Values(side).At(path).Text(), Link: r.links.At(in, side, path)}
	if e.Link != nil {
		e.In = e.Link.To
	}
	return e
}

// disks reads the disks that a host declares for itself.
func (r reader) disks(in *snapshot.Instance, side snapshot.Side, block string) []*Attachment {
	var out []*Attachment
	linked := map[int]bool{}
	for _, l := range r.links.From(in, side) {
		if l.Path[0].Name == block && catalog.Of(l.Block().Type).Class == catalog.Volume {
			linked[l.Path.Position()] = true
		}
	}
	for i, disk := range in.Values(side).Get(block).Items() {
		if linked[i] || disk.Kind() != value.Object || catalog.IsRemovedDisk(disk) {
			continue
		}
		a := &Attachment{Via: in, Role: catalog.AsVolume, Host: End{In: in}, Disk: disk}
		for _, name := range disk.Keys() {
			if !a.Slot.IsKnown() && catalog.IsSlot(name) {
				a.Slot = slotOf(disk, name)
			}
		}
		a.Object.Text = in.Address + " " + cmp.Or(a.DiskName(), strconv.Itoa(i))
		out = append(out, a)
	}
	return out
}
