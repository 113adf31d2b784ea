package render

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/model/leftout"
	"github.com/keyshift/keyshift/internal/present/summary"
)

// SetHeadline says how many of some files have anything that stands out.
func SetHeadline(standingOut, files int) string {
	verb := words.Pick(standingOut, "needs", "need")
	return fmt.Sprintf("%s of %s %s a closer look", words.Number(standingOut), words.Count(files, "file"), verb)
}

// LeftOutHeadline says that a set lacks some files of its folder.
func LeftOutHeadline(list *leftout.List) string {
	return "This set is incomplete: " + words.Count(list.Count, "file") + " could not be read"
}

// LeftOutCaution says what follows from that.
func LeftOutCaution(list *leftout.List) string {
	return "Nothing here covers what " + words.Pick(list.Count, "it", "they") + " would add, change or destroy."
}

// OpeningOfSet returns the Opening of a Review that names what its set left out, which may be nil, before anything else.
func OpeningOfSet(list *leftout.List) string {
	const mostNamed, longestName = 20, 80
	if list == nil {
		return Marker
	}
	named := group.First(list.Files, mostNamed)
	lines := group.Map(named, func(f leftout.File) string {
		return "- " + codeSpan(words.Clip(f.Name, longestName)) + ": " + styled(words.Backticked(f.Cause.Reason()))
	})
	if more := list.Count - len(named); more > 0 {
		lines = append(lines, "- And "+words.Number(more)+" more.")
	}
	return fmt.Sprintf("%s\n\n## 🟡 %s\n\n%s\n\n%s", Marker, LeftOutHeadline(list), LeftOutCaution(list), strings.Join(lines, "\n"))
}

// set writes an overview, then each finding that several members share, once, and then what is each member's own.
func (c *comment) set(setURL string, all []told) {
	c.block("## %s", link("Keyshift: "+SetHeadline(len(group.Where(all, told.standsOut)), len(all)), setURL))
	c.writePreface()
	c.block("%s", overview(all))
	isShared := map[*findings.Finding]bool{}
	for _, shared := range summary.SharedAmong(group.Map(all, func(t told) *analysis.Analysis { return t.Analysis })) {
		for _, o := range shared {
			isShared[o.Finding] = true
		}
		if !c.finding(all[shared[0].Member].Entry, shared[0].Position, sayMembers(all, shared)) {
			return
		}
	}
	for _, t := range all {
		if (t.standsOut() || t.Analysis.Summary.Destroy > 0) && !c.entry(t, isShared) {
			return
		}
	}
}

// unreadable names the members that the comment says nothing of.
func (c *comment) unreadable(entries []Entry) {
	const mostNamed = 20
	if len(entries) > 0 {
		c.block("**This leaves out %s that could not be read:** %s. Upload the set again.",
			words.Count(len(entries), "file"), words.List(group.Map(entries, Entry.name), mostNamed))
	}
}

func (t told) standsOut() bool { return t.Worst.Level != "" }

func (e Entry) name() string { return escape(words.Clip(cmp.Or(e.Title, "Untitled"), 80)) }

// sayMembers names those that share a finding, each with its own title where that differs.
func sayMembers(all []told, shared []summary.Occurrence) string {
	const mostNamed = 20
	named := make([]string, len(shared))
	for i, o := range group.First(shared, mostNamed+1) { // The rest is only counted.
		named[i] = link(all[o.Member].name(), all[o.Member].placeOf(o.Position))
		if o.Title != shared[0].Title {
			named[i] += " (" + escape(words.Clip(o.Title, 100)) + ")"
		}
	}
	return fmt.Sprintf("In %s: %s. What follows is the first one's; the others have their own objects and moves.\n\n",
		words.Count(len(shared), "file"), words.List(named, mostNamed))
}

// overview lists as many files as leave most of a comment to the findings.
func overview(all []told) string {
	const mostListed = 60
	for listed := mostListed; ; listed /= 2 {
		rows := table([]string{"File", "Counts", "Verdict"}, len(all), listed, func(i int) []string {
			t := all[i]
			verdict := signs[t.Worst.Level] + " " + escape(words.Clip(cmp.Or(t.Worst.Title, t.Headline), 100))
			return []string{link(t.name(), t.URL), Counts(t.Analysis.Snapshot.Kind, t.Analysis.Summary), strings.TrimSpace(verdict)}
		})
		if len(rows) <= CommentLimit/3 {
			return rows
		}
	}
}
