package whatif

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agext/levenshtein"
	"github.com/hashicorp/hcl/v2"

	"github.com/keyshift/keyshift/internal/base/fault"
	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/value"
)

// Setting is another value for an input, as --var takes it. It may be wrong: Change.Apply finds that out.
type Setting struct {
	Input *Input
	Value string
}

// String spells the setting as --var takes it.
func (s Setting) String() string { return s.Input.Name + "=" + s.Value }

// Change is some settings, of different inputs.
type Change []Setting

// Read reads some NAME=VALUE. Of two for one input the later counts, as in Terraform. The error is the user's.
func (i *Inputs) Read(flags []string) (Change, error) {
	const mostFlags = 1000
	if len(flags) > mostFlags {
		return nil, fault.New(fault.Invalid, "%s variables are given, and the limit is %s. Give only those that change.",
			words.Number(len(flags)), words.Number(mostFlags))
	}
	var change Change
	for _, flag := range flags {
		name, text, hasValue := strings.Cut(flag, "=")
		in := i.Named(name)
		switch {
		case !hasValue:
			return nil, fault.New(fault.Invalid, "A variable must be given as NAME=VALUE, such as `nodes=4`.")
		case slices.Contains(i.tree.Secrets, name):
			return nil, fault.New(fault.Invalid,
				"`%s` is a secret or holds one, so it is neither shown nor changed here. Leave it out.", name)
		case in == nil:
			return nil, i.noSuchInput(name)
		}
		change = change.With(Setting{in, text})
	}
	return change, nil
}

func (i *Inputs) noSuchInput(name string) error {
	const longestName, mostNamed, mostTypos = 80, 6, 2
	name = words.Clip(name, longestName)
	cure := "These sources have nothing that can be changed."
	if len(i.All) > 0 {
		cure = "Choose among " + words.List(group.Map(i.All, func(in *Input) string { return "`" + in.Name + "`" }), mostNamed) + "."
	}
	for _, in := range i.All {
		if levenshtein.Distance(name, in.Name, nil) <= mostTypos || name == "var."+in.Name || "local."+name == in.Name {
			cure = "Did you mean `" + in.Name + "`?"
			break
		}
	}
	return fault.New(fault.Invalid, "The root module declares no variable `%s`, and no literal has that name. %s", name, cure)
}

// With returns the change with another setting, in the place of any for the same input.
func (c Change) With(s Setting) Change { return append(c.Without(s.Input), s) }

// Without returns the change that leaves an input as it is.
func (c Change) Without(in *Input) Change {
	return group.Where(c, func(s Setting) bool { return s.Input != in })
}

// ValueOf returns what an input has with the change, and whether the change sets it.
func (c Change) ValueOf(in *Input) (string, bool) {
	if i := slices.IndexFunc(c, func(s Setting) bool { return s.Input == in }); i >= 0 {
		return c[i].Value, true
	}
	return in.Now, false
}

// Flags returns what Read takes.
func (c Change) Flags() []string { return group.Map(c, Setting.String) }

// Apply returns some sources with the change: the upload's own, or patched ones. Every line keeps its number. The error is the user's.
func (c Change) Apply(tree *code.Tree) (*code.Tree, error) {
	changed := *tree
	changed.Variables = map[string]*value.Value{}
	maps.Copy(changed.Variables, tree.Variables)
	var literals []Setting
	for _, s := range c {
		var err error
		switch {
		case !utf8.ValidString(s.Value) || value.HasPlaceholder(s.Value):
			err = s.invalid("is not plain UTF-8 text, or stands for a secret")
		case s.Input.isLiteral:
			literals = append(literals, s)
		default:
			changed.Variables[s.Input.Name], err = s.constant()
		}
		if err != nil {
			return nil, err
		}
	}
	if len(literals) == 0 {
		return &changed, nil
	}
	return withLiterals(&changed, literals)
}

func (s Setting) invalid(problem string) error {
	examples := map[Shape]string{Number: "3", Switch: "true", Text: "web", Map: `{ a = "x" }`}
	name, example := s.Input.Name, cmp.Or(examples[s.Input.Shape], `["a", "b"]`)
	return fault.New(fault.Invalid, "The value of `%s` %s. Write it as in `%s=%s`.", name, problem, name, example)
}

func (s Setting) constant() (*value.Value, error) {
	if s.Input.takesText {
		return value.NewString(s.Value), nil
	}
	_, e, err := code.ParseValue(s.Value)
	if err != nil {
		return nil, s.invalid("is not valid HCL: " + err.Error())
	}
	v := code.Constant(e)
	if v.HasUnknown() {
		return nil, s.invalid("is not a constant: text needs quotes, and no variable or function may be used")
	}
	return v, nil
}

// expression returns the code for a literal. It may refer only to what the literal refers to today.
func (s Setting) expression() (string, error) {
	f, e, err := code.ParseValue(s.Value)
	if err != nil {
		return "", s.invalid("is not valid HCL: " + err.Error())
	}
	_, today, _ := code.ParseValue(s.Input.Now) // It is spelled from parsed parts.
	known := group.Map(today.Variables(), subjectOf)
	text, ok := oneLine(f, e)
	if !ok || !group.All(e.Variables(), func(name hcl.Traversal) bool { return slices.Contains(known, subjectOf(name)) }) {
		return "", s.invalid("refers to something that it does not refer to today, or has text without quotes")
	}
	return text, nil
}

// subjectOf returns the first two names of a reference, such as "aws_subnet.private".
func subjectOf(name hcl.Traversal) string {
	if len(name) > 1 {
		if second, ok := name[1].(hcl.TraverseAttr); ok {
			return name.RootName() + "." + second.Name
		}
	}
	return name.RootName()
}

func withLiterals(tree *code.Tree, settings []Setting) (*code.Tree, error) {
	written := map[string]literal{}
	for _, l := range literalsOf(tree) {
		written[l.name] = l
	}
	// The last in a file comes first, so that the ranges of the others stay true.
	slices.SortFunc(settings, func(a, b Setting) int {
		return written[b.Input.Name].at.Start.Byte - written[a.Input.Name].at.Start.Byte
	})
	files := maps.Clone(tree.Files)
	for _, s := range settings {
		l := written[s.Input.Name]
		if l.text != s.Input.Now {
			return nil, fault.New(fault.Invalid,
				"The patch rewrites `%s`, so it cannot be changed here too. Merge the patch, and upload the next plan.", s.Input.Name)
		}
		text, err := s.expression()
		if err != nil {
			return nil, err
		}
		old := files[l.at.Filename].Text
		if breaks := strings.Repeat("\n", l.at.End.Line-l.at.Start.Line); breaks != "" {
			text = "(" + text + breaks + ")"
		}
		edited := old[:l.at.Start.Byte] + text + old[l.at.End.Byte:]
		if files[l.at.Filename], err = new(code.Parser).Parse(l.at.Filename, edited); err != nil {
			return nil, s.invalid("does not fit into " + l.at.Filename)
		}
	}
	return tree.WithFiles(files), nil
}
