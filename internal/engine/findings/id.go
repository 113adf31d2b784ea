package findings

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// Handle is what a pipeline knows a finding or a note by.
type Handle struct {
	// ID stays the same while the same thing happens to the same objects. People keep it in their
	// repositories, so it rests on no wording, no position in the plan, and nothing that is hidden.
	ID string `json:"id,omitempty"`
	// Accepted is set if the uploader means it to happen.
	Accepted *Acceptance `json:"accepted,omitempty"`
}

// Acceptance says why a finding is intended. The reason may be empty.
type Acceptance struct {
	Reason string `json:"reason"`
}

// The prefix keeps YAML from reading an id as a number, and forges from taking it for a commit.
var idPattern = regexp.MustCompile(`^ks-[0-9a-f]{8}$`)

// IsID reports whether text has the form of an id.
func IsID(text string) bool { return idPattern.MatchString(text) }

// idOf returns the id of some facts of one kind, in whatever order they come.
func idOf(kind string, facts ...string) string {
	sorted := group.Map(facts, value.Unnumbered)
	slices.Sort(sorted)
	sum := sha256.Sum256([]byte(kind + "\x00" + strings.Join(sorted, "\x00")))
	return fmt.Sprintf("ks-%x", sum[:4])
}

func (f *finder) handle(id string) Handle {
	h := Handle{ID: id}
	if reason, ok := f.snap.Accepted[id]; ok && !f.snap.Errored { // A plan that failed is never intended.
		h.Accepted = &Acceptance{reason}
	}
	return h
}

// id rests on the pairs, and on the existing objects that are hit. What is only created, or updated
// to follow another, comes and goes with harmless edits.
func (f *Finding) id() string {
	facts := slices.Clone(f.facts)
	isPaired := make(map[string]bool, len(f.Pairs))
	for _, p := range f.Pairs {
		facts = append(facts, p.Object+"\n"+p.From+"\n"+p.To)
		isPaired[p.Object] = true
	}
	follows := make(map[*snapshot.Instance]bool, len(f.knockOn))
	for _, in := range f.knockOn {
		follows[in] = !isPaired[in.Address] && !in.Action.Destroys()
	}
	for _, in := range group.Unique(f.Instances) {
		if in.Exists(snapshot.Before) && !follows[in] {
			facts = append(facts, fateOf(in))
		}
	}
	return idOf(string(f.Kind)+" "+string(f.Severity), facts...)
}

// fateOf spells an existing object, and whether it survives. Its own id tells it from the one
// at the same address in another workspace, and from its successor.
func fateOf(in *snapshot.Instance) string {
	// Many ids are only names, which another account or region may have too. An ARN or a self link says where the object is.
	own := in.Before.Get("arn").Text() + in.Before.Get("self_link").Text() + in.Before.Get("id").Text()
	if own == "" {
		own = identity.ChosenName(in, snapshot.Before)
	}
	fate := "stays"
	switch {
	case in.Action.Replaces() && holdsData(in) && catalog.ContentOf(in.After) != catalog.Empty:
		fate = "restored"
	case in.Action.Replaces():
		fate = "replaced"
	case in.Action.Destroys():
		fate = "destroyed"
	}
	return in.ID() + "\n" + own + "\n" + fate
}
