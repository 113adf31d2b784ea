package attach_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

func TestAPolicyThatNamesAQueueAttachesNothing(t *testing.T) {
	assert.Empty(t, fates(testkit.Case(t, "module-shift/change.plan.json")))
}

func TestOnlyAnAttributeThatHoldsAnIDIsAnEnd(t *testing.T) {
	const grant, queue = "acme_grant.g", "acme_queue.q"
	for name, c := range map[string]struct {
		attribute string
		today     func(id string) string // nil in a first deploy
		isEnd     bool
	}{
		"an id":                  {"queue", func(id string) string { return id }, true},
		"a URL around the id":    {"queue", func(id string) string { return "https://example.com/" + id + "/in?x=1" }, false},
		"a script around the id": {"queue", func(id string) string { return "#!/bin/sh\nwatch " + id }, false},
		"an unknown id":          {"queue", nil, true},
		"an unknown policy":      {"access_policy", nil, false},
	} {
		t.Run(name, func(t *testing.T) {
			p := testkit.NewPlan(t)
			p.Refer(grant, "server_id", node, "count.index")
			p.Refer(grant, c.attribute, queue, "count.index")
			keepNodes(p, 2)
			for i := range 2 {
				unknown := attrs{c.attribute: testkit.Unknown, "server_id": nodeID(i)}
				if c.today == nil {
					p.Create(at(queue, i), attrs{"id": testkit.Unknown})
					p.Create(at(grant, i), unknown)
					continue
				}
				p.Replace(at(queue, i), attrs{"id": volumeID(i)}, attrs{"id": testkit.Unknown})
				p.Replace(at(grant, i), attrs{c.attribute: c.today(volumeID(i)), "server_id": nodeID(i)}, unknown)
			}
			assert.Equal(t, c.isEnd, len(p.Analyze().Attachments[snapshot.After]) > 0)
		})
	}
}
