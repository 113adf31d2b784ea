package document_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/base/fault"
	"github.com/keyshift/keyshift/internal/input"
	"github.com/keyshift/keyshift/internal/present/board"
	"github.com/keyshift/keyshift/internal/refactor"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

// requireReadOrRefused is the reader's whole contract: any bytes give either a
// message for the user, or an analysis that survives storage.
func requireReadOrRefused(t *testing.T, content []byte) {
	s, err := input.Read(bytes.NewReader(content), 1<<20)
	if err != nil {
		require.NotNil(t, fault.From(err), "%v", err)
		return
	}
	a := refactor.Analyze(s)
	board.All(a.Attachments)
	requireRoundTrip(t, a)
}

// seeds are small, since the fuzzer makes little headway with whole plans.
var seeds = []string{
	`{"format_version":"1.2","resource_changes":[{"address":"module.m[\"k\"].a.b[0]","module_address":"module.m[\"k\"]","type":"a","name":"b","index":0,"previous_address":"a.c",` +
		`"change":{"actions":["delete","create"],"before":{"id":"i-1","p":["hunter22"]},"after":{"p":[null]},"after_unknown":{"id":true,"p":[true]},"before_sensitive":{"p":[true]},"replace_paths":[["p",0]],"importing":{"id":"x"}}}]}`,
	`{"resource_changes":[{"address":"aws_instance.n[0]","change":{"actions":["no-op"],"before":{"id":"i-0000000a"},"after":{"id":"i-0000000a"}}},` +
		`{"address":"aws_instance.n[1]","change":{"actions":["create"],"after_unknown":{"id":true}}},` +
		`{"address":"aws_ebs_volume.v","change":{"actions":["no-op"],"before":{"id":"vol-0000000b"},"after":{"id":"vol-0000000b"}}},` +
		`{"address":"aws_volume_attachment.a[0]","change":{"actions":["delete","create"],"before":{"instance_id":"i-0000000a","volume_id":"vol-0000000b"},"after":{"volume_id":"vol-0000000b"},"after_unknown":{"instance_id":true}}}],` +
		`"configuration":{"root_module":{"resources":[{"address":"aws_volume_attachment.a","expressions":{"instance_id":{"references":["aws_instance.n[1].id","count.index"]}}}]}}}`,
	`{"format_version":"1.2","errored":true,"variables":{"v":{"value":"hunter22"}},"output_changes":{"o":{"actions":["update"],"before":"x hunter22","after_unknown":true}},` +
		`"configuration":{"root_module":{"module_calls":{"m":{"source":"./m","expressions":{"w":{"references":["var.v"]}},"module":{"variables":{"w":{"sensitive":true}},"outputs":{"o":{"expression":{"references":["a.b[\"k\"]"]}}}}}}}}}`,
	`{"format_version":"1.2","resource_drift":[{"address":"a.b","change":{"actions":["delete"],"before":{"token":"abc123"}}}],"action_invocations":[{"address":"action.a.b"}],` +
		`"deferred_changes":[{"reason":"unknown","resource_change":{"address":"a.b[*]","change":{"actions":["create"]}}}],"checks":[{"address":{"to_display":"a.b"},"status":"fail","problems":[{"message":"pwd=x"}]}]}`,
	`{"format_version":"1.0","values":{"outputs":{"o":{"sensitive":true,"value":[1]}},"root_module":{"child_modules":[{"address":"module.m","resources":[` +
		`{"address":"a.b","mode":"data","type":"a","name":"b","index":"k","deposed_key":"1","depends_on":["a.c"],"values":{"u":"x://a:b@c"},"sensitive_values":{}}]}]}}}`,
	`{"version":4,"serial":1,"resources":[{"module":"module.m","type":"a","name":"b","provider":"provider[\"x\"]","instances":[` +
		`{"index_key":1,"attributes":{"i":{"value":["s"],"type":["list","string"]}},"sensitive_attributes":[[{"type":"get_attr","value":"i"},{"type":"index","value":{"value":0}}]],"dependencies":["a.c"]}]}]}`,
	`{"version":3,"serial":1,"modules":[{"path":["root","m"],"resources":{"a.b.1":{"depends_on":["a.c.*"],"primary":{"id":"x","attributes":{"l.#":"1","l.0.m.%":"1","l.0.m.a.b":"c"}},"deposed":[{}]}}}]}`,
}

func FuzzRead(f *testing.F) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Add([]byte("12:00 run {\n12:01 run \"planned_values\":{}}\n::debug::{\"values\":1}"))
	f.Add([]byte("\xff\xfe{\x00}\x00"))
	f.Fuzz(requireReadOrRefused)
}

// slot is a place in a JSON tree.
type slot struct {
	value any
	set   func(any)
}

func slotsOf(v any) (all []slot) {
	switch v := v.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			all = append(append(all, slot{v[key], func(x any) { v[key] = x }}), slotsOf(v[key])...)
		}
	case []any:
		for i := range v {
			all = append(append(all, slot{v[i], func(x any) { v[i] = x }}), slotsOf(v[i])...)
		}
	}
	return all
}

// Byte mutations mostly break the syntax. These keep it, and so get further.
func TestFilesWithSwappedValuesAreReadOrRefused(t *testing.T) {
	sources := append([]string{
		string(testkit.File(t, "secrets/change.plan.json")), string(testkit.File(t, "secrets/before.tfstate")),
	}, seeds...)
	odd := []string{`null`, `true`, `-1`, `1e400`, `""`, `"(hidden#1)"`, `[]`, `{}`, `[null]`, `{"":{"":[true]}}`}
	r := rand.New(rand.NewPCG(5, 6))
	for i := range 3000 {
		var tree any
		require.NoError(t, json.Unmarshal([]byte(sources[i%len(sources)]), &tree))
		slots := slotsOf(tree)
		for range 1 + r.IntN(3) {
			other, err := json.Marshal(slots[r.IntN(len(slots))].value)
			require.NoError(t, err)
			if r.IntN(2) == 0 {
				other = []byte(odd[r.IntN(len(odd))])
			}
			slots[r.IntN(len(slots))].set(json.RawMessage(other))
		}
		content, err := json.Marshal(tree)
		require.NoError(t, err)
		if !t.Run("", func(t *testing.T) { requireReadOrRefused(t, content) }) {
			t.Fatalf("the input was %s", content)
		}
	}
}

func TestAFileCutAnywhereIsRefused(t *testing.T) {
	for _, seed := range seeds {
		for end := 1; end < len(seed); end++ {
			_, err := input.Read(bytes.NewReader([]byte(seed[:end])), 1<<20)
			require.Error(t, err, seed[:end])
			require.Equal(t, fault.Truncated, fault.From(err).Code, seed[:end])
		}
	}
}
