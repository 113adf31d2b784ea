package compare_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/compare"
	"github.com/keyshift/keyshift/internal/engine/moved"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

// maker draws from few ids, names and keys, so that twins and clashes are common.
type maker struct{ *rand.Rand }

func pick[T any](m maker, among ...T) T { return among[m.IntN(len(among))] }

func (m maker) id(prefix string) string { return fmt.Sprintf("%s-0a1b2c3d%02d", prefix, m.IntN(6)) }

func (m maker) value(depth int, planned bool) any {
	switch n := m.IntN(8); {
	case n == 0 && planned:
		return testkit.Unknown
	case n == 1 && depth > 0:
		return []any{m.value(depth-1, planned), m.value(depth-1, planned)}[:m.IntN(3)]
	case n == 2 && depth > 0:
		return attrs{pick(m, "a", "password"): m.value(depth-1, planned), "b": m.value(depth-1, planned)}
	default:
		return pick[any](m, nil, "", "web", "Wéb", 0, 1.5, true, `{"a": [1]}`, m.id("i"))
	}
}

func (m maker) values(kind string, planned bool) attrs {
	out := attrs{
		"tags": attrs{"Name": pick(m, "a", "b", "c")}, "extra": m.value(2, planned),
		"password": pick(m, "", "correct-horse-1", "correct-horse-2"),
	}
	switch kind {
	case "aws_instance":
		out["id"] = m.id("i")
	case "aws_ebs_volume":
		out["id"] = m.id("vol")
	case "aws_volume_attachment":
		out = attrs{"id": m.id("vai"), "instance_id": m.id("i"), "volume_id": m.id("vol"), "device_name": pick(m, "/dev/sdf", "/dev/sdg")}
		if planned && m.IntN(2) == 0 {
			out["instance_id"] = testkit.Unknown
		}
	}
	return out
}

func (m maker) plan(t *testing.T) *testkit.Plan {
	p := testkit.NewPlan(t)
	for _, kind := range []string{"aws_instance", "aws_ebs_volume", "aws_volume_attachment", "thing_without_id"} {
		block, named := pick(m, "", "module.m[0].")+kind+"."+pick(m, "a", "b"), m.IntN(2) == 0
		for i := range m.IntN(6) {
			at := testkit.At(block, i)
			if named {
				at = testkit.At(block, fmt.Sprint("k", i))
			}
			switch before, after := m.values(kind, false), m.values(kind, true); m.IntN(8) {
			case 0:
				delete(after, "id")
				p.Create(at, after)
			case 1:
				p.Delete(at, before)
			case 2:
				delete(after, "id")
				p.Replace(at, before, after)
			case 3:
				delete(after, "id")
				p.Update(at, before, after)
			case 4:
				p.Keep(at, before).Previous = testkit.At(kind+".old", i)
			case 5:
				p.Delete(at, before).Deposed = "0a1b2c3d"
			default:
				p.Keep(at, before)
			}
		}
	}
	return p
}

func (m maker) upload(t *testing.T) []byte {
	if m.IntN(2) == 0 {
		return stateBefore(t, m.plan(t))
	}
	return m.plan(t).JSON()
}

// stateBefore returns the state that a made-up plan starts from.
func stateBefore(t *testing.T, p *testkit.Plan) []byte {
	var plan struct {
		State json.RawMessage `json:"prior_state"`
	}
	require.NoError(t, json.Unmarshal(p.JSON(), &plan))
	return plan.State
}

const seeds = 500

func TestAnyUploadEqualsItself(t *testing.T) {
	for seed := range uint64(seeds) {
		content := maker{rand.New(rand.NewPCG(seed, 1))}.upload(t)
		a := testkit.Analyze(t, content)
		for _, r := range []*compare.Result{compare.Of(a, a), compare.Of(a, testkit.Analyze(t, content))} {
			require.Regexp(t, "^No difference", r.Verdict, "seed %d", seed)
			require.Zero(t, len(r.Differences)+len(r.Moves)+len(r.Findings.Resolved)+len(r.Findings.Introduced), "seed %d", seed)
			require.Len(t, r.Findings.Remaining, len(a.Findings), "seed %d", seed)
		}
	}
}

func TestSwappingSidesMirrorsTheComparison(t *testing.T) {
	for seed := range uint64(seeds) {
		m := maker{rand.New(rand.NewPCG(seed, 2))}
		a, b := testkit.Analyze(t, m.upload(t)), testkit.Analyze(t, m.upload(t))
		there, back := compare.Of(a, b), compare.Of(b, a)
		require.Regexp(t, `^[A-Z0-9“].*[a-z0-9)]\.$`, there.Verdict, "seed %d", seed)
		require.Equal(t, there.Unrelated, back.Unrelated, "seed %d", seed)
		require.Len(t, back.Differences, len(there.Differences), "seed %d", seed)
		require.ElementsMatch(t, there.Moves, group.Map(back.Moves, func(m moved.Move) moved.Move {
			return moved.Move{From: m.To, To: m.From}
		}), "seed %d", seed)
	}
}
