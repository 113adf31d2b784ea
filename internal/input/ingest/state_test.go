package ingest_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/testing/testkit"
)

func TestARawStateReadsAsItsShownForm(t *testing.T) {
	for _, path := range testkit.Recorded(t) {
		if filepath.Base(path) != "before.tfstate" {
			continue
		}
		name := filepath.Base(filepath.Dir(path))
		t.Run(name, func(t *testing.T) {
			raw, shown := read(t, recorded(t, name+"/before.tfstate")), read(t, recorded(t, name+"/before.state.json"))
			require.Equal(t, ids(shown.Instances), ids(raw.Instances))
			for i, want := range shown.Instances {
				got := raw.Instances[i]
				assert.Equal(t, want.Before.Fingerprint(), got.Before.Fingerprint(), want.Address)
				assert.Equal(t, []any{want.Provider, want.Tainted, want.DependsOn}, []any{got.Provider, got.Tainted, got.DependsOn}, want.Address)
			}
		})
	}
}

func TestAnUpgradedVersion4State(t *testing.T) {
	s := read(t, `{"version":4,"serial":1,"resources":[{"module":"module.m[0]","mode":"managed","type":"a","name":"b","provider":"provider.aws","instances":[
		{"index_key":"k","status":"tainted","attributes_flat":{"l.#":"1","l.0":"x"},"depends_on":["a.c"]},
		{"index_key":"k","deposed":"d1","provider":"provider[\"registry.opentofu.org/x/a\"].west","attributes":{}}]}]}`)
	require.Equal(t, []string{`module.m[0].a.b["k"]`, `module.m[0].a.b["k"] (deposed d1)`}, ids(s.Instances))
	in := s.Instances[0]
	assert.Equal(t, `{"l":["x"]}`, in.Before.Fingerprint())
	assert.Equal(t, []string{"module.m.a.c"}, in.DependsOn)
	assert.True(t, in.Tainted)
	assert.Equal(t, []string{"aws", "registry.opentofu.org/x/a"}, []string{in.Provider, s.Instances[1].Provider})
}

func TestVersion3Addresses(t *testing.T) {
	s := read(t, `{"version":3,"serial":1,"backend":{"type":"s3"},"modules":[
		{"path":["root"],"outputs":{"o":{"value":"x"}},"resources":{"a.b.10":{"primary":{"tainted":true}},"a.b.3":{"primary":{},"deposed":[{}]},"data.a.c":{"primary":{}}}},
		{"path":["root","m","n"],"resources":{"a.b":{"primary":{},"depends_on":["a.c.*","data.a.d.*","module.o"]}}}]}`)
	require.Equal(t, []string{"a.b[3]", "a.b[3] (deposed 1)", "a.b[10]", "data.a.c", "module.m.module.n.a.b"}, ids(s.Instances))
	assert.True(t, s.Instances[2].Tainted)
	assert.Equal(t, []string{"module.m.module.n.a.c", "module.m.module.n.data.a.d", "module.m.module.n.module.o"}, s.Instances[4].DependsOn)
	assert.Equal(t, "x", s.Outputs[0].After.Text())
	assert.True(t, s.Untyped)
}

func TestFlatAttributes(t *testing.T) {
	for name, c := range map[string]struct{ flat, want string }{
		"list in numeric order": {`"x.#":"3","x.10":"c","x.2":"b","x.0":"a"`, `["a","b","c"]`},
		"set with hashes":       {`"x.#":"2","x.2541437006.port":"80","x.482069346.port":"22"`, `[{"port":"22"},{"port":"80"}]`},
		"empty list":            {`"x.#":"0"`, `[]`},
		"empty map":             {`"x.%":"0"`, `{}`},
		"dots in map keys":      {`"x.%":"1","x.kubernetes.io/role":"a"`, `{"kubernetes.io/role":"a"}`},
		"list inside a map":     {`"x.%":"1","x.k.#":"1","x.k.0":"a"`, `{"k":["a"]}`},
		"map counted with #":    {`"x.#":"1","x.Name":"a"`, `{"Name":"a"}`},
		"absurd length":         {`"x.#":"99999999999","x.0":"a"`, `["a"]`},
	} {
		t.Run(name, func(t *testing.T) {
			s := read(t, `{"version":3,"serial":1,"modules":[{"path":["root"],"resources":{"a.b":{"primary":{"id":"i","attributes":{`+c.flat+
				`}}}}}]}`)
			assert.Equal(t, `{"id":"i","x":`+c.want+`}`, s.Instances[0].Before.Fingerprint())
		})
	}
}
