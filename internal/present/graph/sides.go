package graph

import (
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// Sides is which side of the plan a picture shows.
type Sides string

// The choices.
const (
	Both   Sides = ""
	Before Sides = "before"
	After  Sides = "after"
)

func (s Sides) has(side snapshot.Side) bool {
	return s == Both || (s == Before) == (side == snapshot.Before)
}

func (s Sides) shows(in *snapshot.Instance) bool {
	return s == Both || s == Before && in.Exists(snapshot.Before) || s == After && in.Exists(snapshot.After)
}

// Link returns a link as these sides have it, or nil if they lack it.
func (s Sides) Link(c links.Change) *links.Link {
	switch s {
	case Before:
		return c.On(snapshot.Before)
	case After:
		return c.On(snapshot.After)
	default:
		return c.Link
	}
}

func (s Sides) draws(e edge) bool { return s.Link(e.Change) != nil }

// target returns the one instance that an edge leads to on these sides, or nil.
func (s Sides) target(e edge) *snapshot.Instance {
	if l := s.Link(e.Change); l != nil {
		return l.Sole()
	}
	return nil
}
