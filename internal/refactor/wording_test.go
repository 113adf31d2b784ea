package refactor_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/refactor"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

const eightAgents = "remove-one-node/before.tfstate"

func TestVerdictsAccountForWhatTheyCountUnderTodaysNames(t *testing.T) {
	req := ask("aws_ebs_volume.scratch", "")
	req.Remove, req.Without = []string{"aws_ebs_volume.scratch[2]"}, []string{"aws_volume_attachment.scratch"}
	o := explore(t, testkit.Case(t, eightAgents), req).Outcomes
	assert.Contains(t, o.Planned.Sentence.String(), "2 objects that should stay: agent[7], with 1 attachment.")
	assert.Contains(t, o.Planned.Sentence.String(), "The edit reaches aws_volume_attachment.scratch too")
	assert.Contains(t, o.Reordered.Sentence.String(), "Removing agent[2] detaches 5 volumes")
	assert.Regexp(t, `detaches 4 volumes.* 4 attachments are rebuilt.* 1 attachment may be rebuilt: scratch\[7\]`, o.WithMoved.Sentence)
}

func TestKeysThatAreNamesAreKept(t *testing.T) {
	for _, c := range []struct {
		keys, names [2]string
		isKept      bool
	}{
		{[2]string{"ash", "birch"}, [2]string{"db-ash", "db-birch"}, true},
		{[2]string{"svc0", "svc1"}, [2]string{"/shop/svc0", "/shop/svc1"}, true},
		{[2]string{"node-0", "node-1"}, [2]string{"ash", "birch"}, false},
		{[2]string{"0", "1"}, [2]string{"ash", "birch"}, false},
	} {
		p := testkit.NewPlan(t)
		for i, key := range c.keys {
			p.Keep(`aws_iam_user.u["`+key+`"]`, attrs{"id": "id-" + key, "name": c.names[i]})
		}
		r := explore(t, p.Analyze(), ask("aws_iam_user.u", ""))
		assert.Equal(t, c.isKept, r.GainsNothing, c.keys)
		assert.Equal(t, c.isKept, len(r.Moves) == 0, c.keys)
		assert.False(t, explore(t, p.Analyze(), ask("aws_iam_user.u", "{name}")).GainsNothing, c.keys)
	}
}

func TestATypoGetsAHint(t *testing.T) {
	a := testkit.Case(t, eightAgents)
	for hint, req := range map[string]refactor.Request{
		"Did you mean `aws_instance.agent`?": ask("aws_instance.agnt", ""),
		"Did you mean `aws_vpc.main`?":       ask("aws_vpc.Main", ""),
		"Try `my_agents`.":                   {Resources: []string{"aws_instance.agent"}, Into: "my agents"},
	} {
		_, err := refactor.Explore(t.Context(), a, req)
		assert.ErrorContains(t, err, hint)
	}
	r, err := refactor.Explore(t.Context(), a, ask("aws_instance.agent", "n-{privat_ip}"))
	require.NoError(t, err)
	assert.Contains(t, said(r.Problems), "Did you mean n-{private_ip}?")
}

func TestGoodKeysGetNoPatch(t *testing.T) {
	const plan = "deferred-data-source/before.tfstate"
	req := ask("aws_instance.app", "")
	for _, req.Add = range []string{"", "another"} {
		_, err := explore(t, testkit.Case(t, plan), req).Patch()
		assert.ErrorContains(t, err, "There is nothing to patch")
	}
}

func TestAnEditUnderCountSaysWhatItTakesToFollowTheIndex(t *testing.T) {
	req := ask("module.frontend.aws_instance.web", "")
	req.Add, req.At = "web00", 1
	o := explore(t, testkit.Case(t, "list-removal/before.state.json"), req).Outcomes
	assert.Regexp(t, `tags\.Name.* computed from the index`, o.Planned.Sentence.String())
}
