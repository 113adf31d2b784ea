package static

import (
	"regexp"
	"strings"
	"sync"
)

var (
	definition = regexp.MustCompile(`(?m)^  (--[\w-]+): (?:light-dark\((\S+), (\S+)\)|(.+));$`)
	use        = regexp.MustCompile(`var\((--[\w-]+)\)`)
)

// PictureStyle returns the graph's style sheet with the theme's colours filled
// in, for an exported SVG: many programs that open one know no CSS variables.
var PictureStyle = sync.OnceValue(func() string {
	themes := [2]map[string]string{{}, {}}
	for _, m := range definition.FindAllStringSubmatch(string(File("css/0-theme.css")), -1) {
		themes[0][m[1]], themes[1][m[1]] = m[2]+m[4], m[3]+m[4]
	}
	resolve := func(theme map[string]string) string {
		return use.ReplaceAllStringFunc(string(File("css/picture.css")), func(v string) string {
			return theme[strings.TrimSuffix(strings.TrimPrefix(v, "var("), ")")]
		})
	}
	return resolve(themes[0]) + "@media (prefers-color-scheme: dark) {\n" + resolve(themes[1]) + "}\n"
})
