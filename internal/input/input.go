// Package input turns a file into a snapshot that is safe to keep and to show.
package input

import (
	"io"
	"maps"

	"github.com/keyshift/keyshift/internal/input/folder"
	"github.com/keyshift/keyshift/internal/input/ingest"
	"github.com/keyshift/keyshift/internal/input/redact"
	"github.com/keyshift/keyshift/internal/input/source"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// Read returns the redacted, indexed snapshot of a plan or state of at most limit bytes.
func Read(r io.Reader, limit int64) (*snapshot.Snapshot, error) {
	raw, err := Open(r, limit, nil)
	if err != nil {
		return nil, err
	}
	return raw.Finish(nil, ""), nil
}

// Raw is a plan or state that still holds its secrets, since its sources must be redacted together with it.
type Raw struct {
	// Strict has Finish hide free text whole, as well as the secrets that it recognizes.
	Strict bool

	snap  *snapshot.Snapshot
	marks *snapshot.Marks
}

// Open reads a plan or state. The watcher of its progress may be nil.
func Open(r io.Reader, limit int64, watch ingest.Watcher) (*Raw, error) {
	s, marks, err := ingest.ReadWatching(r, limit, watch)
	if err != nil {
		return nil, err
	}
	return &Raw{snap: s, marks: marks}, nil
}

// Content says what the file holds.
func (r *Raw) Content() folder.Content { return folder.ContentOf(r.snap) }

// Accept says which findings are intended, and why, in place of whatever the file itself claims.
func (r *Raw) Accept(reasons map[string]string) { r.snap.Accepted = maps.Clone(reasons) }

// Finish adds the sources, which may be nil, and returns the redacted, indexed snapshot. name is the file's path among them.
func (r *Raw) Finish(sources *source.Pool, name string) *snapshot.Snapshot {
	if !sources.IsEmpty() {
		r.snap.Sources = sources.For(r.snap, r.marks, name)
	}
	redact.Apply(r.snap, r.marks, r.Strict)
	r.snap.Index()
	return r.snap
}
