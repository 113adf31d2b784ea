package fix_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

// story is one configuration in a random style, with its variables before and after an edit.
type story struct {
	*rand.Rand
	shape         string
	files         testkit.Files
	before, after map[string]string
	isFormatted   bool

	locals, others string // beside the subject
	count          string
	members        []string // of its triggers
}

var trees = strings.Fields("alder birch cedar dogwood elm fir ginkgo hazel")

var shapes = map[string]func(*story){
	"strings": (*story).strings, "objects": (*story).objects, "rules": (*story).rules, "parallel": (*story).parallel,
	"map": (*story).keysAndValues, "product": (*story).product, "flatten": (*story).flatten, "setproduct": (*story).setproduct,
	"positional": (*story).positional, "index": (*story).index, "spread": (*story).spread, "call": (*story).call, "number": (*story).number,
}

func newStory(seed uint64) *story {
	s := &story{Rand: rand.New(rand.NewPCG(seed, 16)), files: testkit.Files{}, before: map[string]string{}, after: map[string]string{}}
	names := slices.Sorted(maps.Keys(shapes))
	s.shape = names[int(seed)%len(names)]
	shapes[s.shape](s)
	s.write()
	return s
}

func (s *story) maybe() bool { return s.IntN(2) == 0 }

func (s *story) oneOf(options ...string) string { return options[s.IntN(len(options))] }

// edited returns some names before and after one is removed, inserted or swapped, never only at the end.
func (s *story) edited() (before, after []string) {
	all := slices.Clone(trees)
	s.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	before = all[:3+s.IntN(3)]
	after, at := slices.Clone(before), s.IntN(len(before)-2)
	switch s.IntN(3) {
	case 0:
		after = slices.Delete(after, at, at+1)
	case 1:
		after = slices.Insert(after, at, all[len(all)-1])
	default:
		after[at], after[len(after)-1] = after[len(after)-1], after[at]
	}
	return before, after
}

func listOf(names []string, spell func(string) string) string {
	return "[" + strings.Join(group.Map(names, spell), ", ") + "]"
}

func (s *story) variable(name string, before, after []string, spell func(string) string) string {
	s.before[name], s.after[name] = listOf(before, spell), listOf(after, spell)
	if s.IntN(4) == 0 {
		s.locals += fmt.Sprintf("all_%s = var.%s\n", name, name)
		return "local.all_" + name
	}
	return "var." + name
}

func (s *story) pick(list, position string) string {
	return s.oneOf(list+"["+position+"]", list+"["+position+"]", "element("+list+", "+position+")")
}

func (s *story) idOf(resource, position string) string {
	return s.oneOf(resource+"["+position+"].id", "element("+resource+"[*].id, "+position+")",
		"element("+resource+".*.id, "+position+")", resource+".*.id["+position+"]")
}

func numberOf(name string) int { return slices.Index(trees, name) + 1 }

func (s *story) strings() {
	before, after := s.edited()
	list := s.variable("names", before, after, strconv.Quote)
	s.count, s.members = "length("+list+")", []string{`name = "srv-${` + s.pick(list, "count.index") + `}"`}
	switch s.IntN(4) {
	case 0:
		s.members = append(s.members, `cidr_block = cidrsubnet("10.0.0.0/16", 8, count.index)`)
	case 1:
		s.members = append(s.members, `banner = format(file("${path.root}/banner.txt"), `+s.pick(list, "count.index")+`)`)
	case 2:
		s.members = append(s.members, `zone = element(["west-a", "west-b"], count.index)`)
	}
}

func (s *story) objects() {
	before, after := s.edited()
	list := s.variable("servers", before, after,
		func(name string) string { return fmt.Sprintf("{ name = %q, size = %d }", name, 10*numberOf(name)) })
	s.count = "length(" + list + ")"
	s.members = []string{
		"name = " + s.pick(list, "count.index") + s.oneOf(".name", `["name"]`), "size = lookup(" + s.pick(list, "count.index") + `, "size", 0)`,
	}
	if s.IntN(3) == 0 {
		s.members = append(s.members, `private_ip = "10.0.0.${count.index + 10}"`)
	}
}

func (s *story) rules() {
	before, after := s.edited()
	list := s.variable("rules", before, after, func(name string) string {
		return fmt.Sprintf(`{ port = %d, from = "10.%d.0.0/16" }`, 8000+numberOf(name)%3, numberOf(name)/3)
	})
	s.count, s.members = "length("+list+")", []string{
		"from_port = " + s.pick(list, "count.index") + ".port", "cidr_blocks = [" + s.pick(list, "count.index") + ".from]",
	}
}

func (s *story) parallel() {
	before, after := s.edited()
	list := s.variable("names", before, after, strconv.Quote)
	addresses := s.variable("addresses", before, after, func(name string) string { return fmt.Sprintf(`"10.0.0.%d"`, numberOf(name)) })
	s.count, s.members = "length("+list+")", []string{
		"name = " + s.pick(list, "count.index"), "private_ip = " + s.pick(addresses, "count.index"),
	}
	if s.maybe() {
		s.members = append(s.members, "size = "+
			s.pick(s.variable("sizes", before, after, func(name string) string { return fmt.Sprint(10 * numberOf(name)) }), "count.index"))
	}
}

func (s *story) keysAndValues() {
	spell := func(names []string) string {
		return "{ " + strings.Join(group.Map(names, func(name string) string { return fmt.Sprintf("%s = %d", name, numberOf(name)) }), ", ") +
			" }"
	}
	s.before["pools"], s.after["pools"] = spell(trees[1:5]), spell([][]string{trees[:5], trees[2:5]}[s.IntN(2)])
	s.count, s.members = "length(var.pools)", []string{
		"name = " + s.pick("keys(var.pools)", "count.index"), "size = " + s.pick("values(var.pools)", "count.index"),
	}
}

func (s *story) number() {
	before, after := s.edited()
	list := s.variable("names", before, after, strconv.Quote)
	s.before["servers"], s.after["servers"] = fmt.Sprint(len(before)), fmt.Sprint(len(after))
	s.count, s.members = "var.servers", []string{"name = " + s.pick(list, "count.index")}
}

func (s *story) product() {
	s.before["nodes"], s.after["nodes"] = "2", s.oneOf("4", "5")
	devices := s.variable("devices", trees[:3], trees[:3], strconv.Quote)
	s.others = "resource \"terraform_data\" \"host\" {\ncount = var.nodes\ninput = { name = \"host-${count.index}\" }\n}\n\n"
	s.count = s.oneOf("var.nodes * length("+devices+")", "length("+devices+") * var.nodes")
	device := s.oneOf(s.pick(devices, "floor(count.index / var.nodes)"), "element("+devices+", count.index)")
	host := s.oneOf(s.idOf("terraform_data.host", "count.index % var.nodes"), "element(terraform_data.host[*].id, count.index)")
	s.members = []string{`name = "disk-${count.index % var.nodes}-${` + device + `}"`, "instance_id = " + host, "device = " + device}
}

func (s *story) flatten() {
	before, after := s.edited()
	names := s.variable("names", before, after, strconv.Quote)
	roles := s.variable("roles", []string{"read", "write"}, []string{"read", "write"}, strconv.Quote)
	s.locals += "grants = flatten([\nfor role in " + roles + " : [\nfor name in " + names + " : { member = name, role = role }\n]\n])\n"
	s.count, s.members = "length(local.grants)", []string{
		"member = " + s.pick("local.grants", "count.index") + ".member", "role = " + s.pick("local.grants", "count.index") + ".role",
	}
}

func (s *story) setproduct() {
	before, after := s.edited()
	s.locals += `pairs = setproduct(["read", "write"], ` + s.variable("names", before, after, strconv.Quote) + ")\n"
	s.count, s.members = "length(local.pairs)", []string{
		"role = " + s.pick("local.pairs", "count.index") + "[0]", "member = " + s.pick("local.pairs", "count.index") + "[1]",
	}
}

func (s *story) overMap(over string, members ...string) {
	if s.maybe() {
		s.locals, over = s.locals+"entries = "+over+"\n", "local.entries"
	}
	s.others += "resource \"terraform_data\" \"server\" {\nfor_each = " + over + "\ntriggers_replace = {\n" + strings.Join(members, "\n") +
		"\n}\n}\n\n"
	if s.maybe() {
		s.others += "resource \"terraform_data\" \"alarm\" {\nfor_each = " + s.oneOf(over, "terraform_data.server") +
			"\ntriggers_replace = { server_id = terraform_data.server[each.key].id }\n}\n\n"
	}
	s.others += "output \"names\" {\nvalue = { for key, server in terraform_data.server : key => server.triggers_replace.name }\n}\n"
}

func (s *story) positional() {
	before, after := s.edited()
	s.overMap("{ for i, name in "+s.variable("names", before, after, strconv.Quote)+" : "+
		s.oneOf("i", `"${i}-${name}"`, `"web/${i}"`, "tostring(i)")+" => name }", "name = each.value")
}

func (s *story) index() {
	before, after := s.edited()
	list := s.variable("tiers", before, after, strconv.Quote)
	if s.maybe() {
		s.overMap("toset("+list+")", "name = each.key", `cidr_block = cidrsubnet("10.0.0.0/16", 8, index(`+list+`, each.key))`)
	} else {
		s.overMap("{ for i, tier in "+list+` : tier => { range = cidrsubnet("10.0.0.0/16", 8, i + 1) } }`,
			"name = each.key", "cidr_block = each.value.range")
	}
}

func (s *story) spread() {
	zones := s.variable("zones", trees[:2], trees[:3], strconv.Quote)
	s.others = "resource \"terraform_data\" \"subnet\" {\ncount = length(" + zones + ")\ninput = { name = " + s.pick(zones, "count.index") +
		" }\n}\n\n"
	place := s.oneOf("subnet_id = element(terraform_data.subnet[*].id, count.index)",
		"subnet_id = "+s.idOf("terraform_data.subnet", "count.index % length("+zones+")"),
		"zone = element("+zones+", count.index)")
	s.count, s.members = "5", []string{`name = "web-${count.index}"`, place}
}

func (s *story) call() {
	before, after := s.edited()
	list := s.variable("tenants", before, after, strconv.Quote)
	s.files["DIR/tenant/main.tf"] = `variable "name" {}

resource "terraform_data" "queue" {
  triggers_replace = { name = "${var.name}-jobs" }
}

resource "terraform_data" "worker" {
  count            = 2
  triggers_replace = { name = "${var.name}-${count.index}", queue_id = terraform_data.queue.id }
}

output "name" {
  value = terraform_data.queue.triggers_replace.name
}
`
	s.others = "module \"tenant\" {\nsource = \"./tenant\"\ncount = length(" + list + ")\nname = " + s.pick(list, "count.index") + "\n}\n\n" +
		"output \"names\" {\nvalue = " +
		s.oneOf("module.tenant[*].name", "module.tenant.*.name", "[for t in module.tenant : t.name]", "module.tenant[0].name") + "\n}\n"
}

// subject writes the counted resource, with a mate and some readers.
func (s *story) subject() string {
	count := s.count
	if s.IntN(5) == 0 {
		s.before["enabled"], s.after["enabled"] = "true", "true"
		count = "var.enabled ? " + count + " : 0"
	}
	text := s.oneOf("", "# Each of these is in use.\n", "/* Do not rename. */\n") +
		"resource \"terraform_data\" \"server\" {\ncount = " + count + s.oneOf("", " # one for each") + "\n\ntriggers_replace = {\n" +
		strings.Join(s.members, "\n") + "\n}\n}\n\n"
	if s.maybe() {
		text += "resource \"terraform_data\" \"alarm\" {\ncount = " + s.oneOf(count, "length(terraform_data.server)") +
			"\ntriggers_replace = { server_id = " + s.idOf("terraform_data.server", "count.index") + " }\n" +
			s.oneOf("", "depends_on = [terraform_data.server]\n",
				"lifecycle {\nreplace_triggered_by = [terraform_data.server[count.index]]\n}\n") + "}\n\n"
	}
	if s.maybe() {
		text += "resource \"terraform_data\" \"roster\" {\ninput = " +
			s.oneOf(`join(",", terraform_data.server[*].id)`, "terraform_data.server[0].id", "length(terraform_data.server)") + "\n}\n\n"
	}
	first, _, _ := strings.Cut(s.members[0], " ")
	return text + "output \"names\" {\nvalue = " +
		s.oneOf("terraform_data.server[*]", "terraform_data.server.*", "terraform_data.server[1]") + ".triggers_replace." + first + "\n}\n"
}

var wrappable = regexp.MustCompile(`(?m)^(\s*(?:count|value|input) += )([^#{\n]*[^#{\n ])$`)

// write lays the code out: in the root module, or in one that is called once or twice.
func (s *story) write() {
	body := s.others
	if s.count != "" {
		body += s.subject()
	}
	if s.locals != "" {
		body = "locals {\n" + s.locals + "}\n\n" + body
	}
	variables, passed := "", ""
	for _, name := range slices.Sorted(maps.Keys(s.before)) {
		variables, passed = variables+fmt.Sprintf("variable %q {}\n", name), passed+fmt.Sprintf("%s = var.%s\n", name, name)
	}
	dir := s.oneOf(".", ".", "app")
	s.files[dir+"/main.tf"], s.files[dir+"/variables.tf"] = body, variables
	if dir != "." {
		s.files["variables.tf"], s.files["main.tf"] = variables, "module \"app\" {\nsource = \"./app\"\n"+passed+
			"}\n\noutput \"names\" {\nvalue = module.app.names\n}\n"
		if s.maybe() {
			s.files["main.tf"] += "\nmodule \"twin\" {\nsource = \"./app\"\n" + s.oneOf("", "count = 2\n") + passed + "}\n"
		}
	}
	style := s.IntN(5)
	s.isFormatted = style > 1
	laidOut := testkit.Files{"banner.txt": "Welcome to %s"}
	for name, text := range s.files {
		switch style {
		case 0: // as for Terraform 0.11
			text = wrappable.ReplaceAllString(string(hclwrite.Format([]byte(text))), `$1"$${$2}"`)
		case 1:
			text = strings.TrimSuffix(strings.ReplaceAll(text, " = ", "  =  "), "\n")
		case 2:
			text = strings.ReplaceAll(string(hclwrite.Format([]byte(text))), "\n", "\r\n")
		default:
			text = string(hclwrite.Format([]byte(text)))
		}
		laidOut[path.Clean(strings.Replace(name, "DIR", dir, 1))] = text
	}
	s.files = laidOut
}

func tfvars(values map[string]string) string {
	text := ""
	for _, name := range slices.Sorted(maps.Keys(values)) {
		text += name + " = " + values[name] + "\n"
	}
	return string(hclwrite.Format([]byte(text)))
}
