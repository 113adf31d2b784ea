package redact_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWhetherTheNameOfAnObjectIsHidden(t *testing.T) {
	declared := func(text string) string {
		return `"variables":{"v":{"value":"` + text + `"}},"configuration":{"root_module":{"variables":{"v":{"sensitive":true}}}}`
	}
	output := func(text string) string {
		return `"output_changes":{"o":{"after":"` + text + `","after_sensitive":true}}`
	}
	for name, c := range map[string]struct{ secret, name, want string }{
		"a marked name":               {output("orders-db"), "prod-orders-db-1", "prod-orders-db-1"},
		"a secret's name":             {`"output_changes":{"secret":{"after":"prod/db"}}`, "prod/db", "prod/db"},
		"a generated password":        {output("xq9zk3m2b7rt4wq1"), "db-xq9zk3m2b7rt4wq1", "db-(hidden#1)"},
		"a name in no object's place": {output("orders-1"), "borders-12", "b(hidden#1)2"},
		"a sensitive variable":        {declared("db.example.com"), "db.example.com", "(hidden#1)"},
		"a line of one":               {declared(`[a]\nlicence = orders-77\n`), "xorders-77", "x(hidden#1)"},
	} {
		t.Run(name, func(t *testing.T) {
			s := read(t, `{`+c.secret+`,`+planOf(`"after":{"name":"` + c.name + `"}`)[1:])
			assert.Equal(t, c.want, s.Instances[0].After.Get("name").Text())
		})
	}
}

func TestAPasswordInAPlainParameterStillSpreads(t *testing.T) {
	for name, parameter := range map[string]string{
		"by its looks": `"name":"/a/b","value":"xQ9zK3m2"`,
		"by its name":  `"name":"/db/password","value":"Sun Day!"`,
	} {
		t.Run(name, func(t *testing.T) {
			s := read(t, `{"resource_changes":[{"address":"aws_ssm_parameter.p","change":{"after":{"type":"String",`+parameter+
				`,"description":"xQ9zK3m2 Sun Day!"}}}]}`)
			assert.True(t, s.Instances[0].After.Get("description").HasHidden())
		})
	}
}
