package compare

import (
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// sortFindings calls two findings the same if they are of one kind and hit a common object.
func (c *comparer) sortFindings() {
	switch {
	case c.mode == States:
		c.Findings.Introduced = c.hostChanges()
		return
	case c.mode == Applied, c.mode == Pending && c.plan == 0: // A state resolves nothing: the findings came true, or are yet to.
		c.Findings.Remaining = c.sides[c.plan].Findings
		return
	}
	type mark struct {
		kind   findings.Kind
		object *snapshot.Instance // as on the before side; nil for a finding that names none
	}
	marks := func(side int, f *findings.Finding) []mark {
		if len(f.Instances) == 0 {
			return []mark{{kind: f.Kind}}
		}
		named := group.Map(f.Pairs, func(p findings.Pair) *snapshot.Instance { return c.sides[side].Snapshot.Instance(p.Object) })
		named = group.Where(named, func(in *snapshot.Instance) bool { return in != nil })
		if len(named) == 0 {
			named = f.Instances
		}
		return group.Map(named, func(in *snapshot.Instance) mark {
			if side == 1 && c.other[1][in] != nil {
				in = c.other[1][in]
			}
			return mark{f.Kind, in}
		})
	}
	var has [2]map[mark]bool
	for side, a := range c.sides {
		has[side] = map[mark]bool{}
		for _, f := range a.Findings {
			for _, m := range marks(side, f) {
				has[side][m] = true
			}
		}
	}
	for side, a := range c.sides {
		for _, f := range a.Findings {
			switch shared := slices.ContainsFunc(marks(side, f), func(m mark) bool { return has[1-side][m] }); {
			case side == 0 && !shared:
				c.Findings.Resolved = append(c.Findings.Resolved, f)
			case side == 1 && !shared:
				c.Findings.Introduced = append(c.Findings.Introduced, f)
			case side == 1:
				c.Findings.Remaining = append(c.Findings.Remaining, f)
			}
		}
	}
}

// hostChanges finds the objects that are on another host, or in another slot, in the second state.
func (c *comparer) hostChanges() []*findings.Finding {
	if c.Unrelated || len(c.Differences) == 0 {
		return nil
	}
	return analysis.Of(snapshot.Between(c.pairs, c.isOtherObject)).Findings
}

// markIntended finds the objects whose removal from a list caused a resolved shift. The first plan kept them
// alive in their neighbours' roles, so a correct fix is the first to destroy them.
func (c *comparer) markIntended() {
	dropped := map[*snapshot.Instance]bool{}
	for _, f := range c.Findings.Resolved {
		for _, s := range f.Shifts {
			for _, in := range s.Dropped() {
				dropped[in] = true
			}
		}
	}
	for i, d := range c.Differences {
		c.Differences[i].Intended = c.mode == Plans && dropped[d.In[0]] && c.loses(d) && d.In[1].Action == snapshot.Delete
	}
}
