package value_test

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/model/value"
)

func parse(t *testing.T, text string) *value.Value {
	t.Helper()
	v, err := value.NewParser().Parse([]byte(text))
	require.NoError(t, err)
	return v
}

func marshal(t *testing.T, v *value.Value) string {
	t.Helper()
	text, err := json.Marshal(v)
	require.NoError(t, err)
	return string(text)
}

func maskOf(t *testing.T, v *value.Value) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, v.MarshalUnknownTo(jsontext.NewEncoder(&out)))
	return strings.TrimSpace(out.String())
}

func TestParseAndWrite(t *testing.T) {
	for name, c := range map[string]struct{ given, want string }{
		"numbers keep every digit": {`[9007199254740993, 1.10, -0, 1e400]`, `[9007199254740993,1.10,-0,1e400]`},
		"keys are sorted":          {`{"b":1,"":null,"a":{}}`, `{"":null,"a":{},"b":1}`},
		"the last of a key counts": {`{"a":1,"\u0061":2}`, `{"a":2}`},
		"escapes are undone":       {`"\u003c\ud83d\ude00\n"`, `"<😀\n"`},
		"a string is not a number": {`["1",1,"true",true]`, `["1",1,"true",true]`},
		"objects share a beginning": {
			`[{"b":1,"a":2},{"b":3},{"b":4,"c":5},{"b":6,"a":7}]`, `[{"a":2,"b":1},{"b":3},{"b":4,"c":5},{"a":7,"b":6}]`,
		},
		"no input": {``, `null`},
	} {
		t.Run(name, func(t *testing.T) {
			v := parse(t, c.given)
			assert.Equal(t, c.want, marshal(t, v))
			assert.Equal(t, c.want, v.Fingerprint())
		})
	}
}

func TestUnknownsAreMergedAndWrittenBack(t *testing.T) {
	for name, c := range map[string]struct{ after, mask, want string }{
		"absent member":       {`{"a":1}`, `{"b":true}`, `{"a":1,"b":?}`},
		"null element":        {`[1,null]`, `[false,true]`, `[1,?]`},
		"mask is longer":      {`[]`, `[true]`, `[?]`},
		"whole value":         {`null`, `true`, `?`},
		"nested without host": {`null`, `{"a":[{"b":true}]}`, `{"a":[{"b":?}]}`},
		"nothing marked":      {`{"a":1}`, `{"a":{},"b":[false]}`, `{"a":1}`},
		"shapes disagree":     {`"a"`, `[true]`, `"a"`},
	} {
		t.Run(name, func(t *testing.T) {
			v := value.NewParser().WithUnknown(parse(t, c.after), parse(t, c.mask))
			assert.Equal(t, c.want, v.Fingerprint())
			again := value.NewParser().WithUnknown(parse(t, marshal(t, v)), parse(t, maskOf(t, v)))
			assert.True(t, value.Equal(v, again), again.Fingerprint())
		})
	}
}

func TestUnknownsAreWrittenAsPlansWriteThem(t *testing.T) {
	v := value.NewObject(map[string]*value.Value{
		"id":    value.NotYetKnown,
		"name":  value.NewString("web"),
		"ports": value.NewList(value.NewNumber("80"), value.NotYetKnown),
	})
	assert.Equal(t, `{"name":"web","ports":[80,null]}`, marshal(t, v))
	assert.Equal(t, `{"id":true,"ports":[false,true]}`, maskOf(t, v))
	assert.Equal(t, `null`, marshal(t, value.NotYetKnown))
	assert.Equal(t, `true`, maskOf(t, value.NotYetKnown))
}

func TestPaths(t *testing.T) {
	const steps = `["disk",1,"tags","a/b"]`
	v, path := parse(t, `{"disk":[{"size":8},{"tags":{"a/b":"c"}}]}`), value.PathOf(parse(t, steps))
	assert.Equal(t, `disk[1].tags["a/b"]`, path.String())
	assert.Equal(t, "disk.tags.a/b", path.Pattern())
	assert.Equal(t, steps, path.List().Fingerprint())
	assert.Equal(t, "c", v.At(path).Text())
	assert.Equal(t, "8", v.Lookup("disk.size").Text())
	assert.Nil(t, v.Lookup("disk.size.more"))
	assert.True(t, value.NotYetKnown.At(path).IsUnknown())
	assert.Equal(t, `{"disk":[null,{"tags":{"a/b":true}}]}`, value.MaskFor(path).Fingerprint())

	var leaves []string
	v.Leaves(func(p value.Path, _ *value.Value) { leaves = append(leaves, p.String()) })
	assert.Equal(t, []string{"disk[0].size", `disk[1].tags["a/b"]`}, leaves)
}

func TestMapLeavesTheOriginalAlone(t *testing.T) {
	v := parse(t, `{"a":1}`)
	assert.Same(t, v, v.Map(func(_ int, item *value.Value) *value.Value { return item }))
	assert.Equal(t, `{"a":true}`, v.Map(func(int, *value.Value) *value.Value { return value.True }).Fingerprint())
	assert.Equal(t, `{"a":1}`, v.Fingerprint())
}

func TestSegments(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		want []any
	}{
		"alone":      {"(hidden#12)", []any{"(hidden#12)", 12}},
		"among text": {"a(hidden#1)(hidden#2)b", []any{"a", 0, "(hidden#1)", 1, "(hidden#2)", 2, "b", 0}},
		"lookalikes": {"(hidden#)(hidden#0)(hidden#-1)(hidden#1", []any{"(hidden#)(hidden#0)(hidden#-1)(hidden#1", 0}},
	} {
		t.Run(name, func(t *testing.T) {
			var got []any
			for piece, n := range value.Segments(c.text) {
				got = append(got, piece, n)
			}
			assert.Equal(t, c.want, got)
			assert.Equal(t, name == "alone", value.NewString(c.text).IsHidden())
		})
	}
}

func TestOnlyCollectionsCountAsEmbeddedJSON(t *testing.T) {
	assert.Equal(t, `{"a":1}`, value.ParseEmbedded(" {\"a\": 1}\n").Fingerprint())
	for _, text := range []string{"", "1", `"a"`, "{a}", "[1] x"} {
		assert.Nil(t, value.ParseEmbedded(text), text)
	}
}
