package ingest

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/keyshift/keyshift/internal/base/fault"
	"github.com/keyshift/keyshift/internal/model/addr"
)

const (
	showPlan   = "`terraform show -json tfplan > plan.json`"
	makePlan   = "Run `terraform plan -out=tfplan`, then " + showPlan + ", and upload plan.json."
	writeAgain = "Write it again with " + showPlan + ", and upload it unedited."
	// UTF-16 without a byte order mark is read as UTF-8, and so looks like broken JSON or like no JSON at all.
	ifUTF16 = "If the file is UTF-16 without a byte order mark, save it as UTF-8."
)

var (
	errEmpty      = fault.New(fault.Empty, "The file is empty, so the command that wrote it probably failed. %s", makePlan)
	errBinaryPlan = fault.New(fault.BinaryPlan, "This is a binary plan file (a ZIP archive). Keyshift reads the sources in it, "+
		"and needs its JSON too. Run %s in the folder where it was made, and upload both files together.", showPlan)
	errEvents = fault.New(fault.EventStream, "This is the event stream of `terraform plan -json`, which has no attribute values. %s",
		makePlan)
	errPlanText  = fault.New(fault.PlanText, "This is the plan as text, which leaves most values out. %s", makePlan)
	errHCL       = fault.New(fault.HCL, "This is Terraform configuration (HCL), not a plan or a state. %s", makePlan)
	errEncrypted = fault.New(fault.Encrypted, "This state or plan is encrypted by OpenTofu. Where the key is configured, "+
		"run `tofu state pull > state.json` or `tofu show -json tfplan > plan.json`, and upload the result.")
	errBackend = fault.New(fault.Unrecognized, "This is .terraform/terraform.tfstate, which only says where the state is kept. "+
		"Run `terraform state pull > state.json`, and upload state.json.")
	errOtherJSON = fault.New(fault.Unrecognized, "This is JSON, but neither a plan nor a state. For a plan, "+
		"upload the output of `terraform show -json tfplan`; for a state, that of `terraform show -json`.")
	errList = fault.New(fault.Unrecognized,
		"This is a JSON list, and a plan or state is one object. Upload the unedited output of `terraform show -json`, one file at a time.")
	errArchive = fault.New(fault.Unrecognized,
		"This is a ZIP archive with JSON in it. Unpack it with `unzip`, and upload the plan or state itself.")
	errOtherText = fault.New(fault.Unrecognized, "The file is not JSON, and holds no plan or state. %s %s", makePlan, ifUTF16)
	errSeveral   = fault.New(fault.Several,
		"The file holds more than one plan or state. Write each to a file of its own with %s, and upload them one by one.", showPlan)
)

var (
	planText = regexp.MustCompile(`will perform the following actions|Plan:\S* \d+ to |No changes\.|` +
		`# \S+\S* (will|must) be |Refreshing state\.\.\.|Changes to Outputs:`)
	hclText = regexp.MustCompile(`(?m)^\s*((resource|data|module|variable|output|provider)\s+"[^"\n]+".*\{|` +
		`(terraform|locals|moved|import)\s*\{|[A-Za-z_][\w-]*\s+=\s*["\[{\dtf])`)
)

// explainText says what a file is that holds no JSON object.
func explainText(sample []byte) error {
	text := bytes.TrimSpace(sample)
	switch {
	case len(text) == 0:
		return errEmpty
	case recognizeText(text) != nil:
		return recognizeText(text)
	case bytes.HasPrefix(text, bytes.Repeat([]byte{'['}, MaxDepth+1)):
		return errTooDeep
	case jsontext.Value(text).IsValid():
		return errOtherJSON
	default:
		return errOtherText
	}
}

// recognizeText returns the refusal for Terraform's other kinds of text, or nil.
func recognizeText(text []byte) error {
	switch {
	case bytes.Contains(text, []byte(`"@module"`)) && bytes.Contains(text, []byte(`.ui"`)):
		return errEvents
	case planText.Match(text):
		return errPlanText
	case hclText.Match(text):
		return errHCL
	default:
		return nil
	}
}

// explainZIP tells a CI artifact from a saved plan by the name of its first entry.
func explainZIP(head []byte) error {
	const nameLengthAt, nameAt = 26, 30
	if len(head) > nameAt {
		name := head[nameAt:min(len(head), nameAt+int(binary.LittleEndian.Uint16(head[nameLengthAt:])))]
		if bytes.HasSuffix(name, []byte(".json")) || bytes.HasSuffix(name, []byte(".tfstate")) {
			return errArchive
		}
	}
	return errBinaryPlan
}

// explainJSON says where a document breaks. It never quotes the document's values.
func explainJSON(err error, s *scanner, start, decoded int64, section string) error {
	if fault.From(err) != nil {
		return err
	}
	const longestSection = 32
	inside := ""
	if addr.IsName(section) && len(section) <= longestSection {
		inside = fmt.Sprintf(", inside %q", section)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return fault.New(fault.Truncated,
			"The file is cut off: it ends at byte %d (line %d)%s. Write it again with %s, and upload the whole file.",
			s.offset, s.line+1, inside, showPlan)
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		where := fmt.Sprintf("at byte %d%s", start+syntax.ByteOffset+1, inside)
		if strings.Contains(syntax.Error(), "invalid UTF-8") {
			return malformed("The text is neither UTF-8 nor UTF-16 " + where)
		}
		return fault.New(fault.Malformed, "The JSON is broken %s. %s %s", where, writeAgain, ifUTF16)
	}
	where := fmt.Sprintf(" before byte %d", start+decoded+1)
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		where = fmt.Sprintf(" at byte %d", start+semantic.ByteOffset+1)
	}
	cause := "a value of the wrong type"
	if errors.Is(err, addr.ErrSyntax) {
		cause = "an entry without a valid address"
	}
	return malformed("The file has " + cause + where + inside)
}

func malformed(cause string) error {
	return fault.New(fault.Malformed, "%s. %s", cause, writeAgain)
}

func futureFormat(what, version, newest string) error {
	return fault.New(fault.Unsupported, "This file has %s %.20s, and this release of Keyshift reads up to %s. Upgrade Keyshift, "+
		"or run `terraform show -json` with an older Terraform.", what, version, newest)
}
