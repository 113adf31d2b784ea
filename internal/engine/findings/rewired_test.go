package findings_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/engine/links"
	"github.com/keyshift/keyshift/internal/model/severity"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

// The expectations here come from the states around a real apply. They are read
// with encoding/json alone, so that they share no mistake with the engine.

// attachmentEnds gives the object and host attributes of the recorded attachment types.
var attachmentEnds = map[string][2]string{
	"aws_volume_attachment":                        {"volume_id", "instance_id"},
	"aws_eip_association":                          {"allocation_id", "instance_id"},
	"azurerm_virtual_machine_data_disk_attachment": {"managed_disk_id", "virtual_machine_id"},
	"google_compute_attached_disk":                 {"disk", "instance"},
}

type stateResource struct {
	Address, Type string
	Values        map[string]any
}

func (r stateResource) text(name string) string {
	text, _ := r.Values[name].(string)
	return strings.ToLower(text)
}

type stateModule struct {
	Resources []stateResource
	Children  []stateModule `json:"child_modules"`
}

func (m stateModule) all() []stateResource {
	out := m.Resources
	for _, child := range m.Children {
		out = append(out, child.all()...)
	}
	return out
}

type stateAttachment struct{ via, object, host stateResource }

func attachmentsInState(t *testing.T, name string) []stateAttachment {
	var state struct {
		Values struct {
			Root stateModule `json:"root_module"`
		}
	}
	require.NoError(t, json.Unmarshal(testkit.File(t, name), &state))
	all, byID := state.Values.Root.all(), map[string]stateResource{}
	for _, r := range all {
		byID[r.text("id")] = r
	}
	var out []stateAttachment
	for _, r := range all {
		if ends, ok := attachmentEnds[r.Type]; ok {
			a := stateAttachment{r, byID[r.text(ends[0])], byID[r.text(ends[1])]}
			require.NotEmpty(t, a.object.Address, r.Address)
			require.NotEmpty(t, a.host.Address, r.Address)
			out = append(out, a)
		}
	}
	return out
}

func forEachAppliedCase(t *testing.T, test func(t *testing.T, name string, a *analysis.Analysis, states [2][]stateAttachment)) {
	paths, err := filepath.Glob(testkit.Path("*/change.applied.json"))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		name := filepath.Base(filepath.Dir(path))
		if name == "deferred-data-source" { // Its hosts come through a data source that is read during the apply.
			continue
		}
		states := [2][]stateAttachment{attachmentsInState(t, name+"/before.state.json"), attachmentsInState(t, name+"/change.applied.json")}
		t.Run(name, func(t *testing.T) { test(t, name, testkit.Case(t, name+"/change.plan.json"), states) })
		t.Run(name+" with sources", func(t *testing.T) { test(t, name, testkit.CaseWithSources(t, name+"/change.plan.json"), states) })
	}
}

// behindTables are the cases that pick a host through a local or a list, or of which no pair is known.
var behindTables = []string{"named-hosts", "volumes-divided", "placement-table", "flatten-pairs", "first-deploy-slot-collision"}

// asFarAsToldBy gives a host's address as the upload can know it. Of the new hosts in some cases, the plan alone tells only the resource.
func asFarAsToldBy(name string, a *analysis.Analysis, host string) string {
	if in := a.Snapshot.Instance(host); a.Sources == nil && slices.Contains(behindTables, name) && in.Action == snapshot.Create {
		return in.Resource.Address
	}
	return host
}

func attachmentFindings(a *analysis.Analysis, kind findings.Kind) []*findings.Finding {
	var out []*findings.Finding
	for _, f := range a.Findings {
		if f.Kind == kind {
			out = append(out, f)
		}
	}
	return out
}

func rewiredPairs(a *analysis.Analysis) [][3]string {
	var out [][3]string
	for _, f := range attachmentFindings(a, findings.Rewired) {
		for _, p := range f.Pairs {
			if len(f.Picks) == 0 { // The states are read for attachments only.
				out = append(out, [3]string{p.Object, p.From, p.To})
			}
		}
	}
	return out
}

func TestRewiredNamesWhatTheApplyMoved(t *testing.T) {
	moves := map[string]int{
		"volumes-wraparound": 6, "azure-disks": 2, "volumes-divided": 9, "modules-ring": 8, "addresses-offset": 4, "named-hosts": 5,
	}
	forEachAppliedCase(t, func(t *testing.T, name string, a *analysis.Analysis, states [2][]stateAttachment) {
		var want [][3]string
		for _, old := range states[0] {
			for _, next := range states[1] {
				// Google's ids are made of names, so a disk that is made again has its old id at another address.
				same := old.object.text("id") == next.object.text("id") && old.object.Address == next.object.Address
				if same && old.host.Address != next.host.Address {
					want = append(want, [3]string{old.object.Address, old.host.Address, asFarAsToldBy(name, a, next.host.Address)})
				}
			}
		}
		require.GreaterOrEqual(t, len(want), moves[name], "the states were misread")
		assert.ElementsMatch(t, want, rewiredPairs(a))
	})
}

func TestAttachmentLinksAgreeWithTheStates(t *testing.T) {
	forEachAppliedCase(t, func(t *testing.T, name string, a *analysis.Analysis, states [2][]stateAttachment) {
		for _, side := range snapshot.Sides {
			var want, drawn [][3]string
			for _, s := range states[side] {
				host, got := asFarAsToldBy(name, a, s.host.Address), map[string]string{}
				for _, l := range a.Links.From(a.Snapshot.Instance(s.via.Address), side) {
					got[l.Attribute()] = l.Target()
					assert.True(t, side == snapshot.After || l.Basis() == links.Known, s.via.Address)
					assert.False(t, a.Sources != nil && !slices.Contains([]links.Basis{links.Known, links.FromSources}, l.Basis()), s.via.Address)
				}
				ends := attachmentEnds[s.via.Type]
				assert.Equal(t, s.object.Address, got[ends[0]], "%s %s", s.via.Address, side)
				assert.Equal(t, host, got[ends[1]], "%s %s", s.via.Address, side)
				for attribute, target := range got {
					assert.Contains(t, []string{s.object.Address, host}, target, "%s.%s %s", s.via.Address, attribute, side)
				}
				want = append(want, [3]string{s.via.Address, s.object.Address, host})
			}
			for _, at := range a.Attachments[side] {
				if _, ok := attachmentEnds[at.Via.Addr.Type]; ok {
					drawn = append(drawn, [3]string{at.Via.Address, at.Object.Address(), at.Host.Address()})
				}
			}
			assert.ElementsMatch(t, want, drawn, side)
		}
	})
}

func TestPlansThatMoveNothing(t *testing.T) {
	for _, name := range []string{
		"silent-shift/new-image", "silent-shift/insert", "volumes-wraparound/for-each-moved", "device-collision/odd",
	} {
		t.Run(name, func(t *testing.T) {
			a := testkit.Case(t, name+".plan.json")
			require.NotEmpty(t, a.Attachments[snapshot.Before])
			assert.Empty(t, rewiredPairs(a))
		})
	}
}

func TestNothingIsRewiredInTheCorpus(t *testing.T) {
	for _, path := range testkit.Corpus(t) {
		content, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Empty(t, rewiredPairs(testkit.Analyze(t, content)), path)
	}
}

func TestReslottedNamesTheVolume(t *testing.T) {
	found := attachmentFindings(testkit.Case(t, "device-collision/odd.plan.json"), findings.Reslotted)
	require.Len(t, found, 1)
	require.Len(t, found[0].Pairs, 1)
	assert.Equal(t, "aws_ebs_volume.data[1]", found[0].Pairs[0].Object)
}

func TestRewiredSaysWhatItRestsOn(t *testing.T) {
	for name, want := range map[string]string{
		"volumes-wraparound": "inferred from the 15 pairs that are known",
		"named-hosts":        "cannot tell which instance",
	} {
		t.Run(name, func(t *testing.T) {
			found := attachmentFindings(testkit.Case(t, name+"/change.plan.json"), findings.Rewired)
			require.Len(t, found, 1)
			assert.Equal(t, severity.Danger, found[0].Severity)
			assert.Contains(t, found[0].Evidence[0].String(), want)
		})
	}
}
