package equal_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/model/equal"
	"github.com/keyshift/keyshift/internal/model/schema"
	"github.com/keyshift/keyshift/internal/model/value"
)

// parse reads JSON in which "?" is an unknown value.
func parse(t *testing.T, text string) *value.Value {
	v, err := value.NewParser().Parse([]byte(text))
	require.NoError(t, err)
	var mark func(int, *value.Value) *value.Value
	mark = func(_ int, v *value.Value) *value.Value {
		if v.Text() == "?" {
			return value.NotYetKnown
		}
		return v.Map(mark)
	}
	return mark(0, v)
}

func TestCompare(t *testing.T) {
	across, written := equal.Options{AcrossUploads: true}, equal.Options{AsWritten: true}
	for name, c := range map[string]struct {
		typ, a, b string
		options   equal.Options
		want      string
	}{
		"a set has no order": {typ: "aws_instance", a: `{"vpc_security_group_ids":["a","b"]}`, b: `{"vpc_security_group_ids":["b","a"]}`},
		"a list has one": {
			typ: "azurerm_linux_virtual_machine", a: `{"network_interface_ids":["a","b"]}`,
			b: `{"network_interface_ids":["b","a"]}`, want: "network_interface_ids[0] differs, network_interface_ids[1] differs",
		},
		"one element of a set": {
			typ: "aws_instance", a: `{"ebs_block_device":[{"iops":1},{"iops":2}]}`,
			b: `{"ebs_block_device":[{"iops":3},{"iops":1}]}`, want: "ebs_block_device[0].iops differs",
		},
		"an unknown in a set": {
			typ: "aws_instance", a: `{"security_groups":["a","b"]}`, b: `{"security_groups":["?","a"]}`, want: "security_groups[0] unknown",
		},
		"a repeated element": {
			typ: "aws_instance", a: `{"security_groups":["a","a"]}`, b: `{"security_groups":["b","a"]}`, want: "security_groups[0] differs",
		},
		"unset and zero":   {a: `{"a":null,"b":"","c":0}`, b: `{"a":false,"b":[]}`},
		"zero and one":     {a: `{"a":null}`, b: `{"a":1}`, want: "a differs"},
		"JSON in a string": {a: `{"p":"{\"a\": 1}"}`, b: `{"p":"{\"a\":1}"}`},
		"a dynamic value": {
			typ: "terraform_data", a: `{"input":{"p":"{\"a\": 1}","n":0}}`,
			b: `{"input":{"p":"{\"a\":1}"}}`, want: "input.n differs, input.p differs",
		},
		"an Azure id":           {a: `{"x":"/subscriptions/A/b"}`, b: `{"x":"/subscriptions/a/B"}`},
		"a name as written":     {a: `{"x":"https://host/disks/d"}`, b: `{"x":"d"}`, options: written},
		"a name as stored":      {a: `{"x":"https://host/disks/d"}`, b: `{"x":"d"}`, want: "x differs"},
		"a number as text":      {a: `{"x":"1"}`, b: `{"x":1}`, want: "x differs"},
		"an untyped state":      {a: `{"x":"1","l":["b","a"]}`, b: `{"x":1,"l":["a","b"],"new":"y"}`, options: equal.Options{Untyped: true}},
		"secrets of one upload": {a: `{"x":"(hidden#1)","y":"(hidden#1)"}`, b: `{"x":"(hidden#1)","y":"(hidden#2)"}`, want: "y differs"},
		"secrets of two uploads": {
			a: `{"x":"(hidden#1)","y":"a(hidden#1)"}`, b: `{"x":"(hidden#1)","y":"b(hidden#1)"}`, options: across, want: "x hidden, y differs",
		},
	} {
		var got []string
		equal.Compare(schema.Resource(c.typ), parse(t, c.a), parse(t, c.b), c.options, func(d equal.Difference) {
			got = append(got, d.Path.String()+" "+[]string{equal.Differs: "differs", equal.Unknown: "unknown", equal.Hidden: "hidden"}[d.Verdict])
		})
		assert.Equal(t, c.want, strings.Join(got, ", "), name)
	}
}
