package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/keyshift/keyshift/internal/engine/findings"
	"github.com/keyshift/keyshift/internal/input/source"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/present/render"
	"github.com/keyshift/keyshift/internal/refactor"
	"github.com/keyshift/keyshift/internal/refactor/fix"
)

type fixCommand struct {
	File   string   `arg:"" help:"A saved plan, a plan as JSON, or - for standard input."`
	Also   []string `sep:"none" placeholder:"PLAN" help:"The plan of another workspace that uses the same code. The patch must serve it too."`
	For    []string `sep:"none" placeholder:"NAME=VALUE" help:"A later change to a variable that the patch must make safe too, such as a hazard's."`
	Write  bool     `help:"Apply the patch to the folder. Either all files change, or none."`
	Format string   `enum:"text,patch,json" default:"text" help:"One of: ${enum}."`
	withSources
}

func (cmd *fixCommand) Run(ctx context.Context, c *console) error {
	var uploads []fix.Upload
	for _, path := range append([]string{cmd.File}, cmd.Also...) {
		s, err := cmd.readPlanned(ctx, c, path)
		if err != nil {
			return err
		}
		uploads = append(uploads, fix.Upload{Name: path, Analysis: refactor.Analyze(s)})
	}
	if uploads[0].Sources == nil {
		return errors.New("fix needs the sources: pass the saved plan, or add --source with the configuration's folder")
	}
	f, err := refactor.FixAll(uploads[0], uploads[1:]...)
	if err != nil {
		return err
	}
	if f, err = refactor.OutlookOf(uploads[0].Analysis).Provide(ctx, f, cmd.For); err != nil {
		return err
	}
	if cmd.Write && len(f.Patch) > 0 {
		if err := cmd.write(f); err != nil {
			return fmt.Errorf("nothing was written: %w", err)
		}
	}
	switch cmd.Format {
	case "json":
		return render.JSON(c.out, f.Report())
	case "patch":
		return printPatch(c, f)
	default:
		_, err = io.WriteString(c.out, render.FixText(f, cmd.Write))
		return err
	}
}

// printPatch prints the diff alone. What else its reader must know goes to standard error.
func printPatch(c *console, f *refactor.Fix) error {
	diff, err := f.Diff()
	if err != nil {
		return err
	}
	if _, err := io.WriteString(c.err, render.PatchNotes(f)); err != nil {
		return err
	}
	_, err = io.WriteString(c.out, diff)
	return err
}

// readPlanned reads a plan with the very files that were planned, if it is a saved one. A folder then only says where they lie.
func (cmd *fixCommand) readPlanned(ctx context.Context, c *console, path string) (*snapshot.Snapshot, error) {
	sources := cmd.withSources
	if !isSavedPlan(path) {
		if sources.Source == "" && isSavedPlan(cmd.File) {
			sources.Source = cmd.File
		}
		return sources.readOne(ctx, c, path)
	}
	s, err := sources.read(ctx, c, path, nil)
	if err != nil {
		return nil, err
	}
	s.Sources.Dir = within(cmd.folder(), filepath.Dir(path))
	return s, nil
}

// folder returns where the patch's paths start, or "" if the sources are a ZIP.
func (cmd *fixCommand) folder() string {
	if info, err := os.Stat(cmd.Source); err == nil && info.IsDir() {
		return cmd.Source
	}
	if saved := cmp.Or(cmd.Source, cmd.File); isSavedPlan(saved) {
		return filepath.Dir(saved)
	}
	return ""
}

// within returns the way from one folder down to another that has code, or "" if there is none.
func within(outer, inner string) string {
	outer, _ = filepath.Abs(outer) // Without a working directory, no file could have been read.
	inner, _ = filepath.Abs(inner)
	way, err := filepath.Rel(outer, inner)
	if err != nil || way == "." || !filepath.IsLocal(way) || len(source.CodeIn(os.DirFS(inner), ".")) == 0 {
		return ""
	}
	return filepath.ToSlash(way)
}

func (cmd *fixCommand) write(f *refactor.Fix) error {
	own := f.Workspaces[0]
	if cmd.folder() == "" {
		return errors.New("--write needs the configuration's folder as --source, not a ZIP of it")
	}
	if !isSavedPlan(cmd.File) && !isSavedPlan(cmd.Source) && len(own.Sources.Differences) > 0 {
		d := own.Sources.Differences[0]
		return fmt.Errorf("%s may have changed since the plan. %s Pass the saved plan, which holds the files as they were planned",
			d.At, findings.SayDifference(d, own.Snapshot.Kind))
	}
	folder, err := os.OpenRoot(cmd.folder())
	if err != nil {
		return err
	}
	defer folder.Close()
	return writePatch(folder, own.Snapshot.Sources, f.Patch)
}
