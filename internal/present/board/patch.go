package board

import (
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/attach"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/refactor/predict"
)

// OfPatch draws what a plan that is predicted from sources does to some resources or module calls.
// It is a board if they attach objects to hosts outside them, and otherwise a slide of the first.
func OfPatch(a *predict.Analysis, blocks []string) Picture { return ofBlocks(a, blocks, underNewKeys) }

// addressing chooses the addresses under which a board shows predicted objects.
type addressing func(*predict.Analysis, attach.Set) attach.Set

func ofBlocks(a *predict.Analysis, blocks []string, addressed addressing) Picture {
	blockOf := func(in *snapshot.Instance) int {
		return slices.IndexFunc(blocks, func(block string) bool {
			return in != nil && strings.HasPrefix(in.Resource.Block.Address+".", block+".")
		})
	}
	ours := a.Attachments.Where(func(x *attach.Attachment) bool {
		return blockOf(x.Via) >= 0 && x.Object.In != nil && blockOf(x.Host.In) < 0
	})
	if len(ours[snapshot.After]) > 0 {
		return Picture{Board: Of(addressed(a, ours))}
	}
	first := slices.IndexFunc(a.Snapshot.Instances, func(in *snapshot.Instance) bool { return blockOf(in) == 0 })
	if first < 0 {
		return Picture{}
	}
	lead := a.Snapshot.Instances[first]
	call, _ := addr.ParseModule(blocks[0]) // It is empty for a resource.
	shown := group.Where(lead.Resource.Block.Instances(), func(in *snapshot.Instance) bool {
		isInSibling := len(call) > 0 && in.Addr.Key == lead.Addr.Key && in.Addr.Module.Shared(lead.Addr.Module) >= len(call)-1
		return in.IsCurrent() && (in.Resource == lead.Resource || isInSibling)
	})
	return Picture{Slide: slideOfPatch(a, shown, len(call))}
}

// slideOfPatch shows the instances by their own keys, or else by those of the module call at some depth.
func slideOfPatch(a *predict.Analysis, instances []*snapshot.Instance, depth int) *Slide {
	keyOf := func(at addr.Instance) addr.Key {
		if depth > 0 && depth <= len(at.Module) {
			return at.Module[depth-1].Key
		}
		return at.Key
	}
	slide, rows := &Slide{}, map[*snapshot.Instance]int{}
	existing := group.Where(instances, func(in *snapshot.Instance) bool { return in.Exists(snapshot.Before) })
	slices.SortStableFunc(existing, func(x, y *snapshot.Instance) int { return keyOf(a.Origin(x).Addr).Compare(keyOf(a.Origin(y).Addr)) })
	for row, in := range existing {
		item := itemOf(in, keyOf(a.Origin(in).Addr).Typed(), identity.Name(in, snapshot.Before), snapshot.Before)
		rows[in], slide.Items[snapshot.Before] = row, append(slide.Items[snapshot.Before], item)
	}
	added := group.Where(instances, func(in *snapshot.Instance) bool { return !in.Exists(snapshot.Before) })
	for _, in := range group.Where(slices.Concat(existing, added), func(in *snapshot.Instance) bool { return in.Exists(snapshot.After) }) {
		item := itemOf(in, keyOf(in.Addr).Typed(), identity.Name(in, snapshot.After), snapshot.After)
		if strings.Contains(item.Key, item.Name) {
			item.Name = ""
		}
		if in.Action == snapshot.Update {
			item.Note = "updated"
		}
		if in.Exists(snapshot.Before) {
			slide.Lines = append(slide.Lines, Line{From: rows[in], To: len(slide.Items[snapshot.After])})
		}
		slide.Items[snapshot.After] = append(slide.Items[snapshot.After], item)
	}
	return slide
}
