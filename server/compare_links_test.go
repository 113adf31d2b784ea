package server_test

import (
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/testing/testkit"
	"github.com/keyshift/keyshift/server"
)

// followEveryLink compares each upload with each other one, and opens all that those pages link to.
func (a *app) followEveryLink(ids []string) {
	followed := map[string]bool{}
	for _, before := range ids {
		for _, after := range ids {
			if before == after {
				continue
			}
			comparison := "/compare?before=" + before + "&after=" + after
			followed[comparison] = true
			page := a.page(comparison)
			links := slices.Concat(attributes(page.Find("main a[href]"), "href"), attributes(page.Find("[data-copy^='/']"), "data-copy"))
			require.NotEmpty(a.t, links)
			for _, link := range links {
				if !followed[link] && !strings.HasPrefix(link, "#") {
					followed[link] = true
					assert.Equal(a.t, http.StatusOK, a.get(link).Status, "%s on %s", link, comparison)
				}
			}
		}
	}
}

func TestEveryLinkOfARecordedComparisonOpens(t *testing.T) {
	for _, name := range []string{
		"azure-disks", "gcp-disks", "every-action", "list-removal", "blue-green-merge", "device-collision", "modules-ring",
		"disks-shuffle-name-size-lun", "third-subnet-moves-instances", "type-renamed", "volumes-wraparound",
	} {
		t.Run(name, func(t *testing.T) {
			a := start(t, server.Options{})
			ids := []string{a.uploadCase(name + "/before.tfstate")}
			for _, pattern := range []string{"*.plan.json", "*.applied.json"} {
				paths, err := filepath.Glob(testkit.Path(name + "/" + pattern))
				require.NoError(t, err)
				for _, path := range paths {
					ids = append(ids, a.uploadCase(name+"/"+filepath.Base(path)))
				}
			}
			a.followEveryLink(ids)
		})
	}
}

func TestEveryLinkOfAComparisonWithSourcesOpens(t *testing.T) {
	const state = "volumes-wraparound/before.tfstate"
	a := start(t, server.Options{})
	a.followEveryLink([]string{
		a.uploadWith(state, testkit.SourcesOf(t, state)), a.uploadWith(wraparound, testkit.SourcesOf(t, wraparound)),
		a.uploadCase("volumes-wraparound/change.applied.json"), "example-shift",
	})
}

// stateOfDisks returns a state in which each volume is on a node of its own. All its resources have one name.
func stateOfDisks(resource string, nodeOfVolume map[string]string) []byte {
	var resources []string
	add := func(typ, key, values string) {
		resources = append(resources, fmt.Sprintf(
			`{"address": "%[1]s.%[2]s[\"%[3]s\"]", "mode": "managed", "type": %[1]q, "name": %[2]q, "index": %[3]q, "values": {%[4]s}}`,
			typ, resource, key, values))
	}
	for volume, node := range nodeOfVolume {
		add("aws_instance", node, fmt.Sprintf(`"id": "i-0a1b2c3d4e%s"`, node))
		add("aws_ebs_volume", volume, fmt.Sprintf(`"id": "vol-0a1b2c3d4e%s"`, volume))
		add("aws_volume_attachment", volume, fmt.Sprintf(
			`"id": "vai-1234%[1]s%[2]s", "device_name": "/dev/sdg", "volume_id": "vol-0a1b2c3d4e%[1]s", "instance_id": "i-0a1b2c3d4e%[2]s"`,
			volume, node))
	}
	return fmt.Appendf(nil, `{"format_version": "1.0", "terraform_version": "1.9.0", "values": {"root_module": {"resources": [%s]}}}`,
		strings.Join(resources, ","))
}

func TestAnObjectOfTwoStatesOpensInOneThatHasIt(t *testing.T) {
	a := start(t, server.Options{})
	first := a.upload(stateOfDisks("old", map[string]string{"a": "1", "b": "2", "c": "3"}))
	second := a.upload(stateOfDisks("new", map[string]string{"a": "2", "b": "4", "d": "3"}))
	a.followEveryLink([]string{first, second})

	page := a.page("/compare?before=" + first + "&after=" + second)
	linksTo := func(address string) []string {
		links := page.Find(".finding a").FilterFunction(func(_ int, link *goquery.Selection) bool {
			return strings.HasSuffix(link.AttrOr("href", ""), "instance="+url.QueryEscape(address))
		})
		return group.Distinct(attributes(links, "href"), func(href string) string { return strings.Split(href, "/")[2] })
	}
	assert.Equal(t, []string{first}, linksTo(`aws_instance.old["1"]`), "it went")
	assert.Equal(t, []string{second}, linksTo(`aws_instance.new["2"]`), "it moved")
	assert.Equal(t, []string{second}, linksTo(`aws_instance.new["4"]`), "it came")
}
