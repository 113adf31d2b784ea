package ingest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

func TestTheKindIsToldFromTheContent(t *testing.T) {
	for name, c := range map[string]struct {
		content string
		kind    snapshot.Kind
	}{
		"plan of 0.12":      {`{"format_version":"0.1","terraform_version":"0.12.0","planned_values":{"root_module":{}}}`, snapshot.Plan},
		"later minor":       {`{"format_version":"1.99","resource_changes":[],"novelty":{}}`, snapshot.Plan},
		"changes alone":     {`{"resource_changes":[null]}`, snapshot.Plan},
		"null sections":     {`{"format_version":"1.2","resource_changes":null,"prior_state":null,"configuration":null}`, snapshot.Plan},
		"refresh only":      {`{"format_version":"1.2","resource_drift":[]}`, snapshot.Plan},
		"shown state":       {`{"format_version":"1.0","values":{}}`, snapshot.State},
		"empty shown state": {`{"format_version":"1.0"}`, snapshot.State},
		"empty raw state":   {`{"version":4,"serial":0,"lineage":"x"}`, snapshot.State},
		"version as 4.0":    {`{"version":4.0,"serial":0}`, snapshot.State},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, c.kind, read(t, c.content).Kind) })
	}
}

func TestEveryRecordedAction(t *testing.T) {
	s := read(t, recorded(t, "every-action/change.plan.json"))
	for name, c := range map[string]struct {
		action snapshot.Action
		reason string
	}{
		"kept": {snapshot.NoOp, ""}, "updated": {snapshot.Update, ""}, "created": {snapshot.Create, ""},
		"replaced": {snapshot.Replace, "replace_because_cannot_update"},
		"swapped":  {snapshot.ReplaceCreateFirst, "replace_because_cannot_update"},
		"follower": {snapshot.Replace, "replace_by_triggers"}, "forgotten": {snapshot.Forget, "delete_because_no_resource_config"},
		"new_name": {snapshot.NoOp, ""}, "imported": {snapshot.NoOp, ""},
	} {
		t.Run(name, func(t *testing.T) {
			in := s.Instance("terraform_data." + name)
			require.NotNil(t, in)
			assert.Equal(t, c.action, in.Action)
			assert.Equal(t, c.reason, in.Reason)
		})
	}
	assert.Equal(t, "terraform_data.old_name", s.Instance("terraform_data.new_name").Previous.String())
	assert.Equal(t, "existing-object", s.Instance("terraform_data.imported").ImportID)
	assert.Equal(t, []value.Path{{value.Member("triggers_replace")}}, s.Instance("terraform_data.replaced").ReplacePaths)
	assert.Equal(t, "9007199254740995", s.Instance("terraform_data.updated").After.Lookup("input.size").Text())

	var keys []string
	for _, in := range s.Resource("terraform_data.odd_keys_renamed").Instances {
		keys = append(keys, in.Addr.Key.Text())
	}
	assert.ElementsMatch(t, []string{
		"0", "a.b[1]", `say "hi"`, `back\slash`, "it's $HOME", "${x} %{y}", "日本語", "<script>alert(1)</script>", "=1+1", "a|b`c",
	}, keys)
}

func TestAddresses(t *testing.T) {
	for name, c := range map[string]struct{ entry, want string }{
		"index":                   {`"address":"a.b[0]","type":"a","name":"b","index":0`, `a.b[0]`},
		"digits as a key":         {`"address":"a.b[\"0\"]","type":"a","name":"b","index":"0"`, `a.b["0"]`},
		"index as 3.0":            {`"type":"a","name":"b","index":3.0`, `a.b[3]`},
		"index put in quotes":     {`"address":"a.b[3]","type":"a","name":"b","index":"3"`, `a.b[3]`},
		"address alone":           {`"address":"module.m[1].data.a.b[\"k\"]"`, `module.m[1].data.a.b["k"]`},
		"parts alone":             {`"module_address":"module.m","mode":"ephemeral","type":"a","name":"b"`, `module.m.ephemeral.a.b`},
		"key quoted before 1.3":   {`"address":"a.b[\"$${x}\"]","type":"a","name":"b","index":"$${x}"`, `a.b["$$${x}"]`},
		"deposed":                 {`"address":"a.b","deposed":"00000001"`, `a.b (deposed 00000001)`},
		"module_address left out": {`"address":"module.m.a.b","type":"a","name":"b"`, `module.m.a.b`},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, []string{c.want}, ids(read(t, `{"resource_changes":[{`+c.entry+`}]}`).Instances))
		})
	}
}

func TestThePriorStateJoinsTheChangesInEitherOrder(t *testing.T) {
	const changes = `"resource_changes":[{"address":"a.b","change":{"actions":["delete"],"before":{"n":1}}},` +
		`{"address":"a.b","deposed":"d1","change":{"actions":["delete"],"before":{"n":2}}}]`
	// The child module is spelled as Terraform 0.12 does.
	const prior = `"prior_state":{"values":{"root_module":{"resources":[{"address":"a.b","tainted":true,"depends_on":["a.c"],"values":{"n":1}},{"address":"a.b","deposed_key":"d1"}],` +
		`"child_modules":[{"resources":[{"address":"a.b","type":"a","name":"b","values":{"n":9007199254740993}}],"address":"module.m"}]}}}`
	for name, content := range map[string]string{"changes first": changes + "," + prior, "state first": prior + "," + changes} {
		t.Run(name, func(t *testing.T) {
			s := read(t, "{"+content+"}")
			require.Equal(t, []string{"a.b", "a.b (deposed d1)", "module.m.a.b"}, ids(s.Instances))
			assert.Equal(t, []bool{true, false}, []bool{s.Instances[0].Tainted, s.Instances[1].Tainted})
			assert.Equal(t, []string{"a.c"}, s.Instances[0].DependsOn)
			assert.Equal(t, `{"n":9007199254740993}`, s.Instances[2].After.Fingerprint())
			assert.Equal(t, snapshot.Summary{Instances: 2, Counts: snapshot.Counts{Destroy: 2}}, s.Summary())
		})
	}
}

func TestDriftAndDeferredChangesAreNotPlannedWork(t *testing.T) {
	s := read(t, `{"format_version":"1.2","resource_drift":[{"address":"a.b","previous_address":"a.old","change":{"actions":["delete"]}}],
		"deferred_changes":[{"reason":"instance_count_unknown","resource_change":{"address":"module.m[*].a.c[*]","module_address":"module.m[*]","index_unknown":true,"change":{"actions":["create"]}}}]}`)
	assert.Equal(t, []string{"a.b"}, ids(s.Drift))
	require.Equal(t, []string{"module.m.a.c"}, ids(s.Deferred))
	assert.Equal(t, "instance_count_unknown", s.Deferred[0].Reason)
	assert.Equal(t, snapshot.Summary{Move: 1}, s.Summary())
}

func TestOldOutputsComeFromTheirChanges(t *testing.T) {
	s := read(t, `{"format_version":"1.2","prior_state":{"values":{"outputs":{"o":{"value":"new"}}}},
		"output_changes":{"o":{"actions":["update"],"before":"old","after":"new"},"p":{"actions":["create"],"after_unknown":true}}}`)
	require.Len(t, s.Outputs, 2)
	assert.Equal(t, []string{"old", "new"}, []string{s.Outputs[0].Before.Text(), s.Outputs[0].After.Text()})
	assert.True(t, s.Outputs[1].After.IsUnknown())
}

func TestEverySpellingOfChecks(t *testing.T) {
	for name, section := range map[string]string{
		"plan":      `"checks":[{"address":{"to_display":"a.b"},"status":"fail","instances":[{"address":{"to_display":"a.b[0]"},"status":"fail","problems":[{"message":"No."}]}]}]`,
		"raw state": `"check_results":[{"config_addr":"a.b","objects":[{"object_addr":"a.b[0]","status":"fail","failure_messages":["No."]}]}]`,
		"1.2":       `"condition_results":[{"address":"a.b[0]","result":false,"error_message":"No."}]`,
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, []snapshot.Check{{Address: "a.b[0]", Status: "fail", Problems: []string{"No."}}},
				read(t, `{"planned_values":{},`+section+`}`).Checks)
		})
	}
}

func TestConfigurationKeepsReferencesInEveryKindOfBlock(t *testing.T) {
	s := read(t, `{"format_version":"1.2","configuration":{"root_module":{"resources":[{"address":"a.b","count_expression":{"references":["var.n"]},"depends_on":["a.c"],"expressions":{
		"literal":{"constant_value":{"references":["no"]}}, "function":{},
		"disk":[{"id":{"references":["a.d"]}},{"id":{"references":["a.e"]}}],
		"timeouts":{"create":{"references":["var.t"]}},
		"single":{"references":{"references":["var.r"]}}}}]}}}`)
	block := s.Config.Resources["a.b"]
	arguments := map[string][]string{}
	for name, e := range block.Arguments {
		arguments[name] = e.Listed
	}
	assert.Equal(t, map[string][]string{
		"literal": nil, "function": nil, "disk.id": {"a.d", "a.e"}, "timeouts.create": {"var.t"}, "single.references": {"var.r"},
	}, arguments)
	assert.Equal(t, []string{"var.n"}, block.Count.Listed)
	assert.True(t, block.DependsOn.Mentions("a.c"))
}

func TestTheToolIsRecognized(t *testing.T) {
	for file, tool := range map[string]string{"other-inputs/opentofu.plan.json": "OpenTofu", "other-inputs/errored.plan.json": "Terraform"} {
		t.Run(tool, func(t *testing.T) { assert.Equal(t, tool, read(t, recorded(t, file)).Tool()) })
	}
}
