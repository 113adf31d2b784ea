package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/keyshift/keyshift/internal/snapshot"
)

// Upload is what is kept about a plan or state, beside its document.
type Upload struct {
	ID        string           `json:"id"`
	Kind      snapshot.Kind    `json:"kind"`
	Title     string           `json:"title"`
	CreatedAt time.Time        `json:"created_at"`
	Summary   snapshot.Summary `json:"summary"`
	Severity  string           `json:"severity"` // of the worst finding; empty if there is none
	Headline  string           `json:"headline"` // the title of the first finding
}

// newID returns 128 random bits.
func newID() string {
	var id [16]byte
	_, _ = rand.Read(id[:]) // It never fails.
	return hex.EncodeToString(id[:])
}

// Add stores an upload durably, and sets its ID and time.
func (s *Store) Add(ctx context.Context, u *Upload, document Document) error {
	u.ID, u.CreatedAt = newID(), s.Now().UTC().Truncate(time.Second)
	summary, err := json.Marshal(u.Summary)
	if err != nil {
		return err
	}
	err = s.transact(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `INSERT INTO uploads (id, kind, title, created_at, summary, severity, headline) VALUES (?, ?, ?, ?, ?, ?, ?)`,
			u.ID, u.Kind, u.Title, u.CreatedAt.Unix(), string(summary), u.Severity, u.Headline)
		if err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `INSERT INTO documents (upload, body) VALUES (last_insert_rowid(), ?)`, []byte(document))
		return err
	})
	if err != nil {
		return fmt.Errorf("storing an upload: %w", err)
	}
	return nil
}

const selectUploads = `SELECT id, kind, title, created_at, summary, severity, headline FROM uploads `

// Get returns one upload.
func (s *Store) Get(ctx context.Context, id string) (Upload, error) {
	found, err := s.query(ctx, selectUploads+`WHERE id = ?`, id)
	if err != nil {
		return Upload{}, err
	}
	if len(found) == 0 {
		return Upload{}, ErrNotFound
	}
	return found[0], nil
}

// Query selects uploads for a list.
type Query struct {
	Offset, Limit int
}

// List returns uploads, newest first, and whether more follow.
func (s *Store) List(ctx context.Context, q Query) (uploads []Upload, more bool, err error) {
	uploads, err = s.query(ctx, selectUploads+`ORDER BY seq DESC LIMIT ? OFFSET ?`, q.Limit+1, q.Offset)
	return uploads[:min(len(uploads), q.Limit)], len(uploads) > q.Limit, err
}

func (s *Store) query(ctx context.Context, query string, args ...any) ([]Upload, error) {
	rows, err := s.read.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, fmt.Errorf("reading uploads: %w", err)
	}
	defer rows.Close()
	var uploads []Upload
	for rows.Next() {
		var u Upload
		var created int64
		var summary []byte
		if err := rows.Scan(&u.ID, &u.Kind, &u.Title, &created, &summary, &u.Severity, &u.Headline); err != nil {
			return nil, fmt.Errorf("reading uploads: %w", err)
		}
		if err := json.Unmarshal(summary, &u.Summary); err != nil {
			return nil, fmt.Errorf("reading a summary: %w", err)
		}
		u.CreatedAt = time.Unix(created, 0).UTC()
		uploads = append(uploads, u)
	}
	return uploads, rows.Err()
}

// Document returns an upload's document.
func (s *Store) Document(ctx context.Context, id string) (Document, error) {
	var body []byte
	err := s.read.QueryRowContext(ctx, `SELECT body FROM documents JOIN uploads ON seq = upload WHERE id = ?`, id).Scan(&body)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, ErrNotFound
	}
	return body, err
}

// Delete removes an upload. Its pages in the file are overwritten, and the journal is emptied.
func (s *Store) Delete(ctx context.Context, id string) error {
	n, err := s.erase(ctx, `DELETE FROM uploads WHERE id = ?`, id)
	if err == nil && n == 0 {
		return ErrNotFound
	}
	return err
}

func (s *Store) erase(ctx context.Context, statement string, args ...any) (int64, error) {
	result, err := s.write.ExecContext(ctx, statement, args...)
	if err != nil {
		return 0, fmt.Errorf("deleting: %w", err)
	}
	n, err := result.RowsAffected()
	if err == nil && n > 0 {
		_, err = s.write.ExecContext(context.WithoutCancel(ctx), `PRAGMA wal_checkpoint(TRUNCATE)`)
	}
	return n, err
}
