package rewrite

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/addr"
)

// key is an instance key as code: some expressions, with literal text before, between and after them.
type key struct {
	parts []string // HCL
	glue  []string // one more than parts
	by    []string // what to call each part
}

// joined returns the key that has some parts with colons between them.
func joined(parts, by []string) key {
	glue := slices.Repeat([]string{":"}, len(parts)+1)
	glue[0], glue[len(parts)] = "", ""
	return key{parts, glue, by}
}

// under returns the key with a rule applied to each part.
func (k key) under(r rule) key {
	parts := group.Map(k.parts, func(part string) string { return parse(part).rewrite(r) })
	return key{parts, k.glue, k.by}
}

func (k key) String() string {
	if len(k.parts) == 1 && k.glue[0]+k.glue[1] == "" {
		return flattened(k.parts[0])
	}
	text := unquoted(addr.Quote(k.glue[0]))
	for i, part := range k.parts {
		text += "${" + part + "}" + unquoted(addr.Quote(k.glue[i+1]))
	}
	return flattened(`"` + text + `"`)
}

func unquoted(quoted string) string { return quoted[1 : len(quoted)-1] }

// flattened writes the strings and numbers that a template interpolates straight into it: "a${1}" is "a1".
func flattened(text string) string {
	template, isTemplate := parse(text).Expression.(*hclsyntax.TemplateExpr)
	if !isTemplate || text[0] != '"' {
		return text
	}
	var edits []edit
	for _, part := range template.Parts {
		start, end := part.Range().Start.Byte, part.Range().End.Byte
		inner := text[start:end]
		isInterpolated := strings.HasSuffix(text[:start], "${") && strings.HasPrefix(text[end:], "}")
		// Beside its neighbours, such a string could spell ${ or %{.
		mayJoinUp := strings.HasPrefix(inner, `"{`) || strings.HasSuffix(inner, `$"`) || strings.HasSuffix(inner, `%"`)
		_, isString := part.(*hclsyntax.TemplateExpr)
		switch {
		case !isInterpolated || mayJoinUp:
		case isString && inner[0] == '"':
			edits = append(edits, edit{span(start-2, end+1), unquoted(flattened(inner))})
		case strings.Trim(inner, "0123456789") == "":
			edits = append(edits, edit{span(start-2, end+1), inner})
		}
	}
	return spliced(text, span(0, len(text)), edits)
}
