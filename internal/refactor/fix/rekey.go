package fix

import (
	"iter"
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/engine/moved"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/equal"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
	"github.com/keyshift/keyshift/internal/refactor/keys"
	"github.com/keyshift/keyshift/internal/refactor/rewrite"
)

// split parts the address of a resource or module call into its module, and what that calls it.
func split(address string) (module addr.Module, local string) {
	if call, err := addr.ParseModule(address); err == nil && len(call) > 0 {
		return call[:len(call)-1], "module." + call[len(call)-1].Name
	}
	at, _ := addr.ParseInstance(address) // A finding or a family gave it.
	return at.Module, at.Local()
}

func localOf(address string) string {
	_, local := split(address)
	return local
}

// rekeyed gives the drafts in which some blocks have new keys, and their objects are moved to those.
func (s *search) rekeyed(d *draft, req Request) iter.Seq2[*draft, error] {
	return func(yield func(*draft, error) bool) {
		if len(req.Resources) == 0 {
			return
		}
		module, _ := split(req.Resources[0])
		request := rewrite.Request{Blocks: group.Map(req.Resources, localOf), Into: req.Into, Without: group.Map(req.Without, localOf)}
		request.Key, _ = keys.Parse(req.Key) // The caller has made req.Moves from it, so it is valid.
		var ways []*rewrite.Rekeying
		folder, err := rewrite.Open(d.main().snapshot(), module)
		if err == nil {
			ways, err = folder.Rekeyings(request)
		}
		if err != nil {
			yield(nil, err)
		}
		for _, way := range ways {
			next, err := s.rekey(d, way, req)
			if err == nil {
				blocks := group.Map(way.Blocks, func(b rewrite.Renaming) string { return addr.Join(module.Call(), b.From) })
				next = next.describing("key by "+way.By, blocks...)
				next.caveats = append(slices.Clip(next.caveats), way.Caveat)
			}
			if !yield(next, err) {
				return
			}
		}
	}
}

func (s *search) rekey(d *draft, way *rewrite.Rekeying, req Request) (*draft, error) {
	dir, pins := inSources(d.main().tree, way.Dir), slices.Repeat([]bool{way.NeedsOrder}, way.Positions)
	files, err := way.Write(rewrite.Order{Pinned: pins})
	if err != nil {
		return nil, err
	}
	unmoved, err := s.edit(d, files, nil)
	if err != nil {
		return nil, err
	}
	if err := d.main().baseline.CheckFirstPlan(unmoved.main().tree); err != nil {
		return nil, err
	}
	var own []*scope
	moves := make([][]moved.Move, len(d.trials))
	for i, t := range d.trials {
		scopes := scopesOf(t, dir, way)
		if i == 0 && req.Key != "" {
			err = keysFromMoves(scopes, req.Moves)
		} else {
			err = findKeys(scopes, way, unmoved.trials[i])
		}
		if err == nil {
			moves[i], err = movesFor(t, unmoved.trials[i], scopes)
		}
		if err != nil {
			return nil, inWorkspace(d, i, err)
		}
		if i == 0 {
			own = scopes
		}
	}
	write := func(order rewrite.Order) (*draft, error) {
		files, err := way.Write(order)
		if err != nil {
			return nil, err
		}
		next, err := s.edit(d, files, moves)
		if err == nil {
			next.hasPins = d.hasPins || slices.Contains(order.Pinned, true)
			next.unnamed = d.unnamed + unnamedIn(own)
		}
		return next, err
	}
	var best written
	if order := orderOf(own, way); way.Positions == 0 || order == nil && !way.NeedsOrder {
		best.draft, err = write(rewrite.Order{})
	} else {
		best, err = withFewestPins(write, order, way.Positions, way.NeedsOrder || req.Pin)
	}
	if err != nil {
		return nil, err
	}
	var ahead []*scope
	if d.ahead != nil && len(way.Picks) > 0 {
		ahead = scopesOf(d.ahead.trial, dir, way)
	}
	return withPicksHeld(best, write, slipsOf(way, own, ahead)), nil
}

// written is a draft, with the order that it was written for.
type written struct {
	*draft
	order rewrite.Order
}

// withFewestPins returns the draft that disturbs least, and of those the one with the fewest pins.
func withFewestPins(write func(rewrite.Order) (*draft, error), keys []string, positions int, keepsAll bool) (written, error) {
	const mostTriedAlone = 8
	pins := slices.Repeat([]bool{true}, positions)
	best, err := write(rewrite.Order{Keys: keys, Pinned: pins})
	if keepsAll && err == nil {
		return written{best, rewrite.Order{Keys: keys, Pinned: pins}}, nil
	}
	try := func(other []bool, winsTies bool) {
		next, failure := write(rewrite.Order{Keys: keys, Pinned: other})
		if failure != nil {
			return
		}
		if err != nil || next.disturbance() < best.disturbance() || winsTies && next.disturbance() == best.disturbance() {
			best, err, pins = next, nil, other
		}
	}
	try(make([]bool, positions), true)
	for i := 0; i < positions && positions > 1 && positions <= mostTriedAlone; i++ {
		if other := slices.Clone(pins); pins[i] || err != nil || best.disturbance() > 0 {
			other[i] = !pins[i]
			try(other, pins[i])
		}
	}
	return written{best, rewrite.Order{Keys: keys, Pinned: pins}}, err
}

// disturbance measures how much a draft changes of the objects that stay declared. Only the order of two such numbers means anything.
func (d *draft) disturbance() (n int) {
	const rebuilding = 1000
	for _, t := range d.judged() {
		for _, in := range t.snapshot().Instances {
			if in.Action.Replaces() {
				n += rebuilding
			}
			if in.Action.Replaces() || in.Action == snapshot.Update {
				equal.Compare(in.Schema(), in.Before, in.After, equal.Options{AsWritten: true}, func(equal.Difference) { n++ })
			}
		}
	}
	return n
}

// orderOf returns the new keys by their old index, and then those that are new. It is nil if the instances of the module differ in that.
func orderOf(scopes []*scope, way *rewrite.Rekeying) []string {
	var order []string
	for _, sc := range scopes {
		for _, row := range sc.rows {
			if !row.old.IsIndex() {
				return nil
			}
			i := row.old.Int()
			order = append(order, make([]string, max(0, i+1-len(order)))...)
			if order[i] != "" && order[i] != row.next {
				return nil
			}
			order[i] = row.next
		}
	}
	wanted := group.Map(scopes, func(sc *scope) *value.Value {
		names := slices.SortedFunc(slices.Values(rewrite.Evaluate(sc.place, way.Parts).Keys()), addr.Natural)
		return value.NewList(group.Map(names, value.NewString)...)
	})
	return rewrite.WithNewcomers(order, wanted)
}

// withMovedBlocks gives the draft that only has the blocks of a finding about changed addresses.
func (s *search) withMovedBlocks(d *draft, f *findings.Finding) iter.Seq2[*draft, error] {
	return func(yield func(*draft, error) bool) {
		if len(f.Twins) == 0 || d.ahead != nil { // The addresses of a next change do not exist yet.
			return
		}
		moves := make([][]moved.Move, len(d.trials))
		for i, t := range d.trials {
			isTheSame := func(own *findings.Finding) bool { return own == f || i > 0 && sharesBlocks(own, f) }
			for _, own := range group.Where(t.findings(), isTheSame) {
				more, obstacle := movesOfTwins(t.snapshot(), own.Twins)
				if obstacle != moved.None {
					refusal := &rewrite.Refusal{At: f.Location, Reason: obstacle.String() + ". Follow the finding's remedy."}
					yield(nil, inWorkspace(d, i, refusal))
					return
				}
				moves[i] = append(moves[i], more...)
			}
			if err := checkAgainstOwnBlocks(t.tree, moves[i]); err != nil {
				yield(nil, inWorkspace(d, i, err))
				return
			}
		}
		next, err := s.edit(d, nil, moves)
		if err == nil {
			blocks := group.Map(f.Twins, func(p identity.Pair) string { return p.New.Resource.Block.Address })
			next = next.describing("add the moved blocks", blocks...)
		}
		yield(next, err)
	}
}

// movesOfTwins returns the moves that take each object to its twin's address, or the first obstacle that state mv does not get round.
func movesOfTwins(s *snapshot.Snapshot, twins []identity.Pair) ([]moved.Move, moved.Obstacle) {
	pairs := group.Map(twins, func(p identity.Pair) moved.Pair { return moved.Pair{Old: p.Old, New: p.New} })
	advice := moved.Advise(s, s, pairs)
	for _, p := range twins {
		if obstacle := advice.Obstacles[p.Old]; obstacle != moved.None && obstacle != moved.NoBlocks && obstacle != moved.OtherPackage {
			return nil, obstacle
		}
	}
	return slices.Concat(advice.Blocks, advice.Commands), moved.None
}

func sharesBlocks(a, b *findings.Finding) bool {
	return len(a.Twins) > 0 && slices.ContainsFunc(b.Twins, func(p identity.Pair) bool {
		return p.New.Resource.Block.Address == a.Twins[0].New.Resource.Block.Address
	})
}
