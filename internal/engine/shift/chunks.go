package shift

import (
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// Chunks is a shift among siblings that each hold a part of one long list, as chunklist cuts it.
type Chunks struct {
	snapshot.Siblings
	Path  value.Path // of each sibling's part
	Items []Block    // a slot is the key of a sibling
	// Steps is each pair of siblings between which an item passes, by side.
	Steps [][2]*snapshot.Instance
}

// InChunks returns nil unless an item comes or goes, and pushes others across the ends of their chunks.
func InChunks(s snapshot.Siblings) *Chunks {
	at := slices.IndexFunc(s.Instances, IsAltered)
	if len(s.Instances) < 2 || at < 0 || !s.AreNumbered() {
		return nil
	}
	for _, path := range changedLists(s.Instances[at]) {
		if c := chunksAt(s, path); c != nil {
			return c
		}
	}
	return nil
}

func chunksAt(s snapshot.Siblings, path value.Path) *Chunks {
	size := max(len(s.Instances[0].Before.At(path).Items()), len(s.Instances[0].After.At(path).Items()))
	var prints, slots [2][]string
	names, holders := map[string]string{}, map[string]*snapshot.Instance{}
	for _, side := range snapshot.Sides {
		present := s.On(side)
		for i, in := range present {
			items := in.Values(side).At(path).Items()
			if len(items) > size || len(items) < size && i < len(present)-1 {
				return nil
			}
			holders[s.Key(in).Typed()] = in
			for _, item := range items {
				text := item.Fingerprint()
				names[text] = nameOfItem(item)
				prints[side], slots[side] = append(prints[side], text), append(slots[side], s.Key(in).Typed())
			}
		}
		if len(group.Unique(prints[side])) < len(prints[side]) {
			return nil
		}
	}
	c := &Chunks{Siblings: s, Path: path, Items: blocksOf(prints, slots)}
	for i, item := range c.Items {
		c.Items[i].Name = names[item.Name]
		if item.Passes() {
			c.Steps = append(c.Steps, [2]*snapshot.Instance{holders[item.Slots[0]], holders[item.Slots[1]]})
		}
	}
	c.Steps = group.Unique(c.Steps)
	if size < 2 || len(c.Steps) == 0 || len(c.Items) == min(len(prints[0]), len(prints[1])) {
		return nil
	}
	return c
}

func nameOfItem(item *value.Value) string {
	const longest = 60
	name := identity.NameOfBlock(item)
	item.Leaves(func(path value.Path, v *value.Value) {
		isTelling := len(path) == 0 || len(v.Text()) > len("IPV4") // A short member mostly says what sort of item this is.
		if name == "" && isTelling {
			name = v.Text()
		}
	})
	if name == "" {
		name = item.Fingerprint()
	}
	return words.Clip(name, longest)
}
