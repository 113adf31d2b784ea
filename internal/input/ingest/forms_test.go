package ingest_test

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/keyshift/keyshift/internal/input"
	"github.com/keyshift/keyshift/internal/input/document"
	"github.com/keyshift/keyshift/internal/input/ingest"
	"github.com/keyshift/keyshift/internal/model/value"
)

// understood returns all that was read, in the form that is stored.
func understood(t *testing.T, r io.Reader) string {
	t.Helper()
	s, err := input.Read(r, ingest.DefaultLimit)
	require.NoError(t, err)
	var out bytes.Buffer
	require.NoError(t, document.Write(&out, s))
	return out.String()
}

func utf16(t *testing.T, content string, order unicode.Endianness, mark unicode.BOMPolicy) string {
	encoded, err := unicode.UTF16(order, mark).NewEncoder().String(content)
	require.NoError(t, err)
	return encoded
}

// reordered writes the keys of every object in sorted order, or in its reverse.
func reordered(v *value.Value, reverse bool) string {
	var parts []string
	for i, item := range v.Items() {
		if parts = append(parts, reordered(item, reverse)); v.Kind() == value.Object {
			parts[i] = value.NewString(v.Keys()[i]).Fingerprint() + ":" + parts[i]
		}
	}
	switch v.Kind() {
	case value.Object:
		if reverse {
			slices.Reverse(parts)
		}
		return "{" + strings.Join(parts, ",") + "}"
	case value.List:
		return "[" + strings.Join(parts, ",") + "]"
	default:
		return v.Fingerprint()
	}
}

// prefixed puts a pattern, filled with the line's number, before every line.
func prefixed(pattern, content string) string {
	var b strings.Builder
	for i, line := range strings.Split(content, "\n") {
		fmt.Fprintf(&b, pattern+"%s\n", i, line)
	}
	return b.String()
}

func formsOf(t *testing.T, file string) map[string]string {
	tree := value.ParseEmbedded(file)
	line, indented := reordered(tree, false), pretty(t, file)
	action := "[command]/home/runner/work/_temp/1/terraform-bin show -json tfplan\n" + line +
		"\n::debug::Terraform exited with code 0.\n::debug::stdout: " +
		line + "%0A\n::debug::stderr: \n\n::set-output name=stdout::" + line + "%0A\n"
	return map[string]string{
		"byte order mark":        "\uFEFF" + file,
		"UTF-16 from PowerShell": utf16(t, file+"\r\n", unicode.LittleEndian, unicode.UseBOM),
		"UTF-16 big-endian":      utf16(t, file, unicode.BigEndian, unicode.UseBOM),
		"pretty with CRLF":       "\r\n" + strings.ReplaceAll(indented, "\n", "\r\n"),
		"sorted keys":            line,
		"reversed keys":          reordered(tree, true),
		"gzip":                   zipped(t, file),
		"gzip twice":             zipped(t, zipped(t, file)),
		"gzip of UTF-16":         zipped(t, utf16(t, file, unicode.LittleEndian, unicode.UseBOM)),
		"setup-terraform":        action,
		"downloaded GitHub log":  prefixed("2026-01-02T03:04:05.%07dZ ", strings.ReplaceAll(action, "::debug::", "##[debug]")),
		"Terragrunt": "10:00:00.000 INFO   Downloading {source}\n\x1b[0;90m10:00:01.000\x1b[0m STDOUT [app] terraform: " + line +
			"\n10:00:02.000 INFO   Done\n",
		"old Terragrunt": "[terragrunt] 2020/01/02 03:04:05 Running command: terraform show -json\n" + file,
		"JSON log lines": `{"level":"info","msg":"start"}` + "\n" + `{"timestamp":"1","version":"2"}` + "\n" + file + "\n" +
			`{"level":"info"}`,
		"timestamp on every line":     prefixed("[2026-01-02T03:04:05.%05dZ] ", "Started\n"+indented+"\nFinished"),
		"prefix that grows in length": prefixed("#8 0.%d ", indented),
		"warning before":              "Warning: \"x\" is deprecated\n  on main.tf line 1: resource \"a\" \"b\" {\n\n" + indented,
	}
}

func TestEveryFormOfAFileReadsAlike(t *testing.T) {
	for _, name := range []string{
		"every-action/change.plan.json", "secrets/before.state.json", "secrets/before.tfstate", "other-inputs/version3.tfstate",
	} {
		file := recorded(t, name)
		want := understood(t, strings.NewReader(file))
		for form, content := range formsOf(t, file) {
			t.Run(name+"/"+form, func(t *testing.T) {
				assert.Equal(t, want, understood(t, strings.NewReader(content)))
			})
		}
	}
}

func TestAFileMayArriveAByteAtATime(t *testing.T) {
	const file = `{"resource_changes":[{"address":"a.b[\"}\\\\\"]","change":{"actions":["create"],"after":{"x":"é\\"}}}]}`
	want := understood(t, strings.NewReader(file))
	for form, content := range formsOf(t, file) {
		t.Run(form, func(t *testing.T) {
			assert.Equal(t, want, understood(t, iotest.OneByteReader(strings.NewReader(content))))
		})
	}
}
