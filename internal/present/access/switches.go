package access

import (
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// publicSwitch is an attribute that opens an object to the internet. open and closed list its values, separated by spaces.
type publicSwitch struct{ typePrefix, pattern, open, closed string }

var switches = []publicSwitch{
	{"aws_", "publicly_accessible", "true", "false"},
	{"aws_", "associate_public_ip_address", "true", "false"},
	{"aws_", "map_public_ip_on_launch", "true", "false"},
	{"aws_", "block_public_acls", "false", "true"},
	{"aws_", "block_public_policy", "false", "true"},
	{"aws_", "ignore_public_acls", "false", "true"},
	{"aws_", "restrict_public_buckets", "false", "true"},
	{"aws_s3_", "acl", "public-read public-read-write authenticated-read", "private"},
	{"aws_lb", "internal", "false", "true"},
	{"aws_alb", "internal", "false", "true"},
	{"aws_elb", "internal", "false", "true"},
	{"aws_eks_cluster", "vpc_config.endpoint_public_access", "true", "false"},
	{"aws_lambda_function_url", "authorization_type", "NONE", "AWS_IAM"},
	{"azurerm_", "public_network_access_enabled", "true", "false"},
	{"azurerm_", "allow_nested_items_to_be_public", "true", "false"},
	{"azurerm_", "allow_blob_public_access", "true", "false"},
	{"azurerm_", "container_access_type", "blob container", "private"},
	{"azurerm_", "network_rules.default_action", "Allow", "Deny"},
	{"azurerm_", "network_acls.default_action", "Allow", "Deny"},
	{"azurerm_storage_account_network_rules", "default_action", "Allow", "Deny"},
	{"google_storage_bucket", "public_access_prevention", "inherited", "enforced"},
	{"google_sql_database_instance", "settings.ip_configuration.ipv4_enabled", "true", "false"},
	{"google_container_cluster", "private_cluster_config.enable_private_endpoint", "false", "true"},
	{
		"google_cloud_run_v2_service", "ingress",
		"INGRESS_TRAFFIC_ALL", "INGRESS_TRAFFIC_INTERNAL_ONLY INGRESS_TRAFFIC_INTERNAL_LOAD_BALANCER",
	},
}

// addSwitches tells the switches that an instance flips, and those that the author opens on a new one.
func (c *Change) addSwitches() {
	in := c.Instance
	for _, s := range switches {
		if !strings.HasPrefix(in.Addr.Type, s.typePrefix) {
			continue
		}
		before, after := in.Before.Lookup(s.pattern).Text(), in.After.Lookup(s.pattern).Text()
		if before == "" && after == "" {
			continue
		}
		isOpen := func(text string) bool { return isAmong(text, s.open) }
		isClosed := func(text string) bool { return isAmong(text, s.closed) }
		flips := func() words.Text {
			return words.Say("{} {} → {}", words.Code(s.pattern), words.Code(before), words.Code(after))
		}
		switch {
		case isClosed(before) && isOpen(after):
			c.add(Wider, flips(), s.pattern)
		case isOpen(before) && isClosed(after):
			c.add(Narrower, flips(), s.pattern)
		case !in.Exists(snapshot.Before) && isOpen(after) && in.OriginOf(in.After.PathTo(s.pattern)) == snapshot.Written:
			c.add(Added, words.Say("{} is {}", words.Code(s.pattern), words.Code(after)), s.pattern)
		case in.Action == snapshot.Delete && isClosed(before) && strings.HasSuffix(in.Addr.Type, "_public_access_block"):
			c.add(Changed, words.Say("{} is no longer set", words.Code(s.pattern)), s.pattern)
		}
	}
}

// isAmong reports whether a text is one of some words that spaces separate.
func isAmong(text, list string) bool {
	for word := range strings.SplitSeq(list, " ") {
		if word == text {
			return true
		}
	}
	return false
}

// policyAttributes hold a whole policy.
var policyAttributes = append(slices.Clip(documents), "policy_data")

// addUntold tells of a policy that changes to something that the plan does not show.
func (c *Change) addUntold() (isUntold bool) {
	in := c.Instance
	for _, name := range policyAttributes {
		before, after := in.Before.Get(name), in.After.Get(name)
		if !after.IsUnknown() && !after.IsHidden() {
			continue
		}
		policy := value.ParseEmbedded(before.Text())
		wasRead := policy.Has("Statement") || policy.Has("bindings")
		switch {
		case wasRead && after.IsUnknown() && in.Authored(value.Path{value.Member(name)}):
			c.add(Untold, words.Say("{} is known only after apply, and may turn out the same", words.Code(name)), name)
		case (wasRead || before.IsHidden()) && after.IsHidden() && !value.Equal(before, after):
			c.add(Untold, words.Say("{} changes, and is hidden", words.Code(name)), name)
		case !wasRead || !after.IsUnknown():
			continue
		}
		isUntold = true
	}
	return isUntold
}
