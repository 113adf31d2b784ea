package eval_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/attach"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

// TestStandInsOnAFirstDeployment applies expressions over ids that are unknown. Those that do not depend on
// how the ids are spelled must give links that come true, and the others none.
func TestStandInsOnAFirstDeployment(t *testing.T) {
	wanted := map[string]int{ // how many links each gives
		`local.ids[2]`:      1,
		`"${local.ids[1]}"`: 1,
		`try(terraform_data.none[0].id, local.ids[0], "")`:               1,
		`join("", slice(local.ids, 1, 2))`:                               1,
		`element(concat(terraform_data.none[*].id, local.ids, [""]), 4)`: 1,
		`coalesce("", null, local.ids[1], "x")`:                          1,
		`compact(["", local.ids[2]])[0]`:                                 1,
		`lookup(zipmap(["a", "b", "c"], local.ids), "b", "none")`:        1,
		`one([for h in terraform_data.host : h.id if h.input == 1])`:     1,
		`setproduct(["x", "y"], local.ids)[4][1]`:                        1,
		`reverse(flatten([local.ids, []]))`:                              3,
		`{ disks = [{ host = local.ids[1] }, { host = local.ids[0] }] }`: 2,
		`merge(terraform_data.host[1], { more = 1 }).id`:                 1,
		`module.pass["b"].hosts[0].id`:                                   1,
		`local.ids[0] != "" ? local.ids[1] : local.ids[2]`:               1,
		`terraform_data.relay.input`:                                     1,
		`sort(local.ids)[0]`:                                             0,
		`tolist(toset(local.ids))[0]`:                                    0,
		`[for id in toset(local.ids) : id][1]`:                           0,
		`slice(sort(local.ids), 0, 2)`:                                   0,
		`module.pass["a"].unordered[0]`:                                  0,
		`values(zipmap(local.ids, local.ids))[0]`:                        0,
		`local.ids[parseint(substr(md5(local.ids[0]), 0, 1), 16) % 3]`:   0,
		`startswith(local.ids[0], "a") ? local.ids[1] : local.ids[2]`:    0,
		`local.ids[length(local.ids[0]) % 3]`:                            0,
		`upper(local.ids[0])`:                                            0,
		`"${local.ids[0]}/*"`:                                            0,
		`split("-", local.ids[0])[0]`:                                    0,
		`try(regex("^z", local.ids[0]), local.ids[1])`:                   0,
		`can(tonumber(local.ids[0])) ? local.ids[1] : local.ids[2]`:      0,
		`local.ids[var.secret_position]`:                                 0,
	}
	all := slices.Sorted(maps.Keys(wanted))
	w := testkit.NewWorkspace(t, "tofu", "terraform")
	code := `
		variable "secret_position" {
		  default   = 2
		  sensitive = true
		}
		resource "terraform_data" "host" {
		  count = 3
		  input = count.index
		}
		resource "terraform_data" "none" { count = 0 }
		resource "terraform_data" "relay" { input = local.ids[2] }
		locals { ids = terraform_data.host[*].id }
		module "pass" {
		  source    = "./pass"
		  for_each  = { a = 0, b = 1 }
		  hosts     = [terraform_data.host[each.value]]
		  unordered = local.ids
		}
	`
	for i, expr := range all {
		code += fmt.Sprintf("resource \"terraform_data\" \"user%d\" { input = %s }\n", i, expr)
	}
	w.Write("main.tf", code)
	w.Write("pass/main.tf", `
		variable "hosts" { type = list(object({ id = string, weight = optional(number, 1) })) }
		variable "unordered" { type = set(string) }
		output "hosts" { value = var.hosts }
		output "unordered" { value = tolist(var.unordered) }`+"\n")
	w.Run("get")
	a := testkit.AnalyzeWith(t, w.Plan(), w.Saved())
	assert.Empty(t, a.Sources.Differences)
	for i, expr := range all {
		own := group.Where(evaluatedLinks(a), func(l *links.Link) bool { return l.From.Addr.Name == fmt.Sprint("user", i) })
		assert.Len(t, own, wanted[expr], expr)
	}
	w.Run("apply", "tfplan")
	assertLinksCameTrue(t, a, testkit.Analyze(t, w.Run("show", "-json")).Snapshot)
}

func TestLinksInSetsAndDynamicBlocks(t *testing.T) {
	t.Parallel()
	w := testkit.AWSWorkspace(t)
	w.Write("main.tf", `
		resource "aws_security_group" "group" { count = 3 }
		resource "aws_network_interface" "nic" {
		  count     = 3
		  subnet_id = "subnet-0123456789abcdef0"
		}
		resource "aws_instance" "plain" {
		  ami                    = "ami-12345678"
		  instance_type          = "m5.large"
		  vpc_security_group_ids = sort([aws_security_group.group[2].id, aws_security_group.group[0].id])
		  lifecycle { ignore_changes = [ami] }
		}
		resource "aws_instance" "wired" {
		  ami           = "ami-12345678"
		  instance_type = "m5.large"
		  dynamic "network_interface" {
		    for_each = [2, 0, 1]
		    iterator = port
		    content {
		      device_index         = port.key
		      network_interface_id = aws_network_interface.nic[port.value].id
		    }
		  }
		}`+"\n")
	a := testkit.AnalyzeWith(t, w.Plan("-refresh=false"), w.Saved())
	assert.Empty(t, a.Sources.Differences)
	targets := group.Map(evaluatedLinks(a), func(l *links.Link) string {
		return l.From.Addr.Name + " " + strings.TrimPrefix(l.To.Address, l.To.Addr.Type)
	})
	assert.ElementsMatch(t, []string{"plain .group[0]", "plain .group[2]", "wired .nic[0]", "wired .nic[1]", "wired .nic[2]"}, targets)
	slots := group.Map(a.Attachments[snapshot.After], func(at *attach.Attachment) string { return at.Slot.Value + " " + at.Object.Address() })
	assert.ElementsMatch(t, []string{
		"0 aws_network_interface.nic[2]", "1 aws_network_interface.nic[0]", "2 aws_network_interface.nic[1]",
	}, slots)
}

func TestWhatIgnoreChangesHidesIsNoDifference(t *testing.T) {
	t.Parallel()
	w := testkit.NewWorkspace(t, "tofu", "terraform")
	write := func(text string) {
		w.Write("main.tf", "resource \"terraform_data\" \"a\" {\n input = \""+text+"\"\n lifecycle { ignore_changes = [input] }\n}\n")
	}
	write("old")
	w.Apply()
	write("new")
	assert.Empty(t, testkit.AnalyzeWith(t, w.Plan(), w.Saved()).Sources.Differences)
}
