// Package store keeps uploads in SQLite.
//
// A write returns only once it is on disk. Migrations are numbered, embedded
// and only ever appended, so a database of any earlier release opens whole.
package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/mattn/go-sqlite3"
	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrations embed.FS

// ErrNotFound is returned for an id that names nothing.
var ErrNotFound = errors.New("not found")

// Store is an open database. It is safe for concurrent use.
type Store struct {
	// SQLite allows one writer at a time. Writers queue for the one connection
	// of write, and so never meet a lock error; readers never wait for them.
	write, read *sql.DB
	// scrubbed says that the journal holds nothing that was deleted. After a start, that is not known.
	scrubbed atomic.Bool

	// Now is the clock.
	Now func() time.Time
	// Retention is how long uploads are kept. Zero keeps them for good.
	Retention time.Duration
}

// Open opens or creates the database at path, and brings it up to date.
func Open(ctx context.Context, path string) (_ *Store, err error) {
	defer func() {
		if CannotWrite(err) {
			err = fmt.Errorf("%w; the file and its folder must be writable, with space to spare, or choose another place with --db", err)
		}
		if err != nil {
			err = fmt.Errorf("opening the database %s: %w", path, err)
		}
	}()
	path, err = filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := create(path); err != nil {
		return nil, fmt.Errorf("%w; choose a writable place with --db", err)
	}
	s := &Store{Now: time.Now}
	s.read, err = sql.Open(driverName, dsn(path, "_query_only=true"))
	if err != nil {
		return nil, err
	}
	s.write, err = sql.Open(driverName, dsn(path, "_journal_mode=WAL&_synchronous=FULL&_secure_delete=true&_txlock=immediate"))
	if err != nil {
		return nil, errors.Join(err, s.read.Close())
	}
	const readers = 8
	s.write.SetMaxOpenConns(1)
	s.read.SetMaxOpenConns(readers)
	s.read.SetMaxIdleConns(readers)
	if err := s.migrate(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// create makes the file readable by its owner alone; SQLite gives its journal the same mode.
func create(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	// An existing file is not opened: closing it would drop this process's SQLite locks on it.
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return f.Close()
}

func dsn(path, options string) string {
	return "file:" + (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath() + "?_foreign_keys=true&_busy_timeout=10000&" + options
}

func (s *Store) migrate(ctx context.Context) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, s.write, files)
	if err != nil {
		return err
	}
	have, err := s.version(ctx)
	if err != nil {
		return err
	}
	if known := len(provider.ListSources()); have > known {
		return fmt.Errorf("a newer release of Keyshift wrote it (format %d; this one reads up to %d), and it is left untouched: "+
			"upgrade Keyshift", have, known)
	}
	_, err = provider.Up(ctx)
	if err != nil {
		return err
	}
	// SQLite opens a file that it may not write for reading, and would say so only at the first upload.
	_, err = s.write.ExecContext(ctx, `DELETE FROM sessions WHERE false`)
	return err
}

// version reads the format version without writing anything.
func (s *Store) version(ctx context.Context) (int, error) {
	var tables, version int
	err := s.read.QueryRowContext(ctx, `SELECT count(*) FROM sqlite_schema WHERE name = 'goose_db_version'`).Scan(&tables)
	if err != nil || tables == 0 {
		return 0, err
	}
	err = s.read.QueryRowContext(ctx, `SELECT coalesce(max(version_id), 0) FROM goose_db_version`).Scan(&version)
	return version, err
}

// Ping reports whether the database can be read.
func (s *Store) Ping(ctx context.Context) error {
	_, err := s.version(ctx)
	return err
}

// Close waits for running statements and closes the database.
func (s *Store) Close() error { return errors.Join(s.read.Close(), s.write.Close()) }

// transact commits what f does, or nothing of it.
func (s *Store) transact(ctx context.Context, f func(*sql.Tx) error) error {
	tx, err := s.write.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // After a commit there is nothing to roll back.
	if err := f(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// CannotWrite reports whether an error means that the disk is full, failing or read-only.
func CannotWrite(err error) bool {
	e, ok := errors.AsType[sqlite3.Error](err)
	return ok && (e.Code == sqlite3.ErrFull || e.Code == sqlite3.ErrIoErr || e.Code == sqlite3.ErrReadonly || e.Code == sqlite3.ErrCantOpen)
}

func isCorrupt(err error) bool {
	e, ok := errors.AsType[sqlite3.Error](err)
	return ok && e.Code == sqlite3.ErrCorrupt
}
