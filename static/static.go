// Package static embeds the style sheets, scripts and icon. There is no bundler:
// scripts are ES modules, and the style sheets are served as one.
package static

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"io/fs"
	"maps"
	"path"
	"slices"
	"sync"
)

//go:embed css/*.css js/*.js icon.svg
var embedded embed.FS

var files = sync.OnceValue(func() map[string][]byte {
	out := map[string][]byte{}
	_ = fs.WalkDir(embedded, ".", func(name string, _ fs.DirEntry, _ error) error {
		if body, err := embedded.ReadFile(name); err == nil {
			out[name] = body
			if path.Ext(name) == ".css" {
				out["app.css"] = append(out["app.css"], body...)
			}
		}
		return nil
	})
	return out
})

// File returns an asset by its name, or nil.
func File(name string) []byte { return files()[name] }

// Version changes whenever an asset does. It is part of every asset's URL, so browsers may keep them for good.
var Version = sync.OnceValue(func() string {
	sum := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(files())) {
		sum.Write(files()[name])
	}
	return hex.EncodeToString(sum.Sum(nil)[:5])
})
