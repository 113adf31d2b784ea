// Package access tells what a plan adds to or takes from the firewall rules, policies, role grants and public switches
// of AWS, Azure and Google Cloud. It is an aid to the reader: it knows no account, judges no rule, and gates nothing.
package access

import (
	"cmp"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/parallel"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// Direction sums a change up, the one to read first coming first.
type Direction uint8

// The directions.
const (
	Wider    Direction = iota // for certain, it lets something through that the plan's rules did not
	Public                    // something new is open to anyone
	Untold                    // the plan does not show the new rules
	Changed                   // whether it is wider cannot be told, or it is not
	Added                     // the rules of something new
	Narrower                  // it only takes away
)

func (d Direction) String() string {
	return [...]string{"Wider", "Open to all", "Not shown", "Changed", "New", "Narrower"}[d]
}

// Change is what one instance adds or removes.
type Change struct {
	Instance  *snapshot.Instance
	Direction Direction
	Lines     []words.Text
	// Attributes are the switches and the hidden policies that the lines are about.
	Attributes []string
}

func (c *Change) add(d Direction, line words.Text, attributes ...string) {
	c.Direction, c.Lines, c.Attributes = min(c.Direction, d), append(c.Lines, line), append(c.Attributes, attributes...)
}

// holder is an instance with its rules on each side.
type holder struct {
	*snapshot.Instance
	rules [2][]rule
}

type subject struct {
	family family
	name   string
}

type reader struct {
	links  *links.Set
	names  map[string]string // of the objects, by their ids
	scopes map[subject]*scope
	// held has the rules of the instances that change, by side. One that only passes to another instance is no change.
	held  [2]map[string]bool
	steps int
}

// Changes returns those of a plan, in the order of their addresses.
func Changes(s *snapshot.Snapshot, l *links.Set) []Change {
	r := &reader{links: l, names: map[string]string{}, scopes: map[subject]*scope{}, held: [2]map[string]bool{{}, {}}, steps: mostSteps}
	changing := parallel.Map(group.Where(s.Instances, func(in *snapshot.Instance) bool {
		return in.IsCurrent() && in.Action != snapshot.NoOp && !in.Action.Forgets()
	}), readChanging)
	changing = group.Where(changing, func(h *changingHolder) bool { return h != nil })
	for _, h := range changing {
		r.hold(h.holder)
	}
	if len(r.held[snapshot.Before])+len(r.held[snapshot.After]) > 0 {
		r.learnScopes(s, changing)
	}
	return group.Where(group.Map(changing, r.changeOf), func(c Change) bool { return len(c.Lines) > 0 })
}

// changingHolder is a holder with all that its change says by itself, without the rules of other instances.
type changingHolder struct {
	holder
	change   Change
	isUntold bool
}

// readChanging returns nil for an instance that has no bearing on access, as most have.
func readChanging(in *snapshot.Instance) *changingHolder {
	h := holderOf(in)
	c := Change{Instance: in, Direction: Narrower}
	c.addSwitches()
	isUntold := c.addUntold()
	if len(c.Lines)+len(h.rules[snapshot.Before])+len(h.rules[snapshot.After]) == 0 {
		return nil
	}
	return &changingHolder{h, c, isUntold}
}

func holderOf(in *snapshot.Instance) holder {
	h, typ := holder{Instance: in}, in.Addr.Type
	own := cmp.Or(in.Before.Get("id").Text(), in.Address)
	for _, side := range snapshot.Sides {
		if v := in.Values(side); v != nil && in.Exists(side) {
			h.rules[side] = slices.Concat(firewallRules(typ, own, v), policyRules(typ, own, v), grantRules(typ, v))
		}
	}
	// What is replaced along with its group or role still guards that.
	for i, after := range h.rules[snapshot.After] {
		if after.subject == unknown && len(h.rules[snapshot.Before]) > 0 {
			h.rules[snapshot.After][i].subject = h.rules[snapshot.Before][0].subject
		}
	}
	return h
}

func (r *reader) hold(h holder) {
	for _, side := range snapshot.Sides {
		for _, own := range h.rules[side] {
			r.held[side][own.identity()] = true
		}
	}
}

// learnScopes gathers all rules of the plan, also those that stay.
func (r *reader) learnScopes(s *snapshot.Snapshot, changing []*changingHolder) {
	read := make(map[*snapshot.Instance]holder, len(changing))
	for _, h := range changing {
		read[h.Instance] = h.holder
	}
	for _, in := range group.Where(s.Instances, (*snapshot.Instance).IsCurrent) {
		if id := in.Before.Get("id").Text(); id != "" {
			r.names[id] = cmp.Or(r.names[id], identity.Name(in, snapshot.Before))
		}
		h, isRead := read[in]
		if !isRead {
			h = holderOf(in)
		}
		for _, old := range h.rules[snapshot.Before] {
			if !old.denies {
				old.goes = in.Action != snapshot.NoOp && !r.held[snapshot.After][old.identity()]
				r.scopeOf(old).allowedBefore = append(r.scopeOf(old).allowedBefore, old)
			}
		}
		for _, next := range group.Where(h.rules[snapshot.After], func(x rule) bool { return x.denies }) {
			r.scopeOf(next).deniedAfter = append(r.scopeOf(next).deniedAfter, next)
		}
	}
}

func (r *reader) scopeOf(x rule) *scope {
	key := subject{x.family, x.subject}
	if r.scopes[key] == nil {
		r.scopes[key] = &scope{}
	}
	return r.scopes[key]
}

func (r *reader) changeOf(changing *changingHolder) Change {
	h, c := changing.holder, changing.change
	if changing.isUntold {
		return c
	}
	only := func(side, other snapshot.Side) []rule {
		return group.Where(h.rules[side], func(x rule) bool { return !r.held[other][x.identity()] })
	}
	removed, added := only(snapshot.Before, snapshot.After), only(snapshot.After, snapshot.Before)
	for _, name := range []string{"ingress", "egress", "security_rule", "inline_policy"} {
		if h.After.Get(name).IsUnknown() && !h.Before.Get(name).IsEmpty() { // What becomes of those is not shown.
			removed = nil
		}
	}
	for _, p := range pairUp(removed, added) {
		c.add(r.directionOf(h, p), r.say(h, p))
	}
	return c
}

func (r *reader) directionOf(h holder, p pair) Direction {
	switch {
	case h.Stays() && (p.added == nil && p.removed.isList || p.removed == nil && p.added.isList):
		return Changed
	case p.added == nil && p.removed.denies, p.added == nil && p.removed.isOpaque && p.removed.family == grant:
		return Changed
	case p.added == nil:
		return Narrower
	case r.isNew(h, *p.added) && p.added.isOpenToAll():
		return Public
	case r.isNew(h, *p.added):
		return Added
	case r.scopeOf(*p.added).widens(*p.added, &r.steps):
		return Wider
	case p.removed == nil && p.added.denies, p.removed != nil && p.onlyTakesAway():
		return Narrower
	default:
		return Changed
	}
}

// isNew reports whether a rule is about something that the plan creates, and so has nothing to be wider than.
func (r *reader) isNew(h holder, x rule) bool {
	if h.Exists(snapshot.Before) {
		return false
	}
	if x.subject == unknown || strings.HasPrefix(x.subject, h.Address) || x.family != grant && h.After.Get("name").Text() == x.subject {
		return true
	}
	return slices.ContainsFunc(r.links.From(h.Instance, snapshot.After), func(l *links.Link) bool {
		held := h.After.At(l.Path).Text()
		isSubject := held != "" && held == x.subject || x.family == grant && x.subject == "" && l.Pattern != "policy_arn"
		return isSubject && (l.To == nil || !l.To.Exists(snapshot.Before))
	})
}
