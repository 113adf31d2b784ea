package fix

import (
	"cmp"
	"iter"
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/attach"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
	"github.com/keyshift/keyshift/internal/refactor/family"
	"github.com/keyshift/keyshift/internal/refactor/rewrite"
)

// wish is an attribute of a block that a finding says follows position.
type wish struct {
	block    string // without keys
	path     value.Path
	isShared bool
	// only is the addresses at which a change is the finding's. With nil, all changes are.
	only map[string]bool
}

func wishesOf(f *findings.Finding) []wish {
	var all []wish
	for _, same := range group.By(f.Picks, func(p findings.Pick) string { return p.In.Resource.Block.Address + " " + p.Path.String() }) {
		w := wish{same[0].In.Resource.Block.Address, same[0].Path, true, map[string]bool{}}
		for _, p := range same {
			w.only[p.In.Address] = true
		}
		all = append(all, w)
	}
	for _, s := range f.Shifts {
		for _, path := range slices.Concat(s.Paths, s.Others) {
			all = append(all, wish{block: s.Instances[0].Resource.Block.Address, path: path, isShared: catalog.IsPlace(path.Last())})
		}
	}
	for _, a := range f.Objects.Attachments[snapshot.Before] {
		if len(f.Picks) > 0 || a.Fate == attach.Kept {
			continue
		}
		if l := a.Host.Link; l != nil && len(l.Path) > 0 && f.Kind == findings.Rewired {
			all = append(all, wish{block: l.From.Resource.Block.Address, path: l.Path, isShared: true})
		}
		if slot := family.SlotIn(a.Via.Before); slot != nil {
			all = append(all, wish{block: a.Via.Resource.Block.Address, path: slot, isShared: f.Kind == findings.Rewired})
		}
	}
	alike := group.By(all, func(w wish) string { return w.block + " " + w.path.String() })
	return group.Map(alike, func(same []wish) wish { return same[0] })
}

// pinned gives the draft in which the objects of a finding keep what position gives them today.
func (s *search) pinned(d *draft, f *findings.Finding) iter.Seq2[*draft, error] {
	return func(yield func(*draft, error) bool) {
		if !f.Kind.IsPositional() {
			return
		}
		next := d
		for _, w := range wishesOf(f) {
			further, err := s.pin(next, w)
			switch {
			case err == nil:
				next = further
			case next == d: // The most telling one cannot be pinned.
				yield(nil, err)
				return
			}
		}
		if next != d {
			yield(next, nil)
		}
	}
}

// holders returns the existing instances of a wish's block, and those among them that should keep their value and do not.
func (w wish) holders(t *trial) (all, harmed []*snapshot.Instance) {
	a := t.analysis()
	if a.Snapshot.Block(w.block) == nil {
		return nil, nil
	}
	for _, in := range a.Snapshot.Block(w.block).Instances() {
		today := in.Before.At(w.path)
		if !in.IsCurrent() || today.Text() == "" || today.HasHidden() {
			continue
		}
		was, is := a.Links.At(in, snapshot.Before, w.path), a.Links.At(in, snapshot.After, w.path)
		stays := !in.Exists(snapshot.After) || value.Equal(today, in.After.At(w.path)) || was != nil && is != nil && was.To == is.To
		switch {
		case stays:
			all = append(all, in)
		case (w.only == nil || w.only[in.Address]) && (was == nil || was.To == nil || was.To.Exists(snapshot.After)):
			all, harmed = append(all, in), append(harmed, in)
		}
	}
	return all, harmed
}

func (s *search) pin(d *draft, w wish) (*draft, error) {
	t := d.main()
	all, harmed := w.holders(d.subject())
	if len(harmed) == 0 {
		return d, nil
	}
	// An argument that is only handed down is pinned where it comes from.
	at := harmed[0].Addr
	depth, pin := len(at.Module), rewrite.Pin{Block: at.Local(), Path: w.path, IsShared: w.isShared}
	for {
		path, isPassed := rewrite.Passed(t.tree, at.Module[:depth], pin.Block, pin.Path)
		if !isPassed {
			break
		}
		depth--
		pin.Block, pin.Path = "module."+at.Module[depth].Name, path
	}
	pin.Noun = findings.PlaceNoun(w.path.Last())
	for _, in := range all {
		h := rewrite.Held{Module: in.Addr.Module[:depth], Key: in.Addr.Key, Value: in.Before.At(w.path)}
		h.Goes = !cmp.Or(t.snapshot().Instance(in.Address), in).Exists(snapshot.After)
		if depth < len(in.Addr.Module) {
			h.Key = in.Addr.Module[depth].Key
		}
		if l := d.subject().analysis().Links.At(in, snapshot.Before, w.path); l != nil && l.To != nil && l.To.Managed() {
			h.Target, pin.IsLink = l.To.Addr.Key, true
			if catalog.Of(l.To.Addr.Type).Class != "" {
				pin.Noun = catalog.Noun(l.To.Addr.Type)
			}
		}
		pin.Held = append(pin.Held, h)
	}
	folder, err := rewrite.Open(t.snapshot(), at.Module[:depth])
	if err != nil {
		return nil, err
	}
	ways, err := folder.Pinnings(pin)
	for _, files := range ways {
		var next *draft
		if next, err = s.edit(d, files, nil); err != nil {
			continue
		}
		if _, still := w.holders(next.subject()); len(still) == 0 {
			next.hasPins = true
			return next.describing("pin each "+pin.Noun, addr.Join(at.Module[:depth].Call(), pin.Block)), nil
		}
		err = errNoRoute
	}
	return nil, err
}
