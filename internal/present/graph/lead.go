package graph

import (
	"slices"

	"github.com/keyshift/keyshift/internal/engine/attach"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// markLead marks what a screen that is too small for the picture shows first: one row, and the other ends of its links that change.
func (v *view) markLead() {
	lead := v.leadRow()
	if lead == nil {
		return
	}
	lead.Leads = true
	if lead.In == nil {
		return
	}
	mark := func(in *snapshot.Instance) {
		if row := v.rowOf[in.Seq]; row != nil {
			row.Relinked = true
		}
	}
	for _, i := range slices.Concat(v.out[lead.In.Seq], v.in[lead.In.Seq]) {
		if e := v.edges[i]; e.Fate != links.Kept && v.Sides.target(e) != nil {
			mark(e.From)
			mark(v.Sides.target(e))
		}
	}
	for _, p := range v.Partners(lead.In, v.Sides) {
		if p.Fate != attach.Kept {
			mark(p.With)
		}
	}
}

// leadRow returns the selection, or else the first row that destroys something, or nil.
func (v *view) leadRow() *Row {
	if v.Select != nil {
		return v.rowOf[v.Select.Seq]
	}
	for _, c := range v.picture.Cards {
		for _, in := range c.instances {
			if in.Action.Destroys() {
				return v.rowOf[in.Seq]
			}
		}
	}
	return nil
}
