package render

import (
	"cmp"

	"github.com/keyshift/keyshift/internal/engine/findings"
)

// Column is one column in the table of a finding's pairs.
type Column struct {
	Heading string
	Of      func(findings.Pair) string
}

// Columns returns what the fields of a pair mean for a kind of finding.
func Columns(kind findings.Kind) []Column { return columnsUnder(headings[kind]) }

// PastColumns is Columns for a finding between two states, where nothing is left to apply.
func PastColumns(kind findings.Kind) []Column {
	return columnsUnder(cmp.Or(pastHeadings[kind], headings[kind]))
}

func columnsUnder(titles [3]string) []Column {
	var out []Column
	fields := []func(findings.Pair) string{
		func(p findings.Pair) string { return p.Object },
		func(p findings.Pair) string { return p.From },
		func(p findings.Pair) string { return p.To },
	}
	for i, heading := range titles {
		if heading != "" {
			out = append(out, Column{heading, fields[i]})
		}
	}
	return out
}

var headings = map[findings.Kind][3]string{
	findings.Rewired:      {"Object", "Now on", "After apply on"},
	findings.Reslotted:    {"Object", "Slot now", "Slot after apply"},
	findings.Shift:        {"", "Has the values now", "Has them after apply"},
	findings.Rekeyed:      {"", "Destroyed", "Created again as"},
	findings.KeysReplaced: {"", "Destroyed", "In its place"},
	findings.ScaleDown:    {"Destroyed"},
	findings.Conflict:     {"", "This", "Clashes with"},
}

var pastHeadings = map[findings.Kind][3]string{
	findings.Rewired:   {"Object", "Was on", "Is on"},
	findings.Reslotted: {"Object", "Slot before", "Slot after"},
}
