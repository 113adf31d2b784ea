package rewrite

import (
	"strconv"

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

	where hcl.Range
}

// picks returns the readers that pick from the members by number. keyAt spells the new key at a position.
func (c *counted) picks(keyAt func(position string) string) []Pick {
	var found []Pick
	for _, b := range c.blocks() {
		if b.Type == "moved" || b.Type == "removed" || b.Type == "import" {
			continue
		}
		for _, a := range b.attributes() {
			if a.Name != "depends_on" && a.Name != "replace_triggered_by" {
				expr{a.Expr, b.file.Text}.visit(func(e expr) { found = append(found, c.picksAt(e, keyAt)...) })
			}
		}
	}
	return found
}

// picksAt returns the pick that an expression is, if it is one.
func (c *counted) picksAt(e expr, keyAt func(position string) string) []Pick {
	for _, m := range c.members {
		rest, isReference := e.reference(m.local)
		if !isReference || len(rest) == 0 || m.Type == "data" {
			continue
		}
		number := keyIn(rest[0])
		if position, err := strconv.Atoi(number); err == nil {
			return []Pick{{code.LocationOf(e.Range()), m.local, m.to, position, keyAt(number), e.Range()}}
		}
	}
	return nil
}

// heldKeys returns the key at which each held pick stays, by where the pick is written.
func heldKeys(picks []Pick, o Order) map[hcl.Range]string {
	held := map[hcl.Range]string{}
	for i, key := range o.Held {
		held[picks[i].where] = key
	}
	return held
}
