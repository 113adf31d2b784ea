package e2e

import (
	"net/url"
	"path"
	"testing"

	"github.com/chromedp/chromedp"
)

// pages lists what the checks of layout and accessibility visit. Each entry
// uploads what it needs, and returns paths. A new tab is found by itself.
var pages = map[string]func(b *tab) []string{
	"empty home": func(*tab) []string { return []string{"/"} },
	"home with uploads": func(b *tab) []string {
		b.upload(wraparound)
		b.upload("azure-disks/before.state.json")
		return []string{"/"}
	},
	"error": func(b *tab) []string {
		b.tolerate("status of 404")
		return []string{"/u/absent"}
	},
	"plan": func(b *tab) []string { return b.tabsOf(wraparound) },
	"sources": func(b *tab) []string {
		const example = "/u/example-volumes"
		return []string{
			example, example + "/sources?file=data.tf&line=11",
			example + "/changes?instance=" + url.QueryEscape(movedAttachment), b.upload(wraparound) + "/sources",
		}
	},
	"patch": func(*tab) []string {
		return []string{"/u/example-volumes/refactor", "/u/example-shift/refactor", "/u/example-subnets/refactor"}
	},
	"what if": func(b *tab) []string {
		b.tolerate("status of 400")
		return []string{
			"/u/example-volumes/whatif?var=storage_nodes=5", "/u/example-volumes/whatif?var=devices=[", "/u/example-subnets/whatif",
			"/u/example-trap", "/u/example-trap/refactor?var=" + url.QueryEscape(`brokers=["red", "green", "blue", "new"]`),
		}
	},
	"summary": func(b *tab) []string { return b.tabsOf("ordinary-day/day.plan.json")[:1] },
	"slides and clashes": func(b *tab) []string {
		zones := b.upload("device-collision/two-zones.plan.json")
		return []string{
			b.upload("blue-green-merge/change.plan.json"), b.upload("subnets-key-swap/change.plan.json"), zones, zones + "/attachments",
			b.upload("first-deploy-slot-collision/change.plan.json") + "/attachments",
		}
	},
	"every action": func(b *tab) []string { return b.tabsOf("every-action/change.plan.json") },
	"state":        func(b *tab) []string { return b.tabsOf("azure-disks/before.state.json") },
	"graph views and an instance": func(b *tab) []string {
		plan, address := b.upload(wraparound), url.QueryEscape(movedAttachment)
		return []string{
			plan + "/graph?select=" + address, plan + "/graph?focus=" + address, plan + "/graph?q=node", plan + "/changes?instance=" + address,
		}
	},
	"graphs with open folds": func(b *tab) []string {
		const queue, attachment = "module.tenant[1].aws_sqs_queue.jobs", "aws_volume_attachment.log[0]"
		return []string{
			b.upload(wraparound) + "/graph?open=rows:create:aws_volume_attachment.data",
			b.upload("module-shift/change.plan.json") + "/graph?open=apart:module.tenant*&q=jobs&select=" + queue,
			b.upload("flatten-pairs/with-new-image.plan.json") + "/graph?focus=" + attachment + "&select=" + attachment,
		}
	},
	"choices for a refactor": func(b *tab) []string {
		b.tolerate("status of 400")
		state := b.upload(agents) + "/refactor"
		return []string{
			state + "?q=10.20.1.9", state + "?resource=aws_vpc.main&q=10.20.1", state + "?resource=aws_instance.agent&at=0&remove=absent",
			state + "?resource=aws_instance.agent&key=x", b.upload("list-removal/change.plan.json") + "/refactor",
		}
	},
	"outputs compared": func(b *tab) []string {
		return []string{comparison(b.upload("every-action/before.tfstate"), b.upload("every-action/change.plan.json"))}
	},
	"comparisons": func(b *tab) []string {
		plan, state := b.upload(wraparound), b.upload("volumes-wraparound/before.tfstate")
		return []string{
			comparison(plan, b.upload(fixed)), comparison(b.upload(fixed), plan),
			comparison(state, b.upload("volumes-wraparound/change.applied.json")),
			comparison(b.upload("secrets/before.tfstate"), b.upload("secrets/change.plan.json")),
		}
	},
	"choosing what to compare with": func(b *tab) []string {
		b.upload(azure)
		return []string{"/compare?before=" + path.Base(b.upload(wraparound)), "/compare?before=example-volumes"}
	},
	"set": func(b *tab) []string {
		return []string{b.uploadSet(fixed, wraparound, "azure-disks/before.tfstate"), "/"}
	},
	"incomplete set": func(b *tab) []string { return []string{b.uploadIncompleteSet((*tab).chooseFolder), "/"} },
	"search": func(b *tab) []string {
		b.uploadSet(fixed, wraparound, "volumes-wraparound/before.tfstate")
		return []string{"/?q=volume", "/?q=" + url.QueryEscape("aws_ebs_volume.data[3]") + "&touched=1", "/?q=absent"}
	},
	"search in a state": func(b *tab) []string { return []string{b.upload(agents) + "/graph?q=10.20.1.9"} },
}

// onEveryPage opens each of the pages, and checks it.
func onEveryPage(t *testing.T, check func(b *tab, path string)) {
	for name, paths := range pages {
		t.Run(name, func(t *testing.T) {
			b := newTab(t)
			for _, path := range paths(b) {
				b.open(path)
				check(b, path)
			}
		})
	}
}

// unfold opens what a reader can unfold in the page's content.
func (b *tab) unfold() {
	b.t.Helper()
	eval[chromedp.Void](b, "document.querySelectorAll('main details:not(.menu)').forEach(e => (e.open = true))")
}
