package listing

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/config"
	"github.com/keyshift/keyshift/internal/model/snapshot"
)

// Page is a part of one file, beside the names of all.
type Page struct {
	Excerpt
	Number, Pages int
	Files         []string // those of the root module first
}

// PageOf returns the page of a file that has a line, which is marked, or else the page with a number.
// An empty name stands for the first file.
func PageOf(tree *code.Tree, name string, line, number int) (page Page, found bool) {
	const linesPerPage = 500
	rank := func(name string) int {
		switch {
		case name == "main.tf":
			return 0
		case path.Dir(name) == ".":
			return 1
		case !strings.HasPrefix(name, ".terraform/"):
			return 2
		default:
			return 3
		}
	}
	page.Files = slices.Sorted(maps.Keys(tree.Files))
	slices.SortStableFunc(page.Files, func(a, b string) int { return rank(a) - rank(b) })
	f := tree.Files[cmp.Or(name, page.Files[0])]
	if f == nil {
		return Page{}, false
	}
	if line > 0 {
		number = (line-1)/linesPerPage + 1
	}
	page.Pages = strings.Count(strings.TrimSuffix(f.Text, "\n"), "\n")/linesPerPage + 1
	page.Number = min(number, page.Pages)
	marked := hcl.Range{Filename: f.Path, Start: hcl.Pos{Line: line}, End: hcl.Pos{Line: line}}
	page.Excerpt = lines(f, (page.Number-1)*linesPerPage+1, page.Number*linesPerPage, marked)
	return page, true
}

// Of returns the block that declares an instance, and then the moved, import and removed blocks that name it. A long one is cut.
func Of(tree *code.Tree, in *snapshot.Instance) []Excerpt {
	const mostLines, mostBlocks = 120, 4
	m, block := tree.BlockOf(in.Addr.Resource)
	if m == nil {
		return nil
	}
	blocks := m.DirectivesFor(in.Addr.Local())
	isAbout := func(b *hclsyntax.Block) bool {
		from, to := code.ReferencesOf(code.Argument(b, "from")), code.ReferencesOf(code.Argument(b, "to"))
		references := slices.Concat(from.References, to.References)
		return group.All(references, func(r config.Reference) bool { return r.Key.IsNone() }) ||
			slices.ContainsFunc(references, func(r config.Reference) bool { return r.Key == in.Addr.Key })
	}
	blocks = group.Where(blocks, isAbout)
	if block != nil {
		blocks = slices.Insert(blocks, 0, block)
	}
	return group.Map(group.First(blocks, mostBlocks), func(b *hclsyntax.Block) Excerpt {
		r := b.Range()
		return lines(tree.Files[r.Filename], r.Start.Line, min(r.End.Line, r.Start.Line+mostLines), hcl.Range{})
	})
}
