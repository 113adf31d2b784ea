package verdict

import (
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/refactor/desired"
	"github.com/keyshift/keyshift/internal/refactor/family"
)

// Intent is what the user means to happen to the existing objects, which the plan itself may miss.
type Intent struct {
	dropped  map[*snapshot.Instance]bool               // taken out of the list, in the plan or by the request
	stricken map[*snapshot.Instance]bool               // meant to stay as they are, and hit only because of their address
	twins    map[*snapshot.Instance]*snapshot.Instance // what the author has written for an object, at another address
}

// IntentOf reads the intent from the findings of the upload and from the edits.
func IntentOf(s *desired.State) Intent {
	intent := IntentIn(s.Analysis, s.Family)
	for _, e := range s.Removed {
		if e.Exists(snapshot.Before) {
			markEntry(intent.dropped, e.Instances[0], s.Family)
		}
	}
	return intent
}

// IntentIn reads the intent from the findings alone. What holds for an instance holds for its whole entry in any of the families.
func IntentIn(a *analysis.Analysis, families ...*family.Family) Intent {
	intent := Intent{map[*snapshot.Instance]bool{}, map[*snapshot.Instance]bool{}, map[*snapshot.Instance]*snapshot.Instance{}}
	mark := func(marks map[*snapshot.Instance]bool, in *snapshot.Instance) { markEntry(marks, in, families...) }
	for _, f := range a.Findings {
		for _, shifted := range f.Shifts {
			for _, in := range shifted.Dropped() {
				mark(intent.dropped, in)
			}
			for _, in := range shifted.Stricken() {
				mark(intent.stricken, in)
			}
		}
		for _, in := range f.Hidden.Dropped {
			mark(intent.dropped, in)
		}
		for _, in := range f.Hidden.Listed {
			mark(intent.stricken, in)
		}
		for _, pick := range f.Picks {
			mark(intent.stricken, pick.In)
		}
		for _, pair := range f.Twins {
			intent.stricken[pair.Old], intent.twins[pair.Old] = true, pair.New
		}
	}
	return intent
}

func markEntry(marks map[*snapshot.Instance]bool, in *snapshot.Instance, families ...*family.Family) {
	if marks[in] {
		return
	}
	marks[in] = true
	for _, f := range families {
		for _, along := range f.EntryWith(in) {
			marks[along] = true
		}
	}
}

// wants reports whether an existing object is meant to live on.
func (i Intent) wants(object *snapshot.Instance) bool {
	return !i.dropped[object] && (!object.Action.Destroys() || i.stricken[object])
}
