package links

import (
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// question asks where the unknown values of one attribute point, inside one module instance.
type question struct {
	depth   int // of that module instance; keys below it tell the entries apart
	entries []entry
	pairs   int  // how many entries are known
	varies  bool // the expression uses count.index or each
	opaque  bool // it goes through a local
	table   bool // it reads what could be a table of targets
	guessed bool // no reference leads to the candidates
	lists   bool // an unknown value is a whole list
	before  map[*snapshot.Instance]*snapshot.Instance

	scopes     []*Scope
	open       []*Scope // memo of openScopes
	candidates []*snapshot.Instance
	pending    map[*snapshot.Instance]bool // candidates whose id is unknown too
	rivals     bool                        // there may be candidates that we cannot see
}

// answer gives, for each entry, its target or nil.
type answer struct {
	targets    []*snapshot.Instance
	confidence Confidence
	why        *Evidence
}

// openScopes returns the resources that an unknown value may point into.
func (q *question) openScopes() []*Scope {
	if len(q.scopes) < 2 || q.pairs == 0 || q.lists {
		return q.scopes
	}
	if q.open == nil {
		q.open = slices.DeleteFunc(slices.Clone(q.scopes), func(s *Scope) bool {
			return !slices.ContainsFunc(q.candidates,
				func(in *snapshot.Instance) bool { return q.pending[in] && in.Resource.Block == s.Resources[0].Block })
		})
	}
	return q.open
}

// pointsAtNew reports whether the unknown values must point at instances that the
// plan creates. An instance that is only updated or read can be pending too.
func (q *question) pointsAtNew() bool {
	for in := range q.pending {
		if !in.Action.Creates() {
			return false
		}
	}
	return q.pairs > 0 && len(q.pending) > 0 && !q.lists
}

// resolvers are tried in this order. One that cannot answer gives no targets.
var resolvers = []func(*question) answer{(*question).byRules, (*question).byOnlyCandidate, (*question).byEqualKeys}

func (q *question) resolve() answer {
	if q.lists && len(q.candidates) > 1 {
		return answer{}
	}
	for _, resolver := range resolvers {
		if found := resolver(q); found.targets != nil {
			return found
		}
	}
	return answer{}
}

// byRules accepts a target where all the rules that fit agree on it.
func (q *question) byRules() answer {
	if q.pairs == 0 {
		return answer{}
	}
	var out answer
	// The order in which a local joins resources is not in the plan. With two it
	// does not matter, since one order is a rotation of the other.
	inOrder := !q.opaque || len(q.scopes) <= 2
	search := newSearch(q.entries, q.candidates, q.depth, inOrder, func(in *snapshot.Instance) bool { return q.pending[in] })
	finished := search.run(func(r Rule, pick picker) bool {
		if out.targets == nil {
			out = answer{make([]*snapshot.Instance, len(q.entries)), Deduced, &Evidence{Rule: r, Pairs: q.pairs}}
			for i := range q.entries {
				out.targets[i] = pick(i)
			}
		}
		for i := range q.entries {
			if out.targets[i] != pick(i) {
				out.targets[i] = nil
			}
		}
		return true
	})
	switch {
	case !finished || out.targets == nil:
		return answer{}
	case !q.table:
		return out
	case out.why.Rule.namesTarget() && !isNumber(q.entries[0].in.Addr.Key.Text()):
		out.confidence = EqualKeys
		return out
	default: // Whatever the known pairs are, a table can send the others anywhere.
		return answer{}
	}
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// byOnlyCandidate takes the one instance whose id is unknown, if it must be the
// target. A function such as sort() makes every result unknown once one input is,
// so where no value at all is known, the entries must be known to share one target.
func (q *question) byOnlyCandidate() answer {
	if len(q.pending) != 1 || q.rivals {
		return answer{}
	}
	only := q.candidates[slices.IndexFunc(q.candidates, func(in *snapshot.Instance) bool { return q.pending[in] })]
	hadIt := !slices.ContainsFunc(q.entries, func(e entry) bool { return q.before[e.in] != only })
	// A local can hide that the instances of a module are given different values.
	varies := q.varies || q.opaque && slices.ContainsFunc(q.entries, func(e entry) bool {
		return e.in.Resource != q.entries[0].in.Resource
	})
	single := len(q.scopes) == 1 && (!varies || len(q.entries) == 1)
	if q.pairs > 0 || len(q.candidates) == 1 || hadIt || single {
		targets := slices.Repeat([]*snapshot.Instance{only}, len(q.entries))
		return answer{targets, Deduced, &Evidence{Rule: Rule{Form: OnlyCandidate}, Pairs: q.pairs}}
	}
	return answer{}
}

// byEqualKeys pairs equal key sets where no pair is known, unless the links before the plan speak against it.
// On a first deployment there are none, and a local may then hold an offset or a table.
func (q *question) byEqualKeys() answer {
	if q.opaque && len(q.before) == 0 {
		return answer{}
	}
	if q.pairs > 0 || !q.varies || len(q.entries) != len(q.candidates) || len(q.scopes) != 1 {
		return answer{}
	}
	byKeys := make(map[string]*snapshot.Instance, len(q.candidates))
	for _, in := range q.candidates {
		byKeys[spellKeys(in, q.depth)] = in
	}
	out := answer{make([]*snapshot.Instance, len(q.entries)), EqualKeys, &Evidence{Rule: Rule{Form: Same, Input: Input{Source: OwnKey}}}}
	for i, e := range q.entries {
		keys := spellKeys(e.in, q.depth)
		to, old := byKeys[keys], q.before[e.in]
		if to == nil || !to.After.HasUnknown() || old != nil && old != to && old.Resource.Block == to.Resource.Block &&
			old.Exists(snapshot.After) {
			return answer{}
		}
		delete(byKeys, keys)
		out.targets[i] = to
	}
	return out
}

func spellKeys(in *snapshot.Instance, depth int) string {
	spelled := ""
	for _, key := range keysOf(in, depth) {
		if !key.IsNone() {
			spelled += "\x00" + key.Text()
		}
	}
	return spelled
}

// Explain returns the simplest rule by which each instance of from picks the
// instance of to at the same position, or the zero Rule.
func Explain(from, to []*snapshot.Instance, side snapshot.Side) Rule {
	if len(from) == 0 {
		return Rule{}
	}
	depth := len(from[0].Addr.Module)
	entries := make([]entry, len(from))
	var resources []*snapshot.Resource
	have := map[*snapshot.Resource]bool{}
	for i, in := range from {
		entries[i] = entry{in: in, to: to[i]}
		depth = min(depth, in.Addr.Module.Shared(from[0].Addr.Module), to[i].Addr.Module.Shared(from[0].Addr.Module))
		if r := to[i].Resource; !have[r] {
			have[r], resources = true, append(resources, r)
		}
	}
	var candidates []*snapshot.Instance
	for _, r := range resources {
		for _, in := range r.Instances {
			if in.Exists(side) && in.Deposed == "" {
				candidates = append(candidates, in)
			}
		}
	}
	if len(candidates) == 1 {
		return Rule{Form: OnlyCandidate}
	}
	slices.SortFunc(candidates, func(a, b *snapshot.Instance) int { return a.Seq - b.Seq })
	var found Rule
	newSearch(entries, candidates, depth, true, nil).run(func(r Rule, _ picker) bool {
		found = r
		return false
	})
	return found
}
