package addr_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/zclconf/go-cty/cty"

	"github.com/keyshift/keyshift/internal/model/addr"
)

func randomText(r *rand.Rand, pieces ...string) string {
	var b strings.Builder
	for range r.IntN(7) {
		b.WriteString(pieces[r.IntN(len(pieces))])
	}
	return b.String()
}

func randomKey(r *rand.Rand) addr.Key {
	switch r.IntN(4) {
	case 0:
		return addr.Key{}
	case 1:
		return addr.Index(r.IntN(1 << 31))
	default:
		return addr.Name(randomText(r, "a", "0", ".", "[", "]", `"`, `\`, "$", "%", "{",
			"}", "~", "\n", "\r", "\t", "\x00", " ", "é", "語", "😀", "\u2028", "\U000e0001"))
	}
}

func TestEveryAddressSurvivesSpelling(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		want := managed(randomKey(r))
		for range r.IntN(3) {
			want.Module = append(want.Module, addr.Step{Name: "m", Key: randomKey(r)})
		}
		got, err := addr.ParseInstance(want.String())
		require.NoError(t, err, want.String())
		require.Equal(t, want, got)
	}
}

func TestNaturalIsATotalOrder(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	texts := make([]string, 400)
	for i := range texts {
		texts[i] = randomText(r, "0", "1", "9", "10", "a", "-", "é")
	}
	slices.SortFunc(texts, addr.Natural)
	texts = slices.Compact(texts)
	for i, a := range texts {
		for _, b := range texts[i+1:] {
			require.True(t, addr.Natural(a, b) < 0 && addr.Natural(b, a) > 0, "%q before %q", a, b)
		}
	}
}

// FuzzParse takes its input both as an address and as a key.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{`a.b`, `module.m[0].data.a.b["x\"y"]`, `module.m["$${x}"].a.é[12]`, `a.b["\u00e9\x01"]`, "$${ %%{~"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		// Terraform's strings are always normalised UTF-8.
		all := []addr.Instance{managed(addr.Name(cty.NormalizeString(strings.ToValidUTF8(text, ""))))}
		if in, err := addr.ParseInstance(text); err == nil {
			all = append(all, in)
		}
		for _, want := range all {
			got, err := addr.ParseInstance(want.String())
			require.NoError(t, err, want.String())
			require.Equal(t, want, got)
			module, err := addr.ParseModule(want.Module.String())
			require.NoError(t, err)
			require.Equal(t, want.Module, module)
		}
	})
}
