package source_test

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/engine/analysis"
	"github.com/keyshift/keyshift/internal/input/document"
	"github.com/keyshift/keyshift/internal/present/listing"
	"github.com/keyshift/keyshift/internal/present/render"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

// assertStable draws the sources, and checks that the stored document gives the same ones again.
func assertStable(t *testing.T, a *analysis.Analysis) {
	require.NoError(t, render.JSON(io.Discard, a.Report("")))
	require.NotEmpty(t, render.Text(a))
	for name, f := range a.Snapshot.Sources.Files {
		page, _ := listing.PageOf(a.Snapshot.Sources, name, 0, 1)
		require.LessOrEqual(t, len(page.Lines), strings.Count(f.Text, "\n")+1)
	}
	for _, in := range a.Snapshot.Instances {
		listing.Of(a.Snapshot.Sources, in)
	}
	var stored bytes.Buffer
	require.NoError(t, document.Write(&stored, a.Snapshot))
	again := testkit.Analyze(t, stored.Bytes())
	for name, f := range a.Snapshot.Sources.Files {
		require.Equal(t, f.Text, again.Snapshot.Sources.Files[name].Text)
	}
	require.Equal(t, a.Sources.Differing, again.Sources.Differing)
	require.Equal(t, a.Snapshot.Hidden, again.Snapshot.Hidden)
}

// FuzzCode lays a file over a recorded configuration.
func FuzzCode(f *testing.F) {
	plan, sources := testkit.File(f, placement), testkit.SourcesOf(f, placement)
	f.Add(sources["main.tf"], false)
	f.Add(testkit.SourcesOf(f, "secrets/change.plan.json")["main.tf"], false)
	f.Add(`{"resource": {"aws_ebs_volume": {"disk": {"count": 4, "size": "${1 + 2}", "tags": {"password": "x1y2z3"}}}}, "provider": {"aws": [{}]}}`, true)
	for line := range strings.Lines(testkit.ReadFolder(f, "../../engine/eval/testdata")["expressions.txt"]) {
		if len(line) > 30 && line[0] != '#' {
			f.Add("resource \"aws_ebs_volume\" \"disk\" {\n size = "+strings.ReplaceAll(line, "var.zones", "aws_instance.host[*].id")+"}\n", false)
		}
	}
	f.Fuzz(func(t *testing.T, text string, isJSON bool) {
		name := map[bool]string{false: "override.tf", true: "override.tf.json"}[isJSON]
		a := testkit.AnalyzeWith(t, plan, testkit.Files{"main.tf": sources["main.tf"], name: text}.ZIP(t))
		if f := a.Snapshot.Sources.Files[name]; f != nil {
			require.Equal(t, strings.Count(text, "\n"), strings.Count(f.Text, "\n"), "lines keep their numbers")
		}
		assertStable(t, a)
	})
}

// FuzzArchive reads any bytes as a saved plan or a ZIP.
func FuzzArchive(f *testing.F) {
	plan := testkit.File(f, withModule)
	f.Add(testkit.File(f, "other-inputs/binary.tfplan"))
	f.Add(testkit.SourcesOf(f, withModule).ZIP(f))
	f.Add(testkit.Files{
		"tfconfig/modules.json": `[{"Key":"frontend","Dir":"/a"}]`, "tfconfig/m-/a.tf": `module "frontend" {}`, "tfconfig/m-frontend/a.tf": "",
	}.ZIP(f))
	f.Fuzz(func(t *testing.T, archive []byte) { assertStable(t, testkit.AnalyzeWith(t, plan, archive)) })
}
