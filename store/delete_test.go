package store

import (
	"bytes"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func inFiles(t *testing.T, path, text string) (found bool) {
	for _, content := range filesBeside(t, path) {
		found = found || bytes.Contains(content, []byte(text))
	}
	return found
}

func TestSweepErasesWhatAReaderKeptInTheJournal(t *testing.T) {
	const content = "the content to erase"
	path := scratchPath(t)
	s := openAt(t, path)
	_, err := s.write.ExecContext(t.Context(), `PRAGMA busy_timeout = 0`)
	require.NoError(t, err)
	u := addUpload(t, s, "plan", content)
	reader, err := s.read.BeginTx(t.Context(), nil)
	require.NoError(t, err)
	require.NoError(t, reader.QueryRowContext(t.Context(), `SELECT count(*) FROM uploads`).Scan(new(int)))

	require.NoError(t, s.Delete(t.Context(), u.ID))
	require.True(t, inFiles(t, path, content))
	require.NoError(t, reader.Rollback())
	_, err = s.Sweep(t.Context())
	require.NoError(t, err)
	assert.False(t, inFiles(t, path, content))
}

func TestSweepTakesOnlyWhatHasExpired(t *testing.T) {
	path, now := scratchPath(t), time.Now()
	s := openAt(t, path)
	s.Now = func() time.Time { return now }
	addUpload(t, s, "old", "the old content")
	session, err := s.OpenSession(t.Context(), "old@example.com", 0, time.Hour)
	require.NoError(t, err)
	now = now.Add(2 * time.Hour)
	addUpload(t, s, "new", "the new content")
	_, err = s.SessionOf(t.Context(), session)
	require.ErrorIs(t, err, ErrNotFound)

	for want, retention := range []time.Duration{0, time.Hour} {
		s.Retention = retention
		n, err := s.Sweep(t.Context())
		require.NoError(t, err)
		assert.EqualValues(t, want, n)
	}
	assert.False(t, inFiles(t, path, "the old content"))
	assert.False(t, inFiles(t, path, "old@example.com"))
	assert.True(t, inFiles(t, path, "the new content"))
}

func TestSetIsStoredAndErasedWhole(t *testing.T) {
	path := scratchPath(t)
	s := openAt(t, path)
	set := &Upload{Kind: KindSet}
	entries := []Entry{{Upload: set}, {&Upload{Kind: "plan"}, Document("the first content")}, {&Upload{Kind: "plan"}, nil}}
	require.Error(t, s.AddAll(t.Context(), "key", entries))
	_, err := s.Get(t.Context(), entries[1].ID)
	require.ErrorIs(t, err, ErrNotFound)

	entries[2].Document = Document("the second content")
	require.NoError(t, s.AddAll(t.Context(), "key", entries))
	require.True(t, inFiles(t, path, "the second content"))
	require.NoError(t, s.Delete(t.Context(), set.ID))
	assert.False(t, inFiles(t, path, "the first content"))
	assert.False(t, inFiles(t, path, "the second content"))
}
