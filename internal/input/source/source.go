// Package source gathers a configuration's files from a saved plan, a ZIP, a
// folder or loose files. The result still holds secrets, and must go through
// package redact before it is kept or shown.
package source

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

const (
	largestArchive = 128 << 20 // It is held in memory, and may have providers in it.
	mostSearched   = 64 << 20  // bytes of files among which the root module is sought, and again of those that are loaded
	manifestPath   = ".terraform/modules/modules.json"
)

// Pool is the sources that came with some plans or states. The zero value is empty. It is not safe for concurrent use.
type Pool struct {
	// Variables are NAME=VALUE, as for Terraform's -var. They count only where the upload records no variables.
	Variables []string

	roots    []*root
	loose    *folder
	held     int // bytes in memory
	searched int
	problems []string
	used     bool
}

// IsEmpty reports whether nothing was added. It accepts nil.
func (p *Pool) IsEmpty() bool { return p == nil || !p.used }

// IsArchive reports whether a file that starts with these bytes is a ZIP, as a saved plan is.
func IsArchive(head []byte) bool { return bytes.HasPrefix(head, []byte("PK\x03\x04")) }

var (
	codeName      = regexp.MustCompile(`^[^.#].*\.(tf|tofu)(\.json)?$`)
	variablesName = regexp.MustCompile(`^(terraform|.*\.auto)\.tfvars(\.json)?$`) // Terraform reads these unasked.
)

// IsPart reports whether a file of this name belongs to the sources.
func IsPart(name string) bool {
	return codeName.MatchString(path.Base(name)) || variablesName.MatchString(path.Base(name)) || strings.HasSuffix(name, manifestPath)
}

func (p *Pool) problem(format string, args ...any) {
	if message := fmt.Sprintf(format, args...); !slices.Contains(p.problems, message) && len(p.problems) < code.MostProblems {
		p.problems = append(p.problems, message)
	}
}

// hold reads at most limit bytes and one more into memory. Past the pool's own limit it gives nil.
func (p *Pool) hold(r io.Reader, limit int) ([]byte, error) {
	p.used = true
	content, err := io.ReadAll(io.LimitReader(r, int64(min(limit, largestArchive-p.held))+1))
	if p.held+len(content) > largestArchive {
		p.problem("The sources are larger than %d MiB. Leave out `.terraform/providers`, or send the saved plan.", largestArchive>>20)
		return nil, err
	}
	p.held += len(content)
	return content, err
}

// AddFile adds one file of a folder. The error is that of reading it.
func (p *Pool) AddFile(name string, r io.Reader) error {
	content, err := p.hold(r, code.LargestFile)
	if err != nil || content == nil {
		return err
	}
	if p.loose == nil {
		p.loose = newFolder()
	}
	if name, ok := inside(name); ok {
		p.add(p.loose, name, func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(content)), nil })
	} else {
		p.problem("A file's name leads outside its folder, so it was not read. Send the folder that holds all the modules.")
	}
	return nil
}

// inside cleans a path, and reports whether it stays within its folder.
func inside(name string) (string, bool) {
	name = path.Clean(strings.ReplaceAll(strings.ToValidUTF8(name, "\uFFFD"), `\`, "/"))
	return name, fs.ValidPath(name) && !strings.Contains(name, ":/")
}

// add puts a file in a folder. Any directory with code in it may be the root module.
func (p *Pool) add(f *folder, name string, open opener) {
	dir := path.Dir(name)
	isInstalled := strings.Contains("/"+name, "/.terraform/")
	if codeName.MatchString(path.Base(name)) && !isInstalled && !f.isRoot[dir] {
		f.isRoot[dir] = true
		p.roots = append(p.roots, &root{files: f, dir: dir})
	}
	f.add(name, open)
}

// AddFolder adds the root module in a folder of this machine. Its modules may lie anywhere.
// If the folder has no code of its own, the root module is sought inside it.
func (p *Pool) AddFolder(dir string) {
	const mostEntries = 100_000
	p.used = true
	disk, seen := diskFolder(dir), 0
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		seen++
		switch {
		case seen > mostEntries:
			return fs.SkipAll
		case err != nil || !entry.IsDir():
			return nil
		case name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case len(CodeIn(os.DirFS(dir), name)) == 0:
			return nil
		}
		p.roots = append(p.roots, &root{files: disk, dir: name})
		if name == "." {
			return fs.SkipAll
		}
		return nil
	})
}

// For returns the sources of a plan or state that is not yet indexed. name is the path of its own file, which may be empty.
// What cannot be read is left out, and named in the tree's problems.
func (p *Pool) For(s *snapshot.Snapshot, marks *snapshot.Marks, name string) *code.Tree {
	l := newLoader(s.OpenTofu, p.problems)
	r := p.choose(s, marks, name)
	switch {
	case r != nil:
		l.load(r)
	case len(p.roots) > 0:
		l.problem("None of the sources' folders declares anything that is in this " + string(s.Kind) + ". " +
			"Send the folder in which it was made.")
	case len(p.problems) == 0:
		l.problem("The sources hold no `.tf` file. Send the saved plan, or the configuration's folder.")
	}
	tree := code.Assemble(l.parsed, l.dirs)
	tree.Variables = marks.Variables
	if len(tree.Variables) == 0 && r != nil {
		tree.Variables = l.variables(tree.Root, p.Variables)
	}
	tree.Problems = l.problems
	if r != nil {
		tree.Dir = r.within()
	}
	return tree
}
