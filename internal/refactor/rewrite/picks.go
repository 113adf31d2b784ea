package rewrite

import (
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/keyshift/keyshift/internal/model/code"
)

// Pick is a reader that names one instance by its number, as in aws_db_instance.db[2].id.
// Under new keys it still picks by position, unless an Order holds it at a key.
type Pick struct {
	At       *code.Location
	From, To string // the block, as the module refers to it today and afterwards
	Position int
	Key      string // HCL for the new key at that position
	// IsStatic is set in replace_triggered_by, where the key must be written out, and so no longer follows the list.
	IsStatic bool
	// IsUnseen is set if no argument of an object shows what the reader picks: it is static, or in an output.
	IsUnseen bool
	// IsPaired is set if the module also reads the list itself at that position, as in var.names[2].
	IsPaired bool

	where hcl.Range
}

// picks returns the readers that pick from the members by number. keyAt spells the new key at a position.
func (c *counted) picks(keyAt func(position string) string) []Pick {
	var found []Pick
	entriesRead := map[string]bool{}
	for _, b := range c.blocks() {
		if b.Type == "moved" || b.Type == "removed" || b.Type == "import" {
			continue
		}
		for _, a := range b.attributes() {
			if a.Name == "depends_on" {
				continue
			}
			expr{a.Expr, b.file.Text}.visit(func(e expr) {
				entriesRead[e.entry()] = true
				if p, isPick := c.pickAt(e, keyAt); isPick {
					p.IsStatic = a.Name == "replace_triggered_by"
					p.IsUnseen = p.IsStatic || b.Type == "output"
					found = append(found, p)
				}
			})
		}
	}
	for i, p := range found {
		parse(p.Key).visit(func(e expr) { found[i].IsPaired = found[i].IsPaired || e.entry() != "" && entriesRead[e.entry()] })
	}
	return found
}

// pickAt returns the pick that an expression is, if it is one.
func (c *counted) pickAt(e expr, keyAt func(position string) string) (Pick, bool) {
	for _, m := range c.members {
		rest, isReference := e.reference(m.local)
		if !isReference || len(rest) == 0 || m.Type == "data" {
			continue
		}
		number := keyIn(rest[0])
		if position, err := strconv.Atoi(number); err == nil {
			return Pick{At: code.LocationOf(e.Range()), From: m.local, To: m.to, Position: position, Key: keyAt(number), where: e.Range()}, true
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
