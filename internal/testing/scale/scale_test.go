package scale_test

import (
	"bytes"
	"cmp"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/engine/eval"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/input/document"
	"github.com/keyshift/keyshift/internal/present"
	"github.com/keyshift/keyshift/internal/refactor"
	"github.com/keyshift/keyshift/internal/refactor/family"
	"github.com/keyshift/keyshift/internal/testing/scale"
	"github.com/keyshift/keyshift/internal/testing/testkit"
	"github.com/keyshift/keyshift/store"
	"github.com/keyshift/keyshift/views"
)

type shape struct {
	recorded         string
	write            func(w io.Writer, plan []byte, size int) error
	kind             findings.Kind
	instances, pairs int // at size 9
	large            int // the size that gives about 10,000
}

var shapes = map[string]shape{
	"keyed": {
		"volumes-wraparound/change", func(w io.Writer, p []byte, n int) error { return scale.Copies(w, p, n, false) },
		findings.Rewired, 1017, 54, 89,
	},
	"named": {
		"volumes-wraparound/change", func(w io.Writer, p []byte, n int) error { return scale.Copies(w, p, n, true) },
		findings.Rewired, 1017, 54, 89,
	},
	"shifted": {"silent-shift/change", scale.Shifted, findings.Shift, 9, 8, 10_000},
	"rekeyed": {"volumes-wraparound/for-each", scale.Rekeyed, findings.Rekeyed, 18, 9, 10_000},
}

func (s shape) plan(t testing.TB, size int) []byte {
	var out bytes.Buffer
	require.NoError(t, s.write(&out, testkit.File(t, s.recorded+".plan.json"), size))
	return out.Bytes()
}

func TestEveryCopyIsFoundUnderOneCause(t *testing.T) {
	for name, s := range shapes {
		a := testkit.Analyze(t, s.plan(t, 9))
		assert.Equal(t, s.instances, a.Summary.Instances, name)
		assert.Equal(t, s.kind, a.Findings[0].Kind, name)
		assert.Len(t, a.Findings[0].Pairs, s.pairs, name)
		assert.LessOrEqual(t, len(a.Findings), 2, name)
	}
}

// BenchmarkUpload is the work of an upload and its first page, without HTTP and SQLite, for profiling.
func BenchmarkUpload(b *testing.B) {
	for name, s := range shapes {
		b.Run(name, func(b *testing.B) {
			plan := s.plan(b, s.large)
			b.SetBytes(int64(len(plan)))
			b.ReportAllocs()
			for b.Loop() {
				a := testkit.Analyze(b, plan)
				require.NoError(b, document.Write(io.Discard, a.Snapshot))
				u := views.Upload{Upload: store.Upload{Kind: a.Snapshot.Kind}, Analysis: a, Layouts: present.LayOut(a)}
				require.NoError(b, views.Findings(u, 1).Render(b.Context(), io.Discard))
			}
		})
	}
}

// BenchmarkRefactor is one preview on an upload that is open.
func BenchmarkRefactor(b *testing.B) {
	for name, s := range shapes {
		b.Run(name, func(b *testing.B) {
			a := testkit.Analyze(b, s.plan(b, s.large))
			u := views.Upload{Upload: store.Upload{Kind: a.Snapshot.Kind}, Analysis: a, Layouts: present.LayOut(a)}
			choices := family.Choices(a.Snapshot)
			resource := cmp.Or(append(a.Findings[0].Refactor, choices[0].Address)...)
			for b.Loop() {
				r, err := refactor.Explore(b.Context(), a, refactor.Request{Resources: []string{resource}})
				require.NoError(b, err)
				v := views.RefactorView{Query: views.RefactorQuery{Request: refactor.Request{Resources: r.Resources}}, Choices: choices, Result: r}
				require.NoError(b, views.Refactor(u, v).Render(b.Context(), io.Discard))
			}
		})
	}
}

func TestTheSourcesOfTheShapesMatchThem(t *testing.T) {
	const recorded = "volumes-wraparound/change.plan.json"
	for name, sources := range map[string]testkit.Files{
		"keyed": scale.CopiesSources(testkit.SourcesOf(t, recorded), 9, false),
		"named": scale.CopiesSources(testkit.SourcesOf(t, recorded), 9, true),
	} {
		a := testkit.AnalyzeWith(t, shapes[name].plan(t, 9), sources.ZIP(t))
		assert.Empty(t, a.Sources.Differences, name)
		assert.Equal(t, "cell/data.tf:11", a.Findings[0].Location.String(), name)
	}
}

// BenchmarkSources is the evaluation alone, for profiling.
func BenchmarkSources(b *testing.B) {
	s := shapes["keyed"]
	sources := testkit.Files(scale.CopiesSources(testkit.SourcesOf(b, s.recorded+".plan.json"), s.large, false))
	a := testkit.AnalyzeWith(b, s.plan(b, s.large), sources.ZIP(b))
	b.ReportAllocs()
	for b.Loop() {
		eval.Of(a.Snapshot)
	}
}
