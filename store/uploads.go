package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/keyshift/keyshift/internal/model/leftout"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// KindSet is the kind of an upload that only holds others.
const KindSet snapshot.Kind = "set"

// Origin says where an upload comes from. Every field is optional.
type Origin struct {
	Project   string `json:"project"`
	Branch    string `json:"branch"`
	Commit    string `json:"commit"`
	ReviewURL string `json:"review_url"`
}

// Upload is what is kept about a plan, state or set, beside its document.
type Upload struct {
	ID    string        `json:"id"`
	Kind  snapshot.Kind `json:"kind"`
	Title string        `json:"title"`
	Origin
	Set       string           `json:"-"` // the id of the set that holds it
	CreatedAt time.Time        `json:"created_at"`
	ExpiresAt time.Time        `json:"expires_at,omitzero"`
	Summary   snapshot.Summary `json:"summary"`
	Severity  string           `json:"severity"` // of the worst thing in it, such as a finding or lost data; may be empty
	Headline  string           `json:"headline"` // says what that is
	// DataLost is how many objects lose their data.
	DataLost int `json:"data_lost,omitzero"`
	// SourceFiles is how many files of sources the document holds.
	SourceFiles int `json:"source_files,omitzero"`
	// LeftOut is the files of a set's folder that could not be read. It is nil if there are none.
	LeftOut *leftout.List `json:"left_out,omitempty"`
	// Damaged says that the stored counts or LeftOut could not be read. They are then zero, and mean nothing.
	Damaged bool `json:"damaged,omitzero"`
	// TitleOfMembers says that a set's title was made from its members, and not given. A search for it does not find them all.
	TitleOfMembers bool `json:"-"`
	// Renamed says that the title is not the one with which the upload arrived.
	Renamed bool `json:"-"`
	// OnlyMember says that its set holds no other upload, and would be deleted with it.
	OnlyMember bool `json:"-"`
	// Row is the upload's seq in the database. Unlike ID it opens nothing, so a log may name it.
	Row int64 `json:"-"`

	worst snapshot.Standing // among the members that have been included
}

// counts is what the summary column holds.
type counts struct {
	*snapshot.Summary
	DataLost *int `json:"data_lost"`
}

func (u *Upload) counts() *counts { return &counts{&u.Summary, &u.DataLost} }

// Standing returns what the upload is ranked by.
func (u *Upload) Standing() snapshot.Standing {
	return snapshot.Standing{Level: severity.Level(u.Severity), DataLost: u.DataLost, Counts: u.Summary.Counts}
}

// Include adds a member's counts to its set, which takes the severity and the headline of its worst member.
func (u *Upload) Include(member Upload) {
	u.Summary.Include(member.Summary)
	u.DataLost += member.DataLost
	if member.Severity != "" && snapshot.WorstFirst(member.Standing(), u.worst) < 0 {
		u.Severity, u.Headline, u.worst = member.Severity, member.Headline, member.Standing()
	}
}

// Entry is an upload that is about to be stored. A set has no document.
type Entry struct {
	*Upload
	Document Document
}

// ErrRepeated is returned for a request key that has been stored before.
var ErrRepeated = errors.New("the request was made before")

// ErrDamaged is returned for an upload whose document is lost or cannot be read.
var ErrDamaged = errors.New("the stored document is damaged")

// newID returns 128 random bits.
func newID() string {
	var id [16]byte
	_, _ = rand.Read(id[:]) // It never fails.
	return hex.EncodeToString(id[:])
}

// Add stores an upload durably, and sets its ID and time.
func (s *Store) Add(ctx context.Context, u *Upload, document Document) error {
	return s.AddAll(ctx, "", []Entry{{u, document}})
}

// AddAll stores one upload, or a set followed by its members: all of them or
// none. A request key that is not empty is accepted once.
func (s *Store) AddAll(ctx context.Context, requestKey string, entries []Entry) error {
	return s.AddIndexed(ctx, requestKey, entries, nil)
}

// AddIndexed is AddAll for uploads whose indexes are at hand, so that a search finds them as soon as they exist.
func (s *Store) AddIndexed(ctx context.Context, requestKey string, entries []Entry, indexes map[*Upload]Index) error {
	err := s.transact(ctx, func(tx *sql.Tx) error {
		var key []byte
		if requestKey != "" {
			key = hash(requestKey)
			// An upload that has expired, and waits to be swept, cannot answer a repetition.
			_, err := tx.ExecContext(ctx,
				`UPDATE uploads SET request_key = NULL WHERE request_key = ? AND created_at <= ?`, key, s.cutoff())
			if err != nil {
				return err
			}
			err = tx.QueryRowContext(ctx, `SELECT 1 FROM uploads WHERE request_key = ?`, key).Scan(new(int))
			if !errors.Is(err, sql.ErrNoRows) {
				return cmp.Or(err, ErrRepeated)
			}
		}
		for i, e := range entries {
			e.ID, e.CreatedAt = newID(), s.Now().UTC().Truncate(time.Second)
			s.setExpiry(e.Upload)
			if i > 0 {
				e.Set, key = entries[0].ID, nil
			}
			if err := insert(ctx, tx, e, key); err != nil {
				return err
			}
			if index, ok := indexes[e.Upload]; ok {
				if err := putIndex(ctx, tx, e.ID, index); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("storing an upload: %w", err)
	}
	return nil
}

func insert(ctx context.Context, tx *sql.Tx, e Entry, requestKey []byte) error {
	summary, err := json.Marshal(e.counts())
	if err != nil {
		return err
	}
	leftOut, err := json.Marshal(e.LeftOut)
	if err != nil {
		return err
	}
	err = tx.QueryRowContext(ctx, `INSERT INTO uploads (id, kind, title, created_at, summary, severity, headline,
		parent, project, branch, commit_sha, review_url, request_key, source_files, title_of_members, left_out)
		VALUES (?, ?, ?, ?, ?, ?, ?, nullif(?, ''), ?, ?, ?, ?, nullif(?, x''), ?, ?, ?) RETURNING seq`,
		e.ID, e.Kind, e.Title, e.CreatedAt.Unix(), string(summary), e.Severity, e.Headline,
		e.Set, e.Project, e.Branch, e.Commit, e.ReviewURL, requestKey, e.SourceFiles, e.TitleOfMembers, string(leftOut)).Scan(&e.Row)
	if err == nil && e.Kind != KindSet {
		_, err = tx.ExecContext(ctx, `INSERT INTO documents (upload, body) VALUES (?, ?)`, e.Row, []byte(e.Document))
	}
	return err
}

func (s *Store) setExpiry(u *Upload) {
	if s.Retention > 0 {
		u.ExpiresAt = u.CreatedAt.Add(s.Retention)
	}
}

// cutoff is the time of the newest upload that has expired.
func (s *Store) cutoff() int64 {
	if s.Retention <= 0 {
		return math.MinInt64
	}
	return s.Now().Add(-s.Retention).Unix()
}

// Document returns an upload's document.
func (s *Store) Document(ctx context.Context, id string) (Document, error) {
	var body []byte
	err := s.read.QueryRowContext(ctx, `SELECT body FROM uploads LEFT JOIN documents ON seq = upload WHERE id = ? AND kind != 'set'`,
		id).Scan(&body)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return nil, ErrNotFound
	case isCorrupt(err):
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	case err == nil && body == nil:
		return nil, fmt.Errorf("%w: it is missing", ErrDamaged)
	default:
		return body, err
	}
}
