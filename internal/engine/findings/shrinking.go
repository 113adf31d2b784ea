package findings

import (
	"strconv"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/engine/identity"
	"github.com/keyshift/keyshift/internal/model/catalog"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// sizesOf returns a volume's size in GiB by side, or zeros.
func sizesOf(in *snapshot.Instance) (sizes [2]int) {
	for _, side := range snapshot.Sides {
		sizes[side], _ = strconv.Atoi(strings.TrimSuffix(catalog.SizeOf(in.Values(side)), " GiB")) // One that is not known is 0.
	}
	return sizes
}

func shrinksInPlace(in *snapshot.Instance) bool {
	if in.Action != snapshot.Update || catalog.Of(in.Addr.Type).Class != catalog.Volume {
		return false
	}
	sizes := sizesOf(in)
	return sizes[snapshot.After] > 0 && sizes[snapshot.After] < sizes[snapshot.Before]
}

// shrinksUntold reports whether a volume would shrink, and no finding says so yet.
func (f *finder) shrinksUntold(in *snapshot.Instance) bool {
	return shrinksInPlace(in) && !f.shrunk[in]
}

func sayShrinking(volumes []*snapshot.Instance) words.Text {
	name, sizes := words.Strong(identity.Short(volumes[0])), sizesOf(volumes[0])
	text := words.Say("{} would shrink from {} to {} GiB", name, words.Number(sizes[snapshot.Before]), words.Number(sizes[snapshot.After]))
	if more := len(volumes) - 1; more > 0 {
		text = words.Say("{}, and {} more would shrink too", text, words.Small(more))
	}
	return words.Say("{}. Expect the apply to fail there, or data to be cut off.", text)
}

// tellShrinking adds to a finding the volumes that get the size of a smaller one.
func (f *finder) tellShrinking(finding *Finding) {
	var volumes []*snapshot.Instance
	for _, r := range group.Distinct(finding.Instances, resourceOf) {
		volumes = append(volumes, group.Where(r.Instances, f.shrinksUntold)...)
	}
	if len(volumes) == 0 {
		return
	}
	for _, in := range volumes {
		f.shrunk[in] = true
	}
	if finding.Severity != severity.Danger {
		finding.Threat = "shrink " + words.Count(len(volumes), NounOf(volumes))
	}
	finding.Severity, finding.harm = severity.Danger, data
	finding.Explanation = finding.Explanation.Then("{}", sayShrinking(volumes))
}

// shrinking notes the volumes that would shrink, and that no finding is about.
func (f *finder) shrinking() {
	volumes := group.Where(f.snap.Instances, f.shrinksUntold)
	if len(volumes) > 0 {
		id := idOf("shrinking", group.Map(volumes, fateOf)...)
		note := f.note(id, severity.Warning, "This plan shrinks "+words.Count(len(volumes), "volume"), sayShrinking(volumes))
		note.Origin = f.originOf(blameAttribute(volumes[0], catalog.SizeAttributes...))
	}
}
