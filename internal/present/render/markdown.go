package render

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/present/listing"
	"github.com/keyshift/keyshift/internal/present/summary"
	"github.com/keyshift/keyshift/internal/refactor"
)

// Marker starts every review comment, so that a pipeline can find its own and update it.
const Marker = "<!-- keyshift -->"

// FindingsPerPage is how many findings one page shows, which deep links must know.
const FindingsPerPage = 12

// Entry is one upload in a comment. Title and URL may be empty.
type Entry struct {
	Title, URL string
	Analysis   *analysis.Analysis // nil for a member of a set that could not be read
	Hazards    []refactor.Hazard
	Story      *summary.Summary // of the analysis, if that has been worked out already
	// Fix searches for the patch that cures the findings. It may be nil, and so may its answer.
	Fix func() *refactor.Fix
}

var signs = map[severity.Level]string{severity.Danger: "🔴 Danger", severity.Warning: "🟡 Warning", severity.Info: "🔵 Info"}

// Markdown returns the review comment for one upload.
func Markdown(e Entry) string { return MarkdownOfSet("", []Entry{e}) }

// told is an entry with its story.
type told struct {
	Entry
	*summary.Summary
}

func toldOf(e Entry) told {
	if e.Story != nil {
		return told{e, e.Story}
	}
	return told{e, summary.Of(e.Analysis)}
}

func (t told) standing() snapshot.Standing { return t.Worst.Standing(t.Analysis) }

// MarkdownOfSet returns one review comment for several uploads, the worst first. It never exceeds CommentLimit.
func MarkdownOfSet(setURL string, entries []Entry) string {
	return Review{SetURL: setURL, Entries: entries}.Markdown()
}

// Markdown returns the review comment, with the worst upload first. It never exceeds CommentLimit.
func (r Review) Markdown() string {
	const reserve = 2048 // for the closing line, and for a marker that a pipeline adds
	setURL, entries := r.SetURL, r.Entries
	c := &comment{limit: CommentLimit - reserve, preface: r.preface()}
	c.block("%s", cmp.Or(r.Opening, Marker))
	c.unreadable(group.Where(entries, func(e Entry) bool { return e.Analysis == nil }))
	entries = group.Where(entries, func(e Entry) bool { return e.Analysis != nil })
	all := group.Map(entries, toldOf)
	slices.SortStableFunc(all, func(a, b told) int { return snapshot.WorstFirst(a.standing(), b.standing()) })
	whole := setURL
	if len(all) == 1 {
		whole = cmp.Or(setURL, all[0].URL)
		c.entry(all[0], nil)
	} else if len(all) > 1 {
		c.set(setURL, all)
	}
	if c.cut {
		c.limit = CommentLimit - reserve/2
		if !c.block("Shortened to fit a comment. %s", link("The page has all of it.", whole)) {
			c.block("Shortened to fit a comment.")
		}
	}
	return strings.TrimSuffix(c.String(), "\n")
}

// tab links to one of an upload's pages, after other text. Without a URL it is nothing.
func (e Entry) tab(label, path string) string {
	if e.URL == "" {
		return ""
	}
	return " · " + link(label, e.URL+path)
}

// entry writes one upload, without the findings that have been told for several. It reports whether that fitted.
func (c *comment) entry(e told, isShared map[*findings.Finding]bool) bool {
	a := e.Analysis
	about := escape(strings.TrimSpace(a.Snapshot.Tool() + " " + words.Clip(a.Snapshot.Version, 40)))
	if e.Title != "" {
		about = escape(words.Clip(e.Title, 200)) + " · " + about
	}
	tabs := e.tab("Graph", "/graph") + e.tab("Changes", "/changes")
	counts := fmt.Sprintf("**%s** · %s%s", Counts(a.Snapshot.Kind, a.Summary), about, tabs)
	if !c.block("## %s\n\n%s", link("Keyshift: "+escape(words.Clip(e.Headline, longestHeadline)), e.URL), counts) {
		return false
	}
	if e.Sequel != nil {
		c.block("%s", styled(e.Sequel))
	}
	c.writePreface()
	c.notes(e.Warnings)
	// What is destroyed must not be crowded out by the findings, so its room is kept for it.
	rest := &comment{limit: min(CommentLimit/3, c.limit-c.Len())}
	for _, section := range e.Sections {
		rest.section(e.Entry, section)
	}
	rest.hazards(e.Entry)
	rest.caveats(e)
	c.limit -= rest.Len()
	c.findings(e.Entry, isShared)
	// A patch for one of several workspaces that share their code could harm the others.
	if !slices.ContainsFunc(a.Findings, func(f *findings.Finding) bool { return isShared[f] }) {
		c.fix(e.Entry)
	}
	c.limit, c.cut = c.limit+rest.Len(), c.cut || rest.cut
	c.WriteString(rest.String())
	return !c.cut
}

const longestHeadline = 300

func (c *comment) notes(all []findings.Note) {
	for _, n := range group.First(all, FindingsPerPage) {
		c.block("> **%s.** %s", escape(n.Title), styled(n.Detail))
	}
}

// caveats are small and last.
func (c *comment) caveats(e told) {
	var all []string
	if len(e.Analysis.Findings) == 0 {
		all = append(all, "No findings.")
	}
	for _, n := range group.First(e.Caveats, FindingsPerPage) {
		all = append(all, escape(n.Title)+". "+styled(n.Detail))
	}
	if a := e.Analysis; a.Sources != nil {
		_, line := findings.SaySources(a.Snapshot, a.Sources)
		all = append(all, escape(line))
	}
	if len(all) > 0 {
		c.block("<sub>%s</sub>", strings.Join(all, " "))
	}
}

func (c *comment) findings(e Entry, isShared map[*findings.Finding]bool) {
	for i, f := range e.Analysis.Findings {
		if !isShared[f] && !c.finding(e, i, "") {
			return
		}
	}
}

// placeOf returns the link of an entry's i-th finding, or "".
func (e Entry) placeOf(i int) string {
	if e.URL == "" {
		return ""
	}
	return e.URL + FindingPath(i)
}

// FindingPath leads from an upload's own path to its i-th finding.
func FindingPath(i int) string {
	if i >= FindingsPerPage {
		return fmt.Sprintf("?page=%d#finding-%d", i/FindingsPerPage+1, i+1)
	}
	return fmt.Sprintf("#finding-%d", i+1)
}

// finding writes an entry's i-th finding, with a paragraph after its title, and reports whether that fitted.
func (c *comment) finding(e Entry, i int, paragraph string) bool {
	a, f := e.Analysis, e.Analysis.Findings[i]
	explanation := styled(slices.Concat(append([]words.Text{f.Explanation}, spaced(f.Evidence)...)...))
	title := link(escape(words.Clip(f.Title, 200)), e.placeOf(i))
	if paragraph == "" { // Otherwise the finding stands for several, each with its own id.
		title += acceptedMark(f)
		explanation += " " + codeSpan(f.ID)
	}
	if !c.block("### %s: %s\n\n%s%s", signs[f.Severity], title, paragraph, explanation) {
		return false
	}
	c.origin(f.Origin, a.Snapshot.Sources)
	c.details(f)
	offer := ""
	if LeadsToFix(a, f) {
		offer = e.tab(FixOffer, "/refactor")
	} else if len(f.Refactor) > 0 {
		offer = e.tab(Offer(f), "/refactor?"+refactorQuery(f).Encode())
	}
	c.block("**What to do.** %s%s", styled(f.Remedy), offer)
	const longestCode = 8000
	if len(f.MovedHCL) > longestCode && e.URL != "" {
		c.block("%s", link("Download moved.tf", e.URL+"/moved.tf"))
	} else if f.MovedHCL != "" {
		c.block("<details><summary>moved.tf</summary>\n\n%s\n</details>", fenced("hcl", f.MovedHCL))
	}
	return true
}

// origin writes the line that causes a finding. Without sources it writes nothing.
func (c *comment) origin(o findings.Origin, sources *code.Tree) {
	if o.Location == nil {
		return
	}
	c.block("%s", strings.TrimSpace("At "+codeSpan(o.Location.String())+": "+styled(o.Cause)))
	var text strings.Builder
	for _, line := range listing.Excerpts(sources, o.Lines[:1])[0].Lines {
		text.WriteString(line.Text() + "\n")
	}
	c.block("%s", fenced("hcl", text.String()))
}

func spaced(sentences []words.Text) []words.Text {
	return group.Map(sentences, func(t words.Text) words.Text { return words.Say(" {}", t) })
}

func (c *comment) details(f *findings.Finding) {
	const mostRows = 30
	columns := Columns(f.Kind)
	if len(f.Pairs) == 0 || f.MovedHCL != "" {
		return
	}
	rows := table(group.Map(columns, func(c Column) string { return c.Heading }), len(f.Pairs), mostRows, func(i int) []string {
		cells := group.Map(columns, func(c Column) string { return codeSpan(c.Of(f.Pairs[i])) })
		cells[len(cells)-1] += BasisNote(f.Pairs[i].Basis)
		return cells
	})
	if f.Kind != findings.Rewired {
		rows = "<details><summary>By address</summary>\n\n" + rows + "\n</details>"
	}
	c.block("%s", rows)
}

func refactorQuery(f *findings.Finding) url.Values {
	request := refactor.RequestFor(f)
	query := url.Values{"resource": request.Resources}
	if request.KeepBoth {
		query.Set("keep", "both")
	}
	return query
}
