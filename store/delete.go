package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
)

// Delete removes an upload, or a set with its members. Its pages in the file
// are overwritten, and the journal is emptied: now, or else by the next Sweep.
func (s *Store) Delete(ctx context.Context, id string) error {
	err := s.transact(ctx, func(tx *sql.Tx) error {
		var set string
		err := tx.QueryRowContext(ctx, `DELETE FROM uploads WHERE id = ? RETURNING coalesce(parent, '')`, id).Scan(&set)
		if errors.Is(err, sql.ErrNoRows) {
			return ErrNotFound
		}
		if err != nil || set == "" {
			return err
		}
		return s.recount(ctx, tx, set)
	})
	if err != nil {
		return fmt.Errorf("deleting: %w", err)
	}
	_ = s.scrub(context.WithoutCancel(ctx)) // The upload is gone either way, and Sweep reports a failure that lasts.
	return nil
}

// recount leaves a set nothing of a member that it lost. A set goes with its last member.
func (s *Store) recount(ctx context.Context, tx *sql.Tx, id string) error {
	members, err := s.queryIn(ctx, tx, `parent = ? ORDER BY seq`, id)
	if err != nil {
		return err
	}
	if len(members) == 0 {
		_, err = tx.ExecContext(ctx, `DELETE FROM uploads WHERE id = ?`, id)
		return err
	}
	var set Upload
	for _, m := range members {
		set.Include(m)
	}
	summary, err := json.Marshal(set.counts())
	if err == nil {
		_, err = tx.ExecContext(ctx, `UPDATE uploads SET summary = ?, severity = ?, headline = ? WHERE id = ?`,
			string(summary), set.Severity, set.Headline, id)
	}
	return err
}

// Sweep deletes the sessions and uploads that have expired, and counts the uploads.
func (s *Store) Sweep(ctx context.Context) (int64, error) {
	if _, err := s.write.ExecContext(ctx, `DELETE FROM sessions WHERE expires_at <= ?`, s.Now().Unix()); err != nil {
		return 0, fmt.Errorf("deleting sessions: %w", err)
	}
	result, err := s.write.ExecContext(ctx, `DELETE FROM uploads WHERE created_at <= ?`, s.cutoff())
	if err != nil {
		return 0, fmt.Errorf("deleting: %w", err)
	}
	n, err := result.RowsAffected()
	if err == nil && (n > 0 || !s.scrubbed.Load()) {
		err = s.scrub(ctx)
	}
	return n, err
}

// scrub empties the journal. A long reader, such as a backup, can prevent that for now.
func (s *Store) scrub(ctx context.Context) error {
	conn, err := s.write.Conn(ctx) // While it is held, nothing else is deleted.
	if err != nil {
		return err
	}
	defer conn.Close()
	var busy bool
	err = conn.QueryRowContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&busy, new(int), new(int))
	s.scrubbed.Store(err == nil && !busy)
	return err
}
