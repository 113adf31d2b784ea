package store

import (
	"bytes"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDocumentIsCompressedAndComesBackWhole(t *testing.T) {
	want := bytes.Repeat([]byte(`{"address": "aws_ebs_volume.data[3]"},`), 100_000)
	document, err := Compress(func(w io.Writer) error {
		_, err := w.Write(want)
		return err
	})
	require.NoError(t, err)
	assert.Less(t, len(document), len(want)/10)

	file, err := document.Open()
	require.NoError(t, err)
	defer file.Close()
	got, err := io.ReadAll(file)
	require.NoError(t, err)
	assert.True(t, bytes.Equal(want, got))
}

func TestCompressPassesOnAFailure(t *testing.T) {
	_, err := Compress(func(io.Writer) error { return io.ErrShortWrite })
	assert.ErrorIs(t, err, io.ErrShortWrite)
}
