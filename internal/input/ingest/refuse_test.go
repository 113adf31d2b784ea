package ingest_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/keyshift/keyshift/internal/base/fault"
	"github.com/keyshift/keyshift/internal/input/ingest"
)

const (
	makePlan   = " Run `terraform plan -out=tfplan`, then `terraform show -json tfplan > plan.json`, and upload plan.json."
	writeAgain = " Write it again with `terraform show -json tfplan > plan.json`, and upload it unedited."
	ifUTF16    = " If the file is UTF-16 without a byte order mark, save it as UTF-8."
	upgrade    = " Upgrade Keyshift, or run `terraform show -json` with an older Terraform."
	emptyPlan  = `{"format_version":"1.2","planned_values":{}}`
)

func refusal(r io.Reader, limit int64) *fault.Error {
	_, _, err := ingest.Read(r, limit)
	return fault.From(err)
}

func TestWrongKindsOfFile(t *testing.T) {
	var artifact bytes.Buffer
	archive := zip.NewWriter(&artifact)
	_, err := archive.Create("out/plan.json")
	require.NoError(t, errors.Join(err, archive.Close()))
	const policy = "  policy = <<E\n{\"version\": \"1\", \"statement\": []}\nE\n"
	events := recorded(t, "other-inputs/event-stream.jsonl")
	for _, c := range []struct {
		code    fault.Code
		message string
		files   map[string]string
	}{
		{fault.Empty, "The file is empty, so the command that wrote it probably failed." + makePlan, map[string]string{
			"nothing": "", "white space": " \r\n", "byte order mark": "\uFEFF", "empty UTF-16": "\xff\xfe", "gzip of nothing": zipped(t, ""),
		}},
		{fault.BinaryPlan,
			"This is a binary plan file (a ZIP archive). Keyshift reads the sources in it, and needs its JSON too. Run `terraform show -json tfplan > plan.json` in the folder where it was made, and upload both files together.",
			map[string]string{
				"binary plan": recorded(t, "other-inputs/binary.tfplan"), "gzipped binary plan": zipped(t, recorded(t, "other-inputs/binary.tfplan")),
			}},
		{
			fault.Unrecognized, "This is a ZIP archive with JSON in it. Unpack it with `unzip`, and upload the plan or state itself.",
			map[string]string{"artifact": artifact.String()},
		},
		{fault.EventStream, "This is the event stream of `terraform plan -json`, which has no attribute values." + makePlan, map[string]string{
			"events": events, "events in a log": prefixed("10:00:%02d ", events),
		}},
		{fault.PlanText, "This is the plan as text, which leaves most values out." + makePlan, map[string]string{
			"plan text": recorded(t, "other-inputs/human-output.txt"), "in colour": "\x1b[1mPlan:\x1b[0m 1 to add, 0 to change, 0 to destroy.",
			"no changes": "No changes. Your infrastructure matches the configuration.", "plan text with JSON": "# a.b will be created\n" + policy,
		}},
		{fault.HCL, "This is Terraform configuration (HCL), not a plan or a state." + makePlan, map[string]string{
			"configuration": recorded(t, "secrets/before/main.tf"), "variables": `password = "CANARY"`,
			"configuration with JSON": "resource \"a\" \"b\" {\n" + policy + "}",
		}},
		{fault.Encrypted,
			"This state or plan is encrypted by OpenTofu. Where the key is configured, run `tofu state pull > state.json` or `tofu show -json tfplan > plan.json`, and upload the result.",
			map[string]string{
				"encrypted state":         `{"serial":1,"lineage":"x","meta":{},"encrypted_data":"AA==","encryption_version":"v0"}`,
				"encrypted plan in a log": "log\n" + `{"meta":{},"encrypted_data":"AA=="}`,
			}},
		{fault.Unrecognized,
			"This is .terraform/terraform.tfstate, which only says where the state is kept. Run `terraform state pull > state.json`, and upload state.json.",
			map[string]string{
				"backend": `{"version":3,"serial":1,"backend":{"type":"s3"},"modules":[{"path":["root"],"resources":{}}]}`,
			}},
		{fault.Unrecognized,
			"This is JSON, but neither a plan nor a state. For a plan, upload the output of `terraform show -json tfplan`; for a state, that of `terraform show -json`.",
			map[string]string{
				"empty object": `{}`, "null": `null`, "numbers": `[1,2]`,
				"package": `{"name":"x","version":"1.0.0"}`, "template": `{"version":"1","resources":{"a":1}}`,
				"provider schemas": `{"format_version":"1.0","provider_schemas":{}}`,
				"validate":         `{"format_version":"1.0","valid":true}`, "wrapped plan": `{"plan":` + emptyPlan + `}`,
			}},
		{fault.Unrecognized,
			"This is a JSON list, and a plan or state is one object. Upload the unedited output of `terraform show -json`, one file at a time.",
			map[string]string{
				"list of plans": "[" + emptyPlan + "," + emptyPlan + "]", "pretty list": pretty(t, "["+emptyPlan+"]"),
			}},
		{fault.Unrecognized, "The file is not JSON, and holds no plan or state." + makePlan + ifUTF16, map[string]string{
			"page": "<html>CANARY</html>", "picture": "\x89PNG\r\n\x1a\n\x00",
		}},
		{fault.Several,
			"The file holds more than one plan or state. Write each to a file of its own with `terraform show -json tfplan > plan.json`, and upload them one by one.",
			map[string]string{
				"two lines": emptyPlan + "\n" + emptyPlan, "one line": emptyPlan + emptyPlan,
				"two units of Terragrunt": "[a] " + emptyPlan + "\n[b] " + emptyPlan,
			}},
		{fault.Unsupported, "This file has format version 2.0, and this release of Keyshift reads up to 1.x." + upgrade, map[string]string{
			"future plan": `{"format_version":"2.0","resource_changes":{}}`, "version last": `{"resource_changes":[],"format_version":"2.0"}`,
		}},
		{fault.Unsupported, "This file has state version 5, and this release of Keyshift reads up to 4." + upgrade, map[string]string{
			"future state": `{"version":5,"serial":1}`, "future state of another shape": `{"version":5,"serial":1,"resources":{}}`,
		}},
		{fault.Unsupported,
			"This state has version 1, from before Terraform 0.7. Run `terraform state pull > state.json` with a later Terraform, and upload state.json.",
			map[string]string{
				"ancient state": `{"version":1,"serial":1,"modules":[]}`,
			}},
	} {
		for name, content := range c.files {
			t.Run(name, func(t *testing.T) {
				assert.Equal(t, &fault.Error{Code: c.code, Message: c.message}, refusal(strings.NewReader(content), ingest.DefaultLimit))
			})
		}
	}
}

func TestDamagedFilesSayWhereAndQuoteNoValue(t *testing.T) {
	const start = "{\"format_version\":\"1.2\",\n\"resource_changes\":["
	for name, c := range map[string]struct {
		content string
		code    fault.Code
		message string
	}{
		"cut off": {
			start + `{"address":"CANARY`, fault.Truncated,
			"The file is cut off: it ends at byte 63 (line 2), inside \"resource_changes\". Write it again with `terraform show -json tfplan > plan.json`, and upload the whole file.",
		},
		"cut gzip": {
			zipped(t, emptyPlan)[:30], fault.Truncated,
			"The gzip file is cut off or damaged (unexpected EOF). Make it again with `terraform show -json tfplan | gzip > plan.json.gz`.",
		},
		"broken": {
			start + `{"address":CANARY}]}`, fault.Malformed, `The JSON is broken at byte 57, inside "resource_changes".` + writeAgain + ifUTF16,
		},
		"comma at the end": {`{"planned_values":{},}`, fault.Malformed, "The JSON is broken at byte 21." + writeAgain + ifUTF16},
		"closed too early": {
			emptyPlan + `,"resource_changes":[]}`, fault.Malformed,
			"The JSON is broken at byte 44, where it closes before its last member." + writeAgain,
		},
		"Latin-1": {
			start + "{\"address\":\"caf\xe9\"}]}", fault.Malformed,
			`The text is neither UTF-8 nor UTF-16 at byte 61, inside "resource_changes".` + writeAgain,
		},
		"wrong type": {
			start + `{"address":["CANARY"]}]}`, fault.Malformed,
			`The file has a value of the wrong type at byte 57, inside "resource_changes".` + writeAgain,
		},
		"bad address": {
			start + `{"address":"CANARY"}]}`, fault.Malformed,
			`The file has an entry without a valid address before byte 66, inside "resource_changes".` + writeAgain,
		},
		"bad version 3 name": {
			`{"version":3,"serial":1,"modules":[{"resources":{"CANARY":{}}}]}`, fault.Malformed,
			"The state has a resource without a valid address. Run `terraform state pull > state.json`, and upload it unedited.",
		},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, &fault.Error{Code: c.code, Message: c.message}, refusal(strings.NewReader(c.content), ingest.DefaultLimit))
		})
	}
}

func TestUTF16WithoutAMarkIsRefusedWithItsCure(t *testing.T) {
	plan := recorded(t, "every-action/change.plan.json")
	layouts := map[string]string{"compact": plan, "pretty": pretty(t, plan), "after a log line": "Started\r\n" + plan}
	orders := map[string]unicode.Endianness{"little-endian": unicode.LittleEndian, "big-endian": unicode.BigEndian}
	for layout, content := range layouts {
		for name, order := range orders {
			t.Run(layout+"/"+name, func(t *testing.T) {
				problem := refusal(strings.NewReader(utf16(t, content, order, unicode.IgnoreBOM)), ingest.DefaultLimit)
				require.NotNil(t, problem)
				assert.Contains(t, problem.Message, ifUTF16)
			})
		}
	}
}

func TestInvalidUTF8IsRefusedAfterAMarkToo(t *testing.T) {
	const content = "\uFEFF{\"planned_values\":{},\"x\":\"caf\xe9\"}"
	want := &fault.Error{Code: fault.Malformed, Message: `The text is neither UTF-8 nor UTF-16 at byte 30, inside "x".` + writeAgain}
	assert.Equal(t, want, refusal(strings.NewReader(content), ingest.DefaultLimit))
}

func TestABrokenConnection(t *testing.T) {
	r := io.MultiReader(strings.NewReader(emptyPlan[:20]), iotest.ErrReader(errors.New("connection reset")))
	assert.Equal(t, &fault.Error{
		Code: fault.Truncated, Message: "The file could not be read past byte 20: connection reset. Send it again.",
	}, refusal(r, ingest.DefaultLimit))
}

// endless repeats a byte for ever, so a test that reads it ends only if a limit holds.
type endless byte

func (e endless) Read(p []byte) (int, error) {
	return copy(p, bytes.Repeat([]byte{byte(e)}, len(p))), nil
}

func TestSizeLimit(t *testing.T) {
	const limit = 1 << 20
	full := emptyPlan + strings.Repeat(" ", limit-len(emptyPlan))
	assert.Nil(t, refusal(strings.NewReader(full), limit))
	want := &fault.Error{
		Code:    fault.TooLarge,
		Message: "The file is larger than the limit of 1 MiB after decompression. Raise the limit with `--max-size`, or split the configuration.",
	}
	for name, r := range map[string]io.Reader{
		"one byte more":       strings.NewReader(full + " "),
		"after decompression": strings.NewReader(zipped(t, full+" ")),
		"endless text":        endless('x'),
		"endless string":      io.MultiReader(strings.NewReader(`{"format_version":"`), endless('x')),
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, want, refusal(r, limit)) })
	}
}

func TestDepthLimit(t *testing.T) {
	plan := func(depth int) io.Reader {
		const around = 4
		return strings.NewReader(`{"resource_changes":[{"address":"a.b","change":{"after":` + strings.Repeat("[", depth-around) +
			strings.Repeat("]", depth-around) + `}}]}`)
	}
	assert.Nil(t, refusal(plan(512), ingest.DefaultLimit))
	assert.Nil(t, refusal(strings.NewReader(`{"planned_values":{},"x":"`+strings.Repeat("[", 600)+`"}`), ingest.DefaultLimit),
		"brackets in a string")
	want := &fault.Error{
		Code:    fault.TooDeep,
		Message: "The file nests more than 512 levels deep, which is the limit. Upload the unedited output of `terraform show -json`.",
	}
	for name, r := range map[string]io.Reader{
		"one level more":          plan(513),
		"in a section never used": io.MultiReader(strings.NewReader(`{"x":`), endless('[')),
		"nothing but brackets":    strings.NewReader(strings.Repeat("[", 600)),
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, want, refusal(r, ingest.DefaultLimit)) })
	}
}
