package addr_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/model/addr"
)

func managed(key addr.Key, module ...addr.Step) addr.Instance {
	return addr.Instance{Resource: addr.Resource{Module: module, Mode: addr.Managed, Type: "a", Name: "b"}, Key: key}
}

func TestAddressesAreParsedAndSpelled(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		want addr.Instance
	}{
		"no key":             {`a.b`, managed(addr.Key{})},
		"index":              {`a.b[0]`, managed(addr.Index(0))},
		"digits as a string": {`a.b["0"]`, managed(addr.Name("0"))},
		"empty key":          {`a.b[""]`, managed(addr.Name(""))},
		"dots and brackets":  {`a.b["c.d[1]"]`, managed(addr.Name("c.d[1]"))},
		"quotes":             {`a.b["say \"hi\"]"]`, managed(addr.Name(`say "hi"]`))},
		"final backslash":    {`a.b["c\\"]`, managed(addr.Name(`c\`))},
		"newline":            {`a.b["c\nd"]`, managed(addr.Name("c\nd"))},
		"template marks":     {`a.b["$${x} %%{y}"]`, managed(addr.Name("${x} %{y}"))},
		"doubled dollar":     {`a.b["$$${x}"]`, managed(addr.Name("$${x}"))},
		"Japanese":           {`a.b["日本語"]`, managed(addr.Name("日本語"))},
		"modules": {`module.m[1].module.module["x.y"].a.b[2]`, managed(addr.Index(2),
			addr.Step{Name: "m", Key: addr.Index(1)}, addr.Step{Name: "module", Key: addr.Name("x.y")})},
		"data source":       {`data.a.b`, addr.Instance{Resource: addr.Resource{Mode: addr.Data, Type: "a", Name: "b"}}},
		"ephemeral":         {`ephemeral.a.b`, addr.Instance{Resource: addr.Resource{Mode: addr.Ephemeral, Type: "a", Name: "b"}}},
		"name of version 3": {`a.1st-b`, addr.Instance{Resource: addr.Resource{Mode: addr.Managed, Type: "a", Name: "1st-b"}}},
		"accented name":     {`a.café`, addr.Instance{Resource: addr.Resource{Mode: addr.Managed, Type: "a", Name: "café"}}},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := addr.ParseInstance(c.text)
			require.NoError(t, err)
			assert.Equal(t, c.want, got)
			assert.Equal(t, c.text, got.String())
		})
	}
}

func TestKeysInGoQuotingAreRead(t *testing.T) {
	for name, c := range map[string]struct{ text, key string }{
		"unescaped template": {`a.b["${x}"]`, "${x}"},
		"hexadecimal escape": {`a.b["\x01"]`, "\x01"},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := addr.ParseInstance(c.text)
			require.NoError(t, err)
			assert.Equal(t, addr.Name(c.key), got.Key)
		})
	}
}

func TestOtherTextIsRefusedWithoutBeingRepeated(t *testing.T) {
	for name, text := range map[string]string{
		"nothing": "", "one name": "a", "an attribute": "a.b.c", "a module": "module.m", "final dot": "a.b.",
		"key on the type": "a[0].b", "two keys": "a.b[0][1]", "negative index": "a.b[-1]", "huge index": "a.b[99999999999]",
		"open bracket": "a.b[0", "open quote": `a.b["x]`, "bare key": "a.b[x]", "splat": "a.b[*]", "space": "a.b c",
		"text after the key": `a.b["x"]y`, "unknown escape": `a.b["\q"]`, "module without a name": "module.m[0][1].a.b",
	} {
		t.Run(name, func(t *testing.T) {
			_, err := addr.ParseInstance(text)
			assert.EqualError(t, err, "not a Terraform address")
		})
	}
}

func TestSpellings(t *testing.T) {
	in, err := addr.ParseInstance(`module.m["a\"b"].module.n[0].data.t.r["$${x}"]`)
	require.NoError(t, err)
	assert.Equal(t, `module.m["a"b"].module.n[0].data.t.r["${x}"]`, in.Typed())
	assert.Equal(t, `module.m.module.n.data.t.r`, in.Block())
	assert.Equal(t, `data.t.r`, in.Local())
}

func TestParseModule(t *testing.T) {
	root, err := addr.ParseModule("")
	require.NoError(t, err)
	assert.Empty(t, root)
	_, err = addr.ParseModule("module.m.a.b")
	assert.ErrorIs(t, err, addr.ErrSyntax)
}

func TestAKeyAfterAKeyIsAStepWithoutAName(t *testing.T) {
	steps, err := addr.ParseSteps(`var.m["a"][0].id`)
	require.NoError(t, err)
	assert.Equal(t, []addr.Step{{Name: "var"}, {Name: "m", Key: addr.Name("a")}, {Key: addr.Index(0)}, {Name: "id"}}, steps)
}

func TestKeysAreInNaturalOrder(t *testing.T) {
	keys := []addr.Key{
		{}, addr.Index(2), addr.Index(10), addr.Name(""), addr.Name("1"), addr.Name("n-02"), addr.Name("n-2"), addr.Name("n-10"),
	}
	for i := 1; i < len(keys); i++ {
		assert.Negative(t, keys[i-1].Compare(keys[i]), "%s before %s", keys[i-1], keys[i])
	}
}
