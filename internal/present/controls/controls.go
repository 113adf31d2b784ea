// Package controls arranges what the forms of two tabs show: the inputs of a what-if, whose form it also reads back,
// and the entries of a refactor.
package controls

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/value"
	"github.com/keyshift/keyshift/internal/refactor/whatif"
)

// Kind is the sort of control.
type Kind uint8

// The kinds. Whatever fits no other is edited as HCL.
const (
	HCL Kind = iota
	Stepper
	Switch
	Line
	Rows
)

// mostRows is the longest list or map that gets a row for each entry.
const mostRows = 60

// Control is one input with the value that it shows.
type Control struct {
	*whatif.Input
	Kind      Kind
	Value     string
	IsChanged bool

	// These are for Rows.
	Rows     []Row
	Newcomer Row  // what Add adds
	IsText   bool // the rows show strings without their quotes, and else HCL
}

// Row is one entry as it is edited.
type Row struct{ Key, Value string }

// Of returns the control for an input.
func Of(in *whatif.Input, change whatif.Change) Control {
	c := Control{Input: in}
	c.Value, c.IsChanged = change.ValueOf(in)
	_, notWhole := strconv.Atoi(c.Value)
	switch {
	case in.Shape == whatif.Number && (notWhole == nil || c.Value == ""):
		c.Kind = Stepper
	case in.Shape == whatif.Switch && (c.Value == "true" || c.Value == "false"):
		c.Kind = Switch
	case in.Shape == whatif.List || in.Shape == whatif.Set || in.Shape == whatif.Map:
		c.addRows()
	case in.Shape != whatif.Other && fitsLine(c.Value):
		c.Kind = Line
	}
	return c
}

func fitsLine(text string) bool { return !strings.ContainsFunc(text, unicode.IsControl) }

func (c *Control) addRows() {
	entries, shape := whatif.Entries(c.Value)
	fitsKey := func(e whatif.Entry) bool { return fitsLine(e.Key) }
	if shape == whatif.Other || (shape == whatif.Map) != (c.Shape == whatif.Map) ||
		len(entries) > mostRows || !group.All(entries, fitsKey) {
		return
	}
	all := append(entries, newcomerFor(c.Input, entries))
	c.Kind = Rows
	c.IsText = group.All(all, func(e whatif.Entry) bool { return e.Value().Kind() == value.String && fitsLine(e.Value().Text()) })
	rows := group.Map(all, func(e whatif.Entry) Row {
		if c.IsText {
			return Row{e.Key, e.Value().Text()}
		}
		return Row{e.Key, e.HCL}
	})
	c.Rows, c.Newcomer = rows[:len(entries)], rows[len(entries)]
}

// newcomerFor goes by the upload's own entries once all have been removed.
func newcomerFor(in *whatif.Input, entries []whatif.Entry) whatif.Entry {
	if len(entries) == 0 {
		entries, _ = whatif.Entries(in.Now)
	}
	return whatif.Newcomer(in.Shape, entries)
}

// A form names each input that it edits in a field "edit". The other fields are named by what they hold, a dot, and the input's name.
const (
	EditField = "edit"
	// DoField holds a verb, and for a row a colon and its position. Without script, the buttons send it.
	DoField = "do"
)

// ValueField names the field that holds the whole value.
func (c Control) ValueField() string { return "value." + c.Name }

// KeyField names the fields that hold the keys of the rows.
func (c Control) KeyField() string { return "key." + c.Name }

// RowField names the fields that hold the values of the rows.
func (c Control) RowField() string {
	if c.IsText {
		return "text." + c.Name
	}
	return "hcl." + c.Name
}

// Read returns a change with the edits of a form made. An input that has its own value again is left out.
func Read(form url.Values, inputs *whatif.Inputs, change whatif.Change) whatif.Change {
	verb, position, _ := strings.Cut(form.Get(DoField), ":")
	at, _ := strconv.Atoi(position) // A verb without one needs none.
	for _, name := range form[EditField] {
		c := Control{Input: inputs.Named(name)}
		if c.Input == nil {
			continue
		}
		text := stepped(strings.ReplaceAll(form.Get(c.ValueField()), "\r\n", "\n"), verb)
		if !form.Has(c.ValueField()) {
			text = whatif.Join(c.Shape, c.rearranged(c.entriesIn(form), verb, at))
		}
		if change = change.Without(c.Input); text != c.Now {
			change = change.With(whatif.Setting{Input: c.Input, Value: text})
		}
	}
	return change
}

func stepped(text, verb string) string {
	n, err := strconv.Atoi(text)
	switch {
	case err == nil && verb == "more":
		return strconv.Itoa(n + 1)
	case err == nil && verb == "fewer":
		return strconv.Itoa(n - 1)
	default:
		return text
	}
}

func (c Control) entriesIn(form url.Values) []whatif.Entry {
	items, keys := form[c.RowField()], form[c.KeyField()]
	if c.IsText = true; form.Has(c.RowField()) {
		items = group.Map(form[c.RowField()], addr.Quote)
	}
	entries := make([]whatif.Entry, len(items))
	for i, item := range items {
		entries[i].HCL = item
		if i < len(keys) {
			entries[i].Key = keys[i]
		}
	}
	return entries
}

func (c Control) rearranged(entries []whatif.Entry, verb string, at int) []whatif.Entry {
	switch {
	case verb == "add":
		return append(entries, newcomerFor(c.Input, entries))
	case at < 0 || at >= len(entries):
	case verb == "remove":
		return slices.Delete(entries, at, at+1)
	case verb == "up" && at > 0:
		entries[at-1], entries[at] = entries[at], entries[at-1]
	case verb == "down" && at+1 < len(entries):
		entries[at+1], entries[at] = entries[at], entries[at+1]
	}
	return entries
}
