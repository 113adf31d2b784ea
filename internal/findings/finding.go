// Package findings says what a plan does to objects, why, and how to avoid it.
//
// People apply plans on its word, so a finding rests only on what is known or
// soundly inferred. What the plan cannot tell becomes a Note.
package findings

import (
	"cmp"
	"slices"

	"github.com/keyshift/keyshift/internal/attach"
	"github.com/keyshift/keyshift/internal/links"
	"github.com/keyshift/keyshift/internal/snapshot"
	"github.com/keyshift/keyshift/internal/words"
)

// Kind names a finding in JSON and in the docs.
type Kind string

// The kinds.
const (
	Rewired    Kind = "rewired"
	Reslotted  Kind = "reslotted"
	Incomplete Kind = "incomplete"
)

// Severity is how much harm is at stake.
type Severity string

// The severities.
const (
	Danger  Severity = "danger"
	Warning Severity = "warning"
	Info    Severity = "info"
)

// Rank is higher for more harm, and 0 for no severity at all.
func (s Severity) Rank() int { return slices.Index([]Severity{Info, Warning, Danger}, s) + 1 }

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
	Kind        Kind         `json:"kind"`
	Severity    Severity     `json:"severity"`
	Title       string       `json:"title"`
	Explanation words.Text   `json:"explanation"`
	Evidence    []words.Text `json:"evidence"`
	Remedy      words.Text   `json:"remedy"`
	Pairs       []Pair       `json:"pairs"`

	Board     *attach.Board        `json:"-"` // the picture, for findings about attachments
	Instances []*snapshot.Instance `json:"-"` // all that it hits
	harm      harm
}

// Note is something that the reader must know, and that is no finding: mostly what the plan cannot tell.
type Note struct {
	Severity Severity   `json:"severity"`
	Title    string     `json:"title"`
	Detail   words.Text `json:"detail"`
}

// Result is all that there is to say about an upload.
type Result struct {
	Findings []*Finding
	Notes    []Note
}

// Worst returns the highest severity among the findings, or "".
func (r Result) Worst() Severity {
	var worst Severity
	for _, f := range r.Findings {
		if f.Severity.Rank() > worst.Rank() {
			worst = f.Severity
		}
	}
	return worst
}

type finder struct {
	snap        *snapshot.Snapshot
	links       *links.Set
	attachments attach.Set
	byMaker     map[maker]*attach.Set // memo of madeLike
	Result
}

// Find examines a plan, and returns its findings with the most harmful first. A state has none.
func Find(s *snapshot.Snapshot, l *links.Set, a attach.Set) Result {
	f := &finder{snap: s, links: l, attachments: a}
	if s.Kind == snapshot.State {
		return f.Result
	}
	f.incomplete()
	f.rewired()
	f.reslotted()
	f.untold()
	f.unrecognized()
	first := func(x *Finding) int { return int(x.harm / unseen) }
	slices.SortStableFunc(f.Findings, func(x, y *Finding) int {
		return cmp.Or(cmp.Compare(first(y), first(x)), cmp.Compare(y.Severity.Rank(), x.Severity.Rank()), cmp.Compare(y.harm, x.harm))
	})
	slices.SortStableFunc(f.Notes, func(x, y Note) int { return cmp.Compare(y.Severity.Rank(), x.Severity.Rank()) })
	return f.Result
}

func (f *finder) add(finding *Finding) { f.Findings = append(f.Findings, finding) }

// groupBy splits items by key, keeping the order in which keys first appear.
func groupBy[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	index := map[K]int{}
	for _, item := range items {
		k := key(item)
		i, ok := index[k]
		if !ok {
			i, index[k], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}

// distinct returns each text that items give, once, in order.
func distinct[T any](items []T, text func(T) string) []string {
	var out []string
	for _, group := range groupBy(items, text) {
		out = append(out, text(group[0]))
	}
	return out
}

func where[T any](items []T, keep func(T) bool) []T {
	var out []T
	for _, item := range items {
		if keep(item) {
			out = append(out, item)
		}
	}
	return out
}

func addressOf(in *snapshot.Instance) string { return in.Address }

func blockOf(in *snapshot.Instance) string { return in.Resource.Block.Address }

// Checked says what a plan with no findings was checked for.
const Checked = "Keyshift checked for volumes, addresses, interfaces, targets and subnets that change host or slot."

// IsIncomplete reports whether the plan is known to leave something out.
func (r Result) IsIncomplete() bool { return len(r.Findings) > 0 && r.Findings[0].Kind == Incomplete }
