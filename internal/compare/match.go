package compare

import (
	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

func (c *comparer) objects(side int) []*snapshot.Instance {
	return group.Where(c.sides[side].Snapshot.Instances, (*snapshot.Instance).Managed)
}

// findMode tells, for a plan and a state, whether the state shows the plan's changes.
func (c *comparer) findMode() {
	before, after := c.sides[0].Snapshot, c.sides[1].Snapshot
	if before.Kind == after.Kind {
		c.mode = map[snapshot.Kind]Mode{snapshot.Plan: Plans, snapshot.State: States}[before.Kind]
		return
	}
	if after.Kind == snapshot.Plan {
		c.plan = 1
	}
	state, done, changes := c.sides[1-c.plan].Snapshot, 0, 0
	leaving := map[string]*snapshot.Instance{} // the object that the plan moves away from an address
	for _, in := range c.objects(c.plan) {
		if in.Previous != nil && in.Deposed == "" {
			leaving[in.Previous.String()] = in
		}
	}
	for _, in := range group.Where(c.objects(c.plan), (*snapshot.Instance).Changes) {
		held := state.Instance(in.ID())
		changes++
		switch {
		case !in.Exists(snapshot.After):
			if held == nil && (in.Previous == nil || state.Instance(in.Previous.String()) == nil) {
				done++
			}
		case held == nil, mayStillHold(held, leaving[in.ID()]):
		case in.Action == snapshot.Update || in.Action.Replaces():
			// Was anything that the plan changes changed?
			replaced := identity.ID(in.Before) != identity.ID(held.After) ||
				identity.Compare(in, held, snapshot.Before) == identity.Different
			if c.differ(in, in.Before, held.After) && (replaced || !c.differ(in, in.After, held.After)) {
				done++
			}
		default:
			done++
		}
	}
	if changes == 0 {
		changes, done = c.outputsDone()
	}
	c.mode = Applied
	if done == 0 && changes > 0 {
		c.mode = Pending
	}
}

// mayStillHold reports whether a state's instance has the id of an object, which may be nil, and nothing shows it to be another.
func mayStillHold(held, object *snapshot.Instance) bool {
	if object == nil || identity.ID(object.Before) == "" {
		return false
	}
	return identity.ID(object.Before) == identity.ID(held.After) && identity.Compare(object, held, snapshot.Before) != identity.Different
}

// isOtherObject reports whether an instance of the before side is paired with what is known to be another object.
func (c *comparer) isOtherObject(in *snapshot.Instance) bool {
	return c.sameness[in] == identity.Different
}

// match pairs the objects of the two sides.
func (c *comparer) match() {
	var uploads [2]identity.Upload
	for side, a := range c.sides {
		uploads[side] = identity.Upload{Snapshot: a.Snapshot, Links: a.Links}
	}
	matching := identity.Across(uploads, c.mode == Applied)
	c.other, c.byID, c.sameness = matching.Other, matching.ByID, matching.Sameness
	for _, in := range c.objects(0) {
		c.pairs = append(c.pairs, [2]*snapshot.Instance{in, c.other[0][in]})
	}
	for _, in := range c.objects(1) {
		if c.other[1][in] == nil {
			c.pairs = append(c.pairs, [2]*snapshot.Instance{nil, in})
		}
	}
}

// unrelated reports whether the sides share no object although both have some.
func (c *comparer) unrelated() bool {
	staying := func(side int) bool {
		return !group.All(c.objects(side), func(in *snapshot.Instance) bool {
			return identity.ID(in.Before) == "" || c.mode == Applied && !in.Stays()
		})
	}
	if staying(0) && staying(1) {
		return c.byID == 0
	}
	return len(c.other[0]) == 0 && len(c.objects(0)) > 0 && len(c.objects(1)) > 0 &&
		(c.mode == Plans || c.mode == States || c.sides[c.plan].Summary.Add < c.sides[c.plan].Summary.Instances)
}
