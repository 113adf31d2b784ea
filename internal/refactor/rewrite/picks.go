package rewrite

import (
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/code"
)

// Pick is a reader that names one instance by a key that is a position, as in aws_db_instance.db[2].id.
// Under new keys it still picks by position, unless an Order holds it at a key.
type Pick struct {
	At *code.Location
	Renaming
	Old addr.Key
	// IsStatic is set in replace_triggered_by, where the key must be written out, and so no longer follows the list.
	IsStatic bool
	// IsUnseen is set if no argument of an object shows what the reader picks: it is static, or in an output.
	IsUnseen bool
	// IsPaired is set if the module also reads the list itself at that position, as in var.names[2].
	IsPaired bool

	where hcl.Range
}

// picks returns the readers that pick from some blocks by a literal key. entryAt spells what the list has at a position.
func (f *Folder) picks(blocks []Renaming, entryAt func(position string) string) []Pick {
	var found []Pick
	entriesRead := map[string]bool{}
	for _, b := range f.blocks() {
		if b.Type == "moved" || b.Type == "removed" || b.Type == "import" {
			continue
		}
		for _, a := range b.attributes() {
			if a.Name == "depends_on" {
				continue
			}
			expr{a.Expr, b.file.Text}.visit(func(e expr) {
				entriesRead[e.entry()] = true
				if p, isPick := pickAt(e, blocks); isPick {
					p.IsStatic = a.Name == "replace_triggered_by"
					p.IsUnseen = p.IsStatic || b.Type == "output"
					found = append(found, p)
				}
			})
		}
	}
	for i, p := range found {
		if _, err := strconv.Atoi(p.Old.Text()); err != nil {
			continue
		}
		parse(entryAt(p.Old.Text())).visit(func(e expr) {
			found[i].IsPaired = found[i].IsPaired || e.entry() != "" && entriesRead[e.entry()]
		})
	}
	return found
}

// pickAt returns the pick that an expression is, if it is one.
func pickAt(e expr, blocks []Renaming) (Pick, bool) {
	for _, b := range blocks {
		rest, _ := e.reference(b.From)
		if len(rest) == 0 {
			continue
		}
		if step, isIndex := rest[0].(hcl.TraverseIndex); isIndex {
			key, isKey := code.KeyOf(step.Key)
			return Pick{At: code.LocationOf(e.Range()), Renaming: b, Old: key, where: e.Range()}, isKey
		}
	}
	return Pick{}, false
}

// entry returns the start of a reference to a variable or local up to its first literal index, such as "var.names[2]", or "".
func (e expr) entry() string {
	for _, root := range []string{"var", "local"} {
		rest, _ := e.reference(root)
		for i, step := range rest {
			if _, isIndex := step.(hcl.TraverseIndex); isIndex {
				return strings.TrimSuffix(e.text(), e.spell(rest[i+1:]))
			}
		}
	}
	return ""
}

// heldKeys returns the key at which each held pick stays, by where the pick is written.
func heldKeys(picks []Pick, o Order) map[hcl.Range]string {
	held := map[hcl.Range]string{}
	for i, key := range o.Held {
		held[picks[i].where] = key
	}
	return held
}
