package links_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

func fates(changes []links.Change) []string {
	return group.Map(changes, func(c links.Change) string { return fmt.Sprint(c.Fate, " ", c.Target()) })
}

func TestFatesOfRecordedLinks(t *testing.T) {
	for name, c := range map[string]struct {
		plan, from string
		want       []string
	}{
		"a trigger, which plans do not record": {
			"every-action/change", "terraform_data.follower", []string{"kept terraform_data.replaced"},
		},
		"the resource before, and its one instance afterwards": {
			"module-shift/change", "module.tenant[1].aws_iam_user_policy.consume",
			[]string{"kept module.tenant[1].aws_sqs_queue.jobs", "kept module.tenant[1].aws_iam_user.worker"},
		},
		"a host that is rebuilt, and cannot be told": {
			"flatten-pairs/with-new-image", "aws_volume_attachment.log[0]",
			[]string{"unsure aws_instance.broker[0]", "kept aws_instance.broker", "kept aws_ebs_volume.log[0]"},
		},
		"a host that stays, and a new one that cannot be told": {
			"flatten-pairs/change", "aws_volume_attachment.log[3]",
			[]string{"removed aws_instance.broker[0]", "added aws_instance.broker", "kept aws_ebs_volume.log[3]"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			a := testkit.Case(t, c.plan+".plan.json")
			assert.ElementsMatch(t, c.want, fates(a.Links.Outgoing(a.Snapshot.Instance(c.from))))
		})
	}
}

func TestBothEndsAgreeOnAFate(t *testing.T) {
	for plan, to := range map[string]string{"every-action": "terraform_data.replaced", "module-shift": "module.tenant[1].aws_sqs_queue.jobs"} {
		a := testkit.Case(t, plan+"/change.plan.json")
		assert.Contains(t, fates(a.Links.Incoming(a.Snapshot.Instance(to))), "kept "+to)
	}
}

func TestARecordedDependencyEndsOnlyOnEvidence(t *testing.T) {
	const arn = "arn:aws:sqs:us-west-2:123456789012:jobs"
	for name, c := range map[string]struct{ before, after, want string }{
		"no value shows it":      {"allow nothing", "allow all", "kept"},
		"the text still has it":  {"read " + arn, "write " + arn, "kept"},
		"the text loses its ARN": {"read " + arn, "read nothing", "removed"},
	} {
		t.Run(name, func(t *testing.T) {
			p := testkit.NewPlan(t)
			p.Keep("acme_queue.jobs", attrs{"id": "q-0a1b2c3d", "arn": arn})
			p.Update("acme_policy.p", attrs{"id": "p", "text": c.before}, attrs{"text": c.after}).DependsOn = []string{"acme_queue.jobs"}
			p.Refer("acme_policy.p", "text")
			a := p.Analyze()
			assert.Equal(t, []string{c.want + " acme_queue.jobs"}, fates(a.Links.Outgoing(a.Snapshot.Instance("acme_policy.p"))))
		})
	}
}
