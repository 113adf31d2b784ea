package code

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// The limits on the sources of one upload. docs/sources.md lists them.
const (
	LargestFile   = 2 << 20
	LargestTree   = 16 << 20
	MostFiles     = 5000
	MostModules   = 5000 // calls, each counted once for every way that leads to it
	DeepestModule = 50
	MostProblems  = 20 // that are kept
	mostTokens    = 2_000_000
	deepest       = 500 // brackets and operators around one value
	longestNumber = 500 // characters
)

// File is one parsed file. That of a .tf.json file has the syntax tree that its native form would have.
type File struct {
	Path string // from the root module's folder, with forward slashes
	Text string
	Body *hclsyntax.Body

	tokens int
}

// IsJSON reports whether the file is in JSON syntax.
func (f *File) IsJSON() bool { return strings.HasSuffix(f.Path, ".json") }

// Parser parses the files of one tree, and keeps them within the limits together.
type Parser struct{ files, bytes, tokens int }

// Parse parses a file. The error says where and why it cannot, and quotes nothing from it.
func (p *Parser) Parse(path, text string) (*File, error) {
	p.files++
	p.bytes += min(len(text), LargestFile)
	switch {
	case len(text) > LargestFile:
		return nil, fmt.Errorf("%s is larger than %d MiB. Split it", path, LargestFile>>20)
	case p.IsFull():
		return nil, fmt.Errorf("%s is past the limit of %d files, %d MiB or %d million tokens for all sources. Split the configuration",
			path, MostFiles, LargestTree>>20, mostTokens/1_000_000)
	}
	f := &File{Path: path, Text: strings.ToValidUTF8(text, "\uFFFD")} // Terraform lets a comment be in any encoding.
	var err error
	if f.IsJSON() {
		f.Body, err = f.parseJSON()
	} else {
		f.Body, err = f.parseNative()
	}
	p.tokens += f.tokens
	if err != nil {
		return nil, err
	}
	return f, nil
}

// IsFull reports whether no further file can be parsed.
func (p *Parser) IsFull() bool {
	return p.files > MostFiles || p.bytes > LargestTree || p.tokens > mostTokens
}

func (f *File) parseNative() (*hclsyntax.Body, error) {
	text := []byte(f.Text)
	tokens, problems := hclsyntax.LexConfig(text, f.Path, hcl.InitialPos)
	if err := f.admit(tokens, problems); err != nil {
		return nil, err
	}
	parsed, problems := hclsyntax.ParseConfig(text, f.Path, hcl.InitialPos)
	if problems.HasErrors() {
		return nil, f.broken(problems)
	}
	return parsed.Body.(*hclsyntax.Body), nil
}

// broken gives the summary of the first problem. Its detail is left out, since that may quote a secret.
func (f *File) broken(problems hcl.Diagnostics) error {
	line := 1
	if at := problems[0].Subject; at != nil {
		line = at.Start.Line
	}
	summary, _, _ := strings.Cut(problems[0].Summary, `"`)
	return &SyntaxError{Location{f.Path, line}, strings.ToLower(strings.TrimSpace(summary))}
}

// SyntaxError is why a file is not valid.
type SyntaxError struct {
	At      Location
	Summary string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("%s is not valid HCL: %s. Mend it until `terraform validate` passes", e.At, e.Summary)
}

// admit refuses tokens that would give a very deep syntax tree. The parser
// recurses for each level, and nothing recovers from a stack that overflows.
func (f *File) admit(tokens hclsyntax.Tokens, problems hcl.Diagnostics) error {
	f.tokens += len(tokens)
	if problems.HasErrors() {
		return f.broken(problems)
	}
	n := nesting{levels: []level{{endsAtLine: true}}}
	for i, token := range tokens {
		n.take(tokens[i:])
		switch at := (Location{f.Path, token.Range.Start.Line}); {
		case n.depth > deepest:
			return fmt.Errorf("%s nests more than %d levels of brackets or operators. Split the expression into locals", at, deepest)
		case token.Type == hclsyntax.TokenNumberLit && len(token.Bytes) > longestNumber:
			return fmt.Errorf("%s has a number of more than %d digits. Write it as a string", at, longestNumber)
		}
	}
	return nil
}

// ParseExpression parses one expression that Keyshift has put together from parts of parsed files.
func ParseExpression(text string) (hclsyntax.Expression, error) {
	e, problems := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
	if problems.HasErrors() {
		return nil, problems
	}
	return e, nil
}

// Alteration matches what stands in a kept file for something else: a hidden comment, setting or secret, or bytes that are no UTF-8.
var Alteration = regexp.MustCompile(`/\* \(hidden\) \*/|# \(hidden\)|"\(hidden#\d+\)"|\(hidden(#\d+)?\)|\x{FFFD}`)

// IsAltered reports whether some text of a kept file may differ from the real file's.
func IsAltered(text string) bool { return Alteration.MatchString(text) }
