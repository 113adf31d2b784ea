package attach_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

// end is a type, the attribute that points at it, and what of it that attribute holds.
type end struct{ typ, attribute, via string }

// values gives the i-th instance of an end its id and handles, in its provider's style.
func (e end) values(i int) attrs {
	name := fmt.Sprintf("%s-%c", e.typ[strings.IndexByte(e.typ, '_')+1:], 'a'+i)
	out := attrs{"name": name, "id": fmt.Sprintf("%s-0a1b2c3%d", e.typ, i)}
	switch provider, _, _ := strings.Cut(e.typ, "_"); provider {
	case "azurerm":
		out["id"] = "/subscriptions/1/resourceGroups/Main/providers/" + name
	case "google":
		out["id"] = "projects/p/zones/z/things/" + name
		out["self_link"] = "https://www.googleapis.com/compute/v1/projects/p/zones/z/things/" + name
	case "hcloud", "digitalocean": // Numbers of different types collide.
		out["id"] = fmt.Sprint(4700 + i)
	}
	if out[e.via] == nil {
		out[e.via] = fmt.Sprintf("192.0.2.%d", i)
	}
	if e.via == "arn" {
		out["arn"] = "arn:aws:elasticloadbalancing:us-west-2:123456789012:targetgroup/" + name
	}
	return out
}

// held gives what the pointing attribute holds for the i-th instance.
func (e end) held(i int) any {
	switch v := e.values(i)[e.via]; {
	case strings.HasPrefix(e.typ, "azurerm_"):
		return strings.Replace(v.(string), "Main", "MAIN", 1)
	case v == fmt.Sprint(4700+i):
		return 4700 + i
	default:
		return v
	}
}

// planned is held, for a cluster in which the hosts from 2 on are new.
func (e end) planned(i int) any {
	if i >= 2 && e.via != "name" {
		return unknown
	}
	return e.held(i)
}

func (e end) addHosts(p *testkit.Plan, more func(i int) (before, after attrs)) {
	for i := range 4 {
		before, after := more(i)
		if i < 2 {
			p.Update(at(e.typ+".host", i), testkit.Merge(e.values(i), before), after)
		} else {
			p.Create(at(e.typ+".host", i), testkit.Merge(attrs{e.via: unknown}, attrs{"name": e.values(i)["name"]}, after))
		}
	}
}

func nothing(int) (before, after attrs) { return nil, nil }

// In each plan, two hosts become four, and object i goes from host i mod 2 to host i mod 4.
const objects = 6

func assertGrowth(t *testing.T, p *testkit.Plan, role catalog.Role, object, host string) {
	t.Helper()
	a := p.Analyze()
	assert.ElementsMatch(t, []string{
		"object[0] on host[0] kept", "object[1] on host[1] kept", "object[2] on host[0] moved to host[2]",
		"object[3] on host[1] moved to host[3]", "object[4] on host[0] kept", "object[5] on host[1] kept",
	}, fates(a))
	assert.ElementsMatch(t, []string{
		fmt.Sprintf("%s.object[2] %s.host[0] %[2]s.host[2]", object, host), fmt.Sprintf("%s.object[3] %s.host[1] %[2]s.host[3]", object, host),
	}, rewired(a))
	assert.Len(t, a.Attachments[snapshot.After], objects)
	for _, attachment := range a.Attachments[snapshot.After] {
		assert.Equal(t, role, attachment.Role)
	}
}

func TestAttachmentResources(t *testing.T) {
	const volume, address, nic, target, subnet = catalog.AsVolume, catalog.AsAddress, catalog.AsInterface, catalog.AsTarget, catalog.AsSubnet
	for _, c := range []struct {
		typ          string
		role         catalog.Role
		object, host end
		mirror       string // where the object repeats its host; a plan leaves it stale
	}{
		{"aws_volume_attachment", volume, end{"aws_ebs_volume", "volume_id", "id"}, end{"aws_instance", "instance_id", "id"}, ""},
		{"aws_eip_association", address, end{"aws_eip", "allocation_id", "id"}, end{"aws_instance", "instance_id", "id"}, "instance"},
		{
			"aws_eip_association", address, end{"aws_eip", "public_ip", "public_ip"},
			end{"aws_network_interface", "network_interface_id", "id"}, "network_interface",
		},
		{
			"aws_lightsail_static_ip_attachment", address, end{"aws_lightsail_static_ip", "static_ip_name", "name"},
			end{"aws_lightsail_instance", "instance_name", "name"}, "",
		},
		{
			"aws_network_interface_attachment", nic, end{"aws_network_interface", "network_interface_id", "id"},
			end{"aws_instance", "instance_id", "id"}, "attachment.instance",
		},
		{
			"aws_lb_target_group_attachment", target, end{"aws_instance", "target_id", "id"},
			end{"aws_lb_target_group", "target_group_arn", "arn"}, "",
		},
		{
			"aws_lb_target_group_attachment", target, end{"aws_instance", "target_id", "private_ip"},
			end{"aws_lb_target_group", "target_group_arn", "arn"}, "",
		},
		{"aws_route_table_association", subnet, end{"aws_subnet", "subnet_id", "id"}, end{"aws_route_table", "route_table_id", "id"}, ""},
		{
			"azurerm_virtual_machine_data_disk_attachment", volume, end{"azurerm_managed_disk", "managed_disk_id", "id"},
			end{"azurerm_linux_virtual_machine", "virtual_machine_id", "id"}, "",
		},
		{
			"azurerm_nat_gateway_public_ip_association", address, end{"azurerm_public_ip", "public_ip_address_id", "id"},
			end{"azurerm_nat_gateway", "nat_gateway_id", "id"}, "",
		},
		{
			"azurerm_network_interface_backend_address_pool_association", target, end{"azurerm_network_interface", "network_interface_id", "id"},
			end{"azurerm_lb_backend_address_pool", "backend_address_pool_id", "id"}, "",
		},
		{
			"azurerm_subnet_route_table_association", subnet, end{"azurerm_subnet", "subnet_id", "id"},
			end{"azurerm_route_table", "route_table_id", "id"}, "",
		},
		{
			"google_compute_attached_disk", volume, end{"google_compute_disk", "disk", "id"},
			end{"google_compute_instance", "instance", "self_link"}, "users",
		},
		{
			"google_compute_attached_disk", volume, end{"google_compute_disk", "disk", "name"},
			end{"google_compute_instance", "instance", "name"}, "",
		},
		{
			"google_compute_instance_group_membership", target, end{"google_compute_instance", "instance", "self_link"},
			end{"google_compute_instance_group", "instance_group", "name"}, "",
		},
		{
			"openstack_compute_volume_attach_v2", volume, end{"openstack_blockstorage_volume_v3", "volume_id", "id"},
			end{"openstack_compute_instance_v2", "instance_id", "id"}, "attachment.instance_id",
		},
		{
			"openstack_networking_floatingip_associate_v2", address, end{"openstack_networking_floatingip_v2", "floating_ip", "address"},
			end{"openstack_networking_port_v2", "port_id", "id"}, "port_id",
		},
		{
			"openstack_compute_interface_attach_v2", nic, end{"openstack_networking_port_v2", "port_id", "id"},
			end{"openstack_compute_instance_v2", "instance_id", "id"}, "device_id",
		},
		{
			"openstack_lb_member_v2", target, end{"openstack_compute_instance_v2", "address", "access_ip_v4"},
			end{"openstack_lb_pool_v2", "pool_id", "id"}, "",
		},
		{
			"openstack_networking_router_interface_v2", subnet, end{"openstack_networking_subnet_v2", "subnet_id", "id"},
			end{"openstack_networking_router_v2", "router_id", "id"}, "",
		},
		{"hcloud_volume_attachment", volume, end{"hcloud_volume", "volume_id", "id"}, end{"hcloud_server", "server_id", "id"}, "server_id"},
		{
			"hcloud_floating_ip_assignment", address, end{"hcloud_floating_ip", "floating_ip_id", "id"},
			end{"hcloud_server", "server_id", "id"}, "server_id",
		},
		{
			"hcloud_load_balancer_target", target, end{"hcloud_server", "server_id", "id"},
			end{"hcloud_load_balancer", "load_balancer_id", "id"}, "",
		},
		{
			"digitalocean_volume_attachment", volume, end{"digitalocean_volume", "volume_id", "id"},
			end{"digitalocean_droplet", "droplet_id", "id"}, "droplet_ids",
		},
		{
			"digitalocean_reserved_ip_assignment", address, end{"digitalocean_reserved_ip", "ip_address", "ip_address"},
			end{"digitalocean_droplet", "droplet_id", "id"}, "droplet_id",
		},
		{"acme_mount", volume, end{"acme_disk", "disk_id", "id"}, end{"acme_server", "server_id", "id"}, ""},
		{"acme_wire", catalog.Generic, end{"acme_plug", "left", "id"}, end{"acme_socket", "right", "id"}, ""},
	} {
		for _, how := range []string{"replaced", "updated", "behind locals"} {
			t.Run(fmt.Sprintf("%s by %s, %s", c.typ, c.object.via, how), func(t *testing.T) {
				p, block := testkit.NewPlan(t), c.typ+".this"
				c.host.addHosts(p, nothing)
				for i := range objects {
					values := c.object.values(i)
					if c.mirror != "" {
						values = testkit.Merge(values, nest(c.mirror, c.host.held(i%2)))
					}
					p.Keep(at(c.object.typ+".object", i), values)
					before := attrs{"id": fmt.Sprint("a", i), c.object.attribute: c.object.held(i), c.host.attribute: c.host.held(i % 2)}
					change := p.Replace
					if how == "updated" || i%2 == i%4 {
						change = p.Update
					}
					change(at(block, i), before, attrs{c.host.attribute: c.host.planned(i % 4)}).DependsOn = []string{
						c.object.typ + ".object", c.host.typ + ".host",
					}
				}
				for name, e := range map[string]end{"object": c.object, "host": c.host} {
					if how == "behind locals" {
						p.Refer(block, e.attribute, "local."+name, "count.index")
					} else {
						p.Refer(block, e.attribute, e.typ+"."+name, "count.index")
					}
				}
				if how != "behind locals" {
					assertGrowth(t, p, c.role, c.object.typ, c.host.typ)
					return
				}
				moves := group.Map(rewired(p.Analyze()), func(move string) string { return strings.Fields(move)[0] })
				assert.Equal(t, []string{at(c.object.typ+".object", 2), at(c.object.typ+".object", 3)}, moves, "where to, only the sources can tell")
			})
		}
	}
}

func TestObjectsThatNameTheirHost(t *testing.T) {
	for object, c := range map[string]struct {
		role catalog.Role
		host end
	}{
		"aws_eip":                            {catalog.AsAddress, end{"aws_instance", "instance", "id"}},
		"aws_network_interface":              {catalog.AsInterface, end{"aws_instance", "attachment.instance", "id"}},
		"openstack_networking_floatingip_v2": {catalog.AsAddress, end{"openstack_networking_port_v2", "port_id", "id"}},
		"hcloud_volume":                      {catalog.AsVolume, end{"hcloud_server", "server_id", "id"}},
		"hcloud_primary_ip":                  {catalog.AsAddress, end{"hcloud_server", "assignee_id", "id"}},
		"digitalocean_reserved_ip":           {catalog.AsAddress, end{"digitalocean_droplet", "droplet_id", "id"}},
	} {
		t.Run(object, func(t *testing.T) {
			p := testkit.NewPlan(t)
			c.host.addHosts(p, nothing)
			for i := range objects {
				before := testkit.Merge(end{typ: object, via: "id"}.values(i), nest(c.host.attribute, c.host.held(i%2)))
				p.Update(at(object+".object", i), before, nest(c.host.attribute, c.host.planned(i%4)))
			}
			p.Refer(object+".object", c.host.attribute, c.host.typ+".host", "count.index")
			assertGrowth(t, p, c.role, object, c.host.typ)
		})
	}
}

func TestHostsThatListTheirObjects(t *testing.T) {
	for _, c := range []struct {
		host   string
		role   catalog.Role
		object end
	}{
		{"aws_instance", catalog.AsInterface, end{"aws_network_interface", "network_interface.network_interface_id", "id"}},
		{"azurerm_virtual_machine", catalog.AsVolume, end{"azurerm_managed_disk", "storage_data_disk.managed_disk_id", "id"}},
		{"azurerm_linux_virtual_machine", catalog.AsInterface, end{"azurerm_network_interface", "network_interface_ids", "id"}},
		{"azurerm_network_interface", catalog.AsAddress, end{"azurerm_public_ip", "ip_configuration.public_ip_address_id", "id"}},
		{"google_compute_instance", catalog.AsVolume, end{"google_compute_disk", "attached_disk.source", "self_link"}},
		{"google_compute_instance", catalog.AsVolume, end{"google_compute_disk", "attached_disk.source", "name"}},
		{"google_compute_instance", catalog.AsAddress, end{"google_compute_address", "network_interface.access_config.nat_ip", "address"}},
		{"google_compute_instance_group", catalog.AsTarget, end{"google_compute_instance", "instances", "self_link"}},
		{"openstack_compute_instance_v2", catalog.AsVolume, end{"openstack_blockstorage_volume_v3", "block_device.uuid", "id"}},
		{"digitalocean_droplet", catalog.AsVolume, end{"digitalocean_volume", "volume_ids", "id"}},
		{"digitalocean_loadbalancer", catalog.AsTarget, end{"digitalocean_droplet", "droplet_ids", "id"}},
	} {
		top, inner, nested := strings.Cut(c.object.attribute, ".")
		listOf := func(host, hosts int) attrs {
			var list []any
			for i := host; i < objects; i += hosts {
				if nested {
					list = append(list, nest(inner, c.object.held(i)))
				} else {
					list = append(list, c.object.held(i))
				}
			}
			return attrs{top: list}
		}
		// Terraform leaves dynamic blocks out of the configuration that it records.
		for _, dynamic := range []bool{false, true} {
			if dynamic && !nested {
				continue
			}
			t.Run(fmt.Sprintf("%s %s by %s, dynamic %t", c.host, top, c.object.via, dynamic), func(t *testing.T) {
				p := testkit.NewPlan(t)
				end{typ: c.host, via: "id"}.addHosts(p, func(i int) (before, after attrs) { return listOf(i, 2), listOf(i, 4) })
				for i := range objects {
					p.Keep(at(c.object.typ+".object", i), c.object.values(i))
				}
				if p.Refer(c.host+".host", "name"); !dynamic {
					p.Refer(c.host+".host", c.object.attribute, c.object.typ+".object", "count.index")
				}
				assertGrowth(t, p, c.role, c.object.typ, c.host)
			})
		}
	}
}
