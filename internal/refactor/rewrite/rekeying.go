package rewrite

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/model/addr"
)

// Rekeying is one way to give some blocks of a folder new keys.
type Rekeying struct {
	Dir    string
	By     string // what the key is made of, in words
	Blocks []Renaming
	Caveat string // what the new code demands that the old did not, or ""
	// Parts is HCL for a map from each new key to the values of its parts. Glue is the text around those.
	Parts string
	Glue  []string
	// Positions counts the places where the code still reads an instance's position. Each can be pinned.
	Positions int
	// NeedsOrder is set if no expression can work out a position from a new key, so that all must be pinned.
	NeedsOrder bool
	Picks      []Pick

	write func(Order) (Files, error)
}

// Renaming is one block that gets new keys.
type Renaming struct {
	From, To string // as the module refers to it
	// NewKeys is HCL for a map from each old key to the new one. It holds for the objects only while no value changes.
	NewKeys string
}

// Order holds existing objects at their positions.
type Order struct {
	Keys   []string       // by position; empty where an object's key is not known
	Pinned []bool         // for each of Rekeying.Positions; nil pins none
	Held   map[int]string // for some of Rekeying.Picks, by their index: the key to write in the place of the number
}

// Write returns the files that change. The error is a *Refusal.
func (r *Rekeying) Write(o Order) (Files, error) { return r.write(o) }

// newRekeying fills in what follows from a key, which is written in the terms of a loop such as "name in var.names".
func (f *Folder) newRekeying(loop string, k key) *Rekeying {
	parts := loopOf(loop, k.String(), "["+strings.Join(k.parts, ", ")+"]", "")
	return &Rekeying{Dir: f.Dir(), By: words.List(k.by, len(k.by)), Glue: k.glue, Parts: parts}
}

// orderLocal adds the list in which existing objects have today's positions, and any others follow. all is HCL for all that are wanted.
func (ed *editor) orderLocal(b block, today []string, all string) string {
	items := make([]string, len(today))
	for i, text := range today {
		items[i] = addr.Quote(cmp.Or(text, fmt.Sprint("unused-", i)))
	}
	comment := "Each keeps its position in this list, whatever is added or removed around it.\nAppend a new one here when you add it."
	return ed.local(b, localName(b, "order"), comment, "distinct(concat("+listOf(items)+", "+all+"))")
}
