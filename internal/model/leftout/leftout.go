// Package leftout describes the files of a folder that may stand for a plan, and could not be read.
// It holds their names and a cause from a closed list, and never their content, which may have secrets.
package leftout

import "cmp"

// Cause is why a file could not be read. Causes are stored and are part of the API, so they are only added to.
type Cause string

// The causes.
const (
	SavedPlan   Cause = "binary_plan"
	PlanText    Cause = "plan_text"
	EventStream Cause = "event_stream"
	Encrypted   Cause = "encrypted"
	Empty       Cause = "empty_file"
	EmptyState  Cause = "empty_state"
	NotJSON     Cause = "not_json"
	OtherJSON   Cause = "other_json"
	Truncated   Cause = "truncated"
	Several     Cause = "several_documents"
	Unsupported Cause = "unsupported_version"
	Malformed   Cause = "malformed"
)

const writeAgain = " Write it again with `terraform show -json`."

var reasons = map[Cause]string{
	SavedPlan:   "This is a saved plan without its JSON. Write that beside it with `terraform show -json`.",
	PlanText:    "This is a plan as text. Save the plan with `-out`, and write its JSON with `terraform show -json`.",
	EventStream: "This is the event stream of `terraform plan -json`. Save the plan with `-out`, and use `terraform show -json`.",
	Encrypted:   "This is encrypted by OpenTofu. Write its JSON with `tofu show -json`, where the key is configured.",
	Empty:       "This is empty, so the command that wrote it probably failed." + writeAgain,
	EmptyState:  "This holds an empty state in place of a plan. Name the saved plan in `terraform show -json tfplan`.",
	NotJSON:     "This is not JSON, and may hold an error message." + writeAgain,
	OtherJSON:   "This is named as a plan, and holds something else." + writeAgain,
	Truncated:   "This is cut off." + writeAgain,
	Several:     "This holds more than one plan or state. Write each to a file of its own.",
	Unsupported: "This has a format version that Keyshift does not read. Upgrade Keyshift, or write it with another Terraform.",
	Malformed:   "This is damaged." + writeAgain,
}

// IsKnown reports whether this release has the cause.
func (c Cause) IsKnown() bool { return reasons[c] != "" }

// Reason words the cause and its cure. Commands stand between backticks.
func (c Cause) Reason() string { return cmp.Or(reasons[c], "This could not be read.") }

// File is one file that was left out.
type File struct {
	Name  string `json:"name"`
	Cause Cause  `json:"cause"`
}

// List is what one set left out. A set that left out nothing has none.
type List struct {
	Count int    `json:"count"`
	Files []File `json:"files"` // the first hundred
}

// ListOf returns nil for no files.
func ListOf(files []File) *List {
	const mostNamed = 100
	if len(files) == 0 {
		return nil
	}
	return &List{Count: len(files), Files: files[:min(len(files), mostNamed)]}
}

// Names returns a name for each file that is counted. Past those that are kept, it is empty.
func (l *List) Names() []string {
	names := make([]string, max(l.Count, len(l.Files)))
	for i, f := range l.Files {
		names[i] = f.Name
	}
	return names
}
