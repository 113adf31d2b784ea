package source

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/code"
)

// loader reads one root module and all that it calls. Its paths start at the root module's folder.
type loader struct {
	*root
	openTofu  bool
	parser    code.Parser
	unpacked  int               // bytes read
	refused   bool              // the parser has said that it is full
	installed map[string]string // the folder of each module that is not local, by its key

	parsed   map[string]*code.File
	dirs     map[string]string
	declared map[string]*code.Declarations // by folder; nil for one without code
	packages map[[sha256.Size]byte]string  // the first folder that had some content
	problems []string
}

func newLoader(openTofu bool, problems []string) *loader {
	return &loader{
		openTofu: openTofu, problems: slices.Clone(problems),
		parsed: map[string]*code.File{}, dirs: map[string]string{},
		declared: map[string]*code.Declarations{}, packages: map[[sha256.Size]byte]string{},
	}
}

func (l *loader) problem(message string) {
	if len(l.problems) < code.MostProblems && !slices.Contains(l.problems, message) {
		l.problems = append(l.problems, message)
	}
}

func (l *loader) load(r *root) {
	l.root = r
	var manifest struct{ Modules []manifestEntry }
	text, _ := read(r.files, path.Join(r.dir, manifestPath))
	_ = json.Unmarshal([]byte(text), &manifest) // Without it, the modules are reported as missing.
	l.installed = dirsOf(manifest.Modules)

	type call struct{ key, dir string }
	tried := 0
	for queue := []call{{"", "."}}; len(queue) > 0; queue = queue[1:] {
		key := queue[0].key
		dir, declared := l.module(queue[0].dir)
		if declared == nil {
			l.problem(missing(key))
			continue
		}
		l.dirs[key] = dir
		for _, name := range slices.Sorted(maps.Keys(declared.Calls)) {
			tried++
			if tried >= code.MostModules || strings.Count(key, ".") >= code.DeepestModule {
				l.problem(fmt.Sprintf("There are more than %d module calls, or they nest more than %d deep, so some were not read. "+
					"Does a module call itself?", code.MostModules, code.DeepestModule))
				break
			}
			child, source := addr.Join(key, name), code.Text(code.Argument(declared.Calls[name], "source"))
			queue = append(queue, call{child, l.locate(child, queue[0].dir, source)})
		}
	}
}

func missing(key string) string {
	if key == "" {
		return "The sources hold no `.tf` file. Name the folder of the root module."
	}
	return "The code of `module." + strings.ReplaceAll(key, ".", ".module.") + "` is not among the sources. " +
		"Send the saved plan, or a folder that holds the module, with `.terraform/modules` if it is installed there."
}

// locate returns the folder of a called module, or "".
func (l *loader) locate(key, callerDir, source string) string {
	switch {
	case l.saved != nil:
		return l.saved[key]
	case code.IsLocalSource(source):
		return path.Join(callerDir, strings.ReplaceAll(source, `\`, "/"))
	default:
		return l.installed[key]
	}
}

// module parses a folder once. A package is installed anew for each call, so a copy of one gives the folder of the first.
func (l *loader) module(dir string) (string, *code.Declarations) {
	if declared, known := l.declared[dir]; known || dir == "" {
		return dir, declared
	}
	names := l.codeIn(dir)
	if len(names) == 0 {
		return dir, nil
	}
	texts := l.readAll(dir, names)
	if strings.Contains("/"+dir, "/.terraform/") {
		sum := sha256.Sum256(fmt.Appendf(nil, "%q", texts))
		if first, copied := l.packages[sum]; copied {
			return first, l.declared[first]
		}
		l.packages[sum] = dir
	}
	var parsed []*code.File
	for i, text := range texts {
		if f := l.parse(path.Join(dir, names[i]), text); f != nil {
			l.parsed[f.Path] = f
			parsed = append(parsed, f)
		}
	}
	l.declared[dir] = code.Declare(parsed)
	return dir, l.declared[dir]
}

// readAll returns the texts of some files, or of as many as stay within the limit. One that cannot be read is empty.
func (l *loader) readAll(dir string, names []string) []string {
	var texts []string
	for _, name := range names {
		if l.unpacked > mostSearched {
			l.problem(fmt.Sprintf("The sources expand to more than %d MiB, so some were not read. Send only the configuration.",
				mostSearched>>20))
			break
		}
		text, err := read(l.files, path.Join(l.dir, dir, name))
		if err != nil {
			text = ""
			l.problem(path.Join(dir, name) + " cannot be read. Check its permissions, or make the ZIP again without a password.")
		}
		l.unpacked += len(text)
		texts = append(texts, text)
	}
	return texts
}

// parse returns a file, or nil if it is broken or past a limit.
func (l *loader) parse(name, text string) *code.File {
	if l.refused {
		return nil
	}
	f, err := l.parser.Parse(name, text)
	if err != nil {
		l.problem(err.Error() + ".")
		l.refused = l.parser.IsFull()
	}
	return f
}

// codeIn returns the files of a folder that the program reads. For OpenTofu, x.tofu takes the place of x.tf.
func (l *loader) codeIn(dir string) []string {
	names := group.Where(l.files.list(path.Join(l.dir, dir)), codeName.MatchString)
	forTofu := func(name string) bool { return strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".tofu") }
	if !l.openTofu && l.saved == nil && !group.All(names, forTofu) {
		return slices.DeleteFunc(names, forTofu)
	}
	replaced := map[string]bool{}
	for _, name := range group.Where(names, forTofu) {
		at := strings.LastIndex(name, ".tofu")
		replaced[name[:at]+".tf"+name[at+len(".tofu"):]] = true
	}
	return slices.DeleteFunc(names, func(name string) bool { return replaced[name] })
}
