package redact

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/model/value"
)

// sources returns the sources without their secrets. Every line keeps its number. The plan must be redacted already.
func (r *redactor) sources(c *secretCode) *code.Tree {
	tree := r.snap.Sources
	shown := &shownTexts{snap: r.snap}
	isSecret := func(text string, how certainty) bool {
		switch {
		case strings.TrimSpace(text) == "":
			return false
		case how == ingredient, how == named && (r.published[text] || isAddress(text)):
			return !isCommon(text) && !shown.has(text)
		default:
			return how == marked || credentialName.admits(text)
		}
	}
	secrets := map[string][]span{}
	for _, l := range c.literals {
		if isSecret(l.text, l.certainty) {
			secrets[l.at.Filename] = append(secrets[l.at.Filename], span{l.at.Start.Byte, l.at.End.Byte})
		}
	}
	problems := group.Map(tree.Problems, func(problem string) string { return r.text(problem, false) })
	files := map[string]*code.File{}
	for _, f := range inOrder(tree.Files) {
		text := r.file(f, joined(secrets[f.Path]), c.dropped[f.Path])
		if text != f.Text {
			var err error
			name := f.Path
			if f, err = new(code.Parser).Parse(name, text); err != nil {
				problems = append(problems, name+" was left out, since it is no longer valid without its secrets.")
				continue
			}
		}
		r.count(f.Text)
		files[f.Path] = f
	}
	out := tree.WithFiles(files)
	out.Problems, out.Variables = problems, c.rootVariables(isSecret)
	out.Secrets = c.secretsAmong(out)
	// A stored document has lost the settings, and lists the inputs instead.
	inputs := group.Unique(slices.Concat(tree.ProviderInputs, c.providerInputs()))
	out.ProviderInputs = group.Where(inputs, func(name string) bool { return r.text(name, false) == name })
	return out
}

// secretsAmong returns the root variables of a redacted tree that are secret by declaration, by name or by use, or have a hidden part.
func (c *secretCode) secretsAmong(redacted *code.Tree) []string {
	return group.Where(slices.Sorted(maps.Keys(redacted.Root.Variables)), func(name string) bool {
		v, isGiven := redacted.Variables[name]
		if fallback := code.Argument(redacted.Root.Variables[name], "default"); !isGiven && fallback != nil {
			v = code.Constant(fallback)
		}
		how, _ := c.secretVariable(redacted.Root, name)
		isSwitch := v.Kind() == value.Bool // such as create_random_password
		goesIntoSecret := how == named || c.variables[name][flow{certainty: named}] || c.variables[name][flow{certainty: marked}]
		return how == marked || goesIntoSecret && !isSwitch || value.HasPlaceholder(code.Spell(v))
	})
}

// providerInputs returns the inputs that the provider blocks rest on.
func (c *secretCode) providerInputs() []string {
	providers := map[string][]*hclsyntax.Block{} // by folder
	for _, file := range slices.Sorted(maps.Keys(c.dropped)) {
		own := group.Where(c.dropped[file], func(b *hclsyntax.Block) bool { return b.Type == "provider" })
		providers[path.Dir(file)] = append(providers[path.Dir(file)], own...)
	}
	var settings []code.Definition
	for _, m := range c.snap.Sources.Modules() {
		for _, b := range providers[m.Dir] {
			settings = append(settings, m.Arguments(b)...)
		}
	}
	return code.InputsOf(settings...)
}

// rootVariables returns the values of the variables that the root module uses, redacted.
func (c *secretCode) rootVariables(isSecret func(string, certainty) bool) map[string]*value.Value {
	out := map[string]*value.Value{}
	tree := c.snap.Sources
	hide := func(leaf *value.Value, how certainty) *value.Value {
		if !isSecret(leaf.Text(), how) || leaf.IsHidden() {
			return leaf
		}
		return value.NewString(c.placeholder(leaf.Text()))
	}
	for _, name := range slices.Sorted(maps.Keys(tree.Variables)) {
		v := tree.Variables[name]
		if tree.Root.Variables[name] == nil || !c.usedInRoot[name] {
			continue
		}
		flows := slices.SortedFunc(maps.Keys(c.variables[name]), func(a, b flow) int {
			return cmp.Or(cmp.Compare(a.member, b.member), cmp.Compare(a.certainty, b.certainty))
		})
		for _, f := range flows {
			v = f.leavesOf(v, hide)
		}
		var masks []*value.Value
		if how, _ := c.secretVariable(tree.Root, name); how == marked {
			masks = []*value.Value{value.True}
		}
		if c.strict {
			v = c.withoutFreeText(v, anyPurpose)
		}
		out[name] = c.value(v, masks)
	}
	return out
}

// shownTexts is what a redacted upload shows. It is gathered on first use.
type shownTexts struct {
	snap   *snapshot.Snapshot
	whole  map[string]bool
	all    strings.Builder
	budget int // bytes that may still be searched
}

// has reports whether a text is all or a part of some value or key.
func (s *shownTexts) has(text string) bool {
	if s.whole == nil {
		s.gather()
	}
	if s.whole[text] {
		return true
	}
	s.budget -= s.all.Len()
	return s.budget > 0 && strings.Contains(s.all.String(), text)
}

func (s *shownTexts) gather() {
	s.whole, s.budget = map[string]bool{}, 1<<28
	add := func(text string) {
		if !s.whole[text] {
			s.whole[text] = true
			s.all.WriteString(text + "\x00")
		}
	}
	for _, in := range s.snap.Instances {
		add(in.Addr.String())
		for _, v := range sides(in) {
			v.Leaves(func(_ value.Path, leaf *value.Value) { add(leaf.Text()) })
		}
	}
}
