package catalog

import (
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/model/value"
)

var (
	zones = []string{"availability_zone", "zone"}
	slots = []string{"device_name", "device", "lun", "unit_number", "device_index", "slot", "mount_point"}

	documents = []string{
		"policy", "json", "yaml", "document", "data", "content", "body", "script", "command", "definition", "definitions", "description",
	}
)

// ZoneOf returns where an object is, as far as that limits what it can attach to, or "".
func ZoneOf(typ string, v *value.Value) string {
	zone := first(v, ZoneAttributes(typ))
	if value.HasPlaceholder(zone) {
		return ""
	}
	return zone[strings.LastIndexByte(zone, '/')+1:]
}

// ZoneAttributes returns where a type may keep the zone that a volume and its host must share.
func ZoneAttributes(typ string) []string {
	switch provider, _, _ := strings.Cut(typ, "_"); provider {
	case "hcloud":
		return []string{"location"}
	case "digitalocean":
		return []string{"region"}
	case "openstack":
		return nil // Storage and compute zones are named apart, and may be crossed.
	default:
		return zones
	}
}

// SizeAttributes are where a volume keeps its size in GiB.
var SizeAttributes = []string{"size", "disk_size_gb", "size_gb", "size_in_gb", "size_in_gbs", "volume_size"}

// SizeOf returns the size of a volume, such as "600 GiB", or "".
func SizeOf(v *value.Value) string {
	size := first(v, SizeAttributes)
	if size == "" || strings.Trim(size, "0123456789") != "" {
		return ""
	}
	return size + " GiB"
}

// AttachesOnce reports whether a volume or interface is known to take just one host.
func AttachesOnce(typ string, v *value.Value) bool {
	switch typ {
	case "aws_ebs_volume":
		shared := v.Get("multi_attach_enabled")
		return shared != value.True && !shared.IsUnknown()
	case "azurerm_managed_disk": // Unless it is set, the provider leaves max_shares unknown.
		return slices.Contains([]string{"", "0", "1"}, v.Get("max_shares").Text())
	default:
		return slices.Contains([]string{"aws_network_interface", "azurerm_network_interface", "digitalocean_volume", "hcloud_volume"}, typ)
	}
}

// IsDocument reports whether an attribute's name says that it holds a text, and not the id of something.
func IsDocument(name string) bool {
	said := Words(name)
	return len(said) > 0 && slices.Contains(documents, said[len(said)-1])
}

// IsSlot reports whether an attribute of an unlisted attachment names a place on the host.
func IsSlot(name string) bool { return slices.Contains(slots, name) }

// copies maps attributes that providers compute to the attribute they repeat.
var copies = map[string]string{
	"tags_all": "tags", "effective_labels": "labels", "terraform_labels": "labels",
	"effective_annotations": "annotations", "all_metadata": "metadata", "all_tags": "tags",
}

// CopyOf returns the attribute that a computed attribute repeats, or "".
func CopyOf(typ, attribute string) string {
	if typ == "terraform_data" && attribute == "output" {
		return "input"
	}
	return copies[attribute]
}

// Published returns the attribute that the provider marks as sensitive for the whole type,
// although this object keeps it unencrypted for others to look up. It is "" if there is none.
func Published(typ string, values *value.Value) string {
	if typ == "aws_ssm_parameter" && strings.HasPrefix(values.Get("type").Text(), "String") {
		return "value"
	}
	return ""
}

// places are attributes, without "_id", "_name" or a plural, that say where an object is put.
var places = []string{"location", "region", "datacenter", "availability_domain", "fault_domain", "subnet", "subnetwork", "vswitch"}

// IsPlace reports whether an attribute of this name says in which zone, subnet or the like an object is.
func IsPlace(name string) bool {
	bare := strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(name, "s"), "_id"), "_name")
	return IsZone(name) || slices.Contains(places, bare)
}

// IsZone reports whether an attribute of this name says in which zone or zones an object is.
func IsZone(name string) bool {
	return name != "zone_id" && slices.Contains(zones, strings.TrimSuffix(strings.TrimSuffix(name, "_id"), "s")) // zone_id is a DNS zone.
}
