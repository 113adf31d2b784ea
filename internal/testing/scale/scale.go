// Package scale makes large plans out of recorded ones, for benchmarks and tests.
package scale

import (
	"bufio"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// objectID matches the ids that each copy must have fresh ones of.
var objectID = regexp.MustCompile(`\b(i|vol|vai|eni)-([0-9a-f]{6,})`)

// source is a recorded plan that has only a root module.
type source struct {
	plan                    object
	planned, changes, prior []object
	config                  jsontext.Value
}

func read(plan []byte) (s source, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the recorded plan cannot be scaled: %v", cause)
		}
	}()
	s.plan = parse(plan)
	s.planned = elements(parse(parse(s.plan.get("planned_values")).get("root_module")).get("resources"))
	s.changes = elements(s.plan.get("resource_changes"))
	s.prior = elements(parse(parse(parse(s.plan.get("prior_state")).get("values")).get("root_module")).get("resources"))
	s.config = parse(s.plan.get("configuration")).get("root_module")
	return s, nil
}

// part gives the i-th piece of a list, or "" for none.
type part func(i int) string

// write writes the plan with its three lists made of n pieces each. inside names the list in a root module.
func (s source) write(out io.Writer, n int, inside string, planned, changes, prior part, config string) error {
	w := bufio.NewWriterSize(out, 1<<20)
	list := func(before string, piece part, after string) {
		separator := ""
		_, _ = w.WriteString(before + "[")
		for i := range n {
			if text := piece(i); text != "" {
				_, _ = w.WriteString(separator + text)
				separator = ","
			}
		}
		_, _ = w.WriteString("]" + after)
	}
	separator := "{"
	for _, m := range s.plan {
		head := separator + strconv.Quote(m.name) + ":"
		separator = ","
		switch m.name {
		case "variables", "relevant_attributes":
		case "planned_values":
			list(head+`{"root_module":{"`+inside+`":`, planned, "}}")
		case "resource_changes":
			list(head, changes, "")
		case "prior_state":
			list(head+`{"format_version":"1.0","values":{"root_module":{"`+inside+`":`, prior, "}}}")
		case "configuration":
			_, _ = w.WriteString(head + parse(m.value).with("root_module", config).String())
		default:
			_, _ = w.WriteString(head + string(m.value))
		}
	}
	_, _ = w.WriteString("}\n")
	return w.Flush()
}

// Copies repeats a plan, copy k in module.cell[k], or with named set in module.cell_k so that the configuration grows too.
func Copies(out io.Writer, plan []byte, copies int, named bool) error {
	s, err := read(plan)
	if err != nil {
		return err
	}
	stamped := func(template string) part {
		template = objectID.ReplaceAllString(template, "$1-@ID@$2")
		return func(k int) string {
			module, call := fmt.Sprintf("module.cell[%d]", k), "module.cell"
			if named {
				module = fmt.Sprintf("module.cell_%d", k)
				call = module
			}
			return strings.NewReplacer("@MODULE@", module, "@CALL@", call, "@ID@", fmt.Sprintf("%04x", k)).Replace(template)
		}
	}
	inModule := func(entries []object, withModule bool) string {
		texts := make([]string, len(entries))
		for i, e := range entries {
			e = e.with("address", `"@MODULE@.`+string(e.get("address")[1:]))
			if dependencies := e.get("depends_on"); dependencies != nil {
				e = e.with("depends_on", strings.NewReplacer(`["`, `["@CALL@.`, `,"`, `,"@CALL@.`).Replace(string(dependencies)))
			}
			if withModule {
				e = e.with("module_address", `"@MODULE@"`)
			}
			texts[i] = e.String()
		}
		return strings.Join(texts, ",")
	}
	child := func(entries []object) part {
		return stamped(`{"resources":[` + inModule(entries, false) + `],"address":"@MODULE@"}`)
	}
	calls := []string{fmt.Sprintf(`"cell":{"source":"./cell","module":%s,"count_expression":{"constant_value":%d}}`, s.config, copies)}
	if named {
		calls = nil
		for k := range copies {
			calls = append(calls, fmt.Sprintf(`"cell_%d":{"source":"./cell","module":%s}`, k, s.config))
		}
	}
	config := `{"module_calls":{` + strings.Join(calls, ",") + `}}`
	return s.write(out, copies, "child_modules", child(s.planned), stamped(inModule(s.changes, true)), child(s.prior), config)
}

// model returns the entry at an address with another key, a fresh id, and its names exchanged in pairs.
func model(entries []object, address string) func(i int, key string, names ...string) string {
	resource, _, _ := strings.Cut(address, "[")
	template := ""
	for _, e := range entries {
		if string(e.get("address")) == strconv.Quote(address) {
			template = objectID.ReplaceAllString(e.with("address", `"`+resource+`[@QUOTED@]"`).with("index", "@KEY@").String(), "$1-@ID@$2")
		}
	}
	return func(i int, key string, names ...string) string {
		fills := append(names, "@QUOTED@", strings.ReplaceAll(key, `"`, `\"`), "@KEY@", key, "@ID@", fmt.Sprintf("%05x", i))
		return strings.NewReplacer(fills...).Replace(template)
	}
}

// name is unique for each i, and holds no number that would give the position away.
func name(i int) string {
	return "db-" + strings.Map(func(r rune) rune { return r - '0' + 'a' }, strconv.Itoa(i*7919%1000003)) + "-data"
}

// Shifted is one resource of n volumes whose first name is removed, so that all shift. plan is silent-shift/change.
func Shifted(out io.Writer, plan []byte, n int) error {
	s, err := read(plan)
	if err != nil {
		return err
	}
	const kept, last = "aws_ebs_volume.db[1]", "aws_ebs_volume.db[4]"
	planned, update, remove, prior := model(s.planned, kept), model(s.changes, kept), model(s.changes, last), model(s.prior, kept)
	names := func(i int) []string {
		return []string{"db-catalog-data", name(i), "db-orders-data", name(i + 1), "db-users-data", name(i)}
	}
	after := func(i int) string {
		if i == n-1 {
			return ""
		}
		return planned(i, strconv.Itoa(i), names(i)...)
	}
	change := func(i int) string {
		if i == n-1 {
			return remove(i, strconv.Itoa(i), names(i)...)
		}
		return update(i, strconv.Itoa(i), names(i)...)
	}
	before := func(i int) string { return prior(i, strconv.Itoa(i), names(i)...) }
	return s.write(out, n, "resources", after, change, before, string(s.config))
}

// Rekeyed is one resource of n volumes that goes from count to for_each with no moved block. plan is volumes-wraparound/for-each.
func Rekeyed(out io.Writer, plan []byte, n int) error {
	s, err := read(plan)
	if err != nil {
		return err
	}
	const old, next, recorded = "aws_ebs_volume.data[0]", `aws_ebs_volume.data["0:/dev/sdg"]`, "node-1-sdg"
	byIndex := func(entries []object) part {
		entry := model(entries, old)
		return func(i int) string { return entry(i, strconv.Itoa(i), recorded, name(i)) }
	}
	byName := func(entries []object) part {
		entry := model(entries, next)
		return func(i int) string { return entry(i, strconv.Quote(name(i)), recorded, name(i)) }
	}
	remove, create := byIndex(s.changes), byName(s.changes)
	both := func(i int) string { return remove(i) + "," + create(i) }
	return s.write(out, n, "resources", byName(s.planned), both, byIndex(s.prior), string(s.config))
}
