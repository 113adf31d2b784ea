package refactor_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/base/fault"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/refactor"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

type attrs = testkit.Attrs

func servers(t *testing.T) *analysis.Analysis {
	p := testkit.NewPlan(t)
	for i, name := range []string{"ash", "birch", "cedar"} {
		p.Keep(testkit.At("aws_instance.web", i), attrs{
			"id": "i-0a1b2c3d4e5f6071" + name[:1], "tags": attrs{"Name": name, "Slot": "web-" + "012"[i:i+1]}, "zone": "aab"[i : i+1],
			"note": []string{"x", "", "z"}[i], "password": "correct-horse-" + strings.ToUpper(name), "groups": []any{"a", name}, "host": "h" + name,
		})
	}
	p.Update("aws_instance.web[3]", attrs{
		"id": "i-0a1b2c3d4e5f6071d", "tags": attrs{"Name": "dogwood", "Slot": "web-3"}, "zone": "c", "note": "w", "password": "correct-horse-D",
		"groups": []any{"a", "d"}, "host": "hd",
	}, attrs{"host": testkit.Unknown})
	p.Keep("aws_instance.other", attrs{"id": "i-0a1b2c3d4e5f60799"})
	p.Keep("aws_vpc.main", attrs{"id": "vpc-0a1b2c3d4e5f60799"})
	return p.Analyze()
}

func TestABadKeyIsRefusedWithItsReason(t *testing.T) {
	a := servers(t)
	for key, reasons := range map[string][]string{
		"{zone}":                 {"web[0]", "web[1]", "silently keep only one"},
		"constant":               {"web[3]", "silently keep only one"},
		"{host}":                 {"unknown until apply", "web[3]"},
		"{password}":             {"is a secret"},
		"{note}":                 {"empty or missing", "web[1]"},
		"{absent}":               {"empty or missing"},
		"{groups}":               {"not text"},
		"{zone.@key}":            {"no single instance"},
		"{tags.Name":             {"do not match"},
		"tags.Name}":             {"do not match"},
		"{}":                     {"no placeholder"},
		"{tags..Name}":           {"no placeholder"},
		"{@index}":               {"no placeholder"},
		strings.Repeat("x", 501): {"longer than"},
	} {
		r, err := refactor.Explore(t.Context(), a, ask("aws_instance.web", key))
		require.NoError(t, err, key)
		for _, reason := range reasons {
			assert.Contains(t, said(r.Problems), reason, key)
		}
		assert.NotContains(t, said(r.Problems), "horse", key)
		assert.Nil(t, r.Outcomes.WithMoved, key)
		for format := range refactor.FileNames {
			assert.Empty(t, r.File(format), key)
		}
	}
}

func TestAWeakKeyIsWarnedOf(t *testing.T) {
	a := servers(t)
	assert.Contains(t, said(explore(t, a, ask("aws_instance.web", "{id}")).Warnings), "assigned by the cloud")
	assert.Contains(t, said(explore(t, a, ask("aws_instance.web", "{tags.Slot}")).Warnings), "embed a position")
	best := explore(t, a, ask("aws_instance.web", ""))
	assert.Equal(t, "{tags.Name}", best.Key)
	assert.Empty(t, best.Warnings)
}

func TestARequestForWhatIsNotThereIsAnError(t *testing.T) {
	a, web := servers(t), []string{"aws_instance.web"}
	for reason, req := range map[string]refactor.Request{
		"is missing":          {},
		"no managed resource": {Resources: []string{"aws_instance.absent"}},
		"of one type":         {Resources: []string{"aws_instance.web", "aws_vpc.main"}},
		"must be a name":      {Resources: web, Into: "a\"b"},
		"exists already":      {Resources: web, Into: "other"},
		"no instance of":      {Resources: web, Remove: []string{"aws_instance.web[9]"}},
	} {
		_, err := refactor.Explore(t.Context(), a, req)
		if assert.NotNil(t, fault.From(err), reason) {
			assert.Contains(t, fault.From(err).Message, reason)
		}
	}
}

func TestAKeyThroughAnInferredLinkIsMarked(t *testing.T) {
	req := ask("aws_volume_attachment.data", byPlace)
	assert.True(t, explore(t, testkit.Case(t, wraparound), req).Inferred)
	assert.False(t, explore(t, testkit.Case(t, "volumes-wraparound/before.tfstate"), req).Inferred)
}

func TestKeysThatTradePlacesNeedANewName(t *testing.T) {
	p := testkit.NewPlan(t)
	p.Keep(`aws_iam_user.u["a"]`, attrs{"id": "1", "name": "b"})
	p.Keep(`aws_iam_user.u["b"]`, attrs{"id": "2", "name": "a"})
	req := ask("aws_iam_user.u", "{name}")
	r, err := refactor.Explore(t.Context(), p.Analyze(), req)
	require.NoError(t, err)
	assert.Contains(t, said(r.Problems), "cannot swap")
	req.Into = "user"
	assert.Len(t, explore(t, p.Analyze(), req).Moves, 2)
}
