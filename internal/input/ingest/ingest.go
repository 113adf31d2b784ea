// Package ingest reads plans and states in every form that people have them,
// telling the kind from the content.
//
// It streams: sections that repeat others are passed over, and nothing is
// written anywhere. The result still holds secrets, and must go through
// package redact before it is kept or shown.
package ingest

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/keyshift/keyshift/internal/base/fault"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// DefaultLimit is the largest file that is read, in bytes after decompression.
const DefaultLimit = 512 << 20

// mostOtherObjects bounds the search for a document among JSON log lines.
const mostOtherObjects = 1000

// Read returns the one plan or state in r, not yet indexed, and what it marks
// as secret. Bad input gives a fault.Error.
func Read(r io.Reader, limit int64) (*snapshot.Snapshot, *snapshot.Marks, error) {
	return ReadWatching(r, limit, nil)
}

// Watcher is told how many bytes have been read so far, after decompression, or more if they are dense with values.
// It may wait, or end the reading with an error.
type Watcher func(size int64) error

// ReadWatching is Read with a Watcher, which may be nil.
func ReadWatching(r io.Reader, limit int64, watch Watcher) (*snapshot.Snapshot, *snapshot.Marks, error) {
	s := &scanner{values: newValueCount(limit)}
	var err error
	s.in, err = openText(r, limit, func(size int64) error {
		if watch == nil {
			return nil
		}
		return watch(s.values.weight(size))
	})
	if err != nil {
		return nil, nil, err
	}
	var found *reader
	var refusal error   // of the first object
	var leading *reader // that object, unless other text stands before it
	for others := 0; others < mostOtherObjects && s.next(); {
		doc, start := newReader(), s.offset
		decoder := jsontext.NewDecoder(s, jsontext.AllowDuplicateNames(true))
		err := doc.read(decoder)
		if s.err != nil {
			break
		}
		switch {
		case errors.Is(err, errShape) && doc.kind() == "" && !doc.has("format_version", "terraform_version"):
			err = errOtherJSON // It only shares a key with plans.
		case err != nil:
			// A later format is the cause of whatever else is wrong.
			err = cmp.Or(doc.checkStateVersion(), explainJSON(err, s, start, cmp.Or(doc.failedAt, decoder.InputOffset()), doc.section))
		case s.goesOn():
			err = malformed(fmt.Sprintf("The JSON is broken at byte %d, where it closes before its last member", s.offset))
		}
		switch {
		case doc.kind() != "" && found != nil:
			return nil, nil, errSeveral
		case doc.kind() != "" && err != nil:
			return nil, nil, err
		case doc.kind() != "":
			found = doc
		case refusal == nil:
			refusal = doc.explain(err)
			if len(bytes.TrimSpace(s.sample)) == 0 {
				leading = doc
			}
			fallthrough
		default:
			others++
		}
	}
	switch {
	case s.err != nil:
		return nil, nil, interrupted(s)
	case found != nil:
		return found.finish()
	case s.inList:
		refusal = errList
	case refusal == nil:
		refusal = explainText(s.sample)
	case leading == nil: // Configuration and plan text often embed JSON, such as a policy.
		refusal = cmp.Or(recognizeText(s.sample), refusal)
	}
	return nil, nil, markOtherJSON(refusal, leading, s.sample)
}

func interrupted(s *scanner) error {
	if fault.From(s.err) != nil {
		return s.err
	}
	return fault.New(fault.Truncated, "The file could not be read past byte %d: %v. Send it again.", s.offset, s.err)
}
