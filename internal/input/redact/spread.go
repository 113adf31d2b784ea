package redact

import (
	"maps"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// origin is who says that a value is secret. Every secret is hidden where it
// stands, and its origin decides whether its copies are hidden too. Providers
// mark whatever might be secret, such as every parameter's value, and hiding the
// copies of a host name would take it out of the names and keys that tell objects apart.
type origin uint8

const (
	guessed  origin = iota // its name or shape says so
	flagged                // the plan, the state or the provider's schema marks it
	declared               // the author made it a sensitive variable, or called sensitive() on it
)

// spread has the copies of a secret hidden, unless it is plainly something that others know.
func (r *redactor) spread(secret string, from origin) {
	switch {
	case from == declared:
		r.known.add(secret)
	case isAddress(secret):
	case isPlainName(secret):
		r.maybeNames[secret] = max(r.maybeNames[secret], from)
	default:
		r.known.add(secret)
	}
}

// spreadPointers has the copies of marked ids hidden, if an attribute points at objects by them.
// One placeholder at both ends keeps the link, which a placeholder at one end would cut.
func (r *redactor) spreadPointers(attribute string, v *value.Value) {
	if _, points := cutEnding("_"+attribute, "_id", "_ids", "_arn", "_arns"); !points {
		return
	}
	v.Leaves(func(_ value.Path, leaf *value.Value) {
		if isAddress(leaf.Text()) {
			r.known.add(leaf.Text())
		}
	})
}

// withoutPublished returns an object's values without the one that its provider marks although anyone may read it.
func (r *redactor) withoutPublished(typ string, values *value.Value) *value.Value {
	attribute := catalog.Published(typ, values)
	if attribute == "" {
		return values
	}
	text := values.Get(attribute).Text()
	if looksGenerated(text) && !isPlainName(text) && !isAddress(text) && !strings.ContainsAny(text, ",{") {
		return values // People do put passwords there.
	}
	r.found, r.published[text] = true, true
	return values.With(value.Path{value.Member(attribute)}, nil)
}

// settleNames spreads the secrets that could be names, and that no object is called by.
func (r *redactor) settleNames(instances []*snapshot.Instance) {
	if len(r.maybeNames) == 0 {
		return
	}
	candidates := newKnown()
	for name := range r.maybeNames {
		candidates.addSpelling(name)
	}
	dropPartsOf := func(name string, upTo origin) {
		for _, s := range candidates.spans(name, false) {
			if part := name[s.start:s.end]; standsAlone(name, s) && r.maybeNames[part] <= upTo {
				delete(r.maybeNames, part)
			}
		}
	}
	for _, in := range instances {
		for _, name := range r.namesOf(in) {
			dropPartsOf(name, flagged)
		}
		// A mark that was lost on the way can put a real secret into a key.
		dropPartsOf(in.Addr.Key.Text(), guessed)
		for _, step := range in.Addr.Module {
			dropPartsOf(step.Key.Text(), guessed)
		}
	}
	for _, secret := range slices.Sorted(maps.Keys(r.maybeNames)) {
		r.known.add(secret)
	}
}

// namesOf returns the names and ids that an object openly goes by.
func (r *redactor) namesOf(in *snapshot.Instance) []string {
	if strings.HasPrefix(in.Addr.Type, "random_") { // Its id is what it made up.
		return nil
	}
	var names []string
	copiedToOutput := catalog.CopyOf(in.Addr.Type, "output") // the input of terraform_data, which may be anything
	for _, v := range sides(in) {
		add := func(pattern string) {
			if name := v.Lookup(pattern).Text(); name != "" && !r.isMarked(in, v.PathTo(pattern)) && pattern != copiedToOutput {
				names = append(names, name)
			}
		}
		for _, id := range catalog.IDs {
			add(id)
		}
		for _, name := range catalog.NameAttributes(in.Addr.Type) {
			add(name.Pattern)
		}
	}
	return names
}

func (r *redactor) isMarked(in *snapshot.Instance, path value.Path) bool {
	return slices.ContainsFunc(r.masks[in], func(mask *value.Value) bool {
		for i := 0; i < len(path) && mask != value.True; i++ {
			mask = mask.At(path[i : i+1])
		}
		return mask == value.True
	})
}
