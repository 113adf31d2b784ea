package findings_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

func TestCauseOfMovesIsPutInWords(t *testing.T) {
	for name, want := range map[string]string{
		"volumes-wraparound": `index mod 3\W* today and by \W*index mod 6`,
		"azure-disks":        `index mod 2\W* today and by \W*index mod 3`,
		"volumes-divided":    `pairs volumes and nodes differently`, // Its divisor is a local.
		"modules-ring":       `\(index plus 1\) mod 3\W* today and by \W*\(index plus 1\) mod 5`,
		"addresses-offset":   `module index\W* today and by \W*module index plus 2`,
		"named-hosts":        `pairs volumes and nodes differently`,
	} {
		t.Run(name, func(t *testing.T) {
			found := attachmentFindings(testkit.Case(t, name+"/change.plan.json"), findings.Rewired)
			require.Len(t, found, 1)
			assert.Regexp(t, want, found[0].Explanation.String())
		})
	}
}
