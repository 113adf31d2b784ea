package findings

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// overlap is a new subnet, a, whose range meets that of another, b.
type overlap struct {
	a, b   *snapshot.Instance
	ranges [2]netip.Prefix // of a and b
}

// heldRange is one range of a subnet.
type heldRange struct {
	netip.Prefix
	in    *snapshot.Instance
	isNew bool
}

func (h heldRange) meets(other heldRange) overlap {
	return overlap{h.in, other.in, [2]netip.Prefix{h.Prefix, other.Prefix}}
}

// sortedRanges returns the ranges of new subnets and of others, which are read on the given side. Each comes before those inside it.
func sortedRanges(fresh, others []*snapshot.Instance, side snapshot.Side) []heldRange {
	var all []heldRange
	for _, in := range others {
		for _, prefix := range catalog.RangesOf(in.Values(side)) {
			all = append(all, heldRange{Prefix: prefix, in: in})
		}
	}
	for _, in := range fresh {
		for _, prefix := range catalog.RangesOf(in.After) {
			all = append(all, heldRange{Prefix: prefix, in: in, isNew: true})
		}
	}
	slices.SortStableFunc(all, func(a, b heldRange) int { return cmp.Or(a.Addr().Compare(b.Addr()), a.Bits()-b.Bits()) })
	return all
}

// enclosing returns those of some nested ranges, the outermost first, that hold a later one.
func enclosing(nested []heldRange, later heldRange) []heldRange {
	for len(nested) > 0 && !nested[len(nested)-1].Overlaps(later.Prefix) {
		nested = nested[:len(nested)-1]
	}
	return nested
}

// overlaps returns each new subnet whose range meets that of one of the others, which are read on the given side.
func overlaps(fresh, others []*snapshot.Instance, side snapshot.Side) []overlap {
	var out []overlap
	var oldAround, newAround []heldRange
	for _, h := range sortedRanges(fresh, others, side) {
		oldAround, newAround = enclosing(oldAround, h), enclosing(newAround, h)
		if h.isNew {
			if n := len(oldAround); n > 0 {
				out = append(out, h.meets(oldAround[n-1]))
			}
			newAround = append(newAround, h)
		} else {
			if n := len(newAround); n > 0 {
				out = append(out, newAround[n-1].meets(h))
			}
			oldAround = append(oldAround, h)
		}
	}
	return out
}

// Overlaps describes where new subnets would meet old ones of the same network, if both were kept.
func Overlaps(fresh, old []*snapshot.Instance) []words.Text {
	return group.Map(overlapsByNetwork(fresh, old, snapshot.Before), overlap.tell)
}

func (o overlap) tell() words.Text {
	return words.Say("{} takes {}, which overlaps {} of {}.", words.Code(identity.Short(o.a)), words.Strong(o.ranges[0].String()),
		words.Strong(o.ranges[1].String()), words.Code(identity.Short(o.b)))
}

func overlapsByNetwork(fresh, others []*snapshot.Instance, side snapshot.Side) []overlap {
	byNetwork := map[any][]*snapshot.Instance{}
	for _, in := range others {
		byNetwork[networkOf(in, side)] = append(byNetwork[networkOf(in, side)], in)
	}
	delete(byNetwork, nil)
	var out []overlap
	for _, same := range group.By(fresh, func(in *snapshot.Instance) any { return networkOf(in, snapshot.After) }) {
		out = append(out, overlaps(same, byNetwork[networkOf(same[0], snapshot.After)], side)...)
	}
	return out
}

// networkOf returns what is equal for subnets of one network, or nil if that is not known.
func networkOf(in *snapshot.Instance, side snapshot.Side) any {
	values := in.Values(side)
	for _, name := range catalog.Networks {
		if network := values.Get(name).Text(); network != "" && catalog.Of(in.Addr.Type).Class == catalog.Subnet {
			network = catalog.NormalizeID(network)
			return [3]string{in.Addr.Type, values.Get("resource_group_name").Text() + values.Get("project").Text(),
				network[strings.LastIndexByte(network, '/')+1:]}
		}
	}
	return nil
}

// overlapsAmong returns each new subnet whose range meets that of an earlier new one.
func overlapsAmong(fresh []*snapshot.Instance) []overlap {
	var out []overlap
	var widest heldRange
	for _, h := range sortedRanges(fresh, nil, snapshot.After) {
		if !widest.Overlaps(h.Prefix) {
			widest = h
		} else if widest.in != h.in {
			out = append(out, h.meets(widest))
		}
	}
	return out
}

// newNetworkOf is networkOf for after the plan, when the network may be new too. If the
// plan does not tell which instance that is, it returns the scope that holds them.
func (f *finder) newNetworkOf(in *snapshot.Instance) any {
	if known := networkOf(in, snapshot.After); known != nil {
		return known
	}
	for _, name := range catalog.Networks {
		switch l := f.links.At(in, snapshot.After, value.Path{value.Member(name)}); {
		case l == nil:
		case l.To != nil && (l.Firm() || len(l.To.Resource.Instances) == 1):
			return l.To
		case l.To == nil && l.Why != nil && l.Why.Enclosed:
			return l.Scope
		}
	}
	return nil
}

// rangeConflicts reports new subnets whose ranges overlap ones that stay, or each other.
func (f *finder) rangeConflicts() {
	var fresh, staying []*snapshot.Instance
	for _, in := range f.snap.Instances {
		if catalog.Of(in.Addr.Type).Class != catalog.Subnet || !in.IsCurrent() {
			continue
		}
		if in.Stays() && slices.Equal(catalog.RangesOf(in.Before), catalog.RangesOf(in.After)) {
			staying = append(staying, in)
		} else if in.Exists(snapshot.After) {
			fresh = append(fresh, in)
		}
	}
	f.reportOverlaps(overlapsByNetwork(fresh, staying, snapshot.After), "overlaps one that stays", "overlap ones that stay")
	var mutual []overlap
	for _, same := range group.By(fresh, f.newNetworkOf) {
		switch network := f.newNetworkOf(same[0]).(type) {
		case nil:
		case *links.Scope:
			mutual = append(mutual, crowdedRanges(same, len(presentIn(network)))...)
		default:
			mutual = append(mutual, overlapsAmong(same)...)
		}
	}
	f.reportOverlaps(mutual, "overlaps another new one", "overlap other new ones")
}

// crowdedRanges returns the overlaps of a range that is asked for more often than there are networks, whoever gets which.
func crowdedRanges(fresh []*snapshot.Instance, networks int) []overlap {
	byRange := group.By(overlapsAmong(fresh), func(o overlap) [2]netip.Prefix { return o.ranges })
	return slices.Concat(group.Where(byRange, func(same []overlap) bool {
		return networks == 1 || same[0].ranges[0] == same[0].ranges[1] && len(same) >= networks
	})...)
}

func (f *finder) reportOverlaps(all []overlap, one, many string) {
	for _, same := range byCause(all, func(o overlap) []any { return []any{o.a.Addr.Local(), o.b} }) {
		n := len(same)
		out := newConflict(fmt.Sprintf("The apply will fail: %s %s", words.Count(n, "new range"), words.Pick(n, one, many)))
		for i, o := range same {
			out.between(o.a, o.b)
			out.Instances = append(out.Instances, o.a, o.b)
			if i < mostNamed {
				out.Explanation = out.Explanation.Then("{}", o.tell())
			}
		}
		out.Objects = Objects{Rows: group.Map(same, func(o overlap) Row { return Row{o.b, o.a} }), Unlike: true}
		out.Evidence = []words.Text{words.Say("Subnets of one network cannot share an address.")}
		out.Remedy = words.Say("Give each new subnet a free range, and pin each range to its key.")
		out.blame = blameAttribute(same[0].a, catalog.RangeAttributes...)
		f.add(out)
	}
}
