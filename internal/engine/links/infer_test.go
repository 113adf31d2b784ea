package links_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

const (
	nodes = "aws_instance.node"
	users = "acme_user.u"
)

func nodeID(key any) string { return fmt.Sprintf("i-%v-0a1b2c3d", key) }

// addNodes adds nodes that are kept, and then nodes that are created.
func addNodes(p *testkit.Plan, resource string, kept, created []any) {
	for _, key := range kept {
		p.Keep(at(resource, key), attrs{"id": nodeID(key)})
	}
	for _, key := range created {
		p.Create(at(resource, key), nil)
	}
}

func TestInference(t *testing.T) {
	type pick struct {
		key  any
		node any // nil where the value is unknown
	}
	counted := func(targets ...any) (out []pick) {
		for i, node := range targets {
			out = append(out, pick{i, node})
		}
		return out
	}
	for name, c := range map[string]struct {
		kept, created []any
		picks         []pick
		want          []any // the node of each unknown value; nil where the plan cannot tell
	}{
		"mod 6 and not mod 3": {[]any{0, 1, 2}, []any{3, 4, 5}, counted(0, 1, 2, nil, nil, nil, 0, 1, 2, nil), []any{3, 4, 5, 3}},
		"the only new node":   {[]any{0, 1}, []any{2}, counted(1, nil, 1, 0, nil), []any{2, 2}},
		"part of the key": {
			[]any{"oak"}, []any{"ash", "elm"}, []pick{{"oak:f", "oak"}, {"ash:f", nil}, {"elm:f", nil}}, []any{"ash", "elm"},
		},
		"names that count from 1": {
			[]any{"n1"}, []any{"n2", "n3"}, []pick{{"d1", "n1"}, {"d2", nil}, {"d3", nil}, {"d4", "n1"}, {"d5", nil}}, []any{"n2", "n3", "n2"},
		},
		"an even spread": {[]any{0, 1}, []any{2, 3}, counted(0, 0, 0, 1, 1, nil, nil, nil, nil, nil), []any{2, 2, 2, 3, 3}},

		"no rule fits":           {[]any{0, 1}, []any{2, 3}, counted(1, nil, 1, 0, nil), []any{nil, nil}},
		"either part of the key": {[]any{"a"}, []any{"b", "c"}, []pick{{"a-a", "a"}, {"b-c", nil}, {"b-b", nil}}, []any{nil, "b"}},
		"a division or an even spread": {
			[]any{0}, []any{1, 2, 3}, counted(0, 0, 0, nil, nil, nil, nil, nil, nil, nil), []any{1, 1, nil, 2, 2, nil, 3},
		},
		"names in an unrecorded order":   {[]any{"oak"}, []any{"ash", "elm"}, counted("oak", nil, nil), []any{nil, nil}},
		"no pair, and other keys":        {nil, []any{0, 1}, counted(nil, nil, nil), []any{nil, nil, nil}},
		"sorted, so that all is unknown": {[]any{0}, []any{1}, counted(nil, nil, nil), []any{nil, nil, nil}},
	} {
		t.Run(name, func(t *testing.T) {
			p := testkit.NewPlan(t)
			addNodes(p, nodes, c.kept, c.created)
			var asked []string
			for _, pick := range c.picks {
				if pick.node != nil {
					p.Create(at(users, pick.key), attrs{"host": nodeID(pick.node)})
				} else {
					p.Create(at(users, pick.key), attrs{"host": unknown})
					asked = append(asked, at(users, pick.key))
				}
			}
			p.Refer(users, "host", nodes, "count.index")
			a := p.Analyze()
			for i, address := range asked {
				want := "host resource " + nodes
				if c.want[i] != nil {
					want = "host inferred " + at(nodes, c.want[i])
				}
				assert.Equal(t, []string{want}, linksOf(t, a, address), address)
			}
		})
	}
}

func TestEqualKeysArePairedButNotFirmly(t *testing.T) {
	p := testkit.NewPlan(t)
	addNodes(p, nodes, nil, []any{"a", "b"})
	p.Create(at(users, "a"), attrs{"host": unknown})
	p.Create(at(users, "b"), attrs{"host": unknown})
	p.Refer(users, "host", nodes, "each.key")
	a := p.Analyze()
	assert.Equal(t, []string{"host inferred " + at(nodes, "b")}, linksOf(t, a, at(users, "b")))
	assert.False(t, a.Links.From(a.Snapshot.Instance(at(users, "b")), snapshot.After)[0].Firm())
}

func TestAWholeUnknownListIsNotItsNewMember(t *testing.T) {
	p := testkit.NewPlan(t)
	addNodes(p, nodes, []any{0}, []any{1})
	p.Update(users, attrs{"members": []any{nodeID(0)}}, attrs{"members": unknown})
	p.Refer(users, "members", nodes)
	assert.Equal(t, []string{"members resource " + nodes}, linksOf(t, p.Analyze(), users))
}

func TestInferenceStaysOutOfOtherModuleInstances(t *testing.T) {
	p := testkit.NewPlan(t)
	p.Keep("aws_instance.shared", attrs{"id": nodeID("shared")})
	for i := range 3 {
		module := at("module.m", i) + "."
		if i == 0 {
			p.Keep(module+nodes, attrs{"id": nodeID(i)})
			p.Keep(module+users, attrs{"host": nodeID(i)})
		} else {
			p.Create(module+nodes, nil)
			p.Create(module+users, attrs{"host": unknown})
		}
	}
	p.Refer("module.m", "override", "aws_instance.shared.id", "aws_instance.shared")
	p.Refer("module.m."+users, "host", "var.override", nodes+".id", nodes)
	a := p.Analyze()
	for _, module := range []string{"module.m[1].", "module.m[2]."} {
		assert.Equal(t, []string{"host inferred " + module + nodes}, linksOf(t, a, module+users))
	}
}

func TestALocalMayHoldMoreThanTheKnownPairsShow(t *testing.T) {
	const spare = "aws_instance.spare"
	for name, references := range map[string][]string{"all behind it": {"local.ids"}, "joined with it": {"local.ids", spare}} {
		t.Run(name, func(t *testing.T) {
			p := testkit.NewPlan(t)
			addNodes(p, nodes, []any{0}, []any{1})
			addNodes(p, spare, nil, []any{0})
			for i, host := range []any{nodeID(0), unknown, unknown, nodeID(0)} {
				p.Update(at(users, i), attrs{"host": nodeID(0)}, attrs{"host": host}).DependsOn = []string{nodes, spare}
			}
			p.Refer(users, "host", append(references, "count.index")...)
			a := p.Analyze()
			assert.ElementsMatch(t, []string{"host resource " + nodes, "host resource " + spare}, linksOf(t, a, at(users, 1)))
		})
	}
}
