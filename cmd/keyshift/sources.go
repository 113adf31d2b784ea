package main

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/input/redact"
	"github.com/keyshift/keyshift/internal/input/source"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// withSources is the flags of every command that takes sources.
type withSources struct {
	Source string   `placeholder:"PATH" help:"The configuration: its folder, a saved plan, or a ZIP of the folder."`
	Var    []string `sep:"none" placeholder:"NAME=VALUE" help:"A variable of the sources, for a state. A plan has its own."`
	reading
}

// pool returns the sources that the flags name, which may be none.
func (w withSources) pool() (*source.Pool, error) {
	pool := &source.Pool{Variables: w.Var}
	switch {
	case slices.ContainsFunc(w.Var, func(flag string) bool { return !strings.Contains(flag, "=") }):
		return nil, errors.New("--var must be NAME=VALUE")
	case w.Source == "" && len(w.Var) > 0:
		return nil, errors.New("--var needs --source")
	case w.Source == "":
		return pool, nil
	}
	file, err := os.Open(w.Source)
	if err != nil {
		return nil, fmt.Errorf("--source: %w", err)
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		pool.AddFolder(w.Source)
	case source.IsPart(filepath.ToSlash(w.Source)):
		return nil, fmt.Errorf("--source names one file of a module; name its folder, %s", filepath.Dir(w.Source))
	default:
		err = pool.AddArchive(file)
	}
	return pool, err
}

// readOne reads one plan or state with the sources that the flags name.
func (w withSources) readOne(ctx context.Context, c *console, path string) (*snapshot.Snapshot, error) {
	pool, err := w.pool()
	if err != nil {
		return nil, err
	}
	return w.read(ctx, c, path, pool)
}

func isSavedPlan(path string) bool {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return false
	}
	defer archive.Close()
	_, err = fs.Stat(archive, "tfplan")
	return err == nil
}

// showPlan returns the JSON of a saved plan. Without TF, it tries each program, since neither reads the other's plans.
func showPlan(ctx context.Context, path string) ([]byte, error) {
	programs := []string{"terraform", "tofu"}
	if chosen := os.Getenv("TF"); chosen != "" {
		programs = []string{chosen}
	}
	var failures []string
	for _, name := range programs {
		program, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		if program, err = filepath.Abs(program); err != nil {
			return nil, err
		}
		var complaint bytes.Buffer
		show := exec.CommandContext(ctx, program, "show", "-json", "-no-color", "./"+filepath.Base(path))
		show.Dir, show.Stderr = filepath.Dir(path), &complaint
		shown, err := show.Output()
		if err == nil {
			return shown, nil
		}
		failures = append(failures, fmt.Sprintf("%s show: %v\n%s", name, err, redact.Text(strings.TrimSpace(complaint.String()))))
	}
	const instead = "or write its JSON where it was made, and pass that with --source"
	if len(failures) == 0 {
		return nil, fmt.Errorf("%s is a saved plan, and %s is not installed to read it; set TF to the program, %s",
			path, strings.Join(programs, " or "), instead)
	}
	return nil, fmt.Errorf("%s could not be read; keep it in the folder where it was planned, with `init` done there, %s\n%s",
		path, instead, strings.Join(failures, "\n"))
}
