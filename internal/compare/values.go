package compare

import (
	"maps"
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/equal"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// compareValues finds the attributes in which an object ends up different.
func (c *comparer) compareValues(d *Difference) {
	a, b := d.In[0], d.In[1]
	changedByOne := c.secretsChangedByOne(a, b)
	var differing, secrets []string
	compareAcross(a.Schema(), a.After, b.After, c.options(), func(part equal.Difference) {
		if len(part.Path) == 0 {
			return
		}
		switch name := part.Path[0].Name; {
		case part.Verdict == equal.Hidden && slices.Contains(changedByOne, name):
			secrets = withLast(secrets, name)
		case part.Verdict == equal.Hidden:
			c.Hidden++
		case part.Verdict == equal.Differs:
			differing = withLast(differing, name)
			if part.A.HasHidden() && part.B.HasHidden() {
				c.Hidden++
			}
		}
	})
	d.Attributes = withoutCopies(a.Addr.Type, differing)
	d.HiddenChanges = withoutCopies(a.Addr.Type, secrets)
	d.options = c.options()
}

// withLast adds a name unless it was the last to be added. The parts of one attribute are visited together.
func withLast(names []string, name string) []string {
	if len(names) > 0 && names[len(names)-1] == name {
		return names
	}
	return append(names, name)
}

// withoutCopies drops the copies of attributes. A copy such as tags_all counts only if it differs while its original does not.
func withoutCopies(typ string, names []string) []string {
	return group.Where(names, func(name string) bool {
		original := catalog.CopyOf(typ, name)
		return original == "" || !slices.Contains(names, original)
	})
}

// secretsChangedByOne returns the attributes in which just one side changes a secret.
// If both do, they may end up with the same one. After an apply, the state is taken to have the plan's.
func (c *comparer) secretsChangedByOne(a, b *snapshot.Instance) []string {
	if c.mode == Applied {
		return nil
	}
	first, second := secretsChanged(a), secretsChanged(b)
	return group.Where(slices.Concat(first, second), func(name string) bool {
		return slices.Contains(first, name) != slices.Contains(second, name)
	})
}

// secretsChanged returns the attributes in which a plan changes a secret. Within one upload, placeholders can be compared.
func secretsChanged(in *snapshot.Instance) []string {
	if in.Before == nil || in.Before == in.After {
		return nil
	}
	var names []string
	equal.Compare(in.Schema(), in.Before, in.After, equal.Options{AsWritten: true}, func(part equal.Difference) {
		if part.Verdict == equal.Differs && len(part.Path) > 0 && (part.A.HasHidden() || part.B.HasHidden()) {
			names = withLast(names, part.Path[0].Name)
		}
	})
	return names
}

// Values returns the object's values on the two sides, made alike wherever they are not known to differ.
func (d Difference) Values() (before, after *value.Value) {
	const mostParts, mostCopied = 1000, 1 << 20
	var parts []equal.Difference
	copied := 0
	isTooMuch := func() bool { return len(parts) > mostParts || copied > mostCopied }
	compareAcross(d.In[0].Schema(), d.In[0].After, d.In[1].After, d.options, func(part equal.Difference) {
		if !isTooMuch() {
			part.Path = slices.Clone(part.Path)
			parts = append(parts, part)
			copied += itemsAlong(d.In[1].After, part.Path)
		}
	})
	if isTooMuch() {
		return d.In[0].After, d.In[1].After
	}
	before, after = d.In[1].After, d.In[1].After
	for _, part := range parts {
		if part.Verdict != equal.Differs {
			part.A, after = nil, after.With(part.Path, nil)
		}
		before = before.With(part.Path, part.A)
	}
	return withoutUnset(before, after), withoutUnset(after, before)
}

// itemsAlong counts the items of the collections on a path, all of which With copies.
func itemsAlong(v *value.Value, path value.Path) int {
	count := 0
	for i := range path {
		count += len(v.Items())
		v = v.At(path[i : i+1])
	}
	return count
}

// withoutUnset drops the attributes that are null on both sides.
func withoutUnset(values, other *value.Value) *value.Value {
	members := maps.Collect(values.Members())
	maps.DeleteFunc(members, func(name string, v *value.Value) bool { return v == nil && other.Get(name) == nil })
	return value.NewObject(members)
}

// compareLinks finds the attributes that end up pointing at different objects.
func (c *comparer) compareLinks(d *Difference) {
	a, b := d.In[0], d.In[1]
	type target struct {
		pattern string
		to      *snapshot.Instance
	}
	targets := map[target]bool{}
	for _, l := range c.sides[1].Links.From(b, snapshot.After) {
		targets[target{l.Pattern, l.To}] = true
	}
	for _, l := range c.sides[0].Links.From(a, snapshot.After) {
		m := c.sides[1].Links.At(b, snapshot.After, l.Path)
		if m == nil || l.To == nil || m.To == nil || !l.To.Managed() || !m.To.Managed() {
			continue
		}
		// Sets have no order, so the same target may stand at another position.
		same := c.other[0][l.To] == m.To || l.Path.Position() >= 0 && targets[target{l.Pattern, c.other[0][l.To]}]
		change := LinkChange{l.Attribute(), l.To.Address, m.To.Address}
		if !same {
			d.Links = append(d.Links, change)
		}
		if c.mode == Applied && (l.Basis() == links.Inferred || m.Basis() == links.Inferred) {
			c.noteInference(same, LinkChange{a.Address + "." + change.Attribute, change.Before, change.After})
		}
	}
}

func (c *comparer) noteInference(cameTrue bool, change LinkChange) {
	if c.Inferences == nil {
		c.Inferences = &Inferences{}
	}
	if cameTrue {
		c.Inferences.True++
	} else {
		c.Inferences.False = append(c.Inferences.False, change)
	}
}

func (c *comparer) options() equal.Options {
	return equal.Options{AsWritten: c.mode != States, Untyped: c.untyped, AcrossUploads: true}
}

// differ reports whether two sets of an instance's values are known to differ.
func (c *comparer) differ(in *snapshot.Instance, a, b *value.Value) bool {
	differ := false
	compareAcross(in.Schema(), a, b, c.options(), func(d equal.Difference) { differ = differ || d.Verdict == equal.Differs })
	return differ
}
