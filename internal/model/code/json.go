package code

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"
)

// jsonBlocks gives the number of labels of each type of block. In JSON syntax nothing else
// tells a block from an argument, so a provider's own nested blocks are read as arguments.
var jsonBlocks = map[string]map[string]int{
	"": {
		"resource": 2, "data": 2, "ephemeral": 2, "module": 1, "variable": 1, "output": 1, "provider": 1, "check": 1,
		"locals": 0, "terraform": 0, "moved": 0, "import": 0, "removed": 0,
	},
	"terraform":   {"backend": 1, "cloud": 0, "encryption": 0},
	"resource":    {"lifecycle": 0, "dynamic": 1, "provisioner": 1, "connection": 0},
	"data":        {"lifecycle": 0, "dynamic": 1},
	"removed":     {"lifecycle": 0, "provisioner": 1, "connection": 0},
	"provisioner": {"connection": 0},
	"dynamic":     {"content": 0},
	"content":     {"dynamic": 1},
}

// jsonCode names the arguments whose strings hold an expression, and not a template.
var jsonCode = map[string][]string{
	"variable": {"type"}, "moved": {"from", "to"}, "import": {"to"}, "removed": {"from"}, "dynamic": {"iterator"},
	"lifecycle": {"ignore_changes", "replace_triggered_by"},
	"resource":  {"depends_on", "provider"}, "data": {"depends_on", "provider"}, "module": {"depends_on"},
}

// stringsAre says how the strings of a JSON value are read.
type stringsAre uint8

const (
	templates stringsAre = iota
	expressions
	plainText
)

// jsonReader turns a file in JSON syntax into a native syntax tree. It keeps the first error.
type jsonReader struct {
	file *File
	err  error
}

func (f *File) parseJSON() (*hclsyntax.Body, error) {
	if err := f.admitJSON(); err != nil {
		return nil, err
	}
	root, problems := hcljson.ParseExpression([]byte(f.Text), f.Path)
	if problems.HasErrors() {
		return nil, f.broken(problems)
	}
	r := &jsonReader{file: f}
	return r.body("", root), r.err
}

// admitJSON is admit for JSON syntax.
func (f *File) admitJSON() error {
	d := jsontext.NewDecoder(strings.NewReader(f.Text), jsontext.AllowDuplicateNames(true))
	for {
		token, err := d.ReadToken()
		f.tokens++
		if err != nil || d.StackDepth() > deepest || token.Kind() == '0' && len(token.String()) > longestNumber {
			line := 1 + strings.Count(f.Text[:d.InputOffset()], "\n")
			return fmt.Errorf("%s:%d is not valid JSON, or nests more than %d levels. Mend it until `terraform validate` passes",
				f.Path, line, deepest)
		}
		if d.StackDepth() == 0 {
			return nil
		}
	}
}

// members calls visit for each member of an object, or of each object in a list.
func members(e hcl.Expression, visit func(name string, at hcl.Range, value hcl.Expression)) {
	items, _ := hcl.ExprList(e)
	for _, item := range items {
		members(item, visit)
	}
	pairs, _ := hcl.ExprMap(e)
	for _, pair := range pairs {
		name, _ := pair.Key.Value(nil)
		visit(name.AsString(), pair.Key.Range(), pair.Value)
	}
}

func (r *jsonReader) body(blockType string, e hcl.Expression) *hclsyntax.Body {
	body := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}, SrcRange: e.Range()}
	members(e, func(name string, at hcl.Range, value hcl.Expression) {
		if labels, isBlock := jsonBlocks[blockType][name]; isBlock {
			body.Blocks = append(body.Blocks, r.blocks(name, nil, labels, at, value)...)
			return
		}
		reading := templates
		if slices.Contains(jsonCode[blockType], name) {
			reading = expressions
		} else if blockType == "variable" || name == JSONComment {
			reading = plainText
		}
		body.Attributes[name] = &hclsyntax.Attribute{
			Name:      name,
			Expr:      r.expression(value, reading),
			NameRange: at,
			SrcRange:  hcl.RangeBetween(at, value.Range()),
		}
	})
	return body
}

// JSONComment is the name of an argument that is a comment.
const JSONComment = "//"

func (r *jsonReader) blocks(blockType string, labels []string, wanted int, at hcl.Range, e hcl.Expression) []*hclsyntax.Block {
	var out []*hclsyntax.Block
	if len(labels) < wanted {
		members(e, func(label string, at hcl.Range, value hcl.Expression) {
			out = append(out, r.blocks(blockType, append(slices.Clip(labels), label), wanted, at, value)...)
		})
		return out
	}
	bodies, notAList := hcl.ExprList(e)
	if notAList.HasErrors() {
		bodies = []hcl.Expression{e}
	}
	for _, body := range bodies {
		out = append(out, &hclsyntax.Block{
			Type:            blockType,
			Labels:          labels,
			Body:            r.body(blockType, body),
			TypeRange:       at,
			OpenBraceRange:  body.StartRange(),
			CloseBraceRange: body.Range(),
		})
	}
	return out
}

func (r *jsonReader) expression(e hcl.Expression, reading stringsAre) hclsyntax.Expression {
	if items, notAList := hcl.ExprList(e); !notAList.HasErrors() {
		list := &hclsyntax.TupleConsExpr{SrcRange: e.Range()}
		for _, item := range items {
			list.Exprs = append(list.Exprs, r.expression(item, reading))
		}
		return list
	}
	if pairs, notAnObject := hcl.ExprMap(e); !notAnObject.HasErrors() {
		object := &hclsyntax.ObjectConsExpr{SrcRange: e.Range()}
		for _, pair := range pairs {
			key, value := r.expression(pair.Key, reading), r.expression(pair.Value, reading)
			object.Items = append(object.Items, hclsyntax.ObjectConsItem{KeyExpr: key, ValueExpr: value})
		}
		return object
	}
	v, _ := e.Value(nil)
	literal := &hclsyntax.LiteralValueExpr{Val: v, SrcRange: e.Range()}
	if v.Type() != cty.String || reading == plainText || reading == templates && !strings.Contains(v.AsString(), "{") {
		return literal
	}
	parsed, err := r.file.parseString(v.AsString(), e.Range().Start, reading)
	if err != nil {
		r.err = cmp.Or(r.err, err)
		return literal
	}
	// The ranges inside are off by the string's escapes. The parentheses have that of the whole string.
	return &hclsyntax.ParenthesesExpr{Expression: parsed, SrcRange: e.Range()}
}

func (f *File) parseString(text string, start hcl.Pos, reading stringsAre) (hclsyntax.Expression, error) {
	lex, parse := hclsyntax.LexTemplate, hclsyntax.ParseTemplate
	if reading == expressions {
		lex, parse = hclsyntax.LexExpression, hclsyntax.ParseExpression
	}
	start.Byte++
	if err := f.admit(lex([]byte(text), f.Path, start)); err != nil {
		return nil, err
	}
	parsed, problems := parse([]byte(text), f.Path, start)
	if problems.HasErrors() {
		return nil, f.broken(problems)
	}
	return parsed, nil
}

// ParseTemplate parses a template that is the value of a string, within the limits on nesting.
func ParseTemplate(text string) (hclsyntax.Expression, error) {
	return new(File).parseString(text, hcl.InitialPos, templates)
}
