package catalog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/model/value"
)

// Effect is what changing an attribute does to an object.
type Effect uint8

// The effects. Schemas do not record them.
const (
	EffectNotListed Effect = iota
	Updates
	Replaces
)

// Effects lists attributes by what changing them does. One in a nested block follows the block's name and a dot.
type Effects struct{ Updates, Replaces string }

// AllEffects covers the common hosts, disks, attachments, networks and databases. An attribute whose effect
// turns on its value or on another attribute is left out, such as a node's user_data or a Google disk's size.
//
// A test holds every AWS entry against the real provider. The others follow the providers' documentation and code.
var AllEffects = map[string]Effects{
	"terraform_data": {"input", "triggers_replace"},
	"null_resource":  {"", "triggers"},

	"aws_instance": {
		"tags volume_tags instance_type vpc_security_group_ids iam_instance_profile monitoring source_dest_check disable_api_termination " +
			"root_block_device.volume_size root_block_device.volume_type root_block_device.tags",
		"ami availability_zone subnet_id private_ip key_name associate_public_ip_address ebs_optimized root_block_device.encrypted",
	},
	"aws_ebs_volume": {
		"tags size type iops throughput",
		"availability_zone encrypted kms_key_id snapshot_id multi_attach_enabled",
	},
	"aws_volume_attachment":            {"force_detach skip_destroy", "device_name instance_id volume_id"},
	"aws_network_interface":            {"tags description security_groups source_dest_check", "subnet_id"},
	"aws_network_interface_attachment": {"", "device_index instance_id network_interface_id"},
	"aws_eip":                          {"tags instance network_interface", ""},
	"aws_eip_association":              {"", "allocation_id instance_id network_interface_id"},
	"aws_efs_file_system":              {"tags", "creation_token encrypted"},
	"aws_efs_mount_target":             {"security_groups", "file_system_id subnet_id ip_address"},

	"aws_vpc":                     {"tags enable_dns_hostnames", "cidr_block"},
	"aws_subnet":                  {"tags map_public_ip_on_launch", "availability_zone availability_zone_id cidr_block vpc_id"},
	"aws_internet_gateway":        {"tags vpc_id", ""},
	"aws_nat_gateway":             {"tags", "allocation_id subnet_id"},
	"aws_route_table":             {"tags", "vpc_id"},
	"aws_route_table_association": {"route_table_id", "subnet_id"},
	"aws_route": {
		"gateway_id nat_gateway_id vpc_peering_connection_id transit_gateway_id",
		"route_table_id destination_cidr_block",
	},
	"aws_security_group": {"tags ingress egress", "name description vpc_id"},
	"aws_security_group_rule": {
		"description",
		"type from_port to_port protocol cidr_blocks security_group_id source_security_group_id",
	},
	"aws_vpc_security_group_ingress_rule": {"tags description from_port to_port ip_protocol", "security_group_id"},
	"aws_vpc_security_group_egress_rule":  {"tags description from_port to_port ip_protocol", "security_group_id"},
	"aws_lb_target_group":                 {"tags", "name port protocol vpc_id"},
	"aws_lb_target_group_attachment":      {"", "target_group_arn target_id port"},
	"aws_lb_listener_certificate":         {"", "listener_arn certificate_arn"},

	"aws_db_instance": {
		"tags identifier instance_class allocated_storage engine_version multi_az backup_retention_period vpc_security_group_ids",
		"availability_zone db_name engine username storage_encrypted kms_key_id",
	},
	"aws_db_subnet_group":      {"tags subnet_ids", "name"},
	"aws_rds_cluster":          {"tags engine_version backup_retention_period", "cluster_identifier database_name engine master_username"},
	"aws_rds_cluster_instance": {"tags instance_class promotion_tier", "identifier cluster_identifier availability_zone"},
	"aws_dynamodb_table":       {"tags", "name hash_key"},
	"aws_elasticache_cluster":  {"tags", "cluster_id subnet_group_name"},

	"aws_iam_user":                   {"tags name", ""},
	"aws_iam_role":                   {"tags assume_role_policy", "name"},
	"aws_iam_policy":                 {"tags policy", "name"},
	"aws_iam_role_policy_attachment": {"", "role policy_arn"},
	"aws_cloudwatch_log_group":       {"tags retention_in_days", "name"},
	"aws_ecr_repository":             {"tags", "name"},
	"aws_sns_topic":                  {"tags", "name"},
	"aws_sqs_queue":                  {"tags", "name"},

	"azurerm_linux_virtual_machine": {
		"tags size network_interface_ids",
		"name zone location resource_group_name admin_username computer_name",
	},
	"azurerm_windows_virtual_machine": {
		"tags size network_interface_ids",
		"name zone location resource_group_name admin_username computer_name",
	},
	"azurerm_managed_disk":                         {"tags", "name zone location resource_group_name create_option"},
	"azurerm_virtual_machine_data_disk_attachment": {"caching", "lun managed_disk_id virtual_machine_id"},
	"azurerm_network_interface":                    {"tags", "name location resource_group_name"},
	"azurerm_public_ip":                            {"tags", "name zones location resource_group_name"},
	"azurerm_virtual_network":                      {"tags address_space", "name location resource_group_name"},
	"azurerm_subnet":                               {"address_prefixes", "name virtual_network_name resource_group_name"},
	"azurerm_resource_group":                       {"tags", "name location"},
	"azurerm_mssql_database":                       {"tags", "name server_id"},
	"azurerm_postgresql_flexible_server":           {"tags", "name location resource_group_name"},

	"google_compute_instance":               {"labels tags metadata machine_type", "name zone hostname"},
	"google_compute_instance_from_template": {"labels", "name zone source_instance_template"},
	"google_compute_disk":                   {"labels", "name zone type image snapshot"},
	"google_compute_attached_disk":          {"", "device_name disk instance zone"},
	"google_compute_address":                {"labels", "name region address"},
	"google_compute_network":                {"", "name"},
	"google_compute_subnetwork":             {"", "name network region"},
	"google_sql_database_instance":          {"", "name region"},
}

// EffectOf tells what changing an attribute does, for the types that are listed.
func EffectOf(typ string, path value.Path) Effect {
	listed, pattern := AllEffects[typ], cmp.Or(CopyOf(typ, path[0].Name), path.Pattern())
	covers := func(attribute string) bool { return strings.HasPrefix(pattern+".", attribute+".") }
	switch {
	case slices.ContainsFunc(strings.Fields(listed.Replaces), covers):
		return Replaces
	case slices.ContainsFunc(strings.Fields(listed.Updates), covers):
		return Updates
	default:
		return EffectNotListed
	}
}

// recomputed lists, by type and attribute, what else becomes unknown when that attribute is updated.
var recomputed = map[[2]string]string{
	{"aws_instance", "instance_type"}: "public_dns public_ip",
}

// RecomputedWith returns the top-level attributes that a provider works out anew when a listed one is updated, besides its copies.
func RecomputedWith(typ, attribute string) []string {
	return strings.Fields(recomputed[[2]string{typ, attribute}])
}
