// Package findings says what a plan does to objects, why, and how to avoid it.
//
// People apply plans on its word, so a finding rests only on what is known or
// soundly inferred. What the plan cannot tell becomes a Note.
package findings

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/attach"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/engine/shift"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// Kind names a finding in JSON and in the docs.
type Kind string

// The kinds.
const (
	Rewired      Kind = "rewired"
	Reslotted    Kind = "reslotted"
	Shift        Kind = "shift"
	Rekeyed      Kind = "rekeyed"
	KeysReplaced Kind = "keys-replaced"
	ScaleDown    Kind = "scale-down"
	Conflict     Kind = "conflict"
	Incomplete   Kind = "incomplete"
)

// IsPositional reports whether the kind is one in which an object gets what belongs to another position.
func (k Kind) IsPositional() bool { return k == Rewired || k == Reslotted || k == Shift }

// IsAccident reports whether the kind is one that nobody means, as opposed to one that only asks whether they do.
func (k Kind) IsAccident() bool { return k.IsPositional() || k == Rekeyed || k == Conflict }

// harm orders findings of one severity.
type harm uint8

const (
	labels harm = iota
	downtime
	data
	unseen // part of the plan is missing, which comes before everything
)

// Pair is one thing that a finding hits. What its fields hold depends on the kind.
type Pair struct {
	Object string `json:"object"`
	From   string `json:"from"`
	To     string `json:"to"`
	// Basis is set where To is not simply read from the plan.
	Basis links.Basis `json:"basis,omitempty"`
}

// Finding is one cause, the instances that it hits, the evidence and the remedy.
type Finding struct {
	Handle
	Kind        Kind           `json:"kind"`
	Severity    severity.Level `json:"severity"`
	Title       string         `json:"title"`
	Explanation words.Text     `json:"explanation"`
	Evidence    []words.Text   `json:"evidence"`
	Remedy      words.Text     `json:"remedy"`
	Pairs       []Pair         `json:"pairs"`
	KnockOn     []Effect       `json:"knock_on,omitempty"`
	MovedHCL    string         `json:"moved_hcl,omitempty"`
	Script      string         `json:"script,omitempty"` // for sh, where moved blocks cannot be used
	Candidates  []Candidates   `json:"candidates,omitempty"`
	Unpaired    []string       `json:"unpaired,omitempty"` // for Rekeyed, what is destroyed even with the blocks
	Refactor    []string       `json:"refactor,omitempty"` // the resource or module call to key anew, if that is a cure
	Trial       *Trial         `json:"remedy_outcome,omitempty"`
	Origin

	// Threat ends the sentence "That edit would …". It is set for all that a position can make a danger.
	Threat string `json:"-"`

	Misplacement Misplacement `json:"-"` // for Shift
	Hidden       Hidden       `json:"-"` // for ScaleDown

	Shifts    []*shift.Shift       `json:"-"` // for Shift, one for each set of siblings
	Twins     []identity.Pair      `json:"-"` // for Rekeyed, those that MovedHCL and Script move
	Picks     []Pick               `json:"-"` // for Rewired, where no attachment is involved
	Objects   Objects              `json:"-"`
	Role      catalog.Role         `json:"-"` // what is attached, for Rewired and Reslotted
	Instances []*snapshot.Instance `json:"-"` // all that it hits
	knockOn   []*snapshot.Instance
	facts     []string // for its id: what happens that neither its pairs nor its instances show
	harm      harm
	blame     blame
	// opensWithName is set if Title starts with the user's text, whose case must stay.
	opensWithName bool
}

// Route is a way to avoid a finding.
type Route string

// The routes.
const (
	NoRoute     Route = "none" // none that was tried is safe
	NewKeys     Route = "for_each"
	Pins        Route = "pin" // the keys stay, and a map holds today's values
	KeepBoth    Route = "keep-both"
	Reorder     Route = "reorder"
	MovedBlocks Route = "moved"
)

// Trial is the plan that a finding's remedy is predicted to give. Package refactor fills it in.
type Trial struct {
	Route Route  `json:"route"`
	Key   string `json:"key,omitempty"`
	Pin   bool   `json:"pin,omitempty"`
	snapshot.Counts
	Unsure    int        `json:"unsure"`
	DataLost  []string   `json:"data_lost"`
	Sentence  words.Text `json:"sentence"`
	Remaining []string   `json:"remaining"` // the titles of that plan's findings
}

// IsAccident is as for its kind, and also holds for a scale-down that is known to take the wrong object.
func (f *Finding) IsAccident() bool {
	return f.Kind.IsAccident() || len(f.Hidden.Listed) > 0
}

// Clause returns the title as it stands in the middle of a sentence.
func (f *Finding) Clause() string {
	if f.opensWithName {
		return f.Title
	}
	return words.Lower(f.Title)
}

// Objects is what a finding is about: attachments, one of three kinds of shift, or rows. Pictures are drawn from it.
type Objects struct {
	Attachments attach.Set
	Shift       *shift.Shift
	Inline      *shift.Inline
	Chunks      *shift.Chunks

	Rows    []Row
	Subject string // the resource or module call that the rows belong to, if there is just one
	Unlike  bool   // the two instances of a row are different objects that merely correspond
}

// Row is an old instance beside a new one, by side. Either may be nil.
type Row [2]*snapshot.Instance

// Note is something that the reader must know, and that is no finding: mostly what the plan cannot tell.
type Note struct {
	Handle
	Severity severity.Level `json:"severity"`
	Title    string         `json:"title"`
	Detail   words.Text     `json:"detail"`
	Origin
	Topic Topic `json:"-"`
}

// Topic marks the notes that have a place of their own in a summary.
type Topic uint8

// The topics.
const (
	AnyTopic Topic = iota
	OnDataLoss
	OnChecks
	OnActions
)

// Origin is where in the sources a finding or note comes from. Without sources it is empty.
type Origin struct {
	Location *code.Location `json:"location,omitempty"`
	Cause    words.Text     `json:"cause,omitempty"` // what the code there does
	Lines    []hcl.Range    `json:"-"`               // the code at Location, and then what it rests on
}

// Result is all that there is to say about an upload.
type Result struct {
	Findings []*Finding
	Notes    []Note
	// DataLost is the objects whose data the plan destroys. A host stands for the disks that are declared on it.
	DataLost []*snapshot.Instance
	// Unsettled counts the attached objects whose host after the plan is only inferred, or cannot be told.
	Unsettled int
}

// NoteOn returns the note on a topic, or nil.
func (r Result) NoteOn(topic Topic) *Note {
	if i := slices.IndexFunc(r.Notes, func(n Note) bool { return n.Topic == topic }); i >= 0 {
		return &r.Notes[i]
	}
	return nil
}

// Worst returns the highest severity among the findings, or "".
func (r Result) Worst() severity.Level {
	var worst severity.Level
	for _, f := range r.Findings {
		if f.Severity.Rank() > worst.Rank() {
			worst = f.Severity
		}
	}
	return worst
}

// WorstFirst puts an incomplete plan first, and then the most harmful.
func WorstFirst(x, y *Finding) int {
	if x.harm == unseen || y.harm == unseen {
		if order := cmp.Compare(y.harm, x.harm); order != 0 {
			return order
		}
	}
	return cmp.Or(cmp.Compare(y.Severity.Rank(), x.Severity.Rank()), cmp.Compare(y.harm, x.harm))
}

// EndangersData reports whether data is at stake, which is the worst that a complete plan can do.
func (f *Finding) EndangersData() bool { return f.Severity == severity.Danger && f.harm == data }

// Checked says what a plan with no findings was checked for.
const Checked = "Keyshift checked for objects that change host, slot, subnet or zone, names and addresses that pass to a sibling, " +
	"objects destroyed and created again under another address, keys that push others out, counts that shrink, " +
	"and slots, zones or ranges that clash."

// IsIncomplete reports whether the plan is known to leave something out.
func (r Result) IsIncomplete() bool { return len(r.Findings) > 0 && r.Findings[0].Kind == Incomplete }

// HasAccident reports whether any finding is an accident. A plan without one is quiet.
func (r Result) HasAccident() bool {
	return slices.ContainsFunc(r.Findings, (*Finding).IsAccident)
}
