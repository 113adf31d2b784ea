package rewrite

import (
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/value"
	"github.com/keyshift/keyshift/internal/refactor/keys"
)

// Request names what to key anew, as the folder's module refers to it.
type Request struct {
	Blocks  []string // a resource or module call; or several resources of one type, to merge
	Into    string   // a new name, or ""
	Without []string // relatives to leave as they are
	// Key is the user's template. Without one, keys are made from what the code goes over.
	Key []keys.Piece
}

// Rekeyings returns the ways to meet a request, the tidiest first. The error is a *Refusal.
func (f *Folder) Rekeyings(r Request) ([]*Rekeying, error) {
	var blocks []block
	for _, local := range r.Blocks {
		b, err := f.editable(local)
		if err != nil {
			return nil, err
		}
		blocks = append(blocks, b)
	}
	subject := blocks[0]
	if len(blocks) == 1 && subject.argument("count").exists() {
		return f.fromCount(subject, r)
	}
	if r.Key != nil {
		return f.byTable(blocks, r)
	}
	if found := f.withoutPositions(subject); len(found) > 0 && len(blocks) == 1 && r.Into == "" {
		return found, nil
	}
	if loop, ok := f.mapLoopOf(subject); ok && loop.KeyVar != "" {
		if err := f.checkEvaluated(loop.list()); err != nil {
			return nil, err
		}
	}
	return nil, misfit(subject.DefRange(), "The keys of `%s` are not made from a position.", subject.local)
}

func (f *Folder) fromCount(subject block, r Request) ([]*Rekeying, error) {
	c, err := f.countedWith(subject, r)
	if err != nil {
		return nil, err
	}
	if r.Key != nil {
		k, err := f.keyFrom(r.Key, subject, group.Map(c.members, func(m member) block { return m.block }))
		if err != nil {
			return nil, err
		}
		return []*Rekeying{c.byKey(k)}, nil
	}
	found := c.byList()
	if product := c.byProduct(); product != nil {
		found = slices.Insert(found, 0, product)
	}
	if len(found) == 0 {
		if err := f.checkEvaluated(c.countedList()); err != nil {
			return nil, err
		}
		return nil, misfit(subject.repetition().SrcRange,
			"`%s` is only counted: it goes over no list whose elements tell its instances apart.", subject.local)
	}
	return found, nil
}

// checkEvaluated refuses a list of which nothing is known here. It may be absent.
func (f *Folder) checkEvaluated(list expr) error {
	if list.exists() && list.Range().Filename != "" && slices.ContainsFunc(f.values(list.text()), (*value.Value).IsUnknown) {
		return refuse(list.Range(), "Keyshift cannot evaluate `%s`, so it cannot prove a patch. "+
			"The list comes from a file, a secret, or a module that is not among the sources.", list.text())
	}
	return nil
}
