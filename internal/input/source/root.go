package source

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// root is a directory that may hold the root module.
type root struct {
	files files
	dir   string
	saved map[string]string // in a saved plan, the folder of each module by its key

	quoted   map[string]bool // the strings in its files; nil until it is skimmed
	declared map[string]bool // the names of its resources and module calls
}

var (
	quotedText  = regexp.MustCompile(`"([^"\n$]*)"`)
	declaration = regexp.MustCompile(`(?m)^\s*(?:resource\s+"?[\w-]+"?|module)\s+"?([\w-]+)`)
)

// skim reads just enough of a directory to tell it from others, without parsing.
func (p *Pool) skim(r *root) {
	if r.quoted != nil {
		return
	}
	r.quoted, r.declared = map[string]bool{}, map[string]bool{}
	for _, name := range r.files.list(r.dir) {
		if !codeName.MatchString(name) || p.searched > mostSearched {
			continue
		}
		text, _ := read(r.files, path.Join(r.dir, name))
		p.searched += len(text)
		for _, match := range quotedText.FindAllStringSubmatch(text, -1) {
			r.quoted[match[1]] = true
		}
		for _, match := range declaration.FindAllStringSubmatch(text, -1) {
			r.declared[match[1]] = true
		}
	}
}

// fit is how well a directory suits an upload.
type fit struct {
	*root
	shared    int // names that both have
	surplus   int // names that only the directory has
	strangers int // its strings that the plan does not have
	beside    int // 1 if the upload's own file lies in it
}

// choose returns the directory in which an upload was most likely made, or nil.
func (p *Pool) choose(s *snapshot.Snapshot, marks *snapshot.Marks, name string) *root {
	if len(p.roots) < 2 {
		return cmp.Or(p.roots...)
	}
	names, texts := rootNames(s), textsOf(marks)
	var fits []fit
	for _, r := range p.roots {
		p.skim(r)
		f := fit{root: r}
		for name := range names {
			if r.declared[name] || r.quoted[name] {
				f.shared++
			}
		}
		if len(names) > 0 {
			f.surplus = countMissing(r.declared, names)
		}
		if s.Config != nil {
			f.strangers = countMissing(r.quoted, texts)
		}
		if r.files == files(p.loose) && r.dir == path.Dir(name) {
			f.beside = 1
		}
		if f.shared > 0 || len(names) == 0 {
			fits = append(fits, f)
		}
	}
	if len(fits) == 0 {
		return nil
	}
	// Environments often declare the same blocks, and differ only in their strings.
	return slices.MinFunc(fits, func(a, b fit) int {
		return cmp.Or(
			cmp.Compare(b.beside, a.beside),
			cmp.Compare(b.shared-b.surplus, a.shared-a.surplus),
			cmp.Compare(a.strangers, b.strangers),
			cmp.Compare(len(b.saved), len(a.saved)),
			cmp.Compare(a.depth(), b.depth()),
		)
	}).root
}

func (r *root) depth() int { return strings.Count(path.Join(r.dir, "file"), "/") }

func countMissing(some, among map[string]bool) (n int) {
	for text := range some {
		if !among[text] {
			n++
		}
	}
	return n
}

// rootNames returns the names of the root module's resources and module calls.
func rootNames(s *snapshot.Snapshot) map[string]bool {
	names := map[string]bool{}
	for _, in := range s.Instances {
		if len(in.Addr.Module) > 0 {
			names[in.Addr.Module[0].Name] = true
		} else if in.Managed() {
			names[in.Addr.Name] = true
		}
	}
	if s.Config != nil { // It also has those without instances.
		for name := range s.Config.Calls {
			names[name] = true
		}
		for local := range s.Config.Resources {
			names[local[strings.LastIndexByte(local, '.')+1:]] = true
		}
	}
	return names
}

// textsOf returns the literals and variables of a plan's configuration.
func textsOf(marks *snapshot.Marks) map[string]bool {
	texts := map[string]bool{}
	for _, v := range marks.Unmarked {
		v.Leaves(func(_ value.Path, leaf *value.Value) { texts[leaf.Text()] = true })
	}
	return texts
}

// within returns the way to the root module from the folder that was given, or "".
// Of an upload, that folder is the innermost one that holds all its files.
func (r *root) within() string {
	top := "."
	if uploaded, ok := r.files.(*folder); ok {
		top = r.dir
		for dir := range uploaded.names {
			for top != "." && !strings.HasPrefix(dir+"/", top+"/") {
				top = path.Dir(top)
			}
		}
	}
	if top == r.dir {
		return ""
	}
	return strings.TrimPrefix(r.dir, top+"/")
}
