package rewrite

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/model/catalog"
)

var (
	// reserved are the names that a for expression must not hide.
	reserved = []string{
		"var", "local", "each", "count", "data", "module", "path", "self", "terraform", "resource",
		"for", "in", "if", "null", "true", "false", "i",
	}
	// filler is the words of a name that do not say what it holds.
	filler = []string{
		"count", "num", "number", "of", "total", "list", "all", "this", "main", "default", "flat", "flattened", "config", "configs", "map",
	}
	perAnother = regexp.MustCompile(`_per_.*`)
)

func isFiller(word string) bool { return slices.Contains(filler, word) }

// nounFor returns what to call one element of a collection, or one of a number of things:
// "node" for var.storage_nodes and for var.node_count.
func nounFor(e expr, fallback string) string {
	if choice, ok := e.bare().Expression.(*hclsyntax.ConditionalExpr); ok {
		return nounFor(e.inner(choice.TrueResult), nounFor(e.inner(choice.FalseResult), fallback))
	}
	name := ""
	e.visit(func(part expr) {
		if reference, ok := part.Expression.(*hclsyntax.ScopeTraversalExpr); ok && name == "" {
			steps := strings.Split(part.canon(), ".")
			name = steps[len(steps)-1]
			if root := reference.Traversal.RootName(); len(steps) == 2 && root != "var" && root != "local" && isFiller(name) {
				name = catalog.Noun(root)
			}
		}
	})
	all := slices.DeleteFunc(catalog.Words(perAnother.ReplaceAllString(name, "")), isFiller)
	if len(all) == 0 {
		return fallback
	}
	noun := words.Singular(all[len(all)-1])
	if !hclsyntax.ValidIdentifier(noun) || slices.Contains(reserved, noun) {
		return fallback
	}
	return noun
}

// unused returns a name that is not among some others.
func unused(name string, taken ...string) string {
	for slices.Contains(taken, name) {
		name = "other_" + name
	}
	return name
}

// symbolsAround returns the names that for expressions bind where they refer to a block.
func (f *Folder) symbolsAround(local string) []string {
	var names []string
	for _, b := range f.blocks() {
		for _, e := range b.expressions() {
			if b.file.IsJSON() || !e.has(local) {
				continue
			}
			e.visit(func(part expr) {
				if loop, ok := part.Expression.(*hclsyntax.ForExpr); ok && part.has(local) {
					names = append(names, loop.KeyVar, loop.ValVar)
				}
			})
		}
	}
	return names
}

// localName returns the name of a new local that belongs to a block.
func localName(b block, what string) string {
	name := b.name()
	if isFiller(name) && b.Type != "module" {
		name = strings.ReplaceAll(catalog.Noun(b.Labels[0]), " ", "_")
	}
	if what = strings.ReplaceAll(strings.ToLower(what), " ", "_"); words.Singular(what) == words.Singular(name) {
		return what
	}
	return strings.ToLower(name) + "_" + what
}

// collectionName returns the name of a new local that holds the instances of a block.
func collectionName(b block) string {
	if b.Type == "module" || b.Labels[0] == "terraform_data" || b.Labels[0] == "null_resource" {
		return localName(b, words.Plural(2, b.name()))
	}
	return localName(b, words.Plural(2, catalog.Noun(b.Labels[0])))
}
