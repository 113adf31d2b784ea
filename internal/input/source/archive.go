package source

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/keyshift/keyshift/internal/base/group"
)

const savedManifest = "tfconfig/modules.json"

// AddArchive adds a saved plan, or a ZIP of a folder. The error is that of reading it.
// Nothing is unpacked until it is needed, and of a saved plan only the configuration.
func (p *Pool) AddArchive(r io.Reader) error {
	content, err := p.hold(r, largestArchive)
	if err != nil || content == nil {
		return err
	}
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		p.problem("The sources are no ZIP, or one that is cut off. " +
			"Send the saved plan itself, unencrypted, or a ZIP of the configuration's folder.")
		return nil
	}
	isInside := func(entry *zip.File) bool {
		_, ok := inside(entry.Name)
		return ok
	}
	if !group.All(archive.File, isInside) {
		p.problem("The ZIP names a path outside itself, so none of it was read. Make it again from a folder that holds all the modules.")
		return nil
	}
	f := newFolder()
	isSavedPlan := slices.ContainsFunc(archive.File, func(entry *zip.File) bool { return entry.Name == savedManifest })
	for _, entry := range archive.File {
		switch name, _ := inside(entry.Name); {
		case entry.FileInfo().IsDir() || !entry.Mode().IsRegular():
		case isSavedPlan && strings.HasPrefix(name, "tfconfig/"):
			f.add(name, entry.Open)
		case !isSavedPlan && IsPart(name):
			p.add(f, name, entry.Open)
		}
	}
	if isSavedPlan {
		p.roots = append(p.roots, savedRoot(f))
	}
	return nil
}

// savedRoot lays the files of a saved plan out as they were on disk.
func savedRoot(saved *folder) *root {
	var entries []manifestEntry
	text, _ := read(saved, savedManifest)
	_ = json.Unmarshal([]byte(text), &entries) // Without it, the modules are reported as missing.
	r := &root{dir: ".", saved: dirsOf(entries)}
	r.saved[""] = "."
	laidOut, done := newFolder(), map[string]bool{}
	for _, key := range slices.Sorted(maps.Keys(r.saved)) {
		dir, from := r.saved[key], "tfconfig/m-"+key
		if done[dir] {
			continue
		}
		done[dir] = true
		for _, name := range saved.list(from) {
			laidOut.add(path.Join(dir, name), saved.openers[path.Join(from, name)])
		}
	}
	r.files = laidOut
	return r
}

// manifestEntry says where a module was installed.
type manifestEntry struct{ Key, Dir string }

// dirsOf returns each module's folder by its key. An absolute one, which would name the user's machine, gets the usual place.
func dirsOf(entries []manifestEntry) map[string]string {
	dirs := map[string]string{}
	for _, e := range entries {
		dir := path.Clean(strings.ReplaceAll(e.Dir, `\`, "/"))
		if path.IsAbs(dir) || strings.Contains(dir, ":") {
			dir = path.Join(path.Dir(manifestPath), e.Key)
		}
		dirs[e.Key] = dir
	}
	return dirs
}
