package aside_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keyshift/keyshift/internal/aside"
)

func TestWaitingGivesTheResultOrThePanic(t *testing.T) {
	n := 0
	aside.Do(func() { n++ })()
	assert.Equal(t, 1, n)
	assert.Panics(t, aside.Do(func() { panic("broken") }))
}
