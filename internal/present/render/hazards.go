package render

import (
	"net/url"

	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/refactor"
)

// HazardQuery is the query of a hazard's what-if, and of its patch.
func HazardQuery(h refactor.Hazard) string { return "?" + url.Values{"var": h.Flags()}.Encode() }

// Untried says which inputs the search for hazards left out, or returns "".
func Untried(h refactor.Hazards) string {
	const mostNamed = 3
	if len(h.Untried) == 0 {
		return ""
	}
	return "The search is bounded, and did not try every edit to " + words.List(h.Untried, mostNamed) + "."
}

// HazardsText returns the end of the report of `keyshift explain`. It is empty if there is nothing to say.
func HazardsText(h refactor.Hazards) string {
	var out lines
	for _, hazard := range h.Found {
		out.add("")
		out.add("HAZARD  %s", hazard.Title)
		if see := options("--var", hazard.Flags()); len(see) <= longestValue {
			out.add("  That is a later edit, not this one.")
			out.add("  To see it:     keyshift whatif PLAN%s", see)
			out.add("  To prevent it: keyshift fix PLAN%s", options("--for", hazard.Flags()))
		} else {
			out.add("  That is a later edit to %s, not this one. "+
				"--format json has the value for `keyshift whatif --var` and `keyshift fix --for`.", hazard.Variable)
		}
	}
	if untried := Untried(h); untried != "" {
		out.add("")
		out.add("%s", untried)
	}
	return out.String()
}

// hazards ends an entry. They are no part of the plan, so they come last.
func (c *comment) hazards(e Entry) {
	const longestLink = 2000
	if len(e.Hazards) > 0 {
		c.block("### Hazards in later edits")
	}
	for _, h := range e.Hazards {
		links := ""
		if query := HazardQuery(h); e.URL != "" && len(query) <= longestLink {
			links = " · " + link("See it", e.URL+"/whatif"+query) + " · " + link("Remove the trap", e.URL+"/refactor"+query)
		}
		c.block("- %s (%s)%s", escape(words.Clip(h.Title, longestValue)), codeSpan(h.Variable), links)
	}
}
