package graph

import (
	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/attach"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// Partner is the other end of one of an instance's attachments, on one side of the plan. By links alone it is two steps away.
type Partner struct {
	With *snapshot.Instance
	Side snapshot.Side
	*attach.Attachment
}

// Inference returns the link by which an end of the attachment is inferred, or nil if both ends are known.
func (p Partner) Inference() *links.Link {
	for _, end := range []attach.End{p.Host, p.Object} {
		if end.Inferred() {
			return end.Link
		}
	}
	return nil
}

func partnersBySeq(instances int, attachments attach.Set) [][]Partner {
	partners := make([][]Partner, instances)
	for _, side := range snapshot.Sides {
		for _, a := range attachments[side] {
			if object, host := a.Object.In, a.Host.In; object != nil && host != nil {
				partners[object.Seq] = append(partners[object.Seq], Partner{host, side, a})
				partners[host.Seq] = append(partners[host.Seq], Partner{object, side, a})
			}
		}
	}
	return partners
}

// Partners returns the hosts of an object, or the objects of a host. Of an attachment that is kept, both sides give the one before.
func (g *Graph) Partners(in *snapshot.Instance, sides Sides) []Partner {
	return group.Where(g.partners[in.Seq], func(p Partner) bool {
		isRepeat := sides == Both && p.Side == snapshot.After && p.Fate == attach.Kept
		return sides.has(p.Side) && !isRepeat
	})
}

// attachedTo returns the instances at the other ends of an instance's attachments, on the sides that are shown.
func (v *view) attachedTo(in *snapshot.Instance) []*snapshot.Instance {
	shown := group.Where(v.partners[in.Seq], func(p Partner) bool { return v.Sides.has(p.Side) })
	return group.Distinct(shown, func(p Partner) *snapshot.Instance { return p.With })
}
