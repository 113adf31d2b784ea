package board

import (
	"github.com/keyshift/keyshift/internal/engine/attach"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/refactor/predict"
)

// underNewKeys returns copies of some predicted attachments. Each existing end whose address changes
// has the upload's address as its previous one, by which a page names it and links to it.
func underNewKeys(predicted *predict.Analysis, all attach.Set) attach.Set {
	copies := map[*snapshot.Instance]*snapshot.Instance{}
	withPrevious := func(in *snapshot.Instance) *snapshot.Instance {
		origin := predicted.Origin(in)
		if origin == nil || !in.Exists(snapshot.Before) || origin.Address == in.Address {
			return in
		}
		if copies[in] == nil {
			moved := *in
			moved.Previous = &origin.Addr
			copies[in] = &moved
		}
		return copies[in]
	}
	return copyAll(all, func(a *attach.Attachment) {
		if c := predicted.ChangeOf(a.Object.In); c != nil && c.Unsure {
			a.Fate = attach.Untold
		}
		a.Via, a.Object.In, a.Host.In = withPrevious(a.Via), withPrevious(a.Object.In), withPrevious(a.Host.In)
	})
}

// withoutNewKeys is for two boards that stand side by side, where there is no room for keys that repeat the host
// and the slot. An existing object has the address that the upload gives it, and a new one has no key.
func withoutNewKeys(predicted *predict.Analysis, all attach.Set) attach.Set {
	return copyAll(all, func(a *attach.Attachment) {
		if a.Object.In == nil {
			return
		}
		object := *a.Object.In
		object.Addr.Key, object.Previous = addr.Key{}, nil
		if object.Exists(snapshot.Before) {
			object.Addr = predicted.Origin(a.Object.In).Addr
		}
		a.Object.In = &object
	})
}

// copyAll returns changed copies of some attachments, and of their other sides.
func copyAll(all attach.Set, change func(*attach.Attachment)) attach.Set {
	changed := func(a *attach.Attachment) *attach.Attachment {
		out := *a
		change(&out)
		return &out
	}
	var out attach.Set
	for side := range all {
		for _, a := range all[side] {
			a = changed(a)
			if a.Other != nil {
				a.Other = changed(a.Other)
			}
			out[side] = append(out[side], a)
		}
	}
	return out
}
