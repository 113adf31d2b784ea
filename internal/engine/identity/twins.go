package identity

import (
	"cmp"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// Pair is one object at its old and its new address.
type Pair struct {
	Old, New *snapshot.Instance
	Edits    []string // attributes that really change along with the move
	Inferred bool     // only an inferred link, or equal keys, tell it from an identical sibling
	Recased  bool     // its name changes case
	Alike    bool     // nothing identifies either: they are only configured alike
}

// Tie is instances that match each other equally well.
type Tie struct{ Old, New []*snapshot.Instance }

// Twins is the objects that a plan destroys at one address and creates again at another.
type Twins struct {
	Pairs []Pair // in the order of the old addresses
	Ties  []Tie
	// Next maps each old instance in Pairs to its new one.
	Next map[*snapshot.Instance]*snapshot.Instance
}

// pool is the unmatched instances of one type, with its predecessors and successors.
type pool struct {
	old, new []*snapshot.Instance
	ties     []Tie
}

type matcher struct {
	links     *links.Set
	snap      *snapshot.Snapshot
	pools     map[string]*pool  // by lineage
	lineages  map[string]string // memo of lineageOf
	traits    *traits
	folded    *traits                                   // the same, but for case
	pairs     map[*snapshot.Instance]Pair               // by old instance
	previous  map[*snapshot.Instance]*snapshot.Instance // of each matched new instance
	namesKept map[[2]string]bool                        // the lineage and name of each object that has that name on both sides
}

// strictness is how much a round of matching tolerates.
type strictness int

const (
	exact     strictness = iota
	edited               // something that identifies them is equal, and something else differs
	keyed                // equal candidates have equal keys
	recased              // as edited, but for the case of letters
	following            // nothing differs, and its address changes as those around it do
)

// Same reports whether an instance after the plan is an existing one carried
// on: kept or rebuilt at its address, or rebuilt at another as its twin or under its name.
func (t Twins) Same(old, next *snapshot.Instance) bool {
	if old.Address == next.Address { // The old one may be deposed.
		return true
	}
	if !old.Action.Destroys() || !next.Action.Creates() {
		return false
	}
	name := ChosenName(old, snapshot.Before)
	takesName := name != "" && name == ChosenName(next, snapshot.After) && name != ChosenName(next, snapshot.Before)
	return t.Next[old] == next || takesName
}

// FindTwins pairs the destroyed instances of a plan with the created ones.
//
// Each instance becomes a set of traits: its known values and its links. An
// index from trait to instances keeps the work near linear. Two instances are
// paired only if each is the other's single best match.
func FindTwins(s *snapshot.Snapshot, l *links.Set) Twins {
	m := &matcher{snap: s, links: l, pools: map[string]*pool{}, lineages: map[string]string{}}
	var pools []*pool
	candidates := group.Where(s.Instances, func(in *snapshot.Instance) bool {
		return in.IsCurrent() && (in.Action == snapshot.Delete || in.Action == snapshot.Create)
	})
	for _, ofType := range group.By(candidates, m.lineageOf) {
		p := &pool{}
		for _, in := range ofType {
			if in.Action == snapshot.Delete {
				p.old = append(p.old, in)
			} else {
				p.new = append(p.new, in)
			}
		}
		if len(p.old) > 0 && len(p.new) > 0 {
			m.pools[m.lineageOf(ofType[0])], pools = p, append(pools, p)
		}
	}
	if len(pools) == 0 {
		return Twins{Next: map[*snapshot.Instance]*snapshot.Instance{}}
	}
	mostPairs := len(candidates) / 2
	m.pairs = make(map[*snapshot.Instance]Pair, mostPairs)
	m.previous = make(map[*snapshot.Instance]*snapshot.Instance, mostPairs)
	m.traits, m.folded, m.namesKept = newTraits(m, false), newTraits(m, true), map[[2]string]bool{}
	for _, in := range s.Instances {
		if in.Before != nil && in.After != nil && in.Managed() && m.poolOf(in) != nil {
			m.noteKeptNames(in)
		}
	}
	// Every match can tell the neighbours apart, so any progress starts again from the strictest round.
	restarts := 0
	for level := exact; level <= following; {
		before := len(m.pairs)
		m.pass(pools, level)
		if len(m.pairs) == before {
			level++
			continue
		}
		level = exact
		restarts++
		if restarts > mostPlainRestarts {
			m.walkChains(pools)
		}
	}
	var ties []Tie
	for _, p := range pools {
		ties = append(ties, p.ties...)
	}
	out := Twins{Ties: m.dropContradicted(candidates, ties), Next: make(map[*snapshot.Instance]*snapshot.Instance, len(m.pairs))}
	for _, in := range candidates {
		if pair, ok := m.pairs[in]; ok {
			out.Pairs, out.Next[in] = append(out.Pairs, pair), pair.New
		}
	}
	return out
}

func (m *matcher) lineageOf(in *snapshot.Instance) string {
	lineage, known := m.lineages[in.Addr.Type]
	if !known {
		lineage = catalog.Lineage(in.Addr.Type)
		m.lineages[in.Addr.Type] = lineage
	}
	return lineage
}

// poolOf returns nil unless objects like this one are both destroyed and created.
func (m *matcher) poolOf(in *snapshot.Instance) *pool { return m.pools[m.lineageOf(in)] }

// pass matches what it can at one strictness.
func (m *matcher) pass(pools []*pool, level strictness) {
	if level == following {
		m.follow(pools)
	}
	for _, p := range pools {
		if level < following {
			m.round(p, level)
		}
		m.dropMatched(p)
	}
}

func (m *matcher) dropMatched(p *pool) {
	p.old = slices.DeleteFunc(p.old, func(in *snapshot.Instance) bool { return m.pairs[in].New != nil })
	p.new = slices.DeleteFunc(p.new, func(in *snapshot.Instance) bool { return m.previous[in] != nil })
}

func (m *matcher) noteKeptNames(in *snapshot.Instance) {
	for _, name := range catalog.NameAttributes(in.Addr.Type) {
		if text := in.Before.Lookup(name.Pattern).Text(); text != "" && text == in.After.Lookup(name.Pattern).Text() {
			m.namesKept[[2]string{m.lineageOf(in), catalog.NormalizeID(text)}] = true
		}
	}
}

// fit is how well a class of new instances matches a class of old ones.
type fit struct {
	old, new        *class
	missing, shared int
}

func (f fit) compare(o fit) int {
	return cmp.Or(cmp.Compare(f.missing, o.missing), cmp.Compare(o.shared, f.shared))
}

func (m *matcher) round(p *pool, level strictness) {
	traits, edits := m.traits, level == edited || level == recased
	if level == recased {
		traits = m.folded
	} else {
		p.ties = nil
	}
	if len(p.old) == 0 || len(p.new) == 0 {
		return
	}
	index := traits.index(p)
	best := make(map[*class][]fit, 2*len(index.new))
	for _, c := range index.new {
		for _, old := range index.candidates(c, edits) {
			f, ok := index.fit(old, c, edits)
			for _, side := range []*class{old, c} {
				switch {
				case !ok:
				case len(best[side]) == 0 || f.compare(best[side][0]) < 0:
					best[side] = []fit{f}
				case f.compare(best[side][0]) == 0:
					best[side] = append(best[side], f)
				}
			}
		}
	}
	tied := map[*class]bool{}
	for _, c := range index.new {
		mutual := group.Where(best[c], func(f fit) bool { return f.compare(best[f.old][0]) == 0 })
		if len(mutual) == 0 || tied[c] {
			continue
		}
		olds := group.Map(mutual, func(f fit) *class { return f.old })
		news := group.Map(best[olds[0]], func(f fit) *class { return f.new })
		tie := Tie{members(olds), members(news)}
		switch {
		case len(tie.Old) == 1 && len(tie.New) == 1 && level == recased:
			m.acceptRecased(tie.Old[0], tie.New[0])
		case len(tie.Old) == 1 && len(tie.New) == 1:
			m.accept(index.pair(olds[0], c))
		case level == keyed && m.pairByKey(tie), level == recased:
		default:
			for _, other := range news {
				tied[other] = true
			}
			if plausible(tie.Old[0], tie.New[0]) {
				p.ties = append(p.ties, tie)
			}
		}
	}
}

// acceptRecased pairs two instances whose names differ in case alone.
func (m *matcher) acceptRecased(old, next *snapshot.Instance) {
	p := Pair{Old: old, New: next, Recased: true}
	had := m.traits.ofValues(old)
	tells := false
	for _, id := range m.traits.ofValues(next) {
		if info := m.traits.info[id]; !slices.Contains(had, id) {
			p.Edits = append(p.Edits, info.at)
			tells = tells || info.rank > Setting && strings.EqualFold(info.text, old.Before.Lookup(info.at).Text())
		}
	}
	slices.Sort(p.Edits)
	if p.Edits = slices.Compact(p.Edits); tells {
		m.accept(p)
	}
}

func members(classes []*class) []*snapshot.Instance {
	return slices.Concat(group.Map(classes, func(c *class) []*snapshot.Instance { return c.members })...)
}

func (m *matcher) accept(p Pair) {
	if plausible(p.Old, p.New) && m.pairs[p.Old].New == nil && m.previous[p.New] == nil {
		m.pairs[p.Old], m.previous[p.New] = p, p.Old
	}
}

// plausible rules out one count that shrinks while another grows: nameless objects there are alike by chance.
func plausible(old, next *snapshot.Instance) bool {
	grows := next.Addr.Key.IsIndex() && next.Resource.Instances[0].Exists(snapshot.Before)
	isChance := old.Reason == "delete_because_count_index" && grows && ChosenName(old, snapshot.Before) == ""
	return !isChance && catalog.CanBecome(old.Addr.Type, next.Addr.Type)
}

// pairByKey settles a tie that is one resource under another name, with the very same keys.
func (m *matcher) pairByKey(t Tie) bool {
	keys := func(in *snapshot.Instance) string {
		text := ""
		for _, step := range append(slices.Clip(in.Addr.Module), addr.Step{Key: in.Addr.Key}) {
			if !step.Key.IsNone() {
				text += "\x00" + step.Key.Text()
			}
		}
		return text
	}
	blocks := func(all []*snapshot.Instance) int {
		return len(group.Distinct(all, func(in *snapshot.Instance) *snapshot.Block { return in.Resource.Block }))
	}
	byKeys := map[string]*snapshot.Instance{}
	for _, in := range t.New {
		byKeys[keys(in)] = in
	}
	isOneForOne := len(t.Old) == len(t.New) && blocks(t.Old) == 1 && blocks(t.New) == 1 && len(group.Distinct(t.Old, keys)) == len(t.Old)
	if !isOneForOne || !group.All(t.Old, func(in *snapshot.Instance) bool { return byKeys[keys(in)] != nil }) {
		return false
	}
	for _, in := range t.Old {
		m.accept(Pair{Old: in, New: byKeys[keys(in)], Inferred: true})
	}
	return true
}
