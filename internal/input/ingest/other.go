package ingest

import (
	"bytes"
	"errors"
	"regexp"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/keyshift/keyshift/internal/base/fault"
)

// otherJSON marks the refusal of a file that is JSON, or is meant to become JSON, and has nothing of a plan or state.
type otherJSON struct{ error }

func (o otherJSON) Unwrap() error { return o.error }

// IsOtherJSON reports whether a refused file is JSON that serves something else. It may have comments, or be a template.
func IsOtherJSON(refusal error) bool {
	_, is := errors.AsType[otherJSON](refusal)
	return is
}

// likeJSON matches the start of a list, a comment or a template's directive, and not that of a log line such as "[ERROR] …".
var likeJSON = regexp.MustCompile(`^\s*(\[(\s|$|[\[\]{"$%/])|//|/\*|#\s|[$%]\{|<%)`)

// markOtherJSON marks the refusal of a file in which no plan or state was found, if IsOtherJSON holds for it.
// leading is the object with which the file starts, or nil, and text is what could not be read as an object.
func markOtherJSON(refusal error, leading *reader, text []byte) error {
	code := fault.From(refusal).Code
	isBroken := code == fault.Malformed || code == fault.Truncated
	var isOther bool
	switch {
	case !isBroken && code != fault.Unrecognized && code != fault.HCL: // It is known to be Terraform's.
	case bytes.Contains(bytes.ReplaceAll(text, []byte{0}, nil), []byte("planned_values")): // A mangled plan, maybe in UTF-16.
	case leading != nil:
		isOther = !isBroken || !leading.has("format_version", "plan_format_version", "terraform_version")
	default:
		isOther = likeJSON.Match(text) || jsontext.Value(text).IsValid()
	}
	if isOther {
		return otherJSON{refusal}
	}
	return refusal
}
