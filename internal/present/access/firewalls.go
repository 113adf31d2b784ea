package access

import (
	"cmp"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/value"
)

// traffic is a firewall rule in no provider's own terms.
type traffic struct {
	subject, name, direction, protocol string
	denies                             bool
	ports, peers                       []string
	condition                          string
}

var protocols = map[string]string{"-1": "all", "*": "all", "": "all", "6": "tcp", "17": "udp", "1": "icmp"}

// peersAt is the position of the peers among a firewall rule's parts. The direction, the protocol and the ports come first.
const peersAt = 3

func (t traffic) rule() rule {
	direction, peerWord := "ingress", "from"
	if lower := strings.ToLower(t.direction); lower == "egress" || lower == "outbound" {
		direction, peerWord = "egress", "to"
	}
	protocol := strings.ToLower(t.protocol)
	protocol = cmp.Or(protocols[protocol], protocol)
	texts := func(all []string) *value.Value { return value.NewList(group.Map(all, value.NewString)...) }
	return rule{
		family: firewall, subject: t.subject, name: t.name, denies: t.denies, condition: t.condition,
		parts: []part{
			{values: []string{direction}}, {sort: pattern, values: []string{strings.Replace(protocol, "all", "*", 1)}},
			newPart("", ports, texts(t.ports)).or("*"), newPart(peerWord, peers, texts(t.peers)),
		},
	}
}

// text returns the first of some attributes that is set.
func text(v *value.Value, names ...string) string { return cmp.Or(append(textsAt(v, names...), "")...) }

func textsAt(v *value.Value, names ...string) []string {
	var all []string
	for _, name := range names {
		all = append(all, textsIn(v.Lookup(name))...)
	}
	return all
}

// awsTraffic reads a rule of a security group or a network ACL, inline or by itself.
func awsTraffic(subject, direction string, v *value.Value) rule {
	t := traffic{subject: subject, direction: direction, protocol: text(v, "protocol", "ip_protocol")}
	t.denies = text(v, "action", "rule_action") == "deny"
	t.peers = textsAt(v, "cidr_blocks", "ipv6_cidr_blocks", "cidr_block", "ipv6_cidr_block", "cidr_ipv4", "cidr_ipv6",
		"prefix_list_ids", "prefix_list_id", "security_groups", "referenced_security_group_id")
	if v.Get("self") == value.True {
		t.peers = append(t.peers, "itself")
	}
	// Beside another peer, the source group is only left to the provider.
	if source := text(v, "source_security_group_id"); len(t.peers) == 0 && source != "" {
		t.peers = []string{source}
	}
	switch from, to := text(v, "from_port"), text(v, "to_port"); {
	case cmp.Or(protocols[t.protocol], t.protocol) == "all" || from == "-1" || from == "":
	case from == to:
		t.ports = []string{from}
	default:
		t.ports = []string{from + "-" + to}
	}
	return t.rule()
}

func awsInline(subject string, v *value.Value) []rule {
	var all []rule
	for _, direction := range []string{"ingress", "egress"} {
		for _, item := range v.Get(direction).Items() {
			all = append(all, awsTraffic(subject, direction, item))
		}
	}
	return all
}

func azureTraffic(subject string, v *value.Value) rule {
	t := traffic{subject: subject, name: text(v, "name"), direction: text(v, "direction"), protocol: text(v, "protocol")}
	t.denies = text(v, "access") == "Deny"
	far, near := "source", "destination"
	if t.direction == "Outbound" {
		far, near = near, far
	}
	addresses := func(end string) []string {
		return textsAt(v, end+"_address_prefix", end+"_address_prefixes", end+"_application_security_group_ids")
	}
	t.ports, t.peers = textsAt(v, "destination_port_range", "destination_port_ranges"), addresses(far)
	t.condition = limits(limit(near, addresses(near)), limit("source port", textsAt(v, "source_port_range", "source_port_ranges")))
	return t.rule()
}

// limit spells a further limit of a rule, or "" if it limits nothing.
func limit(what string, values []string) string {
	if joined := strings.Join(values, ", "); joined != "" && joined != "*" {
		return what + " " + joined
	}
	return ""
}

func limits(all ...string) string {
	return strings.Join(group.Where(all, func(text string) bool { return text != "" }), "; ")
}

func googleFirewall(subject string, v *value.Value) []rule {
	if v.Get("disabled") == value.True {
		return nil
	}
	base := traffic{subject: subject, direction: v.Get("direction").Text()}
	base.peers = textsAt(v, "source_ranges", "source_tags", "source_service_accounts")
	if base.direction == "EGRESS" {
		base.peers = textsAt(v, "destination_ranges")
	}
	if len(base.peers) == 0 {
		base.peers = []string{"0.0.0.0/0"}
	}
	base.condition = limit("target", textsAt(v, "target_tags", "target_service_accounts"))
	var all []rule
	for _, effect := range []string{"allow", "deny"} {
		for _, item := range v.Get(effect).Items() {
			t := base
			t.denies, t.protocol, t.ports = effect == "deny", text(item, "protocol"), textsAt(item, "ports")
			all = append(all, t.rule())
		}
	}
	return all
}

// allowList reads the addresses from which a service may be reached.
func allowList(own string, lists ...*value.Value) []rule {
	addresses := group.Where(textsIn(value.NewList(lists...)), func(address string) bool { return address != unknown })
	if len(addresses) == 0 {
		return nil
	}
	r := traffic{subject: own, peers: addresses}.rule()
	clear(r.parts[:peersAt])
	r.isList = true
	return []rule{r}
}

// firewallRules reads the firewall rules in an object's values. own names the object itself.
func firewallRules(typ, own string, v *value.Value) []rule {
	switch typ {
	case "aws_security_group", "aws_default_security_group", "aws_network_acl", "aws_default_network_acl":
		return awsInline(own, v)
	case "aws_security_group_rule":
		return []rule{awsTraffic(text(v, "security_group_id"), text(v, "type"), v)}
	case "aws_vpc_security_group_ingress_rule":
		return []rule{awsTraffic(text(v, "security_group_id"), "ingress", v)}
	case "aws_vpc_security_group_egress_rule":
		return []rule{awsTraffic(text(v, "security_group_id"), "egress", v)}
	case "aws_network_acl_rule":
		direction := "ingress"
		if v.Get("egress") == value.True {
			direction = "egress"
		}
		return []rule{awsTraffic(text(v, "network_acl_id"), direction, v)}
	case "azurerm_network_security_group":
		name := cmp.Or(text(v, "name"), own)
		return group.Map(v.Get("security_rule").Items(), func(item *value.Value) rule { return azureTraffic(name, item) })
	case "azurerm_network_security_rule":
		return []rule{azureTraffic(text(v, "network_security_group_name"), v)}
	case "google_compute_firewall":
		network := text(v, "network")
		return googleFirewall(network[strings.LastIndexByte(network, '/')+1:], v)
	case "aws_eks_cluster":
		if v.Lookup("vpc_config.endpoint_public_access") == value.False {
			return nil
		}
		return allowList(own, v.Lookup("vpc_config.public_access_cidrs"))
	case "azurerm_storage_account", "azurerm_key_vault":
		return allowList(own, v.Lookup("network_rules.ip_rules"), v.Lookup("network_acls.ip_rules"))
	case "google_container_cluster":
		blocks := v.Lookup("master_authorized_networks_config.cidr_blocks").Items()
		return allowList(own, group.Map(blocks, func(block *value.Value) *value.Value { return block.Get("cidr_block") })...)
	case "google_sql_database_instance":
		return group.Map(v.Lookup("settings.ip_configuration.authorized_networks").Items(), func(item *value.Value) rule {
			return traffic{subject: own, peers: textsAt(item, "value")}.rule()
		})
	}
	if strings.HasPrefix(typ, "azurerm_") && strings.HasSuffix(typ, "_firewall_rule") {
		return azureAddressRange(v)
	}
	return nil
}

// azureAddressRange reads the firewall rule of a database, a cache or the like.
func azureAddressRange(v *value.Value) []rule {
	first := text(v, "start_ip_address", "start_ip")
	if first == "" {
		return nil
	}
	peer := first + "-" + text(v, "end_ip_address", "end_ip")
	if peer == "0.0.0.0-0.0.0.0" {
		peer = "all of Azure"
	}
	server := text(v, "server_id", "server_name", "redis_cache_name", "synapse_workspace_id")
	return []rule{traffic{subject: server, peers: []string{peer}}.rule()}
}
