package store

import (
	"context"
	"fmt"
)

// Rename gives an upload or a set another title. As with Delete, the old one is overwritten in the file and its journal.
func (s *Store) Rename(ctx context.Context, id, title string) error {
	return s.retitle(ctx, id, title, false)
}

// RenameAfterMembers replaces a set's title only if that was made from its members. Otherwise it returns ErrNotFound.
func (s *Store) RenameAfterMembers(ctx context.Context, id, title string) error {
	return s.retitle(ctx, id, title, true)
}

func (s *Store) retitle(ctx context.Context, id, title string, ofMembers bool) error {
	result, err := s.write.ExecContext(ctx, `UPDATE uploads
		SET first_title = coalesce(first_title, sha256(title)), title = ?, title_of_members = ?
		WHERE id = ? AND created_at > ? AND (title_of_members OR NOT ?)`, title, ofMembers, id, s.cutoff(), ofMembers)
	if err != nil {
		return fmt.Errorf("renaming: %w", err)
	}
	renamed, err := result.RowsAffected()
	if err != nil {
		return fmt.Errorf("renaming: %w", err)
	}
	if renamed == 0 {
		return ErrNotFound
	}
	_ = s.scrub(context.WithoutCancel(ctx)) // The title is changed either way, and Sweep reports a failure that lasts.
	return nil
}
