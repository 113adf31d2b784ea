package e2e

import (
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

const (
	wraparound = "volumes-wraparound/change.plan.json"
	azure      = "azure-disks/change.plan.json"
	rewired    = ".finding[data-kind=rewired]"
)

func TestPickAFileAndReadTheFinding(t *testing.T) {
	b := newTab(t)
	b.open("/")
	b.pick(wraparound)

	assert.Regexp(t, `(?i)\b(6|six)\b.* volumes`, b.text(rewired+" h2"))
	assert.Regexp(t, `index mod 3 .*index mod 6`, b.text(rewired))
	assert.Regexp(t, `45 to add\W+27 to change\W+6 to destroy`, b.text("header .counts"))
	assert.Equal(t, "change.plan.json", b.text("h1"))
	link := b.path()
	assert.Regexp(t, `^/u/[0-9a-f]{32}$`, link)

	b.open("/")
	assert.Contains(t, b.attributes(".uploads a", "href"), link)
}

// paste pastes text with the focus in no field.
func (b *tab) paste(text string) {
	eval[chromedp.Void](b, `{
		const clipboardData = new DataTransfer();
		clipboardData.setData('text/plain', %s);
		document.body.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
	}`, text)
}

func TestPasteAnywhere(t *testing.T) {
	b := newTab(t)
	b.open("/")
	b.paste(string(testkit.File(t, azure)))
	assert.Contains(t, b.text(rewired), "disk")
	assert.Regexp(t, `^Plan for \d+ `, b.text("h1"))
}

func TestPasteIntoTheBox(t *testing.T) {
	b := newTab(t)
	b.open("/")
	b.click("form[data-upload] details:has(textarea) summary")
	b.focus("form[data-upload] textarea")
	call(b, input.InsertText, input.InsertTextParams{Text: string(testkit.File(t, "secrets/before.state.json"))})
	b.click("form[data-upload] details:has(textarea) button")
	assert.Contains(t, b.text("header .counts"), "State with")
}

func TestWrongTextInTheBoxShowsItsMessage(t *testing.T) {
	b := newTab(t)
	b.tolerate("status of 400")
	b.open("/")
	b.click("form[data-upload] details:has(textarea) summary")
	b.typeInto("form[data-upload] textarea", `{"a": 1}`)
	b.press(kb.Tab + kb.Enter)
	assert.Contains(t, b.text(".problem[role=alert]"), "neither a plan nor a state")
}

// drop drops recorded files or folders on the page.
func (b *tab) drop(names ...string) { b.dropPaths(group.Map(names, testkit.Path)...) }

// dropPaths drops files or folders on whatever part of the page is in sight.
func (b *tab) dropPaths(paths ...string) {
	const x, y = 100, 100
	data := &input.DragData{Items: []*input.DragDataItem{}, Files: paths, DragOperationsMask: 1}
	for _, step := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		call(b, input.DispatchDragEvent, input.DispatchDragEventParams{Type: step, X: x, Y: y, Data: data})
	}
}

func TestDropAPlanWithItsSourcesAndReadTheLine(t *testing.T) {
	const plan = "placement-table/change.plan.json"
	for _, sources := range []string{"placement-table/change.tfplan", "placement-table/before"} {
		b := newTab(t)
		b.open(b.upload(plan))
		b.click(".offer a")
		b.wait(".hero")
		b.drop(plan, sources)
		assert.Contains(t, b.text(rewired+" .cause .marked"), "instance_id = local.host_ids[var.disks[count.index].host]")
		assert.Contains(t, b.text(".sources-line"), "The sources match this plan")
		assert.NotContains(t, b.text(rewired), "≈")
		b.click(rewired + " .cause figcaption a")
		assert.Regexp(t, `^29\s+instance_id`, b.text("#marked"))
	}
}

func TestDropAFileAnywhere(t *testing.T) {
	b := newTab(t)
	b.open("/")
	b.drop(azure)
	assert.Contains(t, b.text(rewired), "disk")
	assert.Equal(t, "change.plan.json", b.text("h1"))
}

func TestWrongFileShowsItsMessageAndTheNextOneWorks(t *testing.T) {
	b := newTab(t)
	b.tolerate("status of 400")
	b.open("/")
	b.pick("other-inputs/binary.tfplan")
	assert.Contains(t, b.text(".problem[role=alert]"), "This is a binary plan file")
	assert.Contains(t, b.text(".problem code"), "terraform show -json")
	assert.Equal(t, "/", b.path())

	b.pick(wraparound)
	b.wait(rewired)
}

func TestUploadWithoutScript(t *testing.T) {
	b := newTab(t)
	call(b, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	b.open("/")
	b.pick(wraparound)
	b.click("form[data-upload] button.without-script")
	assert.Contains(t, b.text(rewired), "index mod 6")
}

func TestARefusalComesIntoSight(t *testing.T) {
	for want, send := range map[string]func(*tab){
		"event stream":     func(b *tab) { b.drop("other-inputs/event-stream.jsonl") },
		"the plan as text": func(b *tab) { b.paste("No changes.") },
		"not JSON":         func(b *tab) { b.paste("Error: no such file") },
	} {
		t.Run(want, func(t *testing.T) {
			b := newTab(t)
			b.tolerate("status of 400")
			b.resize(390, 600)
			b.open("/")
			b.centre(".examples li:last-child")
			send(b)
			assert.Contains(t, b.text(".problem"), want)
			box := eval[struct{ Top, Bottom float64 }](b, "document.querySelector('.problem').getBoundingClientRect().toJSON()")
			assert.True(t, box.Top >= 0 && box.Bottom <= 600, "the message is at %v", box)
		})
	}
}

func TestASecondClickUploadsNothing(t *testing.T) {
	const button = "form[data-upload] details:has(textarea) button"
	b := newTab(t)
	b.open("/")
	b.click("form[data-upload] details:has(textarea) summary")
	b.focus("form[data-upload] textarea")
	call(b, input.InsertText, input.InsertTextParams{Text: string(testkit.File(t, azure))})
	// The next page is held back, as a slow one would be.
	eval[chromedp.Void](b, "navigation.addEventListener('navigate', e => { e.preventDefault(); window.held = (window.held ?? 0) + 1 })")
	b.click(button)
	b.until("window.held")
	assert.True(t, eval[bool](b, "document.querySelector(%s).disabled", button))
	b.click(button)
	b.paste(string(testkit.File(t, wraparound)))
	b.open("/")
	assert.Len(t, b.attributes(".uploads a", "href"), 1)
}

func TestNameAnUploadAndFindItAgain(t *testing.T) {
	for name, withoutScript := range map[string]bool{"with script": false, "without script": true} {
		t.Run(name, func(t *testing.T) {
			b := newTab(t)
			call(b, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: withoutScript})
			b.open("/")
			b.typeInto("form[data-upload] input[name=title]", "Grow")
			b.pick(wraparound)
			if withoutScript {
				b.click("form[data-upload] button.without-script")
			}
			b.wait(rewired)
			assert.Equal(t, "Grow", b.text("h1"))
			link := b.path()

			b.click(".rename summary")
			b.focus(".rename input")
			b.press(kb.End)
			call(b, input.InsertText, input.InsertTextParams{Text: " Zürich"})
			b.click(".rename button")
			b.until(`document.querySelector('h1')?.textContent === 'Grow Zürich'`)

			search := func(text string) {
				b.open("/")
				b.focus("input[name=q]")
				call(b, input.InsertText, input.InsertTextParams{Text: text})
				b.press(kb.Enter)
				b.wait("form.find")
			}
			search("ZÜRICH")
			assert.Equal(t, []string{link}, b.attributes(".uploads a", "href"))

			search("aws_ebs_volume.data[3]")
			assert.Regexp(t, `Moved from \S+ to \S+ \(inferred\)`, b.text(".sighted-effects"))
			b.click(".sighted-address")
			b.wait("nav.tabs")
			assert.Contains(t, b.text("main"), "aws_ebs_volume.data[3]")
		})
	}
}
