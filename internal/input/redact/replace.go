package redact

import (
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/model/value"
)

// redacted returns the attributes of an instance, or an object of outputs, as they are to be kept.
func (r *redactor) redacted(v *value.Value, masks []*value.Value) *value.Value {
	if r.strict {
		v = r.withoutFreeText(v, anyPurpose)
	}
	return r.value(v, masks)
}

// value returns v without its secrets. Parts that have none are shared with v.
func (r *redactor) value(v *value.Value, masks []*value.Value) *value.Value {
	switch {
	case v.IsEmpty() || v.IsUnknown():
		return v
	case slices.Contains(masks, value.True), v.IsScalar() && slices.ContainsFunc(masks, (*value.Value).Marks):
		return r.hide(v)
	case v.Kind() == value.Bool:
		return v
	case v.IsScalar():
		return r.scalar(v)
	}
	out := v.Map(func(i int, item *value.Value) *value.Value {
		var inner []*value.Value
		if part := r.credentialIn(v, i); part != nil {
			inner = append(inner, part)
		}
		for _, mask := range masks {
			if part := maskOfItem(v, i, mask); part != nil {
				inner = append(inner, part)
			}
		}
		return r.value(item, inner)
	})
	if !slices.ContainsFunc(out.Keys(), func(k string) bool { return r.key(k) != k }) {
		return out
	}
	members := map[string]*value.Value{}
	for k, item := range out.Members() {
		members[r.key(k)] = item
	}
	return value.NewObject(members)
}

// hide replaces a whole value. A collection goes with its keys and its length.
func (r *redactor) hide(v *value.Value) *value.Value {
	switch {
	case v.IsHidden():
		return r.scalar(v)
	case v.IsScalar():
		return value.NewString(r.count(r.placeholder(v.Text())))
	default:
		return value.NewString(r.count(r.placeholder(v.Fingerprint())))
	}
}

func (r *redactor) placeholder(secret string) string {
	n, ok := r.numbers[secret]
	if !ok {
		r.last++
		for r.taken[r.last] {
			r.last++
		}
		n, r.numbers[secret] = r.last, r.last
	}
	return value.Placeholder(n)
}

func (r *redactor) scalar(v *value.Value) *value.Value {
	out, ok := r.scrubbed[v]
	if !ok {
		out = v
		if text := r.text(v.Text(), false); text != v.Text() {
			out = value.NewString(text)
		}
		r.scrubbed[v] = out
	}
	return out
}

// key scrubs an instance key or a map key.
func (r *redactor) key(k string) string {
	out, ok := r.keys[k]
	if !ok {
		out = r.text(k, true)
		r.keys[k] = out
	}
	return out
}

// text replaces the secrets inside a string that will be in the result.
func (r *redactor) text(text string, inKey bool) string { return r.count(r.scrub(text, inKey)) }

// scrub replaces the secrets inside a string, and keeps the rest. What is left
// between two secrets can look like a third, so it goes on until nothing does:
// reading the stored document must find no more to hide.
func (r *redactor) scrub(text string, inKey bool) string {
	const mostRounds = 4
	out := text
	for range mostRounds {
		next := r.replace(out, inKey)
		if next == out {
			return out
		}
		out = next
	}
	return r.placeholder(text)
}

// count notes the placeholders of a text that is in the result.
func (r *redactor) count(text string) string {
	for _, n := range value.Segments(text) {
		if n > 0 {
			r.shown[n] = true
		}
	}
	return text
}

func (r *redactor) replace(text string, inKey bool) string {
	spans := r.spans(text, inKey)
	if len(spans) == 0 {
		return text
	}
	var b strings.Builder
	at := 0
	for _, s := range spans {
		b.WriteString(text[at:s.start])
		b.WriteString(r.placeholder(text[s.start:s.end]))
		at = s.end
	}
	return b.String() + text[at:]
}
