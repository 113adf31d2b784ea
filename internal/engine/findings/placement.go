package findings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/parallel"
	"github.com/keyshift/keyshift/internal/engine/attach"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/engine/shift"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/config"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// placement is siblings that stay who they are, and take a link or a zone from their position.
// Each is given as an object that is attached to its place.
type placement struct {
	shift.Spread
	all        attach.Set
	moves      []*attach.Attachment
	bystanders []*attach.Attachment // the moves that leave a place which is still in use
}

// Pick is an attribute of an instance that gets another value only because of the instance's position.
type Pick struct {
	In   *snapshot.Instance
	Path value.Path
}

// placements reports objects that go to another subnet, zone or host because position picks it.
func (f *finder) placements() {
	var found []*placement
	for _, s := range f.placeable() {
		for _, feature := range s.features() {
			if p := f.placementOf(s.Siblings, feature); p != nil && f.isByPosition(p) {
				found = append(found, p)
			}
		}
	}
	for _, same := range byCause(found, func(p *placement) []any { return []any{p.bystanders[0].Via, p.signature()} }) {
		f.add(f.describePlacement(same))
	}
}

// placeable returns the siblings that may have a placement. What attachments do is judged by following their objects.
func (f *finder) placeable() []siblingSet {
	return group.Where(f.siblingSets, func(s siblingSet) bool { return f.roleOf(s.Instances[0].Resource.Block) == "" })
}

// readFeaturesAhead reads on another core what placements will ask for.
func (f *finder) readFeaturesAhead() (wait func()) {
	sets := f.placeable()
	return parallel.Start(func() {
		parallel.Map(sets, func(s siblingSet) []*identity.Feature { return s.features() })
	})
}

// signature is equal where one expression picks for several blocks: the same keys move, between as many places.
func (p *placement) signature() string {
	keys := group.Map(p.moves, func(a *attach.Attachment) string { return p.Key(a.Via).Text() })
	return fmt.Sprint(len(p.Places[snapshot.Before]), len(p.Places[snapshot.After]), keys)
}

// placementOf returns nil unless the feature says where the siblings are or point, and one of them leaves a place for no reason of its own.
func (f *finder) placementOf(s snapshot.Siblings, feature *identity.Feature) *placement {
	if !feature.Passes || !saysWhere(feature) {
		return nil
	}
	p := &placement{Spread: shift.SpreadOf(s, feature)}
	inUse := map[string]bool{}
	for _, place := range p.Places[snapshot.After] {
		inUse[place] = true
	}
	for i, in := range s.Instances {
		was, is := f.placeOf(p, i, snapshot.Before), f.placeOf(p, i, snapshot.After)
		if was == nil || is == nil {
			continue
		}
		was.Other, is.Other = is, was
		was.Fate = fateOfPlace(was.Host, is.Host, feature.Texts[snapshot.Before][i] == feature.Texts[snapshot.After][i])
		is.Fate = was.Fate
		if was.Fate != attach.Moved {
			continue
		}
		p.moves = append(p.moves, was)
		if inUse[feature.Texts[snapshot.Before][i]] && !f.explained[in] && !f.conflicting[in] {
			p.bystanders = append(p.bystanders, was)
		}
	}
	if len(p.bystanders) == 0 {
		return nil
	}
	return p
}

// saysWhere reports whether a feature is a link, a zone or the like, or the id of something outside the plan.
func saysWhere(feature *identity.Feature) bool {
	name, sample := feature.Path.Last(), cmp.Or(feature.Texts[snapshot.Before]...)
	if feature.IsLink || catalog.IsPlace(name) {
		return true
	}
	isID := catalog.IsDistinctiveID(sample) && strings.Contains(name, "_id") || strings.HasPrefix(sample, "arn:")
	return isID && feature.Rank != identity.Setting // That of an image is a setting.
}

// placeOf records where the i-th sibling is on one side. It returns nil if that is nowhere.
func (f *finder) placeOf(p *placement, i int, side snapshot.Side) *attach.Attachment {
	in, text := p.Instances[i], p.Texts[side][i]
	if text == "" || text == identity.NotSet {
		return nil
	}
	place := attach.End{In: p.Targets[side][i], Link: identity.OnlyLinkAt(f.links, in, side, p.Path)}
	if text != identity.NotKnown && place.In == nil {
		place.Text = text
	}
	a := &attach.Attachment{Via: in, Role: catalog.Generic, Object: attach.End{In: in}, Host: place, Fate: attach.New}
	if side == snapshot.Before {
		a.Fate = attach.Destroyed
	}
	p.all[side] = append(p.all[side], a)
	return a
}

func fateOfPlace(was, is attach.End, same bool) attach.Fate {
	switch {
	case same:
		return attach.Kept
	case attach.Leaves(was, is):
		return attach.Moved
	default:
		return attach.Untold
	}
}

// isByPosition tells arithmetic on the index from a failover, a single edit and a table that is kept by hand.
func (f *finder) isByPosition(p *placement) bool {
	if !p.KeepsOrder() && !p.isShuffled() {
		return false
	}
	e, _ := p.Expression(f.snap.Config, p.Path.Pattern())
	has := func(kinds ...config.Kind) bool {
		return slices.ContainsFunc(e.References, func(r config.Reference) bool { return slices.Contains(kinds, r.Kind) })
	}
	readsTable := has(config.EachValue) || f.readsRepeatedList(p.Siblings, e)
	if use, known := f.positionUseIn(p.blame()); known {
		if use.isArithmetic() {
			return p.IsResized() || !slices.Equal(p.Places[snapshot.Before], p.Places[snapshot.After])
		}
		readsTable = use.kind != computes
	}
	isCounted := p.Key(p.Instances[0]).IsIndex()
	switch {
	case !p.KeepsOrder() && !isCounted: // Named siblings go round in the order of their list, which the plan does not show.
		inputs := group.Where(group.Distinct(e.References, config.Reference.Input), func(input string) bool { return input != "" })
		return !has(config.EachValue) && p.Shares() && (p.Fits || f.readsRepeatedList(p.Siblings, e) && len(inputs) > 1)
	case !p.Fits || readsTable && p.Shares() && !p.IsResized():
		return false
	case !isCounted && !p.IsResized():
		return p.Shares() && len(p.moves) > 1 && p.placesAreResized()
	case len(p.moves) > 1:
		return true
	default:
		onlyIndex := has(config.CountIndex) && !has(config.Variable, config.Local)
		return isCounted && (onlyIndex && p.placesAreResized() || p.IsResized() && (!p.Shares() || !readsTable))
	}
}

// isShuffled reports whether a new order of the places is more than a failover, which swaps two and is meant.
func (p *placement) isShuffled() bool {
	return p.IsPermutation() && len(p.Places[snapshot.Before]) > 2 && len(p.rebuilt()) > 1
}

// readsRepeatedList reports whether an expression reads a variable or local that the count or for_each does too.
func (f *finder) readsRepeatedList(s snapshot.Siblings, e config.Expression) bool {
	repeated := s.Repetition(f.snap.Config)
	return slices.ContainsFunc(e.References, func(r config.Reference) bool {
		return r.Input() != "" && slices.ContainsFunc(repeated, func(ref string) bool { return strings.HasSuffix(ref, r.Input()) })
	})
}

// placesAreResized reports whether the plan adds or removes an instance of what the siblings point at.
func (p *placement) placesAreResized() bool {
	place := p.bystanders[0].Host.In
	return place != nil && slices.ContainsFunc(place.Resource.Block.Instances(), func(in *snapshot.Instance) bool {
		return in.Exists(snapshot.Before) != in.Exists(snapshot.After)
	})
}

func (p *placement) blame() blame {
	first := p.bystanders[0]
	b := blameAttribute(first.Via, p.Path.Pattern())
	b.siblings, b.picks = &p.Siblings, &picking{noun: p.noun()}
	if first.Host.In != nil {
		b.picks.among = first.Host.In.Resource
	}
	return b
}
