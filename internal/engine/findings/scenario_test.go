package findings_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/present/board"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

type attrs = testkit.Attrs

var at = testkit.At

// scenario is a made-up plan and what its reader must be told.
type scenario struct {
	build func(p *testkit.Plan)
	want  []string // every finding in order, as "kind severity: title"
	says  []string // in the first finding, or in a note
	never []string
	pairs []string // of the first finding, as "from>to" in short
}

func run(t *testing.T, scenarios map[string]scenario) {
	for name, c := range scenarios {
		t.Run(name, func(t *testing.T) {
			p := testkit.NewPlan(t)
			c.build(p)
			a := p.Analyze()
			var text string
			for _, f := range a.Findings {
				assert.NotZero(t, board.OfFinding(f), "every finding has a picture")
			}
			if len(a.Findings) > 0 {
				f := a.Findings[0]
				text = fmt.Sprintln(f.Explanation, f.Evidence, f.Remedy, f.KnockOn)
				if c.pairs != nil {
					assert.Equal(t, c.pairs, append([]string{}, group.Map(f.Pairs, func(p findings.Pair) string {
						return identity.Short(a.Snapshot.Instance(p.From)) + ">" + identity.Short(a.Snapshot.Instance(p.To))
					})...))
				}
			}
			for _, n := range a.Notes {
				text += fmt.Sprintln(n.Title+":", n.Detail)
			}
			titles := strings.Join(group.Map(a.Findings,
				func(f *findings.Finding) string { return fmt.Sprintf("%s %s: %s", f.Kind, f.Severity, f.Title) }), "\n")
			assert.Equal(t, strings.Join(c.want, "\n"), titles)
			for _, phrase := range c.says {
				assert.Contains(t, text, phrase)
			}
			for _, phrase := range c.never {
				assert.NotContains(t, text, phrase)
			}
		})
	}
}

// idOf makes up an id that no other address has.
func idOf(address string) string { return fmt.Sprintf("id-%x", address) }

func existing(address string, values attrs) attrs {
	return testkit.Merge(attrs{"id": idOf(address)}, values)
}

// change plans an instance as Terraform would. Values are nil where it does not exist.
func change(p *testkit.Plan, address string, before, after attrs, replace bool) {
	switch {
	case before == nil:
		p.Create(address, after)
	case after == nil:
		p.Delete(address, existing(address, before))
	case fmt.Sprint(before) == fmt.Sprint(after):
		p.Keep(address, existing(address, before))
	case replace:
		p.Replace(address, existing(address, before), after)
	default:
		p.Update(address, existing(address, before), after)
	}
}

const replaced, inPlace = true, false

// element is one item of a list, on one side of the plan.
type element struct {
	name  string
	index int
	all   []string
	after bool
}

// pick returns the value for the element's side.
func (e element) pick(before, after any) any {
	if e.after {
		return after
	}
	return before
}

// list plans a list of space-separated names. Its format takes the index for %d, or the name for %q.
func list(p *testkit.Plan, format, before, after string, replace bool, values func(element) attrs) {
	var addresses []string
	var sides [2]map[string]attrs
	for side, names := range [][]string{strings.Fields(before), strings.Fields(after)} {
		sides[side] = map[string]attrs{}
		for i, name := range names {
			var key any = i
			if strings.Contains(format, "%q") {
				key = name
			}
			address := fmt.Sprintf(format, key)
			addresses, sides[side][address] = append(addresses, address), values(element{name, i, names, side == 1})
		}
	}
	for _, address := range group.Unique(addresses) {
		change(p, address, sides[0][address], sides[1][address], replace)
	}
}

func named(e element) attrs  { return attrs{"name": e.name} }
func tagged(e element) attrs { return attrs{"tags": attrs{"Name": e.name}} }

// listed is a scenario's plan of one list.
func listed(format, before, after string, replace bool, values func(element) attrs) func(*testkit.Plan) {
	return func(p *testkit.Plan) { list(p, format, before, after, replace, values) }
}

func both(builds ...func(*testkit.Plan)) func(*testkit.Plan) {
	return func(p *testkit.Plan) {
		for _, build := range builds {
			build(p)
		}
	}
}

// exchanged is a plan that destroys one instance and creates another.
func exchanged(from string, before attrs, to string, after attrs) func(*testkit.Plan) {
	return func(p *testkit.Plan) {
		p.Delete(from, existing(from, before))
		p.Create(to, after)
	}
}

func kept(address string, values attrs) func(*testkit.Plan) {
	return func(p *testkit.Plan) { p.Keep(address, existing(address, values)) }
}

func one(finding string) []string { return []string{finding} }
