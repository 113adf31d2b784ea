package findings_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/refactor"
	"github.com/keyshift/keyshift/internal/refactor/fix"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

// guarded is databases that count over some names, with one setting in their lifecycle.
func guarded(names, setting string) string {
	list := `locals { names = ["` + strings.ReplaceAll(names, " ", `", "`) + "\"] }\n"
	return list + database("db", "count = length(local.names)\n  lifecycle {\n    "+setting+"\n  }", "local.names[count.index]")
}

func TestAScaleDownBehindIgnoreChanges(t *testing.T) {
	t.Parallel()
	const setting = "ignore_changes = all"
	w := applied(t, guarded("ash birch cedar", setting))
	w.Write("main.tf", guarded("ash birch", setting))
	assert.Equal(t, severity.Info, plannedWithSources(t, w).Worst(), "the last entry takes its own object")

	w.Write("main.tf", guarded("birch cedar", setting))
	a := plannedWithSources(t, w)
	assert.Equal(t, severity.Danger, a.Worst())
	assert.Equal(t, "Scaling down destroys cedar, which is still in your list", a.Findings[0].Title)

	f, err := refactor.FixAll(fix.Upload{Analysis: a})
	require.NoError(t, err)
	for _, file := range f.Patch {
		w.Write(file.Path, file.New)
	}
	patched := w.Try("plan", "-no-color")
	assert.Contains(t, patched, `terraform_data.db["ash"] will be destroyed`)
	assert.Contains(t, patched, "0 to add, 0 to change, 1 to destroy")
}

func TestAPlanThatAGuardStopsSaysHowToGetAPatch(t *testing.T) {
	t.Parallel()
	const setting = "prevent_destroy = true"
	w := testkit.NewWorkspace(t, "terraform")
	w.Write("main.tf", guarded("birch cedar", setting))
	w.Apply()
	w.Write("main.tf", guarded("ash birch cedar", setting))
	require.Contains(t, w.Try("plan", "-no-color", "-out=tfplan"), "Instance cannot be destroyed")
	f := testkit.AnalyzeWith(t, w.Run("show", "-json", "tfplan"), w.Saved()).Findings[0]
	assert.Contains(t, f.Remedy.String(), "set prevent_destroy to false, plan again, and do not apply")
}
