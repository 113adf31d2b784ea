package objects_test

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/engine/attach"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/present/objects"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

type index struct {
	t              *testing.T
	terms, details bytes.Buffer
}

func indexOf(t *testing.T, a *analysis.Analysis) *index {
	x, all := &index{t: t}, objects.Of(a)
	require.NoError(t, objects.WriteTerms(&x.terms, all))
	require.NoError(t, objects.WriteDetails(&x.details, all))
	return x
}

func (x *index) search(text string) objects.Result {
	return objects.For(text, false).In(x.terms.Bytes())
}

func (x *index) find(text string) []objects.Object {
	found, err := objects.ReadDetails(bytes.NewReader(x.details.Bytes()), x.search(text).Whole.Lines())
	require.NoError(x.t, err)
	return found
}

// say returns what is said of the objects that have a text whole.
func (x *index) say(text string) string {
	return strings.Join(group.Map(x.find(text), func(o objects.Object) string {
		return strings.Join(group.Map(o.Effects, func(e objects.Effect) string { return e.Sentence().String() }), "; ")
	}), " | ")
}

func named(id, name string) testkit.Attrs {
	return testkit.Attrs{"id": id, "tags": testkit.Attrs{"Name": name}}
}

const volume, nodeA, nodeB = "vol-0aaaa1111", "i-0aaaa1111", "i-0bbbb2222"

func TestBothEndsOfAnAttachmentAreTouched(t *testing.T) {
	const at = "aws_volume_attachment.data"
	attached := testkit.Attrs{"id": "vai-1", "volume_id": volume, "instance_id": nodeA, "device_name": "/dev/sdf"}
	for name, c := range map[string]struct {
		plan         func(p *testkit.Plan)
		volume, host string
	}{
		"kept":     {func(p *testkit.Plan) { p.Keep(at, attached) }, "Left alone; On a", "Left alone"},
		"detached": {func(p *testkit.Plan) { p.Delete(at, attached) }, "Detached from a", "Loses data"},
		"attached": {func(p *testkit.Plan) { p.Create(at, attached) }, "Attached to a", "Gains data"},
		"moved":    {func(p *testkit.Plan) { p.Replace(at, attached, testkit.Attrs{"instance_id": nodeB}) }, "Moved from a to b", "Loses data"},
		"reslotted": {
			func(p *testkit.Plan) { p.Replace(at, attached, testkit.Attrs{"device_name": "/dev/sdg"}) },
			"Moved from /dev/sdf to /dev/sdg on a", "Has data detached, and attached again",
		},
		"reattached": {
			func(p *testkit.Plan) { p.Replace(at, attached, nil) },
			"Detached from a, and attached again", "Has data detached, and attached again",
		},
		"untold": {
			func(p *testkit.Plan) { p.Replace(at, attached, testkit.Attrs{"instance_id": testkit.Unknown}) },
			"Cannot tell whether it stays on a", "Cannot tell whether it keeps data",
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := testkit.NewPlan(t)
			p.Keep("aws_ebs_volume.data", named(volume, "data"))
			p.Keep("aws_instance.a", named(nodeA, "a"))
			p.Keep("aws_instance.b", named(nodeB, "b"))
			c.plan(p)
			x := indexOf(t, p.Analyze())
			assert.Equal(t, c.volume, x.say(volume))
			assert.Equal(t, c.host, x.say(nodeA))
			assert.Equal(t, name != "kept", objects.For(volume, true).In(x.terms.Bytes()).Whole.Count == 1)
		})
	}
}

func TestOwnActions(t *testing.T) {
	p := testkit.NewPlan(t)
	p.Delete("aws_instance.gone", named("i-01111aaaa", "gone"))
	p.Replace("aws_ebs_volume.again", named("vol-02222aaaa", "again"), testkit.Attrs{"id": testkit.Unknown})
	p.Update("aws_ebs_volume.tagged", named("vol-03333aaaa", "before"), testkit.Attrs{"tags": testkit.Attrs{"Name": "after"}})
	p.Create("aws_vpc.new", testkit.Attrs{"id": testkit.Unknown, "tags": testkit.Attrs{"Name": "Größe"}})
	x := indexOf(t, p.Analyze())
	for text, want := range map[string]string{
		"I-01111AAAA": "Destroyed", "aws_ebs_volume.again": "Rebuilt", "GRÖSSE": "Created", "gro\u0308ße": "Created",
		"before": "Updated; Its name changes from before to after", "after": "Updated; Its name changes from before to after", "gon": "",
	} {
		assert.Equal(t, want, x.say(text), text)
	}
	assert.Equal(t, 1, x.search("gon").Part.Count)
	assert.Equal(t, []int{0, 1}, x.search("aws_ebs").Part.Lines())
	assert.Zero(t, x.search("go").Part.Count, "two characters match only whole")
	assert.Zero(t, x.search("i-01111aaaa\tgone").Part.Count, "a query spans no two terms")
}

func TestWhatIsTouchedIsShownBeforeWhatIsNot(t *testing.T) {
	p := testkit.NewPlan(t)
	for i := range 8 {
		p.Keep(testkit.At("aws_ebs_volume.data", i), testkit.Attrs{"size": i})
	}
	p.Delete("aws_ebs_volume.data[8]", testkit.Attrs{"size": 8})
	matches := indexOf(t, p.Analyze()).search("volume.data").Part
	assert.Equal(t, 9, matches.Count)
	assert.Equal(t, []int{0, 1, 2, 3, 8}, matches.Lines())
}

func TestObjectsWithoutAnInstance(t *testing.T) {
	p := testkit.NewPlan(t)
	attached := testkit.Attrs{"id": "vai-1", "volume_id": volume, "instance_id": nodeA, "device_name": "/dev/sdf"}
	p.Replace("aws_volume_attachment.data", attached, testkit.Attrs{"instance_id": nodeB})
	disk := func(id string, size int) []any {
		return []any{testkit.Attrs{"volume_id": id, "device_name": "/dev/sdh", "volume_size": size}}
	}
	p.Delete("aws_instance.old", testkit.Merge(named("i-0cccc3333", "old"), testkit.Attrs{"ebs_block_device": disk("vol-0cccc3333", 8)}))
	p.Update("aws_instance.big", testkit.Merge(named("i-0dddd4444", "big"), testkit.Attrs{"ebs_block_device": disk("vol-0dddd4444", 8)}),
		testkit.Attrs{"ebs_block_device": disk("vol-0dddd4444", 16)})
	x := indexOf(t, p.Analyze())
	assert.Equal(t, "Moved from "+nodeA+" to "+nodeB, x.say(volume))
	assert.Equal(t, "aws_volume_attachment.data", x.find(volume)[0].Address)
	assert.Equal(t, "Destroyed", x.say("vol-0cccc3333"))
	assert.Equal(t, "Updated; On big", x.say("vol-0dddd4444"))
}

func TestPlaceholdersAreNotIndexed(t *testing.T) {
	p := testkit.NewPlan(t)
	p.Keep("aws_ebs_volume.data", named("(hidden#1)", "disk-(hidden#2)-west"))
	x := indexOf(t, p.Analyze())
	assert.NotContains(t, x.terms.String(), "hidden")
	assert.Zero(t, x.search("disk--west").Part.Count)
	assert.Equal(t, 1, x.search("-west").Part.Count)
	assert.Empty(t, x.find("aws_ebs_volume.data")[0].ID)
}

func kindsOf(o objects.Object) []objects.Kind {
	return group.Map(o.Effects, func(e objects.Effect) objects.Kind { return e.Kind })
}

// The index must agree with the analysis on every recorded file.
func TestRecordedFiles(t *testing.T) {
	seen := map[objects.Kind]bool{}
	for _, name := range testkit.Recorded(t) {
		content, err := os.ReadFile(name)
		require.NoError(t, err)
		a := testkit.Analyze(t, content)
		byAddress := map[string]objects.Object{}
		for _, o := range objects.Of(a) {
			if o.Place == objects.AsInstance {
				byAddress[o.Address] = *o
			}
			assert.NotEmpty(t, o.Effects, "%s: %s", name, o.Address)
			assert.False(t, a.Snapshot.Kind == snapshot.State && o.IsTouched(), "%s: %s", name, o.Address)
			for _, e := range o.Effects {
				seen[e.Kind] = true
				assert.NotEmpty(t, e.Sentence().String(), e.Kind)
			}
		}
		for _, in := range group.Where(a.Snapshot.Instances, (*snapshot.Instance).Managed) {
			o := byAddress[in.ID()]
			assert.True(t, o.IsTouched() || !in.Changes(), "%s: %s", name, in.Address)
			if in.Previous != nil {
				assert.Contains(t, o.Effects, objects.Effect{Kind: objects.Readdressed, From: in.Previous.String(), To: in.Address}, name)
			}
		}
		for _, at := range a.Attachments[snapshot.Before] {
			if at.Object.In == nil || at.Fate != attach.Moved {
				continue
			}
			o := byAddress[at.Object.In.ID()]
			assert.NotContains(t, kindsOf(o), objects.LeftAlone, name)
			for _, e := range group.Where(o.Effects, func(e objects.Effect) bool { return e.Kind == objects.Moved }) {
				assert.True(t, !at.Other.Host.Inferred() || strings.HasSuffix(e.Sentence().String(), "(inferred)"), "%s: %s", name, o.Address)
			}
		}
	}
	for _, kind := range []objects.Kind{
		objects.Moved, objects.Readdressed, objects.Recreated, objects.Imported, objects.Forgotten, objects.Held,
	} {
		assert.True(t, seen[kind], kind)
	}
}

func TestWhatAnIncompletePlanOmitsIsNotLeftAlone(t *testing.T) {
	p := testkit.NewPlan(t)
	p.Keep("aws_ebs_volume.data", named(volume, "data"))
	p.Keep("aws_instance.a", named(nodeA, "a"))
	p.Keep("aws_volume_attachment.data", testkit.Attrs{"id": "vai-1", "volume_id": volume, "instance_id": nodeA})
	p.Create("aws_instance.later", named("", "later"))
	p.Delete("aws_ebs_volume.lost", named("vol-0cccc3333", "lost"))
	var plan map[string]any
	require.NoError(t, json.Unmarshal(p.JSON(), &plan))
	changes := plan["resource_changes"].([]any)
	plan["errored"], plan["resource_changes"], plan["resource_drift"] = true, changes[:1], changes[4:]
	plan["deferred_changes"] = []any{map[string]any{"reason": "absent_prereq", "resource_change": changes[3]}}
	content, err := json.Marshal(plan)
	require.NoError(t, err)

	x := indexOf(t, testkit.Analyze(t, content))
	assert.Equal(t, "Cannot tell whether it stays on a", x.say(volume))
	assert.Equal(t, "Cannot tell what the plan does to it; Cannot tell whether it keeps data", x.say(nodeA))
	assert.Equal(t, "Its change is put off to a later plan", x.say("later"))
	assert.Contains(t, x.say("vol-0cccc3333"), "Deleted outside Terraform")
}
