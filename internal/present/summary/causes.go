package summary

import (
	"cmp"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/config"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// supplier returns the changing instance because of which a value is known only after apply, or nil if that cannot be told.
func (t *teller) supplier(in *snapshot.Instance, path value.Path) *snapshot.Instance {
	if len(path) == 0 || !in.After.At(path).HasUnknown() && !in.After.Get(path[0].Name).IsUnknown() {
		return nil
	}
	within := func(side snapshot.Side) []*links.Link {
		return group.Where(t.Links.From(in, side), func(l *links.Link) bool { return l.Path.HasPrefix(path) || path.HasPrefix(l.Path) })
	}
	for _, l := range within(snapshot.After) {
		if l.To != nil && l.Firm() && l.To.Action != snapshot.NoOp && (l.To.Action != snapshot.Update || in.After.At(l.Path).IsUnknown()) {
			return l.To
		}
	}
	for _, l := range within(snapshot.Before) { // Its id is the one that is lost.
		if l.To != nil && l.To.Action.Replaces() {
			return l.To
		}
	}
	var candidates []*snapshot.Instance
	for _, l := range slices.Concat(within(snapshot.After), t.Links.Derived(in)) {
		if len(l.Path) > 0 || topOfPattern(l.Pattern) == path[0].Name {
			candidates = append(candidates, t.changingTarget(l))
		}
	}
	candidates = group.Unique(group.Where(candidates, func(c *snapshot.Instance) bool { return c != nil }))
	if len(candidates) == 1 {
		return candidates[0]
	}
	return nil
}

func topOfPattern(pattern string) string {
	top, _, _ := strings.Cut(pattern, ".")
	return top
}

// changingTarget returns what a link leads to, if that changes. Of a resource, it is the first instance that does.
func (t *teller) changingTarget(l *links.Link) *snapshot.Instance {
	if l.To != nil {
		if l.To.Action == snapshot.NoOp {
			return nil
		}
		return l.To
	}
	first, known := t.firstChanging[l.Scope]
	if !known {
		changesAndStays := func(in *snapshot.Instance) bool { return in.Action != snapshot.NoOp && in.Exists(snapshot.After) }
		all := group.Where(l.Scope.Instances(), changesAndStays)
		if len(all) > 0 && group.All(all, func(in *snapshot.Instance) bool { return in.Action == all[0].Action }) {
			first = all[0]
		}
		t.firstChanging[l.Scope] = first
	}
	return first
}

// parentOf returns the destroyed instance that takes another along, or nil if that has a cause of its own.
func (t *teller) parentOf(in *snapshot.Instance) *snapshot.Instance {
	switch {
	case in.Deposed != "" || in.Tainted:
		return nil
	case in.Action == snapshot.Delete:
		return t.attachedTo(in)
	case in.Reason != "" && in.Reason != "replace_because_cannot_update":
		return nil
	}
	// A value that is unknown for another reason may turn out the same. One that is known to differ is a cause.
	var parent *snapshot.Instance
	for _, path := range in.ReplacePaths {
		switch from := t.supplier(in, path); {
		case from != nil && from != in && from.Action.Replaces() && !t.isRepointed(in, path, from):
			parent = cmp.Or(parent, from)
		case from != nil && from.Action != snapshot.Read, !in.After.At(path).HasUnknown():
			return nil
		}
	}
	return parent
}

// isRepointed reports whether a link led to another instance before.
func (t *teller) isRepointed(in *snapshot.Instance, path value.Path, to *snapshot.Instance) bool {
	was := t.Links.At(in, snapshot.Before, path)
	return was != nil && was.To != nil && was.To != to
}

// attachedTo returns an end of an attachment that goes with it.
func (t *teller) attachedTo(in *snapshot.Instance) *snapshot.Instance {
	for _, l := range t.Links.From(in, snapshot.Before) {
		if catalog.Attaches(in.Addr.Type) && l.To != nil && l.To.Action == snapshot.Delete && !catalog.Attaches(l.To.Addr.Type) {
			return l.To
		}
	}
	return nil
}

// changingDependencies returns the managed blocks that an instance is known to wait for, and in which anything changes.
func (t *teller) changingDependencies(in *snapshot.Instance) []string {
	blocks := slices.Clone(in.DependsOn)
	for _, l := range t.Links.All(in, snapshot.After) {
		blocks = append(blocks, l.Block().Address)
	}
	for depth := range in.Addr.Module {
		call := t.Snapshot.Config.CallOf(in.Addr.Module[:depth+1])
		if call == nil {
			continue
		}
		for _, ref := range group.Where(call.DependsOn.References, func(r config.Reference) bool { return r.Subject() != "" }) {
			blocks = append(blocks, addr.Join(in.Addr.Module[:depth].Call(), ref.Subject()))
		}
	}
	return group.Where(group.Unique(blocks), func(address string) bool { return t.changing()[address] })
}

// changingBlocks returns the managed blocks and the module calls in which anything changes.
func (t *teller) changingBlocks() map[string]bool {
	all := map[string]bool{}
	for _, b := range t.Snapshot.Blocks {
		if slices.ContainsFunc(b.Instances(), func(in *snapshot.Instance) bool { return in.Managed() && in.Action != snapshot.NoOp }) {
			all[b.Address] = true
			for depth := range b.Module() {
				all[b.Module()[:depth+1].Call()] = true
			}
		}
	}
	return all
}
