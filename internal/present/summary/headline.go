package summary

import (
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/present/access"
)

// clause is something that a headline may say.
type clause struct {
	level         severity.Level
	opening, text string // as it starts a sentence, and as it stands inside one
	about         []*snapshot.Instance
}

func plainClause(level severity.Level, text string, about []*snapshot.Instance) clause {
	return clause{level, words.Capital(text), text, about}
}

// standouts returns all that an upload may be ranked by, the worst first. Among equals, a finding comes first.
func (t *teller) standouts() []clause {
	all := group.Map(t.Findings, func(f *findings.Finding) clause { return clause{f.Severity, f.Title, f.Clause(), f.Instances} })
	if len(t.DataLost) > 0 {
		all = append(all, plainClause(severity.Danger, t.sayDataLost(), t.DataLost))
	}
	for _, n := range t.Notes {
		if n.Topic == findings.OnChecks || n.Topic == findings.OnActions || n.Topic == findings.AnyTopic && n.Severity == severity.Danger {
			all = append(all, clause{n.Severity, n.Title, words.Lower(n.Title), nil})
		}
	}
	if wider := t.accessOf(access.Wider); len(wider) > 0 {
		text := words.Few(len(wider), "change") + words.Pick(len(wider), " widens", " widen") + " access"
		all = append(all, plainClause(severity.Warning, text, wider))
	}
	slices.SortStableFunc(all, func(a, b clause) int { return b.level.Rank() - a.level.Rank() })
	return all
}

func (t *teller) accessOf(d access.Direction) []*snapshot.Instance {
	some := group.Where(t.access, func(c access.Change) bool { return c.Direction == d })
	return group.Map(some, func(c access.Change) *snapshot.Instance { return c.Instance })
}

func (t *teller) worst() Item {
	if all := t.standouts(); len(all) > 0 {
		return Item{all[0].level, all[0].opening}
	}
	return Item{}
}

func (t *teller) sayDataLost() string {
	lost := t.DataLost
	fate := sayFate(lost)
	holdsItself := func(in *snapshot.Instance) bool { return catalog.Of(typeOf(in)).Data }
	isEmptied := func(in *snapshot.Instance) bool {
		return in.Action.Replaces() && catalog.ContentOf(in.After) == catalog.Empty
	}
	switch {
	case !group.All(lost, func(in *snapshot.Instance) bool { return isDestroyed(in) && holdsItself(in) }):
		return "data is lost in " + sayObjects(lost)
	case group.All(lost, isEmptied):
		return sayObjects(lost) + fate + " empty"
	default:
		return sayObjects(lost) + fate + " with " + words.Pick(len(lost), "its", "their") + " data"
	}
}

// sayObjects names one object, and counts several.
func sayObjects(all []*snapshot.Instance) string {
	if len(all) == 1 {
		return "the " + nounOf(all[0]) + " " + called(all[0])
	}
	if kinds := group.Distinct(all, nounOf); len(kinds) > 2 {
		return words.Count(len(all), "object")
	}
	return census(all, 2)
}

func sayFate(destroyed []*snapshot.Instance) string {
	rebuilt := group.Where(destroyed, func(in *snapshot.Instance) bool { return in.Action.Replaces() })
	verb := words.Pick(len(destroyed), " is ", " are ")
	switch len(rebuilt) {
	case 0:
		return verb + "destroyed"
	case len(destroyed):
		return verb + "rebuilt"
	default:
		return verb + "destroyed or rebuilt"
	}
}

// sayPlan returns one sentence with the worst of the plan, and what else there is to it.
func (t *teller) sayPlan(sections []Section) (headline string, sequel words.Text) {
	const mostClauses = 2
	candidates := t.standouts()
	if t.IsIncomplete() { // Nothing else can be trusted without it.
		first := slices.IndexFunc(candidates, func(c clause) bool { return c.opening == t.Findings[0].Title })
		candidates = slices.Concat(candidates[first:first+1], candidates[:first], candidates[first+1:])
	}
	isSaid := map[*snapshot.Instance]bool{}
	isNew := func(in *snapshot.Instance) bool { return !isSaid[in] }
	var chosen []clause
	choose := func(c clause) {
		if len(chosen) < mostClauses && (len(c.about) == 0 || slices.ContainsFunc(c.about, isNew)) {
			chosen = append(chosen, c)
			for _, in := range c.about {
				isSaid[in] = true
			}
		}
	}
	for _, c := range candidates {
		choose(c)
	}
	for _, say := range []func([]*snapshot.Instance) clause{sayDestroyed, t.sayOpened, sayUpdated, sayCreated} {
		unsaid := group.Where(t.Snapshot.Instances, func(in *snapshot.Instance) bool { return in.Managed() && isNew(in) })
		if c := say(unsaid); len(c.about) > 0 {
			choose(withOther(c, chosen))
		}
	}
	changing := group.Where(t.Snapshot.Instances, func(in *snapshot.Instance) bool { return in.Managed() && in.Action != snapshot.NoOp })
	switch {
	case len(chosen) == 0:
	case len(t.Findings) > 0: // What a finding is about cuts across the counts.
		sequel = sayTotals("In all", changing)
	default:
		sequel = t.sayRest(group.Where(changing, isNew), sections)
	}
	if len(t.Findings) == 0 && t.Summary.Change+t.Summary.Destroy > 0 && t.Unsettled == 0 && !slices.ContainsFunc(t.Notes, isDoubt) {
		sequel = sequel.Then("Keyshift found no object that changes host, name or address by accident.")
	}
	switch len(chosen) {
	case 0:
		return t.sayNoChange(), sequel
	case 1:
		return chosen[0].opening, sequel
	default:
		return chosen[0].opening + joint(chosen[0].opening+chosen[1].text) + chosen[1].text, sequel
	}
}

// joint keeps two clauses apart where one has an "and" or a comma of its own.
func joint(both string) string {
	if strings.ContainsAny(both, ",:") || strings.Contains(both, " and ") {
		return "; "
	}
	return ", and "
}

func isDoubt(n findings.Note) bool { return n.Topic == findings.AnyTopic && n.Severity.IsHarm() }

// withOther says that a count leaves out the like objects that the headline has spoken of already.
func withOther(c clause, earlier []clause) clause {
	count, nouns := words.Number(len(c.about)), group.Distinct(c.about, nounOf)
	rest, isCounted := strings.CutPrefix(c.text, count+" ")
	isLike := func(in *snapshot.Instance) bool { return len(nouns) > 2 || slices.Contains(nouns, nounOf(in)) }
	if isCounted && slices.ContainsFunc(earlier, func(e clause) bool { return slices.ContainsFunc(e.about, isLike) }) {
		return plainClause(c.level, count+" other "+rest, c.about)
	}
	return c
}

func sayDestroyed(all []*snapshot.Instance) clause {
	destroyed := group.Where(all, isDestroyed)
	if len(destroyed) == 0 {
		return clause{}
	}
	return plainClause("", sayObjects(destroyed)+sayFate(destroyed), destroyed)
}

func (t *teller) sayOpened([]*snapshot.Instance) clause {
	open := t.accessOf(access.Public)
	if len(open) == 0 {
		return clause{}
	}
	return plainClause("", sayObjects(open)+words.Pick(len(open), " is", " are")+" new and open to all", open)
}

func sayUpdated(all []*snapshot.Instance) clause {
	return sayDone(all, snapshot.Update, "updated in place")
}

func sayCreated(all []*snapshot.Instance) clause { return sayDone(all, snapshot.Create, "created") }

func sayDone(all []*snapshot.Instance, action snapshot.Action, done string) clause {
	some := group.Where(all, func(in *snapshot.Instance) bool { return in.Action == action })
	if len(some) == 0 {
		return clause{}
	}
	return plainClause("", sayObjects(some)+words.Pick(len(some), " is ", " are ")+done, some)
}

// sayRest counts the changes that the headline is not about.
func (t *teller) sayRest(rest []*snapshot.Instance, sections []Section) words.Text {
	if len(rest) == 0 {
		losesNothing := t.Summary.Destroy == 0 && len(t.DataLost) == 0
		if losesNothing && t.Summary.Add+t.Summary.Change > 0 && !t.IsIncomplete() && t.Summary.Unknown == 0 {
			return words.Say("Nothing is destroyed.")
		}
		return nil
	}
	for _, s := range sections {
		if l := s.Lines[0]; l.Tag == "Tags only" && len(rest) > 1 && s.About != "" && slices.Equal(l.Instances, rest) {
			return words.Say("The other {} changes are one edit of tags.", words.Number(len(rest)))
		}
	}
	return sayTotals("Besides", rest)
}

// totalVerbs has the verb for each snapshot.Action.String that the totals count, in the order in which they are said.
var totalVerbs = []struct{ action, verb string }{
	{"destroy", "destroys"}, {"replace", "rebuilds"}, {"update", "updates"}, {"create", "creates"}, {"forget", "forgets"},
}

func sayTotals(opening string, rest []*snapshot.Instance) words.Text {
	var parts []string
	for _, total := range totalVerbs {
		if some := group.Where(rest, func(in *snapshot.Instance) bool { return in.Action.String() == total.action }); len(some) > 0 {
			parts = append(parts, total.verb+" "+words.Count(len(some), "object"))
		}
	}
	if len(parts) == 0 {
		return nil
	}
	return words.Say("{}, the plan {}.", opening, words.List(parts, len(parts)))
}

// sayNoChange is the headline of a plan that creates, updates and destroys nothing.
func (t *teller) sayNoChange() string {
	var parts []string
	for _, c := range []struct {
		n    int
		text string
	}{
		{t.Summary.Unknown, "does something unknown to " + words.Count(t.Summary.Unknown, "object")},
		{t.Summary.Forget, "forgets " + words.Count(t.Summary.Forget, "object")},
		{t.Summary.Import, "imports " + words.Count(t.Summary.Import, "object")},
		{t.Summary.Move, "gives " + words.Count(t.Summary.Move, "object") + " another address"},
		{len(t.Snapshot.ChangedOutputs()), "changes " + words.Count(len(t.Snapshot.ChangedOutputs()), "output")},
	} {
		if c.n > 0 {
			parts = append(parts, c.text)
		}
	}
	switch {
	case len(parts) > 0:
		return "This plan only " + words.List(parts, len(parts))
	case len(t.drifted()) > 0:
		return "This plan changes nothing, but " + words.Count(len(t.drifted()), "object") + " changed outside " + t.Snapshot.Tool()
	default:
		return "This plan changes nothing"
	}
}

func (t *teller) sayState() (headline string, sequel words.Text) {
	managed := group.Where(t.Snapshot.Instances, (*snapshot.Instance).IsCurrent)
	if len(managed) == 0 {
		return "This state manages nothing", nil
	}
	if stores := group.Where(managed, findings.HoldsData); len(stores) > 0 {
		sequel = words.Say("Data is kept in {}: {}.", census(stores, mostNamed), names(stores, mostNamed))
	}
	return "This state manages " + census(managed, mostNamed), sequel
}
