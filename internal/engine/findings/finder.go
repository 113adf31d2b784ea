package findings

import (
	"cmp"
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/attach"
	"github.com/keyshift/keyshift/internal/engine/eval"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// mostNamed is how many things a sentence names before it counts the rest.
const mostNamed = 3

// finder gathers the Result of one upload. Each kind of finding or note is one of its methods.
type finder struct {
	snap        *snapshot.Snapshot
	links       *links.Set
	sources     *eval.Result // nil without sources
	attachments attach.Set

	siblings    []snapshot.Siblings // of the blocks in which an existing instance changes
	siblingSets []siblingSet        // the same, with their features

	explained   map[*snapshot.Instance]bool // what happens to these has a finding
	dragged     map[*snapshot.Instance]bool // explained only as a knock-on change, so they may have a fault of their own
	conflicting map[*snapshot.Instance]bool // a conflict is about these
	shrunk      map[*snapshot.Instance]bool // a finding says that these would shrink

	byMaker  map[maker]*attach.Set                       // memo of madeLike
	byBlock  map[*snapshot.Block][]*attach.Attachment    // memo of madeBy
	partners map[*snapshot.Instance][]*snapshot.Instance // memo of neighbours
	repeated map[any][]snapshot.Siblings                 // memo of alongside
	volumes  map[*snapshot.Block]*attach.Set             // memo of volumesOn
	modules  [2]map[string]bool                          // memo of hasModule

	Result
}

// Find examines a plan, and returns its findings with the most harmful first. A state has none.
// It sets the Clash of each attachment that a conflict is about.
func Find(s *snapshot.Snapshot, l *links.Set, a attach.Set, rekeyed identity.Twins, sources *eval.Result) Result {
	f := &finder{snap: s, links: l, sources: sources, attachments: a}
	f.explained, f.dragged = map[*snapshot.Instance]bool{}, map[*snapshot.Instance]bool{}
	f.conflicting, f.shrunk = map[*snapshot.Instance]bool{}, map[*snapshot.Instance]bool{}
	f.sourceNotes()
	switch s.Kind {
	case snapshot.State:
		return f.Result
	case snapshot.History:
		f.history()
		return f.Result
	}
	existsAndChanges := func(in *snapshot.Instance) bool { return in.Exists(snapshot.Before) && in.Action != snapshot.NoOp }
	for _, b := range s.Blocks {
		if slices.ContainsFunc(b.Instances(), existsAndChanges) {
			f.siblings = append(f.siblings, b.Siblings()...)
		}
	}
	f.siblingSets = group.Map(f.siblings, f.siblingSetOf)
	waitForFeatures := f.readFeaturesAhead()
	defer waitForFeatures()
	// The order matters: each step leaves alone what an earlier one has explained.
	f.incomplete()
	f.slotConflicts()
	f.crowdedSlots()
	f.sharedObjects()
	f.zoneConflicts()
	f.rangeConflicts()
	f.rewired()
	f.reslotted()
	shifts := f.findShifts()
	rekeyed, carried := apartFrom(shifts, rekeyed)
	f.rekeyed(rekeyed)
	f.shifts(shifts, carried)
	f.misdirected()
	f.chunks()
	f.placements()
	f.inlineShifts()
	f.keysReplaced()
	f.scaleDown()
	f.dataLoss()
	f.shrinking()
	f.untold()
	f.unpairedAttachments()
	f.unrecognized()
	f.actions()
	f.sort()
	return f.Result
}

func (f *finder) sort() {
	slices.SortStableFunc(f.Findings, WorstFirst)
	slices.SortStableFunc(f.Notes, func(x, y Note) int { return cmp.Compare(y.Severity.Rank(), x.Severity.Rank()) })
}

func (f *finder) add(finding *Finding) {
	finding.KnockOn = effectsOf(group.Where(group.Unique(finding.knockOn), (*snapshot.Instance).Changes))
	finding.Origin = f.originOf(finding.blame)
	switch {
	case finding.Kind == Conflict:
		for _, in := range finding.Instances {
			f.conflicting[in] = true
		}
	case finding.Kind.IsPositional():
		f.tellShrinking(finding)
		finding.Evidence = append(finding.Evidence, sayTextOrder(finding)...)
	}
	finding.Handle = f.handle(finding.id())
	f.Findings = append(f.Findings, finding)
}

func (f *finder) note(id string, level severity.Level, title string, detail words.Text) *Note {
	f.Notes = append(f.Notes, Note{Handle: Handle{ID: id}, Severity: level, Title: title, Detail: detail})
	return &f.Notes[len(f.Notes)-1]
}

func addressOf(in *snapshot.Instance) string { return in.Address }

func blockOf(in *snapshot.Instance) string { return in.Resource.Block.Address }
