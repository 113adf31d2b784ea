package controls_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/present/controls"
	"github.com/keyshift/keyshift/internal/present/search"
	"github.com/keyshift/keyshift/internal/refactor"
	"github.com/keyshift/keyshift/internal/refactor/family"
	"github.com/keyshift/keyshift/internal/refactor/keys"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

const (
	agents  = "remove-one-node/before.tfstate"
	removal = "list-removal/change.plan.json"
	web     = "module.frontend.aws_instance.web"
)

func explore(t *testing.T, name, resource string, req refactor.Request) *refactor.Result {
	req.Resources = []string{resource}
	r, err := refactor.Explore(t.Context(), testkit.Case(t, name), req)
	require.NoError(t, err)
	return r
}

func spelled(entries []controls.Entry) []string {
	return group.Map(entries, func(e controls.Entry) string {
		short := "-"
		if e.Element != nil {
			short = e.Element.Short()
		}
		return fmt.Sprintf("%s %s %s", short, e.Key, e.Fate)
	})
}

func TestEntriesFollowObjects(t *testing.T) {
	const first, second = "web[0] web01.example.com ", "web[1] web02.example.com "
	for name, c := range map[string]struct {
		plan string
		req  refactor.Request
		want []string
	}{
		"the first is taken out": {removal, refactor.Request{}, []string{first + "destroyed", second + "kept"}},
		"a swap":                 {"list-removal/swap.plan.json", refactor.Request{}, []string{first + "kept", second + "kept"}},
		"by index":               {removal, refactor.Request{Key: keys.Present}, []string{"web[0] 0 replaced", "web[1] 1 destroyed"}},
		"renamed":                {removal, refactor.Request{Into: "www", Add: "x"}, []string{first + "destroyed", second + "kept", "- x new"}},
		"one more": {
			"list-removal/append.plan.json", refactor.Request{}, []string{first + "kept", second + "kept", "web[2] web03.example.com new"},
		},
		"not one more": {
			"list-removal/append.plan.json", refactor.Request{Remove: []string{web + "[2]"}},
			[]string{first + "kept", second + "kept", "web[2] web03.example.com not created"},
		},
		"no answer": {removal, refactor.Request{Key: "x"}, []string{"web[0] x ", "web[1] x "}},
	} {
		r := explore(t, c.plan, web, c.req)
		assert.Equal(t, c.want, spelled(controls.Entries(r, r.Outcomes.WithMoved)), name)
	}
}

func TestEntriesOfEveryRecordedPlanAgreeWithTheMovedBlocks(t *testing.T) {
	plans, err := filepath.Glob(testkit.Path("*/change.plan.json"))
	require.NoError(t, err)
	for _, path := range plans {
		name := filepath.Base(filepath.Dir(path)) + "/change.plan.json"
		for _, choice := range group.Where(family.Choices(testkit.Case(t, name).Snapshot), func(c family.Choice) bool { return c.Keyed }) {
			r := explore(t, name, choice.Address, refactor.Request{})
			if len(r.Problems) > 0 {
				continue
			}
			movedTo, created := map[string]string{}, 0
			for _, m := range r.Moves {
				movedTo[m.From] = m.To
			}
			for _, e := range controls.Entries(r, r.Outcomes.WithMoved) {
				if e.Fate == controls.Created {
					created++
				} else if to, moves := movedTo[e.Element.Address]; moves {
					assert.True(t, strings.HasSuffix(to, addr.Name(e.Key).String()), "%s: %s is listed with the key %s", name, to, e.Key)
				}
			}
			if choice.Type != "" {
				assert.Len(t, group.Where(r.Outcomes.WithMoved.Instances, func(p refactor.Prediction) bool {
					at, err := addr.ParseInstance(p.Address)
					return err == nil && at.Block() == choice.Address && p.Action == snapshot.Create.String()
				}), created, "%s: %s", name, choice.Address)
			}
			for _, p := range r.Placeholders() {
				_, problem := keys.Parse(p.Text)
				assert.Nil(t, problem, "%s: %s", name, p.Text)
			}
		}
	}
}

func TestFindLooksInTheWholeUpload(t *testing.T) {
	const agent = "aws_instance.agent"
	for name, c := range map[string]struct {
		file, resource, text string
		without              []string
		found, elsewhere     string
	}{
		"in the subject":          {agents, agent, "10.20.1.9", nil, "agent[2]", ""},
		"in a relative":           {agents, "aws_ebs_volume.scratch", " 10.20.1.9 ", nil, "scratch[2]", ""},
		"in one that is left out": {agents, "aws_ebs_volume.scratch", "10.20.1.9", []string{agent}, "", agent + "[2]"},
		"in another resource":     {agents, "aws_vpc.main", "10.20.1.9", nil, "", agent + "[2]"},
		"nowhere":                 {agents, agent, "10.99.", nil, "", ""},
		"not in its successor":    {removal, web, "web02", nil, "web[1]", ""},
	} {
		r := explore(t, c.file, c.resource, refactor.Request{Without: c.without})
		found, elsewhere := controls.Find(r, controls.Entries(r, r.Outcomes.WithMoved), c.text)
		assert.Equal(t, c.found, strings.Join(group.Map(found, func(e controls.Entry) string { return e.Element.Short() }), " "), name)
		assert.Equal(t, c.elsewhere, strings.Join(group.Map(elsewhere, func(h search.Hit) string { return h.In.Address }), " "), name)
	}
}

func TestPlaceholdersHoldNoSecret(t *testing.T) {
	for _, choice := range family.Choices(testkit.Case(t, "secrets/before.tfstate").Snapshot) {
		offered := explore(t, "secrets/before.tfstate", choice.Address, refactor.Request{}).Placeholders()
		require.NotEmpty(t, offered)
		assert.NotRegexp(t, `CANARY|\(hidden`, fmt.Sprint(offered))
	}
}
