package redact_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/testing/testkit"
)

func TestTheRecordedSecretsAreGone(t *testing.T) {
	for name, hidden := range map[string]int{"change.plan.json": 7, "before.state.json": 5, "change.applied.json": 5, "before.tfstate": 5} {
		t.Run(name, func(t *testing.T) {
			content := string(testkit.File(t, "secrets/"+name))
			require.Contains(t, content, "CANARY")
			s := read(t, content)
			assert.NotContains(t, stored(t, s), "CANARY")
			assert.Equal(t, hidden, s.Hidden)
		})
	}
}

func TestMasks(t *testing.T) {
	for name, c := range map[string]struct{ change, before, after string }{
		"a changed secret gets another number": {
			`"before":{"x":"a"},"after":{"x":"b"},"before_sensitive":{"x":true},"after_sensitive":{"x":true}`,
			`{"x":"(hidden#1)"}`, `{"x":"(hidden#2)"}`,
		},
		"an unchanged one keeps its number": {
			`"before":{"x":"a","y":1},"after":{"x":"a","y":2},"after_sensitive":{"x":true}`, `{"x":"(hidden#1)","y":1}`, `{"x":"(hidden#1)","y":2}`,
		},
		"either side marks both": {
			`"before":{"x":"a"},"after":{"x":"b"},"before_sensitive":{"x":true}`, `{"x":"(hidden#1)"}`, `{"x":"(hidden#2)"}`,
		},
		"only true marks": {
			`"after":{"x":"a","y":["b"]},"after_sensitive":{"x":{},"y":[false]}`, `null`, `{"x":"a","y":["b"]}`,
		},
		"one element": {
			`"after":{"x":["a","b"]},"after_sensitive":{"x":[false,true]}`, `null`, `{"x":["a","(hidden#1)"]}`,
		},
		"a map goes with its keys": {`"after":{"x":{"k":"a"}},"after_sensitive":{"x":true}`, `null`, `{"x":"(hidden#1)"}`},
		"a bare true keeps attribute names": {
			`"after":{"x":1,"y":true},"after_sensitive":true`, `null`, `{"x":"(hidden#1)","y":"(hidden#2)"}`,
		},
		"a bare true on a bare value": {`"after":"a","after_sensitive":true`, `null`, `"(hidden#1)"`},
		"a list mask on a map":        {`"after":{"x":{"k":"a"}},"after_sensitive":{"x":[true]}`, `null`, `{"x":{"k":"(hidden#1)"}}`},
		"a map mask on a string":      {`"after":{"x":"a"},"after_sensitive":{"x":{"k":true}}`, `null`, `{"x":"(hidden#1)"}`},
		"unset and unknown stay so": {
			`"after":{"x":null,"y":""},"after_unknown":{"z":true},"after_sensitive":true`, `null`, `{"x":null,"y":"","z":?}`,
		},
		"numbers in use are passed over": {
			`"after":{"x":"a","y":{"(hidden#1)":0}},"after_sensitive":{"x":true}`, `null`, `{"x":"(hidden#2)","y":{"(hidden#1)":0}}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			in := read(t, planOf(c.change)).Instances[0]
			assert.Equal(t, c.before, in.Before.Fingerprint())
			assert.Equal(t, c.after, in.After.Fingerprint())
		})
	}
}

func TestSensitivePathsOfARawState(t *testing.T) {
	const x, k = `{"type":"get_attr","value":"x"}`, `{"type":"index","value":{"value":"k","type":"string"}}`
	index := func(n string) string { return `{"type":"index","value":{"value":` + n + `,"type":"number"}}` }
	for name, c := range map[string]struct{ value, paths, want string }{
		"attribute": {`"a"`, `[` + x + `]`, `"(hidden#1)"`},
		"map key":   {`{"j":"a","k":"b"}`, `[` + x + `,` + k + `]`, `{"j":"a","k":"(hidden#1)"}`},
		"two positions": {
			`["a","b","c"]`, `[` + x + `,` + index("0") + `],[` + x + `,` + index("2") + `]`, `["(hidden#1)","b","(hidden#2)"]`,
		},
		"member of a set": {`["j","k"]`, `[` + x + `,` + k + `]`, `"(hidden#1)"`},
		"number in a set": {`[80,443]`, `[` + x + `,` + index("443") + `]`, `"(hidden#1)"`},
		"dynamic value":   {`{"value":{"j":"a","k":"b"},"type":["map","string"]}`, `[` + x + `,` + k + `]`, `{"j":"a","k":"(hidden#1)"}`},
		"nested dynamic": {
			`[{"value":{"k":"b"},"type":["map","string"]}]`, `[` + x + `,` + index("0") + `,` + k + `]`,
			`[{"type":["map","string"],"value":{"k":"(hidden#1)"}}]`,
		},
		"key that is not set": {`{"j":"a"}`, `[` + x + `,` + k + `]`, `{"j":"a"}`},
	} {
		t.Run(name, func(t *testing.T) {
			s := read(t, `{"version":4,"serial":1,"resources":[{"type":"a","name":"b","instances":[{"attributes":{"x":`+c.value+
				`},"sensitive_attributes":[`+c.paths+`]}]}]}`)
			assert.Equal(t, c.want, s.Instances[0].Before.Get("x").Fingerprint())
		})
	}
}

// Each source names the secret once. An unmarked copy elsewhere shows that it was learned.
func TestEverySourceOfSecrets(t *testing.T) {
	const (
		change   = `{"address":"a.c","change":{"actions":["update"],"before":{"x":"CANARY-1"},"before_sensitive":{"x":true}}}`
		shown    = `{"root_module":{"resources":[{"address":"data.a.c","values":{"x":"CANARY-1"},"sensitive_values":{"x":true}}]}}`
		variable = `"variables":{"v":{"value":"CANARY-1"}},`
	)
	config := func(root string) string { return `"configuration":{"root_module":{` + root + `}}` }
	call := func(argument string) string {
		return config(`"module_calls":{"m":{"expressions":{"w":` + argument + `},"module":{"variables":{"w":{"sensitive":true}}}}}`)
	}
	for name, source := range map[string]string{
		"drift":                          `"resource_drift":[` + change + `]`,
		"deferred change":                `"deferred_changes":[{"resource_change":` + change + `}]`,
		"data source in the prior state": `"prior_state":{"values":` + shown + `}`,
		"mask in planned values alone":   `"planned_values":{"root_module":{"resources":[{"address":"a.b","sensitive_values":{"x":true}}]}}`,
		"sensitive variable":             variable + config(`"variables":{"v":{"sensitive":true}}`),
		"ephemeral variable":             variable + config(`"variables":{"v":{"ephemeral":true}}`),
		"default":                        config(`"variables":{"v":{"sensitive":true,"default":{"k":["CANARY-1"]}}}`),
		"variable named as a credential": `"variables":{"db_password":{"value":"CANARY-1"}}`,
		"literal for a module":           call(`{"constant_value":"CANARY-1"}`),
		"variable for a module":          variable + call(`{"references":["var.v"]}`),
		"literal output of a module":     config(`"module_calls":{"m":{"module":{"outputs":{"o":{"sensitive":true,"expression":{"constant_value":"CANARY-1"}}}}}}`),
		"literal in a nested block":      config(`"resources":[{"address":"a.b","expressions":{"auth":[{"token":{"constant_value":"CANARY-1"}}]}}]`),
		"provider setting":               `"configuration":{"provider_config":{"a":{"expressions":{"secret_key":{"constant_value":"CANARY-1"}}}}}`,
		"changed output":                 `"output_changes":{"o":{"before":"CANARY-1","before_sensitive":true}}`,
		"planned output":                 `"planned_values":{"outputs":{"o":{"sensitive":true,"value":"CANARY-1"}}}`,
		"prior output":                   `"prior_state":{"values":{"outputs":{"o":{"sensitive":true,"value":"CANARY-1"}}}}`,
		"output marked in configuration": `"output_changes":{"o":{"after":"CANARY-1"}},` + config(`"outputs":{"o":{"sensitive":true}}`),
		"check message":                  `"checks":[{"instances":[{"problems":[{"message":"bad password=CANARY-1"}]}]}]`,
		"key in a reference":             config(`"outputs":{"o":{"expression":{"references":["a.b[\"x://u:CANARY-1@h\"]"]}}}`),
	} {
		t.Run(name, func(t *testing.T) {
			s := read(t, `{`+source+`,`+planOf(`"after":{"x":"see CANARY-1"}`)[1:])
			assert.True(t, s.Instance("a.b").After.HasHidden())
			assert.NotContains(t, stored(t, s), "CANARY")
		})
	}
}

func TestEveryPlaceForACopy(t *testing.T) {
	const known = `"output_changes":{"s":{"after":"CANARY-1","after_sensitive":true},"copy":{"after":["CANARY-1"]}}`
	change := func(members string) string { return `"resource_changes":[{` + members + `}]` }
	for name, place := range map[string]string{
		"instance key":     change(`"address":"a.b[\"CANARY-1\"]"`),
		"module key":       change(`"address":"module.m[\"CANARY-1\"].a.b"`),
		"previous address": change(`"address":"a.b","previous_address":"a.b[\"CANARY-1\"]"`),
		"map key":          change(`"address":"a.b","change":{"after":{"m":{"CANARY-1":1}},"replace_paths":[["m","CANARY-1"]]}`),
		"import id":        change(`"address":"a.b","change":{"importing":{"id":"db/CANARY-1"}}`),
		"drift":            `"resource_drift":[{"address":"a.b","change":{"before":{"x":"CANARY-1"}}}]`,
		"deferred change":  `"deferred_changes":[{"resource_change":{"address":"a.b","change":{"after":{"x":"CANARY-1"}}}}]`,
		"check":            `"checks":[{"instances":[{"address":{"to_display":"a.b[\"CANARY-1\"]"},"problems":[{"message":"Got CANARY-1."}]}]}]`,
		"invocation":       `"action_invocations":[{"address":"action.a.b[\"CANARY-1\"]"}]`,
		"dependency":       `"prior_state":{"values":{"root_module":{"resources":[{"address":"a.b","depends_on":["a.c[\"CANARY-1\"]"]}]}}}`,
		"reference":        `"configuration":{"root_module":{"resources":[{"address":"a.b","count_expression":{"references":["var.m[\"CANARY-1\"]"]}}]}}`,
	} {
		t.Run(name, func(t *testing.T) {
			s := read(t, `{"format_version":"1.2",`+known+`,`+place+`}`)
			assert.GreaterOrEqual(t, strings.Count(stored(t, s), "(hidden#1)"), strings.Count(known+place, "CANARY"))
			assert.NotContains(t, stored(t, s), "CANARY")
			assert.Equal(t, 1, s.Hidden)
		})
	}
}

func TestWhatIsNotUsedIsNotKept(t *testing.T) {
	for name, content := range map[string]string{
		"identities and generated configuration": planOf(`"before_identity":{"x":"CANARY"},"after_identity":{"x":"CANARY"},"importing":{"identity":{"x":"CANARY"}},"generated_config":"CANARY"`),
		"variables and literals": `{"format_version":"1.2","variables":{"v":{"value":"CANARY"}},"configuration":{"provider_config":{"a":{"expressions":{"x":{"constant_value":"CANARY"}}}},` +
			`"root_module":{"variables":{"v":{"default":"CANARY"}},"module_calls":{"m":{"source":"git::https://CANARY@example.com/m"}},` +
			`"resources":[{"address":"a.b","expressions":{"x":{"constant_value":"CANARY"}},"provisioners":[{"expressions":{"command":{"constant_value":"CANARY"}}}]}]}}}`,
		"settings of an action": `{"planned_values":{},"action_invocations":[{"address":"action.a.b","config_values":{"x":"CANARY"}}]}`,
		"private data":          `{"version":4,"serial":1,"resources":[{"type":"a","name":"b","instances":[{"private":"CANARY","identity":{"x":"CANARY"}}]}]}`,
		"backend settings":      `{"version":3,"serial":1,"backend":{"config":{"x":"CANARY"}},"modules":[{"path":["root"],"resources":{"a.b":{"primary":{"meta":{"x":"CANARY"}}}}}]}`,
		"remote state":          `{"version":4,"serial":1,"resources":[{"mode":"data","type":"terraform_remote_state","name":"b","instances":[{"attributes":{"outputs":{"x":"CANARY"},"config":{"x":"CANARY"}}}]}]}`,
		"keys of a hidden map":  planOf(`"after":{"m":{"CANARY":1}},"after_sensitive":{"m":true},"replace_paths":[["m","CANARY"]]`),
		"log lines":             "export X=CANARY\n" + planOf(`"after":{}`) + "\n::debug::CANARY",
	} {
		t.Run(name, func(t *testing.T) { assert.NotContains(t, stored(t, read(t, content)), "CANARY") })
	}
}

// These secrets are too short to be found as copies, so only the rule under test can hide them.
func TestShortSecretsWithoutAMaskOfTheirOwn(t *testing.T) {
	for name, c := range map[string]struct{ plan, want string }{
		"output of terraform_data": {
			`{"resource_changes":[{"address":"terraform_data.b","change":{"after":{"input":"a","output":"a"},"after_sensitive":{"input":true}}}]}`,
			`{"input":"(hidden#1)","output":"(hidden#1)"}`,
		},
		"attribute in the catalog": {
			`{"resource_changes":[{"address":"random_password.b","change":{"after":{"result":"a","length":1}}}]}`,
			`{"length":1,"result":"(hidden#1)"}`,
		},
		"sensitive variable in 0.14": {
			`{"configuration":{"root_module":{"variables":{"v":{"sensitive":true}},"resources":[{"address":"a.b","expressions":{"x":{"references":["var.v"]}}}]}},` +
				planOf(`"after":{"x":"a","y":"a"}`)[1:],
			`{"x":"(hidden#1)","y":"a"}`,
		},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, c.want, read(t, c.plan).Instances[0].After.Fingerprint()) })
	}
}

func TestAnOutputOfAWholeResourceLeavesItsIdAlone(t *testing.T) {
	const values = `{"id":"db-12345678","x":"CANARY-1"}`
	s := read(t, `{"output_changes":{"o":{"after":`+values+`,"after_sensitive":true}},`+
		planOf(`"after":` + values + `,"after_sensitive":{"x":true}`)[1:])
	assert.Equal(t, `{"id":"db-12345678","x":"(hidden#1)"}`, s.Instances[0].After.Fingerprint())
	assert.Equal(t, `"(hidden#2)"`, s.Outputs[0].After.Fingerprint())
}

func TestRealProgramsLeakNothing(t *testing.T) {
	for _, program := range []string{"terraform", "tofu"} {
		t.Run(program, func(t *testing.T) {
			w := testkit.NewWorkspace(t, program)
			w.Write("main.tf", `
variable "v" { sensitive = true }
resource "terraform_data" "a" { input = { list = ["x", var.v] } }
resource "terraform_data" "copy" {
  input = {
    (terraform_data.a.output.list[1]) = jsonencode(terraform_data.a.output)
    yaml = yamlencode(terraform_data.a.output)
    url  = "https://example.com/${urlencode(terraform_data.a.output.list[1])}"
  }
}
output "copy" { value = terraform_data.copy.output }
`)
			w.Write("terraform.tfvars", `v = "CANARY <\"old\"> é"`)
			files := map[string][]byte{"state": w.Apply(), "raw state": w.Run("state", "pull")}
			files["plan"], files["destroy plan"] = w.Plan("-var=v=CANARY-new"), w.Plan("-destroy")
			for name, content := range files {
				require.Contains(t, string(content), "CANARY", name)
				assert.NotContains(t, stored(t, read(t, string(content))), "CANARY", name)
			}
		})
	}
}
