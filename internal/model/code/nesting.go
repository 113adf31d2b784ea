package code

import (
	"bytes"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// nesting follows how deep the syntax tree can be at a token.
type nesting struct {
	levels []level // the open brackets
	depth  int     // they and their operators
}

type level struct {
	operators  int  // in the expression so far
	endsAtLine bool // a new line starts another expression
	opener     hclsyntax.TokenType
}

// take goes on by the first of some tokens.
func (n *nesting) take(tokens hclsyntax.Tokens) {
	top := &n.levels[len(n.levels)-1]
	deepen := func(by int) {
		by = max(by, -top.operators)
		top.operators += by
		n.depth += by
	}
	switch kind := tokens[0].Type; kind {
	case hclsyntax.TokenOBrack:
		deepen(1) // It may be an index, of which there can be a chain.
		n.open(kind, false)
	case hclsyntax.TokenOBrace:
		n.open(kind, nextWord(tokens) != "for")
	case hclsyntax.TokenTemplateControl:
		switch nextWord(tokens) {
		case "if", "for":
			deepen(1)
		case "endif", "endfor":
			deepen(-1)
		}
		n.open(kind, false)
	case hclsyntax.TokenOParen, hclsyntax.TokenOQuote, hclsyntax.TokenOHeredoc, hclsyntax.TokenTemplateInterp:
		n.open(kind, false)
	case hclsyntax.TokenCBrack, hclsyntax.TokenCBrace, hclsyntax.TokenCParen,
		hclsyntax.TokenCQuote, hclsyntax.TokenCHeredoc, hclsyntax.TokenTemplateSeqEnd:
		if slices.Contains(openers[kind], top.opener) {
			n.depth -= 1 + top.operators
			n.levels = n.levels[:len(n.levels)-1]
		}
	case hclsyntax.TokenComma:
		deepen(-top.operators)
	case hclsyntax.TokenNewline, hclsyntax.TokenComment:
		if top.endsAtLine && bytes.HasSuffix(tokens[0].Bytes, []byte("\n")) {
			deepen(-top.operators)
		}
	case hclsyntax.TokenIdent, hclsyntax.TokenNumberLit, hclsyntax.TokenQuotedLit, hclsyntax.TokenStringLit,
		hclsyntax.TokenEqual, hclsyntax.TokenColon: // These add no level.
	default:
		deepen(1)
	}
}

var openers = map[hclsyntax.TokenType][]hclsyntax.TokenType{
	hclsyntax.TokenCBrack:         {hclsyntax.TokenOBrack},
	hclsyntax.TokenCBrace:         {hclsyntax.TokenOBrace},
	hclsyntax.TokenCParen:         {hclsyntax.TokenOParen},
	hclsyntax.TokenCQuote:         {hclsyntax.TokenOQuote},
	hclsyntax.TokenCHeredoc:       {hclsyntax.TokenOHeredoc},
	hclsyntax.TokenTemplateSeqEnd: {hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl},
}

func (n *nesting) open(opener hclsyntax.TokenType, endsAtLine bool) {
	n.levels = append(n.levels, level{opener: opener, endsAtLine: endsAtLine})
	n.depth++
}

// nextWord returns the text of the token after the first, passing over new lines and comments.
func nextWord(tokens hclsyntax.Tokens) string {
	for _, token := range tokens[1:] {
		if token.Type != hclsyntax.TokenNewline && token.Type != hclsyntax.TokenComment {
			return string(token.Bytes)
		}
	}
	return ""
}
