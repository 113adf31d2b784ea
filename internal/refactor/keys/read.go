package keys

import (
	"cmp"
	"slices"

	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/schema"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
	"github.com/keyshift/keyshift/internal/refactor/family"
)

// flaw is why a value cannot be part of a key.
type flaw uint8

const (
	sound flaw = iota
	unknown
	secret
	empty
	notText
	noLink
)

var flawWords = [...]string{
	unknown: "is unknown until apply",
	secret:  "is a secret, and keys are stored and printed in the clear",
	empty:   "is empty or missing",
	notText: "is a list or a map, not text",
	noLink:  "goes through an attribute that points at no single instance",
}

// reading is the value of one placeholder for one element.
type reading struct {
	text       string
	flaw       flaw
	confidence links.Confidence // of the weakest link on the way
}

// column is one placeholder, read for each of the subject's elements.
type column struct {
	readings [2][]reading // by side, then by Element.Position
	// assigned is the attribute that it reads, if the cloud chooses that.
	assigned string
	// mayBeAssigned is set if the cloud chooses the value where the author does not, and the upload does not say who did.
	mayBeAssigned bool
}

// isMissing reports whether no element has anything in the column.
func (c *column) isMissing() bool {
	isThere := func(r reading) bool { return r.text != "" || r.flaw != sound && r.flaw != empty }
	return !slices.ContainsFunc(slices.Concat(c.readings[:]...), isThere)
}

// reader reads placeholders. Templates share them, so it remembers each.
type reader struct {
	*family.Family
	columns map[string]*column
}

func newReader(f *family.Family) *reader { return &reader{f, map[string]*column{}} }

func (r *reader) column(p Piece) *column {
	if c := r.columns[p.Text]; c != nil {
		return c
	}
	c := &column{}
	r.columns[p.Text] = c
	const samples = 20
	sampled := 0
	for _, side := range snapshot.Sides {
		c.readings[side] = make([]reading, len(r.Subject.Elements))
		for i, e := range r.Subject.Elements {
			if !e.Exists(side) {
				continue
			}
			found := r.read(e, side, p)
			c.readings[side][i] = found.reading
			if sampled < samples && len(found.path) > 0 {
				c.noteOrigin(found)
			}
			sampled++
		}
	}
	return c
}

// noteOrigin records who chose a value. The cloud chose an id even where the author passes that on.
func (c *column) noteOrigin(found source) {
	origin := found.in.OriginOf(found.path)
	isID := catalog.IsDistinctiveID(found.text) && !identity.RankOf(found.in, found.path, value.NewString(found.text)).IsName()
	if origin < snapshot.LikelyWritten || isID && (origin != snapshot.Written || found.linked) {
		c.assigned = found.path.String()
	}
	if origin == snapshot.LikelyWritten && found.in.Schema().At(found.path).Has(schema.Computed) {
		c.mayBeAssigned = true
	}
}

// source is a reading with the place where its value was found. A key or a name has none.
type source struct {
	reading
	in     *snapshot.Instance
	path   value.Path
	linked bool // the value points at another instance
}

func flawed(f flaw) source { return source{reading: reading{flaw: f, confidence: links.Matched}} }

func (r *reader) read(e *family.Element, side snapshot.Side, p Piece) source {
	if len(p.Path) == 0 {
		return keyOrName(p.Ending, e.Key, e.Name, links.Matched)
	}
	if found, ok := r.readFrom(e, side, p); ok {
		return found
	}
	// What the subject lacks may be on a relative: a volume is keyed by its attachment's device.
	for _, mate := range e.Mates[side] {
		if found, ok := r.readFrom(mate, side, p); ok {
			return found
		}
	}
	return flawed(empty)
}

// readFrom is not ok if the element has no such attribute.
func (r *reader) readFrom(e *family.Element, side snapshot.Side, p Piece) (found source, ok bool) {
	in, path := r.start(e, p.Path)
	if in == nil || len(path) > 0 && !in.Values(side).Has(path[0].Name) {
		return source{}, false
	}
	return r.follow(in, side, path, p.Ending), true
}

func keyOrName(e Ending, key addr.Key, name string, confidence links.Confidence) source {
	switch {
	case e == ItsName:
		return source{reading: reading{text: name, confidence: confidence}}
	case key.Text() == "":
		return flawed(empty)
	case value.HasPlaceholder(key.Text()):
		return flawed(secret)
	default:
		return source{reading: reading{text: key.Text(), confidence: confidence}}
	}
}

// start finds the instance at which a path begins. For a module call, the path names it.
func (r *reader) start(e *family.Element, path value.Path) (*snapshot.Instance, value.Path) {
	if !e.Member.IsCall() {
		return e.Instances[0], path
	}
	for n := 2; n <= len(path); n++ {
		spellings := []string{path[:n].String(), path[:n-1].String() + addr.Name(path[n-1].Name).String(), path[:n].String() + "[0]"}
		for _, inner := range spellings {
			if in := r.Snapshot.Instance(e.Address + "." + inner); in != nil {
				return in, path[n:]
			}
		}
	}
	return nil, nil
}

// follow walks a path through values, and on through links where it meets an id.
func (r *reader) follow(in *snapshot.Instance, side snapshot.Side, path value.Path, e Ending) source {
	at := make(value.Path, 0, len(path))
	v, confidence := in.Values(side), links.Matched
	for len(path) > 0 || e != "" && len(at) > 0 {
		switch {
		case v.Kind() == value.List && (len(path) == 0 || path[0].Index < 0):
			at, v = append(at, value.Step{}), v.Index(0)
		case len(path) > 0 && (v.Kind() == value.Object || v.Kind() == value.List):
			at, v, path = append(at, path[0]), v.At(path[:1]), path[1:]
		default:
			l := r.Links.At(in, side, at)
			if l == nil || l.To == nil {
				return flawed(cmp.Or(flawOf(v), noLink))
			}
			in, v, at = l.To, l.To.Values(side), at[:0]
			confidence = min(confidence, l.Confidence)
		}
	}
	if e != "" {
		key := in.Addr.Key
		for _, step := range slices.Backward(in.Addr.Module) { // An instance without a key goes by its module's.
			key = cmp.Or(key, step.Key)
		}
		return keyOrName(e, key, in.Addr.Name, confidence)
	}
	if v.Kind() == value.List && len(v.Items()) == 1 {
		at, v = append(at, value.Step{}), v.Index(0)
	}
	found := source{reading{v.Text(), flawOf(v), confidence}, in, at, r.Links.At(in, side, at) != nil}
	if found.flaw == sound && !v.IsScalar() {
		found.flaw = notText
	}
	return found
}

func flawOf(v *value.Value) flaw {
	switch {
	case v.IsUnknown():
		return unknown
	case v.IsEmpty():
		return empty
	case value.HasPlaceholder(v.Text()):
		return secret
	default:
		return sound
	}
}
