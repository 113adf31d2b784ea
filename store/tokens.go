package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"time"
)

// Token is a credential, without its secret.
type Token struct {
	ID         int64
	Name       string
	UploadOnly bool
	CreatedAt  time.Time
	Revoked    bool
}

func hash(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

func newSecret(prefix string) string {
	var secret [32]byte
	_, _ = rand.Read(secret[:]) // It never fails.
	return prefix + hex.EncodeToString(secret[:])
}

// CreateToken returns a new token's secret, of which only a hash is kept.
func (s *Store) CreateToken(ctx context.Context, name string, uploadOnly bool) (string, error) {
	secret := newSecret("ks_")
	_, err := s.write.ExecContext(ctx, `INSERT INTO tokens (name, hash, upload_only, created_at) VALUES (?, ?, ?, ?)`,
		name, hash(secret), uploadOnly, s.Now().Unix())
	if err != nil {
		return "", fmt.Errorf("creating a token: %w", err)
	}
	return secret, nil
}

// Tokens returns all tokens, revoked ones too, oldest first.
func (s *Store) Tokens(ctx context.Context) ([]Token, error) { return s.tokens(ctx, `ORDER BY id`) }

// TokenOf returns the token with this secret, unless it is revoked.
func (s *Store) TokenOf(ctx context.Context, secret string) (Token, error) {
	found, err := s.tokens(ctx, `WHERE hash = ? AND revoked_at IS NULL`, hash(secret))
	if err != nil || len(found) == 0 {
		return Token{}, cmp.Or(err, ErrNotFound)
	}
	return found[0], nil
}

func (s *Store) tokens(ctx context.Context, clause string, args ...any) ([]Token, error) {
	rows, err := s.read.QueryContext(ctx, `SELECT id, name, upload_only, created_at, revoked_at IS NOT NULL FROM tokens `+clause, args...)
	if err != nil {
		return nil, fmt.Errorf("reading tokens: %w", err)
	}
	defer rows.Close()
	var all []Token
	for rows.Next() {
		var t Token
		var created int64
		if err := rows.Scan(&t.ID, &t.Name, &t.UploadOnly, &created, &t.Revoked); err != nil {
			return nil, fmt.Errorf("reading tokens: %w", err)
		}
		t.CreatedAt = time.Unix(created, 0).UTC()
		all = append(all, t)
	}
	return all, rows.Err()
}

// RevokeToken ends a token, and every session that was opened with it.
func (s *Store) RevokeToken(ctx context.Context, id int64) error {
	return s.transact(ctx, func(tx *sql.Tx) error {
		err := tx.QueryRowContext(ctx, `UPDATE tokens SET revoked_at = coalesce(revoked_at, ?) WHERE id = ? RETURNING id`,
			s.Now().Unix(), id).Scan(&id)
		if errors.Is(err, sql.ErrNoRows) {
			return ErrNotFound
		}
		return err
	})
}

// OpenSession returns the secret of a new session. token is 0 for a sign-in by other means.
func (s *Store) OpenSession(ctx context.Context, name string, token int64, lifetime time.Duration) (string, error) {
	secret := newSecret("")
	_, err := s.write.ExecContext(ctx, `INSERT INTO sessions (hash, name, token, expires_at) VALUES (?, ?, nullif(?, 0), ?)`,
		hash(secret), name, token, s.Now().Add(lifetime).Unix())
	if err != nil {
		return "", fmt.Errorf("opening a session: %w", err)
	}
	return secret, nil
}

// SessionOf returns who is signed in with this secret.
func (s *Store) SessionOf(ctx context.Context, secret string) (name string, err error) {
	err = s.read.QueryRowContext(ctx, `SELECT sessions.name FROM sessions LEFT JOIN tokens ON tokens.id = token
		WHERE sessions.hash = ? AND expires_at > ? AND revoked_at IS NULL`, hash(secret), s.Now().Unix()).Scan(&name)
	if errors.Is(err, sql.ErrNoRows) {
		return "", ErrNotFound
	}
	return name, err
}

// CloseSession signs out.
func (s *Store) CloseSession(ctx context.Context, secret string) error {
	_, err := s.write.ExecContext(ctx, `DELETE FROM sessions WHERE hash = ?`, hash(secret))
	return err
}
