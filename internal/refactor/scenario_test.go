package refactor_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/refactor"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

var awkwardNames = []string{
	`say "hi"`, `back\slash`, `ends\`, "${x}", "%{if y}", "$${z}", "%%{w}", "$$", "two words", " padded ", "日本語", "café", "😀", "0", "1", "17",
	"it's", "`id`", "$(id)", "a.b[0]", "for", "null", "-flag", "line\nbreak", "tab\there", "# note", "alpha", "bravo", "node-1", "node-2",
}

type item struct {
	Name string `json:"name"`
	Size int    `json:"size"`
}

// layout is where the list is turned into instances.
type layout int

const (
	inRoot layout = iota
	inModule
	inCountedModule
	asModuleCall
	layouts
)

// scenario is a configuration of terraform_data, an edit to its lists, and a question about it.
type scenario struct {
	layout        layout
	replaced      bool // a new name replaces the object
	family        bool // each node has a disk and a mount
	unticked      bool // the mounts, or for a reorder the disks, are left out
	labelled      bool // each node has a label that is made from its index
	keyedModule   bool // the repeated module is under for_each
	poorKeys      bool // the nodes are under for_each, keyed by their places
	suggested     bool // the request names no key
	watched       bool // something outside the family points at the first node
	before, after [][]item
	fromState     bool
	remove        int // an index in the first list before the edit, or -1
	add           string
	at            int
	script        string // the format to run beside moved blocks
}

func newScenario(seed int) scenario {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	s := scenario{
		layout: layout(seed) % layouts, replaced: random.IntN(2) == 0, family: random.IntN(2) == 0, remove: -1,
		fromState: random.IntN(4) == 0, script: []string{"", "sh", "count-sh"}[seed%3],
	}
	s.watched = s.layout != asModuleCall && random.IntN(3) == 0
	s.fromState = s.fromState || s.layout == asModuleCall && seed%8 == 7
	names := slices.Clone(awkwardNames)
	random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	fresh := func() item {
		name := names[0]
		names = names[1:]
		return item{name, 10 * (1 + random.IntN(3))}
	}
	for range map[bool]int{true: 2, false: 1}[s.layout == inCountedModule] {
		var list []item
		for range 3 + random.IntN(2) {
			list = append(list, fresh())
		}
		list[0].Size = 40 // A state shows that an argument depends on the index only if its values differ.
		s.before, list = append(s.before, list), slices.Clone(list)
		for range map[bool]int{false: random.IntN(3)}[s.fromState] {
			switch i, j := random.IntN(len(list)), random.IntN(len(list)); random.IntN(6) {
			case 0, 1:
				list = slices.Delete(list, i, i+1)
			case 2:
				list = slices.Insert(list, i, fresh())
			case 3:
				list[i], list[j] = list[j], list[i]
			case 4:
				list[i].Name = fresh().Name
			case 5:
				list[i].Size += 5
			}
		}
		s.after = append(s.after, list)
	}
	switch edit := random.IntN(map[bool]int{true: 3, false: 8}[s.fromState]); {
	case edit == 0 && len(s.after[0]) > 1:
		s.remove = random.IntN(len(s.before[0]))
	case edit == 1:
		s.add, s.at = fresh().Name, random.IntN(3)
	}
	if s.script == "count-sh" && s.add == "" && s.remove < 0 && len(s.after[0]) > 1 { // A reorder needs something to do.
		s.remove = random.IntN(2)
	}
	unedited := s.remove < 0 && s.add == ""
	s.unticked = s.family && s.layout != asModuleCall && (unedited || s.script == "count-sh") && random.IntN(2) == 0
	s.labelled = s.script == "count-sh" && s.layout != asModuleCall && s.add == "" && random.IntN(3) > 0
	s.keyedModule = s.layout == inCountedModule && random.IntN(2) == 0
	plain := s.remove < 0 && s.add == "" && s.script != "count-sh"
	s.poorKeys, s.suggested = plain && s.layout != asModuleCall && random.IntN(3) == 0, plain && !s.fromState && random.IntN(3) == 0
	return s
}

func (s scenario) request() refactor.Request {
	subject := []string{"terraform_data.node", "module.app.terraform_data.node", "module.app[0].terraform_data.node", "module.app"}[s.layout]
	r := refactor.Request{Resources: []string{subject}, Key: "{input.name}", Add: s.add, At: s.at}
	if s.layout == asModuleCall {
		r.Key = "{terraform_data.node.input.name}"
	}
	if s.suggested {
		r.Key = ""
	}
	if s.keyedModule {
		subject = strings.Replace(subject, "[0]", `["g0"]`, 1)
	}
	if s.unticked {
		left := map[bool]string{true: ".disk", false: ".mount"}[s.script == "count-sh"]
		r.Without = []string{strings.NewReplacer("[0]", "", `["g0"]`, "", ".node", left).Replace(subject)}
	}
	if s.remove >= 0 {
		r.Remove = []string{testkit.At(subject, s.remove)}
	}
	return r
}

// wanted returns the lists after both the plan's edit and the request's.
func (s scenario) wanted() [][]item {
	var out [][]item
	for i, list := range s.after {
		list = slices.DeleteFunc(slices.Clone(list), func(it item) bool {
			return i == 0 && s.remove >= 0 && it.Name == s.before[0][s.remove].Name
		})
		if at := len(list); s.add != "" {
			if s.at > 0 {
				at = min(at, s.at-1)
			}
			list = slices.Insert(list, at, item{s.add, list[len(list)-1].Size})
		}
		out = append(out, list)
	}
	return out
}

// writeLists goes through JSON, so that the names reach Terraform without any quoting of ours.
func writeLists(w *testkit.Workspace, lists [][]item) {
	content, _ := json.Marshal(map[string]any{"lists": lists})
	w.Write("terraform.tfvars.json", string(content))
}

func (s scenario) writeConfiguration(w *testkit.Workspace) {
	resource := func(name string, arguments ...string) string {
		return fmt.Sprintf("resource \"terraform_data\" %q {\n%s\n}\n", name, strings.Join(arguments, "\n"))
	}
	label := map[bool]string{true: `, display_name = "n-${count.index + 1}"`}[s.labelled]
	body := resource("node", "COUNT", "input = { name = NAME, size = SIZE"+label+" }",
		map[bool]string{true: "triggers_replace = NAME"}[s.replaced])
	if s.family {
		body += resource("disk", "COUNT", "input = SIZE") +
			resource("mount", "COUNT", "triggers_replace = { host = terraform_data.nodeINDEX.id, disk = terraform_data.diskINDEX.id }")
	}
	if s.watched {
		body += resource("watcher", "input = terraform_data.node[0].id")
	}
	over := func(list string) string {
		if s.poorKeys {
			return strings.NewReplacer("COUNT", "for_each = { for i, it in "+list+` : "k${i}" => it }`,
				"NAME", "each.value.name", "SIZE", "each.value.size", "INDEX", "[each.key]", "[0]", `["k0"]`).Replace(body)
		}
		return strings.NewReplacer("COUNT", "count = length("+list+")", "NAME", list+"[count.index].name", "SIZE", list+"[count.index].size",
			"INDEX", "[count.index]").Replace(body)
	}
	call := func(arguments string) string { return "module \"app\" {\nsource = \"./app\"\n" + arguments + "\n}\n" }
	root, module := over("var.lists[0]"), "variable \"list\" {}\n"+over("var.list")
	switch s.layout {
	case inModule:
		root = call("list = var.lists[0]")
	case inCountedModule:
		root = call("count = length(var.lists)\nlist = var.lists[count.index]")
		if s.keyedModule {
			root = call("for_each = { for i, list in var.lists : \"g${i}\" => list }\nlist = each.value")
		}
	case asModuleCall:
		root = call("count = length(var.lists[0])\nname = var.lists[0][count.index].name\nsize = var.lists[0][count.index].size")
		module = "variable \"name\" {}\nvariable \"size\" {}\n" + strings.NewReplacer("COUNT", "", "NAME", "var.name", "SIZE", "var.size",
			"INDEX", "").Replace(body)
	}
	w.Write("main.tf", "variable \"lists\" {}\n"+root)
	w.Write("app/main.tf", module)
}

// keyCallByHand does what the code for a state asks for, which cannot name a module's inputs: it takes them from a map.
func (s scenario) keyCallByHand(w *testkit.Workspace) {
	w.Write("main.tf", `
variable "lists" {}
module "app" {
  source   = "./app"
  for_each = { for it in var.lists[0] : it.name => it }
  name     = each.key
  size     = each.value.size
}`)
}
