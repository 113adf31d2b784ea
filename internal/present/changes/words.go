package changes

import (
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// Verb says what happens to an instance.
func Verb(in *snapshot.Instance) string {
	var parts []string
	if in.Importing {
		parts = append(parts, "import")
	}
	if in.Previous != nil {
		parts = append(parts, "move")
	}
	switch in.Action {
	case snapshot.ReplaceCreateFirst:
		parts = append(parts, "replace, creating first")
	case snapshot.ForgetAndCreate:
		parts = append(parts, "forget and create anew")
	case snapshot.Open:
		parts = append(parts, "open")
	case snapshot.Unrecognized:
		parts = append(parts, "unknown action")
	case snapshot.NoOp:
		if len(parts) == 0 {
			return "no change"
		}
	default:
		parts = append(parts, in.Action.String())
	}
	return strings.Join(parts, " and ")
}

var reasons = map[string]string{
	"replace_because_tainted":                    "It is tainted.",
	"replace_by_request":                         "Replacement was asked for with `-replace`.",
	"replace_by_triggers":                        "Something in its `replace_triggered_by` changes.",
	"replace_because_cannot_update":              "The provider cannot make this change in place.",
	"delete_because_no_resource_config":          "Its resource is no longer in the configuration.",
	"delete_because_wrong_repetition":            "Its resource has changed between `count`, `for_each` and neither.",
	"delete_because_count_index":                 "Its index is out of range for `count`.",
	"delete_because_each_key":                    "Its key is no longer in `for_each`.",
	"delete_because_no_module":                   "Its module instance is no longer in the configuration.",
	"delete_because_no_move_target":              "It was moved to an address that is not in the configuration.",
	"delete_because_enabled_false":               "Its `enabled` is false.",
	"forgot_because_lifecycle_destroy_in_state":  "The state records `destroy = false` for it.",
	"forgot_because_lifecycle_destroy_in_config": "Its `lifecycle` has `destroy = false`.",
	"read_because_config_unknown":                "Its arguments are known only during the apply.",
	"read_because_dependency_pending":            "It depends on something that this plan changes.",
	"read_because_check_nested":                  "It is in a `check` block, and is read again during the apply.",
	"instance_count_unknown":                     "Its `count` or `for_each` is not known yet.",
	"resource_config_unknown":                    "Its arguments are not known yet.",
	"provider_config_unknown":                    "Its provider's settings are not known yet.",
	"deferred_prereq":                            "Something it depends on is deferred.",
	"absent_prereq":                              "Something it depends on does not exist yet.",
	"unknown":                                    "The plan gives no reason.",
}

// Why gives Terraform's reason in words, and whatever else is special about the change.
func Why(in *snapshot.Instance) words.Text {
	var text words.Text
	if in.Action == snapshot.Unrecognized {
		text = text.Then("The plan says {}, which this release of Keyshift does not know.", words.Code("["+snapshot.Spell(in.Actions)+"]"))
	}
	if in.Deposed != "" {
		text = text.Then("It is a deposed object, left over from a replacement that failed.")
	}
	reason, known := reasons[in.Reason]
	switch {
	case len(in.ReplacePaths) > 0 && (in.Reason == "" || in.Reason == "replace_because_cannot_update"):
		text = text.Then("{} cannot change in place.",
			words.Each(words.Code, group.Unique(group.Map(in.ReplacePaths, value.Path.String)), 3))
	case known:
		text = text.Then("{}", words.Backticked(reason))
	case in.Reason != "":
		text = text.Then("The plan's reason is {}.", words.Code(in.Reason))
	}
	if in.Tainted && in.Reason != "replace_because_tainted" {
		text = text.Then("It is tainted.")
	}
	if in.Action.Forgets() {
		text = text.Then("The object leaves the state, and is not destroyed.")
	}
	return text
}

// Keys spells the keys of some instances briefly: "[0…4], [7]".
func Keys(instances []*snapshot.Instance, limit int) string {
	var runs []string
	i := 0
	for ; i < len(instances) && len(runs) < limit; i++ {
		from := instances[i].Addr.Key
		end := i
		for from.IsIndex() && end+1 < len(instances) && instances[end+1].Addr.Key == addr.Index(from.Int()+end+1-i) {
			end++
		}
		if end-i < 2 {
			runs = append(runs, from.Typed())
			continue
		}
		runs, i = append(runs, "["+from.Text()+"…"+instances[end].Addr.Key.Text()+"]"), end
	}
	if i < len(instances) {
		runs = append(runs, "…")
	}
	return strings.Join(runs, " ")
}
