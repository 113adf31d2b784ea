package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/engine/moved"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

const cannotShowApply = ", and this state cannot show whether it has been applied"

// conclude puts the comparison into one sentence.
func (c *comparer) conclude() {
	c.Severity = findings.Result{Findings: slices.Concat(c.Findings.Introduced, c.Findings.Remaining)}.Worst()
	differing := len(c.Differences) + len(c.Outputs)
	quiet := differing+len(c.Findings.Introduced)+len(c.Findings.Resolved) == 0
	switch {
	case c.Unrelated:
		c.Verdict, c.Severity = "These seem to be about different infrastructure: they have no object in common", severity.Warning
	case c.mode == Applied:
		c.concludeApply()
	case c.mode == Pending && c.changesOnlySecrets():
		c.Verdict = "The plan changes " + c.secrets() + cannotShowApply
	case c.changesOnlyUnseenOutputs():
		c.Verdict = "The plan changes " + words.Count(c.unseenOutputChanges(), "output") + cannotShowApply
	case quiet && len(c.Moves) == 0:
		c.Verdict = "No difference"
	case differing+len(c.Findings.Introduced) == 0 && len(c.Moves) > 0:
		c.Verdict = "Nothing but addresses changes: " + words.Count(len(c.Moves), "object") + words.Pick(len(c.Moves), " moves", " move")
	default:
		c.concludeChanges()
	}
	if !c.Unrelated {
		c.addHidden()
		c.addUnproven()
	}
	left := findings.Result{Findings: c.Findings.Remaining}
	if c.mode == Plans && left.Worst() == severity.Danger && !c.Unrelated && (!quiet || len(c.Moves) > 0) {
		c.Verdict += "; a danger remains" // Fewer destroys must not read as a cure.
	}
	if slices.ContainsFunc(c.sides[:], (*analysis.Analysis).IsIncomplete) {
		c.Verdict += "; but a plan here is incomplete"
		c.warn()
	}
	c.Verdict += "."
}

// changesOnlySecrets reports whether the sides differ, and only in what is hidden.
func (c *comparer) changesOnlySecrets() bool {
	onlySecrets := func(d Difference) bool { return d.Change == Values && len(d.Attributes)+len(d.Links) == 0 }
	return len(c.Differences) > 0 && len(c.Moves)+len(c.Outputs) == 0 && group.All(c.Differences, onlySecrets)
}

// changesOnlyUnseenOutputs reports whether all that a plan would do to a state is to change outputs that cannot be compared.
func (c *comparer) changesOnlyUnseenOutputs() bool {
	return c.mode == Pending && len(c.Differences)+len(c.Outputs)+len(c.Moves) == 0 && c.unseenOutputChanges() > 0
}

// unseenOutputChanges counts the outputs that a plan changes, and that cannot be compared with the state's.
func (c *comparer) unseenOutputChanges() int {
	return len(group.Where(c.UncomparedOutputs, func(o UncomparedOutput) bool { return o.ChangedByPlan[c.plan] }))
}

// differing counts the objects and the outputs that differ, in words.
func (c *comparer) differing() string {
	objects, outputs := words.Count(len(c.Differences), "object"), words.Count(len(c.Outputs), "output")
	switch {
	case len(c.Outputs) == 0:
		return objects
	case len(c.Differences) == 0:
		return outputs
	default:
		return objects + " and " + outputs
	}
}

// unseen counts what may hide a difference, in words. That a plan did not know what its apply would give hides none.
func (c *comparer) unseen() []string {
	var all []string
	if c.Hidden > 0 {
		all = append(all, words.Count(c.Hidden, "hidden value"))
	}
	unknown := group.Where(c.UncomparedOutputs, func(o UncomparedOutput) bool { return o.Doubt != IsHidden })
	if len(unknown) > 0 && c.mode != Applied {
		all = append(all, words.Count(len(unknown), "unknown output"))
	}
	return all
}

// secrets counts the hidden values that are known to change, in words.
func (c *comparer) secrets() string { return words.Count(c.secretsChanged(), "hidden value") }

func (c *comparer) secretsChanged() (n int) {
	for _, d := range c.Differences {
		n += len(d.HiddenChanges)
	}
	return n
}

// addHidden keeps a verdict from being good news where secrets change, or where what cannot be seen may.
func (c *comparer) addHidden() {
	switch n := c.secretsChanged(); {
	case n > 0 && c.mode == Pending && c.changesOnlySecrets(), c.changesOnlyUnseenOutputs():
		c.raise(severity.Info)
	case n > 0:
		c.Verdict += "; " + c.secrets() + words.Pick(n, " changes", " change")
		c.raise(severity.Info)
	case len(c.unseen()) > 0 && len(c.Differences)+len(c.Outputs) == 0:
		c.Verdict += ", as far as can be seen: " + strings.Join(c.unseen(), " and ") + " cannot be compared"
		c.raise(severity.Info)
	}
}

// sayDataLost says what data the second state lacks, or returns "". A state does not tell whether what it lacks
// was destroyed or only forgotten.
func (c *comparer) sayDataLost() string {
	losses := group.Where(c.Differences, func(d Difference) bool { return d.DataLost })
	n, noun := len(losses), findings.NounOf(firstOfEach(losses))
	holders := words.Count(n, noun) + " that held data " + words.IsAre(n)
	switch went := len(group.Where(losses, func(d Difference) bool { return d.Change == Went })); {
	case n == 0:
		return ""
	case went == 0:
		return "the data in " + words.Count(n, "replaced "+noun) + " is lost"
	case went == n:
		return holders + " gone"
	default:
		return holders + " gone or replaced"
	}
}

func firstOfEach(all []Difference) []*snapshot.Instance {
	return group.Map(all, func(d Difference) *snapshot.Instance { return d.In[0] })
}

// weighDestroys tells of the objects that only the second plan destroys, and warns unless they are meant to go and hold no data.
func (c *comparer) weighDestroys() []string {
	var clauses []string
	meant := group.Where(c.Differences, func(d Difference) bool { return d.Intended })
	lost := len(group.Where(c.Differences, c.loses)) - len(meant)
	rise := c.Summaries.After.Destroy - c.Summaries.Before.Destroy
	// A total that falls, or stays, can hide that other objects are destroyed now.
	if c.mode == Plans && lost > 0 && (rise <= 0 || len(meant) > 0) {
		clauses = append(clauses, words.Count(lost, "object")+" "+words.IsAre(lost)+" newly destroyed")
	}
	takesData := slices.ContainsFunc(firstOfEach(meant), findings.HoldsData)
	if len(meant) > 0 {
		clauses = append(clauses, sayIntended(meant, takesData))
	}
	if lost > 0 || takesData || c.mode == Plans && rise > len(meant) {
		c.warn()
	}
	return clauses
}

func sayIntended(meant []Difference, takesData bool) string {
	const longestName = 60
	n := len(meant)
	subject := words.Count(n, "removed object")
	if n == 1 && meant[0].Name != "" {
		subject = "the removed " + words.Clip(meant[0].Name, longestName)
	}
	clause := subject + " now " + words.Pick(n, "goes", "go") + " as intended"
	if takesData {
		clause += " (data is lost with " + words.Pick(n, "it", "them") + ")"
	}
	return clause
}

// addUnproven owns up to the moves that may be rebuilds. It warns if one of them holds data.
func (c *comparer) addUnproven() {
	if c.Unproven == 0 {
		return
	}
	c.Verdict += "; but " + words.Count(c.Unproven, "moved object") + " may have been rebuilt, since the states know " +
		words.Pick(c.Unproven, "it", "them") + " only by name"
	c.raise(severity.Info)
	for _, m := range c.Moves {
		if in := c.sides[0].Snapshot.Instance(m.From); c.mayBeRebuilt(in) && findings.HoldsData(in) {
			c.warn()
		}
	}
}

func (c *comparer) concludeApply() {
	c.Verdict = "The apply went as planned"
	if len(c.Differences)+len(c.Outputs) > 0 {
		c.Verdict = "The apply differed from the plan in " + c.differing()
		c.warn()
	}
	switch i := c.Inferences; {
	case i == nil:
	case len(i.False) > 0:
		c.Verdict += fmt.Sprintf(", and %s of %s did not come true", words.Number(len(i.False)),
			words.Count(len(i.False)+i.True, "inferred link"))
	default:
		c.Verdict += ", and " + words.Pick(i.True, "the inferred link", "all "+words.Count(i.True, "inferred link")) + " came true"
	}
}

func (c *comparer) concludeChanges() {
	var heads, details []string
	if len(c.Findings.Resolved) > 0 && c.mode == Plans {
		heads = append(heads, c.gone(c.Findings.Resolved[0]))
	}
	if len(c.Findings.Introduced) > 0 {
		heads = append(heads, c.arrived(c.Findings.Introduced[0]))
	}
	before, after := c.Summaries.Before.Destroy, c.Summaries.After.Destroy
	lost := c.sayDataLost()
	switch {
	case c.mode == States:
		details = c.countChanges()
		if len(heads) == 0 && lost != "" { // These counts include the objects that the verdict opens with.
			details[0] = "in all, " + details[0]
		}
	case c.mode == Pending:
		heads = append([]string{"the plan has not been applied to this state"}, heads...)
		details = append(details, c.differing()+" would change")
	case before != after:
		details = append(details, fmt.Sprintf("%s became %s", words.Count(before, "destroy"), words.Number(after)))
	case len(heads)+len(c.Outputs) == 0 || len(c.Differences) > 0:
		details = append(details, words.Count(len(c.Differences), "object")+words.Pick(len(c.Differences), " differs",
			" differ")+" in fate or values")
	}
	details = append(details, c.weighDestroys()...)
	if n := len(c.Moves); n > 0 {
		details = append(details, words.Count(n, "object")+c.howMoved(n))
	}
	if n := len(c.Outputs); n > 0 && c.mode != Pending {
		details = append(details, words.Count(n, "output")+words.Pick(n, " differs", " differ"))
	}
	c.Verdict = strings.Join(heads, ", but ")
	if c.mode == Pending {
		c.Verdict = strings.Join(heads, ", and ")
	}
	if len(details) > 0 && strings.Contains(c.Verdict, ": ") {
		c.Verdict += "; "
	} else if len(details) > 0 && len(heads) > 0 {
		c.Verdict += ": "
	}
	if last := len(details) - 1; last > 0 {
		details[last] = "and " + details[last]
	}
	c.Verdict += strings.Join(details, ", ")
	if lost != "" {
		c.Verdict = lost + "; " + c.Verdict
		c.raise(severity.Danger)
	}
	c.Verdict = words.Capital(c.Verdict)
}

// countChanges says how many objects met each change between two states.
func (c *comparer) countChanges() []string {
	var clauses []string
	for _, kind := range []struct {
		change    Change
		rebuilt   bool
		one, many string
	}{
		{Went, false, "went", "went"},
		{Came, false, "came", "came"},
		{Replaced, false, "was replaced", "were replaced"},
		{Replaced, true, "was rebuilt under its old name", "were rebuilt under their old names"},
		{Values, false, "changed values", "changed values"},
	} {
		n := len(group.Where(c.Differences, func(d Difference) bool { return d.Change == kind.change && d.Rebuilt == kind.rebuilt }))
		if n > 0 {
			clauses = append(clauses, words.Count(n, "object")+" "+words.Pick(n, kind.one, kind.many))
		}
	}
	return clauses
}

// loses reports whether the after side destroys or lacks an existing object that the before side keeps.
func (c *comparer) loses(d Difference) bool {
	if c.mode == States {
		return d.Change == Went || d.Change == Replaced
	}
	destroys := func(in *snapshot.Instance) bool {
		return in != nil && (in.Action == snapshot.Delete || in.Action.Replaces())
	}
	return destroys(d.In[1]) && !destroys(d.In[0])
}

// warn makes the verdict at least a warning.
func (c *comparer) warn() { c.raise(severity.Warning) }

// raise makes the verdict at least as severe as a level.
func (c *comparer) raise(level severity.Level) {
	if c.Severity.Rank() < level.Rank() {
		c.Severity = level
	}
}

// howMoved says "only" if the after side does nothing else to the objects that it moves.
func (c *comparer) howMoved(n int) string {
	after := c.sides[1].Snapshot
	switch {
	case c.mode == States:
		return " changed address"
	case group.All(c.Moves, func(m moved.Move) bool { return after.Instance(m.To).Action == snapshot.NoOp }):
		return words.Pick(n, " only changes address", " only change address")
	default:
		return words.Pick(n, " ends up at another address", " end up at other addresses")
	}
}

// gone says that a finding is resolved, without claiming more where another of its kind is left.
func (c *comparer) gone(f *findings.Finding) string {
	if slices.ContainsFunc(c.sides[1].Findings, func(o *findings.Finding) bool { return o.Kind == f.Kind }) {
		return "“" + f.Title + "” is resolved"
	}
	switch f.Kind {
	case findings.Rewired:
		return "no " + string(f.Role) + " moves any more"
	case findings.Reslotted:
		return "nothing changes its slot any more"
	case findings.Shift:
		return "nothing shifts any more"
	case findings.Rekeyed:
		return "nothing is destroyed for its address any more"
	case findings.KeysReplaced:
		return "the old keys stay"
	case findings.Conflict:
		return "the conflict is gone"
	case findings.Incomplete:
		return "the plan no longer says that it is incomplete"
	default:
		return "the count no longer shrinks"
	}
}

func (c *comparer) arrived(f *findings.Finding) string {
	if n := len(f.Pairs); f.Kind == findings.Rekeyed && n > 0 && c.mode == Plans {
		return words.Count(n, "object") + words.Pick(n, " is", " are") + " now destroyed and created again"
	}
	if c.mode != Plans {
		return f.Clause()
	}
	return "now " + f.Clause()
}
