// Package folder says what each file in a folder is: a plan or state, one that could not be read, or unrelated.
// The server and `keyshift upload` both ask it. Paths have forward slashes.
package folder

import (
	"path"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/fault"
	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/input/ingest"
	"github.com/keyshift/keyshift/internal/model/leftout"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// Content is what a file holds that could be read.
type Content uint8

// The contents.
const (
	Plan Content = iota
	State
	EmptyState
)

// ContentOf returns what the file of a snapshot holds.
func ContentOf(s *snapshot.Snapshot) Content {
	switch {
	case s.Kind == snapshot.Plan:
		return Plan
	case len(s.Instances)+len(s.Outputs) == 0:
		return EmptyState
	default:
		return State
	}
}

// Survey is told what came of reading each file of a folder, in any order. The zero value is ready.
type Survey struct {
	plans  map[string][]string // those that were read, by folder
	unread []leftout.File
}

// Read notes a file that could be read, and reports whether it belongs in the upload.
func (s *Survey) Read(name string, content Content) bool {
	switch {
	case content == Plan:
		if s.plans == nil {
			s.plans = map[string][]string{}
		}
		s.plans[path.Dir(name)] = append(s.plans[path.Dir(name)], name)
	case content == EmptyState && namedAsPlan.MatchString(name):
		s.unread = append(s.unread, leftout.File{Name: name, Cause: leftout.EmptyState})
	}
	return content != EmptyState
}

// Refused notes a file that could not be read. It returns the error if that is not about what the file holds,
// such as a limit or a failing disk, which must end the upload.
func (s *Survey) Refused(name string, refusal error) error {
	cause, isAboutContent := causeOf(refusal)
	if !isAboutContent {
		return refusal
	}
	if mayStandForPlan(name, cause) {
		s.unread = append(s.unread, leftout.File{Name: name, Cause: cause})
	}
	return nil
}

// LeftOut returns the files that may stand for a plan and were not read, by name.
func (s *Survey) LeftOut() []leftout.File {
	files := group.Where(s.unread, func(f leftout.File) bool { return !s.wasReadInAnotherForm(f) })
	slices.SortFunc(files, func(a, b leftout.File) int { return strings.Compare(a.Name, b.Name) })
	return files
}

var causes = map[fault.Code]leftout.Cause{
	fault.BinaryPlan:   leftout.SavedPlan,
	fault.PlanText:     leftout.PlanText,
	fault.EventStream:  leftout.EventStream,
	fault.Encrypted:    leftout.Encrypted,
	fault.Empty:        leftout.Empty,
	fault.Unrecognized: leftout.NotJSON,
	fault.HCL:          leftout.NotJSON, // An error message may quote the configuration.
	fault.Truncated:    leftout.Truncated,
	fault.Several:      leftout.Several,
	fault.Unsupported:  leftout.Unsupported,
	fault.Malformed:    leftout.Malformed,
	fault.TooDeep:      leftout.Malformed,
}

func causeOf(refusal error) (cause leftout.Cause, isAboutContent bool) {
	problem := fault.From(refusal)
	switch {
	case problem == nil:
		return "", false
	case ingest.IsOtherJSON(refusal):
		return leftout.OtherJSON, true
	default:
		cause, isAboutContent = causes[problem.Code]
		return cause, isAboutContent
	}
}

// mayStandForPlan goes by the name where the content has nothing of a plan in it.
func mayStandForPlan(name string, cause leftout.Cause) bool {
	switch cause {
	case leftout.OtherJSON:
		return namedAsPlan.MatchString(name)
	case leftout.Empty, leftout.NotJSON: // This is what a failed `terraform show -json > prod.json` leaves.
		mayBeOutput := namedAsJSON.MatchString(name) && !namedAsState.MatchString(name) && !namedAsSettings.MatchString(name)
		return mayBeOutput || namedAsPlan.MatchString(name)
	default:
		return true
	}
}

// wasReadInAnotherForm reports whether a file is the saved form, the text or a summary of a plan beside it.
// A failed attempt to write JSON is never that: the plan beside it is another one.
func (s *Survey) wasReadInAnotherForm(f leftout.File) bool {
	switch f.Cause {
	case leftout.SavedPlan, leftout.PlanText, leftout.EventStream, leftout.Encrypted, leftout.OtherJSON:
		return slices.ContainsFunc(s.plans[path.Dir(f.Name)], func(plan string) bool { return mayShow(plan, f.Name) })
	default:
		return false
	}
}
