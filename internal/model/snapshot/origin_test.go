package snapshot_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

func originsOf(in *snapshot.Instance, patterns ...string) []snapshot.Origin {
	values := in.Values(in.FirstSide())
	return group.Map(patterns, func(pattern string) snapshot.Origin { return in.OriginOf(values.PathTo(pattern)) })
}

func TestTheConfigurationSaysWhoWroteAValue(t *testing.T) {
	p := testkit.NewPlan(t)
	p.Create("aws_instance.web", testkit.Attrs{
		"ami": "ami-1", "monitoring": false, "tags_all": testkit.Attrs{"a": "b"},
		"root_block_device": []testkit.Attrs{{"volume_size": 20, "iops": testkit.Unknown}},
		"ebs_block_device":  []testkit.Attrs{{"device_name": "/dev/sdf", "iops": testkit.Unknown, "volume_id": testkit.Unknown}},
	})
	p.Refer("aws_instance.web", "ami")
	p.Refer("aws_instance.web", "root_block_device.volume_size")
	in := p.Analyze().Snapshot.Instances[0]
	for want, patterns := range map[snapshot.Origin][]string{
		snapshot.Written:        {"ami", "root_block_device", "root_block_device.volume_size"},
		snapshot.LikelyWritten:  {"ebs_block_device.device_name"}, // a dynamic block
		snapshot.LikelyAssigned: {"root_block_device.iops", "ebs_block_device.iops"},
		snapshot.Assigned:       {"id", "monitoring", "tags_all.a", "ebs_block_device.volume_id"},
	} {
		assert.Equal(t, slices.Repeat([]snapshot.Origin{want}, len(patterns)), originsOf(in, patterns...), patterns)
	}
}

func TestWithoutAConfigurationTheSchemaSays(t *testing.T) {
	p := testkit.NewPlan(t)
	p.Keep("aws_subnet.a", testkit.Attrs{
		"id": "subnet-1", "vpc_id": "vpc-1", "owner_id": "1", "availability_zone": "us-west-2a", "availability_zone_id": "usw2-az1",
	})
	p.Keep("acme_thing.b", testkit.Attrs{"size": 1, "status": "up"})
	s := p.Analyze().Snapshot
	assert.Equal(t,
		[]snapshot.Origin{snapshot.Assigned, snapshot.Written, snapshot.Assigned, snapshot.LikelyWritten, snapshot.LikelyAssigned},
		originsOf(s.Instance("aws_subnet.a"), "id", "vpc_id", "owner_id", "availability_zone", "availability_zone_id"))
	assert.Equal(t, []snapshot.Origin{snapshot.LikelyWritten, snapshot.LikelyAssigned},
		originsOf(s.Instance("acme_thing.b"), "size", "status"),
		"names are the last resort")
}
