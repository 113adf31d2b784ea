package fix

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
	"github.com/keyshift/keyshift/internal/refactor/rewrite"
)

// The sources describe only what is wanted after the plan. The list that made today's objects is
// gone, so their keys are read from the objects: from a witness, which is a value that shows one
// part of the key in every wanted row.

// facts is the values and links of one row, by where they stand in it.
type facts map[string]string

// witness reads one part of a key from the facts of a row.
type witness struct {
	read     func(facts) string // empty if the row does not show it
	strength strength
}

type strength int

const (
	byPosition strength = iota // its values stay with their index, as the names "web-0" and "web-1" do
	byTable                    // each value goes with one part, and moves with it
	byText                     // the part is spelled out in it, so it also serves for a row that is no longer wanted
)

var errNoKeys = &rewrite.Refusal{Reason: "Nothing in the existing objects shows which entry of the list each was made for."}

// findKeys gives the existing rows their new keys. unmoved is the trial of the new code.
func findKeys(scopes []*scope, way *rewrite.Rekeying, unmoved *trial) error {
	if len(scopes) == 0 {
		return nil
	}
	s := unmoved.snapshot()
	dir := inSources(s.Sources, s.Sources.At(scopes[0].place.Module()).Dir)
	existing, wanted := rowsOf(s, snapshot.Before, dir, way.Blocks), rowsOf(s, snapshot.After, dir, way.Blocks)
	var readers []*reader
	for _, sc := range scopes {
		inPlace := rewrite.Evaluate(sc.place, way.Blocks[0].NewKeys)
		for _, r := range sc.rows {
			r.next = inPlace.Get(r.old.Text()).Text()
		}
		if address := sc.place.Module().String(); sc.changes && len(sc.rows) > 0 && len(wanted[address]) > 0 {
			readers = append(readers, newReader(unmoved.analysis().Links, way, sc, existing[address], wanted[address]))
		}
	}
	for _, r := range readers {
		if !r.assign() {
			return errNoKeys
		}
	}
	return nil
}

// reader finds the keys of one scope.
type reader struct {
	*scope
	glue     []string
	existing []facts // as rows
	wanted   []facts
	parts    [][]string // of the key of each wanted row
	isWanted map[string]bool
}

func newReader(l *links.Set, way *rewrite.Rekeying, sc *scope, existing, wanted []*row) *reader {
	r := &reader{scope: sc, glue: way.Glue, isWanted: map[string]bool{}}
	parts := rewrite.Evaluate(sc.place, way.Parts)
	for _, row := range wanted {
		if own := parts.Get(row.old.Text()); len(own.Items()) == len(way.Glue)-1 {
			r.wanted = append(r.wanted, factsOf(l, row, snapshot.After))
			r.parts = append(r.parts, group.Map(own.Items(), (*value.Value).Text))
			r.isWanted[row.old.Text()] = true
		}
	}
	r.existing = group.Map(existing, func(row *row) facts { return factsOf(l, row, snapshot.Before) })
	return r
}

func factsOf(l *links.Set, r *row, side snapshot.Side) facts {
	out := facts{}
	for _, c := range r.cells {
		values := c.in.Values(side)
		values.Leaves(func(path value.Path, v *value.Value) {
			if v.Text() == "" || len(path) == 0 || side == snapshot.After && !c.in.Authored(path) {
				return
			}
			out[c.position+" "+path.String()] = v.Text()
			if list := path[:len(path)-1]; path[len(path)-1].Index == 0 { // The code may have split a text, or join the list for the key.
				out[c.position+" "+list.String()] = strings.Join(values.At(list).Strings(), ",")
			}
		})
		for _, link := range l.From(c.in, side) {
			isMate := slices.ContainsFunc(r.cells, func(other cell) bool { return other.in == link.To })
			if at := c.position + " " + link.Path.String(); link.To != nil && !isMate {
				out[at+" address"] = link.To.Address
				out[at+" name"] = identity.Name(link.To, side)
				out[at+" key"] = keyOf(link.To)
			}
		}
	}
	return out
}

// keyOf returns an instance's own key, or else that of its module.
func keyOf(in *snapshot.Instance) string {
	key := in.Addr.Key
	for _, step := range slices.Backward(in.Addr.Module) {
		if key.IsNone() {
			key = step.Key
		}
	}
	return key.Text()
}

// assign sets the key of each row, and reports whether any witnesses tell the rows apart.
func (r *reader) assign() bool {
	if len(r.wanted) == 0 {
		return false
	}
	const mostCombinations = 500
	combinations := [][]witness{nil}
	for part := range len(r.glue) - 1 {
		var longer [][]witness
		for _, w := range r.witnessesOf(part) {
			for _, combination := range combinations {
				longer = append(longer, append(slices.Clip(combination), w))
			}
		}
		combinations = group.First(longer, mostCombinations)
	}
	var best []string
	var bestScore []int
	for _, combination := range combinations {
		if keys, score := r.keysBy(combination); keys != nil && slices.Compare(score, bestScore) > 0 {
			best, bestScore = keys, score
		}
	}
	for i, key := range best {
		r.rows[i].next = key
	}
	return best != nil
}

// keysBy returns the key of each existing row, and how well some witnesses do. The keys are nil if two are the same.
func (r *reader) keysBy(witnesses []witness) (keys []string, score []int) {
	weakest, total := byText, 0
	for _, w := range witnesses {
		weakest, total = min(weakest, w.strength), total+int(w.strength)
	}
	taken, stillWanted := map[string]bool{}, 0
	for _, row := range r.existing {
		key := ""
		if parts := group.Map(witnesses, func(w witness) string { return w.read(row) }); !slices.Contains(parts, "") {
			key = r.keyFrom(parts)
		}
		if taken[key] {
			return nil, nil
		}
		keys = append(keys, key)
		if key != "" {
			taken[key] = true
		}
		if r.isWanted[key] {
			stillWanted++
		}
	}
	// The first counts most: some row is still wanted, no witness goes by position, the witnesses are strong, many rows get keys.
	return keys, []int{min(1, stillWanted), min(int(weakest), int(byTable)), total, stillWanted, len(taken)}
}

// witnessesOf returns the strongest witnesses of one part.
func (r *reader) witnessesOf(part int) []witness {
	const mostKept = 8
	var found []witness
	for _, at := range slices.Sorted(maps.Keys(r.wanted[0])) {
		if w, ok := r.spelledAt(at, part); ok {
			found = append(found, w)
		} else if w, ok := r.tabledAt(at, part); ok {
			found = append(found, w)
		}
	}
	if only := r.parts[0][part]; group.All(r.parts, func(parts []string) bool { return parts[part] == only }) {
		found = append(found, witness{func(facts) string { return only }, byTable})
	}
	slices.SortStableFunc(found, func(a, b witness) int { return cmp.Compare(b.strength, a.strength) })
	// Many facts say the same, as a host's key and its name do.
	readings := group.By(found, func(w witness) string {
		return strings.Join(group.Map(r.existing, w.read), "\x00")
	})
	return group.First(group.Map(readings, func(same []witness) witness { return same[0] }), mostKept)
}

// spelledAt finds a witness in a fact that has the part between the same two texts in every wanted row.
func (r *reader) spelledAt(at string, part int) (witness, bool) {
	text, own := r.wanted[0][at], r.parts[0][part]
	for start := 0; start+len(own) <= len(text); start++ {
		prefix, suffix := text[:start], text[start+len(own):]
		read := func(row facts) string {
			rest, starts := strings.CutPrefix(row[at], prefix)
			if rest, ends := strings.CutSuffix(rest, suffix); starts && ends {
				return rest
			}
			return ""
		}
		fits := strings.HasPrefix(text[start:], own)
		for i := 1; fits && i < len(r.wanted); i++ {
			fits = r.wanted[i][at] == prefix+r.parts[i][part]+suffix
		}
		if fits {
			return witness{read, byText}, true
		}
	}
	return witness{}, false
}

// tabledAt finds a witness in a fact of which each value goes with just one part.
func (r *reader) tabledAt(at string, part int) (witness, bool) {
	table := map[string]string{}
	for i, row := range r.wanted {
		if known, seen := table[row[at]]; row[at] == "" || seen && known != r.parts[i][part] {
			return witness{}, false
		}
		table[row[at]] = r.parts[i][part]
	}
	w := witness{func(row facts) string { return table[row[at]] }, byPosition}
	byKey := make(map[string]facts, len(r.wanted))
	for i, row := range r.wanted {
		byKey[r.keyFrom(r.parts[i])] = row
	}
	for i, row := range r.rows { // Each has the key of what the plan puts in its place.
		if planned := byKey[row.next]; planned != nil && planned[at] != r.existing[i][at] {
			w.strength = byTable
		}
	}
	return w, true
}

func (r *reader) keyFrom(parts []string) string {
	key := r.glue[0]
	for i, part := range parts {
		key += part + r.glue[i+1]
	}
	return key
}
