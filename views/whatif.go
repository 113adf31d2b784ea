package views

import (
	"context"
	"net/url"
	"slices"
	"strconv"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/present/controls"
	"github.com/keyshift/keyshift/internal/refactor"
	"github.com/keyshift/keyshift/internal/refactor/whatif"
)

const (
	controlsInSight    = 8
	mostControls       = 150
	findingsInForecast = 5
	longestShownValue  = 120
)

// WhatIfView is a change, and the plans that it leads to.
type WhatIfView struct {
	Inputs *whatif.Inputs
	Change whatif.Change

	Today, Fixed *refactor.Forecast
	Mistake      string // why there is no Today
	NoFix        string // why there is no Fixed
}

// QueryOf spells a change as the query of a URL.
func QueryOf(change whatif.Change) string {
	if len(change) == 0 {
		return ""
	}
	return encode(url.Values{"var": change.Flags()})
}

func (u Upload) whatIf(ctx context.Context, change whatif.Change) string {
	return u.page(ctx, "/whatif") + QueryOf(change)
}

// controls returns those that are in sight, and those that are folded away. What the change sets is always in sight.
func (v WhatIfView) controls() (shown, folded []controls.Control) {
	deciding := v.Inputs.Deciding()
	first := group.First(deciding, controlsInSight)
	if len(first) == 0 {
		first = group.First(v.Inputs.OtherVariables(), controlsInSight)
	}
	inSight := group.Unique(slices.Concat(first, group.Map(v.Change, func(s whatif.Setting) *whatif.Input { return s.Input })))
	all := slices.Concat(deciding, v.Inputs.OtherVariables())
	rest := group.Where(all, func(in *whatif.Input) bool { return !slices.Contains(inSight, in) })
	of := func(in *whatif.Input) controls.Control { return controls.Of(in, v.Change) }
	return group.Map(inSight, of), group.Map(group.First(rest, mostControls), of)
}

// idOf returns an element's id that is the same for an input on every page of the upload.
func (v WhatIfView) idOf(part string, c controls.Control) string {
	return part + "-" + strconv.Itoa(slices.Index(v.Inputs.All, c.Input))
}

// doRow is the value of a row's button.
func doRow(verb string, position int) string { return verb + ":" + strconv.Itoa(position) }

// steppers returns a few of the numbers that decide, to try from another page.
func steppers(inputs *whatif.Inputs) []controls.Control {
	const most = 3
	numbers := group.Where(inputs.Deciding(), func(in *whatif.Input) bool { return in.Shape == whatif.Number })
	all := group.Map(group.First(numbers, most), func(in *whatif.Input) controls.Control { return controls.Of(in, nil) })
	return group.Where(all, func(c controls.Control) bool { return c.Kind == controls.Stepper })
}
