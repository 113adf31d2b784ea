package refactor

import (
	"math"
	"strings"

	"github.com/keyshift/keyshift/internal/base/fault"
	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/moved"
	"github.com/keyshift/keyshift/internal/refactor/edit"
	"github.com/keyshift/keyshift/internal/refactor/moves"
)

// Report is the JSON form of a result, with all its code.
type Report struct {
	*Result
	MovedHCL        string   `json:"moved_hcl"`
	HCL             string   `json:"hcl"`
	Sh              string   `json:"sh"`
	PowerShell      string   `json:"powershell"`
	CountSh         string   `json:"count_sh"`
	CountPowerShell string   `json:"count_powershell"`
	CountOutcome    *Outcome `json:"count_outcome"`
	// These are set for an upload with its own sources. The patch is empty if none can be offered.
	Diff *string    `json:"patch,omitzero"`
	Fix  *FixReport `json:"fix,omitzero"`
}

// Report writes all the code, and looks up the names.
func (r *Result) Report() Report {
	named := *r
	all := &named.Outcomes
	for _, o := range []**Outcome{&all.Planned, &all.WithoutMoved, &all.WithMoved, &all.Reordered} {
		*o = (*o).named()
	}
	report := Report{
		Result: &named, MovedHCL: r.File("moved"), HCL: r.File("hcl"), Sh: r.File("sh"), PowerShell: r.File("powershell"),
		CountSh: r.File("count-sh"), CountPowerShell: r.File("count-powershell"), CountOutcome: named.Outcomes.Reordered,
	}
	if f, err := r.Patch(); err == nil {
		details := f.Report()
		report.Diff, report.Fix = &details.Patch, &details
	}
	return report
}

// FileNames gives the name under which each format of File is saved.
var FileNames = map[string]string{
	"moved":             "moved.tf",
	"hcl":               "for_each.tf",
	"sh":                "move.sh",
	"powershell":        "move.ps1",
	"count-sh":          "reorder.sh",
	"count-powershell":  "reorder.ps1",
	"import-sh":         "import.sh",
	"import-powershell": "import.ps1",
}

// File returns the code in one of the formats of FileNames, under its warnings. It is empty if CheckFormat gives an error.
func (r *Result) File(format string) string { return r.Excerpt(format, math.MaxInt) }

// CheckFormat says why there is no file in a format, or returns nil.
func (r *Result) CheckFormat(format string) error {
	switch {
	case r.AddsTakenKey:
		return fault.New(fault.Invalid, "%s", r.Problems[0])
	case len(r.Problems) > 0:
		return fault.New(fault.Invalid, "The key cannot work: %s", r.Problems[0])
	case format == "hcl":
		return nil
	case isReorder(format):
		return r.noReorder
	case len(r.Moves) == 0:
		return fault.New(fault.Invalid,
			"Under the key `%s` no existing object changes its address, so there is nothing to move. The format `hcl` is all that you need.", r.Key)
	case format == "moved" && r.Obstacle != moved.None:
		return fault.New(fault.Invalid, "%s; use the format `sh`.", r.Obstacle)
	case format != "moved" && len(r.commands(format)) == 0:
		return fault.New(fault.Invalid, "No script can be written: some ids are secret or missing here, or no object is left to move.")
	default:
		return nil
	}
}

func isReorder(format string) bool { return strings.HasPrefix(format, "count-") }

// WarningsFor returns the warnings that concern a format.
func (r *Result) WarningsFor(format string) []words.Text {
	if isReorder(format) {
		return r.ReorderWarnings()
	}
	return r.Warnings
}

// Excerpt is File with at most limit entries, blocks or commands, and a comment that counts the rest.
func (r *Result) Excerpt(format string, limit int) string {
	if r.CheckFormat(format) != nil {
		return ""
	}
	head := r.head(format)
	switch format {
	case "hcl":
		return head + edit.Snippet(edit.Members(r.state, r.readers), r.state.Snapshot.Config, limit)
	case "moved":
		return head + moved.HCL(group.First(r.Moves, limit)) + edit.TheRest(len(r.Moves), limit)
	}
	shell := moved.Sh
	if strings.HasSuffix(format, string(moved.PowerShell)) {
		shell = moved.PowerShell
	}
	commands := r.commands(format)
	script := moved.Script(shell, r.state.Snapshot.Program(), group.First(commands, limit)) + edit.TheRest(len(commands), limit)
	return moved.WithComments(shell, script, head)
}

// head returns the comments that open a file: the warnings, and then what else its reader must know.
func (r *Result) head(format string) string {
	var b strings.Builder
	for _, warning := range r.WarningsFor(format) {
		b.WriteString(edit.Comment("WARNING: " + warning.String()))
	}
	for _, note := range r.notesFor(format) {
		b.WriteString(edit.Comment(note.String()))
	}
	if b.Len() > 0 {
		b.WriteString("\n")
	}
	return b.String()
}

func (r *Result) notesFor(format string) []words.Text {
	switch {
	case format == "moved":
		return []words.Text{words.Say(
			"These go in the root module. They fit only the workspace that they were made from: another may have other objects at these addresses.")}
	case isReorder(format):
		return []words.Text{words.Say("This fits only the workspace that it was made from. Afterwards, plan with the edited list or count.")}
	case format != "hcl":
		return []words.Text{words.Say("This fits only the workspace that it was made from.")}
	}
	var notes []words.Text
	if pins := r.SayPins(); pins != nil {
		notes = append(notes, pins)
	}
	if r.state.Snapshot.Config == nil {
		return append(notes, words.Say("The map holds this workspace's values as constants. Variables that gave them no longer have an effect."))
	}
	if frozen := edit.Frozen(r.state, edit.Members(r.state, r.readers)); len(frozen) > 0 {
		notes = append(notes, words.Say("This turns {} into constants, with this workspace's values. Changing {} no longer changes these blocks.",
			words.List(frozen, len(frozen)), words.Pick(len(frozen), "it", "them")))
	}
	return notes
}

func (r *Result) commands(format string) []moved.Command {
	switch {
	case isReorder(format):
		return moved.StateMv(r.CountMoves)
	case strings.HasPrefix(format, "import-") || moved.MustImport(r.state.Snapshot):
		commands, _ := moves.Imports(r.state)
		return commands
	default:
		return moved.StateMv(moves.StateMv(r.state))
	}
}
