package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/client"
	"github.com/keyshift/keyshift/internal/input"
	"github.com/keyshift/keyshift/internal/input/folder"
	"github.com/keyshift/keyshift/internal/input/redact"
	"github.com/keyshift/keyshift/internal/input/source"
	"github.com/keyshift/keyshift/internal/model/leftout"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// collection is the redacted files to upload, and what their folders hold that could not be read.
type collection struct {
	files   []client.File
	leftOut []leftout.File

	read func(path, name string) (*snapshot.Snapshot, error)
}

// collect reads and redacts every file that the command names, and those in its folders.
func (cmd *uploadCommand) collect(ctx context.Context, c *console, status func(string)) (*collection, error) {
	pool, err := cmd.pool()
	if err != nil {
		return nil, err
	}
	found := &collection{read: func(path, name string) (*snapshot.Snapshot, error) {
		status("Reading " + cmp.Or(name, "standard input") + "…")
		return cmd.read(ctx, c, path, pool)
	}}
	for _, path := range cmd.Files {
		switch {
		case path == "-":
			err = found.addFile(path, "")
		case !isFolder(path):
			err = found.addFile(path, nameOf(path))
		case len(cmd.Files) == 1:
			err = found.addFolder(path, "")
		default: // Each folder may hold a plan.json.
			err = found.addFolder(path, nameOf(path))
		}
		if err != nil {
			return nil, err
		}
	}
	status("")
	switch {
	case len(found.leftOut) > 0 && (len(found.files) == 0 || cmd.refusesWithout(found.leftOut)):
		return nil, errors.New(sayLeftOut(found.leftOut))
	case len(found.leftOut) > 0:
		fmt.Fprintf(c.err, "keyshift: warning: %s\n", sayLeftOut(found.leftOut))
	case len(found.files) == 0:
		return nil, errors.New("no plan or state was found; write each with `terraform show -json tfplan > plan.json`")
	}
	return found, nil
}

func (c *collection) addFile(path, name string) error {
	s, err := c.read(path, name)
	if err == nil {
		c.files = append(c.files, client.File{Name: titleOf(name), Snapshot: s})
	}
	return err
}

// addFolder adds each plan and state in a folder, with a prefix before its name.
func (c *collection) addFolder(root, prefix string) error {
	var survey folder.Survey
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(root, name)
		switch {
		case err != nil:
			return err
		case entry.IsDir() && folder.IsSkipped(name):
			return fs.SkipDir
		case entry.IsDir() || !folder.IsCandidate(name, func() []byte { return headOf(path) }):
			return nil
		}
		s, err := c.readFound(path, name)
		if err != nil {
			return survey.Refused(name, err)
		}
		if survey.Read(name, folder.ContentOf(s)) {
			c.files = append(c.files, client.File{Name: titleOf(filepath.Join(prefix, name)), Snapshot: s})
		}
		return nil
	})
	for _, f := range survey.LeftOut() {
		c.leftOut = append(c.leftOut, leftout.File{Name: titleOf(filepath.Join(prefix, f.Name)), Cause: f.Cause})
	}
	return err
}

// readFound lets the reader refuse a saved plan, since its JSON usually lies beside it.
// Terraform is run only for one that stands in the JSON's place, as after `-out=plan.json`.
func (c *collection) readFound(path, name string) (*snapshot.Snapshot, error) {
	if head := headOf(path); source.IsArchive(head) && filepath.Ext(name) != ".json" {
		return input.Read(bytes.NewReader(head), int64(len(head)))
	}
	return c.read(path, name)
}

// headOf returns the first bytes of a file. What cannot be read has none, nor has a pipe, on which reading would wait.
func headOf(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, int64(folder.Candidates.HeadSize)))
	return head
}

func titleOf(name string) string { return redact.Text(filepath.ToSlash(name)) }

// nameOf keeps as much of a path as tells it from others, and leaves out the runner's own folders.
func nameOf(path string) string {
	path = filepath.Clean(path)
	if filepath.IsLocal(path) {
		return path
	}
	return filepath.Join(filepath.Base(filepath.Dir(path)), filepath.Base(path))
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// isAlwaysAnError reports whether a file is JSON or a state that is empty, damaged or in the wrong form.
// Pipelines rely on which files fail the command and which do not, so this can be neither stricter nor milder.
func isAlwaysAnError(f leftout.File) bool {
	mild := []leftout.Cause{leftout.SavedPlan, leftout.NotJSON, leftout.OtherJSON, leftout.EmptyState}
	return folder.IsNamedAsDocument(f.Name) && !slices.Contains(mild, f.Cause)
}

// refusesWithout reports whether files that are left out fail the command. A comment or the
// gate on data loss would vouch for plans that it has not seen, so with those any file does.
func (cmd *uploadCommand) refusesWithout(files []leftout.File) bool {
	return cmd.FailOnDataLoss || cmd.Comment || slices.ContainsFunc(files, isAlwaysAnError)
}

func sayLeftOut(files []leftout.File) string {
	const mostNamed = 10
	text := words.Count(len(files), "file") + " may stand for a plan, and could not be read:"
	for _, f := range group.First(files, mostNamed) {
		text += fmt.Sprintf("\n  %q: %s", f.Name, f.Cause.Reason())
	}
	if more := len(files) - mostNamed; more > 0 {
		text += "\n  And " + words.Number(more) + " more."
	}
	return text
}
