package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestByteSize(t *testing.T) {
	for text, want := range map[string]byteSize{"1": 1, "7B": 7, "2KiB": 2048, "2kb": 2000, "512MiB": 512 << 20, "3 GiB": 3 << 30} {
		var got byteSize
		assert.NoError(t, got.UnmarshalText([]byte(text)))
		assert.Equal(t, want, got, text)
	}
	for _, text := range []string{"", "0", "MiB", "-1MiB", "1.5GiB", "2 disks", "99999999999GiB"} {
		assert.ErrorContains(t, new(byteSize).UnmarshalText([]byte(text)), "is no size", text)
	}
}
