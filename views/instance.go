package views

import (
	"strings"

	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/attach"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/present/graph"
)

var fateTones = map[links.Fate]string{links.Added: "is-create", links.Removed: "is-destroy", links.Unsure: "is-warning"}

// onSides returns the links that some sides of the plan have, each as it is there.
func onSides(all []links.Change, sides graph.Sides) []links.Change {
	var shown []links.Change
	for _, c := range all {
		if l := sides.Link(c); l != nil {
			shown = append(shown, links.Change{Link: l, Fate: c.Fate})
		}
	}
	return shown
}

// labelOn returns an instance's name on the sides that are shown. On both, one that changes is "old → new".
func labelOn(in *snapshot.Instance, sides graph.Sides) string {
	if !in.Exists(snapshot.Before) || !in.Exists(snapshot.After) || sides == graph.Before {
		return labelOf(in)
	}
	before, after := identity.Name(in, snapshot.Before), identity.Name(in, snapshot.After)
	if !identity.IsReadable(before) || !identity.IsReadable(after) {
		return labelOf(in)
	}
	short := words.ClipApart([]string{before, after}, longestName)
	switch {
	case sides == graph.After:
		return short[after]
	case before == "" || after == "" || before == after:
		return short[before]
	default:
		return short[before] + graph.Arrow + short[after]
	}
}

func holderOf(l *links.Link) *snapshot.Instance { return l.From }

// howKnown says what a link rests on, unless its value shows it.
func howKnown(l *links.Link) string {
	switch {
	case l.Basis() == links.Inferred:
		return "· " + inference(l)
	case l.Basis() == links.FromSources:
		return "· from the sources"
	case l.Sole() == nil:
		return "· only the resource is known"
	default:
		return ""
	}
}

// describePartner says where and when an attachment holds, and whether that is inferred.
func describePartner(p graph.Partner) string {
	parts := []string{words.Clip(p.Slot.String(), longestName)}
	if p.Fate != attach.Kept {
		parts = append(parts, [...]string{snapshot.Before: "now", snapshot.After: "after apply"}[p.Side])
	}
	if l := p.Inference(); l != nil {
		parts = append(parts, howKnown(l))
	}
	return strings.Trim(strings.Join(parts, " "), " ·")
}
