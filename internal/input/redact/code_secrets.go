package redact

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/config"
	"github.com/keyshift/keyshift/internal/model/schema"
	"github.com/keyshift/keyshift/internal/model/value"
)

// certainty is how surely a value in the sources is a secret.
type certainty uint8

const (
	ingredient certainty = iota // it goes into something secret; it is hidden unless the plan shows it anyway
	named                       // its name says so; it is hidden unless it is a switch or a pointer
	marked                      // it is declared sensitive
)

// secretLiteral is a string or number in the sources that flows into a secret.
type secretLiteral struct {
	at   hcl.Range
	text string
	certainty
}

// secretCode finds what in the sources is secret, from the places that take a secret back to where it is written.
type secretCode struct {
	*redactor
	literals   []secretLiteral
	variables  map[string]map[flow]bool // how each root variable flows into a secret
	dropped    map[string][]*hclsyntax.Block
	usedInRoot map[string]bool // variables
	followed   map[followed]bool
	secretUses map[string][]variableUse // by the folder of the module
}

// droppedBlocks hold credentials and say nothing about objects, so no value in them is kept.
var droppedBlocks = []string{"provider", "backend", "cloud", "connection", "encryption", "provider_meta", "state_store"}

func isDropped(blockType string) bool { return slices.Contains(droppedBlocks, blockType) }

// learnSources finds the secrets of the sources, and learns the certain ones.
func (r *redactor) learnSources() *secretCode {
	tree := r.snap.Sources
	if tree == nil {
		return nil
	}
	c := &secretCode{
		redactor: r, variables: map[string]map[flow]bool{}, dropped: map[string][]*hclsyntax.Block{},
		followed: map[followed]bool{}, secretUses: map[string][]variableUse{},
	}
	filesIn := map[string][]*code.File{}
	for _, f := range inOrder(tree.Files) {
		filesIn[path.Dir(f.Path)] = append(filesIn[path.Dir(f.Path)], f)
		c.findDropped(f.Path, f.Body)
		for _, n := range value.Segments(f.Text) {
			r.taken[n] = true
		}
	}
	searched := map[string]map[string]bool{} // the variables that are used, by folder
	for _, m := range tree.Modules() {
		if searched[m.Dir] == nil {
			searched[m.Dir] = c.findSinks(m, filesIn[m.Dir])
		} else {
			c.findCallerSinks(m)
		}
	}
	c.usedInRoot = searched[tree.Root.Dir]
	c.findMarkedArguments()

	r.learnUnmarked(value.NewObject(tree.Variables))
	for _, literal := range c.literals {
		c.learnIfCertain(literal.text, literal.certainty)
	}
	for name, flows := range c.variables {
		for f := range flows {
			f.leavesOf(tree.Variables[name], func(leaf *value.Value, how certainty) *value.Value {
				c.learnIfCertain(leaf.Text(), how)
				return leaf
			})
		}
	}
	return c
}

// learnIfCertain makes the copies of a secret known. A plain word is hidden only where it stands.
func (c *secretCode) learnIfCertain(text string, how certainty) {
	if how == named && c.published[text] {
		return
	}
	if how != ingredient && credentialName.admits(text) && !isWord(text) && !isNumber(text) && !value.HasPlaceholder(text) {
		c.found = true
		from := guessed
		if how == marked {
			from = declared
		}
		c.spread(text, from)
		c.learnParts(text, from)
	}
}

func (c *secretCode) findDropped(file string, body *hclsyntax.Body) {
	for _, b := range body.Blocks {
		if isDropped(b.Type) {
			c.dropped[file] = append(c.dropped[file], b)
		} else if b.Type != "dynamic" && b.Type != "content" {
			c.findDropped(file, b.Body)
		}
	}
}

// findSinks follows each argument of a module that takes a secret, and returns the variables that the module uses.
// It reads the files, and not the declarations, which lack what an override replaces.
func (c *secretCode) findSinks(m *code.Module, files []*code.File) (used map[string]bool) {
	used = map[string]bool{}
	var variables []*hclsyntax.Block
	for _, f := range files {
		for _, b := range append([]*hclsyntax.Block{{Body: &hclsyntax.Body{Attributes: f.Body.Attributes}}}, f.Body.Blocks...) {
			for _, d := range m.Arguments(b) {
				c.findInside(d)
				if c.strict {
					c.findFreeText(d)
				}
				if how, isSink := c.sinkOf(d); isSink {
					c.follow(d, d.Expr, flow{certainty: how}, nil)
				}
				for _, ref := range code.ReferencesOf(d.Expr).References {
					used[ref.Name] = used[ref.Name] || ref.Kind == config.Variable && b.Type != "variable"
				}
			}
			if b.Type == "variable" && len(b.Labels) == 1 {
				variables = append(variables, b)
			}
		}
	}
	for _, b := range variables {
		if d, ok := m.Define(b, "default"); ok && !used[b.Labels[0]] && constantScalar(d.Expr).IsScalar() { // Nothing shows what it is for.
			c.follow(d, d.Expr, flow{certainty: ingredient}, nil)
		}
	}
	c.findCallerSinks(m)
	return used
}

// findCallerSinks follows what a module's secret variables are given.
func (c *secretCode) findCallerSinks(m *code.Module) {
	for _, name := range slices.Sorted(maps.Keys(m.Variables)) {
		if how, isSecret := c.secretVariable(m, name); isSecret {
			c.followVariable(m, name, flow{certainty: how})
		}
	}
	// A folder that is called again is not searched again, but its secrets come from this caller too.
	for _, use := range c.secretUses[m.Dir] {
		c.followVariable(m, use.name, use.flow)
	}
}

func (c *secretCode) secretVariable(m *code.Module, name string) (certainty, bool) {
	if b := m.Variables[name]; code.IsSet(b, "sensitive") || code.IsSet(b, "ephemeral") {
		return marked, true
	}
	return c.secretName(name)
}

func (c *secretCode) secretName(name string) (certainty, bool) {
	switch c.class(name) {
	case credentialsName:
		return marked, true
	case credentialName:
		return named, true
	case keyName:
		return ingredient, true
	default:
		return ingredient, false
	}
}

// sinkOf tells whether an argument takes a secret.
func (c *secretCode) sinkOf(d code.Definition) (certainty, bool) {
	b, parts := d.Block, strings.Split(d.Name, ".")
	name, label := parts[len(parts)-1], strings.Join(b.Labels, ".")
	byName, isNamed := c.secretName(name)
	switch {
	case b.Type == "variable" && name != "type":
		how, isSecret := c.secretVariable(d.Module, label)
		if isSecret && name != "default" { // A condition or a description may quote it.
			return ingredient, true
		}
		return how, isSecret || tellsSecret(code.Constant(d.Expr).Text()) && name != "default"
	case b.Type == "output" && name == "value":
		how, isSecret := c.secretName(label)
		return how, isSecret || code.IsSet(b, "sensitive") || code.IsSet(b, "ephemeral")
	case b.Type == "module" && name == "source":
		return ingredient, strings.ContainsAny(code.Text(d.Expr), "@?") // A URL can hold credentials.
	case name == code.JSONComment || b.Type == "output" && name == "description":
		return ingredient, tellsSecret(code.Constant(d.Expr).Text())
	case b.Type == "resource" && len(b.Labels) == 2 && schema.Resource(b.Labels[0]).Lookup(d.Name).Has(schema.Sensitive),
		b.Type == "resource" && len(b.Labels) == 2 && strings.HasSuffix(name, "_wo"), // write-only
		b.Type == "data" && len(b.Labels) == 2 && schema.Source(b.Labels[0]).Lookup(d.Name).Has(schema.Sensitive):
		return named, true
	case b.Type == "ephemeral" || b.Type == "data" && strings.HasPrefix(label, "terraform_remote_state.") && name == "config":
		return byName, !code.IsMeta(name) // No plan shows these.
	case isDropped(b.Type) || slices.ContainsFunc(parts[:len(parts)-1], isDropped):
		return byName, true
	case name == "value" && len(parts) > 1: // as in set { name = "db.password", value = … }
		return c.secretName(nameInBlock(d))
	default:
		return byName, isNamed
	}
}

// nameInBlock returns the name or key in the nested block that holds a value.
func nameInBlock(d code.Definition) string {
	b := d.Block
	byEnd := func(inner *hclsyntax.Block, at int) int { return inner.Range().End.Byte - at }
	for len(b.Body.Blocks) > 0 {
		i, _ := slices.BinarySearchFunc(b.Body.Blocks, d.SrcRange.Start.Byte, byEnd)
		if i == len(b.Body.Blocks) || !b.Body.Blocks[i].Range().ContainsOffset(d.SrcRange.Start.Byte) {
			break
		}
		b = b.Body.Blocks[i]
	}
	return cmp.Or(code.Text(code.Argument(b, "name")), code.Text(code.Argument(b, "key")))
}

// findInside follows the secret members of the objects in an argument, and what it calls sensitive.
func (c *secretCode) findInside(d code.Definition) {
	var loops *binding // Each symbol is taken to reach to the end of the argument.
	_ = hclsyntax.VisitAll(d.Expr, func(node hclsyntax.Node) hcl.Diagnostics {
		switch e := node.(type) {
		case *hclsyntax.ForExpr:
			loops = &binding{e, loops}
		case *hclsyntax.FunctionCallExpr:
			if e.Name == "sensitive" {
				c.follow(d, e, flow{certainty: marked}, loops)
			}
		case *hclsyntax.ObjectConsExpr:
			written := writtenMembers(e)
			for _, item := range e.Items {
				key := code.Text(item.KeyExpr)
				if holdsSecretData(written, key) {
					c.follow(d, item.ValueExpr, flow{certainty: ingredient}, loops)
				}
				if how, isSecret := c.secretName(cmp.Or(nameBeside(written, key), key)); isSecret {
					c.follow(d, item.ValueExpr, flow{certainty: how}, loops)
				}
			}
		case *hclsyntax.TupleConsExpr:
			for i := 1; i < len(e.Exprs); i++ {
				if c.classOfOption(constantScalar(e.Exprs[i-1]).Text()) >= keyName {
					c.follow(d, e.Exprs[i], flow{certainty: ingredient}, loops)
				}
			}
		}
		return nil
	})
}

// writtenMembers returns an object with its constant strings and numbers. Other members are null.
func writtenMembers(e *hclsyntax.ObjectConsExpr) *value.Value {
	members := map[string]*value.Value{}
	for _, item := range e.Items {
		members[code.Text(item.KeyExpr)] = constantScalar(item.ValueExpr)
	}
	return value.NewObject(members)
}

// findMarkedArguments follows the arguments that the upload itself marks as sensitive.
func (c *secretCode) findMarkedArguments() {
	arguments := map[string][]code.Definition{} // by block
	for _, in := range c.snap.Instances {
		if len(c.masks[in]) == 0 {
			continue
		}
		m, b := c.snap.Sources.BlockOf(in.Addr.Resource)
		address := in.Addr.Block()
		if _, known := arguments[address]; b != nil && !known {
			arguments[address] = m.Arguments(b)
		}
		for _, d := range arguments[address] {
			if slices.ContainsFunc(c.masks[in], func(mask *value.Value) bool { return mask.Lookup(d.Name) == value.True }) {
				c.follow(d, d.Expr, flow{certainty: ingredient}, nil)
			}
		}
	}
}
