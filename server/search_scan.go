package server

import (
	"context"

	"github.com/keyshift/keyshift/internal/base/fault"
	"github.com/keyshift/keyshift/internal/present/objects"
	"github.com/keyshift/keyshift/store"
	"github.com/keyshift/keyshift/views"
)

const (
	searchesAtOnce = 2
	// searchBudget is how many bytes of terms one request reads: those of some five million objects.
	searchBudget = 512 << 20
)

var errBusySearching = fault.New(fault.Busy, "The server is busy with other searches. Try again in a moment.")

// scan is one request's pass through the indexes, newest first.
type scan struct {
	query   objects.Query
	match   views.Match
	project string
	before  int64 // the row after which it starts, or 0
	wanted  int   // how many uploads
}

// hit is an upload with objects that match.
type hit struct {
	id string
	objects.Matches
}

// scanned is what a scan has found.
type scanned struct {
	hits  []hit
	match views.Match // the one that was used
	views.Gaps
	next    string // the id of the upload after which to go on; "" if nothing is left
	stopped bool   // by the budget, and not by having found enough
}

// scan searches the indexes until it has enough uploads, or has used up the budget.
func (s *Server) scan(ctx context.Context, c scan) (scanned, error) {
	if err := s.awaitIndexes(ctx); err != nil {
		return scanned{}, err
	}
	if err := s.searching.enter(ctx); err != nil {
		return scanned{}, err
	}
	defer s.searching.leave()

	found := scanned{match: c.match}
	hits := map[views.Match][]hit{}
	var terms []byte
	var last string
	budget := s.searchBudget
	which := store.IndexScan{Edition: s.edition(), Project: c.project, Before: c.before}
	err := s.store.ScanIndexes(ctx, which, func(u store.Indexed) bool {
		if budget <= 0 {
			found.next, found.stopped = last, true
			return false
		}
		last = u.ID
		terms = s.termsOf(ctx, u, terms[:0], &found.Gaps)
		budget -= len(terms)
		result := c.query.In(terms)
		if result.Named && found.match == views.BestMatch {
			found.match = views.WholeMatch
		}
		for match, matches := range map[views.Match]objects.Matches{views.WholeMatch: result.Whole, views.PartMatch: result.Part} {
			if matches.Count > 0 && len(hits[match]) <= c.wanted {
				hits[match] = append(hits[match], hit{u.ID, matches})
			}
		}
		return len(hits[found.match]) <= c.wanted // While the match is open, an older upload may still have the query whole.
	})
	if found.match == views.BestMatch {
		found.match = views.PartMatch
	}
	found.hits = hits[found.match]
	if len(found.hits) > c.wanted {
		found.hits = found.hits[:c.wanted]
		found.next, found.stopped = found.hits[c.wanted-1].id, false
	}
	return found, err
}

// termsOf appends an upload's terms to a buffer, or counts the upload among the gaps.
func (s *Server) termsOf(ctx context.Context, u store.Indexed, buffer []byte, gaps *views.Gaps) []byte {
	switch {
	case u.Pending:
		gaps.Unindexed++
		return buffer
	case u.Unreadable:
		gaps.Unreadable++
		return buffer
	}
	terms, err := u.Terms.AppendTo(buffer)
	if err != nil {
		s.options.Log.ErrorContext(ctx, "an upload's index is damaged", "row", u.Row, "error", err)
		gaps.Unreadable++
		return buffer
	}
	return terms
}
