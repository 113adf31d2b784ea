// Package compare sets two uploads side by side. It matches objects, not
// addresses, so that a refactor shows only what it really changes.
package compare

import (
	"cmp"
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/engine/moved"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/equal"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// Mode is what the two uploads are to each other.
type Mode string

// The modes.
const (
	Plans   Mode = "plans"
	States  Mode = "states"
	Applied Mode = "applied" // a plan, and the state after its apply
	Pending Mode = "pending" // a plan, and a state in which it has not been applied
)

// Result is a comparison. Arrays of two hold the before side, then the after side.
type Result struct {
	Mode      Mode             `json:"mode"`
	Verdict   string           `json:"verdict"`
	Severity  severity.Level   `json:"severity,omitempty"` // of the verdict; empty for good news
	Unrelated bool             `json:"unrelated"`
	Kinds     [2]snapshot.Kind `json:"kinds"`
	Summaries struct {
		Before snapshot.Summary `json:"before"`
		After  snapshot.Summary `json:"after"`
	} `json:"summary"`
	Findings struct {
		Resolved   []*findings.Finding `json:"resolved"`
		Introduced []*findings.Finding `json:"introduced"`
		Remaining  []*findings.Finding `json:"remaining"`
	} `json:"findings"`
	Differences []Difference `json:"differences"`
	// Outputs lists the root outputs that differ, and UncomparedOutputs those that may. Both are in order of name.
	Outputs           []OutputDifference `json:"outputs"`
	UncomparedOutputs []UncomparedOutput `json:"uncompared_outputs"`
	// Moves lists the existing objects that end up at different addresses.
	Moves    []moved.Move `json:"moves"`
	MovedHCL string       `json:"moved_hcl,omitempty"`
	// EndingMoves lists the other objects that have two addresses: those that a plan destroys or forgets.
	EndingMoves []EndingMove `json:"ending_moves,omitempty"`
	// Script has `state mv` commands for sh, where the version of Terraform has no moved blocks.
	Script string `json:"script,omitempty"`
	// Unmovable counts the moves between two states that neither MovedHCL nor Script makes.
	Unmovable int `json:"unmovable,omitzero"`
	// Unproven counts the moves between two states that may as well be rebuilds:
	// the object's id is only a name, and it has no other mark.
	Unproven int `json:"unproven,omitzero"`
	// Hidden counts the values that could not be compared because they are secret.
	Hidden     int         `json:"hidden"`
	Inferences *Inferences `json:"inferences,omitempty"`
}

// EndingMove is an object at two addresses that does not outlast both sides.
type EndingMove struct {
	From  string    `json:"from"`
	To    string    `json:"to"`
	Fates [2]string `json:"fates"` // what each side does to it
}

// Difference is an object whose fate or values differ. An address is empty on a side that lacks the object.
type Difference struct {
	Before     string       `json:"before"`
	After      string       `json:"after"`
	Name       string       `json:"name,omitempty"`
	IP         string       `json:"ip,omitempty"`
	Change     Change       `json:"change"`
	Fates      [2]string    `json:"fates"` // what each side does to it
	Attributes []string     `json:"attributes,omitempty"`
	Links      []LinkChange `json:"links,omitempty"`
	// HiddenChanges names the attributes in which a plan changes a secret, and the other side does not.
	HiddenChanges []string `json:"hidden_changes,omitempty"`
	Rebuilt       bool     `json:"rebuilt,omitzero"`   // it is replaced by an object with its id
	DataLost      bool     `json:"data_lost,omitzero"` // it held data, and a later state lacks it or has another in its place
	// Intended is set if the second plan destroys it, and a shift in the first shows that it was taken out of its list.
	Intended bool `json:"intended,omitzero"`

	In      [2]*snapshot.Instance `json:"-"`
	options equal.Options
}

// Change is the way in which an object differs.
type Change string

// The changes, the most serious first.
const (
	Went     Change = "went"     // it exists in the end only on the before side
	Replaced Change = "replaced" // another object has its place
	Fate     Change = "fate"     // two plans do different things to it
	Values   Change = "values"
	Came     Change = "came" // it exists in the end only on the after side
)

// LinkChange is an attribute that points at different objects on the two sides.
type LinkChange struct {
	Attribute string `json:"attribute"`
	Before    string `json:"before"`
	After     string `json:"after"`
}

// Inferences says whether the links that were inferred from a plan came true in its apply.
type Inferences struct {
	True  int          `json:"true"`
	False []LinkChange `json:"false"` // Attribute holds the whole address here
}

type comparer struct {
	sides    [2]*analysis.Analysis
	mode     Mode
	plan     int // which side is the plan, where only one is
	untyped  bool
	pairs    [][2]*snapshot.Instance
	other    [2]map[*snapshot.Instance]*snapshot.Instance
	byID     int                                      // pairs that have equal ids
	sameness map[*snapshot.Instance]identity.Sameness // of each pair, by its instance on the before side
	*Result
}

// Of compares two uploads.
func Of(before, after *analysis.Analysis) *Result {
	c := &comparer{sides: [2]*analysis.Analysis{before, after}, Result: &Result{}}
	c.untyped = before.Snapshot.Untyped || after.Snapshot.Untyped
	c.Summaries.Before, c.Summaries.After = before.Summary, after.Summary
	c.Kinds = [2]snapshot.Kind{before.Snapshot.Kind, after.Snapshot.Kind}
	c.findMode()
	c.match()
	c.Mode, c.Unrelated = c.mode, c.unrelated()
	for _, pair := range c.pairs {
		c.examine(pair)
	}
	order := []Change{Went, Replaced, Fate, Values, Came}
	rank := func(d Difference) int {
		if d.Change == Went && !d.In[0].Exists(snapshot.Before) { // What was never created is no loss.
			return len(order)
		}
		if d.DataLost {
			return -1
		}
		return slices.Index(order, d.Change)
	}
	slices.SortStableFunc(c.Differences, func(a, b Difference) int { return rank(a) - rank(b) })
	c.compareOutputs()
	c.sortFindings()
	c.markIntended()
	if c.mode == States {
		c.offerMoves()
	}
	c.conclude()
	return c.Result
}

func ends(in *snapshot.Instance) bool { return in != nil && in.Exists(snapshot.After) }

func (c *comparer) examine(pair [2]*snapshot.Instance) {
	d := Difference{In: pair}
	var addresses [2]string
	for side, in := range pair {
		d.Fates[side] = c.fate(side, in)
		if in != nil {
			addresses[side] = in.Address
			d.Name = cmp.Or(d.Name, identity.PresentName(in))
			d.IP = cmp.Or(d.IP, identity.IP(in, in.FirstSide()))
		}
	}
	d.Before, d.After = addresses[0], addresses[1]
	a, b := pair[0], pair[1]
	if c.isEndingMove(a, b) {
		c.EndingMoves = append(c.EndingMoves, EndingMove{a.Address, b.Address, d.Fates})
	}
	switch {
	case ends(a) && ends(b):
		if c.isMove(a, b) {
			c.Moves = append(c.Moves, moved.Move{From: a.Address, To: b.Address})
		}
		c.compareValues(&d)
		c.compareLinks(&d)
		d.Change = c.changeOf(d)
		if d.Change == Replaced && c.isOtherObject(a) {
			d.Rebuilt = identity.ID(a.Before) != "" && identity.ID(a.Before) == identity.ID(b.Before)
			d.DataLost = c.mode == States && findings.HoldsData(a)
		}
	case ends(a):
		d.Change = Went
		d.DataLost = c.mode == States && !c.Unrelated && findings.HoldsData(a)
	case ends(b):
		d.Change = Came
	case c.mode == Plans && d.Fates[0] != d.Fates[1]:
		d.Change = Fate
	}
	if d.Change != "" {
		c.Differences = append(c.Differences, d)
	}
}

// isMove reports whether a pair is one existing object at two addresses.
func (c *comparer) isMove(a, b *snapshot.Instance) bool {
	if a.Deposed != "" || b.Deposed != "" { // A deposed object has no address of its own: it follows the current one.
		return false
	}
	return a.Address != b.Address && a.Exists(snapshot.Before) && b.Exists(snapshot.Before) && !c.isOtherObject(a)
}

// isEndingMove is isMove for an object that a plan destroys or forgets. Either instance may be nil.
func (c *comparer) isEndingMove(a, b *snapshot.Instance) bool {
	return a != nil && b != nil && (!ends(a) || !ends(b)) && c.isMove(a, b)
}

func (c *comparer) changeOf(d Difference) Change {
	a, b := d.In[0], d.In[1]
	switch {
	case c.mode == Plans && d.Fates[0] != d.Fates[1]:
		return Fate
	case c.mode == Pending && d.In[c.plan].Action.Replaces(), c.mode != Plans && a.Stays() && b.Stays() && c.isOtherObject(a):
		return Replaced
	case c.mode == Applied && d.In[c.plan].Action.Replaces() && identity.Survives(d.In[c.plan], d.In[1-c.plan]):
		return Fate
	case len(d.Attributes)+len(d.Links)+len(d.HiddenChanges) > 0:
		return Values
	case c.mode == Pending && d.In[c.plan].Action == snapshot.Update: // The new values are not known yet.
		return Fate
	default:
		return ""
	}
}

func (c *comparer) fate(side int, in *snapshot.Instance) string {
	switch {
	case in == nil:
		return "absent"
	case c.sides[side].Snapshot.Kind == snapshot.State:
		return "present"
	case in.Action == snapshot.NoOp:
		return "keep"
	default:
		return in.Action.String()
	}
}

// offerMoves writes the blocks or commands that lead from one state to the other.
func (c *comparer) offerMoves() {
	before, after := c.sides[0].Snapshot, c.sides[1].Snapshot
	pairs := group.Map(c.Moves, func(m moved.Move) moved.Pair {
		return moved.Pair{Old: before.Instance(m.From), New: after.Instance(m.To)}
	})
	c.Unproven = len(group.Where(pairs, func(p moved.Pair) bool { return c.mayBeRebuilt(p.Old) }))
	advice := moved.Advise(before, after, pairs)
	c.MovedHCL = moved.HCL(advice.Blocks)
	c.Script = moved.Script(moved.Sh, after.Program(), moved.StateMv(advice.Commands))
	c.Unmovable = len(advice.Obstacles) - len(advice.Commands)
}

// mayBeRebuilt reports whether nothing shows that a moved object is still the same one.
// An attachment is left out: it holds nothing, and whether its ends were rebuilt is asked of them.
func (c *comparer) mayBeRebuilt(in *snapshot.Instance) bool {
	return c.sameness[in] == identity.Unproven && !catalog.Attaches(in.Addr.Type)
}
