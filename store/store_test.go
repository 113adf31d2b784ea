package store

import (
	"bytes"
	"database/sql"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func scratchPath(t *testing.T) string { return filepath.Join(t.TempDir(), "keyshift.db") }

func openAt(t *testing.T, path string) *Store {
	t.Helper()
	s, err := Open(t.Context(), path)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, s.Close()) })
	return s
}

// filesBeside returns the content of the database and of its journal, by name.
func filesBeside(t *testing.T, path string) map[string][]byte {
	t.Helper()
	entries, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	files := map[string][]byte{}
	for _, entry := range entries {
		files[entry.Name()], err = os.ReadFile(filepath.Join(filepath.Dir(path), entry.Name()))
		require.NoError(t, err)
	}
	return files
}

func TestWritesGoToASyncedWAL(t *testing.T) {
	const full = "2"
	s := openAt(t, scratchPath(t))
	for pragma, want := range map[string]string{"journal_mode": "wal", "synchronous": full, "foreign_keys": "1"} {
		var got string
		require.NoError(t, s.write.QueryRowContext(t.Context(), "PRAGMA "+pragma).Scan(&got))
		assert.Equal(t, want, got, pragma)
	}
}

func TestUploadsSurviveReopening(t *testing.T) {
	path := scratchPath(t)
	s := openAt(t, path)
	u := addUpload(t, s, "kept", "the document")
	require.NoError(t, s.Close())
	assertHolds(t, openAt(t, path), u, "the document")
}

// A copy of the files of an open store is what a killed process leaves.
func TestUploadsSurviveWithoutClosing(t *testing.T) {
	path, elsewhere := scratchPath(t), scratchPath(t)
	u := addUpload(t, openAt(t, path), "kept", "the document")
	for name, content := range filesBeside(t, path) {
		require.NoError(t, os.WriteFile(filepath.Join(filepath.Dir(elsewhere), name), content, 0o600))
	}
	assertHolds(t, openAt(t, elsewhere), u, "the document")
}

func TestFilesArePrivateAndWhereTheyWereAskedFor(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has neither such names nor file modes")
	}
	path := filepath.Join(t.TempDir(), "new", "50% of #1?", "keyshift.db")
	addUpload(t, openAt(t, path), "kept", "the document")
	for _, name := range []string{filepath.Dir(path), path, path + "-wal", path + "-shm"} {
		info, err := os.Stat(name)
		require.NoError(t, err)
		assert.Zero(t, info.Mode().Perm()&0o077, name)
	}
}

func TestDatabaseOfANewerReleaseIsRefusedUntouched(t *testing.T) {
	path := scratchPath(t)
	s := openAt(t, path)
	addUpload(t, s, "kept", "the document")
	_, err := s.write.ExecContext(t.Context(),
		`INSERT INTO goose_db_version (version_id, is_applied) SELECT max(version_id) + 1, 1 FROM goose_db_version`)
	require.NoError(t, err)
	require.NoError(t, s.Close())
	assertRefusedUntouched(t, path, "a newer release")
}

func TestFileThatIsNoDatabaseIsRefusedUntouched(t *testing.T) {
	path := scratchPath(t)
	require.NoError(t, os.WriteFile(path, bytes.Repeat([]byte("some notes\n"), 100), 0o600))
	assertRefusedUntouched(t, path, "not a database")
}

func assertRefusedUntouched(t *testing.T, path, reason string) {
	t.Helper()
	before := filesBeside(t, path)
	_, err := Open(t.Context(), path)
	require.ErrorContains(t, err, reason)
	assert.ErrorContains(t, err, path)
	assert.True(t, assert.ObjectsAreEqual(before, filesBeside(t, path)), "the files changed")
}

func TestReadersDoNotWaitForAWriter(t *testing.T) {
	s := openAt(t, scratchPath(t))
	u := addUpload(t, s, "kept", "the document")
	require.NoError(t, s.transact(t.Context(), func(tx *sql.Tx) error {
		_, err := tx.ExecContext(t.Context(), `DELETE FROM uploads`)
		assertHolds(t, s, u, "the document")
		return err
	}))
}
