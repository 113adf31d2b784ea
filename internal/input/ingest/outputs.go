package ingest

import (
	"cmp"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// markOutputs notes which root outputs a section calls sensitive.
func (r *reader) markOutputs(outputs *value.Value) {
	for name, output := range outputs.Members() {
		if isTrue(output.Get("sensitive")) {
			r.marks.Outputs[name] = true
		}
	}
	r.takeSensitiveOutputs(outputs)
}

func (r *reader) takeSensitiveOutputs(outputs *value.Value) {
	for _, output := range outputs.Members() {
		if isTrue(output.Get("sensitive")) {
			r.marks.Secrets = append(r.marks.Secrets, output.Get("value"))
		}
	}
}

// readOutputs takes a plan's outputs from output_changes, since its prior state can hold the new values.
func (r *reader) readOutputs() {
	if r.snap.Kind == snapshot.State {
		for name, output := range r.outputs.Members() {
			v := output.Get("value")
			r.snap.Outputs = append(r.snap.Outputs,
				&snapshot.Output{Name: name, Actions: tfjson.Actions{tfjson.ActionNoop}, Before: v, After: v})
		}
		return
	}
	for name, change := range r.small["output_changes"].Members() {
		if change.Has("change") {
			change = change.Get("change")
		}
		after := r.parser.WithUnknown(change.Get("after"), change.Get("after_unknown"))
		output := &snapshot.Output{Name: name, Before: change.Get("before"), After: after}
		for _, action := range change.Get("actions").Strings() {
			output.Actions = append(output.Actions, tfjson.Action(action))
		}
		if change.Get("before_sensitive").Marks() || change.Get("after_sensitive").Marks() {
			r.marks.Outputs[name] = true
		}
		r.snap.Outputs = append(r.snap.Outputs, output)
	}
}

// readChecks reads the three spellings of check results, one entry an instance.
func (r *reader) readChecks() {
	add := func(address, status string, problems ...string) {
		r.snap.Checks = append(r.snap.Checks, snapshot.Check{Address: address, Status: tfjson.CheckStatus(status), Problems: problems})
	}
	for _, check := range r.small["checks"].Items() {
		instances := check.Get("instances").Items()
		if len(instances) == 0 {
			instances = []*value.Value{check}
		}
		for _, in := range instances {
			var problems []string
			for _, p := range in.Get("problems").Items() {
				problems = append(problems, p.Get("message").Text())
			}
			add(in.Lookup("address.to_display").Text(), in.Get("status").Text(), problems...)
		}
	}
	for _, check := range r.small["check_results"].Items() {
		for _, object := range check.Get("objects").Items() {
			address := cmp.Or(object.Get("object_addr").Text(), check.Get("config_addr").Text())
			add(address, object.Get("status").Text(), object.Get("failure_messages").Strings()...)
		}
	}
	for _, c := range r.small["condition_results"].Items() {
		switch address := c.Get("address").Text(); {
		case c.Get("unknown") == value.True:
			add(address, string(tfjson.CheckStatusUnknown))
		case c.Get("result") == value.True:
			add(address, string(tfjson.CheckStatusPass))
		default:
			add(address, string(tfjson.CheckStatusFail), c.Get("error_message").Text())
		}
	}
}
